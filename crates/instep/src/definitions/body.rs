//! What a body is made from.

use instep_math::{Pose, Quat, Real, Vec3};
use instep_solver::{BodyKind, Locks};

use crate::base::macros::builders;
use crate::definitions::collider::Collider;
use crate::definitions::mass::Mass;

/// Describes a body for [`World::add`](crate::World::add).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[non_exhaustive]
pub struct Body<R: Real> {
    /// The index of its id, up to [`MAX_INDEX`](crate::MAX_INDEX). By default, the lowest free one.
    pub index: Option<u32>,
    /// What moves it.
    pub kind: BodyKind,
    /// Its first collider. [`World::add_with`](crate::World::add_with) takes more.
    pub collider: Option<Collider<R>>,
    /// Of its origin, which need not be its centre of mass.
    pub pose: Pose<R>,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3<R>,
    /// About world axes, in rad/s.
    pub angular_velocity: Vec3<R>,
    /// Where its mass comes from while it is dynamic.
    pub mass: Mass<R>,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: R,
    /// The rate at which its spin decays, per second.
    pub angular_damping: R,
    /// The multiple of gravity that it feels.
    pub gravity_scale: R,
    /// The world axes that it may not move along or turn about.
    pub locks: Locks,
    /// Whether it is swept as closely as a bullet needs. Without this, it may sink into another
    /// dynamic body by half of both inner radii before they meet, and a limb as far as its centre.
    pub ccd: bool,
    /// Whether one-way platforms let it fall through.
    pub drops_through: bool,
    /// A disabled body stands still, meets nothing, and its joints do nothing.
    pub enabled: bool,
    /// For the caller's own use. Saved, but not hashed.
    pub tag: u64,
    /// Whether it stays awake however still it is, and keeps its island awake.
    #[cfg_attr(feature = "serde", serde(default))]
    #[doc(alias("allow_sleep", "can_sleep"))]
    pub never_sleep: bool,
}

impl<R: Real> Body<R> {
    /// A body at rest at the origin, without colliders.
    pub const fn new(kind: BodyKind) -> Self {
        Self {
            index: None,
            kind,
            collider: None,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass: Mass::FromColliders,
            linear_damping: R::ZERO,
            angular_damping: R::ZERO,
            gravity_scale: R::ONE,
            locks: Locks::NONE,
            ccd: false,
            drops_through: false,
            enabled: true,
            tag: 0,
            never_sleep: false,
        }
    }

    /// A body that gravity, forces and contacts move. It takes a shape, a geometry or a collider.
    pub fn dynamic(collider: impl Into<Collider<R>>) -> Self {
        Self { collider: Some(collider.into()), ..Self::new(BodyKind::Dynamic) }
    }

    /// A body that moves only as it is told to, and pushes dynamic bodies aside.
    pub fn kinematic(collider: impl Into<Collider<R>>) -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::dynamic(collider) }
    }

    /// A static body.
    pub fn stationary(collider: impl Into<Collider<R>>) -> Self {
        Self { kind: BodyKind::Static, ..Self::dynamic(collider) }
    }

    builders! {
        /// Sets the position of its origin.
        fn at(position: Vec3<R>) => pose.position;
        /// Sets its rotation.
        fn rotated(rotation: Quat<R>) => pose.rotation;
        /// Sets its whole [`pose`](Self::pose).
        fn with_pose(pose: Pose<R>) => pose;
        /// Chooses its [`index`](Self::index).
        fn with_index(index: u32) => index;
        /// Sets its [`velocity`](Self::velocity).
        fn with_velocity(velocity: Vec3<R>) => velocity;
        /// Sets its [`angular_velocity`](Self::angular_velocity).
        fn with_angular_velocity(angular_velocity: Vec3<R>) => angular_velocity;
        /// Sets its [`gravity_scale`](Self::gravity_scale).
        fn with_gravity_scale(scale: R) => gravity_scale;
        /// Sets its [`locks`](Self::locks).
        fn with_locks(locks: Locks) => locks;
        /// Sets [`ccd`](Self::ccd).
        fn with_ccd(ccd: bool) => ccd;
        /// Sets [`never_sleep`](Self::never_sleep).
        fn with_never_sleep(never_sleep: bool) => never_sleep;
        /// Sets its [`tag`](Self::tag).
        fn with_tag(tag: u64) => tag;
    }

    /// Spreads this many kilograms evenly through its colliders.
    #[must_use]
    pub fn with_mass(self, mass: R) -> Self {
        Self { mass: Mass::Total(mass), ..self }
    }

    /// Sets the rates at which its velocity and its spin decay, per second.
    #[must_use]
    pub fn with_damping(self, linear: R, angular: R) -> Self {
        Self { linear_damping: linear, angular_damping: angular, ..self }
    }
}
