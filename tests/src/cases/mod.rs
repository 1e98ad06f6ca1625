//! The cases, by topic.

mod contacts;
mod drives;
mod joints;
mod maths;
mod robots;
mod seams;
mod snapshots;
mod soft;
mod stage;
mod sweeps;
mod vehicles;

use crate::Trace;

/// Every module's cases.
pub(crate) const ALL: &[&[Case]] = &[
    maths::CASES,
    contacts::CASES,
    seams::CASES,
    sweeps::CASES,
    joints::CASES,
    drives::CASES,
    vehicles::CASES,
    soft::CASES,
    snapshots::CASES,
    robots::CASES,
];

type Run = fn(&mut Trace<'_>);

/// A generic function, once for each scalar.
pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) runs: &'static [(&'static str, Run)],
}

/// Lists functions of the form `fn name<R: Real>(trace: &mut Trace)`.
macro_rules! cases {
    ($($name:ident),* $(,)?) => {{
        use instep_math::{Fixed, Real};
        &[$($crate::cases::Case {
            name: stringify!($name),
            runs: cfg_select! {
                // x87 keeps extra bits in its registers, so floats promise nothing there.
                all(target_arch = "x86", not(target_feature = "sse2")) => &[(Fixed::NAME, $name::<Fixed>)],
                _ => &[
                    (Fixed::NAME, $name::<Fixed>),
                    (f32::NAME, $name::<f32>),
                    (f64::NAME, $name::<f64>),
                    (instep_math::FastF32::NAME, $name::<instep_math::FastF32>),
                ],
            },
        }),*]
    }};
}
use cases;

/// Asserts that a value is within a tolerance of what it should be.
#[track_caller]
fn assert_near<R: instep_math::Real>(actual: R, expected: R, tolerance: R) {
    let is_near = (actual - expected).abs() <= tolerance;
    assert!(is_near, "{actual} is not within {tolerance} of {expected}");
}
