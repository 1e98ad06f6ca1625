//! Deterministic scalars, vectors and rotations for Instep.
//!
//! Code is written once against [`Real`] and runs on [`Fixed`] (Q32.32, integers only), `f32`,
//! `f64` or [`FastF32`].
//!
//! # Invariants
//!
//! - Every function gives the same bits on every target, in debug and release. `Fixed` promises
//!   this without exception, floats wherever IEEE 754 holds.
//! - Nothing panics, allocates or recurses, and every loop is bounded.
//! - Sums of products are kept [`Wide`] and rounded once. Lengths, directions and inverses divide
//!   out scale first, so they hold for tiny and huge values alike.
//!
//! # Example
//!
//! ```
//! use instep_math::{Fixed, Quat, Real, Vec3, fixed};
//!
//! let turn = Quat::from_axis_angle(Vec3::Z, Fixed::FRAC_PI_2);
//! let arm = turn * Vec3::new(fixed!(2.5), fixed!(0), fixed!(0));
//! assert_eq!(format!("{arm:.6}"), "[0.000000, 2.500000, 0.000000]");
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Scalars | [`Real`], [`Wide`], [`Fixed`], [`FastF32`] |
//! | Constants | [`Literal`], [`lit!`], [`fixed!`] |
//! | Geometry | [`Vec2`], [`Vec3`], [`Quat`], [`EulerRot`], [`Mat3`], [`Pose`], [`Aabb`], [`Ray`] |
//! | Hashing | [`Digest`], [`Hashed`], [`hashed_fields!`], [`libm_fingerprint`] |
//! | Random numbers | [`Rng`] |

#![cfg_attr(not(test), no_std)]

#[cfg(all(feature = "std", not(test)))]
extern crate std;

mod aabb;
#[doc(hidden)]
pub mod bounded;
mod digest;
mod euler;
mod fast_f32;
mod fingerprint;
mod float;
mod inherent;
#[cfg(feature = "mint")]
mod interop;
mod literal;
mod mat3;
mod mixed;
mod outline;
mod pose;
mod q32;
mod quat;
mod ray;
mod real;
mod rng;
#[doc(hidden)]
pub mod spatial;
#[cfg(test)]
mod tests;
mod vector;

pub use aabb::Aabb;
#[doc(hidden)]
pub use digest::Folded;
pub use digest::{Digest, Hashed};
pub use euler::EulerRot;
pub use fast_f32::FastF32;
pub use fingerprint::libm_fingerprint;
pub use literal::Literal;
pub use mat3::Mat3;
#[cfg(feature = "mint")]
pub use mint;
pub use pose::Pose;
pub use q32::{Fixed, WideFixed};
pub use quat::Quat;
pub use ray::Ray;
pub use real::{ParseRealError, Plain, Real, ScalarKind, Wide};
pub use rng::Rng;
pub use vector::{Vec2, Vec3};
