//! Reading one body or joint.

use core::fmt;

use instep_math::{Pose, Quat, Vec3};
use instep_shapes::MassProperties;
use instep_solver::{self as solver, BodyKind, Locks, Scalar};

use crate::id::{BodyId, JointId};
use crate::joint::{Joint, Mount};
use crate::state::{BodyRecord, JointRecord};

/// A body in a world, from [`World::body`](crate::World::body).
#[derive(Clone, Copy)]
pub struct BodyRef<'a, R: Scalar> {
    pub(crate) id: BodyId,
    pub(crate) record: &'a BodyRecord<R>,
    pub(crate) motion: &'a solver::Body<R>,
}

/// Writes a method for each `fn name() -> Type = expression;`, in which `$this` is `self`.
macro_rules! readers {
    ($this:ident; $($(#[$doc:meta])* fn $name:ident() -> $type:ty = $value:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $type {
            let $this = self;
            $value
        }
    )*};
}

impl<R: Scalar> BodyRef<'_, R> {
    readers! { body;
        /// Its id.
        fn id() -> BodyId = body.id;
        /// What moves it.
        fn kind() -> BodyKind = body.record.kind;
        /// Of its origin.
        fn pose() -> Pose<R> = body.record.pose;
        /// Of its origin.
        fn position() -> Vec3<R> = body.record.pose.position;
        /// How it is turned.
        fn rotation() -> Quat<R> = body.record.pose.rotation;
        /// In the world. For a body that is not dynamic, its origin, unless its mass is explicit.
        fn centre_of_mass() -> Vec3<R> = body.motion.pose().position;
        /// Of its centre of mass, in m/s.
        fn velocity() -> Vec3<R> = body.motion.velocity();
        /// About world axes, in rad/s.
        fn angular_velocity() -> Vec3<R> = body.motion.angular_velocity();
        /// Per second.
        fn linear_damping() -> R = body.motion.linear_damping();
        /// Per second.
        fn angular_damping() -> R = body.motion.angular_damping();
        /// The multiple of gravity that it feels.
        fn gravity_scale() -> R = body.motion.gravity_scale();
        /// The world axes that it may not move along or turn about.
        fn locks() -> Locks = body.motion.locks();
        /// Whether it is also swept against dynamic bodies.
        fn ccd() -> bool = body.record.ccd;
        /// Whether one-way platforms let it fall through.
        fn drops_through() -> bool = body.record.drops_through;
        /// Whether it takes part in the simulation.
        fn is_enabled() -> bool = body.record.enabled;
        /// Whether it has come to rest, and costs nothing until something wakes it.
        fn is_asleep() -> bool = body.record.asleep;
        /// The caller's own.
        fn tag() -> u64 = body.record.tag;
    }

    /// Its mass, centre and inertia in its own frame, if it is dynamic.
    pub fn mass(&self) -> Option<MassProperties<R>> {
        (self.kind() == BodyKind::Dynamic).then(|| self.record.inertia(self.motion))
    }

    /// The velocity of the point of the body that is at `point` in the world, in m/s.
    pub fn velocity_at(&self, point: Vec3<R>) -> Vec3<R> {
        self.motion.velocity_at(point - self.centre_of_mass())
    }

    /// For drawing between steps: its pose before the last step at 0, and its pose now at 1.
    pub fn interpolated_pose(&self, fraction: R) -> Pose<R> {
        self.record.previous.lerp(&self.record.pose, fraction)
    }
}

impl<R: Scalar> fmt::Debug for BodyRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("BodyRef");
        fields
            .field("id", &self.id)
            .field("pose", &self.pose())
            .field("velocity", &self.velocity());
        fields.field("angular_velocity", &self.angular_velocity()).finish_non_exhaustive()
    }
}

/// A joint in a world, from [`World::joint`](crate::World::joint).
#[derive(Clone, Copy)]
pub struct JointRef<'a, R: Scalar> {
    pub(crate) id: JointId,
    pub(crate) record: &'a JointRecord<R>,
    pub(crate) constraint: &'a solver::Joint<R>,
    pub(crate) motions: [&'a solver::Body<R>; 2],
}

impl<R: Scalar> JointRef<'_, R> {
    readers! { joint;
        /// Its id.
        fn id() -> JointId = joint.id;
        /// Its two bodies.
        fn bodies() -> [BodyId; 2] = joint.record.bodies;
        /// A slider's travel or a distance joint's length, in metres. For every other kind, the
        /// twist about its axis in radians, with whole turns.
        fn position() -> R = joint.constraint.position(joint.motions[0], joint.motions[1]);
        /// Its position on each of the six axes of a general joint, whatever its kind.
        fn positions() -> [R; 6] = joint.constraint.positions(joint.motions[0], joint.motions[1]);
        /// On the second body in the last step, in newtons and world axes. Saturates.
        fn force() -> Vec3<R> = joint.constraint.force();
        /// Likewise about the second body's anchor, in newton metres.
        fn torque() -> Vec3<R> = joint.constraint.torque();
        /// Its frame on each body, in the world.
        fn frames() -> [Pose<R>; 2] = [0, 1].map(|end| joint.motions[end].pose() * joint.constraint.def().frames[end]);
        /// The caller's own.
        fn tag() -> u64 = joint.record.tag;
    }

    /// What it is now, with its frames on the bodies.
    pub fn definition(&self) -> Joint<R> {
        let (JointRecord { bodies, frames, collide, tag, .. }, def) =
            (*self.record, self.constraint.def());
        let (break_force, break_torque) = (def.break_force, def.break_torque);
        let (index, mount) = (Some(self.id.index()), Mount::Local(frames));
        Joint { index, bodies, kind: def.kind, mount, break_force, break_torque, collide, tag }
    }
}

impl<R: Scalar> fmt::Debug for JointRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("JointRef").field(&self.id).field(&self.definition()).finish()
    }
}
