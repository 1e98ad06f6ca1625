//! The traits that all generic code is written against.

use core::cmp::Ordering;
use core::fmt::{Debug, Display};
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::{Hashed, Literal};

pub(crate) mod sealed {
    pub trait Sealed {}

    #[cfg(feature = "serde")]
    pub trait Serde: serde::Serialize + serde::de::DeserializeOwned {}
    #[cfg(feature = "serde")]
    impl<T: serde::Serialize + serde::de::DeserializeOwned> Serde for T {}
    #[cfg(not(feature = "serde"))]
    pub trait Serde {}
    #[cfg(not(feature = "serde"))]
    impl<T> Serde for T {}

    #[cfg(feature = "defmt")]
    pub trait Defmt: defmt::Format {}
    #[cfg(feature = "defmt")]
    impl<T: defmt::Format> Defmt for T {}
    #[cfg(not(feature = "defmt"))]
    pub trait Defmt {}
    #[cfg(not(feature = "defmt"))]
    impl<T> Defmt for T {}
}

/// Flat data without pointers.
#[doc(hidden)]
pub trait Plain: Copy + Debug + Default + Send + Sync + 'static {}
impl<T: Copy + Debug + Default + Send + Sync + 'static> Plain for T {}

/// Names one of the types that implement [`Real`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ScalarKind {
    /// [`Fixed`](crate::Fixed).
    Fixed,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// [`FastF32`](crate::FastF32).
    FastF32,
}

/// Why text is not a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ParseRealError {
    /// The text is not a decimal number.
    #[error("expected a decimal number such as -1.5 or 2e-3")]
    Malformed,
    /// The number is too large for the scalar.
    #[error("the number is too large for this scalar")]
    OutOfRange,
}

