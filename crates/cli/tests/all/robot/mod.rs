//! `instep robot`.

#[allow(unreachable_pub)]
mod awkward;

use instep_import::Urdf;
use instep_math::Fixed;
use serde_json::{Value, json};

use crate::{instep, json_lines, replies};

const ARM: &str = "robots/arm.urdf";
const AWKWARD: &str = "crates/cli/tests/all/robot/awkward.urdf";

fn batch(urdf: &str, requests: &[Value]) -> Vec<Value> {
    let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
    replies(&["robot", "batch", urdf], lines)
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 2e-5, "{found} is not {expected}");
}

#[test]
fn fk_undoes_ik() {
    let solve =
        ["robot", "ik", ARM, "--json", "--position", "-0.4,0.2,0.15", "--direction", "0,0,-2"];
    let solution = json_lines(&instep(&solve).output().unwrap()).remove(0);
    let pairs: Vec<_> =
        solution["q"].as_object().unwrap().iter().map(|(name, q)| format!("{name}={q}")).collect();
    let pose = json_lines(
        &instep(&["robot", "fk", ARM, "--json", "-q", &pairs.join(",")]).output().unwrap(),
    );
    [-0.4, 0.2, 0.15]
        .into_iter()
        .enumerate()
        .for_each(|(axis, at)| assert_near(&pose[0]["position"][axis], at));
    // A half turn about a level axis points Z down.
    [2, 3].into_iter().for_each(|part| assert_near(&pose[0]["rotation"][part], 0.0));
}

#[test]
fn the_exit_status_tells_no_from_bad_input() {
    let cases: [(&[&str], _, _); 4] = [
        (&["ik", ARM, "--position", "5,0,0"], 1, "cannot reach"),
        (&["fk", ARM, "--tip", "paw"], 2, r#"the links are "base", "turret""#),
        (&["fk", ARM, "-q", "-1,2"], 2, "expected 6 joint values"),
        (&["fk", "robots/quadruped.urdf"], 2, "choose a link with --tip"),
    ];
    for (arguments, status, words) in cases {
        let output = instep(&["robot"]).args(arguments).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && said.contains(words), "{said}");
    }
}

#[test]
fn batch_answers_in_order_and_goes_on_after_an_error() {
    let replies = batch(
        ARM,
        &[
            json!({"id": "a", "op": "forward", "q": {"knee": 1}}),
            json!({"op": "forward"}),
            json!({"op": "torques", "q": {"bend": 1}}),
        ],
    );
    assert!(replies[0]["id"] == "a" && replies[0]["error"].as_str().unwrap().contains("knee"));
    assert_near(&replies[1]["position"][2], 0.83);
    assert_near(&replies[1]["jacobian"]["elbow"][0], 0.37);
    assert_near(&replies[2]["tau"]["bend"], -9.81 * (0.2 * 0.025 + 0.15 * 0.075) * 1.0_f64.sin());
}

#[test]
fn a_count_may_have_a_decimal_point() {
    let ask =
        |count: Value| json!({"op": "inverse", "position": [5, 0, 0], "max_iterations": count});
    let replies =
        batch(ARM, &[json!(12), json!(12.0), json!(12.5), json!(-1), json!(2e6)].map(ask));
    assert_eq!((&replies[0]["iterations"], &replies[0]), (&json!(12), &replies[1]));
    for refused in &replies[2..] {
        assert!(refused["error"].as_str().unwrap().contains("a whole number from 0 to 1000000"));
    }
}

#[test]
fn an_effort_on_a_mimic_joint_reaches_its_leader() {
    let replies = batch(AWKWARD, &[json!({"op": "accelerations", "tau": {"0": 0.002}})]);
    let expected = -7.0 - 9.81 * 3.0 / 14.0_f64.sqrt();
    assert_near(&replies[0]["a"]["a\"b"], expected);
    assert_near(&replies[0]["a"]["0"], -7.0 * expected);
}

/// This also shows that baked code compiles, whatever the names.
#[test]
fn baked_constants_are_the_file_bit_for_bit() {
    let urdf = Urdf::load("tests/all/robot/awkward.urdf").unwrap();
    assert_eq!(urdf.links::<Fixed>(), awkward::LINKS);
    assert!(urdf.link_names().eq(awkward::LINK_NAMES));
    let loaded = urdf
        .shapes::<Fixed>(64)
        .map(Result::unwrap)
        .map(|on| (on.link, on.pose, on.geometry.fingerprint()));
    assert!(loaded.eq(awkward::SHAPES.map(|(link, pose, shape)| (
        link,
        pose,
        shape.fingerprint()
    ))));
}

#[test]
fn bake_refuses_what_its_language_lacks() {
    for (arguments, cause) in [
        (["--language=c", "--scalar=f32"], "only in fixed"),
        (["--language=c", "--shapes"], "no collision shapes"),
        (["--language=c", "--prefix=a */"], "expected a letter"),
        (["--language=rust", "--prefix=ARM"], "needs --language c"),
    ] {
        let output = instep(&["robot", "bake", ARM]).args(arguments).output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments:?}");
    }
}

#[test]
fn the_baked_files_in_the_repository_are_fresh() {
    let files: [(&[&str], _); 7] = [
        (&[AWKWARD, "--shapes"], "tests/all/robot/awkward.rs"),
        (&[ARM], "../firmware/src/arm/fixed.rs"),
        (&[ARM, "--scalar=f32"], "../firmware/src/arm/single.rs"),
        (&[ARM, "--scalar=f64"], "../firmware/src/arm/double.rs"),
        (&[ARM, "--scalar=fast-f32"], "../firmware/src/arm/fast.rs"),
        (&[ARM, "--language=c", "--prefix=ARM"], "../../examples/c-firmware/arm.h"),
        (
            &["crates/c/tests/programs/gripper.urdf", "--language=C"],
            "../c/tests/programs/gripper.h",
        ),
    ];
    for (arguments, path) in files {
        let printed = instep(&["robot", "bake"]).args(arguments).output().unwrap().stdout;
        let (printed, saved) =
            (String::from_utf8(printed).unwrap(), std::fs::read_to_string(path).unwrap());
        assert!(printed.lines().eq(saved.lines()), "bake {arguments:?} into {path} again");
    }
}
