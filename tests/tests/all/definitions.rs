//! What a user describes can be saved, and is the same when it is read back.

use std::fmt::Debug;

use instep::ik::{Calibration, Inertia, Link, Tip};
use instep::math::{Aabb, FastF32, Fixed, Mat3, Pose, Ray, Real, Rng, Vec2, Vec3, lit};
use instep::shapes::{Geometry, Shape};
use instep::{
    Body, BodyId, Capacity, Character, CharacterState, Collider, Combine, Coupling, Freedom, Joint,
    JointId, Layers, Locks, Mass, Material, Pd, Settings, Spring, Target, Vehicle, Wheel, ccd,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let text = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value, "as {text}");
    let mut buffer = [0; 8192];
    let bytes = postcard::to_slice(&value, &mut buffer).unwrap();
    assert_eq!(postcard::from_bytes::<T>(bytes).unwrap(), value);
}

fn definitions_survive<R: Real>() {
    let mut rng = Rng::new(3);
    let points: [Vec3<R>; 8] = std::array::from_fn(|_| rng.in_cube(R::ONE));
    let (point, pose) = (points[0], Pose::new(points[1], rng.rotation()));
    let (small, large): (R, R) = (lit!(0.1), lit!(0.7));
    survives((point, point.truncate(), pose, Mat3::from_quat(pose.rotation), rng));
    survives((Aabb::from_points(points), Ray::new(point, Vec3::Y)));

    let hull = Geometry::hull(&points).unwrap();
    survives([
        Geometry::new(Shape::sphere(small)),
        Geometry::new(Shape::capsule(small, large)),
        Geometry::new(Shape::cuboid(point.abs())),
        Geometry::new(Shape::cylinder(small, large)),
        Geometry::new(Shape::cone(small, large)),
        Geometry::new(Shape::triangle(points[0], points[1], points[2])),
        Geometry::new(Shape::plane(Vec3::Y)),
        Geometry::mesh(points.to_vec(), &[[0, 1, 2], [2, 1, 3]]).unwrap(),
        Geometry::height_field(vec![small, large, large, small], 2, Vec2::ONE).unwrap(),
        Geometry::compound(vec![(pose, hull.clone())]).unwrap(),
    ]);

    let material =
        Material::default().with_surface_velocity(point).with_friction_rule(Combine::Min);
    let collider = Collider::new(hull).with_material(material).with_layers(Layers::new(2, 5));
    let mass = collider.geometry.shape().solid().unwrap().with_mass(large).unwrap();
    let mut body = Body::dynamic(collider).with_pose(pose).with_locks(Locks::PLANE_XY);
    body.mass = Mass::Explicit(mass);
    survives(body.with_tag(u64::MAX));

    let bodies = [BodyId::from_bits(1), BodyId::from_bits(2)];
    let freedom = Freedom::FREE
        .with_limits(small, large)
        .with_spring(Spring::new(small, large, R::ONE))
        .with_motor(Target::Position(small), R::MAX);
    survives(Joint::hinge(bodies, point, Vec3::Y, freedom));
    let controller = Pd::new(small, large, R::ONE).with_velocity(large).with_feed_forward(small);
    let driven = freedom.with_motor(Target::Pd(controller), large).with_armature(small);
    let gear = Coupling::new(JointId::from_bits(4), large, small);
    survives(Joint::hinge(bodies, point, Vec3::Y, driven).with_coupling(gear).with_angle(large));
    survives((bodies[0].collider(3), JointId::from_bits(7), Capacity::UNLIMITED));
    survives((Character::default().walking(point), Settings::<R>::new()));
    survives((Vehicle::default().with_engine_torque(large), Wheel::four(point, large)));
    survives(ccd::Options::until(large).with_gap(small));

    let link = Link::continuous(Vec3::Z).child_of(1).at(pose).mimicking(0, large, small);
    survives(link.with_inertia(Inertia::point(large, point)));
    survives((Tip::new(2).offset_by(pose), Calibration::reversed(small)));
}

#[test]
fn definitions_survive_text_and_binary_in_every_scalar() {
    definitions_survive::<Fixed>();
    definitions_survive::<f32>();
    definitions_survive::<f64>();
    definitions_survive::<FastF32>();
}

fn an_old_character_takes_the_defaults<R: Real>() {
    let mut saved = serde_json::to_value(Character::<R>::default()).unwrap();
    for field in ["grip", "crush_force", "turns_with_ground"] {
        saved.as_object_mut().unwrap().remove(field).unwrap();
    }
    let (body, still) = (BodyId::from_bits(1), Vec3::<R>::ZERO);
    let saved = serde_json::json!({
        "body": body, "controls": saved, "ground": null, "velocity": still, "drift": still,
    });
    let read: CharacterState<R> = serde_json::from_value(saved).unwrap();
    assert_eq!(
        (read.controls, read.is_crushed, read.hits().count()),
        (Character::default(), false, 0)
    );
    survives(read);
}

#[test]
fn a_character_that_was_saved_without_its_later_fields_is_read() {
    an_old_character_takes_the_defaults::<Fixed>();
    an_old_character_takes_the_defaults::<f32>();
    an_old_character_takes_the_defaults::<f64>();
    an_old_character_takes_the_defaults::<FastF32>();
}

#[test]
fn a_saved_shape_is_checked_as_it_is_read() {
    let read = serde_json::from_str::<Geometry<Fixed>>;
    assert_eq!(read(r#"{"sphere": {"radius": 1}}"#).unwrap(), Shape::sphere(Fixed::ONE).into());
    assert!(read(r#"{"sphere": {"radius": -1}}"#).is_err());
}
