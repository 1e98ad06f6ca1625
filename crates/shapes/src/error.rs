//! Why a shape was refused.

use crate::ShapeKind;

/// Why a shape could not be built, or is not fit for use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ShapeError {
    /// A number is NaN, infinite, or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[error("{0} must be finite and within 2^28 of zero")]
    OutOfRange(Quantity),
    /// A size is zero or negative.
    #[error("{0} must be greater than zero")]
    NotPositive(Quantity),
    /// A length that may be zero is negative.
    #[error("{0} must not be negative")]
    Negative(Quantity),
    /// A normal or a rotation is not of length 1.
    #[error("{0} must be of unit length")]
    NotUnit(Quantity),
    /// A triangle, or every triangle of a mesh, has its corners on one line.
    #[error("the {0} has no area: its corners lie on a line")]
    NoArea(ShapeKind),
    /// There are no triangles or children.
    #[error("the {0} is empty")]
    Empty(ShapeKind),
    /// There are no points to build or fit from.
    #[error("there are no points")]
    NoPoints,
    /// All points of a hull are the same point.
    #[error("the points all coincide, so their hull has no volume")]
    Coincident,
    /// All points of a hull lie on a line.
    #[error("the points lie on a line, so their hull has no volume")]
    Collinear,
    /// All points of a hull lie in a plane.
    #[error("the points lie in a plane, so their hull has no volume")]
    Coplanar,
    /// A hull was asked for with fewer vertices than a tetrahedron has.
    #[error("a hull needs at least 4 vertices, but the budget is {0}")]
    BudgetTooSmall(usize),
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} names vertex {index}, but there are only {vertices} vertices")]
    IndexOutOfRange {
        /// The triangle's place in the list.
        triangle: usize,
        /// The offending index.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// There are more elements than the crate supports.
    #[error("{count} {element} are too many: the limit is {limit}")]
    TooMany {
        /// What was counted.
        element: Element,
        /// How many were given.
        count: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// A slice that the caller lent is too short.
    #[error("the memory lent for {element} must hold at least {needed}")]
    NoRoom {
        /// What the slice holds.
        element: Element,
        /// A length that it needs at least.
        needed: usize,
    },
    /// The heights do not fill a grid of at least two rows and two columns.
    #[error("{heights} heights do not fill 2 or more rows of {columns} columns (at least 2)")]
    BadGrid {
        /// How many heights were given.
        heights: usize,
        /// How many columns were asked for.
        columns: usize,
    },
    /// A child of a compound is not convex and bounded.
    #[error("child {index} of the compound is a {kind}, but children must be convex and bounded")]
    BadChild {
        /// The child's place in the list.
        index: usize,
        /// What it is.
        kind: ShapeKind,
    },
    /// Tables that did not come from this crate's builders contradict one another.
    #[error("the tables of the {0} contradict one another")]
    Inconsistent(ShapeKind),
    /// The kind is not in the set given to [`Shape::among`](crate::Shape::among).
    #[error("this program was built without support for the {0} shape")]
    Excluded(ShapeKind),
    /// Mass was asked of a triangle, a plane, a height field or a mesh that is not closed.
    #[error("the {0} encloses no volume, so it has no mass")]
    NoVolume(ShapeKind),
    /// A mass is too large or too small for the scalar.
    #[error("the mass is too large or too small to represent")]
    MassOutOfRange,
}

/// The number that a [`ShapeError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Quantity {
    #[error("the radius")]
    Radius,
    #[error("the half height")]
    HalfHeight,
    #[error("each half extent")]
    HalfExtent,
    #[error("each coordinate")]
    Coordinate,
    #[error("the normal")]
    Normal,
    #[error("the rotation")]
    Rotation,
    #[error("the spacing")]
    Spacing,
    #[error("the mass")]
    Mass,
    #[error("the density")]
    Density,
}

/// The things that a [`ShapeError`] counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Element {
    #[error("points")]
    Points,
    #[error("vertices")]
    Vertices,
    #[error("edges")]
    Edges,
    #[error("faces")]
    Faces,
    #[error("ring indices")]
    Rings,
    #[error("triangles")]
    Triangles,
    #[error("children")]
    Children,
    #[error("tree nodes")]
    Nodes,
    #[error("scratch items")]
    Scratch,
}

/// Refuses more than `limit` elements.
pub(crate) fn at_most(element: Element, count: usize, limit: usize) -> Result<(), ShapeError> {
    if count <= limit { Ok(()) } else { Err(ShapeError::TooMany { element, count, limit }) }
}

/// The first `needed` items of a lent slice.
pub(crate) fn room<T>(
    lent: &mut [T],
    element: Element,
    needed: usize,
) -> Result<&mut [T], ShapeError> {
    lent.get_mut(..needed).ok_or(ShapeError::NoRoom { element, needed })
}
