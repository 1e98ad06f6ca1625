//! Finds what is inside each sensor as a step starts, or passed through it in the step before.

use instep_broadphase::{BroadPhase, Cast};
use instep_ccd::{Motion, Moving, Options, Outcome, time_of_impact};
use instep_solver::{self as solver, Scalar};
use instep_store::{Buffer, Full, sort_by_key};

use super::displacement::{Displacement, Moves};
use super::sorted::for_each_missing;
use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::definitions::{Event, Overlap};
use crate::index::filter::PairFilter;
use crate::index::placement::{Pair, Placement};
use crate::index::scene::{Placed, Scene};

/// What the search for overlaps reads.
pub(super) struct Sensors<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) filter: PairFilter<'a, R, S>,
    pub(super) solver_bodies: &'a [solver::Body<R>],
    /// The overlaps of the last step.
    pub(super) present: &'a [Overlap],
}

impl<R: Scalar, S: Storage> Sensors<'_, R, S> {
    /// Lists the coming step's overlaps, in order.
    pub(super) fn plan(
        &self,
        pairs: &[Pair<R>],
        awake: &[u32],
        planned: &mut impl Buffer<Overlap>,
    ) -> Result<(), Error> {
        for pair in pairs {
            let [Some(a), Some(b)] = pair.slots.map(|slot| self.scene.placed(slot)) else {
                continue;
            };
            let (first, second) = (a.placement, b.placement);
            if (first.sensor || second.sensor)
                && first.bounds.overlaps(&second.bounds)
                && overlap(self.scene, [a, b])
            {
                Resource::Overlaps.fits(list(planned, [first, second]))?;
            }
        }
        Resource::Overlaps.fits(self.list_crossings(awake, planned))?;
        sort_by_key(planned, |overlap| *overlap);
        Ok(())
    }

    /// Lists the pairs that met during the last step, though at neither end of it. Such a pair
    /// overlaps for one step, so it is reported as entering and then as leaving.
    fn list_crossings(
        &self,
        awake: &[u32],
        planned: &mut impl Buffer<Overlap>,
    ) -> Result<(), Full> {
        let scene = self.scene;
        let movers =
            awake.iter().filter_map(|&body| self.last_move(body).zip(scene.bodies.at(body)));
        let (mut widest, mut has_fast) = (R::ZERO, false);
        for (moved, body) in movers.clone() {
            let mut placements =
                scene.colliders.of(body).filter_map(|(slot, _)| scene.placement(slot));
            has_fast |= placements.any(|collider| moved.is_fast(collider));
            widest = widest.max(moved.travel() + R::of(CONTACT_MARGIN));
        }
        let mut outcome = Ok(());
        for (moved, body) in movers.take_while(|_| has_fast) {
            for (slot, record) in scene.colliders.of(body) {
                let Some(own) = scene.placed(slot).filter(|own| moved.is_fast(own.placement))
                else {
                    continue;
                };
                let bounds = own.placement.bounds.expanded(moved.swing());
                let search = Cast::aabb(&bounds.expanded(widest), -moved.shift, R::ONE);
                scene.tree.cast(&search, &mut |slot| {
                    if let Some((other, its_record)) = scene.placed(slot).zip(scene.colliders.at(slot))
                        && let (a, b) = (own.placement, other.placement)
                        && (a.sensor || b.sensor)
                        && self.filter.may_meet(record, its_record)
                        && let Some(its_move) = self.last_move(b.id.body().index())
                        // Two fast colliders find each other, and one of them keeps the pair.
                        && (a.id < b.id || !its_move.is_fast(b))
                        && Cast::aabb(&bounds, its_move.shift - moved.shift, R::ONE)
                            .meets(&b.bounds.expanded(its_move.swing()))
                        && self.crossed([own, other])
                    {
                        outcome = outcome.and_then(|()| list(planned, [a, b]));
                    }
                    R::ONE
                });
            }
        }
        outcome
    }

    fn last_move(&self, index: u32) -> Option<Displacement<R>> {
        let body = self.scene.bodies.at(index)?;
        let reach = self.solver_bodies.get(index as usize)?.mass().reach;
        Some(Displacement::between(&body.centre_at(&body.previous), &body.centre(), reach))
    }

    fn crossed(&self, pair @ [a, b]: [Placed<'_, R>; 2]) -> bool {
        let mut seen = sightings([a.placement, b.placement]);
        if seen.any(|overlap| self.present.binary_search(&overlap).is_ok())
            || a.placement.bounds.overlaps(&b.placement.bounds) && overlap(self.scene, pair)
        {
            return false;
        }
        let [Some(first), Some(second)] = pair.map(|placed| {
            let body = self.scene.bodies.get(placed.placement.id.body())?;
            let path = Motion::between(&body.previous, &body.pose, body.frame.position);
            let is_straight = !body.is_traced || body.previous == body.pose;
            is_straight.then(|| path.moving(&placed.collider.placed(&body.previous)))
        }) else {
            return false;
        };
        meet(self.scene, pair, [first, second], &Options::until(R::ONE))
    }

    /// How many overlaps the sweeps of the coming step may add to those `planned`: as many as are
    /// within reach of the bodies that are fast now, or of what they may send off at twice their speed.
    pub(super) fn room(&self, moves: Moves<'_, R, S>, planned: &[Overlap]) -> usize {
        let (scene, mut room) = (self.scene, 0);
        moves.survey(&moves.awake.bodies, &mut |index| {
            let Some((body, moved)) = moves.of(index) else { return };
            for (slot, record) in scene.colliders.of(body) {
                let Some(own) = scene.placement(slot) else { continue };
                let reach = own.bounds.expanded(moved.travel() + moved.travel());
                for slot in scene.tree.overlapping(&reach) {
                    if let Some((other, its)) = scene.placement(slot).zip(scene.colliders.at(slot))
                        && (own.sensor || other.sensor)
                        && other.bounds.overlaps(&reach)
                        && self.filter.may_meet(record, its)
                    {
                        let is_new = |overlap: &Overlap| planned.binary_search(overlap).is_err();
                        room += sightings([own, other]).filter(is_new).count();
                    }
                }
            }
        });
        room
    }
}

