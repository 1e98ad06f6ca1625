//! Dividing out scale, so that fixed point keeps its bits on very large and very small shapes.

use instep_math::Real;

use crate::limits::WORKING_EXPONENT;

/// The power of two that brings `size` to just under 2^[`WORKING_EXPONENT`].
#[inline]
pub(crate) fn working_shift<R: Real>(size: R) -> i32 {
    if size > R::ZERO { WORKING_EXPONENT - 1 - size.exponent() } else { 0 }
}

/// A positive number of any size at the scalar's best precision: `mantissa × 2^exponent`.
///
/// The volume of a 1 cm cube has twelve bits in Q32.32, and that of a 2 km cube does not fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Scaled<R> {
    /// From 1 up to 2, or 0.
    pub(crate) mantissa: R,
    pub(crate) exponent: i32,
}

impl<R: Real> Scaled<R> {
    /// `value × 2^exponent`.
    pub(crate) fn new(value: R, exponent: i32) -> Self {
        let own = if value > R::ZERO { value.exponent() } else { 0 };
        Self { mantissa: value.scale_pow2(-own), exponent: exponent + own }
    }

    pub(crate) fn product(factors: &[R]) -> Self {
        let one = Self { mantissa: R::ONE, exponent: 0 };
        factors.iter().fold(one, |product, factor| product.times(*factor))
    }

    pub(crate) fn times(self, factor: R) -> Self {
        let factor = Self::new(factor, self.exponent);
        Self::new(self.mantissa * factor.mantissa, factor.exponent)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |term: Self| term.mantissa.scale_pow2(term.exponent - exponent);
        Self::new(aligned(self) + aligned(other), exponent)
    }

    /// This number over a `whole` that is no smaller.
    pub(crate) fn share_of(self, whole: Self) -> R {
        (self.mantissa / whole.mantissa).scale_pow2(self.exponent - whole.exponent)
    }

    /// `None` if the number overflows the scalar or rounds to zero.
    pub(crate) fn to_real(self) -> Option<R> {
        let fits = self.exponent <= R::MAX.exponent();
        fits.then(|| self.mantissa.scale_pow2(self.exponent)).filter(|value| *value > R::ZERO)
    }
}
