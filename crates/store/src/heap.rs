//! The buffer that grows.

use alloc::vec::Vec;

use crate::buffer::{Buffer, Full, slice_like};

/// A buffer on the heap, which grows up to a ceiling.
///
/// An allocator that runs out of memory gives [`Full`] too.
#[derive(Clone)]
pub struct Heap<T> {
    items: Vec<T>,
    ceiling: usize,
    high_water: usize,
}

slice_like!([T] Heap<T>);

impl<T> Heap<T> {
    /// Sets the most items that the buffer may grow to hold. Items that it has already stay.
    pub const fn set_ceiling(&mut self, ceiling: usize) {
        self.ceiling = ceiling;
    }

    /// Allocates room for `total` items ahead of need, leaving the high-water mark alone.
    pub fn preallocate(&mut self, total: usize) -> Result<(), Full> {
        if total > self.ceiling {
            return Err(Full { needed: total, limit: self.ceiling });
        }
        let limit = self.items.capacity();
        let more = total.saturating_sub(self.items.len());
        self.items.try_reserve_exact(more).map_err(|_| Full { needed: total, limit })
    }

    /// Grows by a quarter at least: pushes stay amortised, and little room lies idle.
    #[cold]
    fn grow(&mut self, total: usize) -> Result<(), Full> {
        let capacity = self.items.capacity();
        let roomy = capacity.saturating_add(capacity / 4 + 8).min(self.ceiling);
        self.preallocate(total.max(roomy))
    }
}

impl<T> Buffer<T> for Heap<T> {
    const EMPTY: Self = Self { items: Vec::new(), ceiling: usize::MAX, high_water: 0 };

    #[inline]
    fn reserve(&mut self, total: usize) -> Result<(), Full> {
        if total > self.items.capacity().min(self.ceiling) {
            self.grow(total)?;
        }
        self.high_water = self.high_water.max(total);
        Ok(())
    }

    #[inline]
    fn push(&mut self, item: T) -> Result<(), Full> {
        self.reserve(self.items.len() + 1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    fn resize(&mut self, len: usize, item: T) -> Result<(), Full>
    where
        T: Clone,
    {
        self.reserve(len)?;
        self.items.resize(len, item);
        Ok(())
    }

    fn assign(&mut self, items: &[T]) -> Result<(), Full>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.clear();
        self.items.extend_from_slice(items);
        Ok(())
    }

    fn high_water(&self) -> usize {
        self.high_water
    }

    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>()
    }
}
