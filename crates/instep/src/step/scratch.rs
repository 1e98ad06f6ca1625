//! What a step writes before it reads. Nothing here lasts from one step to the next.

use instep_solver::support::{Driveline, Guest, Hold, Supports, Wheel};
use instep_solver::{BodyScratch, ContactScratch, JointScratch, Member, Scalar};
use instep_store::Buffer;

use super::character::proxy::Proxy;
use super::groups::{divides, grouping_room};
use super::soft::SoftScratch;
use super::supports::hold_room;
use super::sweep::Leg;
use super::sweep::assembly::{AssemblySlot, assembly_room};
#[cfg(feature = "threads")]
use super::workbench::Workbenches;
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::Overlap;
use crate::index::placement::Pair;
use crate::state::Objects;
use crate::state::contacts::ContactPair;

table! {
    struct Scratch<R: Scalar, S: Storage> {
        /// The broad phase's new pairs.
        pub(super) pairs: S::Pairs<Pair<R>> => Pairs,
        /// The planned contacts.
        pub(super) contacts: S::Contacts<ContactPair> => Contacts,
        /// The planned overlaps.
        pub(super) overlaps: S::Overlaps<Overlap> => Overlaps,
        /// The places in the pool of the contacts to solve.
        pub(super) solved_contacts: S::Contacts<u32> => Contacts,
        /// The bodies whose islands may sleep, in order.
        pub(super) sleepy: S::Bodies<Member> => Bodies,
        /// Room for [`Groups`](super::groups::Groups).
        pub(super) grouping: S::Grouping<u32> => Derived,
        /// By body index. Only this is read before it is written, so every step leaves it as it was.
        pub(super) legs: S::Bodies<Leg<R>> => Bodies,
        /// A list of body indices that each stage leaves empty.
        pub(super) bodies: S::Bodies<u32> => Bodies,
        /// Room for sweeping jointed bodies.
        pub(super) assemblies: S::Assemblies<AssemblySlot<R>> => Derived,
        pub(super) solver: SolverScratch<R, S>,
        #[cfg(feature = "threads")]
        pub(super) workbenches: Workbenches<R, S>,
    }
}

table! {
    /// What the solver works in.
    struct SolverScratch<R: Scalar, S: Storage> {
        pub(super) bodies: S::SolverBodies<BodyScratch<R::Word>> => Derived,
        pub(super) contact_batches: S::SolverContacts<ContactScratch<R::Word>> => Derived,
        pub(super) joints: S::SolverJoints<JointScratch<R>> => Derived,
        pub(super) supports: SupportScratch<R, S>,
        pub(super) soft: SoftScratch<R, S>,
    }
}

table! {
    /// The wheels and feet of a step.
    struct SupportScratch<R: Scalar, S: Storage> {
        /// Of the awake vehicles: first those that began the step awake, in order.
        pub(super) drivelines: S::Vehicles<Driveline<R>> => Vehicles,
        pub(super) wheels: S::Wheels<Wheel<R>> => Wheels,
        /// In order of body.
        pub(super) proxies: S::Characters<Proxy<R>> => Characters,
        pub(super) holds: S::Holds<Hold<R>> => Derived,
    }
}

impl<R: Scalar, S: Storage> SupportScratch<R, S> {
    /// Empties it, and makes room for all that these objects could need.
    pub(super) fn reset(&mut self, objects: &Objects<R, S>) -> Result<(), Error> {
        let Self { drivelines, wheels, proxies, holds } = self;
        drivelines.clear();
        wheels.clear();
        proxies.clear();
        holds.clear();
        Resource::Vehicles.fits(drivelines.reserve(objects.vehicles.len()))?;
        Resource::Wheels.fits(wheels.reserve(objects.wheels.len()))?;
        Resource::Characters.fits(proxies.reserve(objects.characters.len()))?;
        Resource::Wheels
            .fits(holds.reserve(hold_room(objects.wheels.len(), objects.characters.len())))
    }

    pub(super) fn for_solver<'a>(
        &'a mut self,
        guest: Option<&'a mut dyn Guest<R>>,
    ) -> Supports<'a, R> {
        Supports {
            drivelines: &mut self.drivelines,
            wheels: &mut self.wheels,
            holds: &mut self.holds,
            guest,
        }
    }
}

impl<R: Scalar, S: Storage> Scratch<R, S> {
    pub(super) fn reserve_for_solver(
        &mut self,
        bodies: usize,
        contacts: usize,
        joints: usize,
    ) -> Result<(), Error> {
        let solver = &mut self.solver;
        Resource::Bodies.fits(solver.bodies.reserve(BodyScratch::<R::Word>::needed(bodies)))?;
        Resource::Bodies.fits(self.sleepy.reserve(bodies))?;
        Resource::Bodies.fits(self.bodies.reserve(bodies))?;
        Resource::Bodies.fits(self.legs.resize(bodies.max(self.legs.len()), Leg::FIRST))?;
        Resource::Contacts.fits(self.solved_contacts.reserve(contacts))?;
        let batches = ContactScratch::<R::Word>::needed(contacts);
        Resource::Contacts.fits(solver.contact_batches.reserve(batches))?;
        if S::LIMIT.joints > 0 {
            Resource::Joints.fits(self.assemblies.reserve(assembly_room(bodies, joints)))?;
            Resource::Joints.fits(solver.joints.reserve(JointScratch::<R>::needed(joints)))?;
        }
        if divides(S::LIMIT.bodies) {
            Resource::Bodies.fits(self.grouping.reserve(grouping_room(bodies, joints)))?;
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl<R: Scalar> Scratch<R, crate::base::storage::Heap> {
    /// Allocates what soft bodies of these `sizes` will ask for, among so many `bodies`.
    pub(crate) fn preallocate_for_soft(
        &mut self,
        bodies: usize,
        sizes: &crate::base::capacity::Capacity,
    ) -> Result<(), Error> {
        let SoftScratch { batches, ports, .. } = &mut self.solver.soft;
        Resource::SoftElements.fits(
            batches
                .preallocate(instep_soft::batches_needed(sizes.soft_elements, sizes.soft_bodies)),
        )?;
        Resource::Bodies.fits(ports.preallocate(if sizes.soft_bodies > 0 { bodies } else { 0 }))
    }

    /// Allocates what [`reserve_for_solver`](Self::reserve_for_solver) will ask for.
    pub(crate) fn preallocate_for_solver(
        &mut self,
        bodies: usize,
        contacts: usize,
        joints: usize,
    ) -> Result<(), Error> {
        let solver = &mut self.solver;
        let SupportScratch { wheels, proxies, holds, .. } = &mut solver.supports;
        Resource::Wheels.fits(holds.preallocate(hold_room(
            crate::base::table::capacity(wheels),
            crate::base::table::capacity(proxies),
        )))?;
        Resource::Bodies.fits(self.grouping.preallocate(grouping_room(bodies, joints)))?;
        Resource::Joints.fits(self.assemblies.preallocate(assembly_room(bodies, joints)))?;
        Resource::Bodies.fits(solver.bodies.preallocate(BodyScratch::<R::Word>::needed(bodies)))?;
        let batches = ContactScratch::<R::Word>::needed(contacts);
        Resource::Contacts.fits(solver.contact_batches.preallocate(batches))?;
        Resource::Joints.fits(solver.joints.preallocate(JointScratch::<R>::needed(joints)))
    }
}
