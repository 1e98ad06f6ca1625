//! Welding a mesh's seams and finding each triangle's neighbours, by sorting in lent memory.

use instep_broadphase::{Builder, Bvh, Node};
use instep_math::{Aabb, Real, Vec3};

use super::{Facet, Mesh, check_indices, corners};
use crate::error::{at_most, room};
use crate::limits::{MAX_POINTS, MAX_TRIANGLES, MOST_NEIGHBOURS, points_in_range};
use crate::{Element, Fold, Quantity, ShapeError, ShapeKind, Triangle};

/// Working memory for [`Mesh::build`], which needs one for each vertex or three for each triangle,
/// whichever is more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MeshScratch {
    /// An edge's ends, the lower first. While welding: a vertex in sorted order, and the first
    /// vertex at the place of the one that has this item's index.
    ends: [u32; 2],
    /// Three times the edge's triangle, plus the corner it starts at.
    side: u32,
}

impl MeshScratch {
    /// A filler for memory that is yet to be lent.
    pub const EMPTY: Self = Self { ends: [0; 2], side: 0 };

    fn triangle_and_corner(&self) -> (usize, usize) {
        (self.side as usize / 3, self.side as usize % 3)
    }
}

/// Memory that a finished mesh borrows.
#[derive(Debug)]
pub struct MeshTables<'a, R> {
    /// One for each triangle.
    pub facets: &'a mut [Facet],
    /// Two for each triangle.
    pub nodes: &'a mut [Node<R>],
}

impl<'a, R: Real> Mesh<'a, R> {
    /// A mesh of `triangles`, which index `vertices`.
    ///
    /// Vertices at exactly one place count as one, so texture seams and STL files weld. Triangles
    /// may be wound either way. Those without area keep their index but never collide.
    ///
    /// # Errors
    /// If an index or a coordinate is out of range, there are no triangles with area or more than
    /// [`MAX_TRIANGLES`], or a lent slice is too short.
    pub fn build(
        vertices: &'a [Vec3<R>],
        triangles: &[[u32; 3]],
        scratch: &mut [MeshScratch],
        tables: MeshTables<'a, R>,
    ) -> Result<Self, ShapeError> {
        check_counts(vertices.len(), triangles.len())?;
        points_in_range(vertices)?;
        let scratch = room(scratch, Element::Scratch, vertices.len().max(3 * triangles.len()))?;
        let facets = room(tables.facets, Element::Triangles, triangles.len())?;

        weld(vertices, &mut scratch[..vertices.len()]);
        for (triangle, (facet, indices)) in facets.iter_mut().zip(triangles).enumerate() {
            check_indices(triangle, *indices, vertices.len())?;
            let [a, b, c] = indices.map(|index| scratch[index as usize].ends[1]);
            let normal = Triangle { points: corners(vertices, [a, b, c]) }.normal();
            *facet = Facet::new([a, b, c], [c, a, b], normal.map(|_| [Fold::Open; 3]));
        }
        if facets.iter().all(|facet| facet.folds.is_none()) {
            return Err(ShapeError::NoArea(ShapeKind::Mesh));
        }

        let mut is_closed = true;
        for sharers in sorted_edges(facets, scratch).chunk_by(|a, b| a.ends == b.ends) {
            is_closed &= is_sealed(facets, sharers);
            connect(vertices, facets, sharers);
        }
        let boxes = facets.iter().map(|facet| Aabb::from_points(corners(vertices, facet.vertices)));
        Ok(Self { vertices, tree: build_tree(boxes, tables.nodes)?, facets, is_closed })
    }
}

pub(crate) fn check_counts(vertices: usize, triangles: usize) -> Result<(), ShapeError> {
    at_most(Element::Triangles, triangles, MAX_TRIANGLES)?;
    at_most(Element::Vertices, vertices, MAX_POINTS)?;
    if triangles == 0 { Err(ShapeError::Empty(ShapeKind::Mesh)) } else { Ok(()) }
}

