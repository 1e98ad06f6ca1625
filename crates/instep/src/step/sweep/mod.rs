//! Continuous collision detection: follows fast bodies through the step, from impact to impact.
//!
//! The solver has put each body at its end pose. The straight way there is the body's first *leg*.
//! If it meets something, the two exchange an impulse at that time, and each dynamic one starts a
//! new leg. That goes on in rounds, in which a body has one impact at most, and never one that
//! comes after another of its obstacle's, or of a body just ahead. What is left after the last round
//! is stopped where it hits, and keeps its velocity (motion clamping). So is a body with joints, in
//! `limbs`.
//!
//! | File | Job |
//! |---|---|
//! | `legs` | Where a body is at each time |
//! | `obstacles` | What lies in a body's way |
//! | `stops` | When it first has to stop |
//! | `impacts` | The impulse, and the contact that reports it |
//! | `crossings` | The sensors on the way |
//! | `scout` | Finding on several threads the bodies that meet nothing |
//! | `limbs`, `assembly` | Moving jointed bodies back together |

pub(crate) mod assembly;
mod crossings;
mod impacts;
mod legs;
mod limbs;
pub(crate) mod obstacles;
mod scout;
mod stops;

use instep_solver::{self as solver, BodyKind, Scalar, Settings};
use instep_store::Buffer;
use instep_threads::Workers;

use self::assembly::AssemblySlot;
pub(crate) use self::legs::Leg;
use self::obstacles::{Lookout, Obstacles};
use self::scout::Scout;
use self::stops::{Probe, Stop};
use super::displacement::{Moves, sunken};
use crate::base::error::reserved;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::tolerance::nanoseconds;
use crate::definitions::{Event, Overlap};
use crate::index::Index;
use crate::index::awake::AwakeSet;
use crate::index::filter::pair_filter;
use crate::index::scene::{Scene, scene};
use crate::state::bodies::{Bodies, BodyRecord};
use crate::state::colliders::Colliders;
use crate::state::contacts::{ContactPair, Contacts};
use crate::state::joints::Joints;
use crate::state::slots::NONE;

/// The most impacts that a body has in one step.
const ROUNDS: u32 = 16;

/// The sweeps take these in turn. Between two of them, the sleepers that were hit wake.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Finds the bodies that need a sweep.
    Begin {
        has_sunk: bool,
    },
    Assemblies,
    Round(u32),
    End,
}

/// What lasts from one phase to the next.
pub(super) struct Progress<R> {
    /// How many more contacts the step has room for.
    pub(super) room: usize,
    /// And how many more overlaps.
    pub(super) crossings: usize,
    /// As in [`Lookout`].
    pub(super) furthest: R,
}

/// What a [survey](Moves::survey) of some bodies finds.
enum Sighting<R> {
    Fast(u32),
    Furthest(R),
}

#[inline]
pub(super) fn is_jointed<R, S: Storage>(body: &BodyRecord<R>) -> bool {
    S::LIMIT.joints > 0 && body.first_joint != NONE
}

