//! Square roots of Q64.64 values, without division.
//!
//! A value is shifted by an even count to a mantissa from 1/4 to 1. A table and two Newton steps
//! give 28 bits of its inverse root, one more step gives 54, and an exact test settles the last bit.

use super::Fixed;
use super::multiply::long;

/// `1 / sqrt(x)` in Q2.14 at the middle of each 256th from 1/4 to 1. Good to 8 bits.
const SEEDS: [u16; 192] = {
    let mut seeds = [0; 192];
    let mut index = 0;
    while index < seeds.len() {
        seeds[index] = ((1_u64 << 37) / (2 * (index as u64 + 64) + 1)).isqrt() as u16;
        index += 1;
    }
    seeds
};

/// A positive value as `mantissa * 2^64 / 4^halvings`.
struct Normalised {
    /// From 1/4 to 1, in Q0.64.
    mantissa: u64,
    halvings: u32,
    /// `1 / sqrt(mantissa)` in Q2.30, good to 28 bits.
    inverse_root: u32,
}

#[inline(always)]
fn normalise(value: u128) -> Normalised {
    let (high, low) = ((value >> 64) as u64, value as u64);
    let (high, low, skipped) = if high == 0 { (low, 0, 32) } else { (high, low, 0) };
    let shift = high.leading_zeros() & 62;
    let mantissa = high << shift | (low >> 1) >> (63 - shift);
    let top = (mantissa >> 32) as u32;
    let seed = SEEDS.get(((top >> 24) as usize).wrapping_sub(64)).copied().unwrap_or_default();
    let refine = |guess: u32| {
        let root = (long(top, guess) >> 32) as u32;
        let near_one = (long(root, guess) >> 30) as u32;
        (long(guess, (3 << 30) - near_one) >> 31) as u32
    };
    let inverse_root = refine(refine(u32::from(seed) << 16));
    Normalised { mantissa, halvings: skipped + shift / 2, inverse_root }
}

/// The nearest `Fixed` to the square root, saturating. Negative values give zero.
pub(super) fn sqrt(value: i128) -> Fixed {
    if value <= 0 {
        return Fixed::from_bits(0);
    }
    let Normalised { mantissa, halvings, inverse_root } = normalise(value as u128);
    let rough = (long((mantissa >> 32) as u32, inverse_root) >> 31) as u32; // Q1.31
    let residue = ((mantissa >> 2).wrapping_sub(long(rough, rough)) as i64 >> 5) as i32;
    let correction = (i64::from(residue) * i64::from(inverse_root)) >> 25;
    let fine = (u64::from(rough) << 32).wrapping_add_signed(correction); // Q1.63

    // Either way `below` is the nearest integer to the root, or one less.
    let below = if halvings >= 12 {
        fine >> (halvings - 1)
    } else {
        polish(value, (fine >> halvings) << 1, halvings, inverse_root)
    };
    let is_past_half = value as u128 > u128::from(below) * u128::from(below + 1);
    Fixed::from_bits(i64::try_from(below + u64::from(is_past_half)).unwrap_or(i64::MAX))
}

/// A further Newton step, for roots of more than 52 bits.
#[cold]
fn polish(value: i128, root: u64, halvings: u32, inverse_root: u32) -> u64 {
    let square = u128::from(root) * u128::from(root);
    let residue = (value.wrapping_sub(square as i128) >> 46) as i64;
    root.wrapping_add_signed((residue * i64::from(inverse_root)) >> (49 - halvings))
}

/// The inverse square root, saturating. Correctly rounded for results below 2^21, which covers the
/// inverse root of every `Fixed`, and good to 54 bits above.
pub(super) fn inv_sqrt(value: i128) -> Fixed {
    if value <= 4 {
        return Fixed::limit(false);
    }
    let Normalised { mantissa, halvings, inverse_root } = normalise(value as u128);
    let square = long(inverse_root, inverse_root); // Q4.60
    let near_one = ((u128::from(mantissa) * u128::from(square)) >> 64) as i64;
    let residue = (((1 << 60) - near_one) >> 3) as i32;
    let correction = (i64::from(residue) * i64::from(inverse_root)) >> 26;
    let fine = (u64::from(inverse_root) << 32).wrapping_add_signed(correction); // Q2.62

    let shift = 62 - halvings;
    let (below, fraction) = (fine >> shift, fine & ((1 << shift) - 1));
    let past_half = (2 * fraction) as i64 - (1 << shift);
    // `fine` is within 2^9 of the truth. Nearer than that to a half, decide exactly: the root is
    // past `odd / 2` if `odd^2 * value < 2^130`, and so close that the low 128 bits show which.
    let is_past_half = if past_half.abs() > 1 << 10 {
        past_half > 0
    } else {
        let odd = i128::from(2 * below + 1);
        odd.wrapping_mul(odd).wrapping_mul(value) < 0
    };
    Fixed::from_bits((below + u64::from(is_past_half)) as i64)
}
