//! A dynamic AABB tree, whose boxes come, move and go.
//!
//! Each proxy brings one [`TreeNode`], which has room for one branch and remembers where that
//! proxy's leaf is. A tree of `n` leaves has `n - 1` branches; the spare, node 0, holds the root.
//! A *place* is `2 * node + side`.

use core::marker::PhantomData;

use instep_math::{Aabb, Real, Vec3, Wide};
use instep_store::{Buffer, Full};

use crate::node::{MAX_BOXES, Node, gap, position};
use crate::prefetch::prefetch;
use crate::probe::DistanceProbe;
use crate::tolerance::{BASE_WEIGHT, GREATEST_SIDE, LEAST_SIDE};
use crate::walk::{self, Hierarchy, Overlapping};
use crate::{BroadPhase, Cast};

const ROOT: u32 = 0;
/// Marks the `leaf_place` of a proxy that is not in use.
const VACANT: u32 = 1 << 31;

/// The handle of a box in a [`DynamicTree`]. A later insertion may reuse a removed one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Proxy(u32);

impl Proxy {
    /// A handle that names no box in any tree.
    pub const NONE: Self = Self(u32::MAX);
}

/// What a [`DynamicTree`] stores for each box.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TreeNode<R> {
    /// The second never holds more leaves than the first, which bounds the stack of a walk.
    /// A leaf's mark is its proxy.
    children: [Node<R>; 2],
    /// The place of this branch. If it is free, the next free one, or 0.
    parent: u32,
    /// The place of this proxy's leaf. If it is vacant, `VACANT` and the next vacant one plus 1.
    leaf_place: u32,
}

/// A tree of boxes that can be inserted, moved and removed one at a time.
///
/// Its buffer needs one [`TreeNode`] for each box. Boxes are kept as given: to skip most updates,
/// enlarge them, and update one only when its object leaves it. They are not checked: one that
/// holds a NaN may hide others until it is removed.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("DynamicAabbTree", "Dbvt"))]
pub struct DynamicTree<R, B> {
    nodes: B,
    /// The first free branch, or 0.
    free: u32,
    /// The first vacant proxy plus 1, or 0.
    vacant: u32,
    scalar: PhantomData<R>,
}

