//! The records of format 1. Nothing here may change, but for the values of fields that it lacks.

use instep_solver::{self as solver, Scalar};

use crate::base::id;
use crate::definitions as world;
use crate::save::error::Unreadable;
use crate::save::geometry_source::stand_in;
use crate::save::layout::*;
use crate::save::objects;

/// Declares the layout of a structure: its fields in order. Any that it has gained since are
/// as in the value after `=`.
macro_rules! records {
    ($($name:ident: $value:ty $(= $base:expr)? => { $($field:ident: $layout:ty,)* })*) => {$(
        pub(in crate::save) enum $name {}

        impl<R: Scalar> Read<R> for $name {
            type Value = $value;

            fn read(bytes: &mut &[u8]) -> Result<$value, Unreadable> {
                $(let $field = <$layout as Read<R>>::read(bytes)?;)*
                Ok(assemble!({ $($field),* } $(= $base)?))
            }
        }
    )*};
}

records! {
    Settings: solver::Settings<R> = solver::Settings::default() => {
        gravity: Vector,
        rate: u32,
        substeps: u32,
        bounce_speed: Number,
        sleep: bool,
        sleep_speed: Number,
        sleep_time: Number,
    }
    Body: world::Body<R> = world::Body::new(kind) => {
        index: Option<u32>,
        kind: Kind,
        collider: Option<Collider>,
        pose: Pose,
        velocity: Vector,
        angular_velocity: Vector,
        mass: Mass,
        linear_damping: Number,
        angular_damping: Number,
        gravity_scale: Number,
        locks: Locks,
        ccd: bool,
        drops_through: bool,
        enabled: bool,
        tag: u64,
    }
    Collider: world::Collider<R> = world::Collider::new(stand_in()) => {
        geometry: Shape,
        pose: Pose,
        material: Material,
        density: Number,
        mass: Option<Number>,
        layers: Layers,
        sensor: bool,
        one_way: bool,
        enabled: bool,
        tag: u64,
    }
    Material: world::Material<R> = world::Material::default() => {
        friction: Number,
        restitution: Number,
        rolling_friction: Number,
        spinning_friction: Number,
        surface_velocity: Vector,
        friction_rule: Option<Combine>,
        restitution_rule: Option<Combine>,
    }
    Layers: world::Layers = world::Layers::DEFAULT => {
        member: u32,
        mask: u32,
    }
    Joint: world::Joint<R> = world::Joint::new(bodies, kind, mount) => {
        index: Option<u32>,
        bodies: [BodyId; 2],
        kind: JointKind,
        mount: Mount,
        break_force: Number,
        break_torque: Number,
        collide: bool,
        tag: u64,
    }
    Freedom: solver::Freedom<R> = solver::Freedom::FREE => {
        limits: Option<[Number; 2]>,
        spring: Option<Spring>,
        motor: Option<Motor>,
    }
    Spring: solver::Spring<R> = solver::Spring::new(rest, frequency, damping_ratio) => {
        rest: Number,
        frequency: Number,
        damping_ratio: Number,
    }
    Motor: solver::Motor<R> = solver::Motor::new(target, max_force) => {
        target: Target,
        max_force: Number,
    }
    Character: world::Character<R> = world::Character::default() => {
        walk: Vector,
        max_slope: Number,
        step_height: Number,
        snap_distance: Number,
        push_force: Number,
    }
    CharacterState: world::CharacterState<R> = world::CharacterState::new(body, controls) => {
        body: BodyId,
        controls: Character,
        ground: Option<Ground>,
        velocity: Vector,
        drift: Vector,
    }
    Ground: world::Ground<R> => {
        collider: ColliderId,
        part: u32,
        point: Vector,
        normal: Vector,
    }
    ContactInfo: world::ContactInfo<R> => {
        colliders: [ColliderId; 2],
        parts: [u32; 2],
        point: Vector,
        normal: Vector,
        impulse: Number,
    }
    Overlap: world::Overlap => {
        sensor: ColliderId,
        other: ColliderId,
    }
    SavedCollider: objects::colliders::SavedCollider<R> => {
        id: (BodyId, u32),
        definition: Collider,
        fingerprint: Option<u64>,
    }
    ContactKey: objects::contacts::ContactKey => {
        colliders: [(BodyId, u32); 2],
        parts: [u32; 2],
    }
    SavedContactPair: objects::contacts::SavedContactPair => {
        key: ContactKey,
        has_begun: bool,
        passing: bool,
    }
    SavedWorld: objects::world::SavedWorld<R> => {
        step: u64,
        hash: u64,
        settings: Settings,
        bounds: Bounds,
    }
}

read_variants! {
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
    }
    Target: solver::Target<R> {
        0 => Velocity(speed: Number),
        1 => Position(position: Number),
    }
    JointKind: solver::JointKind<R> {
        0 => Fixed,
        1 => Ball { swing: Option<Number>, twist: Option<[Number; 2]> },
        2 => Hinge(freedom: Freedom),
        3 => Slider(freedom: Freedom),
        4 => Distance(freedom: Freedom),
        5 => General(freedoms: [Freedom; 6]),
    }
}

/// Packed into one integer.
pub(super) enum ColliderId {}

impl<R: Scalar> Read<R> for ColliderId {
    type Value = id::ColliderId;

    fn read(bytes: &mut &[u8]) -> Result<Self::Value, Unreadable> {
        take(bytes).map(id::ColliderId::from_bits)
    }
}
