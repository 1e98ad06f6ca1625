//! What `instep convert` writes: a mesh as a robot's file, and a robot or a world as a scene.
//!
//! Names reach a file only through the escaping of its format's own library.

mod prop;
mod scene;

use std::path::Path;

pub use self::prop::{Prop, Weight};
pub use self::scene::{ConvertedScene, to_scene};
use crate::{ImportError, confinement};

/// How a file in `folder` should name the file at `path`, which exists.
///
/// # Errors
/// If either is missing, or the way between them is not Unicode.
pub fn address(path: &Path, folder: &Path) -> Result<String, ImportError> {
    let real = |path: &Path| {
        let found =
            confinement::check(path).and_then(|()| Path::new(".").join(path).canonicalize());
        found.map_err(|_| ImportError::new("there is no such file or folder").in_file(path))
    };
    let path = real(path)?;
    let way = pathdiff::diff_paths(&path, real(folder)?).unwrap_or_else(|| path.clone());
    let text =
        way.to_str().ok_or_else(|| ImportError::new("its name is not Unicode").in_file(&path))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
