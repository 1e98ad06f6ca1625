//! The crate's tolerances and tuning constants. None can change what a query finds among boxes
//! that it truly meets.

use instep_math::Literal;

/// The smallest step of `Fixed`, and the smallest normal float.
pub(crate) const LEAST: Literal =
    Literal::per_scalar(1.0 / 4_294_967_296.0, f32::MIN_POSITIVE as f64, f64::MIN_POSITIVE);

/// Roundings allowed for in a cast's times: a reciprocal, a difference and a product, with room.
pub(crate) const ROUNDINGS: i32 = 4;

/// A speed of at most this many of the scalar's smallest steps has no reciprocal.
pub(crate) const STILL: i32 = 4;

/// The least side that the dynamic tree credits a box with, in metres. Without it, points on a
/// line would all have an area of zero, and every arrangement of them would look equally good.
pub(crate) const LEAST_SIDE: Literal = Literal::new(1.0 / 1_048_576.0);

/// The greatest such side, in metres, which keeps a weighted area inside Q64.64.
pub(crate) const GREATEST_SIDE: Literal = Literal::new(16_777_216.0);

/// The cost of stepping into a branch, where testing a leaf costs 1.
pub(crate) const TRAVERSAL_COST: Literal = Literal::new(0.125);

/// The range of a spatial hash's cell size, in metres: both it and its reciprocal fit `Fixed`.
pub(crate) const LEAST_CELL: Literal = Literal::new(1e-6);
pub(crate) const GREATEST_CELL: Literal = Literal::new(1e6);

/// How far beside a cast the spatial hash looks, in cells, so that rounding hides none.
pub(crate) const CELL_MARGIN: Literal = Literal::new(1.0 / 64.0);

/// The dynamic tree weights a branch's area by this plus the logarithm of its leaves. Less would
/// buy a shallower tree with more overlap.
pub(crate) const BASE_WEIGHT: i32 = 12;

/// How many nodes before a branch's children a search of a flat tree prefetches with them. They are
/// the last that were written under those children, and so the next levels down.
pub(crate) const LOOKAHEAD: usize = 6;
