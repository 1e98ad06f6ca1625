//! PyBullet's functions.

use pyo3::prelude::*;

pub(crate) fn register(_parent: &Bound<'_, PyModule>) -> PyResult<()> {
    Ok(())
}
