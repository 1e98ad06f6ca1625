//! Reading and setting the state of bases, links and joints.

use instep_interface::{BodyEdit, View};
use instep_math::{Pose, Quat, Vec3};
use pyo3::prelude::*;

use crate::pybullet::arguments::{
    Finite, Flag, Ignored, List, Rotation, Vector, column, exactly, unit,
};
use crate::pybullet::client::with;
use crate::pybullet::multibody::Multibody;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::tree::{Coordinate, Frame, JointKind};
use crate::pybullet::value::{Value, floats, numbers};

exports!(
    getBasePositionAndOrientation,
    resetBasePositionAndOrientation,
    getBaseVelocity,
    resetBaseVelocity,
    getLinkState,
    getLinkStates,
    getJointState,
    getJointStates,
    getJointStateMultiDof,
    getJointStatesMultiDof,
    resetJointState,
    resetJointStateMultiDof,
    resetJointStatesMultiDof,
    enableJointForceTorqueSensor,
);

/// Reads one body.
fn read<T>(
    client: i32,
    body: i32,
    read: impl FnOnce(View<'_>, &Multibody) -> Outcome<T>,
) -> Outcome<T> {
    with(client, |it| read(it.world.view(), it.books.multibody(body)?))
}

fn base(client: i32, body: i32) -> Outcome<Frame> {
    with(client, |it| {
        let Ok(soft) = it.books.soft(body) else {
            return it.books.multibody(body)?.centre(it.world.view(), 0);
        };
        let state = it.world.view().body(soft.id)?;
        let (velocity, spin) = (floats(state.velocity), floats(state.angular_velocity));
        Ok(Frame { pose: state.pose.to_f64(), velocity, spin })
    })
}

/// The pose of the base's inertial frame.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn getBasePositionAndOrientation(bodyUniqueId: i32, physicsClientId: i32) -> Outcome<Value> {
    Ok(base(physicsClientId, bodyUniqueId)?.pose.into())
}

/// The velocity of the base's centre of mass, and its angular velocity, in world axes.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn getBaseVelocity(bodyUniqueId: i32, physicsClientId: i32) -> Outcome<Value> {
    base(physicsClientId, bodyUniqueId).map(|base| row![base.velocity, base.spin])
}

/// Puts the base's inertial frame at a pose, at rest.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, posObj, ornObj, physicsClientId=0))]
fn resetBasePositionAndOrientation(
    bodyUniqueId: i32,
    posObj: Vector,
    ornObj: Rotation,
    physicsClientId: i32,
) -> Outcome {
    let pose = Pose::new(posObj.0, ornObj.0);
    with(physicsClientId, |it| {
        if let Ok(soft) = it.books.soft(bodyUniqueId) {
            it.world.edit_body(soft.id, &BodyEdit::Pose(pose.into()))?;
            return Ok(it.world.edit_body(soft.id, &BodyEdit::Velocity(numbers(Vec3::ZERO)))?);
        }
        it.books.multibody_mut(bodyUniqueId)?.reset(it.world, |state| state.base = Frame::at(pose))
    })
}

/// Sets either velocity of the base. A fixed base then keeps moving.
#[pyfunction]
#[pyo3(signature = (objectUniqueId, linearVelocity=None, angularVelocity=None, physicsClientId=0))]
fn resetBaseVelocity(
    objectUniqueId: i32,
    linearVelocity: Option<Vector>,
    angularVelocity: Option<Vector>,
    physicsClientId: i32,
) -> Outcome {
    let [velocity, spin] = [linearVelocity, angularVelocity].map(|it| it.map(|it| it.0));
    with(physicsClientId, |it| {
        if let Ok(soft) = it.books.soft(objectUniqueId) {
            let is_straight = spin.is_none_or(|spin| spin == Vec3::ZERO);
            require!(is_straight, "Instep does not support `angularVelocity` on a soft body");
            let edit = velocity.map_or(BodyEdit::Wake, |it| BodyEdit::Velocity(numbers(it)));
            return Ok(it.world.edit_body(soft.id, &edit)?);
        }
        it.books.multibody_mut(objectUniqueId)?.reset(it.world, |state| {
            state.base.velocity = velocity.unwrap_or(state.base.velocity);
            state.base.spin = spin.unwrap_or(state.base.spin);
        })
    })
}

