//! The buffer with no room, which takes no bytes.

use crate::Inline;
use crate::buffer::{Buffer, Full, slice_like};

/// An [`Inline`] of size zero, without its length and its high-water mark. The compiler knows that
/// it is empty, and so drops the code that would read it.
#[derive(Clone)]
pub struct Absent<T> {
    items: [T; 0],
}

slice_like!([T] Absent<T>);

impl<T> Buffer<T> for Absent<T> {
    const EMPTY: Self = Self { items: [] };

    #[inline]
    fn reserve(&mut self, total: usize) -> Result<(), Full> {
        if total > 0 { Err(Full { needed: total, limit: 0 }) } else { Ok(()) }
    }

    #[inline]
    fn push(&mut self, _: T) -> Result<(), Full> {
        self.reserve(1)
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        None
    }

    #[inline]
    fn truncate(&mut self, _: usize) {}

    #[inline]
    fn resize(&mut self, len: usize, _: T) -> Result<(), Full> {
        self.reserve(len)
    }

    #[inline]
    fn assign(&mut self, items: &[T]) -> Result<(), Full> {
        self.reserve(items.len())
    }

    fn high_water(&self) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// Whether a buffer's size is above zero.
pub struct HasRoom<const YES: bool>;

/// Chooses the smallest buffer in place for `N` items.
pub trait InPlace {
    /// [`Inline`] or [`Absent`].
    type Buffer<T, const N: usize>;
}

impl InPlace for HasRoom<true> {
    type Buffer<T, const N: usize> = Inline<T, N>;
}

impl InPlace for HasRoom<false> {
    type Buffer<T, const N: usize> = Absent<T>;
}
