use std::fs;

use instep::SelfCollision;
use instep_ik::{JointKind, Robot, Tip};
use instep_import::{MAX_LINKS, Urdf};
use instep_math::{Real, Vec3};

const ARM: &str = include_str!("../../../../robots/arm.urdf");
const TETRAHEDRON: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn joint(name: &str, kind: &str, [parent, child]: [&str; 2], rest: &str) -> String {
    let ends = format!(r#"<parent link="{parent}"/><child link="{child}"/>"#);
    format!("<joint name=\"{name}\" type=\"{kind}\">{ends}{rest}</joint>\n")
}

/// A robot of the links `a`, `b` and `c`, whose joints start on line 3.
fn with_joints(joints: &[String]) -> String {
    let links = r#"<link name="a"/><link name="b"/><link name="c"/>"#;
    format!("<robot name=\"r\">\n{links}\n{}</robot>", joints.concat())
}

fn with_shape(geometry: &str) -> String {
    let shape = format!("<geometry>{geometry}</geometry>");
    format!(
        r#"<robot><link name="a"><collision>{shape}</collision><visual>{shape}</visual></link></robot>"#
    )
}

#[test]
fn defaults_long_axes_and_vendor_tags_give_the_closed_form() {
    let text = with_joints(&[
        joint("slide", "prismatic", ["b", "c"], r#"<axis xyz="0 3 4"/><limit upper="9" v:x="1"/>"#),
        r#"<gazebo><joint name="ghost"/></gazebo><v:thing/>"#.to_owned(),
        joint(
            "turn",
            "continuous",
            ["a", "b"],
            r#"<origin rpy="0 0 1.5707963267948966"/><dynamics/>"#,
        ),
    ]);
    let urdf = Urdf::parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(urdf.joint_names().collect::<Vec<_>>(), ["turn", "slide"]);
    let links = urdf.links::<f64>();
    let robot = Robot::<_, 3>::new(&links).unwrap();
    // A quarter turn about X takes (0, 3, 4) to (0, -4, 3), and one about Z to (4, 0, 3).
    let pose = robot.pose(Tip::new(urdf.natural_tip().unwrap()), &[f64::FRAC_PI_2, 5.0]).unwrap();
    assert!(pose.position.abs_diff_eq(Vec3::new(4.0, 0.0, 3.0), 1e-12), "{pose:?}");
    assert_eq!((links[2].limits.lower, links[2].limits.speed), (0.0, f64::MAX));
}

#[test]
fn mimic_joints_follow_until_they_are_freed() {
    let follower = joint("j", "continuous", ["a", "b"], r#"<mimic joint="k" multiplier="-2"/>"#);
    let leader = joint("k", "revolute", ["a", "c"], r#"<limit lower="1" upper="-1"/>"#);
    let mut urdf = Urdf::parse(&with_joints(&[follower, leader])).unwrap();
    let links = urdf.links::<f32>();
    let values: Vec<_> = Robot::<_, 3>::new(&links).unwrap().link_values(&[3.0]).unwrap().collect();
    assert_eq!((values, links[2].kind), (vec![0.0, -6.0, 3.0], JointKind::Revolute));
    assert!(urdf.warnings()[0].contains("\"k\" has its limits reversed"));
    assert!(urdf.natural_tip().unwrap_err().to_string().contains(r#""b", "c""#));
    urdf.free_mimics();
    assert_eq!(urdf.joint_names().count(), 2);
}

#[test]
fn a_refusal_names_the_element() {
    let first = joint("j", "fixed", ["a", "b"], "");
    let second = |kind, ends, rest| with_joints(&[first.clone(), joint("k", kind, ends, rest)]);
    let crowd: String = (0..=MAX_LINKS).map(|link| format!("<link name=\"{link}\"/>")).collect();
    let cases = [
        (second("floating", ["b", "c"], ""), r#"line 4: joint "k": its type is floating"#),
        (second("hinge", ["b", "c"], ""), r#"joint "k": unknown variant `hinge`"#),
        (second("fixed", ["b", "z"], ""), r#"joint "k": its child link "z" is missing"#),
        (second("fixed", ["c", "b"], ""), r#"joint "k": it closes a loop"#),
        (second("fixed", ["c", "c"], ""), r#"joint "k": it is part of a loop"#),
        (second("continuous", ["b", "c"], r#"<axis xyz="0 0 0"/>"#), r#""k": its axis"#),
        (second("continuous", ["b", "c"], r#"<mimic joint="z"/>"#), r#""k": it mimics "z""#),
        (second("continuous", ["b", "c"], r#"<mimic joint="k"/>"#), r#"joint "k": it must mimic"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0 nan 0"/>"#), r#"joint "k": its origin"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0,5 0 0"/>"#), r#"line 4: joint "k""#),
        (
            second("fixed", ["b", "c"], r#"<origin xyz="0 0 ${h}"/>"#),
            "${h}\">: this is unexpanded xacro",
        ),
        (with_joints(&["<xacro:leg/>".to_owned()]), "line 3: <xacro:leg>"),
        (with_joints(&[first.clone(), first.clone()]), r#"joint "j": the name is used twice"#),
        (with_joints(std::slice::from_ref(&first)), r#"no joint holds links "a", "c""#),
        ("<sdf/>".to_owned(), "expected <robot>, but found <sdf>"),
        (ARM[..ARM.len() - 10].to_owned(), "the file ends"),
        (format!("<robot>{}", "<a>".repeat(100_000)), "nest deeper than the limit"),
        (format!("<robot>{crowd}</robot>"), "more links than the limit"),
    ];
    for (text, expected) in cases {
        let message = Urdf::parse(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn meshes_are_found_by_relative_and_package_paths() {
    let root = tempfile::tempdir().unwrap();
    for folder in ["hand/meshes", "renamed/urdf", "renamed/meshes"] {
        fs::create_dir_all(root.path().join(folder)).unwrap();
    }
    fs::write(root.path().join("hand/meshes/tip.OBJ"), TETRAHEDRON).unwrap();
    fs::write(root.path().join("renamed/meshes/own.obj"), TETRAHEDRON).unwrap();
    let path = root.path().join("renamed/urdf/robot.urdf");
    for name in
        ["../meshes/own.obj", "package://arm/meshes/own.obj", "package://hand/meshes/tip.OBJ"]
    {
        fs::write(&path, with_shape(&format!(r#"<mesh filename="{name}" scale="1 2 -3"/>"#)))
            .unwrap();
        let urdf = Urdf::load(&path).unwrap();
        for shape in [urdf.shapes::<f64>(64).next(), urdf.visuals().next()] {
            let volume = shape.unwrap().unwrap().geometry.shape().solid().unwrap().volume();
            assert!((volume.unwrap() - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn a_name_outside_ascii_is_read_or_refused_but_never_garbled() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: Vec<u8>| {
        let path = folder.path().join("robot.urdf");
        fs::write(&path, bytes).unwrap();
        Urdf::load(&path).map(|urdf| urdf.link_names().collect::<String>())
    };
    let text = |name| format!("<robot name='r'><!-- café --><link name='{name}'/></robot>");
    let latin = |name| text(name).chars().map(|letter| letter as u8).collect();
    let marked = format!("\u{feff}{}", text("épaule"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text("épaule").into(), marked.into(), utf16] {
        assert_eq!(load(bytes).unwrap(), "épaule");
    }
    assert_eq!(load(latin("arm")).unwrap(), "arm");
    assert!(load(latin("épaule")).unwrap_err().to_string().contains("must be saved as UTF-8"));
}

#[test]
fn a_bad_shape_is_an_error_only_when_shapes_are_wanted() {
    for geometry in
        [r#"<mesh filename="package://x/y.stl"/>"#, "<plane/>", r#"<sphere radius="0"/>"#]
    {
        let urdf = Urdf::parse(&with_shape(geometry)).unwrap();
        let message = urdf.shapes::<f32>(64).next().unwrap().unwrap_err().to_string();
        assert!(message.contains(r#"collision shape of link "a""#), "{message}");
    }
}

#[test]
fn a_cylinder_lies_along_z() {
    let urdf = Urdf::parse(&with_shape(r#"<cylinder radius="1" length="6"/>"#)).unwrap();
    let shape = urdf.shapes::<f64>(64).next().unwrap().unwrap();
    assert!(
        shape.geometry.shape().bounds(&shape.pose).max.abs_diff_eq(Vec3::new(1.0, 1.0, 3.0), 1e-6)
    );
}

#[test]
fn self_collision_skips_neighbours_and_finds_a_folded_arm() {
    let urdf = Urdf::parse(ARM).unwrap();
    let links = urdf.links::<f64>();
    let robot = Robot::<_, 8>::new(&links).unwrap();
    let owned: Vec<_> = urdf.shapes(64).map(Result::unwrap).collect();
    let mut shapes: Vec<_> =
        owned.iter().map(|on| (on.link, on.pose, on.geometry.shape())).collect();
    // The forearm digs into the upper arm here, but they are neighbours.
    assert_eq!(SelfCollision::new(&shapes).find(&robot, &[0.0, 0.0, 2.5, 0.0, 0.0, 0.0]), Ok(None));

    let folded = [0.0, 0.0, 2.6, 0.0, 1.9, 0.0];
    let [upper_arm, hand] = ["upper_arm", "hand"].map(|name| urdf.link(name).unwrap());
    assert_eq!(SelfCollision::new(&shapes).find(&robot, &folded), Ok(Some([upper_arm, hand])));
    assert_eq!(
        SelfCollision::new(&shapes).ignoring(&[[hand, upper_arm]]).find(&robot, &folded),
        Ok(None)
    );
    shapes.retain(|shape| [upper_arm, hand].contains(&shape.0));
    assert_eq!(SelfCollision::new(&shapes).find(&robot, &folded), Ok(None));
}

#[test]
fn what_an_inertial_leaves_out_is_zero() {
    for (inside, mass) in [("", 0.0), ("<mass/><inertia/>", 0.0), (r#"<mass value="2"/>"#, 2.0)] {
        let text = format!(r#"<robot><link name="a"><inertial>{inside}</inertial></link></robot>"#);
        let inertia = Urdf::parse(&text).unwrap().links::<f64>()[0].inertia;
        assert_eq!(inertia.mass.scale_pow2(inertia.exponent), mass);
    }
}

#[test]
fn too_many_shapes_and_too_long_a_name_are_refused() {
    let refusal = |name: &str, shapes: &str| {
        let text = format!("<robot>\n<link name=\"{name}\">\n{shapes}</link></robot>");
        Urdf::parse(&text).unwrap_err().to_string()
    };
    assert!(refusal("a", &"<visual/>\n".repeat(16_385)).contains("limit of 16384"));
    assert!(refusal(&"a".repeat(1025), "").contains("limit of 1024 bytes"));
}
