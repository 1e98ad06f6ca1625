//! JSON-RPC itself, and the limits on one request.

use serde_json::json;

use super::{CARTPOLE, ball, request, run, stdio};
use crate::replies;

#[test]
fn load_and_step_reach_the_hash_of_run_in_every_scalar() {
    let mut client = stdio(&[]);
    for scalar in ["fixed", "f32", "f64", "fast-f32"] {
        let scene = "tests/scenes/platform_level.toml";
        client.call("load", json!({ "path": scene, "scalar": scalar }));
        client.step(25);
        let report = run(scene, &["--steps", "60", "--scalar", scalar]);
        assert_eq!(client.step(35), json!({ "step": 60, "hash": report["hash"] }));
    }
}

#[test]
fn an_id_comes_back_as_it_was_written() {
    let mut client = stdio(&[]);
    for id in ["7", "-1.50", "123456789012345678901234567890", r#""é\n""#, "null"] {
        client.send(format!(r#"{{"jsonrpc": "2.0", "id": {id}, "method": "release"}}"#));
        assert_eq!(
            client.receive_text(),
            format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{{}}}}\n")
        );
    }
}

#[test]
fn notifications_run_without_a_reply_and_a_batch_is_answered_in_order() {
    let mut client = stdio(&[]);
    let note = |method| json!({ "jsonrpc": "2.0", "method": method });
    for silent in [note("step"), note("unknown"), json!([note("step"), note("unknown")])] {
        client.send(silent.to_string());
    }
    let batch = json!([
        note("step"),
        request("step", json!([])),
        5,
        request("no", json!({})),
        note("step")
    ]);
    let answers = client.exchange(batch.to_string());
    assert_eq!(answers[0]["result"]["step"], 4);
    assert_eq!([&answers[1]["error"]["code"], &answers[2]["error"]["code"]], [-32600, -32601]);
    assert_eq!((answers.as_array().unwrap().len(), &client.status()["step"]), (3, &json!(5)));
}

/// Lines that must be refused, each with its code.
pub(super) fn bad_lines() -> Vec<(Vec<u8>, i32)> {
    let step =
        |params: &str| format!(r#"{{"jsonrpc":"2.0","id":1,"method":"step","params":{params}}}"#);
    let nested = format!(r#"{{"change":{}{}}}"#, "[".repeat(9_000), "]".repeat(9_000));
    let lines = [
        ("step".into(), -32700),
        (step("{") + "}}", -32700),
        (step(r#"{"steps":NaN}"#), -32700),
        ("[".repeat(9_000), -32700),
        ("[]".into(), -32600),
        ("null".into(), -32600),
        (r#"{"id":1,"method":"step"}"#.into(), -32600),
        (r#"{"jsonrpc":"2.0","method":1}"#.into(), -32600),
        (r#"{"jsonrpc":"2.0","id":[1],"method":"step"}"#.into(), -32600),
        (r#"{"jsonrpc":"2.0","id":1,"method":"step","param":{}}"#.into(), -32600),
        (step("60"), -32600),
        (request("Step", json!({})).to_string(), -32601),
        (step("[60]"), -32602),
        (step(r#"{"step":60}"#), -32602),
        (step(r#"{"steps":-1}"#), -32602),
        (step(r#"{"steps":1.5}"#), -32602),
        (step(r#"{"steps":1e999}"#), -32602),
        (step(r#"{"change":[{"gravity":["1",0,0]}]}"#), -32602),
        (step(r#"{"read":{"bodies":[0,0]}}"#), -32602),
        (step(r#"{"steps":100001}"#), -32002),
        (step(&nested), -32002),
        (format!("[{}]", vec![step("{}"); 1025].join(",")), -32002),
    ];
    let not_utf8 = step(r#"{"read":{"bodies":["?"]}}"#)
        .bytes()
        .map(|it| if it == b'?' { 0xE9 } else { it })
        .collect();
    lines.into_iter().map(|(line, code)| (line.into(), code)).chain([(not_utf8, -32700)]).collect()
}

#[test]
fn a_bad_line_gets_its_code_and_changes_nothing() {
    let mut client = stdio(&[CARTPOLE]);
    let before = client.status();
    let oversized = " ".repeat(8 << 20) + &request("step", json!({})).to_string();
    for (line, code) in bad_lines().into_iter().chain([(oversized.into(), -32002)]) {
        let reply = client.exchange(&line);
        assert_eq!(
            reply["error"]["code"],
            code,
            "{:.200}: {reply}",
            String::from_utf8_lossy(&line)
        );
        assert_eq!(client.status(), before);
    }
}

#[test]
fn an_unknown_parameter_is_refused_by_name() {
    let mut client = stdio(&[]);
    let methods = client.refused(-32601, "help", json!({}));
    for method in methods.split_once("one of ").unwrap().1.split(", ") {
        let message = client.refused(-32602, method, json!({ "stray": 1 }));
        assert!(message.contains("unknown field `stray`"), "{method}: {message}");
    }
}

#[test]
fn requests_read_the_same_however_they_are_saved() {
    let serve = ["serve", "--stdio", CARTPOLE];
    let plain = format!("{0}\n\n \n{0}\n", request("step", json!({ "steps": 2 })));
    let expected = replies(&serve, &plain);
    assert_eq!(Vec::from_iter(expected.iter().map(|reply| &reply["result"]["step"])), [2, 4]);
    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 4] =
        [plain.trim_end().into(), plain.replace(":2}", ":2.0}").into(), marked.into(), utf16];
    for bytes in saved {
        assert_eq!(replies(&serve, bytes), expected);
    }
}

#[test]
fn a_request_has_limits_on_its_size() {
    let mut client = stdio(&[]);
    let ray = json!({ "origin": [0, 0, 0], "direction": [1, 0, 0] });
    client.refused(-32002, "read", json!({ "rays": vec![ray; 16_385] }));
    client.refused(-32002, "add", json!({ "body": vec![json!({}); 65_536] }));
    let repeated = json!({ "steps": 100_000, "repeat": true, "change": vec![json!({}); 11] });
    client.refused(-32002, "step", repeated);
    client.refused(-32602, "save", json!({ "name": "n".repeat(257) }));
    client.refused(401, "add", json!({ "body": [ball(&"n".repeat(257), [0.0; 3])] }));
}

#[test]
fn a_request_that_runs_out_of_time_is_taken_back() {
    let mut client = stdio(&[CARTPOLE, "--time-limit", "1e-9"]);
    client.refused(-32003, "step", json!({ "steps": 100_000 }));
    let after = client.step(1);
    assert_eq!(after["hash"], run(CARTPOLE, &["--steps", "1"])["hash"]);
}

#[test]
fn added_geometry_has_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = folder.path().join("strip.obj");
    let vertices = (0..4_098).map(|at| format!("v {} 0 {}\n", f64::from(at / 2) / 10.0, at % 2));
    let faces = (1..=4_096).map(|first| format!("f {first} {} {}\n", first + 1, first + 2));
    std::fs::write(&mesh, String::from_iter(vertices.chain(faces))).unwrap();
    let strip =
        json!({ "kind": "static", "enabled": false, "shape": { "mesh": { "path": mesh } } });
    let mut client = stdio(&[]);
    client.call("add", json!({ "body": vec![strip; 1_024] }));
    client.refused(-32002, "add", json!({ "body": [ball("more", [0.0; 3])] }));
}
