//! Removing, changing and adding bodies.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Entity, ResMut};
use instep::fixed::{Body, BodyId, Collider, ColliderId, Error, World};

use super::colliders::sync_colliders;
use super::order;
use super::properties::sync_properties;
use super::vehicles::sync_vehicle;
use super::wanted::{BodyComponents, WantedBody};
use crate::ledger::{BodyRecord, ColliderRecord, Ledger, Owner};
use crate::physics::{Bridge, Physics};
use crate::refusal::Refusals;

pub(crate) fn sync_bodies(mut physics: ResMut<Physics>, components: BodyComponents<'_, '_>) {
    let Physics { world, bridge: Bridge { ledger, refusals, .. } } = &mut *physics;
    let mut wanted = components.gather(refusals);
    wanted.values_mut().for_each(|wanted| vet_character(wanted, ledger, refusals));

    remove_unwanted(world, ledger, &wanted);

    for (&id, record) in &mut ledger.bodies {
        if let Some(wanted) = wanted.remove(&record.entity) {
            Edit { world, id, record, refusals }.make(&wanted, &mut ledger.retired);
        }
    }

    let mut new: Vec<_> = wanted.into_inner().into_values().collect();
    new.sort_by_cached_key(order::of_body);
    for wanted in new {
        if let Some((id, mut record)) = refusals.check(wanted.entity, add(world, &wanted)) {
            Edit { world, id, record: &mut record, refusals }.make(&wanted, &mut ledger.retired);
            ledger.insert_body(id, record);
        }
    }
}

/// One body of the world, with what it takes to change it.
pub(super) struct Edit<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: BodyId,
    pub(super) record: &'a mut BodyRecord,
    pub(super) refusals: &'a mut Refusals,
}

impl Edit<'_> {
    /// One change can need another: a body that becomes dynamic must first lose its plane, and one that
    /// takes a plane must first be static. So what is refused has a second try after all the rest.
    fn make(&mut self, wanted: &WantedBody<'_>, retired: &mut BTreeMap<ColliderId, Owner>) {
        let before = self.refusals.pending.len();
        for _ in 0..2 {
            self.refusals.pending.truncate(before);
            sync_colliders(self, wanted, retired);
            sync_properties(self, wanted);
            sync_vehicle(self, wanted.vehicle);
            if self.refusals.pending.len() == before {
                break;
            }
        }
    }
}

/// A body becomes a character by being replaced, and must not be lost to a controller that is then
/// refused. So a new controller is tried in an empty world, and left out if that refuses it.
fn vet_character(wanted: &mut WantedBody<'_>, ledger: &Ledger, refusals: &mut Refusals) {
    let Some(&controls) = wanted.character else { return };
    let record = ledger.body_ids.get(&wanted.entity).and_then(|id| ledger.bodies.get(id));
    if record.is_none_or(|record| record.character.is_none()) {
        let mut body = wanted.body.clone();
        body.index = None;
        let trial = World::new().add_character(body, controls);
        wanted.character = refusals.check(wanted.entity, trial).and(wanted.character);
    }
}

fn remove_unwanted(world: &mut World, ledger: &mut Ledger, wanted: &EntityHashMap<WantedBody<'_>>) {
    let stays = |id, record: &BodyRecord| {
        let is_character = wanted.get(&record.entity).map(|wanted| wanted.character.is_some());
        is_character == Some(record.character.is_some()) && world.body(id).is_ok()
    };
    let unwanted = ledger.bodies.iter().filter(|&(&id, record)| !stays(id, record));
    for id in unwanted.map(|(&id, _)| id).collect::<Vec<_>>() {
        // This fails only for a body that was removed through `world_mut`.
        world.remove(id).ok();
        ledger.remove_body(id);
    }
}

/// Adds a body with the colliders that it can take at once. Its first edit adds the rest, or refuses
/// each under its own entity.
fn add(world: &mut World, wanted: &WantedBody<'_>) -> Result<(BodyId, BodyRecord), Error> {
    let mut colliders = order::colliders(wanted);
    let mut body = wanted.body.clone();
    let id = if let Some(&controls) = wanted.character {
        colliders.truncate(1);
        world.add_character(body.clone(), controls)?
    } else {
        add_with(world, &body, &colliders).or_else(|_| {
            colliders.retain(|&(attached, collider)| attached.is_none() || is_valid(collider));
            add_with(world, &body, &colliders)
        })?
    };
    body.collider = None;
    let records = colliders.into_iter().zip(0..).map(|((attached, collider), ordinal)| {
        (id.collider(ordinal), ColliderRecord { attached, collider: collider.clone() })
    });
    let record = BodyRecord {
        entity: wanted.entity,
        body,
        colliders: records.collect(),
        character: wanted.character.copied(),
        vehicle: None,
    };
    Ok((id, record))
}

fn add_with(
    world: &mut World,
    body: &Body,
    colliders: &[(Option<Entity>, &Collider)],
) -> Result<BodyId, Error> {
    let attached = colliders.iter().filter(|(attached, _)| attached.is_some());
    world.add_with(body.clone(), &attached.map(|&(_, each)| each.clone()).collect::<Vec<_>>())
}

fn is_valid(collider: &Collider) -> bool {
    World::new().add(Body::stationary(collider.clone())).is_ok()
}
