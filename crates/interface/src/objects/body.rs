//! Bodies: what one is made from, how it is changed, and what is read of it.

use instep::math::Real;
use instep::{BodyId, BodyKind, BodyRef, Locks, Scalar, shapes};

use crate::mirror::{Erase, FromGeneric, ToGeneric};
use crate::{Error, Number, Pose, Vector};

mirror! {
    /// Describes a body, without its colliders. See [`instep::Body`].
    #[derive(Copy)]
    struct Body of instep::Body<R>, starting from |this| instep::Body::new(this.kind);
    /// The index of its id. By default, the lowest free one: past all of its scene's, while that has
    /// bodies still to spawn.
    index: Option<u32>,
    /// What moves it.
    kind: BodyKind,
    /// Of its origin, which need not be its centre of mass.
    pose: Pose,
    /// Of its centre of mass, in m/s.
    velocity: Vector,
    /// About world axes, in rad/s.
    angular_velocity: Vector,
    /// Where its mass comes from while it is dynamic.
    mass: Mass,
    /// The rate at which its velocity decays, per second.
    linear_damping: Number,
    /// The rate at which its spin decays, per second.
    angular_damping: Number,
    /// The multiple of gravity that it feels.
    gravity_scale: Number,
    /// The world axes that it may not move along or turn about.
    locks: Locks,
    /// Whether it is swept as closely as a bullet needs.
    ccd: bool,
    /// Whether one-way platforms let it fall through.
    drops_through: bool,
    /// Whether it stays awake however still it is, and keeps its island awake.
    never_sleep: bool,
    /// A disabled body stands still, meets nothing, and its joints do nothing.
    enabled: bool,
    /// For the caller's own use. Saved, but not hashed.
    tag: u64,
}

impl Body {
    /// A body at rest at the origin.
    pub fn new(kind: BodyKind) -> Self {
        instep::Body::<f64>::new(kind).erase()
    }
}

/// Where a dynamic body's mass comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mass {
    /// The density or the mass of each collider.
    FromColliders,
    /// This many kilograms, spread evenly through the colliders.
    Total(Number),
    /// Exactly this, whatever the colliders are.
    Explicit(MassProperties),
}

/// A mass and how it is spread, in its body's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: Number,
    /// The centre of mass.
    pub centre: Vector,
    /// The rotation of the principal axes of inertia.
    pub axes: [Number; 4],
    /// The radii of gyration about those axes, in metres.
    pub radii: Vector,
}

impl<R: Real> FromGeneric<shapes::MassProperties<R>> for MassProperties {
    fn from_generic(generic: &shapes::MassProperties<R>) -> Self {
        let shapes::MassProperties { mass, centre, axes, radii } = generic;
        Self {
            mass: mass.erase(),
            centre: centre.erase(),
            axes: axes.erase(),
            radii: radii.erase(),
        }
    }
}

impl<R: Real> FromGeneric<instep::Mass<R>> for Mass {
    fn from_generic(generic: &instep::Mass<R>) -> Self {
        match generic {
            instep::Mass::FromColliders => Self::FromColliders,
            instep::Mass::Total(mass) => Self::Total(mass.erase()),
            instep::Mass::Explicit(properties) => Self::Explicit(properties.erase()),
            _ => crate::mirror::unmirrored(),
        }
    }
}

impl<R: Real> ToGeneric<instep::Mass<R>> for Mass {
    fn to_generic(&self) -> Result<instep::Mass<R>, Error> {
        Ok(match self {
            Self::FromColliders => instep::Mass::FromColliders,
            Self::Total(mass) => instep::Mass::Total(mass.to_generic()?),
            Self::Explicit(given) => instep::Mass::Explicit(shapes::MassProperties {
                mass: given.mass.to_generic()?,
                centre: given.centre.to_generic()?,
                axes: given.axes.to_generic()?,
                radii: given.radii.to_generic()?,
            }),
        })
    }
}

