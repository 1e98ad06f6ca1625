//! Where the solver's contacts stay put while their pairs are sorted and moved about.
//!
//! Which place a contact has is not state, and nor is what an unused place holds. So a step that
//! may yet be refused can already make its new contacts here, as *drafts*.

use core::mem;

use instep_solver::{Contact, Scalar};
use instep_store::{Buffer, Full, sort_by_unique_key};

use super::contacts::ContactPair;
use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::storage::Storage;
use crate::base::table::{Pass, Resize, Table, Usage, capacity};

#[derive(Clone)]
pub(crate) struct ContactPool<R: Scalar, S: Storage> {
    pub(crate) contacts: S::Contacts<Contact<R>>,
    /// The unused places.
    free: S::Contacts<u32>,
}

/// How far a step's drafts have gone into the pool's unused room.
#[derive(Clone, Copy)]
pub(crate) struct Drafts {
    /// How many entries of the free list hold no draft.
    free: usize,
    /// The pool's length without drafts.
    len: usize,
}

impl<R: Scalar, S: Storage> ContactPool<R, S> {
    pub(crate) fn reserve(&mut self, total: usize) -> Result<(), Full> {
        self.contacts.reserve(total)?;
        self.free.reserve(total)
    }

    #[inline]
    pub(crate) fn get(&self, place: u32) -> Option<&Contact<R>> {
        self.contacts.get(place as usize)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, place: u32) -> Option<&mut Contact<R>> {
        self.contacts.get_mut(place as usize)
    }

    /// Adds a contact without points between two bodies, in room that is reserved.
    pub(crate) fn insert(&mut self, bodies: [u32; 2]) -> u32 {
        let place = self.free.pop().unwrap_or(self.contacts.len() as u32);
        reserved(self.write_blank(place, bodies));
        place
    }

    pub(crate) fn remove(&mut self, place: u32) {
        reserved(self.free.push(place));
    }

    pub(crate) fn start_drafts(&self) -> Drafts {
        Drafts { free: self.free.len(), len: self.contacts.len() }
    }

    /// Adds a draft without points, unless that takes more memory than the step would otherwise
    /// need, which is room for `needed` contacts at least.
    pub(crate) fn draft(
        &mut self,
        drafts: &mut Drafts,
        bodies: [u32; 2],
        needed: usize,
    ) -> Option<u32> {
        let place = match self.free.get(drafts.free.wrapping_sub(1)) {
            Some(&place) => {
                drafts.free -= 1;
                place
            }
            None if self.contacts.len() < capacity(&self.contacts).max(needed) => {
                self.contacts.len() as u32
            }
            None => return None,
        };
        self.write_blank(place, bodies).ok().map(|()| place)
    }

    /// For a step that is refused.
    pub(crate) fn discard_drafts(&mut self, drafts: Drafts) {
        self.contacts.truncate(drafts.len);
    }

    /// Takes the drafts' places off the free list. Do this before any contact is removed.
    pub(crate) fn keep_drafts(&mut self, drafts: Drafts) {
        self.free.truncate(drafts.free);
    }

    /// Moves drafts that lengthened the pool into places that have since come free, so that the
    /// pool is never longer than the most contacts that a step has had. `places` are those in use.
    pub(crate) fn compact<'a>(
        &mut self,
        drafts: Drafts,
        places: impl Iterator<Item = &'a mut u32>,
    ) {
        let len = self.contacts.len();
        let surplus = len.saturating_sub(self.free.len()).max(drafts.len)..len;
        if surplus.is_empty() {
            return;
        }
        for place in places.filter(|place| surplus.contains(&(**place as usize))) {
            if let Some(free) = self.free.pop()
                && let Ok([from, to]) =
                    self.contacts.get_disjoint_mut([*place as usize, free as usize])
            {
                (*to, *place) = (*from, free);
            }
        }
        self.contacts.truncate(surplus.start);
    }

    /// Once an eighth of the `pairs` are out of order, has their contacts trade places until none is.
    /// A processor fetches ahead of a walk that goes one way. `places` is scratch.
    #[inline(never)]
    pub(crate) fn tidy(
        &mut self,
        pairs: &mut [ContactPair],
        places: &mut impl Buffer<u32>,
    ) -> Option<()> {
        let steps = pairs.iter().zip(pairs.iter().skip(1));
        if steps.filter(|(pair, next)| next.contact < pair.contact).count() <= pairs.len() / 8 {
            return None;
        }
        places.clear();
        pairs.iter().for_each(|pair| reserved(places.push(pair.contact)));
        sort_by_unique_key(places, |&place| place);
        for (first, &start) in places.iter().enumerate() {
            // Each swap puts one contact in its place, and hands that of `start` on round the cycle.
            let (mut rank, mut place) = (first, start);
            loop {
                let source = mem::replace(&mut pairs.get_mut(rank)?.contact, place);
                if source == start {
                    break;
                }
                let [to, from] =
                    self.contacts.get_disjoint_mut([place as usize, source as usize]).ok()?;
                mem::swap(to, from);
                (rank, place) = (places.binary_search(&source).ok()?, source);
            }
        }
        Some(())
    }

    /// `place` may be just past the end.
    #[inline(never)]
    fn write_blank(&mut self, place: u32, [first, second]: [u32; 2]) -> Result<(), Full> {
        let blank = Contact::new(first, second);
        match self.get_mut(place) {
            Some(unused) => *unused = blank,
            None => self.contacts.push(blank)?,
        }
        Ok(())
    }
}

