//! Events, queries and refusals name the right entities.

use bevy::prelude::{ChildOf, Entity, Message, Messages};
use instep_bevy::fixed::*;
use instep_bevy::{
    AttachedCollider, BodyJoint, Cause, CharacterController, Owner, PhysicsEvent, Refusal,
    RigidBody, VehicleController,
};

use crate::harness::{Harness, ball, balloon, chassis, floor, wheels};

impl Harness {
    /// The messages of so many steps.
    fn messages<M: Message>(&mut self, steps: u32) -> Vec<M> {
        let mut messages = Vec::new();
        for _ in 0..steps {
            self.step(1);
            messages.extend(self.world().resource_mut::<Messages<M>>().drain());
        }
        messages
    }

    fn refusals(&mut self, steps: u32) -> Vec<(Option<Entity>, Cause)> {
        self.messages::<Refusal>(steps).iter().map(|it| (it.entity, it.cause)).collect()
    }
}

fn entities(owner: Owner) -> [Entity; 2] {
    [owner.body, owner.collider]
}

#[test]
fn a_falling_ball_enters_and_leaves_a_sensor_then_lands_and_sleeps() {
    let mut app = Harness::new();
    let ground = app.spawn(floor());
    let gate = Collider::new(Shape::cuboid(vec3!(1, 0.1, 1))).at(vec3!(0, 2, 0)).as_sensor();
    let gate = app.spawn((AttachedCollider(gate), ChildOf(ground)));
    let body = app.spawn(ball(vec3!(0, 2.5, 0)));

    use PhysicsEvent::{ContactBegan, SensorEntered, SensorLeft, Slept};
    let events = app.messages(100);
    let [SensorEntered(entered), SensorLeft(left), ContactBegan(touched, contact), Slept(slept)] =
        events[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!(entered.map(entities), [[ground, gate], [body, body]]);
    assert_eq!((left, slept), (entered, body));
    assert_eq!((touched.map(|owner| owner.collider), contact.normal), ([ground, body], Vec3::Y));
}

#[test]
fn a_contact_that_a_despawn_ends_names_what_was_despawned_though_its_index_is_reused() {
    let mut app = Harness::new();
    app.physics_mut().world_mut().set_collision_events(true).unwrap();
    let ground = app.spawn(floor());
    let old = app.spawn(RigidBody(Body::new(BodyKind::Dynamic).at(vec3!(0, 0.5, 0))));
    let foot = app.spawn((AttachedCollider(Shape::sphere(real!(0.5)).into()), ChildOf(old)));
    app.step(2);
    app.entity(old).despawn();
    app.spawn(ball(vec3!(0, 9, 0)));
    let events = app.step(1);
    let [PhysicsEvent::ContactEnded(parts, _), PhysicsEvent::CollisionEnded(whole)] = events[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!((parts.map(entities), whole), ([[ground, ground], [old, foot]], parts));
}

#[test]
fn a_body_that_leaves_the_bounds_is_disabled_in_its_component_too() {
    let mut app = Harness::new();
    app.physics_mut().world_mut().set_bounds(Aabb::new(-Vec3::ONE, Vec3::ONE)).unwrap();
    let body = app.spawn(ball(Vec3::ZERO));
    assert_eq!(app.step(60), [PhysicsEvent::LeftBounds(body)]);
    assert!(!app.get::<RigidBody>(body).enabled);
}

#[test]
fn rays_sweeps_overlaps_and_closest_points_find_entities() -> Result<(), Error> {
    let mut app = Harness::new();
    let [near, far] = [vec3!(3, 0, 0), vec3!(6, 5, 0)].map(|at| app.spawn(balloon(at)));
    let arm = Collider::new(Shape::sphere(real!(1))).at(vec3!(0, -5, 0));
    let arm = app.spawn((AttachedCollider(arm), ChildOf(far)));
    app.step(1);
    let physics = app.physics();
    let (ray, probe) = (Ray::new(Vec3::ZERO, Vec3::X), Shape::sphere(real!(1)));
    let is_about = |value: Number, expected: Number| (value - expected).abs() < real!(0.01);

    let (owner, hit) = physics.cast_ray(&ray, real!(9), Filter::SOLIDS)?.unwrap();
    assert!(entities(owner) == [near, near] && is_about(hit.time, real!(2.5)));
    let past_near = physics.filter_without(near);
    let (owner, hit) =
        physics.cast_shape(&probe, Pose::IDENTITY, Vec3::X, real!(9), past_near)?.unwrap();
    assert!(entities(owner) == [far, arm] && is_about(hit.time, real!(4)));
    let found =
        physics.overlapping(&probe, Pose::from_position(vec3!(4.2, 0, 0)), Filter::SOLIDS)?;
    assert_eq!(found.map(entities).collect::<Vec<_>>(), [[near, near], [far, arm]]);
    let (owner, closest) =
        physics.closest_point(vec3!(9, 0, 0), real!(9), Filter::SOLIDS)?.unwrap();
    assert!(entities(owner) == [far, arm] && is_about(closest.distance, real!(2)));
    assert_eq!(physics.body(arm).err(), Some(Cause::NoBody(arm)));
    Ok(())
}

#[test]
fn a_body_without_mass_is_refused_once_and_joins_the_world_when_it_is_mended() {
    let mut app = Harness::new();
    let body = app.spawn(RigidBody(Body::new(BodyKind::Dynamic)));
    assert_eq!(app.refusals(5), [(Some(body), Error::NoMass.into())]);
    let message = app.physics().refusals()[0].to_string();
    assert!(message.contains(&body.to_string()) && message.contains("encloses a volume"));

    app.spawn((AttachedCollider(Shape::sphere(real!(1)).into()), ChildOf(body)));
    app.step(1);
    assert!(app.physics().refusals().is_empty() && app.physics().body(body).is_ok());
}

#[test]
fn an_invalid_child_is_refused_under_its_own_entity_and_its_body_is_added_without_it() {
    let mut app = Harness::new();
    let body = app.spawn(ball(Vec3::ZERO));
    let child = app.spawn((AttachedCollider(Shape::sphere(real!(-1)).into()), ChildOf(body)));
    let refusals = app.refusals(3);
    assert!(matches!(refusals[..], [(Some(it), Cause::Engine(Error::Shape(_)))] if it == child));
    assert!(app.physics().body(body).is_ok());
}

#[test]
fn a_refused_edit_leaves_the_world_as_if_it_had_not_been_made() {
    let edits: [fn(&mut Harness, Entity); 6] = [
        |app, car| app.edit::<RigidBody>(car).velocity = vec3!(1e6, 0, 0),
        |app, car| app.edit::<RigidBody>(car).collider = None,
        |app, car| app.edit::<VehicleController>(car).throttle = real!(7),
        |app, car| app.edit::<VehicleController>(car).wheels.clear(),
        |app, car| _ = app.entity(car).insert(CharacterController::default()),
        |app, car| app.physics_mut().launch(car, Vec3::Y),
    ];
    let run = |edit: fn(&mut Harness, Entity)| {
        let mut app = Harness::new();
        app.spawn(floor());
        let vehicle = VehicleController::new(Vehicle::default(), wheels());
        let car = app.spawn((chassis(vec3!(0, 0.7, 0)), vehicle));
        app.step(2);
        edit(&mut app, car);
        let refused: Vec<_> =
            app.refusals(3).iter().map(|&(entity, _)| entity == Some(car)).collect();
        (refused, app.hash())
    };
    let (_, untouched) = run(|_, _| {});
    edits.into_iter().for_each(|edit| assert_eq!(run(edit), (vec![true], untouched)));
}

#[test]
fn what_needs_a_body_is_refused_with_the_entity_that_has_none() {
    let mut app = Harness::new();
    let [body, nothing] = [app.spawn(ball(Vec3::ZERO)), app.spawn(())];
    let joint = app.spawn(BodyJoint::fixed([body, nothing], Vec3::ZERO));
    let child = app.spawn((AttachedCollider(Shape::sphere(real!(1)).into()), ChildOf(nothing)));
    app.physics_mut().apply_force(nothing, Vec3::X);
    let lone = app.spawn(CharacterController::default());

    let refusals = app.refusals(3);
    assert_eq!(refusals.len(), 4);
    for (entity, missing) in [(joint, nothing), (child, nothing), (nothing, nothing), (lone, lone)]
    {
        assert!(refusals.contains(&(Some(entity), Cause::NoBody(missing))));
    }
}

#[test]
fn a_step_that_does_not_fit_is_refused_without_an_entity() {
    let mut app = Harness::new();
    app.spawn(floor());
    app.spawn(ball(vec3!(0, 1, 0)));
    app.step(1);
    let world = app.physics_mut().world_mut();
    world.set_ceiling(world.high_water());
    assert!(matches!(app.refusals(30)[..], [(None, Cause::Engine(Error::Full { .. }))]));
}
