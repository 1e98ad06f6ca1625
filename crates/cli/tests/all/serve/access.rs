//! The token, and the folder that clients are kept within.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::{CARTPOLE, Client, Port, eventually, request, stdio, text};

const SECRET: &str = "the-private-words";
const TETRAHEDRON: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const BALL: &str = "[[body]]\nshape.sphere.radius = 1";

#[test]
fn a_port_is_on_loopback_and_has_a_token_of_its_own() {
    let ports = [Port::open(&[]), Port::open(&[])];
    assert!(
        ports.iter().all(|port| port.address.starts_with("127.0.0.1:") && port.token.len() == 32)
    );
    assert_ne!(ports[0].token, ports[1].token);
}

#[test]
fn a_connection_that_does_not_begin_with_the_token_is_closed() {
    let port = Port::open(&[CARTPOLE]);
    let mut silent = port.stranger();
    let step = request("step", json!({}));
    let greet = |token: &str| request("authenticate", json!({ "token": token }));
    let openings = [
        step.to_string(),
        greet("").to_string(),
        greet(&port.token[1..]).to_string(),
        request("step", json!({ "token": port.token })).to_string(),
        json!([greet("wrong"), greet(&port.token)]).to_string(),
        " ".repeat(1024) + &greet(&port.token).to_string(),
        // What a web page could have a browser send.
        format!("POST / HTTP/1.1\r\nHost: {}\r\n\r\n{}", port.address, greet(&port.token)),
    ];
    for opening in openings {
        let mut stranger = port.stranger();
        stranger.send(format!("{opening}\n{step}"));
        // Closing with bytes unread resets the connection, which may overtake the refusal.
        assert!(stranger.is_closed() || stranger.receive().get("error").is_some(), "{opening}");
        assert!(stranger.is_closed(), "{opening}");
    }
    assert_eq!(silent.receive()["error"]["code"], -32001);
    assert!(silent.is_closed());

    let mut client = port.stranger();
    client.send(format!("\u{feff}\r\n{}\r\n{step}", greet(&port.token)));
    assert_eq!(client.receive()["result"], json!({}));
    assert_eq!(client.receive()["result"]["step"], 1);
}

#[test]
fn connections_have_a_limit_and_give_their_places_back() {
    let port = Port::open(&[]);
    let mut clients = Vec::from_iter((0..64).map(|_| port.client()));
    assert_eq!(port.stranger().receive()["error"]["code"], -32002);
    clients.pop();
    let greeting = request("authenticate", json!({ "token": port.token }));
    eventually(|| {
        let mut late = port.stranger();
        _ = writeln!(late.requests, "{greeting}");
        !late.is_closed() && late.receive().get("result").is_some()
    });
}

/// `root`, and beside it `outside`, with good files and with secret ones.
fn folders() -> TempDir {
    let top = tempfile::tempdir().unwrap();
    let files = [
        ("root/ball.toml", BALL),
        ("root/more/rock.obj", TETRAHEDRON),
        ("root/.hidden/ball.toml", BALL),
        ("outside/ball.toml", BALL),
        ("outside/rock.obj", TETRAHEDRON),
        ("outside/secret.toml", SECRET),
        ("outside/secret.xml", &format!("<{SECRET}>")),
        ("outside/part.xml", "<mujoco><worldbody><geom size='1'/></worldbody></mujoco>"),
        (
            "outside/part/model.sdf",
            "<sdf version='1.7'><model name='m'><link name='l'/></model></sdf>",
        ),
        ("outside/points.bin", &"\0".repeat(36)),
    ];
    files.into_iter().for_each(|(name, contents)| write(top.path(), name, contents));
    top
}

fn write(top: &Path, name: &str, contents: &str) {
    fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
    fs::write(top.join(name), contents).unwrap();
}

/// A client of each way to be kept within `root`.
fn confined(top: &Path, test: impl Fn(&mut Client)) {
    let root = top.join("root");
    test(&mut stdio(&["--root", text(&root)]));
    test(&mut Port::open(&[text(&root)]).client());
    test(&mut Port::open(&[text(&root.join("ball.toml"))]).client());
}

