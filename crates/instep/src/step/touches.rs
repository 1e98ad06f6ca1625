//! Decides which pairs of parts have a contact in this step.

use instep_math::Real;
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_key};

use super::collide::{Meeting, Placed, Scene, scene};
use super::contacts::ended;
use super::{for_each_missing, take_while};
use crate::capacity::{Resource, reserved};
use crate::error::Error;
use crate::index::{Pair, Placement};
use crate::storage::Storage;
use crate::tolerance::{CLEARANCE_SHARE, CLEARANCE_SLACK, CONTACT_MARGIN};
use crate::touch::Touch;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Lists the coming step's touches in scratch: the present ones whose bounds still overlap, and
    /// new ones that the narrow phase finds. Returns how many of the present ones end.
    ///
    /// Manifolds are not kept from here, as that would take room for every contact twice over.
    #[inline(never)]
    pub(super) fn plan_touches(&mut self) -> Result<usize, Error> {
        let Self { state, index, scratch, .. } = self;
        let scene = scene!(state, index);
        let (mut present, planned) = (&*state.touches.active, &mut scratch.touches);
        let is_recyclable = |touch: &Touch| {
            let [a, b] = touch.bodies().map(|body| state.motions.get(body));
            let contact = state.touches.pool.get(touch.contact as usize);
            matches!((contact, a, b), (Some(contact), Some(a), Some(b)) if contact.can_recycle(a, b))
        };
        let mut kept = 0;
        planned.clear();
        for pair in index.pairs.iter_mut() {
            let placement = |slot| scene.placements.get(slot as usize)?.as_ref();
            let [Some(a), Some(b)] = pair.slots.map(placement) else { continue };
            pair.clearance = (pair.clearance - a.travel - b.travel).max(R::ZERO);
            if pair.clearance > R::ZERO || !a.bounds.overlaps(&b.bounds) || a.sensor || b.sensor {
                continue;
            }
            take_while(&mut present, |touch| touch.colliders < pair.colliders);
            let own = take_while(&mut present, |touch| touch.colliders == pair.colliders);
            kept += Resource::Contacts.fits(match own {
                [touch] if touch.parts == [0, 0] && !Scene::<R, S>::is_composite(a, b) => {
                    planned.push(*touch).map(|()| 1)
                }
                // The margin that lets old points do also covers the parts that were out of reach.
                [_, ..] if Scene::<R, S>::is_composite(a, b) && own.iter().all(is_recyclable) => {
                    own.iter().try_for_each(|touch| planned.push(*touch)).map(|()| own.len())
                }
                _ => scene.plan_pair(pair, own, planned),
            })?;
        }
        Ok(state.touches.active.len().saturating_sub(kept))
    }

    #[inline(never)]
    pub(super) fn commit_touches(&mut self) {
        let (state, planned) = (&mut self.state, &self.scratch.touches);
        let touches = &mut state.touches;
        for_each_missing(&touches.active, planned, Touch::key, |touch| {
            if touch.reported {
                reserved(state.events.push(ended(touch, &touches.pool, &state.motions)));
            }
            reserved(touches.free.push(touch.contact));
        });
        reserved(touches.active.assign(planned));
    }
}

impl<R: Scalar, S: Storage> Scene<'_, R, S> {
    /// Appends a pair's touches in order, and returns how many of them were among `present`.
    fn plan_pair(
        &self,
        pair: &mut Pair<R>,
        present: &[Touch],
        planned: &mut S::Contacts<Touch>,
    ) -> Result<usize, Full> {
        let [Some(a), Some(b)] = pair.slots.map(|slot| self.placed(slot)) else { return Ok(0) };
        let (start, mut kept, mut outcome) = (planned.len(), 0, Ok(()));
        Self::near_parts([a, b], &mut |parts| {
            if outcome.is_err() {
                return;
            }
            let found = present.binary_search_by_key(&parts, |touch| touch.parts);
            if let Some(touch) = found.ok().and_then(|place| present.get(place)) {
                kept += 1;
                outcome = planned.push(*touch);
                return;
            }
            match self.collide([a, b], parts) {
                Meeting::Touching(..) => {
                    outcome = planned.push(Touch::new(pair.colliders, pair.slots, parts))
                }
                Meeting::Apart(_) if Self::is_composite(a.placement, b.placement) => {}
                Meeting::Apart(distance) => pair.clearance = clearance([a, b], distance),
            }
        });
        sort_by_key(planned.get_mut(start..).unwrap_or_default(), |touch| touch.parts);
        outcome.map(|()| kept)
    }
}

/// How far two colliders that are `distance` apart can surely travel without a contact.
fn clearance<R: Real>(pair: [Placed<'_, R>; 2], distance: R) -> R {
    let [a, b]: [&Placement<R>; 2] = pair.map(|placed| placed.placement);
    let size = (b.pose.position - a.pose.position).abs().element_sum() + a.reach + b.reach;
    distance - R::of(CONTACT_MARGIN) - R::of(CLEARANCE_SLACK) - size * R::of(CLEARANCE_SHARE)
}
