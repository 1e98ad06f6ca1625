//! What a controller does to joints in every step, without copying all of their definitions.

use instep::math::Pose;
use instep::solver::JointDef;
use instep::{Change, Freedom, Heap, JointId, JointKind, Scalar};

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Code, Error, Motor, Number, Target, View};

impl World {
    /// Gives the motors of hinges, sliders and distance joints new targets. Each keeps its limits of
    /// force and speed, and a joint without a motor gets one that has none.
    ///
    /// # Errors
    /// If a joint is gone or of another kind, or a target is out of range. No motor has then changed.
    pub fn drive_joints(&mut self, targets: &[(JointId, Target)]) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| drive_joints(&mut state.world, targets))
    }

    /// Replaces the motor of one such joint, or takes it away.
    pub fn set_motor(&mut self, id: JointId, motor: Option<Motor>) -> Result<(), Error> {
        change!(self, |world| {
            let mut joint = world.joint(id)?.definition();
            only_axis(id, &mut joint.kind)?.motor = motor.to_generic()?;
            world.apply(&Change::SetJoint(id, joint))
        })
    }
}

impl View<'_> {
    /// The [position](crate::JointState::position) of a joint.
    pub fn joint_position(self, id: JointId) -> Result<Number, Error> {
        Ok(dispatch!(self.0, |world| world.joint(id)?.position().erase()))
    }

    /// The rate of that.
    pub fn joint_speed(self, id: JointId) -> Result<Number, Error> {
        Ok(dispatch!(self.0, |world| world.joint(id)?.speed().erase()))
    }
}

fn only_axis<R: Scalar>(id: JointId, kind: &mut JointKind<R>) -> Result<&mut Freedom<R>, Error> {
    match kind {
        JointKind::Hinge(axis) | JointKind::Slider(axis) | JointKind::Distance(axis) => Ok(axis),
        _ => {
            let message = format_args!("{id} is not a hinge, a slider or a distance joint");
            Err(Error::new(Code::WrongJointKind, &message))
        }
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
        let motor = &mut only_axis(id, &mut joint.kind)?.motor;
        motor.get_or_insert(instep::Motor::new(target, R::MAX)).target = target;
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
