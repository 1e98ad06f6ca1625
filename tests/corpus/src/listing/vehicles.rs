//! Vehicles and their wheels.

use instep::math::Real;
use instep::{Scalar, VehicleRef, Wheel, WheelRef};

use super::{DERIVED, ground, list, maybe, vector, words};

pub(super) fn vehicle<R: Scalar>(vehicle: VehicleRef<'_, R>) -> Vec<String> {
    let (id, it) = (vehicle.body().id(), vehicle.definition());
    let mut lines = vec![words!(
        "vehicle",
        id,
        "controls",
        list([it.throttle, it.brake, it.handbrake, it.steer]),
        "axes",
        vector(it.forward),
        vector(it.up),
        "lock",
        it.max_steer,
        "torques",
        maybe(it.engine_torque),
        maybe(it.brake_torque),
        "top speed",
        it.top_speed,
        "differential",
        it.differential_lock,
    )];
    for (wheel, number) in vehicle.wheels().zip(0..) {
        let name = words!("wheel", number, "of", id);
        lines.push(words!(name, definition(wheel.definition())));
        lines.extend(state(&name, wheel));
    }
    lines
}

fn definition<R: Real>(wheel: Wheel<R>) -> String {
    words!(
        "at",
        vector(wheel.position),
        "size",
        wheel.radius,
        wheel.width,
        "inertia",
        maybe(wheel.inertia),
        "suspension",
        list([wheel.travel, wheel.frequency, wheel.damping_ratio, wheel.anti_roll]),
        "shares",
        list([wheel.steering, wheel.drive, wheel.brake, wheel.handbrake]),
        "tyre",
        wheel.tyre.friction,
        wheel.tyre.rolling_resistance,
        list(wheel.tyre.longitudinal.map(list)),
        list(wheel.tyre.lateral.map(list)),
    )
}

/// Angles and forces are worked out from what is stored, so another version owes only their first digits.
fn state<R: Scalar>(name: &str, wheel: WheelRef<'_, R>) -> [String; 2] {
    let angles = [wheel.steering(), wheel.slip_angle()];
    let forces = [wheel.load(), wheel.longitudinal_force(), wheel.lateral_force()];
    let stated = words!(
        name,
        "compression",
        wheel.compression(),
        "spin",
        wheel.spin(),
        wheel.angle(),
        "slip",
        wheel.slip_ratio(),
        "milliradians",
        list(angles.map(|angle| (angle.to_f64() * 1000.0).round() as i64)),
        "newtons",
        list(forces.map(|force| force.to_f64().round() as i64)),
        "on",
        maybe(wheel.ground().map(ground)),
    );
    [stated, format!("{DERIVED}{} {}", list(angles), list(forces))]
}
