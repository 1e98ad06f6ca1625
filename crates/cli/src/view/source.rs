//! The files that can be played.

use std::path::Path;

use anyhow::Context;
use instep::{BodyId, Scalar};
use instep_import::{Scene, Simulation};
use instep_math::ScalarKind;

use super::recording::shortened;
use super::world::Subject;

/// A file that has been read.
pub(super) enum Source {
    Scene(Box<Scene>),
}

impl Source {
    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        Ok(Self::Scene(Box::new(Scene::load(path)?)))
    }
}

/// A source in play.
trait Playback {
    fn world(&self) -> &dyn Subject;
    fn name(&self, body: BodyId) -> Option<&str>;
    fn advance(&mut self) -> anyhow::Result<()>;
}

struct Live<'a, R: Scalar>(&'a Scene, Simulation<'a, R>);

fn live<R: Scalar>(scene: &Scene) -> anyhow::Result<Box<dyn Playback + '_>> {
    Ok(Box::new(Live(scene, scene.build::<R>()?)))
}

impl<R: Scalar> Playback for Live<'_, R> {
    fn world(&self) -> &dyn Subject {
        &self.1.world
    }

    fn name(&self, body: BodyId) -> Option<&str> {
        self.0.body_name(body)
    }

    fn advance(&mut self) -> anyhow::Result<()> {
        Ok(self.1.step()?)
    }
}

/// A playback that knows when to stop.
pub(super) struct Run<'a> {
    pub(super) title: String,
    pub(super) steps_left: u64,
    pub(super) notes: Vec<String>,
    playback: Box<dyn Playback + 'a>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        path: &Path,
        source: &'a Source,
        scalar: ScalarKind,
        steps: Option<u64>,
    ) -> anyhow::Result<Self> {
        let title = path.file_name().context("the path names no file")?.display().to_string();
        let (playback, steps_left) = match source {
            Source::Scene(scene) => {
                (with_scalar!(scalar, live(scene))?, steps.unwrap_or(scene.steps()))
            }
        };
        Ok(Self { title, steps_left, notes: Vec::new(), playback })
    }

    pub(super) fn world(&self) -> &dyn Subject {
        self.playback.world()
    }

    pub(super) fn hash(&self) -> u64 {
        self.world().hash()
    }

    pub(super) fn name(&self, body: BodyId) -> String {
        self.playback.name(body).map_or_else(|| format!("body {}", body.index()), shortened)
    }

    /// A step that fails ends the run with a note, since what led up to it is worth seeing.
    pub(super) fn advance(&mut self) {
        self.steps_left -= 1;
        if let Err(error) = self.playback.advance() {
            self.steps_left = 0;
            self.notes.push(format!("Stopped early: {error:#}"));
        }
    }
}
