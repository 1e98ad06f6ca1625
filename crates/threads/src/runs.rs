//! A slice in several runs, of which each job takes a like share.

#[cfg(feature = "threads")]
use std::vec::Vec;

use crate::items::Items;
use crate::workers::Sendable;

/// Runs that are each in the same order, such as the contacts of each colour by their bodies.
///
/// The first job takes the start of every run, and so on. A thread then meets the same bodies in every run, and
/// in every stage that goes by that order. Fetching them from another core would cost about as much as the work.
pub struct Runs<'a, T> {
    #[cfg(feature = "threads")]
    earlier: Vec<&'a mut [T]>,
    last: &'a mut [T],
}

impl<'a, T> Runs<'a, T> {
    /// One run.
    #[inline(always)]
    pub fn new(items: &'a mut [T]) -> Self {
        Self {
            #[cfg(feature = "threads")]
            earlier: Vec::new(),
            last: items,
        }
    }

    /// Cuts it at some places, in rising order.
    #[cfg(feature = "threads")]
    pub fn cut(mut items: &'a mut [T], places: &mut dyn Iterator<Item = usize>) -> Self {
        let (mut earlier, mut start) = (Vec::new(), 0);
        for end in places {
            let run =
                items.split_off_mut(..end.saturating_sub(core::mem::replace(&mut start, end)));
            earlier.extend(run.filter(|run| !run.is_empty()));
        }
        Self { earlier, last: items }
    }

    /// Each run.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        let last = [&*self.last].into_iter();
        #[cfg(feature = "threads")]
        let last = self.earlier.iter().map(|run| &**run).chain(last);
        last
    }

    /// Each run.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let last = [&mut *self.last].into_iter();
        #[cfg(feature = "threads")]
        let last = self.earlier.iter_mut().map(|run| &mut **run).chain(last);
        last
    }
}

impl<'a, T> Items for Runs<'a, T>
where
    Self: Sendable,
{
    fn how_many(&self) -> usize {
        self.iter().map(<[T]>::len).sum()
    }

    fn take_first(&mut self, count: usize) -> Self {
        // Each run's share is rounded so that the shares so far are as near as may be to their due.
        let (total, mut seen, mut taken) = (self.how_many().max(1) as u64, 0, 0);
        let mut take = |run: &mut &'a mut [T]| {
            seen += run.len() as u64;
            let due = seen * total.min(count as u64) / total;
            run.split_off_mut(..(due - core::mem::replace(&mut taken, due)) as usize)
                .unwrap_or_default()
        };
        Self {
            #[cfg(feature = "threads")]
            earlier: self.earlier.iter_mut().map(&mut take).collect(),
            last: take(&mut self.last),
        }
    }
}
