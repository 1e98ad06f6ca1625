//! Shares the steps of a Morton build among threads, and gives the serial build's tree.
//!
//! - The radix sort counts each part's digits, and lends each part its own stretch of every bucket.
//!   The stretches are in the parts' order, so the sort stays stable.
//! - A subtree over `k` nodes with no groups writes exactly `2 k - 2`. So its place is known before
//!   it is built, and it can be built there by a job that sees nothing else.

use core::ops::Range;
use core::slice::IterMut;
use std::vec::Vec;

use instep_math::{Aabb, Real};
use instep_threads::{Items, Pool, Workers};

use super::assemble::{Assembler, Split};
use super::schedule::{Schedule, Serial};
use super::{Builder, Bvh, morton, sah};
use crate::node::{Node, enclose};
use crate::walk::Hierarchy;

/// The most nodes in a subtree that is left to one job. With fewer, the caller's thread would split
/// more levels alone. With more, HLBVH's 4,096 treelets would be joined by too few jobs.
const LARGEST_PIECE: usize = 512;

/// Roughly how long a node takes in one pass over the nodes, in assembly, and in a whole build.
const PASS_NANOSECONDS: usize = 2;
const ASSEMBLY_NANOSECONDS: usize = 25;
const BUILD_NANOSECONDS: usize = 50;

/// [`super::arrange`], on the threads of a pool if it is worth waking them.
pub(super) fn arrange<R: Real>(
    pool: &dyn Pool,
    builder: Builder,
    nodes: &mut [Node<R>],
    count: usize,
) -> Option<usize> {
    let shared = if builder == Builder::Sah { 0 } else { count.saturating_mul(BUILD_NANOSECONDS) };
    let mut len = None;
    Workers::enter(pool, shared, &mut |workers| {
        len = if workers.threads() == 1 {
            super::arrange(Serial, builder, nodes, count)
        } else {
            let schedule = Parallel { workers, pieces: Vec::new(), completed: 0 };
            super::arrange(schedule, builder, nodes, count)
        };
    });
    len
}

struct Parallel<'a, R> {
    workers: Workers<'a>,
    /// In the order of their places.
    pieces: Vec<Piece<R>>,
    /// The nodes before this one are finished.
    completed: usize,
}

/// A subtree that is left for a job. Its run of nodes waits at the end of its place.
struct Piece<R> {
    place: Range<usize>,
    run_len: usize,
    max_depth: usize,
    split: Split<R>,
}

impl<R: Real> Piece<R> {
    /// Takes a run to the place of its subtree, and returns the root, which has no box yet.
    fn reserve(
        tree: &mut Assembler<'_, R>,
        run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
    ) -> Option<(Self, Node<R>)> {
        let run_len = Some(run.len()).filter(|len| (3..=LARGEST_PIECE).contains(len))?;
        let place = tree.written..tree.written + 2 * run_len - 2;
        let room = tree.nodes.get_mut(..run.end).filter(|room| place.end <= room.len())?;
        room.copy_within(run, place.end - run_len);
        tree.written = place.end;
        let root = Node::from_raw(Aabb::ZERO, place.end as u32 - 2, 2);
        Some((Self { place, run_len, max_depth, split }, root))
    }

    /// Writes the subtree to `nodes`, which are those of its place.
    fn build(&self, nodes: &mut [Node<R>]) {
        let run = self.place.len() - self.run_len..self.place.len();
        Assembler::at(self.place.start, nodes).subtree(run, self.max_depth, self.split);
    }
}

impl<R: Real> Schedule<R> for Parallel<'_, R> {
    fn encode(&mut self, leaves: &mut [Node<R>]) {
        let mut spread = Aabb::EMPTY;
        self.workers.map(
            &*leaves,
            PASS_NANOSECONDS,
            |part, give| give(sah::spread(part)),
            |part| spread = spread.union(&part),
        );
        self.workers
            .for_each(leaves, PASS_NANOSECONDS, |part| morton::encode_within(&spread, part));
    }

    fn distribute(&mut self, from: &[Node<R>], mut to: &mut [Node<R>], shift: u32) {
        let Some(size) = self.workers.part_size(from.len(), PASS_NANOSECONDS) else {
            return morton::distribute(from, to, shift);
        };
        let parts: Vec<_> = from.chunks(size).collect();
        let mut counts = std::vec![[0; morton::DIGITS]; parts.len()];
        let jobs = (parts.as_slice(), counts.as_mut_slice());
        self.workers.for_each(jobs, size * PASS_NANOSECONDS, |(parts, counts)| {
            for (part, counts) in parts.iter().zip(counts) {
                morton::count_digits(part, shift, counts);
            }
        });

        let mut buckets: Vec<[IterMut<'_, Node<R>>; morton::DIGITS]> =
            parts.iter().map(|_| core::array::from_fn(|_| IterMut::default())).collect();
        for digit in 0..morton::DIGITS {
            for (buckets, counts) in buckets.iter_mut().zip(&counts) {
                buckets[digit] = to.take_first(counts[digit] as usize).iter_mut();
            }
        }

        let jobs = (parts.as_slice(), buckets.as_mut_slice());
        self.workers.for_each(jobs, size * PASS_NANOSECONDS, |(parts, buckets)| {
            for (part, buckets) in parts.iter().zip(buckets) {
                for node in *part {
                    if let Some(place) = buckets[morton::digit(node, shift)].next() {
                        *place = *node;
                    }
                }
            }
        });
    }

    fn subtree(
        &mut self,
        tree: &mut Assembler<'_, R>,
        run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
    ) -> Option<Node<R>> {
        tree.subtree_deferring(run, max_depth, split, |tree, run, max_depth| {
            let (piece, root) = Piece::reserve(tree, run, max_depth, split)?;
            self.pieces.push(piece);
            Some(root)
        })
    }

    fn complete(&mut self, tree: &mut Assembler<'_, R>, roots: Range<usize>) {
        let (mut rest, mut passed) = (&mut *tree.nodes, 0);
        let mut places = Vec::with_capacity(self.pieces.len());
        for Piece { place, .. } in &self.pieces {
            let _between = rest.take_first(place.start - passed);
            places.push(rest.take_first(place.len()));
            passed = place.end;
        }
        let total: usize = self.pieces.iter().map(|piece| piece.run_len).sum();
        let nanoseconds = total / places.len().max(1) * ASSEMBLY_NANOSECONDS;
        let jobs = (self.pieces.as_slice(), places.as_mut_slice());
        self.workers.for_each(jobs, nanoseconds, |(pieces, places)| {
            pieces.iter().zip(places).for_each(|(piece, nodes)| piece.build(nodes));
        });

        // The branches above the pieces lie between and after them, children before parents.
        for Piece { place, .. } in self.pieces.drain(..) {
            refit_branches(tree.nodes, self.completed..place.start);
            self.completed = place.end;
        }
        refit_branches(tree.nodes, self.completed..tree.written);
        refit_branches(tree.nodes, roots);
        self.completed = tree.written;
    }
}

/// Gives each branch in a range the box round its children.
fn refit_branches<R: Real>(nodes: &mut [Node<R>], range: Range<usize>) {
    for position in range {
        if let Some((earlier, [node, ..])) = nodes.split_at_mut_checked(position)
            && !node.is_leaf()
            && let Some(bounds) = enclose(Bvh::from_nodes(earlier).children(node))
        {
            node.bounds = bounds;
        }
    }
}

#[cfg(test)]
mod tests;
