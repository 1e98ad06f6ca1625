//! Shapes, which are built once and shared by any number of colliders and worlds.

use instep_interface::{self as rust, Geometry, Shape};

use super::handles::Table;
use super::numbers::SCALAR;
use crate::convert::ToRust;
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::input;
use crate::status::{Result, Status, call};

/// Names a shape within this process. Zero names none. Sizes are in metres, and round shapes stand
/// along Y.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ShapeId {
    pub bits: u64,
}

/// Three indices of vertices or particles, anticlockwise as seen from outside.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Triangle {
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

/// One part of a compound.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Child {
    pub pose: Pose,
    /// It must be convex.
    pub shape: ShapeId,
}

static SHAPES: Table<Geometry> = Table::new("shape");

impl ToRust<Geometry> for ShapeId {
    fn to_rust(&self) -> Result<Geometry> {
        SHAPES.read(self.bits, |geometry| Ok(geometry.clone()))
    }
}

impl ToRust<(rust::Pose, Geometry)> for Child {
    fn to_rust(&self) -> Result<(rust::Pose, Geometry)> {
        Ok((self.pose.pose(), self.shape.to_rust()?))
    }
}

/// The vertices and the triangles of a mesh.
///
/// # Safety
/// As for [`input`].
pub(super) unsafe fn mesh<'a>(
    (vertices, vertex_count): (*const Vec3, usize),
    (triangles, triangle_count): (*const Triangle, usize),
) -> Result<(Vec<rust::Vector>, &'a [[u32; 3]])> {
    // SAFETY: promised above, and a triangle has the layout of three `u32`.
    unsafe {
        Ok((input(vertices, vertex_count)?.to_rust()?, input(triangles.cast(), triangle_count)?))
    }
}

fn hold(shape: Option<&mut ShapeId>, described: Shape<'_>) -> Result {
    let shape = given!(shape)?;
    shape.bits = SHAPES.insert(described.build(SCALAR)?);
    Ok(())
}

/// A ball.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_sphere(radius: Fixed, shape: Option<&mut ShapeId>) -> Status {
    call(|| hold(shape, Shape::Sphere { radius: radius.number() }))
}

/// A box.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_cuboid(half_extents: Vec3, shape: Option<&mut ShapeId>) -> Status {
    call(|| hold(shape, Shape::Cuboid { half_extents: half_extents.vector() }))
}

/// A cylinder with round ends. `half_height` is that of the straight part.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_capsule(
    half_height: Fixed,
    radius: Fixed,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| {
        hold(shape, Shape::Capsule { half_height: half_height.number(), radius: radius.number() })
    })
}

/// A cylinder with flat ends.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_cylinder(
    half_height: Fixed,
    radius: Fixed,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| {
        hold(shape, Shape::Cylinder { half_height: half_height.number(), radius: radius.number() })
    })
}

/// A cone with its tip upward.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_cone(
    half_height: Fixed,
    radius: Fixed,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| hold(shape, Shape::Cone { half_height: half_height.number(), radius: radius.number() }))
}

/// All that lies behind a plane, which is `offset` from the origin along its unit normal.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_plane(
    normal: Vec3,
    offset: Fixed,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| hold(shape, Shape::Plane { normal: normal.vector(), offset: offset.number() }))
}

/// The convex hull of some points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_shape_hull(
    points: *const Vec3,
    count: usize,
    shape: Option<&mut ShapeId>,
) -> Status {
    // SAFETY: the caller's array.
    call(|| hold(shape, Shape::Hull(&unsafe { input(points, count) }?.to_rust()?)))
}

/// A surface of triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_shape_mesh(
    vertices: *const Vec3,
    vertex_count: usize,
    triangles: *const Triangle,
    triangle_count: usize,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's arrays.
        let (vertices, triangles) =
            unsafe { mesh((vertices, vertex_count), (triangles, triangle_count)) }?;
        hold(shape, Shape::Mesh { vertices: &vertices, triangles })
    })
}

/// A grid of heights, row by row. A row has `columns` of them, along X. It is centred on the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_shape_height_field(
    heights: *const Fixed,
    count: usize,
    columns: usize,
    spacing_x: Fixed,
    spacing_z: Fixed,
    shape: Option<&mut ShapeId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's array.
        let heights = &unsafe { input(heights, count) }?.to_rust()?;
        let spacing = [spacing_x.number(), spacing_z.number()];
        hold(shape, Shape::HeightField { heights, columns, spacing })
    })
}

/// Convex shapes that move as one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_shape_compound(
    children: *const Child,
    count: usize,
    shape: Option<&mut ShapeId>,
) -> Status {
    // SAFETY: the caller's array.
    call(|| hold(shape, Shape::Compound(&unsafe { input(children, count) }?.to_rust()?)))
}

/// Gives up the id. Colliders and compounds that use the shape keep it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shape_destroy(shape: ShapeId) -> Status {
    call(|| SHAPES.remove(shape.bits))
}
