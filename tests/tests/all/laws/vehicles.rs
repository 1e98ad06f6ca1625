//! How cars ride, drive, steer and brake.

use std::f64::consts::TAU;

use instep::math::{Quat, Vec2, Vec3};
use instep::shapes::Geometry;
use instep::{Body, Joint, Scalar, Tyre, Vehicle, Wheel};

use super::car::Car;
use super::dice::Dice;
use super::stage::*;

laws! {
    springs_carry_the_weight_and_sag_by_g_over_omega_squared,
    a_parked_car_stays_on_a_slope_and_sleeps,
    a_car_gains_speed_as_its_torque_says_and_no_more_than_its_top_speed,
    a_car_turns_about_ackermanns_centre,
    a_car_stops_in_the_distance_of_its_brakes_or_its_tyres,
    throttle_does_not_cancel_the_brakes,
    a_wheel_on_ice_spins_until_the_differential_locks,
    a_tyre_keeps_within_its_friction_ellipse,
    anti_roll_bars_stiffen_the_roll,
    a_coasting_car_gains_no_energy,
    a_lorry_tows_its_trailer,
    no_driver_overturns_the_default_car,
    any_vehicle_stays_in_range,
}

/// On three to sixteen wheels.
fn springs_carry_the_weight_and_sag_by_g_over_omega_squared<R: Scalar>(dice: &mut Dice) {
    let (mut car, count) = (Car::<R>::any(dice), dice.count(3, 16));
    let sag = car.radius * dice.range(0.05, 0.6);
    let wheel = |place| {
        let (sine, cosine) = (TAU * place as f64 / count as f64).sin_cos();
        let position = vector(3.0 * sine, -0.9, 3.0 * cosine) * real::<R>(car.radius);
        Wheel::new(position, real(car.radius)).with_frequency(real((G / sag).sqrt() / TAU))
    };
    car.wheels = (0..count).map(wheel).collect();
    let mut stage = dice.road();
    let id = car.add(&mut stage, car.body());
    assert_within(1.9 * car.radius - stage.after(id, 4.0).position.y, sag, 0.01);
    assert_within(stage.of_wheels(id, |wheel| wheel.load()).iter().sum(), car.mass * G, 0.01);
}

fn a_parked_car_stays_on_a_slope_and_sleeps<R: Scalar>(dice: &mut Dice) {
    let (mut car, slope) = (Car::<R>::any(dice), Quat::from_rotation_x(real(20_f64.to_radians())));
    *(if dice.choose([false, true]) {
        &mut car.vehicle.brake
    } else {
        &mut car.vehicle.handbrake
    }) = R::ONE;
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    stage.add(Body::stationary(dice.floor()).rotated(slope));
    let heading = Quat::from_rotation_y(real(dice.range(0.0, TAU)));
    let body = car.body().at(slope * vector(0.0, car.height(), 0.0)).rotated(slope * heading);
    let id = car.add(&mut stage, body);
    let start = stage.after(id, 3.0).position;
    assert!(start.length() < 2.0 * car.height(), "it slid to {start}");
    // Without sleep. A shake of a thousandth of the speed that counts as rest would show.
    let track = stage.track(id, 60.0);
    assert!(greatest(track.iter().map(|state| state.position.distance(start))) < 0.001);
    let shake = greatest(track[track.len() / 10..].iter().map(|state| state.velocity.length()));
    assert!(shake < 5e-5 + 1e4 * R::EPSILON.to_f64() * 0.25, "{shake}");
    assert!(stage.with_sleep().after(id, 1.0).is_asleep);
}

