//! Finds what one wheel rolls on in the coming step, and what it runs into.
//!
//! The wheel is cast where it will be when the step ends. The step's ground is then the plane that
//! leads there from where the wheel is now. So the suspension is compressed only by motion that the
//! solver sees and pays for: a kerb that is crossed within a step is a short ramp.

use core::cmp::Reverse;

use instep_math::{Pose, Vec2, Vec3};
use instep_narrowphase::{contact, epa};
use instep_shapes::{Part, Shape};
use instep_solver::{self as solver, Scalar};

use super::column::{Column, Landing};
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, LEAST_GROUND_COSINE, LEAST_ROLL_BITS};
use crate::definitions::Layers;
use crate::index::filter::PairFilter;
use crate::index::scene::{Placed, Scene};

/// The world as the wheels of one vehicle meet it.
pub(super) struct Road<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    filter: &'a PairFilter<'a, R, S>,
    pub(super) solver_bodies: &'a [solver::Body<R>],
    pub(super) chassis: BodyId,
    /// Its first collider's.
    layers: Layers,
    drops_through: bool,
    /// In seconds.
    step: R,
}

/// A part that a wheel will bear on. Vectors are in its column's axes.
#[derive(Clone, Copy)]
pub(super) struct Bearing<'a, R: Scalar> {
    pub(super) placed: Placed<'a, R>,
    pub(super) part: u32,
    /// After the step.
    pub(super) landing: Landing<R>,
    /// How far the column goes over the part in the step.
    pub(super) travel: Vec3<R>,
}

/// A part that a wheel runs into. Vectors are in the world.
#[derive(Clone, Copy)]
pub(super) struct Wall<'a, R: Scalar> {
    pub(super) placed: Placed<'a, R>,
    part: u32,
    /// On the wheel, as the step starts.
    pub(super) point: Vec3<R>,
    /// Toward the wheel.
    pub(super) normal: Vec3<R>,
    /// As the step starts, in metres.
    pub(super) gap: R,
    /// How far the wheel would be inside after the step, in metres.
    depth: R,
}

impl<'a, R: Scalar, S: Storage> Road<'a, R, S> {
    #[inline]
    pub(super) fn new(
        scene: Scene<'a, R, S>,
        filter: &'a PairFilter<'a, R, S>,
        solver_bodies: &'a [solver::Body<R>],
        chassis: BodyId,
        step: R,
    ) -> Option<Self> {
        let body = scene.bodies.get(chassis)?;
        let first = scene.colliders.at(body.colliders[0]);
        let layers = first.map(|record| record.collider.layers).unwrap_or_default();
        let drops_through = body.drops_through;
        Some(Self { scene, filter, solver_bodies, chassis, layers, drops_through, step })
    }

    /// Casts a wheel whose column is in the world as the step starts, and moves at `velocity`. Of parts
    /// that are equally high or deep, it takes the first in order of id.
    pub(super) fn cast(
        &self,
        start: &Column<R>,
        velocity: Vec3<R>,
    ) -> (Option<Bearing<'a, R>>, Option<Wall<'a, R>>) {
        let (mut ground, mut wall) = (None::<Bearing<'a, R>>, None::<Wall<'a, R>>);
        let (over_still, still_travel) = advanced(start, velocity * self.step);
        for slot in self.scene.near_in_order(over_still.bounds().union(&start.bounds())) {
            let Some(placed) = self.scene.placed(slot).filter(|&other| self.is_solid(other)) else {
                continue;
            };
            let body = self.solver_bodies.get(placed.placement.id.body().index() as usize);
            let carried = body.map(|body| body.velocity_at(start.origin - body.pose().position));
            let (column, travel) = match carried.filter(|&carried| carried != Vec3::ZERO) {
                Some(carried) => advanced(start, (velocity - carried) * self.step),
                None => (over_still, still_travel),
            };
            let (shape, local) = (self.scene.shape(placed), column.within(&placed.placement.pose));
            let shape = shape.among(S::SHAPES);
            shape.parts_in(&local.bounds(), &mut |part| {
                let finding = match shape.triangle(part) {
                    Some(triangle) => {
                        // A triangle that is under the best so far is no ground, nor a wall if the
                        // wheel is over it.
                        let best = ground.as_ref().map(|best| best.landing.compression);
                        let least = best.map(|best| best.min(local.present.y));
                        local.lower_onto_triangle(&triangle, least)
                    }
                    None => {
                        let Some(Part { pose, shape, .. }) = &shape.part(part) else { return };
                        pose.map_or(local, |pose| local.within(&pose)).lower_onto(shape)
                    }
                };
                let rank = |height, placed: Placed<'_, R>, part| {
                    (height, Reverse((placed.placement.id, part)))
                };
                let is_best = |landing: &Landing<R>| {
                    ground.as_ref().is_none_or(|old| {
                        rank(landing.compression, placed, part)
                            > rank(old.landing.compression, old.placed, old.part)
                    }) && (!placed.collider.one_way || placed.upholds(column.axes * landing.normal))
                };
                if let Some(landing) = finding.landing.filter(is_best) {
                    ground = Some(Bearing { placed, part, landing, travel });
                }
                if finding.is_wall
                    && !placed.collider.one_way
                    && let Some(found) = shape.part(part)
                {
                    let pose = found.placed(&placed.placement.pose);
                    let new = Wall::new((placed, part), (&found.shape, &pose), &column, travel);
                    let rank = |wall: &Wall<'_, R>| rank(wall.depth, wall.placed, wall.part);
                    wall = new.filter(|new| wall.is_none_or(|old| rank(new) > rank(&old))).or(wall);
                }
            });
        }
        (ground, wall)
    }

    fn is_solid(&self, other: Placed<'_, R>) -> bool {
        let body = other.placement.id.body();
        body != self.chassis
            && !other.placement.sensor
            && other.collider.layers.meets(self.layers)
            && !(other.collider.one_way && self.drops_through)
            && !self.filter.keeps_apart(self.chassis, body)
    }
}

