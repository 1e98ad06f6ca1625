//! Laws over random robots: each format gives the same one, and so does the scene that it converts to.

use instep_import::export::to_scene;
use instep_import::{Model, ReadOptions, Scene};
use instep_math::{Fixed, Pose, Quat, Vec3};
use proptest::prelude::*;

use crate::mjcf::mjcf;
use crate::sdf::{joint, sdf};
use crate::support::{Folder, Run, block, config, limb, robot, tip_at};

/// A link, which is a cube of 0.1 m and 1 kg, on a joint through `anchor`.
#[derive(Clone, Debug)]
struct Limb {
    /// Any number, which picks the base or an earlier limb.
    parent: usize,
    position: [f64; 3],
    roll_pitch_yaw: [f64; 3],
    anchor: [f64; 3],
    axis: [f64; 3],
    slides: bool,
    value: f64,
}

fn limbs() -> impl Strategy<Value = Vec<Limb>> {
    let vector = |size: f64| prop::array::uniform3(-size..size);
    let axis =
        vector(1.0).prop_filter("an axis has a length", |axis| Vec3::from(*axis).length() > 0.1);
    let parts =
        (0..100_usize, vector(0.5), vector(3.0), vector(0.3), axis, any::<bool>(), 0.2..0.9);
    let limb = parts.prop_map(|(parent, position, roll_pitch_yaw, anchor, axis, slides, value)| {
        Limb { parent, position, roll_pitch_yaw, anchor, axis, slides, value }
    });
    prop::collection::vec(limb, 1..6)
}

fn words(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
}

/// The names of a limb's parent and of itself.
fn names(limbs: &[Limb], index: usize) -> [String; 2] {
    let name = |number: usize| if number == 0 { "base".to_owned() } else { format!("l{number}") };
    [name(limbs[index].parent % (index + 1)), name(index + 1)]
}

/// Each limb's pose with its joint at a share of its value, from the definition of a joint.
fn poses(limbs: &[Limb], share: f64) -> Vec<Pose<f64>> {
    let mut poses = vec![Pose::IDENTITY];
    for (index, limb) in limbs.iter().enumerate() {
        let ([roll, pitch, yaw], anchor) = (limb.roll_pitch_yaw, Vec3::from(limb.anchor));
        let rotation =
            Quat::from_rotation_z(yaw) * Quat::from_rotation_y(pitch) * Quat::from_rotation_x(roll);
        let along = Vec3::from(limb.axis).normalize() * (limb.value * share);
        let turn = Quat::from_scaled_axis(along);
        let motion = if limb.slides {
            Pose::from_position(along)
        } else {
            Pose::new(anchor - turn * anchor, turn)
        };
        poses.push(
            poses[limb.parent % (index + 1)] * Pose::new(limb.position.into(), rotation) * motion,
        );
    }
    poses.split_off(1)
}

/// The same robot in each format. Every joint's range starts at its value, so that it starts there.
fn texts(limbs: &[Limb]) -> [String; 3] {
    let (mut urdf, mut flat, mut nested) =
        (Vec::new(), String::new(), "<body name='base'><!--base--></body>".to_owned());
    let mut motors = String::new();
    for (index, (own, rest)) in limbs.iter().zip(poses(limbs, 0.0)).enumerate() {
        let ([parent, name], lower) = (names(limbs, index), own.value);
        let [position, angles, anchor, axis] =
            [own.position, own.roll_pitch_yaw, own.anchor, own.axis].map(|each| words(&each));
        let (kind, back) = (
            if own.slides { "prismatic" } else { "revolute" },
            words(&own.anchor.map(|part| -part)),
        );
        let (place, pivot) = (format!("{name}-place"), format!("{name}-joint"));
        urdf.extend([
            limb(
                [&parent, &place],
                "fixed",
                &format!("<origin xyz='{position}' rpy='{angles}'/>"),
                "",
            ),
            limb(
                [&place, &pivot],
                kind,
                &format!(
                    "<origin xyz='{anchor}'/><axis xyz='{axis}'/><limit lower='{lower}' upper='2'/>"
                ),
                "",
            ),
            limb(
                [&pivot, &name],
                "fixed",
                &format!("<origin xyz='{back}'/>"),
                &block(1.0, [0.1; 3], ""),
            ),
        ]);

        let pose = words(&[&rest.position.to_array()[..], &rest.rotation.to_array()].concat());
        let axis_tag = format!(
            "<pose>{anchor} 0 0 0</pose><axis><xyz>{axis}</xyz><limit><lower>{lower}</lower><upper>2</upper></limit></axis>"
        );
        flat += &format!(
            "<link name='{name}'><pose rotation_format='quat_xyzw'>{pose}</pose><inertial auto='true'/>
               <collision><geometry><box><size>0.1 0.1 0.1</size></box></geometry></collision></link>{}",
            joint(&pivot, kind, [&parent, &name], &axis_tag)
        );

        let kind = if own.slides { "slide" } else { "hinge" };
        let body = format!(
            "<body name='{name}' pos='{position}' euler='{angles}'><geom type='box' size='0.05 0.05 0.05'/>
               <joint name='{pivot}' type='{kind}' pos='{anchor}' axis='{axis}' range='{lower} 2'/><!--{name}--></body><!--{parent}-->"
        );
        nested = nested.replace(&format!("<!--{parent}-->"), &body);
        motors += &format!("<motor joint='{pivot}'/>");
    }
    [
        robot("", &urdf),
        sdf("1.11", &format!("<model name='m'><link name='base'/>{flat}</model>")),
        mjcf(
            &nested,
            &format!("<compiler angle='radian' eulerseq='XYZ'/><actuator>{motors}</actuator>"),
        ),
    ]
}

