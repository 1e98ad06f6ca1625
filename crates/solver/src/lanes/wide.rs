//! Eight lanes at a time: one register with AVX2, two of 128 bits elsewhere.

use core::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4, f64x8, i32x4, i32x8, i64x4};

use super::{Column, IntegerLanes, Lanes, Triple, integer_direction, integer_inverse_sqrt};
use crate::scalar::{COEFFICIENT_BITS, HALF_UNIT, Word};
use crate::scratch::{BodyScratch, Velocity};

/// The few operations that an instruction set may do better than the portable way.
pub(crate) trait Instructions: Simd {
    /// Whole products, in whatever order [`Self::high_words`] undoes.
    #[inline(always)]
    fn long_products(self, a: i32x8<Self>, b: i32x8<Self>) -> (i64x4<Self>, i64x4<Self>) {
        self.widening_mul_i32x8(a, b)
    }

    /// Each sum without its lowest [`COEFFICIENT_BITS`].
    #[inline(always)]
    fn high_words(self, (low, high): (i64x4<Self>, i64x4<Self>)) -> i32x8<Self> {
        self.narrow_i64x4(low >> COEFFICIENT_BITS, high >> COEFFICIENT_BITS)
    }

    #[inline(always)]
    fn transposed(self, rows: [i32x8<Self>; 8]) -> [i32x8<Self>; 8] {
        riffled(riffled(riffled(rows)))
    }

    /// Transposes the low halves of four rows, and their high halves.
    #[inline(always)]
    fn halves_transposed(self, rows: [i32x8<Self>; 4]) -> [i32x8<Self>; 4] {
        halves_riffled(rows)
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Instructions for fearless_simd::x86::Sse2 {}
#[cfg(target_arch = "aarch64")]
impl Instructions for fearless_simd::aarch64::Neon {}
#[cfg(target_arch = "wasm32")]
impl Instructions for fearless_simd::wasm32::WasmSimd128 {}

/// Three of these transpose eight rows of eight.
#[inline(always)]
fn riffled<S: Simd, V: SimdBase<S>>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 8] {
    let (p, q, r, s) = (a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h));
    [p.0, p.1, q.0, q.1, r.0, r.1, s.0, s.1]
}

/// [`Instructions::halves_transposed`], the portable way.
#[inline(always)]
fn halves_riffled<S: Simd, V: SimdSplit<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    #[inline(always)]
    fn riffled<S: Simd, V: SimdBase<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
        let (p, q) = (a.interleave(c), b.interleave(d));
        [p.0, p.1, q.0, q.1]
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let [p, q, r, s] = riffled(riffled([a.0, b.0, c.0, d.0]));
    let [t, u, v, w] = riffled(riffled([a.1, b.1, c.1, d.1]));
    [p.combine(t), q.combine(u), r.combine(v), s.combine(w)]
}

#[derive(Clone, Copy)]
pub(crate) struct Wide<V>(V);

/// A word of which there are lanes.
pub(crate) trait Widens: Word {
    type Lanes<S: Instructions>: Lanes<Word = Self, Access = S>;
}

/// Implements [`Lanes`] for one vector type, around the items that differ between types.
macro_rules! wide_lanes {
    ($vector:ident, $half:ident of $word:ty { $($items:item)* }) => {
        impl Widens for $word {
            type Lanes<S: Instructions> = Wide<$vector<S>>;
        }

        impl<S: Instructions> Add for Wide<$vector<S>> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl<S: Instructions> Sub for Wide<$vector<S>> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl<S: Instructions> Neg for Wide<$vector<S>> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl<S: Instructions> Mul for Wide<$vector<S>> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, coefficient: Self) -> Self {
                Self::round(self.product(coefficient))
            }
        }

        impl<S: Instructions> Lanes for Wide<$vector<S>> {
            type Word = $word;
            type Access = S;

            #[inline(always)]
            fn splat(simd: S, word: $word) -> Self {
                Self($vector::splat(simd, word))
            }

            #[inline(always)]
            fn load(simd: S, column: &Column<$word>) -> Self {
                Self($vector::load_array_ref(simd, column))
            }

            #[inline(always)]
            fn store(self, _: S, column: &mut Column<$word>) {
                self.0.store_array(column);
            }

            #[inline(always)]
            fn gather(
                simd: S,
                bodies: &[BodyScratch<$word>],
                slots: &Column<u32>,
                pick: impl Fn(&BodyScratch<$word>) -> &Velocity<$word>,
            ) -> [Self; 6] {
                let mut rows = [$vector::splat(simd, 0 as $word); 8];
                for (row, &slot) in rows.iter_mut().zip(slots) {
                    let body = bodies.get(slot as usize).unwrap_or(&BodyScratch::EMPTY);
                    *row = $vector::load_array_ref(simd, pick(body));
                }
                let [x, y, z, p, q, r, ..] = Self::transposed(simd, rows);
                [Self(x), Self(y), Self(z), Self(p), Self(q), Self(r)]
            }

            #[inline(always)]
            fn scatter(
                simd: S,
                bodies: &mut [BodyScratch<$word>],
                slots: &Column<u32>,
                [x, y, z, p, q, r]: [Self; 6],
            ) {
                let zero = $vector::splat(simd, 0 as $word);
                let rows = Self::transposed(simd, [x.0, y.0, z.0, p.0, q.0, r.0, zero, zero]);
                for (row, &slot) in rows.iter().zip(slots) {
                    if let Some(body) = bodies.get_mut(slot as usize) {
                        row.store_array(&mut body.velocity);
                    }
                }
            }

            #[inline(always)]
            fn gather_triples(simd: S, triples: &[Triple<$word>], indices: &Column<u32>) -> [Self; 3] {
                let mut halves = [$half::splat(simd, 0 as $word); 8];
                for (half, &index) in halves.iter_mut().zip(indices) {
                    let triple = triples.get(index as usize).unwrap_or(&[0 as $word; 4]);
                    *half = $half::load_array_ref(simd, triple);
                }
                let [a, b, c, d, e, f, g, h] = halves;
                let rows = [a.combine(e), b.combine(f), c.combine(g), d.combine(h)];
                let [x, y, z, _] = Self::halves_transposed(simd, rows);
                [Self(x), Self(y), Self(z)]
            }

            #[inline(always)]
            fn add_to_triples<const N: usize>(
                simd: S,
                triples: &mut [Triple<$word>],
                indices: &[Column<u32>; N],
                vectors: &[[Self; 3]; N],
            ) {
                let zero = $vector::splat(simd, 0 as $word);
                let mut terms = [[zero.split().0; 8]; N];
                for (terms, &[x, y, z]) in terms.iter_mut().zip(vectors) {
                    let [a, b, c, d] = Self::halves_transposed(simd, [x.0, y.0, z.0, zero]);
                    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
                    *terms = [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1];
                }
                for lane in 0..8 {
                    for (indices, terms) in indices.iter().zip(&terms) {
                        if let Some(triple) = triples.get_mut(indices[lane] as usize) {
                            ($half::load_array_ref(simd, triple) + terms[lane]).store_array(triple);
                        }
                    }
                }
            }

            #[inline(always)]
            fn times_whole(self, whole: Self) -> Self {
                Self(self.0 * whole.0)
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }

            #[inline(always)]
            fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
                Self(self.0.simd_lt(other.0).select(then.0, otherwise.0))
            }

            #[inline(always)]
            fn any_less(self, other: Self) -> bool {
                self.0.simd_lt(other.0).any_true()
            }

            $($items)*
        }
    };
}

