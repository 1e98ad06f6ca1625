//! What every stage of a step works on: the settings, the bodies and contacts, and their scratch.

use instep_math::{Real, Vec3};

use crate::body::Body;
use crate::contact::{Contact, ContactScratch};
use crate::island::{edit, links};
use crate::scalar::Scalar;
use crate::scratch::BodyScratch;
use crate::settings::{Clock, Settings};

/// The bodies during a step. Slot 0 stands in for all that do not move.
pub(crate) struct StepContext<'a, 's, R: Scalar> {
    pub(crate) settings: &'a Settings<R>,
    /// That of the islands under way.
    pub(crate) clock: Clock<R>,
    pub(crate) bodies: &'a mut [Body<R>],
    pub(crate) slots: &'s mut [BodyScratch<R::Word>],
    pub(crate) contacts: &'a mut [Contact<R>],
    pub(crate) active_contacts: &'a [u32],
    pub(crate) contact_room: &'s mut [ContactScratch<R::Word>],
    /// Whether any body is a link of a multibody.
    pub(crate) has_links: bool,
    /// Whether the islands have more than one refinement among them.
    pub(crate) is_mixed: bool,
}

/// The bodies of a constraint, if they exist and differ.
#[inline]
pub(crate) fn pair<R: Real>(bodies: &[Body<R>], [a, b]: [u32; 2]) -> Option<[&Body<R>; 2]> {
    (a != b).then_some([bodies.get(a as usize)?, bodies.get(b as usize)?])
}

impl<R: Scalar> StepContext<'_, '_, R> {
    pub(crate) fn begin(&mut self, awake: &[u32]) {
        let Some((still, slots)) = self.slots.split_first_mut() else { return };
        *still = BodyScratch::EMPTY;
        still.links.size = i8::MAX;
        for ((slot, &index), number) in slots.iter_mut().zip(awake).zip(1..) {
            slot.links = still.links;
            (slot.links.body, slot.links.parent) = (index, number);
            if let Some(body) = self.bodies.get_mut(index as usize)
                && body.slot.0 == 0
                && body.begin_step(self.settings.gravity, &self.clock)
            {
                (body.slot.0, slot.links.refinement) = (number, body.refinement.wanted);
                if body.is_movable() {
                    slot.links.size = body.mass().thinness() as i8;
                }
                if R::IS_FIXED {
                    slot.links.peak = body.peak_exponent(body.increment()) as i8;
                }
            }
        }
    }

    /// The free bodies that have constraints, in the islands under way.
    pub(crate) fn in_lanes(&mut self) -> impl Iterator<Item = &mut BodyScratch<R::Word>> {
        let refinement = self.clock.refinement;
        self.slots.iter_mut().skip(1).filter(move |slot| slot.links.is_in_lanes(refinement))
    }

    /// Turns to the islands of a refinement.
    pub(crate) fn enter_lanes(&mut self, refinement: u8) {
        self.clock = self.clock.refined(self.settings, refinement);
        for slot in self.slots.iter_mut().skip(1).filter(|slot| slot.links.is_in_lanes(refinement))
        {
            if let Some(body) = self.bodies.get(slot.links.body as usize) {
                body.enter_lanes(slot, &self.clock);
            }
        }
    }

    /// Whether a constraint between these bodies is in one of the islands under way.
    #[inline]
    pub(crate) fn is_under_way(&self, bodies: [u32; 2]) -> bool {
        let refinement =
            |[a, b]: [&Body<R>; 2]| links(self.slots, a.slot.0.max(b.slot.0)).refinement;
        !self.is_mixed || pair(self.bodies, bodies).map(refinement) == Some(self.clock.refinement)
    }

    /// The colours that two bodies' contacts have so far, unless neither can move.
    #[inline]
    pub(crate) fn colours_taken(&self, bodies: [&Body<R>; 2]) -> Option<u16> {
        let movable = bodies.into_iter().filter(|body| body.is_movable_in_step());
        movable.map(|body| links(self.slots, body.slot.0).colours).reduce(|a, b| a | b)
    }

    /// Moves the free bodies, and notes which islands have yet to come to rest.
    pub(crate) fn end(&mut self) {
        let settings = self.settings;
        let patience = (settings.sleep_time * R::from_int(settings.rate as i32)).round().to_int();
        for number in 1..self.slots.len() {
            let Some(slot) = self.slots.get(number) else { continue };
            let Some(body) = self.bodies.get_mut(slot.links.body as usize) else { continue };
            if body.slot.0 as usize == number {
                body.refinement =
                    body.refinement.next(links(self.slots, slot.links.parent), settings);
                if !slot.links.is_link {
                    self.clock = self.clock.refined(settings, slot.links.refinement);
                    body.end_step(slot, settings, &self.clock);
                }
                body.slot.0 = 0;
            } else {
                body.count_rest(Vec3::ZERO, settings, &self.clock);
            }
            if slot.links.is_driven {
                body.wake();
            }
            if !settings.sleep || body.rest_steps() < patience.max(1) as u32 {
                edit(self.slots, slot.links.parent, |first| first.is_restless = true);
            }
        }
    }
}
