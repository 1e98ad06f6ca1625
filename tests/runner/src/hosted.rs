//! The machine that builds.

use std::io::{Write, stdout};

pub fn write(bytes: &[u8]) -> bool {
    stdout().write_all(bytes).is_ok()
}

pub fn exit(status: i32) -> ! {
    std::process::exit(status)
}
