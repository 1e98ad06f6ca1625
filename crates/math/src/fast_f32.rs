//! `f32` with cheap roots and trigonometry.

use core::f32::consts::{FRAC_2_PI, PI};
use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use micromath::F32;

use crate::Real;

/// An `f32` whose roots and trigonometry trade a few bits for far fewer instructions on a chip
/// such as the Cortex-M4F. Arithmetic is that of `f32`.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct FastF32(pub f32);

/// π/2 in two parts. The first has 8 bits, so its small multiples are exact.
const QUARTER_TURN: (f32, f32) = (1.570_312_5, 4.838_268e-4);

/// Refines micromath's inverse root, which is off by up to 3.5%, without dividing.
#[inline]
pub(crate) fn sqrt(value: f32) -> f32 {
    if !(f32::MIN_POSITIVE..1e38).contains(&value) {
        return Real::sqrt(value);
    }
    let refine = |guess: f32| guess * (1.5 - 0.5 * (value * guess * guess));
    let inverse_root = refine(refine(F32(value).invsqrt().0));
    let root = value * inverse_root;
    root + (value - root * root) * (0.5 * inverse_root)
}

/// Taylor series on an eighth of a turn. They cost about as much as micromath's parabolas, whose
/// error of 1e-3 would leave rotations visibly out of true.
#[inline]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    let quarters = F32(angle * FRAC_2_PI + 0.5).floor().0;
    // The clamp keeps the point on the circle when the angle is too large to have a phase.
    let x = Real::clamp(angle - quarters * QUARTER_TURN.0 - quarters * QUARTER_TURN.1, -0.8, 0.8);
    let square = x * x;
    let series = |terms: [f32; 4]| terms.into_iter().fold(0.0, |sum, term| (sum + term) * square);
    let sine = x + x * series([1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0]);
    let cosine = 1.0 + series([1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5]);
    match quarters as i32 & 3 {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}

/// Refines micromath's angle, which is off by up to 3e-3 and NaN at the origin.
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    let scale = Real::max(x.abs(), y.abs());
    if scale == 0.0 {
        return 0.0;
    }
    let (up, across) = (y.abs() / scale, x.abs() / scale);
    let rough = F32(up).atan2(F32(across)).0;
    // Turned back by the estimate, the point has an angle small enough to equal its tangent.
    let (sine, cosine) = sin_cos(rough);
    let angle = rough + (up * cosine - across * sine) / (across * cosine + up * sine);
    Real::copysign(if x < 0.0 { PI - angle } else { angle }, y)
}

/// The other leg of a right triangle with hypotenuse 1, or zero if there is none.
#[inline]
pub(crate) fn other_leg(leg: f32) -> f32 {
    sqrt((1.0 - leg) * (1.0 + leg))
}

macro_rules! operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident),*) => {$(
        impl $trait for FastF32 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        impl $assign_trait for FastF32 {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    )*};
}

operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);

impl Neg for FastF32 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for FastF32 {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        Self(values.map(f32::from).sum())
    }
}

impl From<f32> for FastF32 {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self(value)
    }
}

impl From<FastF32> for f32 {
    #[inline(always)]
    fn from(value: FastF32) -> Self {
        value.0
    }
}

impl fmt::Debug for FastF32 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, formatter)
    }
}

impl fmt::Display for FastF32 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}
