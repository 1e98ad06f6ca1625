//! The character controller.

use instep::fixed::{
    Body, Character, Collider, Event, Geometry, Pose, Quat, Shape, Vec3, World, real, vec3,
};
use instep::math::{Real, Rng};
use instep::{BodyId, Filter, Locks};

use crate::support::{
    CUBE, G, Outcome, assert_close, assert_near, floored, number, position, run, vector,
};

const CAPSULE: Shape = Shape::capsule(real!(0.6), real!(0.3));
/// The height of the capsule's centre over its ground, with the skin.
const STANDING: f64 = 0.91;

fn walker(world: &mut World, foot: Vec3, velocity: Vec3) -> BodyId {
    let body = Body::kinematic(CAPSULE).at(foot + vector(0.0, STANDING, 0.0));
    world.add_character(body, Character::default().walking(velocity)).unwrap()
}

fn block(world: &mut World, low: Vec3, high: Vec3) -> BodyId {
    world
        .add(Body::stationary(Shape::cuboid((high - low) * real!(0.5))).at(low.midpoint(high)))
        .unwrap()
}

/// A slope that rises toward +x from `foot`, and is 8 m long.
fn ramp(world: &mut World, foot: Vec3, degrees: f64) {
    let turn = Quat::from_rotation_z(number(degrees.to_radians()));
    world
        .add(
            Body::stationary(Shape::cuboid(vec3!(4, 0.5, 2)))
                .at(foot + turn * vec3!(4, -0.5, 0))
                .rotated(turn),
        )
        .unwrap();
}

fn stairs(world: &mut World, foot: Vec3, rise: f64, count: i32) {
    for step in (0..count).map(f64::from) {
        block(
            world,
            foot + vector(0.35 * step, rise * step, -2.0),
            foot + vector(6.0, rise * (step + 1.0), 2.0),
        );
    }
}

fn is_grounded(world: &World, id: BodyId) -> bool {
    world.character(id).unwrap().ground.is_some()
}

#[test]
fn it_lands_stands_still_and_jumps_as_high_as_it_should() -> Outcome {
    let (mut world, floor) = floored();
    let id = walker(&mut world, vec3!(0, 30, 0), Vec3::ZERO);
    run(&mut world, 180);
    assert_close(position(&world, id), vector(0.0, STANDING, 0.0), 1e-4);
    let state = *world.character(id)?;
    assert_eq!((state.ground.unwrap().collider.body(), state.velocity), (floor, Vec3::ZERO));
    world.launch(id, vec3!(0, 4.905, 0))?;
    run(&mut world, 30);
    assert_near(position(&world, id).y, STANDING + G / 8.0, 1e-4);
    Ok(())
}

#[test]
fn it_slides_along_a_wall_and_stops_dead_in_any_corner() {
    for degrees in [20.0_f64, 45.0, 90.0, 150.0] {
        let (mut world, _) = floored();
        for side in [-1.0, 1.0] {
            let turn = Quat::from_rotation_y(number(side * degrees.to_radians() / 2.0));
            world
                .add(
                    Body::stationary(Shape::cuboid(vec3!(20, 2, 0.5)))
                        .at(turn * vector(0.0, 0.0, 0.5 * side))
                        .rotated(turn),
                )
                .unwrap();
        }
        let id = walker(&mut world, vec3!(-6, 0, 0.3), vec3!(4, 0, 0.2));
        run(&mut world, 240);
        let rest = position(&world, id);
        assert_close(rest, vector(-0.31 / (degrees.to_radians() / 2.0).sin(), STANDING, 0.0), 1e-3);
        for _ in 0..60 {
            world.step().unwrap();
            assert_eq!(position(&world, id), rest, "{degrees}°");
        }
    }
}

#[test]
fn it_climbs_stairs_and_keeps_to_them_going_down_but_not_a_step_too_high() -> Outcome {
    for speed in [0.4, 2.0, 7.0] {
        let (mut world, _) = floored();
        stairs(&mut world, vec3!(1, 0, 0), 0.25, 6);
        block(&mut world, vec3!(5, 0, -2), vec3!(7, 1.85, 2));
        let id = walker(&mut world, Vec3::ZERO, vector(speed, 0.0, 0.0));
        run(&mut world, (400.0 / speed) as usize);
        assert_close(position(&world, id), vector(4.69, 1.5 + STANDING, 0.0), 1e-3);
        world.walk(id, vector(-speed, 0.0, 0.0))?;
        for _ in 0..(330.0 / speed) as usize {
            world.step()?;
            assert!(
                is_grounded(&world, id),
                "in the air at {} at {speed} m/s",
                position(&world, id)
            );
        }
        assert_near(position(&world, id).y, STANDING, 1e-3);
    }
    Ok(())
}

