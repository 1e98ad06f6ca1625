//! What only the `instep` command and the Python module need. It is not public API, and any release may change it.
//!
//! It is here so that it shares the engine's compiled code, and the command has none of its own.

pub mod bake;
pub mod decompose;
pub mod draw;
pub mod forms;
pub mod query;
pub mod robot;
pub mod run;
pub mod serve;
