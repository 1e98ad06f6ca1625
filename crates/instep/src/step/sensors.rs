//! Finds what is inside each sensor as a step starts, or passed through it in the step before.

use instep_broadphase::{BroadPhase, Cast};
use instep_ccd::{Motion, Moving, Options, Outcome, time_of_impact};
use instep_math::Pose;
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_key};

use super::collide::{Placed, scene};
use super::for_each_missing;
use super::sweep::Stride;
use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::event::{Event, Overlap};
use crate::index::{Index, Placement};
use crate::state::State;
use crate::storage::Storage;
use crate::tolerance::CONTACT_MARGIN;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn plan_overlaps(&mut self) -> Result<(), Error> {
        let Self { state, index, scratch, .. } = self;
        scratch.overlaps.clear();
        if S::LIMIT.overlaps == 0 || index.sensors == 0 {
            return Ok(());
        }
        let scene = scene!(state, index);
        for pair in index.pairs.iter() {
            let [Some(a), Some(b)] = pair.slots.map(|slot| scene.placed(slot)) else { continue };
            let (first, second) = (a.placement, b.placement);
            if (first.sensor || second.sensor)
                && first.bounds.overlaps(&second.bounds)
                && overlap([a, b])
            {
                Resource::Overlaps.fits(list(&mut scratch.overlaps, [first, second]))?;
            }
        }
        Resource::Overlaps.fits(list_crossings(state, index, &mut scratch.overlaps))?;
        sort_by_key(&mut scratch.overlaps, |overlap| *overlap);
        Ok(())
    }

    pub(super) fn commit_overlaps(&mut self) {
        if S::LIMIT.overlaps == 0 {
            return;
        }
        let (state, planned) = (&mut self.state, &self.scratch.overlaps);
        let mut report = |event| reserved(state.events.push(event));
        for_each_missing(&state.overlaps, planned, Clone::clone, |&gone| {
            report(Event::SensorLeft(gone))
        });
        for_each_missing(planned, &state.overlaps, Clone::clone, |&new| {
            report(Event::SensorEntered(new))
        });
        reserved(state.overlaps.assign(planned));
    }
}

fn overlap<R: Scalar>([a, b]: [Placed<'_, R>; 2]) -> bool {
    // Two planes have no answer, and count as apart.
    instep_narrowphase::intersects(&a.shape(), &a.placement.pose, &b.shape(), &b.placement.pose)
        == Ok(true)
}

/// What each of two colliders sees of the other.
fn sightings<R>([a, b]: [&Placement<R>; 2]) -> impl Iterator<Item = Overlap> {
    let seen = |(own, other): (&Placement<R>, &Placement<R>)| {
        own.sensor.then_some(Overlap { sensor: own.id, other: other.id })
    };
    [(a, b), (b, a)].into_iter().filter_map(seen)
}

fn list<R>(planned: &mut impl Buffer<Overlap>, pair: [&Placement<R>; 2]) -> Result<(), Full> {
    sightings(pair).try_for_each(|overlap| planned.push(overlap))
}

/// Lists the pairs that met during the last step, though at neither end of it. Such a pair
/// overlaps for one step, so it is reported as entering and then as leaving.
fn list_crossings<R: Scalar, S: Storage>(
    state: &State<R, S>,
    index: &Index<R, S>,
    planned: &mut impl Buffer<Overlap>,
) -> Result<(), Full> {
    let scene = scene!(state, index);
    let awake = || index.roster.awake.iter().copied();
    let (mut widest, mut has_fast) = (R::ZERO, false);
    for (stride, body) in
        awake().filter_map(|body| last_stride(state, body).zip(state.bodies.at(body)))
    {
        let mut placements = state.colliders_of(body).filter_map(|(slot, _)| index.placement(slot));
        has_fast |= placements.any(|collider| stride.is_fast(collider, R::ZERO));
        widest = widest.max(stride.travel() + R::of(CONTACT_MARGIN));
    }
    if !has_fast {
        return Ok(());
    }
    let mut outcome = Ok(());
    for body in awake() {
        let Some((stride, record)) = last_stride(state, body).zip(state.bodies.at(body)) else {
            continue;
        };
        for (slot, own_record) in state.colliders_of(record) {
            let Some(own) = scene.placed(slot).filter(|own| stride.is_fast(own.placement, R::ZERO))
            else {
                continue;
            };
            let bounds = own.placement.bounds.expanded(stride.swing());
            index.tree.cast(&Cast::aabb(&bounds.expanded(widest), -stride.shift, R::ONE), &mut |slot| {
                if let Some(other) = scene.placed(slot)
                    && (own.placement.sensor || other.placement.sensor)
                    && state.colliders.at(slot).is_some_and(|other| state.may_meet(own_record, other))
                    && let Some(passage) = last_stride(state, other.placement.id.body().index())
                    // Two fast colliders find each other, and one of them keeps the pair.
                    && (own.placement.id < other.placement.id || !passage.is_fast(other.placement, R::ZERO))
                    && Cast::aabb(&bounds, passage.shift - stride.shift, R::ONE)
                        .meets(&other.placement.bounds.expanded(passage.swing()))
                    && crossed(state, [own, other])
                {
                    outcome = outcome.and_then(|()| list(planned, [own.placement, other.placement]));
                }
                R::ONE
            });
        }
    }
    outcome
}

fn last_stride<R: Scalar, S: Storage>(state: &State<R, S>, index: u32) -> Option<Stride<R>> {
    let (body, motion) = (state.bodies.at(index)?, state.motions.get(index as usize)?);
    let previous =
        if body.frame == Pose::IDENTITY { body.previous } else { body.previous * body.frame };
    Some(Stride::between(&previous, &body.centre(), motion.mass().reach))
}

fn crossed<R: Scalar, S: Storage>(state: &State<R, S>, pair @ [a, b]: [Placed<'_, R>; 2]) -> bool {
    let mut seen = sightings([a.placement, b.placement]);
    if seen.any(|overlap| state.overlaps.binary_search(&overlap).is_ok())
        || a.placement.bounds.overlaps(&b.placement.bounds) && overlap(pair)
    {
        return false;
    }
    let [Some(first), Some(second)] = pair.map(|placed| {
        let body = state.bodies.get(placed.placement.id.body())?;
        let path = Motion::between(&body.previous, &body.pose, body.frame.position);
        Some(path.moving(&placed.collider.placed(&body.previous)))
    }) else {
        return false;
    };
    let (shape_a, shape_b) = (a.shape(), b.shape());
    let (a, b) = (Moving::new(&shape_a, first), Moving::new(&shape_b, second));
    matches!(
        time_of_impact(&a, &b, &Options::until(R::ONE)),
        Ok(Outcome::Hit(_) | Outcome::Overlap(_))
    )
}
