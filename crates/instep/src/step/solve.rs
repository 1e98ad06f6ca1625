//! Hands the awake part of a world to the solver, and removes the joints that it broke.

use instep_solver::support::{Guest, Hold, Patch};
use instep_solver::{
    self as solver, BodyScratch, Contact, ContactScratch, JointScratch, Member, Scalar, Settings,
    System,
};
use instep_store::{Buffer, sort_by_key};
use instep_threads::Workers;

use super::groups::{Groups, divides, group_size, numbers_to_group, parts};
use super::scratch::{Scratch, SolverScratch, SupportScratch};
use super::supports::hold_room;
use super::tops::{has_top, is_among};
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::definitions::Event;
use crate::edit::editor::Editor;
use crate::index::awake::AwakeSet;
use crate::state::contacts::ContactPair;

/// The solver's records of a world.
pub(super) struct Dynamics<'a, R: Scalar> {
    pub(super) settings: &'a Settings<R>,
    pub(super) bodies: &'a mut [solver::Body<R>],
    pub(super) contacts: &'a mut [Contact<R>],
    pub(super) joints: &'a mut [solver::Joint<R>],
}

impl<R: Scalar> Dynamics<'_, R> {
    /// Steps the awake bodies, but for the tops in `scratch.bodies`, and lists in scratch those that
    /// may sleep.
    #[inline(never)]
    pub(super) fn solve<S: Storage>(
        mut self,
        awake: &AwakeSet<S>,
        pairs: &[ContactPair],
        scratch: &mut Scratch<R, S>,
        workers: Workers<'_>,
    ) {
        let Scratch { solved_contacts, sleepy, solver, grouping, bodies: tops, .. } = scratch;
        let is_left = |&body: &u32| !is_among(tops, body);
        let is_spun = |pair: &ContactPair| !tops.is_empty() && has_top(pair, tops);
        let solid = pairs.iter().filter(|pair| !pair.passing && !is_spun(pair));
        sleepy.clear();
        let size = group_size(awake.bodies.len(), workers);
        if !(divides(S::LIMIT.bodies) && size < awake.bodies.len()) {
            solved_contacts.clear();
            solid.for_each(|pair| reserved(solved_contacts.push(pair.contact)));
            let bodies =
                if tops.is_empty() { &*awake.bodies } else { rest_of(&awake.bodies, tops) };
            self.solve_listed([bodies, solved_contacts, &awake.joints], solver, sleepy, workers);
            return tops.clear();
        }

        let count = self.bodies.len();
        at_least(grouping, numbers_to_group(count, awake.joints.len()), || 0);
        reserved(solved_contacts.resize(pairs.len(), 0));
        let (labels, rest) = grouping.split_at_mut_checked(count).unwrap_or_default();
        let (bodies, joints) = rest.split_at_mut_checked(count).unwrap_or_default();

        let contacts = solid.map(|pair| (pair.contact, pair.bodies()));
        let ends_of = |&joint: &u32| Some((joint, self.joints.get(joint as usize)?.bodies()));
        let links = awake.joints.iter().filter_map(ends_of);
        let constraints = contacts.clone().chain(links.clone()).map(|link| link.1);
        let couplings = awake.joints.iter().filter_map(|&joint| self.coupled_bodies(joint, awake));
        let SupportScratch { wheels, holds, .. } = &solver.supports;
        let wheels = wheels.iter().filter_map(|wheel| wheel.patch.as_ref());
        let supports = wheels.chain(holds.iter().map(Hold::patch)).map(Patch::bodies);
        let groups = Groups::new(
            awake,
            labels,
            constraints.chain(couplings).chain(supports).chain(solver.soft.ties()),
            (size, |body| solver.soft.is_host(body)),
        );
        let body_ends = groups.sort(
            awake.bodies.iter().filter(|body| is_left(body)).map(|&body| (body, [body; 2])),
            bodies,
        );
        let (contact_ends, joint_ends) =
            (groups.sort(contacts, solved_contacts), groups.sort(links, joints));

        let constraints = parts(solved_contacts, &contact_ends).zip(parts(joints, &joint_ends));
        let lists = parts(bodies, &body_ends).zip(constraints);
        let lists = lists.map(|(bodies, (contacts, joints))| [bodies, contacts, joints]);
        let lists = &mut lists.filter(|[bodies, ..]| !bodies.is_empty());
        #[cfg(feature = "threads")]
        if const { crate::base::storage::is_heap::<S>() } && workers.threads() > 1 {
            let whole = super::workbench::Whole { dynamics: &mut self, room: solver, sleepy };
            let left = scratch.workbenches.solve(lists.collect(), whole, workers);
            left.into_iter().for_each(|lists| self.solve_listed(lists, solver, sleepy, workers));
        }
        // If there were threads, they have taken every list.
        lists.for_each(|lists| self.solve_listed(lists, solver, sleepy, workers));
        sort_by_key(sleepy, |member| member.body);
        tops.clear();
    }

    /// A body of a follower and one of its leader, each awake if the joint has such a body.
    fn coupled_bodies<S: Storage>(&self, follower: u32, awake: &AwakeSet<S>) -> Option<[u32; 2]> {
        let follower = self.joints.get(follower as usize).filter(|_| S::LIMIT.joints > 0)?;
        let leader = self.joints.get(follower.def().coupling?.leader as usize)?;
        Some(
            [follower.bodies(), leader.bodies()]
                .map(|[a, b]| if awake.contains(a) { a } else { b }),
        )
    }

    /// Steps the listed bodies under the listed contacts and joints.
    pub(super) fn solve_listed<S: Storage>(
        &mut self,
        [bodies, contacts, joints]: [&[u32]; 3],
        room: &mut SolverScratch<R, S>,
        sleepy: &mut S::Bodies<Member>,
        workers: Workers<'_>,
    ) {
        at_least(&mut room.bodies, BodyScratch::<R::Word>::needed(bodies.len()), || {
            BodyScratch::EMPTY
        });
        let batches = ContactScratch::<R::Word>::needed(contacts.len());
        at_least(&mut room.contact_batches, batches, || ContactScratch::EMPTY);
        if S::LIMIT.joints > 0 {
            at_least(&mut room.joints, JointScratch::<R>::needed(joints.len()), || {
                JointScratch::EMPTY
            });
        }

        let system = System::new(self.bodies, bodies)
            .with_contacts(self.contacts, contacts)
            .with_joints(self.joints, joints);
        let scratch = solver::Scratch::new(&mut room.bodies)
            .with_contacts(&mut room.contact_batches)
            .with_joints(&mut room.joints, &mut []);
        let step = const {
            let has_supports = hold_room(S::LIMIT.wheels, S::LIMIT.characters) > 0;
            match (S::LIMIT.joints > 0, has_supports, S::LIMIT.soft_bodies > 0) {
                (false, _, true) => solver::advance::<R, false, true, true>,
                (true, _, true) => solver::advance::<R, true, true, true>,
                (false, false, _) => solver::advance::<R, false, false, false>,
                (false, true, _) => solver::advance::<R, false, true, false>,
                (true, false, _) => solver::advance::<R, true, false, false>,
                (true, true, _) => solver::advance::<R, true, true, false>,
            }
        };
        let mut soft = room.soft.system(self.settings);
        let guest = soft
            .as_mut()
            .filter(|_| const { S::LIMIT.soft_bodies > 0 })
            .map(|soft| soft as &mut dyn Guest<R>);
        let islands =
            step(self.settings, system, room.supports.for_solver(guest), scratch, workers);
        debug_assert!(islands.is_ok(), "the settings were checked and the room was reserved");

        if let (Ok(islands), true) = (islands, self.settings.sleep) {
            for member in islands.members().filter(|member| member.may_sleep) {
                reserved(sleepy.push(member));
            }
        }
    }
}

