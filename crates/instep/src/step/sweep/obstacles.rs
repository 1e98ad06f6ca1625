//! The broad phase of sweeps: which colliders lie in a body's way.

use core::mem;

use instep_broadphase::Cast;
use instep_math::{Aabb, Vec3};
use instep_solver::{BodyKind, Scalar};
use instep_threads::Workers;

use super::{ROUNDS, is_jointed};
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, nanoseconds};
use crate::index::Index;
use crate::index::filter::PairFilter;
use crate::index::scene::Placed;
use crate::query::collide::is_composite;
use crate::state::bodies::BodyRecord;
use crate::state::colliders::ColliderRecord;
use crate::state::contacts::ContactPair;
use crate::step::displacement::{Displacement, Moves, leeway};

/// Which bodies a sweep looks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacles {
    /// Static ones.
    Walls,
    /// Kinematic ones.
    Rams,
    /// Static ones, and those that go no further than it does. The others find it by their own sweeps.
    Slower,
    /// Those, in whichever direction it goes.
    Around,
    /// Dynamic ones that it would meet if they stood still.
    Ahead,
    All,
}

/// Finds obstacles.
pub(crate) struct Lookout<'a, R: Scalar, S: Storage> {
    pub(crate) moves: Moves<'a, R, S>,
    pub(crate) filter: PairFilter<'a, R, S>,
    /// How far any body is from where it started, at any time in the step, in metres.
    pub(crate) furthest: R,
}

/// A collider on its way.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'a, R: Scalar> {
    pub(super) body: &'a BodyRecord<R>,
    pub(super) record: &'a ColliderRecord<R>,
    pub(super) placed: Placed<'a, R>,
    pub(super) moved: Displacement<R>,
}

impl<'a, R: Scalar, S: Storage> Lookout<'a, R, S> {
    /// The solid collider in a pool slot.
    #[inline(never)]
    pub(super) fn traveller(&self, slot: u32) -> Option<Traveller<'a, R>> {
        let scene = self.moves.scene;
        let placed = scene.placed(slot).filter(|placed| !placed.placement.sensor)?;
        let (body, moved) = self.moves.of(placed.placement.id.body().index())?;
        Some(Traveller { body, record: scene.colliders.at(slot)?, placed, moved })
    }

    /// Visits the pool slots of each of a body's colliders and each other whose box it meets on its
    /// leg. The order depends on the tree.
    #[inline(never)]
    pub(super) fn visit(&self, index: u32, obstacles: Obstacles, visit: &mut dyn FnMut([u32; 2])) {
        let (scene, is_struck) = (self.moves.scene, self.moves.is_struck(index));
        let Some(body) = scene.bodies.at(index) else { return };
        for (own_slot, _) in scene.colliders.of(body) {
            let Some(own) = &self.traveller(own_slot) else { continue };
            let (shift, stray) = match obstacles {
                Obstacles::Around => (Vec3::ZERO, own.moved.travel()),
                _ => (own.moved.shift, own.moved.swing()),
            };
            let bounds = self.start_bounds(index, own).expanded(stray);
            let reach = match obstacles {
                Obstacles::Walls => R::ZERO,
                Obstacles::Slower | Obstacles::Around => self.furthest.min(own.moved.travel()),
                Obstacles::Rams | Obstacles::Ahead | Obstacles::All => self.furthest,
            };
            let search = bounds.expanded(reach + R::of(CONTACT_MARGIN));
            scene.along(&search, shift, &mut |slot| {
                if slot == own_slot {
                    return;
                }
                // The boxes in the tree depend on history, so those of the state decide.
                let Some(other) = &self.obstacle(own, slot, obstacles) else { return };
                let other_index = other.placed.placement.id.body().index();
                let (shift, leeway) = match is_struck || self.moves.is_struck(other_index) {
                    _ if obstacles == Obstacles::Ahead => (shift, R::ZERO),
                    // Their legs are of different times.
                    true => (shift, other.moved.travel()),
                    false => (shift - other.moved.shift, other.moved.swing()),
                };
                let target = self.start_bounds(other_index, other).expanded(leeway);
                if Cast::aabb(&bounds, shift, R::ONE).meets(&target) {
                    visit([own_slot, slot]);
                }
            });
        }
    }

    /// The collider in a pool slot, if it can stop `own`.
    #[inline]
    pub(super) fn obstacle(
        &self,
        own: &Traveller<'_, R>,
        slot: u32,
        obstacles: Obstacles,
    ) -> Option<Traveller<'a, R>> {
        let found = self.traveller(slot);
        let other = found.as_ref()?;
        let counts = match (other.body.kind, obstacles) {
            (kind, Obstacles::Rams) => kind == BodyKind::Kinematic,
            (kind, Obstacles::Ahead) => kind == BodyKind::Dynamic,
            (BodyKind::Static, _) => true,
            (_, Obstacles::Walls) => false,
            (_, Obstacles::Slower | Obstacles::Around)
                if other.moved.travel() > own.moved.travel() =>
            {
                false
            }
            (BodyKind::Kinematic, _) => true,
            (BodyKind::Dynamic, _) => self.is_fast_pair(own, other),
        };
        if counts && self.filter.may_meet(own.record, other.record) { found } else { None }
    }

    /// Whether contacts alone could let two colliders too far into each other. Two dynamic ones may
    /// each sink by its own leeway, unless either has `ccd` or they would bounce.
    fn is_fast_pair(&self, own: &Traveller<'_, R>, other: &Traveller<'_, R>) -> bool {
        let (a, b) = (own.placed.placement, other.placed.placement);
        let [first, second] = [leeway(a.inner_radius), leeway(b.inner_radius)];
        let is_strict = own.body.ccd || other.body.ccd || own.body.kind != BodyKind::Dynamic;
        let travel = own.moved.against(a, (b, &other.moved));
        travel > if is_strict { first.min(second) } else { first + second }
            || (a.is_elastic || b.is_elastic)
                && travel > self.moves.bounce_travel(a.id.body().index())
    }

    /// A collider's box at the start of its body's leg.
    #[inline(never)]
    fn start_bounds(&self, index: u32, traveller: &Traveller<'_, R>) -> Aabb<R> {
        let Traveller { body, placed, record, .. } = traveller;
        if !self.moves.is_struck(index) {
            return placed.placement.bounds;
        }
        let pose = self.moves.scene.carried(placed.placement, &body.previous);
        Index::<R, S>::bounds(record, &pose)
    }
}