impl<R: Scalar, S: Storage> Table<Resource> for ContactPool<R, S> {
    const NEW: Self = Self { contacts: Buffer::EMPTY, free: Buffer::EMPTY };

    fn copy_from(&mut self, source: &Self, pass: Pass, by: Resource) -> Result<(), Error> {
        self.contacts.copy_from(&source.contacts, pass, by)?;
        by.fits(self.free.reserve(source.contacts.len()))?;
        self.free.copy_from(&source.free, pass, by)
    }

    /// Drafts only borrow idle room, so the high-water mark is that of the free list, which is
    /// reserved for the contacts themselves.
    fn measure(&self, usage: &mut Usage, by: Resource) {
        usage.bytes += self.contacts.bytes();
        self.free.measure(usage, by);
    }

    fn resize_room(&mut self, resize: Resize<'_>, by: Resource) -> Result<(), Error> {
        self.contacts.resize_room(resize, by)?;
        self.free.resize_room(resize, by)
    }
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use alloc::vec::Vec;

    use instep_math::Rng;

    use super::*;
    use crate::{BodyId, Heap};

    #[test]
    fn tidying_leaves_each_pair_its_contact_and_the_places_in_order() {
        let (mut pool, mut rng) = (<ContactPool<f32, Heap>>::NEW, Rng::new(3));
        let (mut pairs, mut places) = (Vec::new(), <Heap as Storage>::Contacts::EMPTY);
        for name in 1..500 {
            let colliders = [0, name].map(|index| BodyId::from_bits(index.into()).collider(0));
            let contact = pool.insert([0, name]);
            let pair = ContactPair { contact, ..ContactPair::new(colliders, [0; 2], [0; 2]) };
            if rng.below(4) > 0 {
                pairs.insert(rng.below(pairs.len() as u32 + 1) as usize, pair);
            }
        }
        pool.tidy(&mut pairs, &mut places).unwrap();
        assert!(pairs.is_sorted_by_key(|pair| pair.contact));
        assert!(pairs.iter().all(|pair| pool.get(pair.contact).unwrap().bodies() == pair.bodies()));
    }

    /// Each contact is known by its second body. Steps add and end contacts at random, and some are refused.
    #[test]
    fn drafts_harm_no_contact_and_leave_the_pool_no_longer_than_its_most_contacts() {
        let (mut pool, mut rng) = (<ContactPool<f32, Heap>>::NEW, Rng::new(3));
        let (mut contacts, mut names, mut most) = (Vec::<(u32, u32)>::new(), 1.., 0);
        for _ in 0..2000 {
            let mut drafts = pool.start_drafts();
            let (mut planned, ended): (Vec<_>, Vec<_>) =
                contacts.iter().partition(|_| rng.below(4) > 0);
            for name in names.by_ref().take(rng.below(12) as usize) {
                let place = pool.draft(&mut drafts, [0, name], planned.len() + 1);
                planned.push((name, place.unwrap_or(u32::MAX)));
            }
            if rng.below(5) == 0 {
                pool.discard_drafts(drafts);
            } else {
                pool.reserve(planned.len()).unwrap();
                pool.keep_drafts(drafts);
                ended.iter().for_each(|&(_, place)| pool.remove(place));
                pool.compact(drafts, planned.iter_mut().map(|(_, place)| place));
                for (name, place) in planned.iter_mut().filter(|(_, place)| *place == u32::MAX) {
                    *place = pool.insert([0, *name]);
                }
                contacts = planned;
            }
            most = most.max(contacts.len());
            assert!(
                contacts
                    .iter()
                    .all(|&(name, place)| pool.get(place).unwrap().bodies() == [0, name])
            );
            assert_eq!((pool.contacts.len(), pool.free.len()), (most, most - contacts.len()));
        }
    }
}
