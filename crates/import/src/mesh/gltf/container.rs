//! Where the bytes of a glTF asset are: in the chunks of a GLB file, in data URIs, or in side files.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::json::{Json, Object};
use crate::mesh::MAX_MESH_MIB;
use crate::{ImportError, file};

/// The JSON of a file, and its binary chunk if it is GLB and has one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ImportError> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let (version, length) = (take_word(&mut rest)?, take_word(&mut rest)?);
    if version != 2 {
        return Err(ImportError::new(format!("this is GLB {version}: only version 2 is read")));
    }
    let mut rest = bytes.get(12..length).ok_or_else(cut_short)?;
    let (b"JSON", json) = take_chunk(&mut rest)? else {
        return Err(ImportError::new("the first chunk of a GLB file must be JSON"));
    };
    let second = (!rest.is_empty()).then(|| take_chunk(&mut rest)).transpose()?;
    // The padding should be spaces, but some exporters use zeros.
    let end = json.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    Ok((&json[..end], second.filter(|(kind, _)| *kind == b"BIN\0").map(|(_, data)| data)))
}

fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8; 4], &'a [u8]), ImportError> {
    let (length, kind) = (take_word(rest)?, take_four(rest)?);
    Ok((kind, rest.split_off(..length).ok_or_else(cut_short)?))
}

fn take_word(rest: &mut &[u8]) -> Result<usize, ImportError> {
    Ok(u32::from_le_bytes(*take_four(rest)?) as usize)
}

fn take_four<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8; 4], ImportError> {
    rest.split_off(..4).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)
}

fn cut_short() -> ImportError {
    ImportError::new("the GLB file is cut short: it is not as long as it says")
}

/// The buffers of an asset. Each is fetched when it is first used, so one that holds only images or
/// animations may be missing.
pub(super) struct Buffers<'a> {
    entries: Vec<Buffer<'a>>,
    chunk: Option<&'a [u8]>,
    /// Bytes of side files that have been read.
    read: Cell<u64>,
}

struct Buffer<'a> {
    json: Json<'a>,
    location: Location,
    bytes: OnceCell<Cow<'a, [u8]>>,
}

/// Where a buffer says that its bytes are.
enum Location {
    Chunk,
    Inline(String),
    File(PathBuf),
    /// At an absolute path or an address, which is never opened.
    Elsewhere,
}

impl Location {
    fn of(uri: String, folder: &Path) -> Self {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Self::Inline(uri);
        }
        // Judged after decoding, and alike on every system. A colon makes a scheme or a drive, and
        // two slashes name a host.
        let path = percent_decode_str(&uri).decode_utf8_lossy();
        if path.contains(':') || path.starts_with(['/', '\\']) {
            return Self::Elsewhere;
        }
        Self::File(file::named(folder, &path))
    }
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        root: &Object<'a>,
        chunk: Option<&'a [u8]>,
        path: &Path,
    ) -> Result<Self, ImportError> {
        let folder = path.parent().unwrap_or(path);
        let entries = root.list("buffers", |json| {
            let uri = json.object()?.optional("uri", Json::string)?;
            let location = uri.map_or(Location::Chunk, |uri| Location::of(uri, folder));
            Ok(Buffer { json, location, bytes: OnceCell::new() })
        })?;
        Ok(Self { entries, chunk, read: Cell::new(0) })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The side files, whether or not they hold geometry.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let file = |buffer: &Buffer<'_>| match &buffer.location {
            Location::File(path) => Some(path.clone()),
            _ => None,
        };
        self.entries.iter().filter_map(file).collect()
    }

    pub(super) fn get(&self, index: usize) -> Result<&[u8], ImportError> {
        let Buffer { json, location, bytes } = &self.entries[index];
        if let Some(bytes) = bytes.get() {
            return Ok(bytes);
        }
        let fetched = match (location, self.chunk) {
            (Location::Chunk, Some(chunk)) if index == 0 => Ok(chunk.into()),
            (Location::Chunk, _) => Err("this buffer has no `uri`, and no GLB chunk".into()),
            (Location::Inline(uri), _) => decode(uri).map(Cow::from),
            (Location::File(path), _) => self.read(path).map(Cow::from),
            (Location::Elsewhere, _) => Err("expected a relative path or a data URI".into()),
        };
        let fetched = fetched.map_err(|cause| json.error(cause))?;
        Ok(bytes.get_or_init(|| fetched))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        if let Ok(metadata) = crate::confinement::check(path).and_then(|()| path.metadata()) {
            if !metadata.is_file() {
                return Err(format!("{} is not a plain file", path.display()));
            }
            self.read.set(self.read.get().saturating_add(metadata.len()));
            if self.read.get() > MAX_MESH_MIB << 20 {
                return Err(format!("the buffers are larger than the limit of {MAX_MESH_MIB} MiB"));
            }
        }
        file::read(path, MAX_MESH_MIB).map_err(|error| error.to_string())
    }
}

fn decode(uri: &str) -> Result<Vec<u8>, String> {
    let data = uri.split_once(";base64,").map(|(_, data)| data.trim_end_matches('='));
    let bytes = data.and_then(|data| STANDARD_NO_PAD.decode(data).ok());
    bytes.ok_or_else(|| "the data URI of this buffer is not base64".into())
}
