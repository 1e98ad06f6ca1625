//! Bodies: what one is made from, and what is read of it.

use std::mem::MaybeUninit;

use instep_interface::{self as rust, Number};

use super::collider::ColliderDef;
use super::handles::WorldId;
use super::ids::BodyId;
use crate::convert::{Flag, FromRust, ToC, ToRust};
use crate::math::{Fixed, Pose, Quat, Vec3};
use crate::pointers::{List, input};
use crate::status::{Result, Status};

/// What moves a body.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum BodyKind {
    /// Nothing.
    Static,
    /// Its own velocity, whatever it meets.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

choices!(BodyKind as rust::BodyKind: Static, Kinematic, Dynamic);

/// The world axes that a body may not move along or turn about.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Locks {
    pub x: Flag,
    pub y: Flag,
    pub z: Flag,
    pub about_x: Flag,
    pub about_y: Flag,
    pub about_z: Flag,
}

impl ToRust<rust::Locks> for Locks {
    fn to_rust(&self) -> Result<rust::Locks> {
        Ok(rust::Locks {
            linear: [self.x, self.y, self.z].map(Flag::is_set),
            angular: [self.about_x, self.about_y, self.about_z].map(Flag::is_set),
        })
    }
}

impl FromRust<rust::Locks> for Locks {
    fn from_rust(locks: &rust::Locks) -> Self {
        let [[x, y, z], [about_x, about_y, about_z]] =
            [locks.linear, locks.angular].map(|axes| axes.map(|locked| locked.to_c()));
        Self { x, y, z, about_x, about_y, about_z }
    }
}

/// Where a dynamic body's mass comes from.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MassSource {
    /// The density or the mass of each collider.
    Colliders,
    /// `total`, spread evenly through the colliders.
    Total,
    /// All the fields, whatever the colliders are.
    Explicit,
}

choices!(MassSource: Colliders, Total, Explicit);

/// A mass and how it is spread, in its body's frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Mass {
    pub source: MaybeUninit<MassSource>,
    /// In kilograms. It is ignored until you also set `source`.
    pub total: Fixed,
    /// The centre of mass.
    pub centre: Vec3,
    /// The rotation of the principal axes of inertia.
    pub axes: Quat,
    /// The radii of gyration about those axes, in metres.
    pub radii: Vec3,
}

impl ToRust<rust::Mass> for Mass {
    fn to_rust(&self) -> Result<rust::Mass> {
        Ok(match MassSource::checked(&self.source)? {
            MassSource::Colliders => rust::Mass::FromColliders,
            MassSource::Total => rust::Mass::Total(self.total.number()),
            MassSource::Explicit => rust::Mass::Explicit(rust::MassProperties {
                mass: self.total.number(),
                centre: self.centre.vector(),
                axes: self.axes.to_rust()?,
                radii: self.radii.vector(),
            }),
        })
    }
}

impl Mass {
    fn new(source: MassSource, properties: Option<rust::MassProperties>) -> Self {
        let rust::Pose { position: zero, rotation: axes } = rust::Pose::IDENTITY;
        let rust::MassProperties { mass, centre, axes, radii } =
            properties.unwrap_or(rust::MassProperties {
                mass: Number::ZERO,
                centre: zero,
                axes,
                radii: zero,
            });
        let source = MaybeUninit::new(source);
        Self {
            source,
            total: mass.to_c(),
            centre: centre.to_c(),
            axes: axes.to_c(),
            radii: radii.to_c(),
        }
    }
}

/// Describes a body, without its colliders.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BodyDef {
    pub kind: MaybeUninit<BodyKind>,
    /// Chooses its id, which then does not depend on the order of creation. With `INSTEP_NO_INDEX` it
    /// takes the lowest that is free: past all of its scene's, while that has bodies still to spawn.
    pub index: u32,
    /// Of its origin, which need not be its centre of mass.
    pub pose: Pose,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// About world axes, in rad/s.
    pub angular_velocity: Vec3,
    pub mass: Mass,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: Fixed,
    /// The rate at which its spin decays, per second.
    pub angular_damping: Fixed,
    /// The multiple of gravity that it feels.
    pub gravity_scale: Fixed,
    pub locks: Locks,
    /// Whether it is swept as closely as a bullet needs.
    pub ccd: Flag,
    /// Whether one-way platforms let it fall through.
    pub drops_through: Flag,
    /// Whether it stays awake however still it is.
    pub never_sleep: Flag,
    /// A disabled body stands still, meets nothing, and its joints do nothing.
    pub enabled: Flag,
    /// For your own use. It is saved, but not hashed.
    pub tag: u64,
    pub reserved: [u64; 8],
}