/// Whether two colliders touch at any time of these motions.
pub(super) fn meet<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    [a, b]: [Placed<'_, R>; 2],
    [first, second]: [Motion<R>; 2],
    options: &Options<R>,
) -> bool {
    let (shape_a, shape_b) = (scene.shape(a), scene.shape(b));
    let (a, b) = (Moving::new(&shape_a, first), Moving::new(&shape_b, second));
    matches!(time_of_impact(&a, &b, options), Ok(Outcome::Hit(_) | Outcome::Overlap(_)))
}

/// Reports how the planned overlaps differ from the present ones, and takes them over.
pub(super) fn commit<R>(
    planned: &[Overlap],
    present: &mut impl Buffer<Overlap>,
    events: &mut impl Buffer<Event<R>>,
) {
    let mut report = |event| reserved(events.push(event));
    for_each_missing(present, planned, Clone::clone, |&gone| report(Event::SensorLeft(gone)));
    for_each_missing(planned, present, Clone::clone, |&new| report(Event::SensorEntered(new)));
    reserved(present.assign(planned));
}

fn overlap<R: Scalar, S: Storage>(scene: Scene<'_, R, S>, [a, b]: [Placed<'_, R>; 2]) -> bool {
    // Two planes have no answer, and count as apart.
    instep_narrowphase::intersects(
        &scene.shape(a),
        &a.placement.pose,
        &scene.shape(b),
        &b.placement.pose,
    ) == Ok(true)
}

/// What each of two colliders sees of the other.
pub(super) fn sightings<R>([a, b]: [&Placement<R>; 2]) -> impl Iterator<Item = Overlap> {
    let seen = |(own, other): (&Placement<R>, &Placement<R>)| {
        own.sensor.then_some(Overlap { sensor: own.id, other: other.id })
    };
    [(a, b), (b, a)].into_iter().filter_map(seen)
}

fn list<R>(planned: &mut impl Buffer<Overlap>, pair: [&Placement<R>; 2]) -> Result<(), Full> {
    sightings(pair).try_for_each(|overlap| planned.push(overlap))
}
