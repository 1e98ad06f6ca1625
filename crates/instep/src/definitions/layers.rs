//! Which colliders meet.

use instep_math::{Hashed, hashed_fields};

/// The collision layers that a collider is on, and those that it meets: a bit for each of 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Layers {
    /// The layers that it is on.
    pub member: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl Hashed for Layers {
    hashed_fields!(member, mask);
}

impl Layers {
    /// Whether a `mask` of layers chooses it. One of all layers chooses even what is on none.
    #[inline]
    pub(crate) fn is_chosen_by(self, mask: u32) -> bool {
        mask == u32::MAX || self.member & mask != 0
    }

    /// On the first layer, meeting all.
    pub const DEFAULT: Self = Self::new(1, u32::MAX);

    /// On the layers `member`, meeting those of `mask`.
    pub const fn new(member: u32, mask: u32) -> Self {
        Self { member, mask }
    }

    /// Whether each is on a layer that the other meets.
    pub const fn meets(self, other: Self) -> bool {
        self.member & other.mask != 0 && other.member & self.mask != 0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::DEFAULT
    }
}
