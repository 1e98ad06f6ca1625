//! The Rust examples of the README and the manual, exactly as they are printed.
//!
//! `build.rs` copies them out of the pages. A block that has a `fn main`, or that starts with `use`
//! and has a `#[test]`, is a whole program, and runs with no further work. Any other block needs a
//! context in [`fragments`]. An error's line number is that of the page.

mod fragments;

mod programs {
    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}
