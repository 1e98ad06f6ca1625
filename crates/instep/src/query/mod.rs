//! Questions about a world as it stands. No answer depends on the shape of its tree: lists come in
//! id order, and of two equally near colliders the lower id wins.

mod camera;
mod filter;
mod ordered;
mod sweep;

use instep_broadphase::{BroadPhase, Cast};
use instep_math::{Aabb, Pose, Ray, Real, Vec2, Vec3};
use instep_narrowphase::{QueryError, cast_ray, intersects, project_point};
use instep_shapes::Shape;
use instep_solver::Scalar;

pub use self::camera::Camera;
pub use self::filter::Filter;
use crate::envelope::Quantity;
use crate::error::Error;
use crate::id::ColliderId;
use crate::step::collide::{Meeting, Placed, Scene, scene};
use crate::storage::Storage;
use crate::world::World;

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

impl<R: Scalar, S: Storage> World<R, S> {
    /// The first collider along a ray, up to `max_time` lengths of its direction.
    ///
    /// # Errors
    /// If the direction is zero, a number is not finite, or the origin is outside the envelope.
    pub fn cast_ray(
        &self,
        ray: &Ray<R>,
        max_time: R,
        filter: Filter<'_>,
    ) -> Result<Option<Hit<R>>, Error> {
        check_ray(ray, max_time)?;
        let mut first: Option<Hit<R>> = None;
        self.index.tree.cast(&Cast::ray(ray, max_time), &mut |slot| {
            // Each shape gets the whole ray, so that its answer does not depend on those before it.
            if let Some(hit) =
                self.admitted(slot, &filter).and_then(|placed| hit(placed, ray, max_time))
                && first.is_none_or(|first| (hit.time, hit.collider) < (first.time, first.collider))
            {
                first = Some(hit);
            }
            first.map_or(max_time, |first| first.time)
        });
        Ok(first)
    }

    /// What a camera shows at a pixel: the collider (and so its body), the point and the normal.
    ///
    /// # Errors
    /// As [`cast_ray`](Self::cast_ray), for the camera's ray.
    pub fn pick(
        &self,
        camera: &Camera<R>,
        pixel: Vec2<R>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit<R>>, Error> {
        let (_, half_world) = Quantity::Position.range::<R>();
        self.cast_ray(&camera.ray(pixel), half_world.scale_pow2(2), filter)
    }

    /// The colliders that overlap a shape, in id order.
    ///
    /// It needs no memory, and pays for that with one walk of the tree for every 32 colliders near.
    ///
    /// # Errors
    /// If the shape or the pose is invalid.
    pub fn overlapping<'a>(
        &'a self,
        shape: &Shape<'a, R>,
        pose: Pose<R>,
        filter: Filter<'a>,
    ) -> Result<impl Iterator<Item = ColliderId> + use<'a, R, S>, Error> {
        let shape = *shape;
        shape.validate()?;
        let pose = Quantity::Position.check_pose(pose)?;
        Ok(self.near_in_order(shape.bounds(&pose)).filter_map(move |slot| {
            let placed = self.admitted(slot, &filter)?;
            let overlaps = intersects(&shape, &pose, &placed.shape(), &placed.placement.pose);
            (overlaps == Ok(true)).then_some(placed.placement.id)
        }))
    }

    /// The nearest point on any collider within `max_distance`. If the point is inside several,
    /// the answer is for the one that it is deepest in.
    ///
    /// # Errors
    /// If a number is not finite, or the point is outside the envelope.
    pub fn closest_point(
        &self,
        point: Vec3<R>,
        max_distance: R,
        filter: Filter<'_>,
    ) -> Result<Option<Closest<R>>, Error> {
        Quantity::Position.check_each(point)?;
        if !max_distance.is_finite() {
            return Err(QueryError::NotFinite.into());
        }
        let mut best: Option<Closest<R>> = None;
        self.index.tree.nearest(&Aabb::new(point, point), max_distance.max(R::ZERO), &mut |slot| {
            if let Some(found) =
                self.admitted(slot, &filter).and_then(|placed| closest(placed, point))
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

    /// Finds the contacts of the world as it stands, without stepping it, in order of collider ids.
    /// Sleeping bodies count too.
    pub fn find_contacts(&self, mut visit: impl FnMut(ContactPoint<R>)) {
        for (_, body) in self.state.bodies.iter() {
            for (slot, _) in self.state.colliders_of(body) {
                self.find_later_contacts(slot, &mut visit);
            }
        }
    }

    /// Finds a collider's contacts with those of higher id.
    fn find_later_contacts(&self, slot: u32, visit: &mut dyn FnMut(ContactPoint<R>)) -> Option<()> {
        let scene = self.scene();
        let (own, a) = (self.state.colliders.at(slot)?, scene.placed(slot)?);
        for other_slot in self.near_in_order(a.placement.bounds) {
            let (other, b) = (self.state.colliders.at(other_slot)?, scene.placed(other_slot)?);
            if other.id <= own.id
                || a.collider.sensor
                || b.collider.sensor
                || !self.state.may_meet(own, other)
            {
                continue;
            }
            Scene::<R, S>::near_parts([a, b], &mut |parts| {
                let Meeting::Touching(manifold, frame) = scene.collide([a, b], parts) else {
                    return;
                };
                let (colliders, normal) =
                    ([own.id, other.id], frame.transform_vector(manifold.normal));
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

    pub(crate) fn scene(&self) -> Scene<'_, R, S> {
        scene!(self.state, self.index)
    }

    pub(crate) fn admitted(&self, slot: u32, filter: &Filter<'_>) -> Option<Placed<'_, R>> {
        self.scene().placed(slot).filter(|_| {
            self.state.colliders.at(slot).is_some_and(|record| filter.admits(&self.state, record))
        })
    }
}

fn check_ray<R: Real>(ray: &Ray<R>, max_time: R) -> Result<(), Error> {
    if !(ray.is_finite() && max_time.is_finite()) {
        return Err(QueryError::NotFinite.into());
    }
    if ray.direction == Vec3::ZERO {
        return Err(QueryError::ZeroDirection.into());
    }
    Quantity::Position.check_each(ray.origin)
}

fn hit<R: Real>(placed: Placed<'_, R>, ray: &Ray<R>, max_time: R) -> Option<Hit<R>> {
    let found = cast_ray(&placed.shape(), &placed.placement.pose, ray, max_time).ok()??;
    let (collider, point) = (placed.placement.id, ray.at(found.time));
    Some(Hit { collider, part: found.part, time: found.time, point, normal: found.normal })
}

fn closest<R: Real>(placed: Placed<'_, R>, to: Vec3<R>) -> Option<Closest<R>> {
    let found = project_point(&placed.shape(), &placed.placement.pose, to).ok()?;
    let (collider, part) = (placed.placement.id, found.part);
    Some(Closest {
        collider,
        part,
        distance: found.distance,
        point: found.point,
        normal: found.normal,
    })
}
