//! Building for other targets, whether or not rustup can supply their `core`.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// The firmware's LTO needs the bitcode. One unit of code spares `compiler_builtins` an object file
/// for each routine, which only matters beside a C library.
const LIBRARY_FLAGS: &str =
    "-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Cpanic=abort -Ccodegen-units=1 -Awarnings";

/// Adds targets to a Cargo command, each with its own compiler flags.
pub(crate) fn add_targets(cargo: &mut Command, targets: &[(&str, &[&str])]) -> Result<()> {
    let triples: Vec<&str> = targets.iter().map(|&(triple, _)| triple).collect();
    for (&(triple, own), mut flags) in targets.iter().zip(flags(&triples)?) {
        flags.extend(own.iter().map(ToString::to_string));
        cargo.args([
            "--target",
            triple,
            "--config",
            &format!("target.{triple}.rustflags={flags:?}"),
        ]);
    }
    // Either would silently replace the flags above.
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    Ok(())
}

/// The same for one target, and a command that runs Cargo itself.
pub(crate) fn add_to_environment(command: &mut Command, triple: &str) -> Result<()> {
    let name = format!("CARGO_TARGET_{}_RUSTFLAGS", triple.to_uppercase().replace('-', "_"));
    command.env(name, flags(&[triple])?.concat().join(" "));
    command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    Ok(())
}

/// The compiler flags with which each target finds `core`.
fn flags(triples: &[&str]) -> Result<Vec<Vec<String>>> {
    let toolchain = PathBuf::from(rustc(&["--print", "sysroot"])?);
    let version = rustc(&["--version"])?;
    let private =
        cache()?.join(format!("sysroot-{}", version.split(' ').nth(1).unwrap_or_default()));
    let has = |sysroot: &Path, triple: &str| libraries(sysroot, triple).is_dir();

    let mut missing = triples.to_vec();
    missing.retain(|triple| !has(&toolchain, triple) && !has(&private, triple));
    if !missing.is_empty() {
        // Another task may be building the same targets.
        fs::create_dir_all(&private)?;
        let turn = File::create(private.join("lock"))?;
        turn.lock()?;
        missing.retain(|triple| !has(&private, triple));
        if !missing.is_empty() {
            build(&toolchain, &private, &missing)?;
        }
    }
    let flag =
        |triple| (!has(&toolchain, triple)).then(|| format!("--sysroot={}", private.display()));
    Ok(triples.iter().map(|triple| flag(triple).into_iter().collect()).collect())
}

/// Builds `core` and `alloc` from source. That takes 20 s a target, so they are kept.
fn build(toolchain: &Path, sysroot: &Path, triples: &[&str]) -> Result<()> {
    let source = [toolchain.to_owned(), cache()?.join("rust-src")]
        .map(|prefix| prefix.join("lib/rustlib/src/rust/library/alloc/Cargo.toml"))
        .into_iter()
        .find(|manifest| manifest.is_file())
        .with_context(|| {
            format!("targets are missing: run `rustup target add {}`", triples.join(" "))
        })?;
    eprintln!("building core for {}", triples.join(", "));
    let scratch = tempfile::tempdir_in(sysroot)?;
    shell::run(
        shell::cargo()
            .args(["build", "--quiet", "--release", "--locked", "--features=compiler-builtins-mem"])
            .args(triples.iter().flat_map(|triple| ["--target", triple]))
            .args([
                "--manifest-path".as_ref(),
                source.as_path(),
                "--target-dir".as_ref(),
                scratch.path(),
            ])
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "0")
            .env("RUSTFLAGS", LIBRARY_FLAGS),
    )?;
    for triple in triples {
        // One rename, so that an interrupted build leaves nothing that looks finished.
        fs::create_dir_all(sysroot.join("lib/rustlib").join(triple))?;
        fs::rename(scratch.path().join(triple).join("release/deps"), libraries(sysroot, triple))?;
    }
    Ok(())
}

fn libraries(sysroot: &Path, triple: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(triple).join("lib")
}

/// Where tools and sysroots outlive a checkout.
fn cache() -> Result<PathBuf> {
    let default = || env::home_dir().map(|home| home.join(".cache/instep"));
    env::var_os("INSTEP_CACHE").map(PathBuf::from).or_else(default).context("set INSTEP_CACHE")
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Ok(shell::read(shell::command("rustc").args(arguments))?.trim().to_owned())
}