#[test]
fn it_walks_up_a_gentle_slope_at_full_pace_and_slides_off_a_steep_one() -> Outcome {
    let (mut world, _) = floored();
    ramp(&mut world, vec3!(1, 0, 0), 40.0);
    ramp(&mut world, vec3!(1, 0, 9), 50.0);
    let [gentle, steep] =
        [Vec3::ZERO, vec3!(0, 0, 9)].map(|foot| walker(&mut world, foot, vec3!(3, 0, 0)));
    let dropped = walker(&mut world, vec3!(4, 5, 10), Vec3::ZERO);
    run(&mut world, 120);
    let angle = 40_f64.to_radians();
    assert_close(
        world.character(gentle)?.velocity,
        vector(3.0 * angle.cos(), 3.0 * angle.sin(), 0.0),
        1e-3,
    );
    assert_near(position(&world, steep).y, STANDING, 1e-3);
    assert_near(position(&world, dropped).y, STANDING, 1e-3);

    world.walk(gentle, Vec3::ZERO)?;
    let rest = position(&world, gentle);
    run(&mut world, 60);
    assert_eq!(position(&world, gentle), rest);
    Ok(())
}

#[test]
fn it_crosses_the_edges_of_a_mesh_and_of_tiles_without_a_bump() -> Outcome {
    let mut world = World::new();
    let vertices: Vec<_> = (0..62)
        .map(|i| vector(f64::from(i / 2) * 0.2 - 6.0, 0.0, f64::from(i % 2) - 0.5))
        .collect();
    let triangles: Vec<_> = (0..30)
        .flat_map(|i| [[2 * i, 2 * i + 1, 2 * i + 2], [2 * i + 1, 2 * i + 3, 2 * i + 2]])
        .collect();
    world.add(Body::stationary(Geometry::mesh(vertices, &triangles)?))?;
    for x in (0..8).map(f64::from) {
        block(&mut world, vector(x, -1.0, -1.0), vector(x + 1.0, 0.0, 1.0));
    }
    let id = walker(&mut world, vec3!(-5.5, 0, 0), vec3!(3.1, 0, 0));
    for _ in 0..230 {
        world.step()?;
        assert_close(world.character(id)?.velocity, vec3!(3.1, 0, 0), 1e-4);
    }
    Ok(())
}

#[test]
fn it_rides_a_platform_that_rises_falls_and_turns() -> Outcome {
    let mut world = World::new();
    let platform =
        world.add(Body::kinematic(Shape::cuboid(vec3!(3, 0.05, 3))).at(vec3!(0, -0.05, 0)))?;
    let id = walker(&mut world, vec3!(2, 0, 0), Vec3::ZERO);
    run(&mut world, 1);
    for time in (1..240).map(|step| f64::from(step) / 60.0) {
        let pose = Pose::new(
            vector(time, 3.0 * (3.0 * time).sin() - 0.05, 0.0),
            Quat::from_rotation_y(number(time)),
        );
        world.move_to(platform, pose)?;
        world.step()?;
        assert_close(
            position(&world, id),
            pose.transform_point(vector(2.0, STANDING + 0.05, 0.0)),
            1e-3,
        );
    }
    Ok(())
}

#[test]
fn it_pushes_a_light_crate_but_not_a_heavy_one_or_another_character() -> Outcome {
    let (mut world, _) = floored();
    let [light, heavy] = [(vec3!(2, 0.5, 0), 30.0), (vec3!(2, 0.5, 5), 1000.0)]
        .map(|(at, mass)| world.add(Body::dynamic(CUBE).at(at).with_mass(number(mass))).unwrap());
    let blocker = walker(&mut world, vec3!(2, 0, 10), Vec3::ZERO);
    let pushers =
        [0.0, 5.0, 10.0].map(|z| walker(&mut world, vector(0.0, 0.0, z), vec3!(1.5, 0, 0)));
    run(&mut world, 240);
    assert_near(position(&world, light).x, 6.6, 0.3);
    assert_near(position(&world, heavy).x, 2.0, 0.01);
    assert_near(position(&world, pushers[1]).x, 1.19, 0.01);
    assert_eq!(position(&world, blocker).x, real!(2));
    assert_near(position(&world, pushers[2]).x, 1.39, 1e-3);
    Ok(())
}

