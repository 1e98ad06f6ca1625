//! Every tolerance and bound of the crate, with its unit and its reason.

use instep_math::{Literal, Real};

/// Rounding error of a support point's height, as a fraction of the largest coordinate: a few units
/// in the last place, and more in `f64`, where it is cheap to keep clear of sliver faces.
const NOISE_FRACTION: Literal = Literal::per_scalar(1.5e-9, 3e-7, 1e-11);
/// Metres. Fixed point rounds every coordinate by the same amount, however small the shape.
const NOISE_FLOOR: Literal = Literal::per_scalar(2e-9, 0.0, 0.0);

/// How far, in metres, rounding may move a point whose coordinates reach to `size`.
#[inline]
pub(crate) fn noise<R: Real>(size: R) -> R {
    size * R::of(NOISE_FRACTION) + R::of(NOISE_FLOOR)
}

/// Fraction of the smaller shape's reach to which queries refine a cylinder or a cone. Polyhedra
/// end exactly; a curve would go on until rounding stopped it.
pub(crate) const CURVED_QUERY: Literal = Literal::new(1e-6);
/// The same for manifolds, which only take a direction from the search and then clip exactly.
pub(crate) const CURVED_MANIFOLD: Literal = Literal::new(1e-5);

/// Fraction of the smaller shape's reach by which a corner may overhang a face and still rest on
/// it.
const SLACK_FRACTION: Literal = Literal::new(1.0 / 1024.0);
/// Metres. Keeps that overhang far below any contact margin, for giants too.
const SLACK_LIMIT: Literal = Literal::new(0.0005);

/// Metres within which two choices of feature count as equal, so that the first is kept and ids
/// do not flicker. `smaller` is the reach of the smaller shape.
#[inline]
pub(crate) fn slack<R: Real>(smaller: R) -> R {
    (smaller * R::of(SLACK_FRACTION)).min(R::of(SLACK_LIMIT))
}

/// Sine of the angle within which two directions count as one: a little over half a degree.
pub(crate) const PARALLEL_SINE: Literal = Literal::new(0.01);
/// The cosine of the same angle.
pub(crate) const PARALLEL_COSINE: Literal = Literal::new(0.99995);
/// Cosine of the steepest angle at which points are still projected on to a face.
pub(crate) const FACING_COSINE: Literal = Literal::new(0.5);
/// Sine of the tilt past which a disc's outline turns to follow its lowest point. Below it the
/// outline stays put, and misses that point by at most 0.0004 radii.
pub(crate) const DISC_TILT_SINE: Literal = Literal::new(0.005);
/// Fraction of a round shape's radius by which a point may pass the line along its side and still
/// rest on it, as logs in a pile do. The surface falls away by half the square of that.
pub(crate) const ALONGSIDE_FRACTION: Literal = Literal::new(1.0 / 64.0);
/// A later point must be this many times better than an earlier one to take its place among four.
pub(crate) const CLEARLY_BETTER: Literal = Literal::new(1.02);

/// Fraction of the smaller shape's reach up to which a hull's corners may support it beside its
/// lowest.
pub(crate) const EXTRA_SUPPORT_HEIGHT: Literal = Literal::new(0.03);
/// Fraction of that reach by which a corner is higher when its leverage counts half.
pub(crate) const EXTRA_SUPPORT_FALLOFF: Literal = Literal::new(0.001);

/// Pieces of ground are flush within this height, in metres: half the smallest feature.
pub(crate) const FLUSH_HEIGHT: Literal = Literal::new(0.0005);

/// How far, in metres, a flat body may tip into a gap and still ride on to the next piece.
pub(crate) const FLUSH_DIP: Literal = Literal::new(0.005);

/// Normals whose components differ by less than this are one.
pub(crate) const SAME_NORMAL: Literal = Literal::new(0.001);

/// A flat contact whose normal is this near a face's is that face's, tilted by the body on it.
pub(crate) const NEAR_NORMAL: Literal = Literal::new(0.03);

/// How many times deeper than the least depth a contact may become by taking a triangle's normal
/// in place of an internal edge's. A spike of 7 degrees half angle just reaches it; a box beside a
/// step, whose underside is far below the tread, does not.
pub(crate) const INTERNAL_EDGE_DEPTH_RATIO: Literal = Literal::new(8.0);
/// Cosine of the angle within which a mesh's corner that counts as flat still bears a load.
pub(crate) const FLAT_CORNER_COSINE: Literal = Literal::new(0.999);

/// Iterations of GJK and MPR. Polyhedra take about 6 and curved shapes about 25.
pub(crate) const MAX_ITERATIONS: u32 = 96;
/// Iterations without progress after which GJK puts that down to rounding and stops.
pub(crate) const MAX_STALLS: u32 = 3;
/// Vertices of the polytope that a manifold may use. It is fixed so that no result depends on how
/// much memory a world has. Shallow contacts take about 10.
pub(crate) const MANIFOLD_POLYTOPE: usize = 32;
/// The most pairs of edges for which a manifold uses separating axes in place of EPA.
pub(crate) const MAX_EDGE_PAIRS: usize = 160;
