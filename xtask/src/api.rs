//! `cargo xtask api`: whether users' code would still compile.

use anyhow::{Context, Result};

use crate::shell;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The commit, tag or branch whose API must still hold.
    baseline: String,
    /// Check only these packages [default: every published library].
    #[arg(long, short)]
    package: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    shell::read(shell::cargo().args(["semver-checks", "--version"]))
        .context("run `cargo install cargo-semver-checks --locked` first")?;
    let mut cargo = shell::cargo();
    // The tool gives each crate a folder of its own, and would build the same dependencies in each.
    cargo.env("CARGO_BUILD_BUILD_DIR", shell::root().join("target/semver-build"));
    // Judged as a minor release whatever the version numbers say: additions pass, breaks do not.
    cargo.args(["semver-checks", "--all-features", "--release-type=minor"]);
    cargo.args(["--baseline-rev", &arguments.baseline]);
    cargo.args(arguments.package.iter().flat_map(|package| ["--package", package]));
    cargo.args(arguments.package.is_empty().then_some("--workspace"));
    shell::run(&mut cargo)
}
