//! The one question that GJK, EPA and MPR ask of a convex shape.

use instep_math::{Aabb, Mat3, Pose, Real, Vec3};

/// A convex shape, given as a **core** that is then grown by a **rounding** radius.
///
/// A sphere is a rounded point and a capsule a rounded segment. Algorithms run on the core, where
/// they end in a few exact steps, and add the radius afterwards.
///
/// ```
/// use instep_math::{Pose, Vec3};
/// use instep_shapes::{Cuboid, SupportMap};
///
/// struct Die;
///
/// impl SupportMap<f32> for Die {
///     fn support(&self, direction: Vec3<f32>) -> Vec3<f32> {
///         Cuboid { half_extents: Vec3::splat(0.75) }.support(direction)
///     }
///
///     fn rounding(&self) -> f32 {
///         0.25
///     }
/// }
///
/// assert_eq!(Die.bounds(&Pose::IDENTITY).max, Vec3::splat(1.0));
/// ```
pub trait SupportMap<R: Real> {
    /// A point of the core that lies furthest along `direction`, in the shape's own frame.
    ///
    /// `direction` may have any length. If it is zero, any point of the core will do.
    fn support(&self, direction: Vec3<R>) -> Vec3<R>;

    /// How far the surface lies outside the core.
    fn rounding(&self) -> R {
        R::ZERO
    }

    /// A point well inside the core.
    fn centre(&self) -> Vec3<R> {
        Vec3::ZERO
    }

    /// A distance from the origin that no point of the rounded shape exceeds.
    fn reach(&self) -> R {
        reach_of_box(&self.bounds(&Pose::IDENTITY))
    }

    /// The tight box of the rounded shape under `pose`.
    fn bounds(&self, pose: &Pose<R>) -> Aabb<R> {
        let [(left, right), (bottom, top), (back, front)] = world_axes(pose)
            .map(|axis| (self.support(-axis).dot(axis), self.support(axis).dot(axis)));
        let rounding = Vec3::splat(self.rounding());
        let (min, max) = (Vec3::new(left, bottom, back), Vec3::new(right, top, front));
        placed(min - rounding, max + rounding, pose)
    }
}

/// The world's X, Y and Z, seen from the frame of `pose`.
pub(crate) fn world_axes<R: Real>(pose: &Pose<R>) -> [Vec3<R>; 3] {
    Mat3::from_quat(pose.rotation.conjugate()).to_cols()
}

/// Adds the position last, so that in fixed point a box moves by exactly what its shape moves.
#[inline]
pub(crate) fn placed<R: Real>(min: Vec3<R>, max: Vec3<R>, pose: &Pose<R>) -> Aabb<R> {
    Aabb::new(pose.position + min, pose.position + max)
}

/// The tight box of `points` under `pose`.
pub(crate) fn bounds_of_points<R: Real>(points: &[Vec3<R>], pose: &Pose<R>) -> Aabb<R> {
    let [x, y, z] = world_axes(pose);
    let mut turned =
        points.iter().map(|point| Vec3::new(x.dot(*point), y.dot(*point), z.dot(*point)));
    let first = turned.next().unwrap_or(Vec3::ZERO);
    let (min, max) =
        turned.fold((first, first), |(min, max), point| (min.min(point), max.max(point)));
    placed(min, max, pose)
}

/// The greatest distance of any point of a box from the origin.
pub(crate) fn reach_of_box<R: Real>(bounds: &Aabb<R>) -> R {
    bounds.min.abs().max(bounds.max.abs()).length()
}

/// The index of the first point that lies furthest along `direction`; 0 if there are none.
#[inline]
pub(crate) fn furthest<R: Real>(points: &[Vec3<R>], direction: Vec3<R>) -> usize {
    let mut heights = points.iter().map(|point| point.dot_wide(direction)).enumerate();
    let Some(first) = heights.next() else { return 0 };
    heights.fold(first, |best, next| if next.1 > best.1 { next } else { best }).0
}

/// The greatest distance of any of `points` from the origin.
pub(crate) fn reach_of_points<R: Real>(points: &[Vec3<R>]) -> R {
    let further = |best: Vec3<R>, next: &Vec3<R>| {
        if next.dot_wide(*next) > best.dot_wide(best) { *next } else { best }
    };
    points.iter().fold(Vec3::ZERO, further).length()
}
