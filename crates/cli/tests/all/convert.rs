//! `instep convert`, and the other commands on what it reads and writes.

use std::fs;
use std::path::Path;
use std::process::Output;

use crate::decompose::{VOLUME, folder};
use crate::{instep, json_lines};

fn run_in(folder: &Path, line: &str, more: &[&str]) -> Output {
    let arguments: Vec<_> = line.split(' ').chain(more.iter().copied()).collect();
    instep(&arguments).current_dir(folder).output().unwrap()
}

#[test]
fn a_cup_keeps_its_mass_its_name_and_its_hollow_through_each_format() {
    let (folder, name) = (folder(), "<cup> \"&amp;\" ']]>");
    fs::create_dir(folder.path().join("out")).unwrap();
    let run =
        |line: &str, more: &[&str]| json_lines(&run_in(folder.path(), line, more)).pop().unwrap();
    for file in ["out/a&b.URDF", "out/a&b.sdf"] {
        run(
            "convert cup.obj --json --scale 0.5 --density 800 --concavity 0.1 --out",
            &[file, "--name", name],
        );
        let info = run("robot info --json", &[file]);
        assert!(info["name"] == name && info["links"][0]["name"] == name, "{info}");
        assert!((info["mass"].as_f64().unwrap() - 800.0 * VOLUME / 8.0).abs() < 1e-3, "{info}");
        assert_eq!(run("view --json --out cup.html", &[file])["notes"], serde_json::json!([]));

        // The cup's Y is up, and its floor is 5 cm thick.
        run("convert --json --out cup.toml", &[file]);
        let scene = fs::read_to_string(folder.path().join("cup.toml"))
            .unwrap()
            .replace("0.0, -9.81]", "-9.81, 0.0]");
        let ball = "[[body]]\nshape.sphere.radius = 0.05\nposition = [0, 1, 0]";
        fs::write(folder.path().join("cup.toml"), scene + ball).unwrap();
        let bodies = &run("run cup.toml --json --steps 90", &[])["bodies"];
        assert!(
            bodies[0]["name"] == name
                && (bodies[1]["position"][1].as_f64().unwrap() - 0.1).abs() < 0.02,
            "{bodies}"
        );
    }
}

#[test]
fn a_refusal_names_the_cause_and_writes_nothing() {
    let folder = folder();
    fs::copy(folder.path().join("cup.obj"), folder.path().join("mug_collision.obj")).unwrap();
    let wide =
        "<mujoco><worldbody><body><freejoint/><geom size='400'/></body></worldbody></mujoco>";
    fs::write(folder.path().join("wide.xml"), wide).unwrap();
    let count = || fs::read_dir(folder.path()).unwrap().count();
    let before = count();
    for (line, expected) in [
        ("convert cup.obj --out cup.json", "a mesh becomes a .urdf or .sdf file"),
        ("convert wide.xml --out wide.urdf", "becomes a .toml file"),
        ("convert cup.obj --out cup.urdf --mass 0", "--mass is 0; it must be above 0"),
        ("convert cup.obj --out cup.urdf --max-pieces 1 --name \u{7}", "has a control character"),
        ("convert mug_collision.obj --out mug.urdf", "is the same file as the input"),
        ("convert wide.xml --out wide.toml --scale 2", "only for a mesh"),
        ("convert wide.xml --out wide.toml", "makes a scene that cannot run"),
    ] {
        let output = run_in(folder.path(), line, &[]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(expected), "{said}");
        assert_eq!(count(), before, "{line}");
    }
}

#[test]
fn a_search_moves_a_floating_base_unless_it_is_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let text = "<mujoco><worldbody><body><freejoint/><body name='hand'>
        <joint type='slide' range='0 1' damping='2'/></body></body></worldbody></mujoco>";
    fs::write(folder.path().join("r.xml"), text).unwrap();
    let run = |line| run_in(folder.path(), line, &[]);
    let free = run("robot ik r.xml --position 0,0,3");
    assert!(
        free.status.success() && String::from_utf8_lossy(&free.stderr).contains("--fix-floating")
    );
    assert_eq!(run("robot ik r.xml --position 0,0,3 --fix-floating").status.code(), Some(1));
    let baked = run("robot bake r.xml --fix-floating --scalar f64").stdout;
    assert!(String::from_utf8_lossy(&baked).contains("Losses::new(2.0, 0.0, 0.0),\n];"));
}
