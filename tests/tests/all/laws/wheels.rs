//! What a car's wheels meet: gaps, kerbs, litter and decks.

use instep::math::{Pose, Vec3};
use instep::shapes::Geometry;
use instep::{Body, Collider, Freedom, Joint, Material, Scalar, Target};

use super::car::Car;
use super::dice::Dice;
use super::stage::*;

laws! {
    a_wheel_bridges_gaps_and_seams,
    a_wheel_stops_at_a_step_above_its_hub,
    a_kerb_at_speed_is_a_jolt_that_the_loads_account_for,
    a_wheel_does_not_fire_what_it_runs_over,
    a_sleeping_car_feels_what_meets_its_wheels,
    a_car_rides_a_deck,
    a_car_and_a_loose_deck_keep_their_momentum,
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