/// Roughly how long it takes to solve so many bodies, contacts and joints, and so many particles.
#[cfg(feature = "threads")]
pub(super) fn nanoseconds([bodies, contacts, joints]: [usize; 3], particles: usize) -> usize {
    (bodies + contacts + 10 * joints + 5 * particles)
        .saturating_mul(crate::base::tolerance::nanoseconds::SOLVE)
}

/// Replaces some of the `awake` bodies with all the others. Both lists are sorted.
fn rest_of<'a>(awake: &[u32], some: &'a mut impl Buffer<u32>) -> &'a [u32] {
    let mut left = some.len();
    reserved(some.resize(awake.len(), 0));
    // From the back, so that nothing is overwritten before it has been read.
    let mut first = awake.len();
    for &body in awake.iter().rev() {
        if some.get(left.wrapping_sub(1)) == Some(&body) {
            left -= 1;
        } else if let Some(place) = some.get_mut(first.wrapping_sub(1)) {
            (*place, first) = (body, first - 1);
        }
    }
    some.get(first..).unwrap_or_default()
}

/// Lengthens a buffer if need be. It never shrinks, so each element is filled once in all. A `filler`
/// that was passed by reference would have to lie in flash.
pub(super) fn at_least<T>(buffer: &mut impl Buffer<T>, len: usize, filler: impl Fn() -> T) {
    // Apart, so that the filler's copies do not lie on the stack under the whole solver.
    #[cold]
    #[inline(never)]
    fn lengthen<T>(buffer: &mut impl Buffer<T>, len: usize, filler: impl Fn() -> T) {
        // `resize` would link a clone of each field, which takes a kilobyte of flash.
        (buffer.len()..len).for_each(|_| reserved(buffer.push(filler())));
    }
    if buffer.len() < len {
        lengthen(buffer, len, filler);
    }
}

pub(super) fn break_joints<R: Scalar, S: Storage>(
    mut editor: Editor<'_, R, S>,
    events: &mut impl Buffer<Event<R>>,
) {
    for place in 0..editor.index.awake.joints.len().min(S::LIMIT.joints) {
        if let Some(&joint) = editor.index.awake.joints.get(place)
            && editor
                .objects
                .solver_joints
                .get(joint as usize)
                .is_some_and(solver::Joint::is_broken)
            && let Some(id) = editor.objects.joints.id_at(joint)
        {
            editor.unlink_joint(id);
            reserved(events.push(Event::JointBroke(id)));
        }
    }
}
