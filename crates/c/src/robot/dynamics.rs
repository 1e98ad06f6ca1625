//! Inverse and forward dynamics.

use instep_ik as ik;

use super::model::Robot;
use super::{MAX_LINKS, reals, reals_mut};
use crate::convert::{Flag, ToC};
use crate::math::{Fixed, Real};
use crate::placed;
use crate::pointers::input;
use crate::status::{Result, Status, call};

/// A joint's friction and rotor inertia, on the link's side of its gears. Each is from 0 to 1e6.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Losses {
    /// Viscous friction, in N·s/m or N·m·s/rad.
    pub damping: Fixed,
    /// Dry friction, in N or N·m.
    pub friction: Fixed,
    /// The inertia of a rotor times the square of its gearing, in kg or kg·m².
    pub armature: Fixed,
}

/// Lends a robot at some joint values, with its losses.
///
/// # Safety
/// As for [`input`].
unsafe fn with_geared(
    robot: *const Robot,
    (losses, loss_count): (*const Losses, usize),
    (values, count): (*const Fixed, usize),
    ask: impl FnOnce(&ik::Geared<'_, Real, MAX_LINKS>) -> Result,
) -> Result {
    // SAFETY: promised above.
    let (robot, given, values) =
        unsafe { (placed::get(robot)?, input(losses, loss_count)?, reals(values, count)?) };
    let links = robot.links().len().min(MAX_LINKS);
    if loss_count != 0 && loss_count != links {
        return Err(ik::Error::WrongLength { expected: links, given: loss_count }.into());
    }
    let mut losses = [ik::Losses::NONE; MAX_LINKS];
    for (own, given) in losses.iter_mut().zip(given) {
        *own = ik::Losses::new(given.damping.get(), given.friction.get(), given.armature.get());
    }
    ask(&robot.posture(values)?.with_losses(&losses[..links])?)
}

/// The torques and forces that hold the robot and its payload still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_gravity_efforts(
    robot: *const Robot,
    values: *const Fixed,
    efforts: *mut Fixed,
    count: usize,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and arrays.
        let (robot, values, efforts) =
            unsafe { (placed::get(robot)?, reals(values, count)?, reals_mut(efforts, count)?) };
        Ok(robot.gravity_efforts(values, efforts)?)
    })
}

/// Holds each effort to its joint's limit, and says whether any was over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_limit_efforts(
    robot: *const Robot,
    efforts: *mut Fixed,
    count: usize,
    was_over: Option<&mut Flag>,
) -> Status {
    call(|| {
        // SAFETY: the caller's object and array.
        let (robot, efforts) = unsafe { (placed::get(robot)?, reals_mut(efforts, count)?) };
        let was_over = given!(was_over)?;
        *was_over = robot.limit_efforts(efforts)?.to_c();
        Ok(())
    })
}

/// The torques and forces that produce these accelerations, with gravity and the payload. `losses`
/// has an entry for each link, or none for ideal joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_efforts(
    robot: *const Robot,
    losses: *const Losses,
    loss_count: usize,
    values: *const Fixed,
    speeds: *const Fixed,
    accelerations: *const Fixed,
    efforts: *mut Fixed,
    count: usize,
) -> Status {
    // SAFETY: the caller's object and arrays.
    call(|| unsafe {
        let (speeds, accelerations) = (reals(speeds, count)?, reals(accelerations, count)?);
        let efforts = reals_mut(efforts, count)?;
        with_geared(robot, (losses, loss_count), (values, count), |geared| {
            Ok(geared.efforts(speeds, accelerations, efforts)?)
        })
    })
}

/// The mass matrix, as `count` rows of `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_mass_matrix(
    robot: *const Robot,
    losses: *const Losses,
    loss_count: usize,
    values: *const Fixed,
    matrix: *mut Fixed,
    count: usize,
) -> Status {
    // SAFETY: the caller's object and arrays.
    call(|| unsafe {
        let matrix = reals_mut(matrix, count.saturating_mul(count))?;
        with_geared(robot, (losses, loss_count), (values, count), |geared| {
            Ok(geared.mass_matrix(matrix)?)
        })
    })
}

/// The accelerations that these torques and forces produce.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_robot_accelerations(
    robot: *const Robot,
    losses: *const Losses,
    loss_count: usize,
    values: *const Fixed,
    speeds: *const Fixed,
    efforts: *const Fixed,
    accelerations: *mut Fixed,
    count: usize,
) -> Status {
    // SAFETY: the caller's object and arrays.
    call(|| unsafe {
        let (speeds, efforts) = (reals(speeds, count)?, reals(efforts, count)?);
        let accelerations = reals_mut(accelerations, count)?;
        with_geared(robot, (losses, loss_count), (values, count), |geared| {
            match geared.accelerations(speeds, efforts, accelerations) {
                Err(ik::Error::Coupled) => coupled(geared, speeds, efforts, accelerations),
                done => Ok(done?),
            }
        })
    })
}

/// Out of line, so that only a robot with mimic joints takes the stack for a mass matrix.
#[inline(never)]
fn coupled(
    geared: &ik::Geared<'_, Real, MAX_LINKS>,
    speeds: &[Real],
    efforts: &[Real],
    accelerations: &mut [Real],
) -> Result {
    let mut scratch = [Real::default(); MAX_LINKS * MAX_LINKS];
    let joints = speeds.len().min(MAX_LINKS);
    Ok(geared.coupled_accelerations(
        speeds,
        efforts,
        &mut scratch[..joints * joints],
        accelerations,
    )?)
}
