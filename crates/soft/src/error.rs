//! Why a shape, a property or a step is refused.

use crate::tuning::{MAX_ELEMENTS, MAX_PARTICLES};

/// Why a call was refused. Nothing has then changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// There is no element.
    #[error("a soft body needs at least one edge, triangle or tetrahedron")]
    Empty,
    /// There are, or would be, more than [`MAX_PARTICLES`].
    #[error("a soft body may have up to {MAX_PARTICLES} particles, and this would have {}", Count(*.0))]
    TooManyParticles(usize),
    /// There are, or would be, more than [`MAX_ELEMENTS`].
    #[error("a soft body may have up to {MAX_ELEMENTS} elements, and this would have {}", Count(*.0))]
    TooManyElements(usize),
    /// An element names a point that is not there.
    #[error("element {element} names point {point}, which is out of range")]
    IndexOutOfRange {
        /// Its place among the elements.
        element: u32,
        /// The index that it has.
        point: u32,
    },
    /// A point is NaN, or too far off.
    #[error("point {0} must be finite, and within 1000000 m of the origin on each axis")]
    BadPoint(u32),
    /// A point is a corner of no element, and so has no mass.
    #[error("point {0} is in no edge, triangle or tetrahedron")]
    LoosePoint(u32),
    /// The shape is too long.
    #[error("a soft body must be no more than 250 m long")]
    TooLarge,
    /// Two corners of the element at this place are the same point, or nearly.
    #[error("element {0} has an edge of no length, or of under 0.1 mm")]
    ShortEdge(u32),
    /// The corners of the triangle at this place are in a line, or nearly.
    #[error("triangle {0} is flat: its height is under 0.01 mm, or 1/4096 of its longest edge")]
    FlatTriangle(u32),
    /// The corners of the tetrahedron at this place are in a plane, or nearly.
    #[error("tetrahedron {0} is flat: its height is under 0.01 mm, or 1/4096 of its longest edge")]
    FlatTetrahedron(u32),
    /// A table of sides is not that of the shape's elements.
    #[error(
        "the table of sides must be what `Elements::sides` gives, with one entry for each corner of each element"
    )]
    BadSides,
    /// A skin names an element or a vertex that is not there, or lies far from its element.
    #[error("the skin does not fit the tetrahedra")]
    BadSkin,
    /// A surface that must enclose a volume has a hole, or a triangle that is wound against its neighbour.
    #[error("the mesh is open: each edge must join two triangles that are wound the same way")]
    OpenMesh,
    /// No tetrahedron of this size fits in a mesh.
    #[error("the mesh is thinner than its tetrahedra would be: give a smaller spacing")]
    TooCoarse,
    /// A number is NaN, or out of range. The text names it and gives the range.
    #[error("{0}")]
    OutOfRange(&'static str),
    /// The body has no particle of this index.
    #[error("the soft body has no particle {0}")]
    NoParticle(u32),
    /// A [`Simulation`](crate::Simulation) has room for fewer particles than this.
    #[error("the simulation needs room for {0} particles")]
    NoRoom(usize),
    /// A mesh is invalid.
    #[error(transparent)]
    Mesh(#[from] instep_shapes::ShapeError),
}

/// Why a [`Simulation`](crate::Simulation) refused a step. It is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StepError {
    /// It has room for fewer batches than this.
    #[error("the simulation needs room for {0} batches")]
    Batches(usize),
    /// It has too little room for contacts.
    #[error("the simulation needs room for at least {0} contacts")]
    Contacts(usize),
    /// The pose of the obstacle at this place is out of range.
    #[error(
        "obstacle {0} needs a rotation of unit length, and to be within 1000000 m on each axis"
    )]
    Obstacle(usize),
    /// A setting is invalid.
    #[error(transparent)]
    Settings(#[from] instep_solver::Error),
}

/// A count that may have saturated.
struct Count(usize);

impl core::fmt::Display for Count {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        if self.0 >= u32::MAX as usize {
            formatter.write_str("billions")
        } else {
            self.0.fmt(formatter)
        }
    }
}

/// Refuses a value outside `low..=high`, and so also NaN.
pub(crate) fn within<T: PartialOrd>(
    value: T,
    low: T,
    high: T,
    text: &'static str,
) -> Result<(), Error> {
    if (low..=high).contains(&value) { Ok(()) } else { Err(Error::OutOfRange(text)) }
}