/// `a = T / (r (m + Σ I / r²))`.
fn a_car_gains_speed_as_its_torque_says_and_no_more_than_its_top_speed<R: Scalar>(dice: &mut Dice) {
    let (car, rims) = (Car::<R>::any(dice).ideal(), dice.size(0.01, 0.3));
    let inertia = rims / 4.0 * car.mass * car.radius * car.radius;
    let (mut car, pull) =
        (car.with_wheels(|wheel| wheel.with_inertia(real(inertia))), dice.range(1.0, 4.0));
    let (top, way) = (pull * dice.range(2.5, 4.0), dice.choose([1.0, -1.0]));
    car.vehicle = car
        .vehicle
        .with_engine_torque(real(pull * car.mass * car.radius))
        .with_top_speed(real(top));
    let mut stage = dice.road().with_sleep();
    let id = car.add(&mut stage, car.body());
    assert!(stage.after(id, 2.0).is_asleep);
    stage.drive(id, way, 0.0, 0.0);
    assert_within(stage.after(id, 2.0).velocity.z, way * 2.0 * pull / (1.0 + rims), 0.02);
    assert_within(stage.after(id, 5.0).velocity.z, way * top, 0.01);
}

/// The middle of the rear axle goes round at `R = L / tan δ`, at up to a third of the tyres' grip.
fn a_car_turns_about_ackermanns_centre<R: Scalar>(dice: &mut Dice) {
    let (mut car, steer) = (Car::<R>::any(dice), dice.size(0.15, 1.0) * dice.choose([1.0, -1.0]));
    let radius = car.wheelbase() / (0.6 * steer).tan();
    let speed = (radius.abs() * dice.range(0.3, 3.0)).sqrt();
    car.vehicle.top_speed = real(speed);
    let mut stage = dice.road();
    let id = car.add(&mut stage, car.body());
    stage.drive(id, 0.7, 0.0, steer);
    stage.after(id, 2.0 + speed / 2.0);
    let axle = vector(0.0, 0.0, -car.wheelbase() / 2.0);
    let lap = TAU * radius.abs() / speed;
    let path = stage
        .watch(1.3 * lap, |stage| wide(stage.0.body(id).unwrap().pose().transform_point(axle)));
    let across =
        greatest(path.iter().map(|point| point.x)) + greatest(path.iter().map(|point| -point.x));
    assert_within(across / 2.0, radius.abs(), 0.05);
    assert!(stage.state(id).spin.y * steer > 0.0);
}

/// `d = v² / 2 a`, where `a` is the torque's, or `μ g` at the end of the curve once the wheels lock.
fn a_car_stops_in_the_distance_of_its_brakes_or_its_tyres<R: Scalar>(dice: &mut Dice) {
    let (mut car, speed, friction) =
        (Car::<R>::any(dice).ideal(), dice.range(8.0, 30.0), dice.size(0.3, 1.0));
    let locks = dice.choose([false, true]);
    let force = friction * G * if locks { 5.0 } else { dice.range(0.3, 0.6) };
    car.vehicle.brake_torque = Some(real(force * car.mass * car.radius));
    let floor = dice.floor().with_friction(real(friction * friction / 2.0));
    let mut stage = Stage::on(floor).at_rate(dice.rate());
    let id = stage.roll(&car, -350.0, speed);
    let (start, slowing) = (stage.state(id), if locks { 0.8 * friction * G } else { force / 1.04 });
    stage.drive(id, 0.0, 1.0, 0.0);
    let end = stage.after(id, speed / slowing + 2.0);
    assert_within(
        end.position.z - start.position.z,
        start.velocity.z.powi(2) / (2.0 * slowing),
        0.05,
    );
    assert!(
        end.velocity.length() < 0.02 && end.position.x.abs() < 0.005 * (end.position.z + 350.0),
        "{end:?}"
    );
}

fn throttle_does_not_cancel_the_brakes<R: Scalar>(dice: &mut Dice) {
    let (car, mut stage) = (Car::<R>::any(dice), dice.road());
    let id = stage.roll(&car, 0.0, 10.0);
    stage.drive(id, dice.range(-1.0, 1.0), 1.0, 0.0);
    let stopped = stage.after(id, 5.0).position;
    assert!(stage.after(id, 5.0).position.distance(stopped) < 0.001);
    assert_eq!(stage.of_wheels(id, |wheel| wheel.spin()), [0.0; 4]);
}

