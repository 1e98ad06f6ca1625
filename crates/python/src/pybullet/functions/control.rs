//! Motors, and forces from outside.

use instep_math::Vec3;
use pyo3::prelude::*;

use super::state::coordinate;
use crate::pybullet::arguments::{Amount, Bounded, Finite, List, Vector, column, either, given};
use crate::pybullet::client::with;
use crate::pybullet::drive::{Drive, Law, MAX_SPEED};
use crate::pybullet::multibody::Load;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::tree::Coordinate;

const VELOCITY_CONTROL: i32 = 0;
const TORQUE_CONTROL: i32 = 1;
const POSITION_CONTROL: i32 = 2;
const PD_CONTROL: i32 = 3;
const STABLE_PD_CONTROL: i32 = 4;
const LINK_FRAME: i32 = 1;
const WORLD_FRAME: i32 = 2;
/// The force, the gain on position and the gain on speed of a motor that is given none.
const FORCE: f64 = 100_000.0;
const GAINS: [f64; 2] = [0.1, 1.0];

exports!(
    setJointMotorControl2,
    setJointMotorControlArray,
    setJointMotorControlMultiDof,
    setJointMotorControlMultiDofArray,
    applyExternalForce,
    applyExternalTorque,
);

/// What one joint is told.
struct Command<'a> {
    joint: i32,
    position: Option<&'a [Finite]>,
    speed: Option<&'a [Finite]>,
    /// One for all of its axes, or one for each.
    force: Option<&'a [Bounded]>,
    gains: [Option<Amount>; 2],
    max_speed: Option<Finite>,
}

impl Command<'_> {
    /// `step` is in seconds.
    fn apply(&self, mode: i32, mut drive: Drive, step: f64) -> Outcome<Drive> {
        let force = match self.force {
            None | Some([]) => Vec3::splat(if mode == TORQUE_CONTROL { 0.0 } else { FORCE }),
            Some([all]) => Vec3::splat(all.0),
            Some([x, y, z]) => Vec3::new(x.0, y.0, z.0),
            Some(other) => {
                return Err(refusal!("`force` needs 1 or 3 numbers, not {}", other.len()));
            }
        };
        if mode == TORQUE_CONTROL {
            drive.effort += force;
            return Ok(drive);
        }
        drive.target = coordinate(drive.kind, self.position, self.speed)?;
        drive.gains = [0, 1].map(|which| self.gains[which].map_or(GAINS[which], |gain| gain.0));
        drive.max_impulse = force.abs() * step;
        drive.max_speed =
            self.max_speed.map(|it| it.0).filter(|it| *it > 0.0).unwrap_or(drive.max_speed);
        drive.law = if mode >= PD_CONTROL { Law::Spring } else { Law::Servo };
        if mode == VELOCITY_CONTROL {
            drive.max_speed = MAX_SPEED;
            (drive.gains[0], drive.target) =
                (0.0, Coordinate { speed: drive.target.speed, ..Coordinate::ZERO });
        }
        Ok(drive)
    }
}

fn control<'a>(
    client: i32,
    body: i32,
    mode: i32,
    commands: impl Iterator<Item = Command<'a>>,
) -> PyResult<()> {
    let modes = [VELOCITY_CONTROL, TORQUE_CONTROL, POSITION_CONTROL, PD_CONTROL, STABLE_PD_CONTROL];
    require!(modes.contains(&mode), "there is no `controlMode` {mode}");
    Ok(with(client, |it| {
        let (step, body) = (it.books.clock.substep(), it.books.multibody_mut(body)?);
        let mut drives = body.drives.clone();
        for command in commands {
            let link = body.tree.joint(command.joint)?;
            let drive = command.apply(mode, drives[link], step);
            drives[link] = drive.map_err(|it| it.about(format_args!("joint {}", command.joint)))?;
        }
        body.drives = drives;
        Ok(())
    })?)
}

