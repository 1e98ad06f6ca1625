//! A wheel's spring, damper and anti-roll bar, which are integrated implicitly.
//!
//! The wheel has no mass along its travel, so it is wherever the ground or its bar has pushed it. The
//! ground pushes along its normal, with whatever force balances the spring along the travel.

use super::hold::to_keep_apart;
use crate::algebra::bounded::{add, held, mul};
use crate::scalar::Scalar;
use crate::settings::Clock;

/// Stiffnesses are in 1/s² and the damping in 1/s.
#[derive(Clone, Copy, Debug)]
pub struct Suspension<R> {
    /// `k`.
    pub stiffness: R,
    /// `c`.
    pub damping: R,
    /// `a`: the stiffness of its anti-roll bar.
    pub anti_roll: R,
    /// The compression at which it meets its bump stop, in m.
    pub travel: R,
    /// How much further the tyre gives way, in m.
    pub give: R,
    /// The force under which it does, in m/s².
    pub yield_force: R,
    /// `x`: the compression at which the wheel touches the ground, in m. Negative out of reach.
    pub compression: R,
    /// Of the angle between its travel and the ground's normal.
    pub cosine: R,
    /// One over that.
    pub secant: R,
}

impl<R: Scalar> Suspension<R> {
    /// How far the ground has compressed it, in m.
    #[inline]
    pub fn held_up(&self) -> R {
        self.compression.max(R::ZERO).min(self.travel)
    }

    /// How far the wheel is compressed, by the ground or by its bar, when the one at the other end is
    /// compressed by `other`, in m.
    #[inline]
    pub fn against(&self, other: R) -> R {
        self.lift(self.held_up(), other).unwrap_or(self.held_up())
    }

    /// Where its bar holds it, if that is above a compression of `x`: `a (other - lift) = k lift`.
    #[inline]
    fn lift(&self, x: R, other: R) -> Option<R> {
        let spring = self.stiffness + self.anti_roll;
        (mul(spring, x) < mul(self.anti_roll, other)).then(|| other * (self.anti_roll / spring))
    }

    /// The impulse along the normal, for bodies that would part at `speed` without it.
    ///
    /// With `x'` the compression after the substep, and `x₀` that of the wheel before it:
    ///
    /// ```text
    /// F  = k x' + a (x' - other) + c (x' - x₀) / h
    /// x' = x - h sec θ (speed + mobility λ)
    /// λ  = h sec θ F
    /// ```
    #[inline]
    pub(super) fn impulse(&self, speed: R, mobility: R, other: R, clock: &Clock<R>) -> R {
        let Self { stiffness, damping, anti_roll, travel, secant, .. } = *self;
        let (x, lever) = (self.compression.min(travel), clock.substep * secant);
        let (spring, damper) = (stiffness + anti_roll, mul(damping, clock.substep_rate));
        let gap = self.lift(x, other).map_or(R::ZERO, |lift| lift - x);
        let force = mul(spring, x) - mul(anti_roll, other) - mul(damper, gap);
        let slope = mul(mul(spring + damper, lever), lever);
        let free = (mul(force, lever) - mul(slope, speed)).max(R::ZERO);
        held(free / add(R::ONE, mul(slope, mobility)))
    }

    /// The least impulse along the normal that its bump stop calls for. With `corrects`, it backs out too.
    ///
    /// The stop is rigid up to the yield force, and again once the tyre has given all that it can. So it
    /// returns no energy, and a kerb that is higher than the travel is a jolt rather than a ramp.
    #[inline]
    pub(super) fn stop(&self, speed: R, mobility: R, corrects: bool, clock: &Clock<R>) -> R {
        let at = |limit: R| {
            let gap = mul(limit - self.compression, self.cosine);
            to_keep_apart((gap, corrects), speed, mobility, clock)
        };
        let (rigid, most) = (at(self.travel), mul(self.yield_force, clock.substep));
        if rigid > most { most.max(at(self.travel + self.give)) } else { rigid }
    }

    /// What the spring's impulse gains when it is compressed a further `distance`.
    #[inline]
    pub(super) fn gain(&self, distance: R, clock: &Clock<R>) -> R {
        mul(mul(self.stiffness, distance), clock.substep * self.secant)
    }
}