/// With its left wheels on ice, an open differential passes the others no more than the ice takes.
fn a_wheel_on_ice_spins_until_the_differential_locks<R: Scalar>(dice: &mut Dice) {
    let (mut car, rate, ice) = (Car::<R>::any(dice).ideal(), dice.rate(), 0.05);
    car.vehicle = car.vehicle.with_top_speed(real(20.0));
    let mut pull = |lock: f64| {
        let mut stage = Stage::<R>::new(G).at_rate(rate);
        for (side, friction) in [(50.0, ice * ice / 2.0), (-50.0, 0.5)] {
            let half = block(50.0, 1.0, 100.0).with_friction(real(friction));
            stage.add(Body::stationary(half).at(vector(side, -1.0, 0.0)));
        }
        car.vehicle.differential_lock = real(lock);
        let id = car.add(&mut stage, car.body());
        stage.drive(id, 0.4, 0.0, 0.0);
        let before = stage.after(id, if lock == 0.0 { 3.0 } else { 0.2 }).velocity.z;
        let gain = stage.after(id, 0.5).velocity.z - before;
        (gain / 0.5, stage.of_wheels(id, |wheel| wheel.spin() * real(car.radius)))
    };
    let ((open, spun), (locked, held)) = (pull(0.0), pull(1.0));
    assert!(spun[0] > spun[1] + 20.0, "{spun:?}");
    assert!(open < 1.3 * ice * G, "{open}");
    assert!((held[0] - held[1]).abs() < 0.1, "{held:?}");
    assert_within(locked, 0.4 * 4.5 / 1.04, 0.05);
}

fn a_tyre_keeps_within_its_friction_ellipse<R: Scalar>(dice: &mut Dice) {
    let (car, mut stage) = (Car::<R>::any(dice).ideal(), dice.road());
    let id = stage.roll(&car, 0.0, 20.0);
    let (mut hardest, mut has_skidded) = (0.0, false);
    for _ in 0..6 {
        stage.drive_at_random(id, dice);
        let mut before = stage.state(id).velocity;
        for _ in 0..stage.rate() as u32 / 2 {
            stage.0.step().unwrap();
            let change = stage.state(id).velocity - before;
            let carried = change.y * stage.rate() + G;
            hardest = f64::max(hardest, change.x.hypot(change.z) * stage.rate() / carried);
            has_skidded |= stage.0.vehicle(id).unwrap().wheels().any(|wheel| wheel.is_skidding());
            before += change;
        }
    }
    assert!(has_skidded && (0.7..1.05).contains(&hardest), "{hardest}");
}

/// Under a torque, it rolls by `T / (4 (k + 2 a) y²)`, for wheels that are `y` from its centre line.
fn anti_roll_bars_stiffen_the_roll<R: Scalar>(dice: &mut Dice) {
    let (bar, mut stage) = (dice.choose([0.0, 0.5, 3.0]), dice.road());
    let car = Car::<R>::any(dice).with_wheels(|wheel| match wheel.anti_roll > R::ZERO {
        true => wheel.with_anti_roll(real(bar)),
        false => wheel,
    });
    let id = car.add(&mut stage, car.body());
    let (y, stiffness) = (2.4 * car.radius, car.mass / 4.0 * G / (0.3 * car.radius));
    let torque = 0.2 * car.mass * G * y;
    for _ in 0..4 * stage.rate() as u32 {
        stage.0.apply_torque(id, vector(0.0, 0.0, torque)).unwrap();
        stage.0.step().unwrap();
    }
    // As it rolls, its weight leans on the springs too.
    let resistance = 4.0 * stiffness * (1.0 + 2.0 * bar) * y * y - car.mass * G * car.height();
    assert_within(-stage.state(id).up.x, torque / resistance, 0.05);
}

