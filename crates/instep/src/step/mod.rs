//! One step of time, as a list of stages. Each is handed what it reads and what it writes.
//!
//! A step first plans: it writes only scratch, the index and unused room, and reserves the most
//! that the rest could need. Then it commits, which cannot fail.

mod bounces;
mod broad_phase;
pub(crate) mod character;
mod collisions;
mod contact_pairs;
pub(crate) mod displacement;
mod floors;
pub(crate) mod groups;
mod look_ahead;
mod manifolds;
mod motion;
pub(crate) mod posed;
pub(crate) mod scratch;
mod sensors;
mod sleep;
mod soft;
mod solve;
mod sorted;
pub(crate) mod supports;
pub(crate) mod sweep;
mod tops;
mod vehicle;
mod water;
#[cfg(feature = "threads")]
mod workbench;

use instep_solver::Scalar;
use instep_store::Buffer;
use instep_threads::Workers;

use self::character::proxy;
use self::contact_pairs::{Access, Planner};
use self::displacement::Moves;
use self::scratch::{Scratch, SolverScratch};
use self::sweep::{Phase, Progress, Sweeper};
use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::storage::Storage;
use crate::edit::editor::editor;
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::scene;
use crate::index::wake::waker;
use crate::state::State;
use crate::state::contact_pool::Drafts;
use crate::state::contacts::ContactPair;

/// A world in the middle of a step. Only this file sees all of it.
pub(crate) struct Step<'a, R: Scalar, S: Storage> {
    pub(crate) state: &'a mut State<R, S>,
    pub(crate) index: &'a mut Index<R, S>,
    pub(crate) scratch: &'a mut Scratch<R, S>,
    pub(crate) workers: Workers<'a>,
}

/// Roughly how many nanoseconds the next step takes, going by the last.
#[cfg(feature = "threads")]
pub(crate) fn estimate<R: Scalar, S: Storage>(state: &State<R, S>, index: &Index<R, S>) -> usize {
    // What has just been added is not in the lists yet, but is in the move buffer.
    let awake = [
        index.awake.bodies.len().max(index.moved.slots.len()),
        state.contacts.active.len(),
        index.awake.joints.len(),
    ];
    let soft =
        state.objects.soft.records.iter().filter(|each| index.awake.contains(each.body.index()));
    solve::nanoseconds(awake, soft.map(|each| each.particles().len()).sum())
}

