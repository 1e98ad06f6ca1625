//! From a refusal to a Python exception.

use instep_import::ImportError;
use instep_import::live::Refusal;
use instep_interface::{Code, Error};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pub(super) type Result<T> = std::result::Result<T, Failure>;

pub(super) enum Failure {
    /// Becomes an `instep.Error`.
    Refused(Code, String),
    /// Becomes a `TypeError`.
    WrongType(String),
    Raised(PyErr),
}

pub(super) fn refuse<T>(code: Code, message: impl Into<String>) -> Result<T> {
    Err(Failure::Refused(code, message.into()))
}

impl Failure {
    pub(super) fn expected(what: &str, found: &Bound<'_, PyAny>) -> Self {
        match found.get_type().name() {
            Ok(name) => Self::WrongType(format!("expected {what}, not {name}")),
            Err(error) => error.into(),
        }
    }

    /// Names the argument or the field at fault.
    pub(super) fn at(self, name: &str) -> Self {
        match self {
            Self::Refused(code, message) => Self::Refused(code, format!("{name}: {message}")),
            Self::WrongType(message) => Self::WrongType(format!("{name}: {message}")),
            Self::Raised(error) => Python::attach(|py| {
                let message = format!("{name}: {}", error.value(py));
                if error.is_instance_of::<PyTypeError>(py) {
                    Self::WrongType(message)
                } else if error.is_instance_of::<PyOverflowError>(py) {
                    Self::Refused(Code::OutOfRange, message)
                } else if error.is_instance_of::<PyValueError>(py) {
                    Self::Refused(Code::Other, message)
                } else {
                    Self::Raised(error)
                }
            }),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(code, message) => Python::attach(|py| {
                // Its `__init__` is Python code, and adds nothing.
                let class = class!(py, Error);
                class.call_method1("__new__", (class, message, code as u32)).map(PyErr::from_value)
            })
            .unwrap_or_else(|error| error),
            Failure::WrongType(message) => PyTypeError::new_err(message),
            Failure::Raised(error) => error,
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error.code(), error.to_string())
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        Error::from(error).into()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Refused(Code::Io, error.to_string())
    }
}
