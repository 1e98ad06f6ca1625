//! Inverse kinematics inside a control loop, where the robot must move continuously.

use instep_math::{Real, Vec3};

use crate::error::{require, require_length, within};
use crate::problem::{Problem, Turns, tracking_damping};
use crate::tolerance::{MAX_DISTANCE, PERIOD, REST_RATE, TRACKING_STEPS};
use crate::{Error, Goal, Outcome, Robot, Twist, Weights};

/// Follows moving goals, one tick at a time.
///
/// It never restarts and never unwinds a full turn. No joint leaves its range or exceeds its speed:
/// near a singularity, or when a goal jumps or goes out of reach, the tip lags instead. Spare
/// joints drift back to a rest pose, which also keeps a straightened elbow on its own side.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("differential_ik", "damped_least_squares"))]
pub struct Tracker<R, const N: usize> {
    rest: [R; N],
    period: R,
    steps: u32,
}

impl<R: Real, const N: usize> Tracker<R, N> {
    /// A tracker that is called every `period` seconds. The starting pose makes a good `rest`.
    ///
    /// # Errors
    /// If the pose is invalid, or the period is not from 10 µs to 1 s.
    pub fn new(robot: &Robot<'_, R, N>, rest: &[R], period: R) -> Result<Self, Error> {
        check_period(period)?;
        Ok(Self { rest: robot.clamped(rest)?, period, steps: TRACKING_STEPS })
    }

    /// Sets the most steps that a tick may take, and so its worst cost. The default is 2.
    #[must_use]
    pub fn with_max_steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// Moves joint values toward the goals by one period's worth, and reports where that leaves
    /// the tips. A joint that is out of range returns at its own speed.
    ///
    /// # Errors
    /// If a goal or a joint value is invalid.
    pub fn track<const G: usize>(
        &self,
        robot: &Robot<'_, R, N>,
        goals: &[Goal<R>; G],
        values: &mut [R],
    ) -> Result<Outcome<R>, Error> {
        robot.check_values(values)?;
        Problem::check(robot, goals)?;
        let mut problem = Problem::new(robot, goals);
        let mut start = [R::ZERO; N];
        start[..values.len()].copy_from_slice(values);

        let rate = R::of(REST_RATE) * self.period;
        let mut change = [R::ZERO; N];
        let change = &mut change[..values.len()];
        for ((change, &value), &rest) in change.iter_mut().zip(&*values).zip(&self.rest) {
            *change = (rest - value).clamp(-R::PI, R::PI) * rate;
        }

        let mut miss = problem.measure(values);
        let mut iterations = 0;
        while iterations < self.steps {
            iterations += 1;
            problem.step(values, tracking_damping(miss.cost), Turns::Keep, change);
            for ((change, &value), &start) in change.iter_mut().zip(&*values).zip(&start) {
                *change += value - start;
            }
            let fraction = slow_down(robot, self.period, change);
            for (joint, limits) in robot.limits().enumerate() {
                let (lower, upper) =
                    (limits.lower.min(start[joint]), limits.upper.max(start[joint]));
                values[joint] = (start[joint] + change[joint]).clamp(lower, upper);
            }
            miss = problem.measure(values);
            if miss.is_met || fraction < R::ONE {
                break;
            }
            change.fill(R::ZERO);
        }
        let is_in_range =
            robot.limits().zip(&*values).all(|(limits, &value)| limits.contains(value));
        Ok(miss.outcome(miss.is_met && is_in_range, iterations))
    }
}

impl<R: Real, const N: usize> Robot<'_, R, N> {
    /// Writes joint speeds that give the tool a velocity, to be held for `period` seconds.
    ///
    /// They stay within the speed limits, and take no joint out of range within the period. A
    /// direction that the tool is about to lose is damped. Returns the fraction, up to 1, to which
    /// the whole motion was slowed for the sake of the speed limits.
    pub fn joint_speeds(
        &self,
        values: &[R],
        velocity: Twist<R>,
        weights: Weights<R>,
        period: R,
        speeds: &mut [R],
    ) -> Result<R, Error> {
        self.check_values(values)?;
        require_length(speeds.len(), values.len())?;
        check_period(period)?;
        require(within(&velocity.to_array(), MAX_DISTANCE), "a velocity must be within 1e4")?;
        let goals = [Goal::pose(Vec3::ZERO.into()).weighted(weights)];
        Problem::check(self, &goals)?;

        let mut problem = Problem::new(self, &goals);
        problem.measure(values);
        let travel = Twist { linear: velocity.linear * period, angular: velocity.angular * period };
        let cost = problem.set_errors(&[travel]);
        speeds.fill(R::ZERO);
        problem.step(values, tracking_damping(cost), Turns::Keep, speeds);
        let fraction = slow_down(self, period, speeds);
        let rate = period.recip();
        for (speed, limits) in speeds.iter_mut().zip(self.limits()) {
            *speed = (*speed * rate).clamp(-limits.speed, limits.speed);
        }
        Ok(fraction)
    }
}

pub(crate) fn check_period<R: Real>(period: R) -> Result<(), Error> {
    let [shortest, longest] = PERIOD.map(R::of);
    require(shortest <= period && period <= longest, "a period must be from 10 µs to 1 s")
}

/// Shortens a move until every joint can make it in a period, and returns the fraction that is
/// left. All joints slow alike, so that the tip keeps its direction.
fn slow_down<R: Real, const N: usize>(robot: &Robot<'_, R, N>, period: R, change: &mut [R]) -> R {
    let mut fraction = R::ONE;
    for (change, limits) in change.iter().zip(robot.limits()) {
        let most = limits.speed * period;
        if change.abs() > most {
            fraction = fraction.min(most / change.abs());
        }
    }
    if fraction < R::ONE {
        change.iter_mut().for_each(|change| *change *= fraction);
    }
    fraction
}
