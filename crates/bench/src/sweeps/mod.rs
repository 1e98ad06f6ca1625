//! Sweeps: casts beside Parry's, and what a step pays for them when no body is fast.

mod casts;

use std::hint::black_box;
use std::time::Duration;

use instep::shapes::Shape;
use instep::{Body, Heap, Scalar, World};
use instep_math::{Fixed, Vec3};

use crate::frame::{Bench, print_row, time};

const STEPS: u32 = 200;

/// Times the steps of a pyramid at rest, which are the cheapest that a body can have while awake,
/// and the search for fast bodies that each of them holds.
fn idle_stage<R: Scalar>() {
    let mut world = World::<R, Heap>::new();
    world.update_settings(|settings| settings.sleep = false).expect("the settings are valid");
    let halves = |x, y, z| Vec3::new(x, y, z).map(R::from_int) * R::HALF;
    let ground = Body::stationary(Shape::cuboid(halves(200, 1, 200))).at(halves(0, -1, 0));
    let places =
        (0..50).flat_map(|row| (row..50).map(move |i| halves(2 * i - row, 2 * row + 1, 0)));
    let cubes = places.map(|place| Body::dynamic(Shape::cuboid(halves(1, 1, 1))).at(place));
    for body in cubes.chain([ground]) {
        world.add(body).expect("the body is valid");
    }
    let (mut steps, mut searches) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..STEPS {
        steps += time(|| world.step());
        searches += time(|| black_box(&world).has_fast_bodies());
    }
    let (seconds, share) =
        (searches.as_secs_f64() / f64::from(STEPS), searches.div_duration_f64(steps));
    let note = format!("{:.1}% of a step", 100.0 * share);
    print_row("sweep/idle-stage", &format!("instep {}", R::NAME), seconds, None, &note);
}

pub fn run(bench: &Bench) {
    casts::run(bench);
    if bench.wants("sweep/idle-stage") {
        idle_stage::<f32>();
        idle_stage::<Fixed>();
    }
}
