//! Goals as a least-squares problem, and the damped least-squares step that searching and tracking
//! share: `Δq = Jᵀ (J Jᵀ + λ I)⁻¹ e`, for the weighted errors `e` and the damping `λ`.

use instep_math::{Pose, Real, Vec3, Wide};

use crate::goal::Residual;
use crate::linear::{Pivots, dot, factor, rounding, substitute};
use crate::robot::Joint;
use crate::sparse::place;
use crate::tolerance::{
    LEAST_DAMPING, MOST_DAMPING, ROTATION_WEIGHT, SEARCH_DAMPING, TRACKING_DAMPING,
};
use crate::{Error, Goal, Robot, Tip, Twist};

/// `G` goals for a robot, linearised about the values that were last measured.
///
/// There is a row for each axis of non-zero weight, so a position costs 3 by 3 and not 6 by 6.
pub(crate) struct Problem<'a, R, const N: usize, const G: usize> {
    robot: &'a Robot<'a, R, N>,
    goals: &'a [Goal<R>; G],
    /// By link: whether it lies between the base and a tip.
    wanted: [bool; N],
    weights: [[R; 6]; G],
    rows: usize,
    links: [Pose<R>; N],
    tips: [Pose<R>; G],
    errors: [[R; 6]; G],
    jacobian: [[[R; N]; 6]; G],
}

/// What to do about a periodic joint whose value is a full turn from a better one.
#[derive(Clone, Copy)]
pub(crate) enum Turns<'a, R> {
    /// Nothing, because the arm must move continuously.
    Keep,
    /// Take the value that is in range and nearest to these.
    Toward(&'a [R]),
}

impl<'a, R: Real, const N: usize, const G: usize> Problem<'a, R, N, G> {
    pub(crate) fn check(robot: &Robot<'_, R, N>, goals: &[Goal<R>; G]) -> Result<(), Error> {
        goals.iter().try_for_each(|goal| {
            goal.tip.map_or(Ok(()), |tip| robot.check_tip(&tip))?;
            goal.check()
        })
    }

    /// The goals must have passed [`check`](Self::check).
    pub(crate) fn new(robot: &'a Robot<'a, R, N>, goals: &'a [Goal<R>; G]) -> Self {
        let mut wanted = [false; N];
        let weights = goals.each_ref().map(|goal| {
            robot.chain(tip_of(goal, robot).link).for_each(|link| wanted[link] = true);
            let linear = goal.weights().position.scale_pow2(-robot.size_exponent);
            Twist { linear, angular: goal.weights().rotation * R::of(ROTATION_WEIGHT) }.to_array()
        });
        Self {
            robot,
            goals,
            wanted,
            weights,
            rows: weights.as_flattened().iter().filter(|&&weight| weight > R::ZERO).count(),
            links: [Pose::IDENTITY; N],
            tips: [Pose::IDENTITY; G],
            errors: [[R::ZERO; 6]; G],
            jacobian: [[[R::ZERO; N]; 6]; G],
        }
    }

    /// By joint: whether it moves a tip.
    pub(crate) fn involved(&self) -> [bool; N] {
        let mut involved = [false; N];
        for (drive, _) in self.robot.drives.iter().zip(self.wanted).filter(|&(_, wanted)| wanted) {
            drive.inspect(|drive| involved[drive.joint] = true);
        }
        involved
    }

    /// Poses the robot, and finds how far it is from the goals.
    pub(crate) fn measure(&mut self, values: &[R]) -> Residual<R> {
        self.robot.place_links(values, &self.wanted, &mut self.links);
        let mut residual = Residual::<R>::NONE;
        let mut errors = [Twist::ZERO; G];
        for ((goal, pose), error) in self.goals.iter().zip(&mut self.tips).zip(&mut errors) {
            let tip = tip_of(goal, self.robot);
            *pose = place(&self.links[tip.link], &tip.offset);
            *error = goal.error(pose);
            let distance = error.linear.length_squared_wide();
            let chord = error.angular.length_squared_wide();
            residual.is_met &= goal.admits(distance, chord);
            (residual.distance, residual.chord) =
                (residual.distance.max(distance), residual.chord.max(chord));
        }
        residual.cost = self.set_errors(&errors);
        residual
    }

    /// Sets how each tip should move in the next step, and returns the cost of not doing so.
    pub(crate) fn set_errors(&mut self, moves: &[Twist<R>; G]) -> R::Wide {
        let mut rows = self.errors.as_flattened_mut().iter_mut();
        let mut cost = R::Wide::ZERO;
        for (twist, weights) in moves.iter().zip(&self.weights) {
            for (error, row) in weigh(twist, weights).zip(&mut rows) {
                *row = error;
                cost += error.wide_mul(error);
            }
        }
        cost
    }

