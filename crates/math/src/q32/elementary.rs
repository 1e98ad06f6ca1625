//! Trigonometry, exponential and logarithm.
//!
//! Each function reduces its argument to a Q0.64 number below 1/2, evaluates a polynomial with some
//! 60 fraction bits, and rounds once. Odd functions work on magnitudes, so they are exactly odd.

use super::{Fixed, divide, multiply};
use crate::{Real, Wide};

/// 2/π in Q0.64.
const QUARTERS_PER_RADIAN: u64 = 0xA2F9_836E_4E44_152A;
/// π/2 in Q3.61.
const QUARTER_TURN: i64 = 0x3243_F6A8_885A_308D;
/// ln 2 in Q0.64.
pub(super) const LN_2: u64 = 0xB172_17F7_D1CF_79AC;
/// 1 / ln 2.
const LOG2_E: Fixed = Fixed::saturating_from_f64(core::f64::consts::LOG2_E);
/// The square root of 2 in Q2.62.
pub(super) const SQRT_2: u64 = 0x5A82_7999_FCEF_3242;

/// `sin(πt/2) / t` as a polynomial in `t^2`, highest power first, in Q2.62. A Chebyshev fit for
/// `|t| <= 1/2`, within 7e-15.
const SINE: [i64; 6] = [
    -0x0000_0EEA_A402_F9FC,
    0x0002_A0E3_9C96_8F26,
    -0x004C_B4B1_912B_702A,
    0x0519_AF19_C48F_E85B,
    -0x2957_79CC_4AF4_544B,
    0x6487_ED51_10B3_E7F0,
];

/// `cos(πt/2)` likewise, within 6e-14.
const COSINE: [i64; 6] = [
    -0x0000_683B_84CB_1830,
    0x000F_0F3E_6665_9C3D,
    -0x0155_D3BA_300C_D4FD,
    0x103C_1F07_4DED_2082,
    -0x4EF4_F326_F4B0_D412,
    0x3FFF_FFFF_FFFC_1696,
];

/// `atan(k / 8)` in Q3.61.
const ARCTANGENTS: [i64; 9] = [
    0,
    0x03FA_B753_5585_EDB9,
    0x07D6_DD7E_4B20_3759,
    0x0B7B_0CA0_F26F_7847,
    0x0ED6_3382_B0DD_A7B4,
    0x11E0_0BAB_DEFE_B3F3,
    0x1497_8FA3_269E_E125,
    0x1700_A7C5_7846_33CE,
    0x1921_FB54_442D_1847,
];

/// `..., 1/5, 1/3, 1` in Q3.61: the series of `atanh(z) / z` in `z^2`, and of `atan(z) / z` in `-z^2`.
pub(super) const fn odd_reciprocals<const N: usize>() -> [i64; N] {
    let mut terms = [0; N];
    let mut power = 0;
    while power < N {
        terms[N - 1 - power] = (1 << 61) / (2 * power as i64 + 1);
        power += 1;
    }
    terms
}

/// `..., 1/3!, 1/2!, 1, 1` in Q2.62. The first term left out is below 2e-19 for `|x| <= ln(2) / 2`.
pub(super) const EXPONENTIAL: [i64; 15] = {
    let mut terms = [1 << 62; 15];
    let mut power = 1;
    while power < 15 {
        terms[14 - power] = terms[15 - power] / power as i64;
        power += 1;
    }
    terms
};

/// A Q0.64 fraction times a value, in that value's format.
#[inline(always)]
pub(super) fn times(fraction: i64, value: i64) -> i64 {
    (multiply::wide(fraction, value) >> 64) as i64
}

/// Horner's rule at a Q0.64 point, in the format of the coefficients.
#[inline]
pub(super) fn polynomial(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().copied().reduce(|sum, next| next + times(x, sum)).unwrap_or_default()
}

/// The nearest `Fixed` to a number with this many fraction bits.
#[inline(always)]
fn round(value: i64, fraction_bits: u32) -> Fixed {
    Fixed::from_bits(((value >> (fraction_bits - 33)) + 1) >> 1)
}

#[inline(always)]
fn negate_if(negative: bool, value: Fixed) -> Fixed {
    let bits = value.to_bits();
    Fixed::from_bits(if negative { bits.wrapping_neg() } else { bits })
}

/// `numerator / divisor` in Q0.64, for a quotient below 1/2 in magnitude.
#[inline]
pub(super) fn fraction(numerator: i64, divisor: u64) -> i64 {
    let magnitude = divide::nearest(u128::from(numerator.unsigned_abs()) << 64, divisor);
    magnitude.unwrap_or_default() as i64 * numerator.signum()
}

