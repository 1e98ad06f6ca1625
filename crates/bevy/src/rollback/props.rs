//! Keeps a rollback from despawning a prop: an entity that was there before it had any physics.
//!
//! A prop gains `Rollback` with its first component of this crate. To bevy_ggrs it is new from then on, and
//! a rollback to an earlier frame would despawn it, though no frame that is played again spawns it.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::query::SpawnDetails;
use bevy_ecs::system::SystemChangeTick;
use bevy_ggrs::{Rollback, RollbackFrameCount, RollbackId};
use bevy_transform::components::Transform;

use super::Frames;
use crate::components::{
    AttachedCollider, CharacterController, FollowTransform, RigidBody, Serial, VehicleController,
};
use crate::joint::BodyJoint;

type PhysicsComponents = (
    RigidBody,
    AttachedCollider,
    BodyJoint,
    CharacterController,
    VehicleController,
    FollowTransform,
);

/// The transform that an entity had when it gained physics.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Origin(Transform);

pub(super) fn note_origin(
    added: On<Add, Serial>,
    transforms: Query<&Transform>,
    mut commands: Commands,
) {
    if let Ok(&transform) = transforms.get(added.entity) {
        commands.entity(added.entity).try_insert_if_new(Origin(transform));
    }
}

type PropParts = (
    Entity,
    Ref<'static, RollbackId>,
    SpawnDetails,
    Option<&'static Origin>,
    Option<Ref<'static, ChildOf>>,
);

/// Makes a prop again of each entity that is older than the frame, and has gained `Rollback` since.
pub(super) fn release(
    frames: Res<Frames>,
    count: Res<RollbackFrameCount>,
    entities: Query<PropParts, With<Serial>>,
    ticks: SystemChangeTick,
    mut commands: Commands,
) {
    let Some(frame) = frames.peek(count.0) else { return };
    let is_new = |tick: Tick| tick.is_newer_than(frame.saved_at, ticks.this_run());
    for (entity, id, spawn, origin, child_of) in &entities {
        if is_new(spawn.spawn_tick()) || !is_new(id.added()) {
            continue;
        }
        let mut prop = commands.entity(entity);
        prop.remove::<(PhysicsComponents, Serial, Origin, Rollback, RollbackId)>();
        if let Some(&Origin(transform)) = origin {
            prop.insert(transform);
        }
        if child_of.is_some_and(|child_of| is_new(child_of.last_changed())) {
            prop.remove::<ChildOf>();
        }
    }
}
