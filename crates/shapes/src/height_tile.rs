//! Heights that stand in for some of a height field's own, which are immutable.

use instep_math::{Hashed, Real, hashed_fields};

/// A square of a height field's grid, with heights that take the place of the field's own.
/// For `instep`, whose worlds keep them; not public API.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct HeightTile<R> {
    /// Tells apart the fields whose tiles share a table.
    pub owner: u64,
    /// Its row and its column among the tiles. A field's tiles are sorted by it.
    pub place: [u32; 2],
    /// Row by row. Those beyond the edge of the field are zero.
    pub heights: [[R; TILE_SIDE as usize]; TILE_SIDE as usize],
    /// The lowest and the highest height of the field and all its tiles.
    pub range: [R; 2],
}

/// The heights along each side of a [`HeightTile`].
pub const TILE_SIDE: u32 = 4;

impl<R: Real> HeightTile<R> {
    /// The [`place`](Self::place) of the tile that holds a point of the grid.
    #[inline]
    pub const fn place_of(column: u32, row: u32) -> [u32; 2] {
        [row / TILE_SIDE, column / TILE_SIDE]
    }

    /// The height at a point of the grid, if one of these sorted tiles holds it.
    #[inline]
    pub(crate) fn find(tiles: &[Self], column: u32, row: u32) -> Option<R> {
        let found = tiles.binary_search_by_key(&Self::place_of(column, row), |tile| tile.place);
        let heights = &tiles.get(found.ok()?)?.heights;
        Some(heights[(row % TILE_SIDE) as usize][(column % TILE_SIDE) as usize])
    }

    /// Each height, with its column and its row in the grid.
    pub fn points_mut(&mut self) -> impl Iterator<Item = ([u32; 2], &mut R)> {
        let [top, left] = self.place.map(|place| place.saturating_mul(TILE_SIDE));
        let site = move |index: u32| [left | (index % TILE_SIDE), top | (index / TILE_SIDE)];
        (0..TILE_SIDE * TILE_SIDE).map(site).zip(self.heights.as_flattened_mut())
    }
}

impl<R: Real> Hashed for HeightTile<R> {
    hashed_fields!(owner, place, heights; skip range);
}
