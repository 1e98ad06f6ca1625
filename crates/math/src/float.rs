//! `f32` and `f64` as scalars, through `libm`, each version of which gives the same bits everywhere.
//! With `std`, the square root is the processor's, which IEEE 754 rounds alike.

use core::convert::identity;

use libm::Libm;

use crate::fast_f32::{self, FastF32};
use crate::real::sealed::Sealed;
use crate::{Literal, ParseRealError, Plain, Real, ScalarKind, Wide};

/// Holds a float to the finite range, and turns NaN into zero.
#[inline]
fn saturate<R: Real>(value: R) -> R {
    if value.is_finite() {
        value
    } else if value > R::ZERO {
        R::MAX
    } else if value < R::ZERO {
        R::MIN
    } else {
        R::ZERO
    }
}

#[inline]
fn finite<R: Real>(value: R) -> Option<R> {
    value.is_finite().then_some(value)
}

/// Implements everything in `Real` that follows from the IEEE 754 format `$float` alone.
///
/// `$wrap` makes a `Self` of a `$float`, and `Into` undoes that.
macro_rules! ieee_items {
    ($float:ident, $bits:ident, $signed:ident, $field:ident, $wrap:path) => {
        type Wide = Self;

        const ZERO: Self = $wrap(0.0);
        const ONE: Self = $wrap(1.0);
        const NEG_ONE: Self = $wrap(-1.0);
        const HALF: Self = $wrap(0.5);
        const TWO: Self = $wrap(2.0);
        const PI: Self = $wrap(core::$float::consts::PI);
        const TAU: Self = $wrap(core::$float::consts::TAU);
        const FRAC_PI_2: Self = $wrap(core::$float::consts::FRAC_PI_2);
        const MAX: Self = $wrap($float::MAX);
        const MIN: Self = $wrap($float::MIN);
        const EPSILON: Self = $wrap($float::EPSILON);

        #[inline(always)]
        fn of(literal: Literal) -> Self {
            $wrap(literal.$field)
        }
        #[inline]
        fn from_int(value: i32) -> Self {
            $wrap(value as $float)
        }
        #[inline]
        fn from_f64(value: f64) -> Option<Self> {
            finite($wrap(value as $float))
        }
        #[inline]
        fn saturating_from_f64(value: f64) -> Self {
            saturate($wrap(value as $float))
        }
        #[inline]
        fn to_f64(self) -> f64 {
            $float::from(self).into()
        }
        #[inline]
        fn to_int(self) -> i32 {
            $float::from(self) as i32
        }
        #[inline(always)]
        fn to_bits64(self) -> u64 {
            $float::from(self).to_bits().into()
        }
        #[inline(always)]
        fn from_bits64(bits: u64) -> Self {
            $wrap($float::from_bits(bits as $bits))
        }
        #[inline]
        fn order_key(self) -> i64 {
            let bits = $float::from(self).to_bits() as $signed;
            (if bits < 0 { bits ^ $signed::MAX } else { bits }).into()
        }
        fn parse(text: &str) -> Result<Self, ParseRealError> {
            // `core` also reads "inf" and "NaN", which have no digit.
            let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
            let value = text.parse().ok().filter(|_| has_digit).ok_or(ParseRealError::Malformed)?;
            finite($wrap(value)).ok_or(ParseRealError::OutOfRange)
        }
        #[inline]
        fn is_finite(self) -> bool {
            $float::from(self).is_finite()
        }
        #[inline]
        fn abs(self) -> Self {
            $wrap($float::from(self).abs())
        }
        #[inline]
        fn floor(self) -> Self {
            $wrap(Libm::<$float>::floor(self.into()))
        }
        #[inline]
        fn ceil(self) -> Self {
            $wrap(Libm::<$float>::ceil(self.into()))
        }
        #[inline]
        fn round(self) -> Self {
            $wrap(Libm::<$float>::round(self.into()))
        }
        #[inline]
        fn exponent(self) -> i32 {
            let fraction_bits = $float::MANTISSA_DIGITS as i32 - 1;
            let magnitude = $float::from(self).abs().to_bits();
            let lowest_normal = $float::MIN_EXP - 1;
            match (magnitude >> fraction_bits) as i32 {
                0 => {
                    let length = ($bits::BITS - magnitude.leading_zeros()) as i32;
                    lowest_normal - 1 - fraction_bits + length
                }
                biased => lowest_normal - 1 + biased,
            }
        }
        #[inline]
        fn scale_pow2(self, power: i32) -> Self {
            if ($float::MIN_EXP - 1..$float::MAX_EXP).contains(&power) {
                let biased = (power + $float::MAX_EXP - 1) as $bits;
                self * $wrap($float::from_bits(biased << ($float::MANTISSA_DIGITS - 1)))
            } else {
                $wrap(Libm::<$float>::scalbn(self.into(), power))
            }
        }
        #[inline(always)]
        fn wide_mul(self, other: Self) -> Self {
            self * other
        }
        #[inline(always)]
        fn widen(self) -> Self {
            self
        }
        #[inline]
        fn mul_toward_zero(self, other: Self) -> Self {
            self * other
        }
        #[inline]
        fn checked_add(self, other: Self) -> Option<Self> {
            finite(self + other)
        }
        #[inline]
        fn checked_sub(self, other: Self) -> Option<Self> {
            finite(self - other)
        }
        #[inline]
        fn checked_mul(self, other: Self) -> Option<Self> {
            finite(self * other)
        }
        #[inline]
        fn checked_div(self, other: Self) -> Option<Self> {
            finite(self / other)
        }
        #[inline]
        fn saturating_add(self, other: Self) -> Self {
            saturate(self + other)
        }
        #[inline]
        fn saturating_sub(self, other: Self) -> Self {
            saturate(self - other)
        }
        #[inline]
        fn saturating_mul(self, other: Self) -> Self {
            saturate(self * other)
        }
        #[inline]
        fn saturating_div(self, other: Self) -> Self {
            saturate(self / other)
        }
        #[inline]
        fn recip(self) -> Self {
            $wrap(1.0) / self
        }
        #[inline]
        fn inv_sqrt(self) -> Self {
            if self > $wrap(0.0) { $wrap(1.0) / Real::sqrt(self) } else { $wrap($float::MAX) }
        }
        #[inline]
        fn powf(self, exponent: Self) -> Self {
            // Adding zero turns -0 into +0, which is how `Fixed` sees it.
            saturate($wrap(Libm::<$float>::pow($float::from(self) + 0.0, exponent.into())))
        }
        #[inline]
        fn to_radians(self) -> Self {
            self * $wrap(const { (core::f64::consts::PI / 180.0) as $float })
        }
        #[inline]
        fn to_degrees(self) -> Self {
            saturate(self * $wrap(const { (180.0 / core::f64::consts::PI) as $float }))
        }
    };
}

