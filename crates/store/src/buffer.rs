//! What every kind of buffer can do.

use core::ops::DerefMut;

/// A buffer cannot grow to the size that was asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[error("a buffer needs room for {needed} items, but can hold {limit}")]
#[non_exhaustive]
pub struct Full {
    /// The number of items that was asked for.
    pub needed: usize,
    /// The number of items the buffer can hold.
    pub limit: usize,
}

impl Full {
    /// The error for a structure that has a limit of its own.
    #[doc(hidden)]
    pub const fn new(needed: usize, limit: usize) -> Self {
        Self { needed, limit }
    }
}

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// A list of bounded length, read and written as a slice.
pub trait Buffer<T>: DerefMut<Target = [T]> + sealed::Sealed + Sized {
    /// A buffer with no items.
    const EMPTY: Self;

    /// Makes sure that the buffer can hold `total` items, counting those it has.
    fn reserve(&mut self, total: usize) -> Result<(), Full>;

    /// Appends an item. To keep an item that might not fit, [`reserve`](Self::reserve) first.
    fn push(&mut self, item: T) -> Result<(), Full>;

    /// Removes and returns the last item.
    fn pop(&mut self) -> Option<T>;

    /// Drops all but the first `len` items.
    fn truncate(&mut self, len: usize);

    /// Sets the length, filling new places with `item`.
    fn resize(&mut self, len: usize, item: T) -> Result<(), Full>
    where
        T: Clone;

    /// Replaces the contents with a copy of `items`.
    fn assign(&mut self, items: &[T]) -> Result<(), Full>
    where
        T: Clone;

    /// The most items this buffer has held or reserved room for.
    fn high_water(&self) -> usize;

    /// The bytes that the items' room takes up now, used or not.
    fn bytes(&self) -> usize;

    /// Drops every item.
    #[inline]
    fn clear(&mut self) {
        self.truncate(0);
    }

    /// Keeps the items for which `keep` is true, in their order.
    fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool)
    where
        T: Copy,
    {
        let mut kept = 0;
        for index in 0..self.len() {
            if let Some(item) = self.get_mut(index)
                && keep(item)
            {
                let item = *item;
                if let Some(place) = self.get_mut(kept) {
                    *place = item;
                }
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Merges `items` into the buffer in linear time. Both must be sorted by `key`.
    fn merge<K: Ord>(&mut self, items: &[T], key: impl Fn(&T) -> K) -> Result<(), Full>
    where
        T: Copy,
    {
        let Some(&filler) = items.first() else { return Ok(()) };
        let mut old = self.len();
        self.resize(old.saturating_add(items.len()), filler)?;
        // From the back, so that nothing is overwritten before it has moved.
        let mut rest = items;
        while let [earlier @ .., last] = rest {
            let end = old + earlier.len();
            let next = match self.get(old.wrapping_sub(1)) {
                Some(own) if key(own) > key(last) => {
                    old -= 1;
                    *own
                }
                _ => {
                    rest = earlier;
                    *last
                }
            };
            if let Some(place) = self.get_mut(end) {
                *place = next;
            }
        }
        Ok(())
    }
}

/// The traits that follow from being a slice, for a type with a field `items`.
macro_rules! slice_like {
    ([$($generics:tt)*] $buffer:ty) => {
        impl<$($generics)*> $crate::buffer::sealed::Sealed for $buffer {}

        impl<$($generics)*> core::ops::Deref for $buffer {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                &self.items
            }
        }

        impl<$($generics)*> core::ops::DerefMut for $buffer {
            #[inline]
            fn deref_mut(&mut self) -> &mut [T] {
                &mut self.items
            }
        }

        impl<$($generics)*> Default for $buffer {
            fn default() -> Self {
                Self::EMPTY
            }
        }

        impl<$($generics)*> core::fmt::Debug for $buffer where T: core::fmt::Debug {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.items.fmt(formatter)
            }
        }

        #[cfg(feature = "defmt")]
        impl<$($generics)*> defmt::Format for $buffer where T: defmt::Format {
            fn format(&self, formatter: defmt::Formatter<'_>) {
                self.items.as_slice().format(formatter);
            }
        }
    };
}
pub(crate) use slice_like;