/// The sine and cosine of an angle's magnitude, in Q2.62.
#[inline]
fn fine_sin_cos(angle: Fixed) -> (i64, i64) {
    let quarters = u128::from(angle.to_bits().unsigned_abs()) * u128::from(QUARTERS_PER_RADIAN);
    let nearest_quarter = (((quarters >> 95) + 1) >> 1) as u32;
    let rest = (quarters >> 32) as i64;
    let square = times(rest, rest);
    let (sine, cosine) = (times(rest, polynomial(&SINE, square)), polynomial(&COSINE, square));
    let (sine, cosine) = if nearest_quarter & 1 == 0 { (sine, cosine) } else { (cosine, -sine) };
    if nearest_quarter & 2 == 0 { (sine, cosine) } else { (-sine, -cosine) }
}

pub(super) fn sin_cos(angle: Fixed) -> (Fixed, Fixed) {
    let (sine, cosine) = fine_sin_cos(angle);
    (negate_if(angle < Fixed::ZERO, round(sine, 62)), round(cosine, 62))
}

pub(super) fn tan(angle: Fixed) -> Fixed {
    let (sine, cosine) = fine_sin_cos(angle);
    Fixed::from_bits(if angle < Fixed::ZERO { -sine } else { sine }) / Fixed::from_bits(cosine)
}

/// `atan(small / large)` in Q3.61, for `small <= large`.
fn first_octant(small: u64, large: u64) -> i64 {
    // With 59 bits in `large`, the sums below have room.
    let shift = large.leading_zeros() % 64;
    let (small, large) = ((small << shift) >> 5, (large << shift) >> 5);
    // Turning back by the angle whose tangent is the nearest eighth leaves a tangent of about 1/16.
    let (rise, run) = ((small >> 40) as u32, (large >> 40) as u32);
    let eighths = (8 * rise + run / 2).checked_div(run).unwrap_or_default();
    let turned_rise = (8 * small) as i64 - (u64::from(eighths) * large) as i64;
    let tangent = fraction(turned_rise, 8 * large + u64::from(eighths) * small);
    let series = polynomial(&const { odd_reciprocals::<5>() }, -times(tangent, tangent));
    ARCTANGENTS.get(eighths as usize).copied().unwrap_or_default() + times(tangent, series)
}

pub(super) fn atan2(y: Fixed, x: Fixed) -> Fixed {
    let (up, across) = (y.to_bits().unsigned_abs(), x.to_bits().unsigned_abs());
    let octant = first_octant(up.min(across), up.max(across));
    let quadrant = if up > across { QUARTER_TURN - octant } else { octant };
    let half = if x < Fixed::ZERO { 2 * QUARTER_TURN - quadrant } else { quadrant };
    negate_if(y < Fixed::ZERO, round(half, 61))
}

/// The legs of a right triangle with hypotenuse 1, both times 2^19 to keep rounding out of sight.
fn legs(leg: Fixed) -> (Fixed, Fixed) {
    let leg = Real::clamp(leg, Fixed::NEG_ONE, Fixed::ONE);
    let other_squared = (Fixed::ONE - leg).wide_mul(Fixed::ONE + leg);
    (leg.scale_pow2(19), other_squared.scale_pow2(38).sqrt())
}

pub(super) fn asin(sine: Fixed) -> Fixed {
    let (sine, cosine) = legs(sine);
    atan2(sine, cosine)
}

pub(super) fn acos(cosine: Fixed) -> Fixed {
    let (cosine, sine) = legs(cosine);
    atan2(sine, cosine)
}

pub(super) fn exp(value: Fixed) -> Fixed {
    // Beyond these bounds the result is 0 or `MAX` anyway.
    let value = Real::clamp(value, Fixed::from_int(-24), Fixed::from_int(22));
    let power = (value * LOG2_E).round().to_int();
    // The whole parts cancel, so only the fractions are formed.
    let rest = (value.to_bits() << 32).wrapping_sub(i64::from(power).wrapping_mul(LN_2 as i64));
    let mantissa = Fixed::from_bits(polynomial(&EXPONENTIAL, rest));
    mantissa.widen().scale_pow2(power - 30).saturating_narrow()
}

pub(super) fn ln(value: Fixed) -> Fixed {
    if value <= Fixed::ZERO {
        return Fixed::MIN;
    }
    let power = value.exponent();
    let mantissa = (value.to_bits() as u64) << (30 - power); // Q2.62, from 1 to 2
    let (power, base) = if mantissa > SQRT_2 { (power + 1, 1 << 63) } else { (power, 1 << 62) };
    // ln(m / b) = 2 atanh((m - b) / (m + b)), whose argument is at most 0.172 in magnitude.
    let z = fraction(mantissa.wrapping_sub(base) as i64, mantissa + base);
    let half_log = times(z, polynomial(&const { odd_reciprocals::<8>() }, times(z, z)));
    round(i64::from(power) * (LN_2 >> 6) as i64 + (half_log >> 2), 58)
}
