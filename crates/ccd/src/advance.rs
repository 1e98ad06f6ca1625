//! Conservative advancement (Mirtich, 1996), and the loop that it shares with the bilateral kind.
//!
//! Both find an axis that separates the pieces, move on for as long as that axis is sure to
//! separate them, and look again. They differ in how they tell how long that is.

use instep_math::{Pose, Real, Vec3};
use instep_narrowphase::gjk;

use crate::piece::{self, Form, Piece, Separation};
use crate::spheres::Ball;
use crate::{Impact, Motion, Options, Outcome};

/// Two pieces, seen from where the first starts and at its velocity.
pub(crate) struct Chase<'a, R: Real> {
    pub(crate) a: &'a Piece<'a, R>,
    pub(crate) b: &'a Piece<'a, R>,
    pub(crate) motion_a: Motion<R>,
    pub(crate) motion_b: Motion<R>,
    pub(crate) swing_b: R,
    /// The pieces touch once they are within this of the gap. Steps aim for half of it.
    pub(crate) tolerance: R,
    pub(crate) gap: R,
    pub(crate) end: R,
}

impl<R: Real> Chase<'_, R> {
    #[inline]
    pub(crate) fn b_in_a(&self, time: R) -> Pose<R> {
        self.motion_a.at(time).inv_mul(&self.motion_b.at(time))
    }

    /// How far the pieces may close from a distance.
    #[inline]
    pub(crate) fn room(&self, distance: R) -> R {
        distance - self.gap - self.tolerance.scale_pow2(-1)
    }

    /// The greatest distance between the pivots in a span of time.
    pub(crate) fn lever(&self, from: R, to: R) -> R {
        let offset = self.motion_b.pivot() - self.motion_a.pivot();
        let at = |time: R| (offset + self.motion_b.velocity * time).length();
        at(from).max(at(to))
    }
}

/// A later time until which a separation is sure to last, or `None` if it lasts to the end.
pub(crate) type Stride<R> = fn(&Chase<R>, R, &Separation<R>) -> Option<R>;

pub(crate) fn advance<R: Real>(
    a: &Piece<R>,
    b: &Piece<R>,
    options: &Options<R>,
    stride: Stride<R>,
) -> Outcome<R> {
    let (motion_a, motion_b) = (a.motion.beside(&a.motion), b.motion.beside(&a.motion));
    let (ball_a, ball_b) = (Ball::round(&motion_a, a.reach), Ball::round(&motion_b, b.reach));
    let Some((mut time, end)) = ball_a.window(&ball_b, options) else { return Outcome::Miss };
    // Times have a grain too, in which a fast shape moves by more than its own rounding.
    let travel = motion_b.velocity.abs().max_element().saturating_mul(time.max(R::ONE.min(end)));
    let tolerance = piece::touching(a, b, motion_b.start.position.abs().max(Vec3::splat(travel)));
    let (swing_b, gap) = (b.swing(), options.gap);
    let chase = Chase { a, b, motion_a, motion_b, swing_b, tolerance, gap, end };

    let mut warm = gjk::WarmStart::EMPTY;
    let mut last = Impact::new(time, Vec3::ZERO, Vec3::Y);
    for _ in 0..=options.budget {
        let Some(apart) = Separation::of(a, b, &chase.b_in_a(time), tolerance, &mut warm) else {
            return Outcome::touch(Impact { time, ..last });
        };
        last = apart.at(time);
        if apart.distance <= gap + tolerance {
            return Outcome::touch(last);
        }
        match stride(&chase, time, &apart) {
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
    advance(a, b, options, stride)
}

/// Divides the room by the greatest speed at which any two points can close along the axis.
fn stride<R: Real>(chase: &Chase<R>, time: R, apart: &Separation<R>) -> Option<R> {
    let (a, b) = (&chase.motion_a, &chase.motion_b);
    let normal = a.at(time).rotation * apart.normal;
    let whirl = |motion: &Motion<R>, swing: R| {
        motion.rate.saturating_mul(motion.axis.cross(normal).length() * swing)
    };
    let closing = match chase.a.form {
        // A plane has no reach to bound its swing, so the axis turns with it.
        Form::Plane(_) if a.spins() => {
            let turning = a.rate.saturating_mul(chase.lever(time, chase.end) + chase.swing_b);
            turning
                .saturating_add(b.rate.saturating_mul(chase.swing_b))
                .saturating_add(b.velocity.length())
        }
        Form::Plane(_) => whirl(b, chase.swing_b).saturating_sub(b.velocity.dot(normal)),
        Form::Convex(_) => {
            let whirls = whirl(a, chase.a.swing()).saturating_add(whirl(b, chase.swing_b));
            whirls.saturating_sub(b.velocity.dot(normal))
        }
    };
    let room = chase.room(apart.distance);
    (room.widen() < closing.wide_mul(chase.end - time)).then(|| time + room / closing)
}
