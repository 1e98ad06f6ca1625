//! Puts what the tree finds into id order, with no memory but a little stack.

use core::iter;

use instep_math::Aabb;
use instep_solver::Scalar;

use crate::id::ColliderId;
use crate::storage::Storage;
use crate::world::World;

/// Colliders found by one walk of the tree. A region with more takes one walk for each batch.
const BATCH: usize = 32;

/// Sorts after every real entry.
const VACANT: (ColliderId, u32) = (ColliderId::from_bits(u64::MAX), u32::MAX);

impl<R: Scalar, S: Storage> World<R, S> {
    /// The pool slots of the colliders whose bounds overlap `region`, in order of collider id.
    pub(crate) fn near_in_order(&self, region: Aabb<R>) -> impl Iterator<Item = u32> {
        let batches =
            iter::successors(Some(self.lowest_after(None, region)), move |&[.., last]| {
                (last != VACANT).then(|| self.lowest_after(Some(last.0), region))
            });
        batches.flatten().take_while(|&entry| entry != VACANT).map(|(_, slot)| slot)
    }

    fn lowest_after(
        &self,
        after: Option<ColliderId>,
        region: Aabb<R>,
    ) -> [(ColliderId, u32); BATCH] {
        let mut lowest = [VACANT; BATCH];
        for (slot, placement) in self.scene().near(&region) {
            let mut entry = (placement.id, slot);
            if Some(entry.0) > after && entry < lowest[BATCH - 1] {
                for place in &mut lowest {
                    if entry < *place {
                        core::mem::swap(place, &mut entry);
                    }
                }
            }
        }
        lowest
    }
}