/// The column after a `shift` across it, and that shift in its own axes. It then reaches as much further
/// down as the wheel falls, and as much further up as a slope of 45° would lift it.
#[inline]
fn advanced<R: Scalar>(start: &Column<R>, shift: Vec3<R>) -> (Column<R>, Vec3<R>) {
    let own = start.axes.transpose_mul_vec3(shift);
    let (across, [low, high]) = (own.with(1, R::ZERO), start.range);
    let column = Column {
        origin: start.origin + start.axes * across,
        present: start.present - across,
        range: [low + own.y.min(R::ZERO), high + across.abs().element_sum()],
        ..*start
    };
    (column, own)
}

impl<'a, R: Scalar> Wall<'a, R> {
    /// It is judged by the overlap after the step, in which the seams of a long wall are shallow.
    #[inline(never)]
    fn new(
        (placed, part): (Placed<'a, R>, u32),
        (shape, pose): (&Shape<'_, R>, &Pose<R>),
        column: &Column<R>,
        travel: Vec3<R>,
    ) -> Option<Self> {
        let ((wheel, end), mut memory) =
            (column.cylinder(column.present.y), [epa::Slot::EMPTY; 32]);
        let found =
            contact(shape, pose, &wheel, &end, R::of(CONTACT_MARGIN), &mut memory).ok()??;
        let shift = column.axes * travel.with(1, R::ZERO);
        let (normal, gap) = (found.normal, found.distance - found.normal.dot(shift));
        // One that would be through a thin wall by then is left to its chassis.
        let point = found.point_b - shift;
        (gap > -column.radius).then_some(Self {
            placed,
            part,
            point,
            normal,
            gap,
            depth: -found.distance,
        })
    }
}

impl<R: Scalar> Bearing<'_, R> {
    /// The step's plane: its normal, and the wheel's compression on it as the step starts.
    ///
    /// With `g` the rise of the compression for each metre, and `δ` the step that the landing's own plane
    /// would make under the wheel's `present` compression:
    ///
    /// ```text
    /// g' = g + δ d / (d² + ε²)       for a travel d
    /// ```
    ///
    /// A wheel that has gone less than `ε` has no ramp to speak of, and takes the step as it is.
    pub(super) fn ramp(&self, present: Option<(R, bool)>, radius: R) -> (Vec3<R>, R) {
        let Landing { compression, normal, .. } = self.landing;
        let (least, travel) = (R::of(LEAST_GROUND_COSINE), Vec2::new(self.travel.x, self.travel.z));
        let mut slope = Vec2::new(normal.x, normal.z) * -normal.y.max(least).recip();
        if let Some((present, is_grounded)) = present {
            let step = compression - slope.dot(travel) - present;
            let step = if is_grounded { step } else { step.max(R::ZERO) };
            // In radii, so that the square of a small wheel's `ε` does not round to zero.
            let (per_radius, epsilon) = (radius.recip(), R::ONE.scale_pow2(-LEAST_ROLL_BITS));
            let rolled = travel * per_radius;
            slope += rolled * (step * per_radius / (rolled.length_squared() + epsilon * epsilon));
        }
        let slope = slope.clamp_length_max(least.recip());
        (
            Vec3::new(-slope.x, R::ONE, -slope.y).normalize_or(Vec3::Y),
            compression - slope.dot(travel),
        )
    }
}
