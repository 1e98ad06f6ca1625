//! Vectors in two and three dimensions.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::{Hashed, Real, Wide, hashed_fields, lit};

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

/// Whether a float's sum of squares is far from both underflow and overflow.
#[cfg_attr(not(microcontroller), inline)]
fn is_moderate<R: Real>(square: R::Wide) -> bool {
    square > lit!(R, 1e-30).widen() && square < lit!(R, 1e30).widen()
}

/// Everything that does not depend on the number of components.
macro_rules! vector {
    ($name:ident, $size:literal, $first:ident $(, $rest:ident)*) => {
        vector!(@all $name, $size, $first $(, $rest)*; $first $(, $rest)*);
    };
    (@all $name:ident, $size:literal, $first:ident $(, $rest:ident)*; $($axis:ident),*) => {
        impl<R: Copy> $name<R> {
            /// A vector of these components.
            #[inline(always)]
            pub const fn new($($axis: R),*) -> Self {
                Self { $($axis),* }
            }
            /// A vector with every component equal.
            #[inline(always)]
            pub const fn splat(value: R) -> Self {
                Self { $($axis: value),* }
            }
            /// A vector of these components.
            #[inline(always)]
            pub const fn from_array([$($axis),*]: [R; $size]) -> Self {
                Self { $($axis),* }
            }
            /// The components in order.
            #[inline(always)]
            pub const fn to_array(self) -> [R; $size] {
                [$(self.$axis),*]
            }
            /// Applies a function to each component.
            #[inline(always)]
            pub fn map<T>(self, mut function: impl FnMut(R) -> T) -> $name<T> {
                $name { $($axis: function(self.$axis)),* }
            }
            /// Applies a function to each pair of components.
            #[inline(always)]
            pub fn zip_map<T>(self, other: Self, mut function: impl FnMut(R, R) -> T) -> $name<T> {
                $name { $($axis: function(self.$axis, other.$axis)),* }
            }
        }

        impl<R: Real> $name<R> {
            /// All zeros.
            pub const ZERO: Self = Self::splat(R::ZERO);
            /// All ones.
            pub const ONE: Self = Self::splat(R::ONE);

            /// The nearest vector, or `None` if a component is NaN or out of range.
            pub fn from_f64([$($axis),*]: [f64; $size]) -> Option<Self> {
                Some(Self { $($axis: R::from_f64($axis)?),* })
            }
            /// The components as `f64`.
            pub fn to_f64(self) -> [f64; $size] {
                self.map(R::to_f64).to_array()
            }
            /// Whether no component is NaN or infinite.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn is_finite(self) -> bool {
                $(self.$axis.is_finite())&&*
            }
            /// The dot product, before rounding.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn dot_wide(self, other: Self) -> R::Wide {
                self.$first.wide_mul(other.$first) $(+ self.$rest.wide_mul(other.$rest))*
            }
            /// The dot product, rounded once.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn dot(self, other: Self) -> R {
                self.dot_wide(other).narrow()
            }
            /// The squared length, before rounding.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn length_squared_wide(self) -> R::Wide {
                self.dot_wide(self)
            }
            /// The squared length. In `Fixed` it overflows for lengths past 46,340 and vanishes
            /// below 1e-5: compare [`length_squared_wide`](Self::length_squared_wide) instead.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn length_squared(self) -> R {
                self.dot(self)
            }
            /// The length, for a vector of any size. Saturates.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn length(self) -> R {
                if R::IS_FIXED {
                    // Squares that overflow when summed belong to a length far out of range.
                    let [$($axis),*] = self.map(|value| value.wide_mul(value)).to_array();
                    let limit = R::MAX.wide_mul(R::MAX);
                    return <R::Wide>::ZERO$(.add($axis).min(limit))*.sqrt();
                }
                let square = self.length_squared_wide();
                if is_moderate::<R>(square) { square.sqrt() } else { self.extreme_length() }
            }
            #[cold]
            fn extreme_length(self) -> R {
                let power = self.exponent();
                let length = self.scale_pow2(-power).length_squared_wide().sqrt();
                length.scale_pow2(power).min(R::MAX)
            }
            /// The distance to another point.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn distance(self, other: Self) -> R {
                (self - other).length()
            }
            /// The squared distance to another point, before rounding.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn distance_squared_wide(self, other: Self) -> R::Wide {
                (self - other).length_squared_wide()
            }
            /// The unit vector along this one, at any size. `None` if it is zero or not finite.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn try_normalize(self) -> Option<Self> {
                if !R::IS_FIXED {
                    let square = self.length_squared_wide();
                    if is_moderate::<R>(square) {
                        return Some(self / square.sqrt());
                    }
                }
                self.rescale_and_normalize()
            }
            fn rescale_and_normalize(self) -> Option<Self> {
                if self == Self::ZERO || !self.is_finite() {
                    return None;
                }
                // With the largest component in [1/2, 1), an axis comes out exact.
                let scaled = self.scale_pow2(-1 - self.exponent());
                let square = scaled.length_squared_wide();
                Some(if R::IS_FIXED { scaled * square.inv_sqrt() } else { scaled / square.sqrt() })
            }
            /// The unit vector along this one, or `fallback` if there is none.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn normalize_or(self, fallback: Self) -> Self {
                self.try_normalize().unwrap_or(fallback)
            }
            /// The unit vector along this one, or zero if there is none.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn normalize_or_zero(self) -> Self {
                self.normalize_or(Self::ZERO)
            }
            /// The unit vector along this one and the length, or `None` as for
            /// [`try_normalize`](Self::try_normalize).
            #[cfg_attr(not(microcontroller), inline)]
            pub fn try_normalize_and_length(self) -> Option<(Self, R)> {
                Some((self.try_normalize()?, self.length()))
            }
            /// Whether the squared length is within 2e-4 of 1.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn is_normalized(self) -> bool {
                self.abs().max_element() < R::TWO
                    && (self.length_squared() - R::ONE).abs() <= lit!(2e-4)
            }
            /// This vector, shortened to `limit` if it is longer.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn clamp_length_max(self, limit: R) -> Self {
                let is_longer = self.length_squared_wide() > limit.wide_mul(limit);
                if is_longer { self.normalize_or_zero() * limit } else { self }
            }
            /// The part of this vector along a unit vector.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn project_onto_normalized(self, unit: Self) -> Self {
                unit * self.dot(unit)
            }
            /// The part of this vector at right angles to a unit vector.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn reject_from_normalized(self, unit: Self) -> Self {
                self - self.project_onto_normalized(unit)
            }
            /// `self` at `t = 0` and `other` at `t = 1`.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn lerp(self, other: Self, t: R) -> Self {
                self + (other - self) * t
            }
            /// The point halfway to another.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn midpoint(self, other: Self) -> Self {
                self + (other - self).scale_pow2(-1)
            }
            /// The magnitude of each component.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn abs(self) -> Self {
                self.map(R::abs)
            }
            /// The smaller of each pair of components.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn min(self, other: Self) -> Self {
                self.zip_map(other, R::min)
            }
            /// The larger of each pair of components.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn max(self, other: Self) -> Self {
                self.zip_map(other, R::max)
            }
            /// Each component held between its bounds.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn clamp(self, low: Self, high: Self) -> Self {
                self.max(low).min(high)
            }
            /// Each component's magnitude with the sign of its counterpart.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn copysign(self, signs: Self) -> Self {
                self.zip_map(signs, R::copysign)
            }
            /// The product of each pair of components.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn component_mul(self, other: Self) -> Self {
                self.zip_map(other, R::mul)
            }
            /// The quotient of each pair of components.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn component_div(self, other: Self) -> Self {
                self.zip_map(other, R::div)
            }
            /// The smallest component.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn min_element(self) -> R {
                self.$first$(.min(self.$rest))*
            }
            /// The largest component.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn max_element(self) -> R {
                self.$first$(.max(self.$rest))*
            }
            /// The sum of the components.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn element_sum(self) -> R {
                self.$first $(+ self.$rest)*
            }
            /// The [exponent](Real::exponent) of the component of largest magnitude.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn exponent(self) -> i32 {
                self.abs().max_element().exponent()
            }
            /// This vector times `2^power`.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn scale_pow2(self, power: i32) -> Self {
                self.map(|value| value.scale_pow2(power))
            }
            /// This vector times a factor, [rounded toward zero](Real::mul_toward_zero).
            #[cfg_attr(not(microcontroller), inline)]
            pub fn mul_toward_zero(self, factor: R) -> Self {
                self.map(|value| value.mul_toward_zero(factor))
            }
            /// Whether no component differs from its counterpart by more than `tolerance`.
            pub fn abs_diff_eq(self, other: Self, tolerance: R) -> bool {
                $((self.$axis - other.$axis).abs() <= tolerance)&&*
            }
        }

        impl<R: Real> Neg for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline(always))]
            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),* }
            }
        }
        impl<R: Real> Add for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline(always))]
            fn add(self, other: Self) -> Self {
                Self { $($axis: self.$axis + other.$axis),* }
            }
        }
        impl<R: Real> Sub for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline(always))]
            fn sub(self, other: Self) -> Self {
                Self { $($axis: self.$axis - other.$axis),* }
            }
        }
        impl<R: Real> Mul<R> for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline)]
            fn mul(self, factor: R) -> Self {
                Self { $($axis: self.$axis * factor),* }
            }
        }
        impl<R: Real> Div<R> for $name<R> {
            type Output = Self;
            #[cfg_attr(not(microcontroller), inline)]
            fn div(self, divisor: R) -> Self {
                Self { $($axis: self.$axis / divisor),* }
            }
        }
        vector!(@assign $name, AddAssign<Self> add_assign add, SubAssign<Self> sub_assign sub);
        vector!(@assign $name, MulAssign<R> mul_assign mul, DivAssign<R> div_assign div);

        impl<R: Real> Sum for $name<R> {
            fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
                vectors.fold(Self::ZERO, Add::add)
            }
        }
        impl<R: Copy> From<[R; $size]> for $name<R> {
            #[cfg_attr(not(microcontroller), inline)]
            fn from(components: [R; $size]) -> Self {
                Self::from_array(components)
            }
        }
        impl<R: Copy> From<$name<R>> for [R; $size] {
            #[cfg_attr(not(microcontroller), inline)]
            fn from(vector: $name<R>) -> Self {
                vector.to_array()
            }
        }
        impl<R: Real> fmt::Display for $name<R> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_list(&self.to_array(), formatter)
            }
        }
        impl<R: Hashed> Hashed for $name<R> {
            hashed_fields!($($axis),*);
        }
    };
    (@assign $name:ident, $($trait:ident<$other:ty> $assign:ident $method:ident),*) => {$(
        impl<R: Real> $trait<$other> for $name<R> {
            #[cfg_attr(not(microcontroller), inline)]
            fn $assign(&mut self, other: $other) {
                *self = self.$method(other);
            }
        }
    )*};
}

vector!(Vec2, 2, x, y);
vector!(Vec3, 3, x, y, z);

/// Writes `[a, b, c]`, passing precision and width on to each number.
pub(crate) fn write_list<R: Real>(values: &[R], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut separator = "[";
    for value in values {
        formatter.write_str(separator)?;
        fmt::Display::fmt(value, formatter)?;
        separator = ", ";
    }
    formatter.write_str("]")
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
        self.cross_wide(other).map(Wide::narrow)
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
