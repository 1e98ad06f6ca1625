//! Flat-sided primitives: cuboid, triangle and plane.

use instep_math::{Aabb, Hashed, Pose, Real, Vec3, hashed_fields, lit};

use crate::dispatch::Form;
use crate::limits::{PLANE_REACH, in_range, points_in_range, positive, unit};
use crate::round::{hypot, towards};
use crate::scaled::Scaled;
use crate::support::{bounds_of_points, furthest, placed, reach_of_points, world_axes};
use crate::{Quantity, ShapeError, ShapeKind, Solid, SupportMap};

/// A box about the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cuboid<R> {
    /// In metres, each above zero.
    pub half_extents: Vec3<R>,
}

/// A triangle, which collides on both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Triangle<R> {
    /// The corners, anticlockwise when seen from the front.
    pub points: [Vec3<R>; 3],
}

/// The points `p` with `normal · p == offset`. As a shape, the solid half-space behind them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plane<R> {
    /// Of unit length, pointing out of the solid.
    pub normal: Vec3<R>,
    /// In metres from the origin, along the normal.
    pub offset: R,
}

impl<R: Real> Hashed for Cuboid<R> {
    hashed_fields!(half_extents);
}

impl<R: Real> Hashed for Triangle<R> {
    hashed_fields!(points);
}

impl<R: Real> Hashed for Plane<R> {
    hashed_fields!(normal, offset);
}

impl<R: Real> SupportMap<R> for Cuboid<R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        let Vec3 { x, y, z } = self.half_extents;
        Vec3::new(towards(direction.x, x), towards(direction.y, y), towards(direction.z, z))
    }

    fn reach(&self) -> R {
        self.half_extents.length()
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let half = Vec3::from_array(world_axes(pose).map(|axis| axis.abs().dot(self.half_extents)));
        placed(-half, half, pose)
    }
}

impl<R: Real> Form<R> for Cuboid<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        let halves = self.half_extents.to_array();
        halves.into_iter().try_for_each(|half| positive(half, Quantity::HalfExtent))
    }

    fn inner_radius(&self) -> R {
        self.half_extents.min_element()
    }

    fn solid(&self) -> Option<Solid<R>> {
        let Vec3 { x, y, z } = self.half_extents;
        let diagonals = Vec3::new(hypot(y, z), hypot(z, x), hypot(x, y));
        let third_root = lit!(R, 0.5773502691896257); // √(1/3)
        Some(Solid::upright(Scaled::product(&[lit!(8.0), x, y, z]), diagonals * third_root))
    }
}

impl<R: Real> Triangle<R> {
    /// The unit normal on the front side, or `None` if the triangle has no area.
    pub fn normal(&self) -> Option<Vec3<R>> {
        let [a, b, c] = self.points;
        (b - a).try_unit_cross(c - a)
    }
}

impl<R: Real> SupportMap<R> for Triangle<R> {
    #[inline]
    fn support(&self, direction: Vec3<R>) -> Vec3<R> {
        self.points.get(furthest(&self.points, direction)).copied().unwrap_or(Vec3::ZERO)
    }

    #[inline]
    fn centre(&self) -> Vec3<R> {
        let [a, b, c] = self.points;
        a + (b - a + (c - a)) * lit!(R, 1.0 / 3.0)
    }

    fn reach(&self) -> R {
        reach_of_points(&self.points)
    }

    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        bounds_of_points(&self.points, pose)
    }
}

impl<R: Real> Form<R> for Triangle<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        points_in_range(&self.points)?;
        self.normal().map(drop).ok_or(ShapeError::NoArea(ShapeKind::Triangle))
    }
}

impl<R: Real> Plane<R> {
    /// How far `point` lies in front of the plane; negative behind it.
    #[inline]
    pub fn height_of(&self, point: Vec3<R>) -> R {
        self.normal.dot(point) - self.offset
    }

    pub(crate) fn reach(&self) -> R {
        R::from_int(PLANE_REACH)
    }

    /// Everything within reach, cut off at the surface where that is square to an axis.
    pub(crate) fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let Vec3 { x, y, z } = pose.rotation * self.normal;
        let far = |along: R, u: R, v: R| {
            let is_square = along > R::ZERO && u == R::ZERO && v == R::ZERO;
            if is_square { self.offset } else { self.reach() }
        };
        let max = Vec3::new(far(x, y, z), far(y, z, x), far(z, x, y));
        placed(-Vec3::new(far(-x, y, z), far(-y, z, x), far(-z, x, y)), max, pose)
    }
}

impl<R: Real> Form<R> for Plane<R> {
    fn validate(&self) -> Result<(), ShapeError> {
        unit(&self.normal.to_array(), Quantity::Normal)?;
        in_range(self.offset, Quantity::Coordinate)
    }
}
