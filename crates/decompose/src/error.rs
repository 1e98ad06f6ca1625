//! Why a mesh could not be decomposed.

use crate::{MAX_PIECES, MAX_TRIANGLES, MAX_VERTICES};

/// A fault in the mesh or in the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DecomposeError {
    /// There is no triangle with three distinct corners.
    #[error("the mesh is empty: it has no triangle with three distinct corners")]
    Empty,
    /// The mesh lies in one plane, to within a twenty-thousandth of its length.
    #[error("the mesh is flat: all of it lies in one plane, so it has no convex pieces")]
    Flat,
    /// There are more than [`MAX_TRIANGLES`].
    #[error("the mesh has {0} triangles; at most {MAX_TRIANGLES} are allowed")]
    TooManyTriangles(usize),
    /// The triangle with this index names a vertex that does not exist.
    #[error("triangle {0} names a vertex that does not exist")]
    MissingVertex(usize),
    /// The vertex with this index is not finite, or is too far out.
    #[error("vertex {0} is not finite, or has a coordinate beyond 2^28")]
    OutOfRange(usize),
    /// [`Options::concavity`](crate::Options::concavity) is out of range.
    #[error("the concavity tolerance must be from 0 to 1")]
    Concavity,
    /// [`Options::max_pieces`](crate::Options::max_pieces) is out of range.
    #[error("the most pieces is {0}; it must be from 1 to {MAX_PIECES}")]
    MaxPieces(usize),
    /// [`Options::max_vertices`](crate::Options::max_vertices) is out of range.
    #[error("the most vertices a piece is {0}; it must be from 4 to {MAX_VERTICES}")]
    MaxVertices(usize),
}
