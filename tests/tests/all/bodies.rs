//! Bodies and the rules of their contacts, held against mechanics.

use instep::fixed::{
    Body, Collider, Geometry, Mass, MassProperties, Pose, Quat, Shape, Vec3, World, real, vec3,
};
use instep::math::{Real, Rng};
use instep::{BodyKind, Combine, Layers, Locks};

use crate::support::{
    CUBE, G, Outcome, assert_close, assert_near, floored, number, position, run, vector, weightless,
};

const BALL: Shape = Shape::sphere(real!(0.5));

#[test]
fn colliders_add_up_by_the_parallel_axis_theorem() -> Outcome {
    let mut world = weightless();
    let weight = |x, mass| Collider::new(BALL).at(vector(x, 0.0, 0.0)).with_mass(number(mass));
    let dumbbell = world.add_with(
        Body::dynamic(weight(0.0, 1.0)),
        &[weight(4.0, 3.0), weight(9.0, 5.0).as_sensor()],
    )?;
    let mass = world.body(dumbbell)?.mass().unwrap();
    assert_near(mass.mass, 4.0, 1e-6);
    assert_close(mass.centre, vec3!(3, 0, 0), 1e-6);

    // 1 × 3² + 3 × 1², and two fifths of m r² for the balls themselves.
    world.apply_impulse_at(dumbbell, vec3!(0, 2, 0), Vec3::ZERO)?;
    assert_close(world.body(dumbbell)?.velocity(), vec3!(0, 0.5, 0), 1e-6);
    assert_close(world.body(dumbbell)?.angular_velocity(), vector(0.0, 0.0, -6.0 / 12.4), 1e-6);

    // What is left flies on as it was moving.
    let before = world.body(dumbbell)?.velocity_at(Vec3::ZERO);
    world.remove_collider(dumbbell.collider(1))?;
    assert_close(world.body(dumbbell)?.velocity(), before, 1e-6);
    assert_eq!(world.add_collider(dumbbell, CUBE)?, dumbbell.collider(3));
    assert!(world.colliders(dumbbell).map(|(id, _)| id.ordinal()).eq([0, 2, 3]));
    Ok(())
}

#[test]
fn a_force_acts_for_one_step_on_an_explicit_mass() -> Outcome {
    let mut world = weightless();
    let mut body = Body::new(BodyKind::Dynamic);
    body.mass = Mass::Explicit(MassProperties {
        mass: real!(2),
        centre: vec3!(0, 1, 0),
        axes: Quat::IDENTITY,
        radii: vec3!(1, 2, 3),
    });
    let body = world.add(body)?;
    world.apply_force(body, vec3!(120, 0, 0))?;
    world.apply_torque(body, vec3!(0, 480, 0))?;
    run(&mut world, 10);
    assert_close(world.body(body)?.velocity(), vec3!(1, 0, 0), 1e-6);
    assert_close(world.body(body)?.angular_velocity(), vec3!(0, 1, 0), 1e-5);
    Ok(())
}

#[test]
fn gravity_scales_and_poses_interpolate() -> Outcome {
    let mut world = World::new();
    let balloon = world.add(Body::dynamic(BALL).with_gravity_scale(real!(-0.5)))?;
    run(&mut world, 59);
    let before = position(&world, balloon);
    run(&mut world, 1);
    let body = world.body(balloon)?;
    assert_near(body.velocity().y, G / 2.0, 1e-5);
    assert_close(
        body.interpolated_pose(real!(0.25)).position,
        before + (body.position() - before) * real!(0.25),
        1e-8,
    );
    Ok(())
}

#[test]
fn a_kinematic_body_reaches_its_target_and_carries_its_load() -> Outcome {
    let mut world = World::new();
    let lift = world.add(Body::kinematic(Shape::cuboid(vec3!(2, 0.5, 2))))?;
    let load = world.add(Body::dynamic(CUBE).at(vec3!(0, 1, 0)))?;
    run(&mut world, 90);
    assert!(world.body(load)?.is_asleep());
    for step in 1..=120 {
        // Slower than the speed at which bodies sleep.
        let target = Pose::new(vec3!(0.0002, 0.0004, 0) * Real::from_int(step), Quat::IDENTITY);
        world.move_to(lift, target)?;
        world.step()?;
        assert_eq!(world.body(lift)?.pose(), target);
    }
    run(&mut world, 30);
    assert_close(position(&world, lift), vec3!(0.024, 0.048, 0), 1e-7);
    assert_close(position(&world, load), vec3!(0.024, 1.048, 0), 1e-3);
    Ok(())
}

