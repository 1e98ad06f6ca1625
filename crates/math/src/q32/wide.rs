//! Q64.64: exact products of `Fixed`, and their sums.

use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use super::{Fixed, divide, multiply, root, wrap};
use crate::Wide;
use crate::real::sealed::Sealed;

/// A Q64.64 number: the [`Wide`] type of [`Fixed`]. Sums wrap on overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct WideFixed(i128);

impl WideFixed {
    /// The number `bits / 2^64`.
    #[inline(always)]
    pub const fn from_bits(bits: i128) -> Self {
        Self(bits)
    }

    /// The number times 2^64.
    #[inline(always)]
    pub const fn to_bits(self) -> i128 {
        self.0
    }

    #[inline(always)]
    pub(super) fn product(a: Fixed, b: Fixed) -> Self {
        Self(multiply::wide(a.to_bits(), b.to_bits()))
    }

    /// The nearest multiple of 2^-32, with halves away from zero, in units of 2^-32.
    #[inline(always)]
    fn rounded(self) -> i128 {
        let half = (1_u32 << 31) - u32::from(self.0 < 0);
        self.0.wrapping_add(i128::from(half)) >> 32
    }

    /// Halves go by the sign after wrapping, so that a 32-bit chip need not form the top word.
    #[inline(always)]
    pub(super) fn wrapping_narrow(self) -> Fixed {
        let half = (1_u32 << 31) - u32::from(((self.0 >> 32) as i64) < 0);
        Fixed::from_bits((self.0.wrapping_add(i128::from(half)) >> 32) as i64)
    }

    #[inline]
    pub(super) fn checked_narrow(self) -> Option<Fixed> {
        i64::try_from(self.rounded()).ok().map(Fixed::from_bits)
    }
}

impl Sealed for WideFixed {}

impl Wide<Fixed> for WideFixed {
    const ZERO: Self = Self(0);
    const MAX: Self = Self(i128::MAX);

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline(always))]
    fn narrow(self) -> Fixed {
        let is_trapped = cfg!(instep_trap_overflow) && self.checked_narrow().is_none();
        wrap((self.wrapping_narrow(), is_trapped))
    }

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn saturating_narrow(self) -> Fixed {
        self.checked_narrow().unwrap_or(Fixed::limit(self.0 < 0))
    }

    #[inline]
    fn sqrt(self) -> Fixed {
        root::sqrt(self.0)
    }

    #[inline]
    fn inv_sqrt(self) -> Fixed {
        root::inv_sqrt(self.0)
    }

    #[inline]
    fn ratio(self, divisor: Self) -> Fixed {
        divide::ratio(self.0, divisor.0)
    }

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn times(self, factor: Fixed) -> Self {
        let (magnitude, scale) = (self.0.unsigned_abs(), factor.to_bits().unsigned_abs());
        let low = u128::from(magnitude as u64) * u128::from(scale);
        let high = (magnitude >> 64) * u128::from(scale);
        let product = (high << 32).wrapping_add((low + (1 << 31)) >> 32) as i128;
        let product = wrap((product, high >> 95 != 0 || product < 0));
        Self(if (self.0 < 0) == (factor.to_bits() < 0) { product } else { product.wrapping_neg() })
    }

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn exponent(self) -> i32 {
        63 - self.0.unsigned_abs().leading_zeros() as i32
    }

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn scale_pow2(self, power: i32) -> Self {
        let shift = power.unsigned_abs();
        if power >= 0 {
            let scaled = self.0.unbounded_shl(shift);
            return Self(wrap((scaled, scaled.unbounded_shr(shift) != self.0)));
        }
        let halves = self.0.unsigned_abs().unbounded_shr(shift - 1);
        let magnitude = ((halves + 1) >> 1) as i128;
        Self(if self.0 < 0 { -magnitude } else { magnitude })
    }

    #[cfg(microcontroller)]
    #[inline(never)]
    fn abs(self) -> Self {
        if self.0 < 0 { -self } else { self }
    }

    #[cfg(microcontroller)]
    #[inline(never)]
    fn min(self, other: Self) -> Self {
        crate::real::lesser(self, other)
    }

    #[cfg(microcontroller)]
    #[inline(never)]
    fn max(self, other: Self) -> Self {
        crate::real::greater(self, other)
    }

    #[inline]
    fn to_f64(self) -> f64 {
        self.0 as f64 / 18_446_744_073_709_551_616.0
    }
}

impl Add for WideFixed {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(wrap(self.0.overflowing_add(other.0)))
    }
}

impl Sub for WideFixed {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(wrap(self.0.overflowing_sub(other.0)))
    }
}

impl Neg for WideFixed {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(wrap(self.0.overflowing_neg()))
    }
}

impl AddAssign for WideFixed {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for WideFixed {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
