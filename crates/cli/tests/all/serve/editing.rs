//! `load`, `add` and `change`.

use std::fs;

use instep_interface::{Body, BodyKind, Collider, Mass, Number, ScalarKind, Shape, World};
use serde_json::{Value, json};

use super::{CARTPOLE, GRAVITY, assert_near, ball, floor, run, stdio, text, world_of};
use crate::instep;

#[test]
fn tables_added_one_by_one_make_the_world_that_a_scene_does() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, arm) = (folder.path().join("all.toml"), folder.path().join("arm.urdf"));
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../../robots/arm.urdf"), &arm).unwrap();
    let cuboid = json!({ "cuboid": { "half_extents": [0.7, 0.2, 1.8] } });
    let capsule = json!({ "capsule": { "half_height": 0.5, "radius": 0.3 } });
    let hinge = |name: &str, x: i32| json!({ "name": name, "kind": "hinge", "bodies": ["floor", name], "anchor": [x, 3, 0] });
    let (mut follower, mut leader) = (hinge("a", 10), hinge("b", 12));
    follower["gear"] = json!({ "joint": "b", "ratio": -2 });
    leader["motor"] = json!({ "velocity": 1 });
    let tables = [
        (
            "body",
            json!([
                floor(), ball("a", [10.0, 3.0, 0.0]), ball("b", [12.0, 3.0, 0.0]), ball("c", [12.0, 3.2, 0.0]),
                { "shape": capsule, "position": [-5, 0.8, 0], "character": { "walk": [0, 0, 1] } },
                { "shape": cuboid, "position": [5, 0.8, 0], "mass": 1200, "vehicle": { "throttle": 1 },
                  "four_wheels": { "position": [0.8, -0.3, 1.3], "radius": 0.35 } },
            ]),
        ),
        ("joint", json!([follower, leader])),
        ("robot", json!([{ "name": "arm", "file": arm, "position": [0, 0.1, 0] }])),
        (
            "soft",
            json!([{ "mass": 1, "pin": [{ "particles": [0], "to": "a" }],
            "shape": { "rope": { "from": [10, 2.4, 0], "to": [9, 2.4, 0], "segments": 4 } } }]),
        ),
        ("exclude", json!([{ "bodies": ["b", "c"] }])),
    ];
    let (mut client, mut toml) = (stdio(&[]), String::new());
    for (key, list) in tables {
        toml += &format!("{key} = {}\n", list.to_string().replace("\":", "\"="));
        client.call("add", json!({ key: list }));
    }
    fs::write(&scene, toml).unwrap();
    assert_eq!(client.step(30)["hash"], run(text(&scene), &["--steps", "30"])["hash"]);
    assert_eq!(
        client.call("read", json!({ "joints": [2] }))["joints"][0]["name"].as_str().unwrap()[..4],
        *"arm/"
    );
}

#[test]
fn a_robot_loads_as_the_scene_that_convert_writes() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("robot.toml");
    let convert = ["convert", "robots/quadruped.urdf", "--free", "--out", text(&scene)];
    assert!(instep(&convert).output().unwrap().status.success());
    let mut client = stdio(&[]);
    client.call("load", json!({ "path": "robots/quadruped.urdf", "fixed": false }));
    assert_eq!(client.step(10)["hash"], run(text(&scene), &["--steps", "10"])["hash"]);
    client.refused(401, "load", json!({ "path": "robots/none.urdf" }));
    client.refused(-32602, "load", json!({ "path": scene, "fixed": false }));
    assert_eq!(client.call("load", json!({}))["step"], 0);
    assert_eq!(client.call("read", json!({ "bodies": true }))["bodies"], json!([]));
}

#[test]
fn pushes_follow_newtons_second_law() {
    let mut client = world_of(&[ball("ball", [0.0; 3])]);
    client.call("change", json!({ "world": { "gravity": [0, 0, 0], "rate": 100 } }));
    client.call("change", json!({ "body": "ball", "impulse": [3, 0, 0] }));
    let force = json!([{ "body": "ball", "force": [0, 4, 0], "torque": [0, 0, 1] }]);
    client.call("step", json!({ "steps": 50, "change": force, "repeat": true }));
    client.call("step", json!({ "steps": 50, "change": force }));
    let ball = client.body("ball");
    assert_near(&ball["velocity"][0], 3.0 / 2.0, 1e-6);
    assert_near(&ball["velocity"][1], 4.0 / 2.0 * 0.51, 1e-6);
    assert_near(&ball["angular_velocity"][2], 0.51 / (0.4 * 2.0 * 0.25), 1e-5);
}

