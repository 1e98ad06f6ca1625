//! Finds what is inside each sensor as a step starts.

use instep_solver::Scalar;
use instep_store::{Buffer, sort_by_key};

use super::collide::{Placed, scene};
use super::for_each_missing;
use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::event::{Event, Overlap};
use crate::storage::Storage;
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
                for (own, other) in
                    [(first, second), (second, first)].into_iter().filter(|(own, _)| own.sensor)
                {
                    Resource::Overlaps
                        .fits(scratch.overlaps.push(Overlap { sensor: own.id, other: other.id }))?;
                }
            }
        }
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
