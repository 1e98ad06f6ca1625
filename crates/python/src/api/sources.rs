//! The files that a scene was built from, kept so that a pickle can take them to another machine.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use instep_interface::{Code, Scene};

use super::failure::{Result, refuse};

pub(super) struct Sources {
    /// Where the scene was first read. Like the others, it is absolute.
    pub(super) path: PathBuf,
    /// Each robot and mesh that it names, with its bytes if it exists.
    pub(super) files: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Sources {
    pub(super) fn of(scene: &Scene) -> Self {
        // The first is the scene's own, whose text it keeps.
        let files = scene.files().into_iter().skip(1).map(|path| (absolute(&path), read(&path)));
        Self { path: absolute(scene.source().1), files: files.collect() }
    }

    /// Parses a scene with just these files, and gives it to `build` while they are there. If they
    /// are not in their old places, it is among copies in a temporary folder.
    pub(super) fn rebuild(
        &self,
        text: &str,
        build: impl FnOnce(Arc<Scene>) -> Result<()>,
    ) -> Result<()> {
        if let Some(scene) =
            Scene::parse(text, &self.path).ok().filter(|scene| self.are_those_of(scene))
        {
            return build(Arc::new(scene));
        }
        let root = tempfile::tempdir()?;
        for (path, bytes) in &self.files {
            bytes.iter().try_for_each(|bytes| fs::write(mirror(root.path(), path)?, bytes))?;
        }
        let scene = Scene::parse(text, &mirror(root.path(), &self.path)?)?;
        if !self.are_those_of(&scene) {
            let cause = "a file that it names by an absolute path is missing or has changed";
            return refuse(Code::Import, format!("{}: {cause}", self.path.display()));
        }
        build(Arc::new(scene))
    }

    fn are_those_of(&self, scene: &Scene) -> bool {
        let found = Self::of(scene);
        found.files.iter().map(|(_, bytes)| bytes).eq(self.files.iter().map(|(_, bytes)| bytes))
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// A device or a pipe might never end.
fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

/// The place of a path if `root` were the root. Makes every folder on the way, also one that `..`
/// leaves.
fn mirror(root: &Path, path: &Path) -> std::io::Result<PathBuf> {
    let mut place = root.to_owned();
    for part in path.components() {
        fs::create_dir_all(&place)?;
        match part {
            Component::Normal(name) => place.push(name),
            Component::ParentDir if place != root => _ = place.pop(),
            _ => {}
        }
    }
    Ok(place)
}
