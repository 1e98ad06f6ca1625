//! `[[joint]]` tables.

use instep::{BodyId, Freedom, Heap, Joint, JointId, JointKind, Mount, Scalar, Spring, World};
use instep_math::{Pose, Real, Vec3};
use serde::Deserialize;

use super::coupling::{self, GearSpec, PulleySpec, RackSpec, Tie};
use super::drive::{DriveSpec, MotorSpec};
use super::location::{Fault, Within};
use super::names::{Label, Names};
use crate::value::{Amount, Direction, Limits, Number, Rotation, Tuple, Vector, Whole, set};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a joint's table")]
pub(super) struct JointSpec {
    pub(super) id: Option<Whole>,
    pub(super) name: Option<String>,
    kind: Kind,
    pub(super) bodies: Tuple<Label, 2>,
    anchor: Vector,
    second_anchor: Option<Vector>,
    axis: Option<Direction>,
    rotation: Option<Rotation>,
    angle: Option<Number>,
    limits: Option<Limits>,
    spring: Option<SpringSpec>,
    motor: Option<Box<MotorSpec>>,
    damping: Option<Amount>,
    friction: Option<Amount>,
    armature: Option<Amount>,
    gear: Option<Box<GearSpec>>,
    rack: Option<Box<RackSpec>>,
    pulley: Option<Box<PulleySpec>>,
    swing: Option<Number>,
    twist: Option<Limits>,
    linear: Option<Box<AxesSpec>>,
    angular: Option<Box<AxesSpec>>,
    break_force: Option<Number>,
    break_torque: Option<Number>,
    #[serde(default)]
    collide: bool,
    #[serde(default)]
    tag: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Fixed,
    Ball,
    Hinge,
    Slider,
    Distance,
    General,
}

/// Three axes of a general joint. One that is left out is locked, and an empty one is free.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of the axes x, y and z")]
struct AxesSpec {
    x: Option<FreedomSpec>,
    y: Option<FreedomSpec>,
    z: Option<FreedomSpec>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of what acts on an axis")]
struct FreedomSpec {
    limits: Option<Limits>,
    spring: Option<SpringSpec>,
    motor: Option<MotorSpec>,
    damping: Option<Amount>,
    friction: Option<Amount>,
    armature: Option<Amount>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a frequency")]
pub(super) struct SpringSpec {
    frequency: Number,
    #[serde(default)]
    damping_ratio: Number,
    rest: Option<Number>,
}

impl JointSpec {
    pub(super) fn tie(&self, joints: &Names) -> Result<Option<Tie>, Fault> {
        Tie::find(joints, &self.gear, &self.rack, &self.pulley)
    }

    pub(super) fn leader(&self) -> Option<&Label> {
        coupling::leader(&self.gear, &self.rack, &self.pulley)
    }

    /// Adds it without its coupling. `is_coupled` says whether it leads or follows one.
    #[inline(never)]
    pub(super) fn add_to<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: u32,
        bodies: [BodyId; 2],
        is_coupled: bool,
    ) -> Result<JointId, Fault> {
        self.check_keys()?;
        let anchors: [Vec3<R>; 2] =
            [self.anchor.get(), self.second_anchor.unwrap_or(self.anchor).get()];
        let mount = match self.rotation {
            None => Mount::World { anchors, axis: self.axis.map_or(Vec3::Y, Direction::get) },
            Some(rotation) => {
                let local = |side: usize| -> Result<_, Fault> {
                    let pose = world.body(bodies[side])?.pose();
                    let arm = anchors[side].zip_map(pose.position, R::saturating_sub);
                    // Far past what a world accepts, and short of what would overflow.
                    let arm = arm.clamp_length_max(R::from_int(1 << 20));
                    Ok(Pose::new(
                        pose.rotation.inverse_mul_vec3(arm),
                        pose.rotation.inv_mul(rotation.get()),
                    ))
                };
                Mount::Local([local(0)?, local(1)?])
            }
        };
        let length = anchors[1].zip_map(anchors[0], R::saturating_sub).length();
        let mut joint = Joint::new(bodies, self.kind(length, is_coupled)?, mount).with_index(id);
        // Frames that coincide would otherwise be wound toward the limits or the motor's position.
        let twists = matches!(self.kind, Kind::Ball | Kind::Hinge | Kind::General);
        joint.angle =
            self.angle.map(Number::get).or((twists && self.rotation.is_some()).then_some(R::ZERO));
        set(&mut joint.break_force, self.break_force);
        set(&mut joint.break_torque, self.break_torque);
        Ok(world.add_joint(joint.with_collision(self.collide).with_tag(self.tag))?)
    }

