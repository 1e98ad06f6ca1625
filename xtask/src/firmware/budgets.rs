//! The builds of the firmware, and what each may cost.

use super::{Board, Build};

const KB: u64 = 1024;
const UNLIMITED: u64 = u64::MAX;

/// A table of costs, which has no budget and runs only when named.
const SCALARS: Build = Build {
    program: "scalars",
    board: Board::CortexM4,
    scalar: "fixed",
    flash: UNLIMITED,
    ram: UNLIMITED,
    mean_instructions: UNLIMITED,
    most_instructions: UNLIMITED,
    golden_case: None,
};

pub(super) const BUILDS: &[Build] = &[
    SCALARS,
    Build { scalar: "f32", ..SCALARS },
    Build { scalar: "fast-f32", ..SCALARS },
    Build { board: Board::CortexM0, ram: 16 * KB, ..SCALARS },
];
