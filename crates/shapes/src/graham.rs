//! Convex hulls in the plane.

use core::cmp::{Ordering, Reverse};

use instep_math::{Real, Vec2, Wide};

use crate::limits::in_range;
use crate::{Quantity, ShapeError};

/// The convex hull of `points` by Graham's scan, which reorders them and returns the first few.
///
/// The corners run anticlockwise from the lowest point (the leftmost of several). Every turn test
/// is exact. Repeated points and points in the middle of an edge are left out, so points on one
/// line give its two ends.
///
/// ```
/// use instep_math::Vec2;
///
/// let mut points = [[1., 1.], [2., 0.], [0., 0.], [1., 0.], [1., 3.]].map(Vec2::<f32>::from_array);
/// let hull = instep_shapes::graham_scan(&mut points)?;
/// assert_eq!(hull, [[0., 0.], [2., 0.], [1., 3.]].map(Vec2::from_array));
/// # Ok::<(), instep_shapes::ShapeError>(())
/// ```
///
/// # Errors
/// If a coordinate is out of range. The points then keep their order.
pub fn graham_scan<R: Real>(points: &mut [Vec2<R>]) -> Result<&[Vec2<R>], ShapeError> {
    let mut coordinates = points.iter().flat_map(|point| point.to_array());
    coordinates.try_for_each(|value| in_range(value, Quantity::Coordinate))?;
    // Adding zero turns -0 into 0. Along any ray from the lowest point, this key grows with distance.
    let key = |point: &Vec2<R>| [point.y, point.x].map(|value| (value + R::ZERO).order_key());
    let Some(pivot) = points.iter().copied().min_by_key(key) else { return Ok(points) };
    points.sort_unstable_by(|a, b| turn(pivot, *b, *a).then_with(|| key(a).cmp(&key(b))));

    let mut kept = 1;
    for next in 1..points.len() {
        while let [.., before, last] = points[..kept]
            && turn(before, last, points[next]).is_le()
        {
            kept -= 1;
        }
        if points[next] != pivot {
            points.swap(kept, next);
            kept += 1;
        }
    }
    Ok(&points[..kept])
}

/// `Greater` if the path from `a` through `b` to `c` turns left, and `Equal` if it is straight.
fn turn<R: Real>(a: Vec2<R>, b: Vec2<R>, c: Vec2<R>) -> Ordering {
    if R::IS_FIXED {
        return (b - a).perp_dot_wide(c - a).partial_cmp(&Wide::ZERO).unwrap_or(Ordering::Equal);
    }
    // Differences of floats round, so the determinant is expanded into products of coordinates.
    let factors = [(a.x, b.y), (-a.y, b.x), (b.x, c.y), (-b.y, c.x), (c.x, a.y), (-c.y, a.x)];
    sign_of_sum(factors.map(|(left, right)| {
        let ((left, left_power), (right, right_power)) = (split(left), split(right));
        (left * right, left_power + right_power)
    }))
}

/// A float as an integer of at most 53 bits, and a power of two that is off by a constant.
fn split<R: Real>(value: R) -> (i128, u32) {
    let bits = value.to_f64().to_bits();
    let (power, fraction) = ((bits >> 52) as u32 & 0x7ff, bits & ((1 << 52) - 1));
    let integer = i128::from(fraction | u64::from(power > 0) << 52);
    (if value < R::ZERO { -integer } else { integer }, power.max(1))
}

/// The exact sign of a sum of terms `integer × 2^power`, whose integers have at most 106 bits.
fn sign_of_sum(mut terms: [(i128, u32); 6]) -> Ordering {
    /// A sum of this many bits outweighs all the terms that remain.
    const DECISIVE_BITS: u32 = 110;

    terms.sort_unstable_by_key(|(_, power)| Reverse(*power));
    let (mut sum, mut sum_power) = (0_i128, 0);
    for (integer, power) in terms {
        if let Some(top_bit) = sum.unsigned_abs().checked_ilog2() {
            if top_bit + (sum_power - power) >= DECISIVE_BITS {
                break;
            }
            sum <<= sum_power - power;
        }
        (sum, sum_power) = (sum + integer, power);
    }
    sum.cmp(&0)
}
