//! Vehicles, and what they meet.

use alloc::vec;

use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, Character, Scalar, Vehicle, Water, Wheel};
use instep_math::{Aabb, Vec2, lit};

use super::stage::{World, advance, grounded, milli};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] = cases![bend, ferry];

/// Of 200 kg, with a wheelbase of 1.2 m.
fn add_kart<R: Scalar>(world: &mut World<R>, height: i32) -> BodyId {
    let chassis = Body::dynamic(Shape::cuboid(milli(400, 100, 700))).with_mass(lit!(200));
    let kart = world.add(chassis.at(milli(0, height + 290, 0))).unwrap();
    let wheels = Wheel::four(milli(500, -150, 600), lit!(0.2));
    world.add_vehicle(kart, Vehicle::default().with_top_speed(R::TWO), &wheels).unwrap();
    kart
}

/// A kart steers off a height field with a bump in it, and brakes.
fn bend<R: Scalar>(trace: &mut Trace) {
    let (mut world, mut heights) = (grounded::<R>(), vec![R::ZERO; 9]);
    heights[4] = lit!(0.05);
    let field = Geometry::height_field(heights, 3, Vec2::splat(lit!(0.7))).unwrap();
    world.add(Body::stationary(field)).unwrap();
    let kart = add_kart(&mut world, 0);
    world.drive(kart, R::ONE, R::ZERO, R::HALF).unwrap();
    advance(&mut world, trace, 50);
    // v tan δ / L
    assert_near(world.body(kart).unwrap().angular_velocity().y, lit!(0.515), lit!(0.025));
    world.drive(kart, R::ZERO, R::ONE, R::HALF).unwrap();
    advance(&mut world, trace, 20);
    assert_near(world.vehicle(kart).unwrap().speed(), R::ZERO, lit!(0.1));
}

/// A raft floats with the draught that its own mass, a kart and a character give it.
fn ferry<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    world
        .set_water(0, Water::new(Aabb::new(milli(-9000, -9000, -9000), milli(9000, 0, 9000))))
        .unwrap();
    let raft = Body::dynamic(Shape::cuboid(milli(1000, 200, 1000))).with_mass(lit!(520));
    let raft = world.add(raft).unwrap();
    add_kart(&mut world, 200);
    let capsule = Body::kinematic(Shape::capsule(R::HALF, lit!(0.3))).at(milli(0, 1400, 0));
    world.add_character(capsule, Character::default()).unwrap();
    advance(&mut world, trace, 30);
    // Without the character it would rise by 20 mm.
    assert_near(world.body(raft).unwrap().position().y, R::ZERO, lit!(0.008));
}