impl<R: Scalar, S: Storage> Step<'_, R, S> {
    #[cfg_attr(not(feature = "threads"), inline(always))]
    pub(crate) fn run(mut self) -> Result<(), Error> {
        let mut drafts = self.state.contacts.pool.start_drafts();
        let step = self.state.objects.rules.settings().time_step();
        let room = (self.plan(&mut drafts, step))
            .inspect_err(|_| self.state.contacts.pool.discard_drafts(drafts))?;
        self.state.events.clear();
        let has_sunk = self.collide(drafts, step);
        self.solve(step);
        self.sweep(step, room, has_sunk);
        self.conclude();
        self.state.step = self.state.step.wrapping_add(1);
        Ok(())
    }

    /// Finds the step's contacts and overlaps, and makes room for all that they could lead to.
    /// Returns how many contacts and overlaps the sweeps may add. The `step` is in seconds.
    #[inline(always)]
    fn plan(&mut self, drafts: &mut Drafts, step: R) -> Result<[usize; 2], Error> {
        self.rebuild_awake_set();
        let Self { state: State { objects, contacts, overlaps, .. }, index, scratch, workers } =
            self;
        let filter = pair_filter!(objects);
        broad_phase::find_pairs(&objects.colliders, &filter, index, &mut scratch.pairs, *workers)?;

        let planner = Planner {
            scene: scene!(objects, index),
            solver_bodies: &objects.solver_bodies,
            pool: Access::Drafting {
                pool: &mut contacts.pool,
                drafts,
                sleeping: contacts.sleeping.len(),
            },
            planned: &mut scratch.contacts,
        };
        let ending = planner.plan(&mut index.pairs, &contacts.active, *workers)?;

        let timing = (&objects.rules.settings(), step);
        let moves =
            Moves::new(scene!(objects, index), &index.awake, &objects.solver_bodies, None, timing);
        let mut room = [sweep::obstacles::room(moves, filter, &scratch.contacts, *workers), 0];

        match objects.soft.is_empty() {
            true => scratch.solver.soft.clear(),
            false => soft::plan(objects, index, &scratch.contacts, step, &mut scratch.solver.soft)?,
        }

        scratch.overlaps.clear();
        if S::LIMIT.overlaps > 0 && index.sensors > 0 {
            let (scene, solver_bodies) = (scene!(objects, index), &*objects.solver_bodies);
            let sensors = sensors::Sensors {
                scene,
                filter: pair_filter!(objects),
                solver_bodies,
                present: overlaps,
            };
            sensors.plan(&index.pairs, &index.awake.bodies, &mut scratch.overlaps)?;
            room[1] = sensors.room(moves, &scratch.overlaps);
        }
        self.reserve(ending, room).map(|()| room)
    }

    /// Any sleeping island may yet wake in this step, so the room must do for all of them.
    fn reserve(&mut self, ending: usize, [swept, crossed]: [usize; 2]) -> Result<(), Error> {
        let Self { state, scratch, .. } = self;
        let contacts = scratch.contacts.len() + state.contacts.sleeping.len() + swept;
        let (bodies, joints) = (state.objects.bodies.slots.len(), state.objects.joints.slots.len());
        Resource::Contacts.fits(state.contacts.reserve(contacts))?;
        Resource::Contacts.fits(scratch.contacts.reserve(contacts))?;
        let overlaps = scratch.overlaps.len() + crossed;
        Resource::Overlaps.fits(state.overlaps.reserve(overlaps))?;
        scratch.reserve_for_solver(bodies, contacts, joints)?;
        scratch.solver.supports.reset(&state.objects)?;
        // A body may wake, and sleep again, or else leave the bounds.
        let of_bodies = bodies + if state.objects.rules.settings().sleep { bodies } else { 0 };
        let of_sensors = state.overlaps.len() + overlaps;
        let lists = [&*scratch.contacts, &*state.contacts.sleeping];
        let of_contacts =
            ending + contacts + collisions::reserve(&mut state.objects.collisions, lists, swept)?;
        let of_breaks = joints + state.objects.soft.records.len();
        Resource::Events
            .fits(state.events.reserve(of_contacts + of_sensors + of_breaks + of_bodies))
    }

    /// Takes over the planned contacts and overlaps, and wakes what they reach. Returns whether
    /// anything may have sunk far into a wall.
    #[inline(always)]
    fn collide(&mut self, drafts: Drafts, step: R) -> bool {
        let Self { state: State { objects, contacts, events, .. }, index, scratch, workers } = self;
        contact_pairs::commit(&scratch.contacts, drafts, &objects.solver_bodies, contacts, events);
        motion::aim_at_targets::<R, S>(
            objects.rules.rate(),
            &index.awake.bodies,
            &objects.bodies,
            &mut objects.solver_bodies,
        );
        let supports = &mut scratch.solver.supports;
        if !objects.characters.is_empty() {
            proxy::give_mass(objects, index, &mut supports.proxies);
        }
        if !objects.vehicles.is_empty() {
            vehicle::lower_wheels(objects, index, step, supports);
        }
        let timing = (objects.rules.settings().gravity, step);
        let mut findings = manifolds::update(
            scene!(objects, index),
            &objects.solver_bodies,
            timing,
            contacts,
            (events, &mut scratch.solved_contacts),
            *workers,
        );
        sleep::wake_touched(&contacts.active, &objects.joints, waker!(objects, index));
        if !(objects.vehicles.is_empty() && objects.characters.is_empty()) {
            supports::wake_across(objects, index, supports);
        }
        if !objects.soft.is_empty() {
            soft::wake_across(objects, index, &scratch.solver.soft);
        }
        let any_woke = self.rebuild_awake_set();

        let Self {
            state: State { objects, contacts, overlaps, events, .. },
            index,
            scratch,
            workers,
        } = self;
        if any_woke && !objects.vehicles.is_empty() {
            vehicle::lower_wheels(objects, index, step, &mut scratch.solver.supports);
        }
        if !objects.characters.is_empty() {
            proxy::engage(objects, index, &contacts.active, &mut scratch.solver.supports);
        }
        let (scene, solver_bodies) = (scene!(objects, index), &*objects.solver_bodies);
        if any_woke {
            findings = manifolds::update(
                scene,
                solver_bodies,
                timing,
                contacts,
                (events, &mut scratch.solved_contacts),
                *workers,
            );
        }
        // The solver's list is free until it runs, and has room for every contact.
        if groups::divides(S::LIMIT.bodies) && groups::divides(index.awake.bodies.len()) {
            contacts.pool.tidy(&mut contacts.active, &mut scratch.solved_contacts);
        }
        floors::smooth(scene, solver_bodies, contacts, &mut scratch.solved_contacts, *workers);
        if findings.has_elastic {
            let bodies = (scene, &index.awake, &mut *scratch.legs);
            bounces::resolve(
                &objects.rules.settings(),
                bodies,
                &mut objects.solver_bodies,
                contacts,
            );
        }
        if S::LIMIT.overlaps > 0 {
            sensors::commit(&scratch.overlaps, overlaps, events);
        }
        findings.has_sunk
    }

    /// Puts each solver body where its contacts, its joints and any water take it.
    #[inline(always)]
    fn solve(&mut self, step: R) {
        let Self { state: State { objects, contacts, .. }, index, scratch, workers } = self;
        water::push_bodies(objects, index, contacts, &mut scratch.solved_contacts, step);
        let mut dynamics = solve::Dynamics {
            settings: &objects.rules.settings(),
            bodies: &mut objects.solver_bodies,
            contacts: &mut contacts.pool.contacts,
            joints: &mut objects.solver_joints,
        };
        let moving = (scene!(objects, index), &*index.awake.bodies, step);
        tops::spin(&mut dynamics, moving, &mut contacts.active, scratch);
        dynamics.solve(&index.awake, &contacts.active, scratch, *workers);
    }

    /// Follows the fast bodies there, through what they hit on the way.
    #[inline(never)]
    fn sweep(&mut self, step: R, [room, crossings]: [usize; 2], has_sunk: bool) {
        let progress = &mut Progress { room, crossings, furthest: R::ZERO };
        let mut next = Some(Phase::Begin { has_sunk });
        while let Some(phase) = next {
            let Self { state, index, scratch, workers } = self;
            let State { objects, contacts, overlaps, events, .. } = &mut **state;
            scratch.contacts.clear();
            let mut sweeper = Sweeper {
                bodies: &mut objects.bodies,
                colliders: &objects.colliders,
                joints: &objects.joints,
                exclusions: &objects.exclusions,
                index,
                settings: &objects.rules.settings(),
                step,
                awake: &index.awake,
                solver_joints: &objects.solver_joints,
                solver_bodies: &mut objects.solver_bodies,
                contacts,
                overlaps,
                begun: &mut scratch.contacts,
                legs: &mut scratch.legs,
                roused: &mut scratch.bodies,
                progress,
                workers: *workers,
            };
            next = sweeper.run(phase, &mut scratch.assemblies, events);
            reserved(contacts.active.merge(&scratch.contacts, ContactPair::key));
            while let Some(body) = scratch.bodies.pop() {
                waker!(objects, index).wake(body);
            }
            self.rebuild_awake_set();
        }
    }

    /// Reports what the step has done, and takes its poses over.
    #[inline(always)]
    fn conclude(&mut self) {
        let Self { state, index, scratch, workers } = self;
        let State { objects, contacts, events, .. } = &mut **state;
        manifolds::report(&objects.bodies, &objects.solver_bodies, contacts, events, *workers);
        collisions::report(&mut objects.collisions, &objects.solver_bodies, contacts, events);
        solve::break_joints(editor!(state, **index), &mut state.events);
        let SolverScratch { supports, soft, .. } = &mut scratch.solver;
        if !state.objects.soft.is_empty() {
            soft::hold_back(&mut state.objects, soft, &scratch.legs);
            soft::conclude(&mut state.objects, index, soft, &mut state.events);
        }
        if !supports.proxies.is_empty() {
            proxy::take_mass(&mut state.objects, index, &scratch.legs, supports);
        }
        motion::move_bodies(editor!(state, **index), &mut scratch.legs, &mut state.events);
        motion::move_colliders(&state.objects, index, *workers);
        sleep::put_to_sleep(&scratch.sleepy, waker!(state.objects, index), &mut state.events);
        if !state.objects.soft.is_empty() {
            soft::stop_with_hosts(&mut state.objects, soft);
        }
        if !supports.drivelines.is_empty() {
            vehicle::raise_wheels(&mut state.objects, supports);
        }
        if !state.objects.characters.is_empty() {
            character::move_characters(
                editor!(state, **index),
                &supports.proxies,
                &mut state.events,
            );
        }
    }

    /// Brings the lists of awake bodies, joints and contacts up to date, and returns whether they
    /// were stale. No result can tell.
    #[inline(never)]
    fn rebuild_awake_set(&mut self) -> bool {
        let Self { state: State { objects, contacts, .. }, index, scratch, .. } = self;
        let is_dirty = index.awake.dirty;
        if is_dirty {
            index.awake.rebuild(&objects.bodies, &objects.joints);
            sleep::regroup_contacts(index, contacts, &mut scratch.contacts);
        }
        is_dirty
    }
}
