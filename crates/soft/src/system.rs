//! Takes soft bodies through a step as a guest of the rigid solver.
//!
//! The soft bodies of an island share their substeps: as many as the stiffest needs, rounded up to a whole
//! number for each of the island's own. Stiffness raises those too, as far as they may go.

use instep_math::bounded::scaled;
use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3, Wide};
use instep_solver::support::{Bodies, Guest};
use instep_solver::{Scalar, Settings};

use crate::contact::Contact;
use crate::element::{Batch, Rows};
use crate::magnitude::Magnitude;
use crate::member::{Member, NONE, Node};
use crate::port::Port;
use crate::tuning::{COLD_SWEEPS, SETTLED, SWEEPS_A_STEP};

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

fn each_member<R: Scalar>(
    members: &mut [Member<R>],
    mut next: usize,
    mut action: impl FnMut(&mut Member<R>),
) {
    while let Some(member) = members.get_mut(next) {
        action(member);
        next = member.next as usize;
    }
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
        let mut last = NONE;
        own.iter()
            .map(|contact| contact.body)
            .filter(move |&body| core::mem::replace(&mut last, body) != body)
            .filter(|&body| body != NONE)
    }
}

impl<R: Scalar> System<'_, R> {
    /// Gets the island of a leader ready for `count` substeps.
    pub(crate) fn start(&mut self, leader: usize, count: u32) {
        each_member(self.members, leader, |member| {
            member.start(count, self.settings.rate, self.nodes, self.rows, self.batches);
            let contacts = self.contacts.get_mut(member.contacts.clone()).unwrap_or_default();
            contacts.iter_mut().for_each(|contact| contact.start(member, self.ports));
            member.own(self.nodes).iter_mut().for_each(|node| node.marks = 0);
            (member.is_stepped, member.has_round) = (true, contacts.iter().any(|it| it.is_round));
        });
        for member in island_of(self.members, leader) {
            let contacts = self.contacts.get(member.contacts.clone()).unwrap_or_default();
            Contact::mark_coupled(contacts, self.nodes);
        }
        each_member(self.members, leader, |member| {
            let contacts = self.contacts.get_mut(member.contacts.clone()).unwrap_or_default();
            let count = Contact::couple_marked(contacts, self.nodes);
            member.coupled = member.contacts.start..member.contacts.start + count;
        });
    }

    /// `λᵀ r` of an island's [warm start](crate::contact::warm_start), in the unit of its heaviest particle.
    fn slope(&self, leader: usize) -> R::Wide {
        let members = || island_of(self.members, leader);
        let heaviest = members().fold(Magnitude::ZERO, |most, each| most.max(each.model.mass));
        members().fold(R::Wide::ZERO, |sum, member| {
            let contacts = self.contacts.get(member.coupled.clone()).unwrap_or_default();
            let scales = [member.clock.reduction, (member.model.mass / heaviest).value()];
            sum + Contact::slope(contacts, self.nodes, self.ports, scales)
        })
    }

    fn warm_start(&mut self, leader: usize) {
        let repeat = |this: &mut Self, factors| {
            for member in island_of(this.members, leader) {
                let contacts = this.contacts.get_mut(member.coupled.clone()).unwrap_or_default();
                Contact::repeat(contacts, this.nodes, this.ports, factors);
            }
        };
        let before = self.slope(leader);
        repeat(self, [R::ONE; 2]);
        let after = self.slope(leader);
        if after > R::Wide::ZERO && after > before {
            let excess = after.ratio(after - before).min(R::ONE);
            repeat(self, [-excess, R::ONE - excess]);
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
        for member in island_of(members, leader).filter(|member| member.has_round) {
            let contacts = contacts.get_mut(member.contacts.clone()).unwrap_or_default();
            let round = contacts.iter_mut().filter(|contact| contact.is_round);
            round.for_each(|contact| contact.follow_core(member, nodes, ports));
        }
        let coupled = island_of(members, leader).find(|member| !member.coupled.is_empty());
        let least = if is_first { COLD_SWEEPS } else { 1 };
        let most = coupled.map(|member| (SWEEPS_A_STEP / member.clock.count.max(1)).max(least));
        if most.is_some() {
            self.warm_start(leader);
        }
        for sweep in 0..most.unwrap_or(1) {
            if self.sweep(leader, sweep == 0) < R::of(SETTLED) {
                break;
            }
        }
        // Only now are the elements' forces in balance with the contacts', which must then have the last word.
        let mut has_rolled = false;
        for member in island_of(self.members, leader) {
            let contacts = self.contacts.get(member.coupled.clone()).unwrap_or_default();
            has_rolled |= Contact::damp_all_rolling(contacts, self.nodes, self.ports);
        }
        if has_rolled {
            self.sweep(leader, false);
        }
    }

    /// Solves each contact of an island once, and returns the most that it changed a speed by.
    fn sweep(&mut self, leader: usize, is_first: bool) -> R {
        let Self { members, nodes, contacts, ports, .. } = self;
        island_of(members, leader).fold(R::ZERO, |most, member| {
            let contacts = contacts.get_mut(member.contacts.clone()).unwrap_or_default();
            most.max(Contact::sweep(contacts, nodes, ports, member.clock.reduction, is_first))
        })
    }

    /// Where a rigid `body` may end a step that has taken it this far, in m, without crossing a soft body. Its
    /// contacts have seen only the way that the solver took it, and not what an impact has added since.
    #[inline(never)]
    pub fn allowed_shift(&self, body: u32, shift: Vec3<R>) -> Vec3<R> {
        let port = self.ports.iter().find(|port| port.body == body);
        let own = || {
            self.members.iter().flat_map(|member| {
                let contacts = self.contacts.get(member.contacts.clone()).unwrap_or_default();
                contacts
                    .iter()
                    .filter(|it| it.body == body && !it.is_pin)
                    .map(move |it| (member, it))
            })
        };
        let (Some(port), Some((first, _))) = (port, own().next()) else { return shift };
        let seen = scaled(port.travel.linear, first.clock.substep);
        let share = own().fold(R::ONE, |share, (member, contact)| {
            let gap = contact.last_gap(member, self.nodes, self.ports).max(R::ZERO);
            let closing = contact.normal.dot(shift - seen);
            if closing * share > gap { gap / closing } else { share }
        });
        if share < R::ONE { seen.lerp(shift, share) } else { shift }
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
                    let [own, other] = [member.host, partner].map(|body| {
                        bodies.body(body).map_or(0, |body| body.mass().mass.exponent())
                    });
                    // A light body that bears a heavy one sags by their ratio times `h²`.
                    let bearing = self.settings.substeps << ((own - other) / 2).clamp(0, 7);
                    bodies.refine(partner, member.model.substeps.max(bearing));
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
                let half_substep = member.clock.substep * R::HALF;
                let turn_time =
                    R::from_int(if is_first { count - 1 } else { 2 * count } as i32) * half_substep;
                for contact in this.contacts.get_mut(member.contacts.clone()).unwrap_or_default() {
                    contact.follow_port(
                        (this.nodes, this.ports),
                        [turn_time, half_substep],
                        [is_first, is_new],
                    );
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
