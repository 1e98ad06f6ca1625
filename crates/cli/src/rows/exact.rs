//! Numbers that cross JSON without loss.

use instep_import::live::LEAST_QUOTED;
use instep_interface::{Fixed, Number};
use serde::{Deserialize, Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// Always a JSON number, with as many digits as it needs to read back as the same bits. Where an
/// `f64` would be too short for that, it is read from a decimal in quotes, as a scene's numbers are.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct Exact(pub(crate) Number);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum Written {
    Plain(f64),
    Quoted(String),
}

impl Exact {
    pub(crate) fn to_f64(self) -> f64 {
        self.0.to_f64()
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nearest = self.to_f64();
        match self.0.as_fixed().filter(|_| nearest.abs() >= LEAST_QUOTED) {
            Some(fixed) if fixed.to_bits() as u32 != 0 => RawValue::from_string(fixed.to_string())
                .map_err(ser::Error::custom)?
                .serialize(serializer),
            _ => serializer.serialize_f64(nearest),
        }
    }
}

impl TryFrom<Written> for Exact {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Plain(value) => Ok(Self(value.into())),
            Written::Quoted(text) => match text.parse::<Fixed>().map(Number::from) {
                Ok(number) if number.to_f64().abs() >= LEAST_QUOTED => Ok(Self(number)),
                _ => Err(format!("expected a number, not the string {text:?}")),
            },
        }
    }
}
