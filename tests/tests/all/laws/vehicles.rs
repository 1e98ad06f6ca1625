//! Cars of any size and mass, at 30, 60 and 120 steps a second.

use std::f64::consts::TAU;

use instep::math::{Pose, Quat, Vec2, Vec3};
use instep::shapes::Geometry;
use instep::{
    Body, BodyId, Collider, Freedom, Joint, Material, Scalar, Target, Tyre, Vehicle, Wheel,
    WheelRef,
};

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
    a_wheel_bridges_gaps_and_seams,
    a_wheel_stops_at_a_step_above_its_hub,
    a_kerb_at_speed_is_a_jolt_that_the_loads_account_for,
    a_wheel_does_not_fire_what_it_runs_over,
    a_sleeping_car_feels_what_meets_its_wheels,
    a_car_rides_a_deck,
    a_car_and_a_loose_deck_keep_their_momentum,
    a_coasting_car_gains_no_energy,
    a_lorry_tows_its_trailer,
    no_driver_overturns_the_default_car,
    any_vehicle_stays_in_range,
}

/// A car that faces +Z, with its wheels on a floor at a height of zero.
struct Car<R: Scalar> {
    /// In metres. The other lengths are in proportion: those of a saloon at 0.35.
    radius: f64,
    mass: f64,
    wheels: Vec<Wheel<R>>,
    vehicle: Vehicle<R>,
}

impl<R: Scalar> Car<R> {
    fn new(radius: f64, mass: f64) -> Self {
        let wheels = Wheel::four(vector(2.4, -0.9, 3.8) * real::<R>(radius), real(radius)).into();
        Self { radius, mass, wheels, vehicle: Vehicle::default() }
    }

    fn any(dice: &mut Dice) -> Self {
        Self::new(dice.size(0.12, 0.7), dice.size(20.0, 20_000.0))
    }

    fn with_wheels(mut self, change: impl Fn(Wheel<R>) -> Wheel<R>) -> Self {
        self.wheels = self.wheels.into_iter().map(change).collect();
        self
    }

    /// With equal tyres, which make a coefficient of 1 with the default floor and roll freely.
    fn ideal(self) -> Self {
        self.with_wheels(|wheel| wheel.with_tyre(Tyre::default().with_rolling_resistance(R::ZERO)))
    }

    fn wheelbase(&self) -> f64 {
        7.6 * self.radius
    }

    /// Of its origin, at rest.
    fn height(&self) -> f64 {
        1.6 * self.radius
    }

    fn body(&self) -> Body<R> {
        let r = self.radius;
        let body = Body::dynamic(block(2.0 * r, 0.5 * r, 5.0 * r)).with_mass(real(self.mass));
        body.at(vector(0.0, self.height(), 0.0))
    }

    fn add(&self, stage: &mut Stage<R>, body: Body<R>) -> BodyId {
        let id = stage.add(body);
        stage.0.add_vehicle(id, self.vehicle, &self.wheels).unwrap();
        id
    }
}

impl Dice {
    fn road<R: Scalar>(&mut self) -> Stage<R> {
        Stage::on(self.floor()).at_rate(self.rate())
    }

    fn rate(&mut self) -> u32 {
        self.choose([30, 60, 120])
    }
}

impl<R: Scalar> Stage<R> {
    fn drive(&mut self, car: BodyId, throttle: f64, brake: f64, steer: f64) {
        self.0.drive(car, real(throttle), real(brake), real(steer)).unwrap();
    }

