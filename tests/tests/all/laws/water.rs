//! What floats, sinks and drifts.

use std::f64::consts::PI;

use instep::math::{Aabb, Pose, Quat, Real, Vec3};
use instep::shapes::{Geometry, Shape};
use instep::{
    Body, BodyId, Character, Collider, Error, Freedom, Joint, Locks, Quantity, Scalar, Vehicle,
    Water, Wheel,
};

use super::dice::Dice;
use super::stage::*;
use super::terrain::decoded;

laws! {
    every_solid_floats_at_archimedes_depth_at_any_rate_and_sleeps,
    a_raft_rights_itself,
    a_raft_sinks_by_the_weight_of_its_load,
    a_ferry_sinks_by_the_weight_of_a_car_or_a_character,
    light_pontoons_bear_a_deck_and_come_to_rest,
    nothing_gains_energy_in_water,
    a_buoy_bobs_at_its_natural_frequency,
    a_stone_sinks_at_its_terminal_speed_and_weighs_less,
    a_current_of_any_speed_carries_what_is_not_moored,
    a_sleeper_follows_the_tide,
    nothing_in_the_envelope_overflows_in_water,
}

const DENSITY: f64 = 1000.0;

/// With its surface at a height of zero.
fn lake<R: Real>() -> Water<R> {
    Water::new(Aabb::new(vector(-900.0, -900.0, -900.0), vector(900.0, 0.0, 900.0)))
}

fn afloat<R: Scalar>(water: Water<R>, rate: u32) -> Stage<R> {
    let mut stage = Stage::new(G).at_rate(rate);
    stage.0.set_water(0, water).unwrap();
    stage
}

fn any_rate(dice: &mut Dice) -> u32 {
    dice.choose([10, 20, 30, 60, 120])
}

fn any_solid<R: Real>(dice: &mut Dice, size: f64) -> Collider<R> {
    let [a, b, c] = [(); 3].map(|()| size * dice.range(0.5, 1.0));
    match dice.count(0, 6) {
        0 => ball(a),
        1 => block(a, b, c),
        2 => drum(a, b),
        3 => Shape::capsule(real(a), real(b)).into(),
        4 => Shape::cone(real(a), real(b)).into(),
        5 => {
            Geometry::hull(&[(); 12].map(|()| (dice.direction() * size).map(real))).unwrap().into()
        }
        _ => {
            let child =
                |x, part: Collider<R>| (Pose::from_position(vector(x, 0.0, 0.0)), part.geometry);
            Geometry::compound(vec![child(-a, ball(a)), child(b, block(b, c, c))]).unwrap().into()
        }
    }
}

fn mass_of<R: Scalar>(stage: &Stage<R>, id: BodyId) -> f64 {
    stage.0.body(id).unwrap().mass().unwrap().mass.to_f64()
}

fn displaced<R: Scalar>(stage: &Stage<R>, id: BodyId) -> f64 {
    stage
        .0
        .submerged(id)
        .unwrap()
        .map_or(0.0, |part| part.mass_ratio(real(DENSITY), R::ONE).to_f64())
}

/// It displaces its own mass, with the centre of buoyancy under the centre of mass.
fn every_solid_floats_at_archimedes_depth_at_any_rate_and_sleeps<R: Scalar>(dice: &mut Dice) {
    let (mut stage, size) = (afloat::<R>(lake(), any_rate(dice)), dice.size(0.05, 3.0));
    let solid = any_solid(dice, size).with_density(real(dice.size(5.0, 800.0)));
    let id = stage.add(
        Body::dynamic(solid)
            .at(vector(0.0, dice.range(-2.0, 2.0) * size, 0.0))
            .rotated(dice.rotation()),
    );
    stage.after(id, 15.0);
    assert_within(displaced(&stage, id), mass_of(&stage, id), 0.01);
    let mut stage = stage.with_sleep();
    assert!((0..30).any(|_| stage.after(id, 1.0).is_asleep), "{:?}", stage.state(id));
}

