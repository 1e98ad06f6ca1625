//! The contacts between free bodies during a step. Those of links are solved with their trees.

use super::{Contact, ContactScratch, MAX_POINTS};
use crate::body::MassRatios;
use crate::colour::{self, Layout};
use crate::context::{StepContext, pair};
use crate::dispatch::{Kernels, Pass};
use crate::island::{self, edit, links};
use crate::refinement;
use crate::scalar::{Scalar, Word};
use crate::scratch::BodyScratch;
use crate::settings::{Clock, LaneWidth};
use crate::stage::Stage;
use crate::tuning::{LINKED_PEAK, MAX_FALL_EXPONENT, MAX_SAG_EXPONENT, nanoseconds};

/// The group of a contact that has nothing to do, and of one that touches a link.
const IDLE: u8 = u8::MAX;
pub(crate) const LINKED: u8 = IDLE - 1;

pub(crate) struct ContactSolver {
    /// Until it is arranged, this counts the contacts of every island.
    layout: Layout,
    /// Whether any contact in the lanes may recoil.
    is_lopsided: bool,
    #[cfg(shared_colours)]
    velocities: super::threads::SharedVelocities,
}

/// Colours a contact, and joins its bodies' islands. Returns its group.
///
/// `fall` is the exponent of `g h²`, for the longest substep `h`.
#[inline]
fn add_to_graph<R: Scalar>(
    index: u32,
    fall: i32,
    context: &mut StepContext<'_, '_, R>,
) -> Option<u8> {
    let contact =
        context.contacts.get(index as usize).filter(|contact| contact.point_count() > 0)?;
    let [a, b] = pair(context.bodies, contact.bodies())?;
    let (slots, taken) = ([a.slot.0, b.slot.0], context.colours_taken([a, b])?);
    let peak = if R::IS_FIXED { contact.peak_exponent(&context.clock) } else { 0 };
    if context.has_links
        && let is_link @ ([true, _] | [_, true]) =
            slots.map(|slot| links(context.slots, slot).is_link)
    {
        // Only what it gives a free body reaches the lanes.
        let free = if is_link == [true; 2] {
            R::ZERO
        } else {
            MassRatios::in_step([a, b]).each[usize::from(is_link[0])]
        };
        let least = if free > R::ZERO { LINKED_PEAK } else { 0 };
        island::connect(context.slots, slots, least.max(peak + free.exponent().clamp(-64, -1) + 1));
        return Some(LINKED);
    }
    island::connect(context.slots, slots, peak);
    let sizes = slots.map(|slot| i32::from(links(context.slots, slot).size));
    let strain = fall - sizes[0].min(sizes[1]) - MAX_FALL_EXPONENT;
    if strain >= 0 && sizes[0].max(sizes[1]) < i32::from(i8::MAX) {
        let wanted = refinement::wanted(0, strain);
        edit(context.slots, slots[0], |links| links.refinement = links.refinement.max(wanted));
    }
    let (group, colour) = colour::assign(taken, MAX_POINTS - contact.point_count());
    for slot in slots {
        edit(context.slots, slot, |links| links.colours |= colour);
    }
    Some(group)
}

impl ContactSolver {
    /// Finds a group for each contact that has points and a body to move.
    #[cfg_attr(lanes, inline(never))]
    pub(crate) fn new<R: Scalar>(context: &mut StepContext<'_, '_, R>) -> Self {
        let (mut layout, substep) = (Layout::new(), context.clock.substep);
        let fall = (context.settings.gravity.abs().max_element() * substep * substep).exponent();
        for &index in context.active_contacts {
            let group = add_to_graph(index, fall, context).unwrap_or(IDLE);
            if group < LINKED {
                layout.take(group);
            }
            if let Some(contact) = context.contacts.get_mut(index as usize) {
                contact.set_group(group);
            }
        }
        Self {
            layout,
            is_lopsided: false,
            #[cfg(shared_colours)]
            velocities: Default::default(),
        }
    }

    /// Gives a lane to each contact of the islands under way.
    #[cfg_attr(lanes, inline(never))]
    fn arrange<R: Scalar>(&mut self, context: &mut StepContext<'_, '_, R>) {
        let group = |context: &StepContext<'_, '_, R>, index: u32| {
            let contact = context.contacts.get(index as usize)?;
            (contact.group() < LINKED && context.is_under_way(contact.bodies()))
                .then(|| contact.group())
        };
        if context.is_mixed {
            self.layout = Layout::new();
            let groups = context.active_contacts.iter().filter_map(|&index| group(context, index));
            groups.for_each(|group| _ = self.layout.take(group));
        }
        self.layout.arrange(&mut |batch, lanes| {
            if let Some(scratch) = context.contact_room.get_mut(batch) {
                scratch.open(lanes);
            }
        });
        for &index in context.active_contacts {
            if let Some((batch, lane)) = group(context, index).map(|group| self.layout.take(group))
                && let Some(batch) =
                    context.contact_room.get_mut(batch).and_then(ContactScratch::batch)
            {
                batch.contacts[lane] = index;
            }
        }
    }

