//! The files that can be played.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use instep_interface::{BodyId, Error, Player, Replay, ScalarKind, Scene, View, World};

use super::recording::shortened;
use crate::reading::has_extension;

/// A file that has been read.
pub(super) enum Source {
    Scene(Arc<Scene>),
    /// Also a dump or a snapshot.
    Replay(Box<Replay>),
}

impl Source {
    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        if has_extension(path, "toml") {
            return Ok(Self::Scene(Arc::new(Scene::load(path)?)));
        }
        let failed = || {
            format!(
                "cannot view {} as a replay (a scene ends in .toml, a robot in .urdf, .sdf or .xml)",
                path.display()
            )
        };
        Ok(Self::Replay(Box::new(Replay::load(path).with_context(failed)?)))
    }

    /// All the files that playing it reads, given the one that it was read from.
    pub(super) fn files(&self, path: &Path) -> Vec<PathBuf> {
        match self {
            Self::Scene(scene) => scene.files(),
            Self::Replay(_) => vec![path.into()],
        }
    }
}

/// A source in play.
enum Playback<'a> {
    Live(Box<World>),
    Recorded(&'a Replay, Player<'a>),
}

impl Playback<'_> {
    fn world(&self) -> View<'_> {
        match self {
            Self::Live(world) => world.view(),
            Self::Recorded(_, player) => player.view(),
        }
    }

    fn advance(&mut self) -> Result<(), Error> {
        match self {
            Self::Live(world) => world.step(),
            Self::Recorded(_, player) => player.advance().map(drop),
        }
    }

    fn name(&self, body: BodyId) -> Option<&str> {
        let Self::Live(world) = self else { return None };
        world.scene()?.body_name(body)
    }

    fn recorded_hash(&self) -> Option<u64> {
        let Self::Recorded(replay, player) = self else { return None };
        replay.frames().get(player.position()).map(|frame| frame.hash())
    }
}

/// A playback that knows when to stop, and notes what went amiss.
pub(super) struct Run<'a> {
    pub(super) title: String,
    /// The place on the timeline: the world's step count, until a restore sets that back.
    pub(super) step: u64,
    pub(super) steps_left: u64,
    playback: Playback<'a>,
    cut_short: bool,
    strayed_at: Option<u64>,
    rewound_at: Option<u64>,
    failure: Option<Error>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        path: &Path,
        source: &'a Source,
        scalar: ScalarKind,
        steps: Option<u64>,
    ) -> anyhow::Result<Self> {
        let title = path.file_name().unwrap_or_default().display().to_string();
        let (playback, steps_left, cut_short) = match source {
            Source::Scene(scene) => {
                let world = Box::new(World::from_scene(Arc::clone(scene), scalar)?);
                (Playback::Live(world), steps.unwrap_or(scene.steps()), false)
            }
            Source::Replay(replay) => {
                let player = replay.play().with_context(|| path.display().to_string())?;
                let playback = Playback::Recorded(replay, player);
                let all = replay.frames().len().saturating_sub(1) as u64;
                (playback, steps.map_or(all, |steps| steps.min(all)), !replay.is_whole())
            }
        };
        let step = playback.world().step_count();
        Ok(Self {
            title,
            step,
            steps_left,
            playback,
            cut_short,
            strayed_at: None,
            rewound_at: None,
            failure: None,
        })
    }

    pub(super) fn world(&self) -> View<'_> {
        self.playback.world()
    }

    /// A replay's is the recorded one, since two machines' desync need not happen again on this one.
    pub(super) fn hash(&self) -> u64 {
        self.playback.recorded_hash().unwrap_or_else(|| self.world().hash())
    }

    pub(super) fn has_name(&self, body: BodyId) -> bool {
        self.playback.name(body).is_some()
    }

    pub(super) fn name(&self, body: BodyId) -> String {
        self.playback.name(body).map_or_else(|| format!("body {}", body.index()), shortened)
    }

    /// A step that fails ends the run with a note, since what led up to it is worth seeing.
    pub(super) fn advance(&mut self) {
        self.steps_left -= 1;
        if let Err(error) = self.playback.advance() {
            (self.steps_left, self.failure) = (0, Some(error));
            return;
        }
        let counted = self.world().step_count();
        self.step = counted.max(self.step.saturating_add(1));
        if counted != self.step {
            self.rewound_at.get_or_insert(self.step);
        }
        if self.strayed_at.is_none()
            && self.playback.recorded_hash().is_some_and(|hash| hash != self.world().hash())
        {
            self.strayed_at = Some(self.step);
        }
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let strayed = |step| {
            format!("plays differently here from step {step}; only its keyframes are as recorded.")
        };
        let notes = [
            self.failure.as_ref().map(|error| format!("stopped early: {error}")),
            self.cut_short.then(|| "is cut short.".to_owned()),
            self.strayed_at.map(strayed),
            self.rewound_at.map(|step| {
                format!("goes back to an earlier state at step {step}; the timeline counts on.")
            }),
        ];
        notes.into_iter().flatten().map(|note| format!("{} {note}", self.title))
    }
}