macro_rules! float_lanes {
    ($vector:ident, $half:ident of $word:ty) => {
        wide_lanes!($vector, $half of $word {
            type Sum = Self;

            #[inline(always)]
            fn inverse_sqrt(self, simd: S) -> Self {
                Self($vector::splat(simd, 1.0) / self.0.sqrt())
            }

            #[inline(always)]
            fn product(self, coefficient: Self) -> Self {
                Self(self.0 * coefficient.0)
            }

            #[inline(always)]
            fn add_product(self, coefficient: Self, sum: Self) -> Self {
                Self(sum.0 + self.0 * coefficient.0)
            }

            #[inline(always)]
            fn round(sum: Self) -> Self {
                sum
            }

            #[inline(always)]
            fn direction(_: S, Self(x): Self, Self(y): Self) -> [Self; 2] {
                let length = (x * x + y * y + <$word>::MIN_POSITIVE).sqrt();
                [Self(x / length), Self(y / length)]
            }
        });
    };
}

float_lanes!(f32x8, f32x4 of f32);
float_lanes!(f64x8, f64x4 of f64);

wide_lanes!(i32x8, i32x4 of i32 {
    type Sum = (i64x4<S>, i64x4<S>);

    #[inline(always)]
    fn inverse_sqrt(self, simd: S) -> Self {
        integer_inverse_sqrt(simd, self)
    }

    #[inline(always)]
    fn product(self, coefficient: Self) -> Self::Sum {
        self.0.simd.long_products(self.0, coefficient.0)
    }

    #[inline(always)]
    fn add_product(self, coefficient: Self, sum: Self::Sum) -> Self::Sum {
        let product = self.product(coefficient);
        (sum.0 + product.0, sum.1 + product.1)
    }

    #[inline(always)]
    fn round(sum: Self::Sum) -> Self {
        Self(sum.0.simd.high_words((sum.0 + HALF_UNIT, sum.1 + HALF_UNIT)))
    }

    #[inline(always)]
    fn direction(simd: S, x: Self, y: Self) -> [Self; 2] {
        integer_direction(simd, x, y)
    }
});

impl<S: Instructions> IntegerLanes for Wide<i32x8<S>> {
    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}

impl<S: Instructions> Wide<i32x8<S>> {
    #[inline(always)]
    fn transposed(simd: S, rows: [i32x8<S>; 8]) -> [i32x8<S>; 8] {
        simd.transposed(rows)
    }

    #[inline(always)]
    fn halves_transposed(simd: S, rows: [i32x8<S>; 4]) -> [i32x8<S>; 4] {
        simd.halves_transposed(rows)
    }
}

impl<S: Instructions> Wide<f32x8<S>> {
    #[inline(always)]
    fn transposed(simd: S, mut rows: [f32x8<S>; 8]) -> [f32x8<S>; 8] {
        let mut bits = [i32x8::splat(simd, 0); 8];
        for (bits, row) in bits.iter_mut().zip(&rows) {
            *bits = row.bitcast();
        }
        for (row, bits) in rows.iter_mut().zip(&simd.transposed(bits)) {
            *row = bits.bitcast();
        }
        rows
    }

    #[inline(always)]
    fn halves_transposed(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
        let [a, b, c, d] =
            simd.halves_transposed([a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]);
        [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
    }
}

impl<S: Instructions> Wide<f64x8<S>> {
    #[inline(always)]
    fn transposed(_: S, rows: [f64x8<S>; 8]) -> [f64x8<S>; 8] {
        riffled(riffled(riffled(rows)))
    }

    #[inline(always)]
    fn halves_transposed(_: S, rows: [f64x8<S>; 4]) -> [f64x8<S>; 4] {
        halves_riffled(rows)
    }
}
