//! The methods for volumes of water.

use instep_math::Pose;
use instep_shapes::Submerged;
use instep_solver::Scalar;

use super::World;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::Water;
use crate::edit::Change;
use crate::query::immersion::{Immersion, surface_normal};

/// # Water
///
/// Each volume has a number of the caller's choice. Where two overlap, a collider is in the one with
/// the lower number.
impl<R: Scalar, S: Storage> World<R, S> {
    /// Adds a volume of water or replaces the one with this number, and wakes what is in either.
    ///
    /// # Errors
    /// If its bounds are reversed, a number is out of range, or there is no room.
    pub fn set_water(&mut self, number: u32, water: Water<R>) -> Result<(), Error> {
        self.apply(&Change::SetWater(number, water))
    }

    /// Removes a volume of water, and wakes what was in it.
    ///
    /// # Errors
    /// [`Error::NoWater`].
    pub fn remove_water(&mut self, number: u32) -> Result<(), Error> {
        self.apply(&Change::RemoveWater(number))
    }

    /// The water with this number, or [`Error::NoWater`].
    pub fn water(&self, number: u32) -> Result<&Water<R>, Error> {
        let found = self.waters().find(|&(each, _)| each == number);
        found.map(|(_, water)| water).ok_or(Error::NoWater(number))
    }

    /// Every volume of water, in order of number.
    pub fn waters(&self) -> impl Iterator<Item = (u32, &Water<R>)> {
        self.state.objects.waters.iter().map(|each| (each.number, &each.water))
    }

    /// The volume that a body of any kind has under water and its centroid in the world, or `None` if
    /// it is dry.
    ///
    /// # Errors
    /// [`Error::NoBody`].
    pub fn submerged(&self, id: BodyId) -> Result<Option<Submerged<R>>, Error> {
        let (body, up) = (self.body(id)?.record, surface_normal(self.settings().gravity));
        let (scene, waters) = (self.scene(), &*self.state.objects.waters);
        let immersion = Immersion { scene, waters, body, up, margin: R::ZERO };
        let pieces =
            immersion.displaced(body.pose.position, Pose::IDENTITY).map(|(piece, _)| piece);
        let whole = pieces.reduce(|all, next| all.joined(&next));
        Ok(whole.map(|whole| whole.transformed(&Pose::from_position(body.pose.position))))
    }
}
