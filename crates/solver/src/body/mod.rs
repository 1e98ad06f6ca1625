//! The state of a rigid body, and the ways to change it between steps.

mod basis;
mod forces;
mod integrate;
mod mass;
mod rotation;

use instep_math::{Hashed, Pose, Quat, Real, Vec3, hashed_as, hashed_fields, lit};

use crate::algebra::Spatial;
use crate::derived::Derived;
use crate::error::{Error, each_within, require, up_to, within};
use crate::refinement::Refinement;
use crate::tuning::{
    MAX_ACCELERATION_EXPONENT, MAX_FACTOR, MAX_SPEED, RECYCLE_DISTANCE, RECYCLE_FRACTION,
};

pub(crate) use basis::Basis;
pub use mass::Mass;
pub(crate) use mass::MassRatios;
pub(crate) use rotation::rotation_by;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyKind {
    /// Nothing.
    #[default]
    Static,
    /// Its own velocity, whatever it meets.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

impl Hashed for BodyKind {
    hashed_as!(|kind| *kind as u8);
}

/// The world axes that a body may not move along or turn about. Locks hold exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("LockedAxes"))]
pub struct Locks {
    /// Along x, y and z.
    pub linear: [bool; 3],
    /// About x, y and z.
    pub angular: [bool; 3],
}

impl Locks {
    /// Free in every way.
    pub const NONE: Self = Self { linear: [false; 3], angular: [false; 3] };
    /// Free to move, but not to turn.
    pub const ROTATION: Self = Self { linear: [false; 3], angular: [true; 3] };
    /// In the plane of x and y, as in a side view.
    pub const PLANE_XY: Self = Self { linear: [false, false, true], angular: [true, true, false] };
    /// In the plane of x and z, as in a view from above.
    pub const PLANE_XZ: Self = Self { linear: [false, true, false], angular: [true, false, true] };
    /// In the plane of y and z.
    pub const PLANE_YZ: Self = Self { linear: [true, false, false], angular: [false, true, true] };
    /// Not free at all.
    pub const ALL: Self = Self { linear: [true; 3], angular: [true; 3] };
}

impl Hashed for Locks {
    hashed_as!(|locks| {
        let flags = locks.linear.iter().chain(&locks.angular);
        flags.fold(0_u8, |bits, &locked| bits << 1 | u8::from(locked))
    });
}

/// `vector` without its locked components.
#[inline]
pub fn unlocked<R: Real>(vector: Vec3<R>, [x, y, z]: [bool; 3]) -> Vec3<R> {
    let free = |value, locked| if locked { R::ZERO } else { value };
    Vec3::new(free(vector.x, x), free(vector.y, y), free(vector.z, z))
}

/// A rigid body, seen from its centre of mass and its principal axes.
///
/// Setters take any finite value and hold it to the envelope. [`Body::validate`] finds the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[doc(alias("SolverBody", "RigidBody"))]
pub struct Body<R: Real> {
    kind: BodyKind,
    locks: Locks,
    pose: Pose<R>,
    /// In m/s.
    velocity: Vec3<R>,
    /// In rad/s, about world axes.
    angular_velocity: Vec3<R>,
    mass: Mass<R>,
    /// Linear and angular, in 1/s.
    damping: [R; 2],
    gravity_scale: R,
    /// For the next step only, in m/s².
    acceleration: Vec3<R>,
    /// For the next step only, in rad/s².
    angular_acceleration: Vec3<R>,
    /// Steps for which it has been slow enough to sleep.
    rest_steps: u32,
    /// The rotation when `revision` last changed. Inertia in world axes is taken at this one, so
    /// that rows made from it stay exact for as long as they are recycled.
    #[cfg_attr(feature = "serde", serde(rename = "datum"))]
    reference: Quat<R>,
    /// Changes with anything that a contact's rows depend on.
    revision: u32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) refinement: Refinement,
    /// For how many more steps it may recoil from a blow.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) shaken: u8,
    #[cfg_attr(feature = "serde", serde(skip))]
    basis: Derived<Option<Basis<R>>>,
    /// Its place in the scratch during a step in which it moves. Otherwise 0, which stands still.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) slot: Derived<u32>,
}

impl<R: Real> Hashed for Body<R> {
    hashed_fields!(
        kind, locks, pose, velocity, angular_velocity, mass, damping, gravity_scale, acceleration,
        angular_acceleration, rest_steps, reference, revision, refinement, shaken; skip basis, slot
    );
}

