//! From the numbers in a file to links.

use instep_ik::{Inertia, Link};
use instep_math::{Mat3, Pose, Quat, Real, Vec3};
use urdf_rs::JointType;

/// A link's mass is stored as about two to this power, which leaves `Fixed` 42 bits below it.
const MASS_BITS: i32 = 10;

/// URDF turns about the fixed X, Y and Z axes, in that order.
pub(super) fn pose(origin: &urdf_rs::Pose) -> Pose<f64> {
    let [roll, pitch, yaw] = origin.rpy.0;
    let rotation =
        Quat::from_rotation_z(yaw) * Quat::from_rotation_y(pitch) * Quat::from_rotation_x(roll);
    Pose::new(origin.xyz.0.into(), rotation)
}

/// A joint as a link without a parent or a mass.
pub(super) fn joint(
    joint: &urdf_rs::Joint,
    warnings: &mut Vec<String>,
) -> Result<Link<f64>, String> {
    let urdf_rs::JointLimit { lower, upper, velocity, effort, .. } = joint.limit;
    let axis = || {
        let given = joint.axis.xyz.0;
        Vec3::from(given).try_normalize().ok_or(format!("its axis {given:?} has no direction"))
    };
    let mut range = || {
        let name = &joint.name;
        if lower > upper {
            // Bullet's way to say that there are none.
            warnings.push(format!(
                "joint {name:?} has its limits reversed, so it is taken to have none"
            ));
            return (f64::MIN, f64::MAX);
        } else if lower == upper {
            warnings.push(format!("joint {name:?} cannot move: both of its limits are {lower}"));
        }
        (Real::max(lower, f64::MIN), Real::min(upper, f64::MAX))
    };
    let link = match &joint.joint_type {
        JointType::Fixed => return Ok(Link::fixed().at(pose(&joint.origin))),
        JointType::Continuous => Link::continuous(axis()?),
        kind @ (JointType::Revolute | JointType::Prismatic) => {
            let (lower, upper) = range();
            let new = if *kind == JointType::Revolute { Link::revolute } else { Link::prismatic };
            new(axis()?, lower, upper)
        }
        other => {
            let kind = format!("{other:?}").to_lowercase();
            return Err(format!(
                "its type is {kind}, but only revolute, continuous, prismatic and fixed are supported"
            ));
        }
    };
    // Exporters write zero for a limit that nobody filled in.
    let limit = |value: f64| if value <= 0.0 { f64::MAX } else { Real::min(value, f64::MAX) };
    Ok(link.at(pose(&joint.origin)).with_max_speed(limit(velocity)).with_max_effort(limit(effort)))
}

pub(super) fn inertia(inertial: &urdf_rs::Inertial) -> Inertia<f64> {
    let urdf_rs::Inertia { ixx, ixy, ixz, iyy, iyz, izz } = inertial.inertia;
    let tensor =
        Mat3::from_cols([ixx, ixy, ixz].into(), [ixy, iyy, iyz].into(), [ixz, iyz, izz].into());
    let mass = inertial.mass.value;
    if mass == 0.0 && tensor == Mat3::ZERO {
        return Inertia::ZERO;
    }
    let exponent = (mass.exponent().max(tensor.exponent()) - MASS_BITS).max(-64);
    let frame = pose(&inertial.origin);
    let mut inertia =
        Inertia::new(mass.scale_pow2(-exponent), Vec3::ZERO, tensor.scale_pow2(-exponent))
            .transformed(&frame);
    // Turning a tensor with a zero moment can round that moment to just below zero.
    if tensor.diagonal().min_element() >= 0.0 {
        inertia.tensor += Mat3::from_diagonal((-inertia.tensor.diagonal()).max(Vec3::ZERO));
    }
    inertia.with_exponent(exponent)
}

pub(super) fn pose_to_scalar<R: Real>(pose: Pose<f64>) -> Pose<R> {
    Pose::new(pose.position.map(R::saturating_from_f64), pose.rotation.map(R::saturating_from_f64))
}

/// A checked link in another scalar. Only an absent limit is out of range, and stays absent.
pub(super) fn to_scalar<R: Real>(exact: &Link<f64>) -> Link<R> {
    let real = R::saturating_from_f64;
    let Inertia { mass, centre, tensor, exponent, .. } = exact.inertia;
    let [x, y, z] = tensor.to_cols().map(|column| column.map(real));
    let inertia = Inertia::new(real(mass), centre.map(real), Mat3::from_cols(x, y, z));
    let mut link =
        Link::revolute(exact.axis.map(real), real(exact.limits.lower), real(exact.limits.upper))
            .at(pose_to_scalar(exact.origin))
            .with_max_speed(real(exact.limits.speed).max(R::EPSILON))
            .with_max_effort(real(exact.limits.effort).max(R::EPSILON))
            .with_inertia(inertia.with_exponent(exponent));
    (link.kind, link.parent) = (exact.kind, exact.parent);
    match exact.mimic {
        Some(mimic) => link.mimicking(mimic.leader, real(mimic.multiplier), real(mimic.offset)),
        None => link,
    }
}
