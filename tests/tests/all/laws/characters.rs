//! Characters of any size, at any rate, among things that move.

use std::f64::consts::TAU;

use instep::math::{Pose, Quat, Vec3};
use instep::shapes::Shape;
use instep::{
    Blast, Body, BodyId, Character, CharacterState, Falloff, Freedom, Joint, Locks, Scalar, Target,
};

use super::dice::Dice;
use super::stage::*;

laws! {
    a_character_climbs_a_kerb_at_any_pace_angle_and_rate,
    a_character_weighs_on_what_it_stands_on,
    a_rider_adds_its_mass_to_what_it_rides,
    a_character_and_what_hits_it_share_their_momentum,
    a_row_of_characters_shares_the_momentum_of_a_car,
    a_body_that_follows_a_skid_does_not_hasten_it,
    a_steady_push_moves_a_character_by_what_is_over_its_grip,
    a_character_tows_what_its_grip_can_pull,
    a_knock_slides_a_character_as_far_as_its_grip_says,
    nothing_kinematic_passes_through_a_character,
    a_jump_in_a_moving_room_is_as_in_a_still_one,
    a_crease_is_ground,
    a_pinned_character_is_crushed,
    a_character_turns_with_a_platform,
}

/// Of the centre of a character over its ground, with the skin.
const STANDING: f64 = 0.91;

impl<R: Scalar> Stage<R> {
    fn walker(&mut self, foot: Vec3<f64>, radius: f64, mass: f64) -> BodyId {
        let body = Body::kinematic(Shape::capsule(real(0.9 - radius), real(radius)));
        let body = body.with_mass(real(mass)).at((foot + Vec3::Y * STANDING).map(real));
        self.0.add_character(body, Character::default()).unwrap()
    }

    fn character(&self, id: BodyId) -> CharacterState<R> {
        *self.0.character(id).unwrap()
    }
}

impl Dice {
    fn any_rate(&mut self) -> u32 {
        self.choose([30, 60, 120, 240])
    }

    fn level_way(&mut self) -> Vec3<f64> {
        let (sine, cosine) = self.range(0.0, TAU).sin_cos();
        Vec3::new(cosine, 0.0, sine)
    }
}

/// And not one over its step height. It loses no ground on the way.
fn a_character_climbs_a_kerb_at_any_pace_angle_and_rate<R: Scalar>(dice: &mut Dice) {
    let (radius, speed, slant) = (dice.range(0.15, 0.5), dice.size(0.2, 8.0), dice.size(0.08, 1.5));
    let climbs = dice.count(0, 3) > 0;
    let height = if climbs { dice.range(0.02, 0.29) } else { dice.range(0.31, 0.6) };
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate());
    stage.add(Body::stationary(block(20.0, height / 2.0, 30.0)).at(vector(
        20.03 + radius,
        height / 2.0,
        0.0,
    )));
    let id = stage.walker(Vec3::ZERO, radius, 80.0);
    let walk = Vec3::new(slant.sin(), 0.0, slant.cos()) * speed;
    stage.0.walk(id, walk.map(real)).unwrap();
    let seconds = (radius + 0.1) / walk.x;
    let end = stage.after(id, seconds).position;
    let (x, y) = if climbs { (radius + 0.1, height) } else { (0.02, 0.0) };
    assert!((end.y - STANDING - y).abs() < 0.002 && end.x > 0.9 * x, "{end}, for {height}");
}

/// A lift that holds still, a crate on it, or a spring, which sags by `m g / k`.
fn a_character_weighs_on_what_it_stands_on<R: Scalar>(dice: &mut Dice) {
    let (mass, mut stage) = (dice.size(20.0, 200.0), Stage::<R>::new(G).at_rate(dice.any_rate()));
    let (own, crate_mass) =
        (dice.size(5.0, 500.0), dice.choose([0.0, 1.0]) * dice.size(2.0, 100.0));
    let post = stage.add(Body::stationary(ball(0.1)).at(vector(0.0, -9.0, 0.0)));
    let deck = stage
        .add(Body::dynamic(block(2.0, 0.1, 2.0)).with_mass(real(own)).at(vector(0.0, -0.1, 0.0)));
    let (stiffness, total) = (dice.size(100.0, 1000.0) * mass, own + crate_mass + mass);
    let spring = instep::Pd::new(R::ZERO, real(stiffness), real((stiffness * total).sqrt()));
    let freedom = Freedom::FREE.with_motor(Target::Pd(spring), real(1e7));
    stage.0.add_joint(Joint::slider([post, deck], Vec3::ZERO, Vec3::Y, freedom)).unwrap();
    let (mut under, mut half) = (deck, 0.1);
    if crate_mass > 0.0 {
        let stool = Body::dynamic(block(0.5, 0.2, 0.5)).with_mass(real(crate_mass));
        (under, half) = (stage.add(stool.at(vector(0.0, 0.2, 0.0))), 0.2);
    }
    let top = stage.state(under).position.y + half;
    let id = stage.walker(Vec3::new(0.1, top + dice.range(0.0, 0.5), 0.0), 0.3, mass);
    let sag = -0.1 - stage.after(deck, 6.0).position.y;
    assert_within(sag, total * G / stiffness, 0.02);
    let height = stage.state(id).position.y - stage.state(under).position.y - half - STANDING;
    assert!(height.abs() < 0.005, "{height}");
    assert!(!stage.character(id).is_crushed);
    let mut stage = stage.with_sleep();
    assert!(stage.after(deck, 4.0).is_asleep);
}

