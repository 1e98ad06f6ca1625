//! Parts' materials, edited heights and water.

use instep::math::{Aabb, Vec2, lit};
use instep::shapes::{Geometry, Shape};
use instep::{Body, Combine, Error, Heap, Material, Scalar, Water, World};

use super::{MEADOW, POND, RAFT, ROOF, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    add_meadow(world)?;
    world.set_materials(ROOF.collider(0), &[Material::default().with_friction(lit!(0.875))])?;
    world.set_part_materials(ROOF.collider(0), 2, &[1, 0, 1])?;

    let pond = Water::new(Aabb::new(tenths(-560, -10, -360), tenths(-440, 20, -240)));
    let pond = pond.with_density(lit!(1025)).with_drag(lit!(1.5), lit!(2.5));
    world.set_water(POND, pond.with_current(tenths(1, 0, -2)).on_layers(0x8000_0001))?;
    world.set_water(700, Water::new(Aabb::new(tenths(400, 0, 400), tenths(420, 10, 430))))?;
    let raft = Body::dynamic(Shape::cuboid(tenths(15, 2, 15))).with_mass(lit!(1500));
    let raft = raft.with_index(RAFT.index()).with_never_sleep(true);
    world.add(raft.at(tenths(-500, 20, -300))).map(drop)
}

/// Its 72 parts take two blocks of materials, and its edits two squares of heights.
fn add_meadow<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let heights = (0..49).map(|place| tenths::<R>(0, place % 3, 0).y).collect();
    let field = Geometry::height_field(heights, 7, Vec2::new(R::ONE, lit!(1.25)))?;
    world.add(Body::stationary(field).with_index(MEADOW.index()).at(tenths(300, 10, -300)))?;

    let ice = Material::default().with_friction(lit!(0.0625)).with_friction_rule(Combine::Min);
    let moss = Material::default().with_restitution(lit!(0.125)).with_rolling_friction(lit!(0.25));
    let id = MEADOW.collider(0);
    world.set_materials(id, &[ice, moss])?;
    world.set_part_materials(id, 54, &[1, 2, 2, 0, 1, 1, 2, 1, 0, 2, 1, 2])?;
    world.set_heights(id, [3, 1], 2, &[lit!(0.5), lit!(-0.25), lit!(0.75), lit!(0.375)])
}