/// To level, at the draught `h ρ / ρ_water`.
fn a_raft_rights_itself<R: Scalar>(dice: &mut Dice) {
    let (mut stage, half, density) =
        (afloat::<R>(lake(), any_rate(dice)), dice.size(0.02, 0.3), dice.size(10.0, 700.0));
    let raft = block(half * dice.range(4.0, 20.0), half, half * dice.range(4.0, 20.0))
        .with_density(real(density));
    let axis = Quat::from_rotation_y(dice.range(0.0, 2.0 * PI)) * Vec3::X;
    let raft = stage.add(
        Body::dynamic(raft).rotated(Quat::from_scaled_axis(axis * dice.range(0.2, 1.2)).map(real)),
    );
    let end = stage.after(raft, 12.0);
    assert!(end.up.x.hypot(end.up.z) < 0.001, "{end:?}");
    assert_within(half - end.position.y, 2.0 * half * density / DENSITY, 0.005);
}

/// Whether the load rests on it or hangs under it, and however light the raft is.
fn a_raft_sinks_by_the_weight_of_its_load<R: Scalar>(dice: &mut Dice) {
    let (mut stage, density) =
        (afloat::<R>(lake(), dice.choose([30, 60, 120])), dice.size(20.0, 300.0));
    let raft = stage.add(
        Body::dynamic(block(2.0, 0.2, 2.0).with_density(real(density))).at(vector(0.0, 0.15, 0.0)),
    );
    let (mass, x, hangs) =
        (dice.range(200.0, 2000.0), dice.range(-0.2, 0.2), dice.choose([false, true]));
    let load = Body::dynamic(block(0.4, 0.1, 0.4)).with_mass(real(mass));
    let load = stage.add(load.at(vector(x, if hangs { -2.0 } else { 0.45 }, 0.0)));
    if hangs {
        let anchors = [vector(x, 0.15, 0.0), vector(x, -2.0, 0.0)];
        let rod = Freedom::FREE.with_limits(real(2.15), real(2.15));
        stage.0.add_joint(Joint::distance([raft, load], anchors, rod)).unwrap();
    }
    let end = stage.after(raft, 10.0);
    assert_within(
        displaced(&stage, raft) + displaced(&stage, load),
        mass_of(&stage, raft) + mass,
        0.005,
    );
    assert!(end.velocity.length() + end.spin.length() < 0.01, "{end:?}");
}

fn a_ferry_sinks_by_the_weight_of_a_car_or_a_character<R: Scalar>(dice: &mut Dice) {
    let (mut stage, density) =
        (afloat::<R>(lake(), dice.choose([30, 60, 120])), dice.size(5.0, 300.0));
    let raft = Body::dynamic(block(2.0, 0.2, 2.0).with_density(real(density)));
    let (raft, x) = (stage.add(raft.at(vector(0.0, 0.15, 0.0))), dice.range(-0.2, 0.2));
    let mass = dice.size(40.0, 2000.0);
    if dice.choose([false, true]) {
        let car = Body::dynamic(block(0.7, 0.2, 1.5)).with_mass(real(mass));
        let car = stage.add(car.at(vector(x, 1.0, 0.0)));
        let wheels = Wheel::four(vector(0.8, -0.3, 1.3), real(0.35));
        stage.0.add_vehicle(car, Vehicle::default().with_handbrake(R::ONE), &wheels).unwrap();
    } else {
        let capsule = Body::kinematic(Shape::capsule(real(0.6), real(0.3))).with_mass(real(mass));
        stage.0.add_character(capsule.at(vector(x, 1.3, 0.0)), Character::default()).unwrap();
    }
    let end = stage.after(raft, 15.0);
    assert_within(displaced(&stage, raft), mass_of(&stage, raft) + mass, 0.005);
    assert!(end.velocity.length() + end.spin.length() < 0.01, "{end:?}");
}

