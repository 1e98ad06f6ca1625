//! The part that all builders share: splitting runs of nodes, and writing branches bottom-up.
//!
//! The `n` leaves start in the second half of `2 * n` nodes, and the tree grows from the front.
//! Using up `k` leaves writes at most `2 * k - 2` nodes, so it never reaches a leaf that is left.
//! By the same count, a subtree can be built in just the `2 * n - 2` nodes that lie under its root.

use core::ops::Range;

use instep_math::Real;

use crate::node::{Node, enclose};
use crate::walk::MAX_DEPTH;

/// Reorders a run of three or more nodes, and returns how many go to the first side; or `None`
/// to make them all children of one branch.
pub(super) type Split<R> = fn(&mut [Node<R>]) -> Option<usize>;

pub(super) struct Assembler<'a, R> {
    pub(super) nodes: &'a mut [Node<R>],
    pub(super) written: usize,
    /// Where `nodes` start in the whole tree.
    #[cfg(feature = "threads")]
    offset: usize,
}

/// A branch under construction.
#[derive(Clone, Copy)]
enum Pending<R> {
    /// Its first side is being built, and its second will end here.
    First { end: usize },
    /// Its second side is being built, and this is its first.
    Second(Node<R>),
}

impl<'a, R: Real> Assembler<'a, R> {
    pub(super) fn new(nodes: &'a mut [Node<R>]) -> Self {
        Self {
            nodes,
            written: 0,
            #[cfg(feature = "threads")]
            offset: 0,
        }
    }

    /// Writes a part of a larger tree, which starts at `offset` in it.
    #[cfg(feature = "threads")]
    pub(super) fn at(offset: usize, nodes: &'a mut [Node<R>]) -> Self {
        Self { nodes, written: 0, offset }
    }

    /// Writes all of a tree over a run of nodes but for its root, which it returns.
    /// `max_depth` is at least the logarithm of the run's length.
    pub(super) fn subtree(
        &mut self,
        run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
    ) -> Option<Node<R>> {
        self.subtree_deferring(run, max_depth, split, |_, _, _| None)
    }

    /// The same, but each run is first offered to `defer`, with the depth that is left. If that
    /// returns a root, it has made room for the run's subtree, and will see to it.
    #[inline(always)]
    pub(super) fn subtree_deferring(
        &mut self,
        mut run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
        mut defer: impl FnMut(&mut Self, Range<usize>, usize) -> Option<Node<R>>,
    ) -> Option<Node<R>> {
        let mut path = [Pending::First { end: 0 }; MAX_DEPTH];
        let mut depth = 0;
        loop {
            let mut done = loop {
                let levels = max_depth - depth;
                if let Some(root) = defer(self, run.clone(), levels) {
                    break root;
                }
                let Some(first) = divide(self.nodes.get_mut(run.clone())?, levels, split) else {
                    break self.group(run.clone())?;
                };
                *path.get_mut(depth)? = Pending::First { end: run.end };
                (run.end, depth) = (run.start + first, depth + 1);
            };
            loop {
                let Some(parent) = path.get_mut(depth.wrapping_sub(1)) else { return Some(done) };
                match *parent {
                    Pending::First { end } => {
                        (*parent, run) = (Pending::Second(done), run.end..end);
                        break;
                    }
                    Pending::Second(first) => (done, depth) = (self.join(first, done)?, depth - 1),
                }
            }
        }
    }

    /// Writes the root, and returns the tree's length.
    pub(super) fn finish(&mut self, root: Node<R>) -> Option<usize> {
        *self.nodes.get_mut(self.written)? = clear_mark(root);
        Some(self.written + 1)
    }

    /// The index in the whole tree of the next node to be written.
    #[inline(always)]
    fn next_index(&self) -> u32 {
        let index = self.written;
        #[cfg(feature = "threads")]
        let index = index + self.offset;
        index as u32
    }

    // With two schedules these have two callers, and as calls they slow a build by a tenth.
    #[cfg_attr(feature = "threads", inline(always))]
    fn group(&mut self, run: Range<usize>) -> Option<Node<R>> {
        let (index, count) = (self.next_index(), run.len() as u32);
        let members = self.nodes.get(run.clone())?;
        if let [only] = members {
            return Some(*only);
        }
        let bounds = enclose(members)?;
        for position in run {
            *self.nodes.get_mut(self.written)? = clear_mark(*self.nodes.get(position)?);
            self.written += 1;
        }
        Some(Node { bounds, index, count })
    }

    #[cfg_attr(feature = "threads", inline(always))]
    fn join(&mut self, a: Node<R>, b: Node<R>) -> Option<Node<R>> {
        let index = self.next_index();
        *self.nodes.get_mut(self.written..)?.first_chunk_mut()? = [clear_mark(a), clear_mark(b)];
        self.written += 2;
        Some(Node { bounds: a.bounds.union(&b.bounds), index, count: 2 })
    }
}

/// Splits a run as the builder wishes while depth is plentiful, and in half once it is not.
#[inline]
fn divide<R: Real>(run: &mut [Node<R>], levels: usize, split: Split<R>) -> Option<usize> {
    match run.len() {
        ..=2 => None,
        len if (len - 1).ilog2() as usize + 1 >= levels => Some(len / 2),
        len => split(run).map(|first| if first == 0 || first >= len { len / 2 } else { first }),
    }
}

/// Wipes the Morton code from a leaf.
#[inline(always)]
fn clear_mark<R: Real>(node: Node<R>) -> Node<R> {
    if node.is_leaf() { Node::leaf(node.bounds, node.index, 0) } else { node }
}
