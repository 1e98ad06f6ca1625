//! PyBullet's inverse kinematics: a few steps of damped least squares from where the robot is (Buss, 2004).
//!
//! It is local, ignores limits, and at its defaults stops short of a distant target. Controllers are tuned to that, so
//! this takes the same steps. `instep.Robot` has a search that reaches its goal or says that it did not.

use instep_ik::{Tip, Twist, solve_positive_definite};
use instep_math::{Quat, Real, Vec3};
use pyo3::prelude::*;

use super::dynamics::{Model, links};
use crate::pybullet::arguments::{Amount, Finite, List, Rotation, Vector, column, either, given};
use crate::pybullet::client::with;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::value::Value;

/// Added to the diagonal of `JᵀJ`; and what is added when the null space is used.
const DAMPING: f64 = 0.5;
const NULL_SPACE_DAMPING: f64 = 0.36;
/// How strongly the null space draws a joint to rest, and back within its limits.
const REST_GAIN: f64 = 0.001;
const LIMIT_GAIN: f64 = 10.0;
/// The furthest that a joint moves in an iteration.
const MAX_STEP: f64 = <f64 as Real>::FRAC_PI_2 / 2.0;
const MAX_ITERATIONS: u32 = 1_000_000;

type Numbers = Option<List<Finite>>;

exports!(calculateInverseKinematics, calculateInverseKinematics2);

/// Where a link's own frame should be.
struct Goal {
    link: i32,
    position: Vec3<f64>,
    rotation: Option<Quat<f64>>,
}

struct Options {
    /// Lower limits, upper limits, ranges and rest positions. They count only if each has a number for every joint.
    null_space: [Numbers; 4],
    damping: Option<List<Amount>>,
    solver: i32,
    start: Numbers,
    iterations: u32,
    /// In metres.
    threshold: f64,
}

/// The position of each joint that moves, with which a link's own frame comes nearer to a target.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId=None, endEffectorLinkIndex=None, targetPosition=None,
    targetOrientation=None, lowerLimits=None, upperLimits=None, jointRanges=None, restPoses=None,
    jointDamping=None, solver=0, currentPositions=None, maxNumIterations=20,
    residualThreshold=Amount(1e-4), physicsClientId=0, *, bodyIndex=None))]
fn calculateInverseKinematics(
    bodyUniqueId: Option<i32>,
    endEffectorLinkIndex: Option<i32>,
    targetPosition: Option<Vector>,
    targetOrientation: Option<Rotation>,
    lowerLimits: Numbers,
    upperLimits: Numbers,
    jointRanges: Numbers,
    restPoses: Numbers,
    jointDamping: Option<List<Amount>>,
    solver: i32,
    currentPositions: Numbers,
    maxNumIterations: u32,
    residualThreshold: Amount,
    physicsClientId: i32,
    bodyIndex: Option<i32>,
) -> PyResult<Value> {
    let goal = Goal {
        link: given("endEffectorLinkIndex", endEffectorLinkIndex)?,
        position: given("targetPosition", targetPosition)?.0,
        rotation: targetOrientation.map(|it| it.0),
    };
    let options = Options {
        null_space: [lowerLimits, upperLimits, jointRanges, restPoses],
        damping: jointDamping,
        solver,
        start: currentPositions,
        iterations: maxNumIterations,
        threshold: residualThreshold.0,
    };
    Ok(solve(physicsClientId, either("bodyUniqueId", bodyUniqueId, bodyIndex)?, &[goal], &options)?)
}

/// As `calculateInverseKinematics`, for the positions of several links at once.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, endEffectorLinkIndices, targetPositions, lowerLimits=None,
    upperLimits=None, jointRanges=None, restPoses=None, jointDamping=None, solver=0,
    currentPositions=None, maxNumIterations=20, residualThreshold=Amount(1e-4), physicsClientId=0))]
fn calculateInverseKinematics2(
    bodyUniqueId: i32,
    endEffectorLinkIndices: List<i32>,
    targetPositions: List<Vector>,
    lowerLimits: Numbers,
    upperLimits: Numbers,
    jointRanges: Numbers,
    restPoses: Numbers,
    jointDamping: Option<List<Amount>>,
    solver: i32,
    currentPositions: Numbers,
    maxNumIterations: u32,
    residualThreshold: Amount,
    physicsClientId: i32,
) -> Outcome<Value> {
    let targets = column("targetPositions", Some(targetPositions), endEffectorLinkIndices.len())?;
    let goals = endEffectorLinkIndices.iter().zip(targets.into_iter().flatten());
    let goals: Vec<_> =
        goals.map(|(&link, it)| Goal { link, position: it.0, rotation: None }).collect();
    let options = Options {
        null_space: [lowerLimits, upperLimits, jointRanges, restPoses],
        damping: jointDamping,
        solver,
        start: currentPositions,
        iterations: maxNumIterations,
        threshold: residualThreshold.0,
    };
    solve(physicsClientId, bodyUniqueId, &goals, &options)
}

