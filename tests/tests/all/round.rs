//! Cylinders and cones stand still and roll true.

use std::f64::consts::FRAC_PI_2;

use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, Heap, Scalar, World};
use instep_math::{Fixed, Quat, Real, Rng, Vec2, Vec3};

use crate::seams::{real, vector};

/// Worlds that never sleep, with a box, a plane and a height field for a floor.
fn floors<R: Scalar>() -> [World<R, Heap>; 3] {
    let field = Geometry::height_field(vec![R::ZERO; 21 * 21], 21, Vec2::splat(real(0.9))).unwrap();
    let slab = Body::stationary(Shape::cuboid(vector(50.0, 0.5, 50.0))).at(vector(0.0, -0.5, 0.0));
    [slab, Body::stationary(Shape::plane(Vec3::Y)), Body::stationary(field)].map(|floor| {
        let mut world = World::new();
        world.update_settings(|settings| settings.sleep = false).unwrap();
        world.add(floor).unwrap();
        world
    })
}

/// The position, velocity and spin of a body after each of `steps` steps.
fn track<R: Scalar>(world: &mut World<R, Heap>, id: BodyId, steps: usize) -> Vec<[Vec3<f64>; 3]> {
    let step = |_| {
        world.step().unwrap();
        let body = world.body(id).unwrap();
        [body.position(), body.velocity(), body.angular_velocity()]
            .map(|vector| vector.map(R::to_f64))
    };
    (0..steps).map(step).collect()
}

fn round_shapes_stand_still<R: Scalar>() {
    let (drum, cone) = (Shape::cylinder(R::HALF, R::HALF), Shape::cone(R::HALF, R::HALF));
    let (coin, lying) =
        (Shape::cylinder(real(0.01), real(0.1)), Quat::from_rotation_x(real(FRAC_PI_2)));
    let on_its_side = Quat::from_rotation_x(real(FRAC_PI_2 + 0.5_f64.atan()));
    let turned = |angle: f64| Quat::from_rotation_y(real(angle));
    let arrangements: [&[_]; 6] = [
        &[
            (drum, 0.0, 0.5, turned(0.0)),
            (drum, 0.05, 1.5, turned(0.3)),
            (cone, 0.0, 2.5, turned(1.0)),
        ],
        &[
            (coin, 0.0, 0.01, turned(0.0)),
            (coin, 0.02, 0.03, turned(1.0)),
            (coin, -0.01, 0.05, turned(2.0)),
        ],
        &[(drum, 0.0, 0.5, lying)],
        &[(cone, 0.0, 0.05_f64.sqrt(), on_its_side)],
        &[(drum, 0.0, 0.55, Quat::from_rotation_z(real(0.05)))],
        &[
            (drum, -0.5, 0.5, lying),
            (drum, 0.5, 0.5, lying),
            (Shape::cuboid(vector(1.0, 0.1, 0.3)), 0.0, 1.1, turned(0.0)),
        ],
    ];
    for (index, bodies) in arrangements.into_iter().enumerate() {
        for (floor, mut world) in floors::<R>().into_iter().enumerate() {
            let add = |&(shape, x, y, rotation)| {
                world.add(Body::dynamic(shape).at(vector(x, y, 0.0)).rotated(rotation)).unwrap()
            };
            let top = bodies.iter().map(add).fold(None, |_, id| Some(id)).unwrap();
            let states = track(&mut world, top, 300);
            let fastest = states[180..]
                .iter()
                .map(|[_, velocity, spin]| velocity.length() + 0.1 * spin.length())
                .fold(0.0, f64::max);
            let drift = states[299][0].distance(states[180][0]);
            assert!(
                fastest < 1e-3 && drift < 1e-3,
                "{index} on floor {floor}: {fastest} m/s, drifts {drift} m"
            );
        }
    }
}

#[test]
fn round_shapes_stand_still_in_fixed_point() {
    round_shapes_stand_still::<Fixed>();
}

#[test]
fn round_shapes_stand_still_in_floats() {
    round_shapes_stand_still::<f32>();
}

#[test]
fn a_cylinder_rolls_down_a_slope_at_two_thirds_g() {
    let tilt = 10.0_f64.to_radians();
    for (floor, mut world) in floors::<Fixed>().into_iter().enumerate() {
        world
            .update_settings(|settings| {
                settings.gravity = vector(9.81 * tilt.sin(), -9.81 * tilt.cos(), 0.0)
            })
            .unwrap();
        let log = Body::dynamic(Shape::cylinder(real(0.4), real(0.3)))
            .rotated(Quat::from_rotation_x(real(FRAC_PI_2)));
        let log = world.add(log.at(vector(-6.0, 0.3, 0.1))).unwrap();
        let states = track(&mut world, log, 180);
        let [position, velocity, _] = states[179];
        assert!(
            (velocity.x / (2.0 * 9.81 * tilt.sin()) - 1.0).abs() < 0.01,
            "{velocity} on floor {floor}"
        );
        assert!((position.z - 0.1).abs() < 0.01, "{position}");
        let wobble =
            states.iter().map(|[position, ..]| (position.y - 0.3).abs()).fold(0.0, f64::max);
        assert!(wobble < 5e-4, "{wobble}");
    }
}

#[test]
fn a_cone_rolls_in_a_circle_about_its_tip() {
    let (height, half_angle) = (0.05_f64.sqrt(), 0.5_f64.atan());
    let rotation = Quat::from_rotation_x(FRAC_PI_2 + half_angle);
    let tip = rotation * Vec3::Y * 0.5 + Vec3::Y * height;
    for mut world in floors::<Fixed>() {
        // Rolling is a spin about the line that it lies on. Its centre of mass is 3/4 m from the tip.
        let (spin, arm) = (Vec3::Z * 2.0, rotation * Vec3::NEG_Y * 0.75);
        let cone =
            Body::dynamic(Shape::cone(Fixed::HALF, Fixed::HALF)).at(vector(0.0, height, 0.0));
        let cone = cone.rotated(rotation.map(real)).with_angular_velocity(spin.map(real));
        let cone = world.add(cone.with_velocity(spin.cross(arm).map(real))).unwrap();
        let states = track(&mut world, cone, 240);
        for [position, _, spin] in states {
            assert!(
                (position.y - height).abs() < 5e-4 && (position.distance(tip) - 0.5).abs() < 0.02,
                "{position}"
            );
            assert!((spin.length() - 2.0).abs() < 0.2, "{spin}");
        }
    }
}

#[test]
fn finely_faceted_pebbles_stop_rocking() {
    let ([mut world, ..], mut rng) = (floors::<Fixed>(), Rng::new(1));
    world.update_settings(|settings| settings.sleep = true).unwrap();
    for x in 0..6 {
        let corner = |_| rng.direction().component_mul(vector(0.1, 0.05, 0.065));
        let pebble = Geometry::hull(&(0..300).map(corner).collect::<Vec<_>>()).unwrap();
        let pebble =
            Body::dynamic(pebble).at(vector(f64::from(x), 0.2, 0.0)).rotated(rng.rotation());
        world.add(pebble.with_damping(Fixed::ZERO, Fixed::TWO)).unwrap();
    }
    (0..600).for_each(|_| world.step().unwrap());
    assert!(world.bodies().skip(1).all(|pebble| pebble.is_asleep()));
}
