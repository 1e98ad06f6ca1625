//! What a world lays over its colliders' immutable geometry: materials for parts, and edited heights.
//!
//! Each table is sorted by collider, and holds only what differs from the collider as it was added.
//! So the same surface has the same entries however it came about, and a copy costs only those.

use instep_math::{Digest, Hashed, Real, hashed_fields};
use instep_shapes::{HeightTile, Shape, ShapeKind};
use instep_store::Buffer;

use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{Collider, Material};

/// The parts in a [`MaterialBlock`].
pub(crate) const BLOCK_PARTS: u32 = 64;

/// One of a collider's materials besides its own. They are numbered from 1, in their order.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct ListedMaterial<R> {
    pub(crate) collider: ColliderId,
    pub(crate) number: u8,
    pub(crate) material: Material<R>,
}

/// The numbers of the materials of some parts in a row. They are not all zero.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct MaterialBlock {
    pub(crate) collider: ColliderId,
    /// Its first part, over [`BLOCK_PARTS`].
    pub(crate) place: u32,
    /// Eight to a word, from the lowest byte.
    pub(crate) numbers: [u64; 8],
}

impl MaterialBlock {
    #[inline]
    pub(crate) fn get(&self, part: u32) -> u8 {
        (self.numbers[part as usize / 8 % 8] >> (part % 8 * 8)) as u8
    }

    pub(crate) fn set(&mut self, part: u32, number: u8) {
        self.numbers[part as usize / 8 % 8] ^= u64::from(self.get(part) ^ number) << (part % 8 * 8);
    }

    pub(crate) fn highest(&self) -> u8 {
        (0..BLOCK_PARTS).map(|part| self.get(part)).fold(0, u8::max)
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.numbers == [0; 8]
    }
}

impl<R: Real> Hashed for ListedMaterial<R> {
    hashed_fields!(collider, number, material);
}

impl Hashed for MaterialBlock {
    hashed_fields!(collider, place, numbers);
}

/// An entry of a table that is sorted by its key.
pub(crate) trait Entry: Copy {
    /// Its collider, and its place among that collider's entries.
    fn key(&self) -> (ColliderId, [u32; 2]);

    /// Those of one collider.
    #[inline]
    fn of(table: &[Self], id: ColliderId) -> &[Self] {
        let rest = table.get(table.partition_point(|each| each.key().0 < id)..).unwrap_or_default();
        rest.get(..rest.partition_point(|each| each.key().0 == id)).unwrap_or_default()
    }

    /// The index of the entry with a key.
    #[inline]
    fn position(table: &[Self], key: (ColliderId, [u32; 2])) -> Option<usize> {
        table.binary_search_by_key(&key, Self::key).ok()
    }
}

impl<R: Real> Entry for ListedMaterial<R> {
    fn key(&self) -> (ColliderId, [u32; 2]) {
        (self.collider, [0, self.number.into()])
    }
}

impl Entry for MaterialBlock {
    fn key(&self) -> (ColliderId, [u32; 2]) {
        (self.collider, [0, self.place])
    }
}

impl<R: Real> Entry for HeightTile<R> {
    fn key(&self) -> (ColliderId, [u32; 2]) {
        (ColliderId::from_bits(self.owner), self.place)
    }
}

table! {
    struct Overlays<R: Real, S: Storage> {
        pub(crate) materials: S::Materials<ListedMaterial<R>> => Materials,
        pub(crate) blocks: S::MaterialBlocks<MaterialBlock> => MaterialBlocks,
        pub(crate) tiles: S::HeightTiles<HeightTile<R>> => HeightTiles,
    }
}

impl<R: Real, S: Storage> Overlays<R, S> {
    /// A collider's shape, with any edits to its heights.
    #[inline(always)]
    pub(crate) fn shape<'a>(&'a self, id: ColliderId, collider: &'a Collider<R>) -> Shape<'a, R> {
        let shape = collider.geometry.shape();
        if const { S::LIMIT.height_tiles > 0 && S::SHAPES.contains(ShapeKind::HeightField) }
            && let Shape::HeightField(field) = shape
        {
            return field.with_tiles(Entry::of(&self.tiles, id)).into();
        }
        shape
    }

    /// The material of a collider at a part: the one place where that is decided.
    #[inline(always)]
    pub(crate) fn material<'a>(
        &'a self,
        id: ColliderId,
        collider: &'a Collider<R>,
        part: u32,
    ) -> &'a Material<R> {
        if self.blocks.is_empty() {
            return &collider.material;
        }
        self.listed(id, part).unwrap_or(&collider.material)
    }

    #[inline(never)]
    fn listed(&self, id: ColliderId, part: u32) -> Option<&Material<R>> {
        let place = self.material_number(id, part).checked_sub(1)?;
        Some(&Entry::of(&self.materials, id).get(usize::from(place))?.material)
    }

    /// Zero stands for the collider's own material.
    #[inline]
    pub(crate) fn material_number(&self, id: ColliderId, part: u32) -> u8 {
        let place = Entry::position(&self.blocks, (id, [0, part / BLOCK_PARTS]));
        place.and_then(|place| self.blocks.get(place)).map_or(0, |block| block.get(part))
    }

    /// Whether any of a collider's parts has another material than the collider's own.
    #[inline]
    pub(crate) fn has_part_materials(&self, id: ColliderId) -> bool {
        !self.blocks.is_empty() && !Entry::of(&self.blocks, id).is_empty()
    }

    /// Whether any material that a collider lists has restitution.
    #[inline]
    pub(crate) fn is_elastic(&self, id: ColliderId) -> bool {
        Entry::of(&self.materials, id).iter().any(|each| each.material.restitution > R::ZERO)
    }

    /// Whether a body carries an edited height field.
    #[inline]
    pub(crate) fn has_tiles(&self, body: BodyId) -> bool {
        self.tiles.iter().any(|tile| tile.key().0.body() == body)
    }

    /// Drops what belongs to a collider's geometry, which is being replaced.
    #[inline]
    pub(crate) fn forget_geometry(&mut self, id: ColliderId) {
        drop_entries(&mut self.blocks, id);
        drop_entries(&mut self.tiles, id);
    }

    #[inline]
    pub(crate) fn forget(&mut self, id: ColliderId) {
        drop_entries(&mut self.materials, id);
        self.forget_geometry(id);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.materials.is_empty() && self.blocks.is_empty() && self.tiles.is_empty()
    }
}

#[inline]
pub(crate) fn drop_entries<T: Entry>(table: &mut impl Buffer<T>, id: ColliderId) {
    if !T::of(table, id).is_empty() {
        table.retain(|each| each.key().0 != id);
    }
}

/// Adds nothing if there are none.
impl<R: Real, S: Storage> Hashed for Overlays<R, S> {
    #[inline]
    fn hash_into(&self, digest: &mut Digest) {
        let Self { materials, blocks, tiles } = self;
        if !self.is_empty() {
            digest.add("overlays").add(&**materials).add(&**blocks).add(&**tiles);
        }
    }
}
