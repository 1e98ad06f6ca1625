//! Ties each scalar to the word that its lanes hold.

use core::fmt::Debug;

use instep_math::{FastF32, Fixed, Hashed, Real};

use crate::dispatch::Kernels;
use crate::lanes::Single;

/// Fraction bits of a coefficient in an integer lane, which leaves a range of ±16.
pub const COEFFICIENT_BITS: u32 = 27;
/// The bits of the coefficient 1.
pub(crate) const ONE: i32 = 1 << COEFFICIENT_BITS;
/// Added to a sum of integer products so that dropping its low bits rounds to nearest.
pub(crate) const HALF_UNIT: i64 = 1 << (COEFFICIENT_BITS - 1);

/// A scalar that the solver has kernels for, which is every [`Real`].
pub trait Scalar: Real {
    /// What one lane holds: `i32` for [`Fixed`], and the float itself otherwise.
    #[doc(hidden)]
    type Word: Word;

    /// The nearest word with `bits` fraction bits, from 0 to 31. Floats ignore `bits`.
    #[doc(hidden)]
    fn to_word(self, bits: u32) -> Self::Word;
    #[doc(hidden)]
    fn from_word(word: Self::Word, bits: u32) -> Self;
}

impl Scalar for Fixed {
    type Word = i32;

    #[inline]
    fn to_word(self, bits: u32) -> i32 {
        let rounded = ((self.to_bits() >> ((31 - bits) & 31)).wrapping_add(1)) >> 1;
        wrapped((rounded as i32, i64::from(rounded as i32) != rounded))
    }

    #[inline]
    fn from_word(word: i32, bits: u32) -> Self {
        Self::from_bits((i64::from(word) * 2) << ((31 - bits) & 31))
    }
}

macro_rules! float_scalar {
    ($scalar:ty, $word:ty) => {
        impl Scalar for $scalar {
            type Word = $word;

            #[inline]
            fn to_word(self, _: u32) -> $word {
                self.into()
            }

            #[inline]
            fn from_word(word: $word, _: u32) -> Self {
                word.settled().into()
            }
        }
    };
}

float_scalar!(f32, f32);
float_scalar!(f64, f64);
float_scalar!(FastF32, f32);

/// The nearest coefficient to a value under 16 in size.
#[inline(always)]
pub(crate) fn coefficient<R: Scalar>(value: R) -> R::Word {
    value.to_word(COEFFICIENT_BITS)
}

#[inline(always)]
pub(crate) fn from_coefficient<R: Scalar>(word: R::Word) -> R {
    R::from_word(word, COEFFICIENT_BITS)
}

#[cfg(feature = "serde")]
pub trait Serde: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Serde for T {}
#[cfg(not(feature = "serde"))]
pub trait Serde {}
#[cfg(not(feature = "serde"))]
impl<T> Serde for T {}

/// A type for each word.
#[doc(hidden)]
pub trait Family {
    type Of<W: Word>;
}

/// A value of a [`Family`], by its word. With it, generic code can call a function that is not
/// generic, and so is compiled only once.
#[doc(hidden)]
pub enum OneOf<F: Family> {
    Integer(F::Of<i32>),
    Single(F::Of<f32>),
    Double(F::Of<f64>),
}

/// The contents of one lane. See [`crate::lanes`] for what they stand for.
#[doc(hidden)]
pub trait Word:
    Copy + Debug + PartialOrd + Send + Sync + Hashed + Serde + Kernels + 'static
{
    type Sum: Copy;

    const ZERO: Self;
    /// Whether a sum can pass the end of its range.
    const WRAPS: bool;
    /// The most that an impulse may accumulate: an eighth of an integer's range, so that four
    /// can be added, and for floats the same at the coarsest scale.
    const IMPULSE_LIMIT: Self;

    /// The coefficient `value / 2^COEFFICIENT_BITS`.
    fn from_fraction(value: i32) -> Self;
    /// A whole number, which is only good for [`Self::times_whole`].
    fn from_whole(value: i32) -> Self;
    fn times_whole(self, whole: Self) -> Self;
    fn inverse_sqrt(self) -> Self;
    fn tell_apart<F: Family>(value: F::Of<Self>) -> OneOf<F>;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn magnitude(self) -> Self;
    fn product(self, coefficient: Self) -> Self::Sum;
    fn add_product(self, coefficient: Self, sum: Self::Sum) -> Self::Sum;
    fn round(sum: Self::Sum) -> Self;
    fn direction(x: Self, y: Self) -> [Self; 2];
    /// The same speed with `to` fraction bits in place of `from`.
    fn rescaled(self, from: u32, to: u32) -> Self;
    /// Times `2^power`, for a power within ±7.
    fn doubled(self, power: i32) -> Self;
    /// Fit to keep: without a negative zero, and without a decay into subnormal numbers.
    fn settled(self) -> Self;
}

