//! Sweeps over the scalars and the geometry built on them. A step is one magnitude.

use instep_math::{Mat3, Pose, Quat, Real, Rng, Vec3, Wide, lit};

use super::{Case, assert_near, cases};
use crate::Trace;

pub(super) const CASES: &[Case] =
    cases![arithmetic, roots, trigonometry, exponentials, rotations, matrices];

/// A value of either sign below `2^power`, with every bit of the scalar in use.
fn draw<R: Real>(rng: &mut Rng, power: i32) -> R {
    let [high, middle, low] = [(); 3].map(|()| rng.unit::<R>());
    let value = high.scale_pow2(power) + middle.scale_pow2(power - 24) + low.scale_pow2(power - 48);
    if rng.below(2) == 0 { value } else { -value }
}

/// Calls `check` with 32 values of each magnitude.
fn sweep<R: Real>(
    trace: &mut Trace,
    powers: core::ops::Range<i32>,
    check: fn(&mut Trace, &mut Rng, R),
) {
    let mut rng = Rng::new(1);
    for power in powers {
        for _ in 0..32 {
            let value = draw(&mut rng, power);
            check(trace, &mut rng, value);
        }
        trace.step(&power);
    }
}

/// A few roundings of a value of this size.
fn roundings<R: Real>(size: R) -> R {
    (size.abs() + R::ONE) * (R::EPSILON * lit!(32))
}

fn arithmetic<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, -32..31, |trace, rng, a| {
        let power = rng.below(63) as i32 - 32;
        let (b, unit): (R, R) = (draw(rng, power), draw(rng, 0));
        trace.add(&[a + b, a - b, a * unit, a.mul_toward_zero(unit), a.floor(), a.round()]);
        trace.add(&[a.saturating_mul(b), a.saturating_div(b), a.mul_div(unit, b)]);
        trace.add(&(a.wide_mul(unit).ratio(b.wide_mul(a)), a.checked_mul(b), a.exponent()));
        let divisor = b.abs() + R::ONE;
        assert_near(a / divisor * divisor, a, roundings(a) + roundings(b));
    });
}

fn roots<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, -32..31, |trace, rng, value| {
        let (root, vector) = (value.abs().sqrt(), Vec3::new(value, draw(rng, 0), value * R::HALF));
        trace.add(&[root, value.inv_sqrt(), vector.length(), value.wide_mul(value).inv_sqrt()]);
        trace.add(&vector.try_normalize());
        assert_near(root * root, value.abs(), roundings(value));
    });
}

fn trigonometry<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, -20..31, |trace, rng, angle| {
        let (sine, cosine) = angle.sin_cos();
        let wrapped = sine.atan2(cosine);
        trace.add(&[sine, cosine, angle.tan(), wrapped, sine.asin(), sine.acos()]);
        trace.add(&angle.atan2(draw(rng, 8)));
        assert_near(sine * sine + cosine * cosine, R::ONE, roundings(R::ZERO));
        assert_near(wrapped.sin(), sine, roundings(R::ZERO));
    });
}

fn exponentials<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, -32..30, |trace, _, value| {
        let logarithm = (value.abs() + R::EPSILON).ln();
        trace.add(&[value.exp(), logarithm]);
        assert_near(logarithm.exp(), value.abs(), roundings(value));
    });
}

fn rotations<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, -12..2, |trace, rng, angle| {
        let (axis, frame) = (rng.direction(), Pose::new(rng.in_cube(R::TWO), rng.rotation()));
        let turn = Quat::from_scaled_axis(axis * angle);
        let turned = frame * Pose::from_rotation(turn);
        let back = Quat::from_mat3(&Mat3::from_quat(frame.inv_mul(&turned).rotation));
        trace.add(&(turned, back.to_scaled_axis(), frame.rotation.slerp(turn, rng.unit())));
        trace.add(&Quat::from_rotation_arc(axis, frame.rotation * axis).renormalize());
        assert_near(back.to_scaled_axis().dot(axis), angle, roundings(angle));
    });
}

fn matrices<R: Real>(trace: &mut Trace) {
    sweep::<R>(trace, 0..6, |trace, rng, spread| {
        let moments = Vec3::new(R::ONE, R::TWO, spread.abs() + R::ONE);
        let axes = Mat3::from_quat(rng.rotation());
        let inertia = axes * Mat3::from_diagonal(moments) * axes.transpose();
        let (found, rotation) = inertia.symmetric_eigen();
        trace.add(&(found, rotation, inertia.try_inverse()));
        assert_near(found.max_element(), moments.max_element(), roundings(moments.z));
    });
}
