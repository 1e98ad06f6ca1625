//! The materials of colliders' parts, and the edited heights of height fields.

use instep_shapes::HeightTile;
use instep_solver::Scalar;
use instep_store::Buffer;
use serde::Serialize;

use super::{Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::edit::heights::{check_heights, field_of, is_idle, measure_tiles, tile_of};
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::State;
use crate::state::colliders::Colliders;
use crate::state::overlays::{BLOCK_PARTS, Entry, ListedMaterial, MaterialBlock};

const IDLE: &str = "it changes nothing";

fn append<T: Entry>(table: &mut impl Buffer<T>, resource: Resource, entry: T) -> Result<(), Flaw> {
    require(table.last().is_none_or(|last| last.key() < entry.key()), UNSORTED)?;
    Ok(resource.fits(table.push(entry))?)
}

impl<R: Scalar> Object<R> for ListedMaterial<R> {
    const SECTION: Section = Section::Materials;
    const RESOURCE: Option<Resource> = Some(Resource::Materials);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.colliders.overlays.materials.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let (id, objects) = (self.collider, &mut world.state.objects);
        let (slot, _) = objects.find_collider(id).ok_or(Error::NoCollider(id))?;
        self.material.validate()?;
        let table = &mut objects.colliders.overlays.materials;
        require(usize::from(self.number) == Entry::of(table, id).len() + 1, UNSORTED)?;
        append(table, Resource::Materials, self)?;
        world.editor().place_again(slot);
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let Self { collider, number, .. } = *self;
        ([collider.to_bits(), number.into(), 0], alloc::format!("material {number} of {collider}"))
    }
}

impl<R: Scalar> Object<R> for MaterialBlock {
    const SECTION: Section = Section::PartMaterials;
    const RESOURCE: Option<Resource> = Some(Resource::MaterialBlocks);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.colliders.overlays.blocks.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let last =
            (0..BLOCK_PARTS).rfind(|&part| self.get(part) != 0).ok_or(Flaw::Impossible(IDLE))?;
        let part = self.place.saturating_mul(BLOCK_PARTS).saturating_add(last);
        world.editor().check_numbers(self.collider, part, &[self.highest()])?;
        append(&mut world.state.objects.colliders.overlays.blocks, Resource::MaterialBlocks, self)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let (collider, first) = (self.collider, u64::from(self.place) * u64::from(BLOCK_PARTS));
        let name = alloc::format!("the materials of {collider} from part {first}");
        ([collider.to_bits(), first, 0], name)
    }
}

#[derive(Serialize)]
pub(crate) struct SavedTile<R> {
    pub(crate) collider: ColliderId,
    pub(crate) place: [u32; 2],
    pub(crate) heights: [[R; 4]; 4],
}

impl<R: Scalar> Object<R> for SavedTile<R> {
    const SECTION: Section = Section::Heights;
    const RESOURCE: Option<Resource> = Some(Resource::HeightTiles);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.colliders.overlays.tiles.iter().map(|tile| {
            let HeightTile { owner, place, heights, range: _ } = *tile;
            Self { collider: ColliderId::from_bits(owner), place, heights }
        })
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Self { collider: id, place, heights } = self;
        let slot = world.editor().editable_field(id)?;
        let Colliders { pool, overlays } = &mut world.state.objects.colliders;
        let field = field_of::<R, S>(pool.at(slot).ok_or(Error::NoCollider(id))?)?;
        let mut tile = HeightTile { heights, ..tile_of(id, place, |_| None) };
        for ([column, row], height) in tile.points_mut() {
            match field.height(column, row) {
                Some(own) if own == *height => {}
                Some(_) => check_heights(field.range(), &[*height])?,
                None if *height == R::ZERO => {}
                None => return Err(Error::OutsideHeightField.into()),
            }
        }
        require(!is_idle(&tile, &field), IDLE)?;
        append(&mut overlays.tiles, Resource::HeightTiles, tile)
    }

    /// A field's range and bounds follow from all of its tiles.
    fn complete<S: Storage>(_: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        let mut next = 0;
        while let Some(tile) = world.state.objects.colliders.overlays.tiles.get(next) {
            let id = tile.key().0;
            measure(id, world).map_err(|error| Flaw::from(error).at(Self::SECTION, next as u32))?;
            next += Entry::of(&world.state.objects.colliders.overlays.tiles, id).len();
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let side = u64::from(instep_shapes::TILE_SIDE);
        let (collider, [row, column]) = (self.collider, self.place.map(|at| u64::from(at) * side));
        let name = alloc::format!("the heights of {collider} from column {column} and row {row}");
        ([collider.to_bits(), row, column], name)
    }
}

fn measure<R: Scalar, S: Storage>(
    id: ColliderId,
    world: &mut Restorer<'_, R, S>,
) -> Result<(), Error> {
    let slot = world.editor().editable_field(id)?;
    let Colliders { pool, overlays } = &mut world.state.objects.colliders;
    let field = field_of::<R, S>(pool.at(slot).ok_or(Error::NoCollider(id))?)?;
    check_heights(measure_tiles(&mut overlays.tiles, id, &field), &[])?;
    world.editor().place_again(slot);
    Ok(())
}
