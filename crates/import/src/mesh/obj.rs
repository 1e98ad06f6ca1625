//! Wavefront OBJ.

use std::io::Cursor;

use tobj::{LoadError, LoadOptions};

use super::{MeshData, check_triangle_count, polygon, text_of};
use crate::ImportError;
use crate::error::line_of;

pub(super) fn parse(bytes: &[u8]) -> Result<MeshData, ImportError> {
    let text = text_of(bytes);
    let geometry = geometry_only(&text)?;
    let mut reader = Cursor::new(geometry.as_str());
    let loaded = tobj::load_obj_buf(&mut reader, &LoadOptions::default(), |_| {
        Err(LoadError::OpenFileFailed)
    });
    let (models, _) = loaded.map_err(|error| {
        let (cause, line) = explain(error, &geometry, reader.position() as usize);
        ImportError::new(cause).on_line(&text, line)
    })?;

    // With no groups left, there is one model.
    let model = models.into_iter().next().map(|model| model.mesh).unwrap_or_default();
    let mut mesh =
        MeshData { vertices: model.positions.as_chunks().0.to_vec(), triangles: Vec::new() };
    // No arities are listed if all faces are triangles.
    let (mut rest, mut arities) = (&model.indices[..], model.face_arities.iter());
    while let Some((face, later)) = rest.split_at_checked(*arities.next().unwrap_or(&3) as usize) {
        polygon::triangulate(face, &mesh.vertices, &mut mesh.triangles);
        rest = later;
    }
    Ok(mesh)
}

/// The positions and the faces of a file, each on its old line. What collision has no use for
/// (colours, normals, texture coordinates, materials, groups) then cannot spoil the load.
fn geometry_only(text: &str) -> Result<String, ImportError> {
    let (mut kept, mut vertices, mut triangles) = (String::with_capacity(text.len()), 0, 0);
    let mut lines = text.lines();
    while let Some(first) = lines.next() {
        // A backslash carries a statement on to the next line.
        let (mut statement, mut breaks) = (std::borrow::Cow::from(uncommented(first)), 1);
        while statement.ends_with('\\') && statement.starts_with(['v', 'f']) {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", uncommented(lines.next().unwrap_or_default())]);
            breaks += 1;
        }
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                kept.push('v');
                kept.extend(words.take(3).flat_map(|word| [" ", word]));
                vertices += 1;
            }
            Some("f") => {
                triangles += words.clone().count().saturating_sub(2);
                check_triangle_count(triangles)?;
                kept.push('f');
                kept.extend(words.flat_map(|word| [" ", word.split('/').next().unwrap_or(word)]));
            }
            _ => {}
        }
        kept.extend(std::iter::repeat_n('\n', breaks));
    }
    // The parser keeps only the vertices that faces use, so a bare cloud needs faces of one corner.
    if triangles == 0 {
        kept.extend((1..=vertices).map(|index| format!("f {index}\n")));
    }
    Ok(kept)
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim()
}

/// What is allowed, and the index of the line at fault, given how far the parser had read.
fn explain(error: LoadError, geometry: &str, read: usize) -> (String, usize) {
    let last_read = line_of(geometry, read.saturating_sub(1));
    match error {
        LoadError::PositionParseError => ("a vertex needs three numbers".into(), last_read),
        LoadError::FaceParseError => ("a face needs whole numbers".into(), last_read),
        // Indices are checked only once everything has been read.
        LoadError::FaceVertexOutOfBounds => {
            let total = geometry.lines().filter(|line| line.starts_with('v')).count() as i64;
            let mut earlier = 0;
            let stray = geometry.lines().position(|line| {
                earlier += i64::from(line.starts_with('v'));
                let mut indices = line.split(' ').filter_map(|word| word.parse::<i64>().ok());
                line.starts_with('f')
                    && indices.any(|index| index == 0 || !(-earlier..=total).contains(&index))
            });
            (
                format!("a face may name vertices 1 to {total}, or count back from -1"),
                stray.unwrap_or(last_read),
            )
        }
        other => (other.to_string(), last_read),
    }
}
