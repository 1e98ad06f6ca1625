//! Lowers a wheel onto one convex part.
//!
//! A cylinder that moves at right angles to its axle is a disc in the side view, between two planes.
//! So its cast against a polygon has a closed form: either its lowest point lands on the face, or the
//! disc lands on an edge, once that is clipped to the wheel's width.

use instep_ccd::{Motion, Moving, Options, Outcome, linear_sweep};
use instep_math::{Aabb, Mat3, Pose, Quat, Real, Vec2, Vec3};
use instep_shapes::{Shape, Triangle};

use crate::base::tolerance::{FACE_PREFERENCE, LEAST_GROUND_COSINE};

/// The way that a wheel travels, in some frame. Its own axes are its axle (to the left), up and
/// forward, from its centre when it hangs free.
#[derive(Clone, Copy)]
pub(super) struct Column<R> {
    pub(super) origin: Vec3<R>,
    pub(super) axes: Mat3<R>,
    pub(super) radius: R,
    pub(super) half_width: R,
    /// Where its centre is now, in its own axes. The column is where it will be after the step.
    pub(super) present: Vec3<R>,
    /// The least and the greatest compressions that matter, in metres.
    pub(super) range: [R; 2],
}

/// Where a wheel comes to rest, in its column's axes.
#[derive(Clone, Copy)]
pub(super) struct Landing<R> {
    /// The height of its centre, in metres.
    pub(super) compression: R,
    pub(super) point: Vec3<R>,
    /// Of unit length, toward the wheel.
    pub(super) normal: Vec3<R>,
}

/// What one part is to a wheel.
pub(super) struct Finding<R> {
    /// The highest that it can roll on.
    pub(super) landing: Option<Landing<R>>,
    /// Whether it is also in the way, but too high or too steep to roll onto.
    pub(super) is_wall: bool,
}

impl<R: Real> Column<R> {
    /// The same in a frame that has this pose in the present one.
    #[inline]
    pub(super) fn within(&self, frame: &Pose<R>) -> Self {
        let (mut origin, mut axes) = (self.origin - frame.position, self.axes);
        if frame.rotation != Quat::IDENTITY {
            let turn = Mat3::from_quat(frame.rotation);
            (origin, axes) = (turn.transpose_mul_vec3(origin), turn.transpose_mul(&axes));
        }
        Self { origin, axes, ..*self }
    }

    /// Around the wheel at every compression in its range.
    #[inline]
    pub(super) fn bounds(&self) -> Aabb<R> {
        let [low, high] = self.range;
        let half = Vec3::new(self.half_width, self.radius + (high - low) * R::HALF, self.radius);
        let centre = self.origin + self.axes.col(1) * ((low + high) * R::HALF);
        Aabb::from_centre(centre, self.axes.abs() * half)
    }

    /// The wheel as a shape, and its pose at a compression.
    pub(super) fn cylinder(&self, compression: R) -> (Shape<'static, R>, Pose<R>) {
        let [axle, up, forward] = self.axes.to_cols();
        let rotation = Quat::from_mat3(&Mat3::from_cols(forward, axle, up));
        let shape = Shape::cylinder(self.half_width, self.radius);
        (shape, Pose::new(self.origin + up * compression, rotation))
    }

