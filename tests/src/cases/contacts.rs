//! Bodies that rest, slide, roll and bounce.

use alloc::vec::Vec;

use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, Collider, Scalar};
use instep_math::{Quat, Rng, Vec2, Vec3, lit};

use super::stage::{World, advance, grounded, milli};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] = cases![
    ten_cubes,
    three_cubes,
    ten_cubes_and_a_shot,
    rolling,
    bounce,
    jumble,
    terrain,
    envelope_corners
];

/// The scenes of the firmware, which must reach the same hash in inline storage. Gives the world, and
/// the `shot` that it adds last.
fn stack<R: Scalar>(
    trace: &mut Trace,
    cubes: i32,
    shot: Option<Body<R>>,
) -> (World<R>, Option<BodyId>) {
    let mut world = grounded::<R>();
    world.update_settings(|settings| settings.sleep = false).unwrap();
    let cube = Body::dynamic(Shape::cuboid(Vec3::splat(R::HALF)));
    let place = |level| world.add(cube.clone().at(milli(0, 500 + 1000 * level, 0))).unwrap();
    let ids: Vec<BodyId> = (0..cubes).map(place).collect();
    let shot = shot.map(|shot| world.add(shot).unwrap());
    advance(&mut world, trace, 120);
    for (level, &id) in (0..).zip(&ids) {
        let offset = world.body(id).unwrap().position().distance(milli(0, 500 + 1000 * level, 0));
        assert_near(offset, R::ZERO, lit!(0.01));
    }
    (world, shot)
}

fn ten_cubes<R: Scalar>(trace: &mut Trace) {
    stack::<R>(trace, 10, None);
}

fn three_cubes<R: Scalar>(trace: &mut Trace) {
    stack::<R>(trace, 3, None);
}

/// A step takes the shot from 0.7 m above the ground to beneath it, so only a sweep can stop it.
fn ten_cubes_and_a_shot<R: Scalar>(trace: &mut Trace) {
    let shot = Body::dynamic(Shape::cuboid(milli(125, 125, 125))).at(milli(3000, 20_875, 0));
    let (world, shot) =
        stack::<R>(trace, 10, Some(shot.with_velocity(milli(5000, -120_000, 2000))));
    assert_near(world.body(shot.unwrap()).unwrap().position().y, lit!(0.125), lit!(0.01));
}

/// A sliding ball ends up rolling at 5/7 of its speed, and a box stops after v^2 / 2 mu g.
fn rolling<R: Scalar>(trace: &mut Trace) {
    let mut world = grounded::<R>();
    let mut launch = |shape, z| {
        let body = Body::dynamic(shape).at(milli(0, 250, z)).with_velocity(milli(3500, 0, 0));
        world.add(body).unwrap()
    };
    let ball = launch(Shape::sphere(lit!(0.25)), 0);
    let block = launch(Shape::cuboid(milli(500, 250, 500)), 3000);
    advance(&mut world, trace, 50);
    assert_near(world.body(ball).unwrap().velocity().x, lit!(2.5), lit!(0.02));
    assert_near(world.body(block).unwrap().position().x, lit!(3.5 * 3.5 / 9.81), lit!(0.03));
}

/// Perfectly elastic balls of equal mass swap velocities.
fn bounce<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    let ball = Body::dynamic(Collider::new(Shape::sphere(R::HALF)).with_restitution(R::ONE));
    let ball = ball.with_gravity_scale(R::ZERO);
    let cue = world.add(ball.clone().with_velocity(milli(4000, 0, 0))).unwrap();
    let object = world.add(ball.at(milli(1700, 0, 0))).unwrap();
    advance(&mut world, trace, 20);
    assert_near(world.body(cue).unwrap().velocity().x, R::ZERO, lit!(0.05));
    assert_near(world.body(object).unwrap().velocity().x, lit!(4), lit!(0.05));
}

