//! What a step reports, by entity.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use instep::fixed::{ContactInfo, Event, Overlap};

use crate::ledger::{Ledger, Owner};

/// An [`Event`](instep::Event) that names entities. One that a removal caused names what was removed.
///
/// Each is sent as a message, and kept in [`Physics::events`](crate::Physics::events) until the next
/// step. Messages are not rolled back, and come again when a step is played again. So game logic that
/// is rolled back must read the latter.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PhysicsEvent {
    /// Two convex parts came within 1 mm, or pushed on each other. The normal points to the second.
    ContactBegan([Owner; 2], ContactInfo),
    /// Two parts stopped pushing and are over 5 mm apart, or one of them went.
    ContactEnded([Owner; 2], ContactInfo),
    /// Two colliders that did not touch began a contact. This is reported only after
    /// [`set_collision_events`](instep::World::set_collision_events).
    CollisionBegan([Owner; 2], ContactInfo),
    /// No part of either touches the other any more, or one of them went.
    CollisionEnded([Owner; 2]),
    /// The second collider began to overlap the first, which is a sensor.
    SensorEntered([Owner; 2]),
    /// The second collider stopped overlapping the first, or one of them went.
    SensorLeft([Owner; 2]),
    /// A joint bore more than its threshold. Its entity has lost its [`BodyJoint`](crate::BodyJoint).
    JointBroke(Entity),
    /// A dynamic body fell asleep.
    Slept(Entity),
    /// A dynamic body woke.
    Woke(Entity),
    /// A body left the world's bounds, and was disabled where it last was within them.
    LeftBounds(Entity),
}

impl PhysicsEvent {
    /// `None` for an event about one object that has no entity.
    pub(crate) fn of(event: &Event, ledger: &Ledger) -> Option<Self> {
        let owners = |colliders: [_; 2]| colliders.map(|collider| ledger.owner(collider));
        let overlap = |overlap: Overlap| owners([overlap.sensor, overlap.other]);
        Some(match *event {
            Event::ContactBegan(contact) => Self::ContactBegan(owners(contact.colliders), contact),
            Event::ContactEnded(contact) => Self::ContactEnded(owners(contact.colliders), contact),
            Event::CollisionBegan(hardest) => {
                Self::CollisionBegan(owners(hardest.colliders), hardest)
            }
            Event::CollisionEnded(colliders) => Self::CollisionEnded(owners(colliders)),
            Event::SensorEntered(pair) => Self::SensorEntered(overlap(pair)),
            Event::SensorLeft(pair) => Self::SensorLeft(overlap(pair)),
            Event::JointBroke(joint) => Self::JointBroke(ledger.joints.get(&joint)?.entity),
            Event::Slept(body) => Self::Slept(ledger.body_entity(body)?),
            Event::Woke(body) => Self::Woke(ledger.body_entity(body)?),
            Event::LeftBounds(body) => Self::LeftBounds(ledger.body_entity(body)?),
            _ => return None,
        })
    }
}

impl MapEntities for PhysicsEvent {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        match self {
            Self::ContactBegan(owners, _)
            | Self::ContactEnded(owners, _)
            | Self::CollisionBegan(owners, _)
            | Self::CollisionEnded(owners)
            | Self::SensorEntered(owners)
            | Self::SensorLeft(owners) => owners.map_entities(mapper),
            Self::JointBroke(entity)
            | Self::Slept(entity)
            | Self::Woke(entity)
            | Self::LeftBounds(entity) => entity.map_entities(mapper),
        }
    }
}
