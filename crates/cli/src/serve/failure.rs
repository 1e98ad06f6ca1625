//! Why a request was refused.

use std::fmt::{self, Display};

use instep_import::ImportError;
use instep_interface::{Code, Error};
use serde::Serialize;

/// The most characters of a message, which may quote a request.
const MAX_MESSAGE: usize = 4096;

/// The codes of JSON-RPC, and the server's own in the range that it leaves for them. They are the
/// same in every release. A world's refusals keep their [`Code`], which is positive.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Parse = -32700,
    InvalidRequest = -32600,
    NoMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    Unauthenticated = -32001,
    /// A request or its reply is too large, or the server holds as many of something as it may.
    Limit = -32002,
    TimedOut = -32003,
    /// A path leads out of the server's folder, or to a file that must not be written.
    Forbidden = -32004,
    /// No saved state, IMU or drag is as the request says.
    NotFound = -32005,
}

/// The `error` of a reply.
#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    code: i32,
    message: String,
}

impl Kind {
    pub(super) fn because(self, cause: impl Display) -> Failure {
        Failure::new(self as i32, &cause)
    }
}

impl Failure {
    pub(super) fn coded(code: Code, cause: impl Display) -> Self {
        Self::new(code as i32, &cause)
    }

    /// Says which parameter is at fault.
    pub(super) fn at(self, place: impl Display) -> Self {
        Self::new(self.code, &format_args!("{place}: {}", self.message))
    }

    fn new(code: i32, cause: &dyn Display) -> Self {
        Self { code, message: cause.to_string().chars().take(MAX_MESSAGE).collect() }
    }
}

/// Refuses a count of `what` that is past its limit.
pub(super) fn within(count: usize, limit: usize, what: &str) -> Result<(), Failure> {
    if count > limit {
        return Err(Kind::Limit.because(format_args!("the limit is {limit} {what}, not {count}")));
    }
    Ok(())
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::coded(error.code(), error)
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        Error::from(error).into()
    }
}

impl From<instep_import::live::Refusal> for Failure {
    fn from(refusal: instep_import::live::Refusal) -> Self {
        Error::from(refusal).into()
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
