//! Waking what lies in a region whose ground or water has changed, and nothing else.

use instep_math::Aabb;
use instep_solver::{BodyKind, Scalar};

use super::bodies::expire_contacts;
use super::editor::Editor;
use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::index::scene::near;
use crate::index::wake::waker;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    /// Brings the index up to date with a collider's overlays, which have changed within a box in
    /// its own frame.
    pub(super) fn resurface(&mut self, slot: u32, changed: &Aabb<R>) {
        self.place_again(slot);
        if let Some(own) = self.index.placement(slot).filter(|own| !own.sensor) {
            self.disturb(&changed.transformed(&own.pose).expanded(R::of(CONTACT_MARGIN)));
        }
    }

    pub(crate) fn place_again(&mut self, slot: u32) {
        let colliders = &self.objects.colliders;
        if let Some(record) = colliders.at(slot)
            && let Some(body) = self.objects.bodies.get(record.id.body())
        {
            self.index.place(slot, record, body, &colliders.overlays);
        }
    }

    /// Wakes the dynamic bodies in a region, and has the next step find their contacts afresh.
    pub(super) fn disturb(&mut self, region: &Aabb<R>) {
        if !self.has_stepped {
            return;
        }
        self.wake_vehicles_in(region);
        self.wake_soft_in(region);
        let mut waker = waker!(self.objects, self.index);
        for (_, other) in near(&self.index.tree, &self.index.placements, region) {
            let index = other.id.body().index();
            if let Some(body) = waker.solver_bodies.get_mut(index as usize)
                && body.kind() == BodyKind::Dynamic
            {
                expire_contacts(body);
                waker.wake(index);
            }
        }
    }
}
