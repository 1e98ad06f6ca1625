//! What the programs in `src/bin` share: the scalar, logging, a way out, and a [`Meter`].
//!
//! On a real board, replace the logger with `defmt-rtt` and the panic handler with your own.

#![no_std]

pub mod arm;
mod meter;
mod runs;

pub use meter::Meter;
pub use runs::{chase_targets, draw_circle, draw_strokes};
use {cortex_m as _, defmt_semihosting as _};

#[cfg(mps2)]
core::arch::global_asm!(include_str!("memory.s"), options(raw));

/// The scalar that this build computes in.
pub type Number = cfg_select! {
    feature = "f32" => f32,
    feature = "fast-f32" => instep_math::FastF32,
    _ => instep_math::Fixed,
};

/// Stops the emulator, reporting success.
pub fn finish() -> ! {
    semihosting::process::exit(0)
}

/// Formatting the message would link `core::fmt`. `defmt::panic!` has already logged its own.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("panicked");
    semihosting::process::exit(101)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    defmt::error!("hard fault at {=u32:#x}", frame.pc());
    semihosting::process::exit(102)
}
