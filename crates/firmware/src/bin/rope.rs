//! A rope of 20 particles swings a ball and wraps round a peg, stepped for a second in a `static`.

#![no_std]
#![no_main]

use defmt::{info, unwrap};
use instep::math::{Digest, Fixed, Real, Vec3, lit};
use instep::shapes::Shape;
use instep::soft::{Elements, RestShape};
use instep::{Body, BodyId, Error, SoftBody, SoftShape, World};
use instep_firmware::{Meter, finish};

const PARTICLES: usize = 20;

instep::inline_storage! {
    struct Room {
        bodies: 3, pairs: 1, contacts: 1,
        soft_bodies: 1, particles: PARTICLES, soft_elements: PARTICLES - 1, pins: 2, soft_contacts: 16, soft_facets: 0,
    }
    shapes: [Sphere]
}

/// The rest shape stays in flash: particles 1/16 m apart along X, and an edge from each to the next.
const TABLES: ([Vec3<Fixed>; PARTICLES], [[u32; 2]; PARTICLES - 1]) = {
    let (mut points, mut edges, mut index) = ([Vec3::ZERO; PARTICLES], [[0; 2]; PARTICLES - 1], 1);
    while index < PARTICLES {
        points[index].x = Fixed::from_bits((index as i64) << 28);
        edges[index - 1] = [index as u32 - 1, index as u32];
        index += 1;
    }
    (points, edges)
};
const EDGES: Elements = Elements::Edges(&TABLES.1);
const ROPE: RestShape<Fixed> =
    RestShape::new(&TABLES.0, EDGES, &EDGES.sides::<{ 2 * (PARTICLES - 1) }>());

/// Builds the scene, and gives the ball.
// Kept out of `main`, so that its stack is free again before the first step.
#[inline(never)]
fn build(world: &mut World<Fixed, Room>) -> Result<BodyId, Error> {
    world.add(Body::stationary(Shape::sphere(lit!(0.125))).at(Vec3::NEG_Y * Fixed::HALF))?;
    let ball = Body::dynamic(Shape::sphere(lit!(0.0625))).with_mass(lit!(0.25));
    let ball = world.add(ball.at(Vec3::X * lit!(1.25)))?;
    let rope = SoftBody::new(lit!(0.25)).with_stretch_stiffness(lit!(200));
    let rope = world.add_soft(&SoftShape::constant(ROPE)?, rope.with_radius(lit!(0.02)))?;
    world.pin(rope, 0, None)?;
    world.pin(rope, PARTICLES as u32 - 1, Some(ball))?;
    Ok(ball)
}

// Likewise: inlined, a step's frame would sit under `build` as well.
#[inline(never)]
fn advance(world: &mut World<Fixed, Room>) -> Result<(), Error> {
    world.step()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut WORLD: World<Fixed, Room> = World::new();

    let ball = unwrap!(build(WORLD));
    let (mut meter, mut history) = (Meter::start(), Digest::new());
    for _ in 0..60 {
        unwrap!(meter.measure(|| advance(WORLD)));
        history.add(&WORLD.hash());
    }
    let height = unwrap!(WORLD.body(ball)).position().y * lit!(Fixed, 1000);
    info!("the ball is at {} mm", height.round().to_int());
    info!("hash: {=u64:016x}", history.finish());
    meter.report();
    finish()
}
