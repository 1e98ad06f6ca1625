//! The S-curve: the quickest change of speed within limits on acceleration and jerk.

use instep_math::{Real, Wide, lit};

use super::arithmetic::{Ratio, halved};
use crate::Error;
use crate::error::require;
use crate::tolerance::{LEAST_RATE, MAX_SPEED, MAX_VALUE};

/// The most that a joint, or the tool along its path, may do either way. Units are metres or
/// radians, and seconds.
///
/// Each limit is at least 1e-4. A speed over 1e4 counts as that, and so for the others over 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RateLimits<R> {
    /// Per second.
    pub speed: R,
    /// Per second squared.
    pub acceleration: R,
    /// Per second cubed.
    pub jerk: R,
}

impl<R: Real> RateLimits<R> {
    pub(super) const ZERO: Self = Self::new(R::ZERO, R::ZERO, R::ZERO);

    /// Limits of these sizes.
    pub const fn new(speed: R, acceleration: R, jerk: R) -> Self {
        Self { speed, acceleration, jerk }
    }

    pub(super) fn largest() -> Self {
        Self::new(R::of(MAX_SPEED), R::of(MAX_VALUE), R::of(MAX_VALUE))
    }

    /// Checks a caller's limits, and holds them to what the arithmetic has range for.
    pub(super) fn checked(self) -> Result<Self, Error> {
        let is_valid = |limit: R| limit >= R::of(LEAST_RATE);
        require(
            is_valid(self.speed) && is_valid(self.acceleration) && is_valid(self.jerk),
            "limits on speed, acceleration and jerk must be at least 1e-4",
        )?;
        Ok(Self::largest().zip_map(self, R::min))
    }

    /// Narrows these so that something which moves `ratio` times as fast keeps its own limits.
    pub(super) fn carrying(self, other: Self, ratio: R) -> Self {
        self.zip_map(other, |own, other| if own * ratio > other { other / ratio } else { own })
    }

    /// Widens these to admit a state's acceleration.
    pub(super) fn allowing(self, state: State<R>) -> Self {
        Self { acceleration: self.acceleration.max(state.acceleration.abs()), ..self }
    }

    fn zip_map(self, other: Self, combine: impl Fn(R, R) -> R) -> Self {
        Self::new(
            combine(self.speed, other.speed),
            combine(self.acceleration, other.acceleration),
            combine(self.jerk, other.jerk),
        )
    }
}

/// A position and its first two derivatives.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct State<R> {
    pub(super) position: R,
    pub(super) speed: R,
    pub(super) acceleration: R,
}

impl<R: Real> State<R> {
    pub(super) const REST: Self = Self { position: R::ZERO, speed: R::ZERO, acceleration: R::ZERO };

    pub(super) fn is_at_rest(&self) -> bool {
        self.speed == R::ZERO && self.acceleration == R::ZERO
    }

    /// How far it goes before it turns back, if it does so while the acceleration is taken off.
    pub(super) fn turning_point(&self, jerk: R) -> R {
        let Self { speed, acceleration, .. } = *self;
        let left = (acceleration.wide_mul(acceleration) - speed.abs().wide_mul(jerk + jerk)).sqrt();
        let time = (acceleration.abs() - left) / jerk;
        let mean = (acceleration + acceleration + left.copysign(acceleration)) * lit!(1.0 / 6.0);
        (speed + mean * time) * time
    }

    pub(super) fn zip_map(self, other: Self, combine: impl Fn(R, R) -> R) -> Self {
        Self {
            position: combine(self.position, other.position),
            speed: combine(self.speed, other.speed),
            acceleration: combine(self.acceleration, other.acceleration),
        }
    }
}

/// A change between two steady speeds. The acceleration rises at full jerk for `edge` seconds,
/// holds at `peak`, and falls likewise, symmetrically about the time `half`.
///
/// ```text
/// peak ┤    ╭────────╮
///      │  ╱           ╲
///    0 ┼╯───┬────┬─────╰──
///      0  edge  half  2 half
/// ```
///
/// The rise extends to negative times, where the acceleration opposes the change. So a motion in
/// any state can join a ramp part of the way along.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Ramp<R> {
    pub(super) from: R,
    pub(super) to: R,
    /// Of the rise, with the sign of the change.
    pub(super) jerk: R,
    pub(super) peak: R,
    pub(super) edge: R,
    pub(super) half: R,
}

/// Limits, ready to make ramps.
#[derive(Clone, Copy)]
pub(super) struct Ramps<R> {
    pub(super) limits: RateLimits<R>,
    /// Seconds to reach the limit of acceleration, `θ = A / j`.
    pub(super) edge: R,
    pub(super) per_acceleration: Ratio<R>,
    pub(super) per_jerk: Ratio<R>,
}

