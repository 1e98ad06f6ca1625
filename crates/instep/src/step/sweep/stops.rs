//! The narrow phase of sweeps: when a body first has to stop, and for what.

use instep_ccd::{Halt, Impact, Motion, Options, Piece, SweptBody, SweptBounds};
use instep_math::{Pose, Real, Vec3};
use instep_shapes::ShapeKinds;
use instep_solver::Scalar;

use super::Sweeper;
use super::obstacles::Obstacles;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::index::placement::Placement;
use crate::index::scene::Placed;
use crate::state::contacts::ContactPair;
use crate::step::displacement::leeway;

/// What of a body a sweep keeps out of obstacles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// Its surface, or its centre if it has sunk already.
    Surface,
    /// Its surface, which stops it at once if it has sunk already.
    Sunk,
    /// A small ball at the centre of each convex part.
    Centre,
}

/// Where a part of a swept collider meets a part of an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Stop<R> {
    /// Its time is a fraction of the step, and the obstacle is its first shape.
    pub(super) impact: Impact<R>,
    pub(super) halt: Halt,
    pub(super) obstacle: ColliderId,
    /// The pool slots of the swept collider and of the obstacle.
    pub(super) slots: [u32; 2],
}

impl<R: Real> Stop<R> {
    /// The earliest wins, and among equals that of the lowest id, so the tree's order is no matter.
    #[inline]
    pub(super) fn keep_if_first(self, first: &mut Option<Self>) {
        let key = |stop: &Self| (stop.impact.time, stop.obstacle, stop.impact.part_a);
        if first.as_ref().is_none_or(|first| key(&self) < key(first)) {
            *first = Some(self);
        }
    }

    /// The index of the obstacle's body.
    pub(super) fn other(&self) -> u32 {
        self.obstacle.body().index()
    }
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// The first stop on a body's leg.
    #[inline(never)]
    pub(super) fn first_stop(&self, index: u32, obstacles: Obstacles) -> Option<Stop<R>> {
        let mut first: Option<Stop<R>> = None;
        self.lookout().visit(index, obstacles, &mut |slots| {
            if let Some(stop) = self.stop_on_legs(slots) {
                stop.keep_if_first(&mut first);
            }
        });
        first
    }

    /// The first stop of one collider for another, in the time that their legs share.
    #[inline(never)]
    pub(super) fn stop_on_legs(&self, slots: [u32; 2]) -> Option<Stop<R>> {
        let [own, other] = [self.scene().placement(slots[0])?, self.scene().placement(slots[1])?];
        let Some((from, motions)) = &self.motions([own, other]) else { return None };
        // The solver holds bodies that overlap, but has not seen what an impact does to them.
        let is_unsolved = [own, other].iter().any(|each| self.is_flung(each.id.body().index()));
        let probe = self.probe([own.id, other.id]);
        let first = if is_unsolved && probe == Probe::Surface { Probe::Sunk } else { probe };
        let least = leeway(own.inner_radius).min(leeway(other.inner_radius)).scale_pow2(-2);
        let mut stop = self.stop_between(slots, motions, first);
        if stop.as_ref()?.halt == Halt::Sunk && !self.sinks(slots, *from, least) {
            stop = self.stop_between(slots, motions, probe);
        }
        let time = &mut stop.as_mut()?.impact.time;
        *time = from.lerp(R::ONE, *time);
        stop
    }

    /// The fraction of the step from which two colliders are both on their legs, and how they move
    /// through the rest of it.
    #[inline(never)]
    pub(super) fn motions(&self, colliders: [&Placement<R>; 2]) -> Option<(R, [Motion<R>; 2])> {
        let bodies = colliders.map(|collider| collider.id.body().index());
        let from = self.since(bodies[0]).max(self.since(bodies[1]));
        let motion = |side: usize| {
            let Some(path) = &self.path(bodies[side & 1], from) else { return None };
            Some(path.moving(&self.scene().carried(colliders[side & 1], &path.start())))
        };
        Some((from, [motion(0)?, motion(1)?]))
    }

    /// The earliest impact at which any part of one collider must stop for any part of another.
    #[inline(never)]
    pub(super) fn stop_between(
        &self,
        slots: [u32; 2],
        [own_motion, other_motion]: &[Motion<R>; 2],
        probe: Probe,
    ) -> Option<Stop<R>> {
        let [own, other] = [self.scene().placed(slots[0])?, self.scene().placed(slots[1])?];
        let (own_shape, other_shape) = (self.scene().shape(own), self.scene().shape(other));
        let is_centre = S::LIMIT.joints > 0 && probe == Probe::Centre;
        let is_elastic = own.placement.is_elastic || other.placement.is_elastic;
        let kinds = const { S::SHAPES.with_parts() };
        let mut first: Option<Stop<R>> = None;
        for part_b in 0..own_shape.among(S::SHAPES).part_count() {
            let Some(part) = &own_shape.among(S::SHAPES).part(part_b) else { continue };
            let motion = own_motion.of_part(part);
            let Some(swept) = &SweptBody::of(kinds, &part.shape, &motion, is_elastic) else {
                continue;
            };
            let stop = |piece: &Piece<R>| {
                if !is_centre {
                    let stop = swept.stop(piece)?;
                    if stop.1 != Halt::Sunk || probe == Probe::Sunk {
                        return Some(stop);
                    }
                }
                Some((swept.keep_centre_out(piece)?, Halt::Centre))
            };
            let mut try_part = |part_a| {
                if let Some(part) = &other_shape.among(S::SHAPES).part(part_a)
                    && let Some(piece) = &Piece::of(kinds, &part.shape, other_motion.of_part(part))
                    && let Some((mut impact, halt)) = stop(piece)
                    && self.is_solid([own, other], [part_b, part_a], impact.normal)
                {
                    (impact.part_a, impact.part_b) = (part_a, part_b);
                    let obstacle = other.placement.id;
                    Stop { impact, halt, obstacle, slots }.keep_if_first(&mut first);
                }
                R::ONE
            };
            if S::SHAPES.intersects(ShapeKinds::COMPOSITE) && other.placement.kind.is_composite() {
                let bounds = |pose: &Pose<R>| match is_centre {
                    true => swept.core_bounds(pose),
                    false => part.shape.among(kinds).bounds(pose),
                };
                let path =
                    SweptBounds::new(other_motion, &motion, &bounds, &Options::until(R::ONE));
                other_shape.among(S::SHAPES).parts_along(
                    &path.bounds,
                    path.velocity,
                    R::ONE,
                    &mut try_part,
                );
            } else {
                try_part(0);
            }
        }
        first
    }

    /// Whether neither collider is a one-way platform that is open to an impact along a `normal`
    /// out of the second, or that these parts are already passing through.
    pub(super) fn is_solid(
        &self,
        [own, other]: [Placed<'_, R>; 2],
        parts: [u32; 2],
        normal: Vec3<R>,
    ) -> bool {
        if !(own.collider.one_way || other.collider.one_way) {
            return true;
        }
        let (a, b) = ((own.placement.id, parts[0]), (other.placement.id, parts[1]));
        let (a, b, pairs) = (a.min(b), a.max(b), &*self.contacts.active);
        let place = pairs.binary_search_by_key(&(a.0, b.0, a.1, b.1), ContactPair::key);
        !place.ok().and_then(|place| pairs.get(place)).is_some_and(|pair| pair.passing)
            && [(other, own, normal), (own, other, -normal)].into_iter().all(
                |(platform, body, outward)| {
                    !platform.collider.one_way || self.scene().holds(platform, body, outward)
                },
            )
    }
}
