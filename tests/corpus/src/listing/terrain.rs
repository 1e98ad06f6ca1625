//! Parts' materials, edited heights and water.

use instep::math::Real;
use instep::shapes::Shape;
use instep::{ColliderId, Heap, Scalar, Water, World};

use super::bodies::material;
use super::{list, vector, words};

/// What a world has laid over a collider's geometry. Most have nothing.
pub(super) fn overlays<R: Scalar>(world: &World<R, Heap>, id: ColliderId) -> Vec<String> {
    let listed = world.materials(id).zip(1..);
    let mut lines =
        Vec::from_iter(listed.map(|(each, number)| words!(id, "material", number, material(each))));
    if !lines.is_empty() {
        let numbers = (0..).map_while(|part| world.material_number_at(id, part).ok());
        lines.push(words!(id, "parts", list(numbers)));
    }
    if let Ok(Shape::HeightField(field)) = world.collider_shape(id)
        && field.is_edited()
    {
        let row = |row| list((0..).map_while(|column| field.height(column, row)));
        lines.push(words!(id, "heights", list((0..field.rows()).map(row))));
    }
    lines
}

pub(super) fn water<R: Real>((number, water): (u32, &Water<R>)) -> String {
    words!(
        "water",
        number,
        vector(water.bounds.min),
        vector(water.bounds.max),
        "density",
        water.density,
        "drag",
        water.linear_drag,
        water.angular_drag,
        "current",
        vector(water.current),
        "mask",
        water.mask,
    )
}
