//! Spatial queries. Rays, which every program needs, are with the rest of a [`View`].

use instep::math::Real;
use instep::narrowphase::{contact, epa};
use instep::shapes::Geometry as Generic;
use instep::{ColliderId, Filter};

use crate::mirror::{Erase, ToGeneric};
use crate::{Closest, ContactPoint, Error, Geometry, Hit, Number, Pose, Separation, Vector, View};

/// Vertices of EPA's polytope. Cylinders and cones on one axis use them all, and are then right to
/// about 1e-5 of their radius.
pub(crate) const POLYTOPE_SLOTS: usize = 1024;

/// # Queries
///
/// Each is as the method of [`instep::World`] with the same name.
impl View<'_> {
    /// The first collider that a shape meets as it goes from `pose`, up to `max_time` lengths of `velocity`.
    pub fn cast_shape(
        self,
        geometry: &Geometry,
        pose: &Pose,
        velocity: &Vector,
        max_time: Number,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>, Error> {
        dispatch!(self.0, |world| {
            let (geometry, pose): (Generic<_>, _) = (geometry.to_generic()?, pose.to_generic()?);
            let (velocity, max_time) = (velocity.to_generic()?, max_time.to_generic()?);
            Ok(world.cast_shape(&geometry.shape(), pose, velocity, max_time, filter)?.erase())
        })
    }

    /// The colliders that overlap a shape.
    pub fn overlapping(
        self,
        geometry: &Geometry,
        pose: &Pose,
        filter: Filter<'_>,
    ) -> Result<Vec<ColliderId>, Error> {
        dispatch!(self.0, |world| {
            let geometry: Generic<_> = geometry.to_generic()?;
            Ok(world.overlapping(&geometry.shape(), pose.to_generic()?, filter)?.collect())
        })
    }

    /// The nearest point on any collider within `max_distance`.
    pub fn closest_point(
        self,
        point: &Vector,
        max_distance: Number,
        filter: Filter<'_>,
    ) -> Result<Option<Closest>, Error> {
        dispatch!(self.0, |world| {
            Ok(world
                .closest_point(point.to_generic()?, max_distance.to_generic()?, filter)?
                .erase())
        })
    }

    /// The contacts of the world as it stands, found without stepping it.
    pub fn find_contacts(self) -> Vec<ContactPoint> {
        let mut all = Vec::new();
        dispatch!(self.0, |world| world.find_contacts(|point| all.push(point.erase())));
        all
    }
}

impl Geometry {
    /// How far this shape at a pose is from another, unless that is over `max_distance`. For a mesh or a compound, it
    /// is the nearest or deepest part.
    ///
    /// # Errors
    /// If the shapes are of different scalars, both are planes, or a number is out of range.
    pub fn separation(
        &self,
        pose: &Pose,
        other: &Self,
        other_pose: &Pose,
        max_distance: Number,
    ) -> Result<Option<Separation>, Error> {
        dispatch!(&self.0, |own| {
            separation([own, &other.to_generic()?], [pose, other_pose], max_distance)
        })
    }
}

#[inline(never)]
fn separation<R: Real>(
    shapes: [&Generic<R>; 2],
    [pose_a, pose_b]: [&Pose; 2],
    max_distance: Number,
) -> Result<Option<Separation>, Error> {
    let [a, b] = shapes.map(Generic::shape);
    let (pose_a, pose_b) = (pose_a.to_generic()?, pose_b.to_generic()?);
    let mut polytope = vec![epa::Slot::EMPTY; POLYTOPE_SLOTS];
    Ok(contact(&a, &pose_a, &b, &pose_b, max_distance.to_generic()?, &mut polytope)?.erase())
}
