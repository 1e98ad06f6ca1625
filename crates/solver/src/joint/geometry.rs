//! Measures how a joint's two frames lie against each other.

use instep_math::{Quat, Real, Vec2, Vec3};

use super::JointDef;
use crate::body::Body;

/// A joint's frames in world axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frames<R> {
    pub(super) rotations: [Quat<R>; 2],
    /// From each centre of mass to its anchor, in m.
    pub(super) arms: [Vec3<R>; 2],
    /// From the first anchor to the second, in m.
    pub(super) gap: Vec3<R>,
}

/// The rotation that takes the first frame's x axis to the second's by the shortest way.
#[derive(Clone, Copy)]
pub(super) struct Swing<R> {
    /// Its unit axis, along y and z of the first frame.
    pub(super) axis: Vec2<R>,
    /// From 0 to π.
    pub(super) angle: R,
}

impl<R: Real> Swing<R> {
    pub(super) fn scaled_axis(&self) -> Vec2<R> {
        self.axis * self.angle
    }
}

impl<R: Real> Frames<R> {
    pub(super) fn new(def: &JointDef<R>, bodies: [&Body<R>; 2]) -> Self {
        let ([a, b], [on_a, on_b]) = (bodies.map(Body::pose), def.frames);
        let arms = [a.rotation * on_a.position, b.rotation * on_b.position];
        Self {
            rotations: [a.rotation * on_a.rotation, b.rotation * on_b.rotation],
            arms,
            gap: (b.position - a.position) + (arms[1] - arms[0]),
        }
    }

    /// The gap along the first frame's axes.
    pub(super) fn travel(&self) -> Vec3<R> {
        self.rotations[0].inverse_mul_vec3(self.gap)
    }

    fn relative(&self) -> Quat<R> {
        self.rotations[0].inv_mul(self.rotations[1])
    }

    /// The twist about x, with as many whole turns as bring it nearest to `expected`.
    pub(super) fn twist(&self, expected: R) -> R {
        let relative = self.relative();
        let angle = relative.x.atan2(relative.w) * R::TWO;
        angle + ((expected - angle) / R::TAU).round() * R::TAU
    }

    pub(super) fn swing(&self) -> Swing<R> {
        let Quat { x, y, z, w } = self.relative();
        let (sine, cosine) = (Vec2::new(y, z).length(), Vec2::new(x, w).length());
        let axis = Vec2::new(w * y - x * z, w * z + x * y).normalize_or(Vec2::X);
        Swing { axis, angle: sine.atan2(cosine) * R::TWO }
    }
}
