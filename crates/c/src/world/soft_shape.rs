//! The rest shapes of soft bodies.

use instep_interface::{Elements, SoftForm, SoftShape};

use super::handles::Table;
use super::numbers::SCALAR;
use super::shape::{Triangle, mesh};
use crate::convert::ToRust;
use crate::math::{Fixed, Vec3};
use crate::pointers::input;
use crate::status::{Code, Refusal, Result, Status, call};

/// Names the rest shape of soft bodies within this process. Zero names none. Sizes are in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SoftShapeId {
    pub bits: u64,
}

static SHAPES: Table<SoftShape> = Table::new("soft shape");

impl ToRust<SoftShape> for SoftShapeId {
    fn to_rust(&self) -> Result<SoftShape> {
        SHAPES.read(self.bits, |shape| Ok(shape.clone()))
    }
}

fn hold(shape: Option<&mut SoftShapeId>, form: SoftForm<'_>) -> Result {
    let shape = given!(shape)?;
    shape.bits = SHAPES.insert(form.build(SCALAR)?);
    Ok(())
}

/// A rope along a parabola, whose middle is `sag` from that of the straight one. Its particles count
/// from 0 at `start` to `segments` at `end`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_shape_rope(
    start: Vec3,
    end: Vec3,
    sag: Vec3,
    segments: u32,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    let ends = [start.vector(), end.vector()];
    call(|| hold(shape, SoftForm::Rope { ends, sag: sag.vector(), segments }))
}

/// A parallelogram of cloth. The particle that is `a` and `b` cells along its sides from `corner` has
/// the index `a * (cells_b + 1) + b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_shape_sheet(
    corner: Vec3,
    side_a: Vec3,
    side_b: Vec3,
    cells_a: u32,
    cells_b: u32,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    let (sides, cells) = ([side_a.vector(), side_b.vector()], [cells_a, cells_b]);
    call(|| hold(shape, SoftForm::Sheet { corner: corner.vector(), sides, cells }))
}

/// Cloth in the shape of a mesh. Vertices that no triangle has are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_shape_cloth(
    vertices: *const Vec3,
    vertex_count: usize,
    triangles: *const Triangle,
    triangle_count: usize,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's arrays.
        let (vertices, triangles) =
            unsafe { mesh((vertices, vertex_count), (triangles, triangle_count)) }?;
        hold(shape, SoftForm::Cloth { vertices: &vertices, triangles })
    })
}

/// A closed sphere of cloth: an icosahedron whose triangles are split into four, `splits` times.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_shape_ball(
    radius: Fixed,
    splits: u32,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    call(|| hold(shape, SoftForm::Ball { radius: radius.number(), splits }))
}

/// A solid box about the origin. Each cell is five tetrahedra.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_shape_block(
    half_extents: Vec3,
    cells_x: u32,
    cells_y: u32,
    cells_z: u32,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    let cells = [cells_x, cells_y, cells_z];
    call(|| hold(shape, SoftForm::Block { half_extents: half_extents.vector(), cells }))
}

/// A solid in the shape of a closed mesh, which becomes its skin. Its particles are about `spacing` apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_shape_filled(
    vertices: *const Vec3,
    vertex_count: usize,
    triangles: *const Triangle,
    triangle_count: usize,
    spacing: Fixed,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's arrays.
        let (vertices, triangles) =
            unsafe { mesh((vertices, vertex_count), (triangles, triangle_count)) }?;
        hold(shape, SoftForm::Filled { vertices: &vertices, triangles, spacing: spacing.number() })
    })
}

/// A particle at each point, joined by elements of `corners` indices each: 2 for a rope or a net, 3
/// for cloth, and 4 for a solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_soft_shape_tables(
    points: *const Vec3,
    point_count: usize,
    indices: *const u32,
    index_count: usize,
    corners: u32,
    shape: Option<&mut SoftShapeId>,
) -> Status {
    call(|| {
        // SAFETY: the caller's arrays.
        let (points, indices) =
            unsafe { (input(points, point_count)?, input(indices, index_count)?) };
        let elements = match corners {
            2 => Elements::Edges(indices.as_chunks().0),
            3 => Elements::Triangles(indices.as_chunks().0),
            4 => Elements::Tetrahedra(indices.as_chunks().0),
            _ => return Err(Refusal::new(Code::OutOfRange, "an element has 2, 3 or 4 corners")),
        };
        if !index_count.is_multiple_of(elements.corners()) {
            return Err(Refusal::new(Code::WrongLength, "the indices do not make whole elements"));
        }
        hold(shape, SoftForm::Tables { points: &points.to_rust()?, elements })
    })
}

/// Gives up the id. Soft bodies that have the shape keep it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_soft_shape_destroy(shape: SoftShapeId) -> Status {
    call(|| SHAPES.remove(shape.bits))
}
