//! The records of a snapshot. Their fields, in order, are the format.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_solver::{self as solver, Contact, Scalar, Settings};
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::collider::Collider;
use crate::id::BodyId;
use crate::state::BodyRecord;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedWorld<R: Real> {
    pub(super) step: u64,
    /// For comparing snapshots without decoding them.
    pub(super) hash: u64,
    pub(super) settings: Settings<R>,
    pub(super) bounds: Aabb<R>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedBody<R: Real> {
    /// Without an index or a collider.
    pub(super) definition: Body<R>,
    pub(super) target: Option<Pose<R>>,
    /// What has been applied for the next step, in m/s².
    pub(super) acceleration: Vec3<R>,
    /// Likewise, in rad/s².
    pub(super) angular_acceleration: Vec3<R>,
    pub(super) reported_asleep: bool,
    pub(super) next_ordinal: u32,
}

/// The rest of a body, which only the simulation version that wrote it can use.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct BodyCache<R: Real> {
    /// Also at an index without a body: the next step says where a removed one's contacts ended.
    pub(super) motion: solver::Body<R>,
    pub(super) life: Option<Life<R>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Life<R: Real> {
    pub(super) previous: Pose<R>,
    pub(super) frame: Pose<R>,
    /// If it sleeps, the index of the next body of its island.
    pub(super) next_asleep: Option<u32>,
}

/// Splits a body into its meaning and the rest.
pub(super) fn split<R: Real>(
    record: &BodyRecord<R>,
    motion: &solver::Body<R>,
) -> (SavedBody<R>, Life<R>) {
    let BodyRecord {
        kind,
        pose,
        previous,
        frame,
        target,
        mass_rule: _,
        enabled,
        ccd,
        drops_through,
        asleep,
        reported_asleep,
        next_asleep,
        next_ordinal,
        tag,
        colliders: _,
        first_joint: _,
    } = *record;
    let definition = Body {
        index: None,
        kind,
        collider: None,
        pose,
        velocity: motion.velocity(),
        angular_velocity: motion.angular_velocity(),
        mass: record.mass(motion),
        linear_damping: motion.linear_damping(),
        angular_damping: motion.angular_damping(),
        gravity_scale: motion.gravity_scale(),
        locks: motion.locks(),
        ccd,
        drops_through,
        enabled,
        tag,
    };
    let saved = SavedBody {
        definition,
        target,
        acceleration: motion.acceleration(),
        angular_acceleration: motion.angular_acceleration(),
        reported_asleep,
        next_ordinal,
    };
    (saved, Life { previous, frame, next_asleep: asleep.then_some(next_asleep) })
}

/// A body and an ordinal, which take half the bytes of a packed [`ColliderId`](crate::ColliderId).
pub(super) type SavedColliderId = (BodyId, u32);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedCollider<R: Real> {
    pub(super) id: SavedColliderId,
    pub(super) definition: Collider<R>,
    /// Of geometry that has tables. The definition then holds a stand-in.
    pub(super) fingerprint: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedTouch<R: Scalar> {
    pub(super) colliders: [SavedColliderId; 2],
    pub(super) parts: [u32; 2],
    pub(super) reported: bool,
    pub(super) passing: bool,
    pub(super) contact: Contact<R>,
}
