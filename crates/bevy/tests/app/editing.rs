//! What a change to a component does.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::{ChildOf, DetectChanges};
use instep_bevy::fixed::*;
use instep_bevy::{AttachedCollider, BodyJoint, CharacterController, PhysicsEvent, RigidBody};

use crate::harness::{Harness, ball, balloon, capsule, floor};

/// In metres. The solver holds contacts and joints well within this.
const CLOSE: Number = real!(0.02);

#[test]
fn a_component_shows_where_its_body_is_so_an_edit_is_relative_to_that() {
    let mut app = Harness::new();
    let body = app.spawn(RigidBody(balloon(Vec3::ZERO).0.with_velocity(Vec3::X)));
    app.step(30);
    app.edit::<RigidBody>(body).pose.position.y += real!(4);
    app.edit::<RigidBody>(body).velocity.x *= real!(2);
    app.step(30);
    assert!(app.position(body).abs_diff_eq(vec3!(1.5, 4, 0), real!(1e-6)));
}

#[test]
fn a_body_sleeps_though_it_is_marked_as_changed_and_then_its_component_is_left_alone() {
    let mut app = Harness::new();
    app.spawn(floor());
    let body = app.spawn(ball(vec3!(0, 0.5, 0)));
    for _ in 0..60 {
        app.edit::<RigidBody>(body);
        app.step(1);
    }
    assert!(app.physics().body(body).unwrap().is_asleep());

    let last_changed =
        |app: &mut Harness| app.entity(body).get_ref::<RigidBody>().unwrap().last_changed();
    let before = last_changed(&mut app);
    app.step(2);
    assert_eq!(last_changed(&mut app), before);
}

#[test]
fn a_body_takes_its_mass_from_its_children_as_they_come_and_go() {
    let part = |mass| AttachedCollider(Collider::new(Shape::sphere(real!(0.5))).with_mass(mass));
    let mut app = Harness::new();
    let body = app.spawn(RigidBody(Body::new(BodyKind::Dynamic)));
    let mass_after_a_step = |app: &mut Harness| {
        app.step(1);
        assert_eq!(app.physics().refusals(), []);
        app.physics().body(body).unwrap().mass().unwrap().mass
    };
    let first = app.spawn((part(real!(3)), ChildOf(body)));
    assert_eq!(mass_after_a_step(&mut app), real!(3));
    app.entity(first).despawn();
    app.spawn((part(real!(5)), ChildOf(body)));
    assert_eq!(mass_after_a_step(&mut app), real!(5));
    app.entity(body).insert(part(real!(2)));
    assert_eq!(mass_after_a_step(&mut app), real!(7));
}

#[test]
fn a_kind_and_a_shape_that_need_each_other_change_together_either_way() {
    let mut app = Harness::new();
    let body = app.spawn(ball(Vec3::ZERO));
    for new in [RigidBody(Body::stationary(Shape::plane(Vec3::Y))), ball(Vec3::ZERO)] {
        app.step(1);
        app.entity(body).insert(new.clone());
        app.step(1);
        assert_eq!(app.physics().refusals(), []);
        assert_eq!(app.physics().body(body).unwrap().kind(), new.kind);
    }
}

#[test]
fn one_height_field_takes_the_place_of_another() {
    let level = |height| Geometry::height_field(vec![height; 4], 2, Vec2::splat(real!(9))).unwrap();
    let mut app = Harness::new();
    let ground = app.spawn(RigidBody(Body::stationary(level(real!(0)))));
    let body = app.spawn(ball(vec3!(0, 0.5, 0)));
    app.step(1);
    app.edit::<RigidBody>(ground).collider = Some(level(real!(-0.5)).into());
    app.step(40);
    assert!(app.position(body).abs_diff_eq(Vec3::ZERO, CLOSE));
}

#[test]
fn a_joint_keeps_its_place_on_bodies_that_have_moved_when_it_is_edited() {
    let mut app = Harness::new();
    let moving = |at| RigidBody(balloon(at).0.with_velocity(vec3!(0, 0, 6)));
    let [hub, bob] = [Vec3::ZERO, vec3!(2, 0, 0)].map(|at| app.spawn(moving(at)));
    let joint = app.spawn(BodyJoint::ball([hub, bob], vec3!(1, 0, 0)));
    app.step(30);
    app.edit::<BodyJoint>(joint).collide = true;
    app.step(1);
    let [anchor, _] = app.physics().joint(joint).unwrap().frames();
    assert!(anchor.position.abs_diff_eq(vec3!(1, 0, 3.1), CLOSE));
}

