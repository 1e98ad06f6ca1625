//! Cheaper halves and quotients. In `Fixed` on a Cortex-M4, a product takes about 50 instructions
//! and a quotient 190, and planning six joints would take a hundred of each.

use instep_math::Real;

/// Half of a value, which `Fixed` rounds down.
#[inline(always)]
pub(super) fn halved<R: Real>(value: R) -> R {
    if R::IS_FIXED {
        R::from_bits64((value.to_bits64() as i64 >> 1) as u64)
    } else {
        value * R::HALF
    }
}

/// A quotient to multiply by. Its exponent is apart, or a small one would have few bits in `Fixed`.
/// The solver's `Divisor` also saturates, which here would cost as much as dividing.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Ratio<R> {
    mantissa: R,
    exponent: i32,
}

impl<R: Real> Ratio<R> {
    pub(super) const ZERO: Self = Self { mantissa: R::ZERO, exponent: 0 };

    /// For a numerator that is not negative. Zero over zero is zero.
    pub(super) fn new(numerator: R, denominator: R) -> Self {
        if !R::IS_FIXED {
            return Self { mantissa: numerator.saturating_div(denominator), exponent: 0 };
        }
        // Scaling up loses nothing, and this leaves a mantissa of at most 1.
        let exponent = numerator.exponent() - denominator.exponent() + 1;
        let mantissa = match exponent {
            1.. => numerator / denominator.scale_pow2(exponent),
            _ => numerator.scale_pow2(-exponent) / denominator,
        };
        Self { mantissa, exponent }
    }

    /// The product, which must be in range.
    pub(super) fn times(&self, value: R) -> R {
        match self.exponent {
            0 => value * self.mantissa,
            1.. => value.scale_pow2(self.exponent) * self.mantissa,
            _ => (value * self.mantissa).scale_pow2(self.exponent),
        }
    }
}
