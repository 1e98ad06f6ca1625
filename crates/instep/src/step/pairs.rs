//! Keeps the list of colliders that are near each other. Only colliders that left their box in the
//! tree, or were changed, are looked up in it.

use instep_broadphase::BroadPhase;
use instep_math::Real;
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, Full, sort_by_key};

use crate::capacity::Resource;
use crate::error::Error;
use crate::index::Pair;
use crate::state::{ColliderRecord, State};
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    #[inline(never)]
    pub(super) fn find_pairs(&mut self) -> Result<(), Error> {
        // Padded boxes make more pairs, and how many depends on history. Whether a step fits must
        // not, so it is refused only if the pairs do not fit without padding either.
        let outcome = self.update_pairs().or_else(|_| {
            self.index.rebuild();
            self.update_pairs()
        });
        Resource::Pairs.fits(outcome)
    }

    fn update_pairs(&mut self) -> Result<(), Full> {
        let Self { state, index, scratch, .. } = self;
        let roster = &index.roster;
        if roster.moved.is_empty() {
            return Ok(());
        }
        index.pairs.retain(|pair| !pair.slots.iter().any(|&slot| roster.has_moved(slot)));
        scratch.pairs.clear();
        for &slot in roster.moved.iter() {
            let (Some(own), Some(room)) = (state.colliders.at(slot), index.room(slot)) else {
                continue;
            };
            for other_slot in index.tree.overlapping(&room) {
                // Two that both moved find each other, and one of them keeps the pair.
                if other_slot <= slot && roster.has_moved(other_slot) {
                    continue;
                }
                let Some(other) = state.colliders.at(other_slot) else { continue };
                let awake =
                    |record: &ColliderRecord<R>| roster.is_awake(record.id.body().index() as usize);
                let watched = own.collider.sensor || other.collider.sensor;
                if (watched || awake(own) || awake(other)) && state.may_meet(own, other) {
                    scratch.pairs.push(Pair::new((own, slot), (other, other_slot)))?;
                }
            }
        }
        sort_by_key(&mut scratch.pairs, Pair::key);
        index.pairs.merge(&scratch.pairs, Pair::key)?;
        index.roster.clear_moved();
        Ok(())
    }
}

impl<R: Real> Pair<R> {
    fn new(a: (&ColliderRecord<R>, u32), b: (&ColliderRecord<R>, u32)) -> Self {
        let (a, b) = if a.0.id < b.0.id { (a, b) } else { (b, a) };
        Self { colliders: [a.0.id, b.0.id], slots: [a.1, b.1], clearance: R::ZERO }
    }

    #[inline]
    fn key(&self) -> u128 {
        u128::from(self.colliders[0].to_bits()) << 64 | u128::from(self.colliders[1].to_bits())
    }
}

impl<R: Scalar, S: Storage> State<R, S> {
    /// Whether the rules let two colliders collide or, if one is a sensor, be seen.
    pub(crate) fn may_meet(&self, a: &ColliderRecord<R>, b: &ColliderRecord<R>) -> bool {
        let (body_a, body_b) = (a.id.body(), b.id.body());
        if body_a == body_b || !a.collider.layers.meets(b.collider.layers) {
            return false;
        }
        let kind = |body| self.bodies.get(body).map_or(BodyKind::Static, |record| record.kind);
        let kinds_meet = match (a.collider.sensor, b.collider.sensor) {
            (false, false) => {
                kind(body_a) == BodyKind::Dynamic || kind(body_b) == BodyKind::Dynamic
            }
            (true, false) => kind(body_b) != BodyKind::Static,
            (false, true) => kind(body_a) != BodyKind::Static,
            (true, true) => true,
        };
        kinds_meet && !self.keeps_apart(body_a, body_b)
    }
}
