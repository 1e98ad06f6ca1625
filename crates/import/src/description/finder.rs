//! The search for the meshes and models that a robot's file names.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use crate::ImportError;
use crate::confinement::exists;

/// How far below a folder of the search path a package may be, as in `src/REPOSITORY/PACKAGE`.
const PACKAGE_DEPTH: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Finder {
    search_path: Vec<PathBuf>,
    /// The folders at or under the search path, by name: the nearest first.
    folders: Arc<OnceLock<BTreeMap<OsString, Vec<PathBuf>>>>,
}

impl Finder {
    pub fn new(search_path: Vec<PathBuf>) -> Self {
        Self { search_path, folders: Arc::default() }
    }

    /// The file or the folder that an address stands for. A plain path need not exist, so that
    /// reading it can say what is wrong.
    pub(crate) fn locate(
        &self,
        address: &str,
        named_in: Option<&Path>,
    ) -> Result<PathBuf, ImportError> {
        let file = named_in.unwrap_or(Path::new("robot"));
        let address = address.trim().replace('\\', "/");
        // What xacro would have made a package's folder of.
        let found = address.trim_start_matches("file://").strip_prefix("$(find ");
        if let Some((package, path)) = found.and_then(|rest| rest.split_once(')')) {
            return self.in_package(&format!("{}{path}", package.trim()), file, &address);
        }
        match address.split_once("://") {
            Some(("package" | "model", path)) => self.in_package(path, file, &address),
            Some(("file", path)) => Ok(self.beside(&spellings(on_this_host(path)), file)),
            Some(_) => Err(ImportError::new(format!(
                "{address:?} is not on this machine: download it, and give its path"
            ))),
            // Bullet takes even a path that starts with a slash from the file's folder.
            None => {
                Ok(self.beside(&[address.clone(), address.trim_start_matches('/').into()], file))
            }
        }
    }

    /// A path from the file's folder, or else from one of the search path.
    fn beside(&self, spellings: &[String], file: &Path) -> PathBuf {
        let own = file.parent().unwrap_or(file);
        let folders = [own].into_iter().chain(self.search_path.iter().map(PathBuf::as_path));
        let mut paths = folders.flat_map(|folder| spellings.iter().map(|path| folder.join(path)));
        paths.find(|path| exists(path)).unwrap_or_else(|| own.join(&spellings[0]))
    }

    /// `in_workspace` is `PACKAGE/PATH`.
    fn in_package(
        &self,
        in_workspace: &str,
        file: &Path,
        address: &str,
    ) -> Result<PathBuf, ImportError> {
        let file = file.canonicalize().or_else(|_| std::path::absolute(file)).unwrap_or_default();
        let search = |in_workspace: &String| {
            let (package, path) = in_workspace.split_once('/').unwrap_or((in_workspace, ""));
            let on_search_path = self.named(package).iter().map(|folder| folder.join(path));
            // The package's own folder wins over a nearer one that merely has the same layout.
            let tails = [in_workspace.as_str(), path].into_iter().filter(|tail| !tail.is_empty());
            let above =
                tails.flat_map(|tail| file.ancestors().skip(1).map(move |up| up.join(tail)));
            on_search_path.chain(above).find(|path| exists(path))
        };
        spellings(in_workspace).iter().find_map(search).ok_or_else(|| {
            let package = in_workspace.split('/').next().unwrap_or_default();
            ImportError::new(format!(
                "cannot find {address:?}; put {package:?} on the search path, or in or above this file's folder"
            ))
        })
    }

    fn named(&self, package: &str) -> &[PathBuf] {
        let folders = self.folders.get_or_init(|| {
            let mut folders = BTreeMap::<_, Vec<_>>::new();
            for root in self.search_path.iter().filter_map(|root| root.canonicalize().ok()) {
                let walk = WalkDir::new(root).max_depth(PACKAGE_DEPTH).follow_links(true);
                let walk = walk.into_iter().filter_entry(|entry| exists(entry.path()));
                let mut found: Vec<_> = walk.flatten().collect();
                found.sort_by(|a, b| (a.depth(), a.path()).cmp(&(b.depth(), b.path())));
                for entry in found.into_iter().filter(|entry| entry.file_type().is_dir()) {
                    folders
                        .entry(entry.file_name().to_owned())
                        .or_default()
                        .push(entry.into_path());
                }
            }
            folders
        });
        folders.get(OsStr::new(package)).map_or(&[], Vec::as_slice)
    }
}

/// An address with its `%20` decoded, and as it is: many tools do not encode a `%`.
fn spellings(path: &str) -> [String; 2] {
    [percent_decode_str(path).decode_utf8_lossy().into_owned(), path.to_owned()]
}

/// What follows `file://`, without `localhost` or the slash before a drive's letter.
fn on_this_host(path: &str) -> &str {
    let path = path.strip_prefix("localhost").filter(|rest| rest.starts_with('/')).unwrap_or(path);
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    if has_drive { &path[1..] } else { path }
}
