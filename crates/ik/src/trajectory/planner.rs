//! Plans one axis to a target: first how soon it can arrive, and then how to arrive at a given time.
//!
//! The limits are convex and the motion is linear in its jerk. So a weighted mean of two profiles
//! that keep the limits keeps them too, and if one falls short and the other goes too far, one
//! division finds the mean that lands on the target. The iterations here only make a move quicker
//! or steadier. Cutting them short can never break a limit or miss the target.

use instep_math::{Real, lit};

use super::profile::{Launch, Profile, Start, Time};
use super::ramp::{RateLimits, State};
use crate::linear::rounding;
use crate::tolerance::{CRUISE_STEPS, DURATION_STEPS, MAX_DURATION, NEAR_ENOUGH};

/// What an axis does first, if it is outside its limits: a part of a ramp.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Recovery<R> {
    launch: Launch<R>,
    duration: R,
    /// Where it ends.
    distance: R,
}

/// An axis's whole motion, from position zero.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Course<R> {
    recovery: Recovery<R>,
    short: Profile<R>,
    long: Profile<R>,
    /// Of the long profile, from 0 to 1.
    weight: R,
    /// Of the mean of the profiles, which run forward.
    scale: R,
}

impl<R: Real> Recovery<R> {
    const NONE: Self = Self { launch: Launch::STILL, duration: R::ZERO, distance: R::ZERO };
}

impl<R: Real> Course<R> {
    pub(super) const STILL: Self = Self {
        recovery: Recovery::NONE,
        short: Profile::STILL,
        long: Profile::STILL,
        weight: R::ZERO,
        scale: R::ZERO,
    };

    /// A course from rest, `ratio` times as long.
    pub(super) fn scaled(self, ratio: R) -> Self {
        Self { scale: self.scale * ratio, ..self }
    }

    pub(super) fn is_recovering(&self, elapsed: R) -> bool {
        elapsed < self.recovery.duration
    }

    pub(super) fn at(&self, time: Time<R>) -> State<R> {
        if self.is_recovering(time.elapsed) {
            return self.recovery.launch.at(time.elapsed);
        }
        let time = Time { elapsed: time.elapsed - self.recovery.duration, ..time };
        let blend = |short: R, long: R| short.lerp(long, self.weight) * self.scale;
        let state = self.short.at(time).zip_map(self.long.at(time), blend);
        State { position: self.recovery.distance + state.position, ..state }
    }
}

/// An axis that is to come to rest at a target.
#[derive(Clone, Copy)]
pub(super) struct Planner<R> {
    recovery: Recovery<R>,
    /// After the recovery. It and all below are mirrored, if need be, to put the target ahead of
    /// the stop.
    start: Start<R>,
    stop: Profile<R>,
    /// From the stop to the target.
    gap: R,
    /// -1 if mirrored, and otherwise 1.
    direction: R,
}

impl<R: Real> Planner<R> {
    /// Aims at wherever it can stop. An acceleration over the limit first eases to it at full jerk.
    pub(super) fn new(state: State<R>, limits: RateLimits<R>) -> Self {
        let excess = state.acceleration.abs() - limits.acceleration;
        if excess <= R::ZERO {
            return Self::after(Recovery::NONE, state, limits);
        }
        let start = Start::new(state, limits.allowing(state));
        let (launch, duration) = (start.launch(start.coasting_speed()), excess / limits.jerk);
        let eased = launch.at(duration);
        let acceleration = limits.acceleration.copysign(state.acceleration);
        let recovery = Recovery { launch, duration, distance: eased.position };
        Self::after(recovery, State { acceleration, ..eased }, limits)
    }

    /// The same for limits that may be too low for the state. `None` if they would let it run out
    /// of `room` either way, or coast to more than `top_speed`.
    pub(super) fn if_safe(
        state: State<R>,
        limits: RateLimits<R>,
        room: [R; 2],
        top_speed: R,
    ) -> Option<Self> {
        let coasting = state.coasting_speed(limits.jerk);
        let easing = state.acceleration.abs().saturating_div(limits.jerk);
        // The second test keeps the sums below in range.
        if coasting.abs() > top_speed || easing > R::of(MAX_DURATION) * lit!(0.25) {
            return None;
        }
        let planner = Self::new(state, limits);
        let turns_back = (coasting < R::ZERO) != (state.speed < R::ZERO);
        let turn = if turns_back { state.turning_point(limits.jerk) } else { R::ZERO };
        let fits = |distance: R| room[0] <= distance && distance <= room[1];
        (fits(turn) && fits(planner.stopping_distance())).then_some(planner)
    }

    /// Stops within the `former` limits, and goes on from rest within the new ones.
    pub(super) fn stopping_first(
        state: State<R>,
        former: RateLimits<R>,
        limits: RateLimits<R>,
    ) -> Self {
        let Profile { launch, reach, .. } = Start::new(state, former.allowing(state)).stop();
        let recovery = Recovery { launch, duration: launch.duration(), distance: reach };
        Self::after(recovery, State::REST, limits)
    }

    fn after(recovery: Recovery<R>, state: State<R>, limits: RateLimits<R>) -> Self {
        let start = Start::new(state, limits);
        Self { recovery, start, stop: start.stop(), gap: R::ZERO, direction: R::ONE }
    }