/// One change to a body, for [`World::edit_body`](crate::World::edit_body). All but `Tag` wake it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BodyEdit {
    /// Puts it somewhere at once, meeting nothing on the way.
    Pose(Pose),
    /// Has the next step carry a kinematic body there, pushing what is in the way.
    MoveTo(Pose),
    /// Sets [`Body::velocity`].
    Velocity(Vector),
    /// Sets [`Body::angular_velocity`].
    AngularVelocity(Vector),
    /// Sets [`Body::kind`].
    Kind(BodyKind),
    /// Sets [`Body::mass`].
    Mass(Mass),
    /// Sets [`Body::linear_damping`] and [`Body::angular_damping`].
    Damping(Number, Number),
    /// Sets [`Body::gravity_scale`].
    GravityScale(Number),
    /// Sets [`Body::locks`], and stops any motion on the locked axes.
    Locks(Locks),
    /// Sets [`Body::ccd`].
    Ccd(bool),
    /// Sets [`Body::drops_through`].
    DropsThrough(bool),
    /// Sets [`Body::never_sleep`].
    NeverSleep(bool),
    /// Sets [`Body::enabled`].
    Enabled(bool),
    /// Sets [`Body::tag`].
    Tag(u64),
    /// Wakes it and its island.
    Wake,
}

/// A push on a dynamic body, in world axes. The second of two vectors is a point in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Push {
    /// On the centre of mass through the next step, in newtons.
    Force(Vector),
    /// Likewise on a point.
    ForceAt(Vector, Vector),
    /// Through the next step, in newton metres.
    Torque(Vector),
    /// On the centre of mass at once, in newton seconds.
    Impulse(Vector),
    /// Likewise on a point.
    ImpulseAt(Vector, Vector),
    /// At once, in newton metre seconds.
    AngularImpulse(Vector),
    /// Through the next step, in m/s².
    Acceleration(Vector),
    /// Through the next step, in rad/s².
    AngularAcceleration(Vector),
    /// Added to the velocity at once, in m/s.
    Velocity(Vector),
    /// Added to the spin at once, in rad/s.
    AngularVelocity(Vector),
}

/// A body as it is now. The fields that [`Body`] has too mean the same.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Its id.
    pub id: BodyId,
    /// What moves it.
    pub kind: BodyKind,
    /// Of its origin.
    pub pose: Pose,
    /// In the world.
    pub centre_of_mass: Vector,
    /// Of its centre of mass, in m/s.
    pub velocity: Vector,
    /// About world axes, in rad/s.
    pub angular_velocity: Vector,
    /// Its mass, if it is dynamic.
    pub mass: Option<MassProperties>,
    /// Per second.
    pub linear_damping: Number,
    /// Per second.
    pub angular_damping: Number,
    /// The multiple of gravity that it feels.
    pub gravity_scale: Number,
    /// The world axes that it may not move along or turn about.
    pub locks: Locks,
    /// Whether it is swept as closely as a bullet needs.
    pub ccd: bool,
    /// Whether one-way platforms let it fall through.
    pub drops_through: bool,
    /// Whether it stays awake however still it is.
    pub never_sleep: bool,
    /// Whether it takes part in the simulation.
    pub enabled: bool,
    /// Whether it has come to rest.
    pub asleep: bool,
    /// How many substeps its island took in its last step.
    pub substeps: u32,
    /// Whether its island needed more than [`Settings::max_substeps`](crate::Settings::max_substeps),
    /// and so gave way.
    pub softened: bool,
    /// The caller's own.
    pub tag: u64,
}

impl<R: Scalar> FromGeneric<BodyRef<'_, R>> for BodyState {
    #[inline(never)]
    fn from_generic(body: &BodyRef<'_, R>) -> Self {
        Self {
            id: body.id(),
            kind: body.kind(),
            pose: body.pose().erase(),
            centre_of_mass: body.centre_of_mass().erase(),
            velocity: body.velocity().erase(),
            angular_velocity: body.angular_velocity().erase(),
            mass: body.mass().erase(),
            linear_damping: body.linear_damping().erase(),
            angular_damping: body.angular_damping().erase(),
            gravity_scale: body.gravity_scale().erase(),
            locks: body.locks(),
            ccd: body.ccd(),
            drops_through: body.drops_through(),
            never_sleep: body.never_sleep(),
            enabled: body.is_enabled(),
            asleep: body.is_asleep(),
            substeps: body.substeps(),
            softened: body.is_softened(),
            tag: body.tag(),
        }
    }
}
