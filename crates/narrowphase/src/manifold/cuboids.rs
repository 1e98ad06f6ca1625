//! Box against box: SAT on fifteen axes in closed form, then one face clipped to another.

use instep_math::{Mat3, Pose, Real, Vec2, Vec3, Wide};

use super::polygon::{Polygon, faces_id, own_corner_id, side_label};
use super::{Limits, Manifold, ManifoldPoint, Proximity};
use crate::frame::Frame;
use crate::tolerance::PARALLEL_SINE;

/// Two cuboids by their half extents, in the frame of the first.
struct Cuboids<R> {
    near: Vec3<R>,
    far: Vec3<R>,
    frame: Frame<R>,
}

/// A unit direction from the near cuboid to the far one, and their separation along it.
type Axis<R> = (Vec3<R>, R);

pub(super) fn manifold<R: Real>(
    a: Vec3<R>,
    b: Vec3<R>,
    b_in_a: &Pose<R>,
    margin: R,
) -> Proximity<R> {
    let limits = Limits::new(a.max_element(), b.max_element(), b_in_a.position, margin);
    let from_a = Cuboids { near: a, far: b, frame: Frame::new(b_in_a) };
    let face_a = from_a.face_axis();
    if face_a.1 > margin {
        return limits.apart(face_a.1);
    }
    let from_b = from_a.swapped();
    let face_b = from_b.face_axis();
    if face_b.1 > margin {
        return limits.apart(face_b.1);
    }

    // Near ties go to A's face and then to B's, which keeps a resting contact's ids.
    let face_separation = face_a.1.max(face_b.1);
    let (normal, is_from_b) = match from_a.edge_axis(face_separation + limits.slack) {
        Some((_, separation)) if separation > margin => return limits.apart(separation),
        Some((normal, _)) => from_a.squarer(normal),
        None if face_b.1 > face_a.1 + limits.slack.scale_pow2(-2) => (face_b.0, true),
        None => (face_a.0, false),
    };
    let manifold = from_a.clip_to_either(is_from_b.then_some(&from_b), normal, &limits);
    limits.conclude(manifold, face_separation)
}

/// The manifold along a chosen normal, which may have no points.
pub(super) fn along<R: Real>(
    a: Vec3<R>,
    b: Vec3<R>,
    frame: Frame<R>,
    normal: Vec3<R>,
    limits: &Limits<R>,
) -> Manifold<R> {
    let from_a = Cuboids { near: a, far: b, frame };
    let (normal, is_from_b) = from_a.squarer(normal);
    from_a.clip_to_either(is_from_b.then(|| from_a.swapped()).as_ref(), normal, limits)
}

impl<R: Real> Cuboids<R> {
    #[inline]
    fn swapped(&self) -> Self {
        Self { near: self.far, far: self.near, frame: self.frame.inverse() }
    }

    /// A normal as it is seen from the cuboid whose face is squarer to it, and whether that is the far one.
    fn squarer(&self, normal: Vec3<R>) -> (Vec3<R>, bool) {
        let seen_from_far = -self.frame.vector_in(normal);
        let is_far = seen_from_far.abs().max_element() > normal.abs().max_element();
        (if is_far { seen_from_far } else { normal }, is_far)
    }

    /// The best of the near cuboid's face normals.
    #[inline]
    fn face_axis(&self) -> Axis<R> {
        let Frame { axes, origin } = &self.frame;
        let separations = origin.abs() - self.near - axes.abs().mul_vec3(self.far);
        let axis = separations.max_position();
        (Vec3::ZERO.with(axis, origin.get(axis).signum()), separations.get(axis))
    }

