//! The data that `instep view` puts in a page. The tests in `viewer/` open pages in a browser.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{instep, json_lines};

const BALLS: &str = "
steps = 40

[[body]]
name = '</script>'
shape = { sphere = { radius = 0.5 } }

[[body]]
name = 'second'
shape = { sphere = { radius = 0.5 } }
position = [3, 0, 0]
";

/// The recording in the page that these arguments make, and the page's size.
pub(crate) fn recording(folder: &TempDir, words: &[&str]) -> (Value, usize) {
    json_lines(
        &instep(&["view", "--json", "--out", "page.html"])
            .args(words)
            .current_dir(folder)
            .output()
            .unwrap(),
    );
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    let (_, rest) = page.split_once(r#"id="recording">"#).unwrap();
    (serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap(), page.len())
}

pub(crate) fn folder(scenes: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    scenes.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn a_name_cannot_end_the_script_that_holds_it() {
    let (recording, _) = recording(&folder(&[("a.TOML", BALLS)]), &["a.TOML"]);
    assert_eq!(recording["visuals"][0]["name"], "</script>");
    assert_eq!(
        (recording["frames"].as_array().unwrap().len(), &recording["notes"]),
        (41, &json!([]))
    );
}

#[test]
fn two_replays_part_at_the_step_and_body_that_was_changed() {
    let late = |x: u8| {
        format!(
            "{BALLS}[[body]]\nshape = {{ sphere = {{ radius = 1 }} }}\nposition = [{x}, 0, 0]\nspawn_step = 17"
        )
    };
    let folder = folder(&[("a.toml", &late(8)), ("b.toml", &late(9))]);
    for (scene, replay) in [("a.toml", "a"), ("b.toml", "b")] {
        json_lines(
            &instep(&["record", scene, "--out", replay, "--json"])
                .current_dir(&folder)
                .output()
                .unwrap(),
        );
    }
    let parting = &recording(&folder, &["a", "b"]).0["parting"];
    assert_eq!((&parting["step"], &parting["bodies"]), (&json!(18), &json!([2])));
    assert_eq!(recording(&folder, &["a", "a.toml"]).0["parting"], Value::Null);
}

/// The parting of a scene and the same with more text.
fn parting(scene: &str, more: &str) -> Value {
    let folder = folder(&[("a.toml", scene), ("b.toml", &format!("{scene}{more}"))]);
    recording(&folder, &["a.toml", "b.toml"]).0["parting"].take()
}

/// A pea that lies against a boulder, in no gravity.
const TOUCHING: &str = "
steps = 10
world.gravity = [0, 0, 0]

[[body]]
name = 'pea'
shape = { sphere = { radius = 0.1 } }
position = [1.1, 0, 0]
restitution = 1

[[body]]
name = 'boulder'
shape = { sphere = { radius = 1 } }
";

#[test]
fn a_pushed_body_leads_the_parting_and_not_the_light_one_that_it_strikes() {
    let parting = parting(TOUCHING, "[[change]]\nstep = 3\nbody = 'boulder'\nvelocity = [5, 0, 0]");
    assert_eq!((&parting["bodies"], &parting["leaders"]), (&json!([0, 1]), &json!([1])));
    assert_eq!(parting["text"], "The runs part at step 4: boulder, and 1 more");
}

#[test]
fn a_body_that_was_set_up_differently_leads_however_little_it_is_moved() {
    let scene = format!("{TOUCHING}velocity = [5, 0, 0]\n");
    let damped = scene.replace("restitution = 1", "restitution = 0.5");
    let folder = folder(&[("a.toml", &scene), ("b.toml", &damped)]);
    let parting = &recording(&folder, &["a.toml", "b.toml"]).0["parting"];
    assert_eq!((&parting["bodies"], &parting["leaders"]), (&json!([0, 1]), &json!([0])));
}

#[test]
fn bodies_that_differ_alike_lead_together() {
    let parting = parting(BALLS, "[[change]]\nstep = 3\ngravity = [0, -1, 0]");
    assert_eq!(parting["leaders"], json!([0, 1]));
}

const HINGE: &str = "<robot name='hinge'><link name='a'/><link name='b'/>
<joint name='j' type='continuous'><parent link='a'/><child link='b'/></joint></robot>";

#[test]
fn steps_cuts_the_sweep_of_a_robot_short() {
    let folder = folder(&[("a.urdf", HINGE)]);
    let last_step = |words: &[&str]| {
        recording(&folder, words).0["frames"].as_array().unwrap().last().unwrap()["step"].clone()
    };
    assert_eq!(last_step(&["a.urdf", "--steps", "7"]), 7);
    assert_eq!(last_step(&["a.urdf", "--steps", "1000"]), last_step(&["a.urdf"]));
}

#[test]
fn one_of_anything_is_singular() {
    let scene = "[[body]]\nshape = { sphere = { radius = 1 } }";
    let post = "<robot name='post'><link name='a'/></robot>";
    let folder = folder(&[("a.toml", scene), ("a.urdf", HINGE), ("b.urdf", post)]);
    let summary = |file| recording(&folder, &[file, "--steps", "0"]).0["runs"][0].clone();
    assert_eq!(summary("a.toml"), "1 body · fixed · 60 steps a second");
    assert_eq!(summary("a.urdf"), "2 links · 1 joint");
    assert_eq!(summary("b.urdf"), "1 link · 0 joints");
    let output =
        instep(&["view", "b.urdf", "--out", "b.html"]).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("b.html: 1 frame,"));
}

#[test]
fn a_note_that_quotes_a_long_path_is_whole() {
    let path = format!("{}missing.stl", "deep/".repeat(80));
    let mesh = format!("<visual><geometry><mesh filename='{path}'/></geometry></visual>");
    let robot = format!("<robot name='r'><link name='a'>{mesh}</link></robot>");
    let (recording, _) = recording(&folder(&[("a.urdf", &robot)]), &["a.urdf"]);
    let note = recording["notes"][0].as_str().unwrap();
    assert!(note.contains("missing.stl") && !note.ends_with('…'), "{note}");
}

#[test]
fn a_large_scene_keeps_to_the_budget_and_says_what_it_lost() {
    let row = |z: u32| (0..150).map(|x| f64::from(x * z % 7) / 10.0).collect::<Vec<_>>();
    let heights: Vec<_> = (0..150).map(row).collect();
    let mut scene = format!(
        "steps = 3\n[[body]]\nkind = 'static'\nshape = {{ height_field = {{ heights = {heights:?}, spacing = [1, 1] }} }}\n"
    );
    let ball = |index: u32| {
        format!(
            "[[body]]\nshape = {{ sphere = {{ radius = 0.3 }} }}\nposition = [{}, 5, {}]\n",
            index % 50,
            index / 50
        )
    };
    scene.extend((0..2500).map(ball));
    let folder = folder(&[("a.toml", &scene)]);
    for words in [&["--budget", "1", "a.toml"][..], &["--budget", "1", "a.toml", "a.toml"]] {
        let (recording, size) = recording(&folder, words);
        let note = recording["notes"][0].as_str().unwrap();
        assert!(size <= 1_000_000, "{size} bytes");
        assert!(
            ["1 MB", "meshes are simplified", "bodies are left out"]
                .iter()
                .all(|part| note.contains(part)),
            "{note}"
        );
        assert_eq!(recording["frames"].as_array().unwrap().last().unwrap()["step"], 3);
    }
}
