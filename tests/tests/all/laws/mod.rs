//! The laws of mechanics, over seeded random scenes at the default settings.

#[macro_use]
#[path = "../../../../crates/solver/tests/all/dice.rs"]
pub(crate) mod dice;
mod floors;
mod impacts;
mod mixed;
mod stage;
