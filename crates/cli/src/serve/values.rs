//! Kinds of parameter that several methods share.

use serde::Deserialize;

use super::limits;

/// The parameters of a method that takes none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

/// The name of a saved state or an IMU.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Name(pub(super) String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let name = Some(Self(name)).filter(|name| name.0.len() <= limits::NAME_BYTES);
        name.ok_or_else(|| format!("a name may have up to {} bytes", limits::NAME_BYTES))
    }
}

/// The parameters of a method that takes just a name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    pub(super) name: Name,
}