fn one<T>(number: &Option<T>) -> Option<&[T]> {
    number.as_ref().map(std::slice::from_ref)
}

/// Sets a joint's motor, which holds until it is set again; or, by `TORQUE_CONTROL`, adds an effort for one step.
///
/// Each joint starts with a motor that holds it still. `VELOCITY_CONTROL` with `force=0` turns that off.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId=None, jointIndex=None, controlMode=None, targetPosition=None,
    targetVelocity=None, force=None, positionGain=None, velocityGain=None, maxVelocity=None,
    physicsClientId=0, *, bodyIndex=None))]
fn setJointMotorControl2(
    bodyUniqueId: Option<i32>,
    jointIndex: Option<i32>,
    controlMode: Option<i32>,
    targetPosition: Option<Finite>,
    targetVelocity: Option<Finite>,
    force: Option<Bounded>,
    positionGain: Option<Amount>,
    velocityGain: Option<Amount>,
    maxVelocity: Option<Finite>,
    physicsClientId: i32,
    bodyIndex: Option<i32>,
) -> PyResult<()> {
    let command = Command {
        joint: given("jointIndex", jointIndex)?,
        position: one(&targetPosition),
        speed: one(&targetVelocity),
        force: one(&force),
        gains: [positionGain, velocityGain],
        max_speed: maxVelocity,
    };
    let body = either("bodyUniqueId", bodyUniqueId, bodyIndex)?;
    control(physicsClientId, body, given("controlMode", controlMode)?, [command].into_iter())
}

/// As `setJointMotorControl2`, for each of some joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId=None, jointIndices=None, controlMode=None, targetPositions=None,
    targetVelocities=None, forces=None, positionGains=None, velocityGains=None, physicsClientId=0,
    *, bodyIndex=None))]
fn setJointMotorControlArray(
    bodyUniqueId: Option<i32>,
    jointIndices: Option<List<i32>>,
    controlMode: Option<i32>,
    targetPositions: Option<List<Finite>>,
    targetVelocities: Option<List<Finite>>,
    forces: Option<List<Bounded>>,
    positionGains: Option<List<Amount>>,
    velocityGains: Option<List<Amount>>,
    physicsClientId: i32,
    bodyIndex: Option<i32>,
) -> PyResult<()> {
    let joints = given("jointIndices", jointIndices)?;
    let positions = column("targetPositions", targetPositions, joints.len())?;
    let speeds = column("targetVelocities", targetVelocities, joints.len())?;
    let forces = column("forces", forces, joints.len())?;
    let gains = gains(positionGains, velocityGains, joints.len())?;
    let commands = joints.iter().enumerate().map(|(item, &joint)| Command {
        joint,
        position: one(&positions[item]),
        speed: one(&speeds[item]),
        force: one(&forces[item]),
        gains: gains[item],
        max_speed: None,
    });
    let body = either("bodyUniqueId", bodyUniqueId, bodyIndex)?;
    control(physicsClientId, body, given("controlMode", controlMode)?, commands)
}

type Gains = Option<List<Amount>>;

fn gains(on_position: Gains, on_speed: Gains, count: usize) -> Outcome<Vec<[Option<Amount>; 2]>> {
    let (first, second) =
        (column("positionGains", on_position, count)?, column("velocityGains", on_speed, count)?);
    Ok(first.into_iter().zip(second).map(Into::into).collect())
}

/// As `setJointMotorControl2`, with lists. A spherical joint's position is a quaternion.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, controlMode, targetPosition=None, targetVelocity=None,
    force=None, positionGain=None, velocityGain=None, maxVelocity=None, damping=None,
    physicsClientId=0))]
