//! Jerk-limited timing along a path.

use core::slice;

use instep_math::{Pose, Real, Wide, lit};

use super::axis::{Axis, Clock, Request};
use super::planner::Planner;
use super::{RateLimits, ToolPath};
use crate::Error;
use crate::error::require;

/// Moves a frame along a [`ToolPath`] from rest to rest, one pose a tick, for a
/// [`Tracker`](crate::Tracker) to follow.
///
/// The limits bound the lengths of the velocity, acceleration and jerk, an arc's centripetal parts
/// included. The move knows nothing of the robot: if the tracker lags, slow it with
/// [`set_override`](Self::set_override).
///
/// ```
/// use instep_ik::{RateLimits, ToolMove, ToolPath};
/// use instep_math::{Pose, Vec3};
///
/// let end = Pose::from_position(Vec3::new(0.3, 0.4, 0.0));
/// let path = ToolPath::line(Pose::IDENTITY, end)?;
/// let (linear, angular) = (RateLimits::new(0.25, 1.0, 10.0), RateLimits::new(1.0, 5.0, 50.0));
/// let mut stroke = ToolMove::<f32>::new(path, linear, angular, 0.001)?;
/// assert!((stroke.remaining() - 2.35).abs() < 0.002);
/// while !stroke.is_finished() {
///     let goal = instep_ik::Goal::pose(stroke.step());
/// }
/// assert_eq!(stroke.step(), end);
/// # Ok::<(), instep_ik::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("CartesianMove"))]
pub struct ToolMove<R> {
    path: ToolPath<R>,
    /// Runs from zero to `extent`.
    axis: Axis<R>,
    /// The path's length or its angle, whichever is the greater number.
    extent: R,
    /// Of the axis, at an override of 1.
    limits: RateLimits<R>,
    clock: Clock<R>,
}

impl<R: Real> ToolMove<R> {
    /// The quickest move within limits on travel and on turning, to be stepped every `period`
    /// seconds.
    ///
    /// # Errors
    /// If a limit is invalid, the period is not from 10 µs to 1 s, or the move would take longer
    /// than 1e5 s or 1e9 ticks.
    pub fn new(
        path: ToolPath<R>,
        linear: RateLimits<R>,
        angular: RateLimits<R>,
        period: R,
    ) -> Result<Self, Error> {
        let (linear, angular, length) = (linear.checked()?, angular.checked()?, path.length());
        let linear = path.radius().map_or(linear, |radius| along_arc(linear, radius));
        let extent = length.max(path.angle);
        let limits = RateLimits::largest()
            .carrying(linear, length.saturating_div(extent))
            .carrying(angular, path.angle.saturating_div(extent));
        let mut this = Self { path, axis: Axis::IDLE, extent, limits, clock: Clock::new(period)? };
        this.set_override(R::ONE)?;
        Ok(this)
    }

    /// Limits the speed to a fraction of the full, in any tick and without leaving the path. At 0
    /// the frame comes to a halt, and waits there for a higher one.
    ///
    /// # Errors
    /// If the fraction is not from 0 to 1, or the move would take too long. It then goes on as it was.
    #[doc(alias("feed_hold", "feed_override", "pause", "stop"))]
    pub fn set_override(&mut self, fraction: R) -> Result<(), Error> {
        require(R::ZERO <= fraction && fraction <= R::ONE, "an override must be from 0 to 1")?;
        let limits = RateLimits { speed: self.limits.speed * fraction, ..self.limits };
        let request = Request { target: self.extent, range: [R::ZERO, self.extent], limits };
        if fraction == R::ZERO {
            self.clock.stop(slice::from_mut(&mut self.axis));
        } else if request != self.axis.request {
            let mut planner = Planner::IDLE;
            self.axis.prepare(&request, self.clock.time().elapsed, &mut planner);
            self.clock = self.clock.restarted(self.clock.duration_for(&planner, R::ZERO))?;
            planner.plot(self.clock.time().remaining, self.axis.restart(request));
        }
        Ok(())
    }

    /// Goes on by one period, and gives the pose. Once it has finished, that is the path's end.
    pub fn step(&mut self) -> Pose<R> {
        self.axis.advance(self.clock.tick());
        self.path.pose_at(self.progress())
    }

    /// The fraction of the path that is behind it.
    pub fn progress(&self) -> R {
        let position = self.axis.state().position;
        if position >= self.extent { R::ONE } else { position / self.extent }
    }

    /// Whether it is at rest at the end of the path.
    pub fn is_finished(&self) -> bool {
        self.clock.is_finished() && self.axis.request.target == self.extent
    }

    /// Seconds until it is at rest, at the end or at a halt: a whole number of periods.
    pub fn remaining(&self) -> R {
        self.clock.time().remaining
    }
}

/// Limits on the distance `s` along an arc, such that the whole motion keeps `limits`.
///
/// The acceleration is `(s̈, ṡ²/r)` and the jerk `(s⃛ - ṡ³/r², 3 ṡ s̈ / r)`, along and across. Under a
/// top speed `V` and a jerk `J`, `s̈² ≤ 2 J (V - ṡ)`. So with `k = V³/r²`, the square of the jerk is
/// at most `(J + k)² + 8 k J / 3`, which is under `(J + 7 k / 3)²`. The curve may take up to half
/// of each limit.
fn along_arc<R: Real>(limits: RateLimits<R>, radius: R) -> RateLimits<R> {
    let RateLimits { speed, acceleration, jerk } = limits;
    let by_acceleration = (acceleration * R::HALF).wide_mul(radius).sqrt();
    let by_jerk = (jerk * lit!(3.0 / 14.0)).saturating_div(radius).powf(lit!(1.0 / 3.0)) * radius;
    let speed = speed.min(by_acceleration).min(by_jerk);
    let spin = speed / radius;
    let centripetal = speed * spin;
    RateLimits {
        speed,
        acceleration: (acceleration - centripetal).wide_mul(acceleration + centripetal).sqrt(),
        jerk: jerk - centripetal * spin * lit!(7.0 / 3.0),
    }
}
