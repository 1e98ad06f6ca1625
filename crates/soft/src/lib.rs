//! Rope, cloth and soft solids that give the same bits on every machine, with or without a heap.
//!
//! A soft body is a mesh of finite elements with its mass lumped at their corners, the *particles*. It
//! is integrated explicitly, in as many substeps as its stiffest element needs, so it is as stiff as its
//! material says at any rate of stepping. Elements are computed eight at a time in 32-bit lanes.
//!
//! A `World` of `instep` takes soft bodies among its rigid ones. [`Simulation`] steps one alone.
//!
//! # Invariants
//!
//! - The same state gives the same bits on every target and at every width of lanes.
//! - The state is the particles' positions and velocities, and which elements are torn. No impulse or
//!   contact is carried from one step to the next.
//! - The forces of an element add up to nothing, and have no moment.
//! - No element vibrates faster than its substeps can follow. One that would is made softer.
//! - Nothing panics or needs a heap, and a call that is refused changes nothing.
//!
//! # Example
//!
//! A rope of constants swings down from one end.
//!
//! ```
//! use instep_math::Vec3;
//! use instep_soft::{Elements, Properties, RestShape, Simulation, batches_needed};
//! use instep_solver::Settings;
//!
//! const POINTS: [Vec3<f32>; 3] = [Vec3::ZERO, Vec3::new(0.5, 0.0, 0.0), Vec3::X];
//! const EDGES: Elements = Elements::Edges(&[[0, 1], [1, 2]]);
//! const ROPE: RestShape<f32> = RestShape::new(&POINTS, EDGES, &EDGES.sides::<4>());
//!
//! let mut rope = Simulation::<_, 3, { batches_needed(2, 1) }, 0>::new(ROPE, 0.1, Properties::new())?;
//! rope.set_damping(5.0)?;
//! rope.pin(0, Vec3::ZERO)?;
//! for _ in 0..300 {
//!     rope.step(&Settings::new(), &[])?;
//! }
//! assert!(rope.positions().last().unwrap().abs_diff_eq(Vec3::NEG_Y, 0.001));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | The shape at rest | [`RestShape`], [`Elements`], [`SoftShape`] and its generators, [`Skin`] |
//! | The material | [`Properties`] |
//! | Stepping one alone | [`Simulation`], [`batches_needed`] |
//!
//! # Where the methods are
//!
//! | Method | Source file |
//! |---|---|
//! | Springs of rope | `element/spring.rs` |
//! | Bending, and the rotation-free plate | `element/bending.rs` |
//! | Cloth as threads that stretch, shear and buckle | `element/membrane.rs` |
//! | Fixed corotated elasticity | `element/solid.rs` |
//! | Lumped mass, the stable time step, and softening | `model.rs` |
//! | Symplectic Euler, in substeps | `member.rs` |
//! | Wind, and the gas in a closed surface | `air.rs` |
//! | Contacts and pins as sequential impulses | `contact/` |
//! | The warm start, and its line search | `contact/warm_start.rs` |
//! | Contacts that follow a sphere, a capsule or a ridge | `contact/round.rs` |
//! | Sharing the rigid solver's substeps | `system.rs`, `port.rs` |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

mod air;
mod contact;
mod element;
mod error;
mod magnitude;
mod member;
mod model;
mod port;
mod properties;
mod shape;
mod simulation;
mod system;
mod tuning;
mod view;

pub use element::batches_needed;
pub use error::{Error, StepError};
pub use properties::Properties;
pub use shape::{Binding, Elements, RestShape, Skin, SoftShape};
pub use simulation::Simulation;
pub use tuning::{MAX_ELEMENTS, MAX_PARTICLES};

/// The parts of a step, for `instep`. Not public API.
#[doc(hidden)]
pub mod parts {
    pub use crate::contact::Contact;
    pub use crate::contact::rigid::{Kinds, Obstacle, Surface};
    pub use crate::contact::soft::{Leaf, TreeNodes, find_between};
    pub use crate::element::{Batch, Rows};
    pub use crate::member::{Member, NONE, Node, Outcome, Spot};
    pub use crate::port::Port;
    pub use crate::system::System;
    pub use crate::tuning::{MAX_COORDINATE, MAX_OFFSET, MAX_SPEED};
    pub use crate::view::{Facet, Particle, RayHit, View, tear};
}
