//! Taking bodies to the transforms that they are asked to follow.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use instep::fixed::{BodyKind, Pose, Vec3};

use crate::components::{FollowTransform, RigidBody};
use crate::convert::{to_pose, to_transform};
use crate::physics::Physics;
use crate::refusal::Cause;
use crate::transforms::inherited_scale;

type Simulated<'w, 's> = Query<'w, 's, &'static RigidBody, Without<FollowTransform>>;

pub(crate) fn follow_transforms(
    mut physics: ResMut<Physics>,
    mut followers: Query<(Entity, &Transform, &mut RigidBody), With<FollowTransform>>,
    simulated: Simulated<'_, '_>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
) {
    // Each turn touches only its own body, or queues a push, so the order of the query does not matter.
    for (entity, &transform, body) in &mut followers {
        let in_world = in_world(entity, transform, &simulated, &parents, &transforms);
        let target = unit_pose(&in_world).ok_or(Cause::InvalidTransform);
        if let Some(target) = physics.bridge.refusals.check(entity, target) {
            follow(&mut physics, entity, body, target);
        }
    }
}

fn follow(physics: &mut Physics, entity: Entity, mut body: Mut<'_, RigidBody>, target: Pose) {
    let can_be_carried =
        body.kind == BodyKind::Kinematic && body.enabled && physics.character(entity).is_err();
    let start = match physics.body(entity) {
        Ok(held) if can_be_carried => held.pose(),
        _ => target,
    };
    if body.pose != start {
        body.pose = start;
    }
    let is_moving = [body.velocity, body.angular_velocity] != [Vec3::ZERO; 2];
    if can_be_carried && (start != target || is_moving) {
        physics.bridge.pushes.follow(entity, target);
    } else if body.kind == BodyKind::Dynamic && is_moving {
        (body.velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }
}

/// An ancestor that the world moves counts with its pose, of which its transform is only a picture.
fn in_world(
    entity: Entity,
    mut place: Transform,
    simulated: &Simulated<'_, '_>,
    parents: &Query<&ChildOf>,
    transforms: &Query<&Transform>,
) -> Transform {
    for ancestor in parents.iter_ancestors(entity) {
        let Ok(&transform) = transforms.get(ancestor) else { break };
        if let Ok(body) = simulated.get(ancestor) {
            let scale = inherited_scale(ancestor, parents, transforms) * transform.scale;
            return to_transform(body.pose).with_scale(scale) * place;
        }
        place = transform * place;
    }
    place
}

/// The pose as the world would hold it, so that a body which has arrived is seen to be there.
fn unit_pose(transform: &Transform) -> Option<Pose> {
    let Pose { position, rotation } = to_pose(transform)?;
    Some(Pose::new(position, rotation.try_normalize()?))
}
