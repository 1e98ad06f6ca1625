//! The constant description of a robot.

use instep_math::{Pose, Real, Vec3};

use crate::Inertia;
use crate::error::{is_pose_within, within};
use crate::sparse::{compose, rotate, turn};
use crate::tolerance::{MAX_LENGTH, MAX_MULTIPLIER, MAX_VALUE};

/// How a link moves on its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// It turns about the axis, between limits.
    Revolute,
    /// It turns about the axis without end.
    Continuous,
    /// It slides along the axis.
    Prismatic,
}

/// What a joint can do. The scalar's `MIN` and `MAX` mean no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Limits<R> {
    /// The least value, in radians or metres.
    pub lower: R,
    /// The greatest value.
    pub upper: R,
    /// The greatest speed either way, per second.
    pub speed: R,
    /// The greatest torque or force either way, in newton metres or newtons.
    pub effort: R,
}

impl<R: Real> Limits<R> {
    pub(crate) const NONE: Self =
        Self { lower: R::MIN, upper: R::MAX, speed: R::MAX, effort: R::MAX };

    /// The nearest value in range.
    pub fn clamp(&self, value: R) -> R {
        value.clamp(self.lower, self.upper)
    }

    pub(crate) fn contains(&self, value: R) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// The middle of the range, or the value nearest zero if it lacks an end.
    pub fn middle(&self) -> R {
        if self.lower == R::MIN || self.upper == R::MAX {
            return self.clamp(R::ZERO);
        }
        self.clamp(self.lower.scale_pow2(-1) + self.upper.scale_pow2(-1))
    }
}

/// Ties a joint to another: its value is `multiplier * leader + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Mimic<R> {
    /// Index of the link whose joint leads. That joint may itself be a mimic.
    pub leader: usize,
    /// The gear ratio.
    pub multiplier: R,
    /// The value when the leader is at zero.
    pub offset: R,
}

/// A rigid part of a robot, with the joint that attaches it to its parent.
///
/// Frames are those of URDF: at a joint value of zero, the link's frame is at `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link<R> {
    /// Index of an earlier link, or `None` for the robot's base.
    pub parent: Option<usize>,
    /// Where the joint is, in the parent's frame.
    pub origin: Pose<R>,
    /// How the joint moves.
    pub kind: JointKind,
    /// The joint's unit axis, in this link's frame.
    pub axis: Vec3<R>,
    /// What the joint can do.
    pub limits: Limits<R>,
    /// The joint that this one follows, if any.
    pub mimic: Option<Mimic<R>>,
    /// The link's mass, in its own frame.
    pub inertia: Inertia<R>,
}

impl<R: Real> Link<R> {
    const fn new(kind: JointKind, axis: Vec3<R>, lower: R, upper: R) -> Self {
        Self {
            parent: None,
            origin: Pose::IDENTITY,
            kind,
            axis,
            limits: Limits { lower, upper, ..Limits::NONE },
            mimic: None,
            inertia: Inertia::ZERO,
        }
    }

    /// A link that does not move on its parent.
    pub const fn fixed() -> Self {
        Self::new(JointKind::Fixed, Vec3::Z, R::ZERO, R::ZERO)
    }

    /// A link that turns about a unit axis, between two angles.
    pub const fn revolute(axis: Vec3<R>, lower: R, upper: R) -> Self {
        Self::new(JointKind::Revolute, axis, lower, upper)
    }

    /// A link that turns about a unit axis without end.
    pub const fn continuous(axis: Vec3<R>) -> Self {
        Self::new(JointKind::Continuous, axis, R::MIN, R::MAX)
    }

    /// A link that slides along a unit axis, between two distances.
    pub const fn prismatic(axis: Vec3<R>, lower: R, upper: R) -> Self {
        Self::new(JointKind::Prismatic, axis, lower, upper)
    }

    /// Attaches the link to an earlier one rather than to the base.
    #[must_use]
    pub const fn child_of(mut self, parent: usize) -> Self {
        self.parent = Some(parent);
        self
    }

    /// Places the joint in the parent's frame.
    #[must_use]
    pub const fn at(mut self, origin: Pose<R>) -> Self {
        self.origin = origin;
        self
    }

    /// Limits the joint's speed.
    #[must_use]
    pub const fn with_max_speed(mut self, speed: R) -> Self {
        self.limits.speed = speed;
        self
    }

    /// Limits the joint's torque or force.
    #[must_use]
    pub const fn with_max_effort(mut self, effort: R) -> Self {
        self.limits.effort = effort;
        self
    }

    /// Makes the joint follow that of another link, as `multiplier * leader + offset`.
    #[must_use]
    pub const fn mimicking(mut self, leader: usize, multiplier: R, offset: R) -> Self {
        self.mimic = Some(Mimic { leader, multiplier, offset });
        self
    }

    /// Gives the link mass.
    #[must_use]
    pub const fn with_inertia(mut self, inertia: Inertia<R>) -> Self {
        self.inertia = inertia;
        self
    }

    /// Whether the joint moves on its own, and so has an entry in slices of joint values.
    pub fn is_independent(&self) -> bool {
        self.kind != JointKind::Fixed && self.mimic.is_none()
    }

    /// The link's pose in its parent's frame at a joint value.
    #[doc(hidden)]
    pub fn local_pose(&self, value: R) -> Pose<R> {
        let Pose { position, rotation } = self.origin;
        match self.kind {
            JointKind::Fixed => self.origin,
            JointKind::Prismatic => {
                Pose::new(position + rotate(rotation, self.axis) * value, rotation)
            }
            JointKind::Revolute | JointKind::Continuous => {
                Pose::new(position, compose(rotation, turn(self.axis, value)))
            }
        }
    }

    /// The first rule that this link would break at an index in a list.
    pub(crate) fn broken_rule(&self, index: usize) -> Option<&'static str> {
        let Limits { lower, upper, speed, effort } = self.limits;
        let travel = if self.kind == JointKind::Prismatic { MAX_LENGTH } else { MAX_VALUE };
        let is_mimic_valid = |mimic: Mimic<R>| {
            within(&[mimic.multiplier], MAX_MULTIPLIER) && within(&[mimic.offset], MAX_LENGTH)
        };
        let rules = [
            (self.parent.is_none_or(|parent| parent < index), "its parent must come before it"),
            (
                is_pose_within(&self.origin, MAX_LENGTH),
                "its origin must be within 250 m, with a unit rotation",
            ),
            (self.axis.is_normalized(), "its axis must be of unit length"),
            (
                lower <= upper && within(&[self.limits.clamp(R::ZERO)], travel),
                "its limits must be in order, and allow a value within 250 m or 1e6 rad",
            ),
            (speed > R::ZERO && effort > R::ZERO, "its speed and effort limits must be positive"),
            (
                self.mimic.is_none_or(is_mimic_valid),
                "its mimic multiplier must be within 1,000, and the offset within 250",
            ),
            (self.inertia.is_valid(), Inertia::<R>::RULE),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}
