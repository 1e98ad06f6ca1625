//! What a world keeps only to be quick. All of it follows from the state, or cannot change a result.

use instep_broadphase::{BroadPhase, Cast, DynamicTree, Proxy, TreeNode};
use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::ShapeKind;
use instep_solver::Scalar;
use instep_store::{Buffer, Full};

use crate::capacity::reserved;
use crate::id::ColliderId;
use crate::roster::Roster;
use crate::state::{BodyRecord, ColliderRecord};
use crate::storage::Storage;
use crate::tolerance::{CONTACT_MARGIN, PADDING_SHARE, STEPS_AHEAD};

/// A world of no more colliders than this has no code to cast through its tree in a step.
const FEW_COLLIDERS: usize = 32;

pub(crate) type Tree<R, S> = DynamicTree<R, <S as Storage>::Colliders<TreeNode<R>>>;

#[derive(Clone)]
pub(crate) struct Index<R: Scalar, S: Storage> {
    /// Holds a box round each placement's bounds, with its pool slot as the id.
    pub(crate) tree: Tree<R, S>,
    /// For each pool slot, its collider if that is enabled and on an enabled body.
    pub(crate) placements: S::Colliders<Option<Placement<R>>>,
    /// Every pair that may meet and whose boxes in the tree overlap, sorted, except for those with
    /// a collider that the roster has as moved.
    pub(crate) pairs: S::Pairs<Pair<R>>,
    pub(crate) roster: Roster<S>,
    /// How many placements are sensors.
    pub(crate) sensors: u32,
}

/// A collider as it stands in the world, with what the loops of a step read most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement<R> {
    /// The shape's, and half the contact margin all round. Only colliders whose bounds overlap meet.
    pub(crate) bounds: Aabb<R>,
    /// No point of the shape moved further than this in the last step, in metres.
    pub(crate) travel: R,
    pub(crate) id: ColliderId,
    pub(crate) kind: ShapeKind,
    pub(crate) sensor: bool,
    pub(crate) pose: Pose<R>,
    /// The shape's, in metres.
    pub(crate) reach: R,
    /// The shape's, in metres.
    pub(crate) inner_radius: R,
    proxy: Proxy,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<R> {
    /// The lower first.
    pub(crate) colliders: [ColliderId; 2],
    pub(crate) slots: [u32; 2],
    /// The two cannot touch until their travels add up to this, in metres.
    pub(crate) clearance: R,
}

impl<R: Scalar, S: Storage> Index<R, S> {
    pub(crate) const EMPTY: Self = Self {
        tree: DynamicTree::new(),
        placements: Buffer::EMPTY,
        pairs: Buffer::EMPTY,
        roster: Roster::EMPTY,
        sensors: 0,
    };

    /// Makes room for this many pool slots.
    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), Full> {
        let slots = slots.max(self.placements.len());
        self.tree.reserve(slots)?;
        self.placements.reserve(slots)?;
        self.roster.reserve_colliders(slots)?;
        self.placements.resize(slots, None)
    }

    #[inline]
    pub(crate) fn placement(&self, slot: u32) -> Option<&Placement<R>> {
        self.placements.get(slot as usize)?.as_ref()
    }

    /// The collider's box in the tree.
    pub(crate) fn room(&self, slot: u32) -> Option<Aabb<R>> {
        self.tree.bounds(self.placement(slot)?.proxy)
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

    /// Places a collider afresh, after any change to it or its body.
    pub(crate) fn place(&mut self, slot: u32, record: &ColliderRecord<R>, body: &BodyRecord<R>) {
        self.remove(slot);
        if !(body.enabled && record.collider.enabled) {
            return;
        }
        let ColliderRecord { id, ref collider, .. } = *record;
        let pose = collider.placed(&body.pose);
        let bounds = Self::bounds(record, &pose);
        let (shape, sensor) = (collider.geometry.shape(), collider.sensor);
        let (kind, reach) = (shape.kind(), shape.among(S::SHAPES).reach());
        let proxy = self.tree.insert(bounds, slot);
        reserved(proxy.map(drop));
        if let (Ok(proxy), Some(place)) = (proxy, self.placements.get_mut(slot as usize)) {
            let (travel, inner_radius) = (R::ZERO, shape.among(S::SHAPES).inner_radius());
            *place = Some(Placement {
                bounds,
                travel,
                id,
                kind,
                sensor,
                pose,
                reach,
                inner_radius,
                proxy,
            });
            self.sensors += u32::from(sensor);
        }
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(placement) = self.placements.get_mut(slot as usize).and_then(Option::take) {
            self.tree.remove(placement.proxy);
            self.sensors -= u32::from(placement.sensor);
        }
        self.roster.mark_moved(slot);
    }

    /// Brings a collider to where a step has left its body.
    #[inline]
    pub(crate) fn follow(&mut self, slot: u32, record: &ColliderRecord<R>, body: &Pose<R>) {
        let Some(Some(placement)) = self.placements.get_mut(slot as usize) else { return };
        let pose = record.collider.placed(body);
        let shift = pose.position - placement.pose.position;
        placement.travel = shift.abs().element_sum() + placement.swing_to(&pose);
        placement.bounds = Self::bounds(record, &pose);
        placement.pose = pose;
        if !self.tree.bounds(placement.proxy).is_some_and(|room| room.contains(&placement.bounds)) {
            // A fast body's box would sweep up pairs that it never meets.
            let limit = Vec3::splat(placement.reach);
            let ahead = (shift * R::of(STEPS_AHEAD)).clamp(-limit, limit);
            let room =
                placement.bounds.expanded(placement.reach * R::of(PADDING_SHARE)).swept(ahead);
            self.tree.update(placement.proxy, room);
            self.roster.mark_moved(slot);
        }
    }

    /// [`follow`](Self::follow), for a body that is moved a second time in one step.
    pub(crate) fn follow_further(&mut self, slot: u32, record: &ColliderRecord<R>, body: &Pose<R>) {
        let so_far = self.placement(slot).map_or(R::ZERO, |placement| placement.travel);
        self.follow(slot, record, body);
        if let Some(Some(placement)) = self.placements.get_mut(slot as usize) {
            placement.travel += so_far;
        }
    }

    /// Forgets all history: the tree holds just the bounds, and every pair will be found afresh.
    pub(crate) fn rebuild(&mut self) {
        self.tree.clear();
        self.pairs.clear();
        for (placement, slot) in self.placements.iter_mut().zip(0..u32::MAX) {
            if let Some(placement) = placement {
                let proxy = self.tree.insert(placement.bounds, slot);
                reserved(proxy.map(|proxy| placement.proxy = proxy));
                self.roster.mark_moved(slot);
            }
        }
    }

    #[inline]
    fn bounds(record: &ColliderRecord<R>, pose: &Pose<R>) -> Aabb<R> {
        let bounds = record.collider.geometry.shape().among(S::SHAPES).bounds(pose);
        bounds.expanded(R::of(CONTACT_MARGIN) * R::HALF)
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

impl<R: Real> Placement<R> {
    /// Bounds how far the surface moves in turning to `pose`. A turn by θ moves a point by
    /// `2 sin(θ/2)` of its radius, and the quaternion by `2 sin(θ/4)`, which is over half of that.
    #[inline]
    fn swing_to(&self, pose: &Pose<R>) -> R {
        if self.kind == ShapeKind::Sphere {
            return R::ZERO;
        }
        let (from, to) = (self.pose.rotation, pose.rotation);
        let change = (to.xyz() - from.xyz()).abs().element_sum() + (to.w - from.w).abs();
        (change + change) * self.reach
    }
}