    /// Refuses keys that this kind of joint would ignore.
    fn check_keys(&self) -> Result<(), Fault> {
        let has_one_axis = (
            matches!(self.kind, Kind::Hinge | Kind::Slider | Kind::Distance),
            "a hinge, slider or distance joint",
        );
        let (is_ball, is_general) = (
            (self.kind == Kind::Ball, "a ball joint"),
            (self.kind == Kind::General, "a general joint"),
        );
        let keys = [
            ("limits", self.limits.is_some(), has_one_axis),
            ("spring", self.spring.is_some(), has_one_axis),
            ("motor", self.motor.is_some(), has_one_axis),
            ("damping", self.damping.is_some(), has_one_axis),
            ("friction", self.friction.is_some(), has_one_axis),
            ("armature", self.armature.is_some(), has_one_axis),
            (
                "angle",
                self.angle.is_some(),
                (
                    self.kind == Kind::Hinge && self.rotation.is_none(),
                    "a hinge without a `rotation`",
                ),
            ),
            ("swing", self.swing.is_some(), is_ball),
            ("twist", self.twist.is_some(), is_ball),
            ("linear", self.linear.is_some(), is_general),
            ("angular", self.angular.is_some(), is_general),
            (
                "rotation",
                self.rotation.is_some(),
                (self.axis.is_none(), "a joint without an `axis`"),
            ),
        ];
        match keys.into_iter().find(|(_, is_given, (is_allowed, _))| *is_given && !is_allowed) {
            Some((key, _, (_, owner))) => {
                Err(Fault::new(format!("only {owner} takes `{key}`"))).at(key)
            }
            None => Ok(()),
        }
    }

    /// `length` is the distance between the anchors.
    fn kind<R: Real>(&self, length: R, is_coupled: bool) -> Result<JointKind<R>, Fault> {
        let Self { limits, spring, damping, friction, armature, .. } = *self;
        let motor = self.motor.as_deref().copied();
        let own = FreedomSpec { limits, spring, motor, damping, friction, armature };
        Ok(match self.kind {
            Kind::Fixed => JointKind::Fixed,
            Kind::Ball => JointKind::Ball {
                swing: self.swing.map(Number::get),
                twist: self.twist.map(Limits::get),
            },
            Kind::Hinge => JointKind::Hinge(own.build(self.angle.unwrap_or_default().get())?),
            Kind::Slider => JointKind::Slider(own.build(R::ZERO)?),
            Kind::Distance => {
                let freedom = own.build(length)?;
                let has_losses = damping.or(friction).or(armature).is_some();
                let is_rod = freedom == Freedom::FREE && !has_losses && !is_coupled;
                JointKind::Distance(if is_rod {
                    freedom.with_limits(length, length)
                } else {
                    freedom
                })
            }
            Kind::General => {
                let axes =
                    |given: &Option<Box<AxesSpec>>| given.as_deref().copied().unwrap_or_default();
                let [x, y, z] = axes(&self.linear).build().at("linear")?;
                let [twist, about_y, about_z] = axes(&self.angular).build().at("angular")?;
                JointKind::General([x, y, z, twist, about_y, about_z])
            }
        })
    }
}

impl AxesSpec {
    fn build<R: Real>(self) -> Result<[Freedom<R>; 3], Fault> {
        let build = |axis: Option<FreedomSpec>| {
            axis.map_or(Ok(Freedom::LOCKED), |axis| axis.build(R::ZERO))
        };
        Ok([build(self.x).at("x")?, build(self.y).at("y")?, build(self.z).at("z")?])
    }
}

impl SpringSpec {
    /// It rests at `start` unless it says otherwise.
    pub(super) fn build<R: Real>(self, start: R) -> Spring<R> {
        let rest = self.rest.map_or(start, Number::get);
        Spring::new(rest, self.frequency.get(), self.damping_ratio.get())
    }
}

impl FreedomSpec {
    /// `start` is where the joint stands.
    fn build<R: Real>(self, start: R) -> Result<Freedom<R>, Fault> {
        let mut freedom = Freedom::FREE;
        freedom.limits = self.limits.map(Limits::get);
        freedom.spring = self.spring.map(|spring| spring.build(start));
        let Self { motor, damping, friction, armature, .. } = self;
        DriveSpec { motor, passive: None, damping, friction, armature }
            .apply(&mut freedom, None)?;
        Ok(freedom)
    }
}
