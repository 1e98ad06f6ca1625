//! The node that both trees are made of.

use core::hint::{cold_path, select_unpredictable};

use instep_math::{Aabb, Real, Vec3};

/// The most boxes that any structure here holds: 67 million. It bounds the stack of a walk.
pub const MAX_BOXES: usize = 1 << 26;

/// Marks the count of a node as a leaf's. The bits below it are the owning tree's to use.
const LEAF: u32 = 1 << 31;

/// A box in a tree: either a leaf with an id, or a branch round other nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Node<R> {
    pub(crate) bounds: Aabb<R>,
    /// A leaf's id, or where a branch's children are.
    pub(crate) index: u32,
    /// What a branch holds: its children in a flat tree, its leaves in a dynamic one.
    pub(crate) count: u32,
}

impl<R: Real> Node<R> {
    /// A node to fill lent memory with.
    pub const EMPTY: Self = Self::from_raw(Aabb::ZERO, 0, 0);

    /// The node that [`to_raw`](Self::to_raw) took apart, for trees kept as constants.
    pub const fn from_raw(bounds: Aabb<R>, index: u32, count: u32) -> Self {
        Self { bounds, index, count }
    }

    /// The node's box, and two numbers that link it into its tree.
    pub const fn to_raw(&self) -> (Aabb<R>, u32, u32) {
        (self.bounds, self.index, self.count)
    }

    /// `mark` is below 2^31.
    #[inline]
    pub(crate) const fn leaf(bounds: Aabb<R>, id: u32, mark: u32) -> Self {
        Self { bounds, index: id, count: LEAF | mark }
    }

    #[inline]
    pub(crate) const fn is_leaf(&self) -> bool {
        self.count & LEAF != 0
    }

    /// Where a branch's children are, and 0 for a leaf, with no jump to mispredict.
    #[inline(always)]
    pub(crate) fn children_or_zero(&self) -> usize {
        select_unpredictable(self.is_leaf(), 0, self.index as usize)
    }

    #[inline]
    pub(crate) const fn mark(&self) -> u32 {
        self.count & !LEAF
    }
}

/// The box round some nodes, or `None` if there are none.
#[inline]
pub(crate) fn enclose<R: Real>(nodes: &[Node<R>]) -> Option<Aabb<R>> {
    let (first, rest) = nodes.split_first()?;
    Some(rest.iter().fold(first.bounds, |all, node| all.union(&node.bounds)))
}

/// `high - low`, or something huge if that is out of range. Floats get there unaided.
#[inline(always)]
pub(crate) fn gap<R: Real>(low: R, high: R) -> R {
    if !R::IS_FIXED {
        return high - low;
    }
    // A branch that is never taken costs less time than saturating does, but more flash.
    if !cfg!(target_os = "none") {
        match high.checked_sub(low) {
            Some(gap) => return gap,
            None => cold_path(),
        }
    }
    high.saturating_sub(low)
}

/// Half of a box's centre: any two differ by a representable amount.
#[inline(always)]
pub(crate) fn position<R: Real>(bounds: &Aabb<R>) -> Vec3<R> {
    let position = bounds.min.scale_pow2(-2) + bounds.max.scale_pow2(-2);
    // A quarter of the greatest `Fixed` rounds up, to as far from zero as a quarter of the least.
    if R::IS_FIXED {
        position.min(Vec3::splat(R::MAX.scale_pow2(-1) - R::EPSILON))
    } else {
        position
    }
}
