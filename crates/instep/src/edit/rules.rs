//! Changing what holds for the whole world.

use instep_math::Aabb;
use instep_solver::{Scalar, Settings};
use instep_store::Buffer;

use crate::capacity::{Resource, reserved};
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::BodyId;
use crate::storage::Storage;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    pub(super) fn change_settings(&mut self, settings: &Settings<R>) -> Result<(), Error> {
        settings.validate()?;
        let old = self.state.settings();
        reserved(self.state.settings.assign(&[*settings]));
        if settings.gravity != old.gravity || settings.sleep != old.sleep {
            for body in 0..self.state.bodies.slots.len() as u32 {
                self.state.wake(body, &mut self.index.roster);
            }
        }
        Ok(())
    }

    pub(super) fn change_bounds(&mut self, bounds: &Aabb<R>) -> Result<(), Error> {
        Quantity::Position.check_each(bounds.min)?;
        Quantity::Position.check_each(bounds.max)?;
        if !bounds.is_valid() {
            return Err(Error::ReversedBounds);
        }
        reserved(self.state.bounds.assign(&[*bounds]));
        Ok(())
    }

    pub(super) fn change_exclusion(
        &mut self,
        [a, b]: [BodyId; 2],
        excluded: bool,
    ) -> Result<(), Error> {
        self.body(a).and(self.body(b))?;
        if a == b {
            return Err(Error::SameBody);
        }
        let (pair, exclusions) = ([a.min(b), a.max(b)], &mut self.state.exclusions);
        match (exclusions.binary_search(&pair).is_ok(), excluded) {
            (false, true) => Resource::Exclusions.fits(exclusions.merge(&[pair], Clone::clone))?,
            (true, false) => exclusions.retain(|each| *each != pair),
            _ => return Ok(()),
        }
        self.rejoin(pair);
        Ok(())
    }
}
