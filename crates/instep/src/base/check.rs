//! Holds a user's numbers against the envelope.

use instep_math::{Literal, Pose, Quat, Real, Vec3};

use crate::base::envelope::Quantity;
use crate::base::error::Error;

/// Limits on derived values give way by this fraction, so that a body stated to be exactly at a limit
/// is not refused for how its size or mass was rounded.
const ROUNDING: Literal = Literal::new(1e-5);

impl Quantity {
    #[inline]
    pub(crate) fn check<R: Real>(self, value: R) -> Result<(), Error> {
        let (low, high) = self.range();
        self.require(low <= value && value <= high)
    }

    /// Checks a positive value that was computed from the user's numbers.
    #[inline]
    pub(crate) fn check_derived<R: Real>(self, value: R) -> Result<(), Error> {
        let ((low, high), fraction) = (self.range::<R>(), R::of(ROUNDING));
        self.require(low - low * fraction <= value && value <= high + high * fraction)
    }

    pub(crate) fn check_each<R: Real>(self, vector: Vec3<R>) -> Result<(), Error> {
        self.require(vector.to_array().iter().all(|&value| self.check(value).is_ok()))
    }

    /// Checks the length of `vector`, times `scale`.
    pub(crate) fn check_length<R: Real>(self, vector: Vec3<R>, scale: R) -> Result<(), Error> {
        self.require(vector.is_finite())?;
        self.check_derived(vector.length().saturating_mul(scale))
    }

    /// Checks the position, and returns the pose with its rotation at unit length.
    pub(crate) fn check_pose<R: Real>(self, pose: Pose<R>) -> Result<Pose<R>, Error> {
        self.check_each(pose.position)?;
        Ok(Pose::new(pose.position, unit_rotation(pose.rotation)?))
    }

    fn require(self, holds: bool) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(Error::OutOfRange(self)) }
    }
}

/// Leaves a rotation that is of unit length to within rounding as it is, so that reading a pose
/// and setting it again changes no bit.
fn unit_rotation<R: Real>(rotation: Quat<R>) -> Result<Quat<R>, Error> {
    let small = rotation.to_array().iter().all(|&part| -R::TWO < part && part < R::TWO);
    if small && (rotation.length_squared() - R::ONE).abs() <= R::EPSILON.scale_pow2(3) {
        return Ok(rotation);
    }
    rotation.try_normalize().ok_or(Error::InvalidRotation)
}
