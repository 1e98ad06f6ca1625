//! The records of parts' materials and of edited heights.

use instep_solver::Scalar;

use super::definitions::{ColliderId, Material};
use super::macros::records;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;
use crate::save::objects;
use crate::state::overlays;

records! {
    ListedMaterial: overlays::ListedMaterial<R> => {
        0 => collider: ColliderId,
        1 => number: u8,
        2 => material: Material,
    }
    MaterialBlock: overlays::MaterialBlock => {
        0 => collider: ColliderId,
        1 => place: u32,
        2 => numbers: [u64; 8],
    }
    SavedTile: objects::overlays::SavedTile<R> => {
        0 => collider: ColliderId,
        1 => place: [u32; 2],
        2 => heights: [[Number; 4]; 4],
    }
}

/// A [`List`] of materials. One can be a byte here and 64 in memory, so they are counted first.
#[cfg(feature = "alloc")]
pub(in crate::save) struct Materials<'a>(core::marker::PhantomData<&'a ()>);

#[cfg(feature = "alloc")]
impl<'a, R: Scalar> Read<R> for Materials<'a> {
    type Value = <List<'a, Material> as Read<R>>::Value;

    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        u8::try_from(take::<u64>(&mut { *bytes })?).map_err(|_| Unreadable::Malformed)?;
        <List<'a, Material> as Read<R>>::read(bytes)
    }
}

#[cfg(feature = "alloc")]
impl<R: Scalar> Write<R> for Materials<'_> {
    fn write(materials: &Self::Value, writer: &mut Writer<'_>) {
        <List<'_, Material> as Write<R>>::write(materials, writer);
    }
}