/// Dropped or thrown onto rough ground, with little damping.
fn a_coasting_car_gains_no_energy<R: Scalar>(dice: &mut Dice) {
    let damping = dice.size(0.05, 1.0);
    let car =
        Car::<R>::any(dice).ideal().with_wheels(|wheel| wheel.with_damping_ratio(real(damping)));
    let (r, rough) = (car.radius, dice.range(0.0, 0.6));
    let heights = (0..61 * 61).map(|_| real(-r * dice.range(0.0, rough))).collect();
    let field =
        Geometry::height_field(heights, 61, Vec2::splat(real(r * dice.size(3.0, 10.0)))).unwrap();
    let mut stage = Stage::<R>::on(field.into()).at_rate(dice.rate());
    let (speed, height) = (r.sqrt() * dice.size(0.5, 20.0), r * dice.range(2.0, 8.0));
    let heading = Quat::from_rotation_y(real(dice.range(0.0, TAU)));
    let body = car.body().at(vector(0.0, height, 0.0)).rotated(heading);
    let id = car.add(&mut stage, body.with_velocity(vector(0.0, 0.0, speed)));
    let stored = |stage: &Stage<R>| {
        let (x, spins) = (
            stage.of_wheels(id, |wheel| wheel.compression()),
            stage.of_wheels(id, |wheel| wheel.spin()),
        );
        // A tyre may return what it took to press it past the travel, at 100 m/s².
        let tyres: f64 = x.iter().map(|x| 100.0 / 4.0 * (x - 0.75 * r).max(0.0)).sum();
        let x = Vec::from_iter(x.iter().map(|x| x.min(0.75 * r)));
        let bars = 0.5 * ((x[0] - x[1]).powi(2) + (x[2] - x[3]).powi(2));
        let springs = G / (0.3 * r) / 4.0 * (x.iter().map(|x| x * x).sum::<f64>() + bars);
        let rims = 0.01 * spins.iter().map(|spin| (spin * r).powi(2)).sum::<f64>();
        car.mass * (tyres + (springs + rims) / 2.0)
    };
    let (mut least, own) = (stage.energy(), stage.energy() - car.mass * G * car.height());
    for energy in stage.watch(4.0, |stage| stage.energy() + stored(stage)) {
        assert!(energy < least + 0.02 * own, "{energy} after {least}, of {own}");
        least = least.min(energy);
    }
}

/// The trailer's axle runs inside the lorry's: `R'² = R² - l²`, for a hitch over that axle.
fn a_lorry_tows_its_trailer<R: Scalar>(dice: &mut Dice) {
    let (mut lorry, mut stage) = (Car::<R>::any(dice), dice.road());
    let (r, steer) = (lorry.radius, dice.range(0.3, 0.5));
    let radius = lorry.wheelbase() / (0.6 * steer).tan();
    lorry.vehicle.top_speed = real(radius.sqrt());
    let mut trailer = Car::<R>::new(r, lorry.mass * dice.size(0.1, 1.0));
    trailer.wheels = [2.4, -2.4].map(|x| Wheel::new(vector(x * r, -0.9 * r, -r), real(r))).into();
    let front = lorry.add(&mut stage, lorry.body());
    let back = trailer.add(&mut stage, trailer.body().at(vector(0.0, lorry.height(), -15.0 * r)));
    let hitch = vector(0.0, lorry.height(), -3.8 * r);
    stage.0.add_joint(Joint::ball([front, back], hitch)).unwrap();
    stage.drive(front, 0.7, 0.0, steer);
    stage.after(back, 4.0 + 60.0 * r / radius.sqrt());
    let axle = stage
        .0
        .body(back)
        .map(|body| body.velocity_at(body.pose().transform_point(vector(0.0, -1.6 * r, -r))));
    let inner = wide(axle.unwrap()).length() / stage.state(back).spin.y;
    assert_within(inner, (radius * radius - (12.2 * r).powi(2)).sqrt(), 0.05);
}

