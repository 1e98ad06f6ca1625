//! Which parts touch, and which of those contacts have begun.

use instep_math::Vec3;
use instep_solver::{BodyKind, Scalar, Surface};
use instep_store::Buffer;
use serde::Serialize;

use super::{Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::index::Index;
use crate::index::scene::scene;
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::State;
use crate::state::contacts::ContactPair;
use crate::state::slots::NONE;
use crate::step::posed::Posed;

/// Names a contact.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ContactKey {
    /// The body and the ordinal of each, the lower first.
    pub(crate) colliders: [(BodyId, u32); 2],
    pub(crate) parts: [u32; 2],
}

impl ContactKey {
    pub(super) fn of(pair: &ContactPair) -> Self {
        Self { colliders: pair.colliders.map(|id| (id.body(), id.ordinal())), parts: pair.parts }
    }

    fn collider_ids(&self) -> [ColliderId; 2] {
        self.colliders.map(|(body, ordinal)| body.collider(ordinal))
    }

    #[cfg(feature = "alloc")]
    pub(super) fn subject(&self) -> ([u64; 3], alloc::string::String) {
        let ([a, b], [first, second]) = (self.collider_ids(), self.parts.map(u64::from));
        let name = match self.parts {
            [0, 0] => alloc::format!("the contact of {a} and {b}"),
            _ => alloc::format!("the contact of {a} (part {first}) and {b} (part {second})"),
        };
        ([a.to_bits(), b.to_bits(), first << 32 | second], name)
    }
}

#[derive(Serialize)]
pub(crate) struct SavedContactPair {
    #[serde(skip)]
    pub(crate) key: ContactKey,
    #[serde(rename = "reported")]
    pub(crate) has_begun: bool,
    pub(crate) passing: bool,
}

/// A pair may name a collider that has gone since the last step. The next step ends it.
impl<R: Scalar> Object<R> for SavedContactPair {
    const SECTION: Section = Section::ContactPairs;
    const RESOURCE: Option<Resource> = Some(Resource::Contacts);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.contacts.iter().map(|(pair, _)| {
            let ContactPair { colliders: _, parts: _, has_begun, passing, slots: _, contact: _ } =
                *pair;
            Self { key: ContactKey::of(pair), has_begun, passing }
        })
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Self { key, has_begun, passing } = self;
        let State { objects, contacts, .. } = world.state;
        for (body, _) in key.colliders {
            objects.solver_bodies.get(body.index() as usize).ok_or(Error::NoBody(body))?;
        }
        // The pool was filled in id order, so a body's colliders are next to each other.
        let pool_slot = |id: ColliderId| {
            let [first, last] = objects.bodies.get(id.body())?.colliders;
            let own = objects.colliders.pool.slots.get(first as usize..=last as usize)?;
            let found = own.binary_search_by_key(&Some(id), |slot| Some(slot.item.as_ref()?.id));
            Some(first + found.ok()? as u32)
        };
        let slots = key.collider_ids().map(|id| pool_slot(id).unwrap_or(NONE));
        let pair = ContactPair::new(key.collider_ids(), slots, key.parts);
        require(ContactKey::of(&pair) == key, "it names no collider")?;
        let ([first, second], last) = (pair.bodies(), contacts.active.last());
        require(first < second && last.is_none_or(|last| last.key() < pair.key()), UNSORTED)?;

        // The first step moves those of sleeping bodies to their own list.
        let pair = ContactPair { has_begun, passing, ..pair };
        Ok(Resource::Contacts.fits(contacts.active.push(pair))?)
    }

    /// A contact is large, so their pool is grown just once.
    fn complete<S: Storage>(count: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        let contacts = &mut world.state.contacts;
        let room = Resource::Contacts.fits(contacts.pool.reserve(count as usize));
        room.map_err(|error| Flaw::from(error).at(Section::ContactPairs, count.saturating_sub(1)))?;
        for pair in contacts.active.iter_mut() {
            pair.contact = contacts.pool.insert(pair.bodies());
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        self.key.subject()
    }
}

/// Finds the points of each contact again, where no cache has them, so that it can be read before
/// the next step and while it sleeps.
pub(crate) fn make_manifolds<R: Scalar, S: Storage>(state: &mut State<R, S>, index: &Index<R, S>) {
    let State { objects, contacts, .. } = state;
    let scene = scene!(objects, index);
    for pair in contacts.active.iter() {
        let (Some(contact), Some(bodies @ [a, b])) =
            (contacts.pool.get_mut(pair.contact), pair.solver_bodies(&objects.solver_bodies))
        else {
            continue;
        };
        let may_touch = [a.kind(), b.kind()].contains(&BodyKind::Dynamic)
            && matches!(
                pair.slots.map(|slot| scene.placement(slot)),
                [Some(first), Some(second)] if first.bounds.overlaps(&second.bounds)
            );
        let posed = Posed::new(scene, pair, bodies).filter(|_| may_touch);
        if posed.and_then(|posed| posed.refresh(scene, &mut { *pair }, contact)).is_none() {
            // It is about to end, and the event for that must have some normal.
            contact.refresh(a, b, Vec3::Y, &[], &Surface::new(R::ZERO, R::ZERO));
        }
        contact.expire();
    }
}
