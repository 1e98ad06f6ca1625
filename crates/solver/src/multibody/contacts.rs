//! Keeps the contacts of links in the order of those links, and visits them.

use super::node::Nodes;
use super::{Multibodies, Pass, Visit};
use crate::contact::linked::LinkContact;
use crate::contact::{LINKED, MAX_POINTS, Outcome, room};
use crate::context::{StepContext, pair};
use crate::island::links;
use crate::scalar::Scalar;

/// The last link that a contact touches, if it is in the islands under way.
fn last_link<R: Scalar>(index: u32, context: &StepContext<'_, '_, R>) -> Option<u32> {
    let contact =
        context.contacts.get(index as usize).filter(|contact| contact.group() == LINKED)?;
    let bodies = pair(context.bodies, contact.bodies())
        .filter(|_| context.is_under_way(contact.bodies()))?;
    let slots = bodies.into_iter().map(|body| links(context.slots, body.slot.0));
    slots.filter(|links| links.is_link).map(|links| links.node).max()
}

impl<R: Scalar> Multibodies<'_, R> {
    /// Sorts them by counting, in the nodes' marks.
    #[inline(never)]
    pub(super) fn prepare_contacts(&mut self, context: &mut StepContext<'_, '_, R>) {
        let nodes = &mut self.nodes;
        (0..nodes.links).for_each(|link| nodes[link].mark = 0);
        let active = context.active_contacts;
        active
            .iter()
            .filter_map(|&index| last_link(index, context))
            .for_each(|link| nodes[link].mark += 1);
        let mut total = 0;
        for link in 0..nodes.links {
            let start = total;
            total += core::mem::replace(&mut nodes[link].mark, start);
            nodes[link].tree.contacts[0] = start;
            nodes.tree_mut(link).contacts[1] = total;
        }
        for &index in active {
            if let Some(link) = last_link(index, context)
                && let Some(contact) = context.contacts.get(index as usize)
                && let Some(bodies) = pair(context.bodies, contact.bodies())
            {
                let ends = nodes.pair(bodies, context);
                let can_part = |arms| nodes.can_part(&ends, arms, contact.normal(), self.pool);
                let linked =
                    LinkContact::new(index, contact, (ends, bodies), can_part, &context.clock);
                let is_shared = nodes.is_shared(&linked.pair);
                linked.pair.links().for_each(|link| nodes.tree_mut(link).add_row(is_shared));
                room::store(context.contact_room, nodes[link].mark as usize, &linked);
                nodes[link].mark += 1;
            }
        }
    }

    /// Does something with each, and keeps it as that leaves it if that gives `Some`.
    #[inline]
    fn each_contact(
        &mut self,
        context: &mut StepContext<'_, '_, R>,
        mut action: impl FnMut(
            &mut Nodes<'_, R>,
            &mut LinkContact<R>,
            &mut StepContext<'_, '_, R>,
        ) -> Option<()>,
    ) {
        self.each_tree(|Self { nodes, .. }, root| {
            let [start, end] = nodes[root].tree.contacts.map(|place| place as usize);
            for place in start..end {
                if let Some(mut linked) = room::load(context.contact_room, place)
                    && action(nodes, &mut linked, context).is_some()
                {
                    room::store(context.contact_room, place, &linked);
                }
            }
        });
    }

    #[inline(never)]
    pub(super) fn visit_contacts(&mut self, visit: Visit, context: &mut StepContext<'_, '_, R>) {
        self.each_contact(context, |nodes, linked, context| {
            let bearable = nodes.admits(visit, linked.pair.links())?;
            let tie = nodes.tie_of(&linked.pair);
            let close = |nodes: &mut Nodes<'_, R>, context: &mut StepContext<'_, '_, R>| {
                if let (Some(tie), Visit::Solve(pass)) = (tie, visit) {
                    nodes.visit_loop(tie, Visit::Repeat(pass), context);
                }
            };
            close(nodes, context);
            let impulse = match visit {
                Visit::WarmStart => linked.impulse(),
                Visit::Audit => {
                    let contact = context.contacts.get(linked.index as usize)?;
                    let work =
                        linked.audit(contact, &context.clock, |pair| nodes.velocity(pair, context));
                    nodes.audit(linked.pair.links(), linked.pair.exponent, work);
                    None
                }
                Visit::Retreat => linked.retreat(bearable),
                Visit::Solve(pass) | Visit::Repeat(pass) => {
                    let velocity = nodes.velocity(&linked.pair, context);
                    let contact = context.contacts.get(linked.index as usize)?;
                    let bodies = pair(context.bodies, contact.bodies())?;
                    let biases =
                        linked.biases(contact, pass, bodies, (context.settings, &context.clock));
                    linked.solve(contact, (pass, biases), velocity, |pair| {
                        let mut mobility = nodes.mobility(pair, context);
                        tie.inspect(|&tie| nodes.condense(tie, pair, &mut mobility, context));
                        mobility
                    })
                }
            };
            if let Some(impulse) = impulse {
                nodes.push(&linked.pair, impulse, visit.is_felt(), context);
                close(nodes, context);
            }
            (visit != Visit::WarmStart).then_some(())
        });
    }

    /// Moves their separations on by the substep.
    #[inline(never)]
    pub(super) fn advance_contacts(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_contact(context, |nodes, linked, context| {
            let velocity = nodes.moving_velocity(&linked.pair, context);
            linked.advance(
                context.contacts.get_mut(linked.index as usize)?,
                velocity,
                &context.clock,
            );
            None
        });
    }

    /// Adds the substep's impulses to the step's. After the last, it applies restitution.
    #[inline(never)]
    pub(super) fn count_contacts(&mut self, context: &mut StepContext<'_, '_, R>) {
        let is_last = context.clock.substeps_left() == 1;
        self.each_contact(context, |_, linked, _| {
            linked.count_impulses();
            if is_last {
                linked.swap_totals();
            }
            Some(())
        });
        for pass in [Pass::Compression, Pass::Restitution, Pass::Skid] {
            if !(is_last && self.unsettle_struck(context)) {
                return;
            }
            self.iterate(pass, context);
        }
    }

    /// Marks just the trees that bounce as unsettled, and returns whether there is one.
    fn unsettle_struck(&mut self, context: &mut StepContext<'_, '_, R>) -> bool {
        let mut bounces = false;
        self.each_tree(|this, root| this.nodes[root].tree.is_unsettled = false);
        self.each_contact(context, |nodes, linked, context| {
            let contact = context.contacts.get(linked.index as usize)?;
            let bodies = pair(context.bodies, contact.bodies())?;
            if linked.rebounds(contact, bodies, context.settings) != [R::ZERO; MAX_POINTS] {
                linked.pair.links().for_each(|link| nodes.tree_mut(link).is_unsettled = true);
                bounces = true;
            }
            None
        });
        bounces
    }

    #[inline(never)]
    pub(super) fn finish_contacts(&mut self, context: &mut StepContext<'_, '_, R>) {
        self.each_contact(context, |_, linked, context| {
            let contact = context.contacts.get_mut(linked.index as usize)?;
            let bodies = pair(context.bodies, contact.bodies())?;
            linked.swap_totals();
            linked.leave(contact, bodies, &context.clock);
            let ends = bodies.map(|body| body.slot.0);
            Outcome::of(contact, ends, context.slots, &context.clock, || linked.sag())
                .report(ends, context.slots);
            None
        });
    }
}