    /// How far the stop is, before [`aim`](Self::aim).
    pub(super) fn stopping_distance(&self) -> R {
        self.recovery.distance.saturating_add(self.stop.reach)
    }

    /// Sets the target, once.
    pub(super) fn aim(&mut self, distance: R) {
        let gap = distance - self.stopping_distance();
        // The time to close a gap goes by its cube root, so mere rounding would add whole ticks.
        if gap.abs() > rounding(distance.abs()) {
            self.gap = gap.abs();
        }
        if gap < R::ZERO {
            (self.start, self.stop) = (self.start.mirrored(), self.stop.mirrored());
            self.direction = R::NEG_ONE;
        }
    }

    /// The least seconds that it needs, erring long, or `floor` if that is more.
    pub(super) fn least_duration(&self, floor: R) -> R {
        let floor = floor - self.recovery.duration;
        let duration =
            if self.gap == R::ZERO { self.stop.least_duration() } else { self.hurry(floor) };
        duration.max(floor).saturating_add(self.recovery.duration)
    }

    /// Whether it could arrive after a duration that is a little under its least, which errs long.
    pub(super) fn can_arrive_in(&self, duration: R) -> bool {
        let (duration, target) = (duration - self.recovery.duration, self.stop.reach + self.gap);
        duration >= self.stop.least_duration()
            && !self.is_speeding()
            && self.farthest(duration).reach >= target - rounding(target.abs())
    }

    fn hurry(&self, floor: R) -> R {
        let speed = self.start.limits().speed;
        let (target, flat_out) = (self.stop.reach + self.gap, self.start.through(speed));
        if flat_out.reach <= target || self.is_speeding() {
            let cruise = target.saturating_sub(flat_out.reach).max(R::ZERO).saturating_div(speed);
            return flat_out.least_duration().saturating_add(cruise);
        }

        let stopping = self.stop.least_duration();
        let mut duration = flat_out.least_duration().min(self.ample_duration(target));
        let mut sprint = self.start.sprint(duration);
        for _ in 0..DURATION_STEPS {
            if duration <= floor {
                break;
            }
            sprint = self.start.shortened(&sprint, sprint.reach - target);
            let saved = duration - sprint.least_duration();
            duration = sprint.least_duration().max(stopping);
            if saved <= (duration - stopping) * R::of(NEAR_ENOUGH) {
                break;
            }
        }
        duration
    }

    /// A duration that is enough, but for the limit on speed: to come to rest, and then to cross
    /// the gap `d` that is left, which takes at most `∛(32 d / j)` or `√(8 d / A)`.
    fn ample_duration(&self, target: R) -> R {
        // While braking, the first of the gap costs almost no time: that of easing the brake.
        let rest = match self.start.is_braking() {
            true => self.start.through(self.start.coasting_speed()),
            false => self.stop,
        };
        if rest.reach >= target {
            return rest.least_duration();
        }
        let RateLimits { acceleration, jerk, .. } = self.start.limits();
        let gap = (target - rest.reach).exponent() + 1;
        // Roots by exponents alone, rounded up.
        let root = |exponent: i32, degree: i32| (exponent + degree - 1).div_euclid(degree);
        let by_jerk = root(gap + 5 - jerk.exponent(), 3);
        let by_acceleration = root(gap + 3 - acceleration.exponent(), 2);
        rest.least_duration() + R::ONE.scale_pow2(by_jerk.max(by_acceleration))
    }

    /// Whether it must brake to get under its speed limit.
    fn is_speeding(&self) -> bool {
        self.start.coasting_speed() > self.start.limits().speed
    }

    /// The profile that goes farthest in a time.
    fn farthest(&self, duration: R) -> Profile<R> {
        let (limit, sprint) = (self.start.limits().speed, self.start.sprint(duration));
        // With a negative half time the launch only eases the brake, and never reaches its speed.
        let is_too_fast = sprint.cruising_speed() > limit && sprint.launch.ramp.half > R::ZERO;
        if is_too_fast || self.is_speeding() {
            return self.start.through(limit).stretched_to(duration);
        }
        sprint
    }

    /// The course that arrives after a duration, which must be no less than the least.
    pub(super) fn course(&self, duration: R) -> Course<R> {
        let (recovery, scale) = (self.recovery, self.direction);
        let (duration, target) = (duration - recovery.duration, self.stop.reach + self.gap);
        let (mut short, mut long) = (self.stop, self.stop);
        if self.gap > R::ZERO {
            long = self.farthest(duration);
        }

        // Regula falsi on the cruising speed. A mean of two like profiles is nearly a profile
        // itself, so a target that moves a little changes the course a little.
        for _ in 0..CRUISE_STEPS {
            let (shortfall, span) = (target - short.reach, long.reach - short.reach);
            if span - shortfall <= span * R::of(NEAR_ENOUGH) {
                break;
            }
            let (slow, fast) = (short.cruising_speed(), long.cruising_speed());
            let between = self.start.through(slow + (fast - slow).mul_div(shortfall, span));
            if between.least_duration() > duration {
                break;
            }
            let between = between.stretched_to(duration);
            *if between.reach < target { &mut short } else { &mut long } = between;
        }
        let weight = (target - short.reach).saturating_div(long.reach - short.reach);
        Course { recovery, short, long, weight: weight.clamp(R::ZERO, R::ONE), scale }
    }
}
