//! Where a ray meets each convex shape, in closed form.
//!
//! Curved surfaces are solved from the point of closest approach, where no digits cancel however
//! far away the ray starts.

use instep_math::{Ray, Real, Vec2, Vec3, Wide};
use instep_shapes::{Capsule, Cone, Cylinder, Part, Plane, Shape, Triangle};

/// Where a ray first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct RayHit<R> {
    /// In lengths of the ray's direction; zero from inside a solid.
    pub time: R,
    /// Of unit length, out of the surface and against the ray. From inside a solid, it points
    /// straight back along the ray.
    pub normal: Vec3<R>,
    /// The triangle or child that was hit; 0 for a convex shape.
    pub part: u32,
}

/// A ray with a unit direction, so that its times are metres.
#[derive(Clone, Copy)]
pub(crate) struct Line<R> {
    pub(crate) origin: Vec3<R>,
    pub(crate) direction: Vec3<R>,
}

/// The stretch of a line that is inside a solid.
#[derive(Clone, Copy)]
struct Span<R> {
    enter: R,
    leave: R,
    /// Of the surface at `enter`.
    normal: Vec3<R>,
}

impl<R: Real> Span<R> {
    /// What lies in both spans.
    fn and(self, other: Self) -> Option<Self> {
        let later = if other.enter > self.enter { other } else { self };
        let leave = self.leave.min(other.leave);
        (later.enter <= leave).then_some(Self { leave, ..later })
    }
}

impl<R: Real> Line<R> {
    pub(crate) fn new(Ray { origin, direction }: Ray<R>) -> Self {
        Self { origin, direction }
    }

    /// The hit on a part, in the frame of the shape that it belongs to.
    pub(crate) fn meet_part(&self, part: &Part<'_, R>) -> Option<RayHit<R>> {
        let Some(pose) = &part.pose else { return self.meet(&part.shape) };
        let hit =
            Self::new(Ray::new(self.origin, self.direction).to_local(pose)).meet(&part.shape)?;
        Some(RayHit { normal: pose.transform_vector(hit.normal), ..hit })
    }

    pub(crate) fn meet(&self, shape: &Shape<'_, R>) -> Option<RayHit<R>> {
        let ahead = self.ahead();
        let span = match shape {
            Shape::Sphere(ball) => ahead.and(self.in_ball(Vec3::ZERO, ball.radius)?),
            Shape::Capsule(capsule) => self.in_capsule(capsule),
            Shape::Cuboid(cuboid) => (0..3).try_fold(ahead, |span, axis| {
                self.in_slab(span, Vec3::ZERO.with(axis, R::ONE), cuboid.half_extents.get(axis))
            }),
            Shape::Hull(hull) => {
                hull.faces().iter().try_fold(ahead, |span, face| self.behind(span, &face.plane))
            }
            Shape::Cylinder(cylinder) => self.in_cylinder(cylinder),
            Shape::Cone(cone) => self.in_cone(cone),
            Shape::Triangle(triangle) => self.through_triangle(triangle),
            Shape::Plane(plane) => self.behind(ahead, plane),
            _ => None,
        }?;
        Some(RayHit { time: span.enter, normal: span.normal, part: 0 })
    }

    fn at(&self, time: R) -> Vec3<R> {
        self.origin + self.direction * time
    }

    /// The whole ray.
    fn ahead(&self) -> Span<R> {
        Span { enter: R::ZERO, leave: R::MAX, normal: -self.direction }
    }

    /// The part of `span` that is behind a plane.
    fn behind(&self, span: Span<R>, plane: &Plane<R>) -> Option<Span<R>> {
        let (height, climb) = (plane.height_of(self.origin), plane.normal.dot(self.direction));
        if height <= R::ZERO && climb <= R::ZERO {
            Some(span)
        } else if height > R::ZERO && climb >= R::ZERO {
            None
        } else {
            let time = height.saturating_div(-climb);
            span.and(match climb < R::ZERO {
                true => Span { enter: time, leave: R::MAX, normal: plane.normal },
                false => Span { leave: time, ..span },
            })
        }
    }

    fn in_slab(&self, span: Span<R>, normal: Vec3<R>, offset: R) -> Option<Span<R>> {
        self.behind(
            self.behind(span, &Plane { normal, offset })?,
            &Plane { normal: -normal, offset },
        )
    }

    fn in_ball(&self, centre: Vec3<R>, radius: R) -> Option<Span<R>> {
        let middle = self.direction.dot(centre - self.origin);
        // The second rejection removes what the direction's rounding left of a distant start.
        let miss = self.at(middle) - centre;
        let excess = self.direction.dot(miss);
        let (middle, miss) = (middle - excess, miss - self.direction * excess);
        let spare = radius.wide_mul(radius) - miss.length_squared_wide();
        (spare >= R::Wide::ZERO).then(|| {
            let half_chord = spare.sqrt();
            let normal = (miss - self.direction * half_chord).normalize_or(-self.direction);
            Span { enter: middle - half_chord, leave: middle + half_chord, normal }
        })
    }

