//! The state of a joint between two bodies.

mod def;
mod freedom;
pub(crate) mod geometry;
pub(crate) mod law;

use instep_math::{Hashed, Real, Vec3, hashed_fields, lit};

use crate::algebra::Spatial;
use crate::algebra::bounded::{clamp_abs, largest, mul};
use crate::body::Body;
use crate::derived::Derived;
use crate::error::{Error, require, within};
use crate::tuning::ERROR_REDUCTION;

pub use def::{Coupling, JointDef, JointKind};
pub use freedom::{Freedom, Motor, Pd, Spring, Target};
use geometry::{Anchors, Attitude, Axis, Chart, TWIST};

/// A joint, and what the last step found for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct Joint<R: Real> {
    bodies: [u32; 2],
    def: JointDef<R>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) memory: Memory<R>,
    /// The twist after the last step, with whole turns, in rad.
    pub(crate) twist: R,
    /// On the second body, in N.
    force: Vec3<R>,
    /// On the second body about its anchor, in N·m.
    torque: Vec3<R>,
    is_broken: bool,
    /// Its place in the scratch, if that place says so too.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) node: Derived<u32>,
}

/// What a joint carries from one step to the next. None of it depends on the length of a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub(crate) struct Memory<R: Real> {
    /// How fast each axis would lose its rate if the bodies coasted, in m/s² or rad/s².
    pub(crate) curvatures: [R; 6],
    /// The code of each axis's [regime](law::Regime), which is the next step's first guess.
    pub(crate) regimes: [u8; 6],
    /// If it closes a loop, the warm start of each axis, in N or N·m.
    pub(crate) loads: [R; 6],
    /// Likewise that of its coupling.
    pub(crate) coupling_load: R,
    /// The mean effort of the motor on its main axis, in N or N·m.
    pub(crate) effort: R,
    /// What the main axis's rate lost in the second half of the last substep.
    pub(crate) lag: R,
}

impl<R: Real> Hashed for Memory<R> {
    hashed_fields!(curvatures, regimes, loads, coupling_load, effort, lag);
}

impl<R: Real> Hashed for Joint<R> {
    hashed_fields!(bodies, def, memory, twist, force, torque, is_broken; skip node);
}

/// The rate at which to correct an error, given the rate that would remove it in one substep.
#[inline]
pub(crate) fn correction<R: Real>(rate: R, fastest: R) -> R {
    clamp_abs(mul(rate, R::of(ERROR_REDUCTION)), fastest)
}

impl<R: Real> Joint<R> {
    /// Gives its bodies other indices, and its leader another place in the pool.
    #[doc(hidden)]
    pub fn renumber(&mut self, index: &dyn Fn(u32) -> u32, place: &dyn Fn(u32) -> u32) {
        self.bodies = self.bodies.map(index);
        self.def.coupling =
            self.def.coupling.map(|coupling| coupling.led_by(place(coupling.leader)));
    }

    /// A joint between the bodies at two indices.
    ///
    /// # Errors
    /// If the indices are the same, or [`JointDef::validate`] fails.
    pub fn new(first: u32, second: u32, def: JointDef<R>) -> Result<Self, Error> {
        let joint = Self {
            bodies: [first, second],
            def,
            memory: Memory::default(),
            twist: R::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            is_broken: false,
            node: Derived(0),
        };
        joint.validate().map(|()| joint)
    }

    /// The indices of its bodies.
    pub fn bodies(&self) -> [u32; 2] {
        self.bodies
    }

    /// What it was asked to do.
    pub fn def(&self) -> &JointDef<R> {
        &self.def
    }

    /// Changes its motors, limits, frames or anything else, keeping its count of turns. While the
    /// kind stays the same it also keeps its warm start, so a controller may call this every step.
    ///
    /// # Errors
    /// If [`JointDef::validate`] fails.
    pub fn set_def(&mut self, def: JointDef<R>) -> Result<(), Error> {
        def.validate()?;
        if core::mem::discriminant(&def.kind) != core::mem::discriminant(&self.def.kind) {
            self.memory = Memory::default();
        }
        self.def = def;
        Ok(())
    }

    /// A slider's travel or a distance joint's length, in m. For every other kind, the twist about
    /// the axis, in rad; a hinge's counts whole turns, as does any twist that something acts on.
    pub fn position(&self, first: &Body<R>, second: &Body<R>) -> R {
        let poses = [first.pose(), second.pose()];
        let attitude = || Attitude::new(&self.def, poses.map(|pose| pose.rotation));
        match self.def.kind {
            JointKind::Slider(_) => attitude().axes.x_axis.dot(Anchors::at(&self.def, poses).gap),
            JointKind::Distance(_) => Anchors::at(&self.def, poses).gap.length(),
            _ => Chart::of(&self.def.kind).twist(&attitude(), self.twist),
        }
    }

