//! Morton order, for LBVH (Lauterbach and others, 2009) and HLBVH (Pantaleoni and Luebke, 2010).
//!
//! While a tree is being built, the mark of each leaf is its 30-bit code.

use instep_math::{Aabb, Real};

use super::sah::spread;
use super::schedule::Schedule;
use crate::node::{MAX_BOXES, Node, position};
use crate::tolerance::LEAST;

const BITS_PER_AXIS: u32 = 10;
/// Leaves whose codes agree in this many leading bits share a treelet.
const TREELET_BITS: u32 = 12;
pub(super) const MAX_TREELETS: usize = 1 << TREELET_BITS;
/// Deep enough for one treelet to hold every box.
pub(super) const TREELET_DEPTH: usize = MAX_BOXES.ilog2() as usize + 4;
/// The values of one digit of the radix sort, which is a byte.
pub(super) const DIGITS: usize = 256;

/// Codes and sorts the leaves at `count..2 * count`, with the nodes before them as scratch.
pub(super) fn sort<R: Real>(
    schedule: &mut impl Schedule<R>,
    nodes: &mut [Node<R>],
    count: usize,
) -> Option<()> {
    let (scratch, leaves) = nodes.get_mut(..2 * count)?.split_at_mut_checked(count)?;
    schedule.encode(leaves);
    for shift in [0, 16] {
        schedule.distribute(leaves, scratch, shift);
        schedule.distribute(scratch, leaves, shift + 8);
    }
    Some(())
}

/// Codes the leaves on a grid of cubes over their centres.
pub(super) fn encode<R: Real>(leaves: &mut [Node<R>]) {
    encode_within(&spread(leaves), leaves);
}

/// Codes some of the leaves whose positions have this [`spread`].
#[inline(always)]
pub(super) fn encode_within<R: Real>(spread: &Aabb<R>, leaves: &mut [Node<R>]) {
    if leaves.is_empty() {
        return;
    }
    let width = (spread.max - spread.min).max_element().max(R::of(LEAST));
    let shift = -width.exponent();
    let last_cell = (1 << BITS_PER_AXIS) - 1;
    let cells_per_unit = R::from_int(last_cell) / width.scale_pow2(shift);
    let cell =
        |offset: R| interleave((offset.scale_pow2(shift) * cells_per_unit).to_int() & last_cell);
    for leaf in leaves {
        let offset = position(&leaf.bounds) - spread.min;
        let code = cell(offset.x) << 2 | cell(offset.y) << 1 | cell(offset.z);
        *leaf = Node::leaf(leaf.bounds, leaf.index, code);
    }
}

/// Moves ten bits to every third place.
#[inline(always)]
fn interleave(cell: i32) -> u32 {
    let bits = cell as u32;
    let bits = (bits | bits << 16) & 0x0300_00ff;
    let bits = (bits | bits << 8) & 0x0300_f00f;
    let bits = (bits | bits << 4) & 0x030c_30c3;
    (bits | bits << 2) & 0x0924_9249
}

/// One pass of a radix sort: a stable counting sort by one byte of the code.
pub(super) fn distribute<R: Real>(from: &[Node<R>], to: &mut [Node<R>], shift: u32) {
    let mut next = [0; DIGITS];
    count_digits(from, shift, &mut next);
    let mut total = 0;
    for start in &mut next {
        total += core::mem::replace(start, total);
    }
    for node in from {
        let next = &mut next[digit(node, shift)];
        if let Some(place) = to.get_mut(*next as usize) {
            *place = *node;
        }
        *next += 1;
    }
}

#[inline(always)]
pub(super) fn digit<R: Real>(leaf: &Node<R>, shift: u32) -> usize {
    usize::from((leaf.mark() >> shift) as u8)
}

/// Adds the leaves to a histogram of their digits.
#[inline(always)]
pub(super) fn count_digits<R: Real>(leaves: &[Node<R>], shift: u32, counts: &mut [u32; DIGITS]) {
    for leaf in leaves {
        counts[digit(leaf, shift)] += 1;
    }
}

/// Splits a sorted run at the highest bit in which its codes differ.
///
/// Leaves in one cell are coded again on a grid of their own. Otherwise one far or huge box would
/// squeeze all the rest into a single cell, and leave them in no spatial order.
pub(super) fn split<R: Real>(run: &mut [Node<R>]) -> Option<usize> {
    if differing_bit(run).is_none() {
        encode(run);
        instep_store::sort_by_key(run, |leaf| (leaf.mark(), leaf.index));
    }
    let Some(bit) = differing_bit(run) else { return Some(run.len() / 2) };
    Some(run.partition_point(|leaf| leaf.mark() >> bit & 1 == 0))
}

#[inline]
fn differing_bit<R: Real>(run: &[Node<R>]) -> Option<u32> {
    (run.first()?.mark() ^ run.last()?.mark()).checked_ilog2()
}

/// How many of these sorted leaves belong to the first treelet.
pub(super) fn treelet_len<R: Real>(leaves: &[Node<R>]) -> Option<usize> {
    let treelet = |leaf: &Node<R>| leaf.mark() >> (3 * BITS_PER_AXIS - TREELET_BITS);
    let first = treelet(leaves.first()?);
    Some(leaves.iter().take_while(|leaf| treelet(leaf) == first).count())
}
