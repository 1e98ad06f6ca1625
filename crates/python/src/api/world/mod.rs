//! The class `World`: making, locking and saving one. Each file beside this adds a topic's methods.

/// Adds methods to `World`, each as `fn name(required; optional; **keywords) => body`.
///
/// An argument is read as its type, and an error names it. An optional one is an `Option`, and all
/// that follow a `*` go by keyword. The body has the [`Call`], and its value is written.
macro_rules! methods {
    (|$call:ident| $(
        $(#[$($attribute:tt)*])*
        fn $name:ident(
            $($required:ident: $required_type:ty),*
            $(; $($optional:ident: $optional_type:ty),+)?
            $(; * $($named:ident: $named_type:ty),+)?
            $(; **$keywords:ident)?
        ) => $body:expr;
    )*) => {
        #[pymethods]
        #[allow(clippy::too_many_arguments, reason = "they are keywords")]
        impl World {$(
            $(#[$($attribute)*])*
            #[pyo3(signature = (
                $($required,)* $($($optional = None,)+)? $(*, $($named = None,)+)? $(**$keywords)?
            ))]
            fn $name<'py>(
                &self,
                py: Python<'py>,
                $($required: &Any<'py>,)*
                $($($optional: Option<&Any<'py>>,)+)?
                $($($named: Option<&Any<'py>>,)+)?
                $($keywords: Option<&Bound<'py, pyo3::types::PyDict>>,)?
            ) -> Result<Any<'py>> {
                self.with(py, |$call| {
                    $(let $required: $required_type =
                        $call.context().argument(stringify!($required), $required)?;)*
                    $($(let $optional: Option<$optional_type> =
                        $call.context().optional(stringify!($optional), $optional)?;)+)?
                    $($(let $named: Option<$named_type> =
                        $call.context().optional(stringify!($named), $named)?;)+)?
                    Ok($body.write(py)?)
                })
            }
        )*}
    };
}

mod bodies;
mod joints;
mod movers;
mod picture;
mod queries;
mod robots;
mod soft;
mod stepping;
mod surroundings;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use instep_import::live::Directory;
use instep_interface::{self as interface, Filter, KEYFRAME_INTERVAL, ScalarKind, Scene, View};
use parking_lot::ReentrantMutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyDict, PyType};

pub(super) use self::robots::Rigs;
pub(super) use self::stepping::{SLICE, step_all};
use super::convert::{Any, Context, Criteria, Fields, Keywords, Write, apply};
use super::failure::{Failure, Result};
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::exit::{self, Pass};
use crate::host::Host;

/// Bodies, joints and the rest, stepped at a fixed rate with the same bits on every machine.
///
/// The scalar is "fixed", "f32", "f64" or "fast-f32", and the keywords are those of `Settings`.
/// Units are metres, kilograms, seconds and radians. A body or a joint goes by its id or its name.
/// A call that raises has changed nothing.
#[pyclass(frozen, weakref, module = "instep")]
pub(super) struct World {
    held: ReentrantMutex<RefCell<Held>>,
    /// How long a step last took, in nanoseconds. Before the first, it is the most.
    step_time: AtomicU64,
}

struct Held {
    host: Host,
    rigs: Arc<Rigs>,
    sources: Option<Arc<Sources>>,
}

/// What a method works on, while other threads wait.
pub(super) struct Call<'a, 'py> {
    py: Python<'py>,
    world: &'a mut interface::World,
    names: &'a mut Arc<Directory>,
    rigs: &'a mut Arc<Rigs>,
    sources: &'a mut Option<Arc<Sources>>,
}

impl Call<'_, '_> {
    pub(super) fn view(&self) -> View<'_> {
        self.world.view()
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context { scalar: self.world.scalar(), names: self.names, world: Some(self.view()) }
    }

    fn apply<T: Fields>(&self, target: T, keywords: Keywords<'_, '_>) -> Result<T> {
        apply(target, keywords, self.context())
    }

    fn filter(&self, keywords: Keywords<'_, '_>) -> Result<Filter<'static>> {
        self.apply(Criteria::default(), keywords).map(Criteria::filter)
    }

    fn snapshot(&self) -> Result<Snapshot> {
        let (names, sources) = (self.names.clone(), self.sources.clone());
        Ok(Snapshot { saved: self.world.snapshot()?, names, rigs: self.rigs.clone(), sources })
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.world.restore(&snapshot.saved)?;
        (*self.names, *self.sources) = (snapshot.names.clone(), snapshot.sources.clone());
        *self.rigs = snapshot.rigs.clone();
        Ok(())
    }
}

fn busy() -> Failure {
    PyRuntimeError::new_err("this thread is already within a call on the world").into()
}

fn abandoned() -> Failure {
    PyRuntimeError::new_err("Python is exiting, and a daemon thread has the world").into()
}

impl World {
    pub(super) fn of(world: interface::World, sources: Option<Arc<Sources>>) -> Self {
        let rigs = Arc::new(world.scene().map_or_else(Rigs::new, |scene| robots::rigs_of(scene)));
        let held = Held { host: Host::new(world), rigs, sources };
        Self { held: ReentrantMutex::new(RefCell::new(held)), step_time: u64::MAX.into() }
    }

    fn of_scene(scene: Scene, scalar: ScalarKind) -> Result<Self> {
        let world = interface::World::from_scene(Arc::new(scene), scalar)?;
        let sources = world.snapshot()?.bookmark().map(|(scene, _)| Arc::new(Sources::of(scene)));
        Ok(Self::of(world, sources))
    }

