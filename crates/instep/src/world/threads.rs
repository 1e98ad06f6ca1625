//! Stepping on several threads.

use instep_solver::Scalar;
use instep_threads::{Pool, Workers};

use super::World;
use crate::base::error::Error;
use crate::base::storage::Heap;
use crate::step::{Step, estimate};

impl<R: Scalar> World<R, Heap> {
    /// [`step`](Self::step), with the work shared among the threads of a `pool`.
    ///
    /// The state, the events and any refusal are those of `step`, whatever the pool. So peers need not have
    /// the same number of threads, and one may change its own from step to step. A world with too little
    /// awake to gain is stepped on the caller's thread.
    ///
    /// Unlike `step`, it allocates in every call, and no [ceiling](Self::set_ceiling) covers that memory.
    ///
    /// ```
    /// # #[cfg(feature = "rayon")] {
    /// use instep::{fixed::World, threads::Rayon};
    ///
    /// let (mut world, pool) = (World::new(), Rayon::current());
    /// world.step_on(&pool)?;
    /// # }
    /// # Ok::<(), instep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `step`.
    #[doc(alias("par_step", "parallel", "multithreaded"))]
    pub fn step_on(&mut self, pool: &dyn Pool) -> Result<(), Error> {
        let (Self { state, index, scratch, .. }, mut outcome) = (&mut *self, Ok(()));
        Workers::enter(pool, estimate(state, index), &mut |workers| {
            outcome = Step { state, index, scratch, workers }.run();
        });
        outcome?;
        self.tell_journal(|journal, world| journal.stepped(world));
        Ok(())
    }
}
