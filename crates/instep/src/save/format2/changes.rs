//! The changes in a replay.

use instep_solver::Scalar;

use super::definitions::*;
use super::macros::{records, variants};
use super::soft::{Pin, SoftProperties};
use super::terrain::Materials;
use super::vehicles::{Vehicle, Wheel};
use super::water::Water;
use crate::definitions as world;
use crate::edit;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::layout::*;

variants! {
    Change<'a>: edit::Change<'a, R> {
        0 => AddBody(body: Body, more: List<'a, Collider>),
        1 => RemoveBody(body: BodyId),
        2 => EditBody(body: BodyId, edit: BodyEdit),
        3 => Push(body: BodyId, push: Push),
        4 => AddCollider(body: BodyId, collider: Collider),
        5 => SetCollider(id: ColliderId, collider: Collider),
        6 => RemoveCollider(id: ColliderId),
        7 => AddJoint(joint: Joint),
        8 => SetJoint(id: JointId, joint: Joint),
        9 => RemoveJoint(id: JointId),
        10 => AddCharacter(body: Body, controls: Character),
        11 => SetCharacter(body: BodyId, controls: Character),
        12 => Launch(body: BodyId, velocity: Vector),
        13 => SetExcluded(bodies: [BodyId; 2], excluded: bool),
        14 => SetSettings(settings: Settings),
        15 => SetBounds(bounds: Bounds),
        16 => SetMaterials(id: ColliderId, materials: Materials<'a>),
        17 => SetPartMaterials(id: ColliderId, first: u32, numbers: List<'a, u8>),
        18 => SetHeights(id: ColliderId, first: [u32; 2], columns: u32, heights: List<'a, Number>),
        19 => SetCollisionEvents(on: bool),
        20 => Blast(blast: Blast),
        21 => SetHeight(body: BodyId, height: Number),
        22 => AddVehicle(body: BodyId, vehicle: Vehicle, wheels: List<'a, Wheel>),
        23 => RemoveVehicle(body: BodyId),
        24 => SetVehicle(body: BodyId, vehicle: Vehicle),
        25 => SetWheel(body: BodyId, number: u32, wheel: Wheel),
        26 => Drive(body: BodyId, controls: [Number; 3]),
        27 => SetWater(number: u32, water: Water),
        28 => RemoveWater(number: u32),
        29 => AddSoft(shape: ShapeName, body: SoftBody),
        30 => SetSoft(body: BodyId, properties: SoftProperties, layers: Layers),
        31 => SetParticle(body: BodyId, particle: u32, motion: [Vector; 2]),
        32 => Pin(body: BodyId, pin: Pin),
        33 => Release(body: BodyId, particle: u32),
    }
    BodyEdit: edit::bodies::BodyEdit<R> {
        0 => Pose(pose: Pose),
        1 => Target(pose: Pose),
        2 => Velocity(velocity: Vector),
        3 => AngularVelocity(spin: Vector),
        4 => Kind(kind: Kind),
        5 => Mass(mass: Mass),
        6 => Damping(linear: Number, angular: Number),
        7 => GravityScale(scale: Number),
        8 => Locks(locks: Locks),
        9 => Ccd(ccd: bool),
        10 => DropsThrough(drops: bool),
        11 => Enabled(enabled: bool),
        12 => Tag(tag: u64),
        13 => Wake,
        14 => NeverSleep(never: bool),
    }
    Push: edit::bodies::Push<R> {
        0 => Force(force: Vector),
        1 => ForceAt(force: Vector, point: Vector),
        2 => Torque(torque: Vector),
        3 => Impulse(impulse: Vector),
        4 => ImpulseAt(impulse: Vector, point: Vector),
        5 => AngularImpulse(impulse: Vector),
        6 => Acceleration(acceleration: Vector),
        7 => AngularAcceleration(acceleration: Vector),
        8 => Velocity(change: Vector),
        9 => AngularVelocity(change: Vector),
    }
}

records! {
    Blast: world::Blast<R> => {
        0 => centre: Vector,
        1 => radius: Number,
        2 => impulse: Number,
        3 => falloff: Falloff,
        4 => mask: u32 = u32::MAX,
    }
    ShapeName: edit::ShapeName<R> = edit::ShapeName { fingerprint: 0, shape: None } => {
        0 => fingerprint: u64,
    }
    SoftBody: world::SoftBody<R> => {
        0 => index: Option<u32> = None,
        1 => mass: Number,
        2 => pose: Pose,
        3 => velocity: Vector,
        4 => damping: Number = R::ZERO,
        5 => properties: SoftProperties,
        6 => layers: Layers,
    }
}

variants! {
    Falloff: world::Falloff {
        0 => Constant,
        1 => Linear,
        2 => Quadratic,
    }
}
