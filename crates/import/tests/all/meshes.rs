//! OBJ and STL files as tools save them.

use instep_import::MeshData;
use instep_math::Vec3;

const SQUARE: [[[f64; 3]; 3]; 2] =
    [[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.]], [[0., 0., 0.], [1., 1., 0.], [0., 1., 0.]]];
const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn corners(mesh: &MeshData) -> Vec<[[f64; 3]; 3]> {
    mesh.triangles
        .iter()
        .map(|triangle| triangle.map(|index| mesh.vertices[index as usize]))
        .collect()
}

fn binary_stl(header: &[u8], count: u32) -> Vec<u8> {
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
fn obj_dialects_give_one_square() {
    let plain = format!("{POINTS}f 1 2 3 4\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n")),
        plain.replace('\n', "\r"),
        format!("{POINTS}f -4 -3 -2 -1"),
        format!("mtllib gone.mtl\nusemtl\n{POINTS}vt 0\nvn 0 0 1\nf 1/1/1 2/9/1 3//1 4/1\nl 1 2\n"),
        format!("{POINTS}o a\nf 1 2 3 # first\ng b\n\tf\t1 \\\n 3 4\n"),
        format!("{}f 1 2 3 4", POINTS.replace('\n', " 0.5 0.5 0.5 1\n")),
    ];
    let latin = [b"# caf\xe9 C:\\\n", plain.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin, plain.into_bytes()])
    {
        assert_eq!(corners(&MeshData::from_obj(&bytes).unwrap()), SQUARE);
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_winding() {
    let points = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n";
    for (face, up) in [("f 1 2 3 4 5 6", -1.0), ("f 1 6 5 4 3 2", 1.0)] {
        let mesh = MeshData::from_obj(format!("{points}{face}").as_bytes()).unwrap();
        let area = |[a, b, c]: [Vec3<f64>; 3]| (b - a).cross(c - a).y * up / 2.0;
        let areas: Vec<_> =
            corners(&mesh).iter().map(|points| area(points.map(Vec3::from_array))).collect();
        assert!(
            areas.iter().all(|area| *area >= 0.0) && areas.iter().sum::<f64>() == 3.0,
            "{areas:?}"
        );
    }
}

#[test]
fn a_bare_cloud_keeps_its_points() {
    let cloud = MeshData::from_obj(POINTS.as_bytes()).unwrap();
    assert_eq!((cloud.vertices.len(), cloud.triangles.len()), (4, 0));
}

#[test]
fn stl_dialects_give_one_square() {
    let [first, second] = ascii_facets();
    let plain = format!("solid a\n{first}{second}endsolid a\n");
    let texts = [
        format!("\u{feff}\n{}", plain.to_uppercase().replace('\n', "\r\n")),
        format!("solid\n{first}endsolid\nsolid b\n{second}endsolid b"),
        plain,
    ];
    let binaries = [
        binary_stl(b"", 2),
        binary_stl(b"solid part\n", 2),
        [binary_stl(b"", 2), vec![0; 2]].concat(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(binaries) {
        assert_eq!(corners(&MeshData::from_stl(&bytes).unwrap()), SQUARE);
    }
}

#[test]
fn broken_files_are_named_with_their_line() {
    let folder = tempfile::tempdir().unwrap();
    let obj = |rest: &str| format!("{POINTS}{rest}\n# end\n").into_bytes();
    let cases = [
        (
            "a.OBJ",
            obj("f 1 2 5"),
            "line 5: a face may name vertices 1 to 4, or count back from -1\n    f 1 2 5",
        ),
        ("a.obj", obj("f 1 2 3\nf 0 1 2"), "line 6: a face may name"),
        ("a.obj", obj("f 1 2 -5"), "line 5: a face may name"),
        ("a.obj", obj("f 1 2 x"), "line 5: a face needs whole numbers"),
        ("a.obj", obj("v 1,5 0 0"), "line 5: a vertex needs three numbers"),
        ("a.obj", obj("v nan 0 0"), "[NaN, 0.0, 0.0] must be finite"),
        ("a.obj", Vec::new(), "has no vertices"),
        ("a.stl", binary_stl(b"", 3), "it has 2 of 3 triangles"),
        ("a.stl", binary_stl(b"", 5_000_000), "the limit of 4194304 triangles"),
        (
            "a.stl",
            format!("solid a\n{}", ascii_facets()[0]).into_bytes(),
            "line 8: the STL file is cut short",
        ),
        ("a.stl", obj(""), "not an STL file"),
        ("a.ply", obj(""), "must end in .obj, .stl, .dae, .gltf or .glb"),
    ];
    for (name, bytes, expected) in cases {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let message = MeshData::load(&path).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(expected), "{message}");
    }
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    file.as_file().set_len((instep_import::MAX_MESH_MIB << 20) + 1).unwrap();
    assert!(MeshData::load(file.path()).unwrap_err().to_string().contains("limit of 1024 MiB"));
}
