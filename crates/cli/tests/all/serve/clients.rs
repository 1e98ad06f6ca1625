//! Several clients at once, some of which misbehave.

use std::io::Write;
use std::thread;
use std::time::Duration;

use instep_math::Rng;
use serde_json::{Value, json};

use super::protocol::bad_lines;
use super::{CARTPOLE, Port, ball, eventually, request, stdio, text, verified_steps};

#[test]
fn the_requests_of_several_clients_take_one_order_and_their_recording_verifies() {
    for is_real_time in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let port = Port::open(&[CARTPOLE, "--root", text(folder.path())]);
        let mut host = port.client();
        host.call("start_recording", json!({ "path": "all.replay", "keyframes": 20 }));
        if is_real_time {
            host.call("run", json!({ "speed": 20 }));
        }
        let play = |player: u32| {
            let (mut client, name) = (port.client(), format!("player {player}"));
            client
                .call("add", json!({ "body": [ball(&name, [f64::from(player) * 0.9, 5.0, 0.0])] }));
            client.call("drag", json!({ "body": name, "target": [0, 3, 0] }));
            let push = json!({ "change": [{ "body": name, "impulse": [0.1, 0, 0] }] });
            Vec::from_iter(
                (0..40).map(|_| client.call("step", push.clone())["step"].as_u64().unwrap()),
            )
        };
        let mut steps = thread::scope(|scope| {
            let players = [0, 1, 2, 3].map(|player| scope.spawn(move || play(player)));
            players.map(|player| player.join().unwrap()).concat()
        });
        steps.sort_unstable();
        steps.dedup();
        assert_eq!(steps.len(), 160);
        eventually(|| !is_real_time || host.status()["step"].as_u64() > Some(170));
        let last = host.call("pause", json!({}))["step"].take();
        assert!(is_real_time || last == 160);
        host.call("stop_recording", json!({}));
        assert_eq!(verified_steps(&folder.path().join("all.replay")), last);
    }
}

#[test]
fn a_client_that_stops_reading_or_writing_stalls_no_other() {
    let port = Port::open(&[CARTPOLE]);
    let mut half_way = port.client();
    half_way.requests.write_all(br#"{"jsonrpc":"2.0","#).unwrap();

    // Each reply repeats the id, so they fill the buffers, and then the server reads no more from it.
    let mut deaf = port.socket();
    writeln!(deaf, "{}", request("authenticate", json!({ "token": port.token }))).unwrap();
    deaf.set_write_timeout(Some(Duration::from_millis(300))).unwrap();
    let line = json!({ "jsonrpc": "2.0", "id": "x".repeat(1 << 18), "method": "status" })
        .to_string()
        + "\n";
    assert!((0..2_000).any(|_| deaf.write_all(line.as_bytes()).is_err()));

    assert_eq!(port.client().step(10)["step"], 10);
    assert_eq!(half_way.exchange(r#""id":1,"method":"step"}"#)["result"]["step"], 11);
}

/// A request that succeeds whatever good ones came before it.
fn good_request(rng: &mut Rng, count: u32) -> (&'static str, Value) {
    let amount = f64::from(rng.below(200)) / 10.0 - 10.0;
    match rng.below(12) {
        0 => ("add", json!({ "body": [ball(&format!("ball {count}"), [amount / 9.0, 3.0, 0.0])] })),
        1 => ("save", json!({ "name": "kept" })),
        2 => ("restore", json!({ "name": "kept" })),
        3 => ("change", json!({ "body": "pole", "impulse": [amount / 99.0, 0, 0] })),
        _ => {
            let change = json!([{ "joint": "slide", "motor": { "effort": amount } }]);
            ("step", json!({ "steps": rng.below(4), "change": change, "read": { "events": true } }))
        }
    }
}

/// Well formed, and refused only after it has changed the world.
fn doomed_request(rng: &mut Rng) -> Value {
    let removal = json!({ "body": "cart", "remove": true });
    let stray_joint = json!({ "kind": "ball", "bodies": ["doomed", "none"], "anchor": [0, 0, 0] });
    match rng.below(5) {
        0 => request(
            "step",
            json!({ "steps": 5, "change": [removal], "read": { "joints": ["slide"] } }),
        ),
        1 => request("step", json!({ "steps": 2, "change": [removal], "repeat": true })),
        2 => request(
            "add",
            json!({ "body": [ball("doomed", [0.0, 2.0, 0.0])], "joint": [stray_joint] }),
        ),
        3 => request("change", json!({ "gravity": [0, 5, 0], "body": "pole", "mass": 1e300 })),
        _ => request(
            "step",
            json!({ "change": [{ "body": "pole", "kind": "static", "velocity": [1, 0, 0] }] }),
        ),
    }
}

#[test]
fn bad_requests_and_dropped_connections_leave_the_world_as_the_good_requests_alone_would() {
    let bad_lines = bad_lines();
    for seed in 0..3 {
        let folder = tempfile::tempdir().unwrap();
        let port = Port::open(&[CARTPOLE, "--root", text(folder.path())]);
        let (mut rng, mut alone) = (Rng::new(seed), stdio(&[CARTPOLE]));
        let mut clients = [0; 3].map(|_| port.client());
        for (client, name) in [(&mut clients[0], "troubled"), (&mut alone, "alone")] {
            client.call(
                "start_recording",
                json!({ "path": folder.path().join(name).with_extension("replay") }),
            );
            client.call("save", json!({ "name": "kept" }));
        }
        for count in 0..300 {
            let (client, (method, params)) =
                (&mut clients[rng.below(3) as usize], good_request(&mut rng, count));
            let line = request(method, params.clone()).to_string();
            let cut = &line.as_bytes()[..1 + rng.below(line.len() as u32 - 1) as usize];
            let refused = match rng.below(8) {
                0 => bad_lines[rng.below(bad_lines.len() as u32) as usize].0.clone(),
                1 => doomed_request(&mut rng).to_string().into(),
                2 => cut.into(),
                3 => {
                    // It goes in the middle of a line, or without waiting for its refusal.
                    let doomed = doomed_request(&mut rng).to_string() + "\n";
                    let last = if rng.below(2) == 0 { cut } else { doomed.as_bytes() };
                    client.requests.write_all(last).unwrap();
                    *client = port.client();
                    continue;
                }
                4 => {
                    port.stranger().send(&line);
                    continue;
                }
                _ => {
                    let [found, expected] =
                        [client, &mut alone].map(|it| it.call(method, params.clone()));
                    assert_eq!(found["hash"], expected["hash"], "seed {seed}, request {count}");
                    continue;
                }
            };
            assert!(
                client.exchange(refused).get("error").is_some(),
                "seed {seed}, request {count}"
            );
        }
        let [found, expected] = [&mut clients[0], &mut alone].map(|client| {
            let last = client.step(1);
            let path = client.call("stop_recording", json!({}))["path"].take();
            let replay = folder.path().join(path.as_str().unwrap());
            assert!(verified_steps(&replay) > 50);
            (last, std::fs::read(replay).unwrap())
        });
        assert!(found == expected, "seed {seed}");
    }
}
