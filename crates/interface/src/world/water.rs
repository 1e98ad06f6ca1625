//! Volumes of water.

use instep::BodyId;

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Error, Submerged, View, Water};

/// # Water
impl World {
    /// Adds a volume of water, or replaces the one with this number.
    pub fn set_water(&mut self, number: u32, water: &Water) -> Result<(), Error> {
        change!(self, |world| world.set_water(number, water.to_generic()?))
    }

    /// Removes a volume of water.
    pub fn remove_water(&mut self, number: u32) -> Result<(), Error> {
        change!(self, |world| world.remove_water(number))
    }
}

impl View<'_> {
    /// Every volume of water, with its number.
    pub fn waters(self) -> Vec<(u32, Water)> {
        dispatch!(self.0, |world| world
            .waters()
            .map(|(number, water)| (number, water.erase()))
            .collect())
    }

    /// What a body has under water, unless it is dry.
    pub fn submerged(self, id: BodyId) -> Result<Option<Submerged>, Error> {
        Ok(dispatch!(self.0, |world| world.submerged(id)?.erase()))
    }
}
