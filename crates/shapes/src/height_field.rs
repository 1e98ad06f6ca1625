//! A grid of heights, whose triangles are worked out when asked for.

use core::ops::Range;

use instep_math::{Aabb, Digest, Hashed, Pose, Real, Vec2, Vec3};

use crate::dispatch::Form;
use crate::error::at_most;
use crate::limits::{MAX_POINTS, in_range, positive};
use crate::search::{Search, Visitor};
use crate::support::reach_of_box;
use crate::{Border, Element, Fold, HeightTile, Part, Quantity, ShapeError, ShapeKind, Triangle};

/// A grid point as `[column, row]`, or an offset between two.
type Site = [i32; 2];

/// The corners of a cell's two triangles, and the far corner of the neighbour across each edge.
const HALVES: [([Site; 3], [Site; 3]); 2] = [
    ([[0, 0], [0, 1], [1, 0]], [[-1, 1], [1, 1], [1, -1]]),
    ([[1, 1], [1, 0], [0, 1]], [[2, 0], [0, 0], [0, 2]]),
];

/// Room for the blocks that a search puts off: one for each halving of [`MAX_POINTS`] cells, with
/// some over for odd sides.
const MOST_PENDING: usize = MAX_POINTS.ilog2() as usize + 3;

/// A surface of heights along Y over a grid that is centred on the origin. It collides on both
/// sides, as a mesh does.
///
/// Heights are listed row by row. Columns advance along X and rows along Z. Cell `c`, counted the
/// same way, holds parts `2c` and `2c + 1`, which meet on the diagonal from +X to +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightField<'a, R> {
    heights: &'a [R],
    columns: u32,
    spacing: Vec2<R>,
    range: [R; 2],
    /// Sorted.
    tiles: &'a [HeightTile<R>],
}

#[cfg(feature = "defmt")]
impl<'a, R> defmt::Format for HeightField<'a, R>
where
    &'a [R]: defmt::Format,
    Vec2<R>: defmt::Format,
{
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(
            formatter,
            "HeightField({} in {=u32} columns, {} apart, with {=usize} squares edited)",
            self.heights,
            self.columns,
            self.spacing,
            self.tiles.len()
        );
    }
}

impl<'a, R: Real> HeightField<'a, R> {
    /// A field with `columns` heights in each row, and `spacing` metres between them along X and Z.
    ///
    /// # Errors
    /// If the heights do not fill whole rows, or a number is out of range.
    pub fn new(heights: &'a [R], columns: usize, spacing: Vec2<R>) -> Result<Self, ShapeError> {
        check_grid(heights.len(), columns)?;
        let widen = |[low, high]: [R; 2], height: &R| [low.min(*height), high.max(*height)];
        let range = heights.iter().fold([R::MAX, -R::MAX], widen);
        let field = Self::from_tables(heights, columns as u32, spacing, range);
        field.validate().map(|()| field)
    }

    /// As [`new`](Self::new), but unchecked and given the lowest and the highest height.
    pub const fn from_tables(
        heights: &'a [R],
        columns: u32,
        spacing: Vec2<R>,
        range: [R; 2],
    ) -> Self {
        Self { heights, columns, spacing, range, tiles: &[] }
    }

    /// The field as a world has edited it.
    #[doc(hidden)]
    #[inline]
    pub fn with_tiles(self, tiles: &'a [HeightTile<R>]) -> Self {
        Self { tiles, range: tiles.first().map_or(self.range, |tile| tile.range), ..self }
    }

    /// Whether a world has edited it.
    pub const fn is_edited(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// The height in this column and row, if there is one.
    #[inline]
    pub fn height(&self, column: u32, row: u32) -> Option<R> {
        let along = (column < self.columns).then_some(column)?;
        let own = *self.heights.get(row.checked_mul(self.columns)?.checked_add(along)? as usize)?;
        if self.tiles.is_empty() {
            return Some(own);
        }
        Some(HeightTile::find(self.tiles, column, row).unwrap_or(own))
    }

    /// Every [`height`](Self::height), row by row.
    pub(crate) fn each_height(self) -> impl Iterator<Item = R> {
        self.heights.iter().zip(0..u32::MAX).map(move |(own, index)| {
            let row = index.checked_div(self.columns).unwrap_or(0);
            HeightTile::find(self.tiles, index - row * self.columns, row).unwrap_or(*own)
        })
    }

    /// The heights that it was built from, row by row. [`height`](Self::height) also sees the edits
    /// that a world has made.
    pub const fn heights(&self) -> &'a [R] {
        self.heights
    }