to_rust!(BodyDef as rust::Body, starting from rust::Body::new(rust::BodyKind::Static);
    kind, index, pose, velocity, angular_velocity, mass, linear_damping, angular_damping,
    gravity_scale, locks, ccd, drops_through, never_sleep, enabled, tag);

/// A body at rest at the origin, whose mass comes from its colliders.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_body(kind: MaybeUninit<BodyKind>) -> BodyDef {
    fields!(BodyDef, rust::Body::new(rust::BodyKind::Static);
        index, pose, velocity, angular_velocity, linear_damping, angular_damping, gravity_scale,
        locks, ccd, drops_through, never_sleep, enabled, tag;
        kind: kind, mass: Mass::new(MassSource::Colliders, None))
}

/// A body as it is now. The fields that its definition has too mean the same.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BodyState {
    pub kind: MaybeUninit<BodyKind>,
    /// How many substeps its island took in its last step.
    pub substeps: u32,
    pub pose: Pose,
    /// In the world.
    pub centre_of_mass: Vec3,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// As an explicit one. Its total is zero unless the body is dynamic.
    pub mass: Mass,
    pub linear_damping: Fixed,
    pub angular_damping: Fixed,
    pub gravity_scale: Fixed,
    pub locks: Locks,
    pub ccd: Flag,
    pub drops_through: Flag,
    pub never_sleep: Flag,
    pub enabled: Flag,
    /// Whether it has come to rest.
    pub asleep: Flag,
    /// Whether its island needed more than `max_substeps`, and so gave way.
    pub softened: Flag,
    pub tag: u64,
    pub reserved: [u64; 8],
}

impl FromRust<rust::BodyState> for BodyState {
    fn from_rust(body: &rust::BodyState) -> Self {
        fields!(Self, body;
            kind, substeps, pose, centre_of_mass, velocity, angular_velocity, linear_damping,
            angular_damping, gravity_scale, locks, ccd, drops_through, never_sleep, enabled, asleep,
            softened, tag;
            mass: Mass::new(MassSource::Explicit, body.mass))
    }
}

/// Adds a body with its colliders, which get the ordinals from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_body_create(
    world: WorldId,
    def: Option<&BodyDef>,
    colliders: *const ColliderDef,
    count: usize,
    body: Option<&mut BodyId>,
) -> Status {
    world.add(given!(body), |world| {
        // SAFETY: the caller's array.
        let colliders = unsafe { input(colliders, count) }?.to_rust()?;
        Ok(world.add_body(&given!(def)?.to_rust()?, &colliders)?)
    })
}

/// Removes a body of any kind, with its colliders, joints and wheels.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_destroy(world: WorldId, body: BodyId) -> Status {
    world.change(|world| Ok(world.remove_body(body.to_rust()?)?))
}

/// Whether an id names a body that is in the world now.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_exists(
    world: WorldId,
    body: BodyId,
    exists: Option<&mut Flag>,
) -> Status {
    world.get(given!(exists), |view| Ok(body.optional().is_some_and(|id| view.body(id).is_ok())))
}

/// Reads one body.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_get_state(
    world: WorldId,
    body: BodyId,
    state: Option<&mut BodyState>,
) -> Status {
    world.get(given!(state), |view| Ok(view.body(body.to_rust()?)?))
}

/// Lists every body, in order of index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_bodies(
    world: WorldId,
    bodies: *mut BodyId,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(bodies, capacity, count) }, |view| Ok(view.body_ids()))
}

/// Lists the bodies that the last step moved. A restore may move any others too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_moved_bodies(
    world: WorldId,
    bodies: *mut BodyId,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    world.list(unsafe { List::new(bodies, capacity, count) }, |view| Ok(view.moved_body_ids()))
}

/// Stops two bodies from colliding with, or sensing, each other; or lets them again.
#[unsafe(no_mangle)]
pub extern "C" fn instep_body_set_excluded(
    world: WorldId,
    body: BodyId,
    other: BodyId,
    excluded: Flag,
) -> Status {
    world.change(|world| {
        Ok(world.set_excluded([body.to_rust()?, other.to_rust()?], excluded.is_set())?)
    })
}
