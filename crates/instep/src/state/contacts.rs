//! The pairs of convex parts that are within the contact margin of each other.

use core::iter;

use instep_math::{Digest, Folded, Hashed, Vec3, hashed_as};
use instep_solver::{self as solver, Contact, Scalar};
use instep_store::{Buffer, Full};

use super::contact_pool::ContactPool;
use super::slots::NONE;
use crate::base::error::reserved;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{ContactInfo, Event};

/// The small, sorted half of a contact. The large half stays put in a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPair {
    /// The lower first.
    pub(crate) colliders: [ColliderId; 2],
    pub(crate) parts: [u32; 2],
    /// Whether the last event about it said that it began.
    pub(crate) has_begun: bool,
    /// Whether a one-way platform is letting the other collider through.
    pub(crate) passing: bool,
    /// The colliders' pool slots. Another collider may have one by now.
    pub(crate) slots: [u32; 2],
    /// Its place in the pool of contacts, or [`NONE`] while it waits for one.
    pub(crate) contact: u32,
}

impl Hashed for ContactPair {
    hashed_as!(|pair| {
        let Self { colliders, parts, has_begun, passing, slots: _, contact: _ } = *pair;
        (colliders, parts, [has_begun, passing].map(u8::from))
    });
}

impl ContactPair {
    pub(crate) const fn new(colliders: [ColliderId; 2], slots: [u32; 2], parts: [u32; 2]) -> Self {
        Self { colliders, parts, has_begun: false, passing: false, slots, contact: NONE }
    }

    #[inline]
    pub(crate) fn key(&self) -> (ColliderId, ColliderId, u32, u32) {
        (self.colliders[0], self.colliders[1], self.parts[0], self.parts[1])
    }

    /// The indices of the two bodies.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn bodies(&self) -> [u32; 2] {
        self.colliders.map(|collider| collider.body().index())
    }

    #[inline]
    pub(crate) fn solver_bodies<'a, R: Scalar>(
        &self,
        all: &'a [solver::Body<R>],
    ) -> Option<[&'a solver::Body<R>; 2]> {
        let [first, second] = self.bodies();
        Some([all.get(first as usize)?, all.get(second as usize)?])
    }

    /// Where and how hard the two parts touch.
    #[inline(never)]
    pub(crate) fn describe<R: Scalar>(
        &self,
        contacts: &[Contact<R>],
        solver_bodies: &[solver::Body<R>],
    ) -> ContactInfo<R> {
        let (Self { colliders, parts, .. }, zero) = (*self, Vec3::ZERO);
        let mut info =
            ContactInfo { colliders, parts, point: zero, normal: zero, impulse: R::ZERO };
        if let Some(contact) = contacts.get(self.contact as usize)
            && let Some([a, b]) = self.solver_bodies(solver_bodies)
        {
            info.point = a.pose().position + contact.deepest().map_or(zero, |point| point.offset);
            (info.normal, info.impulse) = (contact.normal(), contact.impulse(a, b));
        }
        info
    }

    /// [`describe`](Self::describe)s it, given where the first centre of mass was when its points
    /// were found.
    pub(crate) fn began<R: Scalar>(
        &self,
        contacts: &[Contact<R>],
        solver_bodies: &[solver::Body<R>],
        then: Vec3<R>,
    ) -> Event<R> {
        let mut info = self.describe(contacts, solver_bodies);
        if let Some([first, _]) = self.solver_bodies(solver_bodies) {
            info.point += then - first.pose().position;
        }
        Event::ContactBegan(info)
    }

    pub(crate) fn ended<R: Scalar>(
        &self,
        contacts: &[Contact<R>],
        solver_bodies: &[solver::Body<R>],
    ) -> Event<R> {
        Event::ContactEnded(ContactInfo {
            impulse: R::ZERO,
            ..self.describe(contacts, solver_bodies)
        })
    }
}

table! {
    /// Which list holds a pair is not state: each step first regroups them by who is awake.
    struct Contacts<R: Scalar, S: Storage> {
        /// Those that a step must look at, sorted.
        pub(crate) active: S::Contacts<ContactPair> => Contacts,
        /// Those of sleeping bodies, sorted.
        pub(crate) sleeping: S::Contacts<ContactPair> => Contacts,
        pub(crate) pool: ContactPool<R, S> => Contacts,
    }
}

impl<R: Scalar, S: Storage> Contacts<R, S> {
    /// Makes room for `total` pairs, however they are split between the lists.
    pub(crate) fn reserve(&mut self, total: usize) -> Result<(), Full> {
        self.pool.reserve(total)?;
        self.active.reserve(total)?;
        self.sleeping.reserve(total)
    }

    /// Every pair with its contact, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&ContactPair, &Contact<R>)> {
        let (mut active, mut sleeping) = (&*self.active, &*self.sleeping);
        iter::from_fn(move || {
            let list = match (active, sleeping) {
                ([a, ..], [b, ..]) if b.key() < a.key() => &mut sleeping,
                ([], _) => &mut sleeping,
                _ => &mut active,
            };
            let pair = list.split_off_first()?;
            Some((pair, self.pool.get(pair.contact)?))
        })
    }

    /// Moves each pair to the list that it belongs in.
    pub(crate) fn regroup(
        &mut self,
        spare: &mut S::Contacts<ContactPair>,
        is_active: impl Fn(&ContactPair) -> bool,
    ) {
        type List<S> = <S as Storage>::Contacts<ContactPair>;
        let mut transfer = |from: &mut List<S>, to: &mut List<S>, moves| {
            spare.clear();
            from.retain(|pair| {
                let stays = is_active(pair) != moves;
                if !stays {
                    reserved(spare.push(*pair));
                }
                stays
            });
            reserved(to.merge(spare, ContactPair::key));
        };
        transfer(&mut self.sleeping, &mut self.active, true);
        transfer(&mut self.active, &mut self.sleeping, false);
    }
}

impl<R: Scalar, S: Storage> Hashed for Contacts<R, S> {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&((self.active.len() + self.sleeping.len()) as u64));
        let mut folded = Folded::new();
        for (pair, contact) in self.iter() {
            folded.add(pair).add(contact);
        }
        digest.add(&folded);
    }
}