    /// Its positions on the six axes of [`JointKind::General`], whatever its kind.
    pub fn positions(&self, first: &Body<R>, second: &Body<R>) -> [R; 6] {
        let poses = [first.pose(), second.pose()];
        let attitude = Attitude::new(&self.def, poses.map(|pose| pose.rotation));
        let Vec3 { x, y, z } = attitude.axes.transpose_mul_vec3(Anchors::at(&self.def, poses).gap);
        let twist = Chart::of(&self.def.kind).twist(&attitude, self.twist);
        let [_, swing_y, swing_z] = attitude.swings();
        [x, y, z, twist, swing_y.position, swing_z.position]
    }

    /// The rate of its [`position`](Self::position), in m/s or rad/s.
    #[doc(alias("velocity"))]
    pub fn speed(&self, first: &Body<R>, second: &Body<R>) -> R {
        let (chart, axis) = (Chart::of(&self.def.kind), self.def.kind.main_axis());
        let poses = [first.pose(), second.pose()];
        let (anchors, rotations) = (Anchors::at(&self.def, poses), poses.map(|pose| pose.rotation));
        let attitude = Attitude::new(&self.def, rotations);
        let [Axis { direction, .. }, ..] = match axis {
            TWIST => chart.angular_axes(&attitude),
            _ => chart.linear_axes(anchors.gap, || rotations[0] * self.def.frames[0].rotation),
        };
        let [a, b] = anchors.arms_to(1);
        let relative =
            second.spatial_velocity().velocity_at(b) - first.spatial_velocity().velocity_at(a);
        if relative == Spatial::ZERO {
            R::ZERO
        } else {
            relative.along(axis, direction) + self.memory.lag
        }
    }

    /// The mean force or torque of the motor on its [`position`](Self::position) in the last step.
    pub fn effort(&self) -> R {
        self.memory.effort
    }

    /// The twist that the last step left, in rad. It tells the whole turns, which the bodies' poses
    /// cannot.
    #[doc(hidden)]
    pub fn wound_twist(&self) -> R {
        self.twist
    }

    /// The same joint, with as many whole turns as bring its twist nearest to `twist`.
    ///
    /// # Errors
    /// If no step could have reached that twist.
    #[doc(hidden)]
    pub fn wound_to(self, twist: R) -> Result<Self, Error> {
        let joint = Self { twist, ..self };
        joint.validate().map(|()| joint)
    }

    /// The mean force that it put on the second body in the last step, in N and world axes. Each
    /// component saturates.
    pub fn force(&self) -> Vec3<R> {
        self.force
    }

    /// Likewise the torque about the second body's anchor, in N·m.
    pub fn torque(&self) -> Vec3<R> {
        self.torque
    }

    /// Whether a step has found more force or torque than it can bear. It does nothing from then on.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// Checks everything that a step relies on. Call it on a joint from a file or a network.
    ///
    /// # Errors
    /// Names the first value that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        if self.bodies[0] == self.bodies[1] {
            return Err(Error::SameBody);
        }
        self.def.validate()?;
        let Memory { curvatures, loads, coupling_load, effort, lag, .. } = self.memory;
        let possible = curvatures.iter().chain([&lag]).all(|&value| within(value, largest()))
            && loads.iter().chain([&coupling_load, &effort]).all(|&load| within(load, R::MAX))
            && within(self.twist, lit!(1.1e9))
            && self.force.is_finite()
            && self.torque.is_finite();
        require(possible, "a joint's state", "one that a step can produce")
    }

    /// Records a step's mean force and torque, and breaks if they are too much.
    pub(crate) fn record_reaction(&mut self, reaction: Spatial<R>) {
        (self.force, self.torque) = (reaction.linear, reaction.angular);
        self.is_broken = !self.bears(reaction);
    }

    /// Whether it is strong enough for this force and torque.
    pub(crate) fn bears(&self, Spatial { linear, angular }: Spatial<R>) -> bool {
        let exceeds = |load: Vec3<R>, strength| strength < R::MAX && load.length() > strength;
        !exceeds(linear, self.def.break_force) && !exceeds(angular, self.def.break_torque)
    }

    pub(crate) fn is_breakable(&self) -> bool {
        self.def.break_force.min(self.def.break_torque) < R::MAX
    }
}