    /// Lowers the wheel onto a convex shape, in whose frame the column is.
    pub(super) fn lower_onto(&self, shape: &Shape<'_, R>) -> Finding<R> {
        let mut finding = Finding { landing: None, is_wall: false };
        let own = |point: Vec3<R>| self.axes.transpose_mul_vec3(point - self.origin);
        let turned = |normal: Vec3<R>| self.axes.transpose_mul_vec3(normal);
        match shape {
            Shape::Plane(plane) => {
                let (normal, height) = (turned(plane.normal), plane.height_of(self.origin));
                match self.onto_plane(normal, -height) {
                    Some(landing) => finding.offer(self, landing, true),
                    None => finding.is_wall = true,
                }
            }
            Shape::Triangle(triangle) => return self.lower_onto_triangle(triangle, None),
            Shape::Cuboid(cuboid) => {
                let [x, y, z] = self.axes.transpose().to_cols();
                let half = cuboid.half_extents;
                let (a, b, c) = (x * half.x, y * half.y, z * half.z);
                let faces = [(x, a, b, c), (y, b, c, a), (z, c, a, b)];
                let (middle, top) = (own(Vec3::ZERO), self.axes.col(1).abs().max_position());
                for &(normal, arm, u, v) in faces.iter().cycle().skip(top).take(3) {
                    let up = |vector: Vec3<R>| if normal.y < R::ZERO { -vector } else { vector };
                    let (centre, v) = (middle + up(arm), up(v));
                    let ring = [centre + u + v, centre - u + v, centre - u - v, centre + u - v];
                    if self.onto_polygon(up(normal), ring.iter().copied(), &mut finding) {
                        break;
                    }
                }
            }
            Shape::Hull(hull) => {
                for face in hull.faces().iter().filter(|face| turned(face.plane.normal).y > R::ZERO)
                {
                    let ring = hull.ring(face).iter();
                    let corners = ring.filter_map(|&index| hull.vertices().get(usize::from(index)));
                    let corners = corners.map(|&corner| own(corner));
                    if self.onto_polygon(turned(face.plane.normal), corners, &mut finding) {
                        break;
                    }
                }
            }
            _ => self.onto_round(shape, &mut finding),
        }
        finding
    }

    /// Likewise, but it may pass over a triangle that would compress it by less than `least`.
    #[inline]
    pub(super) fn lower_onto_triangle(
        &self,
        triangle: &Triangle<R>,
        least: Option<R>,
    ) -> Finding<R> {
        let mut finding = Finding { landing: None, is_wall: false };
        let own = |corner: Vec3<R>| self.axes.transpose_mul_vec3(corner - self.origin);
        let [a, b, c] = triangle.points;
        let (a, b, c) = (own(a), own(b), own(c));
        if !self.is_beside([a, b, c])
            && let Some(normal) = (b - a).try_unit_cross(c - a)
        {
            let (normal, ring) =
                if normal.y < R::ZERO { (-normal, [a, c, b]) } else { (normal, [a, b, c]) };
            let range =
                [least.map_or(self.range[0], |least| least.max(self.range[0])), self.range[1]];
            Self { range, ..*self }.onto_polygon(normal, ring.iter().copied(), &mut finding);
        }
        finding
    }

    /// Whether, from above, an edge parts a triangle from the wheel's rectangle.
    #[inline(always)]
    fn is_beside(&self, [a, b, c]: [Vec3<R>; 3]) -> bool {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let flat = |point: Vec3<R>| Vec2::new(point.x, point.z);
        let half = Vec2::new(self.half_width, self.radius);
        let parts = |start: Vec3<R>, end: Vec3<R>, third: Vec3<R>| {
            let normal = flat(end - start).perp();
            let (edge, corner) = (normal.dot_wide(flat(start)), normal.dot_wide(flat(third)));
            let reach = normal.abs().dot_wide(half);
            edge > reach && corner > reach || edge < -reach && corner < -reach
        };
        low.x.max(-high.x) > half.x
            || low.z.max(-high.z) > half.y
            || parts(a, b, c)
            || parts(b, c, a)
            || parts(c, a, b)
    }

    /// Onto the plane of the points `p` with `normal · p = offset`, unless it is too steep.
    #[inline]
    fn onto_plane(&self, normal: Vec3<R>, offset: R) -> Option<Landing<R>> {
        let radial = Vec2::new(normal.y, normal.z);
        let radial = radial.try_normalize().filter(|_| normal.y >= R::of(LEAST_GROUND_COSINE))?;
        let side = if normal.x == R::ZERO { R::ZERO } else { self.half_width.copysign(normal.x) };
        let lowest = -Vec3::new(side, radial.x * self.radius, radial.y * self.radius);
        let compression = (offset - normal.dot(lowest)) / normal.y;
        Some(Landing { compression, point: lowest + Vec3::Y * compression, normal })
    }