/// Each control is all or nothing, as on a keyboard.
fn no_driver_overturns_the_default_car<R: Scalar>(dice: &mut Dice) {
    let (car, mut stage) =
        (Car::<R>::any(dice), Stage::on(block(1000.0, 1.0, 1000.0).at(Vec3::NEG_Y)));
    let id = car.add(&mut stage, car.body());
    for _ in 0..20 {
        let (throttle, brake) =
            dice.choose([(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0)]);
        stage.drive(id, throttle, brake, dice.choose([-1.0, 0.0, 0.0, 1.0]));
        let least =
            -greatest(stage.track(id, dice.range(0.2, 1.5)).iter().map(|state| -state.up.y));
        assert!(least > 0.98, "{least}");
    }
    // And it comes straight of itself.
    stage.drive(id, 1.0, 0.0, 0.0);
    assert!(stage.after(id, 8.0).spin.length() < 0.05);
}

/// The tests trap any overflow.
fn any_vehicle_stays_in_range<R: Scalar>(dice: &mut Dice) {
    let (size, mass) = (dice.size(0.01, 20.0), dice.size(1e-3, 1e9));
    let mut stage = Stage::<R>::on(dice.floor().with_friction(real(dice.size(0.01, 10.0))));
    stage = stage.at_rate(dice.choose([10, 60, 2000]));
    let pebble = Body::dynamic(dice.lump(size)).with_mass(real(dice.size(1e-3, 1e9)));
    stage.add(pebble.at(vector(size, size, 0.0)));
    let body = Body::dynamic(block(size, size, size)).with_mass(real(mass)).at(vector(
        0.0,
        4.0 * size,
        0.0,
    ));
    let thrown = dice.direction() * dice.size(0.1, 990.0);
    let id = stage.add(
        body.with_velocity(thrown.map(real))
            .with_angular_velocity((thrown / (4.0 * size)).map(real)),
    );
    let count = dice.count(1, 6);
    let wheel = |place| {
        let at = dice.direction() * (size * dice.size(0.1, 8.0));
        let mut wheel = Wheel::<R>::new(at.map(real), real(dice.size(0.006, 24.0)));
        wheel.inertia = dice.choose([None, Some(())]).map(|()| real(dice.size(2e-8, 9e8)));
        (wheel.travel, wheel.frequency) =
            (real(dice.size(0.001, 24.0)), real(dice.size(0.06, 49.0)));
        (wheel.damping_ratio, wheel.steering) =
            (real(dice.size(0.001, 9.0)), real(dice.range(-1.0, 1.0)));
        wheel.anti_roll = real((place % 2) as f64 * dice.size(0.01, 99.0));
        (wheel.drive, wheel.brake) = (real(dice.size(0.001, 999.0)), real(dice.size(0.001, 999.0)));
        let first = dice.size(0.0011, 2.0);
        let curve = [1.0, 2.0, 4.0].map(|slip| [real(first * slip), real(dice.size(0.011, 1.9))]);
        wheel.with_tyre(
            Tyre::default()
                .with_friction(real(dice.size(0.01, 9.9)))
                .with_lateral(curve)
                .with_longitudinal(curve),
        )
    };
    let wheels: Vec<_> = (0..count).map(wheel).collect();
    let vehicle = Vehicle::default()
        .with_engine_torque(real(dice.size(1e-4, 9e8)))
        .with_brake_torque(real(dice.size(1e-4, 9e8)));
    let vehicle = vehicle
        .with_top_speed(real(1000.0))
        .with_max_steer(real(1.49))
        .with_differential_lock(real(dice.range(0.0, 1.0)));
    stage.0.add_vehicle(id, vehicle, &wheels).unwrap();
    for _ in 0..10 {
        stage.drive_at_random(id, dice);
        let end = stage.after(id, 10.0 / stage.rate());
        assert!(end.position.is_finite() && end.velocity.length() < 1001.0, "{end:?}");
        assert!(stage.of_wheels(id, |wheel| wheel.spin()).iter().all(|spin| spin.is_finite()));
    }
}
