//! The steps of a build that threads can share, and how one thread takes them.

use core::ops::Range;

use instep_math::Real;

use super::assemble::{Assembler, Split};
use super::morton;
use crate::node::Node;

/// Decides who does each step of a build, and when. Every schedule gives the same tree.
pub(super) trait Schedule<R: Real> {
    /// [`morton::encode`].
    fn encode(&mut self, leaves: &mut [Node<R>]);

    /// [`morton::distribute`].
    fn distribute(&mut self, from: &[Node<R>], to: &mut [Node<R>], shift: u32);

    /// [`Assembler::subtree`], for a `split` that never makes a group. The subtree and its root's
    /// box may be unfinished until [`complete`](Self::complete).
    fn subtree(
        &mut self,
        tree: &mut Assembler<'_, R>,
        run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
    ) -> Option<Node<R>>;

    /// Finishes the subtrees so far, whose roots are now at `roots`.
    fn complete(&mut self, tree: &mut Assembler<'_, R>, roots: Range<usize>);
}

/// Takes each step at once, on the caller's thread, with no heap.
pub(super) struct Serial;

impl<R: Real> Schedule<R> for Serial {
    #[inline(always)]
    fn encode(&mut self, leaves: &mut [Node<R>]) {
        morton::encode(leaves);
    }

    #[inline(always)]
    fn distribute(&mut self, from: &[Node<R>], to: &mut [Node<R>], shift: u32) {
        morton::distribute(from, to, shift);
    }

    #[inline(always)]
    fn subtree(
        &mut self,
        tree: &mut Assembler<'_, R>,
        run: Range<usize>,
        max_depth: usize,
        split: Split<R>,
    ) -> Option<Node<R>> {
        tree.subtree(run, max_depth, split)
    }

    #[inline(always)]
    fn complete(&mut self, _: &mut Assembler<'_, R>, _: Range<usize>) {}
}
