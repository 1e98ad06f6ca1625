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

/// Ten stacked cubes.
const STACK: Build = Build {
    program: "stack",
    board: Board::CortexM4,
    scalar: "fixed",
    flash: 160_000,
    ram: 32 * KB,
    mean_instructions: 490_000,
    most_instructions: UNLIMITED,
    golden_case: Some("ten_cubes"),
};

pub(super) const BUILDS: &[Build] = &[
    STACK,
    Build { scalar: "f32", mean_instructions: 250_000, ..STACK },
    // Three cubes, in all that a micro:bit has.
    Build {
        board: Board::CortexM0,
        flash: 256 * KB,
        ram: 16 * KB,
        mean_instructions: UNLIMITED,
        golden_case: Some("three_cubes"),
        ..STACK
    },
    SCALARS,
    Build { scalar: "f32", ..SCALARS },
    Build { scalar: "fast-f32", ..SCALARS },
    Build { board: Board::CortexM0, ram: 16 * KB, ..SCALARS },
];