/// `a = F / (M + m)`, on a lift or on a truck at whose tailgate it stands.
fn a_rider_adds_its_mass_to_what_it_rides<R: Scalar>(dice: &mut Dice) {
    let (own, mass, pull) = (dice.size(20.0, 2000.0), dice.size(20.0, 200.0), dice.size(0.5, 8.0));
    let (mut stage, axis) =
        (Stage::<R>::new(G).at_rate(dice.any_rate()), dice.choose([Vec3::X, Vec3::Y]));
    let post = stage.add(Body::stationary(ball(0.1)).at(vector(0.0, -9.0, 0.0)));
    let deck = Body::dynamic(block(2.0, 0.1, 2.0)).with_mass(real(own)).at(vector(0.0, -0.1, 0.0));
    let deck = stage.0.add_with(deck, &[block(0.1, 0.5, 2.0).at(vector(-0.41, 0.6, 0.0))]).unwrap();
    let force = (own + mass) * (pull + G * axis.y);
    let freedom = Freedom::FREE.with_motor(Target::Effort(real(force)), real(1e7));
    stage.0.add_joint(Joint::slider([post, deck], Vec3::ZERO, axis.map(real), freedom)).unwrap();
    let id = stage.walker(Vec3::ZERO, 0.3, mass);
    let before = stage.after(deck, 0.5).velocity.dot(axis);
    let end = stage.after(deck, 2.0);
    assert_within(end.velocity.dot(axis) - before, 2.0 * pull, 0.02);
    assert!(stage.state(id).position.distance(end.position + Vec3::Y * (STANDING + 0.1)) < 0.02);
}

/// They go on at `v M / (M + m)`, less what its grip has taken.
fn a_character_and_what_hits_it_share_their_momentum<R: Scalar>(dice: &mut Dice) {
    let (own, mass, speed) =
        (dice.size(100.0, 5000.0), dice.size(40.0, 120.0), dice.size(3.0, 40.0));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep();
    let (id, grip) = (stage.walker(Vec3::ZERO, 0.3, mass), dice.choose([0.0, 2.0]));
    stage.0.update_character(id, |controls| controls.grip = real(grip)).unwrap();
    stage.after(id, dice.choose([0.1, 1.0]));
    let mut car = Body::dynamic(block(2.0, 0.5, 1.0).with_friction(R::ZERO))
        .with_mass(real(own))
        .with_locks(Locks::ROTATION);
    car.gravity_scale = R::ZERO;
    let gap = dice.range(0.05, 0.1) * speed;
    let car =
        stage.add(car.at(vector(-2.3 - gap, 0.9, 0.0)).with_velocity(vector(speed, 0.0, 0.0)));
    let end = stage.after(car, 1.0);
    let left = (own * speed - mass * grip * (1.0 - gap / speed)) / (own + mass);
    assert!((end.velocity.x - left).abs() < 0.02 * speed, "{} against {left}", end.velocity);
    let (lead, pace) = (stage.state(id).position.x - end.position.x, stage.state(id).velocity.x);
    assert!(lead > 2.28 && (pace - left).abs() < 0.05 * speed, "{lead} ahead at {pace}");
    assert!(!stage.character(id).is_crushed);
}

