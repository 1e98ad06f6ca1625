//! Numbers of any size, for working out a model.
//!
//! The square of a stiff element's frequency is far beyond `Fixed`, and a small element's volume far
//! below it. What the substeps need of them is only ratios.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul};

use instep_math::Real;
use instep_math::bounded::{largest, shifted_product};

/// `mantissa 2^exponent`, which is never negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Magnitude<R> {
    /// From 1 up to 2, or zero.
    mantissa: R,
    exponent: i32,
}

impl<R: Real> Magnitude<R> {
    /// Its exponent is below that of any product of real quantities.
    pub(crate) const ZERO: Self = Self { mantissa: R::ZERO, exponent: -(1 << 20) };
    pub(crate) const ONE: Self = Self { mantissa: R::ONE, exponent: 0 };

    /// A negative value gives zero.
    #[inline(never)]
    pub(crate) fn of(value: R) -> Self {
        match value.exponent() {
            exponent if value > R::ZERO => Self { mantissa: value.scale_pow2(-exponent), exponent },
            _ => Self::ZERO,
        }
    }

    pub(crate) fn whole(value: u32) -> Self {
        Self::of(R::from_int(value as i32))
    }

    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == R::ZERO
    }

    /// `floor(log2(self))`.
    pub(crate) fn exponent(self) -> i32 {
        self.exponent
    }

    /// Times `2^power`.
    pub(crate) fn doubled(self, power: i32) -> Self {
        if self.is_zero() { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    pub(crate) fn squared(self) -> Self {
        self * self
    }

    pub(crate) fn sqrt(self) -> Self {
        Self::of(self.mantissa.scale_pow2(self.exponent & 1).sqrt()).doubled(self.exponent >> 1)
    }

    pub(crate) fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub(crate) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// As a scalar, held to the bound of `instep_math::bounded`.
    pub(crate) fn value(self) -> R {
        shifted_product(self.mantissa, R::ONE, self.exponent.clamp(-64, 64), largest())
    }
}

impl<R: Real> PartialOrd for Magnitude<R> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.exponent, self.mantissa).partial_cmp(&(other.exponent, other.mantissa))
    }
}

impl<R: Real> Add for Magnitude<R> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::of(self.doubled(-exponent).value() + other.doubled(-exponent).value())
            .doubled(exponent)
    }
}

impl<R: Real> Mul for Magnitude<R> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::of(self.mantissa * other.mantissa).doubled(self.exponent).doubled(other.exponent)
    }
}

/// Anything over zero is zero.
impl<R: Real> Div for Magnitude<R> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        match other.is_zero() {
            true => other,
            false => Self::of(self.mantissa / other.mantissa)
                .doubled(self.exponent)
                .doubled(-other.exponent),
        }
    }
}
