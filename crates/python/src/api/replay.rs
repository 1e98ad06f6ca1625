//! Verifying, comparing and reading recordings.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Instant;

use instep_interface::{
    self as interface, BodyId, Code, Frame, MOTION_LENGTH, ScalarKind, Snapshot,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::convert::{Any, Context, Write, array, check_size};
use super::failure::{Result, refuse};
use super::world::{SLICE, World};

/// A recording, from the bytes that `World.finish_recording` gives.
#[pyclass(frozen, module = "instep")]
pub(super) struct Replay(interface::Replay);

#[pymethods]
impl Replay {
    #[new]
    fn new(py: Python<'_>, data: PyBackedBytes) -> Result<Self> {
        Ok(Self(py.detach(|| interface::Replay::from_bytes(&data))?))
    }

    /// Reads a replay, a dump or a snapshot from a file.
    #[staticmethod]
    fn load(py: Python<'_>, path: &Any<'_>) -> Result<Self> {
        let path: PathBuf = Context::of(ScalarKind::Fixed).argument("path", path)?;
        let loaded = py.detach(|| interface::Replay::load(&path));
        loaded
            .map(Self)
            .or_else(|error| refuse(error.code(), format!("{}: {error}", path.display())))
    }

    /// The numbers that it was recorded in.
    #[getter]
    fn scalar<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.0.scalar().write(py)
    }

    /// The simulation version that recorded it.
    #[getter]
    fn simulation(&self) -> u32 {
        self.0.simulation()
    }

    /// Whether the recording was finished, and all of it is here.
    #[getter]
    fn is_whole(&self) -> bool {
        self.0.is_whole()
    }

    /// The recorded hash at each step count, from the start.
    fn hashes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let frames = self.0.frames().iter().map(|frame| (frame.step(), frame.hash()));
        super::convert::Map(frames.collect()).write(py)
    }

    /// Simulates every step again, and compares each hash.
    fn verify<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        Ok(interruptibly(py, |progress| Ok(self.0.verify(progress)?))?.write(py)?)
    }

    /// Finds the first step, object and field at which this run and another part. The result is
    /// true if they do.
    fn diff<'py>(&self, py: Python<'py>, other: &Self) -> Result<Any<'py>> {
        Ok(py.detach(|| self.0.diff(&other.0))?.write(py)?)
    }

    /// The world as it was at a step count. A recording holds no names, and no scene's script.
    fn world_at(&self, py: Python<'_>, step: &Any<'_>) -> Result<World> {
        let step: u64 = Context::of(self.0.scalar()).argument("step", step)?;
        let Some(place) = self.0.frames().iter().map(Frame::step).position(|it| it == step) else {
            return refuse(Code::OutOfRange, format!("the replay has no step {step}"));
        };
        interruptibly(py, |progress| {
            let mut player = self.0.play()?;
            while player.position() < place && player.advance()?.is_some() {
                progress();
            }
            let (state, geometry) = (player.view().to_bytes(), player.view().geometry_to_bytes()?);
            let world =
                interface::World::from_snapshot(&Snapshot::from_bytes(&state, Some(&geometry))?);
            Ok(World::of(world?, None))
        })
    }

    /// `World.motions` at every frame, of shape (frames, bodies, 13). A body that is not there has
    /// NaN.
    fn motions<'py>(&self, bodies: &Any<'py>) -> Result<Any<'py>> {
        let py = bodies.py();
        let bodies: Vec<BodyId> = Context::of(self.0.scalar()).argument("bodies", bodies)?;
        let shape = [self.0.frames().len(), bodies.len(), MOTION_LENGTH];
        check_size(shape[0].saturating_mul(shape[1]))?;
        let mut rows = vec![[f64::NAN; MOTION_LENGTH]; shape[0] * shape[1]];
        interruptibly(py, |progress| {
            let mut player = self.0.play()?;
            for frame in rows.chunks_mut(bodies.len().max(1)) {
                for (&body, row) in bodies.iter().zip(frame) {
                    _ = player.view().read_motions(&[body], std::slice::from_mut(row));
                }
                player.advance()?;
                progress();
            }
            Ok(())
        })?;
        array(py, rows.into_flattened(), &shape)
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Any<'_>) -> Py<Self> {
        this
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let frames = self.0.frames();
        let [first, last] =
            [frames.first(), frames.last()].map(|frame| frame.map_or(0, Frame::step));
        Ok(format!("<instep.Replay in {}: steps {first} to {last}>", self.scalar(py)?))
    }
}

/// Runs a job without the GIL. Its progress callback cannot return an error, so a signal unwinds
/// it.
fn interruptibly<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&mut dyn FnMut()) -> Result<T> + Send,
) -> Result<T> {
    let mut checked = Instant::now();
    let mut progress = move || {
        if checked.elapsed() > SLICE {
            if let Err(signal) = Python::attach(|py| py.check_signals()) {
                panic::resume_unwind(Box::new(signal));
            }
            checked = Instant::now();
        }
    };
    py.detach(|| panic::catch_unwind(AssertUnwindSafe(|| job(&mut progress)))).unwrap_or_else(
        |payload| match payload.downcast::<PyErr>() {
            Ok(signal) => Err((*signal).into()),
            Err(other) => panic::resume_unwind(other),
        },
    )
}
