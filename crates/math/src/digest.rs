//! Hashes that are the same on every machine.

use core::hash::Hasher;

use twox_hash::XxHash64;

use crate::{FastF32, Fixed};

/// Bytes gathered before each call to the hasher, whose cost per call would otherwise dominate.
/// A microcontroller needs the stack more than the speed.
const BUFFER_SIZE: usize = if cfg!(microcontroller) { 32 } else { 256 };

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
pub struct Digest {
    hasher: XxHash64,
    buffer: [u8; BUFFER_SIZE],
    filled: usize,
}

impl Digest {
    /// A digest of nothing.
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
    };
}

macro_rules! hashed_words {
    ($($word:ty),*) => {$(
        impl Hashed for $word {
            #[inline]
            fn hash_into(&self, digest: &mut Digest) {
                digest.add_word(self.to_le_bytes());
            }
        }
    )*};
}

hashed_words!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64);

impl Hashed for bool {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&u8::from(*self));
    }
}

impl Hashed for Fixed {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.to_bits());
    }
}

impl Hashed for FastF32 {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}

impl<T: Hashed + ?Sized> Hashed for &T {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        T::hash_into(self, digest);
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
}

impl<T: Hashed, const N: usize> Hashed for [T; N] {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        self.iter().for_each(|item| item.hash_into(digest));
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
}

impl<A: Hashed, B: Hashed, C: Hashed> Hashed for (A, B, C) {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&self.0).add(&self.1).add(&self.2);
    }
}
