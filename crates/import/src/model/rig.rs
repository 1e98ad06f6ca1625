//! A robot that is in a world: finding its parts, and driving its joints.

use instep::solver::JointDef;
use instep::{BodyId, Freedom, Joint, JointId, JointKind, Motor, Scalar, Storage, Target, World};
use instep_ik::{Link, Robot, Tip};
use instep_math::{Pose, Real};

use super::joints::{motor_of, spring_motor, twist_and_swing};
use super::layout::Span;
use super::scalar::pose_to_scalar;
use super::{MAX_LINKS, Model};
use crate::ImportError;

/// The bodies and joints that a robot became. Made by [`Model::spawn`](super::Model::spawn).
///
/// Links on fixed joints share one body. A mimic joint is geared to its leader. Each joint that
/// the file drives starts with a motor that holds it, within its limits of effort and speed. A joint
/// goes by the index of the link that it carries, which [`Model::joint`](super::Model::joint) finds.
///
/// ```
/// use instep::{Heap, Target, World};
/// use instep_import::{Placement, Model};
///
/// let model = Model::parse(
///     r#"<robot name="turntable">
///          <link name="base"/>
///          <link name="disc">
///            <inertial><mass value="4"/><inertia ixx="0.25" iyy="0.25" izz="0.5"/></inertial>
///          </link>
///          <joint name="spindle" type="continuous">
///            <parent link="base"/> <child link="disc"/> <axis xyz="0 0 1"/>
///          </joint>
///        </robot>"#,
/// )?;
/// let mut world = World::<f64, Heap>::new();
/// let rig = model.spawn(&mut world, &Placement::default(), &[0.0])?;
/// let spindle = model.joint("spindle")?;
/// rig.drive_joints(&mut world, &[(spindle, Target::Effort(1.0))])?;
/// for _ in 0..60 {
///     world.step()?;
/// }
/// let speed = world.joint(rig.joint(spindle).expect("it moves"))?.speed();
/// assert!((speed - 2.0).abs() < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rig<R: Real> {
    links: Vec<Link<R>>,
    /// By link: its body, and its frame on that body.
    mounts: Vec<(BodyId, Pose<R>)>,
    /// By link.
    axes: Vec<Option<Axis<R>>>,
    /// For each ball joint: the place of its first angle among the values, and its axis of twist.
    balls: Vec<(usize, usize)>,
}

/// Where a link's joint is in the world.
#[derive(Clone, Copy, Debug)]
struct Axis<R: Real> {
    joint: JointId,
    /// Which of a general joint's six it is.
    slot: usize,
    /// What stands in for its motor while it has none.
    spring: Option<Motor<R>>,
}

impl<R: Scalar> Rig<R> {
    /// The ids are in the order of the model's bodies and joints.
    #[inline(never)]
    pub(super) fn new(
        model: &Model,
        links: Vec<Link<R>>,
        bodies: &[BodyId],
        joints: &[JointId],
    ) -> Self {
        let mounts = model
            .details
            .iter()
            .map(|link| (bodies[link.body], pose_to_scalar(link.frame)))
            .collect();
        let (mut axes, mut balls) = (vec![None; links.len()], Vec::new());
        for (layout, &joint) in model.joints.iter().zip(joints) {
            let mut add = |link: usize, slot| {
                axes[link] = Some(Axis {
                    joint,
                    slot,
                    spring: model.details[link].dynamics.spring.map(spring_motor),
                });
            };
            match layout.span {
                Span::Axis(link) => add(link, 0),
                Span::Ball { first, twist } => {
                    (0..3).for_each(|turn| add(first + (twist + turn) % 3, 3 + turn));
                    balls.push((
                        links[..first].iter().filter(|link| link.is_independent()).count(),
                        twist,
                    ));
                }
                Span::Loop(_) => {}
            }
        }
        Self { links, mounts, axes, balls }
    }

