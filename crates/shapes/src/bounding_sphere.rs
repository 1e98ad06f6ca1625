//! The smallest ball round some points.

use instep_math::{Aabb, Real, Vec3, Wide};

use crate::ShapeError;
use crate::limits::{SPHERE_ROUNDS, WORKING_EXPONENT, cloud, padded};
use crate::scaled::working_shift;

/// A ball that stands in for something more costly to test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BoundingSphere<R> {
    /// The centre.
    pub centre: Vec3<R>,
    /// In metres.
    pub radius: R,
}

impl<R: Real> BoundingSphere<R> {
    /// The smallest ball that holds all of `points`, to within rounding, which errs on the large side.
    ///
    /// At most four points hold a smallest ball in place. Each round adds the furthest point to
    /// those, and keeps the best ball through it and some of the others.
    ///
    /// # Errors
    /// If there are no points, or one is out of range.
    pub fn fit(points: &[Vec3<R>]) -> Result<Self, ShapeError> {
        let bounds = cloud(points)?;
        let (origin, shift) = (bounds.centre(), working_shift(bounds.size().max_element()));
        let scaled = || points.iter().map(|point| (*point - origin).scale_pow2(shift));

        let first = furthest_from(Vec3::ZERO, scaled());
        let (mut ball, mut held) = (Self { centre: first, radius: R::ZERO }, [first; 4]);
        for _ in 0..SPHERE_ROUNDS {
            let (grown, holders) = Self::through(furthest_from(ball.centre, scaled()), held);
            if grown.radius <= ball.radius {
                break;
            }
            (ball, held) = (grown, holders);
        }
        let centre = origin + ball.centre.scale_pow2(-shift);
        let radius = furthest_from(centre, points.iter().copied()).distance(centre);
        Ok(Self { centre, radius: padded(radius, radius) })
    }

    /// Whether `point` is inside or on the ball.
    pub fn contains_point(&self, point: Vec3<R>) -> bool {
        self.overlaps(&Self { centre: point, radius: R::ZERO })
    }

    /// Whether the balls share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.centre.distance_squared_wide(other.centre) <= reach.wide_mul(reach)
    }

    /// Whether the ball and the box share a point.
    pub fn overlaps_aabb(&self, bounds: &Aabb<R>) -> bool {
        self.contains_point(bounds.closest_point(self.centre))
    }

    /// The box round the ball.
    pub fn bounds(&self) -> Aabb<R> {
        Aabb::from_centre(self.centre, Vec3::splat(self.radius))
    }

    /// The smallest ball round `held` with `pivot` on its surface, and the points that hold it.
    fn through(pivot: Vec3<R>, held: [Vec3<R>; 4]) -> (Self, [Vec3<R>; 4]) {
        let mut best = (Self { centre: pivot, radius: R::MAX }, held);
        // Each proper subset of the four is a bit mask.
        for mask in 1..0b1111 {
            let mut chosen =
                (0..).zip(held).filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, point)| point);
            let others: [_; 3] = core::array::from_fn(|_| chosen.next());
            let Some(offset) = circumcentre(others.map(|other| Some(other? - pivot))) else {
                continue;
            };
            let centre = pivot + offset;
            let radius = furthest_from(centre, held.into_iter().chain([pivot])).distance(centre);
            if radius < best.0.radius {
                let [a, b, c] = others.map(|other| other.unwrap_or(pivot));
                best = (Self { centre, radius }, [pivot, a, b, c]);
            }
        }
        best
    }
}

fn furthest_from<R: Real>(centre: Vec3<R>, points: impl Iterator<Item = Vec3<R>>) -> Vec3<R> {
    let is_further =
        |a: Vec3<R>, b: Vec3<R>| a.distance_squared_wide(centre) > b.distance_squared_wide(centre);
    points.fold(centre, |best, next| if is_further(next, best) { next } else { best })
}

/// The centre of the smallest sphere through the origin and the given points, by Cramer's rule.
/// `None` if it lies too far off to be of use.
fn circumcentre<R: Real>(points: [Option<Vec3<R>>; 3]) -> Option<Vec3<R>> {
    let half_square = |point: Vec3<R>| point.length_squared() * R::HALF;
    let (a, b, c, along_c) = match points {
        [Some(a), Some(b), Some(c)] => (a, b, c, half_square(c)),
        [Some(a), Some(b), None] => (a, b, a.try_unit_cross(b)?, R::ZERO),
        [only, ..] => return Some(only? * R::HALF),
    };
    let (bc, ca, ab) = (b.cross(c), c.cross(a), a.cross(b));
    let (sides, determinant) = (Vec3::new(half_square(a), half_square(b), along_c), a.dot_wide(bc));
    let solve = |axis| {
        Vec3::new(bc.get(axis), ca.get(axis), ab.get(axis)).dot_wide(sides).ratio(determinant)
    };
    let centre = Vec3::from_array([0, 1, 2].map(solve));
    let limit = R::ONE.scale_pow2(WORKING_EXPONENT + 1);
    centre.to_array().iter().all(|value| (-limit..=limit).contains(value)).then_some(centre)
}
