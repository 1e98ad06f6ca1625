//! The folder that clients' paths start from and are kept within, and `scenes`, which lists it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, ensure};
use instep_import::confinement;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use super::failure::{Failure, Kind};
use super::limits;
use super::load::is_model;
use super::rpc::{Json, Outcome};
use super::session::Session;
use super::values::Nothing;
use crate::reading::has_extension;

/// Both are without links or `..`.
pub(super) struct Folder {
    root: PathBuf,
    /// Where scenes are listed from: the root, or a folder under it.
    scenes: PathBuf,
}

impl Folder {
    /// With `is_confined`, nothing in this process reads a scene, a robot or a mesh outside the root again.
    pub(super) fn open(
        root: Option<&Path>,
        scenes: &Path,
        is_confined: bool,
    ) -> anyhow::Result<Self> {
        let real = |path: &Path| {
            let found = Path::new(".").join(path).canonicalize();
            let found =
                found.with_context(|| format!("cannot open the folder {}", path.display()))?;
            ensure!(found.is_dir(), "{} is not a folder", path.display());
            Ok(found)
        };
        let root = real(root.unwrap_or(scenes))?;
        let scenes = Some(real(scenes)?).filter(|scenes| scenes.starts_with(&root));
        if is_confined {
            confinement::confine(&root)?;
        }
        Ok(Self { scenes: scenes.unwrap_or_else(|| root.clone()), root })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Where a client's path leads, unless that is out of bounds.
    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, Failure> {
        let full = self.root.join(path);
        confinement::check(&full)
            .map_err(|error| Kind::Forbidden.because(error).at(path.display()))?;
        Ok(full)
    }

    /// What a client would call a file.
    pub(super) fn spell(&self, path: &Path) -> String {
        let full = path.canonicalize().unwrap_or_else(|_| path.into());
        let relative = full.strip_prefix(&self.root).unwrap_or(path);
        relative.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}

/// It goes by extensions, and passes over links and hidden files.
pub(super) fn scenes(session: &mut Session, Nothing {}: Nothing) -> Outcome {
    let folder = &session.rules.folder;
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(&folder.scenes).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut entries = walk.take_while(|_| !session.rules.is_embedded).flatten();
    let files = entries.by_ref().take(limits::LISTED).filter(|entry| entry.file_type().is_file());
    let scenes =
        files.map(DirEntry::into_path).filter(|it| has_extension(it, "toml") || is_model(it));
    let scenes: Vec<_> = scenes.map(|path| folder.spell(&path)).collect();
    Json::of(&json!({ "scenes": scenes, "cut_short": entries.next().is_some() }))
}
