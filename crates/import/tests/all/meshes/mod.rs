//! Mesh files as tools save them.

mod collada;
mod gltf;
mod laws;
mod obj;
mod stl;

use instep_import::{ImportError, MeshData};
use instep_math::Vec3;

type Triangle = [[f64; 3]; 3];

const SQUARE: [Triangle; 2] =
    [[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.]], [[0., 0., 0.], [1., 1., 0.], [0., 1., 0.]]];

fn corners(mesh: &MeshData) -> Vec<Triangle> {
    mesh.triangles
        .iter()
        .map(|triangle| triangle.map(|index| mesh.vertices[index as usize]))
        .collect()
}

/// The area of each triangle, times its normal.
fn areas(mesh: &MeshData) -> Vec<Vec3<f64>> {
    let area = |[a, b, c]: [Vec3<f64>; 3]| (b - a).cross(c - a) / 2.0;
    corners(mesh).iter().map(|points| area(points.map(Vec3::from_array))).collect()
}

/// The square, with each corner moved.
fn square(moved: impl Fn([f64; 3]) -> [f64; 3]) -> [Triangle; 2] {
    SQUARE.map(|triangle| triangle.map(&moved))
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<MeshData, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    MeshData::load(folder.path().join(name))
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    let message = load(name, bytes).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(expected), "{message}");
}

/// A text with one of its parts, which must be there, changed.
#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

/// A text as editors on other systems save it.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    [
        format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn an_unknown_extension_is_refused_with_those_that_are_known() {
    assert_refused("a.ply", "", "must end in .obj, .stl, .dae, .gltf or .glb");
}

#[test]
fn an_oversized_file_is_refused_unread() {
    for suffix in [".obj", ".dae", ".gltf", ".glb"] {
        let file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
        file.as_file().set_len((instep_import::MAX_MESH_MIB << 20) + 1).unwrap();
        assert!(MeshData::load(file.path()).unwrap_err().to_string().contains("limit of 1024 MiB"));
    }
}
