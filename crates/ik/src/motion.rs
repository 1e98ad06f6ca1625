//! Point-to-point moves.

use instep_math::Real;

use crate::error::{require, require_lengths};
use crate::tolerance::MAX_VALUE;
use crate::{Error, Robot};

/// The quickest move from rest to rest along a straight line in joint space.
///
/// All joints share one trapezoid of speed, so they start, cruise and arrive together. For limited
/// jerk, or a target that changes, use [`Trajectory`](crate::Trajectory).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("Trapezoid"))]
pub struct Move<R, const N: usize> {
    from: [R; N],
    to: [R; N],
    joint_count: usize,
    /// Seconds spent speeding up, and again slowing down.
    ramp: R,
    /// Seconds that the move would take at its peak speed throughout.
    span: R,
}

impl<R: Real, const N: usize> Move<R, N> {
    /// Plans a move within the robot's speed limits and these accelerations, one for each joint.
    ///
    /// # Errors
    /// If `to` is outside the joints' limits, an acceleration is not positive, or the move would
    /// take longer than 1e6 s.
    pub fn new(
        robot: &Robot<'_, R, N>,
        from: &[R],
        to: &[R],
        accelerations: &[R],
    ) -> Result<Self, Error> {
        [from, to, accelerations].into_iter().try_for_each(|values| robot.check_values(values))?;
        let joint_count = from.len();
        let mut plan = Self {
            from: [R::ZERO; N],
            to: [R::ZERO; N],
            joint_count,
            ramp: R::ZERO,
            span: R::ZERO,
        };
        plan.from[..joint_count].copy_from_slice(from);
        plan.to[..joint_count].copy_from_slice(to);

        // Limits are compared as times, because the speed along a very short move would overflow.
        // The slowest joint that never cruises takes twice `triangle` seconds.
        let mut triangle = R::ZERO;
        for (joint, limits) in robot.limits().enumerate() {
            require(limits.contains(to[joint]), "a move must end within the joints' limits")?;
            require(accelerations[joint] > R::ZERO, "acceleration limits must be positive")?;
            let distance = (to[joint] - from[joint]).abs();
            plan.span = plan.span.max(distance.saturating_div(limits.speed));
            triangle =
                triangle.max(distance.sqrt().saturating_mul(accelerations[joint].inv_sqrt()));
        }
        plan.span = plan.span.max(triangle);
        require(plan.span <= R::of(MAX_VALUE), "a move must take less than 1e6 s")?;
        plan.ramp = triangle * triangle.saturating_div(plan.span);
        Ok(plan)
    }

    /// How long the move takes, in seconds.
    pub fn duration(&self) -> R {
        self.span + self.ramp
    }

    /// Writes the joints' values, speeds and accelerations at a time since the start. Before the
    /// start and after the end, the robot is at rest there.
    ///
    /// # Errors
    /// If a slice is of the wrong length, or the time is NaN or infinite.
    pub fn sample(
        &self,
        time: R,
        values: &mut [R],
        speeds: &mut [R],
        accelerations: &mut [R],
    ) -> Result<(), Error> {
        require_lengths([values.len(), speeds.len(), accelerations.len()], self.joint_count)?;
        require(time.is_finite(), "a time must be finite")?;

        // The second half mirrors the first, and is measured from the end so that it lands exactly.
        let is_second_half = time >= self.duration().scale_pow2(-1);
        let (anchor, sign, elapsed) = if is_second_half {
            (&self.to, R::NEG_ONE, self.duration() - time)
        } else {
            (&self.from, R::ONE, time)
        };
        let is_ramping = R::ZERO < elapsed && elapsed < self.ramp;
        // The fraction of peak speed, and the seconds at peak speed that would come as far.
        let (throttle, covered) = if elapsed <= R::ZERO {
            (R::ZERO, R::ZERO)
        } else if is_ramping {
            let throttle = elapsed / self.ramp;
            (throttle, (throttle * elapsed).scale_pow2(-1))
        } else {
            (R::ONE, elapsed - self.ramp.scale_pow2(-1))
        };
        for joint in 0..self.joint_count {
            let peak = (self.to[joint] - self.from[joint]).saturating_div(self.span);
            values[joint] = anchor[joint] + sign * peak * covered;
            speeds[joint] = peak * throttle;
            accelerations[joint] = if is_ramping { sign * peak / self.ramp } else { R::ZERO };
        }
        Ok(())
    }
}
