//! How an island chooses its substeps.
//!
//! An island doubles the least number of substeps some number of times, its *refinement*. In a
//! step, whatever could go wrong reports a *strain*: a measure of its error over the most that it
//! may be. Every such measure goes as `h²`, so a doubling quarters it. The next step is as much
//! finer as brings the worst strain under one, and one doubling coarser if that would leave it under
//! a half.
//!
//! The strain of a contact or a loop is of a load, which a stiffer spring throws off for a moment.
//! So after such a strain an island keeps its refinement for [a while](HOLDS_A_SECOND).

use instep_math::{Digest, Folded, Hashed, Real};

use crate::scratch::Links;
use crate::settings::Settings;
use crate::tuning::HOLDS_A_SECOND;

/// The exponent of the least strain at which an island keeps its refinement.
pub(crate) const STEADY_STRAIN: i32 = -3;

/// What a body remembers of its island's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Refinement {
    /// In the last step.
    pub(crate) used: u8,
    /// For the next.
    pub(crate) wanted: u8,
    /// Whether it would have wanted more than the ceiling.
    pub(crate) is_softened: bool,
    /// The steps that must pass before it wants less.
    pub(crate) hold: u8,
}

impl Refinement {
    pub(crate) const NONE: Self = Self { used: 0, wanted: 0, is_softened: false, hold: 0 };

    /// The choice that follows this one, given the first slot of its island at the end of a step.
    #[inline]
    pub(crate) fn next<R: Real>(self, island: Links, settings: &Settings<R>) -> Self {
        let (used, mut wanted) = (island.refinement, island.wanted);
        if used.max(wanted) == 0 {
            return Self::NONE;
        }
        let hold = match island.is_loaded {
            true => (settings.rate / HOLDS_A_SECOND).min(u8::MAX.into()) as u8,
            false => self.hold.saturating_sub(1),
        };
        if hold > 0 {
            wanted = wanted.max(used);
        }
        let ceiling = settings.max_refinement();
        Self { used, wanted: wanted.min(ceiling), is_softened: wanted > ceiling, hold }
    }

    /// `None` for most bodies, which then cost the hash nothing.
    fn word(self) -> Option<u32> {
        let word = u32::from_le_bytes([self.used, self.wanted, self.is_softened.into(), self.hold]);
        (word != 0).then_some(word)
    }
}

impl Hashed for Refinement {
    fn hash_into(&self, digest: &mut Digest) {
        self.word().inspect(|word| word.hash_into(digest));
    }

    #[inline]
    fn fold_into(&self, folded: &mut Folded) {
        self.word().inspect(|word| word.fold_into(folded));
    }
}

/// The refinement that is called for by a strain of this exponent, found at `refinement`.
#[inline]
pub(crate) fn wanted(refinement: u8, strain: i32) -> u8 {
    match strain {
        ..STEADY_STRAIN => refinement.saturating_sub(1),
        STEADY_STRAIN..0 => refinement,
        _ => refinement.saturating_add(1 + (strain / 2).min(8) as u8),
    }
}