/// A scalar: [`Fixed`](crate::Fixed), `f32`, `f64` or [`FastF32`](crate::FastF32).
///
/// On a concrete `f32` or `f64`, `x.sin()` finds the standard library's method, whose bits vary by
/// platform. Write `Real::sin(x)` there. Generic code always gets the methods below.
///
/// With the `serde` feature every `Real` is `Serialize + DeserializeOwned`, and with `defmt` it is
/// `Format`.
pub trait Real:
    sealed::Sealed
    + sealed::Serde
    + sealed::Defmt
    + Plain
    + Display
    + PartialOrd
    + Hashed
    + Sum
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// Holds products and their sums: Q64.64 for `Fixed`, the float itself otherwise.
    type Wide: Wide<Self>;

    /// `X` for `Fixed`, `S` for the 32-bit floats and `D` for `f64`.
    #[doc(hidden)]
    type Pick<X: Plain, S: Plain, D: Plain>: Plain;

    /// Which scalar this is.
    const KIND: ScalarKind;
    /// `"fixed"`, `"f32"`, `"f64"` or `"fast-f32"`.
    const NAME: &'static str;
    /// Whether resolution is absolute (fixed point) rather than relative (floating point).
    const IS_FIXED: bool = matches!(Self::KIND, ScalarKind::Fixed);
    /// 0, which is all zero bytes.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// -1.
    const NEG_ONE: Self;
    /// 1/2.
    const HALF: Self;
    /// 2.
    const TWO: Self;
    /// Half a turn, in radians.
    const PI: Self;
    /// A full turn, in radians.
    const TAU: Self;
    /// A quarter turn, in radians.
    const FRAC_PI_2: Self;
    /// The largest finite value.
    const MAX: Self;
    /// The most negative finite value.
    const MIN: Self;
    /// The distance from 1 to the next larger value.
    const EPSILON: Self;

    /// The nearest value to a constant. See also [`lit!`](crate::lit).
    fn of(literal: Literal) -> Self;
    /// The nearest value to an integer.
    fn from_int(value: i32) -> Self;
    /// The nearest value, or `None` for NaN and for anything out of range.
    fn from_f64(value: f64) -> Option<Self>;
    /// The nearest finite value. NaN gives zero.
    fn saturating_from_f64(value: f64) -> Self;
    /// The nearest `f64`. Exact for floats, and for `Fixed` below 2^21.
    fn to_f64(self) -> f64;
    /// The nearest `f32`, for drawing. An `f64` that is too large gives an infinity.
    #[inline]
    fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }
    /// The integer part, rounded toward zero and saturating. NaN gives zero.
    fn to_int(self) -> i32;
    /// The raw bits, zero-extended.
    fn to_bits64(self) -> u64;
    /// The inverse of [`to_bits64`](Real::to_bits64).
    fn from_bits64(bits: u64) -> Self;
    /// An integer that sorts as the value does, with -0 before +0.
    fn order_key(self) -> i64;

    /// The nearest value to decimal text such as `-1.5` or `2e-3`.
    ///
    /// # Errors
    /// If the text is not a number, or the number is not finite in this scalar.
    fn parse(text: &str) -> Result<Self, ParseRealError>;

    /// Whether this is neither NaN nor infinite. Always true of `Fixed`.
    fn is_finite(self) -> bool;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The magnitude of `self` with the sign of `sign`. Zero of either sign counts as positive.
    #[inline]
    fn copysign(self, sign: Self) -> Self {
        if sign < Self::ZERO { -self.abs() } else { self.abs() }
    }
    /// -1 below zero, and otherwise 1.
    #[inline]
    fn signum(self) -> Self {
        if self < Self::ZERO { Self::NEG_ONE } else { Self::ONE }
    }
    /// The smaller value, or `self` if neither is. Hardware minima disagree about signed zeros.
    #[inline]
    fn min(self, other: Self) -> Self {
        lesser(self, other)
    }
    /// The larger value, or `self` if neither is.
    #[inline]
    fn max(self, other: Self) -> Self {
        greater(self, other)
    }
    /// The nearest value in `low..=high`. Gives `high` if the bounds are crossed.
    #[inline]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }
    /// A total order, with -0 before +0.
    #[inline]
    fn total_cmp(&self, other: &Self) -> Ordering {
        self.order_key().cmp(&other.order_key())
    }
    /// The largest integer at or below `self`.
    fn floor(self) -> Self;
    /// The smallest integer at or above `self`.
    fn ceil(self) -> Self;
    /// The nearest integer, with halves away from zero.
    fn round(self) -> Self;
    /// `self` at `t = 0` and `other` at `t = 1`.
    #[inline]
    fn lerp(self, other: Self, t: Self) -> Self {
        self + (other - self) * t
    }

    /// `floor(log2(|self|))`. Zero gives one less than any other value does.
    fn exponent(self) -> i32;
    /// `self * 2^power`, for any power. Rounds and overflows as multiplication does.
    fn scale_pow2(self, power: i32) -> Self;
    /// The product, without rounding or overflow in `Fixed`.
    fn wide_mul(self, other: Self) -> Self::Wide;
    /// The same value, wide.
    fn widen(self) -> Self::Wide;
    /// The product, which `Fixed` rounds toward zero so that repeated damping comes to rest.
    fn mul_toward_zero(self, other: Self) -> Self;
    /// `self * factor / divisor`, which `Fixed` rounds once and saturates.
    #[inline]
    fn mul_div(self, factor: Self, divisor: Self) -> Self {
        self.wide_mul(factor).ratio(divisor.widen())
    }

    /// The sum, or `None` if it is out of range.
    fn checked_add(self, other: Self) -> Option<Self>;
    /// The difference, or `None` if it is out of range.
    fn checked_sub(self, other: Self) -> Option<Self>;
    /// The product, or `None` if it is out of range.
    fn checked_mul(self, other: Self) -> Option<Self>;
    /// The quotient, or `None` if it is out of range or `other` is zero.
    fn checked_div(self, other: Self) -> Option<Self>;
    /// The sum, held to `MIN..=MAX`.
    fn saturating_add(self, other: Self) -> Self;
    /// The difference, held to `MIN..=MAX`.
    fn saturating_sub(self, other: Self) -> Self;
    /// The product, held to `MIN..=MAX`.
    fn saturating_mul(self, other: Self) -> Self;
    /// The quotient, held to `MIN..=MAX`. Zero over zero is zero.
    fn saturating_div(self, other: Self) -> Self;

    /// `1 / self`.
    fn recip(self) -> Self;
    /// The square root. Negative values give zero.
    fn sqrt(self) -> Self;
    /// `1 / sqrt(self)`. Zero and negative values give `MAX`.
    fn inv_sqrt(self) -> Self;
    /// The sine and cosine of an angle in radians.
    fn sin_cos(self) -> (Self, Self);
    /// The sine of an angle in radians.
    #[inline]
    fn sin(self) -> Self {
        self.sin_cos().0
    }
    /// The cosine of an angle in radians.
    #[inline]
    fn cos(self) -> Self {
        self.sin_cos().1
    }
    /// The tangent of an angle in radians.
    fn tan(self) -> Self;
    /// The angle of the point `(x, self)`, from -π to π. The origin gives zero.
    fn atan2(self, x: Self) -> Self;
    /// The arctangent, from -π/2 to π/2.
    #[inline]
    fn atan(self) -> Self {
        self.atan2(Self::ONE)
    }
    /// The arcsine of `self` held to `-1..=1`.
    fn asin(self) -> Self;
    /// The arccosine of `self` held to `-1..=1`.
    fn acos(self) -> Self;
    /// `e^self`, saturating.
    fn exp(self) -> Self;
    /// The natural logarithm. Zero and negative values give `MIN`.
    fn ln(self) -> Self;
    /// `self^exponent`, saturating.
    ///
    /// Any base to the power 0 gives 1, and zero to a negative power gives `MAX`. A negative base
    /// needs a whole exponent, and otherwise gives zero, as its square root does. In floats, what
    /// would be NaN is zero.
    fn powf(self, exponent: Self) -> Self;
    /// `self^exponent`, with the edge cases of [`powf`](Real::powf).
    #[inline]
    fn powi(self, exponent: i32) -> Self {
        let power = self.powf(Self::from_int(exponent));
        // Past 2^24 an odd exponent rounds to an even `f32`, which loses the sign.
        let lost_sign = self < Self::ZERO && exponent & 1 == 1 && power > Self::ZERO;
        if lost_sign { -power } else { power }
    }
    /// An angle in degrees as radians. 180 gives exactly [`PI`](Real::PI).
    fn to_radians(self) -> Self;
    /// An angle in radians as degrees, saturating.
    fn to_degrees(self) -> Self;
}

