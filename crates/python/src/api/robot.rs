//! The kinematics and dynamics of a robot that is in no world.

use std::path::PathBuf;
use std::sync::Arc;

use instep_import::{Model, ReadOptions};
use instep_interface::{self as interface, Goal, Limits, Number, Orientation};
use pyo3::prelude::*;

use super::convert::{Any, Context, Floats, Write, array, dataclass, floats, named_tuple};
use super::failure::{Failure, Result};

/// In m/s². Robot files have Z up.
const GRAVITY: [f64; 3] = [0.0, 0.0, -9.81];
/// Over a hundred times what a reachable goal takes. The type bounds a search, which Ctrl-C cannot
/// stop.
const ITERATIONS: u16 = 2000;

/// The kinematics and dynamics of a robot on a fixed base. It needs no world.
///
/// Values, speeds, accelerations and efforts are arrays in the order of `joint_names`, or one
/// number for every joint. Poses are in the frame of the robot's file. A `link` is a name, and by
/// default that of the end of the longest chain.
#[pyclass(frozen, module = "instep")]
pub(super) struct Robot(interface::Robot);

impl Robot {
    fn context(&self) -> Context<'static> {
        Context::of(self.0.scalar())
    }

    fn count(&self) -> usize {
        self.0.model().joint_names().count()
    }

    fn link(&self, name: Option<&str>) -> Result<usize> {
        let model = self.0.model();
        Ok(name.map_or_else(|| model.natural_tip(), |name| model.link(name))?)
    }

    fn by_joint(&self, name: &str, value: &Any<'_>) -> Result<Vec<Number>> {
        let floats: Floats = self.context().argument(name, value)?;
        floats.of_length(self.count()).map_err(|failure| failure.at(name))
    }

    fn or_zeros(&self, name: &str, value: Option<&Any<'_>>) -> Result<Vec<Number>> {
        value.map_or(Ok(vec![Number::ZERO; self.count()]), |value| self.by_joint(name, value))
    }
}

