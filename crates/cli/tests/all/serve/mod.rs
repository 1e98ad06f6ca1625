//! `instep serve`, on pipes and on loopback.

mod access;
mod clients;
mod dragging;
mod editing;
mod protocol;
mod reading;
mod saving;
mod view;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{instep, json_lines};

const CARTPOLE: &str = "examples/cartpole/cartpole.toml";
const GRAVITY: f64 = 9.81;

/// Long enough for any machine. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

/// A running server, which is ended when this is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Client {
    requests: Box<dyn Write + Send>,
    replies: Box<dyn BufRead + Send>,
    /// Its own server, if it is on pipes.
    process: Option<Process>,
}

/// A server on a port of 127.0.0.1.
struct Port {
    address: String,
    token: String,
    _process: Process,
}

fn start(mode: &str, arguments: &[&str]) -> Client {
    let mut command = instep(&[&["serve", mode], arguments].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    Client {
        requests: Box::new(child.stdin.take().unwrap()),
        replies: Box::new(BufReader::new(child.stdout.take().unwrap())),
        process: Some(Process(child)),
    }
}

fn stdio(arguments: &[&str]) -> Client {
    start("--stdio", arguments)
}

impl Port {
    fn open(arguments: &[&str]) -> Self {
        let mut started = start("--json", arguments);
        let banner = started.receive();
        let [address, token] = ["address", "token"].map(|key| banner[key].as_str().unwrap().into());
        Self { address, token, _process: started.process.unwrap() }
    }

    fn socket(&self) -> TcpStream {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket
    }

    /// A connection that has not given the token.
    fn stranger(&self) -> Client {
        let socket = self.socket();
        let replies = Box::new(BufReader::new(socket.try_clone().unwrap()));
        Client { requests: Box::new(socket), replies, process: None }
    }

    fn client(&self) -> Client {
        let mut client = self.stranger();
        client.call("authenticate", json!({ "token": self.token }));
        client
    }
}

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

impl Client {
    fn send(&mut self, line: impl AsRef<[u8]>) {
        self.requests.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn receive_text(&mut self) -> String {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        line
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&self.receive_text()).expect("the server answers")
    }

    fn exchange(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.send(line);
        self.receive()
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.exchange(request(method, params).to_string());
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply["result"].take()
    }

    fn status(&mut self) -> Value {
        self.call("status", json!({}))
    }

    fn step(&mut self, steps: u32) -> Value {
        self.call("step", json!({ "steps": steps }))
    }

    fn body(&mut self, name: &str) -> Value {
        self.call("read", json!({ "bodies": [name] }))["bodies"][0].take()
    }

    /// Checks that a request is refused so, and changes nothing. Returns the message.
    #[track_caller]
    fn refused(&mut self, code: i32, method: &str, params: Value) -> String {
        let before = self.status();
        let reply = self.exchange(request(method, params).to_string());
        assert_eq!(reply["error"]["code"], code, "{method}: {reply}");
        assert_eq!(self.status(), before);
        reply["error"]["message"].as_str().unwrap().into()
    }

    /// Whether the server has closed the connection, with nothing more to say.
    fn is_closed(&mut self) -> bool {
        match self.replies.fill_buf() {
            Ok(rest) => rest.is_empty(),
            Err(error) => error.kind() == std::io::ErrorKind::ConnectionReset,
        }
    }
}

#[track_caller]
fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The last report of `instep run`.
fn run(scene: &str, arguments: &[&str]) -> Value {
    let output = instep(&[&["run", scene, "--json"], arguments].concat()).output().unwrap();
    json_lines(&output).pop().unwrap()
}

/// How many steps a replay has, all of which verify.
#[track_caller]
fn verified_steps(replay: &Path) -> u64 {
    let report =
        json_lines(&instep(&["verify", "--json", text(replay)]).output().unwrap()).remove(0);
    assert_eq!(report["verdict"], "verified");
    report["steps"].as_u64().unwrap()
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} is not {expected}");
}

/// A body of 2 kg and radius 0.5.
fn ball(name: &str, position: [f64; 3]) -> Value {
    let shape = json!({ "sphere": { "radius": 0.5 } });
    json!({ "name": name, "shape": shape, "mass": 2, "position": position })
}

/// Its top is at a height of 0.
fn floor() -> Value {
    let shape = json!({ "cuboid": { "half_extents": [50, 0.5, 50] } });
    json!({ "name": "floor", "kind": "static", "shape": shape, "position": [0, -0.5, 0] })
}

/// A server on pipes, with these bodies.
fn world_of(bodies: &[Value]) -> Client {
    let mut client = stdio(&[]);
    client.call("add", json!({ "body": bodies }));
    client
}
