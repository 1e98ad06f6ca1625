//! The pairs of convex parts that are within the contact margin of each other.

use core::iter;

use instep_math::{Digest, Hashed, hashed_fields};
use instep_solver::{Contact, Scalar};
use instep_store::{Buffer, Full};

use crate::capacity::reserved;
use crate::id::ColliderId;
use crate::state::NONE;
use crate::storage::Storage;

/// The small, sorted half of a contact. The large half stays put in a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// The lower first.
    pub(crate) colliders: [ColliderId; 2],
    pub(crate) parts: [u32; 2],
    /// Whether the last event about it said that it began.
    pub(crate) reported: bool,
    /// Whether a one-way platform is letting the other collider through.
    pub(crate) passing: bool,
    /// The colliders' pool slots. Another collider may have one by now.
    pub(crate) slots: [u32; 2],
    /// Its place in the pool of contacts, or [`NONE`] while it is only planned.
    pub(crate) contact: u32,
}

impl Hashed for Touch {
    hashed_fields!(colliders, parts, reported, passing; skip slots, contact);
}

impl Touch {
    pub(crate) const fn new(colliders: [ColliderId; 2], slots: [u32; 2], parts: [u32; 2]) -> Self {
        Self { colliders, parts, reported: false, passing: false, slots, contact: NONE }
    }

    #[inline]
    pub(crate) fn key(&self) -> (ColliderId, ColliderId, u32, u32) {
        (self.colliders[0], self.colliders[1], self.parts[0], self.parts[1])
    }

    /// The indices of the two bodies.
    #[inline]
    pub(crate) fn bodies(&self) -> [usize; 2] {
        self.colliders.map(|collider| collider.body().index() as usize)
    }
}

/// Which list holds a touch is not state: each step first regroups them by who is awake.
#[derive(Clone)]
pub(crate) struct Touches<R: Scalar, S: Storage> {
    /// Those that a step must look at, sorted.
    pub(crate) active: S::Contacts<Touch>,
    /// Those of sleeping bodies, sorted.
    pub(crate) dormant: S::Contacts<Touch>,
    pub(crate) pool: S::Contacts<Contact<R>>,
    /// Unused places in the pool.
    pub(crate) free: S::Contacts<u32>,
}

impl<R: Scalar, S: Storage> Touches<R, S> {
    pub(crate) const EMPTY: Self = Self {
        active: Buffer::EMPTY,
        dormant: Buffer::EMPTY,
        pool: Buffer::EMPTY,
        free: Buffer::EMPTY,
    };

    /// Makes room for `total` touches, however they are split between the lists.
    pub(crate) fn reserve(&mut self, total: usize) -> Result<(), Full> {
        self.pool.reserve(total)?;
        self.active.reserve(total)?;
        self.dormant.reserve(total)?;
        self.free.reserve(total)
    }

    /// Every touch with its contact, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Touch, &Contact<R>)> {
        let (mut active, mut dormant) = (&*self.active, &*self.dormant);
        iter::from_fn(move || {
            let list = match (active, dormant) {
                ([a, ..], [b, ..]) if b.key() < a.key() => &mut dormant,
                ([], _) => &mut dormant,
                _ => &mut active,
            };
            let touch = list.split_off_first()?;
            Some((touch, self.pool.get(touch.contact as usize)?))
        })
    }

    /// Moves each touch to the list that it belongs in.
    pub(crate) fn regroup(
        &mut self,
        spare: &mut S::Contacts<Touch>,
        is_active: impl Fn(&Touch) -> bool,
    ) {
        let mut transfer = |from: &mut S::Contacts<Touch>, to: &mut S::Contacts<Touch>, moves| {
            spare.clear();
            from.retain(|touch| {
                let stays = is_active(touch) != moves;
                if !stays {
                    reserved(spare.push(*touch));
                }
                stays
            });
            reserved(to.merge(spare, Touch::key));
        };
        transfer(&mut self.dormant, &mut self.active, true);
        transfer(&mut self.active, &mut self.dormant, false);
    }
}

impl<R: Scalar, S: Storage> Hashed for Touches<R, S> {
    fn hash_into(&self, digest: &mut Digest) {
        digest.add(&((self.active.len() + self.dormant.len()) as u64));
        for (touch, contact) in self.iter() {
            digest.add_folded(touch).add_folded(contact);
        }
    }
}
