//! `f32` with cheap roots and trigonometry.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Real;

/// An `f32` whose roots and trigonometry trade a few bits for far fewer instructions on a chip
/// such as the Cortex-M4F. Arithmetic is that of `f32`.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct FastF32(pub f32);

#[inline]
pub(crate) fn sqrt(value: f32) -> f32 {
    Real::sqrt(value)
}

#[inline]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    Real::sin_cos(angle)
}

#[inline]
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    Real::atan2(y, x)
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
