//! What a step writes before it reads. Nothing here lasts from one step to the next.

use instep_solver::{BodyScratch, ContactScratch, JointScratch, Member, Scalar};
use instep_store::Buffer;

use super::groups::{divides, grouping_room};
use super::sweep::Leg;
use super::sweep::assembly::{AssemblySlot, assembly_room};
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::Overlap;
use crate::index::placement::Pair;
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
    }
}

table! {
    /// What the solver works in.
    struct SolverScratch<R: Scalar, S: Storage> {
        pub(super) bodies: S::SolverBodies<BodyScratch<R::Word>> => Derived,
        pub(super) contact_batches: S::SolverContacts<ContactScratch<R::Word>> => Derived,
        pub(super) joints: S::SolverJoints<JointScratch<R>> => Derived,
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
    /// Allocates what [`reserve_for_solver`](Self::reserve_for_solver) will ask for.
    pub(crate) fn preallocate_for_solver(
        &mut self,
        bodies: usize,
        contacts: usize,
        joints: usize,
    ) -> Result<(), Error> {
        let solver = &mut self.solver;
        Resource::Bodies.fits(self.grouping.preallocate(grouping_room(bodies, joints)))?;
        Resource::Joints.fits(self.assemblies.preallocate(assembly_room(bodies, joints)))?;
        Resource::Bodies.fits(solver.bodies.preallocate(BodyScratch::<R::Word>::needed(bodies)))?;
        let batches = ContactScratch::<R::Word>::needed(contacts);
        Resource::Contacts.fits(solver.contact_batches.preallocate(batches))?;
        Resource::Joints.fits(solver.joints.preallocate(JointScratch::<R>::needed(joints)))
    }
}
