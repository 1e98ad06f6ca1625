//! Solves [groups](super::groups) of islands side by side.
//!
//! The solver takes whole tables, and no two threads may hold the same. So a job copies its group to a
//! workbench, with indices of its own in the same order, solves it there, and copies back what may have
//! changed. Groups share only what stands still, so their order cannot matter.

use alloc::boxed::Box;
use alloc::vec::Vec;
use std::sync::{Mutex, PoisonError, RwLock};

use instep_solver::support::Patch;
use instep_solver::{
    self as solver, BodyScratch, Contact, ContactScratch, JointScratch, Member, Scalar,
};
use instep_store::{Buffer, Full};
use instep_threads::{Jobs, Workers};

use super::scratch::{SolverScratch, SupportScratch};
use super::solve::{Dynamics, nanoseconds};
use crate::base::error::{Error, reserved};
use crate::base::storage::Storage;
use crate::base::table::{Pass, Table, Usage};
use crate::state::slots::NONE;

/// The bodies, contacts and joints of a group.
type Lists<'a> = [&'a [u32]; 3];

/// What the groups are taken from.
pub(super) struct Whole<'a, 'd, R: Scalar, S: Storage> {
    pub(super) dynamics: &'a mut Dynamics<'d, R>,
    pub(super) room: &'a mut SolverScratch<R, S>,
    pub(super) sleepy: &'a mut S::Bodies<Member>,
}

/// One for each thread. `None` is all zero bytes, as an inline world must be.
pub(crate) struct Workbenches<R: Scalar, S: Storage>(Option<Box<[Locked<R, S>]>>);

type Locked<R, S> = Mutex<Workbench<R, S>>;

struct Workbench<R: Scalar, S: Storage> {
    body_numbers: Numbering,
    joint_numbers: Numbering,
    bodies: Vec<solver::Body<R>>,
    contacts: Vec<Contact<R>>,
    joints: Vec<solver::Joint<R>>,
    /// The group's, in the workbench's indices.
    lists: [Vec<u32>; 3],
    room: SolverScratch<R, S>,
    sleepy: S::Bodies<Member>,
}

/// The world's indices of what a workbench holds. Once they are sorted, the place of each is its own.
#[derive(Default)]
pub(super) struct Numbering(Vec<u32>);

impl Numbering {
    pub(super) fn add(&mut self, index: u32) {
        self.0.push(index);
    }

    fn sort(&mut self) {
        self.0.sort_unstable();
        self.0.dedup();
    }

    #[inline]
    pub(super) fn own(&self, index: u32) -> u32 {
        self.0.binary_search(&index).map_or(NONE, |place| place as u32)
    }

    #[inline]
    pub(super) fn in_world(&self, own: u32) -> u32 {
        self.0.get(own as usize).copied().unwrap_or(NONE)
    }
}

impl<R: Scalar, S: Storage> Workbenches<R, S> {
    /// Returns the groups that are left for the world's own room: any that a workbench found no memory for, and
    /// those that do better with all the threads on their colours.
    #[inline(never)]
    pub(super) fn solve<'g>(
        &mut self,
        groups: Vec<Lists<'g>>,
        whole: Whole<'_, '_, R, S>,
        workers: Workers<'_>,
    ) -> Vec<Lists<'g>> {
        let time = |lists: &Lists<'_>| {
            nanoseconds(lists.map(<[u32]>::len), whole.room.soft.particles_among(lists[0]))
        };
        let share = groups.iter().map(time).sum::<usize>() / workers.threads();
        let is_large = |[bodies, contacts, joints]: &Lists<'_>| {
            // The contacts of links have no colours.
            let is_mostly_free = joints.len() < bodies.len() / 2;
            groups.len() == 1 || is_mostly_free && nanoseconds([0, contacts.len(), 0], 0) > share
        };
        let (mut left, small): (Vec<_>, Vec<_>) = groups.iter().copied().partition(is_large);

        self.0.take_if(|benches| benches.len() < workers.threads());
        let new = || (0..workers.threads()).map(|_| Mutex::new(Workbench::new())).collect();
        let (benches, settings) = (&**self.0.get_or_insert_with(new), whole.dynamics.settings);
        let mut waiting = Vec::from_iter(small.into_iter().map(Some));
        let (whole, mut jobs) = (&RwLock::new(whole), Jobs::default());
        for entry in &mut waiting {
            jobs.push(move |worker| {
                let (Some(bench), Some(group)) = (benches.get(worker), *entry) else { return };
                let mut bench = bench.lock().unwrap_or_else(PoisonError::into_inner);
                let copied =
                    bench.gather(group, &whole.read().unwrap_or_else(PoisonError::into_inner));
                if copied.and_then(|()| bench.solve(settings)).is_ok() {
                    bench
                        .scatter(group, &mut whole.write().unwrap_or_else(PoisonError::into_inner));
                    *entry = None;
                }
            });
        }
        jobs.run(workers);
        left.extend(waiting.into_iter().flatten());
        left
    }
}

