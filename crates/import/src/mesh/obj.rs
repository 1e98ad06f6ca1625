//! Wavefront OBJ.
//!
//! Only `v`, `f`, `o` and `g` are read, so what collision has no use for (colours, normals, texture
//! coordinates, materials) cannot spoil a load. `tobj` judges all of those, gives no line, and
//! numbers the vertices of each object apart, where a [`MeshData`] shares them.

use std::borrow::Cow;
use std::iter;
use std::path::Path;

use super::builder::Builder;
use super::{MAX_MESH_MIB, MeshData, check_finite, check_triangle_count, text_of};
use crate::{ImportError, file};

pub(super) fn load(path: &Path) -> Result<MeshData, ImportError> {
    parse(&file::read(path, MAX_MESH_MIB)?)
}

/// Takes two passes, because a face may name a vertex that comes after it.
pub(super) fn parse(bytes: &[u8]) -> Result<MeshData, ImportError> {
    let text = text_of(bytes);
    let (positions, is_cloud) = positions(&text)?;
    let (mut mesh, mut face, mut earlier) = (Builder::default(), Vec::new(), 0);
    for (line, statement) in statements(&text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => earlier += 1,
            Some("o" | "g") => mesh.begin_object(),
            Some("f") => {
                face.clear();
                for word in words.map(|word| before(word, '/')).filter(|word| !word.is_empty()) {
                    let index = vertex_index(word, earlier, positions.len())
                        .map_err(|error| error.on_line(&text, line))?;
                    face.push(mesh.vertex(index, usable(&positions, index, &text)?));
                }
                mesh.polygon(&face, &[]);
            }
            _ => {}
        }
    }
    if is_cloud {
        for index in 0..positions.len() {
            mesh.vertex(index, usable(&positions, index, &text)?);
        }
    }
    Ok(mesh.finish())
}

/// The position of each `v`, and whether the faces make no triangle.
fn positions(text: &str) -> Result<(Vec<[f64; 3]>, bool), ImportError> {
    let (mut positions, mut triangles) = (Vec::new(), 0);
    for (line, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => match [(); 3].map(|()| words.next()?.parse().ok()) {
                [Some(x), Some(y), Some(z)] => positions.push([x, y, z]),
                _ => {
                    return Err(
                        ImportError::new("a vertex needs three numbers").on_line(text, line)
                    );
                }
            },
            Some("f") => {
                triangles += words.count().saturating_sub(2);
                check_triangle_count(triangles)?;
            }
            _ => {}
        }
    }
    Ok((positions, triangles == 0))
}

/// The index, from 0, that a corner names. A negative one counts back through those `earlier`.
fn vertex_index(word: &str, earlier: usize, total: usize) -> Result<usize, ImportError> {
    let number: i64 = word.parse().map_err(|_| ImportError::new("a face needs whole numbers"))?;
    let index = if number < 0 { earlier as i64 + number } else { number - 1 };
    usize::try_from(index).ok().filter(|index| *index < total).ok_or_else(|| {
        ImportError::new(format!("a face may name vertices 1 to {total}, or count back from -1"))
    })
}

/// A position that the mesh is to have. One that no face uses need not be finite.
fn usable(positions: &[[f64; 3]], index: usize, text: &str) -> Result<[f64; 3], ImportError> {
    check_finite(&positions[index]).map(|()| positions[index]).map_err(|error| {
        let is_vertex = |statement: &str| statement.split_whitespace().next() == Some("v");
        let vertex = statements(text).filter(|(_, statement)| is_vertex(statement)).nth(index);
        error.on_line(text, vertex.map_or(0, |(line, _)| line))
    })
}

/// Each statement without its comment, and the index of its first line.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = text.lines().map(|line| before(line, '#').trim()).enumerate();
    iter::from_fn(move || {
        let (line, first) = lines.next()?;
        let mut statement = Cow::from(first);
        // A backslash carries geometry on to the next line. Elsewhere it may end a Windows path.
        while statement.ends_with('\\') && statement.starts_with(['v', 'f']) {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().unwrap_or_default().1]);
        }
        Some((line, statement))
    })
}

fn before(text: &str, mark: char) -> &str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}
