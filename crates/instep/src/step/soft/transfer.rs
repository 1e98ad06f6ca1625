//! Copies a group's soft bodies to a [workbench](crate::step::workbench), and back.

use core::ops::Range;

use instep_soft::parts::{Member, NONE};
use instep_solver::Scalar;
use instep_solver::lanes::Word;
use instep_store::{Buffer, Full};

use super::SoftScratch;
use crate::base::storage::Storage;
use crate::step::workbench::Numbering;

impl<R: Scalar, S: Storage> SoftScratch<R, S> {
    /// Those of the soft bodies whose hosts are in a sorted list.
    pub(in crate::step) fn particles_among(&self, bodies: &[u32]) -> usize {
        let own = self.members.iter().filter(|member| bodies.binary_search(&member.host).is_ok());
        own.map(|member| member.spot.nodes.len()).sum()
    }

    /// Lists the bodies that a group's soft bodies touch.
    pub(in crate::step) fn list_partners(
        &self,
        is_own: &dyn Fn(u32) -> bool,
        bodies: &mut Numbering,
    ) {
        for member in self.members.iter().filter(|member| is_own(member.host)) {
            member.partners(&self.contacts).for_each(|body| bodies.add(body));
        }
    }

    /// Copies the soft bodies and the ports of all the `bodies`.
    pub(in crate::step) fn gather(&mut self, all: &Self, bodies: &Numbering) -> Result<(), Full> {
        self.clear();
        self.nodes.clear();
        self.batches.clear();
        self.contacts.clear();
        for member in all.members.iter().filter(|member| bodies.own(member.host) != NONE) {
            let mut own = member.clone();
            own.host = bodies.own(member.host);
            own.spot.nodes = append(&mut self.nodes, all.nodes.get(member.spot.nodes.clone()))?;
            own.spot.batches =
                append(&mut self.batches, all.batches.get(member.spot.batches.clone()))?;
            own.contacts = append(&mut self.contacts, all.contacts.get(member.contacts.clone()))?;
            self.members.push(own)?;
        }
        self.rows.resize(self.nodes.len(), [[R::Word::ZERO; _]; 3])?;
        for mut port in all.ports.iter().filter(|port| bodies.own(port.body) != NONE).copied() {
            port.body = bodies.own(port.body);
            self.ports.push(port)?;
        }
        let own = |body| bodies.own(body);
        for contact in self.contacts.iter_mut() {
            contact.renumber(&own, &self.ports, &|node| {
                moved_node(node, &all.members, &self.members, &own)
            });
        }
        Ok(())
    }

    /// Copies back what the solver has made of the group's own. The links between the members and ports of
    /// an island keep the workbench's numbers, since only the solver reads them, after it has set them.
    pub(in crate::step) fn scatter(
        &self,
        all: &mut Self,
        is_own: &dyn Fn(u32) -> bool,
        bodies: &Numbering,
    ) {
        let in_world = |body| bodies.in_world(body);
        for own in self.ports.iter().filter(|port| is_own(in_world(port.body))) {
            let place = all.ports.binary_search_by_key(&in_world(own.body), |port| port.body);
            if let Some(port) = place.ok().and_then(|place| all.ports.get_mut(place)) {
                *port = *own;
                port.body = in_world(own.body);
            }
        }
        for own in self.members.iter().filter(|member| is_own(in_world(member.host))) {
            let Some(member) = place_of(&all.members, in_world(own.host))
                .and_then(|place| all.members.get_mut(place))
            else {
                continue;
            };
            let old = core::mem::replace(member, own.clone());
            let (host, spot, contacts) = (old.host, old.spot, old.contacts);
            (member.host, member.spot, member.contacts) = (host, spot.clone(), contacts.clone());
            overwrite(all.nodes.get_mut(spot.nodes), self.nodes.get(own.spot.nodes.clone()));
            overwrite(
                all.contacts.get_mut(contacts.clone()),
                self.contacts.get(own.contacts.clone()),
            );
            for contact in all.contacts.get_mut(contacts).unwrap_or_default() {
                contact.renumber(&in_world, &all.ports, &|node| {
                    moved_node(node, &self.members, &all.members, &in_world)
                });
            }
        }
    }
}

fn place_of<R: Scalar>(members: &[Member<R>], host: u32) -> Option<usize> {
    members.binary_search_by_key(&host, |member| member.host).ok()
}

/// Where a node of the members `from` is among those `to`, given what becomes of each `host`.
fn moved_node<R: Scalar>(
    node: u32,
    from: &[Member<R>],
    to: &[Member<R>],
    host: &dyn Fn(u32) -> u32,
) -> u32 {
    let old = from.get(from.partition_point(|member| member.spot.nodes.end <= node as usize));
    let new = old.and_then(|old| to.get(place_of(to, host(old.host))?));
    old.zip(new)
        .map_or(NONE, |(old, new)| node - old.spot.nodes.start as u32 + new.spot.nodes.start as u32)
}

/// Returns where the `items` now are.
fn append<T: Copy>(buffer: &mut impl Buffer<T>, items: Option<&[T]>) -> Result<Range<usize>, Full> {
    let start = buffer.len();
    items.unwrap_or_default().iter().try_for_each(|&item| buffer.push(item))?;
    Ok(start..buffer.len())
}

fn overwrite<T: Copy>(to: Option<&mut [T]>, from: Option<&[T]>) {
    to.unwrap_or_default()
        .iter_mut()
        .zip(from.unwrap_or_default())
        .for_each(|(to, from)| *to = *from);
}
