//! Joints: what one is made from, and what is read of it.

use instep::math::{Real, Vec3};
use instep::{BodyId, JointId, JointRef, Scalar};

use crate::mirror::{Erase, FromGeneric, ToGeneric, unmirrored};
use crate::{Error, Number, Pose, Vector};

mirror! {
    /// Describes a joint. See [`instep::Joint`].
    #[derive(Copy)]
    struct Joint of instep::Joint<R>,
        starting from |this| instep::Joint::fixed(this.bodies, Vec3::ZERO);
    /// The index of its id. By default, the lowest free one.
    index: Option<u32>,
    /// Positions, velocities and forces are of the second against the first.
    bodies: [BodyId; 2],
    /// The motion that it allows, with any limits, springs and motors.
    kind: JointKind,
    /// Where it sits.
    mount: Mount,
    /// It breaks under more than this, in newtons. The default, [`Number::MAX`], means never.
    break_force: Number,
    /// Likewise, in newton metres.
    break_torque: Number,
    /// Whether the two bodies still collide with each other.
    collide: bool,
    /// For the caller's own use. Saved, but not hashed.
    tag: u64,
    /// Gears a hinge, a slider or a distance joint to another, for as long as that one lives.
    coupling: Option<Coupling>,
    /// The twist that it has as its bodies stand now, in radians with whole turns. It is not kept.
    angle: Option<Number>,
}

mirror! {
    /// Holds a joint's position at `ratio × the leader's + offset`. See [`instep::Coupling`].
    #[derive(Copy)]
    struct Coupling of instep::Coupling<R, JointId>,
        starting from |this| instep::Coupling::new(this.leader, R::ZERO, R::ZERO);
    /// A hinge, a slider or a distance joint.
    leader: JointId,
    /// Negative for joints that move in opposite senses.
    ratio: Number,
    /// In metres or radians.
    offset: Number,
    /// Whether the position may also be less, as when a pulley's rope goes slack.
    slack: bool,
}

impl Coupling {
    /// One that is never slack.
    pub const fn new(leader: JointId, ratio: Number, offset: Number) -> Self {
        Self { leader, ratio, offset, slack: false }
    }
}

impl Joint {
    /// An unbreakable joint whose bodies do not collide.
    pub fn new(bodies: [BodyId; 2], kind: JointKind, mount: Mount) -> Self {
        Self { kind, mount, ..instep::Joint::<f64>::fixed(bodies, Vec3::ZERO).erase() }
    }
}

/// Where a joint sits on its two bodies. Its axis is the x axis of its frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mount {
    /// In the world, as the bodies stand when the joint is added.
    World {
        /// The anchor on each body.
        anchors: [Vector; 2],
        /// Of any length but zero.
        axis: Vector,
    },
    /// A frame on each body, relative to its origin.
    Local([Pose; 2]),
}

impl<R: Real> FromGeneric<instep::Mount<R>> for Mount {
    fn from_generic(generic: &instep::Mount<R>) -> Self {
        match generic {
            instep::Mount::World { anchors, axis } => {
                Self::World { anchors: anchors.erase(), axis: axis.erase() }
            }
            instep::Mount::Local(frames) => Self::Local(frames.erase()),
            _ => unmirrored(),
        }
    }
}

impl<R: Real> ToGeneric<instep::Mount<R>> for Mount {
    fn to_generic(&self) -> Result<instep::Mount<R>, Error> {
        Ok(match self {
            Self::World { anchors, axis } => {
                instep::Mount::World { anchors: anchors.to_generic()?, axis: axis.to_generic()? }
            }
            Self::Local(frames) => instep::Mount::Local(frames.to_generic()?),
        })
    }
}

