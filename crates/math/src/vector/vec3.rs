//! Vectors in three dimensions.

use crate::q32::sum::difference_of_two;
use crate::{Real, Vec2, Wide};

/// A vector or point in space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec3<R> {
    /// The first component.
    pub x: R,
    /// The second component.
    pub y: R,
    /// The third component.
    pub z: R,
}

impl<R: Real> Vec3<R> {
    /// The first axis.
    pub const X: Self = Self::new(R::ONE, R::ZERO, R::ZERO);
    /// The second axis.
    pub const Y: Self = Self::new(R::ZERO, R::ONE, R::ZERO);
    /// The third axis.
    pub const Z: Self = Self::new(R::ZERO, R::ZERO, R::ONE);
    /// The first axis, reversed.
    pub const NEG_X: Self = Self::new(R::NEG_ONE, R::ZERO, R::ZERO);
    /// The second axis, reversed.
    pub const NEG_Y: Self = Self::new(R::ZERO, R::NEG_ONE, R::ZERO);
    /// The third axis, reversed.
    pub const NEG_Z: Self = Self::new(R::ZERO, R::ZERO, R::NEG_ONE);
    /// The three axes in order.
    pub const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The component on axis 0, 1 or 2. Larger numbers mean 2.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn get(self, axis: usize) -> R {
        match axis {
            0 => self.x,
            1 => self.y,
            _ => self.z,
        }
    }

    /// This vector with the component on one axis replaced. Axes are as for [`get`](Self::get).
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn with(self, axis: usize, value: R) -> Self {
        match axis {
            0 => Self { x: value, ..self },
            1 => Self { y: value, ..self },
            _ => Self { z: value, ..self },
        }
    }

    /// The axis of the largest component; the first of equals.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn max_position(self) -> usize {
        if self.z > self.x.max(self.y) { 2 } else { usize::from(self.y > self.x) }
    }

    /// The axis of the smallest component; the first of equals.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn min_position(self) -> usize {
        if self.z < self.x.min(self.y) { 2 } else { usize::from(self.y < self.x) }
    }

    /// The first two components.
    #[cfg_attr(not(microcontroller), inline)]
    pub const fn truncate(self) -> Vec2<R> {
        Vec2::new(self.x, self.y)
    }

    /// The cross product, before rounding.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn cross_wide(self, other: Self) -> Vec3<R::Wide> {
        Vec3::new(
            self.y.wide_mul(other.z) - self.z.wide_mul(other.y),
            self.z.wide_mul(other.x) - self.x.wide_mul(other.z),
            self.x.wide_mul(other.y) - self.y.wide_mul(other.x),
        )
    }

    /// The cross product, each component rounded once.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            difference_of_two(self.y, other.z, self.z, other.y),
            difference_of_two(self.z, other.x, self.x, other.z),
            difference_of_two(self.x, other.y, self.y, other.x),
        )
    }

    /// A wide vector scaled by a power of two until its largest component is from 1/2 to 1. This
    /// keeps the direction of a cross product that is too small or too large to round.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_wide_direction(wide: Vec3<R::Wide>) -> Self {
        let power = wide.x.abs().max(wide.y.abs()).max(wide.z.abs()).exponent();
        wide.map(|value| value.scale_pow2(-1 - power).narrow())
    }

    /// The unit vector along the cross product, or `None` if that is zero.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn try_unit_cross(self, other: Self) -> Option<Self> {
        let cross = self.cross_wide(other);
        if R::IS_FIXED { Self::from_wide_direction(cross) } else { cross.map(Wide::narrow) }
            .try_normalize()
    }

    /// The angle to another vector, from 0 to π. Accurate near both ends.
    pub fn angle_between(self, other: Self) -> R {
        let (a, b) = (self.normalize_or_zero(), other.normalize_or_zero());
        a.cross(b).length().atan2(a.dot(b))
    }

    /// Two unit vectors `(a, b)` such that `a`, `b` and this unit vector are right-handed axes.
    ///
    /// The method is from Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn any_orthonormal_pair(self) -> (Self, Self) {
        let Self { x, y, z } = self;
        let signed = |value: R| if z < R::ZERO { -value } else { value };
        let scale = -(signed(R::ONE) + z).recip();
        let (scaled_x, scaled_y) = (x * scale, y * scale);
        let shear = scaled_x * y;
        (
            Self::new(R::ONE + signed(scaled_x * x), signed(shear), -signed(x)),
            Self::new(shear, signed(R::ONE) + scaled_y * y, -y),
        )
    }

    /// A unit vector at right angles to this unit vector.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn any_orthonormal_vector(self) -> Self {
        self.any_orthonormal_pair().1
    }
}
