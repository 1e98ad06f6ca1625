//! What hits what, and how it leaves.

use std::f64::consts::TAU;

use instep::math::Vec3;
use instep::shapes::Geometry;
use instep::{Body, BodyKind, Event, Joint, Locks, Scalar};

use super::dice::Dice;
use super::stage::*;

laws! {
    a_thin_thing_thrown_at_a_wall_lands_and_gains_nothing,
    a_dropped_card_falls_asleep,
    a_near_miss_misses,
    billiard_balls_part_along_their_line_of_centres,
    a_blow_passes_along_a_row,
    a_blow_passes_along_a_row_on_a_thin_table,
    a_bounce_returns_to_e_squared_of_its_height,
    a_skidding_bounce_obeys_coulomb,
    a_fast_ball_keeps_pace_round_a_curve,
    a_bounce_takes_no_time_and_is_reported_once,
    fast_bodies_meet_head_on,
    a_ram_pushes_what_is_in_its_way,
    a_ram_leaves_none_of_a_row_behind,
    a_heavy_body_stays_above_the_bouncy_one_that_it_lands_on,
    a_heavy_body_is_not_thrown_back_by_the_light_one_that_it_lands_on,
    a_ricochet_between_walls_keeps_pace,
    sensors_see_the_way_that_a_bounce_takes,
}

fn a_thin_thing_thrown_at_a_wall_lands_and_gains_nothing<R: Scalar>(dice: &mut Dice) {
    let size = dice.size(0.015, 0.5);
    let edge = (size * dice.range(0.015, 0.08)).max(0.0006);
    let shapes = [
        drum(size, edge),
        drum(edge, size),
        block(size, edge, 0.7 * size),
        block(size, edge, 2.0 * edge),
    ];
    let mut stage = Stage::<R>::on(dice.floor());
    stage.add(Body::stationary(block(0.5, 50.0, 50.0)).at(vector(1.6, 0.0, 0.0)));
    let thing = Body::dynamic(shapes[dice.count(0, 3)].clone())
        .with_mass(real(0.1))
        .at(vector(0.0, 2.0, 0.0));
    let thing = stage.add(thing.rotated(dice.rotation()).with_velocity(vector(
        dice.size(1.0, 30.0),
        0.0,
        0.0,
    )));
    let energy = stage.energy();
    assert!(greatest(stage.watch(4.0, Stage::energy)) <= 1.02 * energy);
    let track = stage.track(thing, 1.0);
    assert!((0.0..1.3 * size).contains(&stage.state(thing).position.y) && pace(&track) > 0.9);
}

fn a_dropped_card_falls_asleep<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor()).with_sleep();
    let card = Body::dynamic(block(0.044, 0.0005, 0.032)).at(vector(0.0, dice.size(0.1, 3.0), 0.0));
    let spin = dice.direction() * dice.range(0.0, 30.0);
    let card = stage.add(card.rotated(dice.rotation()).with_angular_velocity(spin.map(real)));
    let end = stage.after(card, 4.0);
    assert!(end.is_asleep && (end.position.y - 0.0005).abs() < 0.0002, "{end:?}");
}

fn a_near_miss_misses<R: Scalar>(dice: &mut Dice) {
    let (radius, size, speed) = (dice.size(0.01, 0.3), dice.size(0.01, 0.3), dice.size(0.5, 20.0));
    let mut stage = Stage::<R>::new(0.0);
    let mut other = Body::dynamic(dice.lump(size));
    other.kind = dice.choose([BodyKind::Static, BodyKind::Dynamic]);
    stage.add(other);
    let start =
        vector(-1.0 - dice.range(0.0, speed / RATE), 0.0, radius + size + dice.size(0.001, 0.01));
    let shot =
        Body::dynamic(ball(radius).with_restitution(real(dice.choose([0.0, 0.9])))).at(start);
    let shot = stage.add(shot.with_velocity(vector(speed, 0.0, 0.0)));
    let end = stage.after(shot, 2.0 / speed);
    assert!(end.velocity.distance(Vec3::X * speed) <= 0.01 * speed, "{end:?}");
}

