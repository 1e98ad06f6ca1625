//! Rigid-body physics that gives the same bits on every machine, with or without a heap.
//!
//! ```
//! use instep::fixed::{Body, Shape, World, real, vec3};
//!
//! let mut world = World::new();
//! world.add(Body::stationary(Shape::cuboid(vec3!(50, 0.5, 50))))?;
//! let ball = world.add(Body::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 5, 0)))?;
//!
//! for _ in 0..120 {
//!     world.step()?;
//! }
//! assert!(world.body(ball)?.position().abs_diff_eq(vec3!(0, 1, 0), real!(0.001)));
//! println!("{:016x}", world.hash());
//! # Ok::<(), instep::Error>(())
//! ```
//!
//! # Invariants
//!
//! - The same state and calls give the same bits on every target, in debug and release. `Fixed`
//!   promises this without exception, and floats wherever IEEE 754 holds.
//! - Results follow from the state alone: not from the order of insertion (given the same ids), the
//!   storage, the capacity or the shape of a tree.
//! - Nothing needs a heap, panics, recurses or loops without a bound.
//! - A call that returns an error has changed nothing. That includes [`World::step`].
//! - Numbers outside the envelope, which [`Quantity`] lists, are refused.
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | One scalar, without type parameters | [`fixed`], [`float32`], [`float64`], [`fast_float32`] |
//! | Simulating | [`World`], [`Settings`], [`Event`], [`Error`] |
//! | Describing | [`Body`], [`Collider`], [`Material`], [`Layers`], [`Mass`], [`Joint`], [`Character`] |
//! | Reading | [`BodyRef`], [`JointRef`], [`CharacterState`], [`BodyId`], [`ColliderId`], [`JointId`] |
//! | Querying | [`Filter`], [`Hit`], [`Closest`], [`ContactPoint`], [`Camera`] |
//! | Drawing | [`World::draw`], [`Mark`] |
//! | Robots | [`ik`], [`SelfCollision`] |
//! | Saving | [`Snapshot`], [`History`]; with `serde`, `World::encode`, `Snapshot::decode` and `GeometrySet` |
//! | Memory | [`Storage`], [`inline_storage!`], [`Capacity`] |
//! | The stages, each of use alone | [`math`], [`store`], [`broadphase`], [`shapes`], [`narrowphase`], [`ccd`], [`solver`], [`ik`] |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

mod aliases;
mod body;
mod capacity;
mod changes;
mod character;
mod collider;
mod draw;
mod edit;
mod envelope;
mod error;
mod event;
mod id;
mod index;
#[cfg(all(feature = "_instances", not(test)))]
mod instances;
mod joint;
#[cfg(feature = "alloc")]
mod journal;
mod layers;
mod macros;
mod mass;
mod material;
mod memory;
mod query;
mod roster;
mod self_collision;
mod slots;
mod snapshot;
mod state;
mod step;
mod storage;
mod tolerance;
mod touch;
mod view;
mod world;

pub use instep_solver::{
    BodyKind, Freedom, JointKind, Locks, Motor, Scalar, Settings, Spring, Target,
};
pub use {
    instep_broadphase as broadphase, instep_ccd as ccd, instep_ik as ik, instep_math as math,
    instep_narrowphase as narrowphase, instep_shapes as shapes, instep_solver as solver,
    instep_store as store,
};

pub use self::aliases::{fast_float32, fixed, float32, float64};
pub use self::body::Body;
pub use self::capacity::{Capacity, Resource};
pub use self::character::{Character, CharacterState, Ground};
pub use self::collider::Collider;
pub use self::draw::Mark;
#[doc(hidden)]
pub use self::edit::{BodyEdit, Change, MoreColliders, Push};
pub use self::envelope::Quantity;
pub use self::error::Error;
pub use self::event::{ContactInfo, Event, Overlap};
pub use self::id::{BodyId, ColliderId, JointId, MAX_INDEX};
pub use self::joint::{Joint, Mount};
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use self::journal::{Bookmark, Journal};
pub use self::layers::Layers;
pub use self::mass::Mass;
pub use self::material::{Combine, Material};
pub use self::query::{Camera, Closest, ContactPoint, Filter, Hit};
pub use self::self_collision::SelfCollision;
#[cfg(all(feature = "serde", feature = "alloc"))]
pub use self::snapshot::portable::GeometrySet;
#[cfg(feature = "serde")]
pub use self::snapshot::portable::{DecodeError, FORMAT_VERSION, GeometrySource, Header, Section};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use self::snapshot::portable::{Subject, Visitor, inspect};
pub use self::snapshot::{History, Snapshot};
#[doc(hidden)]
pub use self::step::groups::grouping_room;
#[cfg(feature = "alloc")]
pub use self::storage::Heap;
pub use self::storage::Storage;
pub use self::view::{BodyRef, JointRef};
pub use self::world::World;

/// Goes up whenever a release changes the bits that any simulation gives. Snapshots and replays
/// carry it, and peers in one game must agree on it.
pub const SIMULATION_VERSION: u32 = 1;