impl<R: Real, B: Buffer<TreeNode<R>>> DynamicTree<R, B> {
    /// An empty tree. Over an inline buffer it is all zero bytes.
    pub const fn new() -> Self {
        Self { nodes: B::EMPTY, free: 0, vacant: 0, scalar: PhantomData }
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.view().root().first().map_or(0, |root| leaves(root) as usize)
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The buffer, to read its high-water mark.
    pub const fn buffer(&self) -> &B {
        &self.nodes
    }

    /// The buffer, for a world to set its ceiling. Its items must be left alone.
    #[doc(hidden)]
    pub const fn buffer_mut(&mut self) -> &mut B {
        &mut self.nodes
    }

    /// Makes sure that insertions succeed until the tree holds `total` boxes.
    pub fn reserve(&mut self, total: usize) -> Result<(), Full> {
        if total > MAX_BOXES {
            return Err(Full::new(total, MAX_BOXES));
        }
        self.nodes.reserve(total)
    }

    /// Removes every box.
    pub fn clear(&mut self) {
        self.nodes.clear();
        (self.free, self.vacant) = (0, 0);
    }

    /// Adds a box, which queries will report as `id`.
    pub fn insert(&mut self, bounds: Aabb<R>, id: u32) -> Result<Proxy, Full> {
        let proxy = self.take_proxy()?;
        self.attach(Node::leaf(bounds, id, proxy), ROOT);
        Ok(Proxy(proxy))
    }

    /// Removes a box and returns its id, or `None` if the proxy is not in use.
    pub fn remove(&mut self, proxy: Proxy) -> Option<u32> {
        let leaf_place = self.leaf_place(proxy)?;
        let id = self.at(leaf_place)?.index;
        self.detach(leaf_place, None);
        self.node_mut(proxy.0)?.leaf_place = VACANT | self.vacant;
        self.vacant = proxy.0 + 1;
        Some(id)
    }

    /// Gives a proxy another box. Does nothing if the proxy is not in use.
    ///
    /// The leaf moves only within the smallest branch that holds the new box, so a short move
    /// costs about the same in a tree of any size.
    pub fn update(&mut self, proxy: Proxy, bounds: Aabb<R>) {
        self.relocate(proxy, bounds);
    }

    /// Changes the id that queries report for a proxy. Does nothing if it is not in use.
    pub fn set_id(&mut self, proxy: Proxy, id: u32) {
        if let Some(leaf_place) = self.leaf_place(proxy)
            && let Some(&leaf) = self.at(leaf_place)
        {
            self.put(leaf_place, Node { index: id, ..leaf });
        }
    }

    /// The box of a proxy, or `None` if it is not in use.
    #[inline]
    pub fn bounds(&self, proxy: Proxy) -> Option<Aabb<R>> {
        Some(self.at(self.leaf_place(proxy)?)?.bounds)
    }

    /// Visits the boxes within `max_distance` of `from`, nearer ones first as far as the tree can
    /// tell. `visit` returns a new limit, such as the least distance so far.
    pub fn nearest(&self, from: &Aabb<R>, max_distance: R, visit: &mut dyn FnMut(u32) -> R) {
        walk::search(self.view(), DistanceProbe::new(from, max_distance), visit);
    }

    #[inline]
    fn view(&self) -> &[TreeNode<R>] {
        &self.nodes
    }

    #[inline]
    fn node(&self, index: u32) -> Option<&TreeNode<R>> {
        self.nodes.get(index as usize)
    }

    #[inline]
    fn node_mut(&mut self, index: u32) -> Option<&mut TreeNode<R>> {
        self.nodes.get_mut(index as usize)
    }

    #[inline]
    fn leaf_place(&self, proxy: Proxy) -> Option<u32> {
        self.node(proxy.0).map(|node| node.leaf_place).filter(|leaf_place| leaf_place & VACANT == 0)
    }

    #[inline]
    fn at(&self, place: u32) -> Option<&Node<R>> {
        self.node(place / 2)?.children.get(place as usize % 2)
    }

    /// Stores a leaf or branch, and tells it where it now is.
    fn put(&mut self, place: u32, child: Node<R>) -> Option<()> {
        *self.node_mut(place / 2)?.children.get_mut(place as usize % 2)? = child;
        if child.is_leaf() {
            self.node_mut(child.mark())?.leaf_place = place;
        } else {
            self.node_mut(child.index)?.parent = place;
        }
        Some(())
    }

    fn take_proxy(&mut self) -> Result<u32, Full> {
        if let Some(proxy) = self.vacant.checked_sub(1) {
            self.vacant = self.node(proxy).map_or(0, |node| node.leaf_place & !VACANT);
            return Ok(proxy);
        }
        let index = self.nodes.len();
        self.reserve(index + 1)?;
        self.nodes.push(TreeNode {
            children: [Node::EMPTY; 2],
            parent: self.free,
            leaf_place: ROOT,
        })?;
        self.free = index as u32;
        Ok(self.free)
    }

    fn relocate(&mut self, proxy: Proxy, bounds: Aabb<R>) -> Option<()> {
        let leaf_place = self.leaf_place(proxy)?;
        let leaf = Node { bounds, ..*self.at(leaf_place)? };
        let parent = self.node(leaf_place / 2)?.parent;
        let mut top = parent;
        while top != ROOT && !self.at(top)?.bounds.contains(&bounds) {
            top = self.node(top / 2)?.parent;
        }
        if leaf_place == ROOT || top == parent && top != ROOT {
            self.put(leaf_place, leaf);
            return self.repair(leaf_place / 2);
        }
        self.detach(leaf_place, Some(top));
        self.attach(leaf, top)
    }

    /// Pairs a leaf with the one that suits it best among those under `place`.
    fn attach(&mut self, leaf: Node<R>, mut place: u32) -> Option<()> {
        let mut sibling = self.at(place)?;
        if leaves(sibling) == 0 {
            return self.put(ROOT, leaf);
        }
        let target = position(&leaf.bounds);
        while !sibling.is_leaf() {
            let [a, b] = &self.node(sibling.index)?.children;
            let second = descent_cost(b, &target) <= descent_cost(a, &target);
            place = 2 * sibling.index + u32::from(second);
            sibling = if second { b } else { a };
        }
        let (sibling, branch) = (*sibling, self.free);
        self.free = core::mem::replace(&mut self.node_mut(branch)?.parent, place);
        self.put(2 * branch, sibling);
        self.put(2 * branch + 1, leaf);
        self.repair(branch)
    }

    /// Takes out the leaf at `leaf_place`, and refits the branches above it that lie below `top`.
    fn detach(&mut self, leaf_place: u32, top: Option<u32>) -> Option<()> {
        if leaf_place == ROOT {
            return self.put(ROOT, Node::EMPTY);
        }
        let (sibling, free) = (*self.at(leaf_place ^ 1)?, self.free);
        let mut place = core::mem::replace(&mut self.node_mut(leaf_place / 2)?.parent, free);
        self.free = leaf_place / 2;
        self.put(place, sibling);
        while place != ROOT {
            let branch = place / 2;
            place = self.node(branch)?.parent;
            if Some(place) == top {
                break;
            }
            self.refit(branch);
        }
        Some(())
    }

    /// Improves and refits a branch and those above it, until one stays as it was.
    fn repair(&mut self, mut branch: u32) -> Option<()> {
        while branch != 0 {
            self.rotate(branch);
            if !self.refit(branch)? {
                break;
            }
            branch = self.node(branch)?.parent / 2;
        }
        Some(())
    }

    /// Puts a branch's children in order and sums them up. Tells whether the sum has changed.
    fn refit(&mut self, branch: u32) -> Option<bool> {
        let TreeNode { children: [a, b], parent, .. } = self.node(branch)?;
        let (bounds, count) = (a.bounds.union(&b.bounds), leaves(a) + leaves(b));
        let (sum, parent) = (Node { bounds, index: branch, count }, *parent);
        if leaves(a) < leaves(b) {
            self.swap(2 * branch, 2 * branch + 1);
        }
        let old = self.node_mut(parent / 2)?.children.get_mut(parent as usize % 2)?;
        Some(core::mem::replace(old, sum) != sum)
    }

    fn swap(&mut self, a: u32, b: u32) -> Option<()> {
        let (at_a, at_b) = (*self.at(a)?, *self.at(b)?);
        self.put(a, at_b);
        self.put(b, at_a)
    }

    /// Swaps a child with one of its nephews, if that makes the branch between them cheaper.
    fn rotate(&mut self, branch: u32) -> Option<()> {
        let [a, b] = &self.node(branch)?.children;
        let (mut best_gain, mut best) = (R::Wide::ZERO, None);
        for (side, uncle, inner) in [(0, a, b), (1, b, a)] {
            if inner.is_leaf() {
                continue;
            }
            let cost = branch_cost(&inner.bounds, inner.count);
            let [first, second] = &self.node(inner.index)?.children;
            for (lifted, kept) in [(0, second), (1, first)] {
                let bounds = uncle.bounds.union(&kept.bounds);
                let gain = cost - branch_cost(&bounds, leaves(uncle) + leaves(kept));
                if gain > best_gain {
                    (best_gain, best) = (gain, Some((2 * branch + side, 2 * inner.index + lifted)));
                }
            }
        }
        let (uncle, nephew) = best?;
        self.swap(uncle, nephew);
        self.refit(nephew / 2).map(drop)
    }
}

#[inline(always)]
fn leaves<R: Real>(node: &Node<R>) -> u32 {
    if node.is_leaf() { 1 } else { node.count }
}

/// The chance that a query enters a branch, which goes with its area, weighted a little by its
/// depth. Area alone would let boxes that coincide, or come in a row, form a chain.
#[inline]
fn branch_cost<R: Real>(bounds: &Aabb<R>, leaves: u32) -> R::Wide {
    let side = |low: R, high: R| gap(low, high).min(R::of(GREATEST_SIDE)) + R::of(LEAST_SIDE);
    let Vec3 { x, y, z } = bounds.min.zip_map(bounds.max, side);
    let weight = R::from_int((leaves | 1).ilog2() as i32 + BASE_WEIGHT);
    (x * weight).wide_mul(y + z) + (y * weight).wide_mul(z)
}

/// How ill a box at a `target` [`position`] suits a node: how far apart their centres are, plus
/// the node's size for each of its leaves, both summed over the axes.
///
/// Growth in area is a worse guide, as it is zero for every branch that already holds the box.
/// Without the size, a floor would draw in whatever is nearer its centre than the crowd's.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn descent_cost<R: Real>(node: &Node<R>, target: &Vec3<R>) -> R::Wide {
    let sum = |Vec3 { x, y, z }: Vec3<R>| x.widen() + y.widen() + z.widen();
    let (low, high) = (node.bounds.min.scale_pow2(-2), node.bounds.max.scale_pow2(-2));
    let size = sum(high - low).scale_pow2(-((leaves(node) | 1).ilog2() as i32));
    sum((low + high - *target).abs()) + size
}

