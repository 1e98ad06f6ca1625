//! The mouse joint: a soft constraint between a point of a rigid body and a target.
//!
//! With the point's error `C`, its effective mass `M`, and the velocity `v` that it would otherwise
//! reach, the impulse of a step `h` is `-s M (v + b C)`, where `b = ω / (2ζ + hω)` and `s = a / (1 + a)`
//! for `a = hω (2ζ + hω)`. That is implicit Euler on a damped spring, and so is stable at any rate.

use std::f64::consts::TAU;

use instep_interface::{BodyState, Number, Push, Settings};
use instep_math::{Quat, Vec3};

use super::{numbers, vector};

/// `ω`, in rad/s. A body that is held by its centre hangs `g / ω²`, or 1 cm, below its target.
const STIFFNESS: f64 = 5.0 * TAU;
/// `ζ`: it does not overshoot.
const DAMPING_RATIO: f64 = 1.0;
/// In m/s². A far target pulls no harder than this, or it would press a body through walls.
const MAX_ACCELERATION: f64 = 200.0;
/// In m/s. Nor does it pull any faster.
const MAX_SPEED: f64 = 20.0;
/// Per second. Nothing else would stop a body from swinging about the point.
const SWING_DAMPING: f64 = 5.0;

/// What to do to a body before a step, unless it is no longer dynamic. `local` is in its frame.
pub(super) fn pull(
    body: &BodyState,
    local: Vec3<f64>,
    target: Vec3<f64>,
    settings: &Settings,
) -> Option<[Push; 3]> {
    let (properties, pose, h) = (body.mass?, body.pose.to_f64(), 1.0 / f64::from(settings.rate));
    let (point, spin) = (pose.transform_point(local), vector(body.angular_velocity));
    let arm = point - vector(body.centre_of_mass);
    let gravity = vector(settings.gravity) * body.gravity_scale.to_f64();
    let velocity = vector(body.velocity) + spin.cross(arm) + gravity * h;

    let damping = 2.0 * DAMPING_RATIO + h * STIFFNESS;
    let wanted = ((target - point) * (STIFFNESS / damping)).clamp_length_max(MAX_SPEED);
    let a = h * STIFFNESS * damping;
    let acceleration = (wanted - velocity) * (a / (1.0 + a) / h);

    // How the point accelerates for each unit by which the centre does: `m M⁻¹`, column by column.
    let axes = pose.rotation * Quat::from_array(properties.axes.map(Number::to_f64));
    let radii = vector(properties.radii);
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|push| {
        let turn = axes.inverse_mul_vec3(arm.cross(push)).zip_map(radii, |it, r| it / (r * r));
        push + axes.mul_vec3(turn).cross(arm)
    });
    // Cramer's rule. No eigenvalue is below 1, so nor is the determinant.
    let minors = [y.cross(z), z.cross(x), x.cross(y)].map(|row| row.dot(acceleration));
    let of_centre = Vec3::from_array(minors) / x.dot(y.cross(z));

    let force = of_centre.clamp_length_max(MAX_ACCELERATION) * properties.mass.to_f64();
    let braking = spin * (-SWING_DAMPING / (1.0 + h * SWING_DAMPING));
    Some([
        Push::ForceAt(numbers(force), numbers(point)),
        // Together these slow a turn about the point, and leave the point's own motion alone.
        Push::AngularAcceleration(numbers(braking)),
        Push::Acceleration(numbers(arm.cross(braking))),
    ])
}
