//! What a search measures boxes with: a moving box, or the distance from one.

use instep_math::{Aabb, Ray, Real, Vec3, Wide};

use crate::node::gap;
use crate::tolerance::{LEAST, ROUNDINGS, STILL};

/// A measure of how far away a box is, with a limit that only shrinks.
pub(crate) trait Probe<R: Real> {
    /// How far away the box is, if within the limit. Never more for a box than for one inside it.
    fn reach(&self, bounds: &Aabb<R>) -> Option<R::Wide>;

    /// Lowers the limit, and tells whether that changed it. A negative one reaches nothing.
    fn shorten(&mut self, limit: R) -> bool;
}

/// A ray, or a box that moves in a straight line, prepared for many tests against boxes.
///
/// The test errs only toward a hit, by a few roundings, for a box whose distance the scalar can hold.
#[derive(Clone, Copy, Debug)]
pub struct Cast<R: Real> {
    pub(crate) axes: [Axis<R>; 3],
    pub(crate) max_time: R,
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for Cast<R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "Cast");
    }
}

/// One coordinate of a cast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis<R> {
    /// The moving box at time zero. Along a still axis, all that it will cover.
    pub(crate) low: R,
    pub(crate) high: R,
    /// Zero if too slow to have a reciprocal.
    pub(crate) speed: R,
    /// The time to move one unit, rounded down and up.
    least_pace: R,
    most_pace: R,
}

impl<R: Real> Axis<R> {
    fn new(low: R, high: R, speed: R, max_time: R) -> Self {
        let magnitude = speed.max(-R::MAX).abs();
        if magnitude <= R::of(LEAST) * R::from_int(STILL) {
            let drift = magnitude * max_time.max(R::ZERO);
            let drift = if speed == R::ZERO { drift } else { drift + R::of(LEAST) };
            let (low, high) = (low.saturating_sub(drift), high.saturating_add(drift));
            return Self { low, high, speed: R::ZERO, least_pace: R::ZERO, most_pace: R::ZERO };
        }
        let pace = magnitude.recip();
        let roundings = R::from_int(ROUNDINGS);
        let error = pace * (R::EPSILON * roundings) + R::of(LEAST) * roundings;
        Self { low, high, speed, least_pace: (pace - error).max(R::ZERO), most_pace: pace + error }
    }

    /// All that the moving box covers between two times, allowing for the error of `clip`.
    pub(crate) fn covered(&self, from: R, to: R, margin: R) -> (R, R) {
        let speed = self.speed.max(-R::MAX).abs();
        let (near, far) = (speed.saturating_mul(from), speed.saturating_mul(to).min(R::MAX));
        let roundings = R::from_int(4 * ROUNDINGS);
        let step = speed * R::of(LEAST) * roundings;
        let size = far.max(self.low.max(-R::MAX).abs()).max(self.high.abs());
        let error = (size * (R::EPSILON * roundings)).saturating_add(far.saturating_mul(step));
        let margin = (margin + step).saturating_add(error);
        let (back, on) = if self.speed < R::ZERO { (-far, -near) } else { (near, far) };
        let low = self.low.saturating_add(back).saturating_sub(margin);
        (low, self.high.saturating_add(on).saturating_add(margin))
    }

    /// Narrows a span of time to when the moving box overlaps `low..=high`. A span that ends
    /// before it starts is empty.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn clip(&self, low: R, high: R, span: (R::Wide, R::Wide)) -> (R::Wide, R::Wide) {
        // Branches, which one cast soon makes predictable, measured quicker than selects.
        let (to_enter, to_leave) = if self.speed > R::ZERO {
            (gap(self.high, low), gap(self.low, high))
        } else if self.speed < R::ZERO {
            (gap(high, self.low), gap(low, self.high))
        } else if (low <= self.high) & (self.low <= high) {
            return span;
        } else {
            return (R::Wide::MAX, -R::Wide::MAX);
        };
        let (enter, leave) =
            (to_enter.wide_mul(self.least_pace), to_leave.wide_mul(self.most_pace));
        (if enter > span.0 { enter } else { span.0 }, if leave < span.1 { leave } else { span.1 })
    }
}

