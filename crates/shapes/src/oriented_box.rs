//! A box turned to fit what it holds.

use instep_math::{Aabb, Mat3, Pose, Quat, Real, Vec3, Wide};

use crate::limits::{BOX_FRAMES, cloud, padded};
use crate::scaled::working_shift;
use crate::{BoundingSphere, Cuboid, Hull, ShapeError, SupportMap};

/// A box with a pose, which stands in for something more costly to test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OrientedBox<R> {
    /// The centre and the axes.
    pub pose: Pose<R>,
    /// Along each of its own axes, in metres.
    pub half_extents: Vec3<R>,
}

impl<R: Real> OrientedBox<R> {
    /// A box round `points`, along their principal axes or the world's, whichever gives less area.
    ///
    /// Takes linear time. [`fit_hull`](Self::fit_hull) is tighter where points are spread unevenly
    /// or have no longest direction.
    ///
    /// # Errors
    /// If there are no points, or one is out of range.
    pub fn fit(points: &[Vec3<R>]) -> Result<Self, ShapeError> {
        let bounds = cloud(points)?;
        let frames = [Quat::IDENTITY, principal_axes(points, &bounds)];
        Ok(Self::least(points, bounds.centre(), frames.into_iter()))
    }

    /// The box of least area round `hull`, among those that lie along the world's axes or along an
    /// edge of a face. Of a hull with very many edges, an even sample is tried.
    pub fn fit_hull(hull: &Hull<'_, R>) -> Self {
        let sides =
            hull.edges().iter().flat_map(|edge| edge.faces.map(|face| (edge.vertices, face)));
        let frames = sides.step_by(1 + 2 * hull.edges().len() / BOX_FRAMES).filter_map(
            |([start, end], face)| {
                let up = hull.plane(face).normal;
                let across = (hull.vertex(end) - hull.vertex(start)).try_unit_cross(up)?;
                Some(Quat::from_mat3(&Mat3::from_cols(up.cross(across), up, across)).normalize())
            },
        );
        Self::least(hull.vertices(), hull.centre(), [Quat::IDENTITY].into_iter().chain(frames))
    }

    /// Whether `point` is inside or on the box.
    pub fn contains_point(&self, point: Vec3<R>) -> bool {
        self.local().contains_point(self.pose.inverse_transform_point(point))
    }

    /// Whether the boxes share a point, by the 15 separating axes. Errs toward yes, by rounding.
    pub fn overlaps(&self, other: &Self) -> bool {
        let relative = self.pose.inv_mul(&other.pose);
        let turn = Mat3::from_quat(relative.rotation);
        // The product of two nearly parallel edges is all rounding, and must not separate.
        let slack =
            padded(R::ZERO, self.half_extents.element_sum() + other.half_extents.element_sum());
        let separates = |axis: Vec3<R>| {
            let own = axis.abs().dot(self.half_extents);
            let theirs = turn.transpose_mul_vec3(axis).abs().dot(other.half_extents);
            axis.dot(relative.position).abs() > own + theirs + slack
        };
        let edges =
            Vec3::AXES.into_iter().flat_map(|own| turn.to_cols().map(|theirs| own.cross(theirs)));
        !Vec3::AXES.into_iter().chain(turn.to_cols()).chain(edges).any(separates)
    }

    /// Whether the box and the ball share a point.
    pub fn overlaps_sphere(&self, sphere: &BoundingSphere<R>) -> bool {
        let centre = self.pose.inverse_transform_point(sphere.centre);
        BoundingSphere { centre, ..*sphere }.overlaps_aabb(&self.local())
    }

    /// The box along the world's axes round this one.
    pub fn bounds(&self) -> Aabb<R> {
        Cuboid { half_extents: self.half_extents }.bounds(&self.pose)
    }

    fn local(&self) -> Aabb<R> {
        Aabb::new(-self.half_extents, self.half_extents)
    }

    /// The box of least area in any of `frames`. Area, unlike volume, still ranks flat boxes.
    fn least(points: &[Vec3<R>], origin: Vec3<R>, frames: impl Iterator<Item = Quat<R>>) -> Self {
        let (mut least, mut rotation, mut bounds) = (<R::Wide>::MAX, Quat::IDENTITY, Aabb::ZERO);
        for frame in frames {
            let tried = Aabb::from_points(
                points.iter().map(|point| frame.inverse_mul_vec3(*point - origin)),
            );
            if tried.half_area() < least {
                (least, rotation, bounds) = (tried.half_area(), frame, tried);
            }
        }
        // Measured again as `contains_point` will, so that rounding the centre leaves no point out.
        let pose = Pose::new(origin + rotation * bounds.centre(), rotation);
        let offsets = points.iter().map(|point| pose.inverse_transform_point(*point).abs());
        Self { pose, half_extents: offsets.fold(Vec3::ZERO, Vec3::max) }
    }
}

impl<R: Real> From<Aabb<R>> for OrientedBox<R> {
    fn from(bounds: Aabb<R>) -> Self {
        Self { pose: Pose::from_position(bounds.centre()), half_extents: bounds.half_extents() }
    }
}

/// The eigenvectors of the points' covariance.
fn principal_axes<R: Real>(points: &[Vec3<R>], bounds: &Aabb<R>) -> Quat<R> {
    let (origin, shift) = (bounds.centre(), working_shift(bounds.size().max_element()));
    let scaled = || points.iter().map(|point| (*point - origin).scale_pow2(shift));
    let share = R::from_int(points.len() as i32).recip();
    let mean: Vec3<R> = scaled().map(|point| point * share).sum();
    let spreads = scaled()
        .map(|point| Mat3::from_outer_product(point - mean, point - mean).mul_scalar(share));
    spreads.fold(Mat3::ZERO, |sum, spread| sum + spread).symmetric_eigen().1
}
