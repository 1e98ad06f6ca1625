//! Energy and momentum, between soft bodies and rigid ones.

use std::f64::consts::PI;

use instep::math::Quat;
use instep::shapes::Shape;
use instep::soft::Elements;
use instep::{Body, Joint, Material};

use super::*;

laws! {
    nothing_gains_energy_in_a_heap,
    a_crate_does_not_bounce_on_rugs,
    a_trampoline_holds_a_heavy_load_and_gives_back_no_more,
    a_rope_runs_freely_over_a_smooth_pulley,
    what_hangs_from_a_rope_gains_no_energy,
    a_collision_keeps_momentum_and_gains_no_energy,
    a_spinning_body_keeps_its_angular_momentum,
    nothing_in_the_envelope_overflows,
}

/// Every body starts unstrained, so none may ever have more kinetic and gravitational energy than it had.
/// The allowance is a `rise`, in metres.
#[track_caller]
fn assert_no_gain<R: Scalar>(stage: &mut Stage<R>, seconds: f64, rise: f64) {
    let (start, mass) = (
        stage.energy_with_soft(),
        stage.0.bodies().filter_map(|body| Some(body.mass()?.mass.to_f64())).sum::<f64>(),
    );
    let gain = greatest(stage.watch(seconds, Stage::energy_with_soft)) - start;
    assert!(gain <= rise * G * mass, "{gain} J gained, by {mass} kg");
}

fn lump<R: Scalar>(dice: &mut Dice, reach: f64, mass: f64) -> Body<R> {
    let material = Material::default().with_friction(real(dice.range(0.0, 1.0)));
    Body::dynamic(dice.lump::<R>(0.55 * reach).with_mass(real(mass)).with_material(material))
        .rotated(dice.rotation())
}

fn nothing_gains_energy_in_a_heap<R: Scalar>(dice: &mut Dice) {
    let (reach, mass) = (dice.size(0.1, 1.0), dice.size(0.1, 100.0));
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.rate());
    for level in 0..3 {
        let (at, mass) = (
            vector(dice.range(-0.3, 0.3) * reach, (2.2 * f64::from(level) + 1.2) * reach, 0.0),
            mass * dice.size(0.1, 10.0),
        );
        if level == 0 || dice.choose([false, true]) {
            let (shape, body) = dice.soft(reach, mass);
            let body =
                body.with_friction(real(dice.range(0.0, 1.0))).with_radius(real(0.02 * reach));
            stage.add_soft(&shape, body.at(at).rotated(dice.rotation()));
        } else {
            stage.add(lump(dice, reach, mass).at(at));
        }
    }
    // Rigid contacts overlap by as much.
    assert_no_gain(&mut stage, 2.0, 0.002);
    stage.0.soft_bodies().for_each(|soft| assert!(stage.lowest(soft.id()) > 0.0));
}

/// Nothing here is elastic through its thickness, and the light rugs must pass the whole blow to the floor.
fn a_crate_does_not_bounce_on_rugs<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.rate());
    let (speed, rugs) = (dice.size(1.0, 10.0), dice.count(1, 2));
    let falling = Body::dynamic(block::<R>(0.3, 0.2, 0.3).with_mass(real(dice.size(1.0, 1000.0))));
    let falling =
        stage.add(falling.at(vector(0.0, 0.5, 0.0)).with_velocity(vector(0.0, -speed, 0.0)));
    for level in 0..rugs {
        let rug = weighing(1.0).with_stretch_stiffness(real(dice.size(100.0, 3000.0)));
        let rug = rug.with_radius(real(0.01)).at(vector(0.03, 0.01 + 0.02 * level as f64, 0.02));
        stage.add_soft(&square(1.5, dice.count(3, 7) as u32), rug);
    }
    let rebound = greatest(stage.watch(0.7, |stage| stage.state(falling).velocity.y));
    // A hop of 13 mm, or a hundredth of the blow's energy.
    assert!(rebound < (0.1 * speed).max(0.5), "{rebound} m/s, from {speed}");
    assert!(stage.state(falling).position.y > 0.2);
}

