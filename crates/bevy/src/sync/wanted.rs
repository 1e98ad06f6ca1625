//! What the components ask of each body, gathered from its entity and its children.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use instep::fixed::{Body, Character, Collider};

use crate::components::{
    AttachedCollider, CharacterController, RigidBody, Serial, VehicleController,
};
use crate::refusal::{Cause, Refusals};

pub(super) struct WantedBody<'a> {
    pub(super) entity: Entity,
    pub(super) serial: Serial,
    pub(super) body: &'a Body,
    pub(super) attached: EntityHashMap<(&'a Collider, Serial)>,
    pub(super) character: Option<&'a Character>,
    pub(super) vehicle: Option<&'a VehicleController>,
}

impl<'a> WantedBody<'a> {
    /// The collider of an attached entity, or for `None` the body's own.
    pub(super) fn collider(&self, attached: Option<Entity>) -> Option<&'a Collider> {
        match attached {
            Some(entity) => self.attached.get(&entity).map(|&(collider, _)| collider),
            None => self.body.collider.as_ref(),
        }
    }

    pub(super) fn collider_count(&self) -> usize {
        self.attached.len() + usize::from(self.body.collider.is_some())
    }
}

type BodyParts = (
    Entity,
    &'static Serial,
    &'static RigidBody,
    Option<&'static CharacterController>,
    Option<&'static VehicleController>,
);
type ColliderParts = (Entity, &'static Serial, &'static AttachedCollider, Option<&'static ChildOf>);
type LoneController =
    (Or<(With<CharacterController>, With<VehicleController>)>, Without<RigidBody>);

#[derive(SystemParam)]
pub(crate) struct BodyComponents<'w, 's> {
    bodies: Query<'w, 's, BodyParts>,
    colliders: Query<'w, 's, ColliderParts>,
    lone_controllers: Query<'w, 's, Entity, LoneController>,
}

impl BodyComponents<'_, '_> {
    /// Every body that is asked for. Components that need a body and have none are refused.
    pub(super) fn gather(&self, refusals: &mut Refusals) -> EntityHashMap<WantedBody<'_>> {
        let mut wanted = EntityHashMap::with_capacity(self.bodies.iter().len());
        for (entity, &serial, RigidBody(body), character, vehicle) in &self.bodies {
            let (attached, character) = (EntityHashMap::new(), character.map(|each| &each.0));
            wanted
                .insert(entity, WantedBody { entity, serial, body, attached, character, vehicle });
        }
        for (entity, &serial, AttachedCollider(collider), child_of) in &self.colliders {
            let parent = child_of.map(ChildOf::parent).filter(|_| !wanted.contains_key(&entity));
            let carrier = parent.unwrap_or(entity);
            if let Some(body) = wanted.get_mut(&carrier) {
                body.attached.insert(entity, (collider, serial));
            } else {
                refusals.refuse(entity, Cause::NoBody(carrier));
            }
        }
        for entity in &self.lone_controllers {
            refusals.refuse(entity, Cause::NoBody(entity));
        }
        wanted
    }
}
