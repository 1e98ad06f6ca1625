//! Closest points of segments and triangles, in closed form.

use instep_math::{Real, Vec3, Wide};

use crate::simplex::{Nearest, direction_of_cross};

/// The point of a segment that is nearest `point`.
pub fn closest_on_segment<R: Real>([start, end]: [Vec3<R>; 2], point: Vec3<R>) -> Vec3<R> {
    let edge = end - start;
    let fraction = (point - start).dot_wide(edge).ratio(edge.length_squared_wide());
    start + edge * fraction.clamp(R::ZERO, R::ONE)
}

/// A nearest pair of points, one on each segment.
pub fn closest_between_segments<R: Real>(a: [Vec3<R>; 2], b: [Vec3<R>; 2]) -> [Vec3<R>; 2] {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    // The lines are closest where the first crosses the plane of the second and their common
    // normal. For parallel lines that is zero over zero, and any start will do.
    let across = direction_of_cross(along_b, direction_of_cross(along_a, along_b));
    let fraction = (b[0] - a[0]).dot_wide(across).ratio(along_a.dot_wide(across));
    let on_b = closest_on_segment(b, a[0] + along_a * fraction.clamp(R::ZERO, R::ONE));
    [closest_on_segment(a, on_b), on_b]
}

/// The point of a triangle that is nearest `point`. The triangle need not have area.
pub fn closest_on_triangle<R: Real>(corners: [Vec3<R>; 3], point: Vec3<R>) -> Vec3<R> {
    let nearest = Nearest::on_triangle(corners.map(|corner| corner - point).each_ref());
    point + nearest.direction * nearest.distance
}
