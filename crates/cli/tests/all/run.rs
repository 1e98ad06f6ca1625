//! `instep run`, and through it the conventions that all commands share.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{instep, json_lines};

const PYRAMID: &str = "tests/scenes/pyramid.toml";

fn frames(options: &[&str]) -> Vec<Value> {
    json_lines(&instep(&["run", PYRAMID, "--json"]).args(options).output().unwrap())
}

#[test]
fn every_nth_step_and_the_last_are_printed_once() {
    let steps = |last| {
        let frames = frames(&["--every", "2", "--steps", last]);
        frames.iter().map(|frame| frame["step"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!([steps("0"), steps("4"), steps("5")], [vec![0], vec![2, 4], vec![2, 4, 5]]);
}

#[test]
fn any_number_of_threads_gives_one_hash_and_none_is_refused() {
    // Enough to be worth sharing.
    let ball = |place| {
        format!(
            "[[body]]\nshape = {{ sphere = {{ radius = 0.6 }} }}\nposition = [{}, 0, {}]\n",
            place % 30,
            place / 30
        )
    };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("balls.toml"), String::from_iter((0..600).map(ball)))
        .unwrap();
    let hash = |options| {
        crate::replays::run(folder.path(), &format!("run balls.toml --steps 4{options}")).1[0]["hash"].clone()
    };
    assert_eq!([" --threads 1", " --threads 2", " --threads 8"].map(hash), [""; 3].map(hash));
    for threads in ["0", "257"] {
        let output = instep(&["run", PYRAMID, "--threads", threads]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains("1..=256"));
    }
}

#[test]
fn each_scalar_keeps_the_pyramid_up_under_a_hash_of_its_own() {
    let [fixed, single, double, _] = ["fixed", "f32", "f64", "fast-f32"].map(|scalar| {
        let frame = frames(&["--steps", "30", "--scalar", scalar]).remove(0);
        let (ground, top) = (&frame["bodies"][0], &frame["bodies"][55]);
        assert_eq!((&ground["position"], &top["name"]), (&json!([0.0, -1.0, 0.0]), &json!("top")));
        assert!((top["position"][1].as_f64().unwrap() - 9.5).abs() < 0.01);
        frame["hash"].as_str().unwrap().to_owned()
    });
    assert!(fixed != single && single != double && fixed.len() == 16);

    let for_people = instep(&["run", PYRAMID, "--steps", "30"]).output().unwrap().stdout;
    assert!(String::from_utf8(for_people).unwrap().ends_with(&format!("step 30  hash {fixed}\n")));
}

#[test]
fn bad_input_is_named_on_standard_error_with_status_2() {
    let cases: [(&[&str], &str); 4] = [
        (&["gone.toml"], "gone.toml: cannot read the file"),
        (&["Cargo.toml"], "Cargo.toml: line "),
        (&[PYRAMID, "--every", "0"], "invalid value '0' for '--every"),
        (&[PYRAMID, "--scalar", "f16"], "fixed, f32, f64, fast-f32"),
    ];
    for (arguments, expected) in cases {
        let output = instep(&["run", "--json"]).args(arguments).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}

#[test]
fn a_crowd_at_one_point_takes_its_step_or_names_the_limit_of_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let step = |count| {
        let scene = "[[body]]\nshape = { sphere = { radius = 0.5 } }\n".repeat(count);
        std::fs::write(folder.path().join("crowd.toml"), scene).unwrap();
        let mut command = instep(&["run", "crowd.toml", "--steps", "1", "--json"]);
        command.current_dir(&folder).output().unwrap()
    };
    let frame = json_lines(&step(1000)).remove(0);
    assert_eq!((&frame["step"], frame["bodies"].as_array().unwrap().len()), (&json!(1), 1000));

    let refused = step(5000);
    assert_eq!(refused.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&refused.stderr)
            .contains("step 1: a scene's limit is 8388608 pairs")
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = instep(&["run", PYRAMID, "--json", "--every", "1", "--steps", "1000000"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

/// Runs a scene in a folder of its own, beside a robot `stick.urdf` that has no masses.
fn run_text(scene: &str, options: &[&str]) -> std::process::Output {
    let folder = tempfile::tempdir().unwrap();
    let stick = r#"<robot><link name="a"/><link name="b"/>
        <joint name="j" type="continuous"><parent link="a"/><child link="b"/></joint></robot>"#;
    std::fs::write(folder.path().join("stick.urdf"), stick).unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    instep(&["run", "scene.toml"]).args(options).current_dir(&folder).output().unwrap()
}

#[test]
fn joints_and_contacts_report_the_loads_that_they_bear() {
    let scene = "steps = 60
        world = { gravity = [0, -10, 0], sleep = false }
        body = [
            { name = 'floor', kind = 'static', shape = { plane = { normal = [0, 1, 0], offset = 0 } } },
            { shape = { sphere = { radius = 0.5 } }, mass = 3, position = [9, 0.5, 0] },
            { name = 'load', shape = { sphere = { radius = 0.5 } }, mass = 2, position = [1, 2, 0] },
        ]
        [[joint]]
        name = 'hoist'
        kind = 'slider'
        bodies = ['floor', 'load']
        anchor = [0, 2, 0]
        motor = { velocity = 0.5 }";
    for scalar in ["fixed", "f32"] {
        let frame =
            json_lines(&run_text(scene, &["--json", "--contacts", "--scalar", scalar])).remove(0);
        let (joint, contact) = (&frame["joints"][0], &frame["contacts"][0]);
        assert_eq!((&joint["name"], &contact["bodies"]), (&json!("hoist"), &json!([0, 1])));
        assert_eq!(contact["names"], json!(["floor", null]));
        assert_eq!(
            (&frame["bodies"][1]["substeps"], &frame["bodies"][1]["softened"]),
            (&json!(4), &json!(false))
        );
        let readings = [
            (&joint["position"], 0.5),
            (&joint["speed"], 0.5),
            (&joint["effort"], 20.0),
            (&joint["force"][1], 20.0),
            (&joint["torque"][2], 20.0),
            (&contact["points"][0][0], 9.0),
            (&contact["normal"][1], 1.0),
            (&contact["normal_force"], 30.0),
        ];
        for (reading, expected) in readings {
            assert!(
                (reading.as_f64().unwrap() / expected - 1.0).abs() < 0.01,
                "{reading} in {frame}"
            );
        }
    }
    assert!(json_lines(&run_text(scene, &["--json"]))[0].get("contacts").is_none());
    let for_people = String::from_utf8(run_text(scene, &["--contacts"]).stdout).unwrap();
    assert!(for_people.contains("N between \"floor\" and body 1"), "{for_people}");
    assert!(!for_people.contains("ceiling"), "{for_people}");
}

#[test]
fn an_island_at_its_ceiling_is_reported() {
    // A tonne swings from a link of a gram.
    let scene = "steps = 60
        world = { max_substeps = 4 }
        body = [
            { name = 'hook', kind = 'static', shape = { sphere = { radius = 0.01 } } },
            { name = 'link', shape = { sphere = { radius = 0.01 } }, mass = 0.001, position = [0, -0.05, 0] },
            { name = 'load', shape = { sphere = { radius = 0.1 } }, mass = 1000, position = [0, -0.3, 0], velocity = [20, 0, 0] },
        ]
        joint = [
            { kind = 'ball', bodies = ['hook', 'link'], anchor = [0, 0, 0] },
            { kind = 'ball', bodies = ['link', 'load'], anchor = [0, -0.1, 0] },
        ]";
    let for_people = String::from_utf8(run_text(scene, &[]).stdout).unwrap();
    assert!(
        for_people.contains("at its ceiling") && for_people.contains("with \"link\""),
        "{for_people}"
    );
    let frames = json_lines(&run_text(scene, &["--json", "--every", "1"]));
    assert!(frames.iter().any(|frame| frame["bodies"][2]["softened"] == json!(true)));
}

#[test]
fn a_mass_that_is_made_up_is_a_warning() {
    let output = run_text("robot = [{ name = 'r', urdf = 'stick.urdf' }]", &["--json"]);
    let expected =
        "warning: robot \"r\": link \"b\" has no mass and no shape, so it weighs 0.1 g\n";
    assert_eq!(
        (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
        (Some(0), expected)
    );
}
