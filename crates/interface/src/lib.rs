//! Instep without type parameters: one [`World`] whose scalar is chosen at run time.
//!
//! The engine is compiled here, once for each scalar. A command, a server or a binding to another
//! language that stands on this crate compiles none of it again.
//!
//! ```
//! use instep_interface::{Body, BodyKind, Collider, ScalarKind, Shape, World};
//!
//! let mut world = World::new(ScalarKind::Fixed);
//! let sphere = Shape::Sphere { radius: 0.5.into() }.build(world.scalar())?;
//! let ball = world.add_body(&Body::new(BodyKind::Dynamic), &[Collider::new(sphere)])?;
//! world.step()?;
//! assert!(world.view().body(ball)?.velocity[1].to_f64() < 0.0);
//! # Ok::<(), instep_interface::Error>(())
//! ```
//!
//! # Invariants
//!
//! - The same calls give the same bits as on [`instep::World`].
//! - A [`Number`] that is read from a world goes back into it without loss.
//! - A refused call changes nothing, and gives a [`Code`] whose number is the same in every release.
//! - No input causes a panic, and a world grows no further than [`SCENE_CEILING`] unless told to.
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Simulating | [`World`], [`Scene`], [`Settings`], [`Error`], [`Code`] |
//! | Numbers | [`ScalarKind`], [`scalar_name`], [`libm_fingerprint`], [`Number`], [`Vector`], [`Pose`] |
//! | Describing | [`Shape`], [`Geometry`], [`Collider`], [`Body`], [`Joint`], [`Coupling`], [`Character`], [`Vehicle`], [`Wheel`], [`Water`] |
//! | Soft bodies | [`SoftForm`], [`Elements`], [`SoftShape`], [`SoftBody`], [`SoftProperties`], [`SoftState`], [`Pin`], [`SoftHit`] |
//! | Changing a body | [`BodyEdit`], [`Push`], [`Blast`] |
//! | Reading | [`View`], [`BodyState`], [`JointState`], [`CharacterState`], [`VehicleState`], [`BodyContact`], [`Imu`], [`Event`], [`Ray`] |
//! | Robots in no world | [`Model`], [`Robot`], [`Goal`], [`Solution`] |
//! | Saving | [`Snapshot`], [`World::start_recording`], [`Replay`], [`Player`] |

#[macro_use]
mod scalar;
#[macro_use]
mod mirror;

mod code;
#[doc(hidden)]
pub mod command;
mod error;
mod imu;
mod number;
mod objects;
mod queries;
mod replay;
mod robot;
mod view;
mod world;

pub use instep::math::{Fixed, ScalarKind};
pub use instep::shapes::ShapeKind;
pub use instep::soft::Elements;
pub use instep::{
    BodyId, BodyKind, Capacity, ColliderId, Combine, FORMAT_VERSION, Falloff, Filter, JointId,
    Layers, Locks, Overlap, SIMULATION_VERSION, Tear,
};
pub use instep_import::{Model, SCENE_CEILING, Scene};
pub use instep_replay::{
    Cause, Comparison, Difference, Drift, Frame, KEYFRAME_INTERVAL, Parting, Verdict,
};

pub use self::code::Code;
pub use self::error::Error;
pub use self::imu::{Imu, ImuReading};
pub use self::number::{Number, Pose, Vector};
pub use self::objects::blast::Blast;
pub use self::objects::body::{Body, BodyEdit, BodyState, Mass, MassProperties, Push};
pub use self::objects::character::{Character, CharacterState, Ground};
pub use self::objects::collider::{Collider, Material};
pub use self::objects::event::{BodyContact, Contact, Event};
pub use self::objects::geometry::{Geometry, Shape};
pub use self::objects::joint::{
    Coupling, Freedom, Joint, JointKind, JointState, Motor, Mount, Pd, Spring, Target,
};
pub use self::objects::query::{Closest, ContactPoint, Separation};
pub use self::objects::ray::{Hit, Ray};
pub use self::objects::settings::Settings;
pub use self::objects::soft::{Pin, SoftBody, SoftHit, SoftProperties, SoftState};
pub use self::objects::soft_shape::{SoftForm, SoftShape};
pub use self::objects::vehicle::{Tyre, Vehicle, VehicleState, Wheel, WheelState};
pub use self::objects::water::{Submerged, Water};
pub use self::replay::{Player, Replay};
pub use self::robot::{Goal, Limits, Orientation, Robot, Solution};
pub use self::scalar::{libm_fingerprint, scalar_name};
pub use self::view::{MOTION_LENGTH, View};
pub use self::world::{Bookmark, MAX_THREADS, PARTICLE_LENGTH, Snapshot, World};