/// Whichever of them comes first in order of id.
fn a_row_of_characters_shares_the_momentum_of_a_car<R: Scalar>(dice: &mut Dice) {
    let (own, speed, count) = (dice.size(500.0, 5000.0), dice.size(4.0, 15.0), dice.count(2, 3));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep();
    let (spacing, is_reversed) = (dice.range(0.62, 1.2), dice.choose([false, true]));
    let row = Vec::from_iter((0..count).map(|place| {
        let place = if is_reversed { count - 1 - place } else { place };
        let id = stage.walker(Vec3::X * (spacing * place as f64), 0.3, 80.0);
        stage.0.update_character(id, |controls| controls.grip = R::ZERO).unwrap();
        id
    }));
    stage.after(row[0], 1.0);
    let mut car = Body::dynamic(block(2.0, 0.5, 1.0).with_friction(R::ZERO))
        .with_mass(real(own))
        .with_locks(Locks::ROTATION);
    car.gravity_scale = R::ZERO;
    let car = stage.add(car.at(vector(-3.0, 0.9, 0.0)).with_velocity(vector(speed, 0.0, 0.0)));
    let end = stage.after(car, 1.5);
    let paces: f64 = row.iter().map(|&id| stage.state(id).velocity.x).sum();
    assert_within(own * end.velocity.x + 80.0 * paces, own * speed, 0.02);
    for id in row {
        let lead = stage.state(id).position.x - end.position.x;
        assert!(lead > 2.28 && !stage.character(id).is_crushed, "{lead}");
    }
}

/// Though in each step it comes to where the character was.
fn a_body_that_follows_a_skid_does_not_hasten_it<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate());
    let (id, speed) = (stage.walker(Vec3::ZERO, 0.3, 80.0), dice.size(3.0, 30.0));
    stage.0.update_character(id, |controls| controls.grip = R::ZERO).unwrap();
    stage.after(id, 0.1);
    stage.0.launch(id, vector(speed, 0.0, 0.0)).unwrap();
    let mut car = Body::dynamic(block(2.0, 0.5, 1.0)).with_velocity(vector(speed, 0.0, 0.0));
    car.gravity_scale = R::ZERO;
    stage.add(car.at(vector(-2.3 - dice.size(0.02, 0.3), 0.9, 0.0)));
    for pace in stage.watch(0.5, |stage| stage.character(id).velocity.x.to_f64()) {
        assert_within(pace, speed, 0.01);
    }
}

/// `a = F / m - grip`, or none, though the push lifts a part of its weight. It then slides to rest.
fn a_steady_push_moves_a_character_by_what_is_over_its_grip<R: Scalar>(dice: &mut Dice) {
    let pull = dice.choose([0.0, 30.0]) + dice.range(1.0, 15.0);
    let (way, lift) = (dice.level_way(), dice.size(0.01, 9.0));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep();
    let id = stage.walker(Vec3::ZERO, 0.3, 80.0);
    let start = stage.after(id, 1.0).position;
    for _ in 0..stage.rate() as u32 {
        stage.0.apply_force(id, ((way * pull + Vec3::Y * lift) * 80.0).map(real)).unwrap();
        stage.0.step().unwrap();
    }
    let speed = (pull - 20.0).max(0.0);
    let slid = (stage.after(id, 2.0).position - start).dot(way);
    assert!((slid - speed / 2.0 - speed * speed / 40.0).abs() < 0.05 * speed + 0.001, "{slid}");
}

/// A crate on a rope or a rod follows if `μ M g` is less than `m` times that grip. It wakes for it.
fn a_character_tows_what_its_grip_can_pull<R: Scalar>(dice: &mut Dice) {
    let (mass, speed, follows) =
        (dice.size(40.0, 400.0), dice.size(0.3, 3.0), dice.count(0, 2) > 0);
    let need = if follows { dice.size(0.02, 0.6) } else { dice.size(1.5, 10.0) };
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep();
    let load = Body::dynamic(block(0.8, 0.3, 0.8)).with_mass(real(need * mass * 20.0 / (0.5 * G)));
    let (id, load) =
        (stage.walker(Vec3::ZERO, 0.3, mass), stage.add(load.at(vector(-3.0, 0.3, 0.0))));
    let rope = Freedom::FREE.with_limits(real(dice.choose([0.0, 3.0])), real(3.0));
    let anchors = [vector(0.0, 0.3, 0.0), vector(-3.0, 0.3, 0.0)];
    stage.0.add_joint(Joint::distance([id, load], anchors, rope)).unwrap();
    assert!(stage.after(load, 1.5).is_asleep);
    stage.0.walk(id, vector(speed, 0.0, 0.0)).unwrap();
    let (start, end) = (stage.after(load, 2.0).position.x, stage.after(load, 2.0).position.x);
    let expected = if follows { 2.0 * speed } else { 0.0 };
    assert!((end - start - expected).abs() < 0.02 * speed, "{} against {expected}", end - start);
    assert!((stage.state(id).position.x - end - 3.0).abs() < 0.01);
}

