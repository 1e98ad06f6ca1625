//! Soft bodies in a step: planning their contacts, waking across those, and taking over where they went.
//!
//! `instep-soft` moves them, as a guest of the solver.

mod obstacles;
mod plan;
#[cfg(feature = "threads")]
mod transfer;

use instep_math::{Pose, Vec3};
use instep_soft::parts::{Batch, Contact, Leaf, Member, Node, Port, Rows, System, TreeNodes, tear};
use instep_solver::{BodyKind, Scalar, Settings};
use instep_store::Buffer;

use self::obstacles::Obstacles;
pub(super) use self::plan::plan;
use super::sleep::wake_if_moved;
use super::sweep::{Leg, is_jointed};
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{Event, Tear};
use crate::index::Index;
use crate::index::awake::AwakeSet;
use crate::index::wake::waker;
use crate::state::Objects;
use crate::state::soft::SoftBodies;

table! {
    /// The members, their nodes' masses and their batches are a cache, which each member checks by a hash of
    /// all that it follows from. So a rollback need not work them out again.
    struct SoftScratch<R: Scalar, S: Storage> {
        /// One for each soft body, in order.
        members: S::SoftBodies<Member<R>> => SoftBodies,
        nodes: S::Particles<Node<R>> => Particles,
        rows: S::Particles<Rows<R::Word>> => Particles,
        pub(super) batches: S::SoftBatches<Batch<R::Word>> => Derived,
        contacts: S::SoftContacts<Contact<R>> => SoftContacts,
        /// Sorted by body.
        pub(super) ports: S::Ports<Port<R>> => Derived,
        leaves: S::SoftFacets<Leaf> => SoftFacets,
        tree: S::SoftFacets<TreeNodes<R>> => SoftFacets,
    }
}

impl<R: Scalar, S: Storage> SoftScratch<R, S> {
    /// For a step without soft bodies.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.members.clear();
        self.ports.clear();
    }

    /// The guest of the solver, unless there are no soft bodies.
    #[inline]
    pub(super) fn system<'a>(&'a mut self, settings: &'a Settings<R>) -> Option<System<'a, R>> {
        let Self { members, nodes, rows, batches, contacts, ports, .. } = self;
        (!members.is_empty()).then(|| System {
            settings,
            members,
            nodes,
            rows,
            batches,
            contacts,
            ports,
        })
    }

    /// The pairs of bodies that soft bodies' contacts and pins tie together.
    #[inline]
    pub(super) fn ties(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.members.iter().flat_map(|member| {
            member.partners(&self.contacts).map(|partner| [member.host, partner])
        })
    }

    #[inline]
    pub(super) fn is_host(&self, body: u32) -> bool {
        self.members.binary_search_by_key(&body, |member| member.host).is_ok()
    }

    /// Whether any soft body may touch a body that moves.
    #[inline]
    pub(super) fn touches(&self, body: u32) -> bool {
        self.ports.binary_search_by_key(&body, |port| port.body).is_ok()
    }
}

/// Wakes what an awake soft body touches or is pinned to, and each sleeping one that such a body moves.
#[inline(never)]
pub(super) fn wake_across<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &mut Index<R, S>,
    scratch: &SoftScratch<R, S>,
) {
    let (pins, mut waker) = (&objects.soft.pins, waker!(objects, index));
    let pinned = pins.iter().filter_map(|each| Some([each.soft.index(), each.pin.body?.index()]));
    let count_awake = |awake: &AwakeSet<S>| {
        scratch.members.iter().filter(|member| awake.contains(member.host)).count()
    };
    // Each turn wakes another soft body, or is the last.
    for _ in 0..=scratch.members.len() {
        let before = count_awake(waker.awake);
        scratch.ties().chain(pinned.clone()).for_each(|pair| wake_if_moved(pair, &mut waker));
        if count_awake(waker.awake) == before {
            break;
        }
    }
}

/// Stops each body that an impact has flung at a soft body where it meets that. It keeps its velocity.
#[inline(never)]
pub(super) fn hold_back<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    scratch: &mut SoftScratch<R, S>,
    legs: &[Leg<R>],
) {
    let settings = objects.rules.settings();
    let Some(system) = scratch.system(&settings) else { return };
    for index in system.ports.iter().map(|port| port.body) {
        if legs.get(index as usize).is_some_and(|leg| leg.is_struck)
            && let Some(record) = objects.bodies.at(index).filter(|it| !is_jointed::<R, S>(it))
            && let Some(body) = objects.solver_bodies.get_mut(index as usize)
            && body.kind() == BodyKind::Dynamic
        {
            let (start, end) = (record.centre().position, body.pose());
            let (shift, allowed) =
                (end.position - start, system.allowed_shift(index, end.position - start));
            if allowed != shift {
                body.set_pose(Pose::new(start + allowed, end.rotation));
            }
        }
    }
}

/// Takes over the particles of each soft body that has moved, brings its host to them, and tears it.
#[inline(never)]
pub(super) fn conclude<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    index: &Index<R, S>,
    scratch: &mut SoftScratch<R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    for (member, place) in scratch.members.iter().zip(0..).filter(|(member, _)| member.is_stepped) {
        let Some(record) = objects.soft.records.get(place) else { continue };
        if let Some(region) =
            member.strays(&objects.soft.view(record, &objects.solver_bodies), &mut scratch.nodes)
        {
            let obstacles = Obstacles::still(objects, index);
            for found in obstacles.near(record, region).filter(|found| !found.moves) {
                obstacles.lend(record, &found, |obstacle| {
                    member.stop_strays(record.properties.radius, &mut scratch.nodes, obstacle)
                });
            }
        }

        let SoftBodies { records, particles, torn, .. } = &mut objects.soft;
        let (Some(record), Some(host)) =
            (records.get_mut(place), objects.solver_bodies.get_mut(member.host as usize))
        else {
            continue;
        };
        let particles = particles.get_mut(record.particles()).unwrap_or_default();
        let outcome = member.end(&mut scratch.nodes, particles);
        (record.origin, record.substeps, record.is_softened) =
            (outcome.origin, outcome.substeps, outcome.is_softened);
        record.enclose(particles);
        host.set_pose(Pose::new(outcome.centre, host.pose().rotation));
        host.set_velocity(outcome.velocity);

        let torn = torn.get_mut(record.elements()).unwrap_or_default();
        let strain = record.properties.tear_strain;
        if let Some((element, count)) =
            strain.and_then(|strain| tear(&record.shape.shape(), strain, particles, torn))
        {
            host.wake();
            reserved(events.push(Event::Tore(Tear { body: record.body, element, count })));
        }
    }
}

/// Stops the particles of each soft body that has just fallen asleep or left the bounds, as its host has stopped.
#[inline(never)]
pub(super) fn stop_with_hosts<R: Scalar, S: Storage>(
    objects: &mut Objects<R, S>,
    scratch: &SoftScratch<R, S>,
) {
    let SoftBodies { records, particles, .. } = &mut objects.soft;
    for (record, _) in
        records.iter().zip(scratch.members.iter()).filter(|(_, member)| member.is_stepped)
    {
        if objects.bodies.get(record.body).is_some_and(|host| !host.is_awake()) {
            particles
                .get_mut(record.particles())
                .unwrap_or_default()
                .iter_mut()
                .for_each(|each| each.velocity = Vec3::ZERO);
        }
    }
}
