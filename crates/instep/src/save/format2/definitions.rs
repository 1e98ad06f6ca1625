//! The records of the values that users hand to a world, and that it hands back.

use instep_math::{self as math, Vec3};
use instep_solver::{self as solver, Scalar};

use super::macros::{records, unlisted, variants};
use super::soft::Tear;
use crate::base::id;
use crate::definitions as world;
use crate::save::container::Writer;
use crate::save::error::Unreadable;
use crate::save::geometry_source::stand_in;
use crate::save::layout::*;

records! {
    Settings: solver::Settings<R> = solver::Settings::default() => {
        0 => gravity: Vector,
        1 => rate: u32,
        2 => substeps: u32,
        3 => bounce_speed: Number,
        4 => sleep: bool,
        5 => sleep_speed: Number,
        6 => sleep_time: Number,
        7 => max_substeps: u32 = 32,
    }
    Body: world::Body<R> => {
        0 => index: Option<u32> = None,
        1 => kind: Kind,
        2 => collider: Option<Collider> = None,
        3 => pose: Pose = math::Pose::IDENTITY,
        4 => velocity: Vector = Vec3::ZERO,
        5 => angular_velocity: Vector = Vec3::ZERO,
        6 => mass: Mass = world::Mass::FromColliders,
        7 => linear_damping: Number = R::ZERO,
        8 => angular_damping: Number = R::ZERO,
        9 => gravity_scale: Number = R::ONE,
        10 => locks: Locks = solver::Locks::NONE,
        11 => ccd: bool = false,
        12 => drops_through: bool = false,
        13 => enabled: bool = true,
        14 => tag: u64 = 0,
        15 => never_sleep: bool = false,
    }
    Collider: world::Collider<R> => {
        0 => geometry: Shape = stand_in(),
        1 => pose: Pose = math::Pose::IDENTITY,
        2 => material: Material,
        3 => density: Number = R::from_int(1000),
        4 => mass: Option<Number> = None,
        5 => layers: Layers,
        6 => sensor: bool = false,
        7 => one_way: bool = false,
        8 => enabled: bool = true,
        9 => tag: u64 = 0,
    }
    Material: world::Material<R> => {
        0 => friction: Number = R::HALF,
        1 => restitution: Number = R::ZERO,
        2 => rolling_friction: Number = R::ZERO,
        3 => spinning_friction: Number = R::ZERO,
        4 => surface_velocity: Vector = Vec3::ZERO,
        5 => friction_rule: Option<Combine> = None,
        6 => restitution_rule: Option<Combine> = None,
    }
    Layers: world::Layers => {
        0 => member: u32 = 1,
        1 => mask: u32 = u32::MAX,
    }
    Joint: world::Joint<R> => {
        0 => index: Option<u32> = None,
        1 => bodies: [BodyId; 2],
        2 => kind: JointKind,
        3 => mount: Mount,
        4 => break_force: Number = R::MAX,
        5 => break_torque: Number = R::MAX,
        6 => collide: bool = false,
        7 => tag: u64 = 0,
        8 => coupling: Option<Coupling> = None,
        9 => angle: Option<Number> = None,
    }

    Coupling: solver::Coupling<R, id::JointId> = solver::Coupling::new(leader, ratio, offset) => {
        0 => leader: JointId,
        1 => ratio: Number,
        2 => offset: Number = R::ZERO,
        3 => slack: bool = false,
    }
    Freedom: solver::Freedom<R> = solver::Freedom::FREE => {
        0 => limits: Option<[Number; 2]> = None,
        1 => spring: Option<Spring> = None,
        2 => motor: Option<Motor> = None,
        3 => damping: Number = R::ZERO,
        4 => friction: Number = R::ZERO,
        5 => armature: Number = R::ZERO,
    }
    Spring: solver::Spring<R> = solver::Spring::new(rest, frequency, damping_ratio) => {
        0 => rest: Number,
        1 => frequency: Number,
        2 => damping_ratio: Number,
    }
    Motor: solver::Motor<R> = solver::Motor::new(target, max_force) => {
        0 => target: Target,
        1 => max_force: Number,
        2 => max_speed: Number = R::MAX,
    }

    Pd: solver::Pd<R> = solver::Pd::new(position, stiffness, damping) => {
        0 => position: Number,
        1 => velocity: Number = R::ZERO,
        2 => stiffness: Number,
        3 => damping: Number,
        4 => feed_forward: Number = R::ZERO,
    }
    Character: world::Character<R> => {
        0 => walk: Vector = Vec3::ZERO,
        1 => max_slope: Number,
        2 => step_height: Number,
        3 => snap_distance: Number,
        4 => push_force: Number,
        5 => grip: Number = R::from_int(20),
        6 => crush_force: Number = R::from_int(10_000),
        7 => turns_with_ground: bool = false,
    }
    CharacterState: world::CharacterState<R> => {
        0 => body: BodyId,
        1 => controls: Character,
        2 => ground: Option<Ground> = None,
        3 => velocity: Vector = Vec3::ZERO,
        4 => drift: Vector = Vec3::ZERO,
        5 => is_crushed: bool = false,
        6 => skid: Vector = Vec3::ZERO,
        7 => hits: [Option<Ground>; 4] = [None; 4],
        8 => load: Option<Vector> = None,
    }
    Ground: world::Ground<R> => {
        0 => collider: ColliderId,
        1 => part: u32 = 0,
        2 => point: Vector,
        3 => normal: Vector,
    }
    ContactInfo: world::ContactInfo<R> => {
        0 => colliders: [ColliderId; 2],
        1 => parts: [u32; 2] = [0, 0],
        2 => point: Vector,
        3 => normal: Vector,
        4 => impulse: Number = R::ZERO,
    }
    Overlap: world::Overlap => {
        0 => sensor: ColliderId,
        1 => other: ColliderId,
    }
}

