//! `cargo xtask soak`: random operations, rollbacks and trips through bytes, against a straight run
//! on 1, 2, 3 and 8 threads.

use anyhow::Result;

use crate::shell::{self, cargo};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many steps to compare in all.
    #[arg(long, default_value_t = 1_000_000)]
    steps: u64,
    /// The seed of the first run. Each further run takes the next, and the seed also picks the scalar.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// The development profile keeps the engine's own assertions on.
pub(crate) fn run(Arguments { steps, seed }: &Arguments) -> Result<()> {
    let mut command = cargo();
    command.args(["run", "--package", "instep-rollback-tests", "--bin", "soak", "--"]);
    shell::run(command.args([steps, seed].map(u64::to_string)))
}
