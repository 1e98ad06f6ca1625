//! Shares work among the threads of a pool that the caller chooses.
//!
//! With the feature `threads`, a job system joins in by implementing `Pool`. With `rayon`, `Rayon`
//! is one that is ready to use.
//!
//! # Invariants
//!
//! - Jobs that run at once write to different places, and what they find is merged in the order of
//!   their input. So no result depends on the number of threads, or on which is quicker.
//! - No job waits for one that has not started. A pool may run its calls one after another.
//! - Without the feature `threads`, the same stages compile to plain loops, and need no `std`.
//!
//! # Example
//!
//! A whole pool, though a slow one, since it starts its threads afresh for every call:
//!
//! ```
//! # #[cfg(feature = "threads")] {
//! struct Scoped(usize);
//!
//! impl instep_threads::Pool for Scoped {
//!     fn threads(&self) -> usize {
//!         self.0
//!     }
//!
//!     fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
//!         std::thread::scope(|scope| {
//!             for number in 0..count {
//!                 scope.spawn(move || job(number));
//!             }
//!         });
//!     }
//! }
//! # }
//! ```

#![no_std]

#[cfg(feature = "threads")]
extern crate std;

mod items;
#[cfg(feature = "threads")]
mod jobs;
mod loan;
#[cfg(feature = "threads")]
mod pool;
#[cfg(feature = "rayon")]
mod rayon;
mod runs;
#[cfg(all(test, feature = "threads"))]
mod tests;
mod workers;

#[cfg(feature = "threads")]
pub use pool::Pool;
#[cfg(feature = "rayon")]
pub use rayon::Rayon;

// For Instep's own crates.
#[cfg(feature = "threads")]
#[doc(hidden)]
pub use jobs::Jobs;
#[doc(hidden)]
pub use {
    items::Items,
    loan::Loan,
    runs::Runs,
    workers::{Sendable, Shared, Workers},
};
