//! Writing the transforms of bodies and colliders.
//!
//! For drawing they lie between two steps, by a fraction that depends on the frame rate. Any of them may
//! come to be followed, so before the game's logic runs they are [settled](settle_bodies) on the last step.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use instep::fixed::{Number, Pose};

use crate::components::{AttachedCollider, Drawn, FollowTransform, RigidBody};
use crate::convert::to_transform;
use crate::physics::Physics;

/// How much of a step has passed since the last one, from 0 to 1.
#[derive(Resource, Debug, Default)]
pub(crate) struct Overstep(pub(crate) f64);

/// Is new, or has a new parent, and so has a transform that says nothing of where it is.
pub(crate) type Unplaced<C> = Or<(Added<C>, Changed<ChildOf>)>;

pub(crate) fn draw_bodies<F: QueryFilter>(
    physics: Res<Physics>,
    overstep: Res<Overstep>,
    mut bodies: Query<(Entity, &RigidBody, &mut Drawn), (Without<FollowTransform>, F)>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) {
    let fraction = Number::saturating_from_f64(overstep.0);
    let poses = bodies.iter().map(|(entity, component, _)| {
        // One that is waiting for its first step is drawn where it will start.
        (entity, physics.body(entity).map_or(component.pose, |it| it.interpolated_pose(fraction)))
    });
    place_bodies(poses.collect(), &parents, &mut transforms);
    for (entity, _, mut drawn) in &mut bodies {
        drawn.0 = transforms.get(entity).ok().copied();
    }
}

/// Includes a body that has just become a follower, unless it was given a transform to follow.
pub(crate) fn settle_bodies(
    mut bodies: Query<(Entity, &RigidBody, &mut Drawn, Has<FollowTransform>)>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) {
    let poses = bodies.iter_mut().filter_map(|(entity, body, mut drawn, follows)| {
        let is_as_drawn = drawn.0.take().as_ref() == transforms.get(entity).ok();
        (!follows || is_as_drawn).then_some((entity, body.pose))
    });
    place_bodies(poses.collect(), &parents, &mut transforms);
}

fn place_bodies(
    mut poses: Vec<(Entity, Pose)>,
    parents: &Query<&ChildOf>,
    transforms: &mut Query<&mut Transform>,
) {
    // A body that is the child of another is placed after that one, since its transform is relative.
    poses.sort_by_cached_key(|&(entity, _)| parents.iter_ancestors(entity).count());
    for (entity, pose) in poses {
        let in_world = to_transform(pose);
        let place = parent_frame(entity, parents, &transforms.as_readonly())
            .map_or(in_world, |frame| GlobalTransform::from(in_world).reparented_to(&frame));
        set_place(entity, place, transforms);
    }
}

pub(crate) fn place_colliders<F: QueryFilter>(
    colliders: Query<(Entity, &AttachedCollider), (Without<RigidBody>, F)>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) {
    for (entity, collider) in &colliders {
        let mut place = to_transform(collider.pose);
        place.translation /= inherited_scale(entity, &parents, &transforms.as_readonly());
        set_place(entity, place, &mut transforms);
    }
}

/// Keeps the scale, and leaves change detection alone if nothing moved.
fn set_place(entity: Entity, place: Transform, transforms: &mut Query<&mut Transform>) {
    // Under a scale of zero no transform gives the right place, and none is seen.
    let place = if place.is_finite() { place } else { Transform::IDENTITY };
    if let Ok(mut transform) = transforms.get_mut(entity) {
        transform.set_if_neq(place.with_scale(transform.scale));
    }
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

/// The product of the scales of an entity's ancestors.
pub(crate) fn inherited_scale(
    entity: Entity,
    parents: &Query<&ChildOf>,
    transforms: &Query<&Transform>,
) -> Vec3 {
    let ancestors = parents.iter_ancestors(entity).map_while(|each| transforms.get(each).ok());
    ancestors.map(|transform| transform.scale).product()
}
