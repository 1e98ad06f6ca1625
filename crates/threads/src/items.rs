//! Lists that can be cut into parts, one for each job.

use core::ops::Range;

use crate::workers::Sendable;

/// A slice, a range, or two of those side by side.
pub trait Items: Sized + Sendable {
    /// Of two lists, the shorter counts.
    fn how_many(&self) -> usize;

    /// Cuts off the first `count`, or all that there are.
    #[must_use]
    fn take_first(&mut self, count: usize) -> Self;
}

macro_rules! slices {
    ($($slice:ty, $split:ident;)*) => {$(
        impl<T> Items for $slice
        where
            Self: Sendable,
        {
            #[inline]
            fn how_many(&self) -> usize {
                self.len()
            }

            #[inline]
            fn take_first(&mut self, count: usize) -> Self {
                let count = count.min(self.len());
                self.$split(..count).unwrap_or_default()
            }
        }
    )*};
}

slices! {
    &[T], split_off;
    &mut [T], split_off_mut;
}

impl Items for Range<usize> {
    #[inline]
    fn how_many(&self) -> usize {
        self.len()
    }

    #[inline]
    fn take_first(&mut self, count: usize) -> Self {
        let first = self.start..self.start + count.min(self.len());
        self.start = first.end;
        first
    }
}

impl<A: Items, B: Items> Items for (A, B) {
    #[inline]
    fn how_many(&self) -> usize {
        self.0.how_many().min(self.1.how_many())
    }

    #[inline]
    fn take_first(&mut self, count: usize) -> Self {
        (self.0.take_first(count), self.1.take_first(count))
    }
}