/// Welded under it, or merely lying there. Each pontoon alone would bob many times in a step.
fn light_pontoons_bear_a_deck_and_come_to_rest<R: Scalar>(dice: &mut Dice) {
    let (mut stage, density) = (afloat::<R>(lake(), dice.choose([30, 60])), dice.size(5.0, 200.0));
    let (deck, is_welded) = (
        block(2.0, 0.05, 1.5).with_density(real(dice.size(20.0, 400.0))),
        dice.choose([false, true]),
    );
    let deck = stage.add(Body::dynamic(deck).at(vector(0.0, 0.45, 0.0)));
    let pontoons = [-1.3, 1.3].map(|x| {
        let pontoon = stage.add(
            Body::dynamic(block(0.6, 0.15, 1.5).with_density(real(density)))
                .at(vector(x, 0.25, 0.0)),
        );
        if is_welded {
            let weld =
                Joint::at([deck, pontoon], instep::JointKind::Fixed, vector(x, 0.4, 0.0), Vec3::X);
            stage.0.add_joint(weld).unwrap();
        }
        pontoon
    });
    let end = stage.after(deck, 8.0);
    let total = |of: fn(&Stage<R>, BodyId) -> f64| {
        of(&stage, deck) + of(&stage, pontoons[0]) + of(&stage, pontoons[1])
    };
    assert!(end.velocity.length() + end.spin.length() < 0.01, "{end:?}");
    assert_within(total(displaced), total(mass_of), 0.01);
}

/// Without drag. The water's energy is the work of lifting what is displaced to the surface.
fn nothing_gains_energy_in_water<R: Scalar>(dice: &mut Dice) {
    let (rate, size) = (any_rate(dice), dice.size(0.05, 3.0));
    let mut stage = afloat::<R>(lake().with_drag(R::ZERO, R::ZERO), rate);
    let solid = any_solid(dice, size).with_density(real(dice.size(5.0, 900.0)));
    let body = Body::dynamic(solid)
        .at(vector(0.0, dice.range(-3.0, 3.0) * size, 0.0))
        .rotated(dice.rotation());
    let id = stage.add(body.with_angular_velocity(dice.direction().map(real)));
    let energy = |stage: &Stage<R>| {
        let depth = stage.0.submerged(id).unwrap().map_or(0.0, |part| -part.centroid().y.to_f64());
        stage.energy() + displaced(stage, id) * G * depth
    };
    let (start, scale) = (energy(&stage), mass_of(&stage, id) * G * size);
    let most = greatest(stage.watch(8.0, energy));
    assert!(most <= start + 0.01 * scale, "{most} from {start}, against {scale}");
}

/// `ω² = g / draught`, for upright sides.
fn a_buoy_bobs_at_its_natural_frequency<R: Scalar>(dice: &mut Dice) {
    let (mut stage, draught) =
        (afloat::<R>(lake().with_drag(R::ZERO, R::ZERO), 60), dice.size(0.5, 4.0));
    let buoy = Body::dynamic(drum(draught, 0.5).with_density(real(DENSITY / 2.0)))
        .with_locks(Locks::ROTATION);
    let (buoy, period) =
        (stage.add(buoy.at(vector(0.0, 0.3 * draught, 0.0))), 2.0 * PI * (draught / G).sqrt());
    let rising = stage
        .track(buoy, 2.0 * period)
        .iter()
        .map(|state| state.velocity.y > 0.0)
        .collect::<Vec<_>>();
    let top = rising.windows(2).position(|pair| pair == [true, false]).unwrap();
    assert_within((top as f64 + 1.5) / RATE, period, 0.02);
}

/// `v = g (ρ / ρ_water - 1) / drag`, and then the bed bears `(ρ - ρ_water) V g`.
fn a_stone_sinks_at_its_terminal_speed_and_weighs_less<R: Scalar>(dice: &mut Dice) {
    let (ratio, drag) = (dice.range(1.2, 4.0), dice.range(8.0, 30.0));
    let mut stage = afloat::<R>(lake().with_drag(real(drag), real(drag)), any_rate(dice));
    let (speed, stone) =
        (G * (ratio - 1.0) / drag, block(0.5, 0.5, 0.5).with_density(real(ratio * DENSITY)));
    stage.add(Body::stationary(block(9.0, 1.0, 9.0)).at(vector(0.0, -2.5 - 4.0 * speed, 0.0)));
    let stone = stage.add(Body::dynamic(stone).at(vector(0.0, -1.0, 0.0)));
    assert_within(-stage.after(stone, 3.5).velocity.y, speed, 0.005);
    stage.after(stone, 5.0);
    assert_within(
        stage.0.contact_force(stone).unwrap().y.to_f64(),
        (ratio - 1.0) * DENSITY * G,
        0.005,
    );
}

