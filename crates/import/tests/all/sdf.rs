//! SDFormat: frames, includes and graphs of joints.

use std::f64::consts::{FRAC_PI_2, TAU};

use instep_import::{Model, ReadOptions};
use instep_math::Vec3;

use crate::support::{Folder, assert_near, limb, robot, tip_at};

pub(crate) fn sdf(version: &str, inside: &str) -> String {
    format!("<sdf version='{version}'>{inside}</sdf>")
}

pub(crate) fn joint(name: &str, kind: &str, [parent, child]: [&str; 2], rest: &str) -> String {
    format!(
        "<joint name='{name}' type='{kind}'><parent>{parent}</parent><child>{child}</child>{rest}</joint>"
    )
}

/// The links `a`, at the origin, and `b`, at `pose`.
fn pair(pose: &str, rest: &str) -> String {
    format!(
        "<model name='m'><link name='a'/><link name='b'><pose>{pose}</pose></link>{rest}</model>"
    )
}

#[track_caller]
fn assert_at(model: &Model, link: &str, values: &[(&str, f64)], expected: [f64; 3]) {
    let found = tip_at(model, link, values).position;
    assert!(found.abs_diff_eq(expected.into(), 1e-12), "{link} is at {found}, not {expected:?}");
}

#[test]
fn an_axis_is_in_the_frame_that_the_version_or_the_file_names() {
    // The child is turned a quarter about Z, so its X is the model's Y.
    let cases = [
        ("1.4", "<xyz>1 0 0</xyz>", [1.0, 0.0, 0.0]),
        ("1.6", "<xyz>1 0 0</xyz>", [0.0, 1.0, 0.0]),
        (
            "1.6",
            "<xyz>1 0 0</xyz><use_parent_model_frame>1</use_parent_model_frame>",
            [1.0, 0.0, 0.0],
        ),
        ("1.7", "<xyz expressed_in='__model__'>1 0 0</xyz>", [1.0, 0.0, 0.0]),
        ("1.7", "", [0.0, 0.0, 1.0]),
    ];
    for (version, axis, expected) in cases {
        let slide = joint("j", "prismatic", ["a", "b"], &format!("<axis>{axis}</axis>"));
        let model =
            Model::parse(&sdf(version, &pair(&format!("0 0 0 0 0 {FRAC_PI_2}"), &slide))).unwrap();
        assert_at(&model, "b", &[("j", 1.0)], expected);
    }
}

#[test]
fn poses_follow_frames_nested_models_and_placements() {
    let text = format!(
        "<model name='m'><pose>0 0 10 0 0 0</pose>
           <link name='a'/>
           <frame name='shelf' attached_to='a'><pose degrees='true'>1 0 0 0 0 90</pose></frame>
           <model name='hand' placement_frame='wrist'><pose relative_to='shelf'>2 0 0 0 0 0</pose>
             <link name='palm'><pose rotation_format='quat_xyzw'>0 0 5 0 0 0 1</pose></link>
             <frame name='wrist'><pose relative_to='palm'>-1 0 0 0 0 0</pose></frame>
           </model>{}
         </model>",
        joint("j", "continuous", ["shelf", "hand::wrist"], "")
    );
    let model = Model::parse(&sdf("1.9", &text)).unwrap();
    assert_at(&model, "hand::wrist", &[], [1.0, 2.0, 10.0]);
    assert_at(&model, "hand::palm", &[], [1.0, 3.0, 10.0]);
    assert_at(&model, "hand::palm", &[("j", FRAC_PI_2)], [0.0, 2.0, 10.0]);
}

#[test]
fn a_joint_written_backwards_keeps_the_meaning_of_its_value() {
    let joints =
        joint("anchor", "fixed", ["world", "a"], "") + &joint("j", "revolute", ["b", "a"], "");
    let model = Model::parse(&sdf("1.7", &pair("1 0 0 0 0 0", &joints))).unwrap();
    // `a` turns forward against `b`, so `b` turns back.
    assert_at(&model, "b", &[("j", FRAC_PI_2)], [0.0, -1.0, 0.0]);
}

#[test]
fn screws_and_universal_joints_have_two_axes() {
    let with = |kind, rest| {
        let text = pair(
            "0 0 1 0 0 0",
            &joint("j", kind, ["a", "b"], &format!("<pose>0 0 -1 0 0 0</pose>{rest}")),
        );
        Model::parse(&sdf("1.10", &text)).unwrap()
    };
    assert_at(
        &with("screw", "<screw_thread_pitch>0.5</screw_thread_pitch>"),
        "b",
        &[("j", TAU)],
        [0.0, 0.0, 1.5],
    );
    assert_at(
        &with("screw", "<thread_pitch>4</thread_pitch>"),
        "b",
        &[("j", 2.0)],
        [0.0, 0.0, 0.5],
    );
    let universal =
        with("universal", "<axis><xyz>0 0 1</xyz></axis><axis2><xyz>0 1 0</xyz></axis2>");
    assert_at(&universal, "b", &[("j:1", FRAC_PI_2), ("j:2", FRAC_PI_2)], [0.0, 1.0, 0.0]);
}

