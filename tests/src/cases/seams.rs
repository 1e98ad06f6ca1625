//! Round and flat bodies that cross the inner edges of the ground.

use alloc::vec;

use instep::shapes::{Geometry, Shape};
use instep::{Body, Collider, Scalar};
use instep_math::{Quat, Vec2, lit};

use super::stage::{World, advance, milli};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] = cases![patchwork];

/// A log rolls, and a cone and a box slide, from a height field over a mesh on to a row of tiles.
fn patchwork<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    let field = Geometry::height_field(vec![R::ZERO; 9], 3, Vec2::new(R::HALF, R::TWO)).unwrap();
    let corners =
        [(500, -2000), (500, 2000), (1500, 2000), (1500, -2000)].map(|(x, z)| milli(x, 0, z));
    let mesh = Geometry::mesh(corners.into(), &[[0, 1, 2], [0, 2, 3]]).unwrap();
    world.add(Body::stationary(field)).unwrap();
    world.add(Body::stationary(mesh)).unwrap();
    for x in [2000, 3000] {
        let tile = Body::stationary(Shape::cuboid(milli(500, 500, 2000)));
        world.add(tile.at(milli(x, -500, 0))).unwrap();
    }

    let size: R = lit!(0.25);
    let log =
        Body::dynamic(Shape::cylinder(size, size)).rotated(Quat::from_rotation_x(R::FRAC_PI_2));
    let slick = |shape| Body::dynamic(Collider::new(shape).with_friction(R::ZERO));
    let riders = [
        (log.with_angular_velocity(milli(0, 0, -20_000)), -1000),
        (slick(Shape::cone(size, size)), 0),
        (slick(Shape::cuboid(milli(250, 250, 250))), 1000),
    ];
    let ids = riders.map(|(body, z)| {
        world.add(body.at(milli(0, 250, z)).with_velocity(milli(5000, 0, 0))).unwrap()
    });
    advance(&mut world, trace, 35);
    for id in ids {
        let body = world.body(id).unwrap();
        assert_near(body.velocity().distance(milli(5000, 0, 0)), R::ZERO, lit!(0.05));
        assert_near(body.position().y, size, lit!(0.001));
    }
}
