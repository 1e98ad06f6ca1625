//! Adding, changing and removing volumes of water.

use instep_solver::Scalar;
use instep_store::Buffer;

use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::definitions::Water;
use crate::state::waters::NumberedWater;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn put_water(&mut self, number: u32, water: &Water<R>) -> Result<(), Error> {
        water.validate()?;
        let (waters, new) = (&mut self.objects.waters, NumberedWater { number, water: *water });
        match waters.iter_mut().find(|each| each.number == number) {
            Some(old) => {
                let old = core::mem::replace(old, new).water;
                if old == *water {
                    return Ok(());
                }
                self.disturb(&old.bounds);
            }
            None => Resource::Waters.fits(waters.merge(&[new], |each| each.number))?,
        }
        self.disturb(&water.bounds);
        Ok(())
    }

    pub(super) fn delete_water(&mut self, number: u32) -> Result<(), Error> {
        let waters = &mut self.objects.waters;
        let old =
            waters.iter().find(|each| each.number == number).ok_or(Error::NoWater(number))?.water;
        waters.retain(|each| each.number != number);
        self.disturb(&old.bounds);
        Ok(())
    }
}
