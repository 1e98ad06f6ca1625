//! Exact parsing and printing.

use core::fmt;
use core::str::FromStr;

use fixed::types::{I32F32, U32F32};

use super::Fixed;
use crate::ParseRealError;

impl Fixed {
    /// The engine of [`fixed!`](crate::fixed), which runs it at compile time.
    #[doc(hidden)]
    pub const fn from_literal(text: &str) -> Self {
        // A sign that has passed through other macros may be printed apart from its digits.
        if let [b'-', b' ' | b'\n', ..] = text.as_bytes() {
            let magnitude = U32F32::lit(text.split_at(1).1.trim_ascii_start()).to_bits();
            return Self::from_bits(
                0_i64.checked_sub_unsigned(magnitude).expect("literal too large"),
            );
        }
        Self(I32F32::lit(text))
    }
}

/// Reads the nearest value to decimal text of any length, with ties to even.
impl FromStr for Fixed {
    type Err = ParseRealError;

    fn from_str(text: &str) -> Result<Self, ParseRealError> {
        match I32F32::overflowing_from_str(text) {
            Ok((value, false)) => Ok(Self(value)),
            Ok((_, true)) => Err(ParseRealError::OutOfRange),
            Err(_) => Err(ParseRealError::Malformed),
        }
    }
}

/// Prints the shortest decimal that reads back as the same value. `{:.32}` prints every digit.
impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Sends raw bits, so that the device does no decimal arithmetic.
#[cfg(feature = "defmt")]
impl defmt::Format for Fixed {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "{=i64}/2^32", self.to_bits());
    }
}

/// Raw bits in binary formats. Human-readable formats get a decimal string, which loses nothing,
/// and may also give a number.
#[cfg(feature = "serde")]
mod encoding {
    use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
    use serde::{Serialize, Serializer};

    use super::{Fixed, fmt};
    use crate::Real;

    impl Serialize for Fixed {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if serializer.is_human_readable() {
                serializer.collect_str(self)
            } else {
                serializer.serialize_i64(self.to_bits())
            }
        }
    }

    impl<'de> Deserialize<'de> for Fixed {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if deserializer.is_human_readable() {
                deserializer.deserialize_any(Decimal)
            } else {
                i64::deserialize(deserializer).map(Self::from_bits)
            }
        }
    }

    struct Decimal;

    impl Visitor<'_> for Decimal {
        type Value = Fixed;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a number from -2147483648 to just under 2147483648")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Fixed, E> {
            text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
        }

        fn visit_f64<E: de::Error>(self, value: f64) -> Result<Fixed, E> {
            Fixed::from_f64(value).ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<Fixed, E> {
            let whole = i32::try_from(value).map(Fixed::from_int);
            whole.map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<Fixed, E> {
            let whole = i32::try_from(value).map(Fixed::from_int);
            whole.map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
        }
    }
}
