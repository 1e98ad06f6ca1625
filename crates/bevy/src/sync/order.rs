//! The order in which new objects take their ids.
//!
//! Ids set the order of the solver, and so every later result. The order of spawning will not do for
//! them, since a game that spawns from a loop over a query spawns in another order on each peer. So new
//! objects are sorted by their definitions. The order of spawning decides only between two whose
//! definitions are equal, tags and all. Either way round those make the same world only until the game
//! treats them differently, as by a push or a joint.

use std::iter::successors;

use bevy_ecs::entity::{Entity, EntityHashMap};
use instep::Coupling;
use instep::fixed::{Body, Collider, Joint, JointId, Mass, Mount, Number};
use instep::math::Digest;

use super::wanted::WantedBody;
use crate::components::Serial;

/// Bodies with a chosen index come first, so that no other takes it. The rest go by tag, and then by
/// x, y and z.
pub(super) fn of_body(wanted: &WantedBody<'_>) -> impl Ord + use<> {
    let Body { index, tag, pose, .. } = *wanted.body;
    (index.is_none(), tag, pose.position.to_array(), body_digest(wanted), wanted.serial)
}

/// A joint that is about to be added.
pub(super) struct NewJoint {
    pub(super) entity: Entity,
    pub(super) serial: Serial,
    pub(super) definition: Joint,
    pub(super) coupling: Option<Coupling<Number, Entity>>,
}

/// Joints go by tag, then by their bodies' ids, and last by their leaders. A leader counts by its id, or
/// if it is new as well, by its own place in this order.
pub(super) fn sort_joints(joints: &mut [NewJoint], ids: &EntityHashMap<JointId>) {
    let keys: EntityHashMap<_> = joints
        .iter()
        .map(|joint| (joint.entity, (of_joint(joint), joint.coupling.map(|it| it.leader))))
        .collect();
    let chain = |first| {
        // Couplings may be asked to go round in a ring.
        let chain = successors(Some(first), |each| keys.get(each)?.1).take(keys.len() + 1);
        chain.map(|each| keys.get(&each).map(|(key, _)| key).ok_or_else(|| ids.get(&each)))
    };
    joints.sort_by(|a, b| chain(a.entity).cmp(chain(b.entity)).then(a.serial.cmp(&b.serial)));
}

fn of_joint(NewJoint { definition: joint, coupling, .. }: &NewJoint) -> impl Ord + use<> {
    let mut digest = Digest::new();
    digest
        .add(&joint.kind)
        .add(&[joint.break_force, joint.break_torque])
        .add(&joint.collide)
        .add(&coupling.map(|coupling| coupling.led_by(0_u32)));
    match joint.mount {
        Mount::World { anchors, axis } => digest.add(&anchors).add(&axis),
        Mount::Local(frames) => digest.add(&frames),
        _ => &mut digest,
    };
    (joint.tag, joint.bodies, digest.finish())
}

/// A body's colliders, each with the entity that attaches it. Its own is first, and the rest go by tag,
/// and then by x, y and z.
pub(super) fn colliders<'a>(wanted: &WantedBody<'a>) -> Vec<(Option<Entity>, &'a Collider)> {
    let mut attached: Vec<_> = wanted.attached.iter().collect();
    attached.sort_by_cached_key(|&(_, &(collider, serial))| {
        (collider.tag, collider.pose.position.to_array(), collider_digest(collider), serial)
    });
    let own = wanted.body.collider.iter().map(|collider| (None, collider));
    own.chain(attached.into_iter().map(|(&entity, &(each, _))| (Some(entity), each))).collect()
}

fn body_digest(wanted: &WantedBody<'_>) -> u64 {
    let (body, mut digest) = (wanted.body, Digest::new());
    digest.add(&body.index).add(&body.kind).add(&body.pose).add(&body.locks);
    digest.add(&[body.velocity, body.angular_velocity]);
    digest.add(&[body.linear_damping, body.angular_damping, body.gravity_scale]);
    digest.add(&[body.ccd, body.drops_through, body.enabled, body.never_sleep]);
    match body.mass {
        Mass::Total(mass) => digest.add(&mass),
        Mass::Explicit(properties) => digest.add(&properties),
        _ => &mut digest,
    };
    for (_, collider) in colliders(wanted) {
        digest.add(&collider_digest(collider));
    }
    let vehicle = wanted.vehicle.map(|each| (&each.vehicle, each.wheels.as_slice()));
    digest.add(&wanted.character).add(&vehicle).finish()
}

fn collider_digest(collider: &Collider) -> u64 {
    let mut digest = Digest::new();
    digest.add(&collider.geometry.fingerprint()).add(&collider.pose).add(&collider.material);
    digest.add(&collider.density).add(&collider.mass).add(&collider.layers).add(&collider.tag);
    digest.add(&[collider.sensor, collider.one_way, collider.enabled]).finish()
}
