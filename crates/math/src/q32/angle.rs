//! Degrees and radians. As a `Fixed`, π/180 has only 27 bits, so the factors here have 63.

use super::{Fixed, WideFixed, multiply};
use crate::Wide;

/// π/180 times 2^68.
const RADIANS_PER_DEGREE: i64 = 0x477D_1A89_4A74_E457;
/// 180/π times 2^57.
const DEGREES_PER_RADIAN: i64 = 0x7297_7069_8F07_DEE2;

pub(super) fn to_radians(degrees: Fixed) -> Fixed {
    scale(degrees, RADIANS_PER_DEGREE, 68)
}

pub(super) fn to_degrees(radians: Fixed) -> Fixed {
    scale(radians, DEGREES_PER_RADIAN, 57)
}

/// `value * factor / 2^fraction_bits`, saturating.
fn scale(value: Fixed, factor: i64, fraction_bits: i32) -> Fixed {
    let product = WideFixed::from_bits(multiply::wide(value.to_bits(), factor));
    product.scale_pow2(32 - fraction_bits).saturating_narrow()
}
