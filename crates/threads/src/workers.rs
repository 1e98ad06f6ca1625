//! The loops that a stage is written in, once for any number of threads.
//!
//! Each takes some [`Items`], and the `nanoseconds` that one of them roughly takes. It hands its `work`
//! either all of them, or a part in each job.

use core::marker::PhantomData;
#[cfg(feature = "threads")]
use std::{iter::Flatten, time::Duration, vec::IntoIter, vec::Vec};

use crate::items::Items;
use crate::loan::Loan;
#[cfg(feature = "threads")]
use crate::{
    jobs::Jobs,
    loan::Lender,
    pool::{MAX_THREADS, Pool},
};

macro_rules! bounds {
    ($($(#[$doc:meta])* $name:ident: [$($bound:path),*];)*) => {$(
        $(#[$doc])*
        #[cfg(feature = "threads")]
        pub trait $name: $($bound +)* {}
        #[cfg(feature = "threads")]
        impl<T: ?Sized $(+ $bound)*> $name for T {}

        $(#[$doc])*
        #[cfg(not(feature = "threads"))]
        pub trait $name {}
        #[cfg(not(feature = "threads"))]
        impl<T: ?Sized> $name for T {}
    )*};
}

bounds! {
    /// `Send` and `Sync`, where there are threads. Geometry on a chip without atomics is neither.
    Shared: [Send, Sync];
    /// `Send`, likewise.
    Sendable: [Send];
}

/// Parts for each thread, so that one which starts late or draws the slow items holds up no other.
#[cfg(feature = "threads")]
const PARTS_A_THREAD: usize = 8;

/// Waking a pool's thread, and then the caller, takes as long as this many of the shortest jobs.
#[cfg(feature = "threads")]
const JOBS_TO_ENTER: usize = 8;

/// A table may have this many records for each item, before listing them to lend takes too long.
#[cfg(feature = "threads")]
const RECORDS_AN_ITEM: usize = 64;

/// A pool, or just the caller's thread. Without the feature `threads` it takes no memory.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    #[cfg(feature = "threads")]
    pub(crate) pool: Option<&'a dyn Pool>,
    lifetime: PhantomData<&'a ()>,
}

impl Workers<'_> {
    /// The caller's thread.
    pub const ALONE: Self = Self {
        #[cfg(feature = "threads")]
        pool: None,
        lifetime: PhantomData,
    };

    /// Has `work` done on each part.
    #[inline(always)]
    pub fn for_each<I: Items>(self, items: I, nanoseconds: usize, work: impl Fn(I) + Shared) {
        self.map(items, nanoseconds, |part, _| work(part), |()| ());
    }

    /// The same for work that gives out values. They reach `merge` in the order of the items.
    #[inline(always)]
    pub fn map<I: Items, T: Sendable>(
        self,
        items: I,
        nanoseconds: usize,
        work: impl Fn(I, &mut dyn FnMut(T)) + Shared,
        merge: impl FnMut(T),
    ) {
        let work = |part, _: &mut Loan<'_, ()>, give: &mut dyn FnMut(T)| work(part, give);
        self.map_with(
            items,
            nanoseconds,
            (&mut [], |_: &I, _: &mut dyn FnMut(u32)| ()),
            work,
            merge,
        );
    }

    /// The same for work that also writes to records of a `table`. Each part `asks` for its own by their
    /// indices, and no two may ask for the same.
    #[inline(always)]
    #[cfg_attr(not(feature = "threads"), allow(unused_variables, reason = "there is one part"))]
    pub fn map_with<I: Items, B: Sendable, T: Sendable>(
        self,
        items: I,
        nanoseconds: usize,
        (table, asks): (&mut [B], impl Fn(&I, &mut dyn FnMut(u32))),
        work: impl Fn(I, &mut Loan<'_, B>, &mut dyn FnMut(T)) + Shared,
        mut merge: impl FnMut(T),
    ) {
        #[cfg(feature = "threads")]
        if let Some(size) = self.part_size(items.how_many(), nanoseconds)
            && table.len() / RECORDS_AN_ITEM <= items.how_many()
        {
            return self.in_parts((items, size), (table, &asks), &work, &mut merge);
        }
        work(items, &mut Loan::of_all(table), &mut merge);
    }
}

#[cfg(feature = "threads")]
type Asks<'a, I> = &'a dyn Fn(&I, &mut dyn FnMut(u32));
#[cfg(feature = "threads")]
type Work<'a, I, B, T> = &'a (dyn Fn(I, &mut Loan<'_, B>, &mut dyn FnMut(T)) + Sync);

#[cfg(feature = "threads")]
impl Workers<'_> {
    /// Calls `work` once: with the threads of a pool, or alone if it takes too few `nanoseconds` to share.
    pub fn enter(pool: &dyn Pool, nanoseconds: usize, work: &mut (dyn FnMut(Workers<'_>) + Send)) {
        let (workers, mut work) = (Workers { pool: Some(pool), lifetime: PhantomData }, Some(work));
        if workers.part_size(2, nanoseconds / JOBS_TO_ENTER).is_some() {
            pool.enter(&mut || work.take().into_iter().for_each(|work| work(workers)));
        }
        work.into_iter().for_each(|work| work(Workers::ALONE));
    }

    /// From one to [`MAX_THREADS`].
    pub fn threads(self) -> usize {
        self.pool.map_or(1, |pool| pool.threads().clamp(1, MAX_THREADS))
    }

    /// How many of `count` items go in each job, or `None` if they are best left to one thread.
    #[inline]
    pub fn part_size(self, count: usize, nanoseconds: usize) -> Option<usize> {
        self.pool
            .and_then(|pool| part_size(pool.shortest_job(), self.threads(), count, nanoseconds))
    }

    /// Makes a job of each of some `parts`, and returns their results in order.
    pub fn map_each<P: Send, T: Send>(
        self,
        parts: impl ExactSizeIterator<Item = P>,
        work: &(dyn Fn(P) -> T + Sync),
    ) -> Flatten<IntoIter<Option<T>>> {
        let mut results = Vec::new();
        results.resize_with(parts.len(), || None);
        let mut jobs = Jobs::default();
        for (result, part) in results.iter_mut().zip(parts) {
            jobs.push(move |_| *result = Some(work(part)));
        }
        jobs.run(self);
        results.into_iter().flatten()
    }

    #[inline(never)]
    fn in_parts<I: Items, B: Send, T: Send>(
        self,
        (mut items, size): (I, usize),
        (table, asks): (&mut [B], Asks<'_, I>),
        work: Work<'_, I, B, T>,
        merge: &mut dyn FnMut(T),
    ) {
        let (mut lender, mut indices, mut outputs) = (Lender::new(table), Vec::new(), Vec::new());
        outputs.resize_with(items.how_many().div_ceil(size), Vec::new);
        let mut jobs = Jobs::default();
        for output in &mut outputs {
            let part = items.take_first(size);
            indices.clear();
            asks(&part, &mut |index| indices.push(index));
            let mut loan = lender.lend(&indices);
            jobs.push(move |_| work(part, &mut loan, &mut |value| output.push(value)));
        }
        jobs.run(self);
        for output in outputs {
            output.into_iter().for_each(&mut *merge);
        }
    }
}

#[cfg(feature = "threads")]
fn part_size(
    shortest: Duration,
    threads: usize,
    count: usize,
    nanoseconds: usize,
) -> Option<usize> {
    let shortest = usize::try_from(shortest.as_nanos()).ok().filter(|_| threads > 1)?;
    let least = shortest.div_ceil(nanoseconds.max(1)).max(1);
    let parts = (count / least).min(threads * PARTS_A_THREAD);
    // As many for each thread, so that its share is of the same items in every stage.
    let parts = if parts > threads { parts - parts % threads } else { parts };
    (parts > 1).then(|| count.div_ceil(parts))
}