#[test]
fn a_world_includes_models_by_folder_and_robots_by_file() {
    let (own, models) = (Folder::new(), Folder::new());
    models.write(
        "crate/model.config",
        "<model><sdf version='1.10'>new.sdf</sdf><sdf version='1.6'>old.sdf</sdf></model>",
    );
    models.write(
        "crate/new.sdf",
        sdf("1.10", "<model name='crate'><pose>9 9 9 0 0 0</pose><link name='box'/></model>"),
    );
    own.write(
        "arm.urdf",
        robot(
            "",
            &[limb(["base", "lift"], "prismatic", "<origin xyz='0 0 1'/><limit upper='1'/>", "")],
        ),
    );
    let includes = "<include><uri>model://ground_plane</uri></include>
         <include><uri>model://sun</uri></include>
         <include><uri>https://models.invalid/owner/Lamp</uri></include>
         <include><uri>model://crate</uri><name>left</name><pose>1 0 0 0 0 0</pose></include>
         <include><uri>model://crate</uri><static>true</static></include>
         <include><uri>arm.urdf</uri><pose>0 5 0 0 0 0</pose></include>
         <plugin name='wind'/>";
    let path =
        own.write("yard.world", sdf("1.7", &format!("<world name='yard'>{includes}</world>")));
    assert!(
        Model::load(&path).unwrap_err().to_string().contains("put \"crate\" on the search path")
    );

    let mut options = ReadOptions::default();
    options.search_path.push(models.path().into());
    let model = Model::load_with(&path, &options).unwrap();
    assert_at(&model, "left::box", &[("left::box:z", 2.0)], [1.0, 0.0, 2.0]);
    assert_at(&model, "crate::box", &[], [9.0; 3]);
    assert_at(&model, "r::lift", &[("r::lift", 0.5)], [0.5, 5.0, 1.0]);
    assert!(model.link("ground_plane::link").is_ok() && model.joint("crate::box:z").is_err());
    assert!(
        matches!(model.warnings(), [lamp, wind] if lamp.contains("Lamp") && wind.contains("<plugin> \"wind\""))
    );
}

#[test]
fn a_root_without_mass_is_bolted_down_in_a_world() {
    for (mass, joints) in [(0, 0), (2, 6)] {
        let link = format!("<link name='a'><inertial><mass>{mass}</mass></inertial></link>");
        let model =
            Model::parse(&sdf("1.6", &format!("<world><model name='m'>{link}</model></world>")));
        assert_eq!(model.unwrap().joint_names().count(), joints);
    }
}

#[test]
fn an_inertial_defaults_to_one_or_comes_from_the_shapes() {
    let inertia = |link: &str| {
        let model = Model::parse(&sdf(
            "1.11",
            &format!("<model name='m'><link name='a'>{link}</link></model>"),
        ));
        let inertia = model.unwrap().links::<f64>()[0].inertia;
        let unit = 2.0_f64.powi(inertia.exponent);
        (inertia.mass * unit, inertia.tensor.diagonal() * unit)
    };
    assert_eq!(inertia(""), (1.0, Vec3::ONE));
    let ball = "<collision><density>300</density><geometry><sphere><radius>2</radius></sphere></geometry></collision>";
    let (mass, moments) = inertia(&format!("<inertial auto='true'/>{ball}"));
    assert_near(mass, 300.0 * TAU * 2.0 / 3.0 * 8.0, 1e-8);
    assert_near(moments.y, 0.4 * mass * 4.0, 1e-8);
    let steel = "<inertial auto='true'><density>7800</density></inertial><collision><geometry><box/></geometry></collision>";
    assert_near(inertia(steel).0, 7800.0, 1e-8);
}

#[test]
fn a_refusal_names_the_cause() {
    let frames = "<frame name='f'><pose relative_to='g'/></frame><frame name='g'><pose relative_to='f'/></frame>";
    let cases = [
        (pair("0 0 0", ""), "expected 6 numbers, not 3"),
        (pair("", &joint("j", "revolute", ["a", "z"], "")), "there is no link or frame \"z\""),
        (pair("", &joint("j", "hinge", ["a", "b"], "")), "joint \"m::j\": its type \"hinge\""),
        (pair("", &joint("j", "fixed", ["a", "a"], "")), "its parent and its child are one link"),
        (pair("", "<link name='a'/>"), "link \"a\": the name is used twice"),
        (pair("", "<static>maybe</static>"), "<static> must be true or false"),
        (pair("", frames), "the poses go round in a loop"),
        (
            "<model name='m'>".repeat(40) + &"</model>".repeat(40),
            "nested models than the limit of 32",
        ),
        (
            pair("", &(0..5000).map(|n| format!("<link name='{n}'/>")).collect::<String>()),
            "links than the limit of 4096",
        ),
        ("<light name='sun'/>".to_owned(), "the file has no <model>"),
    ];
    for (text, expected) in cases {
        let message = Model::parse(&sdf("1.7", &text)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn includes_are_limited_in_depth_number_and_size() {
    let folder = Folder::new();
    let including = |file: &str, count| {
        let includes = format!("<include><uri>{file}</uri></include>").repeat(count);
        sdf("1.7", &format!("<model name='m'>{includes}</model>"))
    };
    folder.write("leaf.sdf", sdf("1.7", "<model name='m'/>"));
    folder.write("heavy.sdf", sdf("1.7", "<model name='m'/>") + &" ".repeat(9 << 20));
    folder.write("branch.sdf", including("leaf.sdf", 40));
    for (text, expected) in [
        (including("main.sdf", 1), "includes nest deeper than the limit of 16"),
        (including("branch.sdf", 40), "more includes than the limit of 1024"),
        (including("heavy.sdf", 4), "the limit of 32 MiB in all"),
    ] {
        let message = Model::load(folder.write("main.sdf", text)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
