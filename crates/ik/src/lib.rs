//! Kinematics and dynamics of robots, for a control loop on a microcontroller.
//!
//! A robot is a tree of [`Link`]s, which can be constants in flash. [`Robot`] borrows them and
//! adds what is set at run time. Joint values, speeds and efforts are slices with one entry for
//! each joint that moves on its own, in the order of the links, after six for a floating base.
//! Units are SI.
//!
//! # Invariants
//!
//! - Nothing allocates, recurses or panics. Scratch is on the stack, sized by `N`, the most links
//!   that a `Robot<R, N>` can have.
//! - Work is bounded by a count of iterations, never by a clock, so results are the same bits on
//!   every machine.
//! - "Solved" means that forward kinematics of the very values returned is within tolerance, and
//!   that they are within the joints' limits.
//! - A refused call changes nothing.
//!
//! # Example
//!
//! ```
//! use instep_ik::{Goal, Link, Robot, Search};
//! use instep_math::{Pose, Vec3};
//!
//! const BONE: Pose<f32> = Pose::from_position(Vec3::new(0.5, 0.0, 0.0));
//! static LINKS: [Link<f32>; 3] = [
//!     Link::revolute(Vec3::Z, -3.0, 3.0),
//!     Link::revolute(Vec3::Z, 0.0, 2.5).child_of(0).at(BONE),
//!     Link::fixed().child_of(1).at(BONE),
//! ];
//!
//! let robot = Robot::<f32, 3>::new(&LINKS)?;
//! let goal = Goal::position(Vec3::new(0.5, 0.5, 0.0));
//! let mut search = Search::new(&robot, [goal], &[0.5, 1.0])?;
//! assert!(search.run(&robot, 100)?.solved);
//! assert!((search.joints()[1] - 1.5708).abs() < 1e-3);
//! # Ok::<(), instep_ik::Error>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | The model | [`Link`], [`Inertia`], [`Dh`], [`Robot`] |
//! | Forward kinematics | [`Robot::pose`], [`Robot::jacobian`], [`Robot::manipulability`] |
//! | Reaching a goal from anywhere | [`Goal`], [`Search`] |
//! | Control loops | [`Tracker`], [`Robot::joint_speeds`], [`Move`] |
//! | Jerk-limited moves, lines and arcs | [`Trajectory`], [`ToolPath`], [`ToolMove`] |
//! | Dynamics | [`Robot::efforts`], [`Robot::gravity_efforts`], [`Robot::mass_matrix`], [`Robot::accelerations`] |
//! | A floating base, external forces, the centre of mass | [`Posture`] |
//! | Friction and rotor inertia | [`Losses`], [`Geared`] |
//! | Delta robots and five-bar legs | [`ClosedChain`] |
//! | Animation | [`two_bone`], [`fabrik`] |

#![no_std]

mod animation;
mod centre_of_mass;
mod closed_chain;
mod dh;
mod dynamics;
mod error;
mod forward;
mod generalised;
mod goal;
mod inertia;
mod kinematics;
mod linear;
mod link;
mod losses;
mod motion;
mod newton_euler;
mod posture;
mod problem;
mod robot;
mod search;
mod sparse;
mod tolerance;
mod track;
mod trajectory;

pub use animation::{Limb, fabrik, two_bone};
pub use closed_chain::{Assembly, ClosedChain, Elbow};
pub use dh::{Dh, DhRow};
pub use error::Error;
pub use goal::{Goal, Outcome, Weights};
pub use inertia::Inertia;
pub use kinematics::Twist;
#[doc(hidden)]
pub use linear::solve_positive_definite;
pub use link::{JointKind, Limits, Link, Mimic};
pub use losses::{Geared, Losses};
pub use motion::Move;
pub use newton_euler::Wrench;
pub use posture::Posture;
pub use robot::{Calibration, Robot, Tip};
pub use search::Search;
pub use track::Tracker;
pub use trajectory::{RateLimits, ToolMove, ToolPath, Trajectory};
