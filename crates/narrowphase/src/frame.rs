//! A pose with its rotation as a matrix, which is cheaper to apply many times.

use instep_math::{Mat3, Pose, Real, Vec3};

/// Where an inner frame lies in an outer one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<R> {
    pub(crate) axes: Mat3<R>,
    pub(crate) origin: Vec3<R>,
}

impl<R: Real> Frame<R> {
    pub(crate) const IDENTITY: Self = Self { axes: Mat3::IDENTITY, origin: Vec3::ZERO };

    #[inline]
    pub(crate) fn new(pose: &Pose<R>) -> Self {
        Self { axes: Mat3::from_quat(pose.rotation), origin: pose.position }
    }

    #[inline]
    pub(crate) fn inverse(&self) -> Self {
        Self { axes: self.axes.transpose(), origin: -self.vector_in(self.origin) }
    }

    #[inline]
    pub(crate) fn point_out(&self, point: Vec3<R>) -> Vec3<R> {
        self.vector_out(point) + self.origin
    }

    #[inline]
    pub(crate) fn vector_out(&self, vector: Vec3<R>) -> Vec3<R> {
        self.axes.mul_vec3(vector)
    }

    #[inline]
    pub(crate) fn point_in(&self, point: Vec3<R>) -> Vec3<R> {
        self.vector_in(point - self.origin)
    }

    #[inline]
    pub(crate) fn vector_in(&self, vector: Vec3<R>) -> Vec3<R> {
        self.axes.transpose_mul_vec3(vector)
    }
}
