//! Stepping on Bevy's threads, or on any others.

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use instep::threads::Pool;

/// While this resource is there, each step is shared among its threads.
///
/// That changes no result, so peers need not agree on it, and it is not rolled back.
#[derive(Resource)]
pub struct PhysicsThreads(pub(crate) Box<dyn Pool + Send>);

impl PhysicsThreads {
    /// The threads of another job system.
    pub fn new(pool: impl Pool + Send + 'static) -> Self {
        Self(Box::new(pool))
    }
}

/// Bevy's `ComputeTaskPool`. That has threads only with Bevy's feature `multi_threaded`.
impl Default for PhysicsThreads {
    fn default() -> Self {
        Self::new(Compute)
    }
}

struct Compute;

impl Pool for Compute {
    fn threads(&self) -> usize {
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num())
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            (1..count).for_each(|number| scope.spawn(async move { job(number) }));
            (0..count.min(1)).for_each(job);
        });
    }
}
