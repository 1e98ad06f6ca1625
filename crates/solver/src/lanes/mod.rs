//! The arithmetic of the kernels, on one constraint or on eight at once.
//!
//! A lane holds one of two kinds of number. A *speed* is a velocity, a spin times a radius of
//! gyration, an impulse over a mass, or a gap over a substep. A *coefficient* is a pure number
//! under 16 in size. Floats hold both as they are. Integers give a coefficient
//! 27 fraction bits, and a speed as many as its island can afford.
//!
//! Every implementation gives each lane the same bits, bar the sign of a float's zero, which
//! [`Word::settled`] removes before anything is kept.
//!
//! `instep-soft` writes its kernels in these too. They are not public API.

#[cfg(all(lanes, any(target_arch = "x86", target_arch = "x86_64")))]
mod avx2;
mod pair;
mod single;
#[cfg(lanes)]
pub(crate) mod wide;

use core::ops::{Add, Mul, Neg, Sub};

pub use crate::dispatch::Kernel;
use crate::scalar::ONE;
pub use crate::scalar::{COEFFICIENT_BITS, Family, OneOf, Word};
use crate::scratch::{BodyScratch, Velocity};

pub(crate) use pair::{AngularJacobian, Pair};
pub use single::Single;

/// Constraints to a batch. Targets without vector registers pay for no padding.
pub const LANES: usize = if cfg!(lanes) { 8 } else { 1 };

/// One number for each constraint of a batch.
pub type Column<W> = [W; LANES];

/// A vector, padded to fill half a register where there are lanes.
pub type Triple<W> = [W; if cfg!(lanes) { 4 } else { 3 }];

/// Lanes of words. The product operator takes a coefficient on its right, and rounds.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    type Word: Word;
    /// Products added up before rounding.
    type Sum: Copy;
    /// What it takes to reach a column: the proof of an instruction set, or the number of a lane.
    type Access: Copy;

    fn splat(access: Self::Access, word: Self::Word) -> Self;
    /// The coefficient with these bits, in every lane.
    #[inline(always)]
    fn fraction(access: Self::Access, bits: i32) -> Self {
        Self::splat(access, Self::Word::from_fraction(bits))
    }
    fn load(access: Self::Access, column: &Column<Self::Word>) -> Self;
    fn store(self, access: Self::Access, column: &mut Column<Self::Word>);

    /// Reads one of the velocities of each lane's body.
    fn gather(
        access: Self::Access,
        bodies: &[BodyScratch<Self::Word>],
        slots: &Column<u32>,
        pick: impl Fn(&BodyScratch<Self::Word>) -> &Velocity<Self::Word>,
    ) -> [Self; 6];

    /// Writes the velocity of each lane's body.
    fn scatter(
        access: Self::Access,
        bodies: &mut [BodyScratch<Self::Word>],
        slots: &Column<u32>,
        velocity: [Self; 6],
    );

    /// Reads the vector at each lane's index.
    fn gather_triples(
        access: Self::Access,
        triples: &[Triple<Self::Word>],
        indices: &Column<u32>,
    ) -> [Self; 3];

    /// Adds `N` vectors of each lane to those at its `N` indices. Lanes may share an index: they take
    /// their turns in order, so floats round as they do one lane at a time.
    fn add_to_triples<const N: usize>(
        access: Self::Access,
        triples: &mut [Triple<Self::Word>],
        indices: &[Column<u32>; N],
        vectors: &[[Self; 3]; N],
    );

    /// The product with a [whole number](Word::from_whole), which is exact.
    fn times_whole(self, whole: Self) -> Self;
    /// `1 / sqrt(self)`, of a coefficient above 1/256.
    fn inverse_sqrt(self, access: Self::Access) -> Self;

    fn product(self, coefficient: Self) -> Self::Sum;
    fn add_product(self, coefficient: Self, sum: Self::Sum) -> Self::Sum;
    fn round(sum: Self::Sum) -> Self;

    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    /// The nearest value within `limit` of zero.
    #[inline(always)]
    fn clamp_abs(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }
    /// `then` in the lanes where `self < other`, and `otherwise` in the rest.
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;
    fn any_less(self, other: Self) -> bool;

    /// The unit vector along `(x, y)`, as coefficients. Zero gives zero.
    fn direction(access: Self::Access, x: Self, y: Self) -> [Self; 2];
}

/// Writes one lane of some columns.
#[inline(always)]
pub(crate) fn spread<W: Copy>(columns: &mut [Column<W>], lane: usize, words: &[W]) {
    for (column, &word) in columns.iter_mut().zip(words) {
        column[lane & (LANES - 1)] = word;
    }
}

/// What [`integer_direction`] needs beyond [`Lanes`].
trait IntegerLanes: Lanes<Word = i32> {
    fn shifted_left(self, bits: u32) -> Self;
    fn shifted_right(self, bits: u32) -> Self;
}

/// [`Lanes::direction`] without a division or a count of leading zeros, which lanes lack.
#[inline(always)]
fn integer_direction<L: IntegerLanes>(access: L::Access, mut x: L, mut y: L) -> [L; 2] {
    // Bring the larger component into [2^29, 2^30], then read both as coefficients: it is 1 to 2.
    let mut larger = x.abs().max(y.abs());
    for bits in [16, 8, 4, 2, 1] {
        let room = L::splat(access, 1 << (30 - bits));
        x = larger.if_less(room, x.shifted_left(bits), x);
        y = larger.if_less(room, y.shifted_left(bits), y);
        larger = larger.if_less(room, larger.shifted_left(bits), larger);
    }
    let (x, y) = (x.shifted_right(29 - COEFFICIENT_BITS), y.shifted_right(29 - COEFFICIENT_BITS));
    // The square is 1 to 8. From a line through 1 / sqrt, four Newton steps leave under 1e-7.
    let half_square = L::round(y.add_product(y, x.product(x))).shifted_right(1);
    let mut inverse = L::splat(access, ONE / 8 * 7) - half_square * L::splat(access, ONE / 50 * 7);
    for _ in 0..4 {
        inverse = inverse * (L::splat(access, ONE / 2 * 3) - half_square * inverse * inverse);
    }
    [x * inverse, y * inverse]
}

/// [`Lanes::inverse_sqrt`], likewise.
#[inline(always)]
fn integer_inverse_sqrt<L: IntegerLanes>(access: L::Access, mut x: L) -> L {
    // Bring it into [4, 16) by powers of four, each of which doubles the result.
    let mut scale = L::splat(access, 1);
    for bits in [4, 2, 1] {
        let room = L::splat(access, 1 << (31 - 2 * bits));
        scale = x.if_less(room, scale.shifted_left(bits), scale);
        x = x.if_less(room, x.shifted_left(2 * bits), x);
    }
    // A line is within 9% of it there, and three Newton steps leave under 1e-7.
    let half = x.shifted_right(1);
    let mut inverse = L::splat(access, ONE / 15 * 8) - x * L::splat(access, ONE / 105 * 2);
    for _ in 0..3 {
        inverse = inverse * (L::splat(access, ONE / 2 * 3) - half * inverse * inverse);
    }
    inverse.times_whole(scale)
}
