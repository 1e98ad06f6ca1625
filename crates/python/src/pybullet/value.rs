//! Results as PyBullet lays them out. They are made under a client's lock, where Python must not run.

use instep_interface::Number;
use instep_math::{Pose, Quat, Vec3};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

pub(super) enum Value {
    None,
    Int(i64),
    Float(f64),
    /// Python gets `bytes`.
    Name(String),
    Vector([f64; 3]),
    Tuple(Vec<Value>),
}

/// A tuple of anything that makes a [`Value`].
macro_rules! row {
    ($($item:expr),* $(,)?) => {
        $crate::pybullet::value::Value::Tuple(vec![$($item.into()),*])
    };
}

macro_rules! value_from {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    i32: |it| Self::Int(it.into());
    usize: |it| Self::Int(it as i64);
    f64: |it| Self::Float(it);
    &str: |it| Self::Name(it.to_owned());
    Vec3<f64>: |it| Self::Vector(it.to_array());
    Quat<f64>: |it| it.to_array().into_iter().collect();
    Pose<f64>: |it| row![it.position, it.rotation];
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Tuple(items.into_iter().map(Into::into).collect())
    }
}

impl Value {
    /// Some functions give `None` in place of an empty tuple.
    pub(super) fn unless_empty(self) -> Self {
        if matches!(&self, Self::Tuple(items) if items.is_empty()) { Self::None } else { self }
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::None => Ok(py.None().into_bound(py)),
            Self::Int(number) => number.into_bound_py_any(py),
            Self::Float(number) => number.into_bound_py_any(py),
            Self::Name(name) => Ok(PyBytes::new(py, name.as_bytes()).into_any()),
            Self::Vector([x, y, z]) => (x, y, z).into_bound_py_any(py),
            Self::Tuple(items) => Ok(PyTuple::new(py, items)?.into_any()),
        }
    }
}

/// A vector as a world takes it.
pub(super) fn numbers(vector: Vec3<f64>) -> [Number; 3] {
    vector.to_array().map(Number::from)
}

/// The reverse.
pub(super) fn floats(vector: [Number; 3]) -> Vec3<f64> {
    vector.map(Number::to_f64).into()
}
