//! Constants that every scalar can read without run-time conversion.

use crate::Fixed;

/// A constant rounded for every scalar at compile time, so that `Fixed` code holds no floats.
///
/// ```
/// use instep_math::{Literal, Real};
///
/// const SLOP: Literal = Literal::new(0.005);
///
/// fn is_deep<R: Real>(depth: R) -> bool {
///     depth > R::of(SLOP)
/// }
/// assert!(is_deep(0.01_f32));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Literal {
    pub(crate) fixed: Fixed,
    pub(crate) single: f32,
    pub(crate) double: f64,
}

impl Literal {
    /// The nearest value in each scalar. `Fixed` saturates.
    pub const fn new(value: f64) -> Self {
        Self::per_scalar(value, value, value)
    }

    /// A different value for `Fixed`, the 32-bit floats and `f64`, as tolerances often need.
    pub const fn per_scalar(fixed: f64, single: f64, double: f64) -> Self {
        Self { fixed: Fixed::saturating_from_f64(fixed), single: single as f32, double }
    }

    /// The value that `f64` reads.
    pub const fn to_f64(self) -> f64 {
        self.double
    }
}

/// A constant expression as any [`Real`](crate::Real), converted at compile time.
///
/// The type is inferred, as on the right of an operator. Elsewhere name it: `lit!(R, 0.5)`.
///
/// ```
/// use instep_math::{Real, lit};
///
/// fn third<R: Real>(value: R) -> R {
///     value * lit!(1.0 / 3.0)
/// }
/// assert_eq!(third(lit!(f64, 6)), 2.0);
/// ```
#[macro_export]
macro_rules! lit {
    ($scalar:ident, $value:expr) => {
        <$scalar as $crate::Real>::of(const { $crate::Literal::new($value as f64) })
    };
    ($value:expr) => {
        $crate::Real::of(const { $crate::Literal::new($value as f64) })
    };
}

/// The [`Fixed`] nearest to a decimal literal, as a constant. One out of range does not compile.
///
/// ```
/// use instep_math::{Fixed, fixed};
///
/// const GRAVITY: Fixed = fixed!(-9.81);
/// assert_eq!(GRAVITY.to_string(), "-9.81");
/// ```
#[macro_export]
macro_rules! fixed {
    ($value:literal) => {
        const { $crate::Fixed::from_literal(stringify!($value)) }
    };
}