#[test]
fn a_path_out_of_the_folder_is_refused_whether_or_not_it_exists() {
    let top = folders();
    confined(top.path(), |client| {
        assert_eq!(client.call("scenes", json!({}))["scenes"], json!(["ball.toml"]));
        client.call("load", json!({ "path": top.path().join("root/more/../ball.toml") }));
        assert_eq!(client.status()["path"], "ball.toml");
        for name in ["ball.toml", "secret.toml", "none.toml", "none/none.toml"] {
            for path in [Path::new("../outside").join(name), top.path().join("outside").join(name)]
            {
                let message = client.refused(-32004, "load", json!({ "path": path }));
                assert!(message.ends_with("it is outside the server's folder"), "{message}");
                client.refused(
                    -32004,
                    "start_recording",
                    json!({ "path": path.with_extension("replay") }),
                );
            }
        }
        client.refused(401, "load", json!({ "path": "none/../../outside/ball.toml" }));
        client.refused(400, "start_recording", json!({ "path": "none/../../outside/a.replay" }));
        client.refused(-32004, "start_recording", json!({ "path": "ball.toml" }));
        client.refused(401, "load", json!({ "path": "more" }));
    });
    assert_eq!(fs::read_dir(top.path().join("outside")).unwrap().count(), 7);
}

#[test]
fn the_files_that_a_file_names_are_kept_within_the_folder_too() {
    let top = folders();
    let urdf = |mesh: &str| {
        let collision =
            format!("<collision><geometry><mesh filename='{mesh}'/></geometry></collision>");
        format!("<robot name='r'><link name='l'>{collision}</link></robot>")
    };
    let gltf = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "../outside/points.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    });
    write(top.path(), "root/side.gltf", &gltf.to_string());
    let include = "<include><uri>../outside/part</uri></include>";
    let files = [
        ("mesh.toml", "[[body]]\nshape.hull.path = '../outside/rock.obj'".into()),
        ("robot.toml", "[[robot]]\nname = 'r'\nfile = '../outside/part.xml'".into()),
        ("relative.urdf", urdf("../outside/rock.obj")),
        ("address.urdf", urdf(&format!("file://{}/outside/rock.obj", text(top.path())))),
        ("package.urdf", urdf("package://outside/rock.obj")),
        ("include.sdf", format!("<sdf version='1.7'><world name='w'>{include}</world></sdf>")),
        ("include.xml", "<mujoco><include file='../outside/part.xml'/></mujoco>".into()),
    ];
    let mut free = stdio(&[]);
    for (name, contents) in &files {
        write(top.path(), &format!("root/{name}"), contents);
        free.call("load", json!({ "path": top.path().join("root").join(name) }));
    }
    let hull = |path: &str| json!({ "body": [{ "shape": { "hull": { "path": path } } }] });
    confined(top.path(), |client| {
        files.iter().for_each(|(name, _)| _ = client.refused(401, "load", json!({ "path": name })));
        client.call("add", hull("more/rock.obj"));
        let robot = json!({ "robot": [{ "name": "r", "file": "../outside/secret.xml" }] });
        for tables in [hull("../outside/rock.obj"), hull("side.gltf"), robot] {
            let message = client.refused(401, "add", tables);
            assert!(
                message.contains("outside the server's folder") && !message.contains(SECRET),
                "{message}"
            );
        }
        let searching = json!({ "name": "r", "file": "package.urdf", "search_path": [".."] });
        client.refused(401, "add", json!({ "robot": [searching] }));
        client.refused(-32004, "load", json!({ "path": "package.urdf", "search_path": [".."] }));
    });
}

#[cfg(unix)]
#[test]
fn links_lead_neither_out_of_the_folder_nor_over_an_input() {
    let top = folders();
    let links = [
        ("../outside", "door"),
        ("../outside/ball.toml", "out.toml"),
        ("../outside/new.replay", "dangling.replay"),
        ("ball.toml", "in.toml"),
        ("ball.toml", "scene.replay"),
    ];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, top.path().join("root").join(name)).unwrap();
    }
    fs::hard_link(top.path().join("root/ball.toml"), top.path().join("root/hard.replay")).unwrap();
    confined(top.path(), |client| {
        client.call("load", json!({ "path": "in.toml" }));
        for path in ["door/ball.toml", "out.toml", "door/../outside/ball.toml"] {
            client.refused(-32004, "load", json!({ "path": path }));
        }
        for path in ["door/new.replay", "dangling.replay", "scene.replay", "hard.replay"] {
            client.refused(-32004, "start_recording", json!({ "path": path }));
        }
        assert_eq!(client.call("scenes", json!({}))["scenes"], json!(["ball.toml"]));
    });
}