variants! {
    Kind: solver::BodyKind {
        0 => Static,
        1 => Kinematic,
        2 => Dynamic,
    }
    Mass: world::Mass<R> {
        0 => FromColliders,
        1 => Total(mass: Number),
        2 => Explicit(given: MassProperties),
    }
    Combine: world::Combine {
        0 => Average,
        1 => GeometricMean,
        2 => Min,
        3 => Multiply,
        4 => Max,
    }
    Mount: world::Mount<R> {
        0 => World { anchors: [Vector; 2], axis: Vector },
        1 => Local(frames: [Pose; 2]),
    }
    Event: world::Event<R> {
        0 => ContactBegan(info: ContactInfo),
        1 => ContactEnded(info: ContactInfo),
        2 => SensorEntered(overlap: Overlap),
        3 => SensorLeft(overlap: Overlap),
        4 => JointBroke(joint: JointId),
        5 => Slept(body: BodyId),
        6 => Woke(body: BodyId),
        7 => LeftBounds(body: BodyId),
        8 => CollisionBegan(info: ContactInfo),
        9 => CollisionEnded(colliders: [ColliderId; 2]),
        10 => Tore(tear: Tear),
    }
    Target: solver::Target<R> {
        0 => Velocity(speed: Number),
        1 => Position(position: Number),
        2 => Effort(effort: Number),
        3 => Pd(controller: Pd),
        ..
    }
    JointKind: solver::JointKind<R> {
        0 => Fixed,
        1 => Ball { swing: Option<Number>, twist: Option<[Number; 2]> },
        2 => Hinge(freedom: Freedom),
        3 => Slider(freedom: Freedom),
        4 => Distance(freedom: Freedom),
        5 => General(freedoms: [Freedom; 6]),
        ..
    }
}

converted! {
    ColliderId: id::ColliderId, as (BodyId, u32) =>
        |(body, ordinal)| body.collider(ordinal),
        |id| (id.body(), id.ordinal());
}
