//! A world in any scalar, with the scene that it came from.

#[macro_use]
mod edit;
mod motors;
mod recording;
mod snapshot;
mod soft;
mod terrain;
mod threads;
mod vehicles;
mod water;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use instep::math::ScalarKind;
use instep::{Capacity, Heap, Scalar};
use instep_import::{SCENE_CEILING, Scene, Script};
use instep_replay::Tape;

pub use self::snapshot::{Bookmark, Snapshot};
pub use self::soft::PARTICLE_LENGTH;
pub use self::threads::MAX_THREADS;
use self::threads::Threads;
use crate::{Error, View};

/// Bodies, colliders, joints and characters, simulated in a scalar that is chosen at run time.
///
/// Change it through its own methods, and read it through its [`view`](Self::view).
pub struct World {
    pub(crate) state: per_scalar!(Boxed),
    /// The scene that the state's script belongs to.
    scene: Option<Arc<Scene>>,
    /// Whether the scene's changes for the coming step are made, as they are after a refused step.
    changes_made: bool,
    tape: Option<Tape>,
    threads: Option<Arc<Threads>>,
}

type Boxed<R> = Box<State<R>>;

/// All of a [`World`] that depends on its scalar.
pub(crate) struct State<R: Scalar> {
    pub(crate) world: instep::World<R, Heap>,
    script: Option<Script<R>>,
}

impl World {
    /// An empty world with the default settings.
    pub fn new(scalar: ScalarKind) -> Self {
        let state = in_scalar!(scalar, |R| Box::new(State::<R> {
            world: instep::World::new(),
            script: None
        }));
        let mut world = Self { state, scene: None, changes_made: false, tape: None, threads: None };
        world.set_ceiling(SCENE_CEILING);
        world
    }

    /// A scene as it stands before its first step. Many worlds can share one scene.
    ///
    /// # Errors
    /// [`Code::Import`](crate::Code::Import), with the file and the line in the message.
    pub fn from_scene(scene: Arc<Scene>, scalar: ScalarKind) -> Result<Self, Error> {
        let mut world = Self::new(scalar);
        dispatch!(&mut world.state, |state| {
            state.script = Some(Script::start(&scene, &mut state.world)?);
        });
        world.scene = Some(scene);
        Ok(world)
    }

    /// Reads a scene file and builds it.
    ///
    /// # Errors
    /// As [`from_scene`](Self::from_scene).
    pub fn load(path: &Path, scalar: ScalarKind) -> Result<Self, Error> {
        Self::from_scene(Arc::new(Scene::load(path)?), scalar)
    }

    /// The scene that it came from, which has the names of its bodies and joints.
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scene.as_ref()
    }

    /// Whether its scene has bodies still to spawn.
    pub fn has_late_bodies(&self) -> bool {
        dispatch!(&self.state, |state| state.script.as_ref().is_some_and(Script::has_late_bodies))
    }

    /// The index for a new body: the `chosen` one, or else one that no body of the scene will yet need.
    fn body_index(&self, chosen: Option<u32>) -> Option<u32> {
        if chosen.is_some() || !self.has_late_bodies() {
            return chosen;
        }
        let first = self.scene.as_ref()?.body_index_end();
        dispatch!(&self.state, |state| {
            (first..).find(|&index| state.world.body_at(index).is_none())
        })
    }

    /// The numbers that it computes in.
    pub fn scalar(&self) -> ScalarKind {
        self.state.scalar()
    }

    /// All the ways to read and query it.
    pub fn view(&self) -> View<'_> {
        View(map_scalar!(&self.state, |state| &state.world))
    }

    /// Sets how far it may grow. What it already uses is not taken away.
    pub fn set_ceiling(&mut self, ceiling: Capacity) {
        dispatch!(&mut self.state, |state| state.world.set_ceiling(ceiling));
    }

    /// Makes the changes that its scene has due, and takes one step.
    ///
    /// # Errors
    /// [`Code::Full`](crate::Code::Full) if the step does not fit the ceiling, or
    /// [`Code::Import`](crate::Code::Import) if the world refuses a change of the scene's. Each of
    /// those changes is a call of its own, so the ones before the refusal stay made. A step that did
    /// not fit can be tried again under a higher ceiling, and makes none of them twice.
    pub fn step(&mut self) -> Result<(), Error> {
        self.restart_lost_threads()?;
        let stepped = dispatch!(&mut self.state, |state| {
            if let (Some(script), Some(scene)) = (&mut state.script, &self.scene)
                && !self.changes_made
            {
                script.apply_changes(scene, &mut state.world)?;
            }
            match &self.threads {
                Some(threads) => state.world.step_on(&threads.pool),
                None => state.world.step(),
            }
        });
        self.changes_made = stepped.is_err();
        stepped.map_err(|refusal| match &self.scene {
            Some(scene) => {
                let located = scene.step_error(self.view().step_count() + 1, refusal);
                Error::new(Error::from(refusal).code(), &located)
            }
            None => refusal.into(),
        })
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("World").field(&self.view().0).finish()
    }
}
