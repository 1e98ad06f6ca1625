//! Hands the awake part of a world to the solver.

use instep_solver::{
    self as solver, BodyScratch, ContactScratch, JointScratch, Member, Scalar, System,
};
use instep_store::Buffer;

use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::event::Event;
use crate::storage::Storage;
use crate::world::World;

#[derive(Clone)]
pub(crate) struct SolverScratch<R: Scalar, S: Storage> {
    pub(crate) bodies: S::SolverBodies<BodyScratch<R::Word>>,
    pub(crate) batches: S::SolverContacts<ContactScratch<R::Word>>,
    pub(crate) joints: S::SolverJoints<JointScratch<R>>,
    /// The places in the pool of the contacts to solve.
    pub(crate) contacts: S::Contacts<u32>,
    /// The bodies whose islands may sleep, in order.
    pub(crate) sleepy: S::Bodies<Member>,
}

impl<R: Scalar, S: Storage> SolverScratch<R, S> {
    pub(crate) const EMPTY: Self = Self {
        bodies: Buffer::EMPTY,
        batches: Buffer::EMPTY,
        joints: Buffer::EMPTY,
        contacts: Buffer::EMPTY,
        sleepy: Buffer::EMPTY,
    };

    pub(crate) fn reserve(
        &mut self,
        bodies: usize,
        contacts: usize,
        joints: usize,
    ) -> Result<(), Error> {
        Resource::Bodies.fits(self.bodies.reserve(BodyScratch::<R::Word>::needed(bodies)))?;
        Resource::Bodies.fits(self.sleepy.reserve(bodies))?;
        Resource::Contacts.fits(self.contacts.reserve(contacts))?;
        Resource::Contacts
            .fits(self.batches.reserve(ContactScratch::<R::Word>::needed(contacts)))?;
        Resource::Joints.fits(self.joints.reserve(JointScratch::<R>::needed(joints)))
    }
}

/// Lengthens a buffer if need be. It never shrinks, so each element is filled once in all.
fn at_least<T: Clone>(buffer: &mut impl Buffer<T>, len: usize, filler: &T) {
    if buffer.len() < len {
        reserved(buffer.resize(len, filler.clone()));
    }
}

impl<R: Scalar, S: Storage> World<R, S> {
    #[inline(never)]
    pub(super) fn solve(&mut self) {
        let (state, roster, room) = (&mut self.state, &self.index.roster, &mut self.scratch.solver);
        room.contacts.clear();
        for touch in state.touches.active.iter().filter(|touch| !touch.passing) {
            reserved(room.contacts.push(touch.contact));
        }
        at_least(
            &mut room.bodies,
            BodyScratch::<R::Word>::needed(roster.awake.len()),
            &BodyScratch::EMPTY,
        );
        at_least(
            &mut room.batches,
            ContactScratch::<R::Word>::needed(room.contacts.len()),
            &ContactScratch::EMPTY,
        );
        if S::LIMIT.joints > 0 {
            at_least(
                &mut room.joints,
                JointScratch::<R>::needed(roster.joints.len()),
                &JointScratch::EMPTY,
            );
        }

        let settings = state.settings();
        let system = System::new(&mut state.motions, &roster.awake)
            .with_contacts(&mut state.touches.pool, &room.contacts)
            .with_joints(&mut state.constraints, &roster.joints);
        let scratch = solver::Scratch {
            bodies: &mut room.bodies,
            contacts: &mut room.batches,
            joints: &mut room.joints,
        };
        let step =
            const { if S::LIMIT.joints > 0 { solver::step } else { solver::step_without_joints } };
        let islands = step(&settings, system, scratch);
        debug_assert!(islands.is_ok(), "the settings were checked and the room was reserved");

        room.sleepy.clear();
        if let (Ok(islands), true) = (islands, settings.sleep) {
            for member in islands.members().filter(|member| member.may_sleep) {
                reserved(room.sleepy.push(member));
            }
        }
    }

    pub(super) fn break_joints(&mut self) {
        for place in 0..self.index.roster.joints.len().min(S::LIMIT.joints) {
            if let Some(&joint) = self.index.roster.joints.get(place)
                && self.state.constraints.get(joint as usize).is_some_and(solver::Joint::is_broken)
                && let Some(id) = self.state.joints.id_at(joint)
            {
                self.unlink_joint(id);
                self.state.report(Event::JointBroke(id));
            }
        }
    }
}
