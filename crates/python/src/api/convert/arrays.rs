//! NumPy arrays, in from anything like one, and out.

use instep_interface::{Code, Number};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::{Any, Context, Read, check_size, finite, is_no_sequence, wrong_length};
use crate::api::failure::{Failure, Result, refuse};

/// What an array may hold.
trait Entry: Copy {
    fn of(value: f64) -> Result<Self>;
}

impl Entry for Number {
    fn of(value: f64) -> Result<Self> {
        finite(value).map(Self::from)
    }
}

impl Entry for u32 {
    fn of(value: f64) -> Result<Self> {
        match f64::from(finite(value)? as Self) == value {
            true => Ok(value as Self),
            false => refuse(Code::OutOfRange, format!("{value} is not an index")),
        }
    }
}

/// The shape of an array, and its entries row by row.
fn entries<T: Entry>(value: &Any<'_>) -> Result<(Vec<usize>, Vec<T>)> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if is_no_sequence(value)? {
        return Err(Failure::expected("an array of real numbers", value));
    }
    // A range or a broadcast array takes no memory until it is copied.
    check_size(value.len().unwrap_or(0))?;
    let array = AS_ARRAY.import(value.py(), "numpy", "asarray")?.call1((value,));
    let array = array.or_else(|error| {
        match error.is_instance_of::<pyo3::exceptions::PyValueError>(value.py()) {
            true => refuse(Code::WrongLength, error.value(value.py()).to_string()),
            false => Err(error.into()),
        }
    })?;
    check_size(array.getattr("size")?.extract()?)?;
    if !"biuf".contains(array.getattr("dtype")?.getattr("kind")?.extract::<char>()?) {
        return Err(Failure::expected("an array of real numbers", value));
    }
    // A new array is aligned, and no other thread has it.
    let array = array.call_method1("astype", ("float64", "C"))?;
    let array = array.cast::<PyArrayDyn<f64>>().map_err(PyErr::from)?;
    let values = array.to_vec().map_err(PyErr::from)?;
    Ok((array.shape().to_vec(), values.into_iter().map(T::of).collect::<Result<_>>()?))
}

fn wrong_shape<T>(expected: &str, found: &[usize]) -> Result<T> {
    refuse(Code::WrongLength, format!("expected an array of shape [{expected}], not {found:?}"))
}

/// An array of shape `(n, N)`. One row alone, or nothing, will do.
pub(in crate::api) struct Rows<T, const N: usize>(pub(in crate::api) Vec<[T; N]>);

impl<T: Entry, const N: usize> Read for Rows<T, N> {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        let (shape, entries) = entries(value)?;
        match shape[..] {
            [0] => Ok(Self(Vec::new())),
            [columns] | [_, columns] if columns == N => Ok(Self(entries.as_chunks().0.to_vec())),
            _ => wrong_shape(&format!("n, {N}"), &shape),
        }
    }
}

pub(in crate::api) type Points = Rows<Number, 3>;

/// An array of shape `(n,)`, or one number for all.
pub(in crate::api) enum Floats {
    Each(Vec<Number>),
    All(Number),
}

impl Read for Floats {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        let (shape, entries) = entries(value)?;
        match (&shape[..], &entries[..]) {
            ([], [number]) => Ok(Self::All(*number)),
            ([_], _) => Ok(Self::Each(entries)),
            _ => wrong_shape("n", &shape),
        }
    }
}

impl Floats {
    pub(in crate::api) fn of_length(self, length: usize) -> Result<Vec<Number>> {
        match self {
            Self::All(number) => Ok(vec![number; length]),
            Self::Each(numbers) if numbers.len() == length => Ok(numbers),
            Self::Each(numbers) => wrong_length(length, numbers.len()),
        }
    }
}

/// An array of shape `(rows, columns)`.
pub(in crate::api) struct Grid {
    pub(in crate::api) columns: usize,
    pub(in crate::api) entries: Vec<Number>,
}

impl Read for Grid {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        let (shape, entries) = entries(value)?;
        match shape[..] {
            [_, columns] if !entries.is_empty() => Ok(Self { columns, entries }),
            _ => wrong_shape("rows, columns", &shape),
        }
    }
}

/// An array of a shape, from its entries row by row.
pub(in crate::api) fn array<'py, T: Element>(
    py: Python<'py>,
    entries: Vec<T>,
    shape: &[usize],
) -> Result<Any<'py>> {
    Ok(PyArray1::from_vec(py, entries).reshape(shape)?.into_any())
}

/// Likewise of `float64`.
pub(in crate::api) fn floats<'py>(
    py: Python<'py>,
    entries: &[Number],
    shape: &[usize],
) -> Result<Any<'py>> {
    array(py, entries.iter().map(|entry| entry.to_f64()).collect(), shape)
}
