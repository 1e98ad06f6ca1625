//! Steps 0 to 23, which release 1c53860 recorded: rigid bodies, joints and characters.

use instep::math::{Aabb, Pose, Vec3, lit};
use instep::shapes::{Geometry, Shape};
use instep::{
    Body, BodyId, BodyKind, Character, Collider, Combine, Error, Freedom, Heap, Joint, JointId,
    JointKind, Layers, Locks, Mass, Mount, Scalar, Snapshot, Spring, Target, World,
};

use crate::gallery::{BALLOON, LIFT, PLANE, ROCK, ROOF, WALKER, askew, cube, stated_mass, tenths};

/// Bodies and a joint that the script adds.
pub(super) const PROBE: BodyId = BodyId::from_bits(32);
pub(super) const RUNNER: BodyId = BodyId::from_bits(33);
const STRAY: BodyId = BodyId::from_bits(34);
const LEASH: JointId = JointId::from_bits(12);

pub(super) fn act<R: Scalar>(
    world: &mut World<R, Heap>,
    start: &Snapshot<R, Heap>,
    step: u64,
) -> Result<(), Error> {
    match step {
        0 => world.remove(ROCK),
        2 => world.restore(start),
        3 => add_objects(world),
        4 => edit_body(world),
        5 => push_body(world),
        6 => edit_colliders_and_joints(world),
        7 => edit_characters_and_rules(world),
        // One of these falls asleep in the last step.
        9..=13 => {
            let floater = Body::dynamic(Shape::sphere(lit!(0.2))).with_gravity_scale(R::ZERO);
            world.add(floater.at(tenths(10 * step as i32, 300, 0))).map(drop)
        }
        23 => cause_every_event(world),
        _ => Ok(()),
    }
}

fn add_objects<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let hull = world.collider(ROCK.collider(0))?.geometry.clone();
    let roof = world.collider(ROOF.collider(0))?.geometry.clone();
    let mut probe = Body::dynamic(hull.clone())
        .with_index(PROBE.index())
        .with_pose(Pose::new(tenths(-300, 200, 0), askew()))
        .with_velocity(tenths(1, 2, 3))
        .with_angular_velocity(tenths(4, 5, 6))
        .with_damping(lit!(0.25), lit!(0.375))
        .with_gravity_scale(lit!(0.125))
        .with_locks(Locks { linear: [false, false, true], angular: [true, false, false] })
        .with_ccd(true)
        .with_mass(lit!(40))
        .with_tag(41);
    probe.drops_through = true;
    world.add_with(probe, &[Collider::new(cube()).at(tenths(9, 0, 0)), hull.into()])?;

    // A mesh that the start of the recording does not have.
    let corners = vec![tenths(0, 0, 0), tenths(0, 0, 9), tenths(9, 2, 0), tenths(9, 0, 9)];
    let mut ramp = Body::stationary(Geometry::mesh(corners, &[[0, 1, 2], [2, 1, 3]])?);
    ramp.enabled = false;
    world.add_with(ramp.at(tenths(-400, 10, 0)), &[roof.into()])?;

    let capsule = Body::kinematic(Shape::capsule(lit!(0.4), lit!(0.2))).at(tenths(-250, 7, 0));
    let controls = Character::default().walking(tenths(0, 0, 9)).with_push_force(lit!(70));
    world.add_character(capsule.with_index(RUNNER.index()), controls)?;
    let stray = Body::dynamic(cube()).with_index(STRAY.index()).with_gravity_scale(R::ZERO);
    world.add(stray.at(tenths(600, 100, 0))).map(drop)
}

