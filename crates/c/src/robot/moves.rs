//! Moves with limited jerk, of the joints and of the tool.

use instep_ik as ik;

use super::model::Robot;
use super::{MAX_LINKS, reals, reals_mut};
use crate::convert::{Flag, ToC, check_reserved};
use crate::math::{Fixed, Pose, Real, Vec3};
use crate::placed::{self, Room};
use crate::pointers::input;
use crate::status::{Status, call};

/// How fast something may move.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RateLimits {
    /// Per second.
    pub speed: Fixed,
    /// Per second squared.
    pub acceleration: Fixed,
    /// Per second cubed.
    pub jerk: Fixed,
}

impl RateLimits {
    fn get(&self) -> ik::RateLimits<Real> {
        ik::RateLimits::new(self.speed.get(), self.acceleration.get(), self.jerk.get())
    }
}

/// How far a move has come.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Progress {
    /// Whether it is at rest on its target.
    pub finished: Flag,
    /// Seconds until it is at rest.
    pub remaining: Fixed,
    pub reserved: [u64; 2],
}

impl Progress {
    fn new(finished: bool, remaining: Real) -> Self {
        Self { finished: finished.to_c(), remaining: remaining.into(), reserved: [0; _] }
    }
}

pub const TRAJECTORY_WORDS: usize = 16 + 96 * MAX_LINKS;

/// Room for a move of the joints to a target that may change in any tick, with no jump in speed or
/// acceleration. All joints come to rest together.
#[repr(C)]
pub struct Trajectory {
    opaque: [u64; TRAJECTORY_WORDS],
}

impl Room for Trajectory {
    type Object = ik::Trajectory<Real, MAX_LINKS>;
    type Annex = ();
    const KIND: usize = 0x5eed_7a15;
}

/// Sets one up at rest, to be stepped every `period` seconds. `size` is `sizeof *trajectory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_trajectory_init(
    trajectory: *mut Trajectory,
    size: usize,
    robot: *const Robot,
    values: *const Fixed,
    count: usize,
    period: Fixed,
) -> Status {
    // SAFETY: the caller's objects and array.
    call(|| unsafe {
        let made = ik::Trajectory::new(placed::get(robot)?, reals(values, count)?, period.get())?;
        placed::put(trajectory, size, made)
    })
}

/// Heads for a target from the present state, within the robot's ranges and speeds and these limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_trajectory_retarget(
    trajectory: *mut Trajectory,
    robot: *const Robot,
    target: *const Fixed,
    limits: *const RateLimits,
    count: usize,
) -> Status {
    call(|| {
        // SAFETY: the caller's objects.
        let (trajectory, robot) = unsafe { (placed::get_mut(trajectory)?, placed::get(robot)?) };
        // SAFETY: the caller's arrays.
        let (target, given) = unsafe { (reals(target, count)?, input(limits, count)?) };
        let mut limits = [RateLimits::default().get(); MAX_LINKS];
        limits.iter_mut().zip(given).for_each(|(own, given)| *own = given.get());
        Ok(trajectory.retarget(robot, target, &limits[..count.min(MAX_LINKS)])?)
    })
}

/// Brings each joint to rest as soon as its limits allow, wherever that is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_trajectory_stop(trajectory: *mut Trajectory) -> Status {
    // SAFETY: the caller's object.
    call(|| unsafe { placed::get_mut(trajectory) }.map(ik::Trajectory::stop))
}

/// Goes on by one period, and writes the joints' values, speeds and accelerations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_trajectory_step(
    trajectory: *mut Trajectory,
    values: *mut Fixed,
    speeds: *mut Fixed,
    accelerations: *mut Fixed,
    count: usize,
    progress: Option<&mut Progress>,
) -> Status {
    // SAFETY: the caller's object and arrays.
    call(|| unsafe {
        let (trajectory, progress) = (placed::get_mut(trajectory)?, given!(progress)?);
        let (values, speeds) = (reals_mut(values, count)?, reals_mut(speeds, count)?);
        trajectory.step(values, speeds, reals_mut(accelerations, count)?)?;
        *progress = Progress::new(trajectory.is_finished(), trajectory.remaining());
        Ok(())
    })
}

/// Describes a line or an arc of the tool, from rest to rest. The rotation turns about one axis.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ToolMoveDef {
    pub start: Pose,
    pub end: Pose,
    /// Whether it is the arc through `via`.
    pub is_arc: Flag,
    pub via: Vec3,
    /// In metres. They bound the lengths of the vectors, an arc's centripetal parts included.
    pub linear: RateLimits,
    /// In radians.
    pub angular: RateLimits,
    /// The seconds between steps.
    pub period: Fixed,
    pub reserved: [u64; 8],
}

/// A straight line. Its limits and its period are yours to set.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_tool_move(start: Pose, end: Pose) -> ToolMoveDef {
    ToolMoveDef { start, end, ..ToolMoveDef::default() }
}

/// Room for such a move, which gives a pose in each tick for a tracker to follow.
#[repr(C)]
pub struct ToolMove {
    opaque: [u64; 160],
}

impl Room for ToolMove {
    type Object = ik::ToolMove<Real>;
    type Annex = ();
    const KIND: usize = 0x5eed_7001;
}

/// Plans the quickest move within the limits. `size` is `sizeof *stroke`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tool_move_init(
    stroke: *mut ToolMove,
    size: usize,
    def: Option<&ToolMoveDef>,
) -> Status {
    call(|| {
        let def = given!(def)?;
        check_reserved(&def.reserved)?;
        let path = match def.is_arc.is_set() {
            true => ik::ToolPath::arc(def.start.get(), def.via.get(), def.end.get()),
            false => ik::ToolPath::line(def.start.get(), def.end.get()),
        };
        let made = ik::ToolMove::new(path?, def.linear.get(), def.angular.get(), def.period.get())?;
        // SAFETY: the caller's object.
        unsafe { placed::put(stroke, size, made) }
    })
}

/// Limits the speed to a fraction of the full, from 0 to 1, without leaving the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tool_move_set_override(
    stroke: *mut ToolMove,
    fraction: Fixed,
) -> Status {
    // SAFETY: the caller's object.
    call(|| Ok(unsafe { placed::get_mut(stroke) }?.set_override(fraction.get())?))
}

/// Goes on by one period, and gives the pose. Once it has finished, that is the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tool_move_step(
    stroke: *mut ToolMove,
    pose: Option<&mut Pose>,
    progress: Option<&mut Progress>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object.
        let stroke = unsafe { placed::get_mut(stroke) }?;
        let (pose, progress) = (given!(pose)?, given!(progress)?);
        *pose = stroke.step().into();
        *progress = Progress::new(stroke.is_finished(), stroke.remaining());
        Ok(())
    })
}
