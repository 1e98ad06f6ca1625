//! Rotations as unit quaternions.

use core::fmt;
use core::ops::{Mul, MulAssign, Neg};

use crate::q32::sum::sum_of_products;
use crate::vector::write_list;
use crate::{Hashed, Mat3, Real, Vec3, Wide, hashed_fields, lit};

/// A rotation, as a quaternion that methods take to be of unit length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Quat<R> {
    /// The axis's first component, times the sine of half the angle.
    pub x: R,
    /// The axis's second component, likewise.
    pub y: R,
    /// The axis's third component, likewise.
    pub z: R,
    /// The cosine of half the angle.
    pub w: R,
}

impl<R: Copy> Quat<R> {
    /// A quaternion of these components, not normalised.
    #[inline(always)]
    pub const fn new(x: R, y: R, z: R, w: R) -> Self {
        Self { x, y, z, w }
    }

    /// The same as [`new`](Self::new), under glam's name.
    #[inline(always)]
    pub const fn from_xyzw(x: R, y: R, z: R, w: R) -> Self {
        Self { x, y, z, w }
    }

    /// A quaternion of `[x, y, z, w]`, not normalised.
    #[inline(always)]
    pub const fn from_array([x, y, z, w]: [R; 4]) -> Self {
        Self { x, y, z, w }
    }

    /// A quaternion of a vector and a scalar part, not normalised.
    #[inline(always)]
    pub const fn from_parts(vector: Vec3<R>, w: R) -> Self {
        Self::new(vector.x, vector.y, vector.z, w)
    }

    /// `[x, y, z, w]`.
    #[inline(always)]
    pub const fn to_array(self) -> [R; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// The vector part.
    #[inline(always)]
    pub const fn xyz(self) -> Vec3<R> {
        Vec3::new(self.x, self.y, self.z)
    }

    /// Applies a function to each component.
    #[inline(always)]
    pub fn map<T>(self, mut function: impl FnMut(R) -> T) -> Quat<T> {
        Quat { x: function(self.x), y: function(self.y), z: function(self.z), w: function(self.w) }
    }
}

impl<R: Real> Quat<R> {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(R::ZERO, R::ZERO, R::ZERO, R::ONE);

    /// The nearest quaternion to `[x, y, z, w]`, not normalised. `None` if a component is NaN or
    /// out of range.
    pub fn from_f64([x, y, z, w]: [f64; 4]) -> Option<Self> {
        Some(Self::from_parts(Vec3::from_f64([x, y, z])?, R::from_f64(w)?))
    }

    /// `[x, y, z, w]` as `f64`.
    pub fn to_f64(self) -> [f64; 4] {
        self.map(R::to_f64).to_array()
    }

    /// `[x, y, z, w]` as `f32`, for drawing.
    pub fn to_f32(self) -> [f32; 4] {
        self.map(R::to_f32).to_array()
    }

    /// A right-handed turn about a unit axis, in radians.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn from_axis_angle(axis: Vec3<R>, angle: R) -> Self {
        let (sine, cosine) = angle.scale_pow2(-1).sin_cos();
        Self::from_parts(axis * sine, cosine)
    }

    /// A turn about X, in radians.
    pub fn from_rotation_x(angle: R) -> Self {
        Self::from_axis_angle(Vec3::X, angle)
    }

    /// A turn about Y, in radians.
    pub fn from_rotation_y(angle: R) -> Self {
        Self::from_axis_angle(Vec3::Y, angle)
    }

    /// A turn about Z, in radians.
    pub fn from_rotation_z(angle: R) -> Self {
        Self::from_axis_angle(Vec3::Z, angle)
    }

    /// A turn about a vector, by its length in radians.
    pub fn from_scaled_axis(turn: Vec3<R>) -> Self {
        match turn.try_normalize_and_length() {
            Some((axis, angle)) => Self::from_axis_angle(axis, angle),
            None => Self::IDENTITY,
        }
    }