    /// How many heights there are along X.
    pub const fn columns(&self) -> u32 {
        self.columns
    }

    /// How many heights there are along Z.
    pub fn rows(&self) -> u32 {
        (self.heights.len() as u32).checked_div(self.columns).unwrap_or(0)
    }

    /// The distance between neighbouring heights along X and along Z.
    pub const fn spacing(&self) -> Vec2<R> {
        self.spacing
    }

    /// The lowest and the highest height.
    pub const fn range(&self) -> [R; 2] {
        self.range
    }

    /// The point of the surface in this column and row, if there is one.
    pub fn point(&self, column: u32, row: u32) -> Option<Vec3<R>> {
        self.lift([i32::try_from(column).ok()?, i32::try_from(row).ok()?])
    }

    /// The triangle of this index, which faces up.
    pub fn triangle(&self, index: u32) -> Option<Triangle<R>> {
        let ([a, b, c], _) = self.sites(index)?;
        Some(Triangle { points: [self.lift(a)?, self.lift(b)?, self.lift(c)?] })
    }

    pub(crate) fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        self.block_bounds([0; 2], self.cells()).transformed(pose)
    }

    pub(crate) fn reach(&self) -> R {
        reach_of_box(&self.block_bounds([0; 2], self.cells()))
    }

    pub(crate) fn part_count(&self) -> u32 {
        self.first_part([0, self.cells()[1]])
    }

    pub(crate) fn part(&self, index: u32) -> Option<Part<'a, R>> {
        let (triangle, (_, [ab, bc, ca])) = (self.triangle(index)?, self.sites(index)?);
        let (normal, [a, b, c]) = (triangle.normal()?, triangle.points);
        let across =
            [(a, b, c, ab), (b, c, a, bc), (c, a, b, ca)].map(|(start, end, own, site)| {
                let inner = |wing| (Fold::between(normal, start, end, wing).0, wing);
                self.lift(site).map_or((Fold::Open, own), inner)
            });
        let border = Border { edges: across.map(|edge| edge.0), wings: across.map(|edge| edge.1) };
        Some(Part::facet(triangle, border))
    }

    pub(crate) fn parts_in(&self, region: &Aabb<R>, visit: &mut dyn FnMut(u32)) {
        if !self.block_bounds([0; 2], self.cells()).overlaps(region) {
            return;
        }
        let ([wide, deep], Aabb { min, max }) = (self.cells(), *region);
        let columns = cells_under(min.x, max.x, self.spacing.x, wide);
        for row in cells_under(min.z, max.z, self.spacing.y, deep) {
            let halves = columns.clone().flat_map(|column| self.halves([column, row]));
            halves
                .filter(|(_, bounds)| bounds.overlaps(region))
                .for_each(|(index, _)| visit(index));
        }
    }

    /// Halves the grid down to single cells, nearer half first, and skips blocks out of reach.
    pub(crate) fn search(&self, mut search: Search<R>, visit: Visitor<'_, R>) {
        let mut pending = [([0; 2], self.cells()); MOST_PENDING];
        let mut count = 1_usize;
        while let Some(&(low, high)) = count.checked_sub(1).and_then(|top| pending.get(top)) {
            count -= 1;
            if !search.admits(&self.block_bounds(low, high)) {
                continue;
            }
            let (wide, deep) = (high[0] - low[0], high[1] - low[1]);
            if wide <= 1 && deep <= 1 {
                self.halves(low).for_each(|(index, bounds)| search.offer(index, &bounds, visit));
                continue;
            }
            let middle = [low[0] + wide / 2, low[1] + deep / 2];
            let (cut, from) = (self.place(middle, R::ZERO), search.from.min);
            let (lower, upper, starts_low) = if wide >= deep {
                ((low, [middle[0], high[1]]), ([middle[0], low[1]], high), from.x < cut.x)
            } else {
                ((low, [high[0], middle[1]]), ([low[0], middle[1]], high), from.z < cut.z)
            };
            if let Some([later, sooner, ..]) = pending.get_mut(count..) {
                (*later, *sooner) = if starts_low { (upper, lower) } else { (lower, upper) };
                count += 2;
            }
        }
    }

    /// How many cells there are along X and Z.
    fn cells(&self) -> Site {
        [self.columns, self.rows()]
            .map(|points| points.saturating_sub(1).min(MAX_POINTS as u32) as i32)
    }

    fn first_part(&self, [column, row]: Site) -> u32 {
        (row * self.cells()[0] + column) as u32 * 2
    }

    /// The index and the box of each triangle in a cell.
    fn halves(&self, cell: Site) -> impl Iterator<Item = (u32, Aabb<R>)> {
        let first = self.first_part(cell);
        (first..first + 2)
            .filter_map(|index| Some((index, Aabb::from_points(self.triangle(index)?.points))))
    }

    /// The corners and the wings of a triangle.
    fn sites(&self, index: u32) -> Option<([Site; 3], [Site; 3])> {
        let (cell, wide) = ((index / 2) as i32, self.cells()[0]);
        let (column, row) = (cell.checked_rem(wide)?, cell.checked_div(wide)?);
        let (corners, wings) = HALVES[index as usize % 2];
        let shift = |[right, down]: Site| [column.saturating_add(right), row.saturating_add(down)];
        Some((corners.map(shift), wings.map(shift)))
    }

    fn lift(&self, [column, row]: Site) -> Option<Vec3<R>> {
        let height = self.height(u32::try_from(column).ok()?, u32::try_from(row).ok()?)?;
        Some(self.place([column, row], height))
    }

    fn place(&self, [column, row]: Site, height: R) -> Vec3<R> {
        let [wide, deep] = self.cells();
        let from_centre = |site: i32, cells: i32| R::from_int(2 * site - cells) * R::HALF;
        Vec3::new(
            from_centre(column, wide) * self.spacing.x,
            height,
            from_centre(row, deep) * self.spacing.y,
        )
    }

    fn block_bounds(&self, low: Site, high: Site) -> Aabb<R> {
        Aabb::new(self.place(low, self.range[0]), self.place(high, self.range[1]))
    }
}

