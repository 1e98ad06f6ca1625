//! `read`: rows, rays, IMUs and events.

use serde_json::{Value, json};

use super::{GRAVITY, Port, assert_near, ball, floor, run, stdio, world_of};

#[test]
fn readings_are_those_of_run() {
    let lists = ["bodies", "joints", "characters", "vehicles", "soft", "contacts"];
    let mut seen = Vec::new();
    for name in ["platform_level", "vehicle", "rope_bridge", "ragdoll"] {
        let scene = format!("tests/scenes/{name}.toml");
        let (mut client, report) =
            (stdio(&[&scene]), run(&scene, &["--steps", "40", "--contacts"]));
        client.step(40);
        for list in lists {
            let expected = report.get(list).cloned().unwrap_or(json!([]));
            assert_eq!(
                client.call("read", json!({ list: true }))[list],
                expected,
                "{list} of {name}"
            );
            if let Some(last) = expected.as_array().unwrap().last().filter(|_| list != "contacts") {
                assert_eq!(client.call("read", json!({ list: [last["id"]] }))[list], json!([last]));
            }
            seen.extend(expected.get(0).map(|_| list));
        }
    }
    assert!(lists.iter().all(|list| seen.contains(list)), "{seen:?}");
}

#[test]
fn a_bodys_contacts_bear_the_weight_above_them() {
    let stack = [
        floor(),
        ball("low", [0.0, 0.5, 0.0]),
        ball("high", [0.0, 1.5, 0.0]),
        ball("apart", [5.0, 0.5, 0.0]),
    ];
    let mut client = world_of(&stack);
    let contacts =
        client.call("step", json!({ "steps": 20, "read": { "contacts": ["low"] } }))["contacts"]
            .take();
    let names = Vec::from_iter(contacts.as_array().unwrap().iter().map(|it| it["names"].clone()));
    assert_eq!(names, [json!(["floor", "low"]), json!(["low", "high"])]);
    assert_near(&contacts[0]["normal_force"], 4.0 * GRAVITY, 0.2);
    assert_near(&contacts[1]["normal_force"], 2.0 * GRAVITY, 0.2);
}

#[test]
fn characters_and_vehicles_follow_their_controls() {
    let capsule = json!({ "capsule": { "half_height": 0.5, "radius": 0.3 } });
    let mut client = world_of(&[
        floor(),
        json!({ "name": "hero", "shape": capsule, "position": [9, 0.8, 0], "character": {} }),
        json!({ "name": "car", "shape": { "cuboid": { "half_extents": [0.7, 0.2, 1.8] } }, "mass": 1200,
                "position": [0, 0.8, 0], "four_wheels": { "position": [0.8, -0.3, 1.3], "radius": 0.35 } }),
    ]);
    let change = json!([
        { "body": "hero", "walk": [2, 0, 0] },
        { "body": "car", "vehicle": { "throttle": 1, "top_speed": 3 } },
    ]);
    let read = json!({ "bodies": ["hero"], "vehicles": ["car"] });
    let found = client.call("step", json!({ "steps": 240, "change": change, "read": read }));
    assert_near(&found["bodies"][0]["position"][0], 9.0 + 2.0 * 4.0, 0.3);
    assert_near(&found["vehicles"][0]["speed"], 3.0, 0.3);
    client.refused(203, "read", json!({ "characters": ["car"] }));
    client.refused(209, "change", json!({ "body": "hero", "vehicle": { "throttle": 1 } }));
}

