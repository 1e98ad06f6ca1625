//! How much room a world takes, and how much a heap world may take.

use instep_solver::Scalar;

use super::World;
use crate::base::capacity::Capacity;
use crate::base::storage::Storage;
use crate::base::table::{Table, Usage};
#[cfg(feature = "alloc")]
use crate::base::{error::Error, storage::Heap, table::Resize, table::capacity};

impl<R: Scalar, S: Storage> World<R, S> {
    /// The most that each buffer has had to hold. A world of these sizes could have done the same.
    pub fn high_water(&self) -> Capacity {
        self.usage().high_water
    }

    /// The bytes of all the world's buffers, scratch included, but not those of shared geometry.
    pub fn memory(&self) -> usize {
        self.usage().bytes
    }

    fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        self.state.measure(&mut usage, ());
        self.index.measure(&mut usage, ());
        self.scratch.measure(&mut usage, ());
        usage
    }
}

#[cfg(feature = "alloc")]
impl<R: Scalar> World<R, Heap> {
    /// Allocates room ahead of need, so that no change or step allocates while it fits.
    ///
    /// # Errors
    /// [`Error::Full`] if a size is past its ceiling, or memory runs out.
    pub fn reserve(&mut self, sizes: Capacity) -> Result<(), Error> {
        self.resize_room(Resize::Preallocate(&sizes))?;
        // An earlier call may have made the room for either.
        let (bodies, joints) =
            (capacity(&self.index.awake.bodies), capacity(&self.index.awake.joints));
        self.scratch.preallocate_for_soft(bodies, &sizes)?;
        self.scratch.preallocate_for_solver(bodies, sizes.contacts, joints)
    }

    /// Sets the most that each buffer may grow to. A call that needs more fails with
    /// [`Error::Full`]. A new world has no ceiling but the machine's memory.
    ///
    /// No ceiling goes below the buffer's [`high_water`](Self::high_water) mark so far.
    pub fn set_ceiling(&mut self, ceiling: Capacity) {
        let outcome = self.resize_room(Resize::Ceiling(&ceiling.at_least(&self.high_water())));
        debug_assert!(outcome.is_ok(), "a ceiling takes no memory");
    }

    fn resize_room(&mut self, resize: Resize<'_>) -> Result<(), Error> {
        self.state.resize_room(resize, ())?;
        self.index.resize_room(resize, ())?;
        self.scratch.resize_room(resize, ())
    }
}
