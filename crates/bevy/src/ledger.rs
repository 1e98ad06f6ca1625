//! Which entity each object of the world stands for, and what the world was last told of it.
//!
//! Records are kept by id, so a walk over them has the same order on every peer. The maps by entity
//! are only ever looked up.

use std::collections::BTreeMap;

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use instep::fixed::{Body, BodyId, Character, Collider, ColliderId, JointId};

use crate::components::VehicleController;
use crate::joint::BodyJoint;

/// The entities behind a collider.
///
/// Both are [`Entity::PLACEHOLDER`] for a body that was added through
/// [`Physics::world_mut`](crate::Physics::world_mut).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Owner {
    /// The entity with the [`RigidBody`](crate::RigidBody).
    pub body: Entity,
    /// The entity with the [`AttachedCollider`](crate::AttachedCollider), or else the same as `body`.
    pub collider: Entity,
}

impl MapEntities for Owner {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.body.map_entities(mapper);
        self.collider.map_entities(mapper);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BodyRecord {
    pub(crate) entity: Entity,
    /// Without its collider, which is among the others.
    pub(crate) body: Body,
    pub(crate) colliders: BTreeMap<ColliderId, ColliderRecord>,
    pub(crate) character: Option<Character>,
    pub(crate) vehicle: Option<VehicleController>,
}

#[derive(Clone, Debug)]
pub(crate) struct ColliderRecord {
    /// The entity with the `AttachedCollider`, or `None` for the collider in the `RigidBody`.
    pub(crate) attached: Option<Entity>,
    pub(crate) collider: Collider,
}

impl ColliderRecord {
    pub(crate) fn owner(&self, body: Entity) -> Owner {
        Owner { body, collider: self.attached.unwrap_or(body) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointRecord {
    pub(crate) entity: Entity,
    pub(crate) joint: BodyJoint,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) bodies: BTreeMap<BodyId, BodyRecord>,
    pub(crate) joints: BTreeMap<JointId, JointRecord>,
    pub(crate) body_ids: EntityHashMap<BodyId>,
    pub(crate) joint_ids: EntityHashMap<JointId>,
    /// Colliders that went since the last step. The next one reports the end of their contacts.
    pub(crate) retired: BTreeMap<ColliderId, Owner>,
}

impl Ledger {
    pub(crate) fn insert_body(&mut self, id: BodyId, record: BodyRecord) {
        self.body_ids.insert(record.entity, id);
        self.bodies.insert(id, record);
    }

    pub(crate) fn remove_body(&mut self, id: BodyId) {
        let Some(BodyRecord { entity, colliders, .. }) = self.bodies.remove(&id) else { return };
        self.body_ids.remove(&entity);
        self.retired.extend(colliders.iter().map(|(&id, record)| (id, record.owner(entity))));
    }

    pub(crate) fn insert_joint(&mut self, id: JointId, record: JointRecord) {
        self.joint_ids.insert(record.entity, id);
        self.joints.insert(id, record);
    }

    pub(crate) fn remove_joint(&mut self, id: JointId) -> Option<JointRecord> {
        let record = self.joints.remove(&id)?;
        self.joint_ids.remove(&record.entity);
        Some(record)
    }

    pub(crate) fn body_entity(&self, id: BodyId) -> Option<Entity> {
        self.bodies.get(&id).map(|record| record.entity)
    }

    pub(crate) fn owner(&self, id: ColliderId) -> Owner {
        let body = self.bodies.get(&id.body());
        let living = body.and_then(|body| Some(body.colliders.get(&id)?.owner(body.entity)));
        living.or_else(|| self.retired.get(&id).copied()).unwrap_or_else(|| {
            let body = body.map_or(Entity::PLACEHOLDER, |body| body.entity);
            Owner { body, collider: body }
        })
    }
}

impl MapEntities for Ledger {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for body in self.bodies.values_mut() {
            body.entity.map_entities(mapper);
            body.colliders.values_mut().for_each(|each| each.attached.map_entities(mapper));
        }
        for record in self.joints.values_mut() {
            record.entity.map_entities(mapper);
            record.joint.map_entities(mapper);
        }
        self.retired.values_mut().for_each(|owner| owner.map_entities(mapper));
        self.body_ids = self.bodies.iter().map(|(&id, record)| (record.entity, id)).collect();
        self.joint_ids = self.joints.iter().map(|(&id, record)| (record.entity, id)).collect();
    }
}
