//! Reading one body or joint.

use core::fmt;

use instep_math::{Pose, Quat, Vec3};
use instep_shapes::MassProperties;
use instep_solver::{self as solver, BodyKind, Locks, Scalar};

use crate::base::error::Error;
use crate::base::id::{BodyId, JointId};
use crate::base::storage::Storage;
use crate::definitions::joint::{Joint, Mount};
use crate::state::Objects;
use crate::state::bodies::{BodyRecord, velocities_between};
use crate::state::joints::JointRecord;
use crate::state::rules::Rules;

/// A body in a world, from [`World::body`](crate::World::body).
#[derive(Clone, Copy)]
pub struct BodyRef<'a, R: Scalar> {
    pub(crate) id: BodyId,
    pub(crate) record: &'a BodyRecord<R>,
    pub(crate) solver_body: &'a solver::Body<R>,
    rules: &'a Rules<R>,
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
pub(super) use readers;

impl<'a, R: Scalar> BodyRef<'a, R> {
    pub(crate) fn find<S: Storage>(objects: &'a Objects<R, S>, id: BodyId) -> Result<Self, Error> {
        let found = objects.bodies.get(id).zip(objects.solver_bodies.get(id.index() as usize));
        let (record, solver_body) = found.ok_or(Error::NoBody(id))?;
        Ok(Self { id, record, solver_body, rules: &objects.rules })
    }

    /// In id order.
    pub(crate) fn all<S: Storage>(objects: &'a Objects<R, S>) -> impl Iterator<Item = Self> {
        objects.bodies.iter().filter_map(|(id, _)| Self::find(objects, id).ok())
    }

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
        fn centre_of_mass() -> Vec3<R> = body.solver_body.pose().position;
        /// Of its centre of mass, in m/s. After `move_to`, and for a character, that of the last step.
        fn velocity() -> Vec3<R> = body.velocities()[0];
        /// Likewise about world axes, in rad/s.
        fn angular_velocity() -> Vec3<R> = body.velocities()[1];
        /// Per second.
        fn linear_damping() -> R = body.solver_body.linear_damping();
        /// Per second.
        fn angular_damping() -> R = body.solver_body.angular_damping();
        /// The multiple of gravity that it feels.
        fn gravity_scale() -> R = body.solver_body.gravity_scale();
        /// The world axes that it may not move along or turn about.
        fn locks() -> Locks = body.solver_body.locks();
        /// Whether it is swept as closely as a bullet needs.
        fn ccd() -> bool = body.record.ccd;
        /// Whether one-way platforms let it fall through.
        fn drops_through() -> bool = body.record.drops_through;
        /// Whether it stays awake however still it is.
        fn never_sleep() -> bool = body.record.never_sleep;
        /// Whether it takes part in the simulation.
        fn is_enabled() -> bool = body.record.enabled;
        /// Whether it has come to rest, and costs nothing until something wakes it.
        fn is_asleep() -> bool = body.record.asleep;
        /// How many substeps its island took in its last step: [`Settings::substeps`](crate::Settings::substeps),
        /// doubled as often as it needed and [`max_substeps`](crate::Settings::max_substeps) allowed.
        fn substeps() -> u32 = body.rules.settings().substeps.saturating_mul(2_u32.saturating_pow(body.solver_body.refinement()));
        /// Whether its island needed more substeps than that, and so gave way.
        fn is_softened() -> bool = body.solver_body.is_softened();
        /// The caller's own.
        fn tag() -> u64 = body.record.tag;
    }

    /// Its mass, centre and inertia in its own frame, if it is dynamic.
    pub fn mass(&self) -> Option<MassProperties<R>> {
        (self.kind() == BodyKind::Dynamic).then(|| self.record.inertia(self.solver_body))
    }

    /// The velocity of the point of the body that is at `point` in the world, in m/s.
    pub fn velocity_at(&self, point: Vec3<R>) -> Vec3<R> {
        let [velocity, spin] = self.velocities();
        velocity + spin.cross(point - self.centre_of_mass())
    }

    #[inline]
    fn velocities(&self) -> [Vec3<R>; 2] {
        let Self { record: body, solver_body, .. } = self;
        match body.is_led {
            true => velocities_between(
                &body.centre_at(&body.previous),
                &body.centre(),
                self.rules.rate(),
            ),
            false => [solver_body.velocity(), solver_body.angular_velocity()],
        }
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
    pub(crate) solver_joint: &'a solver::Joint<R>,
    pub(crate) solver_bodies: [&'a solver::Body<R>; 2],
}

impl<'a, R: Scalar> JointRef<'a, R> {
    pub(crate) fn find<S: Storage>(objects: &'a Objects<R, S>, id: JointId) -> Result<Self, Error> {
        let find = || {
            let record = objects.joints.get(id)?;
            let solver_joint = objects.solver_joints.get(id.index() as usize)?;
            let [first, second] = record.bodies.map(|body| objects.solver_body(body));
            Some(Self { id, record, solver_joint, solver_bodies: [first?, second?] })
        };
        find().ok_or(Error::NoJoint(id))
    }

    /// In id order.
    pub(crate) fn all<S: Storage>(objects: &'a Objects<R, S>) -> impl Iterator<Item = Self> {
        objects.joints.iter().filter_map(|(id, _)| Self::find(objects, id).ok())
    }

    readers! { joint;
        /// Its id.
        fn id() -> JointId = joint.id;
        /// Its two bodies.
        fn bodies() -> [BodyId; 2] = joint.record.bodies;
        /// A slider's travel or a distance joint's length, in metres. For every other kind, the
        /// twist about its axis in radians, with whole turns.
        fn position() -> R = joint.solver_joint.position(joint.solver_bodies[0], joint.solver_bodies[1]);
        /// The rate of that position, in m/s or rad/s.
        fn speed() -> R = joint.solver_joint.speed(joint.solver_bodies[0], joint.solver_bodies[1]);
        /// The mean force or torque of its motor in the last step, in newtons or newton metres.
        fn effort() -> R = joint.solver_joint.effort();
        /// Its position on each of the six axes of a general joint, whatever its kind.
        fn positions() -> [R; 6] = joint.solver_joint.positions(joint.solver_bodies[0], joint.solver_bodies[1]);
        /// On the second body in the last step, in newtons and world axes. Saturates.
        fn force() -> Vec3<R> = joint.solver_joint.force();
        /// Likewise about the second body's anchor, in newton metres.
        fn torque() -> Vec3<R> = joint.solver_joint.torque();
        /// Its frame on each body, in the world.
        fn frames() -> [Pose<R>; 2] = [0, 1].map(|end| joint.solver_bodies[end].pose() * joint.solver_joint.def().frames[end]);
        /// The caller's own.
        fn tag() -> u64 = joint.record.tag;
    }

    /// What it is now, with its frames on the bodies.
    pub fn definition(&self) -> Joint<R> {
        let (JointRecord { bodies, frames, collide, tag, leader, .. }, def) =
            (*self.record, self.solver_joint.def());
        let (break_force, break_torque) = (def.break_force, def.break_torque);
        let (index, mount) = (Some(self.id.index()), Mount::Local(frames));
        let coupling = def.coupling.zip(leader).map(|(coupling, leader)| coupling.led_by(leader));
        Joint {
            index,
            bodies,
            kind: def.kind,
            mount,
            break_force,
            break_torque,
            collide,
            tag,
            coupling,
            angle: None,
        }
    }
}

impl<R: Scalar> fmt::Debug for JointRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("JointRef").field(&self.id).field(&self.definition()).finish()
    }
}
