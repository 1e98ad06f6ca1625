//! Rays.

use crate::{Hashed, Pose, Real, Vec3, hashed_fields};

/// A half-line. Time along it is measured in lengths of `direction`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray<R> {
    /// The point at time 0.
    pub origin: Vec3<R>,
    /// The distance covered in unit time. It need not be of unit length.
    pub direction: Vec3<R>,
}

impl<R: Real> Ray<R> {
    /// A ray of these parts.
    #[inline]
    pub const fn new(origin: Vec3<R>, direction: Vec3<R>) -> Self {
        Self { origin, direction }
    }

    /// The point at a time.
    #[inline]
    pub fn at(&self, time: R) -> Vec3<R> {
        self.origin + self.direction * time
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.origin.is_finite() && self.direction.is_finite()
    }

    /// This ray as seen from a frame.
    #[inline]
    pub fn to_local(&self, frame: &Pose<R>) -> Self {
        Self::new(
            frame.inverse_transform_point(self.origin),
            frame.inverse_transform_vector(self.direction),
        )
    }
}

impl<R: Hashed> Hashed for Ray<R> {
    hashed_fields!(origin, direction);
}