#[test]
fn a_joint_is_driven_by_effort_speed_or_position() {
    let mut client = stdio(&[CARTPOLE]);
    client.call("change", json!({ "body": "pole", "remove": true }));
    let mut drive = |change: Value, steps| {
        let step = json!({ "steps": steps, "change": [change], "read": { "joints": ["slide"] } });
        client.call("step", step)["joints"][0].take()
    };
    let motor = |motor| json!({ "joint": "slide", "motor": motor });
    assert_near(&drive(motor(json!({ "effort": 2 })), 30)["speed"], 2.0 * 0.5, 1e-4);
    assert_near(&drive(motor(json!({ "velocity": -0.5 })), 30)["speed"], -0.5, 1e-4);
    assert_near(
        &drive(motor(json!({ "position": 1.5, "max_speed": 3 })), 60)["position"],
        1.5,
        1e-3,
    );
    let narrowed = json!({ "joint": "slide", "limits": [0, 1.6], "motor": { "effort": 2 } });
    assert_near(&drive(narrowed, 90)["position"], 1.6, 0.005);
}

#[test]
fn a_body_and_its_colliders_can_be_made_over() {
    let mut client = world_of(&[floor(), ball("ball", [0.0, 0.5, 0.0])]);
    let foot = json!({ "body": "ball", "shape": { "sphere": { "radius": 1 } } });
    client.call(
        "change",
        json!({ "body": "ball", "position": [0, 1, 0], "mass": 7, "gravity_scale": 2 }),
    );
    let added = client.call("add", json!({ "collider": [foot] }));
    assert_eq!(added["colliders"], json!([{ "body": 1, "number": 1 }]));
    let resting =
        client.call("step", json!({ "steps": 20, "read": { "contacts": true, "bodies": [1] } }));
    assert_near(&resting["bodies"][0]["position"][1], 1.0, 0.005);
    assert_near(&resting["contacts"][0]["normal_force"], 7.0 * 2.0 * GRAVITY, 0.5);

    client.call("change", json!({ "body": "ball", "collider": { "number": 1, "remove": true } }));
    client.step(60);
    assert_near(&client.body("ball")["position"][1], 0.5, 0.005);
    client.call("change", json!({ "body": "floor", "collider": { "sensor": true } }));
    client.step(60);
    assert!(client.body("ball")["position"][1].as_f64().unwrap() < -5.0);
}

#[test]
fn a_key_that_is_changed_acts_as_if_it_had_been_in_the_table() {
    let mut client = stdio(&[]);
    let mut motion = |table: &str, [given, changed]: [&Value; 2]| {
        let mut tables = json!({
            "body": [floor(), ball("it", [1.0, 0.9, 0.0])],
            "joint": [{ "name": "it", "kind": "hinge", "bodies": [0, 1], "anchor": [0, 1, 0], "axis": [0, 0, 1] }],
        });
        let mut change = json!({ table: "it" });
        let own = tables[table].as_array_mut().unwrap().last_mut().unwrap();
        for (into, keys) in [(own, given), (&mut change, changed)] {
            into.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        }
        client.call("reset", json!({}));
        client.call("add", tables);
        let push = json!({ "body": "it", "impulse": [0, -1, 0] });
        client.call("step", json!({ "steps": 30, "change": [change, push] }));
        client.body("it")["position"].take()
    };
    let cases = [
        ("body", json!({ "mass": 5 })),
        ("body", json!({ "mass": 2, "inertia": { "radii": [1, 1, 1] } })),
        ("body", json!({ "linear_damping": 3 })),
        ("body", json!({ "angular_damping": 3 })),
        ("body", json!({ "gravity_scale": -1 })),
        ("body", json!({ "lock_position": [false, true, false] })),
        ("body", json!({ "lock_rotation": [false, false, true] })),
        ("joint", json!({ "limits": [-0.2, 0.2] })),
        ("joint", json!({ "spring": { "frequency": 2, "rest": 0.1 } })),
        ("joint", json!({ "break_force": 10 })),
        ("joint", json!({ "break_torque": 0 , "limits": [0, 0] })),
        ("joint", json!({ "collide": true })),
    ];
    let none = json!({});
    for (table, keys) in cases {
        let changed = motion(table, [&none, &keys]);
        assert_eq!(changed, motion(table, [&keys, &none]), "{keys}");
        assert_ne!(changed, motion(table, [&none, &none]), "{keys}");
    }
}

#[test]
fn a_stale_id_is_refused_and_a_name_can_be_used_again() {
    let mut client = world_of(&[ball("ball", [0.0; 3])]);
    client.refused(401, "add", json!({ "body": [ball("ball", [2.0; 3])] }));
    client.call("change", json!({ "body": 0, "remove": true }));
    client.refused(200, "read", json!({ "bodies": ["ball"] }));
    let added = client.call("add", json!({ "body": [ball("ball", [2.0; 3])] }));
    assert_eq!(added["bodies"], json!([{ "id": 1_u64 << 32, "name": "ball" }]));
    assert_eq!(client.body("ball")["id"], 1_u64 << 32);
    client.refused(200, "change", json!({ "body": 0, "impulse": [1, 0, 0] }));
    client.refused(200, "read", json!({ "bodies": [0] }));
    client.refused(202, "change", json!({ "joint": "none", "passive": true }));
}