#[pymethods]
impl Robot {
    /// Reads a URDF, SDFormat or MJCF file. Gravity is 9.81 m/s² along -Z unless it is given.
    #[staticmethod]
    #[pyo3(signature = (
        path, scalar = "fixed", *, gravity = None, search_path = None, soft_limits = false
    ))]
    fn load(
        py: Python<'_>,
        path: &Any<'_>,
        scalar: &str,
        gravity: Option<&Any<'_>>,
        search_path: Option<&Any<'_>>,
        soft_limits: bool,
    ) -> Result<Self> {
        let (context, mut options) = (Context::named(py, scalar)?, ReadOptions::default());
        let path: PathBuf = context.argument("path", path)?;
        options.search_path = context.optional("search_path", search_path)?.unwrap_or_default();
        options.soft_limits = soft_limits;
        let gravity = context.optional("gravity", gravity)?.unwrap_or(GRAVITY.map(Number::from));
        let model = py.detach(|| Model::load_with(path, &options))?;
        Ok(Self(interface::Robot::new(Arc::new(model), context.scalar, &gravity)?))
    }

    /// The joints that move on their own: those that are neither fixed nor mimics.
    #[getter]
    fn joint_names(&self) -> Vec<&str> {
        self.0.model().joint_names().collect()
    }

    /// Every link, from the root.
    #[getter]
    fn link_names(&self) -> Vec<&str> {
        self.0.model().link_names().collect()
    }

    /// What was odd in the file.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.model().warnings().to_vec()
    }

    /// The values at which the file places it.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        floats(py, &self.0.start(), &[self.count()])
    }

    /// Each joint's range, and its greatest speed and effort. Infinity is no limit.
    #[getter]
    fn limits<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let limits = self.0.limits()?;
        let column = |field: fn(&Limits) -> Option<Number>, none: f64| {
            let entries = limits.iter().map(|each| field(each).map_or(none, Number::to_f64));
            array(py, entries.collect(), &[limits.len()])
        };
        Ok(named_tuple(
            class!(py, Limits),
            &[
                column(|each| each.lower, f64::NEG_INFINITY)?,
                column(|each| each.upper, f64::INFINITY)?,
                column(|each| each.speed, f64::INFINITY)?,
                column(|each| each.effort, f64::INFINITY)?,
            ],
        )?)
    }

    /// Forward kinematics: where a link is.
    #[pyo3(signature = (values, link = None))]
    fn pose<'py>(&self, values: &Any<'py>, link: Option<&str>) -> Result<Any<'py>> {
        Ok(self.0.pose(self.link(link)?, &self.by_joint("values", values)?)?.write(values.py())?)
    }

    /// From the joints' speeds to a link's velocity and then its angular velocity, of shape (6,
    /// joints).
    #[pyo3(signature = (values, link = None))]
    fn jacobian<'py>(&self, values: &Any<'py>, link: Option<&str>) -> Result<Any<'py>> {
        let columns = self.0.jacobian(self.link(link)?, &self.by_joint("values", values)?)?;
        Ok(floats(values.py(), columns.as_flattened(), &[columns.len(), 6])?.getattr("T")?)
    }

    /// Inverse kinematics: values within the limits that put a link at a position.
    ///
    /// A `rotation` fixes how the link is turned, and a `direction` only where its Z axis points.
    /// Spare joints stay near the `seed`. The `tolerance` is in metres and radians, 1e-5 by
    /// default. For a goal that is out of reach, the solution is the best attempt, and is not
    /// `solved`. It gives up after `max_iterations`: 2,000 by default, and at most 65,535.
    #[pyo3(signature = (
        position, link = None, *, rotation = None, direction = None, seed = None, tolerance = None,
        max_iterations = None
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn search<'py>(
        &self,
        position: &Any<'py>,
        link: Option<&str>,
        rotation: Option<&Any<'py>>,
        direction: Option<&Any<'py>>,
        seed: Option<&Any<'py>>,
        tolerance: Option<&Any<'py>>,
        max_iterations: Option<&Any<'py>>,
    ) -> Result<Any<'py>> {
        let (py, context) = (position.py(), self.context());
        let mut goal = Goal::new(self.link(link)?, context.argument("position", position)?);
        goal.tolerance = context.optional("tolerance", tolerance)?;
        goal.orientation = match (rotation, direction) {
            (None, None) => Orientation::Any,
            (Some(turn), None) => Orientation::Rotation(context.argument("rotation", turn)?),
            (None, Some(axis)) => Orientation::Direction(context.argument("direction", axis)?),
            _ => return Err(Failure::WrongType("give a rotation or a direction, not both".into())),
        };
        let seed = seed.map(|seed| self.by_joint("seed", seed)).transpose()?;
        let budget = context.optional("max_iterations", max_iterations)?.unwrap_or(ITERATIONS);
        let found = py.detach(|| self.0.search(&goal, seed.as_deref(), budget.into()))?;
        Ok(dataclass(
            class!(py, Solution),
            &[
                ("solved", &found.solved),
                ("values", &floats(py, &found.values, &[found.values.len()])?),
                ("iterations", &found.iterations),
                ("position_error", &found.position_error),
                ("rotation_error", &found.rotation_error),
            ],
        )?)
    }

    /// Inverse dynamics: the efforts that give these accelerations. By default, those that hold it
    /// still.
    #[pyo3(signature = (values, speeds = None, accelerations = None))]
    fn efforts<'py>(
        &self,
        values: &Any<'py>,
        speeds: Option<&Any<'py>>,
        accelerations: Option<&Any<'py>>,
    ) -> Result<Any<'py>> {
        let (at, speeds) = (self.by_joint("values", values)?, self.or_zeros("speeds", speeds)?);
        let found =
            self.0.efforts(&at, &speeds, &self.or_zeros("accelerations", accelerations)?)?;
        floats(values.py(), &found, &[found.len()])
    }

    /// Forward dynamics: the accelerations that these efforts give.
    #[pyo3(signature = (values, speeds = None, efforts = None))]
    fn accelerations<'py>(
        &self,
        values: &Any<'py>,
        speeds: Option<&Any<'py>>,
        efforts: Option<&Any<'py>>,
    ) -> Result<Any<'py>> {
        let (at, speeds) = (self.by_joint("values", values)?, self.or_zeros("speeds", speeds)?);
        let found = self.0.accelerations(&at, &speeds, &self.or_zeros("efforts", efforts)?)?;
        floats(values.py(), &found, &[found.len()])
    }

    /// The inertia in joint space, of shape (joints, joints).
    fn mass_matrix<'py>(&self, values: &Any<'py>) -> Result<Any<'py>> {
        let matrix = self.0.mass_matrix(&self.by_joint("values", values)?)?;
        floats(values.py(), &matrix, &[self.count(); 2])
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Any<'_>) -> Py<Self> {
        this
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (name, scalar) = (self.0.model().name(), self.0.scalar().write(py)?);
        Ok(format!("<instep.Robot {name:?} in {scalar}: {} joints>", self.count()))
    }
}
