//! Jacobians, the mass matrix and inverse dynamics. All are in the axes of the base's inertial frame.
//!
//! A floating base adds six degrees of freedom before the joints': three of turning, and then three of travel.

use instep_ik::{Inertia, Link, Posture, Robot, Tip, Twist};
use instep_math::{Mat3, Pose, Vec3};
use pyo3::prelude::*;

use crate::pybullet::arguments::{Finite, Ignored, List, Vector, either, given, unit};
use crate::pybullet::client::with;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::tree::{JointKind, MAX_LINKS, Tree};
use crate::pybullet::value::{Value, floats};

pub(super) type Model<'a> = Robot<'a, f64, MAX_LINKS>;

exports!(calculateJacobian, calculateMassMatrix, calculateInverseDynamics);

/// The links of a [`Model`], in the frame of the base's inertia. They have no limits.
pub(super) fn links(tree: &Tree) -> Outcome<Vec<Link<f64>>> {
    let mut links = Vec::with_capacity(tree.links.len());
    for own in &tree.links {
        let link = match own.joint.kind {
            JointKind::Fixed => Link::fixed(),
            JointKind::Revolute => Link::continuous(own.joint.axis),
            JointKind::Prismatic => Link::prismatic(own.joint.axis, f64::MIN, f64::MAX),
            JointKind::Spherical => {
                return Err(refusal!(
                    "Instep does not support this with the spherical joint {:?}",
                    own.joint.name
                ));
            }
        };
        let link = match links.is_empty() {
            true => link.at(own.inertial.inverse()),
            false => link.child_of(own.parent).at(own.joint.origin),
        };
        let inertia = Inertia::new(own.mass, Vec3::ZERO, Mat3::from_diagonal(own.moments));
        links.push(link.with_inertia(inertia.transformed(&own.inertial)));
    }
    Ok(links)
}

fn posture<'a>(
    model: &'a Model<'_>,
    tree: &Tree,
    values: &[f64],
) -> Outcome<Posture<'a, f64, MAX_LINKS>> {
    let posture = model.posture(values)?;
    Ok(if tree.is_fixed() { posture } else { posture.floating(Pose::IDENTITY)? })
}

/// Between PyBullet's order of a floating base's six and that of a [`Posture`], either way.
fn swap_base<T>(tree: &Tree, entries: &mut [T]) {
    if let Some(base) = entries.get_mut(..6).filter(|_| !tree.is_fixed()) {
        base.rotate_left(3);
    }
}

/// The three rows for the velocity of a point on a link, and the three for the link's angular velocity.
///
/// `localPosition` is from the link's origin, in its inertial axes. The speeds and accelerations bear on nothing.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex, localPosition, objPositions, objVelocities, objAccelerations, physicsClientId=0))]
fn calculateJacobian(
    bodyUniqueId: i32,
    linkIndex: i32,
    localPosition: Vector,
    objPositions: List<Finite>,
    objVelocities: Ignored<'_>,
    objAccelerations: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome<Value> {
    let _ = (objVelocities, objAccelerations);
    with(physicsClientId, |it| {
        let tree = &it.books.multibody(bodyUniqueId)?.tree;
        let (links, link) = (links(tree)?, tree.link(linkIndex)?);
        let model = Model::new(&links)?;
        let posture =
            posture(&model, tree, &objPositions.counted("objPositions", model.joint_count())?)?;
        let point = tree.links[link].inertial.transform_vector(localPosition.0);
        let mut columns = vec![Twist::ZERO; posture.freedom_count()];
        posture.jacobian(Tip::new(link).offset_by(Pose::from_position(point)), &mut columns)?;
        swap_base(tree, &mut columns);
        let row =
            |row: usize| Value::from_iter(columns.iter().map(|column| column.to_array()[row]));
        Ok(row![Value::from_iter((0..3).map(row)), Value::from_iter((3..6).map(row))])
    })
}

/// Its rows, at the positions of the joints that move.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, objPositions, flags=0, physicsClientId=0))]
fn calculateMassMatrix(
    bodyUniqueId: i32,
    objPositions: List<Finite>,
    flags: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    require!(flags == 0, "Instep does not support the `flags` of `calculateMassMatrix`");
    with(physicsClientId, |it| {
        let tree = &it.books.multibody(bodyUniqueId)?.tree;
        let links = links(tree)?;
        let model = Model::new(&links)?;
        let posture =
            posture(&model, tree, &objPositions.counted("objPositions", model.joint_count())?)?;
        let mut matrix = vec![0.0; posture.freedom_count().pow(2)];
        posture.mass_matrix(&mut matrix)?;
        let mut rows: Vec<_> = matrix.chunks_mut(posture.freedom_count().max(1)).collect();
        swap_base(tree, &mut rows);
        rows.iter_mut().for_each(|row| swap_base(tree, row));
        Ok(rows.into_iter().map(|row| Value::from_iter(row.iter().copied())).collect())
    })
}

/// The efforts that give the joints these accelerations, without damping.
///
/// For a floating base, the positions start with its pose, and the result with the force and the torque on it. A fixed
/// base counts as upright, as it does in PyBullet.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId=None, objPositions=None, objVelocities=None, objAccelerations=None,
    flags=0, physicsClientId=0, *, bodyIndex=None))]
fn calculateInverseDynamics(
    bodyUniqueId: Option<i32>,
    objPositions: Option<List<Finite>>,
    objVelocities: Option<List<Finite>>,
    objAccelerations: Option<List<Finite>>,
    flags: i32,
    physicsClientId: i32,
    bodyIndex: Option<i32>,
) -> PyResult<Value> {
    require!(flags == 0, "Instep does not support the `flags` of `calculateInverseDynamics`");
    let (body, positions) =
        (either("bodyUniqueId", bodyUniqueId, bodyIndex)?, given("objPositions", objPositions)?);
    let (speeds, rates) =
        (given("objVelocities", objVelocities)?, given("objAccelerations", objAccelerations)?);
    Ok(with(physicsClientId, |it| {
        let tree = &it.books.multibody(body)?.tree;
        let links = links(tree)?;
        let mut model = Model::new(&links)?;
        let [pose, freedoms] = if tree.is_fixed() { [0, 0] } else { [7, 6] };
        let positions = positions.counted("objPositions", pose + model.joint_count())?;
        let mut speeds = speeds.counted("objVelocities", freedoms + model.joint_count())?;
        let mut rates = rates.counted("objAccelerations", speeds.len())?;
        let mut gravity = floats(it.world.view().settings().gravity);
        if let ([_, _, _, x, y, z, w], [p, q, r, u, v, s, ..]) = (&positions[..pose], &speeds[..]) {
            gravity = unit([*x, *y, *z, *w])?.inverse_mul_vec3(gravity);
            // A posture takes the rate of the velocity in the base's own, turning axes: a - ω × v.
            let turning = Vec3::new(*p, *q, *r).cross(Vec3::new(*u, *v, *s)).to_array();
            rates[3..].iter_mut().zip(turning).for_each(|(rate, part)| *rate -= part);
        }
        swap_base(tree, &mut speeds);
        swap_base(tree, &mut rates);
        model.set_gravity(gravity)?;
        let mut efforts = vec![0.0; speeds.len()];
        posture(&model, tree, &positions[pose..])?.efforts(&speeds, &rates, &mut efforts)?;
        Ok(efforts.into_iter().collect())
    })?)
}
