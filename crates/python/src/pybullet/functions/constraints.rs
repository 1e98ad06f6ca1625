//! Joints between bodies, and gears between joints.

use std::ffi::CStr;

use instep_math::{Pose, Vec3};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

use super::number;
use crate::pybullet::arguments::{Amount, Finite, Rotation, Vector, pose};
use crate::pybullet::client::with;
use crate::pybullet::constraint::{Constraint, Kind, MAX_IMPULSE};
use crate::pybullet::refusal::Outcome;
use crate::pybullet::simulation::Simulation;
use crate::pybullet::value::{Value, floats};

const GEAR_FORCE: &CStr = c"Instep does not support `maxForce` on a gear: it never slips";

exports!(
    createConstraint,
    changeConstraint,
    removeConstraint,
    getNumConstraints,
    getConstraintUniqueId,
    getConstraintInfo,
    getConstraintState,
);

/// Joins two links, or a link to the world, which is body -1. Frames are in each link's inertial frame.
///
/// `jointType` is `JOINT_FIXED`, `JOINT_POINT2POINT`, `JOINT_PRISMATIC` or `JOINT_GEAR`. Returns an id.
#[pyfunction]
#[pyo3(signature = (parentBodyUniqueId, parentLinkIndex, childBodyUniqueId, childLinkIndex,
    jointType, jointAxis, parentFramePosition, childFramePosition, parentFrameOrientation=None,
    childFrameOrientation=None, physicsClientId=0))]
fn createConstraint(
    parentBodyUniqueId: i32,
    parentLinkIndex: i32,
    childBodyUniqueId: i32,
    childLinkIndex: i32,
    jointType: i32,
    jointAxis: Vector,
    parentFramePosition: Vector,
    childFramePosition: Vector,
    parentFrameOrientation: Option<Rotation>,
    childFrameOrientation: Option<Rotation>,
    physicsClientId: i32,
) -> Outcome<i32> {
    let kinds = [Kind::Prismatic, Kind::Fixed, Kind::Point, Kind::Gear];
    let kind = kinds.into_iter().find(|&kind| kind as i32 == jointType);
    let kind =
        kind.ok_or_else(|| refusal!("a constraint cannot have the `jointType` {jointType}"))?;
    let frames = [
        pose(Some(parentFramePosition), parentFrameOrientation),
        pose(Some(childFramePosition), childFrameOrientation),
    ];
    with(physicsClientId, |it| {
        let parent = it.books.link(parentBodyUniqueId, parentLinkIndex)?;
        let child =
            (childBodyUniqueId >= 0).then(|| it.books.link(childBodyUniqueId, childLinkIndex));
        add(
            it,
            Constraint {
                axis: jointAxis.0,
                ..Constraint::new(kind, parent, child.transpose()?, frames)
            },
        )
    })
}

pub(super) fn add(it: &mut Simulation<'_>, mut constraint: Constraint) -> Outcome<i32> {
    it.refresh()?;
    constraint.attach(it.world, it.books)?;
    it.books.last_constraint = it.books.last_constraint.wrapping_add(1);
    let id = it.books.last_constraint;
    it.books.constraints.insert(id, constraint);
    Ok(id)
}

/// Does some work with a copy of a constraint.
fn on<T>(
    client: i32,
    id: i32,
    work: impl FnOnce(&mut Simulation<'_>, Constraint) -> Outcome<T>,
) -> Outcome<T> {
    with(client, |it| {
        require!(it.books.constraints.contains_key(&id), "there is no constraint {id}");
        work(it, it.books.constraints[&id].clone())
    })
}

/// Moves the frame on the child, limits the force on each axis, or sets a gear: `parent + gearRatio × child` then
/// stays as it is, or with an `erp` is held at `relativePositionTarget`.
#[pyfunction]
#[pyo3(signature = (userConstraintUniqueId, jointChildPivot=None, jointChildFrameOrientation=None,
    maxForce=None, gearRatio=None, gearAuxLink=-1, relativePositionTarget=None, erp=None,
    physicsClientId=0))]
