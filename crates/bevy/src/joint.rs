//! The component that joins two bodies.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use instep::Coupling;
use instep::fixed::{BodyId, Freedom, Joint, JointKind, Mount, Number, Real, Vec3};

use crate::components::Serial;

/// A [`Joint`] that names its bodies by entity. It may be on either of them, or on any other entity.
///
/// It is in the world while both have a [`RigidBody`](crate::RigidBody). The component is removed when
/// the joint breaks, and when one of its bodies is despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(map_entities)]
#[require(Serial)]
#[non_exhaustive]
pub struct BodyJoint {
    /// Positions, velocities and forces are of the second against the first.
    pub bodies: [Entity; 2],
    /// The motion that it allows, with any limits, springs and motors.
    pub kind: JointKind,
    /// Where it sits. Once the joint is in the world this is a `Mount::Local`, which stays true
    /// wherever the bodies go.
    pub mount: Mount,
    /// It breaks under more than this, in newtons. By default it never does.
    pub break_force: Number,
    /// Likewise, in newton metres.
    pub break_torque: Number,
    /// Whether the two bodies still collide with each other. By default they do not.
    pub collide: bool,
    /// Gears it to the joint of another entity. It becomes `None` when that joint goes.
    pub coupling: Option<Coupling<Number, Entity>>,
    /// For your own use. Of the joints that are added in one step, lower tags take their ids first.
    pub tag: u64,
}

/// Stands in for the bodies of a [`Joint`] that is made only for its other fields.
const UNBOUND: [BodyId; 2] = [BodyId::from_bits(u64::MAX); 2];

impl BodyJoint {
    /// A joint of any kind.
    pub const fn new(bodies: [Entity; 2], kind: JointKind, mount: Mount) -> Self {
        let (break_force, break_torque) = (<Number as Real>::MAX, <Number as Real>::MAX);
        Self {
            bodies,
            kind,
            mount,
            break_force,
            break_torque,
            collide: false,
            coupling: None,
            tag: 0,
        }
    }

    /// Holds two bodies together as they stand.
    pub const fn fixed(bodies: [Entity; 2], anchor: Vec3) -> Self {
        Self::like(bodies, &Joint::fixed(UNBOUND, anchor))
    }

    /// Lets them turn freely about a point in the world.
    pub const fn ball(bodies: [Entity; 2], anchor: Vec3) -> Self {
        Self::like(bodies, &Joint::ball(UNBOUND, anchor))
    }

    /// Lets them turn about a line in the world.
    pub const fn hinge(bodies: [Entity; 2], anchor: Vec3, axis: Vec3, freedom: Freedom) -> Self {
        Self::like(bodies, &Joint::hinge(UNBOUND, anchor, axis, freedom))
    }

    /// Lets them slide along a line in the world.
    pub const fn slider(bodies: [Entity; 2], anchor: Vec3, axis: Vec3, freedom: Freedom) -> Self {
        Self::like(bodies, &Joint::slider(UNBOUND, anchor, axis, freedom))
    }

    /// Governs the distance between a point on each, as a rod, a rope or a spring.
    pub const fn distance(bodies: [Entity; 2], anchors: [Vec3; 2], freedom: Freedom) -> Self {
        Self::like(bodies, &Joint::distance(UNBOUND, anchors, freedom))
    }

    /// Sets its [`break_force`](Self::break_force).
    #[must_use]
    pub const fn with_break_force(self, break_force: Number) -> Self {
        Self { break_force, ..self }
    }

    /// Sets its [`break_torque`](Self::break_torque).
    #[must_use]
    pub const fn with_break_torque(self, break_torque: Number) -> Self {
        Self { break_torque, ..self }
    }

    /// Sets whether the bodies still [`collide`](Self::collide).
    #[must_use]
    pub const fn with_collision(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// Sets its [`coupling`](Self::coupling).
    #[must_use]
    pub const fn with_coupling(self, coupling: Coupling<Number, Entity>) -> Self {
        Self { coupling: Some(coupling), ..self }
    }

    /// Sets its [`tag`](Self::tag).
    #[must_use]
    pub const fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    const fn like(bodies: [Entity; 2], joint: &Joint) -> Self {
        Self::new(bodies, joint.kind, joint.mount)
    }

    /// The engine's definition of it, without its coupling.
    pub(crate) fn between(&self, bodies: [BodyId; 2]) -> Joint {
        Joint::new(bodies, self.kind, self.mount)
            .with_break_force(self.break_force)
            .with_break_torque(self.break_torque)
            .with_collision(self.collide)
            .with_tag(self.tag)
    }
}

impl MapEntities for BodyJoint {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let leader = self.coupling.as_mut().map(|coupling| &mut coupling.leader);
        for entity in self.bodies.iter_mut().chain(leader) {
            *entity = mapper.get_mapped(*entity);
        }
    }
}
