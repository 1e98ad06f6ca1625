//! The methods for events about whole pairs of colliders.

use instep_solver::Scalar;

use super::World;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::edit::Change;

/// # Collision events
impl<R: Scalar, S: Storage> World<R, S> {
    /// Has steps report [`CollisionBegan`](crate::Event::CollisionBegan) and
    /// [`CollisionEnded`](crate::Event::CollisionEnded) for each pair of colliders, beside the events for
    /// each pair of parts. It is off by default. Pairs that touch when it is switched on begin in the
    /// next step, and none ends when it is switched off.
    ///
    /// # Errors
    /// [`Error::Full`] if the storage has no room for `collisions`.
    pub fn set_collision_events(&mut self, on: bool) -> Result<(), Error> {
        self.apply(&Change::SetCollisionEvents(on))
    }

    /// Whether steps report those events.
    pub fn has_collision_events(&self) -> bool {
        self.state.objects.collisions.are_reported()
    }

    /// The collisions that have begun and not ended, in order, with the lower id first in each.
    pub fn collisions(&self) -> &[[ColliderId; 2]] {
        &self.state.objects.collisions.pairs
    }
}