impl<R: Scalar, S: Storage> Workbench<R, S> {
    fn new() -> Self {
        Self {
            body_numbers: Numbering::default(),
            joint_numbers: Numbering::default(),
            bodies: Vec::new(),
            contacts: Vec::new(),
            joints: Vec::new(),
            lists: Default::default(),
            room: Table::NEW,
            sleepy: Buffer::EMPTY,
        }
    }

    fn gather(
        &mut self,
        [bodies, contacts, joints]: Lists<'_>,
        Whole { dynamics, room, .. }: &Whole<'_, '_, R, S>,
    ) -> Result<(), Full> {
        let Self { body_numbers, joint_numbers, .. } = self;
        let is_own = |body: u32| bodies.binary_search(&body).is_ok();
        let leader =
            |&joint: &u32| Some(dynamics.joints.get(joint as usize)?.def().coupling?.leader);
        joint_numbers.0.clear();
        joint_numbers.0.extend(joints.iter().copied().chain(joints.iter().filter_map(leader)));
        joint_numbers.sort();
        copy(&mut self.joints, dynamics.joints, &joint_numbers.0);
        copy(&mut self.contacts, dynamics.contacts, contacts);
        self.room.supports.gather(&room.supports, &is_own)?;

        body_numbers.0.clear();
        body_numbers.0.extend(bodies);
        let SupportScratch { wheels, holds, drivelines, .. } = &mut self.room.supports;
        let patches = wheels
            .iter()
            .filter_map(|wheel| wheel.patch.as_ref())
            .chain(holds.iter().map(|it| it.patch()));
        let ends = self
            .contacts
            .iter()
            .map(Contact::bodies)
            .chain(self.joints.iter().map(solver::Joint::bodies));
        for body in ends.chain(patches.map(Patch::bodies)).flatten().filter(|&body| !is_own(body)) {
            body_numbers.add(body);
        }
        room.soft.list_partners(&is_own, body_numbers);
        body_numbers.sort();
        copy(&mut self.bodies, dynamics.bodies, &body_numbers.0);

        let own = |body| body_numbers.own(body);
        self.contacts.iter_mut().for_each(|contact| contact.renumber(own));
        self.joints
            .iter_mut()
            .for_each(|joint| joint.renumber(&own, &|leader| joint_numbers.own(leader)));
        drivelines.iter_mut().for_each(|each| each.renumber(&own, each.wheels().start as u32));
        wheels
            .iter_mut()
            .filter_map(|wheel| wheel.patch.as_mut())
            .for_each(|patch| patch.renumber(&own));
        holds.iter_mut().for_each(|hold| hold.renumber(&own));
        self.room.soft.gather(&room.soft, body_numbers)?;

        self.lists.iter_mut().for_each(Vec::clear);
        self.lists[0].extend(bodies.iter().map(|&body| own(body)));
        self.lists[1].extend(0..contacts.len() as u32);
        self.lists[2].extend(joints.iter().map(|&joint| joint_numbers.own(joint)));
        Ok(())
    }

    fn solve(&mut self, settings: &solver::Settings<R>) -> Result<(), Full> {
        let Self { bodies, contacts, joints, lists, room, sleepy, .. } = self;
        sleepy.clear();
        sleepy.reserve(bodies.len())?;
        room.bodies.reserve(BodyScratch::<R::Word>::needed(bodies.len()))?;
        room.contact_batches.reserve(ContactScratch::<R::Word>::needed(contacts.len()))?;
        room.joints.reserve(JointScratch::<R>::needed(joints.len()))?;
        let mut dynamics = Dynamics { settings, bodies, contacts, joints };
        dynamics.solve_listed(lists.each_ref().map(Vec::as_slice), room, sleepy, Workers::ALONE);
        Ok(())
    }

