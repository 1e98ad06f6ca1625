//! Sorts constraints into colours, within each of which no body is moved twice.
//!
//! Colours are dealt afresh each step, in the order of the active list, and walked in the same
//! order at every lane width. Within a colour the order cannot matter. That is why every width
//! gives the same bits, and why no colouring needs saving.

use crate::lanes::LANES;

/// The last colour takes whatever fits no other, and is solved one constraint at a time.
pub(crate) const COLOURS: usize = 16;
const SERIAL: u32 = COLOURS as u32 - 1;
/// Kinds of constraint within a colour, kept together so that a batch does no more than it must.
const CLASSES: usize = 4;

/// Takes a colour that neither body has, given their sets of colours (`None` for a body that
/// does not yield), and returns the group of a constraint of that colour and `class`.
///
/// Constraints against an unyielding body take late colours, and so have the last word.
#[inline]
pub(crate) fn deal(sets: [Option<u16>; 2], class: usize) -> (u8, u16) {
    let taken = sets[0].unwrap_or(0) | sets[1].unwrap_or(0);
    let free = !taken & ((1 << SERIAL) - 1);
    let colour = match sets {
        _ if free == 0 => SERIAL,
        [Some(_), Some(_)] => free.trailing_zeros(),
        _ => u16::BITS - 1 - free.leading_zeros(),
    };
    ((colour as usize * CLASSES + class % CLASSES) as u8, 1 << colour)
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
