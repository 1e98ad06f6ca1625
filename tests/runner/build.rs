//! Gives each target without a C runtime the linker arguments it needs.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=memory.x");
    let target = env::var("TARGET").unwrap();
    let is_host = target == env::var("HOST").unwrap();
    println!("cargo::rustc-check-cfg=cfg(hosted)");
    if is_host {
        println!("cargo::rustc-cfg=hosted");
    } else if target.starts_with("thumb") {
        println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR").unwrap());
        println!("cargo::rustc-link-arg=-Tlink.x");
    } else if target.starts_with("wasm") {
        println!("cargo::rustc-link-arg=-zstack-size=1048576");
    }
}
