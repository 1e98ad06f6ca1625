//! Plans one axis to a target: first how soon it can arrive, and then how to arrive at a given time.
//!
//! The limits are convex and the motion is linear in its jerk. So a weighted mean of two profiles
//! that keep the limits keeps them too, and if one falls short and the other goes too far, one
//! division finds the mean that lands on the target. The one search here only makes a move
//! quicker: cutting it short can never break a limit or miss the target.

use instep_math::Real;

use super::arithmetic::Ratio;
use super::profile::{Launch, Profile, Start, Time};
use super::ramp::{Ramps, RateLimits, State};
use crate::linear::rounding;
use crate::tolerance::{DURATION_STEPS, MAX_SPEED, NEAR_ENOUGH};

/// What an axis does first, if it is outside its limits: a part of a ramp.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Recovery<R> {
    launch: Launch<R>,
    duration: R,
    /// Where it ends.
    distance: R,
    /// Those under which its states are safe.
    limits: RateLimits<R>,
}

/// An axis's whole motion, from position zero.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Course<R> {
    recovery: Recovery<R>,
    short: Profile<R>,
    long: Profile<R>,
    /// Of the long profile, from 0 to 1.
    weight: Ratio<R>,
    /// Of the mean of the profiles, which run forward.
    scale: R,
}

impl<R: Real> Recovery<R> {
    const NONE: Self = Self {
        launch: Launch::STILL,
        duration: R::ZERO,
        distance: R::ZERO,
        limits: RateLimits::ZERO,
    };
}

impl<R: Real> Course<R> {
    pub(super) const STILL: Self = Self {
        recovery: Recovery::NONE,
        short: Profile::STILL,
        long: Profile::STILL,
        weight: Ratio::ZERO,
        scale: R::ZERO,
    };

    /// Makes a course from rest `ratio` times as long.
    pub(super) fn scale_by(&mut self, ratio: R) {
        self.scale *= ratio;
    }

    /// The limits of the recovery, while it lasts.
    pub(super) fn recovery_limits(&self, elapsed: R) -> Option<RateLimits<R>> {
        (elapsed < self.recovery.duration).then_some(self.recovery.limits)
    }

    pub(super) fn at(&self, time: Time<R>) -> State<R> {
        if time.elapsed < self.recovery.duration {
            return self.recovery.launch.at(time.elapsed);
        }
        let time = Time { elapsed: time.elapsed - self.recovery.duration, ..time };
        let blend = |short: R, long: R| (short + self.weight.times(long - short)) * self.scale;
        let state = self.short.at(time).zip_map(self.long.at(time), blend);
        State { position: self.recovery.distance + state.position, ..state }
    }
}

/// An axis that is to come to rest at a target. It is filled in place, as a copy costs a
/// microcontroller as much as a few products.
#[derive(Clone, Copy)]
pub(super) struct Planner<R> {
    recovery: Recovery<R>,
    /// After the recovery. It and all below are mirrored, if need be, to put the target ahead of
    /// the stop.
    start: Start<R>,
    stop: Profile<R>,
    /// To the limit of speed, and from it to rest.
    flat_out: Profile<R>,
    /// From the stop to the target.
    gap: R,
    /// What rounding could explain of it. The time to close a gap goes by its cube root, so a move
    /// closes what it can of this much, but waits for none of it.
    noise: R,
    is_mirrored: bool,
}

impl<R: Real> Planner<R> {
    pub(super) const IDLE: Self = Self {
        recovery: Recovery::NONE,
        start: Start::IDLE,
        stop: Profile::STILL,
        flat_out: Profile::STILL,
        gap: R::ZERO,
        noise: R::ZERO,
        is_mirrored: false,
    };

    /// Begins with a state. An acceleration over the limit first eases to it at full jerk.
    pub(super) fn begin(&mut self, state: State<R>, limits: RateLimits<R>) {
        self.start.ramps = Ramps::new(limits);
        self.enter(state);
    }

    fn enter(&mut self, state: State<R>) {
        self.start.set(state.speed, state.acceleration);
        let limits = self.start.limits();
        if state.acceleration.abs() > limits.acceleration {
            let (launch, duration) = self.start.easing();
            let State { position, speed, .. } = launch.at(duration);
            self.recovery = Recovery { launch, duration, distance: position, limits };
            self.start.set(speed, limits.acceleration.copysign(state.acceleration));
        }
        self.stop = self.start.stop();
    }

    /// The same for limits that are lower than the `former` ones. If they would let it run out of
    /// `room` either way, or coast to a speed over the limit, it first stops within the former.
    pub(super) fn begin_lowered(
        &mut self,
        state: State<R>,
        limits: RateLimits<R>,
        former: RateLimits<R>,
        room: [R; 2],
    ) {
        self.start.ramps = Ramps::new(limits);
        let braking = || Start::new(state, former.allowing(state));
        // Past this it would coast to more than any limit, and the sums would overflow.
        let most = limits.jerk.wide_mul(R::of(MAX_SPEED).scale_pow2(2));
        if state.acceleration.wide_mul(state.acceleration) <= most {
            self.enter(state);
            let coasting = self.start.coasting_speed();
            let was_as_fast = || coasting.abs() <= braking().coasting_speed().abs();
            if (coasting.abs() <= limits.speed || was_as_fast()) && self.stops_within(state, room) {
                return;
            }
        }
        let Profile { launch, reach, .. } = braking().stop();
        self.recovery =
            Recovery { launch, duration: launch.duration(), distance: reach, limits: former };
        self.start.set(R::ZERO, R::ZERO);
        self.stop = Profile::STILL;
    }

