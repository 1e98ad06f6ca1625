//! Takes soft bodies through a step as a guest of the rigid solver.
//!
//! The soft bodies of an island share their substeps: as many as the stiffest needs, rounded up to a whole
//! number for each of the island's own. Stiffness raises those too, as far as they may go.

use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3};
use instep_solver::support::{Bodies, Guest};
use instep_solver::{Scalar, Settings};

use crate::contact::Contact;
use crate::element::{Batch, Rows};
use crate::member::{Member, NONE, Node};
use crate::port::Port;
use crate::tuning::COLD_SWEEPS;

/// The soft bodies of a step, and all that they touch.
#[doc(hidden)]
pub struct System<'a, R: Scalar> {
    pub settings: &'a Settings<R>,
    pub members: &'a mut [Member<R>],
    pub nodes: &'a mut [Node<R>],
    pub rows: &'a mut [Rows<R::Word>],
    pub batches: &'a mut [Batch<R::Word>],
    pub contacts: &'a mut [Contact<R>],
    /// One for each body that a contact has, in order.
    pub ports: &'a mut [Port<R>],
}

/// The member at a place, and those that follow it in its island.
fn island_of<R: Scalar>(members: &[Member<R>], first: usize) -> impl Iterator<Item = &Member<R>> {
    core::iter::successors(members.get(first), |member| members.get(member.next as usize))
}

fn each_port<R: Real>(ports: &mut [Port<R>], mut next: u32, mut action: impl FnMut(&mut Port<R>)) {
    while let Some(port) = ports.get_mut(next as usize) {
        action(port);
        next = port.next;
    }
}

impl<R: Scalar> Member<R> {
    /// The bodies that its contacts and pins tie it to, some of them more than once.
    pub fn partners<'c>(
        &self,
        contacts: &'c [Contact<R>],
    ) -> impl Iterator<Item = u32> + Clone + use<'c, R> {
        let own = contacts.get(self.contacts.clone()).unwrap_or_default();
        own.chunk_by(|a, b| a.body == b.body)
            .filter_map(|run| Some(run.first()?.body))
            .filter(|&body| body != NONE)
    }
}

impl<R: Scalar> System<'_, R> {
    /// Gets the island of a leader ready for `count` substeps.
    pub(crate) fn start(&mut self, leader: usize, count: u32) {
        let mut next = leader;
        while let Some(member) = self.members.get_mut(next) {
            member.start(count, self.settings.rate, self.nodes, self.rows, self.batches);
            let contacts = self.contacts.get_mut(member.contacts.clone()).unwrap_or_default();
            contacts.iter_mut().for_each(|contact| contact.start(member, self.ports));
            let coupled = contacts.iter().rposition(Contact::is_coupled).map_or(0, |last| last + 1);
            member.coupled = member.contacts.start..member.contacts.start + coupled;
            (member.is_stepped, next) = (true, member.next as usize);
        }
    }

    /// Takes the island of a leader through one substep.
    pub(crate) fn substep(&mut self, leader: usize, is_first: bool) {
        let Self { members, nodes, rows, batches, contacts, ports, .. } = self;
        island_of(members, leader).for_each(|member| member.advance(nodes, rows, batches));
        each_port(
            ports,
            members.get(leader).map_or(NONE, |member| member.first_port),
            Port::advance,
        );
        for member in island_of(members, leader) {
            Contact::warm_start(contacts.get(member.coupled.clone()).unwrap_or_default(), nodes, ports);
        }
        let is_cold = is_first && island_of(members, leader).any(|member| !member.coupled.is_empty());
        for sweep in 0..if is_cold { COLD_SWEEPS } else { 1 } {
            for member in island_of(members, leader) {
                let contacts = contacts.get_mut(member.contacts.clone()).unwrap_or_default();
                Contact::sweep(contacts, nodes, ports, sweep == 0);
            }
        }
    }

    /// For each island under way: its leader, its first port, and how many substeps it takes to one of the
    /// rigid solver's.
    fn each_island(&mut self, substeps: u32, mut action: impl FnMut(&mut Self, usize, u32, u32)) {
        for leader in 0..self.members.len() {
            if let Some(member) = self.members.get(leader).filter(|member| member.leads) {
                action(self, leader, member.first_port, member.clock.count / substeps.max(1));
            }
        }
    }
}

