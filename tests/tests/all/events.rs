//! What a step reports.

use instep::fixed::{
    Aabb, Body, Collider, Event, Freedom, Joint, Shape, Target, Vec3, World, real, vec3,
};
use instep::math::Real;

use crate::support::{
    CUBE, G, Outcome, assert_close, assert_near, floored, number, position, run, weightless,
};

#[test]
fn a_landing_reports_its_point_normal_and_impulse_and_a_removal_ends_it() -> Outcome {
    let (mut world, floor) = floored();
    let ball = Body::dynamic(Shape::sphere(real!(0.5))).with_mass(real!(10));
    let ball = world.add(ball.at(vec3!(2, 0.505, 3)).with_velocity(vec3!(0, -3, 0)))?;
    let [Event::ContactBegan(began), Event::Slept(slept)] = run(&mut world, 60)[..] else {
        panic!()
    };
    assert_eq!((began.colliders, slept), ([floor.collider(0), ball.collider(0)], ball));
    assert_close(began.point, vec3!(2, 0, 3), 1e-3);
    assert_close(began.normal, Vec3::Y, 1e-6);
    assert_near(began.impulse, 10.0 * (3.0 + G / 60.0), 0.5);
    assert_near(world.contacts().next().unwrap().impulse, 10.0 * G / 60.0, 0.01);

    world.remove(floor)?;
    let [Event::ContactEnded(ended), Event::Woke(woke)] = run(&mut world, 5)[..] else { panic!() };
    assert_eq!((ended.colliders, woke, world.contacts().count()), (began.colliders, ball, 0));
    Ok(())
}

#[test]
fn a_stack_sleeps_as_one_and_wakes_as_one() -> Outcome {
    let (mut world, _) = floored();
    let stack = [vec3!(0, 0.5, 0), vec3!(0, 1.5, 0), vec3!(0, 2.5, 0)]
        .map(|at| world.add(Body::dynamic(CUBE).at(at)).unwrap());
    let apart = world.add(Body::dynamic(CUBE).at(vec3!(5, 0.5, 0)))?;
    run(&mut world, 90);
    assert!(world.bodies().skip(1).all(|body| body.is_asleep()));
    world.add(Body::dynamic(CUBE).at(vec3!(0, 4, 0)))?;
    let woken: Vec<_> =
        run(&mut world, 30).into_iter().filter(|event| matches!(event, Event::Woke(_))).collect();
    assert_eq!(woken, stack.map(Event::Woke));
    assert!(world.body(apart)?.is_asleep());
    Ok(())
}

#[test]
fn a_sensor_sees_dynamic_and_kinematic_bodies_and_other_sensors_but_not_scenery() -> Outcome {
    let mut world = weightless();
    let zone = || Collider::new(Shape::sphere(real!(2))).as_sensor();
    let sensor = world.add(Body::stationary(zone()))?.collider(0);
    world.add(Body::stationary(CUBE).at(vec3!(0, 0, 1.9)))?;
    let twin = world.add(Body::stationary(zone()).at(vec3!(0, 3.9, 0)))?.collider(0);
    let walker =
        world.add(Body::kinematic(CUBE).at(vec3!(-5, 0, 0)).with_velocity(vec3!(5, 0, 0)))?;
    let flier = world.add(Body::dynamic(CUBE).at(vec3!(-8, 0, 0)).with_velocity(vec3!(5, 0, 0)))?;
    let seen = |event| match event {
        Event::SensorEntered(overlap) => Some((true, overlap.sensor, overlap.other)),
        Event::SensorLeft(overlap) => Some((false, overlap.sensor, overlap.other)),
        _ => None,
    };
    let seen: Vec<_> = run(&mut world, 180).into_iter().filter_map(seen).collect();
    let [a, b] = [walker, flier].map(|body| body.collider(0));
    let expected = [
        (true, sensor, twin),
        (true, twin, sensor),
        (true, sensor, a),
        (true, sensor, b),
        (false, sensor, a),
        (false, sensor, b),
    ];
    assert_eq!(seen, expected);
    assert_eq!(world.body(flier)?.velocity(), vec3!(5, 0, 0));
    Ok(())
}