#[test]
fn whatever_takes_away_its_support_wakes_a_sleeping_body() -> Outcome {
    let changes: [fn(&mut World, instep::BodyId) -> Outcome; 7] = [
        |world, shelf| world.remove(shelf),
        |world, shelf| world.set_enabled(shelf, false),
        |world, shelf| world.set_pose(shelf, vec3!(9, 3, 0).into()),
        |world, shelf| {
            world.update_collider(shelf.collider(0), |collider| collider.enabled = false)
        },
        |world, shelf| {
            world.update_collider(shelf.collider(0), |collider| collider.layers = Layers::new(2, 2))
        },
        |world, shelf| {
            world.update_collider(shelf.collider(0), |collider| collider.pose.position.x = real!(5))
        },
        |world, shelf| world.set_excluded([shelf, world.body_at(2).unwrap()], true),
    ];
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        for change in changes {
            let (mut world, _) = floored();
            let shelf = world.add(Body::stationary(CUBE).at(vec3!(0, 3, 0)))?;
            let vase = world.add(Body::dynamic(CUBE).at(vec3!(0, 4, 0)))?;
            world.set_kind(shelf, kind)?;
            run(&mut world, 60);
            assert!(world.body(vase)?.is_asleep());
            change(&mut world, shelf)?;
            run(&mut world, 120);
            assert_near(position(&world, vase).y, 0.5, 0.002);
        }
    }
    Ok(())
}

#[test]
fn a_body_changes_kind_and_shape_while_it_lives() -> Outcome {
    let (mut world, _) = floored();
    let body = world.add(Body::stationary(CUBE).at(vec3!(0, 2, 0)))?;
    run(&mut world, 10);
    world.set_kind(body, BodyKind::Dynamic)?;
    run(&mut world, 120);
    assert_near(position(&world, body).y, 0.5, 0.002);
    let corners = [vec3!(1, -0.25, 0), vec3!(-1, -0.25, 1), vec3!(-1, -0.25, -1), vec3!(0, 1, 0)];
    world.update_collider(body.collider(0), |collider| {
        collider.geometry = Geometry::hull(&corners).unwrap()
    })?;
    run(&mut world, 120);
    assert_near(position(&world, body).y, 0.25, 0.002);
    assert_near(world.body(body)?.mass().unwrap().mass, 1000.0 * 2.0 * 1.25 / 3.0, 1e-3);
    Ok(())
}

#[test]
fn in_plane_mode_a_tumbling_pile_stays_exactly_in_its_plane() -> Outcome {
    let ((mut world, _), mut rng) = (floored(), Rng::new(3));
    for level in 1..10 {
        let place = vec3!(0, 1.5, 0) * Real::from_int(level) + rng.in_cube(real!(0.3));
        world.add(
            Body::dynamic(CUBE)
                .at(place)
                .rotated(Quat::from_rotation_z(rng.unit()))
                .with_locks(Locks::PLANE_XY),
        )?;
    }
    let start: Vec<_> = world.bodies().map(|body| body.position()).collect();
    run(&mut world, 240);
    for (body, start) in world.bodies().zip(start).skip(1) {
        assert_eq!(
            (body.position().z, body.rotation().x, body.rotation().y),
            (start.z, real!(0), real!(0))
        );
        assert!(body.position().y < start.y && body.position().y > real!(0.49));
    }
    Ok(())
}

#[test]
fn each_rule_combines_friction_as_it_says() -> Outcome {
    let rules = [
        (None, 0.4),
        (Some(Combine::Average), 0.5),
        (Some(Combine::Min), 0.2),
        (Some(Combine::Multiply), 0.16),
        (Some(Combine::Max), 0.8),
    ];
    for (rule, friction) in rules {
        let (mut world, floor) = floored();
        world.update_collider(floor.collider(0), |floor| {
            (floor.material.friction, floor.material.friction_rule) = (real!(0.8), rule)
        })?;
        let puck = Collider::new(Shape::cuboid(vec3!(1, 0.1, 1))).with_friction(real!(0.2));
        let puck =
            world.add(Body::dynamic(puck).at(vec3!(0, 0.1, 0)).with_velocity(vec3!(6, 0, 0)))?;
        run(&mut world, 30);
        assert_near(world.body(puck)?.velocity().x, 6.0 - friction * G / 2.0, 0.05);
    }
    Ok(())
}

