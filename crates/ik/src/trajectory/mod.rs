//! Jerk-limited motion, generated online: any tick may bring a new target or new limits.
//!
//! As in Kröger's Reflexxes and Berscheid and Kröger's Ruckig, each axis first finds its least
//! duration, and then all are planned for the longest. Targets here are at rest, which allows a
//! cheaper second step than theirs: see `planner.rs`.

mod arithmetic;
mod axis;
mod planner;
mod profile;
mod ramp;
mod tool_move;
mod tool_path;

use instep_math::Real;

use self::axis::{Axis, Clock, Request};
use self::planner::{Course, Planner};
pub use self::ramp::RateLimits;
use self::ramp::State;
pub use self::tool_move::ToolMove;
pub use self::tool_path::ToolPath;
use crate::error::{require, require_lengths};
use crate::{Error, Robot};

/// Moves the joints to a target that may change in any tick, with no jump in speed or acceleration.
///
/// Every joint keeps its range and its limits on speed, acceleration and jerk. All come to rest in
/// the same tick, exactly on the target, and a move from rest is a straight line in joint space.
///
/// ```
/// use instep_ik::{Link, RateLimits, Robot, Trajectory};
/// use instep_math::Vec3;
///
/// let links = [Link::revolute(Vec3::Z, -3.0, 3.0)];
/// let robot = Robot::<f32, 1>::new(&links)?;
/// let limits = [RateLimits::new(2.0, 10.0, 100.0)];
/// let [mut angle, mut speed, mut acceleration] = [[0.0]; 3];
///
/// let mut trajectory = Trajectory::new(&robot, &angle, 0.001)?;
/// trajectory.retarget(&robot, &[3.0], &limits)?;
/// while angle[0] < 1.0 {
///     trajectory.step(&mut angle, &mut speed, &mut acceleration)?;
/// }
/// trajectory.retarget(&robot, &[-0.5], &limits)?;
/// while !trajectory.is_finished() {
///     trajectory.step(&mut angle, &mut speed, &mut acceleration)?;
/// }
/// assert_eq!((angle, speed), ([-0.5], [0.0]));
/// # Ok::<(), instep_ik::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("OnlineTrajectoryGeneration", "SCurve"))]
pub struct Trajectory<R, const N: usize> {
    axes: [Axis<R>; N],
    joint_count: usize,
    clock: Clock<R>,
}

impl<R: Real, const N: usize> Trajectory<R, N> {
    /// At rest at these values, to be stepped every `period` seconds. A joint may start out of range.
    ///
    /// # Errors
    /// If the values are invalid, or the period is not from 10 µs to 1 s.
    pub fn new(robot: &Robot<'_, R, N>, values: &[R], period: R) -> Result<Self, Error> {
        robot.check_values(values)?;
        let clock = Clock::new(period)?;
        let mut axes = [Axis::IDLE; N];
        axes.iter_mut().zip(values).for_each(|(axis, &value)| axis.rest_at(value));
        Ok(Self { axes, joint_count: values.len(), clock })
    }

    /// Heads for a target from the present state, within the robot's ranges and speeds and these
    /// limits, one for each joint. Asking again for the same changes nothing.
    ///
    /// A joint that is over a lowered limit comes back under it as fast as the others allow. If a
    /// lower acceleration or jerk would carry it out of range, or to a speed over the limit, it
    /// first stops within the limits that it had.
    ///
    /// # Errors
    /// If the target is out of range, a limit is invalid, a joint's range has narrowed too late for
    /// it to stop, or the move would take longer than 1e5 s or 1e9 ticks. The move in progress then
    /// goes on.
    pub fn retarget(
        &mut self,
        robot: &Robot<'_, R, N>,
        target: &[R],
        limits: &[RateLimits<R>],
    ) -> Result<(), Error> {
        require_lengths([robot.joint_count(), target.len(), limits.len()], self.joint_count)?;
        let mut requests = [Request::NONE; N];
        let given = target.iter().zip(limits).zip(robot.limits());
        for (request, ((&target, limits), own)) in requests.iter_mut().zip(given) {
            require(own.contains(target), "a move must end within the joints' limits")?;
            let limits = limits.checked()?;
            let limits = RateLimits { speed: limits.speed.min(own.speed), ..limits };
            *request = Request { target, range: [own.lower, own.upper], limits };
        }

        let axes = self.axes.get_mut(..self.joint_count).unwrap_or_default();
        if axes.iter().zip(&requests).all(|(axis, request)| axis.request == *request) {
            return Ok(());
        }
        self.clock = match axes.iter().all(Axis::is_at_rest) {
            true => plan_line(axes, &requests, &self.clock)?,
            false => plan_each(axes, &requests, &self.clock)?,
        };
        Ok(())
    }

