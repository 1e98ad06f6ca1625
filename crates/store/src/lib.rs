//! Buffers of bounded size, inline or on the heap, behind one trait.
//!
//! Code written against [`Buffer`] runs in a `static` on a microcontroller and on the heap of a
//! desktop, and behaves the same in both.
//!
//! # Invariants
//!
//! - Nothing here panics. A buffer that cannot take more returns [`Full`] and stays as it was.
//! - After [`Buffer::reserve`] succeeds, growing to that size can neither fail nor allocate.
//! - An empty [`Inline`] is all zero bytes, so a `static` one costs no flash.
//!
//! # Example
//!
//! ```
//! use instep_store::{Buffer, Inline};
//!
//! let mut scores = Inline::<u8, 2>::EMPTY;
//! scores.push(7)?;
//! scores.push(9)?;
//! assert_eq!(scores.push(11).unwrap_err().needed, 3);
//! assert_eq!(*scores, [7, 9]);
//! # Ok::<(), instep_store::Full>(())
//! ```

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[doc(hidden)]
pub mod absent;
mod buffer;
#[cfg(feature = "alloc")]
mod heap;
mod inline;
mod sort;
#[doc(hidden)]
pub mod union_find;

pub use buffer::{Buffer, Full};
#[cfg(feature = "alloc")]
pub use heap::Heap;
pub use inline::Inline;
pub use sort::{sort_by_key, sort_by_unique_key};
