//! Finding files, and reading those of bounded size.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{ImportError, confinement};

/// The bytes of a file of at most `limit` mebibytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, ImportError> {
    let (most, mut bytes) = (limit << 20, Vec::new());
    let file = confinement::check_file(path).and_then(|()| File::open(path));
    // A pipe has no length to ask for, so reading is bounded too.
    let length = file.and_then(|file| match file.metadata()?.len() {
        length if length > most => Ok(length),
        _ => file.take(most + 1).read_to_end(&mut bytes).map(|length| length as u64),
    });
    match length {
        Ok(length) if length <= most => Ok(bytes),
        Ok(_) => Err(ImportError::new(format!("the file is larger than the limit of {limit} MiB"))),
        Err(error) => Err(ImportError::new(format!("cannot read the file: {error}"))),
    }
    .map_err(|error| error.in_file(path))
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, and whether any of it had to be
/// replaced. The usual case needs no decoder, which can then be built without optimisation.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.strip_prefix('\u{feff}').unwrap_or(text).into(), false);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// The file that another names from its `folder`. Either kind of slash parts folders on every system.
pub(crate) fn named(folder: &Path, path: &str) -> PathBuf {
    // A verbatim path on Windows, such as `\\?\C:\cup.obj`, must keep its backslashes.
    if cfg!(windows) { folder.join(path) } else { folder.join(path.replace('\\', "/")) }
}