#[test]
fn rays_meet_the_nearest_rigid_or_soft_body() {
    let mut client = world_of(&[floor(), ball("ball", [0.0, 2.0, 0.0])]);
    let sheet = json!({ "corner": [4, 3, -1], "sides": [[2, 0, 0], [0, 0, 2]], "cells": [2, 2] });
    client.call(
        "add",
        json!({ "soft": [{ "name": "sheet", "mass": 1, "shape": { "sheet": sheet } }] }),
    );
    let rays = json!([
        { "origin": [0.3, 10, 0], "direction": [0, -2, 0] },
        { "origin": [0.3, 10, 0], "direction": [0, -1, 0], "ignore": "ball" },
        { "origin": [5.2, 10, 0.1], "direction": [0, -1, 0] },
        { "origin": [5.2, -9, 0.1], "direction": [0, 1, 0] },
        { "origin": [0.3, 10, 0], "direction": [0, -1, 0], "max_time": 7 },
        { "origin": [0.3, 10, 0], "direction": [0, -1, 0], "mask": [1] },
    ]);
    let hits = client.call("read", json!({ "rays": rays }))["rays"].take();
    let expected = [("ball", (10.0 - 2.4) / 2.0), ("floor", 10.0), ("sheet", 7.0), ("floor", 8.0)];
    for (item, (name, time)) in expected.into_iter().enumerate() {
        assert_eq!(hits[item]["name"], name);
        assert_near(&hits[item]["time"], time, 0.006);
    }
    assert_near(&hits[0]["normal"][0], 0.6, 1e-6);
    assert_eq!(hits.as_array().unwrap()[4..], [Value::Null, Value::Null]);
    client.refused(
        105,
        "read",
        json!({ "rays": [{ "origin": [0, 0, 0], "direction": [0, 0, 0] }] }),
    );
}

#[test]
fn an_imu_feels_nothing_in_a_fall_and_gravity_at_rest() {
    let mut client = world_of(&[floor(), ball("ball", [0.0, 1.5, 0.0])]);
    // A quarter turn about Z lays its X along the world's Y.
    let half = 0.5_f64.sqrt();
    client.call(
        "mount_imu",
        json!({ "name": "imu", "body": "ball", "rotation": [0, 0, half, half] }),
    );
    let mut after = |steps| {
        client.call("step", json!({ "steps": steps, "read": { "imus": ["imu"] } }))["imus"][0]
            .take()
    };
    assert_near(&after(10)["specific_force"][0], 0.0, 1e-3);
    assert_near(&after(80)["specific_force"][0], GRAVITY, 1e-2);
    client.call("unmount_imu", json!({ "name": "imu" }));
    client.refused(-32005, "read", json!({ "imus": ["imu"] }));

    let imu = |name: u32| json!({ "name": name.to_string(), "body": "ball" });
    (0..1024).for_each(|name| _ = client.call("mount_imu", imu(name)));
    client.refused(-32002, "mount_imu", imu(1024));
}

#[test]
fn each_client_reads_each_event_once() {
    let port = Port::open(&[]);
    let (mut first, mut second) = (port.client(), port.client());
    first.call("add", json!({ "body": [floor(), ball("ball", [0.0, 0.5 + GRAVITY / 8.0, 0.0])] }));
    first.refused(200, "step", json!({ "steps": 120, "read": { "events": true, "bodies": [9] } }));
    let events =
        first.call("step", json!({ "steps": 120, "read": { "events": true } }))["events"].take();
    let kinds = Vec::from_iter(events.as_array().unwrap().iter().map(|event| &event["kind"]));
    assert_eq!(kinds, ["contact_began", "slept"]);
    assert_eq!(events[0]["names"], json!(["floor", "ball"]));
    // It falls for half a second.
    assert_near(&events[0]["step"], 30.0, 1.0);
    assert_eq!(first.call("read", json!({ "events": true }))["events"], json!([]));
    assert_eq!(second.call("read", json!({ "events": true }))["events"], events);
}

#[test]
fn events_past_the_limit_are_counted_as_lost() {
    let balls = (0..100).map(|place| ball(&place.to_string(), [f64::from(place) * 2.0, 0.0, 0.0]));
    let zone =
        json!({ "kind": "static", "sensor": true, "shape": { "sphere": { "radius": 500 } } });
    let mut client = world_of(&Vec::from_iter([zone].into_iter().chain(balls)));
    client.call("change", json!({ "world": { "gravity": [0, 0, 0], "sleep": false } }));
    // Every ball enters or leaves in every step.
    for step in 0..700 {
        client.call("step", json!({ "change": [{ "body": 0, "enabled": step % 2 == 0 }] }));
    }
    let read = client.call("read", json!({ "events": true }));
    let events = read["events"].as_array().unwrap();
    assert_eq!((events.len(), &read["events_lost"]), (65_536, &json!(70_000 - 65_536)));
    assert_eq!(
        [&events[65_535]["kind"], &events[65_535]["step"]],
        [&json!("sensor_left"), &json!(700)]
    );
}