fn solve(client: i32, body: i32, goals: &[Goal], options: &Options) -> Outcome<Value> {
    require!(options.solver & 1 == 0, "Instep does not support the `solver` IK_SDLS");
    require!(
        options.iterations <= MAX_ITERATIONS,
        "`maxNumIterations` may be up to {MAX_ITERATIONS}"
    );
    with(client, |it| {
        let body = it.books.multibody(body)?;
        let (links, state) = (links(&body.tree)?, body.state(it.world.view())?);
        let model = Model::new(&links)?;
        let moving = links.iter().zip(&state.joints).filter(|(link, _)| link.is_independent());
        let mut values = match &options.start {
            Some(start) => start.counted("currentPositions", model.joint_count())?,
            None => moving.map(|(_, joint)| joint.position).collect(),
        };
        let base = state.base.pose;
        let local = |goal: &Goal| {
            body.tree.link(goal.link)?;
            let rotation = goal.rotation.map(|it| base.rotation.inv_mul(it));
            Ok(Goal { position: base.inverse_transform_point(goal.position), rotation, ..*goal })
        };
        let goals = goals.iter().map(local).collect::<Outcome<Vec<_>>>()?;
        descend(&model, &goals, options, &mut values)?;
        Ok(values.into_iter().collect())
    })
}

/// Each step is `(JᵀJ + D)⁻¹ (Jᵀe + D n)`, for an error `e`, a damping `D`, and a motion `n` that is wanted of the null
/// space.
fn descend(model: &Model<'_>, goals: &[Goal], options: &Options, values: &mut [f64]) -> Outcome {
    let count = values.len();
    let null_space = match options
        .null_space
        .each_ref()
        .map(|it| it.as_deref().filter(|it| it.len() == count))
    {
        [Some(lower), Some(upper), Some(range), Some(rest)] => Some([lower, upper, range, rest]),
        _ => None,
    };
    let damping = |joint: usize| match (null_space, &options.damping) {
        (Some(_), _) => NULL_SPACE_DAMPING,
        (None, Some(given)) if given.len() >= count => given[joint].0,
        _ => DAMPING,
    };
    let (mut columns, mut matrix, mut step) =
        (vec![Twist::ZERO; count], vec![0.0; count * count], vec![0.0; count]);
    for _ in 0..options.iterations {
        matrix.fill(0.0);
        for joint in 0..count {
            let wanted =
                null_space.map_or(0.0, |lists| pull(values[joint], lists.map(|it| it[joint].0)));
            (matrix[joint * (count + 1)], step[joint]) = (damping(joint), damping(joint) * wanted);
        }
        let (posture, mut squared_error) = (model.posture(values)?, 0.0);
        for &Goal { link, position, rotation } in goals {
            let tip = Tip::new((link + 1) as usize);
            let pose = posture.pose(tip)?;
            posture.jacobian(tip, &mut columns)?;
            let (gap, turn) = (
                position - pose.position,
                rotation.map(|it| (it * pose.rotation.inverse()).to_scaled_axis()),
            );
            squared_error += gap.length_squared();
            for (row, own) in columns.iter().enumerate() {
                let dot = |linear, angular| {
                    own.linear.dot(linear) + turn.map_or(0.0, |_| own.angular.dot(angular))
                };
                step[row] += dot(gap, turn.unwrap_or(Vec3::ZERO));
                for (entry, other) in matrix[row * count..][..=row].iter_mut().zip(&columns) {
                    *entry += dot(other.linear, other.angular);
                }
            }
        }
        let solved = solve_positive_definite(&mut matrix, &mut step);
        solved
            .ok_or_else(|| refusal!("the robot is singular here: give a `jointDamping` above 0"))?;
        let scale = MAX_STEP / step.iter().fold(MAX_STEP, |most, part| most.max(part.abs()));
        values.iter_mut().zip(&step).for_each(|(value, part)| *value += part * scale);
        if squared_error <= options.threshold * options.threshold {
            break;
        }
    }
    Ok(())
}

/// What the null space wants of one joint.
fn pull(value: f64, [lower, upper, range, rest]: [f64; 4]) -> f64 {
    let excess = (upper - value).min(0.0) + (lower - value).max(0.0);
    REST_GAIN * (rest - value)
        + if excess == 0.0 || range == 0.0 { 0.0 } else { LIMIT_GAIN * excess / range }
}