/// One of each kind of moving shape, about 0.6 m across.
fn assortment<R: Scalar>(rng: &mut Rng) -> [Geometry<R>; 7] {
    let radius: R = lit!(0.3);
    let points: Vec<_> = (0..16).map(|_| rng.direction() * radius).collect();
    let ball = Geometry::from(Shape::sphere(lit!(0.2)));
    let lobes = [-150, 150].map(|x| (milli::<R>(x, 0, 0).into(), ball.clone()));
    [
        ball,
        Shape::cuboid(milli(300, 200, 250)).into(),
        Shape::capsule(lit!(0.15), lit!(0.2)).into(),
        Shape::cylinder(lit!(0.2), radius).into(),
        Shape::cone(radius, radius).into(),
        Geometry::hull(&points).unwrap(),
        Geometry::compound(lobes.into()).unwrap(),
    ]
}

/// Drops the assortment in a heap, and checks that all of it lands and none of it sinks.
fn drop_assortment<R: Scalar>(mut world: World<R>, trace: &mut Trace) {
    let mut rng = Rng::new(1);
    let mut ids = Vec::new();
    for (level, geometry) in (0..).zip(assortment(&mut rng)) {
        let position = milli(0, 700 + 500 * level, 0) + rng.in_cube(lit!(R, 0.4)).with(1, R::ZERO);
        ids.push(world.add(Body::dynamic(geometry).at(position).rotated(rng.rotation())).unwrap());
    }
    advance(&mut world, trace, 80);
    for id in ids {
        assert_near(world.body(id).unwrap().position().y, lit!(0.8), lit!(0.75));
    }
}

fn jumble<R: Scalar>(trace: &mut Trace) {
    drop_assortment(grounded::<R>(), trace);
}

/// A bumpy height field, and a mesh ramp lying in it.
fn terrain<R: Scalar>(trace: &mut Trace) {
    let (mut world, mut rng) = (World::<R>::new(), Rng::new(2));
    let heights = (0..81).map(|_| rng.range(R::ZERO, lit!(0.1))).collect();
    let field = Geometry::height_field(heights, 9, Vec2::splat(R::TWO)).unwrap();
    let corners = [(0, 0, -2000), (0, 0, 2000), (3000, 600, 2000), (3000, 600, -2000)];
    let corners = corners.map(|(x, y, z)| milli(x, y, z));
    let ramp = Geometry::mesh(corners.into(), &[[0, 1, 2], [0, 2, 3]]).unwrap();
    world.add(Body::stationary(field)).unwrap();
    world.add(Body::stationary(ramp)).unwrap();
    drop_assortment(world, trace);
}

/// The lightest and heaviest bodies at rest, and two that meet at nearly the speed limit.
fn envelope_corners<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    let cube = |half| Body::dynamic(Shape::cuboid(milli(half, half, half)));
    let slab = Shape::cuboid(milli(1_000_000, 10_000, 1_000_000));
    world.add(Body::stationary(slab).at(milli(0, -10_000, 0))).unwrap();
    let crumb = world.add(cube(5).with_mass(lit!(0.0001)).at(milli(0, 5, 0))).unwrap();
    let hill = cube(125_000).with_mass(lit!(1e9)).at(milli(500_000, 125_000, 0));
    let hill = world.add(hill.rotated(Quat::from_rotation_y(R::ONE))).unwrap();
    let [left, right] = [(-1, 0), (1, 3000)].map(|(side, z)| {
        let meteor = cube(100_000).with_mass(lit!(1e9)).at(milli(side * 150_000, 400_000, z));
        world.add(meteor.with_velocity(milli(-side * 990_000, 0, 0))).unwrap()
    });
    advance(&mut world, trace, 20);
    let body = |id| world.body(id).unwrap();
    assert_near(body(crumb).position().y, lit!(0.005), lit!(0.001));
    assert_near(body(hill).position().y, lit!(125), lit!(0.01));
    assert_near(body(left).velocity().x + body(right).velocity().x, R::ZERO, lit!(0.5));
    assert!(body(left).velocity().x < lit!(500), "the meteors passed through each other");
}
