//! What a world accepts. Inside these limits no intermediate value overflows `Fixed`.

use core::fmt;

use instep_math::{Literal, Pose, Quat, Real, Vec3, lit};

use crate::error::Error;

macro_rules! quantities {
    ($($variant:ident: $name:literal, $low:literal ..= $high:literal $unit:literal;)*) => {
        /// Something that a world accepts only within a range. Its text gives that range.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Quantity {
            $(#[doc = concat!("The ", $name, ": ", $low, " to ", $high, $unit, ".")] $variant,)*
        }

        impl Quantity {
            #[inline(always)]
            pub(crate) fn range<R: Real>(self) -> (R, R) {
                match self {
                    $(Self::$variant => (lit!($low), lit!($high)),)*
                }
            }
        }

        impl fmt::Display for Quantity {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(match self {
                    $(Self::$variant => concat!("the ", $name, " must be ", $low, " to ", $high, $unit),)*
                })
            }
        }
    };
}

quantities! {
    Position: "position on each axis", -1_000_000 ..= 1_000_000 " m";
    Offset: "offset from the body's origin on each axis", -2_000 ..= 2_000 " m";
    Speed: "speed", 0 ..= 1_000 " m/s";
    SurfaceSpeed: "surface speed from spin", 0 ..= 1_000 " m/s";
    Mass: "mass", 0.0001 ..= 1_000_000_000 " kg";
    Density: "density", 0.000001 ..= 1_000_000_000 " kg/m³";
    MovingSize: "longest side of a moving body", 0.01 ..= 250 " m";
    StaticSize: "longest side of a shape", 0.001 ..= 2_000 " m";
    Thickness: "shortest side of a solid", 0.001 ..= 2_000 " m";
    Gyration: "radius of gyration", 0.0001 ..= 250 " m";
    Slope: "steepest slope", 0 ..= 1.5 " rad";
    Stride: "step height or snap distance", 0 ..= 250 " m";
    PushForce: "push force", 0 ..= 1_000_000_000 " N";
    Friction: "friction", 0 ..= 10 "";
    Restitution: "restitution", 0 ..= 1 "";
    RollingFriction: "rolling or spinning friction", 0 ..= 10 " m";
}

/// Limits on derived values give way by this share, so that a body stated to be exactly at a limit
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
        let ((low, high), share) = (self.range::<R>(), R::of(ROUNDING));
        self.require(low - low * share <= value && value <= high + high * share)
    }

    pub(crate) fn check_each<R: Real>(self, vector: Vec3<R>) -> Result<(), Error> {
        vector.to_array().into_iter().try_for_each(|value| self.check(value))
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
