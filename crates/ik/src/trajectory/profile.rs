//! Motions of one axis from any state to rest: a ramp to some speed, a cruise, and a ramp to zero.

use instep_math::{Real, Wide, lit};

use super::ramp::{Ramp, Ramps, RateLimits, State};

/// An instant of a move. It is counted from both ends, so that in 32 bits a long move brakes as
/// precisely as it starts.
#[derive(Clone, Copy)]
pub(super) struct Time<R> {
    pub(super) elapsed: R,
    pub(super) remaining: R,
}

/// A ramp that is joined part of the way along.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Launch<R> {
    pub(super) ramp: Ramp<R>,
    /// The ramp's own time at the start.
    lead: R,
    /// Its own position then.
    offset: R,
}

impl<R: Real> Launch<R> {
    pub(super) const STILL: Self = Self { ramp: Ramp::STILL, lead: R::ZERO, offset: R::ZERO };

    pub(super) fn duration(&self) -> R {
        self.ramp.duration() - self.lead
    }

    pub(super) fn at(&self, elapsed: R) -> State<R> {
        let state = self.ramp.at(elapsed + self.lead);
        State { position: state.position - self.offset, ..state }
    }

    fn mirrored(self) -> Self {
        Self { ramp: self.ramp.mirrored(), offset: -self.offset, ..self }
    }
}

/// A motion from position zero that is at rest by a given time.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Profile<R> {
    pub(super) launch: Launch<R>,
    /// Run backward in time, from the end.
    landing: Ramp<R>,
    /// Where it ends, saturating.
    pub(super) reach: R,
}

impl<R: Real> Profile<R> {
    pub(super) const STILL: Self =
        Self { launch: Launch::STILL, landing: Ramp::STILL, reach: R::ZERO };

    /// One with no cruise.
    fn new(launch: Launch<R>, landing: Ramp<R>) -> Self {
        let Ramp { from, half, .. } = launch.ramp;
        let reach = from.wide_mul(half) + landing.to.wide_mul(half + landing.half);
        Self { launch, landing, reach: (reach - launch.offset.widen()).saturating_narrow() }
    }

    pub(super) fn cruising_speed(&self) -> R {
        self.landing.to
    }

    /// The seconds that the two ramps take.
    pub(super) fn least_duration(&self) -> R {
        self.launch.duration() + self.landing.duration()
    }

    /// Fills the time between the ramps of a new profile with a cruise.
    pub(super) fn stretched_to(self, duration: R) -> Self {
        let cruise = self.cruising_speed() * (duration - self.least_duration());
        Self { reach: self.reach + cruise, ..self }
    }

    pub(super) fn mirrored(self) -> Self {
        Self {
            launch: self.launch.mirrored(),
            landing: self.landing.mirrored(),
            reach: -self.reach,
        }
    }

    pub(super) fn at(&self, time: Time<R>) -> State<R> {
        // A launch that only eases the brake has a negative edge, and the landing cuts it short.
        let is_rising = time.elapsed + self.launch.lead < self.launch.ramp.edge;
        if is_rising || time.remaining >= self.landing.duration() {
            return self.launch.at(time.elapsed);
        }
        let State { position, speed, acceleration } = self.landing.at(time.remaining);
        State { position: self.reach - position, speed, acceleration: -acceleration }
    }
}

/// A speed and an acceleration within the limit, from which to make profiles.
#[derive(Clone, Copy)]
pub(super) struct Start<R> {
    ramps: Ramps<R>,
    speed: R,
    acceleration: R,
    /// `a / j`: how long a ramp up would have taken to reach the acceleration.
    lead: R,
    /// `a² / 2j`: the speed that it would have gained by then.
    gain: R,
}

impl<R: Real> Start<R> {
    pub(super) fn new(state: State<R>, limits: RateLimits<R>) -> Self {
        let lead = state.acceleration / limits.jerk;
        let gain = state.acceleration * lead * R::HALF;
        Self {
            ramps: Ramps::new(limits),
            speed: state.speed,
            acceleration: state.acceleration,
            lead,
            gain,
        }
    }

    pub(super) fn limits(&self) -> RateLimits<R> {
        self.ramps.limits
    }

