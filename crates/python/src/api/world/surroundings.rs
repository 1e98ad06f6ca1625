//! Water, blasts, terrain and the bounds of the world.

use instep_interface::{Blast, BodyId, ColliderId, Material, Number, Vector, Water};
use pyo3::prelude::*;

use super::World;
use crate::api::convert::{Any, Corners, Grid, Map, Write};
use crate::api::failure::Result;

methods! { |call|
    /// Adds a box of water between a lowest and a highest corner, or replaces the one with this
    /// number. The keywords are the fields of `Water`.
    fn set_water(number: u32, bounds: Corners; **fields) => {
        let water = call.apply(Water::new(bounds.0), fields)?;
        call.world.set_water(number, &water)?
    };
    /// Removes a box of water.
    fn remove_water(number: u32) => call.world.remove_water(number)?;
    /// Every box of water, by its number.
    fn waters() => Map(call.view().waters());
    /// What a body has under water, unless it is dry.
    fn submerged(body: BodyId) => call.view().submerged(body)?;

    /// Strikes each dynamic body within a radius away from a centre. The `falloff` is "linear",
    /// "constant" or "quadratic", and a `mask` chooses layers.
    fn apply_blast(centre: Vector, radius: Number, impulse: Number; **fields) => {
        let blast = call.apply(Blast::new(centre, radius, impulse), fields)?;
        call.world.apply_blast(&blast)?
    };

    /// Lists the materials that a collider's triangles or children may have. They are numbered from
    /// 1.
    fn set_materials(collider: ColliderId, materials: Vec<Material>) => {
        call.world.set_materials(collider, &materials)?
    };
    /// Gives the parts from `first` on the materials of these numbers. Zero is the collider's own.
    fn set_part_materials(collider: ColliderId, first: u32, numbers: Vec<u8>) => {
        call.world.set_part_materials(collider, first, &numbers)?
    };
    /// The material of a collider at the `part` of a hit, a contact or a character's ground.
    fn material_at(collider: ColliderId, part: u32) => call.view().material_at(collider, part)?;
    /// Replaces a rectangle of a height field, from the (column, row) of `first`, with an array of
    /// rows.
    fn set_heights(collider: ColliderId, first: [u32; 2], heights: Grid) => {
        call.world.set_heights(collider, first, heights.columns as u32, &heights.entries)?
    };

    /// Sets the lowest and the highest corner of the box that bodies are disabled for leaving.
    fn set_bounds(bounds: Corners) => call.world.set_bounds(&bounds.0)?;
    /// The corners of that box.
    fn bounds() => call.view().bounds();
}
