//! Reading files of bounded size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::ImportError;

/// The bytes of a file of at most `limit` mebibytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, ImportError> {
    let (most, mut bytes) = (limit << 20, Vec::new());
    // A pipe has no length to ask for, so reading is bounded too.
    let length = File::open(path).and_then(|file| match file.metadata()?.len() {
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
