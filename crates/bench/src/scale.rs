//! How a world's time and memory grow with its size. There is no peer: ratios are to the smallest.

use instep::math::{Fixed, Rng, Vec3, lit};
use instep::shapes::Shape;
use instep::{Body, Character, Heap, Scalar, World};

use crate::frame::{Bench, print_row, time};

pub fn run(bench: &Bench) {
    if bench.wants("scale/awake") {
        awake::<f32>();
        awake::<Fixed>();
    }
    if bench.wants("scale/asleep") {
        asleep::<Fixed>();
    }
    if bench.wants("scale/characters") {
        characters::<f32>();
        characters::<Fixed>();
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

/// The bytes of this process that are in memory, or zero where Linux's report is missing.
fn resident() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    line.and_then(|kibibytes| kibibytes.trim().parse().ok()).unwrap_or(0) * 1024
}

fn awake<R: Scalar>() {
    let mut smallest = None;
    for bodies in [1_000, 10_000, 100_000] {
        let (before, mut world) = (resident(), floored::<R>(false));
        let loading = time(|| add_pyramids(&mut world, bodies)).as_secs_f64() / f64::from(bodies);
        let each = step_time(&mut world, 15) / f64::from(bodies);
        let bytes = world.memory() / bodies as usize;
        let touched = resident().saturating_sub(before) / bodies as usize;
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

/// A crowd on a square of 150 m, among a thousand steps and pillars.
fn characters<R: Scalar>() {
    let (mut world, mut rng) = (floored::<R>(true), Rng::new(1));
    let mut level = |reach: R| rng.in_cube(reach).with(1, R::ZERO);
    for height in [lit!(0.2), R::TWO].repeat(500) {
        let block = Shape::cuboid(Vec3::new(R::HALF, height, R::HALF));
        world.add(Body::stationary(block).at(level(lit!(75)))).unwrap();
    }
    for _ in 0..2_000 {
        let body =
            Body::kinematic(Shape::capsule(lit!(0.6), lit!(0.3))).at(level(lit!(75)) + Vec3::Y);
        world.add_character(body, Character::default().walking(level(lit!(4)))).unwrap();
    }
    let seconds = step_time(&mut world, 60);
    let grounded = world.characters().iter().filter(|each| each.ground.is_some()).count();
    let note = format!("a step; {grounded} of 2000 on the ground");
    print_row("scale/characters", R::NAME, seconds, None, &note);
}
