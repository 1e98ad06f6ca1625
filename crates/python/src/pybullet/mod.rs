//! The functions of `instep.pybullet`, with PyBullet's names, frames and defaults.
//!
//! They are in Rust for three reasons: `pybullet_utils.bullet_client` passes a client's id only to functions that are
//! built in; Python's own trigonometry differs between machines; and a step costs less than a few Python calls.
//!
//! | Module | Job |
//! |---|---|
//! | [`functions`] | What Python calls. They take [`arguments`], and give a [`value`] or a [`refusal`] |
//! | [`client`], [`simulation`], [`clock`] | A world, and the books that are kept beside it |
//! | [`tree`], [`shape`], [`files`] | A body as PyBullet describes it |
//! | [`multibody`], [`rig`], [`drive`] | That body in the world |
//! | [`constraint`], [`filters`] | What joins bodies, and which of them meet |

#[macro_use]
mod refusal;
#[macro_use]
mod value;

mod arguments;
mod client;
mod clock;
mod constraint;
mod drive;
mod files;
mod filters;
mod functions;
mod multibody;
mod rig;
mod shape;
mod simulation;
mod tree;

use pyo3::prelude::*;

/// Adds the submodule `pybullet`, all of which the package of that name exports.
pub(crate) fn register(parent: &Bound<'_, PyModule>) -> PyResult<()> {
    let module = PyModule::new(parent.py(), "instep.pybullet")?;
    module.add("error", parent.py().get_type::<refusal::error>())?;
    functions::register(&module)?;
    parent.setattr("_pybullet", module)
}