fn setJointMotorControlMultiDof(
    bodyUniqueId: i32,
    jointIndex: i32,
    controlMode: i32,
    targetPosition: Option<List<Finite>>,
    targetVelocity: Option<List<Finite>>,
    force: Option<Bound<'_, PyAny>>,
    positionGain: Option<Amount>,
    velocityGain: Option<Amount>,
    maxVelocity: Option<Finite>,
    damping: Option<Bound<'_, PyAny>>,
    physicsClientId: i32,
) -> PyResult<()> {
    lacking!(damping);
    let listed = |it: Bound<'_, PyAny>| {
        if it.len().is_ok() { it.extract() } else { Ok(List(vec![it.extract()?])) }
    };
    let force: Option<List<Bounded>> = force.map(listed).transpose()?;
    let command = Command {
        joint: jointIndex,
        position: targetPosition.as_deref(),
        speed: targetVelocity.as_deref(),
        force: force.as_deref(),
        gains: [positionGain, velocityGain],
        max_speed: maxVelocity,
    };
    control(physicsClientId, bodyUniqueId, controlMode, [command].into_iter())
}

/// As `setJointMotorControlMultiDof`, for each of some joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndices, controlMode, targetPositions=None,
    targetVelocities=None, forces=None, positionGains=None, velocityGains=None, maxVelocities=None,
    physicsClientId=0))]
fn setJointMotorControlMultiDofArray(
    bodyUniqueId: i32,
    jointIndices: List<i32>,
    controlMode: i32,
    targetPositions: Option<List<List<Finite>>>,
    targetVelocities: Option<List<List<Finite>>>,
    forces: Option<List<List<Bounded>>>,
    positionGains: Option<List<Amount>>,
    velocityGains: Option<List<Amount>>,
    maxVelocities: Option<List<Finite>>,
    physicsClientId: i32,
) -> PyResult<()> {
    let count = jointIndices.len();
    let positions = column("targetPositions", targetPositions, count)?;
    let speeds = column("targetVelocities", targetVelocities, count)?;
    let (forces, limits) =
        (column("forces", forces, count)?, column("maxVelocities", maxVelocities, count)?);
    let gains = gains(positionGains, velocityGains, count)?;
    let commands = jointIndices.iter().enumerate().map(|(item, &joint)| Command {
        joint,
        position: positions[item].as_deref(),
        speed: speeds[item].as_deref(),
        force: forces[item].as_deref(),
        gains: gains[item],
        max_speed: limits[item],
    });
    control(physicsClientId, bodyUniqueId, controlMode, commands)
}

/// Pushes a point of a link through the next step. `LINK_FRAME` is the link's inertial frame.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, linkIndex, forceObj, posObj, flags, physicsClientId=0))]
fn applyExternalForce(
    objectUniqueId: i32,
    linkIndex: i32,
    forceObj: Vector,
    posObj: Vector,
    flags: i32,
    physicsClientId: i32,
) -> Outcome {
    load(physicsClientId, (objectUniqueId, linkIndex), flags, [forceObj.0, posObj.0, Vec3::ZERO])
}

/// Twists a link through the next step.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, linkIndex, torqueObj, flags, physicsClientId=0))]
fn applyExternalTorque(
    objectUniqueId: i32,
    linkIndex: i32,
    torqueObj: Vector,
    flags: i32,
    physicsClientId: i32,
) -> Outcome {
    load(physicsClientId, (objectUniqueId, linkIndex), flags, [Vec3::ZERO, Vec3::ZERO, torqueObj.0])
}

fn load(client: i32, (body, link): (i32, i32), frame: i32, given: [Vec3<f64>; 3]) -> Outcome {
    with(client, |it| {
        let body = it.books.multibody_mut(body)?;
        let link = body.tree.link(link)?;
        let (centre, [force, point, torque]) = (body.centre(it.world.view(), link)?.pose, given);
        let [force, arm, torque] = match frame {
            LINK_FRAME => given.map(|vector| centre.transform_vector(vector)),
            WORLD_FRAME => [force, point - centre.position, torque],
            other => {
                return Err(refusal!("`flags` must be LINK_FRAME or WORLD_FRAME, not {other}"));
            }
        };
        body.load(link, Load { force, torque: torque + arm.cross(force) })
    })
}
