//! Between Bevy's floats and the engine's fixed point.
//!
//! A float with the same bits gives the same number on every machine. But Bevy's arithmetic does not
//! promise the same bits, so a game in lockstep converts only for drawing, and before it sends an input.

use bevy_transform::components::Transform;
use instep::fixed::{Pose, Quat, Vec3};

/// A vector in floats.
pub fn to_bevy(vector: Vec3) -> bevy_math::Vec3 {
    vector.to_f32().into()
}

/// A vector in fixed point, or `None` if a component is not finite or is out of range.
pub fn to_fixed(vector: bevy_math::Vec3) -> Option<Vec3> {
    Vec3::from_f64(vector.to_array().map(f64::from))
}

/// A pose as a transform with a scale of one.
pub fn to_transform(pose: Pose) -> Transform {
    let rotation = bevy_math::Quat::from_array(pose.rotation.to_f32());
    Transform::from_translation(to_bevy(pose.position)).with_rotation(rotation)
}

/// A transform without its scale, or `None` if a number is not finite or is out of range.
pub fn to_pose(transform: &Transform) -> Option<Pose> {
    let rotation = Quat::from_f64(transform.rotation.to_array().map(f64::from))?;
    Some(Pose::new(to_fixed(transform.translation)?, rotation))
}