impl<R: Real> Cast<R> {
    /// The points `origin + direction * time`, for times from zero to `max_time`.
    pub fn ray(ray: &Ray<R>, max_time: R) -> Self {
        Self::aabb(&Aabb::new(ray.origin, ray.origin), ray.direction, max_time)
    }

    /// A box that moves by `velocity * time`, for times from zero to `max_time`.
    pub fn aabb(bounds: &Aabb<R>, velocity: Vec3<R>, max_time: R) -> Self {
        let Aabb { min, max } = *bounds;
        let max_time = max_time.min(R::MAX);
        let axes = [
            Axis::new(min.x, max.x, velocity.x, max_time),
            Axis::new(min.y, max.y, velocity.y, max_time),
            Axis::new(min.z, max.z, velocity.z, max_time),
        ];
        Self { axes, max_time }
    }

    /// Whether the cast meets a box. Every structure visits exactly the boxes that pass this test.
    #[inline]
    pub fn meets(&self, bounds: &Aabb<R>) -> bool {
        self.reach(bounds).is_some()
    }

    /// When the cast first meets a box, if it does.
    #[inline]
    pub fn time_to(&self, bounds: &Aabb<R>) -> Option<R> {
        self.reach(bounds).map(Wide::narrow)
    }

    /// The times at which the cast enters and leaves a box.
    #[inline(always)]
    pub(crate) fn span(&self, bounds: &Aabb<R>) -> Option<(R::Wide, R::Wide)> {
        let [x, y, z] = &self.axes;
        let span = (R::Wide::ZERO, self.max_time.widen());
        let span = x.clip(bounds.min.x, bounds.max.x, span);
        let span = y.clip(bounds.min.y, bounds.max.y, span);
        let span = z.clip(bounds.min.z, bounds.max.z, span);
        (span.0 <= span.1).then_some(span)
    }
}

impl<R: Real> Probe<R> for Cast<R> {
    #[inline(always)]
    fn reach(&self, bounds: &Aabb<R>) -> Option<R::Wide> {
        Some(self.span(bounds)?.0)
    }

    #[inline]
    fn shorten(&mut self, limit: R) -> bool {
        let shorter = limit < self.max_time;
        if shorter {
            self.max_time = limit;
        }
        shorter
    }
}

/// The distance from a box.
pub(crate) struct DistanceProbe<R: Real> {
    from: Aabb<R>,
    /// Half of the limit, squared. Halves keep a sum of three squares inside `Wide`.
    limit: R::Wide,
}

impl<R: Real> DistanceProbe<R> {
    pub(crate) fn new(from: &Aabb<R>, max_distance: R) -> Self {
        Self { from: *from, limit: Self::limit(max_distance) }
    }

    fn limit(distance: R) -> R::Wide {
        let roundings = R::from_int(ROUNDINGS);
        let half = distance * (R::HALF + R::EPSILON * roundings) + R::of(LEAST) * roundings;
        if distance < R::ZERO { -R::Wide::MAX } else { half.wide_mul(half) }
    }
}

impl<R: Real> Probe<R> for DistanceProbe<R> {
    #[inline]
    fn reach(&self, bounds: &Aabb<R>) -> Option<R::Wide> {
        let square = |below: R, above: R| {
            let half = below.max(above).max(R::ZERO) * R::HALF;
            half.wide_mul(half)
        };
        let (a, b) = (&self.from, bounds);
        let sum = square(gap(b.max.x, a.min.x), gap(a.max.x, b.min.x))
            + square(gap(b.max.y, a.min.y), gap(a.max.y, b.min.y))
            + square(gap(b.max.z, a.min.z), gap(a.max.z, b.min.z));
        (sum <= self.limit).then_some(sum)
    }

    #[inline]
    fn shorten(&mut self, limit: R) -> bool {
        let limit = Self::limit(limit);
        let shorter = limit < self.limit;
        if shorter {
            self.limit = limit;
        }
        shorter
    }
}
