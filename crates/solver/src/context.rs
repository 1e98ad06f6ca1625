//! What every stage of a step works on: the settings, the bodies and contacts, and their scratch.

use instep_math::{Real, Vec3};
use instep_threads::Workers;

use crate::body::Body;
use crate::contact::{Contact, ContactScratch};
use crate::island::{edit, links};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Links};
use crate::settings::{Clock, Settings};
use crate::tuning::nanoseconds;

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
    pub(crate) workers: Workers<'a>,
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
        let (settings, clock, blank) = (self.settings, &self.clock, still.links);
        self.workers.map_with(
            ((slots, awake), 1..awake.len() + 1),
            nanoseconds::BODY,
            (self.bodies, |((_, awake), _), ask| awake.iter().copied().for_each(ask)),
            |((slots, awake), numbers), bodies, _| {
                for ((slot, &index), number) in slots.iter_mut().zip(awake).zip(numbers) {
                    let number = number as u32;
                    slot.links = blank;
                    (slot.links.body, slot.links.parent) = (index, number);
                    if let Some(body) = bodies.get_mut(index)
                        && body.slot.0 == 0
                        && body.begin_step(settings.gravity, clock)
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
            },
            |()| (),
        );
    }

    /// Does something to the free bodies that have constraints, in the islands under way.
    #[inline(always)]
    pub(crate) fn each_in_lanes(&mut self, action: impl Fn(&mut BodyScratch<R::Word>) + Sync) {
        let (slots, refinement) =
            (self.slots.get_mut(1..).unwrap_or_default(), self.clock.refinement);
        self.workers.for_each(slots, nanoseconds::SLOT, |slots| {
            slots.iter_mut().filter(|slot| slot.links.is_in_lanes(refinement)).for_each(&action);
        });
    }

    /// Turns to the islands of a refinement.
    pub(crate) fn enter_lanes(&mut self, refinement: u8) {
        self.clock = self.clock.refined(self.settings, refinement);
        let (slots, bodies) = (self.slots.get_mut(1..).unwrap_or_default(), &*self.bodies);
        self.workers.for_each(slots, nanoseconds::BODY, |slots| {
            for slot in slots.iter_mut().filter(|slot| slot.links.is_in_lanes(refinement)) {
                if let Some(body) = bodies.get(slot.links.body as usize) {
                    body.enter_lanes(slot, &self.clock);
                }
            }
        });
    }

    /// Whether a constraint between these bodies is in one of the islands under way.
    #[inline]
    pub(crate) fn is_under_way(&self, bodies: [u32; 2]) -> bool {
        let refinement =
            |[a, b]: [&Body<R>; 2]| links(self.slots, a.slot.0.max(b.slot.0)).refinement;
        !self.is_mixed || pair(self.bodies, bodies).map(refinement) == Some(self.clock.refinement)
    }

    /// Moves the free bodies, and notes which islands have yet to come to rest.
    pub(crate) fn end(&mut self) {
        let (settings, slots) = (self.settings, &*self.slots);
        self.workers.map_with(
            1..slots.len(),
            nanoseconds::BODY,
            (self.bodies, |numbers, ask| {
                numbers.clone().for_each(|number| ask(links(slots, number as u32).body));
            }),
            |numbers, bodies, _| {
                let mut clock = self.clock;
                for number in numbers {
                    let Some(slot) = slots.get(number) else { continue };
                    let Some(body) = bodies.get_mut(slot.links.body) else { continue };
                    if body.slot.0 as usize == number {
                        body.refinement =
                            body.refinement.next(links(slots, slot.links.parent), settings);
                        if !slot.links.is_link {
                            clock = clock.refined(settings, slot.links.refinement);
                            body.end_step(slot, settings, &clock);
                        }
                        body.slot.0 = 0;
                    } else {
                        body.count_rest(Vec3::ZERO, settings, &clock);
                    }
                    if slot.links.is_driven {
                        body.wake();
                    }
                }
            },
            |()| (),
        );
        let patience = (settings.sleep_time * R::from_int(settings.rate as i32)).round().to_int();
        for number in 1..self.slots.len() as u32 {
            let Links { body, parent, .. } = links(self.slots, number);
            let is_moving =
                |body: &Body<R>| !settings.sleep || body.rest_steps() < patience.max(1) as u32;
            edit(self.slots, parent, |first| {
                first.is_restless =
                    first.is_restless || self.bodies.get(body as usize).is_some_and(is_moving);
            });
        }
    }
}