/// `d = v² / 2 a`, whichever call gives it the velocity.
fn a_knock_slides_a_character_as_far_as_its_grip_says<R: Scalar>(dice: &mut Dice) {
    let (mass, knock) = (dice.size(20.0, 200.0), dice.level_way() * dice.size(3.0, 20.0));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep();
    let id = stage.walker(Vec3::ZERO, 0.3, mass);
    let (start, rate) = (stage.after(id, 1.0).position, stage.rate());
    let blast = Blast::new(
        (start - knock.normalize_or_zero()).map(real),
        real(2.0),
        real(knock.length() * mass),
    );
    match dice.count(0, 4) {
        0 => stage.0.launch(id, knock.map(real)),
        1 => stage.0.apply_impulse(id, (knock * mass).map(real)),
        2 => stage.0.apply_force(id, (knock * mass * rate).map(real)),
        3 => stage.0.apply_blast(blast.with_falloff(Falloff::Constant)),
        _ => stage.0.set_velocity(id, knock.map(real)),
    }
    .unwrap();
    assert!(
        stage.watch(1.5, |stage| stage.character(id).ground.is_some()).into_iter().all(|is| is)
    );
    let (slid, expected) = (stage.state(id).position - start, knock * (knock.length() / 40.0));
    assert!(slid.distance(expected) < 0.05 * expected.length(), "{slid} against {expected}");
}

/// A thin door that slides or swings, at a character that stands or jumps.
fn nothing_kinematic_passes_through_a_character<R: Scalar>(dice: &mut Dice) {
    let (speed, swings) = (dice.size(0.5, 60.0), dice.choose([false, true]));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.any_rate());
    let id = stage.walker(Vec3::ZERO, 0.3, 80.0);
    stage.after(id, 0.1);
    stage.0.launch(id, vector(0.0, dice.choose([0.0, 3.0]), 0.0)).unwrap();
    let door = Body::kinematic(block(0.02, 5.0, 20.0).at(vector(0.0, 0.0, 15.0)));
    let door = door.at(vector(-0.4 - dice.range(0.0, 1.0), 4.0, -4.0));
    let door = stage.add(match swings {
        true => door.with_angular_velocity(vector(0.0, speed.min(20.0) / 4.0, 0.0)),
        false => door.with_velocity(vector(speed, 0.0, 0.0)),
    });
    let lead = |stage: &Stage<R>| {
        let (door, own) =
            (stage.0.body(door).unwrap().pose(), stage.0.body(id).unwrap().position());
        assert!(!stage.character(id).is_crushed);
        door.inverse_transform_point(own).x.to_f64()
    };
    let least = -greatest(stage.watch(0.2 + 2.0 / speed, lead).into_iter().map(|lead| -lead));
    assert!((0.3..0.36).contains(&least), "{least}");
}

/// Galileo's ship.
fn a_jump_in_a_moving_room_is_as_in_a_still_one<R: Scalar>(dice: &mut Dice) {
    let velocity = dice.direction() * dice.size(0.5, 40.0);
    let mut stage = Stage::<R>::new(G).at_rate(dice.any_rate());
    let walls = [(0.5, 0.0), (-0.5, 0.0), (0.0, 0.5), (0.0, -0.5)]
        .map(|(x, z): (f64, f64)| block(0.55 - x.abs(), 2.0, 0.55 - z.abs()).at(vector(x, 2.0, z)));
    let room = stage
        .0
        .add_with(Body::kinematic(block(1.0, 0.05, 1.0).at(vector(0.0, -0.05, 0.0))), &walls)
        .unwrap();
    let id = stage.walker(Vec3::ZERO, 0.3, 80.0);
    stage.after(id, 0.1);
    stage.0.set_velocity(room, velocity.map(real)).unwrap();
    stage.after(id, 0.1);
    stage.0.launch(id, vector(0.0, 4.0, 0.0)).unwrap();
    let path = stage.watch(1.0, |stage| {
        stage.state(id).position - stage.state(room).position - Vec3::Y * STANDING
    });
    assert_within(greatest(path.iter().map(|place| place.y)), 8.0 / G, 0.01);
    assert!(
        path[path.len() - 1].length() < 0.01 && stage.character(id).ground.is_some(),
        "{:?}",
        path.last()
    );
}