fn slick_ball<R: Scalar>(radius: f64, restitution: f64) -> Body<R> {
    Body::dynamic(ball(radius).with_friction(R::ZERO).with_restitution(real(restitution)))
}

fn billiard_balls_part_along_their_line_of_centres<R: Scalar>(dice: &mut Dice) {
    let (radius, speed, cut) = (dice.size(0.025, 0.3), dice.size(2.0, 10.0), dice.range(0.0, 1.0));
    let (mut stage, restitution) = (Stage::<R>::new(0.0), dice.choose([0.5, 0.95, 1.0]));
    let object = stage.add(slick_ball(radius, restitution));
    let start = vector(-1.0 - dice.range(0.0, speed / RATE), 0.0, -2.0 * radius * cut.sin());
    stage.add(slick_ball(radius, restitution).at(start).with_velocity(vector(speed, 0.0, 0.0)));
    let Vec3 { x, z, .. } = stage.after(object, 1.0).velocity;
    assert!((z.atan2(x) - cut).abs() < 1_f64.to_radians(), "{} for {cut}", z.atan2(x));
    assert_within(x.hypot(z), speed * cut.cos() * (1.0 + restitution) / 2.0, 0.02);
}

fn a_blow_passes_along_a_row<R: Scalar>(dice: &mut Dice) {
    let (radius, speed, along) = (dice.size(0.02, 0.3), dice.size(1.5, 20.0), dice.direction());
    let pitch = 2.0 * radius + dice.choose([0.0, 1.0]) * dice.size(0.0005, 0.05);
    let (mut stage, count) = (Stage::<R>::new(0.0), dice.count(2, 6));
    let mut places: Vec<_> = (0..count).collect();
    places.rotate_left(dice.count(0, count));
    let row = places.iter().map(|&place| {
        stage.add(slick_ball(radius, 1.0).at((along * (pitch * place as f64)).map(real)))
    });
    let row: Vec<_> = row.collect();
    let striker = slick_ball(radius, 1.0).at((along * (-5.0 * radius)).map(real));
    stage.add(striker.with_velocity((along * speed).map(real)));
    let energy = stage.energy();
    let last = row[places.iter().position(|&place| place == count - 1).unwrap()];
    assert_within(stage.after(last, 1.5).velocity.dot(along), speed, 0.02);
    assert_within(stage.energy(), energy, 0.02);
}

fn a_blow_passes_along_a_row_on_a_thin_table<R: Scalar>(dice: &mut Dice) {
    let (radius, thickness, speed) =
        (dice.size(0.02, 0.2), dice.size(0.001, 0.01), dice.size(1.5, 5.0));
    let mut stage =
        Stage::<R>::on(block(50.0, thickness / 2.0, 50.0).at(vector(0.0, -thickness / 2.0, 0.0)));
    let row = [-1.0, 0.0, 2.0 * radius, 4.0 * radius]
        .map(|x| stage.add(slick_ball(radius, 1.0).at(vector(x, radius, 0.0))));
    stage.0.set_velocity(row[0], vector(speed, 0.0, 0.0)).unwrap();
    assert_within(stage.after(row[3], 1.0).velocity.x, speed, 0.02);
}

fn a_bounce_returns_to_e_squared_of_its_height<R: Scalar>(dice: &mut Dice) {
    let (radius, height, restitution) =
        (dice.size(0.02, 0.3), dice.size(0.5, 5.0), dice.range(0.5, 1.0));
    let mut stage = Stage::<R>::on(dice.floor());
    let shot = stage.add(slick_ball(radius, restitution).at(vector(0.0, radius + height, 0.0)));
    let fall = (2.0 * height / G).sqrt();
    stage.after(shot, fall);
    let peak =
        greatest(stage.track(shot, 1.5 * fall).iter().map(|state| state.position.y - radius));
    assert!(
        (peak - restitution * restitution * height).abs() <= 0.02 * height,
        "{peak} of {height}"
    );
}

