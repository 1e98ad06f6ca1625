//! Picks the board from the target, and tells the linker its memory.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    let is_cortex_m0 = env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv6m"));
    let board = if is_cortex_m0 { "microbit" } else { "mps2" };
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::copy(format!("memory/{board}.x"), format!("{out}/memory.x"))?;

    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-check-cfg=cfg(mps2, microbit)");
    println!("cargo::rustc-cfg={board}");
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    Ok(())
}