/// The cloth is coarse, and wraps the load under thousands of times its own weight.
fn a_trampoline_holds_a_heavy_load_and_gives_back_no_more<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(G);
    let (size, mass) = (dice.range(0.1, 0.25), dice.size(5.0, 200.0));
    let body =
        weighing(dice.size(0.3, 2.0)).with_stretch_stiffness(real(dice.size(100.0, 1000.0) * mass));
    let body = body.with_friction(real(dice.choose([0.0, 0.5])));
    let cloth = stage.add_soft(&square(2.0, dice.count(6, 10) as u32), body);
    stage.pin_where(cloth, |point| point.abs().max_element() > 0.999);
    let at = vector(dice.range(-0.1, 0.1), dice.range(0.6, 2.0), dice.range(-0.1, 0.1));
    let load = Body::dynamic(super::contacts::any_solid::<R>(dice, size).with_mass(real(mass)));
    let load = stage.add(load.at(at).rotated(dice.rotation()));
    let start = stage.energy_with_soft();
    for (energy, position, lowest) in stage.watch(1.3, |stage| {
        (stage.energy_with_soft(), stage.state(load).position, stage.lowest(cloth))
    }) {
        assert!(energy - start <= 0.002 * G * mass, "{} J gained, by {mass} kg", energy - start);
        assert!(
            position.y > lowest || position.with(1, 0.0).abs().max_element() > 1.0,
            "{position:?}"
        );
    }
}

/// Atwood's machine: `a = g (m₂ - m₁) / (m₁ + m₂ + m)`, while the rope's own weight is still in balance.
fn a_rope_runs_freely_over_a_smooth_pulley<R: Scalar>(dice: &mut Dice) {
    let (radius, masses) = (dice.size(0.1, 0.4), [5.0, dice.range(6.0, 10.0)]);
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let pulley = dice
        .choose([Shape::cylinder(R::HALF, real(radius)), Shape::capsule(R::HALF, real(radius))]);
    let pulley = Body::stationary(instep::Collider::from(pulley).with_friction(R::ZERO));
    stage.add(pulley.rotated(Quat::from_rotation_x(R::FRAC_PI_2)));
    let (reach, count) = (radius + 0.02, ((3.0 + PI * radius) / dice.range(0.04, 0.08)) as u32);
    let point = |index: u32| {
        let along = (f64::from(index) / f64::from(count) - 0.5) * (3.0 + PI * reach);
        let angle = (along / reach).clamp(-PI / 2.0, PI / 2.0);
        vector(reach * angle.sin(), reach * angle.cos() - (along - angle * reach).abs(), 0.0)
    };
    let (points, edges): (Vec<_>, Vec<_>) =
        ((0..=count).map(point).collect(), (0..count).map(|index| [index, index + 1]).collect());
    let body = weighing(0.1).with_radius(real(0.02)).with_friction(R::ZERO);
    let body = body.with_stretch_stiffness(real(2e4)).with_max_substeps(256);
    let rope = stage.add_soft(&SoftShape::new(&points, Elements::Edges(&edges)).unwrap(), body);
    let weights = [(0, masses[0]), (count, masses[1])].map(|(end, mass)| {
        let weight =
            Body::dynamic(ball(0.03).with_mass(real(mass))).at(point(end) - vector(0.0, 0.03, 0.0));
        let weight = stage.add(weight);
        stage.0.pin(rope, end, Some(weight)).unwrap();
        weight
    });
    stage.watch(0.7, |_| ());
    let [light, heavy] = weights.map(|weight| stage.state(weight).position.y);
    let acceleration = G * (masses[1] - masses[0]) / (masses[0] + masses[1] + 0.1);
    assert_within((light - heavy) / 2.0, acceleration * 0.7 * 0.7 / 2.0, 0.1);
}

