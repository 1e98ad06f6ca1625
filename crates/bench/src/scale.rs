//! How a world's time and memory grow with its size. There is no peer: ratios are to the smallest.

use instep::math::{Fixed, Vec3, lit};
use instep::shapes::Shape;
use instep::{Body, Heap, Scalar, World};

use crate::frame::{Bench, print_row, time};
use crate::host::memory;

pub fn run(bench: &Bench) {
    if bench.wants("scale/awake") {
        awake::<f32>();
        awake::<Fixed>();
    }
    if bench.wants("scale/asleep") {
        asleep::<Fixed>();
    }
    if bench.wants("scale/island") {
        island::<f32>();
        island::<Fixed>();
    }
}

fn floored<R: Scalar>(sleep: bool) -> World<R, Heap> {
    let mut world = World::new();
    world.update_settings(|settings| settings.sleep = sleep).unwrap();
    let floor = Shape::cuboid(Vec3::new(lit!(1000), R::ONE, lit!(1000)));
    world.add(Body::stationary(floor).at(Vec3::NEG_Y)).unwrap();
    world
}

/// Adds pyramids of ten cubes, a hundred to a row.
fn add_pyramids<R: Scalar>(world: &mut World<R, Heap>, bodies: i32) {
    for pyramid in 0..bodies / 10 {
        for (row, place) in (0..4).flat_map(|row| (0..4 - row).map(move |place| (row, place))) {
            let halves =
                Vec3::new(pyramid % 100 * 12 + 2 * place + row, 2 * row + 1, pyramid / 100 * 6);
            let cube = Body::dynamic(Shape::cuboid(Vec3::splat(R::HALF)));
            world.add(cube.at(halves.map(R::from_int) * R::HALF)).unwrap();
        }
    }
}

/// Seconds for each of `steps` steps, after as many that are not timed.
fn step_time<R: Scalar>(world: &mut World<R, Heap>, steps: u32) -> f64 {
    let mut run = || (0..steps).for_each(|_| world.step().unwrap());
    run();
    time(run).as_secs_f64() / f64::from(steps)
}

fn awake<R: Scalar>() {
    let mut smallest = None;
    for bodies in [1_000, 10_000, 100_000] {
        let (before, mut world) = (memory("VmRSS"), floored::<R>(false));
        let loading = time(|| add_pyramids(&mut world, bodies)).as_secs_f64() / f64::from(bodies);
        let each = step_time(&mut world, 15) / f64::from(bodies);
        let bytes = world.memory() / bodies as usize;
        let touched = memory("VmRSS").saturating_sub(before) / bodies as usize;
        let note = format!(
            "a body; {bytes} B reserved, {touched} B resident; added in {:.1} µs",
            loading * 1e6
        );
        let ratio = each / *smallest.get_or_insert(each);
        print_row("scale/awake", &format!("{} x {bodies}", R::NAME), each, Some(ratio), &note);
    }
}

fn asleep<R: Scalar>() {
    for bodies in [1_000, 100_000] {
        let mut world = floored::<R>(true);
        add_pyramids(&mut world, bodies);
        let seconds = step_time(&mut world, 60);
        let sleeping = world.bodies().filter(|body| body.is_asleep()).count();
        let note = format!("a step; {sleeping} asleep");
        print_row("scale/asleep", &format!("{} x {bodies}", R::NAME), seconds, None, &note);
    }
}

/// Three layers of slabs, each of which rests on four below it, so that all are one island.
fn island<R: Scalar>() {
    let mut smallest = None;
    for side in [18, 101] {
        let mut world = floored::<R>(false);
        let slab = Shape::cuboid(Vec3::new(lit!(0.45), lit!(0.25), lit!(0.45)));
        for layer in 0..3 {
            let count = side - layer;
            for place in 0..count * count {
                let quarters = Vec3::new(
                    4 * (place % count) + 2 * layer,
                    2 * layer + 1,
                    4 * (place / count) + 2 * layer,
                );
                world.add(Body::dynamic(slab).at(quarters.map(R::from_int) * lit!(0.25))).unwrap();
            }
        }
        let bodies = world.body_count() - 1;
        let each = step_time(&mut world, 30) / bodies as f64;
        let note = format!(
            "a body; {:.1} contacts a body",
            world.contacts().count() as f64 / bodies as f64
        );
        let ratio = each / *smallest.get_or_insert(each);
        print_row("scale/island", &format!("{} x {bodies}", R::NAME), each, Some(ratio), &note);
    }
}
