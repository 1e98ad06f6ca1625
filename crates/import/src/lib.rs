//! Scene, mesh, robot and world files for Instep.
//!
//! # Invariants
//!
//! - A file gives the same numbers on every machine, however its lines end and whether or not it
//!   has a byte-order mark.
//! - Bad input gives an error that names the file, the line and the value. Nothing panics.
//! - Files are parsed into descriptions that belong to no scalar, and then built in any.
//!
//! # Example
//!
//! ```
//! use instep_math::Fixed;
//! use instep_shapes::Geometry;
//! use instep_import::MeshData;
//!
//! let quad = MeshData::from_obj(b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4")?;
//! let floor = Geometry::<Fixed>::mesh(quad.points()?, &quad.triangles)?;
//! assert_eq!(floor.shape().part_count(), 2);
//! # Ok::<(), instep_import::ImportError>(())
//! ```
//!
//! # Contents
//!
//! | Topic | Items |
//! |---|---|
//! | Scenes | [`Scene`], [`Simulation`] |
//! | OBJ, STL, COLLADA and glTF | [`MeshData`] |
//! | URDF, SDFormat and MJCF | [`Model`], [`ReadOptions`], [`LinkShape`], [`Placement`], [`Rig`] |

// Large generic functions here are `#[inline(never)]`. They are compiled once for each scalar in a
// user's crate, where inlining each into its one caller would have it optimised again.

#[doc(hidden)]
pub mod confinement;
#[doc(hidden)]
pub mod description;
mod error;
#[doc(hidden)]
pub mod export;
mod file;
mod mesh;
mod model;
mod read;
mod scene;
mod shape;
mod value;
mod xml;

pub use error::ImportError;
pub use mesh::{MAX_MESH_MIB, MeshData};
pub use model::{LinkShape, MAX_LINKS, Model, Model as Urdf, Placement, Rig};
pub use read::{MAX_URDF_MIB, ReadOptions};
pub use scene::{MAX_SCENE_MIB, SCENE_CEILING, Scene, Simulation};
#[doc(hidden)]
pub use scene::{Script, explain, live};
#[doc(hidden)]
pub use shape::{PlacedShape, ShapeLoader, ShapeSpec};
