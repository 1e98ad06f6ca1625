//! Where a shape is at each time.

use instep_math::{Pose, Quat, Real, Vec3};

/// A steady motion: a pivot goes in a straight line while the shape spins about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("Sweep"))]
pub struct Motion<R> {
    pub(crate) start: Pose<R>,
    pub(crate) velocity: Vec3<R>,
    /// The unit axis of the spin, in the world.
    pub(crate) axis: Vec3<R>,
    /// Radians per unit of time, never negative.
    pub(crate) rate: R,
    /// From the shape's origin to the pivot at time zero, in the world's axes.
    pub(crate) arm: Vec3<R>,
}

impl<R: Real> Motion<R> {
    /// No motion.
    pub const fn still(pose: Pose<R>) -> Self {
        Self::linear(pose, Vec3::ZERO)
    }

    /// Motion in a straight line from `start`, without turning.
    pub const fn linear(start: Pose<R>, velocity: Vec3<R>) -> Self {
        Self { start, velocity, axis: Vec3::X, rate: R::ZERO, arm: Vec3::ZERO }
    }

    /// This motion with a spin, given in the world's axes. It turns about `pivot`, a point in the
    /// shape's own frame such as its centre of mass, to which the velocity then belongs.
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn spinning(self, angular_velocity: Vec3<R>, pivot: Vec3<R>) -> Self {
        match (angular_velocity != Vec3::ZERO)
            .then(|| angular_velocity.try_normalize_and_length())
            .flatten()
        {
            Some((axis, rate)) => Self { axis, rate, arm: self.start.rotation * pivot, ..self },
            // Zero, or not finite, which a sweep will find here and refuse.
            None => Self { axis: angular_velocity, rate: R::ZERO, arm: Vec3::ZERO, ..self },
        }
    }

    /// The motion that goes from `start` to `end` in one unit of time, by the shortest turn.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn between(start: &Pose<R>, end: &Pose<R>, pivot: Vec3<R>) -> Self {
        let velocity = end.position - start.position;
        if start.rotation == end.rotation {
            return Self::linear(*start, velocity);
        }
        let (axis, rate) = (end.rotation * start.rotation.conjugate()).to_axis_angle();
        let arm = start.rotation * pivot;
        Self { start: *start, velocity: velocity + (end.rotation * pivot - arm), axis, rate, arm }
    }

    /// The pose at time zero.
    pub const fn start(&self) -> Pose<R> {
        self.start
    }

    /// The pose at a time.
    pub fn at(&self, time: R) -> Pose<R> {
        let position = self.start.position + self.velocity * time;
        if !self.spins() || time == R::ZERO {
            return Pose::new(position, self.start.rotation);
        }
        let turn = Quat::from_axis_angle(self.axis, self.rate.saturating_mul(time));
        Pose::new(position + (self.arm - turn * self.arm), turn * self.start.rotation)
    }

    /// What is left of one unit of time after `time`, stretched to one unit again.
    #[doc(hidden)]
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn after(&self, time: R) -> Self {
        let (Pose { position, rotation }, left) = (self.at(time), R::ONE - time);
        let start = Pose::new(position, rotation.renormalize());
        let arm = self.pivot() + self.velocity * time - position;
        Self { start, velocity: self.velocity * left, axis: self.axis, rate: self.rate * left, arm }
    }

    /// The motion of something fixed to this shape at a pose in its frame.
    #[must_use]
    pub fn carrying(&self, child: &Pose<R>) -> Self {
        self.moving(&(self.start * *child))
    }

    /// The motion of something fixed to this shape that starts at a pose in the world.
    #[must_use]
    pub fn moving(&self, start: &Pose<R>) -> Self {
        let offset = start.position - self.start.position;
        let mut moved = *self;
        moved.start = *start;
        if self.spins() {
            moved.arm -= offset;
        }
        moved
    }

    #[inline]
    pub(crate) fn spins(&self) -> bool {
        self.rate > R::ZERO
    }

    /// The pivot at time zero.
    #[inline]
    pub(crate) fn pivot(&self) -> Vec3<R> {
        self.start.position + self.arm
    }

    /// This motion, seen by someone who starts at the origin of `other` and keeps its velocity.
    /// Working so makes a sweep in fixed point the same wherever in the world it happens.
    #[inline]
    pub(crate) fn beside(&self, other: &Self) -> Self {
        let start = Pose::new(self.start.position - other.start.position, self.start.rotation);
        Self { start, velocity: self.velocity - other.velocity, ..*self }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        // A sum is finite unless a term is not, or is far out of range.
        let Pose { position, rotation } = self.start;
        let sum = || position + rotation.xyz() + self.velocity + self.axis + self.arm;
        R::IS_FIXED || (sum().element_sum() + rotation.w).is_finite()
    }
}
