//! Convex hulls of point clouds, built in memory that the caller lends.

mod grid;
mod merge;
mod polytope;

use instep_math::{Real, Vec3};

use self::grid::Grid;
use self::merge::Polygon;
use self::polytope::Polytope;
pub use self::polytope::{ScratchFace, ScratchPoint};
use crate::error::{at_most, room};
use crate::limits::{MAX_HULL_VERTICES, MAX_POINTS, MERGE_THICKNESS_BITS, cloud};
use crate::{Edge, Element, Face, Hull, ShapeError};

/// Memory that [`quickhull`] needs only while it runs.
#[derive(Debug)]
pub struct HullScratch<'s> {
    /// One for each input point.
    pub points: &'s mut [ScratchPoint],
    /// Three for each vertex that the hull may have: the budget, or the number of points if less.
    pub faces: &'s mut [ScratchFace],
}

/// Memory that the finished hull borrows. The lengths below suffice for `v` vertices.
#[derive(Debug)]
pub struct HullTables<'a, R> {
    /// `v`.
    pub vertices: &'a mut [Vec3<R>],
    /// `2v - 4`.
    pub faces: &'a mut [Face<R>],
    /// `6v - 12`.
    pub rings: &'a mut [u16],
    /// `3v - 6`.
    pub edges: &'a mut [Edge],
}

/// The convex hull of `points`, with at most `budget` vertices.
///
/// The vertices are input points, bit for bit. Repeated points, and points in the middle of a face
/// or an edge, are left out, and faces within two millionths of the hull's size of one plane are
/// merged. Where the budget (or [`MAX_HULL_VERTICES`]) binds, the points that stand out furthest are
/// kept, and the result lies inside the true hull.
///
/// ```
/// use instep_math::Vec3;
/// use instep_shapes::{Edge, Face, HullScratch, HullTables, ScratchFace, ScratchPoint, quickhull};
///
/// let points = [[0., 0., 0.], [1., 0., 0.], [1., 0., 1.], [0., 0., 1.], [0.5, 1., 0.5]];
/// let scratch =
///     HullScratch { points: &mut [ScratchPoint::EMPTY; 5], faces: &mut [ScratchFace::EMPTY; 15] };
/// let tables = HullTables {
///     vertices: &mut [Vec3::<f32>::ZERO; 5],
///     faces: &mut [Face::EMPTY; 6],
///     rings: &mut [0; 18],
///     edges: &mut [Edge::EMPTY; 9],
/// };
/// let pyramid = quickhull(&points.map(Vec3::from_array), 5, scratch, tables)?;
/// assert_eq!(pyramid.faces().len(), 5);
/// # Ok::<(), instep_shapes::ShapeError>(())
/// ```
///
/// # Errors
/// If the points enclose no volume or are out of range, or a lent slice is too short.
pub fn quickhull<'a, R: Real>(
    points: &[Vec3<R>],
    budget: usize,
    scratch: HullScratch<'_>,
    tables: HullTables<'a, R>,
) -> Result<Hull<'a, R>, ShapeError> {
    let budget = vertex_limit(points.len(), budget)?;
    let grid = Grid::around(cloud(points)?).ok_or(ShapeError::Coincident)?;
    let snapped = room(scratch.points, Element::Points, points.len())?;
    for (slot, point) in snapped.iter_mut().zip(points) {
        *slot = ScratchPoint { at: grid.snap(*point), ..ScratchPoint::EMPTY };
    }

    let mut polytope = Polytope::new(snapped, room(scratch.faces, Element::Scratch, 3 * budget)?);
    let thickness = polytope.build(budget, grid.noise)?;
    let tolerance = grid.tolerance().min(thickness >> MERGE_THICKNESS_BITS);
    polytope.drop_strays(budget, tolerance)?;

    let mut writer = Writer {
        vertices: Table::new(tables.vertices, Element::Vertices),
        faces: Table::new(tables.faces, Element::Faces),
        rings: Table::new(tables.rings, Element::Rings),
    };
    polytope
        .polygons(tolerance, &mut |polytope, polygon| writer.add(polytope, &polygon, points))?;
    let edges = list_edges(&polytope, Table::new(tables.edges, Element::Edges))?;
    Hull::measured(writer.vertices.finish(), writer.faces.finish(), writer.rings.finish(), edges)
}

/// The most vertices that a hull of `points` points can have under `budget`.
pub(crate) fn vertex_limit(points: usize, budget: usize) -> Result<usize, ShapeError> {
    at_most(Element::Points, points, MAX_POINTS)?;
    match (points, budget) {
        (0, _) => Err(ShapeError::NoPoints),
        (_, ..4) => Err(ShapeError::BudgetTooSmall(budget)),
        _ => Ok(budget.min(points).min(MAX_HULL_VERTICES)),
    }
}

struct Writer<'a, R> {
    vertices: Table<'a, Vec3<R>>,
    faces: Table<'a, Face<R>>,
    rings: Table<'a, u16>,
}

impl<R: Real> Writer<'_, R> {
    /// Writes one face, and those of its vertices that are new.
    fn add(
        &mut self,
        polytope: &mut Polytope<'_>,
        polygon: &Polygon,
        points: &[Vec3<R>],
    ) -> Result<(), ShapeError> {
        let (normal, first) = (grid::direction::<R>(polygon.normal), self.rings.len);
        let (mut index, mut offset) = (polygon.start, -R::MAX);
        while index != polygon.start || self.rings.len == first {
            let (point, position) = (polytope.point(index), points[index as usize]);
            if point.count == 0 {
                self.vertices.push(position)?;
                point.count = self.vertices.len as u32;
            }
            self.rings.push(point.vertex())?;
            (index, offset) = (point.next, offset.max(normal.dot(position)));
        }
        self.faces.push(Face::new(normal, offset, first as u16, (self.rings.len - first) as u16))
    }
}

impl ScratchPoint {
    /// The point's index in the finished hull. `count` holds one more, so that 0 means none yet.
    fn vertex(&self) -> u16 {
        (self.count - 1) as u16
    }
}

fn list_edges<'a>(
    polytope: &Polytope<'_>,
    mut edges: Table<'a, Edge>,
) -> Result<&'a [Edge], ShapeError> {
    for face in polytope.faces().iter().filter(|face| face.is_live) {
        for (start, end, other) in face.edges() {
            let (left, right) = (face.region, polytope.faces()[other as usize].region);
            if left < right {
                let vertices = [start, end].map(|point| polytope.points[point as usize].vertex());
                edges.push(Edge::new(vertices, [left as u16, right as u16]))?;
            }
        }
    }
    Ok(edges.finish())
}

/// A lent slice, filled from the front.
struct Table<'a, T> {
    items: &'a mut [T],
    len: usize,
    element: Element,
}

impl<'a, T> Table<'a, T> {
    fn new(items: &'a mut [T], element: Element) -> Self {
        Self { items, len: 0, element }
    }

    fn push(&mut self, item: T) -> Result<(), ShapeError> {
        room(self.items, self.element, self.len + 1)?[self.len] = item;
        self.len += 1;
        Ok(())
    }

    fn finish(self) -> &'a [T] {
        &self.items[..self.len]
    }
}
