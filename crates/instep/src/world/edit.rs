//! The methods that change a world. Each one either succeeds or leaves the world as it was.

use instep_math::{Aabb, Pose, Vec3};
use instep_solver::{BodyKind, Locks, Scalar, Settings};

use super::World;
use crate::base::error::Error;
use crate::base::id::{BodyId, ColliderId, JointId};
use crate::base::storage::Storage;
use crate::definitions::blast::Blast;
use crate::definitions::body::Body;
use crate::definitions::collider::Collider;
use crate::definitions::joint::Joint;
use crate::definitions::mass::Mass;
use crate::edit::Change;
use crate::edit::bodies::{BodyEdit, Push};

/// Writes a method for each `fn name(arguments) => Change::Variant(value);` that changes one body.
macro_rules! body_changes {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) => $variant:ident($change:expr);)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, body: BodyId $(, $argument: $type)*) -> Result<(), Error> {
            self.apply(&Change::$variant(body, $change))
        }
    )*};
}

/// # Adding and removing
///
/// These refuse a stale id, a full buffer, an invalid shape, and any number outside the envelope.
impl<R: Scalar, S: Storage> World<R, S> {
    /// Adds a body.
    pub fn add(&mut self, body: Body<R>) -> Result<BodyId, Error> {
        self.add_with(body, &[])
    }

    /// Adds a body with more colliders after its own, all at once.
    pub fn add_with(&mut self, body: Body<R>, colliders: &[Collider<R>]) -> Result<BodyId, Error> {
        let id = self.state.objects.bodies.vacancy(body.index)?;
        #[allow(clippy::useless_conversion, reason = "it converts only with `alloc`")]
        self.apply(&Change::AddBody(body, colliders.into())).map(|()| id)
    }

    /// Removes a body with its colliders, joints and exclusions, and wakes what rested on it.
    /// The next step reports that its contacts ended.
    pub fn remove(&mut self, body: BodyId) -> Result<(), Error> {
        self.apply(&Change::RemoveBody(body))
    }

    /// Adds a collider to a body, and works out the body's mass again.
    pub fn add_collider(
        &mut self,
        body: BodyId,
        collider: impl Into<Collider<R>>,
    ) -> Result<ColliderId, Error> {
        let ordinal = self.state.objects.bodies.get(body).ok_or(Error::NoBody(body))?.next_ordinal;
        self.apply(&Change::AddCollider(body, collider.into())).map(|()| body.collider(ordinal))
    }

    /// Changes anything about a collider: its shape, its material, whether it is enabled.
    pub fn update_collider(
        &mut self,
        id: ColliderId,
        update: impl FnOnce(&mut Collider<R>),
    ) -> Result<(), Error> {
        let mut collider = self.collider(id)?.clone();
        update(&mut collider);
        self.apply(&Change::SetCollider(id, collider))
    }

    /// Removes a collider. A dynamic body must be left with some mass.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<(), Error> {
        self.apply(&Change::RemoveCollider(id))
    }

    /// Adds a joint. A zero axis, reversed limits and the same body twice are refused. So is a
    /// coupling whose leader is missing, or is not a hinge, a slider or a distance joint.
    pub fn add_joint(&mut self, joint: Joint<R>) -> Result<JointId, Error> {
        let id = self.state.objects.joints.vacancy(joint.index)?;
        self.apply(&Change::AddJoint(joint)).map(|()| id)
    }

    /// Changes anything about a joint but its index and its bodies. A controller may call this in
    /// every step: the joint keeps its impulses, and its count of turns unless it is given an
    /// [`angle`](Joint::angle).
    pub fn update_joint(
        &mut self,
        id: JointId,
        update: impl FnOnce(&mut Joint<R>),
    ) -> Result<(), Error> {
        let mut joint = self.joint(id)?.definition();
        update(&mut joint);
        self.apply(&Change::SetJoint(id, joint))
    }

    /// Removes a joint. Those that were coupled to it lose their couplings.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.apply(&Change::RemoveJoint(id))
    }

    /// Stops two bodies from colliding with, or sensing, each other; or lets them again.
    pub fn set_excluded(&mut self, bodies: [BodyId; 2], excluded: bool) -> Result<(), Error> {
        self.apply(&Change::SetExcluded(bodies, excluded))
    }

    /// Changes gravity, the rate or any other setting. A change of gravity wakes every body.
    // A change is as large as a joint, which should not lie on a caller's stack for longer.
    #[inline(never)]
    pub fn update_settings(&mut self, update: impl FnOnce(&mut Settings<R>)) -> Result<(), Error> {
        let mut settings = self.settings();
        update(&mut settings);
        self.apply(&Change::SetSettings(settings))
    }

    /// Sets the box that bodies are disabled for leaving. By default it is the whole envelope.
    pub fn set_bounds(&mut self, bounds: Aabb<R>) -> Result<(), Error> {
        self.apply(&Change::SetBounds(bounds))
    }
}