    /// The unit axis and the angle, from 0 to π. No rotation gives X and 0.
    #[cfg_attr(microcontroller, inline(never))]
    pub fn to_axis_angle(self) -> (Vec3<R>, R) {
        let shortest = if self.w < R::ZERO { -self } else { self };
        match shortest.xyz().try_normalize_and_length() {
            Some((axis, sine)) => (axis, sine.atan2(shortest.w).scale_pow2(1)),
            None => (Vec3::X, R::ZERO),
        }
    }

    /// The axis times the angle, which is at most π.
    #[cfg_attr(microcontroller, inline(never))]
    pub fn to_scaled_axis(self) -> Vec3<R> {
        let sine = self.xyz().length();
        let angle = sine.atan2(self.w.abs()).scale_pow2(1);
        self.xyz() * angle.saturating_div(sine).copysign(self.w)
    }

    /// The shortest rotation that takes one unit vector to another.
    pub fn from_rotation_arc(from: Vec3<R>, to: Vec3<R>) -> Self {
        // The sum and difference are twice the cosine and sine of half the angle, and stay
        // accurate where the vectors are nearly opposite.
        let (sum, difference) = (from + to, to - from);
        let axis = from.try_unit_cross(sum).unwrap_or_else(|| from.any_orthonormal_vector());
        Self::from_parts(axis * difference.length(), sum.length()).normalize()
    }

    /// The rotation that a rotation matrix performs.
    pub fn from_mat3(matrix: &Mat3<R>) -> Self {
        let Mat3 { x_axis: a, y_axis: b, z_axis: c } = *matrix;
        // Each row is the quaternion times one of its components: take a large one.
        let scaled = match (c.z < R::ZERO, a.x > b.y, a.x < -b.y) {
            (true, true, _) => [R::ONE + a.x - b.y - c.z, a.y + b.x, c.x + a.z, b.z - c.y],
            (true, false, _) => [a.y + b.x, R::ONE - a.x + b.y - c.z, b.z + c.y, c.x - a.z],
            (false, _, true) => [c.x + a.z, b.z + c.y, R::ONE - a.x - b.y + c.z, a.y - b.x],
            (false, _, false) => [b.z - c.y, c.x - a.z, a.y - b.x, R::ONE + a.x + b.y + c.z],
        };
        Self::from_array(scaled).normalize()
    }