    /// The same as [`State::coasting_speed`].
    pub(super) fn coasting_speed(&self) -> R {
        self.speed + self.gain.copysign(self.lead)
    }

    /// Whether it is slowing, but would still go forward if it let off the brake.
    pub(super) fn is_braking(&self) -> bool {
        self.acceleration < R::ZERO && self.coasting_speed() > R::ZERO
    }

    pub(super) fn mirrored(self) -> Self {
        Self { speed: -self.speed, acceleration: -self.acceleration, lead: -self.lead, ..self }
    }

    /// The quickest way to a steady speed.
    pub(super) fn launch(&self, speed: R) -> Launch<R> {
        let rise = |start: &Self, to| {
            start.join(start.ramps.between(start.speed - start.gain, to, start.acceleration))
        };
        if speed >= self.coasting_speed() {
            rise(self, speed)
        } else {
            rise(&self.mirrored(), -speed).mirrored()
        }
    }

    fn join(&self, ramp: Ramp<R>) -> Launch<R> {
        let offset = (ramp.from + self.gain * lit!(1.0 / 3.0)) * self.lead;
        Launch { ramp, lead: self.lead, offset }
    }

    /// The quickest stop.
    pub(super) fn stop(&self) -> Profile<R> {
        Profile::new(self.launch(R::ZERO), Ramp::STILL)
    }

    /// The quickest way to a forward speed, and from it to rest.
    pub(super) fn through(&self, speed: R) -> Profile<R> {
        Profile::new(self.launch(speed), self.ramps.between(R::ZERO, speed, R::ZERO))
    }

    /// One of Newton's steps from a sprint toward the one whose reach is less by `excess`.
    ///
    /// For the top speed `v` and the two edges `e₁` and `e₂`, reach grows with the launch's half
    /// time at the rate `(2 v + j e₁ e₂) (e₁ + e₂) / e₂`. That rate grows too, so the step never
    /// passes the root.
    pub(super) fn shortened(&self, sprint: &Profile<R>, excess: R) -> Profile<R> {
        let (Launch { ramp: rise, .. }, landing) = (sprint.launch, sprint.landing);
        let rate =
            (landing.to + landing.to + rise.peak * landing.edge).wide_mul(rise.edge + landing.edge);
        let step = excess.wide_mul(landing.edge).ratio(rate).clamp(R::ZERO, rise.half - self.lead);
        let rise = self.ramps.lasting(rise.from, rise.half - step);
        Profile::new(self.join(rise), self.ramps.between(R::ZERO, rise.to, R::ZERO))
    }

    /// The profile that goes farthest in a time, if speed is unlimited. The time must allow a stop.
    ///
    /// The half times of its ramps add up to `h`, and the speeds that they gain differ by the speed
    /// `w` at which the first begins. The shorter half time `u` then solves one of:
    ///
    /// | Ramps at the limit of acceleration | Equation |
    /// |---|---|
    /// | Neither | `j h (h - 2u) = ∣w∣` |
    /// | The longer | `j (u + θ)² = 2 A h - ∣w∣` |
    /// | Both | `2 A (h - 2u) = ∣w∣` |
    pub(super) fn sprint(&self, duration: R) -> Profile<R> {
        let Ramps { limits: RateLimits { acceleration, jerk, .. }, edge } = self.ramps;
        let (from, twice) = (self.speed - self.gain, (duration + self.lead).max(R::ZERO));
        let (both, head_start) = (twice * R::HALF, from.abs().widen());
        let spare = acceleration.wide_mul(twice) - head_start;
        let shorter = if spare > both.wide_mul(both).times(jerk) {
            (both - head_start.ratio(jerk.wide_mul(both))) * R::HALF
        } else if spare < acceleration.wide_mul(edge).scale_pow2(2) {
            spare.times(jerk).sqrt() / jerk - edge
        } else {
            (twice - from.abs() / acceleration) * lit!(0.25)
        };
        let landing = if from > R::ZERO { both - shorter } else { shorter };
        let landing = self.ramps.lasting(R::ZERO, landing.min(both - self.lead).max(R::ZERO));
        let rise = self.ramps.lasting(from, both - landing.half).ending_at(landing.to);
        Profile::new(self.join(rise), landing)
    }
}
