//! `cargo xtask features`: every `no_std` crate builds alone, with each feature alone.
//!
//! A workspace build unifies features, which hides a crate that forgets to ask for one.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{firmware, shell, sysroot};

/// The most limited target: no FPU, no divide instruction, no compare-and-swap.
const TRIPLE: &str = "thumbv6m-none-eabi";

pub(crate) fn run() -> Result<()> {
    let listing =
        shell::read(shell::cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&listing)?;
    let mut broken = Vec::new();
    for package in metadata["packages"].as_array().context("no packages")? {
        let name = package["name"].as_str().context("no name")?;
        let source = package["targets"][0]["src_path"].as_str().context("no source")?;
        let is_published = package["publish"].is_null();
        let declares_no_std = |line: &str| line.starts_with("#![") && line.contains("no_std");
        if !is_published || !fs::read_to_string(source)?.lines().any(declares_no_std) {
            continue;
        }
        let has = |feature: &&str| feature.is_empty() || package["features"].get(feature).is_some();
        for feature in ["", "alloc", "defmt", "serde", "mint"].into_iter().filter(has) {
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
    println!("instep-firmware");
    broken.extend(firmware::lint().err().map(|_| "instep-firmware".into()));
    ensure!(broken.is_empty(), "these do not build for {TRIPLE}: {}", broken.join(", "));
    Ok(())
}
