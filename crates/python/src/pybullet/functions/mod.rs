//! What Python calls. Each function checks all of its arguments before it changes anything.

#![allow(non_snake_case, reason = "these are PyBullet's names")]
#![allow(clippy::too_many_arguments, reason = "these are PyBullet's signatures")]

/// Defines a module's `register`, which adds these functions.
macro_rules! exports {
    ($($function:ident),* $(,)?) => {
        pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($function, module)?)?;)*
            Ok(())
        }
    };
}

mod bodies;
mod collisions;
mod constraints;
mod control;
mod dynamics;
mod inverse_kinematics;
mod picture;
mod properties;
mod rays;
mod session;
mod shapes;
mod soft;
mod state;
mod transforms;

use pyo3::prelude::*;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let parts = [
        bodies::register,
        collisions::register,
        constraints::register,
        control::register,
        dynamics::register,
        inverse_kinematics::register,
        picture::register,
        properties::register,
        rays::register,
        session::register,
        shapes::register,
        soft::register,
        state::register,
        transforms::register,
    ];
    parts.into_iter().try_for_each(|register| register(module))
}

/// PyBullet's number for the link at a place in its tree.
fn number(link: usize) -> i32 {
    link as i32 - 1
}