impl<'a, R: Real> Hierarchy<'a, R> for &'a [TreeNode<R>] {
    #[inline]
    fn root(self) -> &'a [Node<R>] {
        match self {
            [TreeNode { children: [root, _], .. }, ..] if root.count != 0 => {
                core::slice::from_ref(root)
            }
            _ => &[],
        }
    }

    #[inline]
    fn children(self, branch: &Node<R>) -> &'a [Node<R>] {
        self.get(branch.index as usize).map_or(&[], |node| &node.children)
    }

    #[inline(always)]
    fn prefetch(self, node: &Node<R>) {
        prefetch(self, node.children_or_zero(), 1);
    }
}

impl<R: Real, B: Buffer<TreeNode<R>>> BroadPhase<R> for DynamicTree<R, B> {
    #[inline]
    fn overlapping(&self, region: &Aabb<R>) -> impl Iterator<Item = u32> {
        Overlapping::new(self.view(), region).map(|leaf| leaf.index)
    }

    fn cast(&self, cast: &Cast<R>, visit: &mut dyn FnMut(u32) -> R) {
        walk::search(self.view(), *cast, visit);
    }

    fn pairs(&self, visit: &mut dyn FnMut(u32, u32)) {
        walk::pairs(self.view(), visit);
    }
}

impl<R: Real, B: Buffer<TreeNode<R>>> Default for DynamicTree<R, B> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Real, B: Buffer<TreeNode<R>> + Clone> Clone for DynamicTree<R, B> {
    fn clone(&self) -> Self {
        Self { nodes: self.nodes.clone(), ..*self }
    }

    /// Copies into the room that the tree has, if that can hold the source.
    fn clone_from(&mut self, source: &Self) {
        if self.nodes.assign(&source.nodes).is_err() {
            self.nodes.clone_from(&source.nodes);
        }
        (self.free, self.vacant) = (source.free, source.vacant);
    }
}

#[cfg(test)]
mod tests;
