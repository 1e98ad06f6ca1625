//! The methods for materials of single parts, and for edits to height fields.

#![allow(clippy::useless_conversion, reason = "a slice converts only with `alloc`")]

use instep_shapes::Shape;
use instep_solver::Scalar;

use super::World;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::definitions::{Collider, Material};
use crate::edit::Change;
use crate::state::overlays::Entry;

/// # Terrain
///
/// A part is a triangle of a mesh or a height field, or a child of a compound. Cell `c` of a height
/// field is the parts `2c` and `2c + 1`. A collider loses its parts' materials and its edited heights
/// when it is given other geometry.
impl<R: Scalar, S: Storage> World<R, S> {
    /// Lists the materials that a collider's parts may have, in place of any it had. They are numbered
    /// from 1: number 0 is the collider's own [`material`](Collider::material).
    ///
    /// # Errors
    /// If there are over 255, one is out of range, or a part would be left with a number that is not
    /// listed.
    pub fn set_materials(
        &mut self,
        id: ColliderId,
        materials: &[Material<R>],
    ) -> Result<(), Error> {
        self.apply(&Change::SetMaterials(id, materials.into()))
    }

    /// Gives the parts from `first` on the materials of these numbers, and wakes what is near those
    /// that change.
    ///
    /// # Errors
    /// If the collider has no such part, or has not [listed](Self::set_materials) such a material.
    pub fn set_part_materials(
        &mut self,
        id: ColliderId,
        first: u32,
        numbers: &[u8],
    ) -> Result<(), Error> {
        self.apply(&Change::SetPartMaterials(id, first, numbers.into()))
    }

    /// The materials that a collider lists, from number 1. A collider that is not there has none.
    pub fn materials(&self, id: ColliderId) -> impl Iterator<Item = &Material<R>> {
        let listed = Entry::of(&self.state.objects.colliders.overlays.materials, id);
        listed.iter().map(|each| &each.material)
    }

    /// The material of a collider at the `part` of a hit, a contact or a character's ground.
    ///
    /// # Errors
    /// If there is no such collider or part.
    pub fn material_at(&self, id: ColliderId, part: u32) -> Result<&Material<R>, Error> {
        let collider = self.collider_with_part(id, part)?;
        Ok(self.state.objects.colliders.overlays.material(id, collider, part))
    }

    /// The number of that material, by which a game can choose a sound or a skid mark.
    ///
    /// # Errors
    /// If there is no such collider or part.
    pub fn material_number_at(&self, id: ColliderId, part: u32) -> Result<u8, Error> {
        self.collider_with_part(id, part)?;
        Ok(self.state.objects.colliders.overlays.material_number(id, part))
    }

    /// Replaces a rectangle of a height field's heights, and wakes what is near it. It starts at the
    /// `[column, row]` of `first`, and is given row by row, `columns` to a row.
    ///
    /// The geometry stays as it is, for other colliders and worlds that share it. Ground that is raised
    /// past the centre of a body leaves that body underneath.
    ///
    /// # Errors
    /// If the collider is no height field on a static body, the rectangle is not within it, or a
    /// height is out of range.
    pub fn set_heights(
        &mut self,
        id: ColliderId,
        first: [u32; 2],
        columns: u32,
        heights: &[R],
    ) -> Result<(), Error> {
        self.apply(&Change::SetHeights(id, first, columns, heights.into()))
    }

    /// A collider's shape as it collides: its geometry, with any edits to its heights.
    ///
    /// # Errors
    /// If there is no such collider.
    pub fn collider_shape(&self, id: ColliderId) -> Result<Shape<'_, R>, Error> {
        Ok(self.state.objects.colliders.overlays.shape(id, self.collider(id)?))
    }

    fn collider_with_part(&self, id: ColliderId, part: u32) -> Result<&Collider<R>, Error> {
        let collider = self.collider(id)?;
        let count = collider.geometry.shape().among(S::SHAPES).part_count();
        if part < count { Ok(collider) } else { Err(Error::NoPart(part)) }
    }
}
