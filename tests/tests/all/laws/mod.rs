//! The laws of mechanics, over seeded random scenes at the default settings.

#[macro_use]
#[allow(dead_code, reason = "the solver's tests use the rest")]
#[path = "../../../../crates/solver/tests/all/dice.rs"]
pub(crate) mod dice;
mod blasts;
mod car;
mod characters;
mod collisions;
mod floors;
mod impacts;
mod mixed;
mod soft;
mod stage;
mod terrain;
mod vehicles;
mod water;
mod wheels;
