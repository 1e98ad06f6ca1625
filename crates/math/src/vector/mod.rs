//! Vectors, and the methods that they have in any number of dimensions.

mod operators;
mod vec2;
mod vec3;

use core::ops::Add;

pub(crate) use self::operators::write_list;
pub use self::vec2::Vec2;
pub use self::vec3::Vec3;
use crate::outline::outlined;
use crate::q32::sum::sum_of_products;
use crate::real::{greater, lesser};
use crate::{Real, Wide, lit};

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
            /// The components as `f32`, for drawing.
            pub fn to_f32(self) -> [f32; $size] {
                self.map(R::to_f32).to_array()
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
                sum_of_products!([self.$first, other.$first] $(+ [self.$rest, other.$rest])*)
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
            /// The squared distance to another point. It has the range of
            /// [`length_squared`](Self::length_squared).
            #[cfg_attr(not(microcontroller), inline)]
            pub fn distance_squared(self, other: Self) -> R {
                (self - other).length_squared()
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
            /// The unit vector along this one, or zero if it is zero or not finite, where glam
            /// gives NaN. The same as [`normalize_or_zero`](Self::normalize_or_zero).
            #[cfg_attr(not(microcontroller), inline)]
            pub fn normalize(self) -> Self {
                self.normalize_or_zero()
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
            /// The part of this vector along another of any length. Zero if that is zero.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn project_onto(self, other: Self) -> Self {
                self.project_onto_normalized(other.normalize_or_zero())
            }
            /// The part of this vector at right angles to another of any length. All of it if that
            /// is zero.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn reject_from(self, other: Self) -> Self {
                self - self.project_onto(other)
            }
            /// This vector mirrored in the plane with a unit normal: `v - 2 (v · n) n`. A zero
            /// normal leaves it as it is. Nothing overflows while its length is in range.
            #[cfg_attr(not(microcontroller), inline)]
            pub fn reflect(self, normal: Self) -> Self {
                let along = self.project_onto_normalized(normal);
                self - along - along
            }
            /// This point moved a distance `step` toward `target`, or exactly `target` if that is
            /// no further.
            ///
            /// A negative step moves away, and saturates. A point stays where it is if it is at the
            /// target, or if either is not finite.
            pub fn move_towards(self, target: Self, step: R) -> Self {
                if !(self.is_finite() && target.is_finite()) {
                    return self;
                }
                // An offset that overflows is out of reach, and a quarter of it gives the direction.
                let fits = $(target.$axis.checked_sub(self.$axis).is_some())&&*;
                let offset =
                    if fits { target - self } else { target.scale_pow2(-2) - self.scale_pow2(-2) };
                let distance = offset.length();
                if fits && distance <= step && distance < R::MAX {
                    return target;
                }
                let stride = offset.normalize_or_zero().map(|part| part.saturating_mul(step));
                self.zip_map(stride, R::saturating_add)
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
            #[cfg_attr(microcontroller, inline(always))]
            #[cfg_attr(not(microcontroller), inline)]
            pub fn min(self, other: Self) -> Self {
                outlined!(a = self, b = other => a.zip_map(b, lesser))
            }
            /// The larger of each pair of components.
            #[cfg_attr(microcontroller, inline(always))]
            #[cfg_attr(not(microcontroller), inline)]
            pub fn max(self, other: Self) -> Self {
                outlined!(a = self, b = other => a.zip_map(b, greater))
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
            #[cfg_attr(microcontroller, inline(always))]
            #[cfg_attr(not(microcontroller), inline)]
            pub fn min_element(self) -> R {
                outlined!(a = self => {
                    let least = a.$first;
                    $(let least = lesser(least, a.$rest);)*
                    least
                })
            }
            /// The largest component.
            #[cfg_attr(microcontroller, inline(always))]
            #[cfg_attr(not(microcontroller), inline)]
            pub fn max_element(self) -> R {
                outlined!(a = self => {
                    let most = a.$first;
                    $(let most = greater(most, a.$rest);)*
                    most
                })
            }
            /// The sum of the components.
            #[cfg_attr(microcontroller, inline(always))]
            #[cfg_attr(not(microcontroller), inline)]
            pub fn element_sum(self) -> R {
                outlined!(a = self => a.$first $(+ a.$rest)*)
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
    };
}

vector!(Vec2, 2, x, y);
vector!(Vec3, 3, x, y, z);
