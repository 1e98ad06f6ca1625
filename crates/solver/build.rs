//! Names the one condition under which the kernels have lanes: the target has vector registers.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(lanes)");
    let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let needed = match architecture.as_str() {
        "x86" | "x86_64" => "sse2",
        "aarch64" => "neon",
        "wasm32" => "simd128",
        _ => return,
    };
    if features.split(',').any(|feature| feature == needed) {
        println!("cargo::rustc-cfg=lanes");
    }
}