#[test]
fn a_joint_waits_for_a_disabled_body_and_goes_with_a_despawned_one() {
    let mut app = Harness::new();
    let [ground, bob] = [app.spawn(floor()), app.spawn(ball(vec3!(0, 3, 0)))];
    let joint = app.spawn(BodyJoint::fixed([ground, bob], vec3!(0, 3, 0)));
    app.step(1);
    app.entity(bob).insert(Disabled);
    app.step(1);
    assert_eq!(app.physics().world().body_count(), 1);
    app.entity(bob).remove::<Disabled>();
    app.step(30);
    assert!(app.position(bob).abs_diff_eq(vec3!(0, 3, 0), CLOSE));

    app.entity(bob).despawn();
    app.step(1);
    assert!(!app.entity(joint).contains::<BodyJoint>());
    assert_eq!(app.physics().refusals(), []);
}

#[test]
fn a_joint_that_breaks_is_reported_once_and_loses_its_component() {
    let mut app = Harness::new();
    let [ground, bob] = [app.spawn(floor()), app.spawn(ball(vec3!(0, 9, 0)))];
    // The ball weighs 19.6 N.
    let joint =
        app.spawn(BodyJoint::fixed([ground, bob], vec3!(0, 9, 0)).with_break_force(real!(10)));
    assert_eq!(app.step(10), [PhysicsEvent::JointBroke(joint)]);
    assert!(!app.entity(joint).contains::<BodyJoint>());
}

#[test]
fn a_body_that_becomes_a_character_keeps_its_place_and_tows_what_is_joined_to_it() {
    let mut app = Harness::new();
    app.spawn(floor());
    let [hero, toy] =
        [app.spawn(capsule(vec3!(0, 0.91, 0))), app.spawn(balloon(vec3!(-2, 0.91, 0)))];
    let rod = Freedom::FREE.with_limits(real!(2), real!(2));
    app.spawn(BodyJoint::distance([hero, toy], [vec3!(0, 0.91, 0), vec3!(-2, 0.91, 0)], rod));
    app.step(1);
    app.entity(hero).insert(CharacterController::default());
    app.edit::<CharacterController>(hero).walk = Vec3::X;
    app.step(60);
    assert!(app.position(hero).abs_diff_eq(vec3!(1, 0.91, 0), CLOSE));
    assert!(app.position(toy).abs_diff_eq(vec3!(-1, 0.91, 0), CLOSE));
}

#[test]
fn a_character_that_crouches_stays_low_when_its_collider_is_edited() {
    let mut app = Harness::new();
    app.spawn(floor());
    let hero = app.spawn((capsule(vec3!(0, 0.91, 0)), CharacterController::default()));
    app.physics_mut().set_character_height(hero, real!(1));
    app.step(1);
    app.edit::<RigidBody>(hero).collider.as_mut().unwrap().material.friction = real!(0.1);
    app.step(10);
    assert!(app.position(hero).abs_diff_eq(vec3!(0, 0.51, 0), CLOSE));
}

#[test]
fn a_component_that_is_removed_with_what_it_requires_leaves_the_others_in_the_world() {
    let mut app = Harness::new();
    let ground = app.spawn(floor());
    let hero = app.spawn((capsule(vec3!(0, 0.91, 0)), CharacterController::default()));
    app.entity(hero).insert(BodyJoint::ball([ground, hero], Vec3::ZERO));
    app.step(1);
    app.entity(hero).remove_with_requires::<CharacterController>();
    app.step(1);
    assert!(app.physics().body(hero).is_ok() && app.physics().joint(hero).is_ok());
    assert!(app.physics().character(hero).is_err());
}

#[test]
fn a_joint_holds_its_old_bodies_for_as_long_as_its_new_ones_are_refused() {
    let mut app = Harness::new();
    let [ground, bob, other] =
        [floor(), ball(vec3!(0, 3, 0)), ball(vec3!(5, 3, 0))].map(|body| app.spawn(body));
    let [joint, nothing] =
        [app.spawn(BodyJoint::fixed([ground, bob], vec3!(0, 3, 0))), app.spawn(())];
    app.step(1);
    for (asked, held, refusals) in [(ground, bob, 1), (nothing, bob, 1), (other, other, 0)] {
        app.edit::<BodyJoint>(joint).bodies[1] = asked;
        app.step(2);
        let physics = app.physics();
        let [_, second] = physics.joint(joint).unwrap().definition().bodies;
        assert_eq!((physics.entity(second), physics.refusals().len()), (Some(held), refusals));
        assert_eq!(physics.world().joints().count(), 1);
    }
}

#[test]
fn a_refused_pose_gives_way_to_the_bodys_own() {
    let mut app = Harness::new();
    let body = app.spawn(balloon(Vec3::Y));
    app.step(1);
    app.edit::<RigidBody>(body).pose.position = vec3!(1e8, 0, 0);
    for refusals in [1, 0] {
        app.step(1);
        assert_eq!(app.physics().refusals().len(), refusals);
        assert_eq!(app.get::<RigidBody>(body).pose.position, Vec3::Y);
    }
}