    /// Onto a convex polygon whose corners run anticlockwise about its `normal`. Returns whether the wheel
    /// rolls within it and can get there. No other face of a convex shape is then higher, or a wall.
    fn onto_polygon(
        &self,
        normal: Vec3<R>,
        ring: impl Iterator<Item = Vec3<R>> + Clone,
        finding: &mut Finding<R>,
    ) -> bool {
        let Some(first) = ring.clone().next() else { return false };
        let edges = ring.clone().zip(ring.skip(1).chain([first]));
        let (offset, mut is_floor) = (normal.dot(first), false);
        if let Some(landing) = self.onto_plane(normal, offset) {
            if landing.compression < self.range[0] {
                return false;
            }
            is_floor = self.is_over(normal, offset);
            let from_above = |vector: Vec3<R>| Vec2::new(vector.z, vector.x);
            let is_inside = edges.clone().all(|(start, end)| {
                from_above(end - start).perp_dot_wide(from_above(landing.point - start))
                    >= R::ZERO.widen()
            });
            if is_inside {
                finding.offer(self, landing, is_floor);
                return is_floor && self.is_under(landing.point);
            }
        }
        for landing in edges.filter_map(|(start, end)| self.onto_edge(start, end)) {
            finding.offer(self, landing, is_floor || self.is_under(landing.point));
        }
        false
    }

    /// The normal lies in the wheel's plane, as a tyre's shoulder gives way. A rigid rim would run along
    /// the least lip as along a rail.
    #[inline]
    fn onto_edge(&self, start: Vec3<R>, end: Vec3<R>) -> Option<Landing<R>> {
        let (start, end) = clipped(start, end, 0, self.half_width)?;
        let (start, end) = clipped(start, end, 2, self.radius)?;
        let (start, end) = if start.z <= end.z { (start, end) } else { (end, start) };
        // The disc would touch the edge's line at `z`. Past an end, it rests on that end.
        let along = Vec2::new(end.z - start.z, end.y - start.y).normalize_or(Vec2::X);
        let point = match along.y * self.radius {
            _ if start.z == end.z => *[start, end].iter().max_by_key(|each| each.y.order_key())?,
            z if z <= start.z => start,
            z if z >= end.z => end,
            z => start.lerp(end, (z - start.z) / (end.z - start.z)),
        };
        let sine = (point.z / self.radius).max(-R::ONE).min(R::ONE);
        let normal = Vec3::new(R::ZERO, (R::ONE - sine * sine).sqrt(), -sine);
        let compression = point.y + (normal.y - R::of(FACE_PREFERENCE)) * self.radius;
        Some(Landing { compression, point, normal })
    }

    fn onto_round(&self, shape: &Shape<'_, R>, finding: &mut Finding<R>) {
        let ([low, high], up) = (self.range, self.axes.col(1));
        let (wheel, top) = self.cylinder(high);
        let falling = Moving::new(&wheel, Motion::linear(top, -up));
        let still = Moving::new(shape, Motion::still(Pose::IDENTITY));
        match linear_sweep(&still, &falling, &Options::until(high - low)) {
            Ok(Outcome::Hit(hit) | Outcome::Unfinished(hit)) => {
                let [point, normal] = [hit.point - self.origin, hit.normal]
                    .map(|vector| self.axes.transpose_mul_vec3(vector));
                let is_ground = normal.y >= R::of(LEAST_GROUND_COSINE)
                    && (self.is_under(point) || self.is_over(normal, normal.dot(point)));
                finding.offer(
                    self,
                    Landing { compression: high - hit.time, point, normal },
                    is_ground,
                );
            }
            Ok(Outcome::Overlap(_)) => finding.is_wall = true,
            _ => {}
        }
    }

    /// Whether the wheel could roll onto a point from where it is now.
    #[inline]
    fn is_under(&self, point: Vec3<R>) -> bool {
        self.present.y - point.y >= self.radius * R::of(LEAST_GROUND_COSINE)
    }

    /// Whether the wheel is over a plane now, and so could roll up it however high it leads.
    #[inline]
    fn is_over(&self, normal: Vec3<R>, offset: R) -> bool {
        normal.dot(self.present) >= offset
    }
}

