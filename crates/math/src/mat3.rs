//! 3x3 matrices.

use core::ops::{Add, AddAssign, Mul, Neg, Sub};

use crate::q32::sum::{difference_of_two as difference, sum_of_two as sum};
use crate::{Hashed, Quat, Real, Vec3, Wide, hashed_fields};

/// Jacobi's method converges quadratically: `f64` needs five sweeps at most.
const JACOBI_SWEEPS: usize = 8;

/// A 3x3 matrix, stored by columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Mat3<R> {
    /// The first column: where X goes.
    pub x_axis: Vec3<R>,
    /// The second column: where Y goes.
    pub y_axis: Vec3<R>,
    /// The third column: where Z goes.
    pub z_axis: Vec3<R>,
}

impl<R: Real> Mat3<R> {
    /// All zeros.
    pub const ZERO: Self = Self::from_diagonal(Vec3::ZERO);
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self::from_diagonal(Vec3::ONE);

    /// A matrix of these columns.
    #[inline(always)]
    pub const fn from_cols(x_axis: Vec3<R>, y_axis: Vec3<R>, z_axis: Vec3<R>) -> Self {
        Self { x_axis, y_axis, z_axis }
    }

    /// The same as [`from_cols`](Self::from_cols).
    #[inline(always)]
    pub const fn new(x_axis: Vec3<R>, y_axis: Vec3<R>, z_axis: Vec3<R>) -> Self {
        Self { x_axis, y_axis, z_axis }
    }

    /// The matrix that scales each axis.
    #[cfg_attr(not(microcontroller), inline)]
    pub const fn from_diagonal(diagonal: Vec3<R>) -> Self {
        Self::new(
            Vec3::new(diagonal.x, R::ZERO, R::ZERO),
            Vec3::new(R::ZERO, diagonal.y, R::ZERO),
            Vec3::new(R::ZERO, R::ZERO, diagonal.z),
        )
    }

