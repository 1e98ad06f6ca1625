//! Finds which boxes touch each other, a region or a ray, without testing them all.
//!
//! Three structures answer through one trait, [`BroadPhase`]:
//!
//! | Structure | For | Memory |
//! |---|---|---|
//! | [`Bvh`] | boxes that are known together and seldom move, such as a mesh's | lent, or in flash |
//! | [`DynamicTree`] | boxes that come, go and move one at a time | one buffer |
//! | [`SpatialHash`] | many boxes of about one size that all move | lent |
//!
//! # Invariants
//!
//! - Each finds exactly what testing every box would find. Only the order differs.
//! - Boxes are closed: two that share only a corner touch.
//! - A tree does not depend on how many threads built it.
//! - Queries take `&self` and a few hundred bytes of stack. Nothing recurses or panics.
//!
//! # Example
//!
//! ```
//! use instep_broadphase::{BroadPhase, Builder, Bvh, Node};
//! use instep_math::{Aabb, Vec3};
//!
//! let cube = |x: f32| Aabb::new(Vec3::new(x, 0.0, 0.0), Vec3::new(x + 1.0, 1.0, 1.0));
//! let mut nodes = [Node::EMPTY; Builder::Sah.nodes_needed(3)];
//! let tree = Bvh::build(Builder::Sah, [cube(0.0), cube(5.0), cube(0.5)], &mut nodes)?;
//!
//! assert!(tree.overlapping(&cube(4.5)).eq([1]));
//! tree.pairs(&mut |a, b| assert_eq!((a, b), (0, 2)));
//! # Ok::<(), instep_broadphase::BuildError>(())
//! ```
//!
//! # Modules
//!
//! `bvh`, `dynamic` and `hash` hold the structures. Both trees are made of a `node`, and share
//! each `walk`. `probe` tests a cast or a distance against one box, and `prefetch` asks for nodes
//! ahead of a search.

#![no_std]

#[cfg(feature = "threads")]
extern crate std;

mod bvh;
mod dynamic;
mod error;
mod hash;
mod node;
mod prefetch;
mod probe;
#[cfg(test)]
mod tests;
mod tolerance;
mod walk;

use instep_math::{Aabb, Real};

pub use bvh::{Builder, Bvh};
pub use dynamic::{DynamicTree, Proxy, TreeNode};
pub use error::BuildError;
pub use hash::{HashEntry, SpatialHash};
pub use node::{MAX_BOXES, Node};
pub use probe::Cast;

/// The queries that every structure answers.
///
/// The order of the answers depends on the structure and on its history. Sort them, or choose
/// among them by value and then by id, wherever a result must not.
///
/// It is sealed, so that queries can be added.
pub trait BroadPhase<R: Real>: sealed::Sealed {
    /// The ids of the boxes that touch a region.
    fn overlapping(&self, region: &Aabb<R>) -> impl Iterator<Item = u32>;

    /// Visits the boxes that a ray or a moving box meets, roughly in the order it meets them.
    ///
    /// `visit` returns the time beyond which nothing more is wanted: that of the best hit so far
    /// to find the first, `R::MAX` to find all, or a negative one to stop.
    fn cast(&self, cast: &Cast<R>, visit: &mut dyn FnMut(u32) -> R);

    /// Visits each pair of boxes that touch, once, with the lower id first.
    fn pairs(&self, visit: &mut dyn FnMut(u32, u32));
}

mod sealed {
    use instep_math::Real;

    pub trait Sealed {}

    impl<R: Real> Sealed for crate::Bvh<'_, R> {}
    impl<R: Real, B> Sealed for crate::DynamicTree<R, B> {}
    impl<R: Real> Sealed for crate::SpatialHash<'_, R> {}
}
