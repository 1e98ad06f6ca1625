//! `load`: a new world, which is empty or comes from a scene, a robot or a world's file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use instep_import::ReadOptions;
use instep_import::export::to_scene;
use instep_import::live::Directory;
use instep_interface::command::serve::part_count;
use instep_interface::{Code, ScalarKind, Scene, World};
use serde::Deserialize;
use serde_json::json;

use super::failure::{Failure, Kind};
use super::limits;
use super::rpc::{Json, Outcome};
use super::session::{Annex, Checkpoint, Session};
use crate::console::ScalarName;
use crate::reading::{EXTENSIONS, has_extension};
use crate::rows;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Load {
    path: Option<PathBuf>,
    scalar: Option<ScalarName>,
    fixed: Option<bool>,
    soft_limits: Option<bool>,
    search_path: Option<Vec<PathBuf>>,
}

/// How to read a robot or a world.
#[derive(Default)]
pub(super) struct Options {
    reading: ReadOptions,
    is_free: bool,
}

pub(super) struct Loaded {
    pub(super) world: World,
    pub(super) source: Source,
}

/// Where the world came from.
pub(super) struct Source {
    pub(super) path: Option<PathBuf>,
    /// All that has been read for it, which no recording may replace.
    pub(super) files: BTreeSet<PathBuf>,
    /// How many triangles and convex parts it had.
    pub(super) parts: usize,
    pub(super) warnings: Vec<String>,
    /// What `reset` goes back to.
    pub(super) start: Checkpoint,
}

pub(super) fn load(session: &mut Session, load: Load) -> Outcome {
    if session.recording.is_some() {
        return Err(Failure::coded(Code::AlreadyRecording, "call `stop_recording` before `load`"));
    }
    let folder = &session.rules.folder;
    let path = load.path.map(|path| folder.resolve(&path)).transpose()?;
    let has_options = load.fixed.or(load.soft_limits).is_some() || load.search_path.is_some();
    if has_options && !path.as_deref().is_some_and(is_model) {
        let cause = "only a robot or a world takes `fixed`, `soft_limits` or `search_path`";
        return Err(Kind::InvalidParams.because(cause));
    }
    let mut options = Options { is_free: load.fixed == Some(false), ..Options::default() };
    options.reading.fix_floating = load.fixed == Some(true);
    options.reading.soft_limits = load.soft_limits == Some(true);
    for searched in load.search_path.iter().flatten() {
        options.reading.search_path.push(folder.resolve(searched)?);
    }

    let scalar = load.scalar.map_or(session.rules.scalar, Into::into);
    let Loaded { world, source } = Loaded::new(path.as_deref(), scalar, &options)?;
    let (step, hash) = (world.view().step_count(), rows::hash(world.view()));
    let result = Json::of(&json!({ "step": step, "hash": hash, "warnings": source.warnings }))?;
    (session.annex, session.world, session.source) = (source.start.annex.clone(), world, source);
    (session.saves, session.events, session.drags, session.clock, session.feeds) =
        Default::default();
    session.loads += 1;
    Ok(result)
}

/// Whether a file is a robot or a world, by its extension.
pub(super) fn is_model(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

impl Loaded {
    pub(super) fn new(
        path: Option<&Path>,
        scalar: ScalarKind,
        options: &Options,
    ) -> Result<Self, Failure> {
        let (mut world, files, warnings) = match path.map(|path| read(path, options)).transpose()? {
            Some((scene, files, warnings)) => {
                (World::from_scene(Arc::new(scene), scalar)?, files, warnings)
            }
            None => (World::new(scalar), Vec::new(), Vec::new()),
        };
        world.set_ceiling(limits::WORLD);
        let names = Arc::new(Directory::of(world.scene().map(Arc::as_ref)));
        Self::of(world, names, path.map(Into::into), files, warnings)
    }

    pub(super) fn of(
        world: World,
        names: Arc<Directory>,
        path: Option<PathBuf>,
        files: Vec<PathBuf>,
        warnings: Vec<String>,
    ) -> Result<Self, Failure> {
        let annex = Annex { names, imus: Default::default(), soft: Default::default() };
        let start = Checkpoint { snapshot: world.snapshot()?, annex };
        let source = Source {
            path,
            files: files.into_iter().collect(),
            parts: part_count(world.view()),
            warnings,
            start,
        };
        Ok(Self { world, source })
    }
}

/// A scene, the files that it reads, and its warnings. A robot or a world becomes the scene that
/// `instep convert` would write.
fn read(path: &Path, options: &Options) -> Result<(Scene, Vec<PathBuf>, Vec<String>), Failure> {
    if !is_model(path) {
        let scene = Scene::load(path)?;
        let (files, warnings) = (scene.files(), scene.warnings());
        return Ok((scene, files, warnings));
    }
    let folder = path.parent().unwrap_or(path);
    let converted = to_scene(path, &options.reading, !options.is_free, folder)?;
    // An error's line is in the converted text, and not in the file.
    let mut name = path.as_os_str().to_owned();
    name.push(", as a scene");
    Ok((Scene::parse(&converted.text, name.as_ref())?, converted.files, converted.warnings))
}
