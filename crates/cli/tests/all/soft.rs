//! Soft bodies in reports, replays and pages.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::instep;
use crate::replays::run;
use crate::view::{folder, recording};

/// A sheet that hangs from two corners, until a third is snatched away in step 11.
const SCENE: &str = "
steps = 20

[[body]]
name = 'ball'
shape = { sphere = { radius = 0.5 } }
position = [9, 0, 0]

[[soft]]
name = 'sheet'
shape = { sheet = { corner = [0, 0, 0], sides = [[1, 0, 0], [0, -1, 0]], cells = [3, 3] } }
mass = 1
stretch_stiffness = 1000
tear_strain = 0.5
pinned = [0, 12]

[[change]]
step = 10
body = 'sheet'
particle = { index = 15, position = [2, -2, 0], velocity = [20, -20, 0] }
";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn bytes(words: &Value) -> Vec<u8> {
    STANDARD.decode(words.as_str().unwrap()).unwrap()
}

fn indices(words: &Value) -> Vec<u32> {
    bytes(words).as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

fn for_people(scene: &str) -> String {
    let folder = folder(&[("a.toml", scene)]);
    let output = instep(&["run", "a.toml"]).current_dir(&folder).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_report_lists_soft_bodies_apart_with_their_points_and_tears() {
    let folder = folder(&[("a.toml", SCENE), ("b.toml", SCENE.split("[[soft]]").next().unwrap())]);
    let (_, frames) = run(folder.path(), "run a.toml --every 10");
    let [whole, torn] = [0, 1].map(|frame| &frames[frame]["soft"][0]);
    assert_eq!((list(&frames[0]["bodies"]).len(), &whole["name"]), (1, &json!("sheet")));
    assert_eq!((list(&whole["points"]).len(), &whole["pinned"]), (16, &json!([0, 12])));
    assert!((whole["points"][12][0].as_f64().unwrap() - 1.0).abs() < 1e-6);
    assert_eq!((&whole["tears"], &torn["tears"][0]["step"]), (&json!([]), &json!(11)));
    let lost: u64 = list(&torn["tears"]).iter().map(|tear| tear["count"].as_u64().unwrap()).sum();
    assert_eq!(lost as usize, list(&torn["torn"]).len());
    assert!(run(folder.path(), "run b.toml").1[0].get("soft").is_none());

    let text = for_people(SCENE);
    assert!(text.contains("bodies: 1, 1 awake\nsoft bodies: 1, 1 awake\n"), "{text}");
    assert!(text.contains("\"sheet\" tore in step 11") && !text.contains("ceiling"), "{text}");
}

#[test]
fn a_body_that_is_softer_than_it_says_is_named() {
    let scene = SCENE.replace("stretch_stiffness = 1000", "stretch_stiffness = 1e8");
    let (_, frames) = run(folder(&[("a.toml", &scene)]).path(), "run a.toml --steps 5");
    let sheet = &frames[0]["soft"][0];
    assert_eq!((&sheet["softened"], &sheet["softened_steps"]), (&json!(true), &json!(5)));
    assert!(for_people(&scene).contains("\"sheet\" was at its ceiling of substeps"));
}

#[test]
fn replays_verify_and_part_at_the_soft_body() {
    let folder = folder(&[("a.toml", SCENE), ("b.toml", &SCENE.replace("[20, -20", "[21, -20"))]);
    for command in ["record a.toml --out a", "record b.toml --out b", "verify a b"] {
        assert_eq!(run(folder.path(), command).0, 0, "{command}");
    }
    let (status, lines) = run(folder.path(), "diff a b");
    assert_eq!((status, &lines[0]["step"], &lines[0]["cause"]), (1, &json!(11), &json!("inputs")));
    let objects: Vec<_> =
        list(&lines[0]["fields"]).iter().map(|field| field["object"].as_str().unwrap()).collect();
    assert!(objects[0].ends_with("soft body 1"), "{objects:?}");
    assert!(objects.contains(&"particle 15 of soft body 1"), "{objects:?}");

    let parting = &recording(&folder, &["a", "b"]).0["parting"];
    assert_eq!((&parting["step"], &parting["bodies"]), (&json!(11), &json!([1])));
}

#[test]
fn a_page_has_the_mesh_once_and_then_only_particles_and_lost_facets() {
    let folder = folder(&[("a.toml", SCENE)]);
    let (page, _) = recording(&folder, &["a.toml"]);
    let report = run(folder.path(), "run a.toml").1.remove(0);
    let (mesh, last) = (&page["visuals"][1]["soft"], &page["frames"][20]["samples"][0]["soft"][0]);
    let facets = indices(&mesh["facets"]);
    assert_eq!((list(&page["visuals"]).len(), facets.len()), (2, 18 * 3));

    let gone = indices(&last["gone"]);
    assert!(!gone.is_empty() && json!(gone) == report["soft"][0]["torn"]);
    let (counts, unit) = (bytes(&last["points"]), last["unit"].as_f64().unwrap());
    let exact: Vec<_> = list(&report["soft"][0]["points"]).iter().flat_map(list).collect();
    assert_eq!(counts.len(), 2 * exact.len());
    let whole = facets.chunks(3).zip(0..).filter(|(_, place)| !gone.contains(place));
    let drawn = whole.flat_map(|(corners, _)| corners).map(|&particle| 3 * particle as usize);
    for place in drawn.flat_map(|first| first..first + 3) {
        let corner = last["corner"][place % 3].as_f64().unwrap();
        let shown = corner + unit * f64::from(u16::from_le_bytes(counts.as_chunks().0[place]));
        assert!((shown - exact[place].as_f64().unwrap()).abs() <= unit);
    }
}

#[test]
fn a_soft_body_too_large_for_the_budget_is_left_out_with_a_note() {
    let scene = SCENE.replace("cells = [3, 3]", "cells = [120, 120]");
    let folder = folder(&[("a.toml", &scene)]);
    let (page, size) = recording(&folder, &["a.toml", "--steps", "0", "--budget", "1"]);
    assert!(size <= 1_000_000 && list(&page["visuals"]).len() == 1);
    assert!(page["notes"][0].as_str().unwrap().contains("bodies are left out"));
}
