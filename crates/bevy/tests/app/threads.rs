//! Peers agree, whatever threads each steps on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use instep_bevy::PhysicsThreads;
use instep_bevy::fixed::{Number, Vec3};
use instep_bevy::instep::math::Real;
use instep_bevy::instep::threads::Pool;

use crate::harness::{Harness, ball, floor};

/// It notes that it was called.
struct InTurn(Arc<AtomicBool>);

impl Pool for InTurn {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.store(true, Relaxed);
        (0..count).for_each(job);
    }
}

#[test]
fn a_heap_of_balls_falls_alike_alone_on_bevys_threads_and_on_a_pool_of_ones_own() {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
    let was_called = Arc::new(AtomicBool::new(false));
    let pools = [
        None,
        Some(PhysicsThreads::default()),
        Some(PhysicsThreads::new(InTurn(was_called.clone()))),
    ];
    let [alone, shared, own] = pools.map(|threads| {
        let mut app = Harness::new();
        threads.into_iter().for_each(|threads| app.world().insert_resource(threads));
        app.spawn(floor());
        for place in 0..250 {
            let cell =
                Vec3::from_array([place % 10, place / 50, place / 10 % 5].map(Number::from_int));
            app.spawn(ball(cell + Vec3::Y * Number::HALF));
        }
        (app.step(3).len(), app.hash())
    });
    assert!(alone.0 > 0 && was_called.load(Relaxed));
    assert_eq!([shared, own], [alone; 2]);
}
