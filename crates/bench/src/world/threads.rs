//! Two threads against one, in each engine, by the wall clock.

use std::time::{Duration, Instant};

use instep::Scalar;
use instep::threads::Rayon;
use instep_math::Fixed;

use super::ours::Instep;
use super::rapier::Rapier;
use super::scenes::{self, Scene};
use super::{Engine, Named, TURN};
use crate::frame::{Bench, print_row};

const SCENES: [Named; 6] = [
    ("threads/pile4000", || scenes::wide_pile(20)),
    ("threads/pyramid100", || scenes::pyramid(100)),
    ("threads/motors", scenes::motors),
    ("threads/pile1000", scenes::pile),
    ("threads/ragdolls", scenes::ragdolls),
    ("threads/cars", || scenes::cars(true)),
];

pub fn run(bench: &Bench) {
    for (name, scene) in SCENES.iter().filter(|(name, _)| bench.wants(name)) {
        let scene = scene();
        ours::<Fixed>(name, &scene);
        ours::<f32>(name, &scene);
        let mut peers = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            (Rapier::load(&scene), pool.expect("the system has threads"))
        });
        race(name, "rapier f32", &scene, &mut |side| {
            let (peer, pool) = &mut peers[side];
            pool.install(|| peer.step());
        });
    }
}

fn ours<R: Scalar>(name: &str, scene: &Scene) {
    let [mut alone, mut shared] = [(); 2].map(|()| Instep::<R>::load(scene).world);
    let pool = Rayon::new(2).expect("the system has threads");
    race(name, &format!("instep {}", R::NAME), scene, &mut |side| {
        if side == 0 { alone.step() } else { shared.step_on(&pool) }.expect("a heap world grows");
    });
    assert_eq!(alone.hash(), shared.hash());
}

/// `step` is told 0 for one thread, and 1 for two.
fn race(name: &str, engine: &str, scene: &Scene, step: &mut dyn FnMut(usize)) {
    let (mut taken, [_, steps]) = ([Duration::ZERO; 2], scene.steps);
    for _ in 0..steps / TURN {
        for (side, taken) in taken.iter_mut().enumerate() {
            let start = Instant::now();
            (0..TURN).for_each(|_| step(side));
            *taken += start.elapsed();
        }
    }
    let note = format!(
        "on two threads, {:.2} times as fast as on one",
        taken[0].div_duration_f64(taken[1])
    );
    print_row(name, engine, taken[1].as_secs_f64() / steps as f64, None, &note);
}
