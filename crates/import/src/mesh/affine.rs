//! The transforms of a scene's nodes, which may stretch, shear and mirror as a pose cannot.

use std::ops::Mul;

use instep_math::{Mat3, Quat, Real, Vec3};

/// Takes `x` to `linear x + translation`.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    linear: Mat3<f64>,
    translation: Vec3<f64>,
}

impl Default for Affine {
    fn default() -> Self {
        Mat3::IDENTITY.into()
    }
}

impl From<Mat3<f64>> for Affine {
    fn from(linear: Mat3<f64>) -> Self {
        Self { linear, translation: Vec3::ZERO }
    }
}

impl Affine {
    /// From the entry of a 4 by 4 matrix at each row and column. The last row is not asked for.
    pub(super) fn from_matrix(entry: impl Fn(usize, usize) -> f64) -> Self {
        let column = |column| Vec3::from_array([0, 1, 2].map(|row| entry(row, column)));
        Self { linear: Mat3::from_cols(column(0), column(1), column(2)), translation: column(3) }
    }

    pub(super) fn from_translation(offset: [f64; 3]) -> Self {
        Self { translation: Vec3::from_array(offset), ..Self::default() }
    }

    pub(super) fn from_scale(factors: [f64; 3]) -> Self {
        Mat3::from_diagonal(Vec3::from_array(factors)).into()
    }

    /// `None` if the quaternion has no length. Files round theirs, so it is normalised.
    pub(super) fn from_quaternion(xyzw: [f64; 4]) -> Option<Self> {
        Some(Mat3::from_quat(Quat::from_array(xyzw).try_normalize()?).into())
    }

    /// By Rodrigues' formula, `R = cos I + sin [k]x + (1 - cos) k k^T`. Exporters write an axis of
    /// no length where they mean no rotation.
    pub(super) fn from_axis_degrees(axis: [f64; 3], degrees: f64) -> Self {
        let Some(axis) = Vec3::from_array(axis).try_normalize() else { return Self::default() };
        let (sin, cos) = sin_cos_degrees(degrees);
        let linear = Mat3::IDENTITY.mul_scalar(cos)
            + Mat3::from_cross(axis).mul_scalar(sin)
            + Mat3::from_outer_product(axis, axis).mul_scalar(1.0 - cos);
        linear.into()
    }

    /// The frame at `eye` whose -Z points at `target`, with Y towards `up`.
    pub(super) fn looking_at(eye: [f64; 3], target: [f64; 3], up: [f64; 3]) -> Self {
        let [eye, target, up] = [eye, target, up].map(Vec3::from_array);
        let z = (eye - target).normalize_or_zero();
        let x = up.cross(z).normalize_or_zero();
        Self { linear: Mat3::from_cols(x, z.cross(x), z), translation: eye }
    }

    pub(super) fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        (self.linear.mul_vec3(Vec3::from_array(point)) + self.translation).to_array()
    }

    /// Whether it turns a solid inside out.
    pub(super) fn is_mirror(&self) -> bool {
        self.linear.determinant() < 0.0
    }
}

impl Mul for Affine {
    type Output = Self;

    /// Applies `inner` first.
    fn mul(self, inner: Self) -> Self {
        let translation = Vec3::from_array(self.apply(inner.translation.to_array()));
        Self { linear: self.linear * inner.linear, translation }
    }
}

/// Exact at right angles, so that a box that is turned by one keeps its faces flat.
fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0) as i64;
    // The method of `f64` by this name is the host's, whose last bit differs between machines.
    let (sin, cos) = Real::sin_cos((degrees - 90.0 * quarters as f64).to_radians());
    match quarters.rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}
