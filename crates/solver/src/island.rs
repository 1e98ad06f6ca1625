//! Finds islands by union-find: groups of bodies that constraints connect, which share a scale and
//! a number of substeps, and sleep together.

use instep_store::union_find;

use crate::refinement;
use crate::scalar::{Scalar, Word};
use crate::scratch::{BodyScratch, Links};
use crate::settings::Settings;
use crate::tuning::{COARSEST_BITS, FINEST_BITS, PEAK_BITS};

/// Where one awake body stands after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[doc(alias("IslandMember"))]
pub struct Member {
    /// The index of the body.
    pub body: u32,
    /// The index of the first awake body of its island. Contacts with points and unbroken joints
    /// connect islands, but not through a body that is static, asleep, or kinematic and still.
    pub island: u32,
    /// Whether every body of the island has rested for long enough.
    pub may_sleep: bool,
}

/// The islands that a step found. It borrows the step's scratch.
#[derive(Clone, Copy, Debug)]
pub struct Islands<'a, W> {
    pub(crate) slots: &'a [BodyScratch<W>],
}

impl<'a, W: Word> Islands<'a, W> {
    /// Every awake body, in the order they were listed.
    pub fn members(self) -> impl Iterator<Item = Member> + 'a {
        self.slots.iter().skip(1).map(move |slot| {
            let first = links(self.slots, slot.links.parent);
            Member { body: slot.links.body, island: first.body, may_sleep: !first.is_restless }
        })
    }
}

#[inline]
pub(crate) fn links<W: Word>(slots: &[BodyScratch<W>], slot: u32) -> Links {
    slots.get(slot as usize).map_or(BodyScratch::<W>::EMPTY.links, |slot| slot.links)
}

#[inline]
pub(crate) fn edit<W>(slots: &mut [BodyScratch<W>], slot: u32, change: impl FnOnce(&mut Links)) {
    if let Some(slot) = slots.get_mut(slot as usize) {
        change(&mut slot.links);
    }
}

impl<W> union_find::Node for BodyScratch<W> {
    #[inline]
    fn parent(&self) -> u32 {
        self.links.parent
    }

    #[inline]
    fn set_parent(&mut self, parent: u32) {
        self.links.parent = parent;
    }
}

/// Notes a constraint between two slots, which brings speeds under `2^peak` to the lanes.
#[inline]
pub(crate) fn connect<W: Word>(slots: &mut [BodyScratch<W>], [a, b]: [u32; 2], peak: i32) {
    edit(slots, a, |links| links.is_constrained = true);
    edit(slots, b, |links| links.is_constrained = true);
    edit(slots, a.max(b), |links| links.peak = links.peak.max(peak as i8));
    if a != 0 && b != 0 {
        union_find::union(slots, a, b);
    }
}

/// Fraction bits of the speeds of a constraint between two slots.
#[inline]
pub(crate) fn bits<R: Scalar>(slots: &[BodyScratch<R::Word>], [a, b]: [u32; 2]) -> u32 {
    if R::IS_FIXED { links(slots, a.max(b)).bits.into() } else { 0 }
}

/// The most fraction bits that leave room for speeds under `2^peak`, doubled some times.
#[inline]
pub(crate) fn speed_bits(peak: i32, doublings: u32) -> u32 {
    let bits = PEAK_BITS - peak.max(1) - doublings as i32;
    bits.clamp(COARSEST_BITS as i32, FINEST_BITS as i32) as u32
}

/// Sums over the substeps grow with their number, and [`PEAK_BITS`] allows for four. This many more bits
/// allow for `substeps`.
#[inline]
pub(crate) fn sum_doublings(substeps: u32) -> u32 {
    u32::BITS - (substeps.saturating_sub(1) / 4).leading_zeros()
}

/// Tells a slot's island of a [strain](refinement) with this exponent.
pub(crate) fn report_strain<W: Word>(slots: &mut [BodyScratch<W>], slot: u32, strain: i32) {
    let Links { parent, refinement, .. } = links(slots, slot);
    edit(slots, parent, |first| {
        first.wanted = first.wanted.max(refinement::wanted(refinement, strain))
    });
}

/// The same for the strain of a spring under a load.
pub(crate) fn report_load<W: Word>(slots: &mut [BodyScratch<W>], slot: u32, strain: i32) {
    if strain >= refinement::STEADY_STRAIN {
        report_strain(slots, slot, strain);
        edit(slots, links(slots, slot).parent, |first| first.is_loaded = true);
    }
}

/// Points every slot at the first of its island. Gives each island the finest refinement that any
/// of its bodies wants, and the finest scale that leaves room for its speeds. Returns the
/// refinements that have constraints, as bits.
pub(crate) fn settle<R: Scalar>(slots: &mut [BodyScratch<R::Word>], settings: &Settings<R>) -> u8 {
    let (count, ceiling, mut refinements) = (slots.len() as u32, settings.max_refinement(), 0);
    for slot in 1..count {
        let Links { parent, peak, refinement, .. } = links(slots, slot);
        let first = links(slots, parent).parent;
        edit(slots, slot, |links| links.parent = first);
        edit(slots, first, |links| {
            (links.peak, links.refinement) =
                (links.peak.max(peak), links.refinement.max(refinement));
        });
    }
    let doublings = sum_doublings(settings.substeps);
    for slot in 1..count {
        let Links { peak, refinement, is_constrained, .. } =
            links(slots, links(slots, slot).parent);
        let refinement = if is_constrained { refinement.min(ceiling) } else { 0 };
        // Each doubling of the substeps doubles those sums, and a gap over a substep, but not both.
        let bits = speed_bits(peak.into(), doublings + u32::from(refinement));
        edit(slots, slot, |links| {
            links.bits = bits as u8;
            (links.refinement, links.wanted) = (refinement, refinement.saturating_sub(1));
        });
        refinements |= u8::from(is_constrained) << (refinement % 8);
    }
    refinements
}
