//! Round trips of act, step and observe on the cart-pole of `examples/cartpole`, through
//! `instep serve --stdio`, beside a bare echo of the same lines through the same kind of pipes.
//!
//! Two processes take turns here, so this suite alone goes by the wall clock.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::frame::{Bench, print_row};

const NAME: &str = "server/cartpole";
const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/cartpole/cartpole.toml");
const TRIPS: u32 = 10_000;

/// The variable that names the `instep` program.
const PROGRAM: &str = "INSTEP_PROGRAM";
/// The argument with which this program starts itself as the echo.
const ECHO: &str = "--echo";

pub fn run(bench: &Bench) {
    if std::env::args().any(|argument| argument == ECHO) {
        return echo();
    }
    if !bench.wants(NAME) {
        return;
    }
    let program = std::env::var_os(PROGRAM).expect("`cargo xtask bench` names the program");
    let mut server = Peer::start(Command::new(program).args(["serve", "--stdio", SCENE]));
    let mut mirror = Peer::start(Command::new(std::env::current_exe().unwrap()).arg(ECHO));

    let (mut best, mut tilt) = ([Duration::MAX; 2], 0.0);
    for _ in 0..5 {
        let start = Instant::now();
        (0..TRIPS).for_each(|_| _ = mirror.exchange(&request(0.0)));
        best[0] = start.elapsed().min(best[0]);

        server.exchange("{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"reset\"}\n");
        let start = Instant::now();
        tilt = balance(&mut server);
        best[1] = start.elapsed().min(best[1]);
    }
    let notes = [String::new(), format!(", and the pole ends {tilt:.4} rad from upright")];
    for ((contestant, taken), note) in ["echo", "instep serve"].into_iter().zip(best).zip(notes) {
        let seconds = taken.as_secs_f64() / f64::from(TRIPS);
        let note = format!("{:.0} round trips a second{note}", 1.0 / seconds);
        print_row(NAME, contestant, seconds, Some(taken.div_duration_f64(best[0])), &note);
    }
}

/// Closes the loop as `balance.py` does, and returns how far the pole leans at the end.
fn balance(server: &mut Peer) -> f64 {
    let mut state = [0.0, 0.0, 0.3, 0.0];
    for _ in 0..TRIPS {
        let effort = state.iter().zip([3.2, 4.7, 45.0, 11.0]).map(|(it, gain)| it * gain).sum();
        let reply: Value = serde_json::from_str(server.exchange(&request(effort))).unwrap();
        let read = |joint: usize, key| reply["result"]["joints"][joint][key].as_f64().unwrap();
        state = [read(0, "position"), read(0, "speed"), read(1, "position"), read(1, "speed")];
    }
    state[2].abs()
}

fn request(effort: f64) -> String {
    let change = format!(r#"[{{"joint":"slide","motor":{{"effort":{effort},"max_force":20}}}}]"#);
    let params = format!(r#"{{"change":{change},"read":{{"joints":["slide","hinge"]}}}}"#);
    format!(r#"{{"jsonrpc":"2.0","id":1,"method":"step","params":{params}}}"#) + "\n"
}

fn echo() {
    for line in io::stdin().lines() {
        io::stdout().write_all((line.unwrap() + "\n").as_bytes()).unwrap();
    }
}

/// A program that answers each line with one.
struct Peer {
    child: Child,
    replies: BufReader<ChildStdout>,
    reply: String,
}

impl Peer {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child, reply: String::new() }
    }

    fn exchange(&mut self, line: &str) -> &str {
        self.child.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
        self.reply.clear();
        self.replies.read_line(&mut self.reply).unwrap();
        &self.reply
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.child.wait();
    }
}
