//! The buffer that needs no allocator.

use crate::buffer::{Buffer, Full, slice_like};

/// A buffer of up to `N` items, stored in place.
#[derive(Clone)]
pub struct Inline<T, const N: usize> {
    items: heapless::Vec<T, N>,
    high_water: usize,
}

slice_like!([T, const N: usize] Inline<T, N>);

impl<T, const N: usize> Buffer<T> for Inline<T, N> {
    const EMPTY: Self = Self { items: heapless::Vec::new(), high_water: 0 };

    #[inline]
    fn reserve(&mut self, total: usize) -> Result<(), Full> {
        if total > N {
            return Err(Full { needed: total, limit: N });
        }
        self.high_water = self.high_water.max(total);
        Ok(())
    }

    #[inline]
    fn push(&mut self, item: T) -> Result<(), Full> {
        self.items.push(item).map_err(|_| Full { needed: N + 1, limit: N })?;
        self.high_water = self.high_water.max(self.items.len());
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
        self.items.resize(len, item).map_err(|_| Full { needed: len, limit: N })
    }

    fn assign(&mut self, items: &[T]) -> Result<(), Full>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.clear();
        self.items.extend_from_slice(items).map_err(|_| Full { needed: items.len(), limit: N })
    }

    fn high_water(&self) -> usize {
        self.high_water
    }

    fn bytes(&self) -> usize {
        size_of::<[T; N]>()
    }
}
