//! Values that are checked as they are parsed, where the parser still knows their line.

use std::fmt::{self, Debug};

use instep_math::{Fixed, Pose, Quat, Real, Vec3};
use serde::Deserialize;
use serde::de::{self, Deserializer, Unexpected, Visitor};

use crate::ImportError;

/// Any number but NaN. One beyond a scalar's range becomes its greatest, which a world then either
/// refuses with the range that it allows or, for a force, takes as no limit.
///
/// Where an `f64` has too few bits for a `Fixed`, it may be a decimal in quotes, and loses none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Number {
    value: f64,
    /// What that leaves out of a quoted `Fixed`, in its last bit: at most 2^9 either way.
    residue: Option<i16>,
}

/// From this magnitude, 2^21, an `f64` is coarser than a `Fixed`.
pub const LEAST_QUOTED: f64 = 2_097_152.0;

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Number, E> {
        if value.is_nan() {
            return Err(E::custom("NaN is not allowed: expected a number"));
        }
        Ok(Number { value, residue: None })
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Number, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Number, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
        match (text.parse::<f64>(), text.parse::<Fixed>()) {
            (Ok(value), Ok(exact)) if value.abs() >= LEAST_QUOTED => {
                let residue = exact.to_bits() - Fixed::saturating_from_f64(value).to_bits();
                Ok(Number { value, residue: residue.try_into().ok() })
            }
            _ => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }
}

impl Number {
    pub(crate) fn get<R: Real>(self) -> R {
        let rounded = R::saturating_from_f64(self.value);
        match self.residue.filter(|_| R::IS_FIXED) {
            Some(bits) => R::from_bits64(rounded.to_bits64().wrapping_add_signed(bits.into())),
            None => rounded,
        }
    }
}

/// A [`Number`] that is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Number")]
pub(crate) struct Amount(Number);

impl TryFrom<Number> for Amount {
    type Error = String;

    fn try_from(number: Number) -> Result<Self, String> {
        let Number { value, .. } = number;
        if value < 0.0 {
            return Err(format!("{value} is negative: expected a number from 0 up"));
        }
        Ok(Self(number))
    }
}

impl Amount {
    pub(crate) fn get<R: Real>(self) -> R {
        self.0.get()
    }
}

/// A count or an index, written as `3` or as `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let whole = Some(Self(value as u32)).filter(|whole| f64::from(whole.0) == value);
        whole.ok_or_else(|| format!("{value} is not a whole number from 0 to {}", u32::MAX))
    }
}

/// Exactly `N` values. A plain array would drop any more without a word.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(crate) struct Tuple<T, const N: usize>(pub(crate) [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Tuple<T, N> {
    type Error = String;

    fn try_from(values: Vec<T>) -> Result<Self, String> {
        values
            .try_into()
            .map(Self)
            .map_err(|values: Vec<T>| format!("expected {N} values, not {}", values.len()))
    }
}

impl<T: Debug, const N: usize> Debug for Tuple<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Coordinates of a shape, for [`vector`].
pub(crate) type Point = Tuple<f64, 3>;

pub(crate) type Vector = Tuple<Number, 3>;

/// The lowest and the highest value.
pub(crate) type Limits = Tuple<Number, 2>;

impl<const N: usize> Tuple<Number, N> {
    pub(crate) fn get<R: Real, T: From<[R; N]>>(self) -> T {
        self.0.map(Number::get).into()
    }
}

impl<const N: usize> Tuple<Whole, N> {
    pub(crate) fn wholes(self) -> [u32; N] {
        self.0.map(|whole| whole.0)
    }
}

impl Default for Vector {
    fn default() -> Self {
        Self([Number::default(); 3])
    }
}

/// A vector of any length but zero. It is normalised before any scalar rounds it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Tuple<f64, 3>")]
pub(crate) struct Direction(Vec3<f64>);

impl TryFrom<Tuple<f64, 3>> for Direction {
    type Error = String;

    fn try_from(Tuple(given): Tuple<f64, 3>) -> Result<Self, String> {
        let unit = Vec3::from_array(given).try_normalize();
        unit.map(Self).ok_or_else(|| {
            format!("an axis or a normal must be finite and not zero, unlike {given:?}")
        })
    }
}

impl Direction {
    pub(crate) fn get<R: Real>(self) -> Vec3<R> {
        self.0.map(R::saturating_from_f64)
    }
}

/// A quaternion `[x, y, z, w]` of any length but zero, normalised likewise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Tuple<f64, 4>")]
pub(crate) struct Rotation(Quat<f64>);

impl TryFrom<Tuple<f64, 4>> for Rotation {
    type Error = String;

    fn try_from(Tuple(given): Tuple<f64, 4>) -> Result<Self, String> {
        let unit = Quat::from_array(given).try_normalize();
        unit.map(Self)
            .ok_or_else(|| format!("a rotation must be finite and not zero, unlike {given:?}"))
    }
}

impl Rotation {
    pub(crate) fn get<R: Real>(self) -> Quat<R> {
        self.0.map(R::saturating_from_f64)
    }

    pub(crate) fn at<R: Real>(self, position: Vector) -> Pose<R> {
        Pose::new(position.get(), self.get())
    }
}

/// Overwrites a default with the number that was given, if one was.
pub(crate) fn set<R: Real>(slot: &mut R, given: Option<Number>) {
    *slot = given.map_or(*slot, Number::get);
}

/// The value in a scalar, for shapes, which have no envelope to be refused by.
pub(crate) fn real<R: Real>(value: f64) -> Result<R, ImportError> {
    R::from_f64(value).ok_or_else(|| {
        ImportError::new(format!(
            "{value:?} is not a finite number within the range of {}",
            R::NAME
        ))
    })
}

pub(crate) fn vector<R: Real>([x, y, z]: [f64; 3]) -> Result<Vec3<R>, ImportError> {
    Ok(Vec3::new(real(x)?, real(y)?, real(z)?))
}