    /// Inside the endless cylinder about Y.
    fn in_tube(&self, radius: R) -> Option<Span<R>> {
        let origin = self.origin.with(1, R::ZERO);
        let Some((direction, pace)) = self.direction.with(1, R::ZERO).try_normalize_and_length()
        else {
            return (origin.length_squared_wide() <= radius.wide_mul(radius)).then(|| self.ahead());
        };
        let flat = Self { origin, direction }.in_ball(Vec3::ZERO, radius)?;
        Some(Span {
            enter: flat.enter.saturating_div(pace),
            leave: flat.leave.saturating_div(pace),
            ..flat
        })
    }

    fn in_cylinder(&self, &Cylinder { half_height, radius }: &Cylinder<R>) -> Option<Span<R>> {
        self.in_slab(self.ahead(), Vec3::Y, half_height)?.and(self.in_tube(radius)?)
    }

    fn in_capsule(&self, &Capsule { half_height, radius }: &Capsule<R>) -> Option<Span<R>> {
        let cap = |y: R| self.ahead().and(self.in_ball(Vec3::ZERO.with(1, y), radius)?);
        let pieces = [
            cap(half_height),
            cap(-half_height),
            self.in_cylinder(&Cylinder { half_height, radius }),
        ];
        pieces
            .into_iter()
            .flatten()
            .reduce(|first, next| if next.enter < first.enter { next } else { first })
    }

    /// Starts from where the ray enters the cylinder around the cone, which also rules out the
    /// cone's mirror image above its apex.
    fn in_cone(&self, &Cone { half_height, radius }: &Cone<R>) -> Option<Span<R>> {
        let around = self.in_cylinder(&Cylinder { half_height, radius })?;
        let start = self.at(around.enter) - Vec3::ZERO.with(1, half_height);
        let side = Vec2::new(half_height + half_height, radius).try_normalize()?;
        // In these coordinates the cone is x² + z² = y², and the start is about 2^10 from its apex.
        let power = 10 - start.exponent().max(half_height.exponent() - 40);
        let squeeze = Vec3::new(side.x, side.y, side.x);
        let (from, along) =
            (start.scale_pow2(power).component_mul(squeeze), self.direction.component_mul(squeeze));
        let form = |u: Vec3<R>, v: Vec3<R>| u.dot_wide(v.with(1, -v.y));
        let (outside, approach) = (form(from, from), -form(from, along).narrow());
        if outside <= R::Wide::ZERO {
            return Some(around);
        }
        // The discriminant, as a sum of squares of the moment, in which nothing large cancels.
        let moment = from.cross(along);
        let discriminant = form(moment, moment);
        let divisor = approach + discriminant.sqrt();
        if discriminant < R::Wide::ZERO || divisor <= R::ZERO {
            return None;
        }
        let further = outside.ratio(divisor.widen()).scale_pow2(-power);
        let enter =
            Some(around.enter.saturating_add(further)).filter(|enter| *enter <= around.leave)?;
        let spoke = (start + self.direction * further).with(1, R::ZERO);
        let normal =
            spoke.try_normalize().map_or(Vec3::Y, |spoke| (spoke * side.x).with(1, side.y));
        Some(Span { enter, normal, ..around })
    }

    /// Looks along the ray. Each corner lands on the same spot for every triangle that shares it,
    /// so the triangles on both sides of an edge agree exactly about which side the ray passes.
    fn through_triangle(&self, triangle: &Triangle<R>) -> Option<Span<R>> {
        let (right, up) = self.direction.any_orthonormal_pair();
        let offsets = triangle.points.map(|corner| corner - self.origin);
        let [a, b, c] = offsets.map(|offset| Vec2::new(right.dot(offset), up.dot(offset)));
        let areas = [b.perp_dot_wide(c), c.perp_dot_wide(a), a.perp_dot_wide(b)];
        let zero = R::Wide::ZERO;
        let whole = areas[0] + areas[1] + areas[2];
        if whole == zero
            || (areas.iter().any(|area| *area < zero) && areas.iter().any(|area| *area > zero))
        {
            return None;
        }
        let [to_a, to_b, to_c] = offsets.map(|offset| self.direction.dot(offset));
        let enter =
            to_a + (to_b - to_a) * areas[1].ratio(whole) + (to_c - to_a) * areas[2].ratio(whole);
        let front = triangle.normal()?;
        let normal = if front.dot(self.direction) > R::ZERO { -front } else { front };
        (enter >= R::ZERO).then_some(Span { enter, leave: enter, normal })
    }
}
