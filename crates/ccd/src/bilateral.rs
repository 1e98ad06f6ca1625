//! Bilateral advancement (Catto, 2013), made conservative.
//!
//! Along an axis that is fixed in the first piece, the separation is the least of the heights of
//! the second piece's points. If none of those accelerates by more than `m`, then between two
//! samples `d` apart the separation sags below their chord by at most `m d² u (1 - u) / 2`, at the
//! fraction `u` of the way. So the first root of that parabola is safe, even when a corner dips in
//! and out between the samples, which plain root finding would miss. The sag shrinks with the
//! square of the step, so the roots still converge quickly.

use instep_math::{Real, Vec3, Wide, lit};

use crate::advance::{RelativeMotion, advance};
use crate::piece::{Piece, Separation};
use crate::tolerance::SAMPLES_PER_AXIS;
use crate::{Options, Outcome};

pub(crate) fn bilateral<R: Real>(a: &Piece<R>, b: &Piece<R>, options: &Options<R>) -> Outcome<R> {
    advance(a, b, options, safe_time)
}

/// A separating axis, fixed in the first piece.
struct Axis<'a, R: Real> {
    relative: &'a RelativeMotion<'a, R>,
    normal: Vec3<R>,
    /// How far the first piece reaches along it, plus both roundings.
    top: R,
    /// The fraction of the second piece's spin that moves its points along the axis.
    tilt: R,
}

impl<'a, R: Real> Axis<'a, R> {
    fn new(relative: &'a RelativeMotion<'a, R>, normal: Vec3<R>) -> Self {
        let RelativeMotion { a, b, motion_a, motion_b, .. } = relative;
        let top = a.support(normal).dot(normal) + a.rounding + b.rounding;
        let tilt = match motion_a.spins() {
            true => R::ONE,
            false => motion_b.axis.cross(motion_a.start.rotation * normal).length(),
        };
        Self { relative, normal, top, tilt }
    }

    /// How far the pieces may still close along the axis at a time.
    fn clearance(&self, time: R) -> R {
        let lowest = self.relative.b.lowest(&self.relative.b_in_a(time), self.normal);
        self.relative.clearance(lowest.dot(self.normal) - self.top)
    }

    /// `m d² / 2` for a step in which the pieces turn by about a radian at most.
    fn sag(&self, from: R, step: R) -> R {
        let RelativeMotion { motion_a: a, motion_b: b, turn_radius_b, .. } = self.relative;
        let (turn_a, turn_b) = (a.rate * step, b.rate * step);
        let turn = turn_a + turn_b;
        let mut sag = *turn_radius_b * self.tilt * turn * turn;
        if a.spins() {
            // The centripetal and Coriolis terms of the first piece's frame.
            let travel = b.velocity.length() * step;
            sag += (self.relative.pivot_distance(from, from + step) * turn_a + travel + travel)
                * turn_a;
        }
        sag.scale_pow2(-1)
    }
}

/// Closes in on the time at which an axis stops separating the pieces, always from before it.
#[inline(never)]
fn safe_time<R: Real>(
    relative: &RelativeMotion<R>,
    mut time: R,
    apart: &Separation<R>,
) -> Option<R> {
    let axis = Axis::new(relative, apart.normal);
    let rate = relative.motion_a.rate.saturating_add(relative.motion_b.rate);
    let longest = R::ONE.saturating_div(rate);
    let (mut clearance, mut step) = (relative.clearance(apart.distance), longest);
    for _ in 0..SAMPLES_PER_AXIS {
        let left = relative.end - time;
        step = step.min(longest).min(left);
        let ahead = axis.clearance(time + step);
        let (gone, now) = match first_root(clearance, ahead, axis.sag(time, step)) {
            None if step >= left => return None,
            None => (step, ahead),
            Some(fraction) => (step * fraction, axis.clearance(time + step * fraction)),
        };
        time += gone;
        if now <= relative.tolerance.scale_pow2(-2) {
            break;
        }
        // Aim just past the root that the last two samples point to, so as to bracket it tightly.
        let (closed, aim) = (clearance - now, now * lit!(1.125));
        step = if aim < closed.scale_pow2(1) {
            gone.mul_div(aim, closed)
        } else {
            gone.saturating_add(gone)
        };
        clearance = now;
    }
    Some(time)
}

/// The least `u` in `0..=1` at which `from + (to - from) u - sag u (1 - u)` is zero. `from > 0`.
fn first_root<R: Real>(from: R, to: R, sag: R) -> Option<R> {
    let slope = from - to + sag;
    let discriminant = slope.wide_mul(slope) - from.wide_mul(sag).scale_pow2(2);
    if to > R::ZERO && (discriminant < R::Wide::ZERO || slope <= R::ZERO || slope >= sag + sag) {
        return None;
    }
    Some((from + from).saturating_div(slope + discriminant.sqrt()).min(R::ONE))
}
