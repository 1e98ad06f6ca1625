//! Distance, penetration, contact manifolds and ray casts.

#![no_std]

mod closest;
mod contact;
pub mod epa;
mod error;
mod frame;
pub mod gjk;
mod manifold;
mod pair;
mod project;
mod query;
mod ray;
pub mod sat;
mod simplex;
mod tolerance;

#[doc(hidden)]
pub use closest::{closest_between_segments, closest_on_segment, closest_on_triangle};
pub use contact::Contact;
pub use error::QueryError;
pub use manifold::{Manifold, ManifoldPoint, Proximity, manifold};
pub use pair::Pair;
pub use project::Projection;
pub use query::{cast_ray, contact, distance, intersects, project_point};
pub use ray::RayHit;
#[doc(hidden)]
pub use simplex::{Simplex, Vertex};
