//! Conservative advancement (Mirtich, 1996), and the loop that it shares with the bilateral kind.
//!
//! Both find an axis that separates the pieces, move on for as long as that axis is sure to
//! separate them, and look again. They differ in how they tell how long that is.

use instep_math::{Pose, Real, Vec3};
use instep_narrowphase::gjk;

use crate::piece::{self, Form, Piece, Separation};
use crate::spheres::BoundingSphere;
use crate::{Impact, Motion, Options, Outcome};

/// Two pieces, seen from where the first starts and at its velocity.
pub(crate) struct RelativeMotion<'a, R: Real> {
    pub(crate) a: &'a Piece<'a, R>,
    pub(crate) b: &'a Piece<'a, R>,
    pub(crate) motion_a: &'a Motion<R>,
    pub(crate) motion_b: &'a Motion<R>,
    pub(crate) turn_radius_b: R,
    /// The pieces touch once they are within this of the gap. Steps aim for half of it.
    pub(crate) tolerance: R,
    pub(crate) gap: R,
    pub(crate) end: R,
}

impl<R: Real> RelativeMotion<'_, R> {
    #[inline]
    pub(crate) fn b_in_a(&self, time: R) -> Pose<R> {
        self.motion_a.at(time).inv_mul(&self.motion_b.at(time))
    }

    /// How far the pieces may close from a distance.
    #[inline]
    pub(crate) fn clearance(&self, distance: R) -> R {
        distance - self.gap - self.tolerance.scale_pow2(-1)
    }

    /// The greatest distance between the pivots in a span of time.
    pub(crate) fn pivot_distance(&self, from: R, to: R) -> R {
        let offset = self.motion_b.pivot() - self.motion_a.pivot();
        let at = |time: R| (offset + self.motion_b.velocity * time).length();
        at(from).max(at(to))
    }
}

/// A later time until which a separation is sure to last, or `None` if it lasts to the end.
pub(crate) type SafeTime<R> = fn(&RelativeMotion<R>, R, &Separation<R>) -> Option<R>;

pub(crate) fn advance<R: Real>(
    a: &Piece<R>,
    b: &Piece<R>,
    options: &Options<R>,
    safe_time: SafeTime<R>,
) -> Outcome<R> {
    let (motion_a, motion_b) = (&a.motion.beside(&a.motion), &b.motion.beside(&a.motion));
    let (ball_a, ball_b) =
        (BoundingSphere::around(motion_a, a.reach), BoundingSphere::around(motion_b, b.reach));
    let Some((mut time, end)) = ball_a.window(&ball_b, options) else { return Outcome::Miss };
    // Times have a grain too, in which a fast shape moves by more than its own rounding.
    let travel = motion_b.velocity.abs().max_element().saturating_mul(time.max(R::ONE.min(end)));
    let tolerance = piece::touching(a, b, motion_b.start.position.abs().max(Vec3::splat(travel)));
    let (turn_radius_b, gap) = (b.turn_radius(), options.gap);
    let relative = RelativeMotion { a, b, motion_a, motion_b, turn_radius_b, tolerance, gap, end };

    let mut warm = gjk::WarmStart::EMPTY;
    let mut last = Impact::new(time, Vec3::ZERO, Vec3::Y);
    for _ in 0..=options.budget {
        let Some(apart) = Separation::of(a, b, &relative.b_in_a(time), tolerance, &mut warm) else {
            return Outcome::touch(Impact { time, ..last });
        };
        last = apart.at(time);
        if apart.distance <= gap + tolerance {
            return Outcome::touch(last);
        }
        match safe_time(&relative, time, &apart) {
            None => return Outcome::Miss,
            Some(later) if later > time => time = later,
            Some(_) => break,
        }
    }
    Outcome::Unfinished(last)
}

pub(crate) fn conservative<R: Real>(
    a: &Piece<R>,
    b: &Piece<R>,
    options: &Options<R>,
) -> Outcome<R> {
    advance(a, b, options, safe_time)
}

/// Conservative advancement's step: the clearance over the greatest speed at which any two points
/// can close along the axis `n`.
///
/// ```text
/// Δt = clearance / (-v · n + |ω₁ × n| r₁ + |ω₂ × n| r₂)
/// ```
///
/// `v` is the second piece's velocity against the first, and `r` each one's turn radius.
fn safe_time<R: Real>(relative: &RelativeMotion<R>, time: R, apart: &Separation<R>) -> Option<R> {
    let (a, b) = (relative.motion_a, relative.motion_b);
    let normal = a.at(time).rotation * apart.normal;
    let angular_bound = |motion: &Motion<R>, turn_radius: R| {
        motion.rate.saturating_mul(motion.axis.cross(normal).length() * turn_radius)
    };
    let closing = match relative.a.form {
        // A plane has no reach to bound its swing, so the axis turns with it.
        Form::Plane(_) if a.spins() => {
            let turning = a.rate.saturating_mul(
                relative.pivot_distance(time, relative.end) + relative.turn_radius_b,
            );
            turning
                .saturating_add(b.rate.saturating_mul(relative.turn_radius_b))
                .saturating_add(b.velocity.length())
        }
        Form::Plane(_) => {
            angular_bound(b, relative.turn_radius_b).saturating_sub(b.velocity.dot(normal))
        }
        Form::Convex(_) => {
            let angular = angular_bound(a, relative.a.turn_radius())
                .saturating_add(angular_bound(b, relative.turn_radius_b));
            angular.saturating_sub(b.velocity.dot(normal))
        }
    };
    let clearance = relative.clearance(apart.distance);
    (clearance.widen() < closing.wide_mul(relative.end - time)).then(|| time + clearance / closing)
}