    /// Whether the stop from the state that it began with keeps within `room` all the way.
    #[inline(always)]
    pub(super) fn stops_within(&self, state: State<R>, room: [R; 2]) -> bool {
        let fits = |distance: R| room[0] <= distance && distance <= room[1];
        let turns_back = (self.start.coasting_speed() < R::ZERO) != (state.speed < R::ZERO);
        fits(self.stopping_distance())
            && (!turns_back || fits(state.turning_point(self.start.limits().jerk)))
    }

    /// How far the stop is, before [`aim`](Self::aim).
    pub(super) fn stopping_distance(&self) -> R {
        self.recovery.distance.saturating_add(self.stop.reach)
    }

    /// Sets the target, once. A float's rounding goes by the `size` of the target as well.
    pub(super) fn aim(&mut self, distance: R, size: R) {
        let gap = distance - self.stopping_distance();
        self.gap = gap.abs();
        self.noise = rounding(distance.abs() + if R::IS_FIXED { R::ZERO } else { size });
        if gap < R::ZERO {
            self.start.mirror();
            self.stop.mirror();
            self.is_mirrored = true;
        }
        self.flat_out = self.start.through(self.start.limits().speed);
    }

    /// The least seconds that it needs, erring long, or `floor` if that is more.
    pub(super) fn least_duration(&self, floor: R) -> R {
        let floor = floor - self.recovery.duration;
        let duration =
            if self.gap <= self.noise { self.stop.least_duration() } else { self.hurry(floor) };
        duration.max(floor).saturating_add(self.recovery.duration)
    }

    /// Whether it could arrive after a duration that is under its estimate of the least.
    pub(super) fn can_arrive_in(&self, duration: R) -> bool {
        let (duration, target) = (duration - self.recovery.duration, self.stop.reach + self.gap);
        duration > self.stop.least_duration()
            && !self.is_speeding()
            && self.farthest(duration).reach >= target - self.noise
    }

    fn hurry(&self, floor: R) -> R {
        let speed = self.start.limits().speed;
        let (target, flat_out) = (self.stop.reach + self.gap, &self.flat_out);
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

    /// A duration that is enough, but for the limit on speed.
    fn ample_duration(&self, target: R) -> R {
        let coasting = self.start.coasting_speed();
        if coasting <= R::ZERO {
            return self.stop.least_duration() + self.start.ramps.crossing_time(self.gap);
        }
        // It can coast and stop, and make up what is left by coasting longer or by a second move.
        let coast =
            if self.start.is_slowing() { &self.start.through(coasting) } else { &self.stop };
        let left = target - coast.reach;
        if left <= R::ZERO {
            return coast.least_duration();
        }
        coast.least_duration()
            + left.saturating_div(coasting).min(self.start.ramps.crossing_time(left))
    }

    /// Whether it must brake to get under its speed limit.
    fn is_speeding(&self) -> bool {
        self.start.coasting_speed() > self.start.limits().speed
    }

    /// The profile that goes farthest in a time.
    fn farthest(&self, duration: R) -> Profile<R> {
        if duration < self.flat_out.least_duration() && !self.is_speeding() {
            return self.start.sprint(duration);
        }
        let mut profile = self.flat_out;
        profile.stretch_to(duration);
        profile
    }

    /// Writes the course that arrives after a duration, which must be no less than the least.
    pub(super) fn plot(&self, duration: R, course: &mut Course<R>) {
        let Course { recovery, short, long, weight, scale } = course;
        *recovery = self.recovery;
        *short = self.stop;
        *scale = if self.is_mirrored { R::NEG_ONE } else { R::ONE };
        let (duration, target) = (duration - recovery.duration, self.stop.reach + self.gap);
        // One that is speeding has been given no time for any profile but its stop.
        if self.gap == R::ZERO || (self.gap <= self.noise && self.is_speeding()) {
            (*long, *weight) = (self.stop, Ratio::ZERO);
            return;
        }
        *long = self.farthest(duration);

        // Any such pair would do, but its mean would surge and sag. So one of the two gives way to
        // a cruise at the mean speed across the gap. That is exact for an axis that already cruises
        // at the right speed, so a target that moves a little changes the course a little.
        if long.reach - target > self.gap * R::of(NEAR_ENOUGH) {
            let speed = self.gap.saturating_div(duration - self.stop.least_duration());
            let mut steady = self.start.through(
                speed.clamp(R::ZERO, long.cruising_speed().min(self.start.limits().speed)),
            );
            if steady.least_duration() <= duration {
                steady.stretch_to(duration);
                *if steady.reach < target { &mut *short } else { &mut *long } = steady;
            }
        }
        let span = (long.reach - short.reach).max(R::ZERO);
        *weight = Ratio::new((target - short.reach).clamp(R::ZERO, span), span);
    }
}