#[test]
fn turning_it_by_its_pose_keeps_its_jump_and_its_fall() -> Outcome {
    let (mut world, _) = floored();
    let [turned, plain] = [0, 3].map(|x| walker(&mut world, vector(x.into(), 0.0, 0.0), Vec3::Z));
    run(&mut world, 2);
    [turned, plain].into_iter().try_for_each(|id| world.launch(id, vec3!(0, 5, 0)))?;
    for step in 0..80 {
        let facing = Quat::from_rotation_y(number(f64::from(step) / 10.0));
        world.set_pose(turned, Pose::new(position(&world, turned), facing))?;
        assert_eq!(is_grounded(&world, turned), is_grounded(&world, plain));
        world.step()?;
        assert_close(position(&world, turned) + vec3!(3, 0, 0), position(&world, plain), 1e-6);
    }
    Ok(())
}

#[test]
fn it_crouches_under_a_beam_and_stands_only_where_there_is_room() -> Outcome {
    let (mut world, _) = floored();
    let beam = block(&mut world, vec3!(1, 1.2, -5), vec3!(2, 3, 5));
    let id = walker(&mut world, Vec3::ZERO, vec3!(1.5, 0, 0));
    world.set_character_height(id, real!(1))?;
    run(&mut world, 60);
    let hash = world.hash();
    let refusal = world.set_character_height(id, real!(1.8));
    assert_eq!((refusal, world.hash()), (Err(instep::Error::NoRoom(beam.collider(0))), hash));
    world.set_character_height(id, real!(1.15))?;
    run(&mut world, 60);
    world.set_character_height(id, real!(1.8))?;
    let bounds = world.body_bounds(id)?.unwrap();
    assert_close(bounds.min, vec3!(2.7, 0.01, -0.3), 1e-3);
    assert_close(bounds.max, vec3!(3.3, 1.81, 0.3), 1e-3);
    Ok(())
}

#[test]
fn it_names_the_wall_that_it_hits_and_jumps_off_it() -> Outcome {
    let (mut world, _) = floored();
    let wall = block(&mut world, vec3!(1, 0, -5), vec3!(2, 9, 5));
    let id = walker(&mut world, vec3!(0, 3, 0), vec3!(4, 0, 0));
    run(&mut world, 5);
    assert_eq!(world.character(id)?.hits().count(), 0);
    run(&mut world, 10);
    let hits: Vec<_> = world.character(id)?.hits().collect();
    assert_eq!((hits.len(), hits[0].collider), (1, wall.collider(0)));
    assert_close(hits[0].normal, -Vec3::X, 1e-6);
    assert_near(hits[0].point.x, 1.0, 1e-4);
    world.walk(id, Vec3::ZERO)?;
    world.launch(id, (hits[0].normal + Vec3::Y) * real!(4))?;
    run(&mut world, 30);
    assert_near(position(&world, id).x, 0.69 - 2.0, 1e-3);
    Ok(())
}

#[test]
fn a_fast_car_does_not_shove_it_through_a_thin_wall() -> Outcome {
    for speed in [5.0, 20.0, 60.0] {
        let (mut world, _) = floored();
        let corners = vec![vec3!(2, -1, -20), vec3!(2, -1, 20), vec3!(2, 20, 0)];
        world.add(Body::stationary(Geometry::mesh(corners, &[[0, 1, 2]])?))?;
        let id = walker(&mut world, Vec3::ZERO, Vec3::ZERO);
        let car =
            Body::dynamic(Collider::new(Shape::cuboid(vec3!(2, 0.6, 1))).with_friction(real!(0)));
        let car = car.with_mass(real!(1500)).with_velocity(vector(speed, 0.0, 0.0));
        world.add(car.at(vec3!(-4, 0.6, 0)))?;
        let mut was_crushed = false;
        for _ in 0..90 {
            world.step()?;
            was_crushed |= world.character(id)?.is_crushed;
            assert!(position(&world, id).x < real!(1.72), "at {speed} m/s");
        }
        assert!(was_crushed, "at {speed} m/s");
    }
    Ok(())
}

#[test]
fn it_frees_itself_from_an_overlap_by_the_shortest_way() {
    let (mut world, _) = floored();
    block(&mut world, vec3!(-0.2, 0, -5), vec3!(5, 5, 5));
    let id = walker(&mut world, vec3!(0, -0.4, 0), Vec3::ZERO);
    run(&mut world, 2);
    assert_close(position(&world, id), vector(-0.51, STANDING, 0.0), 1e-3);
}