/// A product of two scalars, or a sum of such products, before rounding.
pub trait Wide<R>:
    sealed::Sealed
    + sealed::Defmt
    + Plain
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + AddAssign
    + SubAssign
{
    /// 0.
    const ZERO: Self;
    /// The largest finite value.
    const MAX: Self;

    /// The nearest scalar. Overflows as multiplication does.
    fn narrow(self) -> R;
    /// The nearest scalar, held to its range.
    fn saturating_narrow(self) -> R;
    /// The square root, saturating. Negative values give zero.
    fn sqrt(self) -> R;
    /// `1 / sqrt(self)`, saturating. Zero and negative values give the scalar's `MAX`.
    fn inv_sqrt(self) -> R;
    /// `self / divisor`, saturating. Zero over zero is zero.
    fn ratio(self, divisor: Self) -> R;
    /// The product with a scalar, still wide.
    fn times(self, factor: R) -> Self;
    /// `floor(log2(|self|))`. Zero gives one less than any other value does.
    fn exponent(self) -> i32;
    /// `self * 2^power`, for any power.
    fn scale_pow2(self, power: i32) -> Self;
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
    /// The magnitude.
    #[inline]
    fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }
    /// The smaller value, or `self` if neither is.
    #[inline]
    fn min(self, other: Self) -> Self {
        lesser(self, other)
    }
    /// The larger value, or `self` if neither is.
    #[inline]
    fn max(self, other: Self) -> Self {
        greater(self, other)
    }
}

/// [`Real::min`], inlined even where that is not.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(first: T, second: T) -> T {
    if second < first { second } else { first }
}

/// [`Real::max`], likewise.
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(first: T, second: T) -> T {
    if second > first { second } else { first }
}