fn edit_body<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.set_kind(PROBE, BodyKind::Kinematic)?;
    world.set_kind(PROBE, BodyKind::Dynamic)?;
    world.set_pose(PROBE, Pose::new(tenths(-300, 210, 10), askew().inverse()))?;
    world.move_to(LIFT, Pose::from_position(tenths(-51, 24, 1)))?;
    world.set_locks(PROBE, Locks::NONE)?;
    world.set_velocity(PROBE, tenths(7, 8, 9))?;
    world.set_angular_velocity(PROBE, tenths(-3, 2, -1))?;
    world.set_mass(PROBE, Mass::FromColliders)?;
    world.set_mass(PROBE, stated_mass())?;
    world.set_mass(STRAY, Mass::Total(lit!(5)))?;
    world.set_damping(PROBE, lit!(0.5), lit!(0.75))?;
    world.set_gravity_scale(PROBE, lit!(-0.25))?;
    world.set_ccd(PROBE, false)?;
    world.set_drops_through(PROBE, false)?;
    world.set_enabled(LIFT, false)?;
    world.set_enabled(LIFT, true)?;
    world.set_tag(PROBE, 42)?;
    world.wake(ROCK)
}

/// Each amount is another, so that no two kinds of push can be taken for each other.
fn push_body<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.apply_force(PROBE, tenths(100, 0, 10))?;
    world.apply_force_at(PROBE, tenths(0, 200, 20), tenths(-305, 210, 10))?;
    world.apply_torque(PROBE, tenths(30, 0, 300))?;
    world.apply_impulse(PROBE, tenths(4, 40, 0))?;
    world.apply_impulse_at(PROBE, tenths(0, 5, 50), tenths(-300, 215, 10))?;
    world.apply_angular_impulse(PROBE, tenths(6, 0, 1))?;
    world.apply_acceleration(PROBE, tenths(70, 7, 0))?;
    world.apply_angular_acceleration(PROBE, tenths(0, 80, 8))?;
    world.add_velocity(PROBE, tenths(9, 0, -9))?;
    world.add_angular_velocity(PROBE, tenths(1, -1, 0))
}

fn edit_colliders_and_joints<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    let hull = world.collider(ROCK.collider(0))?.geometry.clone();
    let added = world.add_collider(PROBE, Collider::new(hull).as_sensor().with_tag(5))?;
    world.update_collider(added, |collider| {
        (collider.layers, collider.one_way) = (Layers::new(2, 5), true);
        collider.material.friction_rule = Some(Combine::Multiply);
    })?;
    world.remove_collider(PROBE.collider(1))?;

    let rope = Freedom::FREE.with_limits(R::ZERO, lit!(30));
    let leash = Joint::distance([PLANE, PROBE], [tenths(-300, 0, 0), tenths(-300, 210, 10)], rope);
    world.add_joint(leash.with_index(LEASH.index()).with_tag(6))?;
    let spring = Spring::new(lit!(20), R::HALF, R::ONE);
    let kind =
        JointKind::Distance(rope.with_spring(spring).with_motor(Target::Velocity(R::ONE), R::TWO));
    let frames = [Pose::from_position(tenths(-300, 0, 0)), Pose::from_rotation(askew())];
    world.update_joint(LEASH, |joint| (joint.kind, joint.mount) = (kind, Mount::Local(frames)))?;
    let spare = world.add_joint(Joint::fixed([PROBE, STRAY], Vec3::ZERO))?;
    world.remove_joint(spare)
}

fn edit_characters_and_rules<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.walk(WALKER, tenths(-4, 0, 6))?;
    world.launch(RUNNER, tenths(0, 40, 0))?;
    world.set_excluded([PROBE, STRAY], true)?;
    world.set_excluded([BALLOON, PROBE], true)?;
    world.set_excluded([STRAY, PROBE], false)?;
    world.update_settings(|settings| settings.bounce_speed = lit!(0.875))?;
    world.set_bounds(Aabb::new(tenths(-900, -300, -800), tenths(650, 600, 500)))
}

fn cause_every_event<R: Scalar>(world: &mut World<R, Heap>) -> Result<(), Error> {
    world.set_pose(BALLOON, Pose::from_position(tenths(-100, 2, 100)))?;
    world.set_pose(ROCK, Pose::from_position(tenths(0, 100, 100)))?;
    world.set_velocity(STRAY, tenths(4000, 0, 0))?;
    world.add_joint(Joint::fixed([PLANE, ROCK], Vec3::ZERO).with_break_force(R::ONE)).map(drop)
}