    /// The robot's kinematics, in the frame of its model.
    pub fn robot(&self) -> Robot<'_, R, MAX_LINKS> {
        Robot::new(&self.links).expect("`spawn` has made a robot of these links")
    }

    /// The body that a link is part of.
    pub fn body(&self, link: usize) -> Option<BodyId> {
        Some(self.mounts.get(link)?.0)
    }

    /// The joint that attaches a link to its parent, unless that is fixed or floating. The three
    /// links of a ball joint share one.
    pub fn joint(&self, link: usize) -> Option<JointId> {
        Some(self.axis(link)?.joint)
    }

    /// The links whose joints move on their own, in the order of a [`Robot`]'s values.
    pub fn driven_links(&self) -> impl Iterator<Item = usize> {
        (0..self.links.len()).filter(|&link| self.links[link].is_independent())
    }

    /// Where a tip is in the world. `None` if there is no such link, or its body is gone.
    pub fn pose<S: Storage>(&self, world: &World<R, S>, tip: Tip<R>) -> Option<Pose<R>> {
        let &(body, frame) = self.mounts.get(tip.link)?;
        Some(world.body(body).ok()?.pose() * frame * tip.offset)
    }

    /// Sends every motor to these joint values. A [`Target::Pd`] keeps its gains, and any other
    /// target becomes a position. Joints that are passive or gone are passed over.
    ///
    /// # Errors
    /// If the values are too few, too many or out of range. No motor has then changed.
    pub fn drive<S: Storage>(
        &self,
        world: &mut World<R, S>,
        values: &[R],
    ) -> Result<(), ImportError> {
        _ = self.robot().link_values(values).map_err(ImportError::new)?;
        self.send(world, values, &[])
    }

    /// Gives each of these joints a target: an effort, a velocity, a position or a PD controller.
    /// The other motors are left alone. A passive joint gets its motor back. For one axis of a ball
    /// joint, a position is the twist or the part of the swing about that axis.
    ///
    /// # Errors
    /// If a joint is fixed, a mimic or gone, or a target is out of range. No motor has then changed.
    pub fn drive_joints<S: Storage>(
        &self,
        world: &mut World<R, S>,
        targets: &[(usize, Target<R>)],
    ) -> Result<(), ImportError> {
        let mut edits = Vec::new();
        for &(link, target) in targets {
            let written = self.motor(link, target)?;
            self.edit(world, &mut edits, link, &mut |freedom| {
                freedom.motor.get_or_insert(written).target = target;
            })?;
        }
        commit(world, &edits)
    }

    /// Takes a joint's motor away. Its limits, damping, friction and any spring stay.
    ///
    /// # Errors
    /// If the joint is fixed or gone.
    #[doc(alias("release", "limp"))]
    pub fn set_passive<S: Storage>(
        &self,
        world: &mut World<R, S>,
        link: usize,
    ) -> Result<(), ImportError> {
        self.update(world, link, &mut |freedom| freedom.motor = None)
    }

    /// Sets a joint's [`armature`](Freedom::armature), which URDF has no way to state.
    ///
    /// # Errors
    /// If the joint is fixed or gone, or the value is negative.
    #[doc(alias("rotor_inertia"))]
    pub fn set_armature<S: Storage>(
        &self,
        world: &mut World<R, S>,
        link: usize,
        armature: R,
    ) -> Result<(), ImportError> {
        self.update(world, link, &mut |freedom| freedom.armature = armature)
    }

    /// Changes what acts on one link's joint.
    pub(crate) fn update<S: Storage>(
        &self,
        world: &mut World<R, S>,
        link: usize,
        change: &mut dyn FnMut(&mut Freedom<R>),
    ) -> Result<(), ImportError> {
        let mut edits = Vec::new();
        self.edit(world, &mut edits, link, change)?;
        commit(world, &edits)
    }

    /// As [`drive`](Self::drive), for just the joints whose values differ from those `before`.
    #[inline(never)]
    pub(crate) fn send<S: Storage>(
        &self,
        world: &mut World<R, S>,
        values: &[R],
        before: &[R],
    ) -> Result<(), ImportError> {
        let (mut edits, before) = (Vec::new(), self.positions(before));
        for (index, (link, value)) in self.driven_links().zip(self.positions(values)).enumerate() {
            let is_there = self.joint(link).is_some_and(|id| world.joint(id).is_ok());
            if is_there && before.get(index) != Some(&value) {
                self.edit(world, &mut edits, link, &mut |freedom| match freedom
                    .motor
                    .as_mut()
                    .map(|motor| &mut motor.target)
                {
                    Some(Target::Pd(controller)) => controller.position = value,
                    Some(target) => *target = Target::Position(value),
                    None => {}
                })?;
            }
        }
        commit(world, &edits)
    }

    /// Joint values as the world measures them, which differs only for ball joints.
    pub(crate) fn positions(&self, values: &[R]) -> Vec<R> {
        let mut positions = values.to_vec();
        for &(first, twist) in &self.balls {
            if let Some(angles) = positions.get_mut(first..).and_then(<[R]>::first_chunk_mut) {
                *angles = twist_and_swing(twist, *angles);
            }
        }
        positions
    }

    fn axis(&self, link: usize) -> Option<Axis<R>> {
        *self.axes.get(link)?
    }

    /// A motor with the limits that the file gives a joint.
    pub(crate) fn motor(&self, link: usize, target: Target<R>) -> Result<Motor<R>, ImportError> {
        match self.links.get(link) {
            Some(found) if found.is_independent() => Ok(motor_of(found, target)),
            Some(found) if found.mimic.is_some() => Err(ImportError::new(format!(
                "the joint of link {link} mimics another, so it has no motor"
            ))),
            _ => Err(no_joint(link)),
        }
    }

    /// Adds a change to some edits, checked so that the world will take it. It sees no spring.
    #[inline(never)]
    fn edit<S: Storage>(
        &self,
        world: &World<R, S>,
        edits: &mut Vec<(JointId, Joint<R>)>,
        link: usize,
        change: &mut dyn FnMut(&mut Freedom<R>),
    ) -> Result<(), ImportError> {
        let Axis { joint: id, slot, spring } = self.axis(link).ok_or_else(|| no_joint(link))?;
        let mut joint = match edits.iter().rfind(|(other, _)| *other == id) {
            Some(&(_, edited)) => edited,
            None => world.joint(id).map_err(ImportError::new)?.definition(),
        };
        let freedom = match &mut joint.kind {
            JointKind::General(freedoms) => &mut freedoms[slot],
            JointKind::Hinge(freedom)
            | JointKind::Slider(freedom)
            | JointKind::Distance(freedom) => freedom,
            _ => return Err(no_joint(link)),
        };
        freedom.motor = freedom.motor.filter(|motor| Some(*motor) != spring);
        change(freedom);
        freedom.motor = freedom.motor.or(spring);
        JointDef::new(joint.kind, [Pose::IDENTITY; 2]).validate().map_err(ImportError::new)?;
        edits.retain(|(other, _)| *other != id);
        edits.push((id, joint));
        Ok(())
    }
}

#[inline(never)]
fn commit<R: Scalar, S: Storage>(
    world: &mut World<R, S>,
    edits: &[(JointId, Joint<R>)],
) -> Result<(), ImportError> {
    for (id, joint) in edits {
        // A recording would log even a change that changes nothing.
        if world.joint(*id).is_ok_and(|old| old.definition() != *joint) {
            world.update_joint(*id, |old| *old = *joint).map_err(ImportError::new)?;
        }
    }
    Ok(())
}

fn no_joint(link: usize) -> ImportError {
    ImportError::new(format!("link {link} has no moving joint"))
}
