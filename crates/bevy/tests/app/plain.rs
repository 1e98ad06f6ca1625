//! An app gives the bits that the plain engine gives.

use bevy::prelude::ChildOf;
use instep_bevy::fixed::*;
use instep_bevy::instep::Coupling;
use instep_bevy::{AttachedCollider, BodyJoint, CharacterController, RigidBody, VehicleController};

use crate::harness::{Harness, ball, capsule, chassis, floor, wheels};

#[test]
fn an_app_reaches_the_hash_of_the_same_scene_in_the_plain_engine() -> Result<(), Error> {
    let [hero_at, car_at] = [vec3!(3, 1, 0), vec3!(9, 0.7, 0)];
    let [gear_at, pinion_at] = [vec3!(5, 2, 0), vec3!(6.5, 2, 0)];
    let handle = Collider::new(Shape::cuboid(vec3!(0.5, 0.1, 0.1))).at(vec3!(0.8, 0, 0));
    let hinge = |freedom| JointKind::Hinge(freedom);
    let motor = Freedom::FREE.with_motor(Target::Velocity(real!(2)), real!(50));

    // From left to right, which is the order in which an app gives ids.
    let mut world = World::new();
    let ground = world.add(floor().0)?;
    let mace = world.add_with(ball(vec3!(1, 1, 0)).0, std::slice::from_ref(&handle))?;
    let hero = world.add_character(capsule(hero_at).0, Character::default())?;
    let [gear, pinion] = [world.add(ball(gear_at).0)?, world.add(ball(pinion_at).0)?];
    let car = world.add(chassis(car_at).0)?;
    world.add_vehicle(car, Vehicle::default(), &wheels())?;
    let axle = world.add_joint(Joint::hinge([ground, gear], gear_at, Vec3::Z, Freedom::FREE))?;
    let follower = Joint::hinge([ground, pinion], pinion_at, Vec3::Z, Freedom::FREE);
    world.add_joint(follower.with_coupling(Coupling::new(axle, real!(-2), real!(0))))?;

    let mut app = Harness::new();
    let car_entity =
        app.spawn((chassis(car_at), VehicleController::new(Vehicle::default(), wheels())));
    let [pinion_entity, gear_entity] = [pinion_at, gear_at].map(|at| app.spawn(ball(at)));
    let hero_entity = app.spawn((capsule(hero_at), CharacterController::default()));
    let mace_entity = app.spawn(ball(vec3!(1, 1, 0)));
    app.spawn((AttachedCollider(handle), ChildOf(mace_entity)));
    let ground_entity = app.spawn(floor());
    let pin = |body, at| BodyJoint::hinge([ground_entity, body], at, Vec3::Z, Freedom::FREE);
    let coupling = Coupling::new(gear_entity, real!(-2), real!(0));
    app.spawn(pin(pinion_entity, pinion_at).with_coupling(coupling));
    app.entity(gear_entity).insert(pin(gear_entity, gear_at));

    for step in 0..90 {
        match step {
            10 => {
                world.walk(hero, vec3!(-2, 0, 0))?;
                app.edit::<CharacterController>(hero_entity).walk = vec3!(-2, 0, 0);
                world.drive(car, real!(1), real!(0), real!(0))?;
                app.edit::<VehicleController>(car_entity).throttle = real!(1);
            }
            20 => {
                world.update_joint(axle, |joint| joint.kind = hinge(motor))?;
                app.edit::<BodyJoint>(gear_entity).kind = hinge(motor);
                world.apply_torque(mace, vec3!(0, 30, 0))?;
                app.physics_mut().apply_torque(mace_entity, vec3!(0, 30, 0));
            }
            30 => {
                world.launch(hero, vec3!(0, 3, 0))?;
                app.physics_mut().launch(hero_entity, vec3!(0, 3, 0));
                world.apply_force_at(mace, vec3!(0, 90, 0), vec3!(2, 0, 0))?;
                app.physics_mut().apply_force_at(mace_entity, vec3!(0, 90, 0), vec3!(2, 0, 0));
            }
            40 => {
                world.apply_impulse_at(mace, vec3!(0, 3, 1), vec3!(1, 0, 0))?;
                app.physics_mut().apply_impulse_at(mace_entity, vec3!(0, 3, 1), vec3!(1, 0, 0));
                world.apply_angular_impulse(car, vec3!(0, 50, 0))?;
                app.physics_mut().apply_angular_impulse(car_entity, vec3!(0, 50, 0));
            }
            50 => {
                world.set_velocity(mace, vec3!(0, 4, 0))?;
                app.edit::<RigidBody>(mace_entity).velocity = vec3!(0, 4, 0);
                let blast = Blast::new(vec3!(9, 0, 0), real!(3), real!(500));
                world.apply_blast(blast)?;
                app.physics_mut().apply_blast(blast);
            }
            70 => {
                world.remove(gear)?;
                app.entity(gear_entity).despawn();
            }
            _ => {}
        }
        world.step()?;
        app.step(1);
        assert_eq!(app.hash(), world.hash(), "step {step}");
        assert_eq!(app.physics().refusals(), []);
    }
    assert!(app.physics().vehicle(car_entity).unwrap().speed() > real!(3));
    Ok(())
}
