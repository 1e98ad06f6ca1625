//! Changing and pushing one body, and reading the motion of many.

use std::mem::MaybeUninit;

use instep_interface::{BodyEdit, MOTION_LENGTH, Push};

use super::body::{BodyKind, Locks, Mass};
use super::handles::WorldId;
use super::ids::BodyId;
use crate::convert::{Flag, ToRust};
use crate::math::{Fixed, Pose, Quat, Vec3};
use crate::pointers::{input, output};
use crate::status::{Result, Status};

fn edit(world: WorldId, body: BodyId, edit: Result<BodyEdit>) -> Status {
    world.change(|world| Ok(world.edit_body(body.to_rust()?, &edit?)?))
}

fn push(world: WorldId, body: BodyId, push: Push) -> Status {
    world.change(|world| Ok(world.push_body(body.to_rust()?, &push)?))
}

/// Puts a body somewhere at once, meeting nothing on the way. Like each change below, it wakes it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_pose(world: WorldId, body: BodyId, pose: Pose) -> Status {
    edit(world, body, pose.to_rust().map(BodyEdit::Pose))
}

/// Has the next step carry a kinematic body there, pushing what is in the way.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_move_to(world: WorldId, body: BodyId, pose: Pose) -> Status {
    edit(world, body, pose.to_rust().map(BodyEdit::MoveTo))
}

/// Sets the velocity of its centre of mass, in m/s.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_velocity(world: WorldId, body: BodyId, velocity: Vec3) -> Status {
    edit(world, body, velocity.to_rust().map(BodyEdit::Velocity))
}

/// Sets its spin about world axes, in rad/s.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_angular_velocity(
    world: WorldId,
    body: BodyId,
    spin: Vec3,
) -> Status {
    edit(world, body, spin.to_rust().map(BodyEdit::AngularVelocity))
}

/// Sets what moves it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_kind(
    world: WorldId,
    body: BodyId,
    kind: MaybeUninit<BodyKind>,
) -> Status {
    edit(world, body, kind.to_rust().map(BodyEdit::Kind))
}

/// Sets where its mass comes from.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_mass(
    world: WorldId,
    body: BodyId,
    mass: Option<&Mass>,
) -> Status {
    edit(world, body, given!(mass).and_then(Mass::to_rust).map(BodyEdit::Mass))
}

/// Sets the rates at which its velocity and its spin decay, per second.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_damping(
    world: WorldId,
    body: BodyId,
    linear: Fixed,
    angular: Fixed,
) -> Status {
    edit(world, body, Ok(BodyEdit::Damping(linear.number(), angular.number())))
}

/// Sets the multiple of gravity that it feels.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_gravity_scale(
    world: WorldId,
    body: BodyId,
    scale: Fixed,
) -> Status {
    edit(world, body, scale.to_rust().map(BodyEdit::GravityScale))
}

/// Sets its locks, and stops any motion on those axes.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_locks(world: WorldId, body: BodyId, locks: Locks) -> Status {
    edit(world, body, locks.to_rust().map(BodyEdit::Locks))
}

/// Sets whether it is swept as closely as a bullet needs.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_ccd(world: WorldId, body: BodyId, ccd: Flag) -> Status {
    edit(world, body, ccd.to_rust().map(BodyEdit::Ccd))
}

/// Sets whether one-way platforms let it fall through.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_drops_through(
    world: WorldId,
    body: BodyId,
    drops: Flag,
) -> Status {
    edit(world, body, drops.to_rust().map(BodyEdit::DropsThrough))
}

/// Sets whether it stays awake however still it is.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_never_sleep(world: WorldId, body: BodyId, never: Flag) -> Status {
    edit(world, body, never.to_rust().map(BodyEdit::NeverSleep))
}

/// Sets whether it takes part in the simulation.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_enabled(world: WorldId, body: BodyId, enabled: Flag) -> Status {
    edit(world, body, enabled.to_rust().map(BodyEdit::Enabled))
}

/// Sets its tag. This alone does not wake it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_tag(world: WorldId, body: BodyId, tag: u64) -> Status {
    edit(world, body, Ok(BodyEdit::Tag(tag)))
}

/// Wakes it and its island.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_wake(world: WorldId, body: BodyId) -> Status {
    edit(world, body, Ok(BodyEdit::Wake))
}