/// What sweeping reads, and the bodies and contacts that it changes.
pub(super) struct Sweeper<'a, R: Scalar, S: Storage> {
    /// Only the `previous` pose of those that are struck is written.
    pub(super) bodies: &'a mut Bodies<R, S>,
    pub(super) colliders: &'a Colliders<R, S>,
    pub(super) joints: &'a Joints<R, S>,
    pub(super) exclusions: &'a S::Exclusions<[BodyId; 2]>,
    pub(super) index: &'a Index<R, S>,
    pub(super) settings: &'a Settings<R>,
    /// In seconds.
    pub(super) step: R,
    pub(super) awake: &'a AwakeSet<S>,
    pub(super) solver_joints: &'a [solver::Joint<R>],
    pub(super) solver_bodies: &'a mut [solver::Body<R>],
    pub(super) contacts: &'a mut Contacts<R, S>,
    pub(super) overlaps: &'a mut S::Overlaps<Overlap>,
    /// The pairs that this round has added, sorted.
    pub(super) begun: &'a mut S::Contacts<ContactPair>,
    /// By body index.
    pub(super) legs: &'a mut [Leg<R>],
    /// The sleeping bodies that have been hit in this round.
    pub(super) roused: &'a mut S::Bodies<u32>,
    pub(super) progress: &'a mut Progress<R>,
    pub(super) workers: Workers<'a>,
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// Runs a phase, and returns the next.
    pub(super) fn run(
        &mut self,
        phase: Phase,
        slots: &mut impl Buffer<AssemblySlot<R>>,
        events: &mut impl Buffer<Event<R>>,
    ) -> Option<Phase> {
        match phase {
            Phase::Begin { has_sunk } => self.begin(has_sunk).then_some(Phase::Assemblies),
            Phase::Assemblies => {
                if S::LIMIT.joints > 0 {
                    self.stop_assemblies(slots);
                }
                Some(Phase::Round(0))
            }
            Phase::Round(done) => {
                let goes_on = self.round(done == ROUNDS, events) && done < ROUNDS;
                Some(if goes_on { Phase::Round(done + 1) } else { Phase::End })
            }
            Phase::End => {
                self.end(events);
                None
            }
        }
    }

    /// Marks the bodies that are fast, in the way of a fast kinematic body, or so deep in a wall that
    /// they could creep through it. Returns whether there is one.
    #[inline(never)]
    fn begin(&mut self, has_sunk: bool) -> bool {
        let (scene, timing) = (scene!(self, self.index), (self.settings, self.step));
        // No body has been struck yet.
        let moves = Moves::new(scene, self.awake, self.solver_bodies, Some(&[]), timing);
        let (mut is_any, mut furthest) = (false, R::ZERO);
        self.workers.map(
            &*self.awake.bodies,
            2 * nanoseconds::GLANCE,
            |bodies, give| {
                let furthest = moves.survey(bodies, &mut |index| give(Sighting::Fast(index)));
                give(Sighting::Furthest(furthest));
            },
            |sighting| match sighting {
                Sighting::Fast(index) => {
                    is_any = true;
                    self.legs.get_mut(index as usize).into_iter().for_each(|leg| leg.is_due = true);
                }
                Sighting::Furthest(distance) => furthest = furthest.max(distance),
            },
        );
        self.progress.furthest = furthest;
        for place in 0..if has_sunk { self.contacts.active.len() } else { 0 } {
            if let Some(index) = self.sunken(place).filter(|&index| self.awake.contains(index)) {
                self.edit_leg(index, |leg| leg.is_due = true);
                is_any = true;
            }
        }
        if is_any {
            self.find_supports();
            self.ram();
        }
        is_any
    }

    fn find_supports(&mut self) {
        let Self { contacts: Contacts { active, pool, .. }, legs, awake, .. } = self;
        for pair in active.iter() {
            if pool.get(pair.contact).is_some_and(|contact| contact.is_loaded()) {
                for &index in pair.bodies().iter().filter(|&&index| awake.contains(index)) {
                    legs.get_mut(index as usize)
                        .into_iter()
                        .for_each(|leg| leg.is_supported = true);
                }
            }
        }
    }

    fn sunken(&self, place: usize) -> Option<u32> {
        let pair = self.contacts.active.get(place)?;
        sunken(self.scene(), pair, self.contacts.pool.get(pair.contact)?, R::ONE)
    }

    /// Has the bodies in the way of each fast kinematic one swept, and rouses the sleepers that it hits.
    #[inline(never)]
    fn ram(&mut self) {
        let (scene, timing) = (scene!(self, self.index), (self.settings, self.step));
        let Self { awake, legs, roused, .. } = self;
        let moves = Moves::new(scene, awake, self.solver_bodies, Some(&[]), timing);
        let lookout =
            Lookout { moves, filter: pair_filter!(self), furthest: self.progress.furthest };
        for &index in awake.bodies.iter() {
            let is_ram = |body: &BodyRecord<R>| body.kind != BodyKind::Dynamic;
            let leg = legs
                .get_mut(index as usize)
                .filter(|leg| leg.is_due && scene.bodies.at(index).is_some_and(is_ram));
            let Some(leg) = leg else { continue };
            leg.is_due = false;
            lookout.visit(index, Obstacles::All, &mut |[_, slot]| {
                let other = scene.placement(slot).map_or(NONE, |other| other.id.body().index());
                meet(other, awake, legs, *roused);
            });
        }
        // Boxes alone would let a windmill keep all that is near it awake.
        for place in (0..self.roused.len()).rev() {
            if let Some(&index) = self.roused.get(place)
                && self.first_stop(index, Obstacles::All).is_none()
            {
                self.edit_leg(index, |leg| *leg = Leg::FIRST);
                if let Some(last) = self.roused.pop()
                    && let Some(place) = self.roused.get_mut(place)
                {
                    *place = last;
                }
            }
        }
    }

    /// Stops each assembly that has a limb due at its first obstacle.
    #[inline(never)]
    fn stop_assemblies(&mut self, slots: &mut impl Buffer<AssemblySlot<R>>) {
        slots.clear();
        let mut scout = Scout::LIMBS;
        for place in 0..self.awake.bodies.len() {
            if let Some(index) = self.due(place).filter(|&index| !self.is_lone(index)) {
                self.edit_leg(index, |leg| leg.is_due = false);
                // Most fast limbs are near nothing, and the straight way is enough to show it.
                if !scout.finds_clear(self, place) && !self.is_plainly_clear(index) {
                    scout.forget();
                    self.sweep_limb(index, slots);
                }
            }
        }
    }

    /// Takes each body that is due to its next impact, or with `is_last` leaves it there. Returns
    /// whether another round is needed.
    #[inline(never)]
    fn round(&mut self, is_last: bool, events: &mut impl Buffer<Event<R>>) -> bool {
        let (mut is_unfinished, mut scout) = (false, Scout::BODIES);
        for place in 0..self.awake.bodies.len() {
            let Some(index) = self.due(place) else { continue };
            self.edit_leg(index, |leg| leg.is_due = false);
            if scout.finds_clear(self, place) {
                continue;
            }
            let Some(stop) = &self.first_stop(index, self.obstacles(index)) else { continue };
            scout.forget();
            let (other, is_dynamic) = (stop.other(), self.kind(stop.other()) == BodyKind::Dynamic);
            is_unfinished = true;
            let is_asleep = is_dynamic && !self.awake.contains(other);
            if !is_last && (is_asleep || self.must_wait(index, stop)) {
                self.edit_leg(index, |leg| leg.is_due = true);
                if is_dynamic {
                    meet(other, self.awake, self.legs, self.roused);
                }
                continue;
            }
            for body in [index, other] {
                self.trace(body, stop.impact.time, events);
            }
            if is_last
                || is_dynamic && !self.is_lone(other)
                || self.resolve(index, stop, events).is_none()
            {
                self.clamp(index, stop);
            }
        }
        is_unfinished
    }

    /// Has each kinematic body carry off those that have stopped in its way, and traces the last legs.
    #[inline(never)]
    fn end(&mut self, events: &mut impl Buffer<Event<R>>) {
        for &index in self.awake.bodies.iter() {
            if self.leg(index).is_clamped
                && self.is_lone(index)
                && let Some(stop) = &self.first_stop(index, Obstacles::Rams)
            {
                self.clamp(index, stop);
            }
            if self.leg(index).is_struck {
                self.trace(index, R::ONE, events);
            }
        }
    }

    /// Whether something happens first to a body's obstacle, or to a fast body that is ahead of it.
    #[inline(never)]
    fn must_wait(&self, index: u32, stop: &Stop<R>) -> bool {
        let earlier = |body, obstacles| {
            let its = self.is_lone(body).then(|| self.first_stop(body, obstacles))??;
            (its.impact.time < stop.impact.time).then(|| its.other())
        };
        let mut must_wait = earlier(stop.other(), Obstacles::All).is_some_and(|its| its != index);
        self.lookout().visit(index, Obstacles::Ahead, &mut |[_, slot]| {
            let body = self.scene().placement(slot).map_or(NONE, |ahead| ahead.id.body().index());
            must_wait = must_wait
                || body != stop.other()
                    && self.legs.get(body as usize).is_some_and(|leg| leg.is_due)
                    && earlier(body, self.obstacles(body)).is_some();
        });
        must_wait
    }

    #[inline]
    fn scene(&self) -> Scene<'_, R, S> {
        scene!(self, self.index)
    }

    #[inline(never)]
    fn lookout(&self) -> Lookout<'_, R, S> {
        let timing = (self.settings, self.step);
        let moves =
            Moves::new(self.scene(), self.awake, self.solver_bodies, Some(self.legs), timing);
        Lookout { moves, filter: pair_filter!(self), furthest: self.progress.furthest }
    }

    /// The body at a place in the awake list, if it is due.
    #[inline]
    fn due(&self, place: usize) -> Option<u32> {
        let &index = self.awake.bodies.get(place)?;
        self.legs.get(index as usize)?.is_due.then_some(index)
    }

    #[inline]
    fn leg(&self, index: u32) -> Leg<R> {
        self.legs.get(index as usize).copied().unwrap_or(Leg::FIRST)
    }

    #[inline]
    fn edit_leg(&mut self, index: u32, change: impl FnOnce(&mut Leg<R>)) {
        if let Some(leg) = self.legs.get_mut(index as usize) {
            change(leg);
        }
    }

    fn obstacles(&self, index: u32) -> Obstacles {
        let is_exact = self.bodies.at(index).is_some_and(|body| body.ccd);
        let is_met = self.legs.get(index as usize).is_some_and(|leg| leg.is_met);
        if is_exact || is_met { Obstacles::All } else { Obstacles::Slower }
    }

    /// To stop for a limb, or a limb for anything, costs time and hands over no momentum. So it is put
    /// off until a centre is at risk: against walls, unless the limb has `ccd`, and wherever the solver
    /// has a contact already.
    fn probe(&self, colliders @ [own, other]: [ColliderId; 2]) -> Probe {
        let limb = |id: ColliderId| {
            self.bodies
                .get(id.body())
                .filter(|body| is_jointed::<R, S>(body) && body.kind == BodyKind::Dynamic)
        };
        let is_known = || {
            let key = [own.min(other), own.max(other)];
            self.contacts.active.binary_search_by_key(&key, |pair| pair.colliders).is_ok()
        };
        match colliders.map(limb) {
            [None, None] => Probe::Surface,
            [Some(limb), _]
                if !limb.ccd && self.kind(other.body().index()) != BodyKind::Dynamic =>
            {
                Probe::Centre
            }
            _ if is_known() => Probe::Centre,
            _ => Probe::Surface,
        }
    }

    /// As the solver has it, to which a character is dynamic.
    #[cfg_attr(target_os = "none", inline(never))]
    fn kind(&self, index: u32) -> BodyKind {
        self.solver_bodies.get(index as usize).map_or(BodyKind::Static, solver::Body::kind)
    }

    /// Whether a body is dynamic, and can be moved without any other.
    #[inline]
    fn is_lone(&self, index: u32) -> bool {
        let body = self.bodies.at(index);
        body.is_some_and(|body| self.kind(index) == BodyKind::Dynamic && !is_jointed::<R, S>(body))
    }
}

/// Has a dynamic body that another has come upon swept, and lists it among the `roused` if it sleeps.
#[inline(never)]
fn meet<R, S: Storage>(
    index: u32,
    awake: &AwakeSet<S>,
    legs: &mut [Leg<R>],
    roused: &mut S::Bodies<u32>,
) {
    let Some(leg) = legs.get_mut(index as usize) else { return };
    if !awake.contains(index) && !leg.is_met {
        leg.is_supported = true;
        reserved(roused.push(index));
    }
    (leg.is_due, leg.is_met) = (true, true);
}