/// Implements the rest of `Real` with `libm`.
macro_rules! libm_items {
    () => {
        #[inline]
        fn sqrt(self) -> Self {
            // Both round correctly. On x86 libm's is a legacy SSE instruction, which stalls AVX code.
            #[cfg(feature = "std")]
            let root = Self::sqrt;
            #[cfg(not(feature = "std"))]
            let root = Libm::<Self>::sqrt;
            if self > 0.0 { root(self) } else { 0.0 }
        }
        #[inline]
        fn sin_cos(self) -> (Self, Self) {
            Libm::<Self>::sincos(self)
        }
        #[inline]
        fn tan(self) -> Self {
            Libm::<Self>::tan(self)
        }
        #[inline]
        fn atan2(self, x: Self) -> Self {
            // Adding zero turns -0 into +0, which is how `Fixed` sees it.
            Libm::<Self>::atan2(self + 0.0, x + 0.0)
        }
        #[inline]
        fn asin(self) -> Self {
            Libm::<Self>::asin(Real::clamp(self, -1.0, 1.0))
        }
        #[inline]
        fn acos(self) -> Self {
            Libm::<Self>::acos(Real::clamp(self, -1.0, 1.0))
        }
        #[inline]
        fn exp(self) -> Self {
            saturate(Libm::<Self>::exp(self))
        }
        #[inline]
        fn ln(self) -> Self {
            if self > 0.0 { Libm::<Self>::log(self) } else { Self::MIN }
        }
    };
}

