//! Keeps a rollback from despawning a prop: an entity that was there before it had any physics.
//!
//! A prop gains `Rollback` with its first component of this crate. To bevy_ggrs it is new from then on, and
//! a rollback to an earlier frame would despawn it, though no frame that is played again spawns it.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, SpawnDetails};
use bevy_ecs::system::SystemChangeTick;
use bevy_ggrs::{Rollback, RollbackDespawned, RollbackFrameCount, RollbackId};
use bevy_transform::components::Transform;

use super::Frames;
use super::scene::FrameStart;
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

/// Where a prop was at the start of the frame in which it gained physics.
#[derive(Component, Clone, Copy, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Origin {
    transform: Option<Transform>,
    parent: Option<Entity>,
}

/// Where each entity without `Rollback` was at the start of the frame in hand. Any of them may gain physics.
#[derive(Resource, Default)]
pub(super) struct Scenery(Vec<(Entity, Origin)>);

type Placement = AnyOf<(&'static Transform, &'static ChildOf)>;

pub(super) fn note_scenery(
    entities: Query<(Entity, Placement), Without<RollbackId>>,
    mut scenery: ResMut<Scenery>,
) {
    scenery.0.clear();
    scenery.0.extend(entities.iter().map(|(entity, (transform, child_of))| {
        (entity, Origin { transform: transform.copied(), parent: child_of.map(ChildOf::parent) })
    }));
}

pub(super) fn note_origins(
    entities: Query<(Entity, Ref<RollbackId>, SpawnDetails), Allow<RollbackDespawned>>,
    scenery: Res<Scenery>,
    start: Res<FrameStart>,
    ticks: SystemChangeTick,
    mut commands: Commands,
) {
    let is_new = |tick: Tick| tick.is_newer_than(start.0, ticks.this_run());
    let mut origins: EntityHashMap<Origin> = (entities.iter())
        .filter(|(_, id, spawn)| is_new(id.added()) && !is_new(spawn.spawn_tick()))
        .map(|(entity, ..)| (entity, Origin::default()))
        .collect();
    if !origins.is_empty() {
        for &(entity, origin) in &scenery.0 {
            origins.entry(entity).and_modify(|unplaced| *unplaced = origin);
        }
        commands.try_insert_batch(origins);
    }
}

type PropParts = (Entity, Ref<'static, RollbackId>, SpawnDetails, Option<&'static Origin>);

/// A prop may have lost its physics again.
type MayBeProp = Or<(With<Serial>, With<Origin>)>;

/// Makes a prop again of each entity that is older than the frame, and has gained `Rollback` since.
pub(super) fn release(
    frames: Res<Frames>,
    count: Res<RollbackFrameCount>,
    entities: Query<PropParts, MayBeProp>,
    ticks: SystemChangeTick,
    mut commands: Commands,
) {
    let Some(frame) = frames.peek(count.0) else { return };
    let is_new = |tick: Tick| tick.is_newer_than(frame.saved_at, ticks.this_run());
    for (entity, id, spawn, origin) in &entities {
        if is_new(spawn.spawn_tick()) || !is_new(id.added()) {
            continue;
        }
        commands
            .entity(entity)
            .remove::<(PhysicsComponents, Serial, Origin, Rollback, RollbackId)>();
        let Some(origin) = origin else { continue };
        match origin.transform {
            Some(transform) => commands.entity(entity).insert(transform),
            None => commands.entity(entity).remove::<Transform>(),
        };
        match origin.parent.filter(|&parent| commands.get_spawned_entity(parent).is_ok()) {
            Some(parent) => commands.entity(entity).insert(ChildOf(parent)),
            None => commands.entity(entity).remove::<ChildOf>(),
        };
    }
}
