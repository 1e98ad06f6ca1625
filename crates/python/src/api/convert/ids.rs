//! Ids, which in Python are integers of their own classes. A name stands for the id that has it.

use instep_import::live::Label;
use instep_interface::{BodyId, ColliderId, JointId};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use super::{Any, Context, Read, Write};
use crate::api::failure::{Failure, Result};

/// A plain integer will do too, as from an array, but not the id of another kind of object.
fn bits(value: &Any<'_>, is_own_kind: bool, what: &str) -> Result<u64> {
    let is_other = !is_own_kind && value.is_instance(&any_id(value.py())?)?;
    if is_other || value.is_instance_of::<PyBool>() || !value.hasattr("__index__")? {
        return Err(Failure::expected(what, value));
    }
    Ok(value.extract()?)
}

fn any_id(py: Python<'_>) -> PyResult<Any<'_>> {
    [class!(py, BodyId), class!(py, JointId), class!(py, ColliderId)]
        .map(|it| it.as_any().clone())
        .write(py)
}

macro_rules! ids {
    ($($type:ident, $what:literal $(, by name $find:ident)?;)*) => {$(
        impl Read for $type {
            fn read(value: &Any<'_>, _context: Context<'_>) -> Result<Self> {
                $(if value.is_instance_of::<PyString>() {
                    return Ok(_context.names.$find(&Label::Name(value.extract()?))?);
                })?
                let is_own_kind = value.is_instance(class!(value.py(), $type))?;
                bits(value, is_own_kind, $what).map(Self::from_bits)
            }
        }

        impl Write for $type {
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                class!(py, $type).call1((self.to_bits(),))
            }
        }
    )*};
}

ids! {
    BodyId, "a body's id or name", by name body;
    JointId, "a joint's id or name", by name joint;
    ColliderId, "a collider's id";
}

/// The bits of a collider's body, and its ordinal there.
#[pyfunction]
pub(in crate::api) fn collider_parts(collider: u64) -> (u64, u32) {
    let id = ColliderId::from_bits(collider);
    (id.body().to_bits(), id.ordinal())
}
