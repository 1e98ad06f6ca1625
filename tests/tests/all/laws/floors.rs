//! What rests, rolls, rocks and spins on a floor.

use std::f64::consts::FRAC_PI_2;

use instep::math::{Pose, Quat, Vec2, Vec3};
use instep::shapes::{Geometry, MassProperties, Shape};
use instep::{Body, BodyKind, Collider, Freedom, Joint, Locks, Mass, Scalar};

use super::dice::Dice;
use super::stage::*;

laws! {
    a_weighted_toy_rocks_no_wider,
    nothing_is_pressed_through_a_thin_floor,
    a_tabletop_stack_stands,
    a_top_of_any_size_stays_up,
    a_level_field_has_no_seams,
    a_crate_keeps_its_place_on_a_turntable,
    flat_games_ignore_depth,
    what_is_mounted_into_a_floor_moves_freely,
    a_lug_stops_a_shaft_of_any_length,
}

fn a_weighted_toy_rocks_no_wider<R: Scalar>(dice: &mut Dice) {
    let (radius, tilt) = (dice.size(0.02, 1.0), dice.range(0.1, 0.6));
    let log = drum(radius, radius).rotated(Quat::from_rotation_x(real(FRAC_PI_2)));
    let shape = if dice.choose([false, true]) { ball(radius) } else { log };
    let mut toy = Body::dynamic(shape.with_friction(R::ONE)).at(vector(0.0, radius, 0.0));
    toy.mass = Mass::Explicit(MassProperties {
        mass: real(4.0),
        centre: vector(0.0, -radius * dice.range(0.1, 0.5), 0.0),
        axes: Quat::IDENTITY,
        radii: Vec3::splat(real(radius * dice.range(0.4, 0.6))),
    });
    let mut stage = Stage::<R>::on(dice.floor().with_friction(R::ONE));
    let toy = stage.add(toy.rotated(Quat::from_rotation_z(real(tilt))));
    let widest = greatest(stage.track(toy, 10.0).iter().map(|state| state.up.y.min(1.0).acos()));
    assert!(widest <= 1.05 * tilt, "{widest} from {tilt}");
}

/// By a heavy crate, by a press that comes right down to the floor, or by a deck of cards.
fn nothing_is_pressed_through_a_thin_floor<R: Scalar>(dice: &mut Dice) {
    let (size, mut stage) = (dice.size(0.01, 0.3), Stage::<R>::on(dice.thin_floor()));
    let (lump, slab) = (dice.lump(size), block(2.0 * size, 2.0 * size, 2.0 * size));
    let lump = Body::dynamic(lump).with_mass(R::ONE).at(vector(0.0, size, 0.0));
    let lowest = match dice.count(0, 2) {
        0 => {
            let weight = Body::dynamic(slab).with_mass(real(dice.size(30.0, 1000.0)));
            stage.add(weight.at(vector(0.0, 4.0 * size + dice.range(0.0, 2.0), 0.0)));
            lump
        }
        1 => {
            let press = Body::kinematic(slab).at(vector(0.0, 4.0 * size, 0.0));
            stage.add(press.with_velocity(vector(0.0, -size, 0.0)));
            lump
        }
        _ => {
            let card = |place| {
                Body::dynamic(block(0.04, 0.0006, 0.03)).at(vector(
                    0.0,
                    0.0006 + 0.0012 * place as f64,
                    0.0,
                ))
            };
            (1..dice.count(5, 20)).for_each(|place| _ = stage.add(card(place)));
            card(0)
        }
    };
    let lowest = stage.add(lowest);
    assert!(stage.track(lowest, 2.0).iter().all(|state| state.position.y > 0.0));
}

fn a_tabletop_stack_stands<R: Scalar>(dice: &mut Dice) {
    let half = dice.range(0.015, 0.04);
    let thick = half * dice.range(0.1, 0.4);
    let chip =
        if dice.choose([false, true]) { block(half, thick, half) } else { drum(thick, half) };
    let (mut stage, count) = (Stage::<R>::on(dice.floor()), (3.0 * half / thick).min(20.0) as u32);
    let stack = (0..count).map(|place| {
        let at = vector(half * dice.range(-0.05, 0.05), thick * f64::from(2 * place + 1), 0.0);
        stage.add(Body::dynamic(chip.clone()).at(at))
    });
    let top = stack.last().unwrap();
    let start = stage.state(top).position;
    let Vec3 { x, y, z } = stage.after(top, 2.0).position - start;
    assert!(y.abs() <= 0.05 * start.y && x.hypot(z) <= 0.25 * half, "{x}, {y}, {z}");
}

/// A disc on a pin. Its spin goes as `1 / sqrt(size)`, so that all sizes are alike but for the step.
fn a_top_of_any_size_stays_up<R: Scalar>(dice: &mut Dice) {
    let size = dice.size(0.01, 0.3);
    let (spin, middle) =
        (dice.range(15.0, 50.0) / size.sqrt(), Pose::from_position(vector(0.0, 0.8 * size, 0.0)));
    let disc = Shape::cylinder(real(0.15 * size), real(size));
    let pin = Shape::capsule(real(0.7 * size), real(0.1 * size));
    let top = Geometry::compound(vec![(middle, disc.into()), (middle, pin.into())]).unwrap();
    let (mut stage, tilt) = (Stage::<R>::on(dice.floor()), Quat::from_rotation_z(real(0.15)));
    let top = Body::dynamic(top).at(vector(0.0, 0.002 * size, 0.0)).rotated(tilt);
    let top = stage.add(top.with_angular_velocity(tilt * vector(0.0, spin, 0.0)));
    let end = stage.after(top, 3.0);
    assert!(end.up.y > 0.25_f64.cos(), "{end:?}");
    assert_within(end.spin.length(), spin, 0.03);
}

