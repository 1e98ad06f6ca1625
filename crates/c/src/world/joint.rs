//! Joints: what one is made from, and what is read of it.

use std::mem::MaybeUninit;

use instep_interface as rust;

use super::freedom::{Freedom, Freedoms, Motor};
use super::handles::WorldId;
use super::ids::{BodyId, JointId};
use super::numbers::NONE;
use crate::convert::{Flag, FromRust, ToC, ToRust, check_reserved};
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::List;
use crate::status::{Code, Refusal, Result, Status};

/// The motion that a joint allows.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum JointKind {
    /// None.
    Fixed,
    /// Any turn about the anchor, within `swing_limit`. `freedom` may have only limits, for its twist.
    Ball,
    /// A turn about the axis, as `freedom` says.
    Hinge,
    /// Travel along the axis, as `freedom` says.
    Slider,
    /// Any, with `freedom` as the rule for the distance between the anchors. It holds nothing by default:
    /// equal limits make a rod, and limits from zero a rope.
    Distance,
    /// What `freedoms` says.
    General,
}

choices!(JointKind: Fixed, Ball, Hinge, Slider, Distance, General);

/// Describes a joint. Positions, velocities and forces are of the second body against the first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct JointDef {
    pub kind: MaybeUninit<JointKind>,
    /// Chooses its id, as a body's does.
    pub index: u32,
    pub body_a: BodyId,
    pub body_b: BodyId,
    /// Where it sits on each body, in the world as they stand now. Only a distance joint's two differ.
    pub anchor_a: Vec3,
    pub anchor_b: Vec3,
    /// In the world, of any length but zero.
    pub axis: Vec3,
    /// Whether the two frames place it instead. They do in a definition that is read.
    pub has_frames: Flag,
    /// Whether the two bodies still collide with each other.
    pub collide: Flag,
    /// Whether its position may also be less than its leader asks, as when a pulley's rope goes slack.
    pub slack: Flag,
    /// On each body, relative to its origin. The joint's axis is their X.
    pub frame_a: Pose,
    pub frame_b: Pose,
    pub freedom: Freedom,
    pub freedoms: Freedoms,
    /// The most that a ball joint's two axes may part by, in radians; or `INSTEP_FIXED_NONE`.
    pub swing_limit: Fixed,
    /// It breaks under more than this, in newtons. `INSTEP_FIXED_MAX` means never.
    pub break_force: Fixed,
    /// It breaks under more than this, in newton metres.
    pub break_torque: Fixed,
    /// Unless it is zero, this joint's position is held at `ratio * the leader's + offset`.
    pub leader: JointId,
    pub ratio: Fixed,
    pub offset: Fixed,
    /// The twist that it has as its bodies stand now, with whole turns; or `INSTEP_FIXED_NONE`.
    pub angle: Fixed,
    /// For your own use. It is saved, but not hashed.
    pub tag: u64,
    pub reserved: [u64; 8],
}

impl JointDef {
    fn motion(&self) -> Result<rust::JointKind> {
        let freedom: rust::Freedom = self.freedom.to_rust()?;
        Ok(match JointKind::checked(&self.kind)? {
            JointKind::Fixed => rust::JointKind::Fixed,
            JointKind::Ball => {
                let mut twist = rust::Freedom::default();
                twist.limits = freedom.limits;
                if twist != freedom {
                    let message =
                        "a ball joint has no motor, spring or friction: use a general one";
                    return Err(Refusal::new(Code::WrongJointKind, message));
                }
                rust::JointKind::Ball { swing: self.swing_limit.to_rust()?, twist: freedom.limits }
            }
            JointKind::Hinge => rust::JointKind::Hinge(freedom),
            JointKind::Slider => rust::JointKind::Slider(freedom),
            JointKind::Distance => rust::JointKind::Distance(freedom),
            JointKind::General => rust::JointKind::General(self.freedoms.to_rust()?),
        })
    }
}

impl ToRust<rust::Joint> for JointDef {
    fn to_rust(&self) -> Result<rust::Joint> {
        check_reserved(&self.reserved)?;
        let anchors = [self.anchor_a.vector(), self.anchor_b.vector()];
        let mount = match self.has_frames.is_set() {
            true => rust::Mount::Local([self.frame_a.pose(), self.frame_b.pose()]),
            false => rust::Mount::World { anchors, axis: self.axis.vector() },
        };
        let bodies = [self.body_a.to_rust()?, self.body_b.to_rust()?];
        let mut joint = rust::Joint::new(bodies, self.motion()?, mount);
        assign!(joint, self; index, collide, break_force, break_torque, angle, tag);
        joint.coupling = self.leader.optional().map(|leader| {
            let mut coupling =
                rust::Coupling::new(leader, self.ratio.number(), self.offset.number());
            coupling.slack = self.slack.is_set();
            coupling
        });
        Ok(joint)
    }
}

