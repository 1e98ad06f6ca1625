//! Conversions between Python's values and the interface's.

#[macro_use]
mod fields;
mod arrays;
mod definitions;
mod ids;
mod instances;
mod joints;
mod limits;
mod readings;

use std::path::PathBuf;
use std::sync::LazyLock;

use instep_import::live::Directory;
use instep_interface::{
    BodyKind, Cause, Code, Combine, Falloff, Number, Pose, ScalarKind, ShapeKind, Vector, View,
};
use pyo3::prelude::*;
use pyo3::types::{
    PyByteArray, PyBytes, PyDict, PyFrozenSet, PyList, PyMemoryView, PySet, PyString, PyTuple,
};
use pyo3::{IntoPyObjectExt, intern};

pub(super) use self::arrays::{Floats, Grid, Points, Rows, array, floats};
pub(super) use self::definitions::{Criteria, four_wheels};
pub(super) use self::fields::{Fields, Keywords, apply};
pub(super) use self::ids::{Expected, collider_parts};
pub(super) use self::instances::{dataclass, named_tuple};
pub(super) use self::joints::Aim;
pub(super) use self::limits::{Corners, Limit, MaxTime, close_spans};
use super::failure::{Failure, Result, refuse};
use crate::exit::Pass;

pub(super) type Any<'py> = Bound<'py, PyAny>;

/// The most items in a list or numbers in an array. A larger one could exhaust memory, and so
/// abort.
pub(super) const MAX_ITEMS: usize = 1 << 24;

/// What a value is read for: shapes are built in the scalar, and names stand for ids.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) scalar: ScalarKind,
    pub(super) names: &'a Directory,
    /// The world that bodies must be in.
    pub(super) world: Option<View<'a>>,
}

impl Context<'_> {
    /// Outside any world.
    pub(super) fn of(scalar: ScalarKind) -> Self {
        static NO_NAMES: LazyLock<Directory> = LazyLock::new(|| Directory::of(None));
        Self { scalar, names: &NO_NAMES, world: None }
    }

    /// For the scalar of this name.
    pub(super) fn named(py: Python<'_>, scalar: &str) -> Result<Self> {
        Self::of(ScalarKind::Fixed).argument("scalar", &PyString::new(py, scalar)).map(Self::of)
    }

    pub(super) fn argument<T: Read>(self, name: &str, value: &Any<'_>) -> Result<T> {
        let _pass = Pass::take(value.py());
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

/// Whether it is text, bytes or a mapping, whose letters, bytes or keys are never what is meant.
fn is_no_sequence(value: &Any<'_>) -> PyResult<bool> {
    let py = value.py();
    Ok(value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PyMemoryView>()
        // As `dict` tells a mapping, but a series of pandas has keys too.
        || !is_plain(value)
            && value.hasattr(intern!(py, "keys"))?
            && !value.hasattr(intern!(py, "__array__"))?)
}

fn is_plain(value: &Any<'_>) -> bool {
    value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>()
}

/// The items of a sequence, or of a view of a mapping. A set's order may differ from run to run.
pub(super) fn items<'py>(value: &Any<'py>) -> Result<Vec<Any<'py>>> {
    let is_set = || value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>();
    let is_other = !is_plain(value) && (is_set() || is_no_sequence(value)?);
    let length = value.len().ok().filter(|_| !is_other);
    let length = length.ok_or_else(|| Failure::expected("a sequence", value))?;
    check_size(length)?;
    Ok(value.try_iter()?.take(length).collect::<PyResult<_>>()?)
}

/// Those of a vector or a pair. Their places have meanings, so nothing like a set will do.
fn components<'py>(value: &Any<'py>) -> Result<Vec<Any<'py>>> {
    if !is_plain(value) && value.hasattr(intern!(value.py(), "isdisjoint"))? {
        return Err(Failure::expected("a sequence", value));
    }
    items(value)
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
        let all = components(value)?;
        let all = all.iter().map(|item| T::read(item, context)).collect::<Result<Vec<_>>>()?;
        all.try_into().or_else(|all: Vec<T>| wrong_length(N, all.len()))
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
        match &components(value)?[..] {
            [first, second] => Ok((A::read(first, context)?, B::read(second, context)?)),
            other => wrong_length(2, other.len()),
        }
    }
}

/// A position, with a rotation if it came as a pair or as a row of seven numbers.
pub(super) struct Place(pub(super) Vector, pub(super) Option<[Number; 4]>);

impl Read for Place {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        match &components(value)?[..] {
            [position, rotation] if position.len().is_ok() => {
                Ok(Self(Read::read(position, context)?, Some(Read::read(rotation, context)?)))
            }
            row if row.len() == 7 => {
                let [x, y, z, rotation @ ..] = <[Number; 7]>::read(value, context)?;
                Ok(Self([x, y, z], Some(rotation)))
            }
            _ => Ok(Self(Read::read(value, context)?, None)),
        }
    }
}

/// A position alone is not turned.
impl Read for Pose {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        let Place(position, rotation) = Read::read(value, context)?;
        Ok(Self { position, rotation: rotation.unwrap_or(Self::IDENTITY.rotation) })
    }
}

impl Write for Pose {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        named_tuple(class!(py, Pose), &[self.position.write(py)?, self.rotation.write(py)?])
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

impl Write for &str {
    fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.into_bound_py_any(py)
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
