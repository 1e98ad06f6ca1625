//! What the world would not do, and why.

use std::{fmt, mem};

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;

/// A change that was not made. It is sent as a message and logged as a warning, once for as long as
/// it stands.
///
/// The world keeps what it had. A component that was refused is tried again before each step, so
/// mending it is enough. A push that was refused is dropped. So is a new pose or velocity for a body that
/// is in the world, since the step writes the body's own over it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    /// The entity that the change was for. There is none for a blast, or for a step that does not fit.
    pub entity: Option<Entity>,
    /// Why.
    pub cause: Cause,
}

/// Why a change was refused, or an entity could not be read.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The engine's own reason.
    #[error(transparent)]
    Engine(#[from] instep::Error),
    /// This entity has no body in the world, and one is needed.
    #[error("entity {0} has no body in the world")]
    NoBody(Entity),
    /// This entity has no joint in the world, and one is needed.
    #[error("entity {0} has no joint in the world")]
    NoJoint(Entity),
    /// A transform that a body follows has a number that is not finite, or that `Fixed` cannot hold.
    #[error("a transform that a body follows must be finite, and within the range of `Fixed`")]
    InvalidTransform,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(formatter, "a change to entity {entity} was refused: ")?,
            None => write!(formatter, "a change to the world was refused: ")?,
        }
        self.cause.fmt(formatter)
    }
}

impl std::error::Error for Refusal {}

impl MapEntities for Refusal {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.entity.map_entities(mapper);
        if let Cause::NoBody(entity) | Cause::NoJoint(entity) = &mut self.cause {
            entity.map_entities(mapper);
        }
    }
}

/// The refusals of the step in hand, and of the one before.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refusals {
    pub(crate) pending: Vec<Refusal>,
    pub(crate) standing: Vec<Refusal>,
}

impl Refusals {
    /// Gives the value of a call that succeeded, and notes the cause of one that did not.
    pub(crate) fn check<T>(
        &mut self,
        entity: impl Into<Option<Entity>>,
        outcome: Result<T, impl Into<Cause>>,
    ) -> Option<T> {
        outcome.map_err(|cause| self.refuse(entity, cause.into())).ok()
    }

    pub(crate) fn refuse(&mut self, entity: impl Into<Option<Entity>>, cause: Cause) {
        self.pending.push(Refusal { entity: entity.into(), cause });
    }

    /// Ends a step, and gives those of its refusals that the step before did not have.
    pub(crate) fn settle(&mut self) -> impl Iterator<Item = Refusal> {
        self.pending.sort_by_key(|refusal| refusal.entity);
        self.pending.dedup();
        let mut before = mem::replace(&mut self.standing, mem::take(&mut self.pending));
        // A rollback may have numbered them anew.
        before.sort_by_key(|refusal| refusal.entity);
        self.standing.iter().copied().filter(move |refusal| {
            let first = before.partition_point(|old| old.entity < refusal.entity);
            let mut own = before[first..].iter().take_while(|old| old.entity == refusal.entity);
            own.all(|old| old.cause != refusal.cause)
        })
    }
}

impl MapEntities for Refusals {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.pending.map_entities(mapper);
        self.standing.map_entities(mapper);
    }
}