fn a_current_of_any_speed_carries_what_is_not_moored<R: Scalar>(dice: &mut Dice) {
    let current =
        Quat::from_rotation_y(dice.range(0.0, 2.0 * PI)) * Vec3::X * dice.size(0.005, 1.0);
    let mut stage =
        afloat::<R>(lake().with_current(current.map(real)), dice.choose([30, 60])).with_sleep();
    let float = |y| Body::dynamic(ball(0.5).with_density(real(500.0))).at(vector(0.0, y, 0.0));
    let (free, moored) = (stage.add(float(0.0)), stage.add(float(-5.0)));
    let bed = stage.add(Body::stationary(ball(0.1)).at(vector(0.0, -7.0, 0.0)));
    let rod = Freedom::FREE.with_limits(R::TWO, R::TWO);
    stage
        .0
        .add_joint(Joint::distance([bed, moored], [-7.0, -5.0].map(|y| vector(0.0, y, 0.0)), rod))
        .unwrap();
    let end = stage.after(free, 6.0);
    assert!(end.velocity.distance(current) < 0.01 * current.length(), "{end:?} in {current:?}");
    assert!(stage.state(moored).is_asleep, "{:?}", stage.state(moored));
}

/// Under gravity along any axis, and through bytes.
fn a_sleeper_follows_the_tide<R: Scalar>(dice: &mut Dice) {
    let up = Vec3::ZERO.with(dice.count(0, 2), dice.choose([-1.0, 1.0]));
    let sea = |level: f64| {
        let bounds = Aabb::from_centre(up * (level - 20.0), Vec3::splat(20.0));
        Water::<R>::new(Aabb::new(bounds.min.map(real), bounds.max.map(real)))
    };
    let mut stage = afloat(sea(0.0), 60).with_sleep();
    stage.0.update_settings(|settings| settings.gravity = (up * -G).map(real)).unwrap();
    let id = stage.add(Body::dynamic(ball(0.5).with_density(real(500.0))));
    assert!(stage.after(id, 1.0).is_asleep);
    let hash = stage.0.hash();
    let thick = stage.0.set_water(0, sea(1.0).with_drag(-R::ONE, R::ONE));
    assert_eq!(
        [thick, stage.0.remove_water(1)],
        [Error::OutOfRange(Quantity::Drag), Error::NoWater(1)].map(Err)
    );
    assert_eq!(stage.0.hash(), hash);
    let level = dice.signed(0.2, 2.0);
    stage.0.set_water(0, sea(level)).unwrap();
    let end = decoded(&stage).after(id, 9.0);
    assert!(end.is_asleep && end.position.distance(up * level) < 0.02, "{end:?}");
    assert_eq!(stage.after(id, 9.0).position, end.position);
    stage.0.remove_water(0).unwrap();
    assert_within(stage.after(id, 1.0).velocity.dot(up), -G, 0.001);
}

/// In `Fixed` an overflow is a panic here, and in floats it spreads.
fn nothing_in_the_envelope_overflows_in_water<R: Scalar>(dice: &mut Dice) {
    let water = lake()
        .with_density(real(dice.size(1e-5, 1e9)))
        .with_current((dice.direction() * dice.size(0.01, 999.0)).map(real));
    let water = water.with_drag(real(dice.size(0.001, 1000.0)), real(dice.size(0.001, 1000.0)));
    let mut stage = afloat::<R>(water, dice.choose([10, 60, 2000]));
    let gravity = (dice.direction() * dice.size(0.01, 9999.0)).map(real);
    stage.0.update_settings(|settings| settings.gravity = gravity).unwrap();
    for _ in 0..6 {
        let [x, y, z] = [(); 3].map(|()| dice.size(0.006, 70.0));
        let shape = if dice.choose([false, true]) { block(x, y, z) } else { drum(x, y) };
        let body =
            Body::dynamic(shape).with_mass(real(dice.size(2e-4, 9e8))).rotated(dice.rotation());
        let body = body.with_gravity_scale(real(dice.choose([1.0, 1.0, 0.0, -1.0, 9999.0])));
        stage.add(
            body.at((dice.direction() * y).map(real))
                .with_velocity((dice.direction() * dice.size(0.01, 999.0)).map(real)),
        );
    }
    stage.watch(0.3, |stage| assert!(stage.energy().is_finite()));
}
