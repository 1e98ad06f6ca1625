//! What Instep asks of a job system.

use core::time::Duration;

/// No more are used, or started.
pub(crate) const MAX_THREADS: usize = 256;

/// About what it takes to wake a thread.
pub(crate) const SHORTEST_JOB: Duration = Duration::from_micros(20);

/// Threads that Instep may borrow. No result depends on how many there are, or on how they take turns.
#[doc(alias("JobSystem", "TaskPool", "Executor"))]
pub trait Pool: Sync {
    /// How many calls it can run at once. No more than 256 are used.
    fn threads(&self) -> usize;

    /// Calls `job` with each number below `count`, and returns when all of those calls have.
    ///
    /// The `count` is at most [`threads`](Self::threads). Each call takes work until none is left,
    /// so they may run in any order, at once or not, on any threads, the caller's among them.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));

    /// Calls `work` once, on the thread from which [`run`](Self::run) is quickest. A step calls
    /// `run` some tens of times, all from within one call of this.
    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// The least work that is worth handing to another thread. By default, 20 µs.
    fn shortest_job(&self) -> Duration {
        SHORTEST_JOB
    }
}