impl<R: Real> Ramps<R> {
    pub(super) const NONE: Self = Self {
        limits: RateLimits::ZERO,
        edge: R::ZERO,
        per_acceleration: Ratio::ZERO,
        per_jerk: Ratio::ZERO,
    };

    pub(super) fn new(limits: RateLimits<R>) -> Self {
        let (per_acceleration, per_jerk) =
            (Ratio::new(R::ONE, limits.acceleration), Ratio::new(R::ONE, limits.jerk));
        Self {
            limits,
            edge: limits.acceleration.saturating_div(limits.jerk),
            per_acceleration,
            per_jerk,
        }
    }

    /// The ramp up from one speed to another. It gains `j u²` if its half time `u` is under `θ`,
    /// and otherwise `A (2u - θ)`.
    ///
    /// It is to be joined at the acceleration `joined`. A root magnifies the rounding of a small
    /// gain, which must not leave the peak short of that.
    #[inline(always)]
    pub(super) fn between(&self, from: R, to: R, joined: R) -> Ramp<R> {
        let RateLimits { acceleration, jerk, .. } = self.limits;
        let square = jerk.wide_mul(to - from);
        if square < acceleration.wide_mul(acceleration) {
            let peak = square.sqrt().max(joined);
            let edge = self.per_jerk.times(peak);
            return Ramp { from, to, jerk, peak, edge, half: edge };
        }
        let half = halved(self.per_acceleration.times(to - from) + self.edge);
        Ramp { from, to, jerk, peak: acceleration, edge: self.edge, half }
    }

    /// A bound on the time from rest to rest over a distance `d`, if speed is unlimited. That is
    /// `∛(32 d / j)` under the limit of acceleration, and at most `√(8 d / A)` otherwise.
    pub(super) fn crossing_time(&self, distance: R) -> R {
        // Taking out the distance's exponent keeps both quotients in range.
        let shift = distance.exponent() & !1;
        let mantissa = distance.scale_pow2(-shift);
        // The cube root of the next power of two is at most 26% over.
        let thirds = self.per_jerk.times(mantissa).exponent() + shift + 1 + 5;
        let fraction = match thirds.rem_euclid(3) {
            0 => R::ONE,
            1 => lit!(1.26),
            _ => lit!(1.588),
        };
        let by_acceleration =
            self.per_acceleration.times(mantissa * lit!(8)).sqrt().scale_pow2(shift / 2);
        fraction.scale_pow2(thirds.div_euclid(3)).max(by_acceleration)
    }

    /// The ramp up from a speed that has this half time. Its end saturates.
    #[inline(always)]
    pub(super) fn lasting(&self, from: R, half: R) -> Ramp<R> {
        let RateLimits { acceleration, jerk, .. } = self.limits;
        let (peak, edge) =
            if half < self.edge { (jerk * half, half) } else { (acceleration, self.edge) };
        let to = from.saturating_add(peak.saturating_mul(half + half - edge));
        Ramp { from, to, jerk, peak, edge, half }
    }
}

impl<R: Real> Ramp<R> {
    pub(super) const STILL: Self = Self {
        from: R::ZERO,
        to: R::ZERO,
        jerk: R::ZERO,
        peak: R::ZERO,
        edge: R::ZERO,
        half: R::ZERO,
    };

    #[inline(always)]
    pub(super) fn mirror(&mut self) {
        (self.from, self.to, self.jerk, self.peak) = (-self.from, -self.to, -self.jerk, -self.peak);
    }

    /// Makes the end agree with a speed that it equals but for rounding.
    pub(super) fn ending_at(self, to: R) -> Self {
        Self { to, ..self }
    }

    pub(super) fn duration(&self) -> R {
        self.half + self.half
    }

    /// The state at a time. After the ramp, its last speed holds.
    pub(super) fn at(&self, time: R) -> State<R> {
        let Self { from, to, jerk, peak, edge, half } = *self;
        if time <= edge {
            return at_constant_jerk(from, jerk, time);
        }
        let past_end = time - self.duration();
        if past_end < -edge {
            let position = from * time + peak * edge * edge * lit!(1.0 / 6.0);
            let position = position + halved(peak * (time - edge) * time);
            return State {
                position,
                speed: from + peak * (time - halved(edge)),
                acceleration: peak,
            };
        }
        // By symmetry, the mean speed is that at `half`.
        let state =
            at_constant_jerk(to, if past_end < R::ZERO { -jerk } else { R::ZERO }, past_end);
        State { position: (from + to) * half + state.position, ..state }
    }
}

/// The state at a time, of a motion that passes zero at `speed` with no acceleration.
fn at_constant_jerk<R: Real>(speed: R, jerk: R, time: R) -> State<R> {
    let acceleration = jerk * time;
    let gain = halved(acceleration * time);
    State { position: (speed + gain * lit!(1.0 / 3.0)) * time, speed: speed + gain, acceleration }
}