    #[cfg_attr(lanes, inline(never))]
    fn enter_lanes<R: Scalar>(&mut self, context: &mut StepContext<'_, '_, R>) {
        let StepContext { settings, clock, bodies, slots, contacts, contact_room, workers, .. } =
            context;
        let (bodies, slots, clock) = (&**bodies, &**slots, &*clock);
        workers.map_with(
            contact_room.get_mut(..self.layout.batches).unwrap_or_default(),
            nanoseconds::BATCH,
            (contacts, ContactScratch::each_contact),
            |batches, contacts, note_lopsided| {
                for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
                    for (lane, index) in
                        batch.contacts.into_iter().enumerate().take(batch.needs.lanes.into())
                    {
                        if let Some(contact) = contacts.get_mut(index)
                            && let Some(bodies @ [a, b]) = pair(bodies, contact.bodies())
                        {
                            let bits = island::bits::<R>(slots, [a.slot.0, b.slot.0]);
                            contact.enter_lanes(bodies, (batch, lane), bits, (settings, clock));
                        }
                    }
                    if batch.needs.lopsided {
                        note_lopsided(());
                    }
                }
            },
            |()| self.is_lopsided = true,
        );
    }

    fn pass<R: Scalar>(&mut self, pass: Pass, context: &mut StepContext<'_, '_, R>) {
        let batches = context.contact_room.get_mut(..self.layout.batches).unwrap_or_default();
        if let Some((parallel, serial)) = batches.split_at_mut_checked(self.layout.parallel) {
            let width = context.settings.lane_width;
            #[cfg(shared_colours)]
            let parallel = {
                let shared = super::threads::Sharing {
                    velocities: &mut self.velocities,
                    layout: &self.layout,
                    workers: context.workers,
                };
                R::Word::share_contact_pass((pass, width), parallel, context.slots, shared)
            };
            R::Word::contact_pass(pass, width, parallel, context.slots);
            R::Word::contact_pass(pass, LaneWidth::One, serial, context.slots);
        }
    }

    /// Hands each contact its results, and then tells the islands and the heavy bodies of them.
    #[cfg_attr(lanes, inline(never))]
    fn leave_lanes<R: Scalar>(&self, context: &mut StepContext<'_, '_, R>) {
        let StepContext { clock, bodies, slots, contacts, contact_room, workers, .. } = context;
        let (batches, clock) =
            (contact_room.get_mut(..self.layout.batches).unwrap_or_default(), &*clock);
        workers.map_with(
            &mut *batches,
            nanoseconds::BATCH,
            (contacts, ContactScratch::each_contact),
            |batches, contacts, _| {
                for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
                    for (lane, index, ends) in batch.lanes() {
                        let Some(contact) = contacts.get_mut(index) else { continue };
                        contact.leave_lanes((batch, lane), island::bits::<R>(slots, ends), clock);
                        batch.outcomes[lane] =
                            Outcome::of(contact, ends, slots, clock, || contact.sag(clock));
                    }
                }
            },
            |()| (),
        );
        for batch in batches.iter_mut().filter_map(ContactScratch::batch) {
            for (lane, index, ends) in batch.lanes() {
                batch.outcomes[lane].report(ends, slots);
                if batch.needs.deferred
                    && let Some(contact) = contacts.get(index as usize)
                    && let Some(pair) = pair(bodies, contact.bodies())
                    && let Some((heavy, change)) =
                        contact.deferred_change(pair, (batch, lane), island::bits::<R>(slots, ends))
                    && let Some(heavy) = bodies.get_mut(heavy as usize)
                {
                    heavy.add_deferred_change(change);
                }
            }
        }
    }
}

/// What a step has left a contact with that its island must know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    /// A conveyor keeps the island awake.
    is_conveying: bool,
    /// The exponent of the [strain](refinement) of its overlap, which may call for a finer step.
    strain: i8,
}

impl Outcome {
    pub(super) const EMPTY: Self = Self { is_conveying: false, strain: 0 };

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
        let strain = strain.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        Self { is_conveying: contact.is_conveying(), strain }
    }

    /// Tells the island of two slots.
    #[inline]
    pub(crate) fn report<W: Word>(self, ends @ [a, b]: [u32; 2], slots: &mut [BodyScratch<W>]) {
        if self.is_conveying {
            ends.into_iter().for_each(|slot| edit(slots, slot, |links| links.is_driven = true));
        }
        island::report_load(slots, a.max(b), self.strain.into());
    }
}

impl<R: Scalar> Stage<R> for ContactSolver {
    fn prepare(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.arrange(context);
        self.enter_lanes(context);
    }

    /// Later substeps need no pass: see [`BodyScratch::repeat_warm_start`].
    fn warm_start(&mut self, context: &mut StepContext<'_, '_, R>) {
        if context.clock.done == 0 {
            self.pass(Pass::WarmStart, context);
        }
    }

    fn solve(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.pass(Pass::Solve, context);
    }

    fn relax(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.pass(Pass::Relax, context);
        if self.is_lopsided {
            super::recoil::restart(self.layout.batches, context);
        }
    }

    fn finish(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.pass(Pass::Restitution, context);
        self.leave_lanes(context);
    }
}
