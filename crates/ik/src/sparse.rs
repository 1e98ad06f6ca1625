//! Products that skip zeros.
//!
//! Nearly every axis, offset and twist in a robot lies along X, Y or Z. Without a floating-point
//! unit, finding that out costs far less than the products that it saves.

use instep_math::{Pose, Quat, Real, Vec3, Wide};

/// `parent * child`.
pub(crate) fn place<R: Real>(parent: &Pose<R>, child: &Pose<R>) -> Pose<R> {
    let position = parent.position + rotate(parent.rotation, child.position);
    Pose::new(position, compose(parent.rotation, child.rotation))
}

/// `rotation * vector`.
#[inline]
pub(crate) fn rotate<R: Real>(rotation: Quat<R>, vector: Vec3<R>) -> Vec3<R> {
    let Some((axis, length)) = principal(vector) else { return rotation * vector };
    if length == R::ZERO {
        return Vec3::ZERO;
    }
    // A column of the rotation's matrix.
    let (Vec3 { x, y, z }, w) = (lead_with(axis, rotation.xyz()), rotation.w);
    let halves = Vec3::new(
        R::HALF - (y.wide_mul(y) + z.wide_mul(z)).narrow(),
        (x.wide_mul(y) + z.wide_mul(w)).narrow(),
        (x.wide_mul(z) - y.wide_mul(w)).narrow(),
    );
    let column = lead_with(3 - axis, halves + halves);
    if length == R::ONE { column } else { column * length }
}

/// `first * second`.
#[inline]
pub(crate) fn compose<R: Real>(first: Quat<R>, second: Quat<R>) -> Quat<R> {
    if first == Quat::IDENTITY {
        return second;
    } else if second == Quat::IDENTITY {
        return first;
    }
    let Some((axis, sine)) = principal(second.xyz()) else { return first * second };
    let mix = |a: R, b: R| (a.wide_mul(second.w) + b.wide_mul(sine)).narrow();
    let (Vec3 { x, y, z }, w) = (lead_with(axis, first.xyz()), first.w);
    Quat::from_parts(lead_with(3 - axis, Vec3::new(mix(x, w), mix(y, z), mix(z, -y))), mix(w, -x))
}

/// `vector * factor`. A float takes the plain product, which is as cheap and keeps a zero's sign.
#[inline]
pub(crate) fn scale<R: Real>(vector: Vec3<R>, factor: R) -> Vec3<R> {
    match principal(vector).filter(|_| R::IS_FIXED) {
        Some((axis, length)) => {
            let length = if length == R::ONE { factor } else { length * factor };
            lead_with(3 - axis, Vec3::new(length, R::ZERO, R::ZERO))
        }
        None => vector * factor,
    }
}

/// `Quat::from_axis_angle(axis, angle)`.
#[inline]
pub(crate) fn turn<R: Real>(axis: Vec3<R>, angle: R) -> Quat<R> {
    let (sine, cosine) = angle.scale_pow2(-1).sin_cos();
    Quat::from_parts(scale(axis, sine), cosine)
}

/// The axis that a vector lies along, if any, and its component there.
#[inline]
fn principal<R: Real>(Vec3 { x, y, z }: Vec3<R>) -> Option<(usize, R)> {
    match [x == R::ZERO, y == R::ZERO, z == R::ZERO] {
        [true, true, _] => Some((2, z)),
        [true, _, true] => Some((1, y)),
        [_, true, true] => Some((0, x)),
        _ => None,
    }
}

/// Cycles the components so that one comes first, which keeps the axes right-handed.
#[inline]
fn lead_with<R: Real>(axis: usize, vector: Vec3<R>) -> Vec3<R> {
    match axis {
        1 => Vec3::new(vector.y, vector.z, vector.x),
        2 => Vec3::new(vector.z, vector.x, vector.y),
        _ => vector,
    }
}
