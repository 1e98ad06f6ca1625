//! Bodies too fast for contacts alone.

use alloc::vec::Vec;

use instep::shapes::{Geometry, Shape};
use instep::{Body, Collider, Scalar};
use instep_math::{Rng, Vec3, lit};

use super::stage::{World, advance, milli};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] = cases![bullets];

/// Tumbling bullets stay between a 1 cm wall and one triangle, and two that meet head on rebound.
fn bullets<R: Scalar>(trace: &mut Trace) {
    let (mut world, mut rng) = (World::<R>::new(), Rng::new(3));
    let wall = Shape::cuboid(milli(5, 500_000, 500_000));
    let corners =
        [(-500, -500), (-500, 500), (900, 0)].map(|(y, z)| milli(-5000, 1000 * y, 1000 * z));
    world.add(Body::stationary(wall).at(milli(5005, 0, 0))).unwrap();
    world.add(Body::stationary(Geometry::mesh(corners.into(), &[[0, 1, 2]]).unwrap())).unwrap();

    let (long, short): (R, R) = (lit!(0.1), lit!(0.02));
    let shapes = [
        Shape::sphere(short),
        Shape::capsule(long, short),
        Shape::cuboid(Vec3::new(long, short, short)),
        Shape::cone(long, short),
    ];
    let mut shots = Vec::new();
    for (lane, shape) in (0..8).zip(shapes.into_iter().cycle()) {
        let shot = Body::dynamic(Collider::new(shape).with_restitution(R::HALF))
            .at(milli(0, 0, 2000 * lane))
            .with_velocity(milli(if lane < 4 { 800_000 } else { -800_000 }, 0, 0))
            .with_angular_velocity(rng.in_cube(lit!(200)));
        shots.push(world.add(shot).unwrap());
    }
    let [rising, falling] = [-1, 1].map(|side| {
        let ball = Body::dynamic(Collider::new(Shape::sphere(long)).with_restitution(R::ONE));
        let ball =
            ball.at(milli(0, side * 20_000, -99_000)).with_velocity(milli(0, -side * 900_000, 0));
        world.add(ball.with_gravity_scale(R::ZERO).with_ccd(true)).unwrap()
    });

    advance(&mut world, trace, 8);
    for id in shots {
        assert_near(world.body(id).unwrap().centre_of_mass().x, R::ZERO, lit!(5));
    }
    assert_near(world.body(rising).unwrap().velocity().y, lit!(-900), lit!(9));
    assert_near(world.body(falling).unwrap().velocity().y, lit!(900), lit!(9));
}
