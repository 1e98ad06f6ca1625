//! A checked robot, and what is set on it at run time.

use core::slice;

use instep_ik as ik;

use super::MAX_LINKS;
use super::link::{Inertia, Limits, Link};
use crate::convert::{Flag, ToRust};
use crate::math::{Fixed, Pose, Real, Vec3};
use crate::placed::{self, Room};
use crate::pointers::{List, input};
use crate::status::{Status, call};

pub const ROBOT_WORDS: usize = 48 + 48 * MAX_LINKS;

/// Room for a robot of up to `INSTEP_MAX_LINKS` links, on a fixed base. Do not copy or move it.
///
/// Arrays of joint values, speeds and efforts have an entry for each joint that moves on its own, in
/// the order of the links. A function's `count` is the length of each. Poses are in the base's frame.
#[repr(C)]
pub struct Robot {
    opaque: [u64; ROBOT_WORDS],
}

/// cbindgen:ignore
pub(super) type Model = ik::Robot<'static, Real, MAX_LINKS>;

impl Room for Robot {
    type Object = Model;
    type Annex = [ik::Link<Real>; MAX_LINKS];
    const KIND: usize = 0x5eed_0b07;
}

/// Sets up a robot from links, which it copies. `size` is `sizeof *robot`. Its tool is its last link,
/// and gravity is 9.81 m/s² along -Z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_init(
    robot: *mut Robot,
    size: usize,
    links: *const Link,
    count: usize,
) -> Status {
    call(|| {
        let annex = placed::annex(robot, size)?.cast::<ik::Link<Real>>();
        // SAFETY: the caller's array.
        let given = unsafe { input(links, count) }?;

        // They are checked on the stack, so that a refusal leaves an earlier robot whole.
        let mut links = [ik::Link::fixed(); MAX_LINKS];
        let too_many = ik::Error::TooManyLinks { links: count, capacity: MAX_LINKS };
        let links = links.get_mut(..count).ok_or(too_many)?;
        for (link, given) in links.iter_mut().zip(given) {
            *link = given.to_rust()?;
        }
        ik::Robot::<Real, MAX_LINKS>::new(links)?;

        // SAFETY: the annex has room for them. The robot borrows it for as long as its seal holds,
        // since only this function writes there, and the seal of a copy is wrong.
        unsafe {
            annex.copy_from_nonoverlapping(links.as_ptr(), count);
            placed::put(robot, size, Model::new(slice::from_raw_parts(annex, count))?)
        }
    })
}

/// Lists each joint's limits, calibrated, and narrowed so that its followers keep theirs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_limits(
    robot: *const Robot,
    limits: *mut Limits,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and list.
        let (robot, list) = unsafe { (placed::get(robot)?, List::new(limits, capacity, count)?) };
        list.fill(robot.limits().map(Into::into))
    })
}

/// Chooses the tool's link, and its pose on that link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_set_tool(
    robot: *mut Robot,
    link: u32,
    offset: Pose,
) -> Status {
    let tool = ik::Tip::new(link as usize).offset_by(offset.get());
    // SAFETY: the caller's object.
    call(|| Ok(unsafe { placed::get_mut(robot) }?.set_tool(tool)?))
}

/// Sets the mass that the tool carries, in the tool's frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_set_payload(
    robot: *mut Robot,
    payload: Option<&Inertia>,
) -> Status {
    // SAFETY: the caller's object.
    call(|| Ok(unsafe { placed::get_mut(robot) }?.set_payload(given!(payload)?.get())?))
}

/// Sets the acceleration of free fall, as for an arm on a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_set_gravity(robot: *mut Robot, gravity: Vec3) -> Status {
    // SAFETY: the caller's object.
    call(|| Ok(unsafe { placed::get_mut(robot) }?.set_gravity(gravity.get())?))
}

/// Has a joint count as its motor does: `model = ±reading + offset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_calibrate(
    robot: *mut Robot,
    joint: u32,
    offset: Fixed,
    reversed: Flag,
) -> Status {
    let mut calibration = ik::Calibration::forward(offset.get());
    calibration.reversed = reversed.is_set();
    // SAFETY: the caller's object.
    call(|| Ok(unsafe { placed::get_mut(robot) }?.calibrate(joint as usize, calibration)?))
}
