//! Forward and inverse kinematics.

use core::mem::MaybeUninit;

use instep_ik as ik;
use instep_math::lit;

use super::link::{NO_INDEX, index};
use super::model::{Model, Robot};
use super::{MAX_LINKS, reals, reals_mut};
use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Real, Vec3};
use crate::placed::{self, Room};
use crate::pointers::output;
use crate::status::{Result, Status, call};

/// What a goal asks of a frame's rotation.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Aim {
    /// The rotation of its `pose`.
    Rotation,
    /// Nothing.
    Free,
    /// That the frame's `axis` lie along `toward`. It may spin about it, so five joints are enough.
    Direction,
}

choices!(Aim: Rotation, Free, Direction);

/// Where the tool or a link should be.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Goal {
    pub pose: Pose,
    pub aim: MaybeUninit<Aim>,
    /// The link whose own frame is aimed, or `INSTEP_NO_INDEX` for the tool.
    pub link: u32,
    /// Of unit length, in that frame.
    pub axis: Vec3,
    /// Of unit length, in the base's frame.
    pub toward: Vec3,
    /// How much the position along each axis of the base matters, from 0 to 1. At 0 it is free.
    pub position_weights: Vec3,
    /// How much the rotation about each matters.
    pub rotation_weights: Vec3,
    /// How near counts as met, up to 1.
    pub metres: Fixed,
    /// How small an angle counts as met, up to 1.
    pub radians: Fixed,
    pub reserved: [u64; 8],
}

impl ToRust<ik::Goal<Real>> for Goal {
    fn to_rust(&self) -> Result<ik::Goal<Real>> {
        check_reserved(&self.reserved)?;
        let pose = self.pose.get();
        let goal = match Aim::checked(&self.aim)? {
            Aim::Rotation => ik::Goal::pose(pose),
            Aim::Free => ik::Goal::position(pose.position),
            Aim::Direction => ik::Goal::pointing(pose.position, self.axis.get(), self.toward.get()),
        };
        let (position, rotation) = (self.position_weights.get(), self.rotation_weights.get());
        let goal = goal.weighted(ik::Weights { position, rotation });
        let goal = goal.within(self.metres.get(), self.radians.get());
        Ok(index(self.link).map_or(goal, |link| goal.for_tip(ik::Tip::new(link as usize))))
    }
}

/// The tool at a pose, to within 1e-5 m and 1e-5 rad.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_goal(pose: Pose) -> Goal {
    let (z, one) = (instep_math::Vec3::Z.into(), instep_math::Vec3::ONE.into());
    Goal {
        pose,
        aim: MaybeUninit::new(Aim::Rotation),
        link: NO_INDEX,
        axis: z,
        toward: z,
        position_weights: one,
        rotation_weights: one,
        metres: lit!(Real, 1e-5).into(),
        radians: lit!(Real, 1e-5).into(),
        reserved: [0; _],
    }
}

/// How near a goal the joints have come.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Outcome {
    /// Whether the goal is met, within the joints' limits.
    pub solved: Flag,
    /// How many sets of joint values were tried.
    pub iterations: u32,
    /// In metres, over the axes that matter.
    pub position_error: Fixed,
    /// In radians, over the axes that matter.
    pub rotation_error: Fixed,
    pub reserved: [u64; 2],
}

impl FromRust<ik::Outcome<Real>> for Outcome {
    fn from_rust(outcome: &ik::Outcome<Real>) -> Self {
        Self {
            solved: outcome.solved.to_c(),
            iterations: outcome.iterations,
            position_error: outcome.position_error.into(),
            rotation_error: outcome.rotation_error.into(),
            reserved: [0; _],
        }
    }
}

/// The velocity of a frame, in the axes of the base.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Twist {
    /// In m/s.
    pub linear: Vec3,
    /// In rad/s.
    pub angular: Vec3,
}

fn tip(robot: &Model, link: u32) -> ik::Tip<Real> {
    index(link).map_or(robot.tool(), |link| ik::Tip::new(link as usize))
}

/// Where a link is at these joint values. `INSTEP_NO_INDEX` is the tool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_pose(
    robot: *const Robot,
    link: u32,
    values: *const Fixed,
    count: usize,
    pose: Option<&mut Pose>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and array.
        let (robot, values) = unsafe { (placed::get(robot)?, reals(values, count)?) };
        *given!(pose)? = robot.pose(tip(robot, link), values)?.into();
        Ok(())
    })
}

