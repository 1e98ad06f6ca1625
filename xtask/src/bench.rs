//! Builds the benchmarks for this processor and runs them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::c;
use crate::shell::{self, cargo};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only benchmarks whose name holds one of these, such as `world/pile`.
    filters: Vec<String>,
    /// Build only these suites, and so only their peers. They are the features of crates/bench.
    #[arg(long, value_delimiter = ',')]
    suites: Vec<String>,
    /// Build for any processor of this architecture, as a shipped game would be.
    #[arg(long)]
    portable: bool,
    /// The `instep` for the server's benchmark to drive [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Run the pile in Node, with simd128. It needs `rustup target add wasm32-unknown-unknown`.
    #[arg(long, conflicts_with_all = ["filters", "suites", "portable"])]
    wasm: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut command = benchmarks();
    if arguments.wasm {
        command.args([
            "--target=wasm32-unknown-unknown",
            "--no-default-features",
            "--features=world",
        ]);
        command.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "node tests/runner/wasm.mjs");
        return shell::run(command.env("RUSTFLAGS", "-C target-feature=+simd128"));
    }
    if !arguments.suites.is_empty() {
        command.args(["--no-default-features", "--features", &arguments.suites.join(",")]);
    }
    if arguments.wants("server", "server/cartpole") {
        let program = arguments.program.as_ref();
        let program = program.map_or_else(build_program, |given| Ok(path::absolute(given)?))?;
        command.env("INSTEP_PROGRAM", program);
    }
    let flags = if arguments.portable { "" } else { "-C target-cpu=native" };
    if arguments.wants("c", "c/pile") {
        command.env("INSTEP_LIBRARY", build_library(flags)?);
    }
    command.env("RUSTFLAGS", flags);
    shell::run(command.arg("--").args(&arguments.filters))?;
    // Rapier's threads are a feature, which would change its other times too.
    if arguments.suites.is_empty() && arguments.filters.is_empty() {
        let mut command = benchmarks();
        shell::run(
            command.args(["--no-default-features", "--features=threads"]).env("RUSTFLAGS", flags),
        )?;
    }
    Ok(())
}

fn benchmarks() -> Command {
    let mut command = cargo();
    command.args(["run", "--release", "--manifest-path", "crates/bench/Cargo.toml"]);
    command
}

impl Arguments {
    fn wants(&self, suite: &str, name: &str) -> bool {
        let Self { suites, filters, .. } = self;
        (suites.is_empty() || suites.iter().any(|given| given == suite))
            && (filters.is_empty() || filters.iter().any(|part| name.contains(part)))
    }
}

/// The command as users build it, and so for any processor.
fn build_program() -> Result<PathBuf> {
    shell::run(cargo().args(["build", "--release", "--target-dir", "target"]))?;
    Ok(shell::root().join(format!("target/release/instep{EXE_SUFFIX}")))
}

/// The C library as users build it, but for the same processors as the benchmarks.
fn build_library(flags: &str) -> Result<PathBuf> {
    shell::run(c::shared_library().env("RUSTFLAGS", flags))?;
    Ok(shell::root().join(format!("target/c/{DLL_PREFIX}instep_c{DLL_SUFFIX}")))
}