fn changeConstraint(
    py: Python<'_>,
    userConstraintUniqueId: i32,
    jointChildPivot: Option<Vector>,
    jointChildFrameOrientation: Option<Rotation>,
    maxForce: Option<Amount>,
    gearRatio: Option<Finite>,
    gearAuxLink: i32,
    relativePositionTarget: Option<Finite>,
    erp: Option<Amount>,
    physicsClientId: i32,
) -> PyResult<()> {
    require!(gearAuxLink < 0, "Instep does not support `gearAuxLink`");
    let id = userConstraintUniqueId;
    if maxForce.is_some() && on(physicsClientId, id, |_, it| Ok(it.kind == Kind::Gear))? {
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), GEAR_FORCE, 1)?;
    }
    Ok(on(physicsClientId, id, |it, mut new| {
        it.refresh()?;
        new.joint = it.books.constraints[&id].joint;
        let Pose { position, rotation } = &mut new.frames[1];
        *position = jointChildPivot.map_or(*position, |it| it.0);
        *rotation = jointChildFrameOrientation.map_or(*rotation, |it| it.0);
        new.max_force = maxForce.map(|it| it.0).or(new.max_force);
        new.ratio = gearRatio.map(|it| it.0).or(new.ratio);
        new.target = relativePositionTarget.map_or(new.target, |it| it.0);
        new.erp = erp.map(|it| it.0).or(new.erp);
        new.attach(it.world, it.books)?;
        it.books.constraints.insert(id, new);
        Ok(())
    })?)
}

/// Removes a constraint or an anchor.
#[pyfunction]
#[pyo3(signature = (userConstraintUniqueId, physicsClientId=0))]
fn removeConstraint(userConstraintUniqueId: i32, physicsClientId: i32) -> Outcome {
    on(physicsClientId, userConstraintUniqueId, |it, constraint| {
        it.books.constraints.remove(&userConstraintUniqueId);
        constraint.detach(it.world, it.books)
    })
}

/// With anchors.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn getNumConstraints(physicsClientId: i32) -> Outcome<usize> {
    with(physicsClientId, |it| Ok(it.books.constraints.len()))
}

/// The id of the constraint at a place from 0 to `getNumConstraints() - 1`.
#[pyfunction]
#[pyo3(signature = (serialIndex, physicsClientId=0))]
fn getConstraintUniqueId(serialIndex: usize, physicsClientId: i32) -> Outcome<i32> {
    with(physicsClientId, |it| {
        let id = it.books.constraints.keys().nth(serialIndex).copied();
        id.ok_or_else(|| refusal!("no constraint is at {serialIndex}"))
    })
}

/// The arguments of `createConstraint`, and then `maxForce` and the four of a gear.
#[pyfunction]
#[pyo3(signature = (constraintUniqueId, physicsClientId=0))]
fn getConstraintInfo(constraintUniqueId: i32, physicsClientId: i32) -> Outcome<Value> {
    on(physicsClientId, constraintUniqueId, |_, it| {
        let ((parent, link), (child, other)) = (it.parent, it.child.unwrap_or((-1, 0)));
        let [first, second] = it.frames;
        Ok(row![
            parent,
            number(link),
            child,
            number(other),
            it.kind as i32,
            it.axis,
            first.position,
            second.position,
            first.rotation,
            second.rotation,
            it.max_force.unwrap_or(MAX_IMPULSE),
            it.ratio.unwrap_or(0.0),
            0,
            it.target,
            it.erp.unwrap_or(0.0),
        ])
    })
}

/// The force on the parent in the last step, in world axes; and, but for `JOINT_POINT2POINT`, the torque.
#[pyfunction]
#[pyo3(signature = (constraintUniqueId, physicsClientId=0))]
fn getConstraintState(constraintUniqueId: i32, physicsClientId: i32) -> Outcome<Value> {
    on(physicsClientId, constraintUniqueId, |it, constraint| {
        let is_joint = !matches!(constraint.kind, Kind::Gear | Kind::Anchor);
        require!(is_joint, "Instep does not support `getConstraintState` of a gear or an anchor");
        let joint = constraint.joint.map(|id| it.world.view().joint(id)).transpose()?;
        let wrench =
            joint.map_or([Vec3::ZERO; 2], |it| [it.force, it.torque].map(|it| -floats(it)));
        let parts = if constraint.kind == Kind::Point { 3 } else { 6 };
        Ok(wrench.into_iter().flat_map(Vec3::to_array).take(parts).collect())
    })
}
