//! What the tests of a fixed-point world have in common.

use std::time::Duration;

use instep::fixed::{Body, Event, Number, Shape, Vec3, World, vec3};
use instep::math::Real;
use instep::threads::Rayon;
use instep::{BodyId, Error};

pub(crate) type Outcome = Result<(), Error>;

pub(crate) const G: f64 = 9.81;
pub(crate) const CUBE: Shape = Shape::cuboid(vec3!(0.5, 0.5, 0.5));

pub(crate) fn number(value: f64) -> Number {
    Number::from_f64(value).unwrap()
}

pub(crate) fn vector(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::from_f64([x, y, z]).unwrap()
}

/// A world whose floor has its top at a height of zero, and the floor's id.
pub(crate) fn floored() -> (World, BodyId) {
    let mut world = World::new();
    let floor =
        world.add(Body::stationary(Shape::cuboid(vec3!(50, 1, 50))).at(vec3!(0, -1, 0))).unwrap();
    (world, floor)
}

pub(crate) fn weightless() -> World {
    let mut world = World::new();
    world.update_settings(|settings| settings.gravity = Vec3::ZERO).unwrap();
    world
}

/// Threads that share out every stage, however small the world.
pub(crate) fn eager_pool(threads: usize) -> Rayon {
    Rayon::new(threads).unwrap().with_shortest_job(Duration::ZERO)
}

/// Takes some steps, and returns all their events.
pub(crate) fn run(world: &mut World, steps: usize) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..steps {
        world.step().unwrap();
        events.extend(world.events());
    }
    events
}

pub(crate) fn position(world: &World, body: BodyId) -> Vec3 {
    world.body(body).unwrap().position()
}

#[track_caller]
pub(crate) fn assert_near(actual: Number, expected: f64, tolerance: f64) {
    assert!(
        (actual.to_f64() - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_close(actual: Vec3, expected: Vec3, tolerance: f64) {
    assert!(
        actual.abs_diff_eq(expected, number(tolerance)),
        "{actual} is not within {tolerance} of {expected}"
    );
}
