//! COLLADA.

use instep_math::Vec3;

use super::{SQUARE, areas, assert_refused, corners, edited, encodings, load, square};

const POINTS: &str = "0 0 0 1 0 0 1 1 0 0 1 0";
const VERTEX: &str = r##"<input semantic="VERTEX" source="#v" offset="0"/>"##;
const XYZ: &str = r#"<param name="X"/><param name="Y"/><param name="Z"/>"#;
pub(super) const INSTANCE: &str = r##"<instance_geometry url="#g"/>"##;

/// A file with one geometry, whose primitives are on line 6, and a scene on line 7.
pub(super) fn file(points: &str, primitives: &str, scene: &str) -> String {
    format!(
        r##"<COLLADA><asset><unit meter="1"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="f">{points}</float_array>
<technique_common><accessor source="#f" stride="3">{XYZ}</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
{primitives}</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">{scene}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"##
    )
}

pub(super) fn primitive(tag: &str, lists: &str) -> String {
    format!("<{tag}>{VERTEX}{lists}</{tag}>")
}

/// The square, in a node with these contents, and with `libraries` beside the scene.
pub(super) fn scene(node: &str, libraries: &str) -> String {
    let quad = primitive("polylist", "<vcount>4</vcount><p>0 1 2 3</p>");
    let text = file(POINTS, &quad, &format!(r#"<node id="g">{node}</node>"#));
    edited(&text, "<scene>", &format!("{libraries}<scene>"))
}

#[test]
fn every_primitive_gives_one_square() {
    let inputs = r##"<input semantic="NORMAL" source="#n" offset="0"/>
        <input semantic="VERTEX" source="#v" offset="1"/><input semantic="COLOR" offset="2"/>"##;
    for primitives in [
        primitive("triangles", "<p>0 1 2 0 2.0 3</p>") + &primitive("lines", "<p>0 7</p>"),
        primitive("triangles", "<p>0 1 2</p>") + &primitive("trifans", "<p>0 2 3</p>"),
        primitive("polylist", "<vcount>3 2 3</vcount><p>0 1 2 4 0 0 2 3</p>") + "<triangles/>",
        primitive("polygons", "<p>0 1 2 3</p>"),
        primitive("trifans", "<p>0 1 2 3</p>"),
        primitive("tristrips", "<p>0 1 2 2 2 0 0 2 3</p>"),
        format!("<polygons>{inputs}<p>9 0 9 9 1 9 9 2 9 9 3 9</p></polygons>"),
    ] {
        let mesh = load("a.DAE", file(&format!("{POINTS} 5 5 5"), &primitives, INSTANCE)).unwrap();
        assert_eq!((corners(&mesh), mesh.vertices.len()), (SQUARE.into(), 4), "{primitives}");
    }
}

#[test]
fn dialects_give_one_square() {
    let plain = scene(INSTANCE, "");
    let spaced = edited(&plain, POINTS, "7  0 7 0 0 7  1 7 0 0 7  1 7 1 0 7  0 7 1 0");
    let spaced = edited(&spaced, r#"stride="3""#, r#"stride="5" offset="1" count="4""#);
    let (geometries, _) = plain.split_once("<library_visual_scenes>").unwrap();
    let texts = [
        edited(&spaced, r#""X"/>"#, r#""X"/><param type="float"/>"#),
        edited(&plain, r##"<instance_visual_scene url="#s"/>"##, ""),
        edited(&edited(&plain, "#g", "#a%20b"), r#"geometry id="g""#, r#"geometry id="a b""#),
        edited(&plain, "Y_UP", "Z_UP"),
        format!("{geometries}</COLLADA>"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encodings(&plain)) {
        assert_eq!(corners(&load("a.dae", bytes).unwrap()), SQUARE);
    }
}

#[test]
fn a_strip_faces_one_way_and_a_polygon_keeps_its_hole() {
    let points = format!("{POINTS} -1 -1 0 2 -1 0 2 2 0 -1 2 0");
    let frame = primitive("polygons", "<ph><p>4 5 6 7</p><h>0 1 2 3</h></ph>");
    for (primitives, total) in [(frame, 8.0), (primitive("tristrips", "<p>0 1 3 2</p>"), 1.0)] {
        let areas = areas(&load("a.dae", file(&points, &primitives, INSTANCE)).unwrap());
        assert!(areas.iter().all(|area| area.z > 0.0), "{areas:?}");
        assert_eq!(areas.into_iter().sum::<Vec3<f64>>().z, total);
    }
}

#[test]
fn transforms_apply_last_first_and_then_the_unit() {
    let node = "<translate>0 0 8</translate><rotate>0 0 2 90</rotate><scale>4 2 1</scale>";
    let text = edited(&scene(&format!("{node}{INSTANCE}"), ""), r#"meter="1""#, r#"meter="0.5""#);
    assert_eq!(corners(&load("a.dae", text).unwrap()), square(|[x, y, _]| [-y, 2.0 * x, 4.0]));

    let text = scene(&format!("<lookat>5 0 0 0 0 0 0 0 1</lookat>{INSTANCE}"), "");
    assert_eq!(corners(&load("a.dae", text).unwrap()), square(|[x, y, _]| [5.0, x, y]));
}

#[test]
fn a_rotation_has_the_same_bits_on_every_machine() {
    let text = scene(&format!("<rotate>0 0 1 -210</rotate>{INSTANCE}"), "");
    let [x, y, z] = load("a.dae", text).unwrap().vertices[1];
    assert!((x + 0.75_f64.sqrt()).abs() <= f64::EPSILON && (y - 0.5).abs() <= f64::EPSILON);
    assert_eq!([x, y, z], [-0.8660254037844387, 0.49999999999999994, 0.0]);
}

#[test]
fn each_instance_is_an_object() {
    let libraries = format!(
        r##"<library_nodes><node id="n"><translate>0 0 1</translate>{INSTANCE}</node></library_nodes>
        <library_controllers><controller id="m"><morph source="#g"/></controller>
        <controller id="c"><skin source="#m">
        <bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 7 0 0 0 1</bind_shape_matrix>
        </skin></controller></library_controllers>"##
    );
    let node = r##"<instance_node url="#n"/><instance_controller url="#c"/>
        <node><translate>0 0 2</translate><instance_node url="#n"/></node>"##;
    let objects = load("a.dae", scene(node, &libraries)).unwrap().objects();
    let expected = [1.0, 7.0, 3.0].map(|z| square(|[x, y, _]| [x, y, z]));
    assert_eq!(objects.iter().map(corners).collect::<Vec<_>>(), expected);
}

/// `levels` of nodes, each with `copies` of the next, and then a geometry.
fn tower(levels: usize, copies: usize) -> String {
    let level = |level: usize| {
        let next = format!(r##"<instance_node url="#{}"/>"##, level + 1);
        format!(r#"<node id="{level}">{}</node>"#, next.repeat(copies))
    };
    let nodes: String = (0..levels).map(level).collect();
    let library =
        format!(r#"<library_nodes>{nodes}<node id="{levels}">{INSTANCE}</node></library_nodes>"#);
    scene(r##"<instance_node url="#0"/>"##, &library)
}

#[test]
fn bombs_are_refused_by_the_name_of_their_limit() {
    let nested = "<node>".repeat(5000) + &"</node>".repeat(5000);
    let heavy = format!("<vcount>500</vcount><p>{}</p>", "0 1 2 3 ".repeat(125));
    let heavy = edited(&tower(4, 10), "<vcount>4</vcount><p>0 1 2 3</p>", &heavy);
    for (text, expected) in [
        (scene(r##"<instance_node url="#g"/>"##, ""), "line 7: this node contains itself"),
        (tower(300, 1), "nodes nest deeper than the limit of 256"),
        (scene(&nested, ""), "elements nest deeper than the limit of 512"),
        (tower(12, 10), "the limit of 1048576 nodes"),
        (heavy, "the limit of 4194304 triangles"),
    ] {
        assert_refused("a.dae", text, expected);
    }
}

#[test]
fn broken_files_are_named_with_their_line() {
    let plain = scene(INSTANCE, "");
    for (from, to, expected) in [
        (
            r#"meter="1""#,
            r#"meter="0,01""#,
            "line 1: `meter` must be a number above 0, not \"0,01\"",
        ),
        ("1 1 0", "1,5 1 0", "line 3: \"1,5\" is not a number"),
        (r#"stride="3""#, r#"stride="2""#, "line 4: a stride of 2 has no room"),
        ("1 1 0", "NaN 1 0", "line 6: the vertex [NaN, 1.0, 0.0] must be finite"),
        ("2 3</p>", "2 4</p>", "line 6: there is no vertex 4: the mesh has 4"),
        ("2 3</p>", "2 -1</p>", "line 6: \"-1\" is not a whole number"),
        ("2 3</p>", "2</p>", "line 6: <vcount> lists 4 corners, but <p> has 3"),
        ("VERTEX", "NORMAL", "line 6: <polylist> needs a VERTEX <input>"),
        ("#g", "#h", "line 7: there is no <geometry> with the id \"h\""),
        ("#g", "b.dae#g", "line 7: \"b.dae#g\" is in another file"),
        (INSTANCE, "<matrix>1 0 0</matrix>", "line 7: <matrix> needs 16 numbers"),
        (INSTANCE, "<skew>45 0 1 0 1 0 0</skew>", "line 7: <skew> is not supported"),
        (INSTANCE, "", "the scene has no triangles"),
        ("</COLLADA>", "", "ends without a whole <COLLADA>"),
    ] {
        assert_refused("a.dae", edited(&plain, from, to), expected);
    }
    assert_refused("a.dae", "<robot/>", "not a COLLADA file");
}
