//! Points on an integer grid, where every test of sidedness is exact.

use instep_math::{Aabb, Real, Vec3};

use crate::limits::MERGE_BITS;

/// A cloud spans less than 2^30 steps, so cross products fit `i64` and triple products `i128`.
const GRID_BITS: i32 = 30;

pub(super) type Point = [i32; 3];

/// A cross product of two differences of points.
pub(super) type Normal = [i64; 3];

/// The map from a cloud onto the grid.
pub(super) struct Grid<R> {
    origin: Vec3<R>,
    shift: i32,
    /// How many steps the scalar's own rounding may have moved a point. At least 1.
    pub(super) noise: u64,
}

impl<R: Real> Grid<R> {
    /// `None` if the points all coincide.
    pub(super) fn around(Aabb { min, max }: Aabb<R>) -> Option<Self> {
        let size = Some((max - min).max_element()).filter(|size| *size > R::ZERO)?;
        let shift = GRID_BITS - 1 - size.exponent();
        let last_place = last_place(min.abs().max(max.abs()).max_element());
        let noise = 1 << (last_place + shift).clamp(0, GRID_BITS);
        // Measuring from as near zero as the box allows keeps most float subtractions exact.
        Some(Self { origin: Vec3::ZERO.max(min).min(max), shift, noise })
    }

    pub(super) fn snap(&self, point: Vec3<R>) -> Point {
        (point - self.origin).scale_pow2(self.shift).to_array().map(|steps| steps.round().to_int())
    }

    /// How many steps from one plane two faces may be, and still merge.
    pub(super) fn tolerance(&self) -> u64 {
        (1 << (GRID_BITS as u32 - MERGE_BITS)) + 4 * self.noise
    }
}

/// The exponent of the last bit that the scalar keeps of `value`.
fn last_place<R: Real>(value: R) -> i32 {
    R::EPSILON.exponent() + if R::IS_FIXED { 0 } else { value.exponent() }
}

/// The unit vector along `normal`.
pub(super) fn direction<R: Real>(normal: Normal) -> Vec3<R> {
    let excess = magnitude_bits(normal).saturating_sub(GRID_BITS as u32);
    let components = normal.map(|component| R::from_int((component / (1 << excess)) as i32));
    Vec3::from_array(components).normalize_or_zero()
}

/// How many bits the largest component has.
pub(super) fn magnitude_bits(normal: Normal) -> u32 {
    let [x, y, z] = normal.map(i64::unsigned_abs);
    u64::BITS - (x | y | z).leading_zeros()
}

pub(super) fn between(from: Point, to: Point) -> [i64; 3] {
    [0, 1, 2].map(|axis| i64::from(to[axis]) - i64::from(from[axis]))
}

/// Twice the area vector of a triangle.
pub(super) fn normal(a: Point, b: Point, c: Point) -> Normal {
    let ([ux, uy, uz], [vx, vy, vz]) = (between(a, b), between(a, c));
    [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx]
}

pub(super) fn dot(a: [i64; 3], b: [i64; 3]) -> i128 {
    [0, 1, 2].map(|axis| i128::from(a[axis]) * i128::from(b[axis])).into_iter().sum()
}

/// The length, rounded down, but at least 1.
pub(super) fn length(normal: Normal) -> i128 {
    // Thirty leading bits are plenty for ranking and tolerances, and far quicker to root.
    let excess = magnitude_bits(normal).saturating_sub(GRID_BITS as u32);
    let square: u64 =
        normal.iter().map(|component| (component.unsigned_abs() >> excess).pow(2)).sum();
    i128::from(square.isqrt().max(1)) << excess
}
