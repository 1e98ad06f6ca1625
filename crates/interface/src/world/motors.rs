//! Driving many joints in one call.

use instep::math::Pose;
use instep::solver::JointDef;
use instep::{Heap, JointId, JointKind, Motor, Scalar};

use super::World;
use crate::mirror::ToGeneric;
use crate::{Code, Error, Target};

impl World {
    /// Gives the motors of hinges, sliders and distance joints new targets. Each keeps its limits of
    /// force and speed, and a joint without a motor gets one that has none.
    ///
    /// # Errors
    /// If a joint is gone or of another kind, or a target is out of range. No motor has then changed.
    pub fn drive_joints(&mut self, targets: &[(JointId, Target)]) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| drive_joints(&mut state.world, targets))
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
        freedom.motor.get_or_insert(Motor::new(target, R::MAX)).target = target;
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
