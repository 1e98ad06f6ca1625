//! The pool of the rayon library.

use std::io;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::pool::Pool;

/// Threads of [rayon](https://docs.rs/rayon).
#[derive(Debug, Default)]
pub struct Rayon(Option<ThreadPool>);

impl Rayon {
    /// The most threads that [`new`](Self::new) starts.
    pub const MAX_THREADS: usize = 256;

    /// The pool that the caller runs in, or else rayon's global one, which has a thread for each core.
    pub const fn current() -> Self {
        Self(None)
    }

    /// A pool of its own. Its threads end when it is dropped.
    ///
    /// # Errors
    /// If `threads` is not from 1 to [`MAX_THREADS`](Self::MAX_THREADS), or the system cannot start them.
    pub fn new(threads: usize) -> io::Result<Self> {
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            let range = std::format!("threads must be from 1 to {}", Self::MAX_THREADS);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, range));
        }
        let builder =
            ThreadPoolBuilder::new().thread_name(|number| std::format!("instep-{number}"));
        builder.num_threads(threads).build().map(|pool| Self(Some(pool))).map_err(io::Error::other)
    }
}

impl Pool for Rayon {
    fn threads(&self) -> usize {
        self.0
            .as_ref()
            .map_or_else(rayon_core::current_num_threads, ThreadPool::current_num_threads)
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.enter(&mut || {
            rayon_core::scope(|scope| {
                (1..count).for_each(|number| scope.spawn(move |_| job(number)));
                (0..count.min(1)).for_each(job);
            });
        });
    }

    /// A thread from outside sleeps while it waits, and waking it takes longer than most jobs.
    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => rayon_core::scope(|_| work()),
        }
    }
}
