//! `instep query`, and through it how every stream of requests is read.
//!
//! `reported.jsonl` holds geometry from public bug reports against other engines, each named after
//! its report, with the answer of an independent `f64` reference.

use instep_math::{Fixed, Real};
use serde_json::{Value, json};

use crate::replies;

fn answer<R: Real>(request: Value) -> Result<Value, String> {
    let reply = replies(&["query", "-", "--scalar", R::NAME], request.to_string()).remove(0);
    reply["error"].as_str().map(str::to_owned).map_or(Ok(reply), Err)
}

/// `tolerance` is in metres or seconds, and a share of a volume.
fn reported_cases_are_answered<R: Real>(tolerance: f64) {
    for line in include_str!("reported.jsonl").lines() {
        let mut request: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        let (id, expect) = (request.remove("id").unwrap(), request.remove("expect").unwrap());
        let (key, expected) = expect.as_object().unwrap().iter().next().unwrap();
        // No float resolves more than its last bits at the far side of a kilometre of ground.
        let size = request.get("a").and_then(|a| a["shape"]["cuboid"]["half_extents"][0].as_f64());
        let resolution = if R::IS_FIXED { 0.0 } else { size.unwrap_or(0.0) * R::EPSILON.to_f64() };
        let tolerance = tolerance + resolution;
        let found = match answer::<R>(request.into()) {
            Err(error) if error.contains("no area") && expected.is_null() => continue,
            answer => answer.unwrap_or_else(|error| panic!("{id}: {error}"))[key].as_f64(),
        };
        let allowed = |expected: f64| tolerance * if key == "volume" { expected } else { 1.0 };
        let is_right = match (found, expected.as_f64()) {
            (Some(found), Some(expected)) => (found - expected).abs() <= allowed(expected),
            (found, expected) => found == expected,
        };
        assert!(is_right, "{id} in {}: {key} {found:?}, expected {expected}", R::NAME);
    }
}

#[test]
fn cases_that_other_engines_got_wrong_are_right() {
    reported_cases_are_answered::<Fixed>(2e-6);
    reported_cases_are_answered::<f64>(2e-6);
    reported_cases_are_answered::<f32>(1e-4);
}

#[test]
fn a_point_is_projected_on_to_the_surface() {
    let a = json!({ "shape": { "sphere": { "radius": 1 } }, "position": [0, 2, 0] });
    let found = answer::<Fixed>(json!({ "query": "point", "a": a, "point": [0, 5, 0] })).unwrap();
    assert_eq!((&found["distance"], &found["point"]), (&json!(2.0), &json!([0.0, 3.0, 0.0])));
}

#[test]
fn a_sweep_says_how_it_ended() {
    let ball = |x| json!({ "shape": { "sphere": { "radius": 1 } }, "position": [x, 0, 0] });
    for (x, status, time) in [(1, "overlap", Some(0.0)), (6, "hit", Some(2.0)), (-6, "miss", None)]
    {
        let request =
            json!({ "query": "sweep", "a": ball(0), "b": ball(x), "velocity": [-2, 0, 0] });
        let found = answer::<Fixed>(request).unwrap();
        assert_eq!((&found["status"], found["time"].as_f64()), (&json!(status), time));
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let (ball, hollow) = (
        json!({ "shape": { "sphere": { "radius": 1 } } }),
        json!({ "shape": { "sphere": { "radius": -1 } } }),
    );
    for (request, cause) in [
        (
            json!({ "query": "ray", "a": ball, "origin": [2, 0, 0], "direction": [0, 0, 0] }),
            "direction is zero",
        ),
        (
            json!({ "query": "point", "a": ball, "point": [1e12, 0, 0] }),
            "outside the range of fixed",
        ),
        (json!({ "query": "distance", "a": ball, "b": hollow }), "b: "),
        (json!({ "query": "distance", "a": ball }), "missing field `b`"),
        (json!({ "query": "distance", "a": ball, "b": ball, "c": 1 }), "unknown field `c`"),
        (json!({ "query": "nearness" }), "unknown variant `nearness`"),
    ] {
        let error = answer::<Fixed>(request).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

const RAY: &str = r#"{"id": "é", "query": "ray", "a": {"shape": {"sphere": {"radius": 1}}}, "origin": [-3, 0, 0], "direction": [1, 0, 0]}"#;

#[test]
fn requests_read_the_same_however_they_are_saved() {
    let plain = format!("{RAY}\n \n[]\n{RAY}\n");
    let expected = replies(&["query", "-"], &plain);
    assert_eq!((&expected[2]["id"], &expected[2]["time"]), (&json!("é"), &json!(2.0)));
    assert!(expected[1]["error"].as_str().unwrap().starts_with("line 3: "));

    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 6] = [
        plain.trim_end().into(),
        plain.replace('\n', "\r").into(),
        plain.replace('{', "\t{").replace("1}", "1.0e0}").into(),
        marked.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        assert_eq!(replies(&["query", "-"], &bytes), expected, "{bytes:?}");
    }
}

#[test]
fn other_layouts_are_told_the_right_one() {
    let indented = format!("{:#}", serde_json::from_str::<Value>(RAY).unwrap());
    for text in [indented, format!("[{RAY}]"), format!("{RAY},"), "// rays".into()] {
        let reply = replies(&["query", "-"], text).remove(0);
        let error = reply["error"].as_str().unwrap();
        assert!(
            error.starts_with("line 1: expected one whole JSON object on each line"),
            "{error}"
        );
    }
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_next_is_answered() {
    let long = " ".repeat(64 << 20) + RAY;
    let answers = replies(&["query", "-"], format!("{long}\n{RAY}\n[]\n"));
    assert_eq!(answers[0]["error"], "line 1: it is longer than the limit of 64 MiB");
    assert_eq!(answers[1]["time"], 2.0);
    assert!(answers[2]["error"].as_str().unwrap().starts_with("line 3: "));
    assert_eq!(answers.len(), 3);
}
