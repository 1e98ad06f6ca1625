//! Ids, which in Python are integers of their own classes. A name stands for the id that has it.

use instep_import::live::Label;
use instep_interface::{BodyId, ColliderId, JointId, MOTION_LENGTH};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use super::{Any, Context, Read, Write};
use crate::api::failure::{Failure, Result};

/// A plain integer will do too, as from an array, but not the id of another kind of object.
fn bits(value: &Any<'_>, own_class: &Any<'_>, what: &str) -> Result<u64> {
    let is_other = !value.is_instance(own_class)? && value.is_instance(&any_id(value.py())?)?;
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

/// A body that is there, or that has a name and that its scene has yet to spawn.
pub(in crate::api) struct Expected(pub(in crate::api) BodyId);

fn any_body(value: &Any<'_>, context: Context<'_>) -> Result<BodyId> {
    if value.is_instance_of::<PyString>() {
        return Ok(context.names.body(&Label::Name(value.extract()?))?);
    }
    bits(value, class!(value.py(), BodyId), "a body's id or name").map(BodyId::from_bits)
}

fn present(body: BodyId, context: Context<'_>) -> Result<BodyId> {
    if let Some(world) = context.world {
        // The cheapest reading that there is of a body.
        world.read_motions(&[body], &mut [[0.0; MOTION_LENGTH]])?;
    }
    Ok(body)
}

impl Read for BodyId {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        present(any_body(value, context)?, context)
    }
}

impl Read for Expected {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        // A body loses its name when it is removed.
        match any_body(value, context)? {
            body if context.names.body_name(body).is_some() => Ok(Self(body)),
            body => present(body, context).map(Self),
        }
    }
}

impl Read for JointId {
    fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
        if value.is_instance_of::<PyString>() {
            return Ok(context.names.joint(&Label::Name(value.extract()?))?);
        }
        bits(value, class!(value.py(), JointId), "a joint's id or name").map(Self::from_bits)
    }
}

impl Read for ColliderId {
    fn read(value: &Any<'_>, _: Context<'_>) -> Result<Self> {
        bits(value, class!(value.py(), ColliderId), "a collider's id").map(Self::from_bits)
    }
}

macro_rules! write_ids {
    ($($type:ident),*) => {$(
        impl Write for $type {
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                class!(py, $type).call1((self.to_bits(),))
            }
        }
    )*};
}

write_ids!(BodyId, JointId, ColliderId);

/// The bits of a collider's body, and its ordinal there.
#[pyfunction]
pub(in crate::api) fn collider_parts(collider: u64) -> (u64, u32) {
    let id = ColliderId::from_bits(collider);
    (id.body().to_bits(), id.ordinal())
}