/// A float is its own wide type.
macro_rules! wide_float {
    ($($scalar:ty),*) => {$(
        impl Sealed for $scalar {}

        impl Wide<$scalar> for $scalar {
            const ZERO: Self = <Self as Real>::ZERO;
            const MAX: Self = <Self as Real>::MAX;

            #[inline(always)]
            fn narrow(self) -> Self {
                self
            }
            #[inline]
            fn saturating_narrow(self) -> Self {
                saturate(self)
            }
            #[inline]
            fn sqrt(self) -> Self {
                Real::sqrt(self)
            }
            #[inline]
            fn inv_sqrt(self) -> Self {
                Real::inv_sqrt(self)
            }
            #[inline]
            fn ratio(self, divisor: Self) -> Self {
                saturate(self / divisor)
            }
            #[inline]
            fn times(self, factor: Self) -> Self {
                self * factor
            }
            #[inline]
            fn exponent(self) -> i32 {
                Real::exponent(self)
            }
            #[inline]
            fn scale_pow2(self, power: i32) -> Self {
                Real::scale_pow2(self, power)
            }
            #[inline]
            fn to_f64(self) -> f64 {
                Real::to_f64(self)
            }
            #[inline]
            fn abs(self) -> Self {
                Real::abs(self)
            }
        }
    )*};
}

wide_float!(f32, f64, FastF32);

impl Real for f32 {
    type Pick<X: Plain, S: Plain, D: Plain> = S;
    const KIND: ScalarKind = ScalarKind::F32;
    const NAME: &'static str = "f32";

    ieee_items!(f32, u32, i32, single, identity);
    libm_items!();
}

impl Real for f64 {
    type Pick<X: Plain, S: Plain, D: Plain> = D;
    const KIND: ScalarKind = ScalarKind::F64;
    const NAME: &'static str = "f64";

    ieee_items!(f64, u64, i64, double, identity);
    libm_items!();
}

impl Real for FastF32 {
    type Pick<X: Plain, S: Plain, D: Plain> = S;
    const KIND: ScalarKind = ScalarKind::FastF32;
    const NAME: &'static str = "fast-f32";

    ieee_items!(f32, u32, i32, single, FastF32);

    #[inline]
    fn sqrt(self) -> Self {
        Self(fast_f32::sqrt(self.0))
    }
    #[inline]
    fn sin_cos(self) -> (Self, Self) {
        let (sine, cosine) = fast_f32::sin_cos(self.0);
        (Self(sine), Self(cosine))
    }
    #[inline]
    fn tan(self) -> Self {
        let (sine, cosine) = self.sin_cos();
        sine.saturating_div(cosine)
    }
    #[inline]
    fn atan2(self, x: Self) -> Self {
        Self(fast_f32::atan2(self.0, x.0))
    }
    #[inline]
    fn asin(self) -> Self {
        Self(fast_f32::atan2(self.0, fast_f32::other_leg(self.0)))
    }
    #[inline]
    fn acos(self) -> Self {
        Self(fast_f32::atan2(fast_f32::other_leg(self.0), self.0))
    }
    #[inline]
    fn exp(self) -> Self {
        Self(Real::exp(self.0))
    }
    #[inline]
    fn ln(self) -> Self {
        Self(Real::ln(self.0))
    }
}
