//! The resource that holds the world, and its readings and queries by entity.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::{Entity, EntityMapper, Resource};
use instep::fixed::{
    BodyId, BodyRef, CharacterState, Closest, ColliderId, Error, Filter, Hit, JointId, JointRef,
    Number, Pose, Ray, Vec3, VehicleRef, World,
};
use instep::shapes::Shape;

use crate::events::PhysicsEvent;
use crate::ledger::{Ledger, Owner};
use crate::pushes::Pushes;
use crate::refusal::{Cause, Refusal, Refusals};

/// The simulated world, by entity.
///
/// Readings and queries see the world as the last step left it. Components that were added or changed
/// since then reach it just before the next.
#[derive(Resource, Debug, Default)]
pub struct Physics {
    pub(crate) world: World,
    pub(crate) bridge: Bridge,
}

/// All that this crate keeps beside the world. A rollback restores the two together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bridge {
    pub(crate) ledger: Ledger,
    pub(crate) pushes: Pushes,
    pub(crate) events: Vec<PhysicsEvent>,
    pub(crate) refusals: Refusals,
}

impl MapEntities for Bridge {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let Self { ledger, pushes, events, refusals } = self;
        ledger.map_entities(mapper);
        pushes.map_entities(mapper);
        events.map_entities(mapper);
        refusals.map_entities(mapper);
    }
}

/// # The world
impl Physics {
    /// The engine's world, for its hash and for all else that has no method here.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, for settings, water, terrain, soft bodies and recording.
    ///
    /// These calls act at once and in your order, so make them in an order that all peers share. Change
    /// what has a component through that component, and leave stepping and restoring to the plugin.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// What the last step reported, in an order that all peers share.
    pub fn events(&self) -> &[PhysicsEvent] {
        &self.bridge.events
    }

    /// All that was refused in the last step, for the first time or again, in no particular order.
    pub fn refusals(&self) -> &[Refusal] {
        &self.bridge.refusals.standing
    }
}

/// # Entities and ids
///
/// An id is the same on every peer, so it is also the thing to sort entities by.
impl Physics {
    /// The id of an entity's body, or [`Cause::NoBody`].
    pub fn body_id(&self, entity: Entity) -> Result<BodyId, Cause> {
        self.bridge.ledger.body_ids.get(&entity).copied().ok_or(Cause::NoBody(entity))
    }

    /// The id of an entity's joint, or [`Cause::NoJoint`].
    pub fn joint_id(&self, entity: Entity) -> Result<JointId, Cause> {
        self.bridge.ledger.joint_ids.get(&entity).copied().ok_or(Cause::NoJoint(entity))
    }

    /// The entity of a body, if it has one.
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        self.bridge.ledger.body_entity(body)
    }

    /// The entities behind a collider, such as the ground of a character or of a wheel.
    pub fn owner(&self, collider: ColliderId) -> Owner {
        self.bridge.ledger.owner(collider)
    }
}

/// # Readings
///
/// These fail if the entity has no such thing in the world.
impl Physics {
    /// An entity's body: its mass, whether it sleeps, and the rest.
    pub fn body(&self, entity: Entity) -> Result<BodyRef<'_>, Cause> {
        Ok(self.world.body(self.body_id(entity)?)?)
    }

    /// An entity's joint: its position, its speed and its forces.
    pub fn joint(&self, entity: Entity) -> Result<JointRef<'_>, Cause> {
        Ok(self.world.joint(self.joint_id(entity)?)?)
    }

    /// An entity's character: its ground, and what it ran into.
    pub fn character(&self, entity: Entity) -> Result<&CharacterState, Cause> {
        Ok(self.world.character(self.body_id(entity)?)?)
    }

    /// An entity's vehicle: its speed and its wheels.
    pub fn vehicle(&self, entity: Entity) -> Result<VehicleRef<'_>, Cause> {
        Ok(self.world.vehicle(self.body_id(entity)?)?)
    }
}

/// # Queries
///
/// Each is the [`World`](instep::World)'s method of the same name, and refuses what that refuses.
impl Physics {
    /// The default filter, less an entity's body if it has one.
    pub fn filter_without(&self, entity: Entity) -> Filter<'static> {
        self.body_id(entity).map_or(Filter::SOLIDS, |body| Filter::SOLIDS.without_body(body))
    }

    /// The first collider along a ray, up to `max_time` lengths of its direction.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        max_time: Number,
        filter: Filter<'_>,
    ) -> Result<Option<(Owner, Hit)>, Error> {
        Ok(self.world.cast_ray(ray, max_time, filter)?.map(|hit| (self.owner(hit.collider), hit)))
    }

    /// The first collider that a shape meets as it goes from `pose`, up to `max_time` lengths of
    /// `velocity`.
    #[doc(alias = "sweep")]
    pub fn cast_shape(
        &self,
        shape: &Shape<'_, Number>,
        pose: Pose,
        velocity: Vec3,
        max_time: Number,
        filter: Filter<'_>,
    ) -> Result<Option<(Owner, Hit)>, Error> {
        let hit = self.world.cast_shape(shape, pose, velocity, max_time, filter)?;
        Ok(hit.map(|hit| (self.owner(hit.collider), hit)))
    }

    /// The colliders that overlap a shape, in id order.
    pub fn overlapping<'a>(
        &'a self,
        shape: &Shape<'a, Number>,
        pose: Pose,
        filter: Filter<'a>,
    ) -> Result<impl Iterator<Item = Owner> + use<'a>, Error> {
        Ok(self.world.overlapping(shape, pose, filter)?.map(|collider| self.owner(collider)))
    }

    /// The nearest point on any collider within `max_distance`.
    pub fn closest_point(
        &self,
        point: Vec3,
        max_distance: Number,
        filter: Filter<'_>,
    ) -> Result<Option<(Owner, Closest)>, Error> {
        let closest = self.world.closest_point(point, max_distance, filter)?;
        Ok(closest.map(|closest| (self.owner(closest.collider), closest)))
    }
}
