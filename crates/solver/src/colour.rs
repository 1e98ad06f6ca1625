//! Greedy graph colouring: sorts constraints into colours, within each of which no body is moved
//! twice, so that a colour can fill SIMD lanes.
//!
//! Colours are chosen afresh each step, in the order of the active list, and walked in the same
//! order at every lane width. Within a colour the order cannot matter. That is why every width
//! gives the same bits, and why no colouring needs saving.

use instep_threads::{Runs, Workers};

use crate::lanes::LANES;

/// The last colour takes whatever fits no other, and is solved one constraint at a time.
const COLOURS: usize = 16;
const SERIAL: u32 = COLOURS as u32 - 1;
/// Kinds of constraint within a colour, kept together so that a batch does no more than it must.
const CLASSES: usize = 4;

/// Takes the first colour that is not among those `taken` by a constraint's bodies. Returns the
/// group of that colour and `class`, and the colour as a bit.
#[inline]
pub(crate) fn assign(taken: u16, class: usize) -> (u8, u16) {
    let colour = taken.trailing_ones().min(SERIAL);
    ((colour as usize * CLASSES + class % CLASSES) as u8, 1 << colour)
}

/// The most batches that this many constraints take. Each colour may end in one that is part empty,
/// and so may the contacts of links: 17 times 7 lanes at most, which is under 15 batches.
pub(crate) const fn batches_for(constraints: usize) -> usize {
    let padded = constraints / LANES + COLOURS;
    if padded < constraints { padded } else { constraints }
}

/// A counting sort of constraints into the lanes of batches.
pub(crate) struct Layout {
    /// For each colour and class, first a count and then the next lane to fill.
    groups: [[u32; CLASSES]; COLOURS],
    /// Batches before those of the serial colour.
    pub(crate) parallel: usize,
    pub(crate) batches: usize,
}

impl Layout {
    pub(crate) const fn new() -> Self {
        Self { groups: [[0; CLASSES]; COLOURS], parallel: 0, batches: 0 }
    }

    /// Counts a constraint or, once arranged, gives it its batch and lane.
    #[inline]
    pub(crate) fn take(&mut self, group: u8) -> (usize, usize) {
        let next = &mut self.groups.as_flattened_mut()[usize::from(group) % (CLASSES * COLOURS)];
        let place = *next as usize;
        *next += 1;
        (place / LANES, place % LANES)
    }

    /// Once every constraint has its lane: for each colour but the serial one, the batch at which each class ends.
    #[cfg(shared_colours)]
    pub(crate) fn ends(&self) -> impl Iterator<Item = [usize; CLASSES]> {
        self.groups
            .iter()
            .take(SERIAL as usize)
            .map(|ends| ends.map(|end| (end as usize).div_ceil(LANES)))
    }

    /// Its batches, for jobs of so many `nanoseconds` a batch. Each colour and class is a run.
    #[inline(always)]
    #[cfg_attr(not(shared_colours), expect(unused_variables, reason = "there is one job"))]
    pub(crate) fn runs<'a, T>(
        &self,
        room: &'a mut [T],
        workers: Workers<'_>,
        nanoseconds: usize,
    ) -> Runs<'a, T> {
        let batches = room.get_mut(..self.batches).unwrap_or_default();
        #[cfg(shared_colours)]
        if workers.part_size(batches.len(), nanoseconds).is_some() {
            return Runs::cut(batches, &mut self.ends().flatten());
        }
        Runs::new(batches)
    }

    /// Starts each colour at a new batch, and tells `open` how many lanes each batch will have.
    pub(crate) fn arrange(&mut self, open: &mut dyn FnMut(usize, usize)) {
        for classes in &mut self.groups {
            self.parallel = self.batches;
            let mut end = self.batches * LANES;
            for group in classes {
                end += core::mem::replace(group, end as u32) as usize;
            }
            for batch in self.batches..end.div_ceil(LANES) {
                open(batch, (end - batch * LANES).min(LANES));
            }
            self.batches = end.div_ceil(LANES);
        }
    }
}
