//! Editing part of a height field. Its geometry stays as it is, under tiles that the world owns.

use instep_math::{Aabb, Real};
use instep_shapes::{HeightField, HeightTile, Shape, ShapeKind, TILE_SIDE};
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::{Error, reserved};
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::state::colliders::{ColliderRecord, Colliders};
use crate::state::overlays::Entry;

/// A height is a corner of the triangles up to one cell away, and decides how those of the next cell
/// fold onto them.
const CELLS_REACHED: u32 = 2;

/// A rectangle of new heights.
struct Patch<'a, R> {
    /// The column and the row of its first height, and of its last.
    corners: [[u32; 2]; 2],
    heights: &'a [R],
}

impl<'a, R: Real> Patch<'a, R> {
    /// `None` unless it is a rectangle of this field's grid.
    fn new(
        field: &HeightField<'_, R>,
        first: [u32; 2],
        columns: u32,
        heights: &'a [R],
    ) -> Option<Self> {
        let count = u32::try_from(heights.len()).ok()?;
        let rows = count.checked_div(columns).filter(|rows| rows * columns == count)?;
        let last =
            [first[0].checked_add(columns - 1)?, first[1].checked_add(rows.checked_sub(1)?)?];
        field.height(last[0], last[1]).map(|_| Self { corners: [first, last], heights })
    }

    fn height(&self, [column, row]: [u32; 2]) -> Option<R> {
        let [[left, top], [right, bottom]] = self.corners;
        let is_inside = (left..=right).contains(&column) && (top..=bottom).contains(&row);
        let index = is_inside.then(|| (row - top) * (right - left + 1) + column - left)?;
        self.heights.get(index as usize).copied()
    }

    /// The places of the tiles that it reaches, in order.
    fn places(&self) -> impl Iterator<Item = [u32; 2]> + use<R> {
        let [[top, left], [bottom, right]] =
            self.corners.map(|[column, row]| HeightTile::<R>::place_of(column, row));
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [row, column]))
    }

    /// The box round all of a field's surface that the patch bears on.
    fn reach(&self, field: &HeightField<'_, R>) -> Aabb<R> {
        let [left, top] = self.corners[0].map(|site| site.saturating_sub(CELLS_REACHED));
        let [right, bottom] = self.corners[1].map(|site| site + CELLS_REACHED);
        let sites = (top..=bottom).flat_map(|row| (left..=right).map(move |column| (column, row)));
        Aabb::from_points(sites.filter_map(|(column, row)| field.point(column, row)))
    }
}

/// The tile at a place, with the heights that a function gives for a column and a row.
pub(crate) fn tile_of<R: Real>(
    id: ColliderId,
    place: [u32; 2],
    height: impl Fn([u32; 2]) -> Option<R>,
) -> HeightTile<R> {
    let heights = [[R::ZERO; TILE_SIDE as usize]; TILE_SIDE as usize];
    let mut tile = HeightTile { owner: id.to_bits(), place, heights, range: [R::ZERO; 2] };
    tile.points_mut().for_each(|(site, each)| *each = height(site).unwrap_or(R::ZERO));
    tile
}

/// Whether a tile has just the heights of the field under it, and so is not kept.
pub(crate) fn is_idle<R: Real>(tile: &HeightTile<R>, field: &HeightField<'_, R>) -> bool {
    tile_of(tile.key().0, tile.place, |[column, row]| field.height(column, row)).heights
        == tile.heights
}

/// Checks new heights for a field whose others lie in `range`.
pub(crate) fn check_heights<R: Real>(range: [R; 2], heights: &[R]) -> Result<(), Error> {
    let [low, high] = heights.iter().try_fold(range, |[low, high], &height| {
        Quantity::Position.check(height).map(|()| [low.min(height), high.max(height)])
    })?;
    Quantity::Relief.check_derived(high - low)
}

/// A collider's height field as it was built.
pub(crate) fn field_of<R: Real, S: Storage>(
    record: &ColliderRecord<R>,
) -> Result<HeightField<'_, R>, Error> {
    match record.collider.geometry.shape() {
        Shape::HeightField(field) if S::SHAPES.contains(ShapeKind::HeightField) => Ok(field),
        _ => Err(Error::NotHeightField(record.id)),
    }
}

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn edit_heights(
        &mut self,
        id: ColliderId,
        (first, columns): ([u32; 2], u32),
        heights: &[R],
    ) -> Result<(), Error> {
        let slot = self.editable_field(id)?;
        let Colliders { pool, overlays } = &mut self.objects.colliders;
        let field = field_of::<R, S>(pool.at(slot).ok_or(Error::NoCollider(id))?)?;
        let patch = Patch::new(&field, first, columns, heights).ok_or(Error::OutsideHeightField)?;
        let tiles = &mut overlays.tiles;
        let edited = field.with_tiles(Entry::of(tiles, id));
        check_heights(edited.range(), heights)?;
        let before = patch.reach(&edited);
        let patched = |field: &HeightField<'_, R>, place| {
            tile_of(id, place, |site| patch.height(site).or(field.height(site[0], site[1])))
        };
        let is_new = |&place: &[u32; 2]| {
            Entry::position(tiles, (id, place)).is_none()
                && !is_idle(&patched(&field, place), &field)
        };
        let needed = tiles.len() + patch.places().filter(is_new).count();
        Resource::HeightTiles.fits(tiles.reserve(needed))?;

        let mut has_changed = false;
        for place in patch.places() {
            let edited = field.with_tiles(Entry::of(tiles, id));
            let tile = patched(&edited, place);
            if is_idle(&tile, &edited) {
                continue;
            }
            has_changed = true;
            match Entry::position(tiles, (id, place)).and_then(|index| tiles.get_mut(index)) {
                Some(old) => *old = tile,
                None => reserved(tiles.merge(&[tile], Entry::key)),
            }
        }
        if has_changed {
            tiles.retain(|tile| tile.key().0 != id || !is_idle(tile, &field));
            measure_tiles(tiles, id, &field);
            let after = patch.reach(&field.with_tiles(Entry::of(tiles, id)));
            self.resurface(slot, &before.union(&after));
        }
        Ok(())
    }

    /// The pool slot of a height field on a static body. A moving body's reach and sweeps follow
    /// from its geometry alone.
    pub(crate) fn editable_field(&self, id: ColliderId) -> Result<u32, Error> {
        let (slot, record) = self.objects.find_collider(id).ok_or(Error::NoCollider(id))?;
        field_of::<R, S>(record)?;
        let is_static = self.body(id.body())?.kind == BodyKind::Static;
        is_static.then_some(slot).ok_or(Error::MovingHeightField)
    }
}

/// Gives each of a field's tiles the range of the field and all of them, and returns it.
pub(crate) fn measure_tiles<R: Real>(
    tiles: &mut [HeightTile<R>],
    id: ColliderId,
    field: &HeightField<'_, R>,
) -> [R; 2] {
    let first = tiles.partition_point(|tile| tile.key().0 < id);
    let count = Entry::of(tiles, id).len();
    let own = tiles.get_mut(first..first + count).unwrap_or_default();
    let points = own.iter_mut().flat_map(HeightTile::points_mut);
    let inside = points.filter(|&([column, row], _)| field.height(column, row).is_some());
    let range = inside
        .fold(field.range(), |[low, high], (_, height)| [low.min(*height), high.max(*height)]);
    own.iter_mut().for_each(|tile| tile.range = range);
    range
}