pub(crate) fn build_tree<'a, R: Real>(
    boxes: impl ExactSizeIterator<Item = Aabb<R>>,
    nodes: &'a mut [Node<R>],
) -> Result<Bvh<'a, R>, ShapeError> {
    let nodes = room(nodes, Element::Nodes, Builder::Sah.nodes_needed(boxes.len()))?;
    // With the count and the room checked, only a box can be at fault.
    Bvh::build(Builder::Sah, boxes, nodes).map_err(|_| ShapeError::OutOfRange(Quantity::Coordinate))
}

/// Sets `scratch[i].ends[1]` to the first vertex at the place of vertex `i`.
fn weld<R: Real>(vertices: &[Vec3<R>], scratch: &mut [MeshScratch]) {
    // Adding zero turns -0 into 0.
    let place = |index: u32| vertices[index as usize].to_array().map(|x| (x + R::ZERO).order_key());
    scratch.iter_mut().zip(0..).for_each(|(item, index)| item.ends[0] = index);
    scratch.sort_unstable_by_key(|item| (place(item.ends[0]), item.ends[0]));

    let mut first = None;
    for position in 0..scratch.len() {
        let index = scratch[position].ends[0];
        first = first.filter(|first| place(*first) == place(index));
        scratch[index as usize].ends[1] = *first.get_or_insert(index);
    }
}

/// The edges of all triangles, with those that join the same two vertices side by side.
fn sorted_edges<'s>(facets: &[Facet], scratch: &'s mut [MeshScratch]) -> &'s [MeshScratch] {
    let edges =
        facets.iter().flat_map(|&Facet { vertices: [a, b, c], .. }| [(a, b), (b, c), (c, a)]);
    let mut count = 0;
    for ((start, end), side) in edges.zip(0..).filter(|((start, end), _)| start != end) {
        scratch[count] = MeshScratch { ends: [start.min(end), start.max(end)], side };
        count += 1;
    }
    scratch[..count].sort_unstable();
    &scratch[..count]
}

/// Whether as many triangles run one way along an edge as the other.
fn is_sealed(facets: &[Facet], sharers: &[MeshScratch]) -> bool {
    let runs_upward = |edge: &&MeshScratch| {
        let (triangle, corner) = edge.triangle_and_corner();
        facets[triangle].vertices[corner] == edge.ends[0]
    };
    2 * sharers.iter().filter(runs_upward).count() == sharers.len()
}

/// Gives each triangle on one edge its fold and its wing there.
///
/// Where a wall stands on a floor, several neighbours share the edge. Any of them can hide it, and
/// the wing is that of the one that carries on straightest.
fn connect<R: Real>(vertices: &[Vec3<R>], facets: &mut [Facet], sharers: &[MeshScratch]) {
    for (position, edge) in sharers.iter().enumerate() {
        let (triangle, corner) = edge.triangle_and_corner();
        let points = corners(vertices, facets[triangle].vertices);
        let Some(normal) = (Triangle { points }).normal() else { continue };
        let (start, end) = (points[corner], points[(corner + 1) % 3]);

        let mut straightest = -R::MAX;
        for other in
            sharers[position + 1..].iter().chain(&sharers[..position]).take(MOST_NEIGHBOURS)
        {
            let (neighbour, its_corner) = other.triangle_and_corner();
            let Facet { vertices: indices, folds: Some(_), .. } = facets[neighbour] else {
                continue;
            };
            let wing = indices[(its_corner + 2) % 3];
            let (fold, onward) = Fold::between(normal, start, end, vertices[wing as usize]);

            let Facet { wings, folds: Some(folds), .. } = &mut facets[triangle] else { break };
            folds[corner] = folds[corner].behind(fold);
            if onward > straightest {
                (straightest, wings[corner]) = (onward, wing);
            }
        }
    }
}
