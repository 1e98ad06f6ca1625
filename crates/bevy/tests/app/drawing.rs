//! Transforms and debug lines.

use std::time::Duration;

use bevy::prelude::*;
use instep_bevy::fixed::{Body, Collider, Geometry, Real as _, Shape, real, vec3};
use instep_bevy::{AttachedCollider, FollowTransform, InstepPlugin, LineKind, RigidBody};

use crate::harness::{Harness, balloon, deck};

/// In metres. An `f32` resolves a hundredth of this, ten metres from the origin.
const CLOSE: f32 = 1e-4;

/// For a body that starts at the origin at 2 m/s along X, in a world of 20 steps a second.
pub(crate) fn assert_drawn_one_step_behind(app: &mut Harness, body: Entity) {
    let mut elapsed = Duration::ZERO;
    for milliseconds in [7, 31, 16, 3, 120, 49, 1, 60, 13, 22, 90] {
        let frame = Duration::from_millis(milliseconds);
        app.pass(frame);
        elapsed += frame;
        assert_eq!(u128::from(app.physics().world().step_count()), elapsed.as_millis() / 50);
        let expected = 2.0 * (elapsed.as_secs_f32() - 0.05).max(0.0);
        let drawn = app.get::<Transform>(body).translation.x;
        assert!((drawn - expected).abs() < CLOSE, "{drawn} is not {expected} at {elapsed:?}");
    }
}

#[test]
fn a_steady_body_is_drawn_moving_steadily_whatever_the_frames_last() {
    let mut app = Harness::new();
    app.physics_mut().world_mut().update_settings(|settings| settings.rate = 20).unwrap();
    let body = app.spawn(RigidBody(balloon(vec3!(0, 0, 0)).0.with_velocity(vec3!(2, 0, 0))));
    assert_drawn_one_step_behind(&mut app, body);
}

#[test]
fn a_transform_is_never_read_and_keeps_its_scale() {
    let mut app = Harness::new();
    let body = app.spawn((balloon(vec3!(1, 2, 3)), Transform::from_xyz(7.0, 7.0, 7.0)));
    app.step(1);
    *app.edit(body) = Transform::from_xyz(9.0, 9.0, 9.0).with_scale(Vec3::splat(2.0));
    app.step(1);
    assert_eq!(app.position(body), vec3!(1, 2, 3));
    let expected = Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::splat(2.0));
    assert_eq!(*app.get::<Transform>(body), expected);
}

fn propagating_app() -> Harness {
    Harness::with(|app| {
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, InstepPlugin::default()))
    })
}

fn knob() -> AttachedCollider {
    AttachedCollider(Collider::new(Shape::sphere(real!(0.1))).at(vec3!(0, 0, 1)))
}

#[test]
fn children_are_drawn_where_they_are_in_the_world() {
    let mut app = propagating_app();
    let turned = Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let level = app.spawn(turned.with_scale(Vec3::splat(2.0)));
    let inner = app.spawn(balloon(vec3!(0, 6, 0)));
    let outer = app.spawn((balloon(vec3!(1, 2, 3)), ChildOf(level)));
    app.entity(inner).insert(ChildOf(outer));
    let free =
        app.spawn((balloon(vec3!(-4, 0, 0)), Transform::from_scale(Vec3::new(1.0, 2.0, 3.0))));
    let knobs = [free, inner].map(|body| app.spawn((knob(), ChildOf(body))));
    app.step(1);
    for (entity, at) in [
        (outer, [1.0, 2.0, 3.0]),
        (inner, [0.0, 6.0, 0.0]),
        (knobs[0], [-4.0, 0.0, 1.0]),
        (knobs[1], [0.0, 6.0, 1.0]),
    ] {
        let drawn = app.get::<GlobalTransform>(entity);
        assert!(drawn.translation().abs_diff_eq(at.into(), CLOSE), "{drawn:?}");
        assert!(drawn.rotation().abs_diff_eq(Quat::IDENTITY, CLOSE));
    }
}

#[test]
fn a_body_and_a_collider_that_are_spawned_in_update_are_drawn_in_place_at_once() {
    let mut app = propagating_app();
    app.0.add_systems(Update, |mut commands: Commands| {
        commands.spawn(balloon(vec3!(9, 9, 9))).with_child(knob());
    });
    app.step(1);
    let mut drawn = app.world().query::<&GlobalTransform>();
    let mut depths: Vec<_> = drawn.iter(app.0.world()).map(|it| it.translation().z).collect();
    depths.sort_by(f32::total_cmp);
    assert_eq!(depths, [9.0, 10.0]);
}

#[test]
fn a_parent_of_zero_scale_leaves_transforms_finite_and_refuses_nothing() {
    let mut app = Harness::new();
    let parent = app.spawn(Transform::from_scale(Vec3::ZERO));
    let body = app.spawn((balloon(vec3!(1, 1, 1)), ChildOf(parent)));
    let knob = app.spawn((knob(), ChildOf(body)));
    app.spawn((deck(), FollowTransform, ChildOf(parent)));
    app.step(2);
    assert!([body, knob].iter().all(|&entity| app.get::<Transform>(entity).is_finite()));
    assert_eq!(app.physics().refusals(), []);
}

#[test]
fn the_lines_of_a_shape_end_on_its_surface_and_span_its_bounds() {
    let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 2, 0), vec3!(0, 0, 3)];
    let primitives = [
        Shape::sphere(real!(1)),
        Shape::capsule(real!(1), real!(0.5)),
        Shape::cuboid(vec3!(1, 2, 3)),
        Shape::cylinder(real!(1), real!(2)),
        Shape::cone(real!(1), real!(2)),
    ];
    let tables = [
        Geometry::hull(&corners).unwrap(),
        Geometry::height_field(vec![real!(1); 9], 3, instep_bevy::fixed::Vec2::ONE).unwrap(),
    ];
    let mut app = Harness::new();
    let body = app.spawn(());
    for geometry in primitives.map(Geometry::from).into_iter().chain(tables) {
        let sensor = Collider::new(geometry).as_sensor();
        app.entity(body).insert(RigidBody(Body::stationary(sensor).at(vec3!(4, 5, 6))));
        app.step(1);
        let (physics, mut ends) = (app.physics(), Vec::new());
        physics.debug_lines(|from, to, kind| {
            ends.extend((kind == LineKind::Sensor).then_some([from, to]))
        });

        let ends =
            ends.as_flattened().iter().map(|&end| instep_bevy::convert::to_fixed(end).unwrap());
        let anything = instep_bevy::fixed::Filter::SOLIDS.with_sensors();
        let (mut least, mut most) = (vec3!(99, 99, 99), vec3!(-99, -99, -99));
        for end in ends {
            let (_, closest) = physics.closest_point(end, real!(9), anything).unwrap().unwrap();
            assert!(closest.distance.abs() < real!(0.001), "{end}");
            (least, most) = (least.min(end), most.max(end));
        }
        let bounds = physics.world().body_bounds(physics.body_id(body).unwrap()).unwrap().unwrap();
        assert!(
            least.abs_diff_eq(bounds.min, real!(0.001))
                && most.abs_diff_eq(bounds.max, real!(0.001))
        );
    }
}
