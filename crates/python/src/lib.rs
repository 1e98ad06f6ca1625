//! The extension module behind the Python package `instep`.

mod camera;
mod host;
mod pybullet;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    pybullet::register(module)
}
