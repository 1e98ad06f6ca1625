//! Collision shapes, their bounds and their mass, and convex hulls.
//!
//! # Invariants
//!
//! - A [`Shape`] is a small `Copy` value. Large ones are views of tables, which may be constants in
//!   flash, lie in memory that the caller lent to a builder, or be shared through a [`Geometry`].
//! - Every shape is a set of convex [`Part`]s with fixed indices.
//! - Builders and [`Shape::validate`] refuse bad input by name. Nothing panics or recurses.
//! - In fixed point, bounds move by exactly what their shape moves, and mass properties keep their
//!   precision from millimetres to kilometres.
//!
//! # Example
//!
//! ```
//! use instep_math::{Fixed, Pose, Vec3, fixed};
//! use instep_shapes::Shape;
//!
//! const CRATE: Shape<Fixed> = Shape::cuboid(Vec3::splat(fixed!(0.5)));
//!
//! CRATE.validate()?;
//! assert_eq!(CRATE.solid()?.with_density(fixed!(700))?.mass, fixed!(700));
//! assert_eq!(CRATE.bounds(&Pose::from_position(Vec3::Y)).max.y, fixed!(1.5));
//! # Ok::<(), instep_shapes::ShapeError>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Any shape | [`Shape`], [`Geometry`], [`ShapeKind`], [`ShapeKinds`], [`ShapeError`] |
//! | Convex shapes | [`SupportMap`], [`Sphere`], [`Capsule`], [`Cuboid`], [`Cylinder`], [`Cone`], [`Triangle`], [`Hull`] |
//! | Other shapes | [`Plane`], [`Mesh`], [`HeightField`], [`Compound`]; their [`Part`], [`Border`] and [`Fold`] |
//! | Mass | [`Solid`], [`MassProperties`], [`Submerged`] |
//! | Hull building | [`quickhull()`], [`graham_scan`] |
//! | Bounding volumes | [`Shape::bounds`], [`OrientedBox`], [`BoundingSphere`] |
//! | Firmware | [`Shape::among`], [`Shape::rust_constant`] |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

mod bake;
mod bounding_sphere;
mod compound;
mod dispatch;
#[cfg(feature = "serde")]
mod encode;
mod error;
mod flat;
mod geometry;
mod graham;
mod height_field;
mod height_tile;
mod hull;
mod inertia;
mod kind;
mod limits;
mod mass;
mod mesh;
mod oriented_box;
#[cfg(feature = "alloc")]
mod owned;
mod part;
mod quickhull;
mod revolution;
mod round;
mod scaled;
mod search;
mod shape;
mod submerged;
mod support;

pub use bounding_sphere::BoundingSphere;
pub use compound::Compound;
pub use dispatch::Among;
pub use error::{Element, Quantity, ShapeError};
pub use flat::{Cuboid, Plane, Triangle};
pub use geometry::Geometry;
pub use graham::graham_scan;
pub use height_field::HeightField;
#[doc(hidden)]
pub use height_tile::{HeightTile, TILE_SIDE};
pub use hull::{Edge, Face, Hull};
pub use instep_broadphase::Node;
pub use kind::{ShapeKind, ShapeKinds};
pub use limits::{
    MAX_CHILDREN, MAX_COORDINATE, MAX_HULL_VERTICES, MAX_POINTS, MAX_TRIANGLES, PLANE_REACH,
};
pub use mass::{MassProperties, Solid};
pub use mesh::{Facet, Mesh, MeshScratch, MeshTables};
pub use oriented_box::OrientedBox;
pub use part::{Border, Fold, Part};
pub use quickhull::{HullScratch, HullTables, ScratchFace, ScratchPoint, quickhull};
pub use round::{Capsule, Cone, Cylinder, Sphere};
pub use shape::Shape;
pub use submerged::Submerged;
pub use support::SupportMap;
