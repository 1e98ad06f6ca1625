//! Finds when two moving shapes first touch, so that nothing passes through anything between steps.
//!
//! [`time_of_impact`] suits most uses. The methods behind it, and some others, are public too:
//!
//! | Method | Shapes | Spin | Never late |
//! |---|---|---|---|
//! | [`closed_form`] | spheres and capsules, against those, planes and triangles | no | yes |
//! | [`linear_sweep`] | any | no | yes |
//! | [`conservative_advancement`] | any | yes | yes |
//! | [`bilateral_advancement`] | any | yes | yes |
//! | [`swept_spheres`] | any, roughly | yes | yes |
//! | [`particle_cast`] | a point against any | no | for a point |
//!
//! # Invariants
//!
//! - No time is after the true impact by more than rounding, even when the budget runs out.
//! - In `Fixed`, moving both shapes by one offset changes no bit of a time or a normal.
//! - Nothing allocates, recurses or panics, and every loop is bounded.
//!
//! # Example
//!
//! ```
//! use instep_ccd::{Motion, Moving, Options, Outcome, time_of_impact};
//! use instep_math::{Pose, Vec3};
//! use instep_shapes::Shape;
//!
//! let (wall, ball) = (Shape::cuboid(Vec3::new(0.5, 9.0, 9.0)), Shape::sphere(0.5));
//! let shot = Motion::linear(Vec3::new(-11.0, 0.0, 0.0).into(), Vec3::new(500.0, 0.0, 0.0));
//! let (a, b) = (Moving::new(&wall, Motion::still(Pose::IDENTITY)), Moving::new(&ball, shot));
//!
//! let Outcome::Hit(impact) = time_of_impact(&a, &b, &Options::until(1.0))? else { panic!() };
//! assert!(f64::abs(impact.time - 0.02) < 1e-9 && impact.normal.x < -0.999);
//! # Ok::<(), instep_ccd::SweepError>(())
//! ```
//!
//! # Modules
//!
//! `methods` is the public face, with `motion` and `outcome`. `moving` breaks shapes into convex
//! parts, each a `piece`, on which `closed`, `linear`, `advance`, `bilateral` and `spheres` work.
//! `swept_body` is how a world stops its fast bodies.

#![no_std]

mod advance;
mod bilateral;
mod closed;
mod linear;
mod methods;
mod motion;
mod moving;
mod outcome;
mod piece;
mod spheres;
mod swept_body;
mod tolerance;

pub use methods::{
    bilateral_advancement, closed_form, conservative_advancement, linear_sweep, particle_cast,
    swept_spheres, time_of_impact,
};
pub use motion::Motion;
pub use moving::Moving;
#[doc(hidden)]
pub use moving::SweptBounds;
pub use outcome::{Impact, Options, Outcome, SweepError};
#[doc(hidden)]
pub use piece::Piece;
#[doc(hidden)]
pub use swept_body::{Halt, SweptBody};