impl<R: Real> Finding<R> {
    #[inline]
    fn offer(&mut self, column: &Column<R>, landing: Landing<R>, is_ground: bool) {
        if !is_ground {
            self.is_wall |= landing.compression > column.present.y;
        } else if landing.compression >= column.range[0]
            && self.landing.is_none_or(|best| best.compression < landing.compression)
        {
            self.landing = Some(landing);
        }
    }
}

/// The part of a segment that is within `limit` of zero along an axis.
#[inline(always)]
fn clipped<R: Real>(a: Vec3<R>, b: Vec3<R>, axis: usize, limit: R) -> Option<(Vec3<R>, Vec3<R>)> {
    let (a, b) = if a.get(axis) <= b.get(axis) { (a, b) } else { (b, a) };
    let (low, high) = (a.get(axis), b.get(axis));
    let at = |level: R| a.lerp(b, (level - low) / (high - low)).with(axis, level);
    (low <= limit && high >= -limit).then(|| {
        (if low < -limit { at(-limit) } else { a }, if high > limit { at(limit) } else { b })
    })
}

#[cfg(test)]
mod tests {
    use instep_math::Rng;

    use super::*;

    /// The wheel ends its step over a slope that it could roll on, but the face below is in its way.
    #[test]
    #[cfg(feature = "alloc")]
    fn a_steep_face_is_a_wall_whichever_face_is_tried_first() {
        let profile = [(0.0, -0.3), (0.062, 0.05), (1.062, 1.05), (1.062, -0.3)];
        let column = Column {
            origin: Vec3::Z * -0.1,
            axes: Mat3::IDENTITY,
            radius: 0.3,
            half_width: 0.1,
            present: Vec3::Z * -0.2,
            range: [-0.02, 0.5],
        };
        for first in 0..8 {
            let mut corners =
                [-1.0, 1.0].map(|x| profile.map(|(z, y)| Vec3::new(x, y, z))).concat();
            corners.rotate_left(first);
            let block = instep_shapes::Geometry::hull(&corners).unwrap();
            let Finding { landing, is_wall } = column.lower_onto(&block.shape());
            assert!(is_wall && landing.is_some_and(|landing| landing.point.y > 0.05), "{first}");
        }
    }

    #[test]
    fn the_closed_form_stops_where_a_general_sweep_does() {
        let (mut rng, mut landings) = (Rng::new(11), 0);
        for case in 0..4000 {
            let column = Column {
                origin: rng.in_cube(0.5),
                axes: Mat3::from_quat(rng.rotation()),
                radius: rng.range(0.2, 0.5),
                half_width: rng.range(0.05, 0.3),
                present: Vec3::Y * 100.0,
                range: [-10.0, 10.0],
            };
            let shape = match case % 2 {
                0 => Shape::triangle(rng.in_cube(1.0), rng.in_cube(1.0), rng.in_cube(1.0)),
                _ => Shape::cuboid(rng.in_cube(1.0).abs() + Vec3::splat(0.01)),
            };
            let (wheel, top) = column.cylinder(10.0);
            let falling = Moving::new(&wheel, Motion::linear(top, -column.axes.col(1)));
            let still = Moving::new(&shape, Motion::still(Pose::IDENTITY));
            let swept =
                linear_sweep(&still, &falling, &Options::until(20.0)).unwrap().impact().copied();
            // A steep face is a wall, and a sweep that grazes is not precise.
            match (column.lower_onto(&shape).landing, swept) {
                (Some(landing), Some(hit)) if hit.normal.dot(column.axes.col(1)) > 0.26 => {
                    assert!((landing.compression - (10.0 - hit.time)).abs() < 1e-3, "case {case}");
                    landings += 1;
                }
                (Some(landing), Some(hit)) => assert!(landing.compression < 10.01 - hit.time),
                (found, swept) => assert_eq!(found.is_some(), swept.is_some(), "case {case}"),
            }
        }
        assert!(landings > 2000, "{landings}");
    }
}