/// Alone, or welded to a speck, which leaves its contact to the solver of joints.
fn a_skidding_bounce_obeys_coulomb<R: Scalar>(dice: &mut Dice) {
    let (restitution, friction, down) =
        (dice.range(0.0, 1.0), dice.range(0.1, 0.4), dice.range(3.0, 8.0));
    let (mut stage, start) = (Stage::<R>::new(0.0), vector(0.0, dice.range(1.0, 2.0), 0.0));
    stage.add(Body::stationary(dice.floor().with_friction(real(friction))));
    let surface =
        ball(dice.size(0.3, 0.5)).with_friction(real(friction)).with_restitution(real(restitution));
    let thrown =
        |collider| Body::dynamic(collider).at(start).with_velocity(vector(4.0 * down, -down, 0.0));
    let shot = stage.add(thrown(surface));
    if dice.choose([false, true]) {
        let speck = stage.add(thrown(ball(0.02)));
        stage.0.add_joint(Joint::fixed([shot, speck], start)).unwrap();
    }
    let Vec3 { x, y, .. } = stage.after(shot, 1.0).velocity;
    assert_within(4.0 * down - x, friction * (1.0 + restitution) * down, 0.05);
    assert_within(down + y, (1.0 + restitution) * down, 0.05);
}

fn a_fast_ball_keeps_pace_round_a_curve<R: Scalar>(dice: &mut Dice) {
    let (facets, radius, speed) =
        (dice.choose([48, 64, 96, 128]), dice.size(0.1, 0.9), dice.size(10.0, 60.0));
    let corner = |index: u32| {
        let (sine, cosine) = (TAU * f64::from(index / 2) / f64::from(facets)).sin_cos();
        vector(3.0 * sine, -3.0 * cosine, f64::from(index % 2) * 8.0 - 4.0)
    };
    let triangles = (0..2 * facets)
        .map(|at| [at, at + 1 + at % 2, at + 2 - at % 2].map(|at| at % (2 * facets)));
    let wall =
        Geometry::mesh((0..2 * facets).map(corner).collect(), &triangles.collect::<Vec<_>>());
    let mut stage = Stage::<R>::new(0.0);
    stage.add(Body::stationary(wall.unwrap()));
    let shot = slick_ball(radius, 0.0).at(vector(0.0, radius - 2.99, 0.0));
    let shot = stage.add(shot.with_velocity(vector(speed, 0.0, 0.0)));
    let track = stage.track(shot, 0.5);
    assert!(
        pace(&track) > 0.95 && track.iter().all(|state| state.position.truncate().length() < 3.0)
    );
}

/// Off a wall or off a plate, which may sleep. Where each ends follows from when they met.
fn a_bounce_takes_no_time_and_is_reported_once<R: Scalar>(dice: &mut Dice) {
    let (speed, restitution, distance) =
        (dice.size(10.0, 900.0), dice.range(0.2, 1.0), dice.range(1.0, 20.0));
    let mut stage = Stage::<R>::new(0.0).with_sleep();
    let mut plate = Body::dynamic(block(0.01, 1.0, 1.0)).with_mass(real(3.0));
    plate.kind = dice.choose([BodyKind::Static, BodyKind::Dynamic]);
    let given =
        if plate.kind == BodyKind::Static { 1.0 } else { 0.75 } * (1.0 + restitution) * speed;
    let plate = stage.add(plate);
    stage.after(plate, dice.choose([0.0, 1.0]));
    let shot =
        slick_ball(0.02, restitution).with_mass(R::ONE).at(vector(-distance - 0.03, 0.0, 0.0));
    let shot = stage.add(shot.with_velocity(vector(speed, 0.0, 0.0)));

    let events = stage.watch(distance / speed + 0.05, |stage| stage.0.events().to_vec());
    let since = events.len() as f64 / RATE - distance / speed;
    assert!((stage.state(shot).position.x + 0.03 - (speed - given) * since).abs() < 0.005);
    let contacts = events
        .iter()
        .flatten()
        .filter(|event| matches!(event, Event::ContactBegan(_) | Event::ContactEnded(_)));
    let [Event::ContactBegan(began), Event::ContactEnded(_)] = contacts.collect::<Vec<_>>()[..]
    else {
        panic!("{events:?}")
    };
    assert_within(began.impulse.to_f64(), given, 0.01);
    assert!(wide(began.point).distance(Vec3::X * -0.01) < 0.005, "{began:?}");
}

