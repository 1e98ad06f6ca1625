//! An inertial measurement unit.

use instep_interface::{self as interface, Pose};
use parking_lot::Mutex;
use pyo3::prelude::*;

use super::convert::{Any, Write};
use super::failure::Result;
use super::world::World;

/// A gyroscope and an accelerometer, mounted at a pose in a body's own frame.
///
/// It finds its acceleration from the change in its velocity since its last reading. It is no part
/// of the world: to roll back, keep a `copy.copy` of it with each snapshot.
#[pyclass(frozen, module = "instep")]
pub(super) struct Imu(Mutex<interface::Imu>);

#[pymethods]
impl Imu {
    #[new]
    #[pyo3(signature = (world, body, mount = None))]
    fn new(world: &World, body: &Any<'_>, mount: Option<&Any<'_>>) -> Result<Self> {
        world.with(body.py(), |call| {
            let body = call.context().argument("body", body)?;
            let mount = call.context().optional("mount", mount)?.unwrap_or(Pose::IDENTITY);
            Ok(Self(Mutex::new(interface::Imu::new(call.view(), body, &mount)?)))
        })
    }

    /// Takes a reading, best after every step.
    fn read<'py>(&self, py: Python<'py>, world: &World) -> Result<Any<'py>> {
        Ok(world.with(py, |call| Ok(self.0.lock().read(call.view())?))?.write(py)?)
    }

    fn __copy__(&self) -> Self {
        Self(Mutex::new(*self.0.lock()))
    }

    fn __deepcopy__(&self, _memo: &Any<'_>) -> Self {
        self.__copy__()
    }
}
