//! Saved states, recordings and real time.

use std::fs;

use serde_json::json;

use super::{CARTPOLE, Client, ball, eventually, request, run, stdio, text, verified_steps};

const SCRIPTED: &str = "tests/scenes/platform_level.toml";

#[test]
fn restore_and_reset_bring_back_the_world_its_script_and_its_names() {
    let mut client = stdio(&[SCRIPTED]);
    let expected = run(SCRIPTED, &["--steps", "200"])["hash"].take();
    client.step(20);
    let saved = client.call("save", json!({ "name": "early" }));
    client.call("add", json!({ "body": [ball("extra", [0.0, 5.0, 0.0])] }));
    client.call("mount_imu", json!({ "name": "imu", "body": "extra" }));
    assert_ne!(client.step(180)["hash"], expected);

    assert_eq!(client.call("restore", json!({ "name": "early" })), saved);
    client.refused(200, "read", json!({ "bodies": ["extra"] }));
    client.refused(-32005, "read", json!({ "imus": ["imu"] }));
    assert_eq!(client.step(180)["hash"], expected);
    assert_eq!(client.call("reset", json!({}))["step"], 0);
    assert_eq!(client.step(200)["hash"], expected);

    client.call("forget", json!({ "name": "early" }));
    client.refused(-32005, "restore", json!({ "name": "early" }));
}

#[test]
fn saved_states_have_a_limit() {
    let mut client = stdio(&[CARTPOLE]);
    (0..256).for_each(|name| _ = client.call("save", json!({ "name": name.to_string() })));
    client.refused(-32002, "save", json!({ "name": "more" }));
    client.call("save", json!({ "name": "7" }));
    client.call("forget", json!({ "name": "7" }));
    client.call("save", json!({ "name": "more" }));
}

#[test]
fn a_recording_is_that_of_record_whatever_was_refused_on_the_way() {
    let folder = tempfile::tempdir().unwrap();
    let [served, recorded] =
        ["served.replay", "recorded.replay"].map(|name| folder.path().join(name));
    let record = ["record", SCRIPTED, "--steps", "90", "--out", text(&recorded)];
    assert!(crate::instep(&record).output().unwrap().status.success());

    let mut client = stdio(&[SCRIPTED]);
    client.refused(501, "stop_recording", json!({}));
    client.call("start_recording", json!({ "path": served }));
    for _ in 0..3 {
        let push = json!([{ "gravity": [1, 0, 0] }]);
        client.refused(
            200,
            "step",
            json!({ "steps": 40, "change": push, "read": { "bodies": [999] } }),
        );
        client.step(30);
    }
    client.refused(500, "start_recording", json!({ "path": served }));
    client.refused(500, "load", json!({}));
    client.refused(400, "stop_recording", json!({ "path": folder.path().join("no/such.replay") }));
    assert!(!served.exists());
    client.call("stop_recording", json!({}));
    assert_eq!(fs::read(served).unwrap(), fs::read(recorded).unwrap());
}

#[test]
fn a_recording_verifies_across_restores_and_ends_with_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("run.replay");
    let mut client = stdio(&[CARTPOLE]);
    client.call("start_recording", json!({ "path": replay }));
    client.step(5);
    client.call("save", json!({ "name": "five" }));
    let hull = json!({ "hull": { "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] } });
    client.call("add", json!({ "body": [{ "shape": hull, "position": [0, 5, 0] }] }));
    for (method, params) in [("restore", json!({ "name": "five" })), ("reset", json!({}))] {
        client.step(5);
        client.call(method, params);
    }
    client.step(5);
    let Client { requests, process, .. } = client;
    drop(requests);
    assert!(process.unwrap().0.wait().unwrap().success());
    assert_eq!(verified_steps(&replay), 20);
}

#[cfg(unix)]
#[test]
fn ctrl_c_finishes_a_recording_and_then_ends_the_server() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.replay", "second.replay"].map(|name| folder.path().join(name));
    let mut client = stdio(&[CARTPOLE]);
    client.call("start_recording", json!({ "path": first }));
    client.call("stop_recording", json!({}));
    client.call("start_recording", json!({ "path": second }));
    client.step(7);
    let child = &mut client.process.as_mut().unwrap().0;
    let mut kill = std::process::Command::new("sh");
    assert!(kill.args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGINT));
    assert_eq!([first, second].map(|replay| verified_steps(&replay)), [0, 7]);
}

