//! What a file says that Instep's own models have no use for, and PyBullet's have.

use instep_math::{Pose, Vec3};

/// Of a part. None of it can get a file refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Remarks {
    /// Siblings in this order are as their joints stand in the file.
    pub rank: usize,
    /// The frame that its `<inertial>` is written in, if it has one.
    pub inertial_frame: Option<Pose<f64>>,
    /// In MJCF: the middle of its last geom that runs between two points.
    pub middle: Option<Vec3<f64>>,
    /// The `lower` and `upper` of its joint in URDF, as they are written.
    pub limits: [Option<f64>; 2],
    /// These four are from Bullet's `<contact>`.
    pub lateral_friction: Option<f64>,
    pub rolling_friction: Option<f64>,
    pub spinning_friction: Option<f64>,
    pub restitution: Option<f64>,
}

/// The first numbers of a text, if they are there and finite.
pub(crate) fn remark<const N: usize>(text: Option<&str>) -> Option<[f64; N]> {
    let words = text?.split_whitespace().take(N);
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
