//! Contacts as the edges of a graph of bodies: how each joins and colours its island before the substeps,
//! and what it tells that afterwards.

use super::{Contact, MAX_POINTS};
use crate::body::{Body, MassRatios};
use crate::colour::{self, Layout};
use crate::context::pair;
use crate::island::{self, edit, links};
use crate::refinement;
use crate::scalar::{Scalar, Word};
use crate::scratch::{BodyScratch, Links};
use crate::settings::Clock;
use crate::tuning::{LINKED_PEAK, MAX_FALL_EXPONENT, MAX_SAG_EXPONENT};

/// The group of a contact that has nothing to do, and of one that touches a link.
const IDLE: u8 = u8::MAX;
pub(crate) const LINKED: u8 = IDLE - 1;

/// A contact as the graph of constraints sees it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) slots: [u32; 2],
    /// Whether a contact can move each of the bodies.
    moves: [bool; 2],
    /// No speed that it brings to the lanes reaches two to this power.
    peak: i16,
    /// [`IDLE`], [`LINKED`], or else its class until it is coloured.
    pub(super) group: u8,
}

impl Edge {
    pub(super) const IDLE: Self = Self { slots: [0; 2], moves: [false; 2], peak: 0, group: IDLE };

    /// `None` for a contact without points, or without a body to move.
    #[inline(always)]
    pub(super) fn of<R: Scalar>(
        contact: &Contact<R>,
        (bodies, slots): (&[Body<R>], &[BodyScratch<R::Word>]),
        clock: &Clock<R>,
        has_links: bool,
    ) -> Option<Self> {
        let [a, b] = pair(bodies, contact.bodies()).filter(|_| contact.point_count() > 0)?;
        let (ends, moves) =
            ([a.slot.0, b.slot.0], [a.is_movable_in_step(), b.is_movable_in_step()]);
        (moves != [false; 2]).then_some(())?;
        let mut peak = if R::IS_FIXED { contact.peak_exponent(clock) } else { 0 };
        let mut group = (MAX_POINTS - contact.point_count()) as u8;
        if has_links
            && let is_link @ ([true, _] | [_, true]) = ends.map(|slot| links(slots, slot).is_link)
        {
            // Only what it gives a free body reaches the lanes.
            let free = if is_link == [true; 2] {
                R::ZERO
            } else {
                MassRatios::in_step([a, b]).each[usize::from(is_link[0])]
            };
            let least = if free > R::ZERO { LINKED_PEAK } else { 0 };
            (peak, group) = (least.max(peak + free.exponent().clamp(-64, -1) + 1), LINKED);
        }
        Some(Self { slots: ends, moves, peak: peak as i16, group })
    }

    /// Joins its bodies' islands, colours it, and counts it in the `layout`.
    ///
    /// `fall` is the exponent of `g h²`, for the longest substep `h`.
    #[inline(always)]
    pub(super) fn add_to_graph<W: Word>(
        &mut self,
        fall: i32,
        slots: &mut [BodyScratch<W>],
        layout: &mut Layout,
    ) {
        if self.group == IDLE {
            return;
        }
        island::connect(slots, self.slots, self.peak.into());
        if self.group == LINKED {
            return;
        }
        let [a, b] = self.slots.map(|slot| links(slots, slot));
        let strain = fall - i32::from(a.size.min(b.size)) - MAX_FALL_EXPONENT;
        if strain >= 0 && a.size.max(b.size) < i8::MAX {
            let wanted = refinement::wanted(0, strain);
            edit(slots, self.slots[0], |links| links.refinement = links.refinement.max(wanted));
        }
        let taken = |links: Links, moves| if moves { links.colours } else { 0 };
        let (group, colour) =
            colour::assign(taken(a, self.moves[0]) | taken(b, self.moves[1]), self.group.into());
        for slot in self.slots {
            edit(slots, slot, |links| links.colours |= colour);
        }
        self.group = group;
        layout.take(group);
    }
}

/// What a step has left a contact with that its island must know, in a byte. The lowest bit says that it is a
/// conveyor, which keeps the island awake. The rest are the exponent of the [strain](refinement) of its
/// overlap, which may call for a finer step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome(i8);

impl Outcome {
    pub(super) const EMPTY: Self = Self(0);

    /// `sag` gives the overlap that its load would cause, over the length of a substep. A finer step does
    /// nothing for an overlap with any other cause.
    #[inline]
    pub(crate) fn of<R: Scalar>(
        contact: &Contact<R>,
        [a, b]: [u32; 2],
        slots: &[BodyScratch<R::Word>],
        clock: &Clock<R>,
        sag: impl FnOnce() -> R,
    ) -> Self {
        let size = links(slots, a).size.min(links(slots, b).size);
        let allowed = i32::from(size) + MAX_SAG_EXPONENT;
        let deepest = contact.separations.into_iter().fold(R::ZERO, R::min);
        let is_deep = deepest < R::ZERO && deepest.exponent() >= allowed;
        let mut strain = i32::MIN;
        if is_deep || clock.refinement > 0 {
            strain = ((sag() * clock.substep).exponent() - allowed).min(if is_deep {
                deepest.exponent() - allowed
            } else {
                -1
            });
        }
        Self((strain.clamp(-64, 63) as i8) << 1 | i8::from(contact.is_conveying()))
    }

    /// Tells the island of two slots.
    #[inline]
    pub(crate) fn report<W: Word>(self, ends @ [a, b]: [u32; 2], slots: &mut [BodyScratch<W>]) {
        if self.0 & 1 == 1 {
            ends.into_iter().for_each(|slot| edit(slots, slot, |links| links.is_driven = true));
        }
        island::report_load(slots, a.max(b), (self.0 >> 1).into());
    }
}
