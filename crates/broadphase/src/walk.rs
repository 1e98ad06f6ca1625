//! Traversals of either tree, on a small stack that cannot overflow.
//!
//! A flat tree is never deeper than the stack. A dynamic tree may be, but the last child of each
//! of its branches holds at most half of the leaves. Taking that child first halves what is left
//! for each node that waits, so no more than `log2(MAX_BOXES)` wait at once, whatever the shape.

use core::hint::black_box;

use instep_math::{Aabb, Real};

use crate::node::{MAX_BOXES, Node};
use crate::prefetch::{TOUCHES, touch};
use crate::probe::Probe;

/// The most branches between the root of a flat tree and a leaf.
pub(crate) const MAX_DEPTH: usize = 46;
const STACK: usize = MAX_DEPTH + 2;
/// While fewer nodes than this wait, a search may take children in any order.
const FREE_ORDER: usize = STACK - MAX_BOXES.ilog2() as usize - 2;

/// What a walk needs of a tree.
pub(crate) trait Hierarchy<'a, R: Real>: Copy {
    /// The root, or nothing if the tree is empty.
    fn root(self) -> &'a [Node<R>];

    /// Two nodes, or any number of leaves.
    fn children(self, branch: &Node<R>) -> &'a [Node<R>];

    /// Starts to load what lies under a node, which may be a leaf.
    fn prefetch(self, node: &Node<R>);
}

struct Stack<'a, R> {
    nodes: [Option<&'a Node<R>>; STACK],
    len: usize,
}

impl<'a, R> Stack<'a, R> {
    const EMPTY: Self = Self { nodes: [None; STACK], len: 0 };

    #[inline(always)]
    fn push(&mut self, node: &'a Node<R>) {
        if let Some(place) = self.nodes.get_mut(self.len) {
            *place = Some(node);
            self.len += 1;
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<&'a Node<R>> {
        self.len = self.len.checked_sub(1)?;
        *self.nodes.get(self.len)?
    }
}

/// The leaves that touch a box.
pub(crate) struct Overlapping<'a, R, H> {
    tree: H,
    region: Aabb<R>,
    siblings: core::slice::Iter<'a, Node<R>>,
    waiting: Stack<'a, R>,
}

impl<'a, R: Real, H: Hierarchy<'a, R>> Overlapping<'a, R, H> {
    #[inline]
    pub(crate) fn new(tree: H, region: &Aabb<R>) -> Self {
        Self { tree, region: *region, siblings: tree.root().iter(), waiting: Stack::EMPTY }
    }

    /// Starts again under `nodes`. The last walk must have run to its end.
    fn restart(&mut self, nodes: &'a [Node<R>], region: &Aabb<R>) -> &mut Self {
        (self.siblings, self.region) = (nodes.iter(), *region);
        self
    }
}

impl<'a, R: Real, H: Hierarchy<'a, R>> Iterator for Overlapping<'a, R, H> {
    type Item = &'a Node<R>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            for node in self.siblings.by_ref() {
                if node.bounds.overlaps(&self.region) {
                    if node.is_leaf() {
                        return Some(node);
                    }
                    self.waiting.push(node);
                }
            }
            self.siblings = self.tree.children(self.waiting.pop()?).iter();
        }
    }
}

/// Visits each pair of touching leaves once, at the branch where their paths part.
pub(crate) fn pairs<'a, R: Real>(tree: impl Hierarchy<'a, R>, visit: &mut dyn FnMut(u32, u32)) {
    let Some(root) = tree.root().first() else { return };
    let mut near = Overlapping::new(tree, &root.bounds);
    let mut far = Overlapping::new(tree, &root.bounds);
    let mut waiting = Stack::EMPTY;
    let mut siblings = tree.root();
    loop {
        for (position, node) in siblings.iter().enumerate() {
            if !node.is_leaf() {
                waiting.push(node);
            }
            let later = siblings.get(position + 1..).unwrap_or_default();
            for a in near.restart(later, &node.bounds) {
                for b in far.restart(core::slice::from_ref(node), &a.bounds) {
                    visit(a.index.min(b.index), a.index.max(b.index));
                }
            }
        }
        let Some(branch) = waiting.pop() else { return };
        siblings = tree.children(branch);
    }
}

/// Visits the leaves that a probe reaches, nearer ones first, while `visit` shortens its reach.
pub(crate) fn search<'a, R: Real>(
    tree: impl Hierarchy<'a, R>,
    mut probe: impl Probe<R>,
    visit: &mut dyn FnMut(u32) -> R,
) {
    let mut waiting = Stack::EMPTY;
    // The nodes on the stack below this height were tested against a longer reach.
    let mut stale = 0;
    let mut siblings = tree.root();
    loop {
        let mut next = None;
        match siblings {
            [a, b] => {
                // Before the tests, whose outcome the processor often guesses wrongly.
                tree.prefetch(a);
                tree.prefetch(b);
                match (probe.reach(&a.bounds), probe.reach(&b.bounds)) {
                    (Some(to_a), Some(to_b)) => {
                        touch_children(tree, a);
                        touch_children(tree, b);
                        if to_a < to_b && waiting.len < FREE_ORDER {
                            // Keeps this a branch, past which the processor can guess and load ahead.
                            black_box(());
                            waiting.push(b);
                            next = Some(a);
                        } else {
                            waiting.push(a);
                            next = Some(b);
                        }
                    }
                    (Some(_), None) => next = Some(a),
                    (None, Some(_)) => next = Some(b),
                    (None, None) => {}
                }
            }
            _ => {
                for node in siblings {
                    if probe.reach(&node.bounds).is_none() {
                        continue;
                    }
                    if !node.is_leaf() {
                        next = Some(node);
                    } else if probe.shorten(visit(node.index)) {
                        stale = waiting.len;
                    }
                }
            }
        }
        siblings = loop {
            let Some(node) = next.take().or_else(|| waiting.pop()) else { return };
            if waiting.len < stale {
                stale = waiting.len;
                if probe.reach(&node.bounds).is_none() {
                    continue;
                }
            }
            if !node.is_leaf() {
                break tree.children(node);
            }
            if probe.shorten(visit(node.index)) {
                stale = waiting.len;
            }
        };
    }
}

#[inline(always)]
fn touch_children<'a, R: Real>(tree: impl Hierarchy<'a, R>, node: &Node<R>) {
    if TOUCHES && !node.is_leaf() {
        touch(tree.children(node));
    }
}
