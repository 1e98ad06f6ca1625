//! Chooses the plane that a contact keeps for a step, and finds its point among some particles.

use instep_math::{Real, Vec3, Wide};

use crate::tuning::MAX_PLANES;

/// A plane between two convex things, one of which moves along a line.
#[derive(Clone, Copy)]
pub(super) struct Plane<R, T> {
    pub(super) normal: Vec3<R>,
    /// The gap along the normal as the step starts, in m.
    pub(super) start: R,
    /// The same as it ends.
    pub(super) end: R,
    pub(super) found: T,
}

impl<R: Real, T> Plane<R, T> {
    /// That of a `gap` that was found at a `time`, from 0 to 1, along a `path`.
    #[inline]
    pub(super) fn new(normal: Vec3<R>, gap: R, time: R, path: Vec3<R>, found: T) -> Self {
        let opening = normal.dot(path);
        Self { normal, start: gap - opening * time, end: gap + opening * (R::ONE - time), found }
    }

    #[inline]
    pub(super) fn least(&self) -> R {
        self.start.min(self.end)
    }

    /// The plane at which the two meet, or else one that the path never crosses. The plane of the nearest
    /// points at the start would stop what was going to pass by.
    ///
    /// `nearest` gives the plane of the nearest points at a time. This is conservative advancement, which is
    /// Newton's method on the gap, with bisection once it has gone past the nearest approach.
    #[inline]
    pub(super) fn along_path(
        tolerance: R,
        mut nearest: impl FnMut(R) -> Option<Self>,
    ) -> Option<Self> {
        let (mut plane, mut time, mut beyond) = (nearest(R::ZERO)?, R::ZERO, R::TWO);
        for _ in 1..MAX_PLANES {
            if plane.end >= R::ZERO || plane.start.lerp(plane.end, time) <= tolerance {
                break;
            }
            let next = (plane.start / (plane.start - plane.end)).min((time + beyond) * R::HALF);
            match nearest(next) {
                Some(later) if later.start >= R::ZERO => (plane, time) = (later, next),
                _ => beyond = next,
            }
        }
        Some(plane)
    }
}

/// How far along a segment a point is, from 0 to 1.
pub(super) fn fraction_along<R: Real>([start, end]: [Vec3<R>; 2], point: Vec3<R>) -> R {
    (point - start)
        .dot_wide(end - start)
        .ratio((end - start).length_squared_wide())
        .clamp(R::ZERO, R::ONE)
}

/// The barycentric coordinates of a point over a triangle, which are negative outside it. A triangle without
/// area is taken for its first edge.
pub(super) fn barycentric<R: Real>([a, b, c]: [Vec3<R>; 3], point: Vec3<R>) -> [R; 3] {
    let Some(normal) = (b - a).try_unit_cross(c - a) else {
        let fraction = fraction_along([a, b], point);
        return [R::ONE - fraction, fraction, R::ZERO];
    };
    let [v, w] = [(b - a, c - a), (c - a, b - a)].map(|(own, other)| {
        let inward = normal.cross(other);
        instep_math::bounded::held((point - a).dot_wide(inward).ratio(own.dot_wide(inward)))
    });
    [R::ONE - v - w, v, w]
}

/// The same for a point that is on the triangle but for rounding: none is negative, and they add up to 1.
pub(super) fn weights_on<R: Real>(corners: [Vec3<R>; 3], point: Vec3<R>) -> [R; 3] {
    let [u, v, w] = barycentric(corners, point)
        .map(|each| if each.exponent() < -10 { R::ZERO } else { each.max(R::ZERO) });
    let (v, w) = (v / (u + v + w), w / (u + v + w));
    if u == R::ZERO { [u, v, R::ONE - v] } else { [R::ONE - v - w, v, w] }
}
