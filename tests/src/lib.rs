//! The golden suite: scenes and sweeps whose hashes must be the same on every target.
//!
//! [`run`] prints a report, and `golden.txt` is the report that every target must print.
//! `cargo xtask cross` checks that, and `cargo xtask bless` rewrites the file.
//!
//! To add a case, write a generic function that takes a `Trace` and name it in its module's
//! `CASES`. A hash shows only that nothing changed, so a case also asserts something physical.
//! Cases have 1 MB of stack and 3 MB of heap, and every one is compiled four times for ten targets.

#![no_std]

extern crate alloc;

mod cases;
mod trace;

use core::fmt::{self, Write};

use trace::{Pool, Trace};

/// Runs every case in every scalar, and writes a line for each: the case, the scalar, two hex
/// digits of the running hash for each step, and the final hash.
///
/// # Errors
/// If writing fails.
///
/// # Panics
/// If a case's assertion fails.
pub fn run(out: &mut dyn Write) -> fmt::Result {
    run_with(out, None)
}

/// [`run`], with each world stepped on a `pool`.
///
/// # Errors
/// If writing fails.
#[cfg(feature = "threads")]
pub fn run_on(out: &mut dyn Write, pool: &dyn instep::threads::Pool) -> fmt::Result {
    run_with(out, Some(pool))
}

fn run_with(out: &mut dyn Write, pool: Pool<'_>) -> fmt::Result {
    writeln!(out, "simulation version {}", instep::SIMULATION_VERSION)?;
    for case in cases::ALL.iter().copied().flatten() {
        for (scalar, run) in case.runs {
            write!(out, "{} {scalar} ", case.name)?;
            let mut trace = Trace::new(out, pool);
            run(&mut trace);
            let hash = trace.finish()?;
            writeln!(out, " {hash:016x}")?;
        }
    }
    Ok(())
}
