//! Why a query has no answer.

use instep_math::{Pose, Real, Vec3};

/// Fixed point holds offsets below 2^31, and a rotation needs two bits to spare.
const FIXED_OFFSET_BITS: i32 = 29;

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum QueryError {
    /// A number is NaN or infinite, or the answer would be.
    #[error("a position, direction, size or limit is not a finite number")]
    NotFinite,
    /// A rotation is not of unit length.
    #[error("a rotation is not a unit quaternion")]
    NotUnit,
    /// A ray has no direction.
    #[error("the ray's direction is zero")]
    ZeroDirection,
    /// A ray's time limit is below zero.
    #[error("the ray's time limit is negative")]
    NegativeTime,
    /// Fixed point cannot hold the distance.
    #[error("the two are further apart than fixed point can measure (536,870,912 m along an axis)")]
    TooFar,
    /// Two half-spaces have no nearest points, and no least depth.
    #[error("two planes have no closest points")]
    Unsupported,
    /// A mesh, a height field or a compound holds nothing to measure from.
    #[error("the shape has no parts")]
    Empty,
    /// A polygon has fewer than three corners, no area, or a dent.
    #[error("the polygon is not convex, or has no area")]
    NotConvex,
}

pub(crate) fn check_pose<R: Real>(pose: &Pose<R>) -> Result<(), QueryError> {
    match (pose.is_finite(), pose.rotation.is_normalized()) {
        (false, _) => Err(QueryError::NotFinite),
        (_, false) => Err(QueryError::NotUnit),
        _ => Ok(()),
    }
}

/// Checks `frame`, and that `point` can be expressed in it.
pub(crate) fn check_point<R: Real>(frame: &Pose<R>, point: Vec3<R>) -> Result<(), QueryError> {
    check_pose(frame)?;
    let offset = point.zip_map(frame.position, R::saturating_sub);
    let limit = if R::IS_FIXED { R::from_int(1 << FIXED_OFFSET_BITS) } else { R::MAX };
    if !point.is_finite() {
        Err(QueryError::NotFinite)
    } else if offset.max_element() > limit || offset.min_element() < -limit {
        Err(QueryError::TooFar)
    } else {
        Ok(())
    }
}
