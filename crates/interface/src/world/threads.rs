//! The threads that a world steps on.

use std::sync::{Arc, Mutex, Weak};
use std::{io, mem, process};

use instep::threads::{Pool, Rayon};

use super::World;
use crate::{Code, Error};

/// The most threads that a world may step on.
pub const MAX_THREADS: usize = Rayon::MAX_THREADS;

/// A pool, which all the worlds that ask for as many threads share.
pub(super) struct Threads {
    pub(super) pool: Rayon,
    /// The process that has the threads. A child of `fork` has none of them, and would wait for ever.
    process: u32,
}

impl Threads {
    fn shared(count: usize) -> io::Result<Arc<Self>> {
        static POOLS: Mutex<Vec<Weak<Threads>>> = Mutex::new(Vec::new());
        // In a child of `fork`, a thread that is gone may hold the lock for ever.
        let (mut listed, mut unlisted) = (POOLS.try_lock(), Vec::new());
        let pools = listed.as_deref_mut().unwrap_or(&mut unlisted);
        pools.retain(|pool| pool.strong_count() > 0);
        let fits = |each: &Arc<Self>| each.is_alive() && each.pool.threads() == count;
        if let Some(found) = pools.iter().filter_map(Weak::upgrade).find(fits) {
            return Ok(found);
        }
        let new = Arc::new(Self { pool: Rayon::new(count)?, process: process::id() });
        pools.push(Arc::downgrade(&new));
        Ok(new)
    }

    fn is_alive(&self) -> bool {
        self.process == process::id()
    }
}

impl Drop for Threads {
    /// To end threads takes their locks, which in a child of `fork` nobody will release.
    fn drop(&mut self) {
        if !self.is_alive() {
            mem::forget(mem::take(&mut self.pool));
        }
    }
}

impl World {
    /// How many threads it steps on. At first that is one, the caller's.
    pub fn threads(&self) -> usize {
        self.threads.as_ref().map_or(1, |threads| threads.pool.threads())
    }

    /// Has its steps shared among a number of threads. That changes no result, and is not part of a snapshot.
    ///
    /// # Errors
    /// [`Code::OutOfRange`] unless the `count` is from 1 to [`MAX_THREADS`], or [`Code::Other`] if the system
    /// cannot start them.
    pub fn set_threads(&mut self, count: usize) -> Result<(), Error> {
        let threads = (count != 1).then(|| Threads::shared(count)).transpose();
        self.threads = threads.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Error::new(Code::OutOfRange, &error),
            _ => Error::new(Code::Other, &format_args!("cannot start {count} threads: {error}")),
        })?;
        Ok(())
    }

    pub(super) fn restart_lost_threads(&mut self) -> Result<(), Error> {
        match &self.threads {
            Some(threads) if !threads.is_alive() => self.set_threads(self.threads()),
            _ => Ok(()),
        }
    }
}
