//! The extension module behind the Python package `instep`.
//!
//! # Invariants
//!
//! - The same calls give the same bits as on [`instep_interface::World`].
//! - A refused call raises an exception that names the cause, and changes nothing.
//! - No argument causes a panic, or an allocation of a size that has not been checked.
//!
//! # Contents
//!
//! | Module | Job |
//! |---|---|
//! | `api` | `import instep` |
//! | `pybullet` | `import instep.pybullet` |
//! | `host`, `camera`, `exit` | What both have: the live view, the camera, and a safe end for daemon threads |

mod api;
mod camera;
mod exit;
mod host;
mod pybullet;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    exit::register(module.py())?;
    api::register(module)?;
    pybullet::register(module)
}
