//! Trigonometry, exponential and logarithm, by series in Q2.62.

use super::{Fixed, divide};
use crate::{Real, Wide};

const ONE: i64 = 1 << 62;
const HALF_PI: i64 = 0x6487_ED51_10B4_611A;
const LN_2: i64 = 0x2C5C_85FD_F473_DE6B;

fn mul(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> 62) as i64
}

fn narrow(value: i128) -> Fixed {
    Fixed::from_bits(((value + (1 << 29)) >> 30) as i64)
}

fn precise_sin_cos(angle: Fixed) -> (i64, i64) {
    let angle = i128::from(angle.to_bits()) << 30;
    let quarter = (angle + i128::from(HALF_PI / 2)).div_euclid(HALF_PI.into());
    let x = (angle - quarter * i128::from(HALF_PI)) as i64;
    let square = mul(x, x);
    let series = |steps: [i64; 7]| steps.iter().fold(ONE, |sum, n| ONE - mul(square, sum) / n);
    let sine = mul(x, series([210, 156, 110, 72, 42, 20, 6]));
    let cosine = series([182, 132, 90, 56, 30, 12, 2]);
    match quarter & 3 {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}

pub(super) fn sin_cos(angle: Fixed) -> (Fixed, Fixed) {
    let (sine, cosine) = precise_sin_cos(angle);
    (narrow(sine.into()), narrow(cosine.into()))
}

pub(super) fn tan(angle: Fixed) -> Fixed {
    let (sine, cosine) = precise_sin_cos(angle);
    divide::ratio(sine.into(), cosine.into())
}

/// `x + x^3 s / 3 + x^5 s^2 / 5 + ...` for `s` of 1 or -1.
fn odd_series(x: i64, sign: i64) -> i64 {
    let square = sign * mul(x, x);
    mul(x, (0..15).rev().fold(0, |sum, n| ONE / (2 * n + 1) + mul(square, sum)))
}

pub(super) fn atan2(y: Fixed, x: Fixed) -> Fixed {
    let (up, across) = (i128::from(y.to_bits()).abs(), i128::from(x.to_bits()).abs());
    let (small, large, quarter) = (up.min(across), up.max(across).max(1), i128::from(HALF_PI));
    let mut angle = if small * 12 > large * 5 {
        quarter / 2 + i128::from(odd_series((((small - large) << 62) / (small + large)) as i64, -1))
    } else {
        odd_series(((small << 62) / large) as i64, -1).into()
    };
    if up > across {
        angle = quarter - angle;
    }
    if x < Fixed::ZERO {
        angle = 2 * quarter - angle;
    }
    narrow(angle).copysign(y)
}

fn other_leg(leg: Fixed) -> Fixed {
    (Fixed::ONE - leg).wide_mul(Fixed::ONE + leg).sqrt()
}

pub(super) fn asin(value: Fixed) -> Fixed {
    let value = Real::clamp(value, Fixed::NEG_ONE, Fixed::ONE);
    atan2(value, other_leg(value))
}

pub(super) fn acos(value: Fixed) -> Fixed {
    let value = Real::clamp(value, Fixed::NEG_ONE, Fixed::ONE);
    atan2(other_leg(value), value)
}

pub(super) fn exp(value: Fixed) -> Fixed {
    let value = i128::from(value.to_bits()) << 30;
    let power = value.div_euclid(LN_2.into());
    if power >= 31 {
        return Fixed::MAX;
    }
    let x = value.rem_euclid(LN_2.into()) as i64;
    let mantissa = (1..18).rev().fold(ONE, |sum, n| ONE + mul(x, sum) / n);
    Fixed::from_bits(mantissa).scale_pow2(power.max(-40) as i32 - 30)
}

pub(super) fn ln(value: Fixed) -> Fixed {
    if value <= Fixed::ZERO {
        return Fixed::MIN;
    }
    let power = value.exponent();
    let mantissa = i128::from(value.to_bits()) << (30 - power);
    let x = ((mantissa - i128::from(ONE)) << 62) / (mantissa + i128::from(ONE));
    narrow(i128::from(2 * odd_series(x as i64, 1)) + i128::from(power) * i128::from(LN_2))
}
