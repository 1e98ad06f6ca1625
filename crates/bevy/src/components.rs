//! The components that make an entity a body, a collider, a character or a vehicle.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;
use instep::fixed::{Body, Character, Collider, Vehicle, Wheel};

use crate::joint::BodyJoint;

/// Makes an entity a body.
///
/// Each step writes the body's `pose`, `velocity`, `angular_velocity` and `enabled` here, so this is
/// where game logic reads them. A field that you change reaches the world before the next step,
/// except for `index`, which is read only when the body is added.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Serial, Transform, Drawn)]
pub struct RigidBody(pub Body);

/// A further collider for the [`RigidBody`] of the same entity, or else for that of its parent.
///
/// Its `pose` is its place on the body. A child's [`Transform`] is set to that.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Serial, Transform)]
pub struct AttachedCollider(pub Collider);

/// Makes a kinematic [`RigidBody`] whose own collider is a capsule into a character. Set `walk` to
/// move it, and call [`Physics::launch`](crate::Physics::launch) to jump.
///
/// Adding this to a body that is in the world already, or removing it, puts a new body with a new id
/// in that one's place. The new one has the same pose, velocity, colliders and joints.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Serial)]
pub struct CharacterController(pub Character);

/// Gives a dynamic [`RigidBody`] wheels. Set `throttle`, `brake` and `steer` to drive it.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Serial)]
#[non_exhaustive]
pub struct VehicleController {
    /// The controls, and what the wheels share. The component dereferences to this.
    pub vehicle: Vehicle,
    /// From 1 to 256 of them. When their number changes, all of them start again from rest.
    pub wheels: Vec<Wheel>,
}

impl VehicleController {
    /// A vehicle on these wheels.
    pub fn new(vehicle: Vehicle, wheels: impl Into<Vec<Wheel>>) -> Self {
        Self { vehicle, wheels: wheels.into() }
    }
}

/// Has a [`RigidBody`] follow its [`Transform`], which is then read and never written.
///
/// A kinematic body is carried there through each step, and pushes what is in its way. Any other body is
/// put there before the step, and so is one that is too far away to be carried. A dynamic body is also
/// stopped. The body's own scale is ignored.
///
/// This makes floats an input of the simulation. Peers agree only if their transforms have the same
/// bits, which Bevy's arithmetic does not promise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Serial)]
pub struct FollowTransform;

/// Counts entities in the order that they were given their first component of this crate.
///
/// It is rolled back with its entity, since a rollback respawns entities in no particular order. Its
/// value differs between peers, and only the order of two of them may bear on a result.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(clone_behavior = Ignore, on_remove = Self::stay_while_needed)]
pub(crate) struct Serial(u64);

/// Any of the components that need a [`Serial`].
type AnyPhysics<'a> = AnyOf<(
    &'a RigidBody,
    &'a AttachedCollider,
    &'a BodyJoint,
    &'a CharacterController,
    &'a VehicleController,
    &'a FollowTransform,
)>;

impl Serial {
    /// `remove_with_requires` takes this with any one component, though the entity may have others.
    fn stay_while_needed(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
        let Some(&serial) = world.get::<Self>(entity) else { return };
        world.commands().entity(entity).queue_silenced(move |mut entity: EntityWorldMut<'_>| {
            if entity.get_components::<AnyPhysics<'_>>().is_ok() {
                entity.insert(serial);
            }
        });
    }
}

impl Default for Serial {
    fn default() -> Self {
        // This never goes back, so what is spawned after a rollback follows all that was restored.
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The transform that a body was given for drawing, if that was since the last step.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Drawn(pub(crate) Option<Transform>);

macro_rules! dereference {
    ($($component:ident.$field:tt: $target:ty;)*) => {$(
        impl Deref for $component {
            type Target = $target;

            fn deref(&self) -> &$target {
                &self.$field
            }
        }

        impl DerefMut for $component {
            fn deref_mut(&mut self) -> &mut $target {
                &mut self.$field
            }
        }
    )*};
}

dereference! {
    RigidBody.0: Body;
    AttachedCollider.0: Collider;
    CharacterController.0: Character;
    VehicleController.vehicle: Vehicle;
}
