//! The running hash of one case.

use core::fmt::{self, Write};

use instep_math::{Digest, Hashed};

/// What worlds step on, if not on the caller's thread.
#[cfg(feature = "threads")]
pub(crate) type Pool<'a> = Option<&'a dyn instep::threads::Pool>;
#[cfg(not(feature = "threads"))]
pub(crate) type Pool<'a> = Option<&'a core::convert::Infallible>;

/// Hashes what a case computes, and prints enough at each step to show where two runs part.
pub(crate) struct Trace<'a> {
    digest: Digest,
    out: &'a mut dyn Write,
    written: fmt::Result,
    pub(crate) pool: Pool<'a>,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, pool: Pool<'a>) -> Self {
        Self { digest: Digest::new(), out, written: Ok(()), pool }
    }

    /// Adds a value to the current step.
    pub(crate) fn add(&mut self, value: &dyn Hashed) {
        self.digest.add(value);
    }

    /// Adds a value and ends the step.
    pub(crate) fn step(&mut self, value: &dyn Hashed) {
        self.add(value);
        self.written = self.written.and(write!(self.out, "{:02x}", self.digest.finish() as u8));
    }

    pub(crate) fn finish(self) -> Result<u64, fmt::Error> {
        self.written.map(|()| self.digest.finish())
    }
}
