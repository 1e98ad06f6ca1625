//! The memory that a step keeps its contacts in.

use instep_threads::Runs;

use super::batch::ContactBatch;
use super::linked::LinkContact;
use crate::colour;
use crate::lanes::LANES;
use crate::scalar::{Scalar, Word};

/// Room for a few contacts during a step: eight, or one on a target without vector registers.
/// `W` is [`Scalar::Word`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(lanes, repr(C, align(32)))]
#[doc(alias("ContactBatch"))]
pub struct ContactScratch<W>(Room<W>);

/// Batches fill the scratch from the front, and the contacts of links from the back.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one on")]
// Left to itself, the compiler may mark a batch with a value that is not zero.
#[repr(u8)]
enum Room<W> {
    Batch(ContactBatch<W>),
    /// Each number is kept as its bytes, since `W` does not tell the scalar.
    Linked([LinkContact<[u8; 8]>; LANES]),
}

impl<W: Word> ContactScratch<W> {
    /// All zero bytes. A step does not care what its scratch holds.
    pub const EMPTY: Self = Self(Room::Batch(ContactBatch::EMPTY));

    /// How many elements a step needs for this many active contacts.
    pub const fn needed(contacts: usize) -> usize {
        colour::batches_for(contacts)
    }

    /// Readies a batch whose first `lanes` contacts are about to be written.
    pub(super) fn open(&mut self, lanes: usize) {
        if lanes < LANES || self.batch().is_none() {
            *self = Self::EMPTY;
        }
        if let Some(batch) = self.batch() {
            batch.open(lanes);
        }
    }

    /// Visits the index of each contact in some batches.
    pub(super) fn each_contact(runs: &Runs<'_, Self>, visit: &mut dyn FnMut(u32)) {
        for scratch in runs.iter().flatten() {
            if let Room::Batch(batch) = &scratch.0 {
                batch.lanes().for_each(|(_, index, _)| visit(index));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn batch(&mut self) -> Option<&mut ContactBatch<W>> {
        if let Room::Batch(batch) = &mut self.0 { Some(batch) } else { None }
    }
}

impl<W: Word> Default for ContactScratch<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The contact of a link that [`store`] put at `place`.
#[inline]
pub(crate) fn load<R: Scalar>(
    room: &[ContactScratch<R::Word>],
    place: usize,
) -> Option<LinkContact<R>> {
    let Room::Linked(contacts) = &room.iter().nth_back(place / LANES)?.0 else { return None };
    Some(contacts[place % LANES].map(|bytes| R::from_bits64(u64::from_ne_bytes(bytes))))
}

#[inline]
pub(crate) fn store<R: Scalar>(
    room: &mut [ContactScratch<R::Word>],
    place: usize,
    contact: &LinkContact<R>,
) {
    let bytes = || contact.map(|number| number.to_bits64().to_ne_bytes());
    match room.iter_mut().nth_back(place / LANES) {
        Some(ContactScratch(Room::Linked(contacts))) => contacts[place % LANES] = bytes(),
        Some(scratch) => scratch.0 = Room::Linked([bytes(); LANES]),
        None => {}
    }
}
