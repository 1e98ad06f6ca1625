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
