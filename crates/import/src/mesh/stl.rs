//! STL, ASCII and binary.
//!
//! `stl_io` rounds text to `f32`, gives no line, and trusts the count of a binary file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::builder::Welder;
use super::{MAX_MESH_MIB, MeshData, check_finite, check_triangle_count, text_of};
use crate::{ImportError, file};

/// Bytes before the triangles of a binary file: 80 of free text, and a count.
const HEADER: usize = 84;
/// Bytes for each triangle of a binary file: a normal, three corners, and two to spare.
const RECORD: usize = 50;

pub(super) fn load(path: &Path) -> Result<MeshData, ImportError> {
    // A binary file with too many triangles is refused by its header, with the rest unread.
    if let Some((header, length)) = peek(path)
        && let Some(count) = binary_count(&header, length)
    {
        check_triangle_count(count)?;
    }
    parse(&file::read(path, MAX_MESH_MIB)?)
}

/// The header and the length of a file. A pipe has none, as it can be read only once.
fn peek(path: &Path) -> Option<([u8; HEADER], u64)> {
    crate::confinement::check(path).ok()?;
    let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let mut header = [0; HEADER];
    File::open(path).ok()?.read_exact(&mut header).ok()?;
    Some((header, length))
}

pub(super) fn parse(bytes: &[u8]) -> Result<MeshData, ImportError> {
    match bytes.first_chunk().and_then(|header| binary_count(header, bytes.len() as u64)) {
        Some(count) => parse_binary(count, &bytes[HEADER..]),
        None => parse_ascii(&text_of(bytes)),
    }
}

/// The triangles that a file claims, or `None` if it is text.
///
/// Binary files often begin with "solid" too. But the last byte of any count up to 150 million is
/// below a tab, which is true of no text but UTF-16.
fn binary_count(header: &[u8; HEADER], length: u64) -> Option<usize> {
    let count = u32::from_le_bytes(*header.last_chunk()?);
    let is_exact = length == HEADER as u64 + RECORD as u64 * u64::from(count);
    let is_text = header[HEADER - 1] >= b'\t' || encoding_rs::Encoding::for_bom(header).is_some();
    (is_exact || !is_text).then_some(count as usize)
}

fn parse_binary(count: usize, body: &[u8]) -> Result<MeshData, ImportError> {
    check_triangle_count(count)?;
    let records = body.as_chunks::<RECORD>().0;
    let held = records.len();
    if held < count {
        return Err(ImportError::new(format!(
            "the STL file is cut short: it has {held} of {count} triangles"
        )));
    }
    if held > count && !is_trailer(&body[count * RECORD..]) {
        return Err(ImportError::new(format!(
            "the header of the STL file counts {count} triangles, but its size is that of {held}"
        )));
    }
    let mut mesh = Welder::default();
    for record in &records[..count] {
        let number = |place: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[place]));
        let corners = [3, 6, 9].map(|x| mesh.weld([x, x + 1, x + 2].map(number)));
        mesh.triangle(corners);
    }
    Ok(mesh.finish())
}

/// Whether the bytes after the counted triangles are padding or a note, and so no more triangles.
fn is_trailer(bytes: &[u8]) -> bool {
    bytes.array_windows().all(|[byte, next]| byte == next)
        || bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// The lines of a facet, by how they begin.
const FACET: [&str; 7] = ["facet", "outer", "vertex", "vertex", "vertex", "endloop", "endfacet"];

/// Normals are not read: tools leave them out, or as NaN, at times.
fn parse_ascii(text: &str) -> Result<MeshData, ImportError> {
    if after(text.trim_start(), "solid").is_none() {
        return Err(ImportError::new(
            "not an STL file: it is not binary, and does not begin with \"solid\"",
        ));
    }
    let (mut mesh, mut corners, mut step) = (Welder::default(), [0; 3], 0);
    let mut last = (0, "");
    for (index, line) in text.lines().map(str::trim).enumerate().filter(|line| !line.1.is_empty()) {
        let here = |error: ImportError| error.quoting(line, index);
        last = (index, line);
        if after(line, "solid").or_else(|| after(line, "endsolid")).is_some() {
            mesh.begin_object();
            continue;
        }
        let keyword = FACET[step];
        let rest = after(line, keyword)
            .ok_or_else(|| here(ImportError::new(format!("expected \"{keyword}\""))))?;
        match keyword {
            "vertex" => corners[step - 2] = mesh.weld(position(rest).map_err(here)?),
            "endfacet" => {
                mesh.triangle(corners);
                check_triangle_count(mesh.triangle_count())?;
            }
            _ => {}
        }
        step = (step + 1) % FACET.len();
    }
    if step != 0 || after(last.1, "endsolid").is_none() {
        let missing = if step == 0 { "endsolid" } else { FACET[step] };
        let cause = format!("the STL file is cut short: it ends without \"{missing}\"");
        return Err(ImportError::new(cause).quoting(last.1, last.0));
    }
    Ok(mesh.finish())
}

/// The rest of a line that begins with a keyword, in either case.
fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

fn position(text: &str) -> Result<[f64; 3], ImportError> {
    let mut numbers = text.split_whitespace().map(str::parse);
    match [(); 4].map(|()| numbers.next()) {
        [Some(Ok(x)), Some(Ok(y)), Some(Ok(z)), None] => {
            check_finite(&[x, y, z]).map(|()| [x, y, z])
        }
        _ => Err(ImportError::new("a vertex needs three numbers")),
    }
}