impl<R: Scalar> Guest<R> for System<'_, R> {
    fn join(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        for member in self.members.iter_mut().filter(|member| member.is_planned) {
            let Some(increment) = bodies.take_over(member.host) else { continue };
            member.increment = increment;
            for partner in member.partners(self.contacts) {
                bodies.tie([member.host, partner]);
                let place = self.ports.binary_search_by_key(&partner, |port| port.body);
                if let Some(port) = place.ok().and_then(|place| self.ports.get_mut(place)) {
                    port.exponent = port.exponent.min(member.model.mass.exponent());
                    bodies.refine(partner, member.model.substeps);
                }
            }
        }
    }

    fn prepare(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        // From the last, so that each is put before those of its island that are linked so far.
        for place in (0..self.members.len()).rev() {
            let Some([member, later @ ..]) = self.members.get_mut(place..) else { continue };
            let Some(island) = bodies.island(member.host).filter(|_| member.is_planned) else {
                continue;
            };
            (member.island, member.leads, member.next, member.first_port) =
                (island, true, NONE, NONE);
            if let Some((next, after)) =
                later.iter_mut().zip(place + 1..).find(|(each, _)| each.island == island)
            {
                (next.leads, member.next) = (false, after as u32);
            }
        }
        for (port, place) in
            self.ports.iter_mut().zip(0..).filter(|(port, _)| port.exponent != i32::MAX)
        {
            let Some((island, body)) = bodies.island(port.body).zip(bodies.body(port.body)) else {
                continue;
            };
            let Some(leader) = self.members.iter_mut().find(|member| member.island == island)
            else {
                continue;
            };
            port.next = core::mem::replace(&mut leader.first_port, place);
            port.velocity = Spatial { linear: body.velocity(), angular: body.angular_velocity() };
            if body.mass().mass > R::ZERO {
                port.exponent = port.exponent.min(body.mass().mass.exponent());
            }
            port.handle = Some(bodies.handle(port.body, port.exponent));
        }
        let substeps = bodies.substeps().max(1);
        self.each_island(substeps, |this, leader, _, _| {
            let needed = island_of(this.members, leader)
                .fold(1, |most, member| member.model.substeps.max(most));
            this.start(leader, needed.div_ceil(substeps) * substeps);
        });
    }

    fn solve(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        let is_first = bodies.is_first_substep();
        self.each_island(bodies.substeps(), |this, leader, ports, count| {
            let mut is_new = false;
            each_port(this.ports, ports, |port| {
                is_new |= port.read(bodies, R::from_int(count as i32), is_first)
            });
            for member in island_of(this.members, leader).filter(|_| ports != NONE) {
                // From the middle of the last substep of the rigid solver's to the middle of this one.
                let turn_time = R::from_int(if is_first { count - 1 } else { 2 * count } as i32)
                    * R::HALF
                    / member.clock.rate;
                for contact in this.contacts.get_mut(member.contacts.clone()).unwrap_or_default() {
                    contact.follow_port(this.ports, turn_time, is_new);
                }
            }
            (0..count).for_each(|done| this.substep(leader, is_first && done == 0));
            each_port(this.ports, ports, |port| port.write(bodies));
        });
    }

    fn relax(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.each_island(bodies.substeps(), |this, _, ports, count| {
            each_port(this.ports, ports, |port| port.follow(bodies, R::from_int(count as i32)));
        });
    }

    fn finish(&mut self, bodies: &mut Bodies<'_, '_, '_, '_, R>) {
        self.ports
            .iter_mut()
            .filter_map(|port| port.handle.take())
            .for_each(|handle| bodies.release(handle));
        for member in self.members.iter_mut().filter(|member| member.island != NONE) {
            if !member.rests(self.nodes, self.settings) {
                bodies.keep_awake(member.host);
            }
            (member.island, member.leads, member.increment) = (NONE, false, Vec3::ZERO);
        }
    }
}
