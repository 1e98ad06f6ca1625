//! Correctly rounded division.

use super::Fixed;

/// `numerator * 2^32 / divisor`, rounded to nearest.
fn quotient(numerator: u128, divisor: u128) -> Option<u64> {
    let excess = 33_u32.saturating_sub(divisor.leading_zeros());
    let (numerator, divisor) = (numerator >> excess, divisor >> excess);
    let whole = u32::try_from(numerator.checked_div(divisor)?).ok()?;
    let halves = (numerator.checked_rem(divisor)? << 33).checked_div(divisor)? as u64;
    (u64::from(whole) << 32).checked_add((halves + 1) >> 1)
}

pub(super) fn checked(a: Fixed, b: Fixed) -> Option<Fixed> {
    let (a, b) = (a.to_bits(), b.to_bits());
    let magnitude = quotient(a.unsigned_abs().into(), b.unsigned_abs().into())?;
    Fixed::from_magnitude((a ^ b) < 0, magnitude)
}

pub(super) fn saturating(a: Fixed, b: Fixed) -> Fixed {
    ratio(a.to_bits().into(), b.to_bits().into())
}

pub(super) fn ratio(a: i128, b: i128) -> Fixed {
    if a == 0 {
        return Fixed::default();
    }
    let negative = (a ^ b) < 0;
    quotient(a.unsigned_abs(), b.unsigned_abs())
        .and_then(|magnitude| Fixed::from_magnitude(negative, magnitude))
        .unwrap_or(Fixed::limit(negative))
}
