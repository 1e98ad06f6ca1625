//! A bounding volume hierarchy (BVH): a flat tree that is built once from all of its boxes.
//!
//! Siblings lie side by side, children before their parent, and the root last.
//!
//! `sah` and `morton` choose the splits, and `assemble` writes the nodes. A `schedule` takes those
//! steps on one thread or, in `parallel`, on several.

mod assemble;
mod morton;
#[cfg(feature = "threads")]
mod parallel;
mod sah;
mod schedule;

use instep_math::{Aabb, Real};

use self::assemble::Assembler;
use self::schedule::{Schedule, Serial};
use crate::node::{MAX_BOXES, Node, enclose};
use crate::prefetch::prefetch;
use crate::probe::DistanceProbe;
use crate::tolerance::LOOKAHEAD;
use crate::walk::{self, Hierarchy, MAX_DEPTH, Overlapping};
use crate::{BroadPhase, BuildError, Cast};

/// How a [`Bvh`] is built. Every builder's tree gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Builder {
    /// Splits by the binned surface area heuristic: the slowest build and the quickest queries.
    #[default]
    Sah,
    /// Sorts by Morton code and splits where the codes part: the quickest build.
    Lbvh,
    /// Builds Morton treelets, and joins them by the surface area heuristic.
    Hlbvh,
}

impl Builder {
    /// How many nodes to lend to [`Bvh::build`] for this many boxes.
    pub const fn nodes_needed(self, boxes: usize) -> usize {
        let treelets = match self {
            Self::Sah | Self::Lbvh => 0,
            Self::Hlbvh if boxes < morton::MAX_TREELETS => boxes,
            Self::Hlbvh => morton::MAX_TREELETS,
        };
        boxes.saturating_mul(2).saturating_add(treelets)
    }
}

/// A bounding volume hierarchy: a view of nodes that hold no pointers, and so may be in flash.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bvh<'a, R> {
    nodes: &'a [Node<R>],
}

impl<'a, R: Real> Bvh<'a, R> {
    /// Builds a tree at the start of `nodes`, which must number [`Builder::nodes_needed`].
    /// The id of each box is its position in `boxes`.
    pub fn build(
        builder: Builder,
        boxes: impl IntoIterator<Item = Aabb<R>, IntoIter: ExactSizeIterator>,
        nodes: &'a mut [Node<R>],
    ) -> Result<Self, BuildError> {
        Self::build_by(builder, boxes.into_iter(), nodes, |nodes, count| {
            arrange(Serial, builder, nodes, count)
        })
    }

    /// Builds the same tree as [`build`](Self::build), node for node, on the threads of a pool.
    ///
    /// [`Builder::Sah`], and any build too small to be worth sharing, stay on the caller's thread.
    /// The others take a little heap for their lists of jobs.
    #[cfg(feature = "threads")]
    pub fn build_on(
        pool: &dyn instep_threads::Pool,
        builder: Builder,
        boxes: impl IntoIterator<Item = Aabb<R>, IntoIter: ExactSizeIterator>,
        nodes: &'a mut [Node<R>],
    ) -> Result<Self, BuildError> {
        Self::build_by(builder, boxes.into_iter(), nodes, |nodes, count| {
            parallel::arrange(pool, builder, nodes, count)
        })
    }

    /// Checks the boxes, and makes them leaves for a form of [`arrange`].
    #[inline(always)]
    fn build_by(
        builder: Builder,
        boxes: impl ExactSizeIterator<Item = Aabb<R>>,
        nodes: &'a mut [Node<R>],
        arrange: impl FnOnce(&mut [Node<R>], usize) -> Option<usize>,
    ) -> Result<Self, BuildError> {
        let (count, lent) = (boxes.len(), nodes.len());
        if count > MAX_BOXES {
            return Err(BuildError::TooMany(count));
        }
        let needed = builder.nodes_needed(count);
        let nodes = nodes.get_mut(..needed).ok_or(BuildError::NoRoom { needed, lent })?;
        for ((id, bounds), node) in (0..).zip(boxes).zip(nodes.iter_mut().skip(count)) {
            if !bounds.is_valid() {
                return Err(BuildError::InvalidBox(id));
            }
            *node = Node::leaf(bounds, id, 0);
        }
        let len = arrange(nodes, count).unwrap_or(0);
        Ok(Self { nodes: nodes.get(..len).unwrap_or_default() })
    }

