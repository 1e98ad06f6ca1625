//! Conversions between Python's values and the interface's.

#[macro_use]
mod fields;
mod arrays;
mod definitions;
mod ids;
mod joints;
mod readings;

use std::path::PathBuf;
use std::sync::LazyLock;

use instep_import::live::Directory;
use instep_interface::{
    BodyKind, Cause, Code, Combine, Falloff, Number, Pose, ScalarKind, ShapeKind,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PyList, PySet, PyString, PyTuple};

pub(super) use self::arrays::{Floats, Grid, Points, Rows, array, floats};
pub(super) use self::definitions::{Criteria, four_wheels};
pub(super) use self::fields::{Fields, Keywords, apply};
pub(super) use self::ids::collider_parts;
pub(super) use self::joints::Aim;
use super::failure::{Failure, Result, refuse};

pub(super) type Any<'py> = Bound<'py, PyAny>;

/// The most items in a list or numbers in an array. A larger one could exhaust memory, and so
/// abort.
pub(super) const MAX_ITEMS: usize = 1 << 24;

/// What a value is read for: shapes are built in the scalar, and names stand for ids.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) scalar: ScalarKind,
    pub(super) names: &'a Directory,
}

impl Context<'_> {
    /// Outside any world.
    pub(super) fn of(scalar: ScalarKind) -> Self {
        static NO_NAMES: LazyLock<Directory> = LazyLock::new(|| Directory::of(None));
        Self { scalar, names: &NO_NAMES }
    }

    /// For the scalar of this name.
    pub(super) fn named(py: Python<'_>, scalar: &str) -> Result<Self> {
        Self::of(ScalarKind::Fixed).argument("scalar", &PyString::new(py, scalar)).map(Self::of)
    }

    pub(super) fn argument<T: Read>(self, name: &str, value: &Any<'_>) -> Result<T> {
        T::read(value, self).map_err(|failure| failure.at(name))
    }

    pub(super) fn optional<T: Read>(
        self,
        name: &str,
        value: Option<&Any<'_>>,
    ) -> Result<Option<T>> {
        value.map(|value| self.argument(name, value)).transpose()
    }

    pub(super) fn attribute<T: Read>(self, object: &Any<'_>, name: &str) -> Result<T> {
        self.argument(name, &object.getattr(name)?)
    }
}

pub(super) trait Read: Sized {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self>;
}

pub(super) trait Write {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>>;
}

/// Implements both as pyo3 converts.
macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Read for $type {
            fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
                Ok(value.extract::<Self>()?)
            }
        }

        impl Write for $type {
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                self.into_bound_py_any(py)
            }
        }
    )*};
}

plain!(bool, u8, u16, u32, u64, usize, String, PathBuf);

fn none_of<T>(word: &str, words: &[&str]) -> Result<T> {
    refuse(Code::OutOfRange, format!("{word:?} is none of {words:?}"))
}

/// Implements both for an enum whose variants are strings in Python.
macro_rules! words {
    ($($type:ident { $($variant:ident $word:literal),* })*) => {$(
        impl Read for $type {
            fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
                match &*String::read(value, context)? {
                    $($word => Ok(Self::$variant),)*
                    other => none_of(other, &[$($word),*]),
                }
            }
        }

        impl Write for $type {
            #[allow(unreachable_patterns, reason = "only some of the enums are open")]
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                match self { $(Self::$variant => $word,)* _ => "other" }.into_bound_py_any(py)
            }
        }
    )*};
}

words! {
    ScalarKind { Fixed "fixed", F32 "f32", F64 "f64", FastF32 "fast-f32" }
    BodyKind { Static "static", Kinematic "kinematic", Dynamic "dynamic" }
    Combine {
        Average "average", GeometricMean "geometric_mean", Min "min", Multiply "multiply", Max "max"
    }
    Falloff { Constant "constant", Linear "linear", Quadratic "quadratic" }
    Cause {
        Start "start", Inputs "inputs", Simulation "simulation", Game "game", Unknown "unknown",
        Libm "libm"
    }
    ShapeKind {
        Sphere "sphere", Capsule "capsule", Cuboid "cuboid", Hull "hull", Cylinder "cylinder",
        Cone "cone", Triangle "triangle", Plane "plane", Mesh "mesh", HeightField "height_field",
        Compound "compound"
    }
}

