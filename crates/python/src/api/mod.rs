//! The classes of `import instep` that hold something of the engine's.
//!
//! Plain data, such as a collider or a contact, is a dataclass in `python/instep`, which
//! [`convert`] reads and writes. `_native.pyi` there has the types of all that is here.

/// The class of this name in the package `instep`.
macro_rules! class {
    ($py:expr, $name:ident) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> =
            pyo3::sync::PyOnceLock::new();
        CLASS.import($py, "instep", stringify!($name))?
    }};
}

#[macro_use]
mod convert;
mod failure;
mod geometry;
mod imu;
mod replay;
mod robot;
mod snapshot;
mod sources;
mod world;

use pyo3::prelude::*;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<geometry::Geometry>()?;
    module.add_class::<imu::Imu>()?;
    module.add_class::<replay::Replay>()?;
    module.add_class::<robot::Robot>()?;
    module.add_class::<snapshot::Snapshot>()?;
    module.add_class::<world::World>()?;
    module.add_function(wrap_pyfunction!(world::step_all, module)?)?;
    module.add_function(wrap_pyfunction!(geometry::read_mesh, module)?)?;
    module.add_function(wrap_pyfunction!(convert::collider_parts, module)?)?;
    module.add_function(wrap_pyfunction!(convert::four_wheels, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("SIMULATION_VERSION", instep_interface::SIMULATION_VERSION)
}
