//! The live view's HTTP. `viewer/test/live.test.js` drives the page itself.

use std::fs;
use std::io::Read;

use super::*;

/// A server with a view, and a client on its ordinary port.
struct Site {
    address: String,
    token: String,
    client: Client,
    _port: Port,
}

impl Site {
    fn open(path: &str) -> Self {
        let mut started = start("--json", &["--view", path]);
        let banner = started.receive();
        let [address, token, link] =
            ["address", "token", "view"].map(|key| banner[key].as_str().unwrap().to_owned());
        let port = Port { address, token, _process: started.process.unwrap() };
        let (address, token) =
            link.strip_prefix("http://").unwrap().split_once("/#token=").unwrap();
        assert!(address.starts_with("127.0.0.1:"));
        Self { address: address.into(), token: token.into(), client: port.client(), _port: port }
    }

    /// The status and the JSON of the response.
    fn post_as(&self, token: &str, path: &str, body: &str) -> (u16, Value) {
        let (mut socket, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        let head = format!("POST {path} HTTP/1.1\r\nHost: {}\r\nConnection: close", self.address);
        let length = body.len();
        write!(
            socket,
            "{head}\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        socket.read_to_string(&mut response).unwrap();
        let json = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        (response.split(' ').nth(1).unwrap().parse().unwrap(), json)
    }

    fn post(&self, path: &str, body: &str) -> Value {
        self.post_as(&self.token, path, body).1
    }
}

#[test]
fn a_page_is_sent_each_shape_once_and_a_sample_only_when_the_world_has_changed() {
    let mut site = Site::open(CARTPOLE);
    let sizes = |frame: &Value| {
        let visuals = frame["visuals"].as_array().unwrap().len();
        (frame["setting"].is_object(), visuals, frame["sample"].is_object())
    };
    let bodies = run(CARTPOLE, &["--steps", "0"])["bodies"].as_array().unwrap().len();
    assert_eq!(sizes(&site.post("/frame?1", "")), (true, bodies, true));
    assert_eq!(sizes(&site.post("/frame?1", "")), (false, 0, false));

    site.client.call("add", json!({ "body": [ball("new", [0.0, 5.0, 0.0])] }));
    let (stepped, frame) = (site.client.step(3), site.post("/frame?1", ""));
    assert_eq!((sizes(&frame), &frame["sample"]["caption"]), ((false, 1, true), &stepped["hash"]));
    assert_eq!(sizes(&site.post("/frame?2", "")), (true, bodies + 1, true));

    site.client.call("load", json!({}));
    assert_eq!(sizes(&site.post("/frame?1", "")), (true, 0, true));
}

#[test]
fn a_call_needs_the_token_and_pages_are_limited() {
    let (mut site, step) = (Site::open(CARTPOLE), request("step", json!({})).to_string());
    for (token, path) in [("", "/rpc?1"), ("0", "/rpc?1"), ("", "/frame?1")] {
        let (status, reply) = site.post_as(token, path, &step);
        assert_eq!((status, &reply["error"]["code"]), (403, &json!(-32001)));
    }
    assert_eq!(site.post("/rpc?1", "{")["error"]["code"], -32700);
    assert_eq!(site.client.status()["step"], 0);
    let is_refused = |page| site.post(&format!("/frame?{page}"), "")["error"]["code"] == -32002;
    assert!((0..1000).any(is_refused));
}

#[test]
fn the_drag_of_a_page_that_falls_silent_ends() {
    let mut site = Site::open(CARTPOLE);
    site.client.call("add", json!({ "body": [ball("held", [0.0, 50.0, 0.0])] }));
    site.post(
        "/rpc?1",
        &request("drag", json!({ "body": "held", "target": [0, 50, 0] })).to_string(),
    );
    eventually(|| {
        std::thread::sleep(Duration::from_millis(100));
        site.client.step(100);
        site.client.body("held")["position"][1].as_f64().unwrap() < 49.0
    });
}

/// A client reads nothing outside its folder, so the examples have their own copies of the robots.
#[test]
fn every_example_loads_from_its_own_folder() {
    let mut site = Site::open("tests/scenes");
    let scenes = site.client.call("scenes", json!({}))["scenes"].take();
    assert!(scenes.as_array().unwrap().len() >= 18);
    for path in scenes.as_array().unwrap() {
        site.client.call("load", json!({ "path": path }));
    }
    let read = |path| fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for robot in ["robots/arm.urdf", "robots/quadruped.urdf"] {
        assert_eq!(read(robot.to_owned()), read(format!("tests/scenes/{robot}")));
    }
}