    /// The best cross product of two edges, if its separation is more than `to_beat`.
    ///
    /// The cross product with one of the near cuboid's axes lies in the plane of the other two.
    #[inline(never)]
    fn edge_axis(&self, mut to_beat: R) -> Option<Axis<R>> {
        let Frame { axes: Mat3 { x_axis, y_axis, z_axis }, origin } = &self.frame;
        let (p, q, r) = (&in_planes(x_axis), &in_planes(y_axis), &in_planes(z_axis));
        let (origin, near, far) = (&in_planes(origin), &in_planes(&self.near), &self.far);
        let signed_square = |value: R| value.wide_mul(value.abs());
        let shortest = R::of(PARALLEL_SINE) * R::of(PARALLEL_SINE);
        let mut best = None;
        for &(edge, (first, first_half), (second, second_half)) in &[
            (p, (q, &far.y), (r, &far.z)),
            (q, (r, &far.z), (p, &far.x)),
            (r, (p, &far.x), (q, &far.y)),
        ] {
            for plane in 0..3 {
                let axis = edge[plane].perp();
                let square = axis.length_squared();
                if square <= shortest {
                    continue;
                }
                let offset = axis.dot(origin[plane]);
                let gap = offset.abs()
                    - axis.abs().dot(near[plane])
                    - axis.dot(first[plane]).abs() * *first_half
                    - axis.dot(second[plane]).abs() * *second_half;
                // Comparing squares leaves the root to the rare axis that wins.
                if signed_square(gap) > signed_square(to_beat).times(square) {
                    let scale = square.inv_sqrt();
                    to_beat = gap * scale;
                    let axis =
                        Vec3::ZERO.with((plane + 1) % 3, axis.x).with((plane + 2) % 3, axis.y);
                    best = Some((axis * scale.copysign(offset), to_beat));
                }
            }
        }
        best
    }

    /// Clips to the near cuboid, or else to the far one, as the `swapped` pair and its `normal` see it.
    #[inline(always)]
    fn clip_to_either(
        &self,
        swapped: Option<&Self>,
        normal: Vec3<R>,
        limits: &Limits<R>,
    ) -> Manifold<R> {
        let mut manifold = swapped.unwrap_or(self).clip(normal, limits);
        if swapped.is_some() {
            manifold.flip(&self.frame);
        }
        manifold
    }

    /// Slides the far cuboid's facing side along `normal` on to the near one's, and clips it there.
    fn clip(&self, normal: Vec3<R>, limits: &Limits<R>) -> Manifold<R> {
        let axis = normal.abs().max_position();
        let slope = normal.get(axis);
        let level = self.near.get(axis).copysign(slope);
        let per_height = if slope.abs() == R::ONE { slope } else { slope.recip() };

        let facing = self.frame.vector_in(-normal);
        let far_axis = facing.abs().max_position();
        let half_edge = |turn: usize| {
            let axis = (far_axis + turn) % 3;
            self.frame.axes.col(axis) * self.far.get(axis)
        };
        let is_negative = facing.get(far_axis) < R::ZERO;
        let centre = self.frame.origin + if is_negative { -half_edge(0) } else { half_edge(0) };
        let (u, v) = (half_edge(1), half_edge(2));

        let (mut polygon, mut extent) = (Polygon::<R, 8>::EMPTY, Vec3::ZERO);
        for (index, offset) in [u + v, v - u, -u - v, u - v].iter().enumerate() {
            let corner = centre + *offset;
            let separation = (corner.get(axis) - level) * per_height;
            let position = corner - normal * separation;
            extent = extent.max(position.abs());
            polygon.push(ManifoldPoint { position, separation, id: own_corner_id(index) });
        }
        for across in [(axis + 1) % 3, (axis + 2) % 3] {
            let (outward, limit) = (Vec3::ZERO.with(across, R::ONE), self.near.get(across));
            if extent.get(across) > limit + limits.slack {
                polygon.clip(side_label(2 * across), outward, limit, limits.slack);
                polygon.clip(side_label(2 * across + 1), -outward, limit, limits.slack);
            }
        }
        let faces = faces_id(face_id(axis, slope < R::ZERO), face_id(far_axis, is_negative));
        polygon.manifold(normal, faces, limits)
    }
}

/// A vector as it is seen along X, Y and Z.
#[inline]
fn in_planes<R: Real>(&Vec3 { x, y, z }: &Vec3<R>) -> [Vec2<R>; 3] {
    [Vec2::new(y, z), Vec2::new(z, x), Vec2::new(x, y)]
}

/// Numbers a cuboid's faces from 0 to 5.
#[inline]
pub(super) fn face_id(axis: usize, is_negative: bool) -> u8 {
    2 * axis as u8 + u8::from(is_negative)
}