    /// The matrix of a rotation.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_quat(rotation: Quat<R>) -> Self {
        let Quat { x, y, z, w } = rotation;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Self::new(
            Vec3::new(R::ONE - sum(y, y2, z, z2), sum(x, y2, w, z2), difference(x, z2, w, y2)),
            Vec3::new(difference(x, y2, w, z2), R::ONE - sum(x, x2, z, z2), sum(y, z2, w, x2)),
            Vec3::new(sum(x, z2, w, y2), difference(y, z2, w, x2), R::ONE - sum(x, x2, y, y2)),
        )
    }

    /// The outer product: the matrix that takes `v` to `a * b.dot(v)`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_outer_product(a: Vec3<R>, b: Vec3<R>) -> Self {
        Self::new(a * b.x, a * b.y, a * b.z)
    }

    /// The matrix that takes `v` to `a.cross(v)`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_cross(a: Vec3<R>) -> Self {
        Self::new(
            Vec3::new(R::ZERO, a.z, -a.y),
            Vec3::new(-a.z, R::ZERO, a.x),
            Vec3::new(a.y, -a.x, R::ZERO),
        )
    }

    /// The columns in order.
    #[cfg_attr(not(microcontroller), inline)]
    pub const fn to_cols(&self) -> [Vec3<R>; 3] {
        [self.x_axis, self.y_axis, self.z_axis]
    }

    /// Column 0, 1 or 2. Larger numbers mean 2.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn col(&self, index: usize) -> Vec3<R> {
        match index {
            0 => self.x_axis,
            1 => self.y_axis,
            _ => self.z_axis,
        }
    }

    /// Row 0, 1 or 2. Larger numbers mean 2.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn row(&self, index: usize) -> Vec3<R> {
        Vec3::new(self.x_axis.get(index), self.y_axis.get(index), self.z_axis.get(index))
    }

    /// The entries on the diagonal.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn diagonal(&self) -> Vec3<R> {
        Vec3::new(self.x_axis.x, self.y_axis.y, self.z_axis.z)
    }

    /// Applies a function to each column.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn map_cols(&self, mut function: impl FnMut(Vec3<R>) -> Vec3<R>) -> Self {
        Self::new(function(self.x_axis), function(self.y_axis), function(self.z_axis))
    }

    /// Whether no entry is NaN or infinite.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn is_finite(&self) -> bool {
        self.x_axis.is_finite() && self.y_axis.is_finite() && self.z_axis.is_finite()
    }

    /// The magnitude of each entry.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn abs(&self) -> Self {
        self.map_cols(Vec3::abs)
    }

    /// The [exponent](Real::exponent) of the entry of largest magnitude.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn exponent(&self) -> i32 {
        self.x_axis.abs().max(self.y_axis.abs()).max(self.z_axis.abs()).max_element().exponent()
    }

    /// This matrix times `2^power`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn scale_pow2(&self, power: i32) -> Self {
        self.map_cols(|column| column.scale_pow2(power))
    }

    /// This matrix times a scalar.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn mul_scalar(&self, factor: R) -> Self {
        self.map_cols(|column| column * factor)
    }

    /// Rows for columns. For a rotation, the inverse.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn transpose(&self) -> Self {
        Self::new(self.row(0), self.row(1), self.row(2))
    }

    /// `self * vector`, each component rounded once.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn mul_vec3(&self, vector: Vec3<R>) -> Vec3<R> {
        Vec3::new(self.row(0).dot(vector), self.row(1).dot(vector), self.row(2).dot(vector))
    }

    /// `self.transpose() * vector`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn transpose_mul_vec3(&self, vector: Vec3<R>) -> Vec3<R> {
        Vec3::new(self.x_axis.dot(vector), self.y_axis.dot(vector), self.z_axis.dot(vector))
    }

    /// `self.transpose() * other`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn transpose_mul(&self, other: &Self) -> Self {
        other.map_cols(|column| self.transpose_mul_vec3(column))
    }

    /// The determinant. It grows as the cube of the entries, so in `Fixed` it overflows early.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn determinant(&self) -> R {
        self.x_axis.dot(self.y_axis.cross(self.z_axis))
    }

    /// The inverse, at any scale. `None` if the matrix is singular to within rounding, or the
    /// inverse is out of range.
    pub fn try_inverse(&self) -> Option<Self> {
        // Each column is brought to about unit size, and its row of the inverse scaled to match.
        let powers = Vec3::from_array(self.to_cols()).map(|column| -1 - column.exponent());
        let a = self.x_axis.scale_pow2(powers.x);
        let b = self.y_axis.scale_pow2(powers.y);
        let c = self.z_axis.scale_pow2(powers.z);
        let minors = b.cross_wide(c);
        let determinant = minors.x.times(a.x) + minors.y.times(a.y) + minors.z.times(a.z);
        if !self.is_finite() || determinant.abs() <= R::EPSILON.scale_pow2(2).widen() {
            return None;
        }
        let row = |minors: Vec3<R::Wide>, power: i32| {
            let row = minors.map(|minor| minor.scale_pow2(power).ratio(determinant));
            (row.abs().max_element() < R::MAX).then_some(row)
        };
        let rows = Self::new(
            row(minors, powers.x)?,
            row(c.cross_wide(a), powers.y)?,
            row(a.cross_wide(b), powers.z)?,
        );
        Some(rows.transpose())
    }

    /// The eigenvalues of a symmetric matrix, and the rotation whose axes are the eigenvectors:
    /// `self = rotation * diagonal(values) * rotation.inverse()`.
    ///
    /// The values are not sorted, so a diagonal matrix gives its diagonal and the identity.
    pub fn symmetric_eigen(&self) -> (Vec3<R>, Quat<R>) {
        let power = self.exponent();
        let scaled = self.scale_pow2(-power);
        let (mut rotation, mut current) = (Quat::IDENTITY, scaled);
        for _ in 0..JACOBI_SWEEPS {
            let before = rotation;
            for (axis, p, q) in [(Vec3::Z, 0, 1), (Vec3::X, 1, 2), (Vec3::Y, 2, 0)] {
                let coupling = current.col(p).get(q);
                if coupling.abs() <= R::EPSILON.scale_pow2(3) {
                    continue;
                }
                let gap = current.col(p).get(p) - current.col(q).get(q);
                let twice_angle = (coupling.scale_pow2(1) * gap.signum()).atan2(gap.abs());
                let turn = Quat::from_axis_angle(axis, twice_angle.scale_pow2(-1));
                rotation = (rotation * turn).renormalize();
                // Starting again from the original keeps rounding from piling up.
                let axes = Self::from_quat(rotation);
                current = axes.transpose_mul(&(scaled * axes));
            }
            if rotation == before {
                break;
            }
        }
        if rotation == Quat::IDENTITY {
            return (self.diagonal(), rotation);
        }
        (current.diagonal().scale_pow2(power), rotation)
    }
}

impl<R: Real> Default for Mat3<R> {
    #[cfg_attr(not(microcontroller), inline)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<R: Real> Mul<Vec3<R>> for Mat3<R> {
    type Output = Vec3<R>;
    #[cfg_attr(not(microcontroller), inline)]
    fn mul(self, vector: Vec3<R>) -> Vec3<R> {
        self.mul_vec3(vector)
    }
}

impl<R: Real> Mul for Mat3<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn mul(self, other: Self) -> Self {
        other.map_cols(|column| self.mul_vec3(column))
    }
}

impl<R: Real> Add for Mat3<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn add(self, other: Self) -> Self {
        Self::new(
            self.x_axis + other.x_axis,
            self.y_axis + other.y_axis,
            self.z_axis + other.z_axis,
        )
    }
}

impl<R: Real> AddAssign for Mat3<R> {
    #[cfg_attr(not(microcontroller), inline)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<R: Real> Sub for Mat3<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<R: Real> Neg for Mat3<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn neg(self) -> Self {
        self.map_cols(Vec3::neg)
    }
}

impl<R: Hashed> Hashed for Mat3<R> {
    hashed_fields!(x_axis, y_axis, z_axis);
}