    /// Brings each joint to rest as soon as its limits allow, wherever that is.
    pub fn stop(&mut self) {
        self.clock.stop(self.axes.get_mut(..self.joint_count).unwrap_or_default());
    }

    /// Goes on by one period, and writes the joints' values, speeds and accelerations. Once it has
    /// finished, they stay at the target.
    pub fn step(
        &mut self,
        values: &mut [R],
        speeds: &mut [R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        require_lengths([values.len(), speeds.len(), accelerations.len()], self.joint_count)?;
        let time = self.clock.tick();
        let outputs = values.iter_mut().zip(speeds).zip(accelerations);
        for (axis, ((value, speed), acceleration)) in self.axes.iter_mut().zip(outputs) {
            axis.advance(time);
            let state = axis.state();
            (*value, *speed, *acceleration) = (state.position, state.speed, state.acceleration);
        }
        Ok(())
    }

    /// Whether the joints are at rest on their target.
    pub fn is_finished(&self) -> bool {
        self.clock.is_finished()
    }

    /// Seconds until they are: a whole number of periods.
    pub fn remaining(&self) -> R {
        self.clock.time().remaining
    }
}

/// From rest, plans the axis that has farthest to go, and lets the others follow in proportion.
fn plan_line<R: Real>(
    axes: &mut [Axis<R>],
    requests: &[Request<R>],
    clock: &Clock<R>,
) -> Result<Clock<R>, Error> {
    let distances =
        || axes.iter().zip(requests).map(|(axis, to)| axis.distance_to(to.target).abs());
    let longest = distances().fold(R::ZERO, R::max);
    let limits =
        distances().zip(requests).fold(RateLimits::largest(), |limits, (distance, request)| {
            limits.carrying(request.limits, distance.saturating_div(longest))
        });
    let mut planner = Planner::IDLE;
    planner.begin(State::REST, limits);
    planner.aim(longest, R::ZERO);
    let clock = clock.restarted(planner.least_duration(R::ZERO))?;
    let mut line = Course::STILL;
    planner.plot(clock.time().remaining, &mut line);
    for (axis, &request) in axes.iter_mut().zip(requests) {
        let ratio = axis.distance_to(request.target).saturating_div(longest);
        let course = axis.restart(request);
        *course = line;
        course.scale_by(ratio);
    }
    Ok(clock)
}

/// Plans each axis on its own, to arrive with the slowest.
fn plan_each<R: Real, const N: usize>(
    axes: &mut [Axis<R>],
    requests: &[Request<R>; N],
    clock: &Clock<R>,
) -> Result<Clock<R>, Error> {
    let (mut planners, mut duration) = ([Planner::IDLE; N], R::ZERO);
    let elapsed = clock.time().elapsed;
    for ((axis, request), planner) in axes.iter().zip(requests).zip(&mut planners) {
        require(axis.can_keep(request.range, elapsed), "a joint cannot stop within its new range")?;
        axis.prepare(request, elapsed, planner);
        duration = clock.duration_for(planner, duration);
    }
    let clock = clock.restarted(duration)?;
    let duration = clock.time().remaining;
    for ((axis, &request), planner) in axes.iter_mut().zip(requests).zip(&planners) {
        planner.plot(duration, axis.restart(request));
    }
    Ok(clock)
}
