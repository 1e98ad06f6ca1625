//! Names the targets on which flash is scarcer than time: bare metal of 32 bits or fewer.
//!
//! There the crate stops asking for inlining, which more than doubles a program in `Fixed`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(microcontroller)");
    let is = |key, value| env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "none") && !is("CARGO_CFG_TARGET_POINTER_WIDTH", "64") {
        println!("cargo::rustc-cfg=microcontroller");
    }
}
