//! The records that make up the sections of a snapshot.

use instep_math::{self as math, Vec3};
use instep_solver::Scalar;

use super::definitions::{Body, Collider, Joint, Settings};
use super::macros::records;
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
        7 => previous: Pose = definition.pose,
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
    BodyCache: objects::caches::BodyCache<R> => {
        0 => solver_body: SolverBody,
        1 => frame: Option<Pose> = Some(math::Pose::IDENTITY),
        2 => is_traced: bool = false,
    }
    ContactCache: objects::caches::ContactCache<R> => {
        0 => key: ContactKey,
        1 => contact: SolverContact,
    }
}
