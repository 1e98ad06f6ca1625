//! Correctly rounded division.

use super::Fixed;

/// `a / b`, or `None` if that is out of range or `b` is zero.
#[inline]
pub(super) fn checked(a: Fixed, b: Fixed) -> Option<Fixed> {
    let (a, b) = (a.to_bits(), b.to_bits());
    let magnitude = nearest(u128::from(a.unsigned_abs()) << 32, b.unsigned_abs())?;
    Fixed::from_magnitude((a ^ b) < 0, magnitude)
}

/// `a / b`, held to the range. Zero over zero is zero.
#[cfg_attr(target_pointer_width = "64", inline)]
pub(super) fn saturating(a: Fixed, b: Fixed) -> Fixed {
    checked(a, b).unwrap_or_else(|| beyond_range(a.to_bits().into(), b.to_bits().into()))
}

/// `a / b` for integers of any one scale. Only the leading 64 bits of `b` count.
pub(super) fn ratio(a: i128, b: i128) -> Fixed {
    let (numerator, divisor) = (a.unsigned_abs(), b.unsigned_abs());
    let excess = 64 - ((divisor >> 64) as u64).leading_zeros();
    let scaled = match excess.checked_sub(32) {
        Some(shift) => Some(numerator >> shift),
        None => (numerator.leading_zeros() >= 32 - excess).then(|| numerator << (32 - excess)),
    };
    scaled
        .and_then(|scaled| nearest(scaled, (divisor >> excess) as u64))
        .and_then(|magnitude| Fixed::from_magnitude((a ^ b) < 0, magnitude))
        .unwrap_or_else(|| beyond_range(a, b))
}

#[inline]
fn beyond_range(a: i128, b: i128) -> Fixed {
    if a == 0 { Fixed::from_bits(0) } else { Fixed::limit((a ^ b) < 0) }
}

/// The nearest integer to a quotient, with halves rounded up, if it fits.
#[inline]
pub(super) fn nearest(numerator: u128, divisor: u64) -> Option<u64> {
    // The numerator is a magnitude shifted left, so it has room for this unless the quotient is
    // out of range anyway.
    let biased = numerator.checked_add(u128::from(divisor >> 1))?;
    if (biased >> 64) as u64 >= divisor {
        return None;
    }
    // Both ways are exact. The compiler's own is one instruction on x86-64, and thousands on
    // a Cortex-M0.
    if cfg!(target_pointer_width = "64") {
        biased.checked_div(divisor.into()).map(|quotient| quotient as u64)
    } else {
        Some(long_division(biased, divisor))
    }
}

/// Schoolbook division in two 32-bit digits. The quotient must fit in 64 bits.
fn long_division(numerator: u128, divisor: u64) -> u64 {
    let shift = divisor.leading_zeros() % 64;
    let (divisor, low) = (divisor << shift, (numerator as u64) << shift);
    let mut remainder =
        ((numerator >> 64) as u64) << shift | (numerator as u64 >> 1) >> (63 - shift);
    let reciprocal = u64::from(reciprocal_from_below((divisor >> 32) as u32));
    let mut next_digit = |brought_down: u32| {
        // The estimate is never too large, and at most 8 too small.
        let mut digit = (((remainder >> 32) * reciprocal) >> 31) as u32;
        let partial = u128::from(remainder) << 32 | u128::from(brought_down);
        let mut rest = partial - u128::from(digit) * u128::from(divisor);
        while let Some(less) = rest.checked_sub(divisor.into()) {
            (digit, rest) = (digit + 1, less);
        }
        remainder = rest as u64;
        u64::from(digit)
    };
    next_digit((low >> 32) as u32) << 32 | next_digit(low as u32)
}

/// `2^63 / (value + 1)`, less at most 2, for a value whose top bit is set.
#[inline]
fn reciprocal_from_below(value: u32) -> u32 {
    // A seed of 14 bits. Newton's method doubles them, and approaches from below.
    let seed = (u32::MAX / ((value >> 16) + 1)) << 15;
    let refine = |guess: u64| {
        let shortfall = (1 << 63) - guess * u64::from(value) - guess;
        guess + ((guess * u64::from((shortfall >> 24) as u32)) >> 39)
    };
    refine(u64::from(refine(seed.into()) as u32)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn long_division_matches_the_compiler() {
        let mut rng = Rng::new(1);
        for _ in 0..300_000 {
            let mut draw = || match rng.below(8) {
                0 => u64::MAX >> rng.below(64),
                1 => 1 << rng.below(64),
                _ => (rng.next_u64() >> rng.below(64)).max(1),
            };
            let (quotient, divisor) = (draw(), draw());
            for remainder in [0, draw() % divisor, divisor - 1] {
                let numerator = u128::from(quotient) * u128::from(divisor) + u128::from(remainder);
                assert_eq!(long_division(numerator, divisor), quotient, "{numerator} / {divisor}");
            }
        }
    }

    #[test]
    fn the_reciprocal_is_just_below_the_truth() {
        for value in (1 << 31..u32::MAX).step_by(4099).chain([u32::MAX]) {
            let exact = (1 << 63) / (u64::from(value) + 1);
            assert!(exact - u64::from(reciprocal_from_below(value)) <= 1, "{value}");
        }
    }
}
