//! Axis-aligned boxes.

use crate::outline::outlined;
use crate::{Hashed, Mat3, Pose, Ray, Real, Vec3, hashed_fields};

/// An axis-aligned box, faces included. The default is the point at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb<R> {
    /// The lowest corner.
    pub min: Vec3<R>,
    /// The highest corner.
    pub max: Vec3<R>,
}

impl<R: Real> Aabb<R> {
    /// The box that holds nothing, and leaves any other unchanged in a union. It has no size.
    pub const EMPTY: Self = Self::new(Vec3::splat(R::MAX), Vec3::splat(R::MIN));
    /// The point at the origin, which is all zero bytes.
    pub const ZERO: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    /// The box between its lowest and highest corners.
    #[cfg_attr(not(microcontroller), inline)]
    pub const fn new(min: Vec3<R>, max: Vec3<R>) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half_extents` each way from a centre.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_centre(centre: Vec3<R>, half_extents: Vec3<R>) -> Self {
        Self::new(centre - half_extents, centre + half_extents)
    }

    /// The smallest box that holds all the points.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_points(points: impl IntoIterator<Item = Vec3<R>>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.including(point))
    }

    /// Whether the corners are finite and in order.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn is_valid(&self) -> bool {
        self.min.is_finite() && self.max.is_finite() && ordered(&self.min, &self.max)
    }

    /// The middle.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn centre(&self) -> Vec3<R> {
        self.min + self.half_extents()
    }

    /// The length of each side.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn size(&self) -> Vec3<R> {
        self.max - self.min
    }

    /// Half the length of each side.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn half_extents(&self) -> Vec3<R> {
        self.size().scale_pow2(-1)
    }

    /// Half the surface area. It is wide because `Fixed` cannot hold that of a 27 km cube.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn half_area(&self) -> R::Wide {
        let size = self.size();
        size.dot_wide(Vec3::new(size.y, size.z, size.x))
    }

    /// Whether the boxes share a point.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn overlaps(&self, other: &Self) -> bool {
        ordered(&self.min, &other.max) & ordered(&other.min, &self.max)
    }

    /// Whether all of `other` is in this box.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn contains(&self, other: &Self) -> bool {
        ordered(&self.min, &other.min) & ordered(&other.max, &self.max)
    }

    /// Whether a point is in this box.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn contains_point(&self, point: Vec3<R>) -> bool {
        ordered(&self.min, &point) & ordered(&point, &self.max)
    }

    /// The point of this box that is nearest to another point.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn closest_point(&self, point: Vec3<R>) -> Vec3<R> {
        point.clamp(self.min, self.max)
    }

    /// The smallest box that holds both.
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The box that both hold, if they overlap.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.overlaps(other).then(|| Self::new(self.min.max(other.min), self.max.min(other.max)))
    }

    /// The smallest box that holds this one and a point.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn including(&self, point: Vec3<R>) -> Self {
        Self::new(self.min.min(point), self.max.max(point))
    }

    /// This box with every face moved out by `margin`.
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn expanded(&self, margin: R) -> Self {
        Self::new(self.min - Vec3::splat(margin), self.max + Vec3::splat(margin))
    }

    /// This box, moved.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn translated(&self, offset: Vec3<R>) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The smallest box that holds this one all along a move.
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn swept(&self, offset: Vec3<R>) -> Self {
        Self::new(self.min + offset.min(Vec3::ZERO), self.max + offset.max(Vec3::ZERO))
    }

    /// The box round this one once it is placed at a pose, to within rounding.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn transformed(&self, pose: &Pose<R>) -> Self {
        let axes = Mat3::from_quat(pose.rotation);
        Self::from_centre(pose.position + axes * self.centre(), axes.abs() * self.half_extents())
    }

    /// The first and last times in `0..=max_time` at which a ray is in this box.
    pub fn clip_ray(&self, ray: &Ray<R>, max_time: R) -> Option<(R, R)> {
        let (mut enter, mut leave) = (R::ZERO, max_time);
        for axis in 0..3 {
            let (origin, speed) = (ray.origin.get(axis), ray.direction.get(axis));
            let low = self.min.get(axis).saturating_sub(origin);
            let high = self.max.get(axis).saturating_sub(origin);
            if speed != R::ZERO {
                let (near, far) = if speed > R::ZERO { (low, high) } else { (high, low) };
                enter = enter.max(near / speed);
                leave = leave.min(far / speed);
            } else if low > R::ZERO || high < R::ZERO {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}

/// Whether `low <= high` on every axis.
#[inline(always)]
fn ordered<R: Real>(low: &Vec3<R>, high: &Vec3<R>) -> bool {
    // A microcontroller is quicker with branches. A desktop would mispredict them in a tree walk.
    if cfg!(microcontroller) {
        return outlined!(a = *low, b = *high => a.x <= b.x && a.y <= b.y && a.z <= b.z);
    }
    (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z)
}

impl<R: Hashed> Hashed for Aabb<R> {
    hashed_fields!(min, max);
}
