//! How mass is spread over a link.

use instep_math::{Mat3, Pose, Real, Vec3};

use crate::error::within;
use crate::tolerance::{MAX_LENGTH, MAX_VALUE};

/// The mass of a link or a payload.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Inertia<R> {
    /// In units of `2^exponent` kg.
    pub mass: R,
    /// The centre of mass, in metres.
    pub centre: Vec3<R>,
    /// The inertia tensor about the centre of mass, in units of `2^exponent` kg m².
    pub tensor: Mat3<R>,
    /// Sets the unit of mass. A fingertip's 1e-9 kg m² would be four raw steps of `Fixed`.
    pub exponent: i32,
}

impl<R: Real> Inertia<R> {
    /// No mass.
    pub const ZERO: Self = Self::point(R::ZERO, Vec3::ZERO);

    pub(crate) const RULE: &'static str =
        "mass and moments of inertia must be from 0 to 1e6 units, with the centre within 250 m";

    /// A mass in kilograms, its centre, and its tensor about that centre in kg m².
    pub const fn new(mass: R, centre: Vec3<R>, tensor: Mat3<R>) -> Self {
        Self { mass, centre, tensor, exponent: 0 }
    }

    /// A mass in kilograms, all at one point.
    pub const fn point(mass: R, centre: Vec3<R>) -> Self {
        Self::new(mass, centre, Mat3::ZERO)
    }

    /// Reads the mass and the tensor in units of `2^exponent` kg, for an exponent within ±64.
    #[must_use]
    pub const fn with_exponent(mut self, exponent: i32) -> Self {
        self.exponent = exponent;
        self
    }

    /// The same mass as seen from another frame, in which its own frame is at `pose`.
    #[must_use]
    pub fn transformed(&self, pose: &Pose<R>) -> Self {
        let rotation = Mat3::from_quat(pose.rotation);
        let tensor = rotation * self.tensor * rotation.transpose();
        Self { centre: pose.transform_point(self.centre), tensor, ..*self }
    }

    /// The same mass in units of `2^unit` kg.
    pub(crate) fn in_unit(&self, unit: i32) -> Self {
        let shift = self.exponent - unit;
        let (mass, tensor) = (self.mass.scale_pow2(shift), self.tensor.scale_pow2(shift));
        Self { mass, centre: self.centre, tensor, exponent: unit }
    }

    /// The base-two logarithm of the mass in kg or of the largest moment, whichever is more.
    pub(crate) fn magnitude(&self) -> Option<i32> {
        let largest = self.mass.max(self.tensor.diagonal().max_element());
        (largest > R::ZERO).then(|| largest.exponent() + self.exponent)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.mass.min(self.tensor.diagonal().min_element()) >= R::ZERO
            && within(&[self.mass], MAX_VALUE)
            && within(self.tensor.to_cols().map(Vec3::to_array).as_flattened(), MAX_VALUE)
            && within(&self.centre.to_array(), MAX_LENGTH)
            && (-64..=64).contains(&self.exponent)
    }
}
