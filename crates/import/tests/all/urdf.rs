use std::fs;

use instep::SelfCollision;
use instep_ik::{JointKind, Robot, Tip};
use instep_import::{MAX_LINKS, Model, ReadOptions};
use instep_math::{Quat, Real, Vec3};

use crate::support::{Folder, assert_near, limb, robot, tip_at};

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
    let urdf = Model::parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(urdf.joint_names().collect::<Vec<_>>(), ["turn", "slide"]);
    let links = urdf.links::<f64>();
    let kinematics = Robot::<_, 3>::new(&links).unwrap();
    // A quarter turn about X takes (0, 3, 4) to (0, -4, 3), and one about Z to (4, 0, 3).
    let pose =
        kinematics.pose(Tip::new(urdf.natural_tip().unwrap()), &[f64::FRAC_PI_2, 5.0]).unwrap();
    assert!(pose.position.abs_diff_eq(Vec3::new(4.0, 0.0, 3.0), 1e-12), "{pose:?}");
    assert_eq!((links[2].limits.lower, links[2].limits.speed), (0.0, f64::MAX));
}

#[test]
fn mimic_joints_follow_until_they_are_freed() {
    let follower = joint("j", "continuous", ["a", "b"], r#"<mimic joint="k" multiplier="-2"/>"#);
    let leader = joint("k", "revolute", ["a", "c"], r#"<limit lower="1" upper="-1"/>"#);
    let mut urdf = Model::parse(&with_joints(&[follower, leader])).unwrap();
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
    let crowd: Vec<_> =
        (0..MAX_LINKS).map(|link| limb(["base", &link.to_string()], "fixed", "", "")).collect();
    let cases = [
        (second("hinge", ["b", "c"], ""), r#"line 4: joint "k": its type is "hinge", but must be"#),
        (second("fixed", ["b", "z"], ""), r#"joint "k": its child link "z" is missing"#),
        (second("fixed", ["c", "b"], ""), r#"joint "k": it closes a loop"#),
        (second("fixed", ["c", "c"], ""), r#"joint "k": it is part of a loop"#),
        (second("continuous", ["b", "c"], r#"<axis xyz="0 0 0"/>"#), "it has no direction"),
        (second("continuous", ["b", "c"], r#"<mimic joint="k"/>"#), r#"joint "k": it must mimic"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0 nan 0"/>"#), r#""nan" is not a number"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0 inf 0"/>"#), r#"joint "k": its origin"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0 0,5 1 2"/>"#), r#""0,5" is not a number"#),
        (second("fixed", ["b", "c"], r#"<origin xyz="0 5 1 2"/>"#), "expected 3 numbers, not 4"),
        (second("fixed", ["b", "c"], "<origin xyz=0/>"), "must read key=\"value\""),
        (second("fixed", ["b", "c"], "<origin></axis>"), "expected </origin>, but found </axis>"),
        (second("fixed", ["b", "c"], "<xacro:insert_block/>"), "this is unexpanded xacro"),
        ("<robot><link name='a'/><xacro:legs/></robot>".to_owned(), "this is unexpanded xacro"),
        (second("fixed", ["b", "c"], r#"<origin xyz="0,5 0 0"/>"#), r#"line 4: joint "k""#),
        (
            second("fixed", ["b", "c"], r#"<origin xyz="0 0 ${h}"/>"#),
            "${h}\">: this is unexpanded xacro",
        ),
        (with_joints(&["<xacro:leg/>".to_owned()]), "line 3: <xacro:leg>"),
        (with_joints(&[first.clone(), first.clone()]), r#"joint "j": the name is used twice"#),
        (with_joints(std::slice::from_ref(&first)), r#"no joint holds links "a", "c""#),
        ("<html/>".to_owned(), "expected <robot>, <sdf> or <mujoco>, but found <html>"),
        (ARM[..ARM.len() - 10].to_owned(), "the file ends"),
        (format!("<robot>{}", "<a>".repeat(100_000)), "nest deeper than the limit"),
        (robot("", &crowd), "more links than the limit of 512"),
    ];
    for (text, expected) in cases {
        let message = Model::parse(&text).unwrap_err().to_string();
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
        let urdf = Model::load(&path).unwrap();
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
        Model::load(&path).map(|urdf| urdf.link_names().collect::<String>())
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
        [r#"<mesh filename="package://x/y.stl"/>"#, "<torus/>", r#"<sphere radius="-1"/>"#]
    {
        let urdf = Model::parse(&with_shape(geometry)).unwrap();
        let message = urdf.shapes::<f32>(64).next().unwrap().unwrap_err().to_string();
        assert!(message.contains(r#"collision shape of link "a""#), "{message}");
    }
}

#[test]
fn a_cylinder_lies_along_z() {
    let urdf = Model::parse(&with_shape(r#"<cylinder radius="1" length="6"/>"#)).unwrap();
    let shape = urdf.shapes::<f64>(64).next().unwrap().unwrap();
    assert!(
        shape.geometry.shape().bounds(&shape.pose).max.abs_diff_eq(Vec3::new(1.0, 1.0, 3.0), 1e-6)
    );
}

#[test]
fn self_collision_skips_neighbours_and_finds_a_folded_arm() {
    let urdf = Model::parse(ARM).unwrap();
    let links = urdf.links::<f64>();
    let kinematics = Robot::<_, 8>::new(&links).unwrap();
    let owned: Vec<_> = urdf.shapes(64).map(Result::unwrap).collect();
    let mut shapes: Vec<_> =
        owned.iter().map(|on| (on.link, on.pose, on.geometry.shape())).collect();
    // The forearm digs into the upper arm here, but they are neighbours.
    assert_eq!(
        SelfCollision::new(&shapes).find(&kinematics, &[0.0, 0.0, 2.5, 0.0, 0.0, 0.0]),
        Ok(None)
    );

    let folded = [0.0, 0.0, 2.6, 0.0, 1.9, 0.0];
    let [upper_arm, hand] = ["upper_arm", "hand"].map(|name| urdf.link(name).unwrap());
    assert_eq!(SelfCollision::new(&shapes).find(&kinematics, &folded), Ok(Some([upper_arm, hand])));
    assert_eq!(
        SelfCollision::new(&shapes).ignoring(&[[hand, upper_arm]]).find(&kinematics, &folded),
        Ok(None)
    );
    shapes.retain(|shape| [upper_arm, hand].contains(&shape.0));
    assert_eq!(SelfCollision::new(&shapes).find(&kinematics, &folded), Ok(None));
}

#[test]
fn what_an_inertial_leaves_out_is_zero() {
    for (inside, mass) in [("", 0.0), ("<mass/><inertia/>", 0.0), (r#"<mass value="2"/>"#, 2.0)] {
        let text = format!(r#"<robot><link name="a"><inertial>{inside}</inertial></link></robot>"#);
        let inertia = Model::parse(&text).unwrap().links::<f64>()[0].inertia;
        assert_eq!(inertia.mass.scale_pow2(inertia.exponent), mass);
    }
}

#[test]
fn too_many_shapes_and_too_long_a_name_are_refused() {
    let refusal = |name: &str, shapes: &str| {
        let text = format!("<robot>\n<link name=\"{name}\">\n{shapes}</link></robot>");
        Model::parse(&text).unwrap_err().to_string()
    };
    assert!(refusal("a", &"<visual/>\n".repeat(16_385)).contains("limit of 16384"));
    assert!(refusal(&"a".repeat(1025), "").contains("limit of 1024 bytes"));
}

#[test]
fn a_quaternion_is_taken_as_it_is_written() {
    let rotation = Quat::from_rotation_y(89.8_f64.to_radians());
    let origin = format!("<origin quat_xyzw='0 {} 0 {}'/>", rotation.y, rotation.w);
    let text = robot("", &[limb(["base", "a"], "fixed", &origin, "")]);
    let model = Model::parse(&text.replace("<robot", "<robot version='1.1'")).unwrap();
    assert!(model.links::<f64>()[1].origin.rotation.angle_between(rotation) < 1e-15);

    let older = Model::parse(&text).unwrap();
    assert_eq!(older.links::<f64>()[1].origin.rotation, Quat::IDENTITY);
    assert!(older.warnings()[0].contains("it needs <robot version=\"1.1\">"));
}

#[test]
fn a_harmless_slip_gives_the_clean_robot_and_a_warning() {
    let clean = robot(
        "<inertial><mass value='1'/><inertia ixx='0' iyy='1' izz='1'/></inertial>",
        &[
            limb(
                ["base", "arm"],
                "revolute",
                "<origin xyz='1 2 3'/><limit lower='-1.5' upper='1'/>",
                "",
            ),
            limb(["arm", "tool"], "fixed", "<!---->", ""),
        ],
    );
    let slips = [
        ("ixx='0'", "ixx='-5e-20'", "-5e-20 is read as zero"),
        ("<limit", "<origin xyz='9 9 9'/><limit", "<origin> is repeated"),
        ("upper='1'/>", "upper='1'/><limit upper='9'/>", "<limit> is repeated"),
        ("<!---->", "<axis xyz=''/>", "as \"tool\" is fixed"),
        ("</robot>", "<xacro:property name='x' value='1'/></robot>", "<xacro:property> is xacro"),
        ("</robot>", "<xacro:include filename='colours'/></robot>", "<xacro:include> is xacro"),
        ("<limit", "<mimic joint='tool'/><limit", "mimics \"tool\", which is no hinge or slider"),
        ("1 2 3", "1, 2, 3", "is read as [1.0, 2.0, 3.0]"),
        ("1 2 3", "1 2 3 m", "is read as [1.0, 2.0, 3.0]"),
        ("1 2 3", "1 2 3 0", "is read as [1.0, 2.0, 3.0]"),
        ("1 2 3", "$(optenv PLACE 1 2 3)", "is read as [1.0, 2.0, 3.0]"),
        ("-1.5", "-1.5.", "is read as [-1.5]"),
    ];
    let expected = Model::parse(&clean).unwrap();
    assert!(expected.warnings().is_empty());
    for (right, wrong, warning) in slips {
        let model = Model::parse(&clean.replacen(right, wrong, 1)).unwrap();
        assert_eq!(model.links::<f64>(), expected.links(), "{wrong}");
        assert!(
            matches!(model.warnings(), [only] if only.contains(warning)),
            "{:?}",
            model.warnings()
        );
    }
    // TinyXML takes all of this, which is not well-formed.
    let untidy = format!("<!-- a -- b --> <?xml version='1.0'?>{clean}\0 & more")
        .replace("<!---->", "<v:x y=1>&nbsp; &</v:x>");
    assert_eq!(Model::parse(&untidy).unwrap().links::<f64>(), expected.links());
}

#[test]
fn floating_planar_and_spherical_joints_are_a_link_for_each_axis() {
    let with = |kind, rest| {
        let limbs = [
            limb(["base", "j"], kind, rest, ""),
            limb(["j", "tip"], "fixed", "<origin xyz='1 0 0'/>", ""),
        ];
        Model::parse(&robot("", &limbs)).unwrap()
    };
    let quarter = f64::FRAC_PI_2;
    let cases = [
        (
            with("floating", ""),
            vec![("j:x", 1.0), ("j:z", 3.0), ("j:rz", quarter)],
            [1.0, 1.0, 3.0],
        ),
        (
            with("planar", "<axis xyz='0 0 1'/>"),
            vec![("j:y", 2.0), ("j:rz", quarter)],
            [0.0, 3.0, 0.0],
        ),
        // The turn about Z comes after that about X, which has laid Y along Z.
        (with("spherical", ""), vec![("j:rx", quarter), ("j:rz", quarter)], [0.0, 0.0, 1.0]),
    ];
    for (model, values, expected) in cases {
        assert!(
            tip_at(&model, "tip", &values).position.abs_diff_eq(expected.into(), 1e-12),
            "{values:?}"
        );
    }
}

#[test]
fn soft_limits_narrow_a_joint_only_when_asked() {
    let joint = "<limit lower='-2' upper='2'/><safety_controller soft_lower_limit='-3' soft_upper_limit='1.5'/>";
    let folder = Folder::new();
    let path = folder.write("r.urdf", robot("", &[limb(["base", "a"], "revolute", joint, "")]));
    let mut options = ReadOptions::default();
    for (soft_limits, expected) in [(false, (-2.0, 2.0)), (true, (-2.0, 1.5))] {
        options.soft_limits = soft_limits;
        let limits = Model::load_with(&path, &options).unwrap().links::<f64>()[1].limits;
        assert_eq!((limits.lower, limits.upper), expected);
    }
}

#[test]
fn addresses_are_decoded_and_packages_found_on_the_search_path() {
    let (own, elsewhere) = (Folder::new(), Folder::new());
    let spaced = own.write("a tip.obj", TETRAHEDRON).display().to_string().replace(' ', "%20");
    own.write("50%25.obj", TETRAHEDRON);
    elsewhere.write("src/repository/hand/meshes/tip.obj", TETRAHEDRON);
    let mut options = ReadOptions::default();
    options.search_path.push(elsewhere.path().into());
    let addresses = [
        (&*format!("file://{spaced}"), false),
        ("file://50%25.obj", false),
        ("package://hand/meshes/tip.obj", true),
        ("$(find hand)/meshes/tip.obj", true),
        ("src/repository/hand/meshes/tip.obj", true),
    ];
    for (address, needs_search) in addresses {
        let path = own.write("r.urdf", with_shape(&format!("<mesh filename='{address}'/>")));
        let shape = |model: Model| model.shapes::<f64>(64).next().unwrap();
        let found = shape(Model::load_with(&path, &options).unwrap()).unwrap();
        assert_near(found.geometry.shape().solid().unwrap().volume().unwrap(), 1.0 / 6.0, 1e-9);
        assert_eq!(shape(Model::load(&path).unwrap()).is_err(), needs_search, "{address}");
    }
}
