//! Steps 24 to 39: the changes that came with format 2.

use instep::math::{Aabb, Pose, Vec3, lit};
use instep::shapes::Shape;
use instep::{
    Blast, Body, BodyId, Coupling, Error, Falloff, Freedom, Heap, Joint, JointId, JointKind,
    Layers, Material, Pd, Scalar, SoftBody, SoftShape, Target, Vehicle, Water, Wheel, World,
};

use super::rigid::{PROBE, RUNNER};
use crate::gallery::{
    BALLOON, CAR, DUMBBELL, FLAG, GEAR, LIFT, MEADOW, PLANE, POND, ROCK, ROPE, SAILOR, askew, cube,
    tenths,
};

/// Bodies and a joint that these steps add.
const CART: BodyId = BodyId::from_bits(53);
const CRANK: BodyId = BodyId::from_bits(54);
const RIBBON: BodyId = BodyId::from_bits(55);
const SLEEPER: BodyId = BodyId::from_bits(56);
const RISER: BodyId = BodyId::from_bits(57);
const AXLE: JointId = JointId::from_bits(16);

pub(super) fn act<R: Scalar>(world: &mut World<R, Heap>, step: u64) -> Result<(), Error> {
    match step {
        24 => switch_sleep_off_and_on(world).and_then(|()| add_objects(world)),
        // It falls asleep in one of the last two steps.
        26 => {
            let floater = Body::dynamic(Shape::sphere(lit!(0.2))).with_gravity_scale(R::ZERO);
            world.add(floater.with_index(SLEEPER.index()).at(tenths(0, 300, 50))).map(drop)
        }
        27 => edit_terrain_and_water(world),
        28 => edit_vehicles(world),
        29 => edit_soft_bodies(world),
        30 => edit_bodies_and_joints(world),
        31 => set_off_blasts(world),
        32 => world.set_collision_events(false),
        33 => world.set_collision_events(true),
        38 => prepare_events(world),
        39 => cause_every_event(world),
        _ => Ok(()),
    }
}

/// This comes first, so that all that it wakes has time to fall asleep again.
fn switch_sleep_off_and_on<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.update_settings(|settings| (settings.sleep, settings.max_substeps) = (false, 40))?;
    world.update_settings(|settings| settings.sleep = true)
}

fn add_objects<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let cart = Body::dynamic(Shape::cuboid(tenths(5, 1, 8))).with_never_sleep(true);
    world.add(cart.with_index(CART.index()).at(tenths(320, 17, -270)))?;
    let vehicle = Vehicle::default().with_engine_torque(lit!(300));
    world.add_vehicle(CART, vehicle, &Wheel::four(tenths(6, -2, 7), lit!(0.25)))?;
    world.add_vehicle(PROBE, Vehicle::default(), &[Wheel::new(tenths(0, -9, 0), R::HALF)])?;

    let anchor = tenths(-30, 50, 300);
    world.add(Body::dynamic(cube()).with_index(CRANK.index()).at(anchor))?;
    let freedom = Freedom::FREE.with_motor(Target::Effort(lit!(-1.5)), lit!(9));
    let hinge = Joint::hinge([PLANE, CRANK], anchor, Vec3::X, freedom.with_armature(lit!(0.125)));
    world.add_joint(hinge.with_index(AXLE.index()).with_angle(lit!(8)))?;

    // A rest shape that the start of the recording does not have.
    let shape = SoftShape::rope(Vec3::ZERO, tenths(9, 0, 0), 3)?;
    let ribbon = SoftBody::new(lit!(0.25))
        .with_index(RIBBON.index())
        .at(tenths(200, 80, 200))
        .rotated(askew())
        .with_velocity(tenths(3, 20, -1))
        .with_damping(lit!(0.625))
        .with_stretch_stiffness(lit!(50))
        .with_layers(Layers::new(9, 11));
    world.add_soft(&shape, ribbon).map(drop)
}

fn edit_terrain_and_water<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let id = MEADOW.collider(0);
    let materials = [lit!(0.125), lit!(0.625), lit!(1.5)];
    world.set_materials(id, &materials.map(|each| Material::default().with_friction(each)))?;
    world.set_part_materials(id, 5, &[3, 0, 2])?;
    world.set_heights(id, [1, 5], 3, &[lit!(0.25), lit!(-0.125), lit!(0.625)])?;

    let puddle = Water::new(Aabb::new(tenths(440, 0, 400), tenths(460, 2, 410)));
    world.set_water(8, puddle.with_density(lit!(900)))?;
    world.set_water(9, puddle)?;
    world.remove_water(9)?;
    let pond = world.water(POND)?.with_current(tenths(-3, 0, 1));
    world.set_water(POND, pond)
}

