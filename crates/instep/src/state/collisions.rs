//! The pairs of colliders that have been reported as touching, by whichever of their parts.

use instep_math::{Digest, Hashed};
use instep_store::Buffer;

use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::table::table;

table! {
    struct Collisions<S: Storage> {
        /// One item while they are reported. Unlike a flag, it takes no byte of a storage without room.
        switch: S::Collisions<bool> => Collisions,
        /// Sorted, and the lower id first in each.
        pub(crate) pairs: S::Collisions<[ColliderId; 2]> => Collisions,
    }
}

impl<S: Storage> Collisions<S> {
    #[inline]
    pub(crate) fn are_reported(&self) -> bool {
        !self.switch.is_empty()
    }

    pub(crate) fn set_reported(&mut self, on: bool) -> Result<(), Error> {
        if !on {
            self.pairs.clear();
        }
        Resource::Collisions.fits(self.switch.resize(on.into(), true))
    }
}

/// Adds nothing unless they are reported.
impl<S: Storage> Hashed for Collisions<S> {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        if self.are_reported() {
            digest.add("collisions").add(&*self.pairs);
        }
    }
}
