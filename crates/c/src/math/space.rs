//! Vectors, rotations and poses.

use super::{Fixed, Real};

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Vec3 {
    pub x: Fixed,
    pub y: Fixed,
    pub z: Fixed,
}

/// A rotation, as a quaternion of unit length.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Quat {
    pub x: Fixed,
    pub y: Fixed,
    pub z: Fixed,
    /// The cosine of half the angle.
    pub w: Fixed,
}

/// Where a frame is within its parent: a rotation, and then a translation.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    pub rotation: Quat,
}

impl Vec3 {
    pub(crate) const fn get(&self) -> instep_math::Vec3<Real> {
        instep_math::Vec3::new(self.x.get(), self.y.get(), self.z.get())
    }
}

impl From<instep_math::Vec3<Real>> for Vec3 {
    fn from(vector: instep_math::Vec3<Real>) -> Self {
        Self { x: vector.x.into(), y: vector.y.into(), z: vector.z.into() }
    }
}

impl Quat {
    pub(crate) const fn get(&self) -> instep_math::Quat<Real> {
        instep_math::Quat::new(self.x.get(), self.y.get(), self.z.get(), self.w.get())
    }
}

impl From<instep_math::Quat<Real>> for Quat {
    fn from(quat: instep_math::Quat<Real>) -> Self {
        Self { x: quat.x.into(), y: quat.y.into(), z: quat.z.into(), w: quat.w.into() }
    }
}

impl Pose {
    pub(crate) const fn get(&self) -> instep_math::Pose<Real> {
        instep_math::Pose::new(self.position.get(), self.rotation.get())
    }
}

impl From<instep_math::Pose<Real>> for Pose {
    fn from(pose: instep_math::Pose<Real>) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

/// `a + b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_add(a: Vec3, b: Vec3) -> Vec3 {
    (a.get() + b.get()).into()
}

/// `a - b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_sub(a: Vec3, b: Vec3) -> Vec3 {
    (a.get() - b.get()).into()
}

/// A vector times a number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_scale(vector: Vec3, factor: Fixed) -> Vec3 {
    (vector.get() * factor.get()).into()
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_dot(a: Vec3, b: Vec3) -> Fixed {
    a.get().dot(b.get()).into()
}

/// The cross product.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_cross(a: Vec3, b: Vec3) -> Vec3 {
    a.get().cross(b.get()).into()
}

/// The length.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_length(vector: Vec3) -> Fixed {
    vector.get().length().into()
}

/// The unit vector along this one. Zero gives zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_normalize(vector: Vec3) -> Vec3 {
    vector.get().normalize().into()
}

/// A right-handed turn about a unit axis, in radians.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_from_axis_angle(axis: Vec3, angle: Fixed) -> Quat {
    instep_math::Quat::from_axis_angle(axis.get(), angle.get()).into()
}

/// The shortest turn that takes one unit vector to another.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_from_rotation_arc(from: Vec3, to: Vec3) -> Quat {
    instep_math::Quat::from_rotation_arc(from.get(), to.get()).into()
}

/// The rotation by `b`, and then by `a`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_mul(a: Quat, b: Quat) -> Quat {
    (a.get() * b.get()).into()
}

/// The opposite rotation.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_inverse(rotation: Quat) -> Quat {
    rotation.get().inverse().into()
}

/// The unit quaternion along this one. Zero gives no rotation.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_normalize(quat: Quat) -> Quat {
    quat.get().normalize().into()
}

/// A vector after a rotation.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    (rotation.get() * vector.get()).into()
}

/// Turns from `a` at 0 to `b` at 1 the short way round, at constant speed.
#[unsafe(no_mangle)]
pub extern "C" fn instep_quat_slerp(a: Quat, b: Quat, t: Fixed) -> Quat {
    a.get().slerp(b.get(), t.get()).into()
}

/// A pose at a position, and not turned.
#[unsafe(no_mangle)]
pub extern "C" fn instep_pose_at(position: Vec3) -> Pose {
    instep_math::Pose::from_position(position.get()).into()
}

/// The pose of a child in its parent's own parent.
#[unsafe(no_mangle)]
pub extern "C" fn instep_pose_mul(parent: Pose, child: Pose) -> Pose {
    (parent.get() * child.get()).into()
}

/// The pose that undoes this one.
#[unsafe(no_mangle)]
pub extern "C" fn instep_pose_inverse(pose: Pose) -> Pose {
    pose.get().inverse().into()
}

/// Takes a point from a frame to its parent.
#[unsafe(no_mangle)]
pub extern "C" fn instep_pose_transform_point(pose: Pose, point: Vec3) -> Vec3 {
    pose.get().transform_point(point.get()).into()
}