/// Each is one body, or two that a joint holds together. Neither has `ccd`.
fn fast_bodies_meet_head_on<R: Scalar>(dice: &mut Dice) {
    let (size, speed, mut stage) =
        (dice.size(0.05, 2.0), dice.size(5.0, 100.0), Stage::<R>::new(0.0));
    let [left, right] = [-1.0, 1.0].map(|side| {
        let start = side * (2.0 * size + dice.range(0.0, 2.0));
        let mut part = |x: f64| {
            let body = Body::dynamic(block(size, 0.15 * size, 0.4 * size)).at(vector(x, 0.0, 0.0));
            stage.add(body.with_velocity(vector(-side * speed, 0.0, 0.0)))
        };
        let front = part(start);
        if dice.choose([false, true]) {
            let back = part(start + side * 2.0 * size);
            stage
                .0
                .add_joint(Joint::fixed([front, back], vector(start + side * size, 0.0, 0.0)))
                .unwrap();
        }
        front
    });
    let gaps = stage.watch(1.0, |stage| stage.state(right).position - stage.state(left).position);
    assert!(gaps.iter().all(|gap| gap.x > 1.8 * size && gap.y.abs() < 0.15 * size), "{gaps:?}");
}

fn a_ram_pushes_what_is_in_its_way<R: Scalar>(dice: &mut Dice) {
    let (size, speed) = (dice.size(0.01, 0.3), dice.size(1.0, 40.0));
    let mut stage = Stage::<R>::on(dice.floor()).with_sleep();
    let ram = stage.add(Body::kinematic(block(0.05, 20.0, 20.0)).at(vector(
        -dice.range(1.0, 2.0),
        20.0,
        0.0,
    )));
    let thing = stage.add(Body::dynamic(dice.lump(size)).at(vector(0.0, size, 0.0)));
    stage.after(thing, dice.choose([0.1, 1.0]));
    stage.0.set_velocity(ram, vector(speed, 0.0, 0.0)).unwrap();
    let leads = stage
        .watch(3.0 / speed, |stage| stage.state(thing).position.x - stage.state(ram).position.x);
    assert!(leads.iter().all(|&lead| lead > 0.05), "{leads:?}");
}

fn a_ram_leaves_none_of_a_row_behind<R: Scalar>(dice: &mut Dice) {
    let (size, speed) = (dice.size(0.01, 0.05), dice.size(10.0, 60.0));
    let mut stage = Stage::<R>::on(dice.floor());
    let row: Vec<_> = (0..dice.count(8, 20))
        .map(|place| vector(1.0 + 5.0 * size * place as f64, size, 0.0))
        .map(|place| stage.add(Body::dynamic(block(size, size, size)).at(place)))
        .collect();
    let wall = Body::kinematic(block(0.05, 50.0, 50.0)).with_velocity(vector(speed, 0.0, 0.0));
    let wall = stage.add(wall);
    let front = stage.after(wall, 0.8).position.x;
    assert!(row.iter().all(|&die| stage.state(die).position.x > front));
}

fn a_heavy_body_stays_above_the_bouncy_one_that_it_lands_on<R: Scalar>(dice: &mut Dice) {
    let (radius, restitution) = (dice.size(0.03, 0.3), dice.range(0.2, 0.9));
    let mut stage = Stage::<R>::on(dice.floor());
    let light = slick_ball(radius, restitution).with_mass(R::ONE).at(vector(0.0, radius, 0.0));
    let heavy = Body::dynamic(block(3.0 * radius, radius / 2.0, 3.0 * radius))
        .with_mass(real(dice.size(2.0, 50.0)))
        .at(vector(0.0, 2.5 * radius + dice.range(0.2, 1.5), 0.0));
    let upright = Locks { linear: [true, false, true], angular: [true; 3] };
    let [light, heavy] = [light, heavy].map(|body| stage.add(body.with_locks(upright)));
    let height = |stage: &Stage<R>| (stage.state(heavy).position - stage.state(light).position).y;
    assert!(stage.watch(2.0, height).into_iter().all(|height| height > radius / 2.0));
}