    /// Gives each leaf the box that `bounds_of` has for its id, and keeps the tree's structure.
    /// `nodes` are those of a built tree: the first `bvh.nodes().len()` that were lent.
    ///
    /// This is much quicker than a build, but queries slow down as neighbours drift apart.
    /// `bounds_of` is asked twice for each id, so that an invalid box changes nothing.
    pub fn refit(
        nodes: &'a mut [Node<R>],
        bounds_of: impl Fn(u32) -> Aabb<R>,
    ) -> Result<Self, BuildError> {
        let invalid = |node: &&Node<R>| node.is_leaf() && !bounds_of(node.index).is_valid();
        if let Some(leaf) = nodes.iter().find(invalid) {
            return Err(BuildError::InvalidBox(leaf.index));
        }
        for position in 0..nodes.len() {
            let Some((earlier, [node, ..])) = nodes.split_at_mut_checked(position) else { break };
            if node.is_leaf() {
                node.bounds = bounds_of(node.index);
            } else if let Some(bounds) = enclose(Bvh::from_nodes(earlier).children(node)) {
                node.bounds = bounds;
            }
        }
        Ok(Self { nodes })
    }

    /// The tree whose [`nodes`](Self::nodes) these are.
    ///
    /// Nodes that no builder made give meaningless answers, though never a panic. Build afresh
    /// rather than read nodes from a source that you do not trust.
    pub const fn from_nodes(nodes: &'a [Node<R>]) -> Self {
        Self { nodes }
    }

    /// The nodes: fewer than two for each box.
    pub const fn nodes(self) -> &'a [Node<R>] {
        self.nodes
    }

    /// The box round everything, or `None` if the tree is empty.
    pub const fn bounds(self) -> Option<Aabb<R>> {
        match self.nodes {
            [.., root] => Some(root.bounds),
            [] => None,
        }
    }

    /// Visits the boxes within `max_distance` of `from`, nearer ones first as far as the tree can
    /// tell. `visit` returns a new limit, such as the least distance so far.
    pub fn nearest(self, from: &Aabb<R>, max_distance: R, visit: &mut dyn FnMut(u32) -> R) {
        walk::search(self, DistanceProbe::new(from, max_distance), visit);
    }
}

/// Turns the leaves at `count..2 * count` into a tree at the start, and returns its length.
fn arrange<R: Real>(
    mut schedule: impl Schedule<R>,
    builder: Builder,
    nodes: &mut [Node<R>],
    count: usize,
) -> Option<usize> {
    let leaves = count..2 * count;
    let mut tree = Assembler::new(nodes);
    let root = match builder {
        Builder::Sah => tree.subtree(leaves, MAX_DEPTH, |run| sah::split(run, sah::MAX_GROUP)),
        Builder::Lbvh => {
            morton::sort(&mut schedule, tree.nodes, count)?;
            schedule.subtree(&mut tree, leaves, MAX_DEPTH, morton::split)
        }
        Builder::Hlbvh => {
            morton::sort(&mut schedule, tree.nodes, count)?;
            let (mut start, mut roots) = (leaves.start, leaves.end..leaves.end);
            while start < leaves.end {
                let end = start + morton::treelet_len(tree.nodes.get(start..leaves.end)?)?;
                let root = schedule.subtree(
                    &mut tree,
                    start..end,
                    morton::TREELET_DEPTH,
                    morton::split,
                )?;
                *tree.nodes.get_mut(roots.end)? = root;
                (start, roots.end) = (end, roots.end + 1);
            }
            schedule.complete(&mut tree, roots.clone());
            let levels = MAX_DEPTH - morton::TREELET_DEPTH;
            schedule.subtree(&mut tree, roots, levels, |run| sah::split(run, 2))
        }
    };
    let len = tree.finish(root?)?;
    schedule.complete(&mut tree, len - 1..len);
    Some(len)
}

impl<'a, R: Real> Hierarchy<'a, R> for Bvh<'a, R> {
    #[inline]
    fn root(self) -> &'a [Node<R>] {
        self.nodes.last().map_or(&[], core::slice::from_ref)
    }

    #[inline]
    fn children(self, branch: &Node<R>) -> &'a [Node<R>] {
        let first = branch.index as usize;
        let children = self.nodes.get(first..first.wrapping_add(branch.count as usize));
        // Children lie before their parent, so that no nodes at all can lead a walk in a circle.
        children
            .filter(|nodes| nodes.as_ptr_range().end <= core::ptr::from_ref(branch))
            .unwrap_or_default()
    }

    #[inline(always)]
    fn prefetch(self, node: &Node<R>) {
        prefetch(self.nodes, node.children_or_zero().wrapping_sub(LOOKAHEAD), LOOKAHEAD + 2);
    }
}

impl<R: Real> BroadPhase<R> for Bvh<'_, R> {
    #[inline]
    fn overlapping(&self, region: &Aabb<R>) -> impl Iterator<Item = u32> {
        Overlapping::new(*self, region).map(|leaf| leaf.index)
    }

    fn cast(&self, cast: &Cast<R>, visit: &mut dyn FnMut(u32) -> R) {
        walk::search(*self, *cast, visit);
    }

    fn pairs(&self, visit: &mut dyn FnMut(u32, u32)) {
        walk::pairs(*self, visit);
    }
}