const SCENE: &str = "[world]\ngravity = [0, 0, -9.81]\nROBOT\nself_collision = false\n";

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn every_format_gives_the_poses_of_the_definition(limbs in limbs()) {
        let joints: Vec<_> = (1..=limbs.len()).map(|number| format!("l{number}-joint")).collect();
        let values: Vec<_> = joints.iter().zip(&limbs).map(|(name, limb)| (name.as_str(), limb.value)).collect();
        for text in texts(&limbs) {
            let model = Model::parse(&text).unwrap();
            for (index, expected) in poses(&limbs, 1.0).into_iter().enumerate() {
                let found = tip_at(&model, &format!("l{}", index + 1), &values);
                prop_assert!(found.position.abs_diff_eq(expected.position, 1e-12), "{text}");
                prop_assert!(found.rotation.angle_between(expected.rotation) < 1e-12, "{text}");
            }
        }
    }

    /// A world's joints are solved to well within a tenth of a millimetre.
    #[test]
    fn every_format_and_its_converted_scene_fall_alike(limbs in limbs()) {
        let folder = Folder::new();
        let mut paths = Vec::new();
        for text in texts(&limbs) {
            let direct = folder.scene(&text, &format!("{SCENE}all_joints.passive = true")).unwrap();
            let written = to_scene(&folder.path().join("r.urdf"), &ReadOptions::default(), true, folder.path()).unwrap().text;
            // The same without its motors, or any contact.
            let lines = written.lines().filter(|line| !line.starts_with("motor"));
            let limp = lines.collect::<Vec<_>>().join("\n").replace("[[body.collider]]", "[[body.collider]]\nmask = []");
            let converted = Scene::parse(&limp, "converted.toml".as_ref()).unwrap();
            for (scene, prefix) in [(direct, "r/"), (converted, "")] {
                let mut run = Run::<Fixed>::new(&scene);
                run.steps(12);
                paths.push((1..=limbs.len()).map(|number| run.position(&format!("{prefix}l{number}-joint"))).collect::<Vec<_>>());
            }
        }
        for path in &paths {
            prop_assert!(path.iter().zip(&paths[0]).all(|(own, first)| (own - first).abs() < 1e-4), "{paths:?}");
        }
    }

    /// Whatever is cut out of a file or repeated in it, it is read or refused.
    #[test]
    fn no_edit_of_a_file_panics(limbs in limbs(), edits in prop::collection::vec((any::<prop::sample::Index>(), 0..8_usize), 20)) {
        for text in texts(&limbs) {
            for (place, edit) in &edits {
                let mut parts: Vec<_> = text.split_inclusive([' ', '\'', '>']).collect();
                let at = place.index(parts.len());
                parts[at] = ["", "1e308 ", "-inf'", "0 ", "base'", "l1'", "</body>", parts[at / 2]][*edit];
                let outcome = Model::parse(&parts.concat()).map(|model| model.spawn_warnings(false));
                prop_assert!(outcome.is_ok() || outcome.is_err_and(|error| !error.to_string().is_empty()));
            }
        }
    }
}

#[test]
fn a_world_too_large_for_kinematics_converts_whole() {
    let folder = Folder::new();
    let name = |index| format!("\"crate\\ {index}\n]]");
    let crates = (0..200).map(|index| {
        format!(
            "<body name='{}' pos='{} 0 1'><freejoint/><geom size='0.1'/></body>",
            name(index),
            10 * index
        )
    });
    let path =
        folder.write("yard.xml", mjcf(&crates.collect::<String>(), "<option gravity='0 0 -2'/>"));
    let converted = to_scene(&path, &ReadOptions::default(), true, folder.path()).unwrap();
    let scene = Scene::parse(&converted.text, &path).unwrap();
    let place = Run::<Fixed>::new(&scene).steps(60).place(&name(199));
    assert!(place.abs_diff_eq(Vec3::new(1990.0, 0.0, 0.0), 0.01), "{place}");
}

#[test]
fn each_kind_of_mimic_converts_to_a_coupling() {
    let folder = Folder::new();
    for (leader, follower, multiplier) in [
        ("revolute", "prismatic", 0.5),
        ("prismatic", "revolute", -2.0),
        ("revolute", "revolute", 3.0),
        ("prismatic", "revolute", 0.0),
    ] {
        let mass = block(1.0, [0.1; 3], "");
        let follows = format!(
            "<limit lower='-9' upper='9'/><mimic joint='a' multiplier='{multiplier}' offset='0.25'/>"
        );
        let limbs = [
            limb(["base", "a"], leader, "<limit lower='0.1' upper='1'/>", &mass),
            limb(["base", "b"], follower, &follows, &mass),
        ];
        let path = folder.write("r.urdf", robot("", &limbs));
        let text = to_scene(&path, &ReadOptions::default(), true, folder.path()).unwrap().text;
        let moved = format!(
            "{text}[[change]]\nstep = 0\njoint = 'a'\nmotor = {{ position = 0.5, max_speed = 2 }}"
        );
        let scene = Scene::parse(&moved, &path).unwrap();
        let found = Run::<Fixed>::new(&scene).steps(30).position("b");
        assert!((found - (0.5 * multiplier + 0.25)).abs() < 1e-3, "{found} for {multiplier}");
    }
}