#[test]
fn a_body_that_leaves_the_bounds_is_disabled_inside_them() -> Outcome {
    let mut world = World::new();
    world.set_bounds(Aabb::new(Vec3::splat(real!(-10)), Vec3::splat(real!(10))))?;
    let stone = world.add(Body::dynamic(CUBE))?;
    assert_eq!(run(&mut world, 200), [Event::LeftBounds(stone)]);
    assert!(!world.body(stone)?.is_enabled());
    assert_near(position(&world, stone).y, -9.88, 0.12);
    Ok(())
}

#[test]
fn a_joint_reports_its_load_breaks_past_its_threshold_and_goes_with_its_body() -> Outcome {
    let mut world = World::new();
    let hook = world.add(Body::stationary(CUBE))?;
    let lamps = [vec3!(0, -0.5, 0), vec3!(0, -3, 0)]
        .map(|at| world.add(Body::dynamic(CUBE).at(at).with_mass(real!(10))).unwrap());
    let upper =
        world.add_joint(Joint::ball([hook, lamps[0]], Vec3::ZERO).with_break_force(real!(400)))?;
    let lower = world.add_joint(Joint::ball(lamps, vec3!(0, -2, 0)))?;
    run(&mut world, 60);
    assert_near(world.joint(upper)?.force().y, 20.0 * G, 1.0);
    assert_eq!(world.contacts().count(), 0);

    world.set_mass(lamps[1], instep::Mass::Total(real!(40)))?;
    assert!(run(&mut world, 10).contains(&Event::JointBroke(upper)));
    assert!(world.joint(upper).is_err() && world.joint(lower).is_ok());
    world.remove(lamps[0])?;
    assert_eq!(world.joints().count(), 0);
    Ok(())
}

#[test]
fn a_hinge_counts_whole_turns_and_keeps_its_place_when_the_mass_moves() -> Outcome {
    let mut world = weightless();
    let bodies = [Body::stationary(CUBE), Body::dynamic(CUBE)].map(|body| world.add(body).unwrap());
    let motor = Freedom::FREE.with_motor(Target::Velocity(Real::TAU), real!(1e6));
    let hinge = world.add_joint(Joint::hinge(bodies, Vec3::ZERO, Vec3::Z, motor))?;
    world.add_collider(bodies[1], Collider::new(CUBE).at(vec3!(0.5, 0, 0)))?;
    run(&mut world, 180);
    assert_near(world.joint(hinge)?.position(), 3.0 * std::f64::consts::TAU, 0.1);
    assert_close(position(&world, bodies[1]), Vec3::ZERO, 0.002);

    world.update_joint(hinge, |joint| {
        *joint.freedom_mut().unwrap() =
            Freedom::FREE.with_motor(Target::Position(number(17.0)), real!(1e6))
    })?;
    run(&mut world, 180);
    assert_near(world.joint(hinge)?.position(), 17.0, 0.01);
    Ok(())
}

#[test]
fn a_glancing_blow_is_reported_where_it_struck_whichever_id_is_lower() -> Outcome {
    for (ball, wall) in [(0, 1), (1, 0)] {
        let mut world = weightless();
        let shot = Body::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 0.505, 0)).with_index(ball);
        world.add(shot.with_velocity(vec3!(300, -5, 0)))?;
        world.add(
            Body::stationary(Shape::cuboid(vec3!(50, 1, 1))).at(vec3!(0, -1, 0)).with_index(wall),
        )?;
        let [Event::ContactBegan(began)] = run(&mut world, 1)[..] else { panic!() };
        // It has 5 mm to fall, which takes it 0.3 m along.
        assert_close(began.point, vec3!(0.3, 0, 0), 0.006);
    }
    Ok(())
}
