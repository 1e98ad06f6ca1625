//! Motions of one axis from any state to rest: a ramp to some speed, a cruise, and a ramp to zero.

use instep_math::{Real, Wide, lit};

use super::arithmetic::halved;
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

    #[inline(always)]
    fn mirror(&mut self) {
        self.ramp.mirror();
        self.offset = -self.offset;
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
    #[inline(always)]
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
    pub(super) fn stretch_to(&mut self, duration: R) {
        self.reach += self.cruising_speed() * (duration - self.least_duration());
    }

    /// Mirrors a stop, which has no landing.
    pub(super) fn mirror(&mut self) {
        self.launch.mirror();
        self.reach = -self.reach;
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

/// A speed and an acceleration from which to make profiles. An acceleration over the limit is fit
/// only for [`easing`](Self::easing).
#[derive(Clone, Copy)]
pub(super) struct Start<R> {
    pub(super) ramps: Ramps<R>,
    speed: R,
    acceleration: R,
    /// `a / j`: how long a ramp up would have taken to reach the acceleration.
    lead: R,
    /// `a² / 2j`: the speed that it would have gained by then.
    gain: R,
    /// `v a / j` and `a³ / 3j²`, whose difference is how far it would have come.
    drift: [R; 2],
}

impl<R: Real> Start<R> {
    pub(super) const IDLE: Self = Self {
        ramps: Ramps::NONE,
        speed: R::ZERO,
        acceleration: R::ZERO,
        lead: R::ZERO,
        gain: R::ZERO,
        drift: [R::ZERO; 2],
    };

    pub(super) fn new(state: State<R>, limits: RateLimits<R>) -> Self {
        let mut start = Self { ramps: Ramps::new(limits), ..Self::IDLE };
        start.set(state.speed, state.acceleration);
        start
    }

    pub(super) fn set(&mut self, speed: R, acceleration: R) {
        (self.speed, self.acceleration) = (speed, acceleration);
        self.lead = self.ramps.per_jerk.times(acceleration);
        self.gain = halved(acceleration * self.lead);
        self.drift = [speed * self.lead, self.gain * self.lead * lit!(2.0 / 3.0)];
    }

    pub(super) fn limits(&self) -> RateLimits<R> {
        self.ramps.limits
    }

    /// The speed that is reached if the acceleration is taken off at once: `v + a |a| / 2j`.
    pub(super) fn coasting_speed(&self) -> R {
        self.speed + self.gain.copysign(self.lead)
    }

    pub(super) fn is_slowing(&self) -> bool {
        self.acceleration < R::ZERO
    }

    pub(super) fn mirror(&mut self) {
        (self.speed, self.acceleration, self.lead) = (-self.speed, -self.acceleration, -self.lead);
        self.drift[1] = -self.drift[1];
    }

    /// The quickest way to a steady speed.
    #[inline(always)]
    fn launch(&self, speed: R) -> Launch<R> {
        let is_up = speed >= self.coasting_speed();
        let upward = |value: R| if is_up { value } else { -value };
        let from = upward(self.speed) - self.gain;
        let ramp = self.ramps.between(from, upward(speed), upward(self.acceleration));
        let mut launch =
            Launch { ramp, lead: upward(self.lead), offset: self.drift[0] - upward(self.drift[1]) };
        if !is_up {
            launch.mirror();
        }
        launch
    }

    /// Joins a ramp up.
    fn join(&self, ramp: Ramp<R>) -> Launch<R> {
        Launch { ramp, lead: self.lead, offset: self.drift[0] - self.drift[1] }
    }

    /// Takes the acceleration off at full jerk. Gives the seconds until it is down to the limit.
    pub(super) fn easing(&self) -> (Launch<R>, R) {
        let (lead, signed) = (self.lead.abs(), |value: R| value.copysign(self.acceleration));
        let (gain, jerk) = (signed(self.gain), signed(self.limits().jerk));
        let (from, to) = (self.speed - gain, self.speed + gain);
        let ramp = Ramp { from, to, jerk, peak: self.acceleration, edge: lead, half: lead };
        let offset = self.drift[0] * self.acceleration.signum() - signed(self.drift[1]);
        (Launch { ramp, lead, offset }, lead - self.ramps.edge)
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
        let Ramps {
            limits: RateLimits { acceleration, jerk, .. },
            edge,
            per_acceleration,
            per_jerk,
        } = self.ramps;
        let (from, twice) = (self.speed - self.gain, (duration + self.lead).max(R::ZERO));
        let (both, head_start) = (halved(twice), from.abs().widen());
        let spare = acceleration.wide_mul(twice) - head_start;
        let shorter = if spare > both.wide_mul(both).times(jerk) {
            halved(both - head_start.ratio(jerk.wide_mul(both)))
        } else if spare < acceleration.scale_pow2(2).wide_mul(edge) {
            per_jerk.times(spare.times(jerk).sqrt()) - edge
        } else {
            halved(halved(twice - per_acceleration.times(from.abs())))
        };
        let landing = if from > R::ZERO { both - shorter } else { shorter };
        let landing = self.ramps.lasting(R::ZERO, landing.min(both - self.lead).max(R::ZERO));
        let rise = self.ramps.lasting(from, both - landing.half).ending_at(landing.to);
        Profile::new(self.join(rise), landing)
    }
}
