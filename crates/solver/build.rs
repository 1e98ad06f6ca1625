//! Names two conditions. The kernels have `lanes` if the target has vector registers, and threads can
//! have `shared_colours` if it has atomics of 64 bits.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(lanes, shared_colours)");
    let atomics = env::var("CARGO_CFG_TARGET_HAS_ATOMIC").unwrap_or_default();
    if cfg!(feature = "_threads") && atomics.split(',').any(|width| width == "64") {
        println!("cargo::rustc-cfg=shared_colours");
    }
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
