//! What every edit works on, and the waking that all of them share.

use instep_solver::{self as solver, BodyKind, Scalar};

use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::CONTACT_MARGIN;
use crate::index::Index;
use crate::index::scene::near;
use crate::index::wake::waker;
use crate::state::Objects;
use crate::state::bodies::BodyRecord;

/// Changes objects, and keeps the index true to them. Contacts, overlaps and events are beyond its
/// reach: the next step brings those up to date.
pub(crate) struct Editor<'a, R: Scalar, S: Storage> {
    pub(crate) objects: &'a mut Objects<R, S>,
    pub(crate) index: &'a mut Index<R, S>,
    /// Nothing sleeps before the first step, so a level loads without a search for each piece.
    pub(crate) has_stepped: bool,
}

/// Borrows an [`Editor`] from a state and an index, field by field.
macro_rules! editor {
    ($state:expr, $index:expr) => {
        $crate::edit::editor::Editor::<R, S> {
            objects: &mut $state.objects,
            index: &mut $index,
            has_stepped: $state.step != 0,
        }
    };
}
pub(crate) use editor;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(crate) fn body(&self, id: BodyId) -> Result<&BodyRecord<R>, Error> {
        self.objects.bodies.get(id).ok_or(Error::NoBody(id))
    }

    pub(crate) fn body_mut(
        &mut self,
        id: BodyId,
    ) -> Result<(&mut BodyRecord<R>, &mut solver::Body<R>), Error> {
        let Objects { bodies, solver_bodies, .. } = self.objects;
        bodies.get_mut(id).zip(solver_bodies.get_mut(id.index() as usize)).ok_or(Error::NoBody(id))
    }

    #[inline(never)]
    pub(crate) fn reindex(&mut self, body: u32) {
        waker!(self.objects, self.index).reindex(body);
    }

    #[inline(never)]
    pub(crate) fn wake(&mut self, body: u32) {
        waker!(self.objects, self.index).wake(body);
    }

    /// Wakes a body, and all that may rest on it or hang from it.
    pub(crate) fn wake_with_neighbours(&mut self, id: BodyId) {
        self.wake(id.index());
        self.wake_soft_on(id);
        let Ok(&BodyRecord { colliders: [mut slot, _], mut first_joint, .. }) = self.body(id)
        else {
            return;
        };
        while let Some(next) = self.objects.colliders.at(slot).map(|record| record.next) {
            self.wake_around(slot);
            slot = next;
        }
        while S::LIMIT.joints > 0
            && let Some(joint) = self.objects.joints.at(first_joint)
        {
            let end = joint.end_of(id.index());
            let (other, next) = (joint.bodies[1 - end], joint.next[end]);
            self.wake(other.index());
            self.wake_partners(first_joint);
            first_joint = next;
        }
    }

    /// Wakes what is close to a collider. A dynamic body's island already holds all that it touches.
    pub(super) fn wake_around(&mut self, slot: u32) {
        let Some(own) = self.index.placement(slot).filter(|own| !own.sensor) else { return };
        let is_dynamic = |body: &BodyRecord<R>| body.kind == BodyKind::Dynamic;
        if !self.has_stepped || self.body(own.id.body()).is_ok_and(is_dynamic) {
            return;
        }
        let region = own.bounds.expanded(R::of(CONTACT_MARGIN));
        // A character moves in every step, and is of the island of any vehicle that it bears.
        if !self.objects.vehicles.is_empty() && self.objects.character(own.id.body()).is_err() {
            self.wake_vehicles_in(&region);
        }
        self.wake_soft_in(&region);
        let mut waker = waker!(self.objects, self.index);
        for (_, other) in near(&self.index.tree, &self.index.placements, &region) {
            if waker.bodies.get(other.id.body()).is_some_and(is_dynamic) {
                waker.wake(other.id.body().index());
            }
        }
    }

    /// Wakes two bodies and finds their pairs again, after a change in what holds or parts them.
    pub(super) fn refilter(&mut self, bodies: [BodyId; 2]) {
        bodies.into_iter().for_each(|body| self.wake(body.index()));
        // Either body's colliders find all the pairs, and a static body may have a great many.
        let moves = self.body(bodies[0]).is_ok_and(BodyRecord::is_awake);
        self.reindex(bodies[usize::from(!moves)].index());
    }
}
