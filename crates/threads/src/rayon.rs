//! The pool of the rayon library.

use std::io;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::vec::Vec;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::pool::{MAX_THREADS, Pool, SHORTEST_JOB};

/// Threads of [rayon](https://docs.rs/rayon).
///
/// A child of `fork` has none of its parent's threads, and must make a pool of its own.
#[derive(Debug, Default)]
pub struct Rayon {
    own: Option<ThreadPool>,
    /// After the pool, so that they have been told to end when this is dropped.
    _threads: Joined,
    shortest_job: Option<Duration>,
}

/// Waits for threads to end, so that a library can be unloaded once its pools are gone.
#[derive(Debug, Default)]
struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        let others = self.0.drain(..).filter(|each| each.thread().id() != thread::current().id());
        others.for_each(|each| _ = each.join());
    }
}

impl Rayon {
    /// The most threads that [`new`](Self::new) starts.
    pub const MAX_THREADS: usize = MAX_THREADS;

    /// The pool that the caller runs in, or else rayon's global one, which has a thread for each core.
    pub const fn current() -> Self {
        Self { own: None, _threads: Joined(Vec::new()), shortest_job: None }
    }

    /// A pool of its own. Dropping it waits for its threads to end.
    ///
    /// # Errors
    /// If `threads` is not from 1 to [`MAX_THREADS`](Self::MAX_THREADS), or the system cannot start them.
    pub fn new(threads: usize) -> io::Result<Self> {
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            let range = std::format!("threads must be from 1 to {}", Self::MAX_THREADS);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, range));
        }
        let mut joined = Joined::default();
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            let builder = thread::Builder::new().name(std::format!("instep-{}", worker.index()));
            joined.0.push(builder.spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().map_err(io::Error::other)?;
        Ok(Self { own: Some(pool), _threads: joined, shortest_job: None })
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
