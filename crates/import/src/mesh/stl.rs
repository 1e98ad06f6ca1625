//! STL, ASCII and binary.

use std::io::Cursor;

use super::{MeshData, check_triangle_count, text_of};
use crate::ImportError;

/// Bytes of free text that open a binary file, before its count of triangles.
const HEADER: usize = 80;
/// Bytes for each triangle of a binary file.
const RECORD: usize = 50;

pub(super) fn parse(bytes: &[u8]) -> Result<MeshData, ImportError> {
    // Binary files often begin with "solid" too. But the last byte of any count that is not
    // absurd is zero, which no text has unless it is UTF-16.
    let is_binary =
        bytes.get(HEADER + 3) == Some(&0) && encoding_rs::Encoding::for_bom(bytes).is_none();
    let mut plain = Cursor::new(if is_binary { plain_binary(bytes)? } else { plain_text(bytes)? });
    let mesh = stl_io::read_stl(&mut plain)
        .map_err(|error| ImportError::new(format!("malformed STL: {error}")))?;
    Ok(MeshData {
        vertices: mesh.vertices.iter().map(|vertex| vertex.0.map(f64::from)).collect(),
        triangles: mesh.faces.iter().map(|face| face.vertices.map(|index| index as u32)).collect(),
    })
}

/// The file with a blank header, which the parser cannot mistake for text.
fn plain_binary(bytes: &[u8]) -> Result<Vec<u8>, ImportError> {
    let (count, records) = bytes[HEADER..].split_first_chunk().unwrap_or((&[0; 4], &[]));
    let (count, held) = (u32::from_le_bytes(*count) as usize, records.len() / RECORD);
    check_triangle_count(count)?;
    if held < count {
        return Err(ImportError::new(format!(
            "the STL file is cut short: it has {held} of {count} triangles"
        )));
    }
    Ok([&[0; HEADER], &bytes[HEADER..]].concat())
}

/// The file as one solid in lower case, without its normals, which tools leave as NaN at times.
fn plain_text(bytes: &[u8]) -> Result<Vec<u8>, ImportError> {
    let text = text_of(bytes).to_ascii_lowercase();
    if !text.trim_start().starts_with("solid") {
        return Err(ImportError::new(
            "not an STL file: it is not binary, and does not begin with \"solid\"",
        ));
    }
    check_triangle_count(text.matches("endfacet").count())?;
    let (mut plain, mut is_ended) = (String::from("solid mesh\n"), false);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        is_ended = line.starts_with("endsolid");
        if !is_ended && !line.starts_with("solid") {
            plain.extend([
                if line.starts_with("facet") { "facet normal 0 0 0" } else { line },
                "\n",
            ]);
        }
    }
    plain.extend(is_ended.then_some("endsolid"));
    Ok(plain.into_bytes())
}
