//! Full-width integer products, which are most of what fixed point costs on a small chip.

/// Armv6-M has only a 32-bit product, and the compiler's routines for wider ones are general and
/// slow. It is the one Arm target without atomic exchange, which is how stable Rust can name it.
const LACKS_LONG_MULTIPLY: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "ptr")));

/// 32 bits by 32, unsigned.
#[inline(always)]
pub(super) fn long(a: u32, b: u32) -> u64 {
    if LACKS_LONG_MULTIPLY { long_by_halves(a, b) } else { u64::from(a) * u64::from(b) }
}

/// 32 bits by 32, in two's complement.
#[inline(always)]
pub(super) fn signed_long(a: u32, b: u32) -> u64 {
    let (a, b) = (a as i32, b as i32);
    if LACKS_LONG_MULTIPLY { signed_by_halves(a, b) } else { i64::from(a) * i64::from(b) }
        .cast_unsigned()
}

/// 64 bits by 64, signed. A microcontroller keeps one copy, as each takes 60 bytes or more.
#[cfg_attr(microcontroller, inline(never))]
#[cfg_attr(not(microcontroller), inline(always))]
pub(super) fn wide(a: i64, b: i64) -> i128 {
    if LACKS_LONG_MULTIPLY { wide_by_words(a, b) } else { i128::from(a).wrapping_mul(b.into()) }
}

#[inline(always)]
fn long_by_halves(a: u32, b: u32) -> u64 {
    let ([a_low, a_high], [b_low, b_high]) = ([a & 0xFFFF, a >> 16], [b & 0xFFFF, b >> 16]);
    let outer = u64::from(a_high * b_high) << 32 | u64::from(a_low * b_low);
    outer + (u64::from(a_low * b_high) << 16) + (u64::from(a_high * b_low) << 16)
}

#[inline(always)]
fn signed_by_halves(a: i32, b: i32) -> i64 {
    let ([a_low, a_high], [b_low, b_high]) = ([a & 0xFFFF, a >> 16], [b & 0xFFFF, b >> 16]);
    let outer = i64::from(a_high * b_high) << 32 | i64::from(a_low as u32 * b_low as u32);
    outer + (i64::from(a_low * b_high) << 16) + (i64::from(a_high * b_low) << 16)
}

#[inline(always)]
fn wide_by_words(a: i64, b: i64) -> i128 {
    let (a_low, a_high, b_low, b_high) = (a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32);
    let low = long_by_halves(a_low, b_low);
    let first = long_by_halves(a_low, b_high) + (low >> 32);
    let second = long_by_halves(a_high, b_low) + u64::from(first as u32);
    let unsigned = long_by_halves(a_high, b_high) + (first >> 32) + (second >> 32);
    // A negative factor was read as 2^64 too large.
    let high = (unsigned as i64).wrapping_sub(b & (a >> 63)).wrapping_sub(a & (b >> 63));
    i128::from(high) << 64 | i128::from(second << 32 | u64::from(low as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn products_by_parts_match_the_compiler() {
        let mut rng = Rng::new(1);
        let random = (0..300).map(|_| rng.next_u64() as i64 >> rng.below(64));
        let values: Vec<i64> = random.chain([i64::MIN, i64::MAX, -1, 0, 0xFFFF_FFFF]).collect();
        for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let (a_low, b_low) = (a as i32, b as i32);
            assert_eq!(signed_by_halves(a_low, b_low), i64::from(a_low) * i64::from(b_low));
            assert_eq!(wide_by_words(a, b), i128::from(a) * i128::from(b));
        }
    }
}