#[test]
fn it_obeys_plane_mode_and_one_way_platforms_and_triggers_sensors() -> Outcome {
    let (mut world, _) = floored();
    world.add(
        Body::stationary(Collider::new(Shape::cuboid(vec3!(9, 0.1, 2))).as_one_way())
            .at(vec3!(0, 1.5, 0)),
    )?;
    world.add(
        Body::stationary(Shape::cuboid(vec3!(0.5, 9, 3)))
            .at(vec3!(5, 0, 0))
            .rotated(Quat::from_rotation_y(real!(0.6))),
    )?;
    let coin = world.add(Body::stationary(Collider::new(CUBE).as_sensor()).at(vec3!(2, 0.5, 0)))?;
    let id = walker(&mut world, Vec3::ZERO, vec3!(3, 0, 2));
    world.set_locks(id, Locks::PLANE_XY)?;
    let [Event::SensorEntered(entered), Event::SensorLeft(_)] = run(&mut world, 120)[..] else {
        panic!()
    };
    assert_eq!((entered.sensor.body(), entered.other.body()), (coin, id));
    assert_close(position(&world, id), vector(5.0 - 0.81 / 0.6_f64.cos(), STANDING, 0.0), 1e-3);

    world.launch(id, vec3!(0, 6.5, 0))?;
    run(&mut world, 120);
    assert_near(position(&world, id).y, 1.6 + STANDING, 1e-3);
    world.set_drops_through(id, true)?;
    run(&mut world, 2);
    world.set_drops_through(id, false)?;
    run(&mut world, 60);
    assert_near(position(&world, id).y, STANDING, 1e-3);
    assert_eq!(position(&world, id).z, real!(0));
    Ok(())
}

#[test]
fn a_hundred_thousand_random_steps_never_end_in_a_wall_or_out_of_the_level() -> Outcome {
    let (mut world, mut rng) = (World::new(), Rng::new(21));
    let corners: Vec<_> = (0..8)
        .map(|i| {
            Vec3::new(
                number(f64::from(i & 1)),
                number(f64::from(i >> 1 & 1)),
                number(f64::from(i >> 2)),
            ) * real!(16)
                - vec3!(8, 0, 8)
        })
        .collect();
    let faces =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles: Vec<_> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    world.add(Body::stationary(Geometry::mesh(corners, &triangles)?))?;
    stairs(&mut world, vec3!(2, 0, -6), 0.2, 10);
    ramp(&mut world, vec3!(1, 0, -1), 30.0);
    ramp(&mut world, vec3!(3, 0, 5), 60.0);
    let clutter = [
        Shape::cuboid(vec3!(2, 1.5, 0.005)),
        Shape::cylinder(real!(1), real!(0.5)),
        Shape::cone(real!(1), real!(1)),
        CUBE,
    ];
    for shape in clutter.repeat(4) {
        let at = rng.in_cube(real!(1)).component_mul(vec3!(3.5, 1, 8)) + vec3!(-4.5, 1, 0);
        world.add(Body::stationary(shape).at(at).rotated(rng.rotation()))?;
    }
    let id = walker(&mut world, vec3!(0.5, 6, 2), Vec3::ZERO);
    let mut visited = std::collections::BTreeSet::new();
    for step in 0..100_000 {
        if rng.below(30) == 0 {
            let pace = if rng.below(10) == 0 { real!(60) } else { real!(6) };
            world.walk(id, rng.in_cube(pace))?;
        }
        if rng.below(100) == 0 && is_grounded(&world, id) {
            world.launch(id, vec3!(0, 6, 0))?;
        }
        world.step()?;
        let pose = world.body(id)?.pose();
        let wall = world.overlapping(&CAPSULE, pose, Filter::SOLIDS.without_body(id))?.next();
        assert_eq!(wall, None, "at {} in step {step}", pose.position);
        assert!((pose.position - vec3!(0, 8, 0)).abs().max_element() < real!(8));
        visited.insert([pose.position.x, pose.position.z].map(|place| place.floor().to_int()));
    }
    assert!(visited.len() > 180, "it was stuck in {} of 256 squares", visited.len());
    Ok(())
}

#[test]
fn a_character_that_is_knocked_over_keeps_its_mass() -> Outcome {
    let (mut world, _) = floored();
    let hero = walker(&mut world, Vec3::ZERO, Vec3::ZERO);
    world.set_kind(hero, instep::BodyKind::Dynamic)?;
    world.apply_impulse(hero, vec3!(800, 0, 0))?;
    assert_eq!(world.body(hero)?.velocity().x.round(), real!(10));
    Ok(())
}
