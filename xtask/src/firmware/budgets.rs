//! The builds of the firmware, and what each may cost.

use super::{Board, Build};

pub(super) const KB: u64 = 1024;
const UNLIMITED: u64 = u64::MAX;

/// A table of costs, which has no budget and runs only when named.
const SCALARS: Build = Build {
    program: "scalars",
    board: Board::CortexM4,
    scalar: "fixed",
    feature: "",
    profile: "release",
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
    feature: "",
    profile: "small",
    flash: 128 * KB,
    ram: 32 * KB,
    mean_instructions: 400_000,
    most_instructions: 960_000,
    golden_case: Some("ten_cubes"),
};

/// The same, and a small one that is shot at the ground.
const SHOT: Build = Build {
    feature: "shot",
    ram: 38 * KB,
    mean_instructions: 444_000,
    most_instructions: 978_000,
    golden_case: Some("ten_cubes_and_a_shot"),
    ..STACK
};

/// A rope of 20 particles, with a ball on its end.
const ROPE: Build = Build {
    program: "rope",
    flash: 274_000,
    mean_instructions: 2_225_000,
    most_instructions: 3_870_000,
    golden_case: Some("rope"),
    ..STACK
};

/// A tick of a six-joint arm: tracking and gravity compensation.
pub(super) const ARM: Build = Build {
    program: "arm",
    board: Board::CortexM4,
    scalar: "fixed",
    feature: "",
    profile: "release",
    flash: 48_000,
    ram: 8_000,
    mean_instructions: UNLIMITED,
    most_instructions: 100_000,
    golden_case: Some("arm_circle"),
};

/// The dearest tick of a jerk-limited move: planning afresh, a step, and gravity compensation.
const RETARGET: Build = Build {
    program: "retarget",
    flash: 64 * KB,
    ram: 16 * KB,
    most_instructions: 120_000,
    golden_case: Some("arm_retargets"),
    ..ARM
};

/// The dearest tick of lines and arcs: planning one, tracking, and gravity compensation.
const STROKES: Build = Build { program: "strokes", golden_case: Some("arm_strokes"), ..RETARGET };

pub(super) const BUILDS: &[Build] = &[
    STACK,
    SHOT,
    Build {
        scalar: "f32",
        profile: "release",
        flash: 146_000,
        ram: 30_000,
        mean_instructions: 280_000,
        most_instructions: 399_000,
        ..SHOT
    },
    // Three cubes, in all the RAM that a micro:bit has.
    Build {
        board: Board::CortexM0,
        profile: "release",
        flash: 169_000,
        ram: 16 * KB,
        mean_instructions: 379_000,
        most_instructions: 829_000,
        golden_case: Some("three_cubes"),
        ..STACK
    },
    ROPE,
    ARM,
    Build { scalar: "f32", ..ARM },
    Build { scalar: "fast-f32", ..ARM },
    Build { board: Board::CortexM0, most_instructions: UNLIMITED, ..ARM },
    Build {
        program: "five_joints",
        board: Board::CortexM0,
        most_instructions: 500_000,
        golden_case: Some("five_joint_circle"),
        ..ARM
    },
    RETARGET,
    Build { scalar: "f32", ..RETARGET },
    STROKES,
    Build { scalar: "f32", ..STROKES },
    Build { program: "copies", ..SCALARS },
    SCALARS,
    Build { scalar: "f32", ..SCALARS },
    Build { scalar: "fast-f32", ..SCALARS },
    Build { board: Board::CortexM0, ram: 16 * KB, ..SCALARS },
];
