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

use instep_math::{Digest, Hashed};
use instep_solver::{self as solver, Scalar};
use instep_store::Buffer;

use self::bodies::{Bodies, BodyRecord};
use self::colliders::{ColliderRecord, Colliders};
use self::collisions::Collisions;
use self::contacts::Contacts;
use self::joints::Joints;
use self::rules::Rules;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{CharacterState, Event, Mass, Overlap};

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
        /// Sorted, and the lower id first in each.
        pub(crate) exclusions: S::Exclusions<[BodyId; 2]> => Exclusions,
        pub(crate) collisions: Collisions<S>,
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
            exclusions,
            collisions,
        } = objects;
        digest.add(step).add(&rules.settings()).add(&rules.bounds());
        digest.add(&(bodies.slots.len() as u64));
        for (slot, solver_body) in bodies.slots.iter().zip(solver_bodies.iter()) {
            digest.add_folded(slot);
            if let Some(body) = &slot.item {
                digest.add_folded(solver_body);
                colliders.of(body).for_each(|(_, record)| record.hash_into(digest));
            }
        }
        digest.add(&(joints.slots.len() as u64));
        for (slot, joint) in joints.slots.iter().zip(solver_joints.iter()).take(S::LIMIT.joints) {
            digest.add(slot).add(&slot.item.and(Some(joint)));
        }
        digest.add(&**characters).add(contacts).add(&**overlaps).add(&**exclusions);
        colliders.overlays.hash_into(digest);
        collisions.hash_into(digest);
    }
}
