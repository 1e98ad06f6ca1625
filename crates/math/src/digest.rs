//! Hashes that are the same on every machine.

use core::hash::Hasher;

use twox_hash::XxHash64;

use crate::{FastF32, Fixed};

/// Bytes gathered before each call to the hasher, whose cost per call would otherwise dominate.
/// A microcontroller needs the stack more than the speed.
const BUFFER_SIZE: usize = if cfg!(microcontroller) { 32 } else { 256 };

/// The first two of XXH64's.
const PRIMES: [u64; 2] = [0x9e37_79b1_85eb_ca87, 0xc2b2_ae3d_27d4_eb4f];

/// XXH64, with seed 0, of the little-endian bytes of the values added. Not cryptographic.
///
/// ```
/// use instep_math::Digest;
///
/// let mut digest = Digest::new();
/// digest.add(&1_u32).add(&2_u32);
/// assert_eq!(digest.finish(), Digest::of(&[1_u32, 2]));
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Hasher", "xxhash"))]
pub struct Digest {
    hasher: XxHash64,
    buffer: [u8; BUFFER_SIZE],
    filled: usize,
}

impl Digest {
    /// A digest of nothing.
    #[cfg_attr(microcontroller, inline(never))]
    pub const fn new() -> Self {
        Self { hasher: XxHash64::with_seed(0), buffer: [0; BUFFER_SIZE], filled: 0 }
    }

    /// The hash of one value.
    pub fn of<T: Hashed + ?Sized>(value: &T) -> u64 {
        Self::new().add(value).finish()
    }

    /// Adds a value.
    #[inline]
    pub fn add<T: Hashed + ?Sized>(&mut self, value: &T) -> &mut Self {
        value.hash_into(self);
        self
    }

    /// A record's [fold](Folded) alone. Unlike [`of`](Self::of), it links no panic.
    #[doc(hidden)]
    pub fn checksum<T: Hashed + ?Sized>(record: &T) -> u64 {
        let Folded([a, b, c]) = *Folded::new().add(record);
        a ^ b.rotate_left(21) ^ c.rotate_left(42)
    }

    /// Adds bytes as they are, without their length.
    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.hasher.write(self.buffer.get(..self.filled).unwrap_or_default());
        self.hasher.write(bytes);
        self.filled = 0;
        self
    }

    /// The hash of everything added so far.
    pub fn finish(&self) -> u64 {
        let mut hasher = self.hasher.clone();
        hasher.write(self.buffer.get(..self.filled).unwrap_or_default());
        hasher.finish()
    }

    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    fn add_word<const N: usize>(&mut self, word: [u8; N]) {
        match self.buffer.get_mut(self.filled..).and_then(<[u8]>::first_chunk_mut) {
            Some(slot) => {
                *slot = word;
                self.filled += N;
            }
            None => _ = self.add_bytes(&word),
        }
    }
}

impl Default for Digest {
    fn default() -> Self {
        Self::new()
    }
}

/// A value that can be added to a [`Digest`], field by field.
///
/// `usize` is left out because its width varies. Floats hash by their bits, so -0 differs from 0.
pub trait Hashed {
    /// Adds this value to a digest.
    fn hash_into(&self, digest: &mut Digest);

    /// Mixes this value into a fold.
    #[doc(hidden)]
    #[inline]
    fn fold_into(&self, folded: &mut Folded) {
        folded.mix(Digest::of(self));
    }

    /// Mixes an array into a fold. Narrow integers share words.
    #[doc(hidden)]
    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_all<const N: usize>(items: &[Self; N], folded: &mut Folded)
    where
        Self: Sized,
    {
        for item in items {
            item.fold_into(folded);
        }
    }
}

/// Accumulators as in XXH64, which take words in turn so that none waits for another. The compiler would
/// put a fourth in a vector with the rest, where a product of 64 bits is slow.
///
/// They stay in registers, so for records of many small fields this is several times quicker than a
/// [`Digest`]. Add it to one at the end.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Folded([u64; 3]);

impl Folded {
    #[inline]
    #[expect(clippy::new_without_default, reason = "it is not public API")]
    pub const fn new() -> Self {
        Self([PRIMES[0], PRIMES[1], !PRIMES[0]])
    }

    #[inline(always)]
    pub fn add<T: Hashed + ?Sized>(&mut self, record: &T) -> &mut Self {
        record.fold_into(self);
        self
    }

    /// XXH64's own round, which is one to one in the word and in the accumulator.
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline(always))]
    fn mix(&mut self, word: u64) {
        let [a, b, c] = self.0;
        let sum = a.wrapping_add(word.wrapping_mul(PRIMES[1]));
        self.0 = [b, c, sum.rotate_left(31).wrapping_mul(PRIMES[0])];
    }
}

impl Hashed for Folded {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}

