//! The contacts between free bodies during a step. Those of links are solved with their trees.

use super::ContactScratch;
use super::graph::{Edge, LINKED, Outcome};
use crate::colour::Layout;
use crate::context::{StepContext, pair};
use crate::dispatch::{Kernels, Pass};
use crate::island::{self, links};
use crate::scalar::Scalar;
use crate::settings::LaneWidth;
use crate::stage::Stage;
use crate::tuning::nanoseconds;

#[cfg(shared_colours)]
type Edges = alloc::vec::Vec<Edge>;
#[cfg(not(shared_colours))]
type Edges = [Edge; 0];

pub(crate) struct ContactSolver {
    /// Until it is arranged, this counts the contacts of every island.
    layout: Layout,
    /// Whether any contact in the lanes may recoil.
    is_lopsided: bool,
    /// Those of the active contacts, if threads have found them. The contacts then do not know their colours.
    edges: Edges,
    #[cfg(shared_colours)]
    velocities: super::threads::SharedVelocities,
}

impl ContactSolver {
    /// Finds a group for each contact that has points and a body to move.
    #[cfg_attr(lanes, inline(never))]
    pub(crate) fn new<R: Scalar>(context: &mut StepContext<'_, '_, R>) -> Self {
        let (mut layout, substep) = (Layout::new(), context.clock.substep);
        let fall = (context.settings.gravity.abs().max_element() * substep * substep).exponent();
        let mut edges = cfg_select! {
            shared_colours => super::threads::find_edges(context),
            _ => [Edge::IDLE; 0],
        };
        edges.iter_mut().for_each(|edge| edge.add_to_graph(fall, context.slots, &mut layout));
        for &index in context.active_contacts.iter().skip(edges.len()) {
            let Some(contact) = context.contacts.get_mut(index as usize) else { continue };
            let edge = Edge::of(
                contact,
                (context.bodies, context.slots),
                &context.clock,
                context.has_links,
            );
            let mut edge = edge.unwrap_or(Edge::IDLE);
            edge.add_to_graph(fall, context.slots, &mut layout);
            contact.set_group(edge.group);
        }
        Self {
            layout,
            is_lopsided: false,
            edges,
            #[cfg(shared_colours)]
            velocities: Default::default(),
        }
    }

    /// Gives a lane to each contact of the islands under way.
    #[cfg_attr(lanes, inline(never))]
    fn arrange<R: Scalar>(&mut self, context: &mut StepContext<'_, '_, R>) {
        let edges = &self.edges;
        let group = |context: &StepContext<'_, '_, R>, (place, &index): (usize, &u32)| {
            if let Some(&Edge { slots: [a, b], group, .. }) = edges.get(place) {
                let is_under_way =
                    || links(context.slots, a.max(b)).refinement == context.clock.refinement;
                return (group < LINKED && (!context.is_mixed || is_under_way())).then_some(group);
            }
            let contact = context.contacts.get(index as usize)?;
            (contact.group() < LINKED && context.is_under_way(contact.bodies()))
                .then(|| contact.group())
        };
        let active = context.active_contacts.iter().enumerate();
        if context.is_mixed {
            self.layout = Layout::new();
            let groups = active.clone().filter_map(|each| group(context, each));
            groups.for_each(|group| _ = self.layout.take(group));
        }
        self.layout.arrange(&mut |batch, lanes| {
            if let Some(scratch) = context.contact_room.get_mut(batch) {
                scratch.open(lanes);
            }
        });
        for each @ (_, &index) in active {
            if let Some((batch, lane)) = group(context, each).map(|group| self.layout.take(group))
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
            self.layout.runs(contact_room, *workers, nanoseconds::BATCH),
            nanoseconds::BATCH,
            (contacts, ContactScratch::each_contact),
            |mut runs, contacts, note_lopsided| {
                for batch in runs.iter_mut().flatten().filter_map(ContactScratch::batch) {
                    batch.clear_totals();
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
            self.layout.runs(batches, *workers, nanoseconds::BATCH),
            nanoseconds::BATCH,
            (contacts, ContactScratch::each_contact),
            |mut runs, contacts, _| {
                for batch in runs.iter_mut().flatten().filter_map(ContactScratch::batch) {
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
