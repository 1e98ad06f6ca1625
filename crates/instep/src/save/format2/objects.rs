//! The records that make up the sections of a snapshot.

use instep_math::{self as math, Quat, Vec3};
use instep_solver::Scalar;

use super::definitions::{Body, Collider, Joint, Settings};
use super::macros::records;
use super::residual::Prediction;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;
use crate::save::objects;
use crate::state::slots::Slot;

records! {
    SavedWorld: objects::world::SavedWorld<R> => {
        0 => step: u64,
        1 => hash: u64,
        2 => settings: Settings,
        3 => bounds: Bounds,
    }
    BodySlot: Slot<objects::bodies::SavedBody<R>> => {
        0 => generation: u32 = 0,
        1 => item: Option<SavedBody> = None,
    }
    SavedBody: objects::bodies::SavedBody<R> => {
        0 => definition: Body,
        1 => target: Option<Pose> = None,
        2 => acceleration: Vector = Vec3::ZERO,
        3 => angular_acceleration: Vector = Vec3::ZERO,
        4 => next_asleep: Option<u32> = None,
        5 => reported_asleep: bool = next_asleep.is_some(),
        6 => next_ordinal: u32 = 1,
        7 => previous: Pose as Residual = definition.pose,
        8 => is_led: bool = false,
    }
    SavedCollider: objects::colliders::SavedCollider<R> => {
        0 => id: (BodyId, u32),
        1 => definition: Collider,
        2 => fingerprint: Option<u64> = None,
    }
    JointSlot: Slot<objects::joints::SavedJoint<R>> => {
        0 => generation: u32 = 0,
        1 => item: Option<SavedJoint> = None,
    }
    SavedJoint: objects::joints::SavedJoint<R> => {
        0 => definition: Joint,
        1 => twist: Number = R::ZERO,
    }
    ContactKey: objects::contacts::ContactKey => {
        0 => colliders: [(BodyId, u32); 2],
        1 => parts: [u32; 2] = [0, 0],
    }
    SavedContactPair: objects::contacts::SavedContactPair => {
        0 => key: ContactKey,
        1 => has_begun: bool = true,
        2 => passing: bool = false,
    }
}

/// A body moves little in a step, so its previous pose is coded against its present one.
enum Residual {}

impl Residual {
    fn read<R: Scalar>(
        bytes: &mut &[u8],
        base: &math::Pose<R>,
    ) -> Result<math::Pose<R>, Unreadable> {
        let (position, [x, y, z, w]) = Prediction::of(&Self::numbers(base)).read(bytes)?;
        Ok(math::Pose { position: Vec3::from_array(position), rotation: Quat { x, y, z, w } })
    }

    fn write<R: Scalar>(pose: &math::Pose<R>, base: &math::Pose<R>, writer: &mut Writer<'_>) {
        Prediction::of(&Self::numbers(base)).write(&Self::numbers(pose), writer);
    }

    fn numbers<R: Scalar>(pose: &math::Pose<R>) -> ([R; 3], [R; 4]) {
        (pose.position.to_array(), pose.rotation.to_array())
    }
}
