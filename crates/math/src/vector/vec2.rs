//! Vectors in two dimensions.

use crate::{Real, Vec3, Wide};

/// A vector or point in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec2<R> {
    /// The first component.
    pub x: R,
    /// The second component.
    pub y: R,
}

impl<R: Real> Vec2<R> {
    /// The first axis.
    pub const X: Self = Self::new(R::ONE, R::ZERO);
    /// The second axis.
    pub const Y: Self = Self::new(R::ZERO, R::ONE);

    /// The unit vector at an angle anticlockwise from X, in radians.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_angle(angle: R) -> Self {
        let (sine, cosine) = angle.sin_cos();
        Self::new(cosine, sine)
    }

    /// The angle anticlockwise from X, from -π to π.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn to_angle(self) -> R {
        self.y.atan2(self.x)
    }

    /// This vector after a quarter turn anticlockwise.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The signed area of the parallelogram with `other`, before rounding.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn perp_dot_wide(self, other: Self) -> R::Wide {
        self.x.wide_mul(other.y) - self.y.wide_mul(other.x)
    }

    /// The signed area of the parallelogram with `other`: positive if that lies anticlockwise.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn perp_dot(self, other: Self) -> R {
        self.perp_dot_wide(other).narrow()
    }

    /// `other` turned by this vector's angle and scaled by its length.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(Self::new(self.x, -self.y).dot(other), Self::new(self.y, self.x).dot(other))
    }

    /// This vector with a third component.
    #[cfg_attr(not(microcontroller), inline)]
    pub const fn extend(self, z: R) -> Vec3<R> {
        Vec3::new(self.x, self.y, z)
    }
}
