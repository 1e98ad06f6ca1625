//! The names of things in a world. Their order is the order of everything that a world does.

use core::fmt;

use instep_math::{Hashed, hashed_as};

/// The largest index that a body, joint or character may have.
pub const MAX_INDEX: u32 = (1 << INDEX_BITS) - 1;

const INDEX_BITS: u32 = 20;
const GENERATION_BITS: u32 = 24;
const ORDINAL_BITS: u32 = 20;
pub(crate) const MAX_GENERATION: u32 = (1 << GENERATION_BITS) - 1;
pub(crate) const MAX_ORDINAL: u32 = (1 << ORDINAL_BITS) - 1;

/// What the ids that consist of an index and a generation have in common.
pub(crate) trait SlotId: Copy {
    fn new(index: u32, generation: u32) -> Self;
    fn parts(self) -> (u32, u32);
}

macro_rules! slot_id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// An id is an index, which is reused, and a generation, which tells an object from those
        /// that had its index before. Generations wrap after 16,777,216 reuses of one index.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            index: u32,
            generation: u32,
        }

        impl $name {
            /// The index, which no other living object of this kind has.
            pub const fn index(self) -> u32 {
                self.index
            }

            /// How many objects had this index before.
            pub const fn generation(self) -> u32 {
                self.generation
            }

            /// The whole id as an integer. For the first object at an index, it is that index.
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.index as u64
            }

            /// The inverse of [`to_bits`](Self::to_bits). Other integers give ids that name nothing.
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl SlotId for $name {
            fn new(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }

        impl instep_math::Hashed for $name {
            instep_math::hashed_as!(|id| id.to_bits());
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(formatter, concat!($noun, " {}"), self.index)?;
                match self.generation {
                    0 => Ok(()),
                    generation => write!(formatter, " (generation {generation})"),
                }
            }
        }
    };
}

slot_id!(
    /// Names a body.
    BodyId,
    "body"
);
slot_id!(
    /// Names a joint.
    JointId,
    "joint"
);

/// Names a collider: its body, and its place among that body's colliders.
// Packed with the body's index on top, so that sorting pairs compares plain integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColliderId(u64);

impl BodyId {
    /// The id of this body's collider with this ordinal. A body's colliders count from 0 in the
    /// order that they were added, and an ordinal is never reused.
    pub const fn collider(self, ordinal: u32) -> ColliderId {
        // No collider is given the largest ordinal, so what cannot be packed names nothing.
        if self.index > MAX_INDEX || self.generation > MAX_GENERATION || ordinal > MAX_ORDINAL {
            return ColliderId(u64::MAX);
        }
        let body = (self.index as u64) << GENERATION_BITS | self.generation as u64;
        ColliderId(body << ORDINAL_BITS | ordinal as u64)
    }
}

impl ColliderId {
    /// The body that carries the collider.
    #[inline]
    pub const fn body(self) -> BodyId {
        let body = self.0 >> ORDINAL_BITS;
        BodyId { index: (body >> GENERATION_BITS) as u32, generation: body as u32 & MAX_GENERATION }
    }

    /// How many colliders were added to the body before this one.
    pub const fn ordinal(self) -> u32 {
        self.0 as u32 & MAX_ORDINAL
    }

    /// The id as an integer.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Hashed for ColliderId {
    hashed_as!(|id| id.0);
}

impl fmt::Debug for ColliderId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("ColliderId").field(&self.body()).field(&self.ordinal()).finish()
    }
}

impl fmt::Display for ColliderId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "collider {} of {}", self.ordinal(), self.body())
    }
}
