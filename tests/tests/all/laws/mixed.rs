//! Laws of any scene: every kind of shape, some of them joined, thrown at each other.

use instep::math::{Pose, Quat, Vec3};
use instep::shapes::{Geometry, Shape};
use instep::{Body, BodyId, Collider, Freedom, Joint, Scalar};

use super::dice::Dice;
use super::stage::*;

laws! {
    no_energy_is_gained,
    momentum_is_kept,
    a_turned_or_mirrored_collision_ends_alike,
}

/// Any kind of solid, no more than `size` from its origin. Each is its own mirror image across X.
fn solid<R: Scalar>(dice: &mut Dice, size: f64) -> Collider<R> {
    let [x, y, z] = [(); 3].map(|()| size * dice.size(0.1, 0.57));
    let wedge = [(1.0, -1.0, -1.0), (1.0, -1.0, 1.0), (0.5, 1.0, 0.3)];
    let wedge = wedge.map(|(a, b, c)| [vector(a * x, b * y, c * z), vector(-a * x, b * y, c * z)]);
    let lobe = |height: f64, shape: Shape<'static, R>| {
        (Pose::from_position(vector(0.0, height, 0.0)), shape.into())
    };
    match dice.count(0, 6) {
        0 => ball(x + y / 2.0),
        1 => block(x, y, z),
        2 => drum(y, x),
        3 => Shape::capsule(real(y), real(0.7 * x)).into(),
        4 => Shape::cone(real(y), real(x)).into(),
        5 => Geometry::hull(wedge.as_flattened()).unwrap().into(),
        _ => {
            let head = lobe(y / 2.0, Shape::sphere(real(x)));
            Geometry::compound(vec![head, lobe(-y / 2.0, Shape::cuboid(vector(x, y / 2.0, z)))])
                .unwrap()
                .into()
        }
    }
}

/// Fills the corners of a cube with bodies and pairs of joined bodies, all flying toward its middle.
fn throw_together<R: Scalar>(dice: &mut Dice, stage: &mut Stage<R>) {
    let (size, speed, restitution) =
        (dice.size(0.06, 1.0), dice.size(1.0, 30.0), dice.choose([0.0, 0.5, 0.9]));
    for corner in 0..8 {
        let outward = Vec3::new(1, 2, 4).map(|bit| f64::from(corner / bit % 2 * 2 - 1));
        let place = outward * (2.2 * size) + Vec3::Y * (6.0 * size);
        let velocity = (dice.direction() * 0.3 - outward / 3_f64.sqrt()) * speed;
        let mut throw = |dice: &mut Dice, place: Vec3<f64>, spin: Vec3<f64>| -> BodyId {
            let surface = solid(dice, size).with_friction(real(dice.range(0.0, 1.0)));
            let body = Body::dynamic(surface.with_restitution(real(restitution)))
                .with_mass(real(dice.size(1.0, 10.0)));
            let body =
                body.at(place.map(real)).rotated(dice.rotation()).with_velocity(velocity.map(real));
            stage.add(body.with_angular_velocity(spin.map(real)))
        };
        if dice.count(0, 2) > 0 {
            let spin = dice.direction() * dice.range(0.0, speed / size / 2.0);
            throw(dice, place, spin);
            continue;
        }
        let (arm, axis) = (dice.direction() * size, dice.direction().map(real));
        let pair = [place - arm, place + arm].map(|place| throw(dice, place, Vec3::ZERO));
        let (anchor, free) = (place.map(real), Freedom::FREE);
        let joint = match dice.count(0, 4) {
            0 => Joint::fixed(pair, anchor),
            1 => Joint::ball(pair, anchor),
            2 => Joint::hinge(pair, anchor, axis, free),
            3 => Joint::slider(
                pair,
                anchor,
                axis,
                free.with_limits(real(-size / 4.0), real(size / 4.0)),
            ),
            _ => {
                let ends = [place - arm, place + arm].map(|end| end.map(real));
                Joint::distance(pair, ends, free.with_limits(real(size), real(2.0 * size)))
            }
        };
        stage.0.add_joint(joint).unwrap();
    }
}

/// At no time does it have more than the least that it has had, but for 2% of what it began with.
fn no_energy_is_gained<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(dice.floor());
    throw_together(dice, &mut stage);
    let (start, mut least) = (stage.energy(), stage.energy());
    for (step, energy) in stage.watch(2.0, Stage::energy).into_iter().enumerate() {
        assert!(
            energy <= least + 0.02 * start,
            "{} after {} at step {step}",
            energy / start,
            least / start
        );
        least = least.min(energy);
    }
}

fn momentum_is_kept<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::new(0.0);
    throw_together(dice, &mut stage);
    let (start, gross) = (stage.momentum(), stage.gross_momentum());
    let drift = greatest(stage.watch(1.0, Stage::momentum).iter().map(|now| now.distance(start)));
    assert!(drift <= 0.002 * gross, "{}", drift / gross);
}

/// A ball's blow on a solid that is too heavy to spin round and strike again, which would be chaotic.
/// The copies also add the two in the other order.
fn a_turned_or_mirrored_collision_ends_alike<R: Scalar>(dice: &mut Dice) {
    let (size, speed, restitution) =
        (dice.size(0.06, 1.0), dice.size(1.5, 30.0), dice.choose([0.0, 0.8]));
    let (target, lie, turn) =
        (solid::<R>(dice, size), dice.0.rotation::<f64>(), dice.0.rotation::<f64>());
    let from = dice.direction();
    let (start, velocity) =
        (from * (size * dice.range(2.0, 3.0)) + dice.direction() * (0.1 * size), -from * speed);
    let outcome = |turn: Quat<f64>, mirror: f64| {
        let map = |vector: Vec3<f64>| (turn * vector.with(0, mirror * vector.x)).map(real::<R>);
        let lie = turn * Quat::from_xyzw(lie.x, mirror * lie.y, mirror * lie.z, lie.w);
        let target = Body::dynamic(target.clone()).rotated(lie.map(real)).with_mass(real(50.0));
        let shot =
            Body::dynamic(ball(size / 2.0).with_restitution(real(restitution))).with_mass(R::ONE);
        let (mut stage, order) = (Stage::<R>::new(0.0), u32::from(turn != Quat::IDENTITY));
        stage.add(target.with_index(order));
        let shot =
            stage.add(shot.at(map(start)).with_velocity(map(velocity)).with_index(1 - order));
        let track = stage.track(shot, 4.0 * size / speed + 0.05).into_iter();
        let mut velocities = track.map(|state| turn.inverse_mul_vec3(state.velocity));
        let end = velocities.find(|now| now.length() < 0.95 * speed).unwrap();
        end.with(0, mirror * end.x)
    };
    let plain = outcome(Quat::IDENTITY, 1.0);
    for copy in [outcome(turn, 1.0), outcome(turn, -1.0)] {
        assert!(copy.distance(plain) <= 0.05 * speed, "{copy} for {plain}");
    }
}
