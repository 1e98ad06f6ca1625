//! What a controller does to a joint in every step, without copying all of its definition.

use instep::math::Pose;
use instep::solver::JointDef;
use instep::{Heap, JointId, JointKind, Scalar};

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Code, Error, Motor, Number, Target, View};

/// # Motors
impl World {
    /// Replaces the motor of a hinge, a slider or a distance joint, or takes it away.
    ///
    /// # Errors
    /// [`Code::InvalidQuery`] for any other kind of joint.
    pub fn set_motor(&mut self, id: JointId, motor: Option<Motor>) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| {
            let mut kind = state.world.joint(id)?.definition().kind;
            let (JointKind::Hinge(axis) | JointKind::Slider(axis) | JointKind::Distance(axis)) =
                &mut kind
            else {
                return Err(Error::new(Code::InvalidQuery, &"the joint has not just one axis"));
            };
            axis.motor = motor.to_generic()?;
            Ok(state.world.update_joint(id, |joint| joint.kind = kind)?)
        })
    }

    /// Gives the motors of hinges, sliders and distance joints new targets. Each keeps its limits of
    /// force and speed, and a joint without a motor gets one that has none.
    ///
    /// # Errors
    /// If a joint is gone or of another kind, or a target is out of range. No motor has then changed.
    pub fn drive_joints(&mut self, targets: &[(JointId, Target)]) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| drive_joints(&mut state.world, targets))
    }
}

impl View<'_> {
    /// The [position](crate::JointState::position) and the speed of a joint.
    pub fn joint_motion(self, id: JointId) -> Result<[Number; 2], Error> {
        dispatch!(self.0, |world| {
            let joint = world.joint(id)?;
            Ok([joint.position(), joint.speed()].erase())
        })
    }
}

#[inline(never)]
fn drive_joints<R: Scalar>(
    world: &mut instep::World<R, Heap>,
    targets: &[(JointId, Target)],
) -> Result<(), Error> {
    let mut edits = Vec::new();
    for &(id, target) in targets {
        let (mut joint, target) = (world.joint(id)?.definition(), target.to_generic()?);
        let (JointKind::Hinge(freedom) | JointKind::Slider(freedom) | JointKind::Distance(freedom)) =
            &mut joint.kind
        else {
            let message = format_args!("{id} is not a hinge, a slider or a distance joint");
            return Err(Error::new(Code::WrongJointKind, &message));
        };
        freedom.motor.get_or_insert(instep::Motor::new(target, R::MAX)).target = target;
        JointDef::new(joint.kind, [Pose::IDENTITY; 2]).validate().map_err(instep::Error::Solver)?;
        edits.push((id, joint));
    }
    for (id, joint) in edits {
        // A recording would log even a change that changes nothing.
        if world.joint(id)?.definition() != joint {
            world.update_joint(id, |old| *old = joint)?;
        }
    }
    Ok(())
}
