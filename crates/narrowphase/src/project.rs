//! The point of a convex shape's surface that is nearest a given point.

use instep_math::{Pose, Real, Vec2, Vec3};
use instep_shapes::{
    Capsule, Cone, Cuboid, Cylinder, Hull, Plane, Shape, ShapeKind, ShapeKinds, Triangle,
};

use crate::frame::Frame;
use crate::pair::Point;
use crate::simplex::Nearest;
use crate::{Contact, Pair, gjk};

/// The point of a shape's surface that is nearest a given point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Projection<R> {
    /// On the surface.
    pub point: Vec3<R>,
    /// Of unit length, out of the shape: the given point is `point + normal * distance`.
    pub normal: Vec3<R>,
    /// In metres; negative inside a solid.
    pub distance: R,
    /// The triangle or child that holds the point; 0 for a convex shape.
    pub part: u32,
}

impl<R: Real> Projection<R> {
    fn from(given: Vec3<R>, normal: Vec3<R>, distance: R) -> Self {
        Self { point: given - normal * distance, normal, distance, part: 0 }
    }

    /// From the surface that lies `radius` outside the point `core`.
    fn around(core: Vec3<R>, radius: R, given: Vec3<R>) -> Self {
        let normal = (given - core).normalize_or(Vec3::X);
        let distance = normal.dot(given - core) - radius;
        Self { point: core + normal * radius, normal, distance, part: 0 }
    }

    pub(crate) fn transformed(self, pose: &Pose<R>) -> Self {
        let (point, normal) =
            (pose.transform_point(self.point), pose.transform_vector(self.normal));
        Self { point, normal, ..self }
    }

    /// The contact with a ball about the given point.
    pub(crate) fn contact(self, radius: R) -> Contact<R> {
        Contact::exact(self.point, self.normal, self.distance - radius)
    }
}

/// Projects on to a convex shape or a plane, in its own frame. `None` for a composite.
///
/// Inlined so that a constant set of `kinds` prunes it.
#[inline(always)]
pub fn on_convex<R: Real>(
    kinds: ShapeKinds,
    shape: &Shape<'_, R>,
    point: Vec3<R>,
) -> Option<Projection<R>> {
    let has = |kind| kinds.contains(kind);
    Some(match shape {
        Shape::Sphere(ball) => Projection::around(Vec3::ZERO, ball.radius, point),
        Shape::Capsule(capsule) if has(ShapeKind::Capsule) => on_capsule(capsule, point),
        Shape::Cuboid(cuboid) if has(ShapeKind::Cuboid) => on_cuboid(cuboid, point),
        Shape::Hull(hull) if has(ShapeKind::Hull) => on_hull(hull, point),
        Shape::Cylinder(cylinder) if has(ShapeKind::Cylinder) => on_cylinder(cylinder, point),
        Shape::Cone(cone) if has(ShapeKind::Cone) => on_cone(cone, point),
        Shape::Triangle(triangle) if has(ShapeKind::Triangle) => on_triangle(triangle, point),
        Shape::Plane(plane) => on_plane(plane, point),
        _ => return None,
    })
}

fn on_plane<R: Real>(plane: &Plane<R>, point: Vec3<R>) -> Projection<R> {
    Projection::from(point, plane.normal, plane.height_of(point))
}

fn on_capsule<R: Real>(capsule: &Capsule<R>, point: Vec3<R>) -> Projection<R> {
    let height = point.y.clamp(-capsule.half_height, capsule.half_height);
    Projection::around(Vec3::new(R::ZERO, height, R::ZERO), capsule.radius, point)
}

fn on_cuboid<R: Real>(cuboid: &Cuboid<R>, point: Vec3<R>) -> Projection<R> {
    let half = cuboid.half_extents;
    let clamped = point.clamp(-half, half);
    if clamped != point {
        return Projection::around(clamped, R::ZERO, point);
    }
    let heights = point.abs() - half;
    let axis = heights.max_position();
    Projection::from(point, Vec3::ZERO.with(axis, point.get(axis).signum()), heights.get(axis))
}

fn on_triangle<R: Real>(triangle: &Triangle<R>, point: Vec3<R>) -> Projection<R> {
    let nearest = Nearest::on_triangle(triangle.points.map(|corner| corner - point).each_ref());
    let normal = match nearest.distance > R::ZERO {
        true => -nearest.direction,
        false => triangle.normal().unwrap_or(Vec3::Y),
    };
    Projection::from(point, normal, nearest.distance)
}

fn on_hull<R: Real>(hull: &Hull<'_, R>, point: Vec3<R>) -> Projection<R> {
    let pair = Pair::in_frame(hull, &Point, Frame { origin: point, ..Frame::IDENTITY });
    if let Some(outside) = gjk::closest(&pair, &mut { gjk::WarmStart::EMPTY }) {
        return Projection::from(point, outside.normal, outside.distance);
    }
    let heights = hull.faces().iter().map(|face| (face.plane.normal, face.plane.height_of(point)));
    let highest = heights.reduce(|best, next| if next.1 > best.1 { next } else { best });
    let (normal, height) = highest.unwrap_or((Vec3::Y, R::ZERO));
    Projection::from(point, normal, height)
}

fn on_cylinder<R: Real>(
    &Cylinder { half_height, radius }: &Cylinder<R>,
    point: Vec3<R>,
) -> Projection<R> {
    let (bottom, top) = (-half_height, half_height);
    let profile = [(R::ZERO, bottom), (radius, bottom), (radius, top), (R::ZERO, top)];
    on_revolved(&profile.map(|(x, y)| Vec2::new(x, y)), point)
}

fn on_cone<R: Real>(&Cone { half_height, radius }: &Cone<R>, point: Vec3<R>) -> Projection<R> {
    let profile = [(R::ZERO, -half_height), (radius, -half_height), (R::ZERO, half_height)];
    on_revolved(&profile.map(|(x, y)| Vec2::new(x, y)), point)
}

/// For the solid that a convex `profile` sweeps about Y. It runs anticlockwise, from axis to axis.
fn on_revolved<R: Real>(profile: &[Vec2<R>], point: Vec3<R>) -> Projection<R> {
    let spoke = Vec3::new(point.x, R::ZERO, point.z).normalize_or(Vec3::X);
    let flat = Vec2::new(spoke.dot(point), point.y);
    // The side whose line the point is highest above holds the answer, inside and out.
    let (mut normal, mut distance, mut overhang) = (Vec2::Y, R::MIN, None);
    for (&start, &end) in profile.iter().zip(profile.iter().skip(1)) {
        let along = (end - start).normalize_or(Vec2::X);
        let height = (flat - start).perp_dot(along);
        if height > distance {
            (normal, distance) = (-along.perp(), height);
            let (is_before, is_past) =
                ((flat - start).dot(along) < R::ZERO, (flat - end).dot(along) > R::ZERO);
            overhang = is_before.then_some(flat - start).or(is_past.then_some(flat - end));
        }
    }
    if let Some(offset) = overhang.filter(|_| distance > R::ZERO) {
        normal = offset.normalize_or(normal);
        distance = normal.dot(offset);
    }
    Projection::from(point, (spoke * normal.x).with(1, normal.y), distance)
}
