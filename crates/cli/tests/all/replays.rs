//! `instep record`, `verify`, `rerecord` and `diff`.

use std::fs;
use std::path::Path;

use instep::SIMULATION_VERSION;
use instep::fixed::{Body, Shape, World, real, vec3};
use instep::math::Digest;
use instep_replay::Recorder;
use serde_json::{Value, json};

use crate::instep;

const SCENE: &str = r#"
steps = 30

[[body]]
name = "ball"
shape = { sphere = { radius = 0.5 } }

[[change]]
step = 10
body = "ball"
velocity = [SPEED, 0, 0]
"#;

/// The exit status and the JSON Lines of a command that is run in a folder.
pub(crate) fn run(folder: &Path, command: &str) -> (i32, Vec<Value>) {
    let arguments: Vec<_> = command.split(' ').chain(["--json"]).collect();
    let output = instep(&arguments).current_dir(folder).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    (
        output.status.code().unwrap(),
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
    )
}

fn record(folder: &Path, name: &str, speed: &str, options: &str) -> Value {
    fs::write(folder.join("scene.toml"), SCENE.replace("SPEED", speed)).unwrap();
    let (status, mut lines) = run(folder, &format!("record scene.toml --out {name}{options}"));
    assert_eq!(status, 0);
    lines.remove(0)
}

/// A replay whose world was pushed in step 3, unseen by the recorder.
fn desynced() -> Vec<u8> {
    let mut world = World::new();
    let ball = world.add(Body::dynamic(Shape::sphere(real!(0.5)))).unwrap();
    let recorder = Recorder::start(&mut world, Vec::new()).unwrap();
    (0..2).for_each(|_| world.step().unwrap());
    let journal = world.journal_mut().take();
    world.add_velocity(ball, vec3!(1, 0, 0)).unwrap();
    *world.journal_mut() = journal;
    world.step().unwrap();
    recorder.finish(&mut world).unwrap()
}

/// A replay that removes a body which only the recorded world had.
fn with_a_refused_change() -> Vec<u8> {
    let mut world = World::new();
    let recorder = Recorder::start(&mut world, Vec::new()).unwrap();
    let journal = world.journal_mut().take();
    let ball = world.add(Body::dynamic(Shape::sphere(real!(0.5)))).unwrap();
    *world.journal_mut() = journal;
    world.remove(ball).unwrap();
    world.step().unwrap();
    recorder.finish(&mut world).unwrap()
}

/// A replay as another simulation version would have written it.
fn of_version(simulation: u32, replay: &[u8]) -> Vec<u8> {
    let chain = |earlier: u64, bytes: &[u8]| Digest::new().add(&earlier).add_bytes(bytes).finish();
    let (mut bytes, mut start) = (replay.to_vec(), 17);
    bytes[12..16].copy_from_slice(&simulation.to_le_bytes());
    let mut checksum = chain(0, &bytes[..start]);
    while start < bytes.len() {
        let end = start + 8 + u32::from_le_bytes(*bytes[start..].first_chunk().unwrap()) as usize;
        checksum = chain(checksum, &bytes[start + 8..end]);
        bytes[end..end + 8].copy_from_slice(&checksum.to_le_bytes());
        start = end + 8;
    }
    bytes
}

#[test]
fn files_that_are_verified_side_by_side_are_reported_in_order() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), "a.replay", "1", " --steps 2000");
    record(folder.path(), "d.replay", "2", "");
    fs::write(folder.path().join("b.replay"), desynced()).unwrap();
    fs::write(folder.path().join("c.replay"), "no replay").unwrap();
    let (status, lines) = run(folder.path(), "verify . --threads 3");
    let verdicts: Vec<_> = lines.iter().map(|line| &line["verdict"]).collect();
    assert_eq!(verdicts, ["verified", "desync", "error", "verified"]);
    assert_eq!((status, lines), run(folder.path(), "verify . --threads 1"));
}

#[test]
fn a_recording_has_the_hash_of_a_run_and_verifies_in_its_own_scalar() {
    let folder = tempfile::tempdir().unwrap();
    let recorded = record(folder.path(), "a.replay", "1", " --scalar f32");
    assert_eq!(recorded["hash"], run(folder.path(), "run scene.toml --scalar f32").1[0]["hash"]);
    let verified = json!({ "file": "a.replay", "verdict": "verified", "steps": 30 });
    assert_eq!(run(folder.path(), "verify a.replay"), (0, vec![verified]));
}

