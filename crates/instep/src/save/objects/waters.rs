//! Volumes of water.

use instep_solver::Scalar;
use instep_store::Buffer;

use super::{Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::storage::Storage;
use crate::save::error::{Flaw, Section, require};
use crate::state::State;
use crate::state::waters::NumberedWater;

impl<R: Scalar> Object<R> for NumberedWater<R> {
    const SECTION: Section = Section::Waters;
    const RESOURCE: Option<Resource> = Some(Resource::Waters);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.waters.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let waters = &mut world.state.objects.waters;
        require(waters.last().is_none_or(|last| last.number < self.number), UNSORTED)?;
        self.water.validate()?;
        Ok(Resource::Waters.fits(waters.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        ([self.number.into(), 0, 0], alloc::format!("water {}", self.number))
    }
}