    /// Finds a change to the measured `values` that nears the goals and stays in range.
    ///
    /// On entry `change` is a move that the caller would like. The part of it that does not disturb
    /// the tips is kept. Each measurement allows one step.
    pub(crate) fn step(&mut self, values: &[R], damping: R, turns: Turns<'_, R>, change: &mut [R]) {
        self.linearise();
        let joints = self.robot.joints();
        if change.iter().any(|&wanted_change| wanted_change != R::ZERO) {
            let rows = self.jacobian.as_flattened().iter().take(self.rows);
            for (error, row) in self.errors.as_flattened_mut().iter_mut().zip(rows) {
                *error -= dot(row, change);
            }
        }

        // Joints that would leave their range are pinned at its end, and the rest solved again.
        let mut correction = [R::ZERO; N];
        for is_last in [false, true] {
            self.solve(damping, &mut correction[..joints.len()]);
            let mut is_pinned = false;
            for (index, joint) in joints.iter().enumerate() {
                let wanted_change = change[index] + correction[index];
                let wanted_change =
                    wanted_change + turns.shift(index, joint, values[index] + wanted_change);
                let (lower, upper) = (joint.limits.lower, joint.limits.upper);
                let allowed = wanted_change.clamp(lower - values[index], upper - values[index]);
                correction[index] = allowed;
                if allowed != wanted_change && !is_last {
                    self.pin(index, allowed - change[index]);
                    change[index] = allowed;
                    is_pinned = true;
                }
            }
            if !is_pinned {
                break;
            }
        }
        change.copy_from_slice(&correction[..joints.len()]);
    }

    fn linearise(&mut self) {
        let rows = &mut self.jacobian.as_flattened_mut()[..self.rows];
        rows.iter_mut().for_each(|row| row[..self.robot.joint_count()].fill(R::ZERO));
        let mut first_row = 0;
        for ((goal, pose), weights) in self.goals.iter().zip(&self.tips).zip(&self.weights) {
            let spin_axis: Option<Vec3<R>> = goal.spin_axis(pose);
            let link = tip_of(goal, self.robot).link;
            for (joint, mut twist) in self.robot.columns(&self.links, link, pose.position) {
                if let Some(axis) = spin_axis {
                    twist.angular = twist.angular.reject_from_normalized(axis);
                }
                for (entry, row) in weigh(&twist, weights).zip(&mut rows[first_row..]) {
                    row[joint] += entry;
                }
            }
            first_row += weights.iter().filter(|&&weight| weight > R::ZERO).count();
        }
    }

    /// Writes `Jt (J Jt + damping I)^-1 e`, or zeros if rounding defeats the damping.
    fn solve(&self, damping: R, correction: &mut [R]) {
        let rows = &self.jacobian.as_flattened()[..self.rows];
        let mut storage = [[[[R::ZERO; 6]; G]; 6]; G];
        let matrix = storage.as_flattened_mut().as_flattened_mut().as_flattened_mut();
        for (index, row) in rows.iter().enumerate() {
            let entries = &mut matrix[index * rows.len()..][..=index];
            for (entry, other) in entries.iter_mut().zip(rows) {
                *entry = dot(&row[..correction.len()], other);
            }
            entries[index] += damping + rounding(entries[index]).scale_pow2(1);
        }
        if factor(matrix, rows.len(), Pivots::Reciprocal).is_err() {
            return correction.fill(R::ZERO);
        }
        let mut multipliers = self.errors;
        let multipliers = &mut multipliers.as_flattened_mut()[..rows.len()];
        substitute(matrix, multipliers);
        for (joint, value) in correction.iter_mut().enumerate() {
            let products =
                rows.iter().zip(&*multipliers).map(|(row, &force)| row[joint].wide_mul(force));
            *value = products.fold(R::Wide::ZERO, |sum, product| sum + product).narrow();
        }
    }

    /// Moves a joint by a set amount, and takes it out of the problem.
    fn pin(&mut self, joint: usize, amount: R) {
        let rows = self.jacobian.as_flattened_mut().iter_mut().take(self.rows);
        for (error, row) in self.errors.as_flattened_mut().iter_mut().zip(rows) {
            *error -= row[joint] * amount;
            row[joint] = R::ZERO;
        }
    }
}

impl<R: Real> Turns<'_, R> {
    /// The full turn, if any, to add to a joint's value.
    fn shift(self, index: usize, joint: &Joint<R>, value: R) -> R {
        let (Self::Toward(preferred), true) = (self, joint.is_periodic) else { return R::ZERO };
        let away = value - preferred[index];
        let turn = R::TAU.copysign(-away);
        let is_worse = away.abs() > R::PI || !joint.limits.contains(value);
        if is_worse && joint.limits.contains(value + turn) { turn } else { R::ZERO }
    }
}

/// Damping that allows long steps, for a search.
pub(crate) fn search_damping<R: Real>(cost: R::Wide) -> R {
    let damping = cost.saturating_narrow() * R::of(SEARCH_DAMPING);
    damping.min(R::of(MOST_DAMPING)) + R::of(LEAST_DAMPING)
}

/// Damping that does not overshoot, even when the goal is out of reach.
pub(crate) fn tracking_damping<R: Real>(cost: R::Wide) -> R {
    let error = cost.sqrt();
    let [near, far] = TRACKING_DAMPING.map(R::of);
    (error * (near + error).min(far)).min(R::of(MOST_DAMPING)) + R::of(LEAST_DAMPING)
}

fn tip_of<R: Real, const N: usize>(goal: &Goal<R>, robot: &Robot<'_, R, N>) -> Tip<R> {
    goal.tip.unwrap_or(robot.tool())
}

/// The weighted components of a twist, without those of weight zero.
#[inline]
fn weigh<R: Real>(twist: &Twist<R>, weights: &[R; 6]) -> impl Iterator<Item = R> {
    let pairs = twist.to_array().into_iter().zip(weights);
    pairs.filter(|&(_, &weight)| weight > R::ZERO).map(|(value, &weight)| value * weight)
}
