//! Quaternions, which are `(x, y, z, w)`, and poses. None of these needs a client.

use instep_math::{Mat3, Pose, Quat, Real, Vec3};
use pyo3::prelude::*;

use crate::pybullet::arguments::{Finite, Ignored, Rotation, Vector};
use crate::pybullet::refusal::Outcome;
use crate::pybullet::value::Value;

/// The sine of the pitch past which roll and yaw count as one turn.
const GIMBAL_LOCK: f64 = 0.99999;

exports!(
    getQuaternionFromEuler,
    getEulerFromQuaternion,
    getMatrixFromQuaternion,
    getQuaternionFromAxisAngle,
    getAxisAngleFromQuaternion,
    getDifferenceQuaternion,
    getAxisDifferenceQuaternion,
    calculateVelocityQuaternion,
    getQuaternionSlerp,
    rotateVector,
    multiplyTransforms,
    invertTransform,
);

/// Defines functions whose last argument is a `physicsClientId` that they have no use for.
macro_rules! without_client {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[pyfunction]
        #[pyo3(signature = ($($argument,)* physicsClientId=None))]
        fn $name($($argument: $type,)* physicsClientId: Ignored<'_>) -> $result {
            let _ = physicsClientId;
            $body
        }
    )*};
}
pub(super) use without_client;

/// A roll about X, then a pitch about the world's Y, and then a yaw about its Z.
pub(super) fn from_euler(Vec3 { x: roll, y: pitch, z: yaw }: Vec3<f64>) -> Quat<f64> {
    Quat::from_rotation_z(yaw) * Quat::from_rotation_y(pitch) * Quat::from_rotation_x(roll)
}

fn to_euler(rotation: Quat<f64>) -> Vec3<f64> {
    let ([x, y, z, w], atan2) = (rotation.to_array(), <f64 as Real>::atan2);
    let sine = 2.0 * (w * y - x * z);
    if sine.abs() >= GIMBAL_LOCK {
        let sign = sine.signum();
        return Vec3::new(0.0, sign * f64::FRAC_PI_2, 2.0 * atan2(-sign * x, sign * y));
    }
    let roll = atan2(2.0 * (y * z + w * x), w * w - x * x - y * y + z * z);
    Vec3::new(roll, Real::asin(sine), atan2(2.0 * (x * y + w * z), w * w + x * x - y * y - z * z))
}

/// The shorter turn, in world axes, from one rotation to another.
fn difference(Rotation(start): Rotation, Rotation(end): Rotation) -> Quat<f64> {
    (if start.dot(end) < 0.0 { -end } else { end }) * start.inverse()
}

without_client! {
    /// From a roll about X, a pitch about Y and a yaw about Z, in that order and about fixed axes.
    fn getQuaternionFromEuler(eulerAngles: Vector) -> Value {
        from_euler(eulerAngles.0).into()
    }

    /// Roll, pitch and yaw.
    fn getEulerFromQuaternion(quaternion: Rotation) -> Value {
        to_euler(quaternion.0).into()
    }

    /// Nine numbers, row by row.
    fn getMatrixFromQuaternion(quaternion: Rotation) -> Value {
        let rows = Mat3::from_quat(quaternion.0).transpose().to_cols();
        rows.into_iter().flat_map(Vec3::to_array).collect()
    }

    /// The axis may have any length.
    fn getQuaternionFromAxisAngle(axis: Vector, angle: Finite) -> Value {
        let turn = |axis| Quat::from_axis_angle(axis, angle.0);
        axis.0.try_normalize().map_or(Quat::IDENTITY, turn).into()
    }

    /// The axis, and an angle from 0 to 2π.
    fn getAxisAngleFromQuaternion(quaternion: Rotation) -> Value {
        let (axis, sine) = quaternion.0.xyz().try_normalize_and_length().unwrap_or((Vec3::X, 0.0));
        row![axis, 2.0 * Real::atan2(sine, quaternion.0.w)]
    }

    /// What turns the start into the end, in world axes.
    fn getDifferenceQuaternion(quaternionStart: Rotation, quaternionEnd: Rotation) -> Value {
        difference(quaternionStart, quaternionEnd).into()
    }

    /// The roll, pitch and yaw of that turn, in the axes of the start.
    fn getAxisDifferenceQuaternion(quaternionStart: Rotation, quaternionEnd: Rotation) -> Value {
        to_euler(quaternionStart.0.inv_mul(quaternionEnd.0)).into()
    }

    /// The angular velocity that makes that turn in a time, in the axes of the start.
    fn calculateVelocityQuaternion(quaternionStart: Rotation, quaternionEnd: Rotation, deltaTime: Finite) -> Outcome<Value> {
        require!(deltaTime.0 != 0.0, "`deltaTime` must not be zero");
        Ok((quaternionStart.0.inv_mul(quaternionEnd.0).to_scaled_axis() / deltaTime.0).into())
    }

    /// Part of the way along the shorter turn.
    fn getQuaternionSlerp(quaternionStart: Rotation, quaternionEnd: Rotation, interpolationFraction: Finite) -> Value {
        quaternionStart.0.slerp(quaternionEnd.0, interpolationFraction.0).into()
    }

    /// The vector, turned.
    fn rotateVector(quaternion: Rotation, vector: Vector) -> Value {
        quaternion.0.mul_vec3(vector.0).into()
    }

    /// The pose B, given in the frame A, in the frame that A is given in.
    fn multiplyTransforms(positionA: Vector, orientationA: Rotation, positionB: Vector, orientationB: Rotation) -> Value {
        (Pose::new(positionA.0, orientationA.0) * Pose::new(positionB.0, orientationB.0)).into()
    }

    /// The pose that undoes this one.
    fn invertTransform(position: Vector, orientation: Rotation) -> Value {
        Pose::new(position.0, orientation.0).inverse().into()
    }
}
