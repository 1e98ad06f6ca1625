//! Keeps every reader within one folder, for a program that reads files on behalf of others.
//!
//! Scenes name robots, which name includes and meshes, which name buffers. One rule for the whole
//! process, applied where a path meets the file system, leaves none of them a way round it.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

/// How many parts at the end of a path may be missing, and how many may be `..`. Each costs a pass over the whole path.
const MAX_MISSING: usize = 64;

/// Without links or `..`.
static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// From now on, nothing outside this folder is read or found.
///
/// # Errors
/// If the folder is missing, or another was chosen before.
pub fn confine(root: &Path) -> io::Result<()> {
    ROOT.set(root.canonicalize()?).map_err(|_| ErrorKind::AlreadyExists.into())
}

/// Refuses a path that leads outside the folder, alike whether or not anything is there.
///
/// # Errors
/// [`ErrorKind::PermissionDenied`].
pub fn check(path: &Path) -> io::Result<()> {
    let Some(root) = ROOT.get() else { return Ok(()) };
    // What does not exist lies where the nearest folder above it does. A link to nothing could lead anywhere.
    let path = path::absolute(Path::new(".").join(path))?;
    let is_inside = |path: &Path| {
        let existing = path.ancestors().take(MAX_MISSING).find(|it| it.symlink_metadata().is_ok());
        matches!(existing.map(Path::canonicalize), Some(Ok(real)) if real.starts_with(root))
    };
    // A way that leaves and comes back would tell what lies outside.
    let mut turns = path.ancestors().filter(|above| above.ends_with(".."));
    if is_inside(&path) && turns.clone().nth(MAX_MISSING).is_none() && turns.all(is_inside) {
        return Ok(());
    }
    Err(io::Error::new(ErrorKind::PermissionDenied, "it is outside the server's folder"))
}

/// Also refuses a pipe or a device, which could keep a reader waiting for ever.
pub(crate) fn check_file(path: &Path) -> io::Result<()> {
    check(path)?;
    if ROOT.get().is_some() && !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    Ok(())
}

/// Whether something is at the path, and within the folder.
pub(crate) fn exists(path: &Path) -> bool {
    path.exists() && check(path).is_ok()
}
