//! Distance, penetration, contact manifolds and ray casts for the shapes of `instep-shapes`.
//!
//! # Invariants
//!
//! - An answer follows from the arguments alone, with the same bits on every machine.
//! - Pairs are worked out in the first shape's frame, so in fixed point a pair gives the same
//!   distance and normal wherever it is.
//! - Nothing allocates, recurses or panics. EPA works in memory that the caller lends.
//! - Every search is bounded. One that stops early gives its best answer, both bounds, and
//!   [`Contact::converged`] false: never "no hit".
//! - Normals are of unit length and point from A toward B.
//!
//! # Example
//!
//! ```
//! use instep_math::{Pose, Ray, Vec3, fixed};
//! use instep_narrowphase::{cast_ray, contact, epa};
//! use instep_shapes::Shape;
//!
//! let table = Shape::cuboid(Vec3::new(fixed!(2), fixed!(0.5), fixed!(1)));
//! let glass = Shape::cylinder(fixed!(0.25), fixed!(0.125));
//! let (origin, on_top) = (Pose::IDENTITY, Pose::from_position(Vec3::Y * fixed!(0.625)));
//!
//! let mut memory = [epa::Slot::EMPTY; 64];
//! let found = contact(&table, &origin, &glass, &on_top, fixed!(0), &mut memory)?.unwrap();
//! assert_eq!((found.distance, found.normal), (fixed!(-0.125), Vec3::Y));
//!
//! let down = Ray::new(Vec3::Y * fixed!(3), Vec3::NEG_Y);
//! assert_eq!(cast_ray(&glass, &on_top, &down, fixed!(10))?.unwrap().time, fixed!(2.125));
//! # Ok::<(), instep_narrowphase::QueryError>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Any two shapes | [`distance`], [`intersects`], [`contact()`], [`Contact`], [`QueryError`] |
//! | One shape | [`cast_ray`], [`RayHit`], [`project_point`], [`Projection`] |
//! | Contacts for a solver | [`manifold()`], [`Proximity`], [`Manifold`], [`ManifoldPoint`] |
//! | Any support maps | [`Pair`], [`gjk`], [`epa`], [`mpr`] |
//! | Polyhedra | [`sat`] |
//! | Two dimensions | [`planar`] |

#![no_std]

mod closest;
mod contact;
pub mod epa;
mod error;
mod frame;
pub mod gjk;
mod manifold;
pub mod mpr;
mod pair;
pub mod planar;
mod project;
mod query;
mod ray;
pub mod sat;
mod simplex;
mod tolerance;
mod triangle_culling;

#[doc(hidden)]
pub use closest::{closest_between_segments, closest_on_segment, closest_on_triangle};
pub use contact::Contact;
pub use error::QueryError;
pub use manifold::{Manifold, ManifoldPoint, Proximity, manifold};
#[doc(hidden)]
pub use manifold::{inner_edges, manifold_across, manifold_along};
pub use pair::Pair;
pub use project::Projection;
#[doc(hidden)]
pub use project::on_convex;
pub use query::{cast_ray, contact, distance, intersects, project_point};
pub use ray::RayHit;
#[doc(hidden)]
pub use simplex::{Simplex, Vertex};
#[doc(hidden)]
pub use triangle_culling::TriangleCuller;