/// The motion that a joint allows. See [`instep::JointKind`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a description is copied, and seldom kept")]
pub enum JointKind {
    /// None.
    Fixed,
    /// Any turn about the anchor.
    Ball {
        /// The most that the two axes may part by, in radians.
        swing: Option<Number>,
        /// The least and the most turn about the axis, in radians.
        twist: Option<[Number; 2]>,
    },
    /// A turn about the axis.
    Hinge(Freedom),
    /// Travel along the axis.
    Slider(Freedom),
    /// Any, with a rule for the distance between the anchors.
    Distance(Freedom),
    /// Travel along x, y and z, and then turns about them.
    General([Freedom; 6]),
}

impl JointKind {
    /// The one axis of a hinge, a slider or a distance joint.
    pub fn freedom_mut(&mut self) -> Option<&mut Freedom> {
        match self {
            Self::Hinge(freedom) | Self::Slider(freedom) | Self::Distance(freedom) => Some(freedom),
            _ => None,
        }
    }
}

impl<R: Real> FromGeneric<instep::JointKind<R>> for JointKind {
    #[inline(never)]
    fn from_generic(generic: &instep::JointKind<R>) -> Self {
        use instep::JointKind as Generic;
        match generic {
            Generic::Fixed => Self::Fixed,
            Generic::Ball { swing, twist } => {
                Self::Ball { swing: swing.erase(), twist: twist.erase() }
            }
            Generic::Hinge(freedom) => Self::Hinge(freedom.erase()),
            Generic::Slider(freedom) => Self::Slider(freedom.erase()),
            Generic::Distance(freedom) => Self::Distance(freedom.erase()),
            Generic::General(freedoms) => Self::General(freedoms.erase()),
            _ => unmirrored(),
        }
    }
}

impl<R: Real> ToGeneric<instep::JointKind<R>> for JointKind {
    #[inline(never)]
    fn to_generic(&self) -> Result<instep::JointKind<R>, Error> {
        use instep::JointKind as Generic;
        Ok(match self {
            Self::Fixed => Generic::Fixed,
            Self::Ball { swing, twist } => {
                Generic::Ball { swing: swing.to_generic()?, twist: twist.to_generic()? }
            }
            Self::Hinge(freedom) => Generic::Hinge(freedom.to_generic()?),
            Self::Slider(freedom) => Generic::Slider(freedom.to_generic()?),
            Self::Distance(freedom) => Generic::Distance(freedom.to_generic()?),
            Self::General(given) => {
                let mut freedoms = [instep::Freedom::FREE; 6];
                for (freedom, given) in freedoms.iter_mut().zip(given) {
                    *freedom = given.to_generic()?;
                }
                Generic::General(freedoms)
            }
        })
    }
}

mirror! {
    /// What governs one axis of a joint, in metres or radians. By default it is free.
    #[derive(Copy)]
    struct Freedom of instep::Freedom<R>, starting from |_| instep::Freedom::FREE;
    /// The least and the greatest position. Equal limits lock the axis.
    limits: Option<[Number; 2]>,
    /// Pulls it toward a position.
    spring: Option<Spring>,
    /// Drives it.
    motor: Option<Motor>,
    /// Viscous friction, in N·s/m or N·m·s/rad.
    damping: Number,
    /// Dry friction, in newtons or newton metres.
    friction: Number,
    /// The inertia of a rotor times the square of its gearing, in kg or kg·m².
    armature: Number,
}

impl Default for Freedom {
    fn default() -> Self {
        instep::Freedom::<f64>::FREE.erase()
    }
}

mirror! {
    /// A spring on one axis. See [`instep::Spring`].
    #[derive(Copy)]
    struct Spring of instep::Spring<R>,
        starting from |_| instep::Spring::new(R::ZERO, R::ZERO, R::ZERO);
    /// The position that it pulls toward.
    rest: Number,
    /// In hertz.
    frequency: Number,
    /// 1 is critical damping.
    damping_ratio: Number,
}

impl Spring {
    /// A spring with these three fields.
    pub const fn new(rest: Number, frequency: Number, damping_ratio: Number) -> Self {
        Self { rest, frequency, damping_ratio }
    }
}