/// Between two slopes that are each too steep, it stands, jumps, and walks along.
fn a_crease_is_ground<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G).at_rate(dice.any_rate());
    for side in [-1.0, 1.0] {
        let turn = Quat::from_rotation_z(real(side * dice.range(0.85, 1.4)));
        stage.add(
            Body::stationary(block(9.0, 0.5, 20.0)).rotated(turn).at(turn * vector(0.0, -0.5, 0.0)),
        );
    }
    let id = stage.walker(Vec3::new(0.0, 2.5, 0.0), 0.3, 80.0);
    let rest = stage.after(id, 2.0).position;
    assert!(wide(stage.character(id).ground.unwrap().normal).y > 0.99);
    stage.0.launch(id, vector(0.0, 4.0, 0.0)).unwrap();
    assert_within(
        greatest(stage.track(id, 1.5).iter().map(|state| state.position.y)) - rest.y,
        8.0 / G,
        0.01,
    );
    stage.0.walk(id, vector(0.0, 0.0, 2.0)).unwrap();
    assert!(
        stage.watch(1.0, |stage| stage.character(id).ground.is_some()).into_iter().all(|is| is)
    );
    assert!(stage.state(id).position.distance(rest + Vec3::Z * 2.0) < 0.01);
}

/// By a kinematic press, or by a ram of more than its crush force. It holds a weaker one off.
fn a_pinned_character_is_crushed<R: Scalar>(dice: &mut Dice) {
    let (mut stage, way) = (
        Stage::<R>::on(dice.floor()).at_rate(dice.any_rate()).with_sleep(),
        dice.choose([Vec3::X, Vec3::NEG_Y]),
    );
    let (force, speed) = (dice.choose([None, Some(5e3), Some(2e4)]), dice.size(0.3, 2.0));
    let wall = stage.add(Body::stationary(block(0.5, 9.0, 9.0)).at(vector(0.81, 0.0, 0.0)));
    let id = stage.walker(Vec3::ZERO, 0.3, 80.0);
    let (slab, start) =
        (block(0.3, 0.3, 0.3), (Vec3::Y * STANDING - way * (0.65 - 0.6 * way.y)).map(real));
    let ram = match force {
        None => stage.add(Body::kinematic(slab).at(start).with_velocity((way * speed).map(real))),
        Some(force) => {
            let ram =
                stage.add(Body::dynamic(slab).at(start).with_mass(real(dice.size(20.0, 200.0))));
            let motor = Freedom::FREE.with_motor(Target::Velocity(real(speed)), real(force));
            stage.0.add_joint(Joint::slider([wall, ram], start, way.map(real), motor)).unwrap();
            ram
        }
    };
    stage.after(id, if force.is_some() { 1.5 } else { 0.15 / speed });
    assert_eq!(stage.character(id).is_crushed, force != Some(5e3), "{force:?} along {way}");
    assert!(stage.character(id).hits().any(|hit| hit.collider.body() == ram));
    let place = stage.state(id).position;
    assert!(place.x < 0.02 && place.y > 0.89, "{place}");
    assert!(
        force.is_none() || (stage.state(ram).position - wide(start)).length() < 0.1,
        "{:?}",
        stage.state(ram)
    );
}

fn a_character_turns_with_a_platform<R: Scalar>(dice: &mut Dice) {
    let (spin, foot) = (dice.range(-2.0, 2.0), dice.level_way() * dice.range(0.0, 3.0));
    let mut stage = Stage::<R>::new(G).at_rate(dice.any_rate());
    let table = stage.add(Body::kinematic(drum(0.1, 5.0)).at(vector(0.0, -0.1, 0.0)));
    let (id, turns) = (stage.walker(foot, 0.3, 80.0), dice.choose([false, true]));
    stage.0.update_character(id, |controls| controls.turns_with_ground = turns).unwrap();
    stage.after(id, 0.1);
    stage.0.set_angular_velocity(table, vector(0.0, spin, 0.0)).unwrap();
    stage.after(id, 3.0);
    let [table, own]: [Pose<R>; 2] = [table, id].map(|id| stage.0.body(id).unwrap().pose());
    let facing = if turns { table.rotation * Vec3::X } else { Vec3::X };
    assert!(wide(own.rotation * Vec3::X - facing).length() < 0.002);
    assert!(wide(table.inverse_transform_point(own.position)).with(1, 0.0).distance(foot) < 0.005);
}
