//! Prints the golden suite's report. Every target but the host does so without `std`, so that one
//! machine can build for all of them with no C library or foreign linker.

#![cfg_attr(not(hosted), no_std, no_main)]

#[cfg(not(hosted))]
mod heap;
#[cfg_attr(hosted, path = "hosted.rs")]
#[cfg_attr(all(not(hosted), target_arch = "arm"), path = "cortex_m.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(not(any(hosted, target_arch = "arm", target_arch = "wasm32")), path = "linux.rs")]
mod platform;

use core::fmt::{self, Write};

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        platform::write(text.as_bytes()).then_some(()).ok_or(fmt::Error)
    }
}

fn main() -> ! {
    platform::exit(instep_tests::run(&mut Output).is_err().into())
}

#[cfg(not(hosted))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    _ = writeln!(Output, "\n{info}");
    platform::exit(101)
}
