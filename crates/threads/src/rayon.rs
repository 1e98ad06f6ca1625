//! The pool of the rayon library.

use std::io;
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::pool::{Pool, SHORTEST_JOB};

/// Threads of [rayon](https://docs.rs/rayon).
#[derive(Debug, Default)]
pub struct Rayon {
    own: Option<ThreadPool>,
    shortest_job: Option<Duration>,
}

impl Rayon {
    /// The most threads that [`new`](Self::new) starts.
    pub const MAX_THREADS: usize = 256;

    /// The pool that the caller runs in, or else rayon's global one, which has a thread for each core.
    pub const fn current() -> Self {
        Self { own: None, shortest_job: None }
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
        builder
            .num_threads(threads)
            .build()
            .map(|pool| Self { own: Some(pool), ..Self::current() })
            .map_err(io::Error::other)
    }

    /// The same with another [shortest job](Pool::shortest_job). With zero it shares out even the smallest
    /// world, which is slow, and is how to test that threads change nothing.
    #[must_use]
    pub fn with_shortest_job(self, time: Duration) -> Self {
        Self { shortest_job: Some(time), ..self }
    }
}

impl Pool for Rayon {
    fn threads(&self) -> usize {
        self.own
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
        match &self.own {
            Some(pool) => pool.install(work),
            None => rayon_core::scope(|_| work()),
        }
    }

    fn shortest_job(&self) -> Duration {
        self.shortest_job.unwrap_or(SHORTEST_JOB)
    }
}
