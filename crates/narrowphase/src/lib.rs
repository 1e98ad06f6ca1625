//! Distance, penetration, contact manifolds and ray casts.

#![no_std]

mod closest;
mod contact;
pub mod epa;
mod frame;
pub mod gjk;
mod manifold;
mod pair;
mod project;
pub mod sat;
mod simplex;
mod tolerance;

#[doc(hidden)]
pub use closest::{closest_between_segments, closest_on_segment, closest_on_triangle};
pub use contact::Contact;
pub use manifold::{Manifold, ManifoldPoint, Proximity, manifold};
pub use pair::Pair;
pub use project::Projection;
#[doc(hidden)]
pub use simplex::{Simplex, Vertex};
