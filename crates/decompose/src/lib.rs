//! Turns a concave mesh into a few convex pieces, which a moving body needs.
//!
//! # Invariants
//!
//! - The mesh is moved onto a lattice of about a million points a side, and all the work is in whole numbers.
//!   The same input gives the same pieces on every machine, so lockstep peers may each compute them.
//! - Each piece is convex, has volume, and is wound anticlockwise seen from outside.
//! - The limits on pieces and vertices always hold. The concavity tolerance holds when they allow it.
//! - The order of the triangles does not matter, nor whether they share vertices.
//!
//! # Example
//!
//! ```
//! use instep_decompose::{Options, decompose};
//! use instep_math::{Fixed, Real, Vec3};
//!
//! // Two tetrahedra, tip to tip.
//! let points = [[0, 0, 0], [1, 1, 0], [0, 1, 1], [-1, 1, -1], [1, -1, 0], [0, -1, 1], [-1, -1, -1]]
//!     .map(|[x, y, z]| Vec3::new(Fixed::from_int(x), Fixed::from_int(y), Fixed::from_int(z)));
//! let triangles = [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2], [0, 5, 4], [0, 6, 5], [0, 4, 6], [4, 5, 6]];
//!
//! let hourglass = decompose(&points, &triangles, &Options::default())?;
//! assert_eq!(hourglass.pieces().len(), 2);
//! # Ok::<(), instep_decompose::DecomposeError>(())
//! ```
//!
//! # Modules
//!
//! | Module | Job |
//! |---|---|
//! | `options`, `error`, `decomposition` | What goes in and comes out, and the passage to and from the lattice |
//! | `lattice`, `hull`, `tolerances` | Exact points, planes and convex hulls |
//! | `surface`, `hole`, `solid` | The tidied mesh, its holes, and the voxel pass that says what is inside it |
//! | `cutting`, `search`, `chunk`, `notch` | Top-down cutting |
//! | `shell` | Bottom-up clustering |
//! | `cluster` | The merging that both end with |

#![no_std]

extern crate alloc;

mod chunk;
mod cluster;
mod cutting;
mod decomposition;
mod error;
mod hole;
mod hull;
mod lattice;
mod notch;
mod options;
mod search;
mod shell;
mod solid;
mod surface;
mod tolerances;

pub use decomposition::{Decomposition, Piece, decompose, decompose_with_progress};
pub use error::DecomposeError;
pub use options::{MAX_PIECES, MAX_TRIANGLES, MAX_VERTICES, Method, Options, Progress, Stage};