/// Neither has any restitution. The table may be one that moves.
fn a_heavy_body_is_not_thrown_back_by_the_light_one_that_it_lands_on<R: Scalar>(dice: &mut Dice) {
    let (size, drop) = (dice.size(0.2, 1.0), dice.size(0.5, 3.0));
    let mut table = Body::stationary(block(50.0, 1.0, 50.0)).at(Vec3::NEG_Y);
    table.kind = dice.choose([BodyKind::Static, BodyKind::Kinematic]);
    let cube = |mass, height| {
        Body::dynamic(block(size, size, size)).with_mass(real(mass)).at(vector(0.0, height, 0.0))
    };
    let bodies = [cube(dice.size(5.0, 100.0), 3.0 * size + drop), cube(1.0, size), table];
    let (mut stage, first) = (Stage::<R>::new(G), dice.count(0, 2) as u32);
    let ids: Vec<_> = (bodies.into_iter().zip(first..))
        .map(|(body, index)| stage.add(body.with_index(index % 3)))
        .collect();
    let heights = stage.watch(2.0, |stage| stage.state(ids[0]).position.y - 3.0 * size);
    let rise = greatest(heights.into_iter().skip_while(|&height| height > 0.0));
    assert!((-0.1 * size..0.15 * drop).contains(&rise), "{rise} after {drop}");
}

fn a_ricochet_between_walls_keeps_pace<R: Scalar>(dice: &mut Dice) {
    let (width, speed) = (dice.size(0.2, 1.0), dice.size(5.0, 60.0));
    let mut stage = Stage::<R>::new(0.0);
    for side in [-0.5, 0.5] {
        stage.add(Body::stationary(block(0.5, 50.0, 50.0)).at(vector(
            side * (width + 1.0),
            0.0,
            0.0,
        )));
    }
    let shot = stage.add(slick_ball(0.02, 1.0).with_velocity(vector(speed, 0.0, 5.0)));
    assert_within(stage.after(shot, 1.0).position.z, 5.0, 0.01);
}

/// Within one step the ball crosses a gate, bounces off a wall, and crosses it again. Another sensor
/// lies between its two ends.
fn sensors_see_the_way_that_a_bounce_takes<R: Scalar>(dice: &mut Dice) {
    let (speed, share) = (dice.size(40.0, 200.0), dice.range(0.4, 0.6));
    let mut stage = Stage::<R>::new(0.0);
    let way = speed / RATE;
    stage.add(Body::stationary(block(0.5, 50.0, 50.0)).at(vector(0.5 + share * way, 0.0, 0.0)));
    let gate = Body::stationary(block(0.001, 50.0, 50.0).as_sensor());
    let gate = stage.add(gate.at(vector(0.75 * share * way, 0.0, 0.0)));
    let aside = Body::stationary(block(0.1, 1.0, 0.01).as_sensor());
    stage.add(aside.at(vector((share - 0.5) * way, 0.0, way / 2.0)));
    stage.add(slick_ball(0.01, 1.0).with_velocity(vector(speed, 0.0, speed)));
    let seen = stage.watch(0.1, |stage| {
        let sighting = |event: &Event<R>| match event {
            Event::SensorEntered(overlap) => Some((overlap.sensor.body(), true)),
            Event::SensorLeft(overlap) => Some((overlap.sensor.body(), false)),
            _ => None,
        };
        stage.0.events().iter().filter_map(sighting).collect::<Vec<_>>()
    });
    assert_eq!(seen.concat(), [(gate, true), (gate, false)]);
}
