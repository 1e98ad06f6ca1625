//! What a world keeps only to be quick. All of it follows from the state, or cannot change a result.

pub(crate) mod awake;
pub(crate) mod filter;
pub(crate) mod moved;
pub(crate) mod placement;
pub(crate) mod scene;
pub(crate) mod wake;

use instep_math::{Aabb, Pose, Vec3};
use instep_shapes::Shape;
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, Full};

use self::awake::AwakeSet;
use self::moved::MoveBuffer;
use self::placement::{Pair, Placement, Tree};
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::base::tolerance::{CONTACT_MARGIN, PADDING_FRACTION, STEPS_AHEAD};
use crate::state::bodies::BodyRecord;
use crate::state::colliders::ColliderRecord;
use crate::state::overlays::Overlays;

table! {
    struct Index<R: Scalar, S: Storage> {
        /// Holds a fat box round each placement's bounds, with its pool slot as the id.
        pub(crate) tree: Tree<R, S> => Colliders,
        /// For each pool slot, its collider if that is enabled and on an enabled body.
        pub(crate) placements: S::Colliders<Option<Placement<R>>> => Colliders,
        /// Every pair that may meet and whose fat boxes overlap, sorted, except for those with a
        /// collider in the move buffer.
        pub(crate) pairs: S::Pairs<Pair<R>> => Pairs,
        pub(crate) moved: MoveBuffer<S>,
        pub(crate) awake: AwakeSet<S>,
        /// How many placements are sensors.
        pub(crate) sensors: u32,
    }
}

impl<R: Scalar, S: Storage> Index<R, S> {
    /// Makes room for this many pool slots.
    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), Full> {
        let slots = slots.max(self.placements.len());
        self.tree.reserve(slots)?;
        self.placements.reserve(slots)?;
        self.moved.reserve(slots)?;
        self.placements.resize(slots, None)
    }

    #[inline]
    pub(crate) fn placement(&self, slot: u32) -> Option<&Placement<R>> {
        self.placements.get(slot as usize)?.as_ref()
    }

    /// The collider's fat box in the tree.
    pub(crate) fn fat_bounds(&self, slot: u32) -> Option<Aabb<R>> {
        self.tree.bounds(self.placement(slot)?.proxy)
    }

    /// Places a collider afresh, after any change to it or its body.
    pub(crate) fn place(
        &mut self,
        slot: u32,
        record: &ColliderRecord<R>,
        body: &BodyRecord<R>,
        overlays: &Overlays<R, S>,
    ) {
        self.remove(slot);
        if !(body.enabled && record.collider.enabled) {
            return;
        }
        let ColliderRecord { id, ref collider, .. } = *record;
        let pose = collider.placed(&body.pose);
        let (shape, sensor) = (overlays.shape(id, collider), collider.sensor);
        let bounds = match overlays.tiles.is_empty() {
            true => Self::bounds(record, &pose),
            false => Self::bounds_of(&shape, &pose),
        };
        let (kind, reach) = (shape.kind(), shape.among(S::SHAPES).reach());
        // Without padding, the first step would have to move every new box in the tree.
        let padding = if body.kind == BodyKind::Dynamic { padding(reach) } else { R::ZERO };
        let proxy = self.tree.insert(bounds.expanded(padding), slot);
        reserved(proxy.map(drop));
        if let (Ok(proxy), Some(place)) = (proxy, self.placements.get_mut(slot as usize)) {
            let (travel, inner_radius) = (R::ZERO, shape.among(S::SHAPES).inner_radius());
            *place = Some(Placement {
                bounds,
                travel,
                id,
                kind,
                sensor,
                is_elastic: collider.material.restitution > R::ZERO || overlays.is_elastic(id),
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
        self.moved.insert(slot);
    }

    /// Brings a collider to where a step has left its body. Returns whether it is still inside its fat box.
    #[inline]
    pub(crate) fn follow(
        tree: &Tree<R, S>,
        placement: &mut Placement<R>,
        record: &ColliderRecord<R>,
        body: &Pose<R>,
    ) -> bool {
        let pose = record.collider.placed(body);
        let shift = pose.position - placement.pose.position;
        placement.travel = shift.abs().element_sum() + placement.swing_to(&pose);
        placement.bounds = Self::bounds(record, &pose);
        placement.pose = pose;
        tree.bounds(placement.proxy).is_some_and(|fat| fat.contains(&placement.bounds))
    }

    /// Gives a collider that may have left its fat box a new one, with room for a few steps of this `shift`.
    #[inline]
    pub(crate) fn refit(&mut self, slot: u32, shift: Vec3<R>) {
        let Some(Some(placement)) = self.placements.get(slot as usize) else { return };
        // A fast body's box would sweep up pairs that it never meets.
        let limit = Vec3::splat(placement.reach);
        let ahead = (shift * R::of(STEPS_AHEAD)).clamp(-limit, limit);
        let fat = placement.bounds.expanded(padding(placement.reach)).swept(ahead);
        self.tree.update(placement.proxy, fat);
    }

    /// [`follow`](Self::follow) and [`refit`](Self::refit), for a body that is moved a second time in one step.
    pub(crate) fn follow_further(&mut self, slot: u32, record: &ColliderRecord<R>, body: &Pose<R>) {
        let Some(Some(placement)) = self.placements.get_mut(slot as usize) else { return };
        let (so_far, from) = (placement.travel, placement.pose.position);
        let is_inside = Self::follow(&self.tree, placement, record, body);
        placement.travel += so_far;
        if !is_inside {
            let shift = placement.pose.position - from;
            self.refit(slot, shift);
            self.moved.insert(slot);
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
                self.moved.insert(slot);
            }
        }
    }

    /// Those that a collider's placement has at a pose, unless it is an edited height field, which
    /// never moves.
    #[cfg_attr(feature = "std", inline)]
    pub(crate) fn bounds(record: &ColliderRecord<R>, pose: &Pose<R>) -> Aabb<R> {
        Self::bounds_of(&record.collider.geometry.shape(), pose)
    }

    #[inline(always)]
    fn bounds_of(shape: &Shape<'_, R>, pose: &Pose<R>) -> Aabb<R> {
        shape.among(S::SHAPES).bounds(pose).expanded(R::of(CONTACT_MARGIN) * R::HALF)
    }
}

/// How far a fat box stands out round a collider of this `reach`, in metres.
#[inline]
fn padding<R: Scalar>(reach: R) -> R {
    reach * R::of(PADDING_FRACTION)
}
