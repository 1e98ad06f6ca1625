//! Rays, overlaps, nearest points and contacts.

use instep_broadphase::{BroadPhase, Cast};
use instep_math::{Aabb, Pose, Ray, Real, Vec3};
use instep_narrowphase::{self as narrowphase, QueryError, intersects, project_point};
use instep_shapes::Shape;
use instep_solver::Scalar;

use super::collide::{Collision, Couple, near_parts};
use super::filter::Filter;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::index::filter::PairFilter;
use crate::index::scene::{Placed, Scene};

/// Where a ray or a moving shape first meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Hit<R> {
    /// What was hit.
    pub collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    pub part: u32,
    /// In lengths of the direction. Zero from inside a convex shape.
    pub time: R,
    /// In the world.
    pub point: Vec3<R>,
    /// Of unit length, out of the collider.
    pub normal: Vec3<R>,
}

/// The point of a collider's surface that is nearest to another point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Closest<R> {
    /// The nearest collider.
    pub collider: ColliderId,
    /// Its triangle or child. A convex shape is part 0.
    pub part: u32,
    /// In metres, and negative inside a solid.
    pub distance: R,
    /// In the world.
    pub point: Vec3<R>,
    /// Of unit length, out of the collider.
    pub normal: Vec3<R>,
}

/// A point at which two colliders touch, or all but touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ContactPoint<R> {
    /// The two colliders, the lower id first.
    pub colliders: [ColliderId; 2],
    /// Each collider's triangle or child.
    pub parts: [u32; 2],
    /// On the first collider, in the world.
    pub point: Vec3<R>,
    /// Of unit length, from the first collider to the second.
    pub normal: Vec3<R>,
    /// In metres: negative where they overlap, and at most 20 mm.
    pub separation: R,
}

pub(crate) fn cast_ray<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    ray: &Ray<R>,
    max_time: R,
    filter: Filter<'_>,
) -> Result<Option<Hit<R>>, Error> {
    check_ray(ray, max_time)?;
    let mut first: Option<Hit<R>> = None;
    scene.tree.cast(&Cast::ray(ray, max_time), &mut |slot| {
        // Each shape gets the whole ray, so that its answer does not depend on those before it.
        if let Some(hit) =
            filter.admit(scene, slot).and_then(|placed| hit(scene, placed, ray, max_time))
            && first.is_none_or(|first| (hit.time, hit.collider) < (first.time, first.collider))
        {
            first = Some(hit);
        }
        first.map_or(max_time, |first| first.time)
    });
    Ok(first)
}

pub(crate) fn overlapping<'a, R: Scalar, S: Storage>(
    scene: Scene<'a, R, S>,
    shape: &Shape<'a, R>,
    pose: Pose<R>,
    filter: Filter<'a>,
) -> Result<impl Iterator<Item = ColliderId> + use<'a, R, S>, Error> {
    let shape = *shape;
    shape.validate()?;
    let pose = Quantity::Position.check_pose(pose)?;
    Ok(scene.near_in_order(shape.bounds(&pose)).filter_map(move |slot| {
        let placed = filter.admit(scene, slot)?;
        let overlaps = intersects(&shape, &pose, &scene.shape(placed), &placed.placement.pose);
        (overlaps == Ok(true)).then_some(placed.placement.id)
    }))
}

pub(crate) fn closest_point<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    point: Vec3<R>,
    max_distance: R,
    filter: Filter<'_>,
) -> Result<Option<Closest<R>>, Error> {
    Quantity::Position.check_each(point)?;
    if !max_distance.is_finite() {
        return Err(QueryError::NotFinite.into());
    }
    let mut best: Option<Closest<R>> = None;
    scene.tree.nearest(&Aabb::new(point, point), max_distance.max(R::ZERO), &mut |slot| {
        if let Some(found) =
            filter.admit(scene, slot).and_then(|placed| closest(scene, placed, point))
            && found.distance <= max_distance
            && best.is_none_or(|best| {
                (found.distance, found.collider) < (best.distance, best.collider)
            })
        {
            best = Some(found);
        }
        best.map_or(max_distance, |best| best.distance).max(R::ZERO)
    });
    Ok(best)
}

pub(crate) fn find_contacts<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    filter: &PairFilter<'_, R, S>,
    visit: &mut dyn FnMut(ContactPoint<R>),
) {
    for (slot, _) in scene.bodies.iter().flat_map(|(_, body)| scene.colliders.of(body)) {
        find_later_contacts(scene, filter, slot, visit);
    }
}

/// Finds a collider's contacts with those of higher id.
fn find_later_contacts<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    filter: &PairFilter<'_, R, S>,
    slot: u32,
    visit: &mut dyn FnMut(ContactPoint<R>),
) -> Option<()> {
    let (own, a) = (scene.colliders.at(slot)?, scene.placed(slot)?);
    for other_slot in scene.near_in_order(a.placement.bounds) {
        let (other, b) = (scene.colliders.at(other_slot)?, scene.placed(other_slot)?);
        if other.id <= own.id
            || a.collider.sensor
            || b.collider.sensor
            || !filter.may_meet(own, other)
        {
            continue;
        }
        let couple = Couple::new([a, b]);
        near_parts(scene, couple, &mut |parts| {
            let Collision::Touching(manifold, frame) = couple.collide(scene, parts) else {
                return;
            };
            let (colliders, normal) = ([own.id, other.id], frame.transform_vector(manifold.normal));
            for found in manifold.points() {
                let point = frame.transform_point(found.position);
                visit(ContactPoint {
                    colliders,
                    parts,
                    point,
                    normal,
                    separation: found.separation,
                });
            }
        });
    }
    Some(())
}

pub(crate) fn check_ray<R: Real>(ray: &Ray<R>, max_time: R) -> Result<(), Error> {
    if !(ray.is_finite() && max_time.is_finite()) {
        return Err(QueryError::NotFinite.into());
    }
    if ray.direction == Vec3::ZERO {
        return Err(QueryError::ZeroDirection.into());
    }
    Quantity::Position.check_each(ray.origin)
}

fn hit<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    placed: Placed<'_, R>,
    ray: &Ray<R>,
    max_time: R,
) -> Option<Hit<R>> {
    let found = narrowphase::cast_ray(&scene.shape(placed), &placed.placement.pose, ray, max_time)
        .ok()??;
    let (collider, point) = (placed.placement.id, ray.at(found.time));
    Some(Hit { collider, part: found.part, time: found.time, point, normal: found.normal })
}

fn closest<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    placed: Placed<'_, R>,
    to: Vec3<R>,
) -> Option<Closest<R>> {
    let found = project_point(&scene.shape(placed), &placed.placement.pose, to).ok()?;
    let (collider, part) = (placed.placement.id, found.part);
    Some(Closest {
        collider,
        part,
        distance: found.distance,
        point: found.point,
        normal: found.normal,
    })
}
