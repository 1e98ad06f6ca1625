//! Every kind of soft body, each with as few particles as show it.

use instep::math::{Vec3, lit};
use instep::soft::{Binding, Elements, Skin};
use instep::{Error, Heap, Layers, Scalar, SoftBody, SoftShape, World};

use super::{BALL, FLAG, JELLY, LIFT, ROPE, askew, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    add_rope(world)?;
    add_flag(world)?;
    add_solids(world)
}

/// It is too stiff for its substeps, and so is softened.
fn add_rope<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let shape = SoftShape::slack_rope(tenths(-70, 20, 0), tenths(-54, 20, 0), tenths(0, -5, 0), 4)?;
    let rope = SoftBody::new(R::HALF).with_stretch_stiffness(lit!(90_000)).with_max_substeps(6);
    world.add_soft(&shape, rope.with_index(ROPE.index()))?;
    world.pin(ROPE, 0, None)?;
    world.pin(ROPE, 4, Some(LIFT))
}

fn add_flag<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let shape = SoftShape::sheet(Vec3::ZERO, [tenths(12, 0, 0), tenths(0, 8, 0)], [3, 2])?;
    let mut flag = SoftBody::new(lit!(0.75))
        .with_index(FLAG.index())
        .at(tenths(200, 30, 100))
        .with_damping(lit!(0.375))
        .with_layers(Layers::new(5, 0x4000_0003))
        .with_stretch_stiffness(lit!(600))
        .with_shear_stiffness(lit!(150))
        .with_bending_stiffness(lit!(0.002))
        .with_internal_damping(lit!(0.001))
        .with_tear_strain(lit!(0.875))
        .with_wind(tenths(30, 0, 10))
        .with_radius(lit!(0.02))
        .with_friction(lit!(0.25))
        .with_self_contact(true);
    (flag.properties.warp, flag.properties.air_density) = (tenths(6, 8, 0), lit!(1.125));
    world.add_soft(&shape, flag)?;
    (0..3).try_for_each(|particle| world.pin(FLAG, particle, None))?;
    // This tears a far corner off.
    world.set_particle(FLAG, 11, tenths(240, 38, 100), Vec3::ZERO)
}

fn add_solids<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let ball = SoftBody::new(R::ONE).with_stretch_stiffness(lit!(2000)).with_pressure(lit!(120));
    let ball = ball.with_index(BALL.index()).at(tenths(250, 5, 100));
    world.add_soft(&SoftShape::ball(lit!(0.4), 0)?, ball)?;

    let points = [(0, 0, 0), (6, 0, 0), (0, 6, 0), (0, 0, 6), (5, 5, 5)];
    let vertices = [(0, tenths(1, 2, 3)), (1, tenths(4, 1, 2)), (1, tenths(-1, 5, 3))];
    let shape = SoftShape::skinned(
        &points.map(|(x, y, z)| tenths(x, y, z)),
        Elements::Tetrahedra(&[[0, 1, 2, 3], [1, 2, 3, 4]]),
        Skin::new(&vertices.map(|(element, weights)| Binding::new(element, weights)), &[[0, 2, 1]]),
    )?;
    let jelly = SoftBody::new(lit!(30)).with_youngs_modulus(lit!(20_000));
    let jelly = jelly.with_poisson_ratio(lit!(0.4)).with_index(JELLY.index());
    world.add_soft(&shape, jelly.at(tenths(300, 7, 100)).rotated(askew())).map(drop)
}