impl FromRust<rust::Joint> for JointDef {
    fn from_rust(joint: &rust::Joint) -> Self {
        let free = rust::Freedom::default();
        let (mut freedom, mut freedoms, mut swing_limit) = (free, [free; 6], NONE);
        let kind = match joint.kind {
            rust::JointKind::Ball { swing, twist } => {
                (swing_limit, freedom.limits) = (swing.to_c(), twist);
                JointKind::Ball
            }
            rust::JointKind::Hinge(_) => JointKind::Hinge,
            rust::JointKind::Slider(_) => JointKind::Slider,
            rust::JointKind::Distance(_) => JointKind::Distance,
            rust::JointKind::General(six) => {
                freedoms = six;
                JointKind::General
            }
            _ => JointKind::Fixed,
        };
        let freedom = { joint.kind }.freedom_mut().map_or(freedom, |only| *only);
        let frames = match joint.mount {
            rust::Mount::Local(frames) => Some(frames),
            _ => None,
        };
        let [frame_a, frame_b] = frames.unwrap_or([rust::Pose::IDENTITY; 2]);
        let coupling = joint.coupling;
        fields!(Self, joint; index, collide, break_force, break_torque, angle, tag;
            kind: MaybeUninit::new(kind),
            body_a: joint.bodies[0].to_c(),
            body_b: joint.bodies[1].to_c(),
            anchor_a: Vec3::default(),
            anchor_b: Vec3::default(),
            axis: instep_math::Vec3::X.into(),
            has_frames: frames.is_some().to_c(),
            frame_a: frame_a.to_c(),
            frame_b: frame_b.to_c(),
            freedom: freedom.to_c(),
            freedoms: freedoms.to_c(),
            swing_limit: swing_limit,
            leader: coupling.map_or_else(JointId::default, |coupling| coupling.leader.to_c()),
            ratio: coupling.map_or(rust::Number::ONE, |coupling| coupling.ratio).to_c(),
            offset: coupling.map_or(rust::Number::ZERO, |coupling| coupling.offset).to_c(),
            slack: coupling.is_some_and(|coupling| coupling.slack).to_c())
    }
}

/// An unbreakable joint at a point in the world, with X as its axis. Its freedoms are all free.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_joint(
    kind: MaybeUninit<JointKind>,
    body_a: BodyId,
    body_b: BodyId,
    anchor: Vec3,
) -> JointDef {
    let mount = rust::Mount::World { anchors: [anchor.vector(); 2], axis: anchor.vector() };
    let any = rust::Joint::new([rust::BodyId::from_bits(0); 2], rust::JointKind::Fixed, mount);
    JointDef { kind, body_a, body_b, anchor_a: anchor, anchor_b: anchor, ..any.to_c() }
}

/// A joint as it is now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct JointState {
    /// A slider's travel or a distance joint's length, in metres. For every other kind, the twist about
    /// its axis in radians, with whole turns.
    pub position: Fixed,
    /// The rate of that.
    pub speed: Fixed,
    /// The mean force or torque of its motor in the last step.
    pub effort: Fixed,
    /// On the second body in the last step, in newtons and world axes.
    pub force: Vec3,
    /// On the second body about its anchor in the last step, in newton metres.
    pub torque: Vec3,
    pub reserved: [u64; 4],
}

mirror!(JointState of rust::JointState; position, speed, effort, force, torque);

/// Adds a joint.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_create(
    world: WorldId,
    def: Option<&JointDef>,
    joint: Option<&mut JointId>,
) -> Status {
    world.add(given!(joint), |world| Ok(world.add_joint(&given!(def)?.to_rust()?)?))
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_destroy(world: WorldId, joint: JointId) -> Status {
    world.change(|world| Ok(world.remove_joint(joint.to_rust()?)?))
}

/// Whether an id names a joint that is in the world now. One that has broken is not.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_exists(
    world: WorldId,
    joint: JointId,
    exists: Option<&mut Flag>,
) -> Status {
    world.get(given!(exists), |view| Ok(joint.optional().is_some_and(|id| view.joint(id).is_ok())))
}

/// Reads how a joint stands, and what it bears.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_get_state(
    world: WorldId,
    joint: JointId,
    state: Option<&mut JointState>,
) -> Status {
    world.get(given!(state), |view| Ok(view.joint(joint.to_rust()?)?))
}

/// Reads what a joint is.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_get_def(
    world: WorldId,
    joint: JointId,
    def: Option<&mut JointDef>,
) -> Status {
    world.get(given!(def), |view| Ok(view.joint(joint.to_rust()?)?.definition))
}

/// Replaces all about a joint but its index and its bodies. It keeps its impulses.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_set_def(
    world: WorldId,
    joint: JointId,
    def: Option<&JointDef>,
) -> Status {
    world.change(|world| Ok(world.set_joint(joint.to_rust()?, &given!(def)?.to_rust()?)?))
}

/// Replaces the motor of a hinge, a slider or a distance joint.
#[unsafe(no_mangle)]
pub extern "C" fn instep_joint_set_motor(
    world: WorldId,
    joint: JointId,
    motor: Option<&Motor>,
) -> Status {
    world.change(|world| Ok(world.set_motor(joint.to_rust()?, given!(motor)?.to_rust()?)?))
}

/// Lists every joint, in order of index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_joints(
    world: WorldId,
    joints: *mut JointId,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(joints, capacity, count) }, |view| Ok(view.joint_ids()))
}
