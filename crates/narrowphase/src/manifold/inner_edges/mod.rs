//! Inner edges, where two pieces of ground meet, and on which nothing may catch (ghost collisions).
//!
//! Seen alone, a piece has a side, and pushes sideways there. **An edge that the ground beside it
//! buries is no edge: the piece pushes along a face's normal instead.** All that decides this is
//! here, for contacts, sweeps and characters alike. The files differ in how they know of the ground
//! beside a piece.
//!
//! | File | Knows of it by |
//! |---|---|
//! | `flat` | The other triangles in the same plane. Where they bear a shape, they are that plane |
//! | `border` | The neighbours that a triangle of a mesh or a height field names |
//! | `floor` | A nearer contact of the same shape, whatever the two pieces belong to |

pub(super) mod border;
mod flat;
mod floor;

pub use flat::{Flat, flat_manifold};
pub use floor::{Floor, Piece, is_same_normal};