impl<R: Real> Body<R> {
    /// A body at rest. Only a dynamic one uses more of `mass` than its reach.
    pub const fn new(kind: BodyKind, pose: Pose<R>, mass: Mass<R>) -> Self {
        Self {
            kind,
            locks: Locks::NONE,
            pose,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass,
            damping: [R::ZERO; 2],
            gravity_scale: R::ONE,
            acceleration: Vec3::ZERO,
            angular_acceleration: Vec3::ZERO,
            rest_steps: 0,
            reference: pose.rotation,
            revision: 0,
            refinement: Refinement::NONE,
            shaken: 0,
            basis: Derived(None),
            slot: Derived(0),
        }
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// Where its centre of mass is, and how its principal axes lie.
    pub fn pose(&self) -> Pose<R> {
        self.pose
    }

    /// Of the centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3<R> {
        self.velocity
    }

    /// In rad/s, about world axes.
    pub fn angular_velocity(&self) -> Vec3<R> {
        self.angular_velocity
    }

    /// The velocity of the point at `offset` from the centre of mass, in world axes.
    pub fn velocity_at(&self, offset: Vec3<R>) -> Vec3<R> {
        self.velocity + self.angular_velocity.cross(offset)
    }

    /// Its mass and size.
    pub fn mass(&self) -> Mass<R> {
        self.mass
    }

    /// The axes it is locked on.
    pub fn locks(&self) -> Locks {
        self.locks
    }

    /// In 1/s.
    pub fn linear_damping(&self) -> R {
        self.damping[0]
    }

    /// In 1/s.
    pub fn angular_damping(&self) -> R {
        self.damping[1]
    }

    /// The multiple of gravity that it feels.
    pub fn gravity_scale(&self) -> R {
        self.gravity_scale
    }

    /// What has been applied for the next step, without gravity, in m/s².
    pub fn acceleration(&self) -> Vec3<R> {
        self.acceleration
    }

    /// What has been applied for the next step, in rad/s².
    pub fn angular_acceleration(&self) -> Vec3<R> {
        self.angular_acceleration
    }

    /// Steps for which it has been slow enough to sleep.
    pub fn rest_steps(&self) -> u32 {
        self.rest_steps
    }

    /// How many times its island doubled [`Settings::substeps`](crate::Settings::substeps) in its
    /// last step.
    pub fn refinement(&self) -> u32 {
        self.refinement.used.into()
    }

    /// Whether its island needed more than [`Settings::max_substeps`](crate::Settings::max_substeps)
    /// in its last step, and so gave way.
    pub fn is_softened(&self) -> bool {
        self.refinement.is_softened
    }

    /// Changes what moves it. A static body stops.
    pub fn set_kind(&mut self, kind: BodyKind) {
        self.kind = kind;
        self.revise();
        self.constrain();
    }

    /// Moves it at once. `pose.rotation` must be of unit length.
    pub fn set_pose(&mut self, pose: Pose<R>) {
        self.pose = pose;
        self.revise();
    }

    /// Changes its mass or size, keeping its velocities.
    pub fn set_mass(&mut self, mass: Mass<R>) {
        self.mass = mass;
        self.revise();
        self.constrain();
    }

    /// Locks axes, and stops any motion on them.
    pub fn set_locks(&mut self, locks: Locks) {
        self.locks = locks;
        self.revise();
        self.constrain();
    }

    /// Sets the velocity, held to the locks and to 1,000 m/s.
    pub fn set_velocity(&mut self, velocity: Vec3<R>) {
        self.velocity = velocity;
        self.constrain();
    }

    /// Sets the spin, held to the locks and to 1,000 m/s at the body's reach.
    pub fn set_angular_velocity(&mut self, angular_velocity: Vec3<R>) {
        self.angular_velocity = angular_velocity;
        self.constrain();
    }

    /// Sets the rates at which velocity and spin decay, from 0 to 10,000 per second.
    pub fn set_damping(&mut self, linear: R, angular: R) {
        self.damping = [linear, angular];
    }

    /// Sets the multiple of gravity that it feels, up to ±10,000.
    pub fn set_gravity_scale(&mut self, scale: R) {
        self.gravity_scale = scale;
    }

    /// Restarts its rest timer.
    pub fn wake(&mut self) {
        self.rest_steps = 0;
    }