/// A wrapped result. Tests build with `instep_trap_overflow` to show that none wraps.
#[inline(always)]
fn wrapped((value, overflowed): (i32, bool)) -> i32 {
    assert!(!(cfg!(instep_trap_overflow) && overflowed), "a lane overflowed");
    value
}

impl Word for i32 {
    type Sum = i64;

    const ZERO: Self = 0;
    const WRAPS: bool = true;
    const IMPULSE_LIMIT: Self = 1 << 28;

    #[inline(always)]
    fn from_fraction(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn from_whole(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn times_whole(self, whole: Self) -> Self {
        wrapped(self.overflowing_mul(whole))
    }

    #[inline]
    fn inverse_sqrt(self) -> Self {
        Single::inverse_root(self)
    }

    #[inline(always)]
    fn tell_apart<F: Family>(value: F::Of<Self>) -> OneOf<F> {
        OneOf::Integer(value)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        wrapped(self.overflowing_add(other))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        wrapped(self.overflowing_sub(other))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        wrapped(self.overflowing_abs())
    }

    #[inline(always)]
    fn product(self, coefficient: Self) -> i64 {
        i64::from(self).wrapping_mul(coefficient.into())
    }

    #[inline(always)]
    fn add_product(self, coefficient: Self, sum: i64) -> i64 {
        sum.wrapping_add(self.product(coefficient))
    }

    #[inline(always)]
    fn round(sum: i64) -> Self {
        let rounded = sum.wrapping_add(HALF_UNIT) >> COEFFICIENT_BITS;
        wrapped((rounded as i32, i64::from(rounded as i32) != rounded))
    }

    #[inline]
    fn direction(x: Self, y: Self) -> [Self; 2] {
        Single::unit(x, y)
    }

    #[inline(always)]
    fn rescaled(self, from: u32, to: u32) -> Self {
        self.wrapping_shl(to.saturating_sub(from)).wrapping_shr(from.saturating_sub(to))
    }

    #[inline]
    fn doubled(self, power: i32) -> Self {
        let limit = i64::from(Self::IMPULSE_LIMIT);
        (i64::from(self) << 8).wrapping_shr((8 - power) as u32).clamp(-limit, limit) as i32
    }

    #[inline(always)]
    fn settled(self) -> Self {
        self
    }
}

macro_rules! float_word {
    ($word:ty, $variant:ident) => {
        impl Word for $word {
            type Sum = Self;

            const ZERO: Self = 0.0;
            const WRAPS: bool = false;
            const IMPULSE_LIMIT: Self = (1 << 24) as $word;

            #[inline(always)]
            fn from_fraction(value: i32) -> Self {
                value as $word / (1 << COEFFICIENT_BITS) as $word
            }

            #[inline(always)]
            fn from_whole(value: i32) -> Self {
                value as $word
            }

            #[inline(always)]
            fn times_whole(self, whole: Self) -> Self {
                self * whole
            }

            #[inline]
            fn inverse_sqrt(self) -> Self {
                1.0 / Real::sqrt(self)
            }

            #[inline(always)]
            fn tell_apart<F: Family>(value: F::Of<Self>) -> OneOf<F> {
                OneOf::$variant(value)
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self - other
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn product(self, coefficient: Self) -> Self {
                self * coefficient
            }

            #[inline(always)]
            fn add_product(self, coefficient: Self, sum: Self) -> Self {
                sum + self * coefficient
            }

            #[inline(always)]
            fn round(sum: Self) -> Self {
                sum
            }

            #[inline]
            fn direction(x: Self, y: Self) -> [Self; 2] {
                let length = Real::sqrt(x * x + y * y + Self::MIN_POSITIVE);
                [x / length, y / length]
            }

            #[inline(always)]
            fn rescaled(self, _: u32, _: u32) -> Self {
                self
            }

            #[inline]
            fn doubled(self, power: i32) -> Self {
                Real::clamp(self.scale_pow2(power), -Self::IMPULSE_LIMIT, Self::IMPULSE_LIMIT)
            }

            #[inline(always)]
            fn settled(self) -> Self {
                if self.abs() < 1e-18 { 0.0 } else { self }
            }
        }
    };
}

float_word!(f32, Single);
float_word!(f64, Double);
