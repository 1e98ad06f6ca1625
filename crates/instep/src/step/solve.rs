//! Hands the awake part of a world to the solver.

use instep_solver::{
    self as solver, BodyScratch, ContactScratch, JointScratch, Member, PivotScratch, Scalar, System,
};
use instep_store::{Buffer, sort_by_key};

use super::groups::{Groups, divides, grouping_room, parts};
use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::event::Event;
use crate::state::State;
use crate::storage::Storage;
use crate::world::World;

#[derive(Clone)]
pub(crate) struct SolverScratch<R: Scalar, S: Storage> {
    pub(crate) lent: Lent<R, S>,
    /// The places in the pool of the contacts to solve.
    pub(crate) contacts: S::Contacts<u32>,
    pub(crate) grouping: S::Grouping<u32>,
}

/// What the solver itself works in.
#[derive(Clone)]
pub(crate) struct Lent<R: Scalar, S: Storage> {
    pub(crate) bodies: S::SolverBodies<BodyScratch<R::Word>>,
    pub(crate) batches: S::SolverContacts<ContactScratch<R::Word>>,
    pub(crate) joints: S::SolverJoints<JointScratch<R>>,
    pub(crate) pivots: S::SolverPivots<PivotScratch<R::Word>>,
    /// The bodies whose islands may sleep, in order.
    pub(crate) sleepy: S::Bodies<Member>,
}

impl<R: Scalar, S: Storage> SolverScratch<R, S> {
    pub(crate) const EMPTY: Self = Self {
        lent: Lent {
            bodies: Buffer::EMPTY,
            batches: Buffer::EMPTY,
            joints: Buffer::EMPTY,
            pivots: Buffer::EMPTY,
            sleepy: Buffer::EMPTY,
        },
        contacts: Buffer::EMPTY,
        grouping: Buffer::EMPTY,
    };

    pub(crate) fn reserve(
        &mut self,
        bodies: usize,
        contacts: usize,
        joints: usize,
    ) -> Result<(), Error> {
        let lent = &mut self.lent;
        Resource::Bodies.fits(lent.bodies.reserve(BodyScratch::<R::Word>::needed(bodies)))?;
        Resource::Bodies.fits(lent.sleepy.reserve(bodies))?;
        Resource::Contacts.fits(self.contacts.reserve(contacts))?;
        Resource::Contacts
            .fits(lent.batches.reserve(ContactScratch::<R::Word>::needed(contacts)))?;
        if S::LIMIT.joints > 0 {
            Resource::Joints.fits(lent.joints.reserve(JointScratch::<R>::needed(joints)))?;
            Resource::Joints.fits(lent.pivots.reserve(PivotScratch::<R::Word>::needed(joints)))?;
        }
        if divides(S::LIMIT.bodies) {
            Resource::Bodies.fits(self.grouping.reserve(grouping_room(bodies, joints)))?;
        }
        Ok(())
    }
}

/// Lengthens a buffer if need be. It never shrinks, so each element is filled once in all.
fn at_least<T: Clone>(buffer: &mut impl Buffer<T>, len: usize, filler: &T) {
    if buffer.len() < len {
        reserved(buffer.resize(len, filler.clone()));
    }
}

impl<R: Scalar, S: Storage> Lent<R, S> {
    /// Steps the listed bodies under the listed contacts and joints.
    fn solve(&mut self, state: &mut State<R, S>, [awake, contacts, joints]: [&[u32]; 3]) {
        at_least(
            &mut self.bodies,
            BodyScratch::<R::Word>::needed(awake.len()),
            &BodyScratch::EMPTY,
        );
        let batches = ContactScratch::<R::Word>::needed(contacts.len());
        at_least(&mut self.batches, batches, &ContactScratch::EMPTY);
        if S::LIMIT.joints > 0 {
            at_least(
                &mut self.joints,
                JointScratch::<R>::needed(joints.len()),
                &JointScratch::EMPTY,
            );
            let batches = PivotScratch::<R::Word>::needed(joints.len());
            at_least(&mut self.pivots, batches, &PivotScratch::EMPTY);
        }

        let settings = state.settings();
        let system = System::new(&mut state.motions, awake)
            .with_contacts(&mut state.touches.pool, contacts)
            .with_joints(&mut state.constraints, joints);
        let scratch = solver::Scratch::new(&mut self.bodies)
            .with_contacts(&mut self.batches)
            .with_joints(&mut self.joints, &mut self.pivots);
        let step =
            const { if S::LIMIT.joints > 0 { solver::step } else { solver::step_without_joints } };
        let islands = step(&settings, system, scratch);
        debug_assert!(islands.is_ok(), "the settings were checked and the room was reserved");

        if let (Ok(islands), true) = (islands, settings.sleep) {
            for member in islands.members().filter(|member| member.may_sleep) {
                reserved(self.sleepy.push(member));
            }
        }
    }
}

impl<R: Scalar, S: Storage> World<R, S> {
    #[inline(never)]
    pub(super) fn solve(&mut self) {
        let (state, roster, room) = (&mut self.state, &self.index.roster, &mut self.scratch.solver);
        room.lent.sleepy.clear();
        room.contacts.clear();
        for touch in state.touches.active.iter().filter(|touch| !touch.passing) {
            reserved(room.contacts.push(touch.contact));
        }
        if divides(S::LIMIT.bodies) && divides(roster.awake.len()) {
            self.solve_in_groups();
        } else {
            room.lent.solve(state, [&roster.awake, &room.contacts, &roster.joints]);
        }
    }

    fn solve_in_groups(&mut self) {
        let (state, roster, room) = (&mut self.state, &self.index.roster, &mut self.scratch.solver);
        let count = state.bodies.slots.len();
        at_least(&mut room.grouping, grouping_room(count, roster.joints.len()), &0);
        let (labels, rest) = room.grouping.split_at_mut_checked(count).unwrap_or_default();
        let (bodies, joints) = rest.split_at_mut_checked(count).unwrap_or_default();

        let touches = state.touches.active.iter().filter(|touch| !touch.passing);
        let touches = touches.map(|touch| (touch.contact, touch.bodies().map(|body| body as u32)));
        let ties = roster
            .joints
            .iter()
            .filter_map(|&joint| Some((joint, state.constraints.get(joint as usize)?.bodies())));
        let groups =
            Groups::new(roster, labels, touches.clone().chain(ties.clone()).map(|link| link.1));
        let body_ends = groups.sort(roster.awake.iter().map(|&body| (body, [body; 2])), bodies);
        let (contact_ends, joint_ends) =
            (groups.sort(touches, &mut room.contacts), groups.sort(ties, joints));

        let constraints = parts(&room.contacts, &contact_ends).zip(parts(joints, &joint_ends));
        for (bodies, (contacts, joints)) in parts(bodies, &body_ends).zip(constraints) {
            if !bodies.is_empty() {
                room.lent.solve(state, [bodies, contacts, joints]);
            }
        }
        sort_by_key(&mut room.lent.sleepy, |member| member.body);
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