    /// Stops it, as it falls asleep, and forgets what was applied for the next step.
    pub fn stop(&mut self) {
        (self.velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        (self.acceleration, self.angular_acceleration) = (Vec3::ZERO, Vec3::ZERO);
    }

    /// Checks everything that a step relies on. Call it on a body from a file or a network.
    ///
    /// # Errors
    /// Names the first value that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.mass.validate(self.kind)?;
        let placed = each_within(self.pose.position, lit!(1e8));
        require(placed, "position", "at most 100,000 km along each axis")?;
        let unit = |rotation: Quat<R>| {
            rotation.to_array().iter().all(|&part| within(part, R::TWO)) && rotation.is_normalized()
        };
        require(unit(self.pose.rotation) && unit(self.reference), "rotation", "of unit length")?;
        let speed = R::of(MAX_SPEED) + R::ONE;
        require(each_within(self.velocity, speed), "velocity", "at most 1,000 m/s")?;
        let spin_fits = each_within(self.angular_velocity, speed / self.mass.extent());
        require(spin_fits, "angular_velocity", "at most 1,000 m/s at the body's surface")?;
        let damping_fits = self.damping.iter().all(|&rate| up_to(rate, MAX_FACTOR));
        require(damping_fits, "damping", "from 0 to 10,000 per second")?;
        let scale_fits = within(self.gravity_scale, R::of(MAX_FACTOR));
        require(scale_fits, "gravity_scale", "from -10,000 to 10,000")?;
        let Refinement { used, wanted, .. } = self.refinement;
        require(used.max(wanted) < 8, "a body's refinement", "one that a step can produce")?;
        let most = R::ONE.scale_pow2(MAX_ACCELERATION_EXPONENT);
        let accelerations = [self.acceleration, self.angular_acceleration];
        require(
            accelerations.iter().all(|&value| each_within(value, most)),
            "acceleration",
            "under 2.7e8",
        )
    }

    pub(crate) fn spatial_velocity(&self) -> Spatial<R> {
        Spatial { linear: self.velocity, angular: self.angular_velocity }
    }

    /// The velocity that it began the step under way with, which is zero if it stands still.
    pub(crate) fn velocity_in_step(&self) -> Spatial<R> {
        if self.slot.0 == 0 { Spatial::ZERO } else { self.spatial_velocity() }
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    /// How far its surface may move before its contacts are made afresh, in m.
    pub(crate) fn tolerance(&self) -> R {
        match self.kind {
            BodyKind::Static => R::of(RECYCLE_DISTANCE),
            _ => (self.mass.extent() * R::of(RECYCLE_FRACTION)).min(R::of(RECYCLE_DISTANCE)),
        }
    }

    /// That of its contacts with another body.
    #[doc(hidden)]
    #[inline]
    pub fn tolerance_with(&self, other: &Self) -> R {
        self.tolerance().min(other.tolerance())
    }

    fn revise(&mut self) {
        self.reference = self.pose.rotation;
        self.revision = self.revision.wrapping_add(1);
        self.basis.0 = None;
    }

    /// Holds the velocities to the kind, the locks and the speed limit.
    fn constrain(&mut self) {
        if self.kind == BodyKind::Static {
            return self.stop();
        }
        Spatial { linear: self.velocity, angular: self.angular_velocity } =
            self.allowed(self.spatial_velocity());
    }

    /// The nearest velocity that the locks and the speed limit allow.
    #[inline]
    pub(crate) fn allowed(&self, velocity: Spatial<R>) -> Spatial<R> {
        let (limit, extent) = (R::of(MAX_SPEED), self.mass.extent());
        let Spatial { mut linear, mut angular } = velocity;
        if self.locks != Locks::NONE {
            (linear, angular) =
                (unlocked(linear, self.locks.linear), unlocked(angular, self.locks.angular));
        }
        // Components under 512 make a length under 1,000, so most bodies need no square.
        if linear.exponent() >= 9 {
            linear = limited(linear, limit);
        }
        if angular.exponent() + extent.exponent() >= 8 {
            angular = limited(angular, limit / extent);
        }
        Spatial { linear, angular }
    }
}

#[cold]
fn limited<R: Real>(vector: Vec3<R>, limit: R) -> Vec3<R> {
    forces::below(vector, MAX_ACCELERATION_EXPONENT).clamp_length_max(limit)
}
