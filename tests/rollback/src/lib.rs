//! What the tests of snapshots and replays share with `cargo xtask soak` and the fuzzers.

pub mod hostile;
pub mod operations;
pub mod simulation;