fn what_hangs_from_a_rope_gains_no_energy<R: Scalar>(dice: &mut Dice) {
    let (length, mass, segments) =
        (dice.size(0.3, 3.0), dice.size(0.1, 10.0), dice.count(1, 8) as u32);
    let (load, reach, end) =
        (mass * dice.size(0.03, 100.0), length * dice.size(0.05, 0.3), dice.direction() * length);
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let body =
        weighing(mass).with_stretch_stiffness(real((mass + load) * dice.size(100.0, 3000.0)));
    let rope = stage.add_soft(&SoftShape::rope(Vec3::ZERO, end.map(real), segments).unwrap(), body);
    let weight =
        stage.add(lump(dice, reach, load).at((end * (1.0 + 1.1 * reach / length)).map(real)));
    stage.0.pin(rope, 0, None).unwrap();
    stage.0.pin(rope, segments, Some(weight)).unwrap();
    // Symplectic Euler has its velocities half a substep behind its positions.
    let lag = (4.0 * G * length).sqrt() / (8.0 * stage.rate());
    assert_no_gain(&mut stage, 6.0, lag);
    let anchor = stage.soft(rope).pins().last().unwrap().anchor;
    let (errors, turns): (Vec<_>, Vec<_>) = (stage.watch(0.5, |stage| {
        let mount = wide(stage.0.body(weight).unwrap().pose().transform_point(anchor));
        (
            mount.distance(stage.points(rope)[segments as usize]),
            stage.state(weight).spin.length() / stage.rate(),
        )
    }))
    .into_iter()
    .unzip();
    // A rigid body turns once a step, about its mean axis, which is right to the first order in the angle.
    let (error, turn) = (greatest(errors), greatest(turns));
    assert!(
        error < 0.005 * length + reach * turn * turn / 2.0,
        "{error} m of {length}, at {turn} rad a step"
    );
}

fn a_collision_keeps_momentum_and_gains_no_energy<R: Scalar>(dice: &mut Dice) {
    let (reach, mass, speed) = (dice.size(0.2, 1.0), dice.size(0.1, 100.0), dice.size(1.0, 10.0));
    let mut stage = Stage::<R>::new(0.0).at_rate(dice.rate());
    let (shape, body) = dice.soft(reach, mass);
    let target =
        stage.add_soft(&shape, body.rotated(dice.rotation()).with_radius(real(0.02 * reach)));
    let (way, other) = (dice.direction(), mass * dice.size(0.01, 100.0));
    let (at, velocity) = ((way * (-2.2 * reach)).map(real), (way * speed).map(real));
    match dice.count(0, 2) {
        0 => {
            _ = stage.add_soft(
                &cube(0.55 * reach, 2),
                weighing(other)
                    .with_youngs_modulus(real(other * 1e3 / reach))
                    .at(at)
                    .with_velocity(velocity),
            )
        }
        1 => _ = stage.add(lump(dice, reach, other).at(at).with_velocity(velocity)),
        _ => {
            let [a, b] = [1, 2].map(|place| {
                stage.add(
                    lump(dice, reach, other / 2.0)
                        .at(at * real::<R>(place.into()))
                        .with_velocity(velocity),
                )
            });
            stage.0.add_joint(Joint::ball([a, b], at * real::<R>(1.5))).unwrap();
        }
    }
    let ([linear, angular], energy) = (stage.momenta(), stage.energy_with_soft());
    let most = greatest(stage.watch(2.5 * reach / speed + 0.3, Stage::energy_with_soft));
    let ([after, turning], passed) =
        (stage.momenta(), stage.state(target).velocity.length() * mass);
    assert!(passed > 0.05 * speed * mass.min(other), "they have hardly met");
    assert!(most <= 1.001 * energy, "{most} J, from {energy}");
    assert!(
        after.distance(linear) <= 0.002 * passed,
        "{} N s lost, of {passed}",
        after.distance(linear)
    );
    // A contact keeps its arm for a step, in which it may slide by a step's travel.
    let allowed = passed * (0.01 * reach + speed / stage.rate());
    assert!(
        turning.distance(angular) <= allowed,
        "{} N m s lost, of {allowed}",
        turning.distance(angular)
    );
}

