//! What a controller does to a joint in every step, without copying all of its definition.

use instep::{JointId, JointKind};

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Code, Error, Motor, Number, View};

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
