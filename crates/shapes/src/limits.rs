//! Every limit and tolerance of the crate, and the checks of single numbers against them.

use instep_math::{Aabb, Literal, Pose, Real, Vec3};

use crate::error::at_most;
use crate::{Element, Quantity, ShapeError};

/// The greatest size or coordinate of a shape, in metres. Sums of a few stay within `Fixed`.
pub const MAX_COORDINATE: i32 = 1 << 28;

/// How far a plane's bounds extend, in metres: from any place in a world to any other.
pub const PLANE_REACH: i32 = 1 << 22;

/// The most vertices of a hull. Its rings then still fit 16-bit indices.
pub const MAX_HULL_VERTICES: usize = 8192;

/// The most triangles of a mesh.
pub const MAX_TRIANGLES: usize = 1 << 22;

/// The most points of a cloud, vertices of a mesh or heights of a height field.
pub const MAX_POINTS: usize = 1 << 25;

/// The most children of a compound.
pub const MAX_CHILDREN: usize = 1 << 16;

/// How far the square of a unit vector's length may be from 1. Admits four decimal places.
pub(crate) const UNIT_SLACK: Literal = Literal::new(1.0 / 4096.0);

/// Neighbouring triangles whose planes differ by less than this sine (half a degree) count as one
/// plane. It is well above what `f32` rounding does to 10 cm triangles 2 km from the origin.
pub(crate) const FLAT_SINE: Literal = Literal::new(1.0 / 128.0);

/// Faces of a hull merge if they are within 2^-19 of its size of one plane: two millionths, which
/// covers files written in `f32` or to six decimal places.
pub(crate) const MERGE_BITS: u32 = 19;

/// Faces never merge across more than 2^-8 of a hull's thickness, so a thin sheet keeps its rim.
pub(crate) const MERGE_THICKNESS_BITS: u32 = 8;

/// How far outside a face, as a share of the hull's reach, a vertex may lie in tables that come
/// from elsewhere. Far above the merging tolerance, and far below a visible dent.
pub(crate) const CONVEX_SLACK: Literal = Literal::new(1.0 / 4096.0);

/// How many other triangles on one edge are compared with each. Real meshes have one, or three.
pub(crate) const MOST_NEIGHBOURS: usize = 7;

/// Compounds of up to this many children bound each child afresh; larger ones turn one box.
pub(crate) const TIGHT_CHILDREN: usize = 16;

/// Lengths are scaled to just under 2^7 before they are multiplied. Products of three then fill
/// Q32.32 without passing it, even summed over a solid.
pub(crate) const WORKING_EXPONENT: i32 = 7;

/// The most rounds of fitting a ball. Clouds of any size settle in about ten.
pub(crate) const SPHERE_ROUNDS: usize = 64;

/// About the most frames tried for a box round a hull, each at the cost of a pass over its vertices.
pub(crate) const BOX_FRAMES: usize = 512;

/// `value` plus a few roundings of numbers as large as `size`.
pub(crate) fn padded<R: Real>(value: R, size: R) -> R {
    let floor = if R::IS_FIXED { R::EPSILON } else { R::ZERO };
    value + (size * R::EPSILON + floor) * R::from_int(8)
}

/// Refuses NaN, infinities and values beyond [`MAX_COORDINATE`].
pub(crate) fn in_range<R: Real>(value: R, quantity: Quantity) -> Result<(), ShapeError> {
    let limit = R::from_int(MAX_COORDINATE);
    if -limit <= value && value <= limit { Ok(()) } else { Err(ShapeError::OutOfRange(quantity)) }
}

pub(crate) fn positive<R: Real>(value: R, quantity: Quantity) -> Result<(), ShapeError> {
    in_range(value, quantity)?;
    if value > R::ZERO { Ok(()) } else { Err(ShapeError::NotPositive(quantity)) }
}

pub(crate) fn points_in_range<R: Real>(points: &[Vec3<R>]) -> Result<(), ShapeError> {
    let mut coordinates = points.iter().flat_map(|point| [point.x, point.y, point.z]);
    coordinates.try_for_each(|value| in_range(value, Quantity::Coordinate))
}

/// The box round a cloud that is fit to build from.
pub(crate) fn cloud<R: Real>(points: &[Vec3<R>]) -> Result<Aabb<R>, ShapeError> {
    at_most(Element::Points, points.len(), MAX_POINTS)?;
    points_in_range(points)?;
    if points.is_empty() {
        Err(ShapeError::NoPoints)
    } else {
        Ok(Aabb::from_points(points.iter().copied()))
    }
}

/// Refuses components that are not those of a unit vector.
pub(crate) fn unit<R: Real>(components: &[R], quantity: Quantity) -> Result<(), ShapeError> {
    let is_small = |value: &R| -R::TWO < *value && *value < R::TWO;
    let excess = || components.iter().fold(-R::ONE, |sum, value| sum + *value * *value);
    let is_unit = components.iter().all(is_small) && excess().abs() <= R::of(UNIT_SLACK);
    if is_unit { Ok(()) } else { Err(ShapeError::NotUnit(quantity)) }
}

pub(crate) fn rigid<R: Real>(pose: &Pose<R>) -> Result<(), ShapeError> {
    points_in_range(&[pose.position])?;
    let rotation = pose.rotation;
    unit(&[rotation.x, rotation.y, rotation.z, rotation.w], Quantity::Rotation)
}