#[test]
fn a_recording_ends_at_its_limit_and_the_world_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("long.replay");
    let mut client = stdio(&[CARTPOLE, "--max-recording", "1"]);
    client.call("start_recording", json!({ "path": replay, "keyframes": 1 }));
    eventually(|| {
        client.step(200)["step"] != 0 && client.status()["recording"]["ended"].is_string()
    });
    let steps = client.status()["step"].take();
    client.step(1);
    assert_eq!(client.call("stop_recording", json!({}))["ended"], "it reached the limit of 1 MiB");
    assert_eq!(verified_steps(&replay), steps);
}

#[test]
fn real_time_takes_the_same_steps_and_never_runs_ahead() {
    let mut client = stdio(&[SCRIPTED]);
    client.refused(-32602, "run", json!({ "speed": 0 }));
    let start = std::time::Instant::now();
    client.call("run", json!({ "speed": 4 }));
    eventually(|| client.status()["step"].as_u64().unwrap() >= 30);
    let paused = client.call("pause", json!({}));
    assert!(paused["step"].as_f64().unwrap() <= start.elapsed().as_secs_f64() * 4.0 * 60.0);
    assert_eq!(paused["hash"], run(SCRIPTED, &["--steps", &paused["step"].to_string()])["hash"]);
    let status = client.status();
    assert_eq!([&status["step"], &status["running"]], [&paused["step"], &json!(false)]);
}

#[test]
fn a_step_that_is_refused_in_real_time_pauses_the_world_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("kick.toml");
    let toml = "body = [{ name = 'ball', shape.sphere.radius = 1 }]
                change = [{ step = 3, body = 'ball', impulse = [1, 0, 0] }]";
    fs::write(&scene, toml).unwrap();
    let mut client = stdio(&[text(&scene)]);
    client.call("change", json!({ "body": "ball", "remove": true }));
    client.refused(401, "step", json!({ "steps": 9 }));
    client.call("run", json!({ "speed": 100 }));
    eventually(|| client.status()["running"] == false);
    let status = client.status();
    assert_eq!([&status["step"], &status["fault"]["code"]], [3, 401]);
}

#[test]
fn one_request_cannot_outgrow_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = stdio(&[CARTPOLE, "--max-recording", "1"]);
    client
        .call("start_recording", json!({ "path": folder.path().join("a.replay"), "keyframes": 1 }));
    client.refused(-32002, "step", json!({ "steps": 20_000 }));
}

#[test]
fn real_time_stops_where_it_is_told_and_a_refused_step_of_it_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("two.toml");
    let body =
        |name| format!("[[body]]\nname = '{name}'\nshape = {{ sphere = {{ radius = 1 }} }}\n");
    let push = |name| format!("[[change]]\nstep = 5\nbody = '{name}'\nimpulse = [1000, 0, 0]\n");
    std::fs::write(&scene, [body("a"), body("b"), push("a"), push("b")].concat()).unwrap();
    let mut client = stdio(&[text(&scene)]);
    client.call("run", json!({ "speed": 100, "until": 5 }));
    eventually(|| client.status()["running"] == false);
    client.call("change", json!({ "body": "b", "remove": true }));
    let before = client.call("run", json!({}));
    eventually(|| client.status()["fault"].is_object());
    assert_eq!([&before["step"], &before["hash"]], [&json!(5), &client.status()["hash"]]);
    client.call("reset", json!({}));
    assert!(client.status()["fault"].is_null());
}

#[test]
fn the_time_limit_holds_for_a_whole_batch_and_within_an_add() {
    let mut client = stdio(&[CARTPOLE, "--time-limit", "0.05"]);
    let steps = [100_000, 2].map(|steps| request("step", json!({ "steps": steps })));
    let replies = client.exchange(json!(steps).to_string());
    assert_eq!([&replies[0]["error"]["code"], &replies[1]["error"]["code"]], [-32003; 2]);

    let sheet = json!({ "corner": [0, 0, 0], "sides": [[1, 0, 0], [0, 0, 1]], "cells": [60, 60] });
    let soft = vec![json!({ "shape": { "sheet": sheet }, "mass": 1 }); 250];
    client.refused(-32003, "add", json!({ "soft": soft }));
}
