//! `cargo xtask package`: what a user gets from a registry, or from git, works outside the checkout.
//!
//! Each trial builds the README's program against the library, installs the command, and has it run
//! and view a scene. It uses the last commit, and refuses to package uncommitted changes.

use std::env::consts::EXE_SUFFIX;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::{shell, workspace};

/// A ball that comes to rest with its centre 1 m up.
const SCENE: &str = r#"format = 1
steps = 120
body = [
  { kind = "static", shape = { cuboid = { half_extents = [5, 0.5, 5] } } },
  { shape = { sphere = { radius = 0.5 } }, position = [0, 3, 0] },
]
"#;

pub(crate) fn run() -> Result<()> {
    let hashes = [from_packages()?, from_git()?];
    ensure!(hashes[0] == hashes[1], "the two installed commands disagree: {hashes:?}");
    println!("The library and the command work from the packages and from git.");
    Ok(())
}

fn from_packages() -> Result<String> {
    let (folder, version) = (TempDir::new()?, env!("CARGO_PKG_VERSION"));
    // A new folder each time, or Cargo would verify each package against the siblings that it
    // unpacked on an earlier run, which have the same version.
    let mut cargo = cargo_in(shell::root());
    cargo.args(["package", "--workspace", "--target-dir"]).arg(folder.path().join("target"));
    let mut published = Vec::new();
    for package in workspace::packages(shell::root())? {
        if package.is_published() {
            published.push(package.name);
        } else {
            cargo.args(["--exclude", &package.name]);
        }
    }
    shell::run(&mut cargo)?;

    // The unpacked packages stand in for the registry's, in all that is built under this folder.
    let mut patches = String::from("[patch.crates-io]\n");
    for name in published {
        let unpacked = format!("{name}-{version}");
        let archive = format!("target/package/{unpacked}.crate");
        shell::run(shell::command("tar").args(["-xzf", &archive]).current_dir(&folder))?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            let is_whole = fs::read(folder.path().join(&unpacked).join(file)).ok()
                == Some(fs::read(shell::root().join(file))?);
            ensure!(is_whole, "the package of {name} lacks {file}");
        }
        writeln!(patches, "{name}.path = \"{unpacked}\"")?;
    }
    fs::create_dir(folder.path().join(".cargo"))?;
    fs::write(folder.path().join(".cargo/config.toml"), patches)?;

    use_library(folder.path(), &format!("\"={version}\""))?;
    use_command(folder.path(), &["--path", &format!("instep-cli-{version}")])
}

fn from_git() -> Result<String> {
    let (folder, url) = (TempDir::new()?, format!("file://{}", shell::root().display()));
    let commit = shell::read(shell::command("git").args(["rev-parse", "HEAD"]))?;
    use_library(folder.path(), &format!("{{ git = {url:?}, rev = {:?} }}", commit.trim()))?;
    use_command(folder.path(), &["--git", &url, "--rev", commit.trim(), "instep-cli"])
}

/// Runs the README's program, with `source` as its manifest's entry for the library.
fn use_library(folder: &Path, source: &str) -> Result<()> {
    let readme = fs::read_to_string(shell::root().join("README.md"))?;
    let (_, rest) = readme.split_once("```rust").context("the README has no program")?;
    let (program, _) = rest.split_once("```").context("the README's program has no end")?;

    let project = folder.join("user");
    fs::create_dir_all(project.join("src"))?;
    let package = "[package]\nname = \"user\"\nedition = \"2024\"";
    fs::write(project.join("Cargo.toml"), format!("{package}\n[dependencies]\ninstep = {source}"))?;
    fs::write(project.join("src/main.rs"), program)?;
    shell::run(cargo_in(&project).arg("run"))
}

/// Installs the command from `source`, and gives the hash at which it ends the scene.
fn use_command(folder: &Path, source: &[&str]) -> Result<String> {
    shell::run(cargo_in(folder).args(["install", "--debug", "--root", "."]).args(source))?;
    fs::write(folder.join("ball.toml"), SCENE)?;
    let instep = |arguments: &[&str]| {
        let mut command = Command::new(folder.join(format!("bin/instep{EXE_SUFFIX}")));
        shell::read(command.args(arguments).current_dir(folder))
    };

    instep(&["view", "ball.toml", "--out", "ball.html"])?;
    let page = fs::read_to_string(folder.join("ball.html"))?;
    ensure!(page.contains("<canvas"), "the installed command wrote a page without the viewer");

    let report: Value = serde_json::from_str(&instep(&["run", "ball.toml", "--json"])?)?;
    let height = report["bodies"][1]["position"][1].as_f64().context("no ball in the report")?;
    ensure!((height - 1.0).abs() < 0.01, "the ball ended {height} m up, and not 1 m");
    Ok(report["hash"].as_str().context("no hash in the report")?.to_owned())
}

/// Cargo at its quickest. The trials share a folder, so that other projects' crates are built once.
fn cargo_in(folder: &Path) -> Command {
    let mut cargo = shell::cargo();
    cargo.current_dir(folder).env("CARGO_INCREMENTAL", "0");
    cargo.env("CARGO_TARGET_DIR", shell::root().join("target/trial"));
    cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}
