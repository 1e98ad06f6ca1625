//! Why a world refuses a call.

use instep_narrowphase::QueryError;
use instep_shapes::ShapeError;
use instep_store::Full;

use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::id::{BodyId, ColliderId, JointId, MAX_INDEX};

/// Why a world refused a call. The world is as it was before that call.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format), defmt(bound()))]
#[non_exhaustive]
pub enum Error {
    /// A buffer is too small, or has reached its ceiling.
    #[error("the buffer `{resource}` holds {limit}, and needs at least {needed}")]
    Full {
        /// Which buffer.
        resource: Resource,
        /// A size below which the call cannot succeed.
        needed: usize,
        /// The size that it has.
        limit: usize,
    },
    /// A number is NaN, or outside the envelope.
    #[error("{0}")]
    OutOfRange(Quantity),
    /// A force, an impulse or the like is NaN or infinite.
    #[error("a push must be finite")]
    PushNotFinite,
    /// A quaternion is zero or not finite.
    #[error("a rotation must be finite and not zero")]
    InvalidRotation,
    /// A box has its corners the wrong way round.
    #[error("the lowest corner of the bounds must not be above the highest")]
    ReversedBounds,
    /// The id is of a body that was removed, or that never was.
    #[error("there is no {0}")]
    NoBody(BodyId),
    /// Likewise of a collider.
    #[error("there is no {0}")]
    NoCollider(ColliderId),
    /// Likewise of a joint.
    #[error("there is no {0}")]
    NoJoint(JointId),
    /// A [`History`](crate::History) has no frame of this step: it is too old, or was never saved.
    #[error("the history holds no frame of step {0}")]
    NoFrame(u64),
    /// Another object of the same kind has the chosen index.
    #[error("the id {0} is taken")]
    IndexTaken(u32),
    /// The index or ordinal is above [`MAX_INDEX`].
    #[error("the id {0} is above the largest, {MAX_INDEX}")]
    IndexTooLarge(u32),
    /// A dynamic body would be left without mass.
    #[error(
        "a dynamic body needs a collider that encloses a volume, or an explicit mass and inertia"
    )]
    NoMass,
    /// A plane is on a body that is not static.
    #[error("only a static body can carry a plane")]
    MovingPlane,
    /// A static body was given a velocity.
    #[error("a static body cannot have a velocity")]
    StaticVelocity,
    /// A body that is not kinematic was given a target.
    #[error("only a kinematic body can be moved to a target, and {0} is not one")]
    NotKinematic(BodyId),
    /// The id is not of a character's body.
    #[error("{0} is not a character")]
    NotCharacter(BodyId),
    /// A character was given another kind of body or shape.
    #[error("a character needs a kinematic body whose collider is a capsule")]
    NotKinematicCapsule,
    /// A joint or an exclusion names one body twice.
    #[error("two bodies are needed, but the same body is named twice")]
    SameBody,
    /// A shape is invalid.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A setting, a joint or a body's damping or gravity scale is invalid.
    #[error(transparent)]
    Solver(#[from] instep_solver::Error),
    /// A query is invalid.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A shape cast is invalid.
    #[error(transparent)]
    Sweep(#[from] instep_ccd::SweepError),
    /// A coupling names a joint that was removed, or that never was.
    #[error("there is no {0} to lead a coupling")]
    NoLeader(JointId),
    /// A coupling names the joint that it is on.
    #[error("{0} cannot be coupled to itself")]
    OwnLeader(JointId),
    /// A coupling's leader has more than one axis or none, or would after this change.
    #[error("{0} must be a hinge, a slider or a distance joint to lead a coupling")]
    CannotLead(JointId),
    /// A kind of joint that has no angle was given one.
    #[error("only a hinge, a ball joint or a general joint can be given an angle")]
    NoAngle,
    /// A collider's shape has no triangle or child of this index.
    #[error("the collider has no part {0}")]
    NoPart(u32),
    /// A part would have a material that its collider does not list.
    #[error("a part has material {0}, and its collider lists fewer")]
    NoMaterial(u8),
    /// A collider was given more materials than a byte can number.
    #[error("a collider can list up to 255 materials besides its own")]
    TooManyMaterials,
    /// Heights were given for another kind of shape.
    #[error("{0} is not a height field")]
    NotHeightField(ColliderId),
    /// Some heights are no rectangle of a field's grid.
    #[error("the heights must fill whole rows, and lie within the height field")]
    OutsideHeightField,
    /// A height field that is edited, or is about to be, would be on a body that is not static.
    #[error("only a static body can carry an edited height field")]
    MovingHeightField,
    /// A character cannot grow as tall as it was told to.
    #[error("there is no room to stand up: {0} is in the way")]
    NoRoom(ColliderId),
    /// The id is not of a vehicle's body.
    #[error("{0} is not a vehicle")]
    NotVehicle(BodyId),
    /// A body was given wheels a second time.
    #[error("{0} is a vehicle already")]
    AlreadyVehicle(BodyId),
    /// A body that is static or kinematic was given wheels.
    #[error("only a dynamic body can be a vehicle, and {0} is not one")]
    NotDynamic(BodyId),
    /// A vehicle has no wheel of this number.
    #[error("the vehicle has no wheel {0}")]
    NoWheel(u32),
    /// A vehicle's `forward` or `up` is zero or not finite, or they lie along one line.
    #[error("a vehicle's forward and up must be two directions that are not parallel")]
    ParallelAxes,
    /// A tyre curve has a point whose slip is no more than that of the point before.
    #[error("the points of a tyre curve must be in order of rising slip")]
    SlipCurveOrder,
    /// The first wheel has an anti-roll bar, or one does that follows another with a bar.
    #[error(
        "an anti-roll bar joins a wheel to the one before it, which must be there and have no bar"
    )]
    LoneAntiRollBar,
    /// No volume of water has this number.
    #[error("there is no water {0}")]
    NoWater(u32),
    /// A soft body's shape or properties are invalid, or it has no such particle.
    #[error(transparent)]
    Soft(#[from] instep_soft::Error),
    /// The id is not of a soft body.
    #[error("{0} is not a soft body")]
    NotSoft(BodyId),
    /// A soft body was treated as a rigid one.
    #[error(
        "{0} is a soft body: it takes no collider, joint, pin, wheel, spin, lock, kind or new mass"
    )]
    NotRigid(BodyId),
}

impl Resource {
    /// Names this buffer in the error of an operation on it.
    pub(crate) fn fits<T>(self, outcome: Result<T, Full>) -> Result<T, Error> {
        outcome.map_err(|Full { needed, limit, .. }| Error::Full { resource: self, needed, limit })
    }
}

/// Takes the outcome of growing a buffer into room that was reserved before.
#[inline]
#[track_caller]
pub(crate) fn reserved(outcome: Result<(), Full>) {
    debug_assert!(outcome.is_ok(), "the room was not reserved");
}
