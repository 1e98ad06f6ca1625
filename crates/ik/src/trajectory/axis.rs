//! One axis in motion, and the clock that axes share.

use instep_math::Real;

use super::planner::{Course, Planner};
use super::profile::Time;
use super::ramp::{RateLimits, State};
use crate::Error;
use crate::error::require;
use crate::linear::rounding;
use crate::tolerance::{MAX_DURATION, MAX_TICKS};
use crate::track::check_period;

/// Counts a move's ticks. Whole numbers do not drift, and all axes end on the same one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Clock<R> {
    period: R,
    elapsed: i32,
    remaining: i32,
}

impl<R: Real> Clock<R> {
    pub(super) fn new(period: R) -> Result<Self, Error> {
        check_period(period).map(|()| Self { period, elapsed: 0, remaining: 0 })
    }

    /// A clock for a move that takes at least this long.
    pub(super) fn restarted(&self, duration: R) -> Result<Self, Error> {
        let ticks = duration.saturating_div(self.period);
        let is_in_range = duration <= R::of(MAX_DURATION) && ticks <= R::of(MAX_TICKS);
        require(is_in_range, "a move must take less than 1e5 s and 1e9 ticks")?;
        let is_on_time = duration == self.time().remaining;
        let ticks = if is_on_time { self.remaining } else { ticks.ceil().to_int() };
        // Even a move too small to plan takes a tick, in which it is made.
        Ok(Self { period: self.period, elapsed: 0, remaining: ticks.max(1) })
    }

    /// The seconds that a planner needs, or `floor` if that is more. The present arrival is kept if
    /// it can still be met, or a move that is planned afresh in every tick would slip by many.
    pub(super) fn duration_for(&self, planner: &Planner<R>, floor: R) -> R {
        let (least, present) = (planner.least_duration(floor), self.time().remaining);
        let may_keep = floor <= present && present < least;
        if may_keep && planner.can_arrive_in(present) { present } else { least }
    }

    /// Brings its axes to rest as soon as each can.
    pub(super) fn stop(&mut self, axes: &mut [Axis<R>]) {
        if self.is_finished() {
            return;
        }
        let elapsed = self.time().elapsed;
        let duration = axes.iter_mut().map(|axis| axis.stop(elapsed)).fold(R::ZERO, R::max);
        // A stop takes no longer than the move that it cuts short.
        *self = self.restarted(duration).unwrap_or(Self { elapsed: 0, ..*self });
    }

    pub(super) fn is_finished(&self) -> bool {
        self.remaining == 0
    }

    pub(super) fn time(&self) -> Time<R> {
        let seconds = |ticks| R::from_int(ticks) * self.period;
        Time { elapsed: seconds(self.elapsed), remaining: seconds(self.remaining) }
    }

    /// Goes on by a period. `None` at the end of the move, and after it.
    pub(super) fn tick(&mut self) -> Option<Time<R>> {
        if !self.is_finished() {
            (self.elapsed, self.remaining) = (self.elapsed + 1, self.remaining - 1);
        }
        (!self.is_finished()).then(|| self.time())
    }
}

/// What an axis has been asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Request<R> {
    pub(super) target: R,
    /// The least position and the greatest.
    pub(super) range: [R; 2],
    pub(super) limits: RateLimits<R>,
}

impl<R: Real> Request<R> {
    pub(super) const NONE: Self =
        Self { target: R::ZERO, range: [R::ZERO; 2], limits: RateLimits::ZERO };
}

/// A coordinate that follows a course.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Axis<R> {
    pub(super) request: Request<R>,
    course: Course<R>,
    /// The course starts at the sum of these. The second holds what the first has rounded away,
    /// or a float that is planned afresh in every tick could stall an ulp from its target.
    origin: [R; 2],
    /// On the course.
    state: State<R>,
}

impl<R: Real> Axis<R> {
    /// At rest at zero.
    pub(super) const IDLE: Self = Self {
        request: Request::NONE,
        course: Course::STILL,
        origin: [R::ZERO; 2],
        state: State::REST,
    };

