//! Seeded random numbers.

use crate::{Hashed, Quat, Real, Vec2, Vec3, hashed_fields};

/// A seeded generator (SplitMix64) whose output will never change. Not cryptographic.
///
/// It is `Copy`, so it can be saved and rolled back with the rest of a game's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// A generator. Every seed is good, zero included.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = self.state;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// 32 random bits.
    #[inline]
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// An integer in `0..bound`, with a bias under 2^-32. A bound of zero gives zero.
    #[inline]
    pub const fn below(&mut self, bound: u32) -> u32 {
        ((self.next_u64() as u128 * bound as u128) >> 64) as u32
    }

    /// A multiple of 2^-24 from 0 to just under 1: the same number in every scalar.
    #[inline]
    pub fn unit<R: Real>(&mut self) -> R {
        R::from_int((self.next_u64() >> 40) as i32).scale_pow2(-24)
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn range<R: Real>(&mut self, low: R, high: R) -> R {
        low.lerp(high, self.unit())
    }

    /// A point in the cube that reaches `reach` each way from the origin.
    pub fn in_cube<R: Real>(&mut self, reach: R) -> Vec3<R> {
        Vec3::splat(reach).map(|reach| self.range(-reach, reach))
    }

    /// A unit vector, uniform over the sphere.
    pub fn direction<R: Real>(&mut self) -> Vec3<R> {
        let height = self.range(R::NEG_ONE, R::ONE);
        self.on_circle((R::ONE - height) * (R::ONE + height)).extend(height)
    }

    /// A rotation, uniform over all rotations.
    pub fn rotation<R: Real>(&mut self) -> Quat<R> {
        let share: R = self.unit();
        let (first, second) = (self.on_circle(share), self.on_circle(R::ONE - share));
        Quat::new(first.x, first.y, second.x, second.y)
    }

    fn on_circle<R: Real>(&mut self, radius_squared: R) -> Vec2<R> {
        Vec2::from_angle(self.range(-R::PI, R::PI)) * radius_squared.sqrt()
    }
}

impl Hashed for Rng {
    hashed_fields!(state);
}