impl<R: Real> Form<R> for HeightField<'_, R> {
    fn validate(&self) -> Result<(), ShapeError> {
        check_grid(self.heights.len(), self.columns as usize)?;
        for (spacing, cells) in self.spacing.to_array().into_iter().zip(self.cells()) {
            positive(spacing, Quantity::Spacing)?;
            in_range(spacing.saturating_mul(R::from_int(cells)), Quantity::Coordinate)?;
        }
        let mut heights = self.heights.iter().chain(&self.range);
        heights.try_for_each(|height| in_range(*height, Quantity::Coordinate))?;
        let [low, high] = self.range;
        let holds = self.heights.iter().all(|height| (low..=high).contains(height));
        if holds { Ok(()) } else { Err(ShapeError::Inconsistent(ShapeKind::HeightField)) }
    }
}

impl<R: Real> Hashed for HeightField<'_, R> {
    fn hash_into(&self, digest: &mut Digest) {
        let Self { heights, columns, spacing, range, tiles: _ } = self;
        digest.add(&(heights.len() as u64));
        self.each_height().for_each(|height| height.hash_into(digest));
        digest.add(columns).add(spacing).add(range);
    }
}

fn check_grid(heights: usize, columns: usize) -> Result<(), ShapeError> {
    at_most(Element::Points, heights, MAX_POINTS)?;
    let is_grid = columns >= 2 && heights > columns && heights.is_multiple_of(columns);
    if is_grid { Ok(()) } else { Err(ShapeError::BadGrid { heights, columns }) }
}

/// The cells along one axis that may touch `low..=high`, with room for rounding.
fn cells_under<R: Real>(low: R, high: R, spacing: R, cells: i32) -> Range<i32> {
    let count = R::from_int(cells);
    let slack = (count * R::EPSILON * R::from_int(4)).max(R::HALF * R::HALF * R::HALF);
    let cell = |at: R, slack: R| {
        (at.saturating_div(spacing).clamp(-count, count) + count * R::HALF + slack).to_int()
    };
    cell(low, -slack).max(0)..(cell(high, slack) + 1).min(cells)
}
