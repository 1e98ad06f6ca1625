//! The bodies below 19: every shape, and every field of a collider.

use instep::math::{Pose, Real, Vec2, Vec3, lit};
use instep::shapes::{Geometry, Shape};
use instep::{
    Body, Character, Collider, Combine, Error, Heap, Layers, Locks, Material, Scalar, World,
};

use super::{BALLOON, ROCK, TOP, askew, cube, stated_mass, tenths};

pub(super) fn add<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    add_ground(world)?;
    add_solids(world)?;
    add_oddities(world)
}

/// A ridge, a valley, a flat seam that must be welded, a fin on a shared edge, a triangle that
/// doubles back and one without area.
fn roof<R: Real>() -> Result<Geometry<R>, Error> {
    let rows = [(0, 0), (10, 0), (20, 5), (30, 0), (40, 5)];
    let strip = rows.into_iter().flat_map(|(x, y)| [tenths(x, y, -10), tenths(x, y, 10)]);
    let vertices = strip.chain([tenths(0, 0, 10), tenths(20, 15, 0)]).collect();
    let quads = [0, 2, 4, 6].into_iter().flat_map(|a| [[a, a + 1, a + 3], [a, a + 3, a + 2]]);
    let mut triangles: Vec<_> = quads.chain([[4, 5, 11], [6, 8, 9], [0, 0, 1]]).collect();
    triangles[0] = [0, 10, 3];
    Ok(Geometry::mesh(vertices, &triangles)?)
}

fn tetrahedron<R: Real>() -> [Vec3<R>; 4] {
    [tenths(0, 0, 0), tenths(8, 0, 0), tenths(0, 6, 0), tenths(0, 0, 7)]
}

fn add_ground<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let heights = [2, 1, 2, 1, 0, 1, 2, 1, 2].map(|height| tenths::<R>(0, height, 0).y);
    let field = Geometry::height_field(heights.into(), 3, Vec2::new(R::TWO, lit!(1.5)))?;
    let closed =
        Geometry::mesh(tetrahedron().into(), &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
    let triangle = Shape::triangle(tenths(-10, 0, -10), tenths(0, 0, 20), tenths(10, 0, -10));
    world.add(Body::stationary(Shape::plane(Vec3::Y)))?;
    world.add(Body::stationary(roof()?).at(tenths(0, 10, -100)))?;
    world.add(Body::stationary(field).at(tenths(100, 10, -100)))?;
    world.add(Body::stationary(closed).at(tenths(200, 10, -100)).rotated(askew()))?;
    world.add(Body::stationary(Collider::new(triangle).as_one_way()).at(tenths(-100, 10, -100)))?;
    Ok(())
}

fn add_solids<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let hull = Geometry::hull(&tetrahedron())?;
    let compound = Geometry::compound(vec![
        (Pose::from_position(tenths(-5, 0, 0)), cube().into()),
        (Pose::new(tenths(5, 1, 0), askew()), hull.clone()),
    ])?;
    let solids: [(Geometry<R>, _); 8] = [
        (cube().into(), tenths(0, 3, 0)),
        (cube().into(), tenths(0, 9, 0)),
        (hull, tenths(30, 1, 0)),
        (compound, tenths(60, 9, 0)),
        (Shape::cylinder(lit!(0.2), lit!(0.3)).into(), tenths(5, 13, -100)),
        (Shape::sphere(lit!(0.4)).into(), tenths(105, 18, -98)),
        (Shape::cone(lit!(0.3), lit!(0.4)).into(), tenths(-100, 14, -100)),
        (Shape::capsule(lit!(0.3), lit!(0.2)).into(), tenths(90, 8, 0)),
    ];
    solids
        .into_iter()
        .try_for_each(|(geometry, at)| world.add(Body::dynamic(geometry).at(at)).map(drop))
}

fn add_oddities<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let material = Material::default()
        .with_friction(lit!(0.75))
        .with_restitution(lit!(0.25))
        .with_rolling_friction(lit!(0.02))
        .with_spinning_friction(lit!(0.03))
        .with_surface_velocity(tenths(1, 0, 2));
    let ruled = |friction, restitution| {
        let material = material.with_friction_rule(friction).with_restitution_rule(restitution);
        Collider::new(cube()).with_material(material)
    };
    let mut hidden = ruled(Combine::Max, Combine::Average).with_mass(lit!(7)).with_tag(u64::MAX);
    hidden.enabled = false;
    let more = [
        ruled(Combine::Min, Combine::Multiply).at(tenths(6, 0, 0)).rotated(askew()),
        ruled(Combine::GeometricMean, Combine::Min).with_layers(Layers::new(6, 0x8000_0003)),
        hidden,
    ];
    let mut balloon = Body::dynamic(Collider::new(cube()).with_density(lit!(80)))
        .at(tenths(0, 100, 100))
        .with_gravity_scale(R::ZERO)
        .with_angular_velocity(tenths(0, 0, 20))
        .with_damping(lit!(0.125), lit!(0.0625))
        .with_locks(Locks::PLANE_XY)
        .with_ccd(true)
        .with_tag(0x0123_4567_89ab_cdef);
    balloon.drops_through = true;
    world.add_with(balloon, &more)?;
    world.remove_collider(BALLOON.collider(2))?;
    world.add_collider(BALLOON, more[1].clone())?;

    let mut lift = Body::kinematic(cube()).at(tenths(-50, 20, 0)).with_velocity(tenths(0, 1, 0));
    lift.mass = stated_mass();
    world.add(lift)?;
    let sensor = Collider::new(Shape::sphere(R::TWO)).as_sensor();
    world.add(Body::stationary(sensor).at(tenths(0, 100, 100)))?;
    let mut disabled = Body::dynamic(cube()).with_mass(lit!(3)).with_velocity(tenths(10, -20, 30));
    // A float has two zeros, which hash apart.
    (disabled.enabled, disabled.pose.position.x) = (false, -R::ZERO);
    world.add(disabled)?;

    let capsule = Body::kinematic(Shape::capsule(lit!(0.5), lit!(0.3)));
    let controls = Character::default()
        .walking(tenths(5, 0, 2))
        .with_max_slope(lit!(0.7))
        .with_step_height(lit!(0.25))
        .with_snap_distance(lit!(0.2))
        .with_push_force(lit!(600));
    world.add_character(capsule.clone().at(tenths(-200, 9, 100)), controls)?;
    world.add_character(capsule.at(tenths(-200, 590, 200)), Character::default())?;
    world.set_excluded([ROCK, TOP], true)
}
