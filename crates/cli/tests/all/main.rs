//! Tests that drive the `instep` binary from outside.

mod convert;
mod decompose;
mod files;
mod manual;
mod query;
mod replays;
mod robot;
mod run;
mod serve;
mod soft;
mod view;

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// The binary with these arguments, in the root of the repository.
fn instep(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep"));
    command.args(arguments).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    command
}

/// The JSON Lines of a run that went well and had nothing to complain of.
fn json_lines(output: &Output) -> Vec<Value> {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The replies of a command that reads these bytes on its standard input.
fn replies(arguments: &[&str], requests: impl AsRef<[u8]>) -> Vec<Value> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(requests.as_ref()).unwrap();
    input.rewind().unwrap();
    json_lines(&instep(arguments).stdin(input).output().unwrap())
}
