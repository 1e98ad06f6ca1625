//! Forces, impulses and moves by entity. They wait for the step, which makes them in an order of its own.
//!
//! A game pushes from loops over queries, whose order peers need not share. Pushes do not quite commute:
//! a speed is clamped after each, and a character leaves the ground or not by each alone. So they are
//! sorted, by body and then by value.

use std::mem;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::{Entity, EntityMapper, ResMut};
use instep::fixed::{Blast, BodyId, Error, Number, Pose, Vec3, World};
use instep::math::Digest;

use crate::physics::Physics;

#[derive(Clone, Copy, Debug)]
enum Push {
    MoveTo(Pose),
    Follow(Pose),
    Height(Number),
    Force(Vec3),
    ForceAt(Vec3, Vec3),
    Torque(Vec3),
    Impulse(Vec3),
    ImpulseAt(Vec3, Vec3),
    AngularImpulse(Vec3),
    Launch(Vec3),
}

impl Push {
    /// Its place among the pushes on one body. Those that replace each other have none, so they come
    /// first and keep the order of the calls.
    fn rank(&self) -> Option<(u8, [[Number; 3]; 2])> {
        let (kind, vectors) = match *self {
            Self::MoveTo(_) | Self::Follow(_) | Self::Height(_) => return None,
            Self::Force(force) => (0, [force, Vec3::ZERO]),
            Self::ForceAt(force, point) => (1, [force, point]),
            Self::Torque(torque) => (2, [torque, Vec3::ZERO]),
            Self::Impulse(impulse) => (3, [impulse, Vec3::ZERO]),
            Self::ImpulseAt(impulse, point) => (4, [impulse, point]),
            Self::AngularImpulse(impulse) => (5, [impulse, Vec3::ZERO]),
            Self::Launch(velocity) => (6, [velocity, Vec3::ZERO]),
        };
        Some((kind, vectors.map(Vec3::to_array)))
    }

    fn apply(self, world: &mut World, body: BodyId) -> Result<(), Error> {
        match self {
            Self::MoveTo(target) => world.move_to(body, target),
            Self::Follow(target) => {
                world.move_to(body, target).or_else(|_| world.set_pose(body, target))
            }
            Self::Height(height) => world.set_character_height(body, height),
            Self::Force(force) => world.apply_force(body, force),
            Self::ForceAt(force, point) => world.apply_force_at(body, force, point),
            Self::Torque(torque) => world.apply_torque(body, torque),
            Self::Impulse(impulse) => world.apply_impulse(body, impulse),
            Self::ImpulseAt(impulse, point) => world.apply_impulse_at(body, impulse, point),
            Self::AngularImpulse(impulse) => world.apply_angular_impulse(body, impulse),
            Self::Launch(velocity) => world.launch(body, velocity),
        }
    }
}

/// The pushes that wait for the next step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pushes {
    on_bodies: Vec<(Entity, Push)>,
    blasts: Vec<Blast>,
}

impl Pushes {
    /// As [`Physics::move_to`], but puts the body there if it cannot be carried so far in one step.
    pub(crate) fn follow(&mut self, body: Entity, target: Pose) {
        self.on_bodies.push((body, Push::Follow(target)));
    }
}

impl MapEntities for Pushes {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.on_bodies.iter_mut().for_each(|(entity, _)| entity.map_entities(mapper));
    }
}

/// Writes a method that queues a push, for each `fn name(arguments) => Variant;`.
macro_rules! pushes {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) => $variant:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, body: Entity, $($argument: $type),*) {
            self.bridge.pushes.on_bodies.push((body, Push::$variant($($argument),*)));
        }
    )*};
}

/// # Pushing
///
/// These act just before the next step, after every change to a component. So a body may be pushed as
/// soon as it is spawned. The order of the calls does not matter, except that of two targets or two
/// heights for one body the later counts. A push that fails is a [`Refusal`](crate::Refusal).
///
/// Vectors are in world axes, and points are in the world.
impl Physics {
    pushes! {
        /// Pushes the centre of mass through the next step, in newtons.
        fn apply_force(force: Vec3) => Force;
        /// Pushes a point through the next step, in newtons.
        fn apply_force_at(force: Vec3, point: Vec3) => ForceAt;
        /// Twists a body through the next step, in newton metres.
        fn apply_torque(torque: Vec3) => Torque;
        /// Strikes the centre of mass, in newton seconds.
        fn apply_impulse(impulse: Vec3) => Impulse;
        /// Strikes a point, in newton seconds.
        fn apply_impulse_at(impulse: Vec3, point: Vec3) => ImpulseAt;
        /// Twists a body at once, in newton metre seconds.
        fn apply_angular_impulse(impulse: Vec3) => AngularImpulse;
        /// Has the next step carry a kinematic body to `target`, pushing what is in the way.
        fn move_to(target: Pose) => MoveTo;
        /// Adds to a character's velocity: a jump if that is upward, and otherwise a knock.
        fn launch(velocity: Vec3) => Launch;
        /// Makes a character crouch or stand, to so many metres. It is refused under something too low.
        fn set_character_height(height: Number) => Height;
    }

    /// Strikes each dynamic body and character within a blast's radius.
    pub fn apply_blast(&mut self, blast: Blast) {
        self.bridge.pushes.blasts.push(blast);
    }
}

pub(crate) fn apply_pushes(mut physics: ResMut<Physics>) {
    let Pushes { mut on_bodies, mut blasts } = mem::take(&mut physics.bridge.pushes);

    on_bodies.sort_by_cached_key(|(entity, push)| (physics.body_id(*entity).ok(), push.rank()));
    for (entity, push) in on_bodies {
        let body = physics.body_id(entity);
        let outcome = body.and_then(|body| Ok(push.apply(&mut physics.world, body)?));
        physics.bridge.refusals.check(entity, outcome);
    }

    blasts.sort_by_cached_key(|Blast { centre, radius, impulse, falloff, mask, .. }| {
        Digest::of(&((centre, radius, impulse), *falloff as u32, mask))
    });
    for blast in blasts {
        let outcome = physics.world.apply_blast(blast);
        physics.bridge.refusals.check(None, outcome);
    }
}
