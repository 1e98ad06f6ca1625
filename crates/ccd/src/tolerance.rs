//! The crate's tolerances and budgets.

use instep_math::{Literal, Real};

/// Steps for one pair of parts, by default. Polyhedra take under ten, and round shapes some more.
pub(crate) const BUDGET: u32 = 64;

/// Samples along one separating axis, before bilateral advancement looks for a better axis.
pub(crate) const SAMPLES_PER_AXIS: u32 = 24;

/// Without a spin, shapes touch within this fraction of the smaller one's reach.
const STRAIGHT_FRACTION: Literal = Literal::per_scalar(1e-6, 1e-4, 1e-6);

/// The same with a spin, where each further digit costs several steps.
const SPINNING_FRACTION: Literal = Literal::new(1e-3);

/// The rounding in a distance, as a fraction of the greatest length that went into it.
const NOISE: Literal = Literal::per_scalar(2e-9, 5e-7, 1e-13);

/// The rounding in a distance that does not shrink with the shapes, in metres.
const GRAIN: Literal = Literal::per_scalar(2e-8, 1e-30, 1e-30);

/// Touching shapes are leaving unless they close by more than this fraction of their speed, which
/// rounding in the normal could explain.
pub(crate) const CLOSING_FRACTION: Literal = Literal::per_scalar(1e-5, 1e-4, 1e-5);

/// Edges whose angle has a smaller sine are parallel, and meet first at an end.
pub(crate) const PARALLEL_SINE: Literal = Literal::per_scalar(1e-5, 3e-4, 1e-8);

/// Bounding boxes and spheres are enlarged by this fraction, so that they hide no touch.
pub(crate) const BOUNDS_FRACTION: Literal = Literal::new(1.0 / 512.0);

/// No sweep goes further, in metres, so that sums of a few lengths fit `Fixed`.
pub(crate) const HORIZON: Literal = Literal::new(268_435_456.0);

/// The distance at which shapes touch. `size` is the smaller one's reach, and `span` the greatest
/// length in play.
#[inline]
pub(crate) fn touching<R: Real>(size: R, span: R, spinning: bool) -> R {
    size * R::of(if spinning { SPINNING_FRACTION } else { STRAIGHT_FRACTION }) + noise(span)
}

#[inline]
pub(crate) fn noise<R: Real>(span: R) -> R {
    span * R::of(NOISE) + R::of(GRAIN)
}

/// Vertices that EPA may use to find the way out of an overlap at the start.
pub(crate) const EPA_SLOTS: usize = 32;

/// Steps without progress after which a linear sweep puts that down to rounding, and reports a
/// touch.
pub(crate) const STALLS: u32 = 3;

/// A simulated part may sink by `2^-2` of its inner radius without being stopped: more than a
/// resting contact does, and less than a slow body can in one step.
pub(crate) const SHRINK_BITS: i32 = 2;

/// One that would bounce may sink by `2^-5`, since the depth is lost from the height of its bounce.
pub(crate) const ELASTIC_SHRINK_BITS: i32 = 5;

/// Its centre stays `2^-4` of its inner radius outside every obstacle.
pub(crate) const CORE_BITS: i32 = 4;

/// Its tolerance is that of a shape at most `2^5` times its inner radius in reach.
pub(crate) const SLENDER_BITS: i32 = 5;
