//! Rigid and soft-body physics that gives the same bits on every machine, with or without a heap.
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
//! | Describing | [`Body`], [`Collider`], [`Material`], [`Layers`], [`Mass`], [`Joint`], [`Coupling`], [`Character`], [`Blast`], [`Water`] |
//! | Reading | [`BodyRef`], [`JointRef`], [`ContactRef`], [`Imu`], [`CharacterState`], [`BodyId`], [`ColliderId`], [`JointId`] |
//! | Driving | [`Vehicle`], [`Wheel`], [`Tyre`], [`VehicleRef`], [`WheelRef`] |
//! | Rope, cloth and soft solids | [`SoftShape`], [`SoftBody`], [`SoftProperties`], [`Pin`], [`SoftRef`], [`SoftHit`] |
//! | Querying | [`Filter`], [`Hit`], [`Closest`], [`ContactPoint`], [`Camera`] |
//! | Drawing | [`World::draw`], [`Mark`] |
//! | Robots | [`ik`], [`SelfCollision`] |
//! | Saving | [`Snapshot`], [`History`]; with `serde`, `World::encode`, `Snapshot::decode` and `GeometrySet` |
//! | Memory | [`Storage`], [`inline_storage!`], [`Capacity`] |
//! | The stages, each of use alone | [`math`], [`store`], [`broadphase`], [`shapes`], [`narrowphase`], [`ccd`], [`solver`], [`soft`], [`ik`] |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "threads")]
extern crate std;

// The layers, from the bottom up. Each uses only those before it.
mod base;

mod definitions;

mod state;

mod index;

mod edit;
mod query;

mod step;

#[cfg(feature = "serde")]
mod save;

mod world;

mod aliases;

pub use instep_soft::{Properties as SoftProperties, SoftShape};
pub use instep_solver::{
    BodyKind, Coupling, Freedom, JointKind, Locks, Motor, Pd, Scalar, Settings, Spring, Target,
};
pub use {
    instep_broadphase as broadphase, instep_ccd as ccd, instep_ik as ik, instep_math as math,
    instep_narrowphase as narrowphase, instep_shapes as shapes, instep_soft as soft,
    instep_solver as solver, instep_store as store,
};

#[cfg(feature = "threads")]
pub use instep_threads as threads;

pub use self::aliases::{fast_float32, fixed, float32, float64};
pub use self::base::capacity::{Capacity, Resource};
pub use self::base::envelope::Quantity;
pub use self::base::error::Error;
pub use self::base::id::{BodyId, ColliderId, JointId, MAX_INDEX};
#[cfg(feature = "alloc")]
pub use self::base::storage::Heap;
pub use self::base::storage::Storage;
#[cfg(feature = "serde")]
pub use self::base::version::FORMAT_VERSION;
pub use self::base::version::SIMULATION_VERSION;
pub use self::definitions::*;
pub use self::query::{
    BodyRef, Camera, Closest, ContactPoint, ContactRef, Filter, Hit, JointRef, Mark, SelfCollision,
    SoftHit, SoftRef, VehicleRef, WheelRef,
};
#[cfg(all(feature = "serde", feature = "alloc"))]
pub use self::save::geometry_set::GeometrySet;
#[cfg(feature = "serde")]
pub use self::save::{DecodeError, GeometrySource, Header, Section};
pub use self::world::World;
pub use self::world::history::History;
pub use self::world::imu::{Imu, ImuReading};
pub use self::world::snapshot::Snapshot;

// For the other crates of this workspace, and for macros.
#[doc(hidden)]
pub use self::base::storage::Item;
#[doc(hidden)]
pub use self::edit::bodies::{BodyEdit, Push};
#[doc(hidden)]
pub use self::edit::{Change, MoreColliders, ShapeName};
#[cfg(all(feature = "serde", feature = "alloc"))]
#[doc(hidden)]
pub use self::save::inspect::{Subject, Visitor, inspect};
#[doc(hidden)]
pub use self::step::groups::grouping_room;
#[doc(hidden)]
pub use self::step::supports::hold_room;
#[doc(hidden)]
pub use self::step::sweep::assembly::assembly_room;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use self::world::journal::{Bookmark, Journal};
