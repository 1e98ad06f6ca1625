//! Numbers that belong to no scalar, and hold a value of any scalar exactly.

use std::fmt;

use instep::math::{Fixed, Real, ScalarKind};

use crate::mirror::{Erase, FromGeneric, ToGeneric};
use crate::{Code, Error};

/// An `f64` or a [`Fixed`], and so any value of any scalar.
///
/// An `f64` alone would not do: beyond ±2,097,152 it has too few bits for a `Fixed`. A number is
/// rounded once, when it enters a world. One that is NaN, infinite or beyond the scalar's range is
/// refused there, except that [`Number::MAX`] stands for the greatest value of every scalar.
#[derive(Clone, Copy)]
pub struct Number(Held);

#[derive(Clone, Copy)]
enum Held {
    Float(f64),
    Fixed(Fixed),
}

/// `[x, y, z]`.
pub type Vector = [Number; 3];

/// A position and a rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: Vector,
    /// The quaternion `[x, y, z, w]`.
    pub rotation: [Number; 4],
}

impl Number {
    /// Nought.
    pub const ZERO: Self = Self(Held::Float(0.0));
    /// One.
    pub const ONE: Self = Self(Held::Float(1.0));
    /// The greatest value of whichever scalar it enters. As a limit, it means that there is none.
    pub const MAX: Self = Self(Held::Float(f64::MAX));

    /// The nearest `f64`, which is exact but for a `Fixed` beyond ±2,097,152.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.0 {
            Held::Float(value) => value,
            Held::Fixed(value) => value.to_f64(),
        }
    }

    /// The value as a `Fixed`, if it is held as one. All that is read from a world in `Fixed` is.
    #[inline]
    pub fn as_fixed(self) -> Option<Fixed> {
        match self.0 {
            Held::Float(_) => None,
            Held::Fixed(value) => Some(value),
        }
    }

    /// The value with these bits in a scalar: those of an `i64` with 32 fraction bits, of an `f64`,
    /// or in the low half those of an `f32`.
    pub fn from_bits(scalar: ScalarKind, bits: u64) -> Self {
        with_scalar!(scalar, |R| Self::of(R::from_bits64(bits)))
    }

    /// The inverse of [`from_bits`](Self::from_bits), after rounding to the scalar.
    ///
    /// # Errors
    /// [`Code::NotFinite`] or [`Code::OutOfRange`].
    pub fn to_bits(self, scalar: ScalarKind) -> Result<u64, Error> {
        with_scalar!(scalar, |R| self.to_generic().map(R::to_bits64))
    }

    /// Reads a decimal straight into a scalar. What `Display` prints reads back as the same bits.
    ///
    /// # Errors
    /// [`Code::NotFinite`] if the text is no number, or [`Code::OutOfRange`].
    pub fn parse(scalar: ScalarKind, text: &str) -> Result<Self, Error> {
        Ok(with_scalar!(scalar, |R| R::parse(text).map(Self::of))?)
    }

    pub(crate) fn of<R: Real>(value: R) -> Self {
        Self(match R::IS_FIXED {
            true => Held::Fixed(Fixed::from_bits64(value.to_bits64())),
            false => Held::Float(value.to_f64()),
        })
    }

    #[cold]
    fn refusal(self, scalar: &str) -> Error {
        match self.to_f64().is_finite() {
            true => {
                Error::new(Code::OutOfRange, &format_args!("{self:?} is out of range for {scalar}"))
            }
            false => Error::new(Code::NotFinite, &format_args!("{self:?} is not a finite number")),
        }
    }
}

impl<R: Real> FromGeneric<R> for Number {
    fn from_generic(generic: &R) -> Self {
        Self::of(*generic)
    }
}

impl<R: Real> ToGeneric<R> for Number {
    #[inline(never)]
    fn to_generic(&self) -> Result<R, Error> {
        match self.0 {
            Held::Fixed(value) if R::IS_FIXED => Ok(R::from_bits64(value.to_bits64())),
            Held::Float(f64::MAX) => Ok(R::MAX),
            _ => R::from_f64(self.to_f64()).ok_or_else(|| self.refusal(R::NAME)),
        }
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(value: f64) -> Self {
        Self(Held::Float(value))
    }
}

impl From<i32> for Number {
    #[inline]
    fn from(value: i32) -> Self {
        Self(Held::Float(value.into()))
    }
}

impl From<Fixed> for Number {
    #[inline]
    fn from(value: Fixed) -> Self {
        Self(Held::Fixed(value))
    }
}

/// By exact value, however each is held.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Held::Float(a), Held::Float(b)) => a == b,
            (Held::Fixed(a), Held::Fixed(b)) => a == b,
            (Held::Float(float), Held::Fixed(fixed)) | (Held::Fixed(fixed), Held::Float(float)) => {
                fixed.to_f64() == float && Fixed::from_f64(float) == Some(fixed)
            }
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Held::Float(value) => value.fmt(formatter),
            Held::Fixed(value) => value.fmt(formatter),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Held::Float(value) => value.fmt(formatter),
            Held::Fixed(value) => value.fmt(formatter),
        }
    }
}

impl Pose {
    /// At the origin, and not turned.
    pub const IDENTITY: Self = Self::at([Number::ZERO; 3]);

    /// At a position, and not turned.
    pub const fn at(position: Vector) -> Self {
        Self { position, rotation: [Number::ZERO, Number::ZERO, Number::ZERO, Number::ONE] }
    }

    /// The nearest pose in `f64`.
    pub fn to_f64(&self) -> instep::math::Pose<f64> {
        instep::math::Pose::new(
            self.position.map(Number::to_f64).into(),
            instep::math::Quat::from_array(self.rotation.map(Number::to_f64)),
        )
    }
}

impl From<instep::math::Pose<f64>> for Pose {
    fn from(pose: instep::math::Pose<f64>) -> Self {
        pose.erase()
    }
}