mirror! {
    /// A motor on one axis. See [`instep::Motor`].
    #[derive(Copy)]
    struct Motor of instep::Motor<R>,
        starting from |_| instep::Motor::new(instep::Target::Velocity(R::ZERO), R::ZERO);
    /// What it aims for.
    target: Target,
    /// In newtons or newton metres. [`Number::MAX`] is no limit.
    max_force: Number,
    /// The fastest that it drives to a position, in m/s or rad/s. [`Number::MAX`] is no limit.
    max_speed: Number,
}

impl Motor {
    /// A motor with these two fields, and no limit on its speed.
    pub const fn new(target: Target, max_force: Number) -> Self {
        Self { target, max_force, max_speed: Number::MAX }
    }
}

mirror! {
    /// A proportional-derivative controller. See [`instep::Pd`].
    #[derive(Copy)]
    struct Pd of instep::Pd<R>, starting from |_| instep::Pd::new(R::ZERO, R::ZERO, R::ZERO);
    /// Where the joint should be, in metres or radians.
    position: Number,
    /// How fast it should be moving.
    velocity: Number,
    /// The effort for each unit of error in position.
    stiffness: Number,
    /// The effort for each unit of error in velocity.
    damping: Number,
    /// An effort that is added.
    feed_forward: Number,
}

impl Pd {
    /// Holds a position with these gains.
    pub const fn new(position: Number, stiffness: Number, damping: Number) -> Self {
        Self { position, velocity: Number::ZERO, stiffness, damping, feed_forward: Number::ZERO }
    }
}

/// What a motor aims for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// In m/s or rad/s.
    Velocity(Number),
    /// In metres or radians.
    Position(Number),
    /// In newtons or newton metres.
    Effort(Number),
    /// The effort of a controller.
    Pd(Pd),
}

impl<R: Real> FromGeneric<instep::Target<R>> for Target {
    fn from_generic(generic: &instep::Target<R>) -> Self {
        match generic {
            instep::Target::Velocity(velocity) => Self::Velocity(velocity.erase()),
            instep::Target::Position(position) => Self::Position(position.erase()),
            instep::Target::Effort(effort) => Self::Effort(effort.erase()),
            instep::Target::Pd(controller) => Self::Pd(controller.erase()),
            _ => unmirrored(),
        }
    }
}

impl<R: Real> ToGeneric<instep::Target<R>> for Target {
    fn to_generic(&self) -> Result<instep::Target<R>, Error> {
        match self {
            Self::Velocity(velocity) => velocity.to_generic().map(instep::Target::Velocity),
            Self::Position(position) => position.to_generic().map(instep::Target::Position),
            Self::Effort(effort) => effort.to_generic().map(instep::Target::Effort),
            Self::Pd(controller) => controller.to_generic().map(instep::Target::Pd),
        }
    }
}

/// A joint as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// Its id.
    pub id: JointId,
    /// What it is, with its frames on the bodies. [`World::set_joint`](crate::World::set_joint)
    /// takes this back.
    pub definition: Joint,
    /// A slider's travel or a distance joint's length, in metres. For every other kind, the twist
    /// about its axis in radians, with whole turns.
    pub position: Number,
    /// The rate of that position.
    pub speed: Number,
    /// The mean force or torque of its motor in the last step.
    pub effort: Number,
    /// On the second body in the last step, in newtons and world axes.
    pub force: Vector,
    /// Likewise about the second body's anchor, in newton metres.
    pub torque: Vector,
}

impl<R: Scalar> FromGeneric<JointRef<'_, R>> for JointState {
    #[inline(never)]
    fn from_generic(joint: &JointRef<'_, R>) -> Self {
        Self {
            id: joint.id(),
            definition: joint.definition().erase(),
            position: joint.position().erase(),
            speed: joint.speed().erase(),
            effort: joint.effort().erase(),
            force: joint.force().erase(),
            torque: joint.torque().erase(),
        }
    }
}