/// Pushes a dynamic body on its centre of mass through the next step, in newtons and world axes.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_force(world: WorldId, body: BodyId, force: Vec3) -> Status {
    push(world, body, Push::Force(force.vector()))
}

/// Pushes it on a point in the world through the next step, in newtons.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_force_at(
    world: WorldId,
    body: BodyId,
    force: Vec3,
    point: Vec3,
) -> Status {
    push(world, body, Push::ForceAt(force.vector(), point.vector()))
}

/// Turns it through the next step, in newton metres.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_torque(world: WorldId, body: BodyId, torque: Vec3) -> Status {
    push(world, body, Push::Torque(torque.vector()))
}

/// Strikes it on its centre of mass at once, in newton seconds.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_impulse(world: WorldId, body: BodyId, impulse: Vec3) -> Status {
    push(world, body, Push::Impulse(impulse.vector()))
}

/// Strikes it on a point in the world at once, in newton seconds.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_impulse_at(
    world: WorldId,
    body: BodyId,
    impulse: Vec3,
    point: Vec3,
) -> Status {
    push(world, body, Push::ImpulseAt(impulse.vector(), point.vector()))
}

/// Spins it at once, in newton metre seconds.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_apply_angular_impulse(
    world: WorldId,
    body: BodyId,
    impulse: Vec3,
) -> Status {
    push(world, body, Push::AngularImpulse(impulse.vector()))
}

/// A point in floats, for drawing. Never feed one back into a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Float3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A quaternion in floats, for drawing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Float4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A pose in floats, for drawing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FloatPose {
    pub position: Float3,
    pub rotation: Float4,
}

impl From<Vec3> for Float3 {
    fn from(point: Vec3) -> Self {
        let [x, y, z] = point.get().to_f32();
        Self { x, y, z }
    }
}

/// Where a body is, and how it moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Motion {
    pub pose: Pose,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
}

impl Motion {
    fn from_bits(row: [u64; MOTION_LENGTH]) -> Self {
        let row = row.map(|bits| Fixed { bits: bits.cast_signed() });
        let vector = |at: usize| Vec3 { x: row[at], y: row[at + 1], z: row[at + 2] };
        let rotation = Quat { x: row[3], y: row[4], z: row[5], w: row[6] };
        let pose = Pose { position: vector(0), rotation };
        Self { pose, velocity: vector(7), angular_velocity: vector(10) }
    }
}

/// # Safety
/// As for [`input`].
unsafe fn read<T>(
    world: WorldId,
    bodies: *const BodyId,
    outputs: *mut T,
    count: usize,
    part: impl Fn(Motion) -> T,
) -> Status {
    world.read(|view| {
        // SAFETY: promised above.
        let (bodies, outputs) = unsafe { (input(bodies, count)?, output(outputs, count)?) };
        let mut rows = vec![[0; MOTION_LENGTH]; count];
        view.read_motion_bits(&bodies.to_rust()?, &mut rows)?;
        outputs
            .iter_mut()
            .zip(rows)
            .for_each(|(output, row)| *output = part(Motion::from_bits(row)));
        Ok(())
    })
}

/// Writes the pose of each of `count` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_read_poses(
    world: WorldId,
    bodies: *const BodyId,
    poses: *mut Pose,
    count: usize,
) -> Status {
    // SAFETY: the caller's arrays.
    unsafe { read(world, bodies, poses, count, |motion| motion.pose) }
}

/// Writes the pose and the velocities of each of `count` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_read_motions(
    world: WorldId,
    bodies: *const BodyId,
    motions: *mut Motion,
    count: usize,
) -> Status {
    // SAFETY: the caller's arrays.
    unsafe { read(world, bodies, motions, count, |motion| motion) }
}

/// Writes the pose of each of `count` bodies in floats, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_read_float_poses(
    world: WorldId,
    bodies: *const BodyId,
    poses: *mut FloatPose,
    count: usize,
) -> Status {
    let in_floats = |Motion { pose, .. }| {
        let [x, y, z, w] = pose.rotation.get().to_f32();
        FloatPose { position: pose.position.into(), rotation: Float4 { x, y, z, w } }
    };
    // SAFETY: the caller's arrays.
    unsafe { read(world, bodies, poses, count, in_floats) }
}
