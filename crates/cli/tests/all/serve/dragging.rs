//! `drag` and `release`.

use serde_json::json;

use super::{GRAVITY, Port, assert_near, ball, eventually, floor, stdio, verified_steps};

#[test]
fn a_body_of_any_mass_hangs_from_its_target_and_falls_when_released() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("drag.replay");
    for (mass, rate) in [(0.01, 60), (5_000.0, 60), (1.0, 15), (1.0, 240)] {
        let mut client = stdio(&[]);
        let rod = json!({ "cuboid": { "half_extents": [0.5, 0.05, 0.05] } });
        client.call("add", json!({ "body": [{ "name": "rod", "shape": rod, "mass": mass }] }));
        client.call("change", json!({ "world": { "rate": rate } }));
        client.call("start_recording", json!({ "path": replay }));
        client.call("drag", json!({ "body": "rod", "point": [0.5, 0, 0], "target": [0.5, 0, 0] }));
        client.call("drag", json!({ "target": [3, 4, -2] }));
        client.step(5 * rate);
        // It is held by one end, so its middle is half a metre lower.
        let position = client.body("rod")["position"].take();
        for (axis, expected) in [3.0, 3.5, -2.0].into_iter().enumerate() {
            assert_near(&position[axis], expected, 0.05);
        }
        client.call("release", json!({}));
        client.step(rate);
        assert_near(&client.body("rod")["velocity"][1], -GRAVITY, 0.05);
        client.call("stop_recording", json!({}));
        assert_eq!(verified_steps(&replay), u64::from(6 * rate));
    }
}

#[test]
fn a_soft_body_is_carried_by_its_nearest_particle_and_keeps_no_pin() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("drag.replay");
    let mut client = stdio(&[]);
    let rope = json!({ "rope": { "from": [0, 0, 0], "to": [1, 0, 0], "segments": 5 } });
    client.call(
        "add",
        json!({ "soft": [{ "name": "rope", "shape": rope, "mass": 1, "damping": 3 }] }),
    );
    client.call("start_recording", json!({ "path": replay }));
    client.call("drag", json!({ "body": "rope", "point": [0.97, 0, 0], "target": [2, 2, 0] }));
    let rope =
        client.call("step", json!({ "steps": 300, "read": { "soft": true } }))["soft"][0].take();
    for (particle, height) in [(5, 2.0), (0, 1.0)] {
        assert_near(&rope["points"][particle][0], 2.0, 0.02);
        assert_near(&rope["points"][particle][1], height, 0.02);
    }
    assert_eq!(rope["pinned"], json!([]));
    client.call("stop_recording", json!({}));
    assert_eq!(verified_steps(&replay), 300);
}

#[test]
fn a_drag_ends_with_its_client_or_its_body() {
    let port = Port::open(&[]);
    let (mut watcher, mut mouse) = (port.client(), port.client());
    watcher.call(
        "add",
        json!({ "body": [floor(), ball("ball", [0.0, 0.5, 0.0]), ball("other", [9.0, 0.5, 0.0])] }),
    );
    mouse.refused(302, "drag", json!({ "body": "floor", "target": [0, 3, 0] }));
    mouse.refused(101, "drag", json!({ "body": "ball", "target": [0, 1e300, 0] }));
    mouse.call("drag", json!({ "body": "other", "target": [9, 3, 0] }));
    watcher.call("step", json!({ "change": [{ "body": "other", "remove": true }] }));
    mouse.refused(-32005, "drag", json!({ "target": [0, 3, 0] }));

    mouse.call("drag", json!({ "body": "ball", "target": [0, 3, 0] }));
    watcher.call("release", json!({}));
    watcher.step(60);
    assert_near(&watcher.body("ball")["position"][1], 3.0, 0.02);
    drop(mouse);
    eventually(|| {
        watcher.step(10)["step"] != 0 && watcher.body("ball")["position"][1].as_f64() < Some(0.6)
    });
}