    /// Waits for other threads without the GIL. Python code that runs within a call, such as a
    /// `__float__`, would wait for itself, and so is refused.
    fn hold<T>(&self, py: Python<'_>, job: impl FnOnce(&mut Held) -> Result<T>) -> Result<T> {
        let _pass = Pass::take(py);
        let guard = match exit::has_begun() {
            true => self.held.try_lock_for(exit::PATIENCE).ok_or_else(abandoned)?,
            false => self.held.lock_py_attached(py),
        };
        let mut held = guard.try_borrow_mut().map_err(|_| busy())?;
        job(&mut held)
    }

    pub(super) fn with<'py, T>(
        &self,
        py: Python<'py>,
        job: impl FnOnce(&mut Call<'_, 'py>) -> Result<T>,
    ) -> Result<T> {
        self.hold(py, |Held { host, rigs, sources }| {
            let mut access = host.access();
            let (world, names) = access.parts();
            job(&mut Call { py, world, names, rigs, sources })
        })
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (scalar = "fixed", **settings))]
    fn new(py: Python<'_>, scalar: &str, settings: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let context = Context::named(py, scalar)?;
        let mut world = interface::World::new(context.scalar);
        world.set_settings(&apply(world.view().settings(), settings, context)?)?;
        Ok(Self::of(world, None))
    }

    /// Builds a scene file. Its scripted changes are made as their steps come.
    #[staticmethod]
    #[pyo3(signature = (path, scalar = "fixed"))]
    fn load(py: Python<'_>, path: &Any<'_>, scalar: &str) -> Result<Self> {
        let context = Context::named(py, scalar)?;
        let (path, scalar): (PathBuf, _) = (context.argument("path", path)?, context.scalar);
        py.detach(|| Self::of_scene(Scene::load(path)?, scalar))
    }

    /// Builds the text of a scene. Paths in it are relative to the current folder.
    #[staticmethod]
    #[pyo3(signature = (text, scalar = "fixed"))]
    fn parse(py: Python<'_>, text: &str, scalar: &str) -> Result<Self> {
        let scalar = Context::named(py, scalar)?.scalar;
        py.detach(|| Self::of_scene(Scene::parse(text, Path::new("<scene>"))?, scalar))
    }

    /// A new world that goes on from a snapshot.
    #[classmethod]
    fn from_snapshot(class: &Bound<'_, PyType>, snapshot: &Snapshot) -> Result<Self> {
        let world = Self::of(interface::World::new(snapshot.saved.view().scalar()), None);
        world.restore(class.py(), snapshot).map(|()| world)
    }

    /// Saves all that bears on the future.
    fn snapshot(&self, py: Python<'_>) -> Result<Snapshot> {
        self.with(py, |call| call.snapshot())
    }

    /// Goes back to a snapshot of this or any other world in its scalar.
    fn restore(&self, py: Python<'_>, snapshot: &Snapshot) -> Result<()> {
        self.with(py, |call| call.restore(snapshot))
    }

    /// The numbers that it computes in.
    #[getter]
    fn scalar<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        self.with(py, |call| Ok(call.world.scalar().write(py)?))
    }

    /// How many steps it has taken.
    #[getter]
    fn step_count(&self, py: Python<'_>) -> Result<u64> {
        self.with(py, |call| Ok(call.view().step_count()))
    }

    /// Gravity, the rate and the rest. `update_settings` changes them.
    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        self.with(py, |call| Ok(call.view().settings().write(py)?))
    }

    /// Starts the live view on a loopback port, by default any that is free, and returns the link
    /// to it. The view watches and drags, and never steps the world. Another port moves it there.
    #[pyo3(signature = (port = None), text_signature = "($self, port=0)")]
    fn show(&self, py: Python<'_>, port: Option<&Any<'_>>) -> Result<String> {
        let port: u16 = Context::of(ScalarKind::Fixed).optional("port", port)?.unwrap_or(0);
        self.hold(py, |held| Ok(held.host.show(port)?))
    }

    /// Ends the live view. The process keeps the port for a later `show`.
    fn hide(&self, py: Python<'_>) -> Result<()> {
        self.hold(py, |held| {
            held.host.hide();
            Ok(())
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Any<'py>, (Snapshot,))> {
        Ok((py.get_type::<Self>().getattr("from_snapshot")?, (self.snapshot(py)?,)))
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        self.with(py, |call| {
            let (view, scalar) = (call.view(), call.world.scalar().write(py)?);
            let (bodies, joints, step) =
                (view.body_count(), view.joint_ids().len(), view.step_count());
            Ok(format!("<instep.World in {scalar}: {bodies} bodies, {joints} joints, step {step}>"))
        })
    }
}

methods! { |call|
    /// A hash of all that bears on the future, equal on every machine.
    fn hash() => call.view().hash();

    /// Changes fields of `settings`. A change of gravity wakes every body.
    fn update_settings(; **changes) => {
        let settings = call.apply(call.view().settings(), changes)?;
        call.world.set_settings(&settings)?
    };

    /// Starts recording from the present state. The whole state is kept every `keyframe_interval`
    /// steps, or with 0 only at the ends.
    fn start_recording(; keyframe_interval: u64) => {
        call.world.start_recording(keyframe_interval.unwrap_or(KEYFRAME_INTERVAL))?
    };

    /// Returns the bytes of the steps up to a step count, by default of all, which can then not be
    /// rolled back. Steps wait in memory until then. All the bytes, joined in order, make a replay.
    fn confirm_recording(; step: u64) => {
        let step = step.unwrap_or(call.view().step_count());
        PyBytes::new(call.py, &call.world.confirm_recording(step)?).into_any()
    };

    /// Stops recording, and returns all the bytes that `confirm_recording` has not.
    fn finish_recording() => PyBytes::new(call.py, &call.world.finish_recording()?).into_any();
}