/// For each joint, the velocity of a link or the tool when that joint alone moves at unit speed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_jacobian(
    robot: *const Robot,
    link: u32,
    values: *const Fixed,
    columns: *mut Twist,
    count: usize,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and arrays.
        let (robot, values, columns) =
            unsafe { (placed::get(robot)?, reals(values, count)?, output(columns, count)?) };
        let mut found = [ik::Twist::ZERO; MAX_LINKS];
        robot.jacobian(tip(robot, link), values, &mut found[..count.min(MAX_LINKS)])?;
        for (column, found) in columns.iter_mut().zip(found) {
            *column = Twist { linear: found.linear.into(), angular: found.angular.into() };
        }
        Ok(())
    })
}

/// Searches from `values` for joint values that meet a goal, and leaves the best that it finds there.
/// They may be on another branch: to move a robot continuously, use a tracker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_search(
    robot: *const Robot,
    goal: Option<&Goal>,
    max_iterations: u32,
    values: *mut Fixed,
    count: usize,
    outcome: Option<&mut Outcome>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and array.
        let (robot, values) = unsafe { (placed::get(robot)?, reals_mut(values, count)?) };
        let mut search = ik::Search::new(robot, [given!(goal)?.to_rust()?], values)?;
        *given!(outcome)? = search.run(robot, max_iterations)?.to_c();
        values.iter_mut().zip(search.joints()).for_each(|(value, found)| *value = *found);
        Ok(())
    })
}

pub const TRACKER_WORDS: usize = 8 + MAX_LINKS;

/// Room for what follows a moving goal, one tick at a time. No joint leaves its range or exceeds its
/// speed: the tool lags instead.
#[repr(C)]
pub struct Tracker {
    opaque: [u64; TRACKER_WORDS],
}

impl Room for Tracker {
    type Object = ik::Tracker<Real, MAX_LINKS>;
    type Annex = ();
    const KIND: usize = 0x5eed_7ac3;
}

/// Sets up a tracker that is called every `period` seconds. `size` is `sizeof *tracker`. Spare joints
/// drift back to `rest`. `max_steps` bounds the cost of a tick: 1 follows a smooth path, and 2 most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tracker_init(
    tracker: *mut Tracker,
    size: usize,
    robot: *const Robot,
    rest: *const Fixed,
    count: usize,
    period: Fixed,
    max_steps: u32,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and array.
        let (robot, rest) = unsafe { (placed::get(robot)?, reals(rest, count)?) };
        let made = ik::Tracker::new(robot, rest, period.get())?.with_max_steps(max_steps);
        // SAFETY: the caller's object.
        unsafe { placed::put(tracker, size, made) }
    })
}

/// Moves joint values toward a goal by one period's worth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tracker_track(
    tracker: *const Tracker,
    robot: *const Robot,
    goal: Option<&Goal>,
    values: *mut Fixed,
    count: usize,
    outcome: Option<&mut Outcome>,
) -> Status {
    call(|| {
        // SAFETY: the caller's objects and array.
        let (tracker, robot, values) =
            unsafe { (placed::get(tracker)?, placed::get(robot)?, reals_mut(values, count)?) };
        let outcome = given!(outcome)?;
        *outcome = tracker.track(robot, &[given!(goal)?.to_rust()?], values)?.to_c();
        Ok(())
    })
}

/// The joint speeds that give the tool a velocity for `period` seconds, within the joints' limits.
/// `fraction` is what the whole motion was slowed to for their sake, up to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_joint_speeds(
    robot: *const Robot,
    velocity: Twist,
    period: Fixed,
    values: *const Fixed,
    speeds: *mut Fixed,
    count: usize,
    fraction: Option<&mut Fixed>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and arrays.
        let (robot, values, speeds) =
            unsafe { (placed::get(robot)?, reals(values, count)?, reals_mut(speeds, count)?) };
        let velocity = ik::Twist { linear: velocity.linear.get(), angular: velocity.angular.get() };
        let fraction = given!(fraction)?;
        *fraction =
            robot.joint_speeds(values, velocity, ik::Weights::POSE, period.get(), speeds)?.into();
        Ok(())
    })
}
