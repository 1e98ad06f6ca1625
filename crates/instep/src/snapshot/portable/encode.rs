//! Writes a world, section by section.

use instep_solver::Scalar;
use instep_store::Full;

use super::container::{SNAPSHOT, Writer};
use super::geometry::detach;
use super::records::{BodyCache, SavedCollider, SavedTouch, SavedWorld, split};
use crate::slots::Slot;
use crate::state::{ColliderRecord, State};
use crate::storage::Storage;
use crate::touch::Touch;
use crate::world::World;

/// # Portable bytes
impl<R: Scalar, S: Storage> World<R, S> {
    /// Writes a snapshot at the start of `buffer`, for [`Snapshot::decode`](crate::Snapshot::decode)
    /// on any machine, and returns that part.
    ///
    /// # Errors
    /// If the buffer is too short. The error gives the exact length that is needed.
    pub fn encode<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Full> {
        let length = self.write(buffer);
        buffer.get(..length).ok_or(Full::new(length, buffer.len()))
    }

    /// As [`encode`](Self::encode), into a new vector.
    #[cfg(feature = "alloc")]
    pub fn to_bytes(&self) -> alloc::vec::Vec<u8> {
        let State { motions, constraints, touches, .. } = &self.state;
        let guess = 512 * (1 + motions.len() + constraints.len()) + 256 * touches.pool.len();
        super::container::to_vec(guess, &|buffer| self.write(buffer))
    }

    fn write(&self, buffer: &mut [u8]) -> usize {
        // Taken apart by name, so that a new field does not compile until it is saved.
        let state @ State {
            step,
            settings: _,
            bounds: _,
            bodies,
            motions,
            colliders: _,
            joints,
            constraints,
            characters,
            touches,
            overlaps,
            exclusions,
            events,
        } = &self.state;
        let halves = bodies.slots.iter().zip(motions.iter()).map(|(slot, motion)| {
            let (item, life) = slot.item.as_ref().map(|body| split(body, motion)).unzip();
            (Slot { generation: slot.generation, item }, BodyCache { motion: *motion, life })
        });
        let colliders = bodies.iter().flat_map(|(_, body)| state.colliders_of(body));

        let mut writer = Writer::new::<R>(buffer, SNAPSHOT);
        writer.section([SavedWorld {
            step: *step,
            hash: self.hash(),
            settings: state.settings(),
            bounds: state.bounds(),
        }]);
        writer.section(halves.clone().map(|(body, _)| body));
        writer.section(colliders.map(|(_, record)| {
            let ColliderRecord { id, collider: mut definition, digest: _, next: _ } =
                record.clone();
            let fingerprint = detach(&mut definition).map(|tables| tables.fingerprint());
            SavedCollider { id: (id.body(), id.ordinal()), definition, fingerprint }
        }));
        writer.section(joints.slots.iter().zip(0..).map(|(slot, index)| {
            let joint = joints.id_at(index).and_then(|id| self.joint(id).ok());
            Slot { generation: slot.generation, item: joint.map(|joint| joint.definition()) }
        }));
        writer.section(characters.iter());
        writer.section(exclusions.iter());
        writer.section(overlaps.iter());
        writer.section(events.iter());

        writer.section(halves.map(|(_, cache)| cache));
        writer.section(
            joints
                .slots
                .iter()
                .zip(constraints.iter())
                .map(|(slot, constraint)| slot.item.and(Some(constraint))),
        );
        writer.section(touches.iter().map(|(touch, &contact)| {
            let Touch { colliders, parts, reported, passing, slots: _, contact: _ } = *touch;
            let colliders = colliders.map(|id| (id.body(), id.ordinal()));
            SavedTouch { colliders, parts, reported, passing, contact }
        }));
        writer.finish()
    }
}