fn finite(value: f64) -> Result<f64> {
    match value.is_finite() {
        true => Ok(value),
        false => refuse(Code::NotFinite, format!("{value} is not a finite number")),
    }
}

impl Read for f64 {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        finite(value.extract()?)
    }
}

impl Read for Number {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        f64::read(value, context).map(Self::from)
    }
}

impl Write for Number {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.to_f64().into_bound_py_any(py)
    }
}

/// A number for which infinity means that there is no limit.
pub(super) struct Limit(pub(super) Number);

impl Limit {
    pub(super) fn or_none(limit: Option<Self>) -> Number {
        limit.map_or(Number::MAX, |limit| limit.0)
    }
}

impl Read for Limit {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        match value.extract()? {
            f64::INFINITY => Ok(Self(Number::MAX)),
            value => finite(value).map(|value| Self(value.into())),
        }
    }
}

impl Write for Limit {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let is_none = self.0.as_fixed() == Some(instep_math::Real::MAX)
            || self.0.to_f64() >= f64::from(f32::MAX);
        if is_none { f64::INFINITY } else { self.0.to_f64() }.into_bound_py_any(py)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        (!value.is_none()).then(|| T::read(value, context)).transpose()
    }
}

impl<T: Write> Write for Option<T> {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.as_ref().map_or_else(|| ().write(py), |value| value.write(py))
    }
}

/// The items of a sequence. A string's letters are never what is meant, and a set's order may differ
/// from run to run.
pub(super) fn items<'py>(value: &Any<'py>) -> Result<Vec<Any<'py>>> {
    let is_set = value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>();
    let is_text = value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>();
    let length = value.len().ok().filter(|_| !is_set && !is_text);
    let length = length.ok_or_else(|| Failure::expected("a sequence", value))?;
    check_size(length)?;
    Ok(value.try_iter()?.take(length).collect::<PyResult<_>>()?)
}

pub(super) fn check_size(count: usize) -> Result<()> {
    match count <= MAX_ITEMS {
        true => Ok(()),
        false => refuse(Code::TooLarge, format!("{count} items are over the limit of {MAX_ITEMS}")),
    }
}

pub(super) fn wrong_length<T>(expected: usize, found: usize) -> Result<T> {
    refuse(Code::WrongLength, format!("expected {expected} items, not {found}"))
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        items(value)?.iter().map(|item| T::read(item, context)).collect()
    }
}

impl<T: Write> Write for Vec<T> {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let items = self.iter().map(|item| item.write(py)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyList::new(py, items)?.into_any())
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        Vec::read(value, context)?.try_into().or_else(|all: Vec<T>| wrong_length(N, all.len()))
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let items = self.iter().map(|item| item.write(py)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    }
}

impl<A: Read, B: Read> Read for (A, B) {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        match &items(value)?[..] {
            [first, second] => Ok((A::read(first, context)?, B::read(second, context)?)),
            other => wrong_length(2, other.len()),
        }
    }
}

/// A position alone is not turned.
impl Read for Pose {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        if value.len().is_ok_and(|length| length == 3) {
            return Read::read(value, context).map(Self::at);
        }
        Read::read(value, context).map(|(position, rotation)| Self { position, rotation })
    }
}

impl Write for Pose {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        class!(py, Pose).call1((self.position.write(py)?, self.rotation.write(py)?))
    }
}

/// Pairs, which are a mapping in Python.
pub(super) struct Map<K, V>(pub(super) Vec<(K, V)>);

impl<K: Read, V: Read> Read for Map<K, V> {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let pairs =
            value.call_method0("items").map_err(|_| Failure::expected("a mapping", value))?;
        Vec::read(&pairs, context).map(Self)
    }
}

impl<K: Write, V: Write> Write for Map<K, V> {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let map = PyDict::new(py);
        for (key, value) in &self.0 {
            map.set_item(key.write(py)?, value.write(py)?)?;
        }
        Ok(map.into_any())
    }
}

impl Write for () {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        Ok(py.None().into_bound(py))
    }
}

impl Write for Any<'_> {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        Ok(self.as_unbound().bind(py).clone())
    }
}
