//! STL, ASCII and binary.

use std::io::Write;

use instep_import::MeshData;

use super::{SQUARE, assert_refused, corners, edited, encodings};

pub(super) fn binary_stl(header: &[u8], count: u32) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(count.to_le_bytes());
    for triangle in SQUARE {
        let numbers = [f64::NAN; 3].into_iter().chain(triangle.into_iter().flatten());
        bytes.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0; 2]));
    }
    bytes
}

fn ascii_facets() -> [String; 2] {
    SQUARE.map(|triangle| {
        let vertices = triangle.map(|[x, y, z]| format!("  vertex {x:e} {y} {z}\n")).concat();
        format!("facet normal nan nan nan\n outer loop\n{vertices} endloop\nendfacet\n")
    })
}

#[test]
fn stl_dialects_give_one_square() {
    let [first, second] = ascii_facets();
    let plain = format!("solid a\n{first}{second}endsolid a\n");
    let texts = [
        format!("\u{feff}\n{}", plain.to_uppercase().replace('\n', "\r\n")),
        format!("solid\n{first}endsolid\nsolid b\n{second}endsolid b"),
    ];
    let binaries = [
        binary_stl(b"", 2),
        binary_stl(b"solid part\n", 2),
        [binary_stl(b"", 2), vec![0; 2]].concat(),
        [binary_stl(b"", 2), vec![0; 328]].concat(),
        [binary_stl(b"", 2), b"Saved by a modeller.\r\n".repeat(5)].concat(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encodings(&plain)).chain(binaries)
    {
        assert_eq!(corners(&MeshData::from_stl(&bytes).unwrap()), SQUARE);
    }
}

#[test]
fn text_keeps_its_precision() {
    let far = edited(&ascii_facets()[0], "1e0", "5000000.001");
    let mesh = MeshData::from_stl(format!("solid\n{far}endsolid").as_bytes()).unwrap();
    assert_eq!(mesh.vertices[1], [5_000_000.001, 0.0, 0.0]);
}

#[test]
fn each_solid_is_an_object() {
    let text = ascii_facets().map(|facet| format!("solid a\n{facet}endsolid a\n")).concat();
    let mesh = MeshData::from_stl(text.as_bytes()).unwrap();
    assert_eq!(mesh.vertices.len(), 4);
    assert_eq!(mesh.objects().iter().map(corners).collect::<Vec<_>>(), SQUARE.map(|half| [half]));
}

#[test]
fn a_binary_file_is_never_read_in_part() {
    assert_refused("a.stl", binary_stl(b"", 3), "it has 2 of 3 triangles");
    assert_refused("a.stl", binary_stl(b"", 1), "counts 1 triangles, but its size is that of 2");
    assert_refused("a.stl", binary_stl(b"", 0), "counts 0 triangles, but its size is that of 2");
    assert_refused("a.stl", binary_stl(b"", 2).repeat(2), "counts 2 triangles");
}

#[test]
fn too_many_triangles_are_refused_by_the_header() {
    for count in [5_000_000, 21_000_000, 40_000_000] {
        let mut file = tempfile::Builder::new().suffix(".stl").tempfile().unwrap();
        file.write_all(&binary_stl(b"solid", count)).unwrap();
        file.as_file().set_len(84 + 50 * u64::from(count)).unwrap();
        let message = MeshData::load(file.path()).unwrap_err().to_string();
        assert!(message.contains("the limit of 4194304 triangles"), "{message}");
    }
}

#[test]
fn broken_text_is_named_with_its_line() {
    let plain = format!("solid a\n{}endsolid\n", ascii_facets()[0]);
    for (from, to, expected) in [
        ("1e0", "1,5", "line 5: a vertex needs three numbers\n    vertex 1,5 0 0"),
        ("1e0", "1 1", "line 5: a vertex needs three numbers"),
        ("1e0", "inf", "line 5: the vertex [inf, 0.0, 0.0] must be finite"),
        ("endloop", "vertex 0 1 0", "line 7: expected \"endloop\""),
        ("endsolid", "", "line 8: the STL file is cut short: it ends without \"endsolid\""),
        ("endfacet", "", "it ends without \"endfacet\""),
        ("solid a", "v 0 0 0", "not an STL file"),
    ] {
        assert_refused("a.stl", edited(&plain, from, to), expected);
    }
}