    fn scatter(
        &self,
        [bodies, contacts, joints]: Lists<'_>,
        Whole { dynamics, room, sleepy }: &mut Whole<'_, '_, R, S>,
    ) {
        let in_world = |body| self.body_numbers.in_world(body);
        let is_own = |body: u32| bodies.binary_search(&body).is_ok();
        copy_back(dynamics.bodies, bodies, (&self.bodies, &self.lists[0]), |_| ());
        copy_back(dynamics.contacts, contacts, (&self.contacts, &self.lists[1]), |contact| {
            contact.renumber(in_world)
        });
        copy_back(dynamics.joints, joints, (&self.joints, &self.lists[2]), |joint| {
            joint.renumber(&in_world, &|leader| self.joint_numbers.in_world(leader));
        });
        self.room.supports.scatter(&mut room.supports, &is_own, &in_world);
        self.room.soft.scatter(&mut room.soft, &is_own, &self.body_numbers);
        for mut member in self.sleepy.iter().copied() {
            (member.body, member.island) = (in_world(member.body), in_world(member.island));
            reserved(sleepy.push(member));
        }
    }
}

fn copy<T: Copy>(own: &mut Vec<T>, table: &[T], indices: &[u32]) {
    own.clear();
    own.extend(indices.iter().filter_map(|&index| table.get(index as usize)));
}

fn copy_back<T: Copy>(
    table: &mut [T],
    indices: &[u32],
    (own, places): (&[T], &[u32]),
    renumber: impl Fn(&mut T),
) {
    for (&index, &place) in indices.iter().zip(places) {
        if let (Some(record), Some(own)) = (table.get_mut(index as usize), own.get(place as usize))
        {
            *record = *own;
            renumber(record);
        }
    }
}

impl<R: Scalar, S: Storage> SupportScratch<R, S> {
    /// Copies the supports that carry a group's bodies, with the world's indices of those.
    fn gather(&mut self, all: &Self, is_own: &dyn Fn(u32) -> bool) -> Result<(), Full> {
        self.drivelines.clear();
        self.wheels.clear();
        self.holds.clear();
        for mut driveline in all.drivelines.iter().filter(|each| is_own(each.body())).copied() {
            let wheels = all.wheels.get(driveline.wheels()).unwrap_or_default();
            driveline.renumber(&|body| body, self.wheels.len() as u32);
            self.drivelines.push(driveline)?;
            wheels.iter().try_for_each(|&wheel| self.wheels.push(wheel))?;
        }
        let mut holds = all.holds.iter().filter(|hold| is_own(hold.patch().bodies()[1]));
        holds.try_for_each(|&hold| self.holds.push(hold))
    }

    fn scatter(&self, all: &mut Self, is_own: &dyn Fn(u32) -> bool, in_world: &dyn Fn(u32) -> u32) {
        let drivelines = all.drivelines.iter_mut().filter(|each| is_own(each.body()));
        for (driveline, own) in drivelines.zip(self.drivelines.iter()) {
            let places = core::mem::replace(driveline, *own).wheels();
            driveline.renumber(in_world, places.start as u32);
            let wheels = all.wheels.get_mut(places).unwrap_or_default();
            for (wheel, own) in
                wheels.iter_mut().zip(self.wheels.get(own.wheels()).unwrap_or_default())
            {
                *wheel = *own;
                wheel.patch.iter_mut().for_each(|patch| patch.renumber(in_world));
            }
        }
        let holds = all.holds.iter_mut().filter(|hold| is_own(hold.patch().bodies()[1]));
        for (hold, own) in holds.zip(self.holds.iter()) {
            *hold = *own;
            hold.renumber(in_world);
        }
    }
}

/// They hold nothing that lasts.
impl<R: Scalar, S: Storage> Clone for Workbenches<R, S> {
    fn clone(&self) -> Self {
        Self::NEW
    }
}

impl<R: Scalar, S: Storage> Table<()> for Workbenches<R, S> {
    const NEW: Self = Self(None);

    fn copy_from(&mut self, _: &Self, _: Pass, (): ()) -> Result<(), Error> {
        Ok(())
    }

    fn measure(&self, usage: &mut Usage, (): ()) {
        for bench in self.0.iter().flatten().filter_map(|bench| bench.lock().ok()) {
            // Their high-water marks are not the world's.
            let mut own = Usage::default();
            bench.room.measure(&mut own, ());
            usage.bytes += own.bytes
                + bench.bodies.capacity() * size_of::<solver::Body<R>>()
                + bench.contacts.capacity() * size_of::<Contact<R>>()
                + bench.joints.capacity() * size_of::<solver::Joint<R>>();
        }
    }
}