    pub(super) fn rest_at(&mut self, position: R) {
        (self.request.target, self.origin, self.state) =
            (position, [position, R::ZERO], State::REST);
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.state.is_at_rest()
    }

    /// The present state. The position keeps its range, or comes no farther outside than it began.
    pub(super) fn state(&self) -> State<R> {
        let ([origin, _], [lower, upper]) = (self.origin, self.request.range);
        let position = (origin + self.travel()).clamp(lower.min(origin), upper.max(origin));
        State { position, ..self.state }
    }

    fn travel(&self) -> R {
        self.origin[1] + self.state.position
    }

    pub(super) fn distance_to(&self, position: R) -> R {
        (position - self.origin[0]) - self.travel()
    }

    /// The limits under which the present state is known to be safe.
    fn limits_in_force(&self, elapsed: R) -> RateLimits<R> {
        self.course.recovery_limits(elapsed).unwrap_or(self.request.limits)
    }

    /// How far it may go either way. Outside the range, it may go no farther out.
    #[inline(always)]
    fn room(&self, [lower, upper]: [R; 2]) -> [R; 2] {
        [self.distance_to(lower).min(R::ZERO), self.distance_to(upper).max(R::ZERO)]
    }

    /// Whether it can stop within a range. Only an end that has come nearer needs a test.
    pub(super) fn can_keep(&self, range: [R; 2], elapsed: R) -> bool {
        let [lower, upper] = self.request.range;
        let is_nearer = [range[0] > lower, range[1] < upper];
        if is_nearer == [false; 2] {
            return true;
        }
        let [below, above] = self.room(range);
        let room =
            [if is_nearer[0] { below } else { R::MIN }, if is_nearer[1] { above } else { R::MAX }];
        let mut planner = Planner::IDLE;
        planner.begin(self.state, self.limits_in_force(elapsed));
        planner.stops_within(self.state, room)
    }

    /// Fills an idle planner for a request. Every state on a course can stop in range within that
    /// course's limits, so only lower ones need a test.
    pub(super) fn prepare(&self, request: &Request<R>, elapsed: R, planner: &mut Planner<R>) {
        let (state, limits, former) = (self.state, request.limits, self.limits_in_force(elapsed));
        if limits.acceleration < former.acceleration || limits.jerk < former.jerk {
            planner.begin_lowered(state, limits, former, self.room(request.range));
        } else {
            planner.begin(state, limits);
        }
        planner.aim(self.distance_to(request.target), request.target.abs());
    }

    /// Makes the present position the origin, and lends the course that is to start there.
    pub(super) fn restart(&mut self, request: Request<R>) -> &mut Course<R> {
        let position = self.state().position;
        self.origin = [position, -self.distance_to(position)];
        (self.request, self.state.position) = (request, R::ZERO);
        &mut self.course
    }

    /// Takes up the quickest stop, and gives its duration.
    fn stop(&mut self, elapsed: R) -> R {
        let limits = self.limits_in_force(elapsed);
        let mut planner = Planner::IDLE;
        planner.begin(self.state, limits);
        let duration = planner.least_duration(R::ZERO);
        let (position, [lower, upper]) = (self.state().position, self.request.range);
        let target = position + planner.stopping_distance();
        let target = target.clamp(lower.min(position), upper.max(position));
        planner.plot(duration, self.restart(Request { target, limits, ..self.request }));
        duration
    }

    /// Moves to a time on the course, or for `None` to its end.
    pub(super) fn advance(&mut self, time: Option<Time<R>>) {
        let Some(time) = time else { return self.rest_at(self.request.target) };
        let State { position, speed, acceleration } = self.course.at(time);
        let limits = self.request.limits;
        let (speed, acceleration) =
            (trim(speed, limits.speed), trim(acceleration, limits.acceleration));
        self.state = State { position, speed, acceleration };
    }
}

/// Takes off what rounding has put over a limit. A limit that was just lowered is passed by more.
fn trim<R: Real>(value: R, limit: R) -> R {
    let excess = value.abs() - limit;
    if excess > R::ZERO && excess <= rounding(limit) { limit.copysign(value) } else { value }
}
