//! The materials of single parts, and edits to height fields.

use instep::ColliderId;
use instep::shapes::{Geometry as Generic, Shape};

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Error, Geometry, Material, Number, View};

/// # Terrain
///
/// Each is as the method of [`instep::World`] with the same name.
impl World {
    /// Lists the materials that a collider's parts may have. They are numbered from 1.
    pub fn set_materials(&mut self, id: ColliderId, materials: &[Material]) -> Result<(), Error> {
        change!(self, |world| world.set_materials(id, &materials.to_generic()?))
    }

    /// Gives the parts from `first` on the materials of these numbers. Zero is the collider's own.
    pub fn set_part_materials(
        &mut self,
        id: ColliderId,
        first: u32,
        numbers: &[u8],
    ) -> Result<(), Error> {
        change!(self, |world| world.set_part_materials(id, first, numbers))
    }

    /// Replaces a rectangle of a height field's heights, from the `[column, row]` of `first`.
    pub fn set_heights(
        &mut self,
        id: ColliderId,
        first: [u32; 2],
        columns: u32,
        heights: &[Number],
    ) -> Result<(), Error> {
        change!(self, |world| world.set_heights(id, first, columns, &heights.to_generic()?))
    }
}

impl View<'_> {
    /// The materials that a collider lists, from number 1.
    pub fn materials(self, id: ColliderId) -> Vec<Material> {
        dispatch!(self.0, |world| world.materials(id).map(Erase::erase).collect())
    }

    /// The material of a collider at the `part` of a hit, a contact or a character's ground.
    pub fn material_at(self, id: ColliderId, part: u32) -> Result<Material, Error> {
        Ok(dispatch!(self.0, |world| world.material_at(id, part)?.erase()))
    }

    /// The number of that material.
    pub fn material_number_at(self, id: ColliderId, part: u32) -> Result<u8, Error> {
        Ok(dispatch!(self.0, |world| world.material_number_at(id, part)?))
    }

    /// The height of a height field at a `[column, row]`, as edited. `None` outside it, and for any
    /// other shape.
    pub fn height(self, id: ColliderId, [column, row]: [u32; 2]) -> Result<Option<Number>, Error> {
        Ok(dispatch!(self.0, |world| match world.collider_shape(id)? {
            Shape::HeightField(field) => field.height(column, row).erase(),
            _ => None,
        }))
    }

    /// A collider's geometry as it collides. For an edited height field, that is a copy.
    pub fn collider_shape(self, id: ColliderId) -> Result<Geometry, Error> {
        Ok(dispatch!(self.0, |world| match world.collider_shape(id)? {
            shape @ Shape::HeightField(field) if field.is_edited() =>
                Generic::copied(&shape)?.erase(),
            _ => world.collider(id)?.geometry.erase(),
        }))
    }
}
