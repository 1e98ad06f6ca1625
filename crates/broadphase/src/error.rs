//! Why a structure could not be built.

use crate::node::MAX_BOXES;

/// Why a structure could not be built or refitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum BuildError {
    /// The lent memory is too small.
    #[error("the build needs {needed} nodes or entries, but {lent} were lent")]
    NoRoom {
        /// The length that would do.
        needed: usize,
        /// The length that was lent.
        lent: usize,
    },
    /// There are more than [`MAX_BOXES`] boxes.
    #[error("there are {0} boxes, but the limit is {MAX_BOXES}")]
    TooMany(usize),
    /// The box with this id is not finite, or has its corners out of order.
    #[error("box {0} is not finite, or has its minimum above its maximum")]
    InvalidBox(u32),
    /// A spatial hash's cell size is out of range.
    #[error("the cell size must be between 1e-6 and 1e6")]
    CellSize,
}