fn a_spinning_body_keeps_its_angular_momentum<R: Scalar>(dice: &mut Dice) {
    let (reach, mass, spin) =
        (dice.size(0.05, 2.0), dice.size(0.01, 1000.0), dice.direction() * dice.size(1.0, 5.0));
    let mut stage = Stage::<R>::new(0.0).at_rate(dice.rate());
    let (shape, body) = dice.soft(reach, mass);
    let id = stage.add_soft(&shape, body.with_internal_damping(real(dice.choose([0.0, 1e-4]))));
    for (point, particle) in stage.points(id).into_iter().zip(0..) {
        let velocity = (spin.cross(point) / reach + dice.direction() * 0.3).map(real);
        stage.0.set_particle(id, particle, point.map(real), velocity).unwrap();
    }
    let [linear, angular] = stage.momenta();
    stage.watch(1.0, |_| ());
    let [after, turning] = stage.momenta();
    assert!(after.distance(linear) <= 1e-3 * mass, "{after:?}, from {linear:?}");
    assert!(
        turning.distance(angular) <= 0.005 * mass * reach * spin.length(),
        "{turning:?}, from {angular:?}"
    );
}

/// The tests trap any overflow of a `Fixed`, and of a lane when there is one lane.
fn nothing_in_the_envelope_overflows<R: Scalar>(dice: &mut Dice) {
    let reach = dice.size(0.005, 120.0);
    let mut stage = Stage::<R>::on(dice.floor()).at_rate(dice.size(10.0, 2000.0) as u32);
    stage
        .0
        .update_settings(|settings| settings.lane_width = instep::solver::LaneWidth::One)
        .unwrap();
    let rigid = lump(dice, reach.max(0.01), 1.0).with_mass(real(dice.size(2e-4, 1e9)));
    let rigid = stage.add(
        rigid
            .at(vector(0.0, 3.0 * reach, 0.0))
            .with_velocity((dice.direction() * dice.size(1.0, 999.0)).map(real)),
    );
    for level in [1.0, 2.0] {
        let (shape, _) = dice.soft::<R>(reach, 1.0);
        let mut body = weighing(dice.size(2e-4, 1e9))
            .with_velocity((dice.direction() * dice.size(0.1, 999.0)).map(real));
        let own = &mut body.properties;
        (own.stretch_stiffness, own.youngs_modulus) =
            (real(dice.size(0.002, 1e9)), real(dice.size(1.0, 1e9)));
        (own.bending_stiffness, own.internal_damping) =
            (real(dice.size(1e-9, 1e9)), real(dice.size(1e-6, 1.0)));
        (own.poisson_ratio, own.max_substeps) =
            (real(0.5 - dice.size(1e-6, 0.5)), dice.count(1, 24) as u32);
        (own.radius, own.friction) = (real(dice.size(2e-4, 10.0)), real(dice.size(0.01, 10.0)));
        (own.wind, own.air_density) = (
            Some((dice.direction() * dice.size(0.1, 999.0)).map(real)),
            real(dice.size(1e-6, 2e4)),
        );
        (own.tear_strain, own.self_contact) =
            (dice.choose([None, Some(R::TWO)]), dice.choose([false, true]));
        own.pressure = if shape.shape().is_closed() { real(dice.size(1.0, 1e9)) } else { R::ZERO };
        let id = stage
            .add_soft(&shape, body.at(vector(0.0, level * reach, 0.0)).rotated(dice.rotation()));
        stage.0.pin(id, 0, dice.choose([None, Some(rigid)])).unwrap();
    }
    (0..12).for_each(|_| stage.0.step().unwrap());
    assert!(
        stage
            .0
            .soft_bodies()
            .flat_map(|soft| soft.positions().chain(soft.velocities()))
            .all(Vec3::is_finite)
    );
    super::super::terrain::decoded(&stage);
}
