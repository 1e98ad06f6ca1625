//! A read-only view of what is where, and the ways to search it.

use core::{iter, mem};

use instep_broadphase::{BroadPhase, Cast};
use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::Shape;
use instep_solver::Scalar;

use super::placement::{Placement, Tree};
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::tolerance::ONE_WAY_COSINE;
use crate::definitions::{Collider, Material};
use crate::state::bodies::{Bodies, BodyRecord};
use crate::state::colliders::Colliders;

/// A world of no more colliders than this has no code to cast through its tree in a step.
const FEW_COLLIDERS: usize = 32;

/// Colliders found by one walk of the tree. A region with more takes one walk for each batch.
/// Firmware needs the stack more than the speed.
const BATCH: usize = if cfg!(target_os = "none") { 4 } else { 32 };

/// Sorts after every real entry.
const VACANT: (ColliderId, u32) = (ColliderId::from_bits(u64::MAX), u32::MAX);

/// A collider and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a, R: Real> {
    pub(crate) collider: &'a Collider<R>,
    pub(crate) placement: &'a Placement<R>,
}

impl<R: Real> Placed<'_, R> {
    /// Whether, as a one-way platform, it is solid where its normal is `outward`.
    #[inline]
    pub(crate) fn upholds(&self, outward: Vec3<R>) -> bool {
        self.placement.pose.transform_vector(Vec3::Y).dot(outward) >= R::of(ONE_WAY_COSINE)
    }
}

/// The parts of a world that say what is where, borrowed apart from those that a stage writes.
pub(crate) struct Scene<'a, R: Scalar, S: Storage> {
    pub(crate) bodies: &'a Bodies<R, S>,
    pub(crate) colliders: &'a Colliders<R, S>,
    pub(crate) tree: &'a Tree<R, S>,
    pub(crate) placements: &'a [Option<Placement<R>>],
}

impl<R: Scalar, S: Storage> Clone for Scene<'_, R, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Scalar, S: Storage> Copy for Scene<'_, R, S> {}

/// Borrows a [`Scene`] from the objects and the index, field by field.
macro_rules! scene {
    ($objects:expr, $index:expr) => {
        $crate::index::scene::Scene::<R, S> {
            bodies: &$objects.bodies,
            colliders: &$objects.colliders,
            tree: &$index.tree,
            placements: &$index.placements,
        }
    };
}
pub(crate) use scene;

impl<'a, R: Scalar, S: Storage> Scene<'a, R, S> {
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn placed(&self, slot: u32) -> Option<Placed<'a, R>> {
        let placement = self.placement(slot)?;
        Some(Placed { collider: &self.colliders.at(slot)?.collider, placement })
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn placement(&self, slot: u32) -> Option<&'a Placement<R>> {
        self.placements.get(slot as usize)?.as_ref()
    }

    /// A collider's shape, with any edits to its heights.
    #[inline(always)]
    pub(crate) fn shape(&self, placed: Placed<'a, R>) -> Shape<'a, R> {
        self.colliders.overlays.shape(placed.placement.id, placed.collider)
    }

    /// A collider's material at a triangle or a child.
    #[inline(always)]
    pub(crate) fn material(&self, placed: Placed<'a, R>, part: u32) -> &'a Material<R> {
        self.colliders.overlays.material(placed.placement.id, placed.collider, part)
    }

    /// The pose of a collider once its body's centre of mass has gone on to another.
    #[inline(never)]
    pub(crate) fn carried(&self, placement: &Placement<R>, centre: &Pose<R>) -> Pose<R> {
        match self.bodies.at(placement.id.body().index()).map(BodyRecord::centre) {
            Some(from) if from == placement.pose => *centre,
            Some(from) if from != *centre => *centre * from.inv_mul(&placement.pose),
            _ => placement.pose,
        }
    }

    /// Visits at least the pool slots whose boxes in the tree a moving box meets.
    pub(crate) fn along(&self, bounds: &Aabb<R>, shift: Vec3<R>, visit: &mut dyn FnMut(u32)) {
        // Boxes are quicker to compare than to cast at, which pays unless the way is long and
        // there is much beside it.
        let is_short = || shift.abs().max_element() < bounds.size().max_element();
        if S::LIMIT.colliders <= FEW_COLLIDERS || is_short() {
            return self.tree.overlapping(&bounds.swept(shift)).for_each(visit);
        }
        self.tree.cast(&Cast::aabb(bounds, shift, R::ONE), &mut |slot| {
            visit(slot);
            R::ONE
        });
    }

    /// The pool slots of the colliders whose bounds overlap `region`, in order of collider id.
    /// It takes no memory but a little stack.
    pub(crate) fn near_in_order(
        self,
        region: Aabb<R>,
    ) -> impl Iterator<Item = u32> + use<'a, R, S> {
        let batches =
            iter::successors(Some(self.lowest_after(None, region)), move |&[.., last]| {
                (last != VACANT).then(|| self.lowest_after(Some(last.0), region))
            });
        batches.flatten().take_while(|&entry| entry != VACANT).map(|(_, slot)| slot)
    }

    fn lowest_after(
        &self,
        after: Option<ColliderId>,
        region: Aabb<R>,
    ) -> [(ColliderId, u32); BATCH] {
        let mut lowest = [VACANT; BATCH];
        for (slot, placement) in near(self.tree, self.placements, &region) {
            let mut entry = (placement.id, slot);
            if Some(entry.0) > after && entry < lowest[BATCH - 1] {
                for place in &mut lowest {
                    if entry < *place {
                        mem::swap(place, &mut entry);
                        if entry == VACANT {
                            break;
                        }
                    }
                }
            }
        }
        lowest
    }

    /// Whether a one-way platform is solid to a collider that meets it where its normal is `outward`.
    pub(crate) fn holds(
        &self,
        platform: Placed<'_, R>,
        other: Placed<'_, R>,
        outward: Vec3<R>,
    ) -> bool {
        let drops =
            self.bodies.get(other.placement.id.body()).is_some_and(|body| body.drops_through);
        !drops && platform.upholds(outward)
    }
}

/// The pool slots and placements whose bounds overlap `region`, in an order that depends on the tree.
pub(crate) fn near<'a, R: Real>(
    tree: &'a impl BroadPhase<R>,
    placements: &'a [Option<Placement<R>>],
    region: &'a Aabb<R>,
) -> impl Iterator<Item = (u32, &'a Placement<R>)> {
    tree.overlapping(region).filter_map(move |slot| {
        let placement = placements.get(slot as usize)?.as_ref()?;
        placement.bounds.overlaps(region).then_some((slot, placement))
    })
}