#[test]
fn verify_gives_each_file_a_line_and_exits_with_the_worst() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(run(folder, "verify .").0, 2, "finding no replay is an error");
    record(folder, "a.replay", "1", "");
    let good = fs::read(folder.join("a.replay")).unwrap();
    fs::create_dir(folder.join("more")).unwrap();
    let files = [
        ("b.REPLAY", good[..good.len() - 5].to_vec(), "cut_short", 0),
        ("c.replay", of_version(SIMULATION_VERSION - 1, &good), "other_version", 3),
        ("more/d.replay", desynced(), "desync", 1),
        ("more/e.replay", b"steps = 30".to_vec(), "error", 2),
    ];
    for (count, (name, bytes, verdict, status)) in (2..).zip(files) {
        fs::write(folder.join(name), bytes).unwrap();
        let (found, lines) = run(folder, "verify .");
        assert_eq!(
            (found, lines.len(), &lines[count - 1]["verdict"]),
            (status, count, &json!(verdict))
        );
    }
    assert_eq!(run(folder, "diff a.replay c.replay").0, 3);
    assert_eq!(run(folder, "rerecord c.replay --out c.replay").0, 0);
    assert_eq!(run(folder, "verify c.replay").0, 0);
}

#[test]
fn rerecord_replaces_its_input_only_if_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("a.replay"));
    record(folder, "a.replay", "1", "");
    let current = fs::read(&file).unwrap();
    let earlier = of_version(SIMULATION_VERSION - 1, &current);
    for (name, bytes, refused) in [
        ("current", current.clone(), 0),
        ("later", of_version(SIMULATION_VERSION + 1, &current), 0),
        ("torn", earlier[..earlier.len() - 5].to_vec(), 0),
        ("refused", of_version(SIMULATION_VERSION - 1, &with_a_refused_change()), 1),
    ] {
        fs::write(&file, &bytes).unwrap();
        assert_eq!(run(folder, "rerecord a.replay --out ./a.replay").0, 2, "{name}");
        assert_eq!(fs::read(&file).unwrap(), bytes, "{name}");
        let (status, lines) = run(folder, "rerecord a.replay --out b.replay");
        assert_eq!((status, &lines[0]["refused"]), (0, &json!(refused)), "{name}");
    }
    fs::write(&file, earlier).unwrap();
    assert_eq!(run(folder, "rerecord a.replay --out ./a.replay").0, 0);
    assert_eq!(run(folder, "verify a.replay").1[0]["verdict"], "verified");
}

#[test]
fn diff_names_the_step_the_field_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), "a.replay", "1", "");
    record(folder.path(), "b.replay", "1.5", "");
    let (status, lines) = run(folder.path(), "diff a.replay b.replay");
    assert_eq!((status, &lines[0]["step"], &lines[0]["cause"]), (1, &json!(11), &json!("inputs")));
    let field = json!({ "object": "body 0", "field": "velocity.x", "values": ["1", "1.5"] });
    assert!(lines[0]["fields"].as_array().unwrap().contains(&field), "{lines:?}");

    assert_eq!(run(folder.path(), "rerecord a.replay --out c.replay").1[0]["distance"], 0.0);
    assert_eq!(run(folder.path(), "diff a.replay c.replay").0, 0);
}

#[test]
fn an_id_beyond_the_ceiling_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut ball = Body::dynamic(Shape::sphere(real!(0.5)));
    ball.index = Some(1 << 18);
    let mut world = World::new();
    let mut empty = world.clone();
    fs::write(folder.path().join("b.snapshot"), empty.to_bytes()).unwrap();
    let recorder = Recorder::start(&mut empty, Vec::new()).unwrap();
    empty.step().unwrap();
    fs::write(folder.path().join("b.replay"), recorder.finish(&mut empty).unwrap()).unwrap();

    let recorder = Recorder::start(&mut world, Vec::new()).unwrap();
    world.add(ball).unwrap();
    world.step().unwrap();
    fs::write(folder.path().join("a.replay"), recorder.finish(&mut world).unwrap()).unwrap();
    fs::write(folder.path().join("a.snapshot"), world.to_bytes()).unwrap();
    // A page shows the frames that come before a fault, and notes it.
    for (command, status) in [
        ("verify a.replay", 2),
        ("rerecord a.replay --out c.replay", 2),
        ("diff b.replay a.replay", 2),
        ("diff b.snapshot a.snapshot", 2),
        ("view a.snapshot --out a.html", 2),
        ("view a.replay --out a.html", 0),
    ] {
        let arguments: Vec<_> = command.split(' ').collect();
        let output = instep(&arguments).current_dir(&folder).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command}: {said}");
        let limit = "a scene's limit is 262144 body ids, and this one needs at least 262145";
        assert!(said.contains(limit) && !said.contains("buffer"), "{said}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), "a.replay", "1", "");
    record(folder.path(), "b.replay", "1.5", "");
    fs::write(folder.path().join("c.replay"), desynced()).unwrap();
    for arguments in [["verify", "a.replay", "c.replay"], ["diff", "a.replay", "b.replay"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = instep(&arguments);
        let status = command.arg("--json").current_dir(&folder).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(1));
    }
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_keeps_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    fs::write(folder.path().join("a.replay"), "old").unwrap();
    std::os::unix::fs::symlink("a.replay", &link).unwrap();
    record(folder.path(), "link", "1", "");
    assert!(link.is_symlink());
    assert_eq!(run(folder.path(), "verify a.replay").0, 0);
}