#[test]
fn a_conveyor_brings_its_load_up_to_its_own_speed() -> Outcome {
    let (mut world, belt) = floored();
    let parcel = world.add(Body::dynamic(CUBE).at(vec3!(0, 0.5, 0)))?;
    world.set_pose(belt, Pose::new(vec3!(0, -1, 0), Quat::from_rotation_y(Real::FRAC_PI_2)))?;
    run(&mut world, 60);
    world.update_collider(belt.collider(0), |belt| {
        belt.material.surface_velocity = vec3!(2, 0, 0)
    })?;
    run(&mut world, 60);
    assert_close(world.body(parcel)?.velocity(), vec3!(0, 0, -2), 0.002);
    Ok(())
}

#[test]
fn a_one_way_platform_lets_a_body_up_holds_it_and_lets_it_drop() -> Outcome {
    let (mut world, _) = floored();
    world.add(
        Body::stationary(Collider::new(Shape::cuboid(vec3!(2, 0.1, 2))).as_one_way())
            .at(vec3!(0, 2, 0)),
    )?;
    let jumper =
        world.add(Body::dynamic(CUBE).at(vec3!(0, 0.5, 0)).with_velocity(vec3!(0, 5.5, 0)))?;
    // Too weak a jump ends part of the way through, and must fall back.
    run(&mut world, 120);
    assert_near(position(&world, jumper).y, 0.5, 0.002);
    world.set_velocity(jumper, vec3!(0, 8, 0))?;
    run(&mut world, 180);
    assert_near(position(&world, jumper).y, 2.6, 0.002);
    world.set_drops_through(jumper, true)?;
    run(&mut world, 3);
    world.set_drops_through(jumper, false)?;
    run(&mut world, 120);
    assert_near(position(&world, jumper).y, 0.5, 0.002);
    Ok(())
}

#[test]
fn a_fast_body_that_has_begun_to_pass_a_platform_goes_on_through() -> Outcome {
    let mut world = World::new();
    world.add(Body::stationary(Collider::new(Shape::cuboid(vec3!(90, 0.1, 2))).as_one_way()))?;
    // It peaks with its centre over the top, but still sunk in the platform.
    let ball =
        world.add(Body::dynamic(BALL).at(vec3!(0, -1, 0)).with_velocity(vec3!(20, 5.2, 0)))?;
    run(&mut world, 120);
    assert_close(position(&world, ball), vector(40.0, -1.0 + 10.4 - 2.0 * G, 0.0), 0.1);
    Ok(())
}

#[test]
fn a_bullet_rebounds_straight_off_a_ball_that_spins() -> Outcome {
    let mut world = weightless();
    world.add(Body::kinematic(BALL).with_angular_velocity(vec3!(0, 0, 150)))?;
    let shot = Collider::new(Shape::sphere(real!(0.02)))
        .with_friction(real!(0))
        .with_restitution(real!(1));
    let shot =
        world.add(Body::dynamic(shot).at(vec3!(-1, 0, 0)).with_velocity(vec3!(300, 0, 0)))?;
    run(&mut world, 4);
    assert_close(world.body(shot)?.velocity(), vec3!(-300, 0, 0), 3.0);
    Ok(())
}

#[test]
fn a_body_that_never_sleeps_keeps_its_island_awake_until_it_may() -> Outcome {
    let (mut world, _) = floored();
    let below = world.add(Body::dynamic(CUBE).at(vec3!(0, 0.5, 0)))?;
    let above = world.add(Body::dynamic(CUBE).at(vec3!(0, 1.5, 0)).with_never_sleep(true))?;
    let apart = world.add(Body::dynamic(CUBE).at(vec3!(5, 0.5, 0)))?;
    let asleep =
        |world: &World| [below, above, apart].map(|id| world.body(id).unwrap().is_asleep());
    run(&mut world, 120);
    assert_eq!(asleep(&world), [false, false, true]);

    world.set_never_sleep(above, false)?;
    world.set_never_sleep(apart, true)?;
    run(&mut world, 120);
    assert_eq!(asleep(&world), [true, true, false]);
    Ok(())
}
