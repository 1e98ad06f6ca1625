//! One lane at a time: the only width on a microcontroller, and the reference for the others.

use core::ops::{Add, Mul, Neg, Sub};

use super::{Column, IntegerLanes, LANES, Lanes, Triple, integer_direction, integer_inverse_sqrt};
use crate::scalar::Word;
use crate::scratch::{BodyScratch, Velocity};

#[derive(Clone, Copy)]
pub struct Single<W>(pub(crate) W);

impl<W: Word> Single<W> {
    #[inline(always)]
    pub(crate) fn larger(self, other: W) -> W {
        self.max(Self(other)).0
    }
}

impl<W: Word> Add for Single<W> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.plus(other.0))
    }
}

impl<W: Word> Sub for Single<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.minus(other.0))
    }
}

impl<W: Word> Neg for Single<W> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(W::ZERO) - self
    }
}

impl<W: Word> Mul for Single<W> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, coefficient: Self) -> Self {
        Self::round(self.product(coefficient))
    }
}

impl<W: Word> Lanes for Single<W> {
    type Word = W;
    type Sum = W::Sum;
    type Access = usize;

    #[inline(always)]
    fn splat(_: usize, word: W) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn load(lane: usize, column: &Column<W>) -> Self {
        Self(column[lane & (LANES - 1)])
    }

    #[inline(always)]
    fn store(self, lane: usize, column: &mut Column<W>) {
        column[lane & (LANES - 1)] = self.0;
    }

    #[inline(always)]
    fn gather(
        lane: usize,
        bodies: &[BodyScratch<W>],
        slots: &Column<u32>,
        pick: impl Fn(&BodyScratch<W>) -> &Velocity<W>,
    ) -> [Self; 6] {
        let Some(body) = bodies.get(slots[lane & (LANES - 1)] as usize) else {
            return [Self(W::ZERO); 6];
        };
        let [x, y, z, p, q, r, ..] = *pick(body);
        [Self(x), Self(y), Self(z), Self(p), Self(q), Self(r)]
    }

    #[inline(always)]
    fn scatter(lane: usize, bodies: &mut [BodyScratch<W>], slots: &Column<u32>, new: [Self; 6]) {
        if let Some(body) = bodies.get_mut(slots[lane & (LANES - 1)] as usize) {
            for (word, new) in body.velocity.iter_mut().zip(new) {
                *word = new.0;
            }
        }
    }

    #[inline(always)]
    fn gather_triples(lane: usize, triples: &[Triple<W>], indices: &Column<u32>) -> [Self; 3] {
        match triples.get(indices[lane & (LANES - 1)] as usize) {
            Some(&[x, y, z, ..]) => [Self(x), Self(y), Self(z)],
            None => [Self(W::ZERO); 3],
        }
    }

    #[inline(always)]
    fn add_to_triples<const N: usize>(
        lane: usize,
        triples: &mut [Triple<W>],
        indices: &[Column<u32>; N],
        vectors: &[[Self; 3]; N],
    ) {
        for (indices, vector) in indices.iter().zip(vectors) {
            if let Some(triple) = triples.get_mut(indices[lane & (LANES - 1)] as usize) {
                for (word, term) in triple.iter_mut().zip(vector) {
                    *word = word.plus(term.0);
                }
            }
        }
    }

    #[inline(always)]
    fn times_whole(self, whole: Self) -> Self {
        Self(self.0.times_whole(whole.0))
    }

    #[inline(always)]
    fn inverse_sqrt(self, _: usize) -> Self {
        Self(self.0.inverse_sqrt())
    }

    #[inline(always)]
    fn product(self, coefficient: Self) -> W::Sum {
        self.0.product(coefficient.0)
    }

    #[inline(always)]
    fn add_product(self, coefficient: Self, sum: W::Sum) -> W::Sum {
        self.0.add_product(coefficient.0, sum)
    }

    #[inline(always)]
    fn round(sum: W::Sum) -> Self {
        Self(W::round(sum))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.if_less(other, self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.if_less(self, self, other)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.magnitude())
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self.0 < other.0 { then } else { otherwise }
    }

    #[inline(always)]
    fn any_less(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn direction(_: usize, x: Self, y: Self) -> [Self; 2] {
        let [x, y] = W::direction(x.0, y.0);
        [Self(x), Self(y)]
    }
}

impl IntegerLanes for Single<i32> {
    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}

impl Single<i32> {
    pub(crate) fn unit(x: i32, y: i32) -> [i32; 2] {
        let [x, y] = integer_direction(0, Self(x), Self(y));
        [x.0, y.0]
    }

    pub(crate) fn inverse_root(x: i32) -> i32 {
        integer_inverse_sqrt(0, Self(x)).0
    }
}
