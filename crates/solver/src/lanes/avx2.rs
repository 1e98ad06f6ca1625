//! AVX2 shuffles cheaply only within each half of a register, which the portable code ignores.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::x86::Avx2;
use fearless_simd::{i32x8, i64x4, kernel};

use super::wide::Instructions;
use crate::scalar::COEFFICIENT_BITS;

type Words = i32x8<Avx2>;
type Sums = (i64x4<Avx2>, i64x4<Avx2>);

impl Instructions for Avx2 {
    #[inline(always)]
    fn long_products(self, a: Words, b: Words) -> Sums {
        even_and_odd_products(self, a, b)
    }

    #[inline(always)]
    fn high_words(self, sums: Sums) -> Words {
        merged(self, sums)
    }

    #[inline(always)]
    fn transposed(self, [a, b, c, d, e, f, g, h]: [Words; 8]) -> [Words; 8] {
        let (a, e) = halves_swapped(self, a, e);
        let (b, f) = halves_swapped(self, b, f);
        let (c, g) = halves_swapped(self, c, g);
        let (d, h) = halves_swapped(self, d, h);
        let [a, b, c, d] = halves_transposed(self, [a, b, c, d]);
        let [e, f, g, h] = halves_transposed(self, [e, f, g, h]);
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn halves_transposed(self, rows: [Words; 4]) -> [Words; 4] {
        halves_transposed(self, rows)
    }
}

kernel!(
    #[inline(always)]
    fn even_and_odd_products(avx2: Avx2, a: Words, b: Words) -> Sums {
        let (a, b) = (a.into(), b.into());
        let odd =
            _mm256_mul_epi32(_mm256_shuffle_epi32::<0xf5>(a), _mm256_shuffle_epi32::<0xf5>(b));
        (_mm256_mul_epi32(a, b).simd_into(avx2), odd.simd_into(avx2))
    }
);

kernel!(
    #[inline(always)]
    fn merged(avx2: Avx2, sums: Sums) -> Words {
        let even = _mm256_srli_epi64::<{ COEFFICIENT_BITS as i32 }>(sums.0.into());
        let odd = _mm256_slli_epi64::<{ 32 - COEFFICIENT_BITS as i32 }>(sums.1.into());
        _mm256_blend_epi32::<0xaa>(even, odd).simd_into(avx2)
    }
);

kernel!(
    #[inline(always)]
    fn halves_swapped(avx2: Avx2, a: Words, b: Words) -> (Words, Words) {
        let (a, b) = (a.into(), b.into());
        let low = _mm256_permute2x128_si256::<0x20>(a, b);
        (low.simd_into(avx2), _mm256_permute2x128_si256::<0x31>(a, b).simd_into(avx2))
    }
);

kernel!(
    #[inline(always)]
    fn halves_transposed(avx2: Avx2, rows: [Words; 4]) -> [Words; 4] {
        let (a, b, c, d) = (rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into());
        let (p, q) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (r, s) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        [
            _mm256_unpacklo_epi64(p, r).simd_into(avx2),
            _mm256_unpackhi_epi64(p, r).simd_into(avx2),
            _mm256_unpacklo_epi64(q, s).simd_into(avx2),
            _mm256_unpackhi_epi64(q, s).simd_into(avx2),
        ]
    }
);
