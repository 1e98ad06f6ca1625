//! Products that cannot overflow `Fixed`, whatever their factors.
//!
//! Each is rounded once and held to ±2²⁷, so that eight of them can be added, and their sums
//! multiplied again, without a check. A running total must use [`add`]. Floats need no such bound,
//! and have it only where it is asked for by name.

use crate::{Mat3, Real, Vec3, Wide};

/// No result reaches two to this power.
const RANGE_EXPONENT: i32 = 27;
/// Fraction bits of `Fixed`.
const FRACTION: i32 = 32;

/// The bound on a result.
#[inline(always)]
pub fn largest<R: Real>() -> R {
    crate::lit!((1 << RANGE_EXPONENT) as f64)
}

#[inline(always)]
fn product<R: Real>(a: R, b: R) -> i128 {
    i128::from(a.to_bits64() as i64).wrapping_mul((b.to_bits64() as i64).into())
}

#[inline(always)]
fn saturated<R: Real>(bits: i128) -> R {
    const MOST: i128 = 1 << (RANGE_EXPONENT + FRACTION);
    #[cold]
    fn bound(is_negative: bool) -> i64 {
        (if is_negative { -MOST } else { MOST }) as i64
    }
    let fits = (bits.wrapping_add(MOST) as u128) < 2 * MOST as u128;
    R::from_bits64(if fits { bits as i64 } else { bound(bits < 0) } as u64)
}

/// `Σ aᵢ bᵢ`.
#[cfg_attr(not(microcontroller), inline(always))]
pub fn sum_of_products<R: Real, const N: usize>(a: [R; N], b: [R; N]) -> R {
    if R::IS_FIXED {
        const MOST: i64 = 1 << (RANGE_EXPONENT + 2 * FRACTION - 64);
        let mut sum = 1_i128 << (FRACTION - 1);
        for index in 0..N {
            sum = sum.wrapping_add(product(a[index], b[index]));
        }
        // The high word alone tells whether it fits, and is cheap to clamp without a branch.
        let high = ((sum >> 64) as i64).clamp(-MOST, MOST - 1);
        R::from_bits64((high as u64) << FRACTION | (sum as u64) >> FRACTION)
    } else {
        let mut sum = a[0] * b[0];
        for index in 1..N {
            sum += a[index] * b[index];
        }
        sum
    }
}

#[inline(always)]
pub fn mul<R: Real>(a: R, b: R) -> R {
    sum_of_products([a], [b])
}

/// The nearest value within `limit` of zero. NaN gives `limit`.
#[inline(always)]
pub fn clamp_abs<R: Real>(value: R, limit: R) -> R {
    limit.min(value).max(-limit)
}

/// `value`, held to the bound in every scalar.
#[inline(always)]
pub fn held<R: Real>(value: R) -> R {
    clamp_abs(value, largest())
}

/// The sum, for a total that any number of terms may join.
#[inline(always)]
pub fn add<R: Real>(total: R, term: R) -> R {
    if R::IS_FIXED { held(total + term) } else { total + term }
}

/// `a b 2^power`, held to `limit`, for any factors and any power.
pub fn shifted_product<R: Real>(a: R, b: R, power: i32, limit: R) -> R {
    let product = a.wide_mul(b);
    if product != R::Wide::ZERO && product.exponent() + power > limit.exponent() {
        return if product < R::Wide::ZERO { -limit } else { limit };
    }
    clamp_abs(product.scale_pow2(power).saturating_narrow(), limit)
}

#[inline(always)]
pub fn dot<R: Real>(a: Vec3<R>, b: Vec3<R>) -> R {
    sum_of_products(a.to_array(), b.to_array())
}

#[inline(always)]
pub fn cross<R: Real>(a: Vec3<R>, b: Vec3<R>) -> Vec3<R> {
    Vec3::new(
        sum_of_products([a.y, -a.z], [b.z, b.y]),
        sum_of_products([a.z, -a.x], [b.x, b.z]),
        sum_of_products([a.x, -a.y], [b.y, b.x]),
    )
}

#[inline(always)]
pub fn scaled<R: Real>(vector: Vec3<R>, factor: R) -> Vec3<R> {
    Vec3::new(mul(vector.x, factor), mul(vector.y, factor), mul(vector.z, factor))
}

#[inline(always)]
pub fn component_mul<R: Real>(a: Vec3<R>, b: Vec3<R>) -> Vec3<R> {
    Vec3::new(mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z))
}

/// `Σ weightᵢ vectorᵢ`.
#[inline(always)]
pub fn combine<R: Real>([a, b, c]: [Vec3<R>; 3], weights: Vec3<R>) -> Vec3<R> {
    Vec3::new(
        dot(Vec3::new(a.x, b.x, c.x), weights),
        dot(Vec3::new(a.y, b.y, c.y), weights),
        dot(Vec3::new(a.z, b.z, c.z), weights),
    )
}

/// `Q diag(values) Qᵀ`: the symmetric matrix with these eigenvectors and eigenvalues.
#[inline(always)]
pub fn spectral<R: Real>(axes: &Mat3<R>, values: Vec3<R>) -> Mat3<R> {
    let [x, y, z] = [axes.row(0), axes.row(1), axes.row(2)];
    let [p, q, r] = [component_mul(x, values), component_mul(y, values), component_mul(z, values)];
    let (xy, xz, yz) = (dot(p, y), dot(p, z), dot(q, z));
    Mat3::new(
        Vec3::new(dot(p, x), xy, xz),
        Vec3::new(xy, dot(q, y), yz),
        Vec3::new(xz, yz, dot(r, z)),
    )
}

/// A positive number, ready to divide by.
///
/// In `Fixed` the reciprocal of a large number has few bits, so this keeps that of its mantissa.
#[derive(Clone, Copy, Debug)]
pub struct Divisor<R> {
    reciprocal: R,
    /// In `Fixed`: how many bits to drop from a product with `reciprocal`.
    shift: u8,
}

impl<R: Real> Divisor<R> {
    /// Every quotient is zero.
    pub const INFINITE: Self = Self { reciprocal: R::ZERO, shift: 0 };

    #[inline]
    pub fn new(value: R) -> Self {
        if !R::IS_FIXED {
            return Self { reciprocal: R::ONE / value, shift: 0 };
        }
        let exponent = value.exponent().max(-FRACTION);
        Self { reciprocal: value.scale_pow2(-exponent).recip(), shift: (FRACTION + exponent) as u8 }
    }

    /// `value` over this.
    #[cfg_attr(not(microcontroller), inline(always))]
    pub fn divide(self, value: R) -> R {
        if !R::IS_FIXED {
            return value * self.reciprocal;
        }
        let shift = self.shift % 64;
        saturated((product(value, self.reciprocal) + i128::from((1_u64 << shift) >> 1)) >> shift)
    }
}

/// `part / (part + rest)`, for two numbers that are not negative.
#[inline]
pub fn share<R: Real>(part: R, rest: R) -> R {
    if part > R::ZERO { part / (part + rest) } else { R::ZERO }
}
