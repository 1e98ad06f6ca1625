//! Rolls back what the simulation reads of an entity besides its physics: its parent, its transform and
//! its [`Serial`].
//!
//! bevy_ggrs restores no parent that lacks `Rollback`. Transforms are not registered with it, since the
//! game may register them itself, and since a scale that is set in `Update` must outlast a rollback.

use std::collections::HashMap;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bevy_ggrs::{RollbackDespawned, RollbackFrameCount, RollbackId};
use bevy_transform::components::Transform;

use super::Frames;
use crate::components::{AttachedCollider, Drawn, FollowTransform, RigidBody, Serial};

/// The entities with `Rollback`, as they were in one frame.
pub(super) struct Scene(HashMap<RollbackId, Node>);

struct Node {
    entity: Entity,
    parent: Option<Entity>,
    transform: Option<Transform>,
    serial: Option<Serial>,
}

type NodeParts = (
    Entity,
    &'static RollbackId,
    Option<&'static ChildOf>,
    Option<&'static Transform>,
    Option<&'static Serial>,
);

/// The entities with `Rollback`, as they are now.
#[derive(SystemParam)]
pub(super) struct Nodes<'w, 's>(Query<'w, 's, NodeParts>);

impl Nodes<'_, '_> {
    fn iter(&self) -> impl Iterator<Item = (RollbackId, Node)> {
        self.0.iter().map(|(entity, &id, child_of, transform, serial)| {
            let parent = child_of.map(ChildOf::parent);
            (id, Node { entity, parent, transform: transform.copied(), serial: serial.copied() })
        })
    }

    /// Each entity of a scene, as it was and as it is.
    fn since<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (&'a Node, Node)> {
        self.iter().filter_map(|(id, now)| Some((scene.0.get(&id)?, now)))
    }

    pub(super) fn save(&self) -> Scene {
        Scene(self.iter().collect())
    }

    /// The new number of each entity that has been respawned, by its number in a scene.
    pub(super) fn renumbered(&self, scene: &Scene) -> EntityHashMap<Entity> {
        let numbers = self.since(scene).map(|(then, now)| (then.entity, now.entity));
        numbers.filter(|(then, now)| then != now).collect()
    }
}

/// When the frame in hand reached the game's logic.
#[derive(Resource, Default)]
pub(super) struct FrameStart(pub(super) Tick);

/// The last frame in which the game's logic changed an entity's transform.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct MovedIn(i32);

pub(super) fn note_start(mut start: ResMut<FrameStart>, ticks: SystemChangeTick) {
    start.0 = ticks.this_run();
}

/// An entity may be moved, and then hidden by `despawn_rollback` in the same frame.
type Tracked = (With<RollbackId>, Allow<RollbackDespawned>);

pub(super) fn note_moves(
    transforms: Query<(Entity, Ref<Transform>), Tracked>,
    start: Res<FrameStart>,
    count: Res<RollbackFrameCount>,
    ticks: SystemChangeTick,
    mut commands: Commands,
) {
    for (entity, transform) in &transforms {
        if transform.last_changed().is_newer_than(start.0, ticks.this_run()) {
            commands.entity(entity).try_insert(MovedIn(count.0));
        }
    }
}

/// A transform that is removed leaves no change tick.
pub(super) fn note_removal(
    removed: On<Remove, Transform>,
    tracked: Query<(), Tracked>,
    count: Option<Res<RollbackFrameCount>>,
    mut commands: Commands,
) {
    if let Some(count) = count.filter(|_| tracked.contains(removed.entity)) {
        commands.entity(removed.entity).try_insert(MovedIn(count.0));
    }
}

/// bevy_ggrs despawns an entity that is newer than the frame, and Bevy takes its children with it. A child
/// that is older, and was moved to that parent, must be out of the way by then.
pub(super) fn detach_adopted(
    frames: Res<Frames>,
    count: Res<RollbackFrameCount>,
    nodes: Nodes<'_, '_>,
    mut commands: Commands,
) {
    let Some(frame) = frames.peek(count.0) else { return };
    for (_, now) in nodes.since(&frame.scene).filter(|(then, now)| then.parent != now.parent) {
        commands.entity(now.entity).remove::<ChildOf>();
    }
}

pub(super) fn restore_parents(frames: Res<Frames>, nodes: Nodes<'_, '_>, mut commands: Commands) {
    let scene = &frames.get().scene;
    let renumbered = nodes.renumbered(scene);
    for (then, now) in nodes.since(scene) {
        if let Some(parent) = then.parent.map(|parent| *renumbered.get(&parent).unwrap_or(&parent))
            && now.parent != Some(parent)
            && commands.get_spawned_entity(parent).is_ok()
        {
            commands.entity(now.entity).insert(ChildOf(parent));
        }
    }
}

/// The bodies and colliders whose transforms are written afresh before each frame.
type Placed =
    Or<((With<RigidBody>, Without<FollowTransform>), (With<AttachedCollider>, Without<RigidBody>))>;

/// Restores a transform if it was lost in a despawn, or if the game's logic or this crate may have
/// changed it.
pub(super) fn restore_transforms(
    frames: Res<Frames>,
    count: Res<RollbackFrameCount>,
    nodes: Nodes<'_, '_>,
    moves: Query<&MovedIn>,
    placed: Query<(), Placed>,
    mut drawn: Query<&mut Drawn>,
    mut commands: Commands,
) {
    drawn.iter_mut().for_each(|mut drawn| drawn.0 = None);
    let scene = &frames.get().scene;
    for (then, now) in nodes.since(scene).filter(|(then, now)| then.transform != now.transform) {
        let was_moved = moves.get(now.entity).is_ok_and(|&MovedIn(frame)| frame > count.0);
        let may_have_been_drawn = now.serial.is_some() && !placed.contains(now.entity);
        match then.transform {
            Some(transform) if then.entity != now.entity || was_moved || may_have_been_drawn => {
                commands.entity(now.entity).insert(transform);
            }
            None if was_moved => _ = commands.entity(now.entity).remove::<Transform>(),
            _ => {}
        }
    }
}

/// Comes after the components that need a [`Serial`], since it cannot be removed before them.
pub(super) fn restore_serials(frames: Res<Frames>, nodes: Nodes<'_, '_>, mut commands: Commands) {
    let changed = nodes.since(&frames.get().scene).filter(|(then, now)| then.serial != now.serial);
    for (then, now) in changed {
        match then.serial {
            Some(serial) => commands.entity(now.entity).insert(serial),
            None => commands.entity(now.entity).remove::<Serial>(),
        };
    }
}
