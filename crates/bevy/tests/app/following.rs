//! Bodies that follow their transforms.

use bevy::prelude::*;
use instep_bevy::fixed::{self, BodyKind, real, vec3};
use instep_bevy::{Cause, FollowTransform, Physics, RigidBody};

use crate::harness::{Harness, PERIOD, ball, deck};

fn moving_deck() -> RigidBody {
    RigidBody(deck().0.with_velocity(vec3!(2, 0, 0)))
}

#[test]
fn a_kinematic_body_that_follows_its_transform_lifts_what_lies_on_it() {
    let mut app = Harness::new();
    let lift = app.spawn((deck(), FollowTransform, Transform::from_xyz(8.0, 0.0, 0.0)));
    let load = app.spawn(ball(vec3!(8, 1, 0)));
    app.step(1);
    for _ in 0..60 {
        app.edit::<Transform>(lift).translation.y += 1.0 / 60.0;
        app.step(1);
    }
    assert!(app.position(load).abs_diff_eq(vec3!(8, 2, 0), real!(0.01)));
    assert!(app.get::<RigidBody>(load).velocity.abs_diff_eq(vec3!(0, 1, 0), real!(0.01)));

    app.edit::<Transform>(lift).translation.y = f32::NAN;
    app.step(1);
    let [refusal] = app.physics().refusals() else { panic!() };
    assert_eq!((refusal.entity, refusal.cause), (Some(lift), Cause::InvalidTransform));
}

#[test]
fn a_follower_is_at_its_transform_one_step_after_anything_parts_them() {
    let partings: [fn(&mut Harness, Entity); 6] = [
        |app, lift| app.edit::<Transform>(lift).translation.x += 17.0,
        |app, lift| app.edit::<Transform>(lift).translation.x += 50.0,
        |app, lift| _ = app.entity(lift).insert(deck()),
        |app, lift| app.edit::<RigidBody>(lift).velocity = vec3!(1, 0, 0),
        |app, lift| {
            app.edit::<RigidBody>(lift).enabled = false;
            app.edit::<Transform>(lift).translation.x += 1.0;
        },
        |app, lift| {
            let home = *app.get::<Transform>(lift);
            app.entity(lift).remove::<FollowTransform>().insert(deck());
            app.step(2);
            app.entity(lift).insert((FollowTransform, home));
        },
    ];
    for (number, part) in partings.into_iter().enumerate() {
        let mut app = Harness::new();
        let lift = app.spawn((deck(), FollowTransform, Transform::from_xyz(8.0, 0.0, 0.0)));
        app.step(2);
        part(&mut app, lift);
        app.step(1);
        let wanted = instep_bevy::convert::to_fixed(app.get::<Transform>(lift).translation);
        assert_eq!(Some(app.position(lift)), wanted, "parting {number}");
        assert_eq!(app.physics().refusals(), []);
    }
}

#[test]
fn a_dynamic_follower_does_not_fall_away() {
    let mut app = Harness::new();
    let body = app.spawn((ball(vec3!(0, 0, 0)), FollowTransform));
    app.step(60);
    assert!(app.position(body).abs_diff_eq(fixed::Vec3::ZERO, real!(0.01)));
}

#[test]
fn a_follower_whose_transform_is_still_lets_its_load_sleep() {
    for kind in [BodyKind::Kinematic, BodyKind::Static] {
        let mut app = Harness::new();
        let turned = Transform::from_rotation(Quat::from_rotation_y(1.0));
        let lift = app.spawn((deck(), FollowTransform, turned));
        app.edit::<RigidBody>(lift).kind = kind;
        let load = app.spawn(ball(vec3!(0, 1, 0)));
        app.step(60);
        assert!(app.physics().body(load).unwrap().is_asleep());
    }
}

#[test]
fn the_frame_rate_has_no_bearing_on_a_follower_of_what_was_drawn() {
    let changes: [fn(&mut World, Entity); 3] = [
        |world, car| _ = world.spawn((deck(), FollowTransform, ChildOf(car))),
        |world, car| {
            let mut car = world.entity_mut(car);
            car.insert(FollowTransform).get_mut::<Transform>().unwrap().translation.y += 0.5;
        },
        |world, car| {
            world.entity_mut(car).remove::<RigidBody>().with_child((deck(), FollowTransform));
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let hashes = [PERIOD, PERIOD / 3, PERIOD * 2].map(|frame| {
            let mut app = Harness::new();
            let car = app.spawn(moving_deck());
            app.0.add_systems(FixedUpdate, move |world: &mut World| {
                if world.resource::<Physics>().world().step_count() == 5 {
                    change(world, car);
                }
            });
            while app.physics().world().step_count() < 10 {
                app.pass(frame);
            }
            app.hash()
        });
        assert_eq!(hashes, [hashes[0]; 3], "change {number}");
    }
}

#[test]
fn a_moving_body_that_is_made_a_follower_between_steps_stops_where_it_is() {
    let mut app = Harness::new();
    let car = app.spawn(moving_deck());
    app.pass(PERIOD * 7 / 2);
    let reached = app.position(car);
    app.entity(car).insert(FollowTransform);
    app.step(2);
    assert!(app.position(car).abs_diff_eq(reached, real!(1e-6)));
}