    fn of_wheels(&self, car: BodyId, read: impl Fn(&WheelRef<'_, R>) -> R) -> Vec<f64> {
        self.0.vehicle(car).unwrap().wheels().map(|wheel| read(&wheel).to_f64()).collect()
    }

    /// Adds a car that rolls at a speed, and lets its wheels catch up.
    fn roll(&mut self, car: &Car<R>, start: f64, speed: f64) -> BodyId {
        let id = car.add(self, car.body().at(vector(0.0, car.height(), start)));
        for _ in 0..self.rate() as u32 {
            self.0.set_velocity(id, vector(0.0, 0.0, speed)).unwrap();
            self.0.step().unwrap();
        }
        id
    }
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
        stage.drive(
            id,
            dice.range(-1.0, 1.0),
            dice.range(-1.0, 1.0).max(0.0),
            dice.range(-1.0, 1.0),
        );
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

/// Over tiles of boxes or of meshes. Across its way, a gap `g` lets it down by `r - sqrt(r² - g² / 4)`.
fn a_wheel_bridges_gaps_and_seams<R: Scalar>(dice: &mut Dice) {
    let (car, speed) = (Car::<R>::any(dice).ideal(), dice.size(0.5, 20.0));
    let (r, gap) = (car.radius, dice.choose([0.0, 0.5]) * car.radius);
    let (mut stage, length) = (Stage::<R>::new(G).at_rate(dice.rate()), speed / 4.0 + 3.0 * r);
    let tile = |half: Vec3<f64>, is_mesh| -> Collider<R> {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let corners = corners.map(|(x, z)| vector(half.x * x, half.y, half.z * z));
        match is_mesh {
            true => Geometry::mesh(corners.into(), &[[0, 2, 1], [0, 3, 2]]).unwrap().into(),
            false => block(half.x, half.y, half.z),
        }
    };
    // The gaps along its way lie right under its wheels.
    let (half, is_mesh) =
        (Vec3::new(4.8 * r - gap, 1.0, length - gap) / 2.0, dice.choose([false, true]));
    for (row, column) in (-3..20).flat_map(|row| [-1.0, 0.0, 1.0].map(|column| (row, column))) {
        let centre = vector(4.8 * r * column, -0.5, length * f64::from(row));
        stage.add(Body::stationary(tile(half, is_mesh)).at(centre));
    }
    let id = stage.roll(&car, 0.0, speed);
    let dip = r - (r * r - gap * gap / 4.0).sqrt();
    let hubs = stage.watch(2.0, |stage| stage.of_wheels(id, |wheel| wheel.pose().position.y));
    let lowest = -greatest(hubs.into_iter().flatten().map(|height| -height));
    assert!(lowest > r - dip - 0.005 * r, "{lowest} against {}", r - dip);
    if gap == 0.0 {
        assert_within(stage.state(id).velocity.z, speed, 0.001);
    }
}

/// It climbs one of half that height.
fn a_wheel_stops_at_a_step_above_its_hub<R: Scalar>(dice: &mut Dice) {
    let (car, climbs) = (Car::<R>::any(dice), dice.choose([false, true]));
    let (r, mut stage) = (car.radius, dice.road());
    let height = r * if climbs { dice.range(0.05, 0.4) } else { dice.range(1.0, 3.0) };
    // Under the wheels alone, so that the chassis meets nothing.
    for side in [-1.0, 1.0] {
        let kerb = block(if climbs { 2.0 * r } else { 0.35 * r }, height / 2.0, 100.0);
        stage.add(Body::stationary(kerb).at(vector(side * 2.4 * r, height / 2.0, 100.0 + 8.0 * r)));
    }
    let id = car.add(&mut stage, car.body());
    stage.drive(id, 0.6, 0.0, 0.0);
    let end = stage.after(id, 5.0).position;
    match climbs {
        true => {
            assert!(end.z > 12.0 * r && (end.y - car.height() - height).abs() < 0.05 * r, "{end}")
        }
        false => assert!((end.z - 3.2 * r).abs() < 0.1 * r, "{end}"),
    }
}

/// Up to the highest that a wheel climbs, which is more than its travel.
fn a_kerb_at_speed_is_a_jolt_that_the_loads_account_for<R: Scalar>(dice: &mut Dice) {
    let (car, mut stage) = (Car::<R>::any(dice), dice.road());
    let (r, speed) = (car.radius, car.radius.sqrt() * dice.range(10.0, 45.0));
    let height = r * dice.range(0.3, 0.7);
    let kerb = Body::stationary(block(9.0 * r, height / 2.0, 1.5 * r));
    stage.add(kerb.at(vector(0.0, height / 2.0, speed * dice.range(0.2, 0.3) + 6.0 * r)));
    let id = stage.roll(&car, -speed, speed);
    let mut before = stage.state(id);
    for _ in 0..2 * stage.rate() as u32 {
        let state = stage.after(id, 1e-3);
        // It stays on its wheels, and clears the kerb by less than its own length.
        assert!(state.up.y > 0.7 && state.position.y < car.height() + 5.0 * r, "{state:?}");
        let felt = (state.velocity - before.velocity) * stage.rate() + Vec3::Y * G;
        let forces = stage.of_wheels(id, |wheel| {
            Vec3::new(wheel.load(), wheel.longitudinal_force(), wheel.lateral_force()).length()
        });
        if stage.0.contacts_of(id).unwrap().next().is_none() {
            assert!(
                felt.y * car.mass < 1.01 * forces.iter().sum::<f64>() + 0.1 * car.mass,
                "{felt} {forces:?}"
            );
        }
        before = state;
    }
}

/// The top of a wheel goes at twice the speed of its car.
fn a_wheel_does_not_fire_what_it_runs_over<R: Scalar>(dice: &mut Dice) {
    let (car, mut stage) = (Car::<R>::new(0.35, 1200.0), dice.road());
    let (speed, half) = (dice.range(5.0, 20.0), dice.range(0.02, 0.06));
    let debris = Body::dynamic(block(0.15, half, 0.15)).with_mass(real(dice.size(0.1, 20.0)));
    let debris = stage.add(debris.at(vector(0.84, half, dice.range(3.0, 4.0))));
    stage.roll(&car, -speed, speed);
    let fastest = greatest(stage.track(debris, 1.5).iter().map(|state| state.velocity.length()));
    assert!(fastest < 2.0 * speed, "{fastest} under a car at {speed}");
}

/// A lift from under the floor, or a slab from ahead or from the side, moves it as one that is awake.
fn a_sleeping_car_feels_what_meets_its_wheels<R: Scalar>(dice: &mut Dice) {
    let (car, floor, rate) = (Car::<R>::any(dice), dice.floor::<R>(), dice.rate());
    let (r, way) = (car.radius, dice.choose([Vec3::X, Vec3::Y, Vec3::Z]));
    let [asleep, awake] = [true, false].map(|sleeps| {
        let mut stage = Stage::on(floor.clone()).at_rate(rate).with_sleep();
        let id = car.add(&mut stage, car.body().with_never_sleep(!sleeps));
        stage.drive(id, 0.0, 1.0, 0.0);
        assert_eq!(stage.after(id, 2.0).is_asleep, sleeps);
        // From the side it reaches over the hubs, or the wheels might ride up on it.
        let centre = Vec3::Y * ((0.5 + 0.5 * way.x) * r)
            - way * if way.y > 0.0 { 1.5 * r } else { 12.0 * r };
        let slab = Body::kinematic(block(6.0 * r, 0.5 * r, 6.0 * r)).at(centre.map(real));
        stage.add(slab.with_velocity((way * r).map(real)));
        stage.after(id, if way.y > 0.0 { 0.9 } else { 4.0 }).position
    });
    assert!(awake.distance(Vec3::Y * car.height()) > 0.2 * r, "{awake}");
    assert!((asleep - awake).dot(way).abs() < 0.05 * r, "{asleep} against {awake}");
}

/// One that a velocity, `move_to`, a motor or a belt moves, after the car has fallen asleep on it.
fn a_car_rides_a_deck<R: Scalar>(dice: &mut Dice) {
    let (car, kind) = (Car::<R>::any(dice), dice.count(0, 3));
    let (mut stage, slab) =
        (Stage::<R>::new(G).at_rate(dice.rate()).with_sleep(), block(60.0, 0.5, 60.0));
    let (way, pull) = (dice.direction().with(1, 0.0).normalize_or(Vec3::X), dice.range(0.5, 3.0));
    let deck = if kind == 2 {
        Body::dynamic(slab).with_mass(real(car.mass))
    } else {
        Body::kinematic(slab)
    };
    let (below, deck) = (vector(0.0, -0.5, 0.0), stage.add(deck.at(vector(0.0, -0.5, 0.0))));
    let motor =
        |speed| Freedom::FREE.with_motor(Target::Velocity(real(speed)), real(100.0 * car.mass));
    let post = stage.add(Body::stationary(ball(0.1)).at(vector(0.0, -5.0, 0.0)));
    let slider = Joint::slider([post, deck], below, way.map(real), motor(0.0));
    let slider = (kind == 2).then(|| stage.0.add_joint(slider).unwrap());
    let id = car.add(&mut stage, car.body());
    stage.drive(id, 0.0, 1.0, 0.0);
    assert!(stage.after(id, 2.0).is_asleep);

    let (mut gone, step) = (0.0, 1.0 / stage.rate());
    for time in (1..=5 * stage.rate() as u32).map(|count| f64::from(count) * step) {
        let speed = pull * time.min(2.0);
        gone += speed * step;
        let (world, velocity) = (&mut stage.0, (way * speed).map(real));
        let belt = Material::default().with_surface_velocity(velocity);
        match (kind, slider) {
            (0, _) => world.set_velocity(deck, velocity),
            (1, _) => world.move_to(deck, Pose::from_position((way * gone).map(real) + below)),
            (_, Some(id)) => {
                world.update_joint(id, |joint| joint.kind = instep::JointKind::Slider(motor(speed)))
            }
            _ => world.update_collider(deck.collider(0), |collider| collider.material = belt),
        }
        .and_then(|()| world.step())
        .unwrap();
    }
    let end = stage.state(id);
    // A tyre creeps by its slip, and so not at all once it goes with its ground.
    assert!(
        end.position.with(1, 0.0).distance(way * gone) < 0.05,
        "{end:?} against {}",
        way * gone
    );
    assert!(end.velocity.distance(way * (2.0 * pull)) < 0.01, "{end:?}");
    if kind != 3 {
        let under = wide(stage.0.body(deck).unwrap().velocity_at(end.position.map(real)));
        assert!(under.distance(way * (2.0 * pull)) < 0.01, "{under}");
    }
}

/// The deck lies on ice.
fn a_car_and_a_loose_deck_keep_their_momentum<R: Scalar>(dice: &mut Dice) {
    let (car, ratio) = (Car::<R>::any(dice).ideal(), dice.size(0.1, 10.0));
    let mut stage =
        Stage::<R>::on(block(400.0, 1.0, 400.0).at(vector(0.0, -1.5, 0.0)).with_friction(R::ZERO))
            .at_rate(dice.rate());
    let deck = Body::dynamic(block(30.0 * car.radius, 0.25, 30.0 * car.radius))
        .with_mass(real(ratio * car.mass));
    let deck = stage.add(deck.at(vector(0.0, -0.25, 0.0)));
    let id = car.add(&mut stage, car.body());
    stage.after(id, 1.0);
    stage.drive(id, 0.3 * ratio.min(1.0) * car.radius.sqrt(), 0.0, dice.range(-1.0, 1.0));
    assert!(
        stage.after(id, 2.0).velocity.length() > 0.0 && stage.state(deck).velocity.length() > 0.001
    );
    assert!(
        stage.momentum().with(1, 0.0).length() < 0.01 * stage.gross_momentum(),
        "{}",
        stage.momentum()
    );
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
        stage.drive(
            id,
            dice.range(-1.0, 1.0),
            dice.range(-1.0, 1.0).max(0.0),
            dice.range(-1.0, 1.0),
        );
        let end = stage.after(id, 10.0 / stage.rate());
        assert!(end.position.is_finite() && end.velocity.length() < 1001.0, "{end:?}");
        assert!(stage.of_wheels(id, |wheel| wheel.spin()).iter().all(|spin| spin.is_finite()));
    }
}