fn a_level_field_has_no_seams<R: Scalar>(dice: &mut Dice) {
    let (radius, speed, cell) = (dice.size(0.15, 0.5), dice.size(3.0, 30.0), dice.size(0.5, 4.0));
    let heights = vec![R::ZERO; 9 * (130.0 / cell).ceil() as usize];
    let field = Geometry::height_field(heights, 9, Vec2::splat(real(cell))).unwrap();
    let shape = if dice.choose([false, true]) {
        ball(radius)
    } else {
        drum(radius * dice.range(0.4, 1.5), radius)
    };
    let (mut stage, start) = (Stage::<R>::on(Collider::new(field)), dice.range(0.0, 1.0));
    let roller = Body::dynamic(shape)
        .at(vector(start, radius, -61.0))
        .rotated(Quat::from_rotation_z(real(FRAC_PI_2)));
    let roller = roller.with_velocity(vector(0.0, 0.0, speed)).with_angular_velocity(vector(
        speed / radius,
        0.0,
        0.0,
    ));
    let roller = stage.add(roller);
    for state in stage.track(roller, 4.0) {
        assert!(
            state.position.y < radius + 0.002 && (state.position.x - start).abs() < 0.05,
            "{state:?}"
        );
    }
}

/// It needs at most half of its friction to go round.
fn a_crate_keeps_its_place_on_a_turntable<R: Scalar>(dice: &mut Dice) {
    let (radius, mut stage) = (dice.range(0.5, 4.0), Stage::<R>::new(G));
    let spin = vector(0.0, (dice.range(0.05, 0.25) * G / radius).sqrt(), 0.0);
    stage.add(
        Body::kinematic(drum(0.1, 5.0)).at(vector(0.0, -0.1, 0.0)).with_angular_velocity(spin),
    );
    let at = vector(radius, 0.2, 0.0);
    let load = Body::dynamic(block(0.2, 0.2, 0.2)).at(at).with_velocity(spin.cross(at));
    let load = stage.add(load.with_angular_velocity(spin));
    let Vec3 { x, z, .. } = stage.after(load, 10.0).position;
    assert_within(x.hypot(z), radius, 0.01);
}

/// Boxes and discs start in each other, and must part within the plane.
fn flat_games_ignore_depth<R: Scalar>(dice: &mut Dice) {
    let (depth, mut stage) = (dice.size(0.005, 0.5), Stage::<R>::new(0.0));
    let disc = drum(depth, 0.5).rotated(Quat::from_rotation_x(real(FRAC_PI_2)));
    let [a, b] = [0.0, dice.range(0.2, 0.8)].map(|x| {
        let shape = if dice.choose([false, true]) { block(0.5, 0.5, depth) } else { disc.clone() };
        let body = Body::dynamic(shape).rotated(Quat::from_rotation_z(real(dice.range(0.0, 1.0))));
        stage.add(body.at(vector(x, dice.range(0.0, 0.1), 0.0)).with_locks(Locks::PLANE_XY))
    });
    assert!(stage.after(a, 2.0).position.distance(stage.state(b).position) > 0.99);
}

/// Its joint bears its weight, and cannot lift it out, so the floor has no load to rub with.
fn what_is_mounted_into_a_floor_moves_freely<R: Scalar>(dice: &mut Dice) {
    let (size, mut stage) = (dice.size(0.02, 1.0), Stage::<R>::on(dice.floor()));
    let (centre, turns) =
        (vector(0.0, size * (1.0 - dice.size(1e-5, 0.1)), 0.0), dice.choose([false, true]));
    let (post, lump) =
        (stage.add(Body::new(BodyKind::Static)), Body::dynamic(dice.lump(size)).at(centre));
    let (lump, joint) = match turns {
        true => (lump.with_angular_velocity(Vec3::Y), Joint::hinge as fn(_, _, _, _) -> _),
        false => (lump.with_velocity(Vec3::X), Joint::slider as fn(_, _, _, _) -> _),
    };
    let lump = stage.add(lump);
    let axis = if turns { Vec3::Y } else { Vec3::X };
    let joint = stage.0.add_joint(joint([post, lump], centre, axis, Freedom::FREE)).unwrap();
    stage.track(lump, 1.0);
    let speed = stage.0.joint(joint).unwrap().speed().to_f64();
    assert!((speed - 1.0).abs() < 1e-3, "{speed}");
}

/// The lug is far along the axis from the shaft's centre, and near to that axis.
fn a_lug_stops_a_shaft_of_any_length<R: Scalar>(dice: &mut Dice) {
    let (length, lever) = (dice.size(1.0, 30.0), dice.size(0.025, 0.05));
    let mut stage = Stage::<R>::new(0.0);
    let stop = block(lever / 2.0, lever, lever / 2.0);
    stage.add(Body::stationary(stop).at(vector(lever, length, -0.75 * lever)));
    let lug = ball(lever / 4.0).at(vector(lever, length, 0.0));
    let mut shaft = Body::dynamic(lug).with_angular_velocity(Vec3::Y);
    shaft.mass = Mass::Explicit(MassProperties {
        mass: R::ONE,
        centre: Vec3::ZERO,
        axes: Quat::IDENTITY,
        radii: vector(length / 2.0, lever, length / 2.0),
    });
    let (post, shaft) = (stage.add(Body::new(BodyKind::Static)), stage.add(shaft));
    let joint = Joint::hinge([post, shaft], Vec3::ZERO, Vec3::Y, Freedom::FREE);
    let joint = stage.0.add_joint(joint).unwrap();
    let angle = greatest(stage.watch(1.0, |it| it.0.joint(joint).unwrap().position().to_f64()));
    // Any further, and the lug's centre would be in the stop.
    assert!(angle < 0.25, "{angle}");
}
