//! Triangle meshes from OBJ, STL, COLLADA and glTF files.
//!
//! Each format has a reader of its own. They share [`builder`], which numbers vertices, [`polygon`],
//! which cuts faces into triangles, and [`graph`], which flattens a scene of nodes.

mod affine;
mod builder;
mod collada;
mod gltf;
mod graph;
mod obj;
mod polygon;
mod stl;

use std::borrow::Cow;
use std::iter;
use std::path::{Path, PathBuf};

use instep_math::{Real, Vec3};
use instep_shapes::MAX_TRIANGLES;

use self::builder::Builder;
use crate::{ImportError, file, value};

/// The largest mesh file, in mebibytes: room for [`MAX_TRIANGLES`] in any format.
pub const MAX_MESH_MIB: u64 = 1024;

/// The geometry in a mesh file, with all of its objects together.
///
/// Two meshes are equal if their vertices and triangles are, however they divide into objects.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// Positions, all finite.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, in the order and winding of the file. An OBJ file that is only a
    /// cloud of points has none.
    pub triangles: Vec<[u32; 3]>,
    divisions: Divisions,
}

/// The first triangle of each object but the first, in ascending order.
#[derive(Clone, Debug, Default)]
struct Divisions(Vec<usize>);

impl PartialEq for Divisions {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Stl,
    Collada,
    Gltf,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "dae" => Some(Self::Collada),
            "gltf" | "glb" => Some(Self::Gltf),
            _ => None,
        }
    }
}

