//! Powers with any exponent, as `x^y = e^(y ln x)`.
//!
//! The exponent multiplies the error of the logarithm, so that is kept to 64 fraction bits.

use super::elementary::{EXPONENTIAL, LN_2, SQRT_2, fraction, odd_reciprocals, polynomial, times};
use super::{Fixed, multiply};
use crate::{Real, Wide};

pub(super) fn powf(base: Fixed, exponent: Fixed) -> Fixed {
    let is_whole = |value: Fixed| value == value.floor();
    if exponent == Fixed::ZERO {
        return Fixed::ONE;
    }
    if exponent == Fixed::ONE {
        return base;
    }
    if base == Fixed::ZERO {
        return if exponent < Fixed::ZERO { Fixed::MAX } else { Fixed::ZERO };
    }
    if base < Fixed::ZERO && !is_whole(exponent) {
        return Fixed::ZERO;
    }
    let negative = base < Fixed::ZERO && exponent.to_int() & 1 == 1;
    let magnitude = base.to_bits().unsigned_abs();
    let result = if is_whole(base) && is_whole(exponent) && exponent > Fixed::ZERO {
        // 10^9 takes more bits than the logarithm has, and should be exact.
        (magnitude >> 32).saturating_pow(exponent.to_int().unsigned_abs()).saturating_mul(1 << 32)
    } else {
        fine_exp(fine_ln(magnitude).saturating_mul(exponent.to_bits().into()) >> 32)
    };
    Fixed::from_magnitude(negative, result).unwrap_or(Fixed::limit(negative))
}

/// The logarithm of a positive Q32.32 number, in Q64.64.
fn fine_ln(value: u64) -> i128 {
    // x = m 2^p, with m from 1/√2 to √2.
    let shift = value.leading_zeros() % 64;
    let (power, mantissa) = (31 - shift as i32, (value << shift) >> 1); // Q2.62, from 1 to 2
    let (power, one) = if mantissa > SQRT_2 { (power + 1, 1 << 63) } else { (power, 1 << 62) };
    // ln x = p ln 2 + 2 atanh z, where z = (m - 1) / (m + 1). The first term left out is below 1e-20.
    let z = fraction(mantissa.wrapping_sub(one) as i64, mantissa + one);
    let series = polynomial(&const { odd_reciprocals::<12>() }, times(z, z));
    i128::from(power) * i128::from(LN_2) + (multiply::wide(z, series) >> 60)
}

/// The exponential of a Q64.64 number, in unsigned Q32.32.
fn fine_exp(value: i128) -> u64 {
    // Below these bounds the result rounds to 0, and above them it is beyond `MAX`.
    let value = value.clamp(-24 << 64, 22 << 64);
    // e^t = 2^p e^r, where p = round(t / ln 2) and r = t - p ln 2.
    let ln_2 = Fixed::from_bits((LN_2 >> 32) as i64);
    let power = (Fixed::from_bits((value >> 32) as i64) / ln_2).round().to_int();
    let rest = (value - i128::from(power) * i128::from(LN_2)) as i64;
    let mantissa = Fixed::from_bits(polynomial(&EXPONENTIAL, rest)); // Q2.62
    mantissa.widen().scale_pow2(power - 62).to_bits() as u64
}
