//! A world with every kind of object, in which every field is somewhere not its default.
//!
//! The script counts on the ids here, and on the bodies below 40 and the joints below 13 that are
//! unused. Give a new object an index of its own, after the last.

mod bodies;
mod characters;
mod joints;
mod soft;
mod terrain;
mod vehicles;

use instep::math::{Aabb, Quat, Real, Vec3, lit};
use instep::shapes::{MassProperties, Shape};
use instep::{BodyId, Error, Heap, JointId, Mass, Scalar, World};

/// A body that the script or a test names.
const fn named(index: u64) -> BodyId {
    BodyId::from_bits(index)
}

/// The ground.
pub const PLANE: BodyId = named(0);
/// A mesh with every kind of edge.
pub const ROOF: BodyId = named(1);
/// The lower of two cubes that sleep on each other.
pub const BOTTOM: BodyId = named(5);
/// The upper one.
pub const TOP: BodyId = named(6);
/// A hull, asleep on the ground.
pub const ROCK: BodyId = named(7);
/// A compound, asleep on the ground.
pub const DUMBBELL: BodyId = named(8);
/// Hangs in a sensor.
pub const BALLOON: BodyId = named(13);
/// Kinematic.
pub const LIFT: BodyId = named(14);
/// A character on the ground.
pub const WALKER: BodyId = named(17);
/// On a hinge, the first joint, that a motor has wound by three turns and holds there.
pub const SERVO: BodyId = named(19);
/// A height field with materials and edited heights.
pub const MEADOW: BodyId = named(40);
/// Floats on the pond, and never sleeps.
pub const RAFT: BodyId = named(41);
/// A character on the raft.
pub const SAILOR: BodyId = named(42);
/// A character under a ceiling that is too low.
pub const MINER: BodyId = named(43);
/// A vehicle that drives in a circle.
pub const CAR: BodyId = named(45);
/// A rope between the world and the lift.
pub const ROPE: BodyId = named(46);
/// Cloth that has torn.
pub const FLAG: BodyId = named(47);
/// Closed cloth under pressure.
pub const BALL: BodyId = named(48);
/// A soft solid with a skin.
pub const JELLY: BodyId = named(49);
/// The first of the bodies that the geared joints hold.
const COG: BodyId = named(50);
/// A hinge that follows a later one.
pub const GEAR: JointId = JointId::from_bits(13);
/// The number of a volume of water.
pub const POND: u32 = 3;

/// A vector in tenths of a metre.
pub fn tenths<R: Real>(x: i32, y: i32, z: i32) -> Vec3<R> {
    Vec3::new(x, y, z).map(|tenths| R::from_int(tenths) / lit!(10))
}

/// A rotation about no axis of the world, which takes no trigonometry to make.
pub fn askew<R: Real>() -> Quat<R> {
    Quat::new(R::HALF, R::HALF, -R::HALF, R::HALF)
}

/// A cube of half a metre.
pub fn cube<R: Real>() -> Shape<'static, R> {
    Shape::cuboid(Vec3::splat(lit!(0.25)))
}

/// A mass that states everything.
pub fn stated_mass<R: Real>() -> Mass<R> {
    let (centre, radii) = (tenths(1, 0, -1), tenths(2, 3, 3));
    Mass::Explicit(MassProperties { mass: lit!(12), centre, axes: askew(), radii })
}

/// The gallery after three seconds, when much of it sleeps and its hinges have made whole turns.
pub fn gallery<R: Scalar>() -> Result<World<R, Heap>, Error> {
    let mut world = World::new();
    world.update_settings(|settings| {
        (settings.gravity, settings.rate, settings.substeps) = (tenths(0, -95, 0), 50, 5);
        (settings.bounce_speed, settings.sleep_speed) = (lit!(0.75), lit!(0.06));
        (settings.sleep_time, settings.max_substeps) = (lit!(0.25), 20);
    })?;
    world.set_bounds(Aabb::new(tenths(-900, -300, -800), tenths(700, 600, 500)))?;
    world.set_collision_events(true)?;
    bodies::add(&mut world)?;
    joints::add(&mut world)?;
    terrain::add(&mut world)?;
    characters::add(&mut world)?;
    vehicles::add(&mut world)?;
    soft::add(&mut world)?;
    (0..150).try_for_each(|_| world.step())?;
    Ok(world)
}
