//! `[[robot.pose]]` tables: the poses that a robot moves through.

use std::collections::BTreeMap;

use instep::{Heap, Scalar, World};
use instep_ik::{Goal, JointKind, Robot, Search, Tip};
use instep_math::{Pose, Real, Vec3};
use serde::Deserialize;

use super::location::{Fault, Within};
use super::robot::RobotSpec;
use crate::value::{Direction, Number, Rotation, Vector, Whole};
use crate::{MAX_LINKS, Model, Rig};

/// Over a hundred times what a reachable goal takes on average.
const ITERATIONS: u32 = 2000;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pose's table")]
pub(super) struct PoseSpec {
    pub(super) step: Whole,
    #[serde(default)]
    pub(super) joints: BTreeMap<String, Number>,
    #[serde(default)]
    reach: Vec<ReachSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a tip and a position")]
struct ReachSpec {
    tip: String,
    position: Vector,
    rotation: Option<Rotation>,
    direction: Option<Direction>,
}

/// A robot in a running scene.
#[derive(Clone)]
pub(super) struct RobotDriver<R: Real> {
    rig: Rig<R>,
    /// Joint values by step count, starting at 0.
    poses: Vec<(u64, Vec<R>)>,
    loop_from: Option<u64>,
    /// What the motors were last told, so that a pose leaves alone those that it does not move.
    commanded: Vec<R>,
}

impl RobotSpec {
    /// Solves each pose from the one before. Without one at step 0, the robot starts as its file has it.
    #[inline(never)]
    pub(super) fn poses<R: Real>(
        &self,
        model: &Model,
        rate: u32,
    ) -> Result<Vec<(u64, Vec<R>)>, Fault> {
        let links = model.links();
        let robot = Robot::new(&links).map_err(|error| Fault::new(model.explain(error)))?;
        let mut poses = vec![(0, model.start())];
        for (item, pose) in self.pose.iter().enumerate() {
            let (step, (before, from)) = (u64::from(pose.step.0), &poses[poses.len() - 1]);
            let values = pose.solve(self, model, &robot, from).in_item("pose", item)?;
            if item == 0 && step == 0 {
                poses.clear();
            } else {
                let seconds = (step as f64 - *before as f64) / f64::from(rate);
                check_speeds(self, model, &robot, [from, &values], seconds)
                    .at("step")
                    .in_item("pose", item)?;
            }
            poses.push((step, values));
        }
        Ok(poses)
    }
}

impl PoseSpec {
    #[inline(never)]
    fn solve<R: Real>(
        &self,
        spec: &RobotSpec,
        model: &Model,
        robot: &Robot<'_, R, MAX_LINKS>,
        before: &[R],
    ) -> Result<Vec<R>, Fault> {
        let mut values = before.to_vec();
        for (name, value) in &self.joints {
            model.joint(name).at("joints")?;
            let mut joints = model.joint_names().zip(robot.limits()).zip(&mut values);
            let refusal = match joints.find(|((joint, _), _)| joint == name) {
                Some(((_, limits), slot)) if limits.clamp(value.get()) == value.get() => {
                    *slot = value.get();
                    continue;
                }
                Some(((_, limits), _)) => {
                    format!("must be from {} to {}", limits.lower, limits.upper)
                }
                None => "mimics another, so it cannot be set".to_owned(),
            };
            return Err(Fault::new(format!("joint {name:?} {refusal}"))).at("joints");
        }
        if self.reach.is_empty() {
            return Ok(values);
        }
        // A reach cannot count on a joint that has no motor.
        let mut links = robot.links().to_vec();
        let joints = links.iter_mut().filter(|link| link.is_independent()).zip(model.joint_names());
        for ((link, _), &value) in
            joints.zip(&values).filter(|((_, name), _)| spec.is_left_free(model, name))
        {
            link.kind =
                if link.kind == JointKind::Prismatic { link.kind } else { JointKind::Revolute };
            (link.limits.lower, link.limits.upper) = (value, value);
        }
        let robot = Robot::new(&links).map_err(|error| Fault::new(model.explain(error)))?;
        for (item, reach) in self.reach.iter().enumerate() {
            values = reach.solve(model, &robot, &values).in_item("reach", item)?;
        }
        Ok(values)
    }
}

impl ReachSpec {
    #[inline(never)]
    fn solve<R: Real>(
        &self,
        model: &Model,
        robot: &Robot<'_, R, MAX_LINKS>,
        seed: &[R],
    ) -> Result<Vec<R>, Fault> {
        let position = self.position.get();
        let goal = match (self.rotation, self.direction) {
            (Some(_), Some(_)) => {
                return Err(Fault::new("give a rotation or a direction, and not both"));
            }
            (Some(rotation), None) => Goal::pose(Pose::new(position, rotation.get())),
            (None, Some(direction)) => Goal::pointing(position, Vec3::Z, direction.get()),
            (None, None) => Goal::position(position),
        };
        let goal = goal.for_tip(Tip::new(model.link(&self.tip).at("tip")?));
        let mut search = Search::new(robot, [goal], seed).map_err(Fault::new)?;
        let outcome = search.run(robot, ITERATIONS).map_err(Fault::new)?;
        if !outcome.solved {
            let (tip, metres, radians) =
                (&self.tip, outcome.position_error, outcome.rotation_error);
            return Err(Fault::new(format!(
                "{tip:?} comes no nearer than {metres:.5} m and {radians:.5} rad"
            )));
        }
        Ok(search.joints().to_vec())
    }
}

fn check_speeds<R: Real>(
    spec: &RobotSpec,
    model: &Model,
    robot: &Robot<'_, R, MAX_LINKS>,
    [from, to]: [&[R]; 2],
    seconds: f64,
) -> Result<(), Fault> {
    if seconds <= 0.0 {
        return Err(Fault::new("a pose's step must be after that of the one before"));
    }
    for ((name, limits), (&from, &to)) in
        model.joint_names().zip(robot.limits()).zip(from.iter().zip(to))
    {
        let speed = (to - from).abs().to_f64() / seconds;
        let most = spec.drive(name).max_speed().unwrap_or(limits.speed);
        if speed > most.to_f64() {
            return Err(Fault::new(format!(
                "joint {name:?} would need a speed of {speed:.3}, but its limit is {most}"
            )));
        }
    }
    Ok(())
}

impl<R: Scalar> RobotDriver<R> {
    pub(super) fn new(rig: Rig<R>, poses: Vec<(u64, Vec<R>)>, loop_from: Option<u64>) -> Self {
        Self { rig, commanded: poses[0].1.clone(), poses, loop_from }
    }

