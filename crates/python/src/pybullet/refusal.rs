//! Why a call was refused, which Python gets as `error`.

#![allow(non_camel_case_types, reason = "`error` is PyBullet's name")]

use std::fmt::Display;

use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

create_exception!(instep.pybullet, error, PyException, "A call was refused, and changed nothing.");

#[derive(Clone, Debug)]
pub(super) struct Refusal(String);

pub(super) type Outcome<T = ()> = Result<T, Refusal>;

/// A [`Refusal`], with the arguments of `format!`.
macro_rules! refusal {
    ($($arguments:tt)*) => {
        $crate::pybullet::refusal::Refusal::new(format_args!($($arguments)*))
    };
}

/// Returns a [`Refusal`] unless a condition holds.
macro_rules! require {
    ($condition:expr, $($arguments:tt)*) => {
        if let false = $condition {
            return Err(refusal!($($arguments)*).into());
        }
    };
}

/// Refuses whichever of these optional arguments was given.
macro_rules! lacking {
    ($($argument:ident),*) => {$(
        require!($argument.is_none(), "Instep does not support `{}`", stringify!($argument));
    )*};
}

impl Refusal {
    pub(super) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(super) fn about(self, subject: impl Display) -> Self {
        Self(format!("{subject}: {}", self.0))
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self::new(cause)
    }
}

impl From<Refusal> for PyErr {
    fn from(refusal: Refusal) -> Self {
        error::new_err(refusal.0)
    }
}
