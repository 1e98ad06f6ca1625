//! Rope, cloth and soft solids.

use instep::shapes::Shape;
use instep::{Body, Scalar, SoftBody, SoftShape};
use instep_math::{Vec3, lit};

use super::stage::{World, advance, grounded, milli};
use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] = cases![rope, jelly_on_cloth, balloon];

/// The firmware's: a rope swings a ball and wraps round a peg, as in Galileo's pendulum.
fn rope<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    world.add(Body::stationary(Shape::sphere(lit!(0.125))).at(Vec3::NEG_Y * R::HALF)).unwrap();
    let ball = Body::dynamic(Shape::sphere(lit!(0.0625))).with_mass(lit!(0.25));
    let ball = world.add(ball.at(Vec3::X * lit!(1.25))).unwrap();
    let shape = SoftShape::rope(Vec3::ZERO, Vec3::X * lit!(1.1875), 19).unwrap();
    let rope = SoftBody::new(lit!(0.25)).with_stretch_stiffness(lit!(200));
    let rope = world.add_soft(&shape, rope.with_radius(lit!(0.02))).unwrap();
    world.pin(rope, 0, None).unwrap();
    world.pin(rope, 19, Some(ball)).unwrap();
    advance(&mut world, trace, 60);
    // It has swung up on the far side, on what is left of the rope below the peg.
    let position = world.body(ball).unwrap().position();
    assert!(
        position.x < R::ZERO && (lit!(-0.75)..lit!(0.25)).contains(&position.y),
        "{position:?}"
    );
    assert!(position.distance(Vec3::NEG_Y * R::HALF) < lit!(0.8), "{position:?}");
}

/// A jelly lands on stiff cloth that lies over a box, in a wind.
fn jelly_on_cloth<R: Scalar>(trace: &mut Trace) {
    let mut world = grounded::<R>();
    world.add(Body::stationary(Shape::cuboid(milli(200, 100, 200))).at(milli(0, 100, 0))).unwrap();
    let sheet =
        SoftShape::sheet(milli(-300, 210, -300), [milli(600, 0, 0), milli(0, 0, 600)], [2, 2])
            .unwrap();
    let cloth =
        SoftBody::new(R::HALF).with_stretch_stiffness(lit!(200)).with_bending_stiffness(lit!(0.01));
    world.add_soft(&sheet, cloth.with_wind(milli(2000, 0, 0))).unwrap();
    let jelly = SoftBody::new(R::ONE).with_youngs_modulus(lit!(10_000)).with_damping(lit!(8));
    let block = SoftShape::block(milli(100, 100, 100), [1; 3]).unwrap();
    let jelly = world.add_soft(&block, jelly.at(milli(20, 330, 10))).unwrap();
    advance(&mut world, trace, 15);
    // The box, the cloth's two radii, and the jelly's radius and half its height.
    assert_near(world.body(jelly).unwrap().position().y, lit!(0.315), lit!(0.01));
}

/// A balloon that is filled past its strength bursts, and does not push itself anywhere.
fn balloon<R: Scalar>(trace: &mut Trace) {
    let mut world = World::<R>::new();
    world.update_settings(|settings| settings.gravity = Vec3::ZERO).unwrap();
    let skin = SoftBody::new(R::ONE).with_stretch_stiffness(lit!(50)).with_tear_strain(lit!(0.2));
    let balloon = world
        .add_soft(&SoftShape::ball(R::HALF, 0).unwrap(), skin.with_pressure(lit!(60)))
        .unwrap();
    advance(&mut world, trace, 10);
    assert!(world.soft_body(balloon).unwrap().torn().next().is_some());
    assert_near(world.body(balloon).unwrap().velocity().length(), R::ZERO, lit!(0.001));
}
