//! Measures instructions and stack under QEMU.

use core::hint::black_box;

/// With `-icount shift=7`, QEMU moves the board's clocks on by this much for each instruction.
const NANOSECONDS_PER_INSTRUCTION: u32 = 128;

/// Counts the instructions in each pass of a loop. These are not cycles.
pub struct Meter {
    passes: u32,
    total: u32,
    most: u32,
}

impl Meter {
    /// Starts the board's timer.
    pub fn start() -> Self {
        timer::start();
        Self { passes: 0, total: 0, most: 0 }
    }

    /// Runs and counts one pass.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let before = timer::ticks();
        // The compiler must not move the work outside the two readings.
        let outcome = black_box(black_box(work)());
        let taken = instructions(timer::ticks().wrapping_sub(before));
        self.passes += 1;
        self.total = self.total.saturating_add(taken);
        self.most = self.most.max(taken);
        outcome
    }

    /// The mean instructions in a pass.
    pub fn mean(&self) -> u32 {
        self.total / self.passes.max(1)
    }

    /// Logs the figures, in the words that `cargo xtask firmware` looks for.
    pub fn report(&self) {
        defmt::info!("mean instructions: {}", self.mean());
        defmt::info!("most instructions: {}", self.most);
        defmt::info!("peak stack: {}", peak_stack());
    }
}

/// In 32 bits, since a longer division would take a kilobyte of flash.
fn instructions(ticks: u32) -> u32 {
    let per_thousand = timer::MEGAHERTZ * NANOSECONDS_PER_INSTRUCTION;
    ticks / per_thousand * 1000 + ticks % per_thousand * 1000 / per_thousand
}

/// The bytes of stack whose paint, applied by `cortex-m-rt` at reset, has been disturbed.
fn peak_stack() -> usize {
    unsafe extern "C" {
        static _stack_end: u32;
        static _stack_start: u32;
    }
    let (bottom, top) = (&raw const _stack_end as usize, &raw const _stack_start as usize);
    // SAFETY: every word between the linker's two symbols is RAM that was painted.
    let is_painted = |address| unsafe { (address as *const u32).read_volatile() } == 0xCCCC_CCCC;
    top - (bottom..top).step_by(4).find(|&address| !is_painted(address)).unwrap_or(top)
}

/// The first CMSDK timer, which counts down.
#[cfg(mps2)]
mod timer {
    pub const MEGAHERTZ: u32 = 25;
    const CONTROL: *mut u32 = 0x4000_0000 as _;
    const VALUE: *mut u32 = 0x4000_0004 as _;
    const RELOAD: *mut u32 = 0x4000_0008 as _;

    pub fn start() {
        // SAFETY: these are the timer's registers, and nothing else uses it.
        unsafe {
            RELOAD.write_volatile(u32::MAX);
            CONTROL.write_volatile(1);
        }
    }

    pub fn ticks() -> u32 {
        // SAFETY: as above.
        unsafe { !VALUE.read_volatile() }
    }
}

/// The nRF51's TIMER0.
#[cfg(microbit)]
mod timer {
    pub const MEGAHERTZ: u32 = 16;
    const START: *mut u32 = 0x4000_8000 as _;
    const CAPTURE: *mut u32 = 0x4000_8040 as _;
    const BIT_MODE: *mut u32 = 0x4000_8508 as _;
    const PRESCALER: *mut u32 = 0x4000_8510 as _;
    const CAPTURED: *mut u32 = 0x4000_8540 as _;

    pub fn start() {
        // SAFETY: these are the timer's registers, and nothing else uses it.
        unsafe {
            BIT_MODE.write_volatile(3); // 32 bits
            PRESCALER.write_volatile(0);
            START.write_volatile(1);
        }
    }

    pub fn ticks() -> u32 {
        // SAFETY: as above.
        unsafe {
            CAPTURE.write_volatile(1);
            CAPTURED.read_volatile()
        }
    }
}
