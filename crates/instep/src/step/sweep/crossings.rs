//! Finds the sensors that a body crosses between its impacts. Those on a way without one are left
//! to the [next step](crate::step::sensors), which takes it for a straight line.

use core::slice;

use instep_ccd::Options;
use instep_solver::Scalar;
use instep_store::Buffer;

use super::Sweeper;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::definitions::{Event, Overlap};
use crate::index::Index;
use crate::step::sensors::{meet, sightings};

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// Has a lone body enter each sensor on its leg, `until` a fraction of the step.
    #[inline]
    pub(super) fn trace(&mut self, index: u32, until: R, events: &mut impl Buffer<Event<R>>) {
        if S::LIMIT.overlaps == 0
            || self.index.sensors == 0
            || !self.is_lone(index)
            || !self.awake.contains(index)
        {
            return;
        }
        while let Some(overlap) = self.first_crossing(index, until) {
            let Some(room) = self.progress.crossings.checked_sub(1) else {
                return self.edit_leg(index, |leg| leg.is_untraced = true);
            };
            self.progress.crossings = room;
            reserved(self.overlaps.merge(slice::from_ref(&overlap), Clone::clone));
            reserved(events.push(Event::SensorEntered(overlap)));
        }
    }

    /// Of the overlaps on that way which are not listed yet, the first by id.
    #[inline(never)]
    fn first_crossing(&self, index: u32, until: R) -> Option<Overlap> {
        let (scene, lookout, mut first) = (self.scene(), self.lookout(), None::<Overlap>);
        let (body, moved) = lookout.moves.of(index)?;
        let start = lookout.moves.start(index, body);
        for (slot, record) in scene.colliders.of(body) {
            let Some(own) = scene.placed(slot) else { continue };
            let bounds = Index::<R, S>::bounds(record, &scene.carried(own.placement, &start));
            let search = bounds.expanded(moved.swing() + lookout.furthest + R::of(CONTACT_MARGIN));
            scene.along(&search, moved.shift, &mut |slot| {
                if let Some((other, its_record)) = scene.placed(slot).zip(scene.colliders.at(slot))
                    && let colliders = [own.placement, other.placement]
                    && let Some(new) = sightings(colliders)
                        .filter(|overlap| self.overlaps.binary_search(overlap).is_err())
                        .min()
                    && first.is_none_or(|first| new < first)
                    && lookout.filter.may_meet(record, its_record)
                    && let Some((from, motions)) = self.motions(colliders)
                    && from < until
                    && meet(
                        self.scene(),
                        [own, other],
                        motions,
                        &Options::until((until - from) / (R::ONE - from)),
                    )
                {
                    first = Some(new);
                }
            });
        }
        first
    }
}
