//! From the name of a scalar to generic code.

use clap::ValueEnum;
use instep_math::ScalarKind;

/// Calls `function::<R>(arguments)` for the scalar that a [`ScalarKind`] names.
macro_rules! with_scalar {
    ($kind:expr, $function:ident($($argument:expr),* $(,)?)) => {
        match $kind {
            instep_math::ScalarKind::Fixed => $function::<instep_math::Fixed>($($argument),*),
            instep_math::ScalarKind::F32 => $function::<f32>($($argument),*),
            instep_math::ScalarKind::F64 => $function::<f64>($($argument),*),
            instep_math::ScalarKind::FastF32 => $function::<instep_math::FastF32>($($argument),*),
            other => unreachable!("the command has no code for {other:?}"),
        }
    };
}

/// A value of `--scalar`.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ScalarName {
    Fixed,
    F32,
    F64,
    FastF32,
}

impl From<ScalarName> for ScalarKind {
    fn from(name: ScalarName) -> Self {
        match name {
            ScalarName::Fixed => Self::Fixed,
            ScalarName::F32 => Self::F32,
            ScalarName::F64 => Self::F64,
            ScalarName::FastF32 => Self::FastF32,
        }
    }
}