/// Writes the body of an `impl Hashed` for a struct. It does not compile unless every field is
/// either listed or skipped.
///
/// ```
/// use instep_math::{Digest, Hashed, hashed_fields};
///
/// struct Player {
///     health: u32,
///     alive: bool,
///     colour: u32,
/// }
///
/// impl Hashed for Player {
///     hashed_fields!(health, alive; skip colour);
/// }
///
/// let hash = |colour| Digest::of(&Player { health: 3, alive: true, colour });
/// assert_eq!(hash(1), hash(2));
/// ```
#[macro_export]
macro_rules! hashed_fields {
    ($($field:ident),* $(,)? $(; skip $($skipped:ident),* $(,)?)?) => {
        #[inline]
        fn hash_into(&self, digest: &mut $crate::Digest) {
            let Self { $($field,)* $($($skipped: _,)*)? } = self;
            $($crate::Hashed::hash_into($field, digest);)*
        }

        #[inline]
        fn fold_into(&self, folded: &mut $crate::Folded) {
            $($crate::Hashed::fold_into(&self.$field, folded);)*
        }
    };
}

/// Writes the body of an `impl Hashed` for a type that hashes as another value does.
#[doc(hidden)]
#[macro_export]
macro_rules! hashed_as {
    (|$this:ident| $value:expr) => {
        #[inline]
        fn hash_into(&self, digest: &mut $crate::Digest) {
            let $this = self;
            digest.add(&$value);
        }

        #[inline]
        fn fold_into(&self, folded: &mut $crate::Folded) {
            let $this = self;
            $crate::Hashed::fold_into(&$value, folded)
        }
    };
}

macro_rules! hashed_words {
    ($($word:ty),*) => {$(
        impl Hashed for $word {
            #[inline]
            fn hash_into(&self, digest: &mut Digest) {
                digest.add_word(self.to_le_bytes());
            }

            #[cfg_attr(not(microcontroller), inline(always))]
            fn fold_into(&self, folded: &mut Folded) {
                folded.mix(*self as u64)
            }

            #[cfg_attr(not(microcontroller), inline(always))]
            fn fold_all<const N: usize>(items: &[Self; N], folded: &mut Folded) {
                let append = |word: u64, item: &Self| {
                    word.rotate_left(Self::BITS) | *item as u64 & u64::MAX >> (u64::BITS - Self::BITS)
                };
                let words = items.chunks(size_of::<u64>() / size_of::<Self>());
                for items in words {
                    folded.mix(items.iter().fold(0, append));
                }
            }
        }
    )*};
}

hashed_words!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Hashed for u128 {
    hashed_as!(|wide| [*wide as u64, (*wide >> 64) as u64]);
}

impl Hashed for i128 {
    hashed_as!(|wide| wide.cast_unsigned());
}

impl Hashed for f32 {
    hashed_as!(|float| float.to_bits());
}

impl Hashed for f64 {
    hashed_as!(|float| float.to_bits());
}

impl Hashed for bool {
    hashed_as!(|flag| u8::from(*flag));
}

impl Hashed for Fixed {
    hashed_as!(|number| number.to_bits());
}

impl Hashed for FastF32 {
    hashed_as!(|number| number.0);
}

impl<T: Hashed + ?Sized> Hashed for &T {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        T::hash_into(self, digest);
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_into(&self, folded: &mut Folded) {
        T::fold_into(self, folded)
    }
}

impl<T: Hashed> Hashed for Option<T> {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.is_some());
        if let Some(value) = self {
            digest.add(value);
        }
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_into(&self, folded: &mut Folded) {
        folded.add(&self.is_some());
        if let Some(value) = self {
            folded.add(value);
        }
    }
}

impl<T: Hashed, const N: usize> Hashed for [T; N] {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        self.iter().for_each(|item| item.hash_into(digest));
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_into(&self, folded: &mut Folded) {
        T::fold_all(self, folded)
    }
}

/// The length as a `u64`, then the items.
impl<T: Hashed> Hashed for [T] {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&(self.len() as u64));
        self.iter().for_each(|item| item.hash_into(digest));
    }
}

/// The length as a `u64`, then the bytes.
impl Hashed for str {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&(self.len() as u64)).add_bytes(self.as_bytes());
    }
}

impl<A: Hashed, B: Hashed> Hashed for (A, B) {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.0).add(&self.1);
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_into(&self, folded: &mut Folded) {
        folded.add(&self.0).add(&self.1);
    }
}

impl<A: Hashed, B: Hashed, C: Hashed> Hashed for (A, B, C) {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.0).add(&self.1).add(&self.2);
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    fn fold_into(&self, folded: &mut Folded) {
        folded.add(&self.0).add(&self.1).add(&self.2);
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_records_within_two_flipped_bits_fold_alike() {
        const BITS: usize = 12 * 64;
        let folded = |flips: &[usize]| {
            let mut record = [0_i32; BITS / 32];
            flips.iter().for_each(|bit| record[bit / 32] ^= 1 << (bit % 32));
            Digest::of(Folded::new().add(&record))
        };
        let pairs = (0..BITS).flat_map(|a| (0..a).map(move |b| folded(&[a, b])));
        let all = pairs.chain((0..BITS).map(|bit| folded(&[bit]))).chain([folded(&[])]);
        assert_eq!(all.collect::<HashSet<_>>().len(), 1 + BITS + BITS * (BITS - 1) / 2);
    }
}
