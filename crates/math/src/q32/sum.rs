//! Sums of products that are rounded once, as in a dot or a cross product.
//!
//! Rounding keeps bits 32 to 95 of the sum. So a 32-bit chip need not form the top word of any product, and
//! can hold the sum in three registers. The bits are those of [`WideFixed`](super::WideFixed).

use core::ops::{Add, Sub};

use super::multiply::{long, signed_long};
use crate::Real;

/// `[a, b] - [c, d] + …` is `a b - c d + …` in the scalar `R`, summed from the left and rounded once.
macro_rules! sum_of_products {
    ([$a:expr, $b:expr] $($sign:tt [$c:expr, $d:expr])*) => {
        if const { $crate::q32::sum::Sum::IS_QUICKER && R::IS_FIXED } {
            ($crate::q32::sum::Sum::ZERO + [$a, $b] $($sign [$c, $d])*).round()
        } else {
            $crate::Wide::narrow($a.wide_mul($b) $($sign $c.wide_mul($d))*)
        }
    };
}

pub(crate) use sum_of_products;

/// `a b + c d`. Left to itself, a microcontroller's compiler inlines this for floats and not for `Fixed`.
#[cfg_attr(not(microcontroller), inline(always))]
pub(crate) fn sum_of_two<R: Real>(a: R, b: R, c: R, d: R) -> R {
    sum_of_products!([a, b] + [c, d])
}

/// `a b - c d`, likewise.
#[cfg_attr(not(microcontroller), inline(always))]
pub(crate) fn difference_of_two<R: Real>(a: R, b: R, c: R, d: R) -> R {
    sum_of_products!([a, b] - [c, d])
}

/// The low 96 bits of a Q64.64 number, plus half of the last place of a `Fixed`.
#[derive(Clone, Copy)]
pub(crate) struct Sum {
    low: u32,
    high: u64,
}

impl Sum {
    /// It cannot see an overflow.
    pub(crate) const IS_QUICKER: bool = cfg!(all(microcontroller, not(instep_trap_overflow)));
    pub(crate) const ZERO: Self = Self { low: 1 << 31, high: 0 };

    /// This takes a Cortex-M4 a dozen instructions.
    #[inline(always)]
    fn add_product(self, a: u64, b: u64) -> Self {
        let ([a_low, a_high], [b_low, b_high]) =
            ([a as u32, (a >> 32) as u32], [b as u32, (b >> 32) as u32]);
        let low = long(a_low, b_low) + u64::from(self.low);
        let middle = (self.high.wrapping_add(low >> 32))
            .wrapping_add(signed_long(a_high, b_low))
            .wrapping_add(signed_long(a_low, b_high));
        // A low word whose top bit is set was read as 2^32 too small.
        let top = (a_high.wrapping_mul(b_high.wrapping_add(b_low >> 31)))
            .wrapping_add((middle >> 32) as u32)
            .wrapping_add(b_high * (a_low >> 31));
        Self { low: low as u32, high: u64::from(top) << 32 | u64::from(middle as u32) }
    }

    /// `-1 - self`
    #[inline(always)]
    fn complement(self) -> Self {
        Self { low: !self.low, high: !self.high }
    }

    /// The nearest `Fixed`, with halves away from zero.
    #[inline(always)]
    pub(crate) fn round<R: Real>(self) -> R {
        R::from_bits64(if self.low == 0 { break_tie(self.high) } else { self.high })
    }
}

/// Takes a half that was rounded up to `bits` down instead, if it is negative.
#[cold]
#[inline(never)]
fn break_tie(bits: u64) -> u64 {
    bits.wrapping_sub(bits.wrapping_sub(1) >> 63)
}

impl<R: Real> Add<[R; 2]> for Sum {
    type Output = Self;
    #[inline(always)]
    fn add(self, [a, b]: [R; 2]) -> Self {
        self.add_product(a.to_bits64(), b.to_bits64())
    }
}

impl<R: Real> Sub<[R; 2]> for Sum {
    type Output = Self;
    #[inline(always)]
    fn sub(self, factors: [R; 2]) -> Self {
        self.complement().add(factors).complement()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fixed, Rng, WideFixed};

    #[test]
    fn three_words_round_as_four_do() {
        let mut rng = Rng::new(1);
        // Powers of two make halves.
        let mut draw = || {
            Fixed::from_bits(match rng.below(8) {
                0 => [i64::MIN, i64::MAX, -1, 0][rng.below(4) as usize],
                1..4 => ((rng.next_u64() as i64 >> 62) | 1) << rng.below(40),
                _ => rng.next_u64() as i64 >> rng.below(64),
            })
        };
        for _ in 0..300_000 {
            let factors @ [first, second, third] = [(); 3].map(|()| [draw(), draw()]);
            let [p, q, r] = factors.map(|[a, b]| a.wide_mul(b).to_bits());
            let narrow = |bits| WideFixed::from_bits(bits).wrapping_narrow();
            assert_eq!((Sum::ZERO + first).round::<Fixed>(), narrow(p), "{factors:?}");
            let sum: Fixed = (Sum::ZERO + first - second + third).round();
            assert_eq!(sum, narrow(p.wrapping_sub(q).wrapping_add(r)), "{factors:?}");
        }
    }
}
