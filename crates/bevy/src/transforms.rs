//! Writing transforms for drawing, and reading those that a body is asked to follow.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use instep::fixed::{BodyKind, Number};

use crate::components::{AttachedCollider, FollowTransform, RigidBody};
use crate::convert::{to_pose, to_transform};
use crate::physics::Physics;
use crate::refusal::Cause;

/// How much of a step has passed since the last one, from 0 to 1.
#[derive(Resource, Debug, Default)]
pub(crate) struct Overstep(pub(crate) f64);

pub(crate) fn follow_transforms(
    mut physics: ResMut<Physics>,
    mut followers: Query<(Entity, &Transform, &mut RigidBody), With<FollowTransform>>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
) {
    // Each turn touches only its own body, or queues a push, so the order of the query does not matter.
    for (entity, transform, mut body) in &mut followers {
        let frame = parent_frame(entity, &parents, &transforms);
        let in_world = frame.map_or(*transform, |frame| (frame * *transform).compute_transform());
        let pose = to_pose(&in_world).ok_or(Cause::InvalidTransform);
        let Some(pose) = physics.bridge.refusals.check(entity, pose) else { continue };

        let id = physics.body_id(entity).ok();
        let Some(record) = id.and_then(|id| physics.bridge.ledger.bodies.get_mut(&id)) else {
            body.pose = pose;
            continue;
        };
        if record.followed.replace(pose) == Some(pose) {
            continue;
        }
        if body.kind == BodyKind::Kinematic && record.character.is_none() {
            physics.move_to(entity, pose);
        } else {
            body.pose = pose;
        }
    }
}

pub(crate) fn place_bodies(
    physics: Res<Physics>,
    overstep: Res<Overstep>,
    bodies: Query<(Entity, &RigidBody), Without<FollowTransform>>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) {
    let fraction = Number::saturating_from_f64(overstep.0);
    // A body that is the child of another is placed after that one, since its transform is relative.
    let mut bodies: Vec<_> = bodies.iter().collect();
    bodies.sort_by_cached_key(|&(entity, _)| parents.iter_ancestors(entity).count());
    for (entity, component) in bodies {
        // One that is waiting for its first step is drawn where it will start.
        let pose = physics.body(entity).map_or(component.pose, |it| it.interpolated_pose(fraction));
        let in_world = to_transform(pose);
        let frame = parent_frame(entity, &parents, &transforms.as_readonly());
        let place =
            frame.map_or(in_world, |frame| GlobalTransform::from(in_world).reparented_to(&frame));
        if let Ok(transform) = transforms.get_mut(entity) {
            set_place(transform, &place);
        }
    }
}

pub(crate) fn place_colliders(
    mut colliders: Query<(&AttachedCollider, &mut Transform), Without<RigidBody>>,
) {
    for (collider, transform) in &mut colliders {
        set_place(transform, &to_transform(collider.pose));
    }
}

/// Keeps the scale, and leaves change detection alone if nothing moved.
fn set_place(mut transform: Mut<'_, Transform>, place: &Transform) {
    transform.set_if_neq(place.with_scale(transform.scale));
}

/// Where an entity's parent is in the world. `GlobalTransform` would be a frame out of date.
fn parent_frame(
    entity: Entity,
    parents: &Query<&ChildOf>,
    transforms: &Query<&Transform>,
) -> Option<GlobalTransform> {
    let ancestors = parents.iter_ancestors(entity).map_while(|each| transforms.get(each).ok());
    ancestors
        .map(|&transform| GlobalTransform::from(transform))
        .reduce(|inner, outer| outer * inner)
}
