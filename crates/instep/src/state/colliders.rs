//! The pool of colliders, in which each body's are a linked list.

use core::iter;

use instep_math::{Hashed, Real, Vec3, hashed_fields};
use instep_store::Buffer;

use super::bodies::BodyRecord;
use super::overlays::Overlays;
use super::slots::{Slot, Slots};
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::{ColliderId, SlotId};
use crate::base::storage::Storage;
use crate::base::table::{Pass, Resize, Table, Usage};
use crate::definitions::{Collider, Ground};

#[derive(Clone, Debug)]
pub(crate) struct ColliderRecord<R: Real> {
    pub(crate) id: ColliderId,
    pub(crate) collider: Collider<R>,
    /// Of `collider`, which seldom changes.
    pub(crate) digest: u64,
    /// The pool slot of the body's next collider.
    pub(crate) next: u32,
}

impl<R: Real> Hashed for ColliderRecord<R> {
    hashed_fields!(id, digest; skip collider, next);
}

/// A place in the pool of colliders.
#[derive(Clone, Copy)]
pub(crate) struct PoolSlot {
    pub(crate) index: u32,
    generation: u32,
}

impl SlotId for PoolSlot {
    fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    fn parts(self) -> (u32, u32) {
        (self.index, self.generation)
    }
}

/// Which slot a collider has depends on history, so nothing may be ordered by it.
#[derive(Clone)]
pub(crate) struct Colliders<R: Real, S: Storage> {
    pub(crate) pool: Slots<PoolSlot, ColliderRecord<R>, S::Colliders<Slot<ColliderRecord<R>>>>,
    pub(crate) overlays: Overlays<R, S>,
}

impl<R: Real, S: Storage> Colliders<R, S> {
    #[inline]
    pub(crate) fn at(&self, slot: u32) -> Option<&ColliderRecord<R>> {
        self.pool.at(slot)
    }

    /// A body's colliders with their pool slots, in order of ordinal.
    pub(crate) fn of<'a>(
        &'a self,
        body: &BodyRecord<R>,
    ) -> impl Iterator<Item = (u32, &'a ColliderRecord<R>)> + Clone + use<'a, R, S> {
        let at = |slot| Some((slot, self.at(slot)?));
        iter::successors(at(body.colliders[0]), move |(_, record)| at(record.next))
    }
}

impl<R: Real, S: Storage> Table<Resource> for Colliders<R, S> {
    const NEW: Self = Self { pool: Table::NEW, overlays: Table::NEW };

    /// Colliders seldom change, and to clone one may mean counting a reference atomically. So only
    /// those that differ are written.
    fn copy_from(&mut self, source: &Self, pass: Pass, by: Resource) -> Result<(), Error> {
        self.overlays.copy_from(&source.overlays, pass, ())?;
        let (pool, source) = (&mut self.pool, &source.pool);
        if pass != Pass::Copy {
            return pool.copy_from(source, pass, by);
        }
        let key = |ColliderRecord { id, collider, digest, next }: &ColliderRecord<R>| {
            (*id, *digest, collider.tag, *next)
        };
        pool.copy_counts(source);
        by.fits(pool.slots.resize(source.slots.len(), Slot { generation: 0, item: None }))?;
        for (to, from) in pool.slots.iter_mut().zip(source.slots.iter()) {
            to.generation = from.generation;
            if to.item.as_ref().map(key) != from.item.as_ref().map(key) {
                to.item.clone_from(&from.item);
            }
        }
        Ok(())
    }

    fn measure(&self, usage: &mut Usage, by: Resource) {
        self.pool.measure(usage, by);
        self.overlays.measure(usage, ());
    }

    fn resize_room(&mut self, resize: Resize<'_>, by: Resource) -> Result<(), Error> {
        self.overlays.resize_room(resize, ())?;
        self.pool.resize_room(resize, by)
    }
}

impl<R: Real, S: Storage> Colliders<R, S> {
    /// How the surface of some ground on a body runs over it, in m/s. `None` if its collider is gone.
    pub(crate) fn belt(&self, body: &BodyRecord<R>, ground: &Ground<R>) -> Option<Vec3<R>> {
        let collider = &self.of(body).find(|(_, record)| record.id == ground.collider)?.1.collider;
        let own = self.overlays.material(ground.collider, collider, ground.part).surface_velocity;
        Some(match own == Vec3::ZERO {
            true => own,
            false => collider
                .placed(&body.pose)
                .transform_vector(own)
                .reject_from_normalized(ground.normal),
        })
    }
}