/// A link's inertial frame in the world and on the link, and its own frame in the world; then, if asked, the velocity of
/// its centre of mass and its angular velocity. It is always up to date.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex, computeLinkVelocity=Flag(false),
    computeForwardKinematics=None, physicsClientId=0))]
fn getLinkState(
    bodyUniqueId: i32,
    linkIndex: i32,
    computeLinkVelocity: Flag,
    computeForwardKinematics: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<Value> {
    let _ = computeForwardKinematics;
    read(physicsClientId, bodyUniqueId, |world, body| {
        link_state(world, body, linkIndex, computeLinkVelocity)
    })
}

/// As `getLinkState`, for each of some links.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndices, computeLinkVelocity=Flag(false),
    computeForwardKinematics=None, physicsClientId=0))]
fn getLinkStates(
    bodyUniqueId: i32,
    linkIndices: List<i32>,
    computeLinkVelocity: Flag,
    computeForwardKinematics: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<Value> {
    let _ = computeForwardKinematics;
    read(physicsClientId, bodyUniqueId, |world, body| {
        linkIndices.iter().map(|&link| link_state(world, body, link, computeLinkVelocity)).collect()
    })
}

fn link_state(world: View<'_>, body: &Multibody, index: i32, velocities: Flag) -> Outcome<Value> {
    let link = body.tree.joint(index)?;
    let (frame, inertial) = (body.rig.frame(world, link)?, body.tree.links[link].inertial);
    let centre = frame.carrying(&inertial);
    let poses = [centre.pose, inertial, frame.pose].into_iter();
    let poses = poses.flat_map(|pose| [Value::from(pose.position), pose.rotation.into()]);
    let motion = [centre.velocity, centre.spin].into_iter().filter(|_| velocities.0);
    Ok(poses.chain(motion.map(Value::from)).collect())
}

/// A joint's position, its speed, the reaction that its sensor measures, and its motor's effort.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, physicsClientId=0))]
fn getJointState(bodyUniqueId: i32, jointIndex: i32, physicsClientId: i32) -> Outcome<Value> {
    read(physicsClientId, bodyUniqueId, |world, body| joint_state(world, body, jointIndex, false))
}

/// As `getJointState`, for each of some joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndices, physicsClientId=0))]
fn getJointStates(
    bodyUniqueId: i32,
    jointIndices: List<i32>,
    physicsClientId: i32,
) -> Outcome<Value> {
    joint_states(physicsClientId, bodyUniqueId, &jointIndices, false)
}

/// As `getJointState`, with a tuple for each number. A spherical joint's position is a quaternion.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, physicsClientId=0))]
fn getJointStateMultiDof(
    bodyUniqueId: i32,
    jointIndex: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    read(physicsClientId, bodyUniqueId, |world, body| joint_state(world, body, jointIndex, true))
}

/// As `getJointStateMultiDof`, for each of some joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, physicsClientId=0))]
fn getJointStatesMultiDof(
    bodyUniqueId: i32,
    jointIndex: List<i32>,
    physicsClientId: i32,
) -> Outcome<Value> {
    joint_states(physicsClientId, bodyUniqueId, &jointIndex, true)
}

fn joint_states(client: i32, body: i32, joints: &[i32], in_tuples: bool) -> Outcome<Value> {
    read(client, body, |world, body| {
        let rows = joints.iter().map(|&joint| joint_state(world, body, joint, in_tuples));
        rows.collect::<Outcome<_>>().map(Value::unless_empty)
    })
}

fn joint_state(world: View<'_>, body: &Multibody, index: i32, in_tuples: bool) -> Outcome<Value> {
    let link = body.tree.joint(index)?;
    let Coordinate { position, rotation, speed } = body.coordinate(world, link)?;
    let (reaction, effort) = body.reaction(world, link)?;
    let reaction = Value::from_iter(reaction.into_iter().flat_map(Vec3::to_array));
    Ok(match (in_tuples, body.tree.links[link].joint.kind) {
        (false, JointKind::Spherical) => row![0.0, 0.0, reaction, 0.0],
        (false, _) => row![position, speed.x, reaction, effort.x],
        (true, JointKind::Fixed) => row![row![], row![], reaction, row![]],
        (true, JointKind::Spherical) => row![rotation, speed, reaction, effort],
        (true, _) => row![row![position], row![speed.x], reaction, row![effort.x]],
    })
}

/// Sets a joint's position and its speed at once.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, targetValue, targetVelocity=Finite(0.0), physicsClientId=0))]
fn resetJointState(
    bodyUniqueId: i32,
    jointIndex: i32,
    targetValue: Finite,
    targetVelocity: Finite,
    physicsClientId: i32,
) -> Outcome {
    let setting = (jointIndex, Some(List(vec![targetValue])), Some(List(vec![targetVelocity])));
    reset_joints(physicsClientId, bodyUniqueId, vec![setting])
}

/// As `resetJointState`, with a list for each number.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, targetValue, targetVelocity=None, physicsClientId=0))]
fn resetJointStateMultiDof(
    bodyUniqueId: i32,
    jointIndex: i32,
    targetValue: List<Finite>,
    targetVelocity: Option<List<Finite>>,
    physicsClientId: i32,
) -> Outcome {
    reset_joints(
        physicsClientId,
        bodyUniqueId,
        vec![(jointIndex, Some(targetValue), targetVelocity)],
    )
}

/// As `resetJointStateMultiDof`, for each of some joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndices, targetValues, targetVelocities=None, physicsClientId=0))]
fn resetJointStatesMultiDof(
    bodyUniqueId: i32,
    jointIndices: List<i32>,
    targetValues: List<List<Finite>>,
    targetVelocities: Option<List<List<Finite>>>,
    physicsClientId: i32,
) -> Outcome {
    let positions = column("targetValues", Some(targetValues), jointIndices.len())?;
    let speeds = column("targetVelocities", targetVelocities, jointIndices.len())?;
    let rows = jointIndices.iter().zip(positions).zip(speeds);
    reset_joints(physicsClientId, bodyUniqueId, rows.map(|((&i, q), v)| (i, q, v)).collect())
}

type Parts = Option<List<Finite>>;

fn reset_joints(client: i32, body: i32, settings: Vec<(i32, Parts, Parts)>) -> Outcome {
    with(client, |it| {
        let (body, mut changes) = (it.books.multibody_mut(body)?, Vec::new());
        for (index, position, speed) in settings {
            let link = body.tree.joint(index)?;
            let new =
                coordinate(body.tree.links[link].joint.kind, position.as_deref(), speed.as_deref());
            changes.push((link, new.map_err(|it| it.about(format_args!("joint {index}")))?));
        }
        body.reset(it.world, |state| {
            changes.iter().for_each(|&(link, new)| state.joints[link] = new)
        })
    })
}

/// From the lists of a function for several degrees of freedom. What is left out, or empty, is zero.
pub(super) fn coordinate(
    kind: JointKind,
    position: Option<&[Finite]>,
    speed: Option<&[Finite]>,
) -> Outcome<Coordinate> {
    let [position, speed] = [position, speed].map(|list| list.filter(|list| !list.is_empty()));
    let mut coordinate = Coordinate::ZERO;
    if kind == JointKind::Spherical {
        coordinate.rotation = position.map_or(Ok(Quat::IDENTITY), |it| unit(exactly(it)?))?;
        coordinate.speed = speed.map_or(Ok([0.0; 3]), exactly)?.into();
    } else if kind.has_one_axis() {
        [coordinate.position] = position.map_or(Ok([0.0]), exactly)?;
        [coordinate.speed.x] = speed.map_or(Ok([0.0]), exactly)?;
    }
    Ok(coordinate)
}

/// Has `getJointState` give the force and the torque on a joint's link, in that link's inertial frame.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, enableSensor=Flag(true), physicsClientId=0))]
fn enableJointForceTorqueSensor(
    bodyUniqueId: i32,
    jointIndex: i32,
    enableSensor: Flag,
    physicsClientId: i32,
) -> Outcome {
    with(physicsClientId, |it| {
        it.books.multibody_mut(bodyUniqueId)?.edit(it.world, |tree| {
            let link = tree.joint(jointIndex)?;
            tree.links[link].joint.has_sensor = enableSensor.0;
            Ok(())
        })
    })
}