impl MeshData {
    /// Reads an OBJ, STL, COLLADA (`.dae`) or glTF (`.gltf`, `.glb`) file, told apart by its
    /// extension in any case. The file's unit and node transforms are applied. Its axes are kept,
    /// whichever it calls up.
    ///
    /// # Errors
    /// If the file is missing, malformed or empty, or is past a limit such as [`MAX_TRIANGLES`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let mesh = match Format::of(path) {
            Some(Format::Obj) => obj::load(path),
            Some(Format::Stl) => stl::load(path),
            Some(Format::Collada) => collada::load(path),
            Some(Format::Gltf) => gltf::load(path),
            None => Err(ImportError::new(
                "the name of a mesh file must end in .obj, .stl, .dae, .gltf or .glb",
            )),
        };
        mesh.and_then(Self::checked).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of an OBJ file. Materials, normals and texture coordinates are ignored.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_obj(bytes: &[u8]) -> Result<Self, ImportError> {
        obj::parse(bytes)?.checked()
    }

    /// Reads the contents of an STL file, ASCII or binary.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_stl(bytes: &[u8]) -> Result<Self, ImportError> {
        stl::parse(bytes)?.checked()
    }

    /// The vertices in a scalar.
    ///
    /// # Errors
    /// If one is out of the scalar's range.
    #[inline(never)]
    pub fn points<R: Real>(&self) -> Result<Vec<Vec3<R>>, ImportError> {
        self.vertices.iter().copied().map(value::vector).collect()
    }

    /// Stretches the mesh along each axis. A mirrored mesh is wound again, so it faces as it did.
    #[must_use]
    pub fn scaled(mut self, factors: [f64; 3]) -> Self {
        for vertex in &mut self.vertices {
            *vertex = [0, 1, 2].map(|axis| vertex[axis] * factors[axis]);
        }
        if factors.iter().product::<f64>() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// Each object of the file as a mesh of its own, in the file's order and with only the vertices
    /// that it uses. An object is an `o` or a `g` of OBJ, a `solid` of ASCII STL, an instance of a
    /// geometry in COLLADA, or the mesh of a node in glTF.
    ///
    /// A mesh that has no such divisions gives itself. So does one that has been edited until they
    /// no longer fit, or until a triangle names a missing vertex.
    ///
    /// ```
    /// # use instep_import::MeshData;
    /// let text = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\no left\nf 1 3 4\no right\nf 1 2 3";
    /// let objects = MeshData::from_obj(text)?.objects();
    /// assert_eq!(objects.len(), 2);
    /// assert_eq!(objects[1].vertices, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
    /// # Ok::<(), instep_import::ImportError>(())
    /// ```
    pub fn objects(&self) -> Vec<Self> {
        let Self { vertices, triangles, divisions: Divisions(divisions) } = self;
        let is_divided = divisions.last().is_some_and(|last| *last < triangles.len())
            && triangles.as_flattened().iter().all(|index| (*index as usize) < vertices.len());
        if !is_divided {
            return vec![self.clone()];
        }
        let starts = iter::once(0).chain(divisions.iter().copied());
        let ends = divisions.iter().copied().chain([triangles.len()]);
        starts.zip(ends).map(|(start, end)| self.part(&triangles[start..end])).collect()
    }

    /// A mesh of one object. Nothing is checked.
    pub(crate) fn from_parts(vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, divisions: Divisions::default() }
    }

    /// Whether [`load`](Self::load) knows the extension.
    #[doc(hidden)]
    pub fn is_mesh_file(path: &Path) -> bool {
        Format::of(path).is_some()
    }

    /// The file, and then those that it keeps its data in, as far as it can be read.
    #[doc(hidden)]
    pub fn files(path: &Path) -> Vec<PathBuf> {
        let mut files = vec![path.to_owned()];
        if Format::of(path) == Some(Format::Gltf) {
            files.extend(gltf::side_files(path).unwrap_or_default());
        }
        files
    }

    /// Some of its triangles, with only the vertices that they use.
    fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let mut part = Builder::default();
        for triangle in triangles {
            let corners = triangle.map(|index| part.vertex(index, self.vertices[index as usize]));
            part.triangle(corners);
        }
        part.finish()
    }

    /// Makes the triangles that are added from now on another object.
    fn begin_object(&mut self) {
        if self.triangles.len() > self.divisions.0.last().copied().unwrap_or(0) {
            self.divisions.0.push(self.triangles.len());
        }
    }

    fn checked(mut self) -> Result<Self, ImportError> {
        // The last object may have been begun and left empty.
        self.divisions.0.pop_if(|start| *start == self.triangles.len());
        self.vertices.iter().try_for_each(check_finite)?;
        if self.vertices.is_empty() {
            return Err(ImportError::new("the mesh has no vertices"));
        }
        Ok(self)
    }
}

fn check_finite(vertex: &[f64; 3]) -> Result<(), ImportError> {
    let refusal = || ImportError::new(format!("the vertex {vertex:?} must be finite"));
    if vertex.iter().all(|number| number.is_finite()) { Ok(()) } else { Err(refusal()) }
}

fn check_triangle_count(count: usize) -> Result<(), ImportError> {
    let refusal = || {
        ImportError::new(format!("the mesh has more than the limit of {MAX_TRIANGLES} triangles"))
    };
    if count <= MAX_TRIANGLES { Ok(()) } else { Err(refusal()) }
}

/// The text of a file, with its lines ended as [`str::lines`] expects. Only names and comments can
/// be other than ASCII, so a byte that is not UTF-8 does no harm.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let text = file::decode(bytes).0;
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_gltf_are_itself_and_its_buffers() {
        let folder = tempfile::tempdir().unwrap();
        let [level, buffer, gone] =
            ["a.GLTF", "a b.bin", "b.glb"].map(|name| folder.path().join(name));
        let buffers = r#"{"buffers": [{"uri": "data:;base64,"}, {"uri": "a%20b.bin"}, {}]}"#;
        std::fs::write(&level, buffers).unwrap();
        assert!(MeshData::is_mesh_file(&level) && !MeshData::is_mesh_file(&buffer));
        assert_eq!(MeshData::files(&level), [level, buffer]);
        assert_eq!(MeshData::files(&gone), [gone]);
    }
}
