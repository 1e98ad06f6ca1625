//! Wavefront OBJ, and the objects of a mesh.

use instep_import::MeshData;

use super::{SQUARE, areas, assert_refused, corners, encodings, square};

const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn obj_dialects_give_one_square() {
    let plain = format!("{POINTS}f 1 2 3 4\n");
    let texts = [
        format!("f 1 2 3 4\n{POINTS}v nan 0 0"),
        format!("{POINTS}f -4 -3 -2 -1"),
        format!("mtllib gone.mtl\nusemtl\n{POINTS}vt 0\nvn 0 0 1\nf 1/1/1 2/9/1 3//1 4/1\nl 1 2\n"),
        format!("{POINTS}o a\nf 1 2 3 # first\ng b\n\tf\t1 \\\n 3 4\n"),
        format!("{}f 1 2 3 4", POINTS.replace('\n', " 0.5 0.5 0.5 1\n")),
    ];
    let latin = [b"# caf\xe9 C:\\\n", plain.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain(encodings(&plain)).chain([latin]) {
        assert_eq!(corners(&MeshData::from_obj(&bytes).unwrap()), SQUARE);
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_winding() {
    let points = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n";
    for (face, up) in [("f 1 2 3 4 5 6", -1.0), ("f 1 6 5 4 3 2", 1.0)] {
        let mesh = MeshData::from_obj(format!("{points}{face}").as_bytes()).unwrap();
        let areas: Vec<_> = areas(&mesh).iter().map(|area| area.y * up).collect();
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
    assert_eq!(cloud.objects(), [cloud]);
}

#[test]
fn vertices_are_numbered_by_first_use_across_objects() {
    let mesh =
        MeshData::from_obj(format!("{POINTS}v 9 9 9\no a\nf 3 1 2\no b\nf 4 1 3").as_bytes());
    let mesh = mesh.unwrap();
    assert_eq!(mesh.vertices, [[1., 1., 0.], [0., 0., 0.], [1., 0., 0.], [0., 1., 0.]]);
    assert_eq!(mesh.triangles, [[0, 1, 2], [3, 1, 0]]);
}

fn halves(between: &str) -> MeshData {
    let text = format!("o empty\n{POINTS}o a\ng a\nf 1 2 3\n{between}\nf 1 3 4\ng empty\n");
    MeshData::from_obj(text.as_bytes()).unwrap()
}

#[test]
fn objects_and_groups_divide_a_mesh_and_materials_do_not() {
    let doubled = square(|point| point.map(|number| 2.0 * number));
    for between in ["o b", "g", "g unused\no b"] {
        let objects = halves(between).scaled([2.0; 3]).objects();
        assert_eq!(objects.iter().map(corners).collect::<Vec<_>>(), doubled.map(|half| [half]));
        assert!(objects.iter().all(|object| object.vertices.len() == 3));
    }
    let whole = halves("usemtl red\ns 1");
    assert_eq!(whole.objects(), [whole]);
}

#[test]
fn a_mesh_that_was_edited_out_of_its_objects_gives_itself() {
    let edits: [fn(&mut MeshData); 3] = [
        |mesh| mesh.triangles.truncate(1),
        |mesh| mesh.vertices.clear(),
        |mesh| mesh.triangles[0][0] = u32::MAX,
    ];
    for edit in edits {
        let mut mesh = halves("o b");
        edit(&mut mesh);
        assert_eq!(mesh.objects(), [mesh]);
    }
}

#[test]
fn broken_files_are_named_with_their_line() {
    for (rest, expected) in [
        ("f 1 2 5", "line 5: a face may name vertices 1 to 4, or count back from -1\n    f 1 2 5"),
        ("f 1 2 3\nf 0 1 2", "line 6: a face may name"),
        ("f 1 2 -5", "line 5: a face may name"),
        ("f 1 2 x", "line 5: a face needs whole numbers"),
        ("v 1,5 0 0", "line 5: a vertex needs three numbers"),
        ("v nan 0 0", "line 5: the vertex [NaN, 0.0, 0.0] must be finite"),
    ] {
        assert_refused("a.OBJ", format!("{POINTS}{rest}\n# end\n"), expected);
    }
    assert_refused("a.obj", "", "has no vertices");
}
