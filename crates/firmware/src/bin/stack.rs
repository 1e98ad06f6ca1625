//! A stack of unit cubes on a ground box, stepped for two seconds in a `static`. With the feature `shot`,
//! a small cube is also shot at the ground.

#![no_std]
#![no_main]

use defmt::{info, unwrap};
use instep::math::{Digest, Real, Vec3, lit};
use instep::shapes::Shape;
use instep::{Body, BodyId, Error, World};
use instep_firmware::{Meter, Number, finish};

const CUBES: usize = if cfg!(microbit) { 3 } else { 10 };
const SHOTS: usize = cfg!(feature = "shot") as usize;
const MOVING: usize = CUBES + SHOTS;

instep::inline_storage! {
    /// Each body touches the one below. `World::high_water` gives these sizes for any scene.
    struct Room { bodies: MOVING + 1, pairs: MOVING, contacts: MOVING + SHOTS, events: 2 * MOVING + SHOTS + 1 }
    shapes: [Cuboid]
}

/// Builds the scene, and gives the top cube.
// Kept out of `main`, so that its stack is free again before the first step.
#[inline(never)]
fn build(world: &mut World<Number, Room>) -> Result<BodyId, Error> {
    world.update_settings(|settings| settings.sleep = false)?;
    let ground = Shape::cuboid(Vec3::new(lit!(50), lit!(0.5), lit!(50)));
    let mut top = world.add(Body::stationary(ground).at(Vec3::NEG_Y * Number::HALF))?;
    for level in 0..CUBES as i32 {
        let cube = Shape::cuboid(Vec3::splat(Number::HALF));
        let height = Number::from_int(level) + Number::HALF;
        top = world.add(Body::dynamic(cube).at(Vec3::Y * height))?;
    }
    if cfg!(feature = "shot") {
        // At 2 m a step, only a sweep keeps it from passing through the ground.
        let shot = Body::dynamic(Shape::cuboid(Vec3::splat(lit!(0.125))));
        let velocity = Vec3::new(lit!(5), lit!(-120), lit!(2));
        world.add(shot.at(Vec3::new(lit!(3), lit!(20.875), lit!(0))).with_velocity(velocity))?;
    }
    Ok(top)
}

// Likewise: inlined, a step's frame would sit under `build` as well.
#[inline(never)]
fn advance(world: &mut World<Number, Room>) -> Result<(), Error> {
    world.step()
}

#[inline(never)]
fn observe(world: &World<Number, Room>, top: BodyId, step: i32, history: &mut Digest) {
    history.add(&world.hash());
    if step % 40 == 0 {
        let height = unwrap!(world.body(top)).position().y * lit!(Number, 1000);
        info!("step {}: the top cube is at {} mm", step, height.round().to_int());
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`. An empty world is all zeros, so it takes no flash.
    static mut WORLD: World<Number, Room> = World::new();

    let top = unwrap!(build(WORLD));
    let (mut meter, mut history) = (Meter::start(), Digest::new());
    for step in 1..=120 {
        unwrap!(meter.measure(|| advance(WORLD)));
        observe(WORLD, top, step, &mut history);
    }
    info!("hash: {=u64:016x}", history.finish());
    meter.report();
    finish()
}