/// # Changing a body
///
/// These refuse a stale id and any number outside the envelope. All but `set_tag` wake the body.
impl<R: Scalar, S: Storage> World<R, S> {
    body_changes! {
        /// Puts a body somewhere at once, meeting nothing on the way.
        fn set_pose(pose: Pose<R>) => EditBody(BodyEdit::Pose(pose));
        /// Has the next step carry a kinematic body to `target`, pushing what is in the way, and
        /// leave it at rest there.
        fn move_to(target: Pose<R>) => EditBody(BodyEdit::Target(target));
        /// Sets the velocity of the centre of mass, in m/s.
        fn set_velocity(velocity: Vec3<R>) => EditBody(BodyEdit::Velocity(velocity));
        /// Sets the spin about world axes, in rad/s.
        fn set_angular_velocity(spin: Vec3<R>) => EditBody(BodyEdit::AngularVelocity(spin));
        /// Changes what moves a body.
        fn set_kind(kind: BodyKind) => EditBody(BodyEdit::Kind(kind));
        /// Sets [`Body::mass`].
        fn set_mass(mass: Mass<R>) => EditBody(BodyEdit::Mass(mass));
        /// Sets the rates at which velocity and spin decay, per second.
        fn set_damping(linear: R, angular: R) => EditBody(BodyEdit::Damping(linear, angular));
        /// Sets [`Body::gravity_scale`].
        fn set_gravity_scale(scale: R) => EditBody(BodyEdit::GravityScale(scale));
        /// Sets [`Body::locks`], and stops any motion on the locked axes.
        fn set_locks(locks: Locks) => EditBody(BodyEdit::Locks(locks));
        /// Sets [`Body::ccd`].
        fn set_ccd(ccd: bool) => EditBody(BodyEdit::Ccd(ccd));
        /// Sets [`Body::drops_through`]. A body that has begun to pass a platform goes on through.
        fn set_drops_through(drops: bool) => EditBody(BodyEdit::DropsThrough(drops));
        /// Sets [`Body::never_sleep`], and wakes the body.
        fn set_never_sleep(never: bool) => EditBody(BodyEdit::NeverSleep(never));
        /// Sets [`Body::enabled`]. A body keeps its velocity while it is disabled.
        fn set_enabled(enabled: bool) => EditBody(BodyEdit::Enabled(enabled));
        /// Sets [`Body::tag`].
        fn set_tag(tag: u64) => EditBody(BodyEdit::Tag(tag));
        /// Wakes a body and its island.
        fn wake() => EditBody(BodyEdit::Wake);
    }
}

/// # Pushing a body
///
/// Vectors are in world axes and points are in the world. A push wakes an enabled dynamic body,
/// and does nothing to any other. A body that is pushed past the speed limit is held to it.
///
/// The forces on a heavy body may not fit `Fixed`, so each has a form with the mass divided out.
impl<R: Scalar, S: Storage> World<R, S> {
    body_changes! {
        /// Pushes the centre of mass through the next step, in newtons.
        fn apply_force(force: Vec3<R>) => Push(Push::Force(force));
        /// Pushes a point through the next step, in newtons.
        fn apply_force_at(force: Vec3<R>, point: Vec3<R>) => Push(Push::ForceAt(force, point));
        /// Twists a body through the next step, in newton metres.
        fn apply_torque(torque: Vec3<R>) => Push(Push::Torque(torque));
        /// Strikes the centre of mass, in newton seconds.
        fn apply_impulse(impulse: Vec3<R>) => Push(Push::Impulse(impulse));
        /// Strikes a point, in newton seconds.
        fn apply_impulse_at(impulse: Vec3<R>, point: Vec3<R>) => Push(Push::ImpulseAt(impulse, point));
        /// Twists a body at once, in newton metre seconds.
        fn apply_angular_impulse(impulse: Vec3<R>) => Push(Push::AngularImpulse(impulse));
        /// Accelerates a body through the next step, in m/s².
        fn apply_acceleration(acceleration: Vec3<R>) => Push(Push::Acceleration(acceleration));
        /// Spins a body up through the next step, in rad/s².
        fn apply_angular_acceleration(acceleration: Vec3<R>) => Push(Push::AngularAcceleration(acceleration));
        /// Adds to the velocity at once, in m/s.
        fn add_velocity(change: Vec3<R>) => Push(Push::Velocity(change));
        /// Adds to the spin at once, in rad/s.
        fn add_angular_velocity(change: Vec3<R>) => Push(Push::AngularVelocity(change));
    }

    /// Strikes each dynamic body and character within a blast's radius once, at its nearest solid point and
    /// away from the centre. A body that the centre is inside is struck at its centre of mass.
    /// Nothing gives cover.
    #[doc(alias("explode", "apply_radial_impulse"))]
    pub fn apply_blast(&mut self, blast: Blast<R>) -> Result<(), Error> {
        self.apply(&Change::Blast(blast))
    }
}