    /// Whether no component is NaN or infinite.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn is_finite(self) -> bool {
        self.xyz().is_finite() && self.w.is_finite()
    }

    #[cfg_attr(not(microcontroller), inline)]
    fn dot_wide(self, other: Self) -> R::Wide {
        self.xyz().dot_wide(other.xyz()) + self.w.wide_mul(other.w)
    }

    #[cfg_attr(not(microcontroller), inline)]
    fn largest_magnitude(self) -> R {
        self.xyz().abs().max_element().max(self.w.abs())
    }

    /// The dot product: the cosine of half the angle between two rotations.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn dot(self, other: Self) -> R {
        self.dot_wide(other).narrow()
    }

    /// The squared length.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn length_squared(self) -> R {
        self.dot(self)
    }

    /// The length.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn length(self) -> R {
        self.dot_wide(self).sqrt()
    }

    /// Whether the squared length is within 2e-4 of 1.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn is_normalized(self) -> bool {
        self.largest_magnitude() < R::TWO && (self.length_squared() - R::ONE).abs() <= lit!(2e-4)
    }

    /// The unit quaternion along this one, at any size. `None` if it is zero or not finite.
    #[cfg_attr(microcontroller, inline(never))]
    pub fn try_normalize(self) -> Option<Self> {
        let largest = self.largest_magnitude();
        if largest == R::ZERO || !self.is_finite() {
            return None;
        }
        let scaled = self.map(|value| value.scale_pow2(-1 - largest.exponent()));
        let scale = scaled.dot_wide(scaled).inv_sqrt();
        Some(scaled.map(|value| value * scale))
    }

    /// The unit quaternion along this one, or the identity if there is none.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn normalize(self) -> Self {
        self.try_normalize().unwrap_or(Self::IDENTITY)
    }

    /// Removes drift without a root: an error `e` in length becomes `1.5 e^2`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn renormalize(self) -> Self {
        let scale = R::ONE + (R::ONE - self.length_squared()).scale_pow2(-1);
        self.map(|value| value * scale)
    }

    /// The quaternion with its vector part negated.
    #[cfg_attr(microcontroller, inline(never))]
    #[cfg_attr(not(microcontroller), inline)]
    pub fn conjugate(self) -> Self {
        Self::from_parts(-self.xyz(), self.w)
    }

    /// The opposite rotation.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn inverse(self) -> Self {
        self.conjugate()
    }

    /// `self.inverse() * other`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn inv_mul(self, other: Self) -> Self {
        self.conjugate() * other
    }

    /// The rotation by `other`, then by this. The same as `self * other`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn mul_quat(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        let scaled = a.zip_map(b, |a, b| a.wide_mul(other.w) + b.wide_mul(self.w));
        let vector = scaled.zip_map(a.cross_wide(b), |a, b| (a + b).narrow());
        Self::from_parts(vector, (self.w.wide_mul(other.w) - a.dot_wide(b)).narrow())
    }

    /// Rotates a vector. The same as `self * vector`.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn mul_vec3(self, vector: Vec3<R>) -> Vec3<R> {
        let half = self.xyz().cross(vector);
        let twice = half + half;
        let Self { x, y, z, w } = self;
        let turn = Vec3::new(
            turn_along(y, twice.z, z, twice.y, twice.x, w),
            turn_along(z, twice.x, x, twice.z, twice.y, w),
            turn_along(x, twice.y, y, twice.x, twice.z, w),
        );
        vector + turn
    }

    /// Rotates a vector the opposite way.
    #[cfg_attr(not(microcontroller), inline)]
    pub fn inverse_mul_vec3(self, vector: Vec3<R>) -> Vec3<R> {
        self.conjugate().mul_vec3(vector)
    }

    /// The angle of the rotation from this one to another, from 0 to π.
    pub fn angle_between(self, other: Self) -> R {
        let between = self.inv_mul(other);
        between.xyz().length().atan2(between.w.abs()).scale_pow2(1)
    }

    /// Blends toward `other` the short way round. Cheaper than [`slerp`](Self::slerp), but not at
    /// constant speed.
    pub fn nlerp(self, other: Self, t: R) -> Self {
        let end = if self.dot(other) < R::ZERO { -other } else { other };
        Self::from_parts(self.xyz().lerp(end.xyz(), t), self.w.lerp(end.w, t)).normalize()
    }

    /// Turns toward `other` the short way round, at constant speed.
    pub fn slerp(self, other: Self, t: R) -> Self {
        let (axis, angle) = self.inv_mul(other).to_axis_angle();
        self * Self::from_axis_angle(axis, angle * t)
    }
}

/// A component of `q × t + t w`.
#[cfg_attr(not(microcontroller), inline(always))]
fn turn_along<R: Real>(a: R, b: R, c: R, d: R, t: R, w: R) -> R {
    sum_of_products!([a, b] - [c, d] + [t, w])
}

impl<R: Real> Default for Quat<R> {
    #[cfg_attr(not(microcontroller), inline)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` rotates by `b`, then by `a`.
impl<R: Real> Mul for Quat<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn mul(self, other: Self) -> Self {
        self.mul_quat(other)
    }
}

impl<R: Real> MulAssign for Quat<R> {
    #[cfg_attr(not(microcontroller), inline)]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl<R: Real> Mul<Vec3<R>> for Quat<R> {
    type Output = Vec3<R>;
    #[cfg_attr(not(microcontroller), inline)]
    fn mul(self, vector: Vec3<R>) -> Vec3<R> {
        self.mul_vec3(vector)
    }
}

/// The same rotation, with every component negated.
impl<R: Real> Neg for Quat<R> {
    type Output = Self;
    #[cfg_attr(not(microcontroller), inline)]
    fn neg(self) -> Self {
        self.map(R::neg)
    }
}

impl<R: Real> fmt::Display for Quat<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(&self.to_array(), formatter)
    }
}

impl<R: Hashed> Hashed for Quat<R> {
    hashed_fields!(x, y, z, w);
}