fn edit_vehicles<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.drive(CAR, lit!(0.875), lit!(0.125), lit!(0.25))?;
    world.update_vehicle(CART, |cart| (cart.throttle, cart.top_speed) = (-R::HALF, lit!(3)))?;
    world.update_wheel(CART, 2, |wheel| (wheel.drive, wheel.steering) = (R::TWO, lit!(-0.25)))?;
    world.remove_vehicle(PROBE)
}

fn edit_soft_bodies<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.update_soft(RIBBON, |ribbon| ribbon.tear_strain = Some(lit!(1.5)))?;
    world.set_soft_layers(RIBBON, Layers::new(12, 13))?;
    world.set_particle(ROPE, 2, tenths(-62, 17, 1), tenths(1, 4, -2))?;
    world.pin_at(ROPE, 4, Some(LIFT), tenths(-4, -1, 0))?;
    world.pin_at(FLAG, 0, None, tenths(200, 29, 100))?;
    world.release(FLAG, 1)
}

fn edit_bodies_and_joints<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.set_never_sleep(PROBE, true)?;
    world.set_never_sleep(CART, false)?;
    world.set_character_height(RUNNER, lit!(0.875))?;
    world.update_character(RUNNER, |runner| {
        (runner.grip, runner.crush_force) = (R::TWO, lit!(500))
    })?;

    let pd = Pd::new(lit!(7), lit!(30), lit!(4)).with_velocity(R::HALF).with_feed_forward(R::ONE);
    let freedom = Freedom::FREE.with_motor(Target::Pd(pd), lit!(25)).with_friction(lit!(0.375));
    world.update_joint(AXLE, |joint| {
        joint.kind = JointKind::Hinge(freedom);
        joint.coupling = Some(Coupling::pulley(GEAR, lit!(0.25), lit!(40)));
    })
}

/// Each is beside the probe, and too far from all else.
fn set_off_blasts<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let blast = |x, impulse| Blast::new(tenths(x, 200, 0), lit!(8), impulse);
    world.apply_blast(blast(-320, lit!(3)).with_falloff(Falloff::Constant))?;
    world.apply_blast(blast(-280, lit!(-4)).with_falloff(Falloff::Linear))?;
    world.apply_blast(blast(-270, lit!(5)).with_falloff(Falloff::Quadratic).on_layers(3))
}

/// The rock lies on the ground for a step, and the balloon is in the sensor.
fn prepare_events<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.set_pose(BALLOON, Pose::from_position(tenths(0, 100, 100)))?;
    world.set_pose(ROCK, Pose::from_position(tenths(30, 0, 0)))?;
    // It comes up through the one-way triangle.
    let riser = Body::dynamic(Shape::sphere(lit!(0.2))).with_velocity(tenths(0, 20, 0));
    world.add(riser.with_index(RISER.index()).at(tenths(-93, 8, -107))).map(drop)
}

/// Also leaves a body that was led to its place, and a character that skids.
fn cause_every_event<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.set_pose(BALLOON, Pose::from_position(tenths(-100, 2, 100)))?;
    world.set_pose(ROCK, Pose::from_position(tenths(0, 100, 100)))?;
    world.set_velocity(ROCK, Vec3::ZERO)?;
    world.add_joint(Joint::fixed([PLANE, ROCK], Vec3::ZERO).with_break_force(R::ONE))?;
    world.wake(DUMBBELL)?;
    let stray = Body::dynamic(Shape::sphere(lit!(0.2))).with_velocity(tenths(4000, 0, 0));
    world.add(stray.at(tenths(600, 200, 0)))?;
    // A corner of the meadow, so that a contact names a part.
    world.add(Body::dynamic(cube()).at(tenths(305, 12, -295)))?;
    world.set_particle(RIBBON, 1, tenths(200, 150, 200), Vec3::ZERO)?;
    world.move_to(LIFT, Pose::from_position(tenths(-51, 25, 1)))?;
    world.launch(SAILOR, tenths(12, 0, -5))
}
