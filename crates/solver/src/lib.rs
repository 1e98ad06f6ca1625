//! A deterministic solver for contacts and joints, which knows nothing of shapes.
//!
//! It takes bodies, joints and the contact points that the caller has found, and advances them by
//! one [`step()`] in memory that the caller lends. The method is the soft step of Erin Catto's Box2D
//! and Box3D, which Rapier also uses: sequential impulses with warm starting, soft constraints and
//! substeps. Contacts are solved eight at a time in 32-bit lanes, in fixed point as in `f32`. Each
//! tree of joints is solved at once, by Featherstone's articulated-body algorithm.
//!
//! # Invariants
//!
//! - The same state and lists give the same bits on every target and at every [`LaneWidth`].
//! - Only differences of positions are used, so fixed point is exactly the same anywhere.
//! - A step does not allocate or panic, and one that is refused changes nothing.
//! - What is compared, hashed and saved is all of the state. The rest follows from it.
//!
//! # Example
//!
//! A pendulum. `examples/bounce.rs` supplies a contact.
//!
//! ```
//! use instep_math::{Fixed, Pose, Vec3, fixed};
//! use instep_solver::*;
//!
//! let mass = Mass { mass: fixed!(1), radii: Vec3::splat(fixed!(0.06)), reach: fixed!(0.1) };
//! let poses = [Pose::<Fixed>::IDENTITY, Pose::from_position(Vec3::X)];
//! let mut bodies =
//!     [Body::new(BodyKind::Static, poses[0], Mass::ZERO), Body::new(BodyKind::Dynamic, poses[1], mass)];
//! let hinge = JointDef::in_world(JointKind::Hinge(Freedom::FREE), poses, [Vec3::ZERO; 2], Vec3::Z)?;
//! let mut joints = [Joint::new(0, 1, hinge)?];
//!
//! let (mut body_scratch, mut joint_scratch) = ([BodyScratch::EMPTY; 2], [JointScratch::EMPTY]);
//! for _ in 0..36 {
//!     let system = System::new(&mut bodies, &[1]).with_joints(&mut joints, &[0]);
//!     let scratch = Scratch::new(&mut body_scratch).with_joints(&mut joint_scratch, &mut []);
//!     step(&Settings::new(), system, scratch)?;
//! }
//! assert!(bodies[1].pose().position.y < fixed!(-0.99));
//! # Ok::<(), Error>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Bodies | [`Body`], [`BodyKind`], [`Mass`], [`Locks`] |
//! | Contacts | [`Contact`], [`ContactPoint`], [`Surface`] |
//! | Joints | [`Joint`], [`JointDef`], [`JointKind`], [`Freedom`], [`Spring`], [`Motor`], [`Target`], [`Pd`], [`Coupling`] |
//! | Stepping | [`step()`], [`step_without_joints`], [`System`], [`Settings`], [`Islands`] |
//! | Memory | [`Scratch`], [`BodyScratch`], [`ContactScratch`], [`JointScratch`] |
//!
//! # Where the methods are
//!
//! | Method | Source file |
//! |---|---|
//! | The order of a step and its substeps | `step.rs`, `stage.rs` |
//! | How an island chooses its substeps | `refinement.rs` |
//! | Semi-implicit Euler integration, and the gyroscopic term | `body/integrate.rs`, `body/rotation.rs` |
//! | Reduced mass and mass ratios | `body/mass.rs` |
//! | Soft constraints, which replace Baumgarte stabilisation | `softness.rs` |
//! | Jacobians and effective mass | `contact/rows.rs`, `contact/effective_mass.rs` |
//! | Sequential impulses: warm start, relaxation, friction | `contact/kernel.rs` |
//! | Restarting the warm start under a heavy body | `contact/recoil.rs` |
//! | Restitution, by Poisson's and Newton's rules | `contact/impact.rs` |
//! | Joint coordinates; limits, springs and motors | `joint/geometry.rs`, `joint/law.rs` |
//! | The articulated-body algorithm, and spatial algebra | `multibody/articulated.rs`, and `spatial.rs` in `instep-math` |
//! | Contacts, loops and gears that feel a whole tree | `multibody/`, `contact/linked/` |
//! | Wheels, tyres, differentials and feet | `support/` |
//! | The seam at which soft bodies share the substeps | `support/guest.rs` |
//! | Graph colouring | `colour.rs` |
//! | A colour on several threads | `contact/threads.rs` |
//! | Islands, by union-find | `island.rs` |
//! | SIMD lanes and their scaling | `lanes/` |

#![no_std]

#[cfg(shared_colours)]
extern crate alloc;

mod algebra;
mod body;
mod colour;
mod contact;
mod context;
mod derived;
mod dispatch;
mod error;
mod island;
mod joint;
#[doc(hidden)]
pub mod lanes;
mod multibody;
mod refinement;
mod scalar;
mod scratch;
mod settings;
mod softness;
mod stage;
mod step;
#[doc(hidden)]
pub mod support;
mod tuning;

pub use body::{Body, BodyKind, Locks, Mass};
pub use contact::{Contact, ContactPoint, ContactScratch, MAX_POINTS, Surface};
pub use error::Error;
pub use island::{Islands, Member};
pub use joint::{Coupling, Freedom, Joint, JointDef, JointKind, Motor, Pd, Spring, Target};
pub use multibody::JointScratch;
pub use scalar::Scalar;
pub use scratch::{BodyScratch, PivotScratch, Scratch};
pub use settings::{LaneWidth, Settings};
pub use step::{System, step, step_without_joints};

// For `instep`.
#[doc(hidden)]
pub use {body::unlocked, step::advance};
