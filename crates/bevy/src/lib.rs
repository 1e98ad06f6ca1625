//! [Instep](instep)'s physics for Bevy, in fixed point: the same bits on every machine, with rollback by
//! bevy_ggrs.
//!
//! ```
//! use bevy::prelude::*;
//! use instep_bevy::fixed::{Body, Shape, real, vec3};
//! use instep_bevy::{InstepPlugin, Physics, RigidBody};
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, InstepPlugin::default()));
//! let world = app.world_mut();
//! world.spawn(RigidBody(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50)))));
//! let ball = Body::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 5, 0));
//! let ball = world.spawn(RigidBody(ball)).id();
//!
//! // A running app does this as time passes.
//! (0..120).for_each(|_| world.run_schedule(FixedPostUpdate));
//!
//! let position = world.resource::<Physics>().body(ball)?.position();
//! assert!(position.abs_diff_eq(vec3!(0, 1, 0), real!(0.001)));
//! # Ok::<(), instep_bevy::Cause>(())
//! ```
//!
//! # Invariants
//!
//! - The world follows from the values of the components and of the pushes. Ids, and the order in which
//!   changes reach the world, do not depend on entity numbers, archetypes, hash maps, change ticks or the
//!   order of a query. The order of spawning decides only which of two equal objects has which id.
//! - Transforms are for drawing. None is read, but for a body with [`FollowTransform`], and none that is
//!   read depends on the frame rate.
//! - Nothing that the engine refuses panics. It becomes a [`Refusal`], with its entity and its cause.
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Setting up | [`InstepPlugin`], [`PhysicsSystems`]; with the feature `ggrs`, `InstepRollbackPlugin`; with `threads`, `PhysicsThreads` |
//! | Components | [`RigidBody`], [`AttachedCollider`], [`BodyJoint`], [`CharacterController`], [`VehicleController`], [`FollowTransform`] |
//! | Pushing, reading and querying | [`Physics`], [`Owner`] |
//! | Messages | [`PhysicsEvent`], [`Refusal`], [`Cause`] |
//! | Drawing | [`convert`], [`Physics::debug_lines`]; with the feature `debug-lines`, `DebugLinesPlugin` |
//! | The engine's own types | [`fixed`], [`instep`] |

mod components;
pub mod convert;
mod events;
mod follow;
#[cfg(feature = "debug-lines")]
mod gizmos;
mod joint;
mod ledger;
mod lines;
mod physics;
mod plugin;
mod pushes;
mod refusal;
#[cfg(feature = "ggrs")]
mod rollback;
mod step;
mod sync;
#[cfg(feature = "threads")]
mod threads;
mod transforms;

pub use instep::{self, fixed};

pub use self::components::{
    AttachedCollider, CharacterController, FollowTransform, RigidBody, VehicleController,
};
pub use self::events::PhysicsEvent;
#[cfg(feature = "debug-lines")]
pub use self::gizmos::DebugLinesPlugin;
pub use self::joint::BodyJoint;
pub use self::ledger::Owner;
pub use self::lines::LineKind;
pub use self::physics::Physics;
pub use self::plugin::{InstepPlugin, PhysicsSystems};
pub use self::refusal::{Cause, Refusal};
#[cfg(feature = "ggrs")]
pub use self::rollback::InstepRollbackPlugin;
#[cfg(feature = "threads")]
pub use self::threads::PhysicsThreads;

#[cfg(all(doctest, feature = "ggrs"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