    /// Aims the joints that move in the coming step at where they should be after it.
    #[inline(never)]
    pub(super) fn drive(&mut self, world: &mut World<R, Heap>) -> Result<(), Fault> {
        let values = self.values_at(world.step_count() + 1);
        if values != self.commanded {
            self.rig.send(world, &values, &self.commanded)?;
            self.commanded = values;
        }
        Ok(())
    }

    /// Takes the motors to be aimed already at where they should be at this step count.
    pub(super) fn skip_to(&mut self, step: u64) {
        self.commanded = self.values_at(step);
    }

    pub(super) fn is_finished(&self, now: u64) -> bool {
        self.loop_from.is_none() && self.poses.iter().all(|(step, _)| *step <= now)
    }

    fn values_at(&self, step: u64) -> Vec<R> {
        let (end, last) = &self.poses[self.poses.len() - 1];
        let step = match self.loop_from {
            Some(from) if step > *end => from + (step - from) % (end - from),
            _ => step,
        };
        let next = self.poses.partition_point(|(at, _)| *at <= step);
        let Some([(start, from), (end, to)]) = self.poses.get(next - 1..=next) else {
            return last.clone();
        };
        let share = R::saturating_from_f64((step - start) as f64 / (end - start) as f64);
        from.iter().zip(to).map(|(&from, &to)| from.lerp(to, share)).collect()
    }
}
