//! `cargo xtask features`: every `no_std` crate builds alone, with each feature alone.
//!
//! A workspace build unifies features, which hides a crate that forgets to ask for one.

use std::fs;

use anyhow::{Result, ensure};

use crate::{firmware, shell, sysroot, workspace};

/// The most limited target: no FPU, no divide instruction, no compare-and-swap.
const TRIPLE: &str = "thumbv6m-none-eabi";

pub(crate) fn run() -> Result<()> {
    let mut broken = Vec::new();
    for package in workspace::packages(shell::root())?.iter().filter(|each| each.is_published()) {
        let (name, Some(library)) = (&package.name, package.library()) else { continue };
        let declares_no_std = |line: &str| line.starts_with("#![") && line.contains("no_std");
        if !fs::read_to_string(&library.src_path)?.lines().any(declares_no_std) {
            continue;
        }
        let has = |feature: &&str| feature.is_empty() || package.features.contains_key(*feature);
        // `instep` only passes `mint` on, and would check every crate again for it.
        let mint = (name == "instep-math").then_some("mint");
        for feature in ["", "alloc", "defmt", "serde"].into_iter().chain(mint).filter(has) {
            println!("{name} [{feature}]");
            let mut cargo = shell::cargo();
            cargo.args(["check", "--quiet", "--profile=cross", "--no-default-features"]);
            cargo.args(["--package", name, "--features", feature]);
            sysroot::add_targets(&mut cargo, &[(TRIPLE, &[])])?;
            if shell::run(&mut cargo).is_err() {
                broken.push(format!("{name} [{feature}]"));
                break;
            }
        }
    }
    println!("instep-c");
    let mut cargo = shell::cargo();
    cargo.args([
        "clippy",
        "--quiet",
        "--profile=cross",
        "--no-default-features",
        "--package=instep-c",
    ]);
    sysroot::add_targets(&mut cargo, &[(TRIPLE, &[])])?;
    broken
        .extend(shell::run(cargo.args(["--", "--deny=warnings"])).err().map(|_| "instep-c".into()));
    println!("instep-firmware");
    broken.extend(firmware::lint().err().map(|_| "instep-firmware".into()));
    ensure!(broken.is_empty(), "these do not build for {TRIPLE}: {}", broken.join(", "));
    Ok(())
}