#[test]
fn a_new_body_leaves_room_for_one_that_the_scene_spawns_later() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("late.toml");
    fs::write(&scene, "[[body]]\nname = 'late'\nspawn_step = 2\nshape.sphere.radius = 1").unwrap();
    let mut client = stdio(&[]);
    client.call("load", json!({ "path": scene }));
    assert_eq!(
        client.call("add", json!({ "body": [ball("early", [5.0; 3])] }))["bodies"][0]["id"],
        1
    );
    client.step(3);
    assert_eq!(client.body("late")["id"], 0);
}

#[test]
fn a_request_that_is_refused_half_way_is_taken_back_whole() {
    let mut client = stdio(&[CARTPOLE]);
    let mut heavy = ball("heavy", [0.0; 3]);
    heavy["mass"] = json!(-1);
    let message = client.refused(101, "add", json!({ "body": [ball("new", [3.0; 3]), heavy] }));
    assert!(message.starts_with("body[1]: the mass must be"), "{message}");
    client.refused(200, "read", json!({ "bodies": ["new"] }));

    let (removal, push) =
        (json!({ "body": "pole", "remove": true }), json!({ "body": "pole", "force": [1, 0, 0] }));
    client.refused(200, "step", json!({ "change": [removal, push] }));
    client.refused(
        202,
        "step",
        json!({ "steps": 9, "change": [removal], "read": { "joints": ["hinge"] } }),
    );
    client.refused(
        101,
        "change",
        json!({ "body": "cart", "position": [0, 5, 0], "velocity": [1e6, 0, 0] }),
    );
    client.refused(401, "change", json!({ "step": 3, "gravity": [0, 0, 0] }));
    assert_eq!(client.body("pole")["id"], 2);
    assert_eq!(client.step(20)["hash"], run(CARTPOLE, &["--steps", "20"])["hash"]);
}

#[test]
fn a_fixed_too_long_for_an_f64_crosses_both_ways() {
    const MASS: &str = "900000000.0000000002";
    let exact = |text: &str| Number::parse(ScalarKind::Fixed, text).unwrap();
    let mut world = World::new(ScalarKind::Fixed);
    let sphere = Shape::Sphere { radius: 0.5.into() }.build(ScalarKind::Fixed).unwrap();
    let mut body = Body::new(BodyKind::Dynamic);
    body.mass = Mass::Total(exact(MASS));
    world.add_body(&body, &[Collider::new(sphere)]).unwrap();

    let mut client = stdio(&[]);
    let mut hash_with = |mass: &str| {
        client.call("reset", json!({}));
        let body =
            format!(r#"{{"body":[{{"shape":{{"sphere":{{"radius":0.5}}}},"mass":{mass}}}]}}"#);
        client.exchange(format!(r#"{{"jsonrpc":"2.0","id":1,"method":"add","params":{body}}}"#));
        client.status()["hash"].take()
    };
    let expected = format!("{:016x}", world.view().hash());
    assert_ne!(hash_with("900000000"), expected);
    assert_eq!(hash_with(&format!("{MASS:?}")), expected);
    assert_eq!(hash_with(MASS), expected);

    // A slow ray takes long to arrive.
    let (origin, direction) = ([0.0, 1000.1, 0.0], [0.0, -1e-6, 0.0]);
    let ray = instep_interface::Ray {
        origin: origin.map(Number::from),
        direction: direction.map(Number::from),
        max_time: Number::MAX,
    };
    let time = world.view().cast_ray(&ray, Default::default()).unwrap().unwrap().time;
    assert_ne!(time, Number::from(time.to_f64()));
    let rays = json!({ "rays": [{ "origin": origin, "direction": direction }] });
    client.send(super::request("read", rays).to_string());
    let reply = client.receive_text();
    assert_eq!(exact(reply.split_once(r#""time":"#).unwrap().1.split_once(',').unwrap().0), time);
}

#[test]
fn what_is_read_can_be_written_back_unchanged() {
    let mut client = world_of(&[ball("ball", [0.1, 0.2, 0.3])]);
    client
        .call("step", json!({ "steps": 7, "change": [{ "body": 0, "impulse": [0.1, 0, 1e-7] }] }));
    let everything = json!({ "bodies": true, "world": true });
    let before = client.call("read", everything.clone());
    let body = &before["bodies"][0];
    client.call("change", json!({ "body": 0, "position": [9, 9, 9], "world": { "rate": 30 } }));
    let (position, velocity) = (&body["position"], &body["velocity"]);
    client.call(
        "change",
        json!({ "body": 0, "position": position, "velocity": velocity, "world": before["world"] }),
    );
    let after = client.call("read", everything);
    assert_eq!([&after["bodies"], &after["world"]], [&before["bodies"], &before["world"]]);
}
