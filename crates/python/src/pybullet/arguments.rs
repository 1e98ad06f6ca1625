//! Arguments as PyBullet takes them. PyO3 adds the argument's name to a refusal.

use std::ops::Deref;
use std::path::PathBuf;

use instep_math::{Pose, Quat, Vec3};
use pyo3::prelude::*;

use super::refusal::Outcome;
use crate::exit::Pass;

/// The greatest size of a number. Every scalar holds it, and no quantity of a world is greater.
pub(super) const LARGEST: f64 = 1e9;
/// The most items in a list, which may come from an iterator without an end.
const MAX_ITEMS: usize = 1 << 22;

/// A number within ±[`LARGEST`].
#[derive(Clone, Copy)]
pub(super) struct Finite(pub(super) f64);

/// A number that is not negative. Any over [`LARGEST`], such as infinity, stands for that.
#[derive(Clone, Copy)]
pub(super) struct Amount(pub(super) f64);

/// A force, a torque or a reach, which is held within ±[`LARGEST`].
#[derive(Clone, Copy)]
pub(super) struct Bounded(pub(super) f64);

/// Anything with a truth value.
#[derive(Clone, Copy)]
pub(super) struct Flag(pub(super) bool);

/// A string or a path.
#[derive(Clone)]
pub(super) struct FileName(pub(super) PathBuf);

/// Any iterable.
#[derive(Clone)]
pub(super) struct List<T>(pub(super) Vec<T>);

/// Exactly so many finite numbers.
#[derive(Clone, Copy)]
pub(super) struct Numbers<const N: usize>(pub(super) [f64; N]);

#[derive(Clone, Copy)]
pub(super) struct Vector(pub(super) Vec3<f64>);

/// A quaternion of any length but zero, normalised.
#[derive(Clone, Copy)]
pub(super) struct Rotation(pub(super) Quat<f64>);

/// What only Bullet's solver or its renderer has a use for.
pub(super) type Ignored<'py> = Option<Bound<'py, PyAny>>;

macro_rules! extract {
    ($($type:ty $(where [$($generics:tt)*])?: |$object:ident| $value:expr;)*) => {$(
        impl<'py, $($($generics)*)?> FromPyObject<'_, 'py> for $type {
            type Error = PyErr;

            fn extract($object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                let _pass = Pass::take($object.py());
                Ok(Self($value))
            }
        }
    )*};
}

extract! {
    Finite: |object| finite(object.extract()?)?;
    Amount: |object| amount(object.extract()?)?;
    Bounded: |object| finite(object.extract::<f64>()?.clamp(-LARGEST, LARGEST))?;
    Flag: |object| object.is_truthy()?;
    FileName: |object| object.extract()?;
    List<T> where [T: FromPyObjectOwned<'py>]: |object| items(&object)?;
    Numbers<N> where [const N: usize]: |object| exactly(&object.extract::<List<Finite>>()?)?;
    Vector: |object| object.extract::<Numbers<3>>()?.0.into();
    Rotation: |object| unit(object.extract::<Numbers<4>>()?.0)?;
}

fn finite(number: f64) -> Outcome<f64> {
    require!(number.abs() <= LARGEST, "{number:?} is not a finite number within ±{LARGEST:e}");
    Ok(number)
}

fn amount(number: f64) -> Outcome<f64> {
    require!(number >= 0.0, "{number:?} is not a number of 0 or more");
    Ok(number.min(LARGEST))
}

fn items<'py, T: FromPyObjectOwned<'py>>(object: &Bound<'py, PyAny>) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    for item in object.try_iter()? {
        require!(items.len() < MAX_ITEMS, "a list may have up to {MAX_ITEMS} items");
        items.push(item?.extract().map_err(Into::into)?);
    }
    Ok(items)
}

pub(super) fn exactly<const N: usize>(numbers: &[Finite]) -> Outcome<[f64; N]> {
    let found = <[Finite; N]>::try_from(numbers);
    Ok(found.map_err(|_| refusal!("expected {N} numbers, not {}", numbers.len()))?.map(|it| it.0))
}

pub(super) fn unit(parts: [f64; 4]) -> Outcome<Quat<f64>> {
    Quat::from_array(parts).try_normalize().ok_or_else(|| refusal!("a quaternion must not be zero"))
}

pub(super) fn pose(position: Option<Vector>, rotation: Option<Rotation>) -> Pose<f64> {
    Pose::new(position.map_or(Vec3::ZERO, |it| it.0), rotation.map_or(Quat::IDENTITY, |it| it.0))
}

/// An argument that also has an older name.
pub(super) fn either(name: &str, new: Option<i32>, old: Option<i32>) -> PyResult<i32> {
    let missing = || pyo3::exceptions::PyTypeError::new_err(format!("give `{name}` once"));
    new.xor(old).ok_or_else(missing)
}

/// An argument that is optional only because it follows one with two names.
pub(super) fn given<T>(name: &str, value: Option<T>) -> PyResult<T> {
    value.ok_or_else(|| pyo3::exceptions::PyTypeError::new_err(format!("`{name}` is missing")))
}

/// One of several lists that go side by side, with `None` throughout if it is left out.
pub(super) fn column<T>(name: &str, list: Option<List<T>>, rows: usize) -> Outcome<Vec<Option<T>>> {
    let Some(List(items)) = list else { return Ok((0..rows).map(|_| None).collect()) };
    require!(items.len() == rows, "`{name}` needs {rows} items, not {}", items.len());
    Ok(items.into_iter().map(Some).collect())
}

impl List<Finite> {
    /// The numbers, which must be so many.
    pub(super) fn counted(&self, name: &str, count: usize) -> Outcome<Vec<f64>> {
        require!(self.len() == count, "`{name}` needs {count} numbers, not {}", self.len());
        Ok(self.iter().map(|it| it.0).collect())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}
