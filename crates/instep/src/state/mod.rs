//! Everything that decides a world's future, and so everything that is saved and hashed.

pub(crate) mod bodies;
pub(crate) mod colliders;
pub(crate) mod collisions;
pub(crate) mod contact_pool;
pub(crate) mod contacts;
pub(crate) mod joints;
pub(crate) mod overlays;
pub(crate) mod rules;
pub(crate) mod slots;
pub(crate) mod soft;
pub(crate) mod vehicles;
pub(crate) mod waters;

use instep_math::{Digest, Folded, Hashed, Vec3};
use instep_solver::{self as solver, BodyKind, Scalar};
use instep_store::Buffer;

use self::bodies::{Bodies, BodyRecord};
use self::colliders::{ColliderRecord, Colliders};
use self::collisions::Collisions;
use self::contacts::Contacts;
use self::joints::Joints;
use self::rules::Rules;
use self::soft::SoftBodies;
use self::vehicles::{VehicleRecord, WheelRecord, wheels_of};
use self::waters::NumberedWater;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{CharacterState, Event, Ground, Mass, Overlap, Vehicle};

table! {
    /// What users have put in a world, and what steps have found there.
    struct State<R: Scalar, S: Storage> {
        pub(crate) step: u64,
        pub(crate) objects: Objects<R, S>,
        pub(crate) contacts: Contacts<R, S>,
        /// Sorted.
        pub(crate) overlaps: S::Overlaps<Overlap> => Overlaps,
        /// Those of the last step.
        pub(crate) events: S::Events<Event<R>> => Events,
    }
}

table! {
    /// The part of the state that edits change.
    struct Objects<R: Scalar, S: Storage> {
        pub(crate) rules: Rules<R>,
        pub(crate) bodies: Bodies<R, S> => Bodies,
        /// The solver's record of each body, at the same index.
        pub(crate) solver_bodies: S::Bodies<solver::Body<R>> => Bodies,
        pub(crate) colliders: Colliders<R, S> => Colliders,
        pub(crate) joints: Joints<R, S> => Joints,
        /// The solver's record of each joint, at the same index.
        pub(crate) solver_joints: S::Joints<solver::Joint<R>> => Joints,
        /// Sorted by body.
        pub(crate) characters: S::Characters<CharacterState<R>> => Characters,
        /// Sorted by body.
        pub(crate) vehicles: S::Vehicles<VehicleRecord<R>> => Vehicles,
        /// Sorted by body, and then as they were given.
        pub(crate) wheels: S::Wheels<WheelRecord<R>> => Wheels,
        /// Sorted, and the lower id first in each.
        pub(crate) exclusions: S::Exclusions<[BodyId; 2]> => Exclusions,
        pub(crate) collisions: Collisions<S>,
        /// Sorted by number.
        pub(crate) waters: S::Waters<NumberedWater<R>> => Waters,
        pub(crate) soft: SoftBodies<R, S>,
    }
}

impl<R: Scalar, S: Storage> Objects<R, S> {
    pub(crate) fn solver_body(&self, body: BodyId) -> Option<&solver::Body<R>> {
        self.bodies.get(body).and(self.solver_bodies.get(body.index() as usize))
    }

    /// A body, and the mass that it was given.
    pub(crate) fn body_and_mass(&self, id: BodyId) -> Option<(&BodyRecord<R>, Mass<R>)> {
        let body = self.bodies.get(id)?;
        Some((body, body.mass(self.solver_body(id)?)))
    }

    /// A collider and its pool slot. It walks the body's colliders.
    pub(crate) fn find_collider(&self, id: ColliderId) -> Option<(u32, &ColliderRecord<R>)> {
        self.colliders.of(self.bodies.get(id.body())?).find(|(_, record)| record.id == id)
    }

    /// Drops the objects that are listed by a body that is being removed.
    pub(crate) fn forget_body(&mut self, id: BodyId) {
        self.exclusions.retain(|pair| !pair.contains(&id));
        self.characters.retain(|character| character.body != id);
        self.forget_vehicle(id);
    }

    pub(crate) fn forget_vehicle(&mut self, id: BodyId) {
        if self.vehicle(id).is_ok() {
            self.vehicles.retain(|vehicle| vehicle.body != id);
            self.wheels.retain(|wheel| wheel.body != id);
        }
    }

    /// A character, and its place among them.
    pub(crate) fn character(&self, id: BodyId) -> Result<(usize, &CharacterState<R>), Error> {
        place_of(&self.characters, id)
            .and_then(|place| Some((place, self.characters.get(place)?)))
            .ok_or(Error::NotCharacter(id))
    }

    /// A vehicle, and its place among them.
    pub(crate) fn vehicle(&self, id: BodyId) -> Result<(usize, &Vehicle<R>), Error> {
        let place = self.vehicles.binary_search_by_key(&id, |each| each.body).ok();
        let found = place.and_then(|place| Some((place, &self.vehicles.get(place)?.definition)));
        found.ok_or(Error::NotVehicle(id))
    }

    pub(crate) fn wheels_of(&self, id: BodyId) -> &[WheelRecord<R>] {
        self.wheels.get(wheels_of(&self.wheels, id)).unwrap_or_default()
    }

    /// What moves some ground, and the velocity of its surface at its point. `None` if it is gone.
    pub(crate) fn footing(&self, ground: &Ground<R>) -> Option<(BodyKind, Vec3<R>)> {
        let id = ground.collider.body();
        let (body, solver_body) =
            (self.bodies.get(id).filter(|body| body.enabled)?, self.solver_body(id)?);
        let belt = self.colliders.belt(body, ground)?;
        Some((
            body.kind,
            belt + solver_body.velocity_at(ground.point - solver_body.pose().position),
        ))
    }
}

impl<R: Scalar, S: Storage> Hashed for State<R, S> {
    fn hash_into(&self, digest: &mut Digest) {
        // Taken apart by name, so that a new field does not compile until it is hashed. Events
        // follow from the step before, and bear on nothing after.
        let Self { step, objects, contacts, overlaps, events: _ } = self;
        let Objects {
            rules,
            bodies,
            solver_bodies,
            colliders,
            joints,
            solver_joints,
            characters,
            vehicles,
            wheels,
            exclusions,
            collisions,
            waters,
            soft,
        } = objects;
        digest.add(step).add(&rules.settings()).add(&rules.bounds());
        digest.add(&(bodies.slots.len() as u64));
        let mut folded = Folded::new();
        for (slot, solver_body) in bodies.slots.iter().zip(solver_bodies.iter()) {
            folded.add(slot);
            if let Some(body) = &slot.item {
                folded.add(solver_body);
                for (_, record) in colliders.of(body) {
                    folded.add(record);
                }
            }
        }
        digest.add(&(joints.slots.len() as u64));
        for (slot, joint) in joints.slots.iter().zip(solver_joints.iter()).take(S::LIMIT.joints) {
            folded.add(slot).add(&slot.item.and(Some(joint)));
        }
        wheels.iter().for_each(|wheel| _ = folded.add(wheel));
        digest.add(&folded);
        digest.add(&**characters).add(contacts).add(&**overlaps).add(&**exclusions);
        colliders.overlays.hash_into(digest);
        collisions.hash_into(digest);
        if !vehicles.is_empty() {
            digest.add(&**vehicles);
        }
        if !waters.is_empty() {
            digest.add("waters").add(&**waters);
        }
        soft.hash_into(digest);
    }
}

/// That of a body's character among them all.
pub(crate) fn place_of<R>(characters: &[CharacterState<R>], id: BodyId) -> Option<usize> {
    characters.binary_search_by_key(&id, |each| each.body).ok()
}
