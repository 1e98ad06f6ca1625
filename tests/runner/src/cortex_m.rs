//! Cortex-M boards in QEMU, through semihosting.

use semihosting::io::{Write, stdout};
pub use semihosting::process::exit;

#[cortex_m_rt::entry]
fn start() -> ! {
    crate::main()
}

pub fn write(bytes: &[u8]) -> bool {
    stdout().and_then(|mut out| out.write_all(bytes)).is_ok()
}
