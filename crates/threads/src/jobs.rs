//! A list of jobs with barriers, and the work stealing that gets through it.

use core::sync::atomic::{AtomicUsize, Ordering};
use std::boxed::Box;
use std::sync::Mutex;
use std::vec::Vec;

use crate::workers::Workers;

type Job<'a> = Box<dyn FnOnce(usize) + Send + 'a>;

/// Checks of a barrier before a worker lets other threads have its core: about 10 µs.
const SPINS: u32 = 256;

/// Jobs to run side by side.
#[derive(Default)]
pub struct Jobs<'a> {
    /// A worker claims one by taking it.
    jobs: Vec<Mutex<Option<Job<'a>>>>,
    /// How many jobs come before each.
    barriers: Vec<usize>,
}

impl<'a> Jobs<'a> {
    /// Adds a job, which is told the number of its worker. No job that runs at the same time has that one.
    #[inline]
    pub fn push(&mut self, job: impl FnOnce(usize) + Send + 'a) {
        self.push_boxed(Box::new(job));
    }

    fn push_boxed(&mut self, job: Job<'a>) {
        self.jobs.push(Mutex::new(Some(job)));
    }

    /// Has every later job wait for all those so far, and see all that they wrote.
    pub fn barrier(&mut self) {
        self.barriers.push(self.jobs.len());
    }

    /// Returns when each job has run once.
    pub fn run(mut self, workers: Workers<'_>) {
        self.barrier();
        let (count, done) = (workers.threads().min(self.jobs.len()), AtomicUsize::new(0));
        if let Some(pool) = workers.pool.filter(|_| count > 1) {
            pool.run(count, &|worker| self.work(worker % count, count, &done));
        }
        // This does nothing after a pool that keeps its word.
        self.work(0, 1, &done);
    }

    /// Between two barriers a worker starts on its own share, and then takes from the others' ends. So
    /// it meets much the same data in each list of jobs, and finds that in its cache.
    fn work(&self, worker: usize, count: usize, done: &AtomicUsize) {
        let mut start = 0;
        for &end in &self.barriers {
            let phase = self.jobs.get(core::mem::replace(&mut start, end)..end).unwrap_or_default();
            let (before, rest) = phase.split_at(phase.len() * worker / count);
            let (own, after) = rest.split_at(phase.len() * (worker + 1) / count - before.len());
            let others = before.iter().rev().chain(after.iter().rev());
            for job in own.iter().chain(others) {
                if done.load(Ordering::Relaxed) >= end {
                    break;
                }
                if let Some(job) = job.lock().ok().and_then(|mut job| job.take()) {
                    let _finished = Finished(done);
                    job(worker);
                }
            }
            // Each job that is left is under way on some thread, so this wait ends.
            wait_until(|| done.load(Ordering::Acquire) >= end);
        }
    }
}

/// Counts a job even if it panics, or the other workers would wait for ever.
struct Finished<'a>(&'a AtomicUsize);

impl Drop for Finished<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Release);
    }
}

fn wait_until(is_over: impl Fn() -> bool) {
    let mut spins = 0..SPINS;
    while !is_over() {
        match spins.next() {
            Some(_) => core::hint::spin_loop(),
            None => std::thread::yield_now(),
        }
    }
}