/// How many contacts the sweeps of the coming step may add to those `planned`.
///
/// A step reserves its room before it moves anything. So this counts the colliders in the way of
/// each fast body as it is going now, and one more for wherever it goes after hitting them. If it would
/// bounce, it counts all that are within its reach.
#[inline(always)]
pub(crate) fn room<R: Scalar, S: Storage>(
    moves: Moves<'_, R, S>,
    filter: PairFilter<'_, R, S>,
    planned: &[ContactPair],
    workers: Workers<'_>,
) -> usize {
    let mut room = 0_usize;
    workers.map(
        &*moves.awake.bodies,
        nanoseconds::GLANCE,
        |bodies, give| give(room_for(bodies, moves, filter, planned)),
        |more| room = room.saturating_add(more),
    );
    room
}

#[inline(never)]
fn room_for<R: Scalar, S: Storage>(
    bodies: &[u32],
    moves: Moves<'_, R, S>,
    filter: PairFilter<'_, R, S>,
    planned: &[ContactPair],
) -> usize {
    // Only a body with `ccd` looks further than it goes itself, and so needs the bound on all.
    let (scene, mut room, mut is_bounded) = (moves.scene, 0_usize, false);
    let mut lookout = Lookout { moves, filter, furthest: R::MAX };
    moves.survey(bodies, &mut |index| {
        let Some(body) = scene
            .bodies
            .at(index)
            .filter(|body| body.kind != BodyKind::Dynamic || !is_jointed::<R, S>(body))
        else {
            return;
        };
        if body.ccd && !mem::replace(&mut is_bounded, true) {
            lookout.furthest = moves.survey(&moves.awake.bodies, &mut |_| ());
        }
        let count_of = |obstacles| {
            let (mut count, mut bounces) = (0, false);
            lookout.visit(index, obstacles, &mut |slots| {
                let [Some(a), Some(b)] = slots.map(|slot| scene.placement(slot)) else { return };
                let colliders = [a.id.min(b.id), a.id.max(b.id)];
                let is_new =
                    planned.binary_search_by_key(&colliders, |pair| pair.colliders).is_err();
                count += usize::from(is_new || is_composite::<R, S>(a, b));
                bounces |= a.is_elastic || b.is_elastic;
            });
            (count, bounces)
        };
        let (mut count, bounces) =
            count_of(if body.ccd { Obstacles::All } else { Obstacles::Slower });
        if bounces {
            count = count.max(count_of(Obstacles::Around).0);
        }
        let spare = count > 0 && count + 1 < scene.colliders.pool.count();
        let most = if body.kind == BodyKind::Dynamic { ROUNDS as usize } else { usize::MAX };
        room = room.saturating_add(most.min(count + usize::from(spare)));
    });
    room
}
