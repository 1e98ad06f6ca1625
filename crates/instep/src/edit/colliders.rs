//! Adding, changing and removing the colliders of a body.

use instep_solver::Scalar;
use instep_store::Buffer;

use super::editor::Editor;
use super::mass_data::MassData;
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::error::reserved;
use crate::base::id::{BodyId, ColliderId, MAX_INDEX, MAX_ORDINAL};
use crate::base::storage::Storage;
use crate::definitions::collider::Collider;
use crate::state::colliders::{ColliderRecord, Colliders};
use crate::state::slots::NONE;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn insert_collider(
        &mut self,
        id: BodyId,
        collider: &Collider<R>,
    ) -> Result<(), Error> {
        let (body, mass) = self.objects.body_and_mass(id).ok_or(Error::NoBody(id))?;
        if body.next_ordinal >= MAX_ORDINAL {
            return Err(Error::IndexTooLarge(MAX_ORDINAL + 1));
        }
        Self::check_collider(collider)?;
        let present = self.objects.colliders.of(body).map(|(_, record)| &record.collider);
        let mass_data = MassData::of::<S>(body.kind, &mass, present.chain([collider]))?;
        self.reserve_colliders(1)?;

        self.wake(id.index());
        self.set_mass_data(id, &mass_data);
        self.attach(id, collider);
        self.wake_around(self.objects.bodies.get(id).map_or(NONE, |body| body.colliders[1]));
        Ok(())
    }

    /// Puts another collider, or none, in the place of one.
    pub(super) fn replace_collider(
        &mut self,
        id: ColliderId,
        new: Option<&Collider<R>>,
    ) -> Result<(), Error> {
        let (slot, _) = self.objects.find_collider(id).ok_or(Error::NoCollider(id))?;
        let (body, mass) = self.objects.body_and_mass(id.body()).ok_or(Error::NoCollider(id))?;
        new.map_or(Ok(()), Self::check_collider)?;
        let colliders = self.objects.colliders.of(body);
        let after = colliders
            .filter_map(|(each, record)| if each == slot { new } else { Some(&record.collider) });
        let mass_data = MassData::of::<S>(body.kind, &mass, after)?;

        self.wake(id.body().index());
        self.wake_around(slot);
        // This also stops the body's contacts from being recycled.
        self.set_mass_data(id.body(), &mass_data);
        let Colliders { pool, overlays } = &mut self.objects.colliders;
        match (new, pool.at_mut(slot), self.objects.bodies.get(id.body())) {
            (Some(new), Some(record), Some(body)) => {
                let digest = |collider: &Collider<R>| collider.geometry.digest_among(S::SHAPES);
                if !overlays.is_empty() && digest(new) != digest(&record.collider) {
                    overlays.forget_geometry(id);
                }
                *record = ColliderRecord { next: record.next, ..Self::record_of(id, new) };
                self.index.place(slot, record, body, overlays);
                self.wake_around(slot);
            }
            _ => self.detach(id.body(), slot),
        }
        self.index.awake.dirty = true;
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn check_collider(collider: &Collider<R>) -> Result<(), Error> {
        if collider.sensor && S::LIMIT.overlaps == 0 {
            return Err(Error::Full { resource: Resource::Overlaps, needed: 1, limit: 0 });
        }
        collider.validate(S::SHAPES)
    }

    pub(crate) fn reserve_colliders(&mut self, more: usize) -> Result<(), Error> {
        let needed = self
            .objects
            .colliders
            .pool
            .count()
            .saturating_add(more)
            .max(self.objects.colliders.pool.slots.len());
        if needed > MAX_INDEX as usize {
            return Err(Error::Full {
                resource: Resource::Colliders,
                needed,
                limit: MAX_INDEX as usize,
            });
        }
        Resource::Colliders.fits(self.objects.colliders.pool.slots.reserve(needed))?;
        Resource::Colliders.fits(self.index.reserve(needed))
    }

    /// Appends a checked collider to a body's list, in room that is reserved.
    #[inline(never)]
    pub(crate) fn attach(&mut self, id: BodyId, collider: &Collider<R>) {
        let objects = &mut *self.objects;
        let (Ok(slot), Some(body)) =
            (objects.colliders.pool.vacancy(None), objects.bodies.get_mut(id))
        else {
            return;
        };
        let record = Self::record_of(id.collider(body.next_ordinal), collider);
        self.index.place(slot.index, &record, body, &objects.colliders.overlays);
        reserved(objects.colliders.pool.insert(slot, record));
        body.next_ordinal += 1;
        let [first, last] = &mut body.colliders;
        *objects.colliders.pool.at_mut(*last).map_or(first, |last| &mut last.next) = slot.index;
        *last = slot.index;
    }

    fn detach(&mut self, id: BodyId, slot: u32) {
        let Some(body) = self.objects.bodies.get(id) else { return };
        let before = self
            .objects
            .colliders
            .of(body)
            .find(|(_, record)| record.next == slot)
            .map_or(NONE, |(slot, _)| slot);
        let after = self.release_collider(slot).map_or(NONE, |record| record.next);
        let Some([first, last]) = self.objects.bodies.get_mut(id).map(|body| &mut body.colliders)
        else {
            return;
        };
        *self.objects.colliders.pool.at_mut(before).map_or(first, |before| &mut before.next) =
            after;
        if *last == slot {
            *last = before;
        }
    }

    /// Takes a collider out of the pool and the tree, leaving its body's list to the caller.
    pub(super) fn release_collider(&mut self, slot: u32) -> Option<ColliderRecord<R>> {
        let record =
            self.objects.colliders.pool.remove(self.objects.colliders.pool.id_at(slot)?)?;
        self.index.remove(slot);
        self.objects.colliders.overlays.forget(record.id);
        Some(record)
    }

    #[inline(never)]
    fn record_of(id: ColliderId, collider: &Collider<R>) -> ColliderRecord<R> {
        let (geometry, pose) = (collider.geometry.clone(), collider.unit_pose());
        let collider = Collider { geometry, pose, ..*collider };
        ColliderRecord { id, digest: collider.digest(S::SHAPES), collider, next: NONE }
    }
}
