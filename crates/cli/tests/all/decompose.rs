//! `instep decompose`, and the scene shape that does the same.

use std::f64::consts::TAU;
use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::view::recording;
use crate::{instep, json_lines};

const SIDES: usize = 12;
/// Radii and heights: the cup is 1 m high and wide, with a wall and a floor of 0.1 m.
const PROFILE: [[f64; 2]; 6] =
    [[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.4, 1.0], [0.4, 0.1], [0.0, 0.1]];
/// A regular polygon of twelve sides has an area of three times its radius squared.
pub(crate) const VOLUME: f64 = 3.0 * (0.5 * 0.5 * 1.0 - 0.4 * 0.4 * 0.9);

/// The cup slides along as the ball falls in, so its wall must hold the ball as well as its floor.
const SCENE: &str = "
[[body]]
kind = 'static'
shape = { plane = { normal = [0, 1, 0] } }
friction = 0

[[body]]
shape = { decomposed = { path = 'cup.obj', concavity = 0.1 } }
velocity = [1, 0, 0]
density = 800
friction = 0

[[body]]
shape = { sphere = { radius = 0.15 } }
position = [0.55, 2.5, 0.05]
";

pub(crate) fn folder() -> TempDir {
    let mut mesh = String::new();
    for side in 0..SIDES {
        let (sin, cos) = (TAU * side as f64 / SIDES as f64).sin_cos();
        mesh.extend(PROFILE.map(|[radius, height]| {
            format!("v {:.6} {height} {:.6}\n", radius * cos, radius * sin)
        }));
    }
    for (side, ring) in (0..SIDES).flat_map(|side| (1..PROFILE.len()).map(move |ring| (side, ring)))
    {
        let [here, next] = [side, (side + 1) % SIDES].map(|side| side * PROFILE.len() + ring);
        let [above, across] = [here + 1, next + 1];
        mesh += &format!("f {here} {above} {across}\nf {here} {across} {next}\n");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cup.obj"), mesh).unwrap();
    fs::write(folder.path().join("cup.toml"), SCENE).unwrap();
    folder
}

fn answers(folder: &TempDir, words: &[&str]) -> Vec<Value> {
    json_lines(&instep(words).arg("--json").current_dir(folder).output().unwrap())
}

#[test]
fn the_pieces_are_objects_wound_outward_with_the_volume_reported() {
    let folder = folder();
    let report =
        &answers(&folder, &["decompose", "cup.obj", "--out", "pieces.obj", "--rust", "cup"])[0];
    let path = folder.path().join("pieces.obj");
    assert_eq!(report["pieces"], fs::read_to_string(&path).unwrap().matches("o piece_").count());
    assert!(report["rust"].as_str().unwrap().contains("pub static CUP: Shape<'static, Fixed>"));

    let pieces = instep_import::MeshData::load(&path).unwrap();
    let points = pieces.points::<f64>().unwrap();
    let faces =
        pieces.triangles.iter().map(|triangle| triangle.map(|corner| points[corner as usize]));
    let ratio = faces.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0 / VOLUME;
    assert!((0.99..1.035).contains(&ratio), "{ratio}");
    assert!((report["volume_ratio"].as_f64().unwrap() - ratio).abs() < 1e-3);
}

#[test]
fn an_empty_or_flat_mesh_is_named_and_nothing_is_written() {
    let folder = folder();
    for (faces, fault) in [("", "is empty"), ("f 1 2 3", "is flat")] {
        fs::write(folder.path().join("bad.obj"), format!("v 0 0 0\nv 1 0 0\nv 0 1 1\n{faces}"))
            .unwrap();
        let output = instep(&["decompose", "bad.obj", "--out", "pieces.obj"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("bad.obj") && message.contains(fault), "{message}");
        assert_eq!(
            (output.status.code(), folder.path().join("pieces.obj").exists()),
            (Some(2), false)
        );
    }
}

#[test]
fn a_ball_dropped_into_a_decomposed_dynamic_cup_stays_inside() {
    let folder = folder();
    for scalar in ["fixed", "f32"] {
        let states = answers(
            &folder,
            &["run", "cup.toml", "--steps", "360", "--every", "20", "--scalar", scalar],
        );
        let place = |state: &Value, body: usize, axis: usize| {
            state["bodies"][body]["position"][axis].as_f64().unwrap()
        };
        for state in &states[3..] {
            let [x, y, z] = [0, 1, 2].map(|axis| place(state, 2, axis) - place(state, 1, axis));
            assert!(
                x.hypot(z) < 0.26 && (0.24..0.5).contains(&y),
                "the ball is at {x}, {y}, {z} in {state}"
            );
        }
        assert!(place(&states[17], 1, 0) > 5.0, "the cup should have slid on");
    }
}

#[test]
fn a_decomposed_body_has_the_mass_of_the_solid_and_not_of_its_hulls() {
    let (recording, _) = recording(&folder(), &["cup.toml", "--steps", "0"]);
    let mass = recording["visuals"][1]["mass"].as_f64().unwrap();
    assert!((mass / (800.0 * VOLUME) - 1.0).abs() < 1e-3, "{mass} kg");
}
