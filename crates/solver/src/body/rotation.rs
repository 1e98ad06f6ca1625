//! Rotation without trigonometry, which firmware then need not link.

use instep_math::{Literal, Quat, Real, Vec3, lit};

use super::Mass;
use crate::tuning::SAME_RADIUS_EXPONENT;

/// A turn is small while no component reaches this, in rad.
const SMALL_TURN: Literal = Literal::new(0.25);

/// The rotation by `turn`: an axis times an angle in radians, of any size.
#[inline]
pub(crate) fn rotation_by<R: Real>(turn: Vec3<R>) -> Quat<R> {
    let small = R::of(SMALL_TURN);
    if turn.abs().max_element() < small { small_rotation(turn) } else { large_rotation(turn) }
}

#[inline]
fn small_rotation<R: Real>(turn: Vec3<R>) -> Quat<R> {
    let [sinc, cosine] = half_angle(turn.length_squared());
    Quat::from_parts(turn * sinc, cosine)
}

/// `sin(θ / 2) / θ` and `cos(θ / 2)` from `θ²`, by series that are good to 2e-8 for a small turn.
#[cfg_attr(lanes, inline(always))]
fn half_angle<R: Real>(square: R) -> [R; 2] {
    let sinc = R::HALF - square * (lit!(R, 1.0 / 48.0) - square * lit!(1.0 / 3840.0));
    let tail = lit!(R, 1.0 / 384.0) - square * lit!(1.0 / 46_080.0);
    [sinc, R::ONE - square * (lit!(R, 0.125) - square * tail)]
}

/// The sine of an angle, and one minus its cosine.
#[inline]
fn sine_and_versine<R: Real>(angle: R) -> (R, R) {
    let (sine, cosine) = if angle.abs() < R::of(SMALL_TURN) {
        let [sinc, cosine] = half_angle(angle * angle);
        (angle * sinc, cosine)
    } else {
        let half = large_rotation(Vec3::new(angle, R::ZERO, R::ZERO));
        (half.x, half.w)
    };
    (sine * cosine * R::TWO, sine * sine * R::TWO)
}

/// Halves the turn until it is small, then doubles the rotation back.
#[inline(never)]
fn large_rotation<R: Real>(turn: Vec3<R>) -> Quat<R> {
    let halvings = turn.exponent() + 3;
    (0..halvings).fold(small_rotation(turn.scale_pow2(-halvings)), |half, _| {
        let (vector, w) = (half.xyz(), half.w);
        Quat::from_parts(vector * (w + w), w * w - vector.length_squared()).renormalize()
    })
}

/// The component that is neither the least nor the greatest.
#[inline]
pub(super) fn median<R: Real>(Vec3 { x, y, z }: Vec3<R>) -> R {
    x.min(y).max(x.max(y).min(z))
}

impl<R: Real> Mass<R> {
    /// Whether every axis has the same inertia, so that spin never changes by itself.
    #[inline]
    pub(super) fn is_isotropic(&self) -> bool {
        let largest = self.radii.max_element();
        largest - self.radii.min_element() <= largest.scale_pow2(SAME_RADIUS_EXPONENT)
    }
}

/// Advances Euler's equations for a free body, `I dω/dt = (I ω) × ω`, by `time`, on a spin in
/// principal axes.
///
/// For the spin `sᵢ = ρᵢ ωᵢ`, with radii of gyration `ρ`, they split into a rotation of `s` about
/// each axis `i` at the rate `ωᵢ (ρᵢ² - ρₘ²) / (ρⱼ ρₖ)`. Here `m` is the axis of middle inertia,
/// whose own rotation vanishes. Each rotation keeps the energy `|s|²` exactly, and in a symmetric
/// order (Strang splitting) the error in momentum stays bounded. A symmetric top is exact.
pub(super) fn integrate_gyroscopic<R: Real>(
    mut spin: Vec3<R>,
    radii: Vec3<R>,
    inverse_radii: Vec3<R>,
    time: R,
) -> Vec3<R> {
    let middle = median(radii);
    let precess = |spin: Vec3<R>, axis: usize, time: R| {
        let (radius, next, last) = (radii.get(axis), (axis + 1) % 3, (axis + 2) % 3);
        // At most 1 for any inertia that a real body can have.
        let coupling = ((radius - middle) * inverse_radii.get(next))
            .saturating_mul((radius + middle) * inverse_radii.get(last))
            .clamp(R::NEG_ONE, R::ONE);
        let angle = spin.get(axis) * inverse_radii.get(axis) * time * coupling;
        let (sine, versine) = sine_and_versine(angle);
        let (p, q) = (spin.get(next), spin.get(last));
        spin.with(next, p - (p * versine + q * sine)).with(last, q + (p * sine - q * versine))
    };
    let (thinnest, widest) = (radii.min_position(), radii.max_position());
    let half_time = time * R::HALF;
    for (axis, time) in [(widest, half_time), (thinnest, time), (widest, half_time)] {
        if (radii.get(axis) - middle).abs() > middle.scale_pow2(SAME_RADIUS_EXPONENT) {
            spin = precess(spin, axis, time);
        }
    }
    spin
}
