//! The secret that a client must know.

use anyhow::anyhow;
use constant_time_eq::constant_time_eq;

/// 128 random bits, in hexadecimal.
pub(super) struct Token(String);

impl Token {
    pub(super) fn new() -> anyhow::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Takes as long however much of it is right.
    pub(super) fn is(&self, given: &str) -> bool {
        constant_time_eq(self.0.as_bytes(), given.as_bytes())
    }
}
