//! `cargo xtask commands`: a release's scene files and command lines still work.
//!
//! `tests/compatibility/RELEASE/commands.txt` lists the command lines, and explains its own syntax.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::cross::SCALARS;
use crate::shell;

/// In metres, radians and the like: wide enough for any simulation version that is right.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A commit that has a folder in tests/compatibility.
    release: String,
    /// The command to try [default: a release build of the working tree].
    #[arg(long)]
    program: Option<PathBuf>,
}

pub(crate) fn run(Arguments { release, program }: &Arguments) -> Result<()> {
    let folder = shell::root().join("tests/compatibility").join(release);
    let mut script = fs::read_to_string(folder.join("commands.txt"))
        .with_context(|| format!("there are no command lines in {}", folder.display()))?;
    let program = program.as_ref().map_or_else(build, |program| Ok(path::absolute(program)?))?;

    let tree = shell::check_out(release)?;
    for input in fs::read_dir(folder.join("inputs"))? {
        let input = input?;
        fs::copy(input.path(), tree.path().join(input.file_name()))?;
    }
    for scene in fs::read_dir(tree.path().join("tests/scenes"))? {
        let scene = scene?;
        // A folder there holds the files that scenes name.
        if scene.file_type()?.is_dir() {
            continue;
        }
        let name = scene.file_name();
        for scalar in SCALARS {
            script += &format!("\n$ instep run tests/scenes/{} --scalar {scalar}", name.display());
        }
    }

    let cases: Vec<Case> =
        script.split("\n$ instep ").skip(1).map(Case::parse).collect::<Result<_>>()?;
    let fault = |case: &Case| {
        let error = case.check(&program, tree.path()).err()?;
        Some(format!("instep {}\n  {error:#}", case.line))
    };
    let faults: Vec<_> = cases.iter().filter_map(fault).collect();
    ensure!(faults.is_empty(), "these no longer work as in {release}\n{}", faults.join("\n"));
    println!("All {} command lines of {release} work.", cases.len());
    Ok(())
}

fn build() -> Result<PathBuf> {
    shell::run(shell::cargo().args(["build", "--release", "--target-dir=target"]))?;
    Ok(shell::root().join("target/release/instep"))
}

/// A command line, and what it must do.
#[derive(Default)]
struct Case<'a> {
    line: &'a str,
    status: i32,
    files: Vec<&'a str>,
    phrases: Vec<&'a str>,
    objects: Vec<Value>,
}

impl<'a> Case<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let mut lines = text.lines().filter(|line| !line.is_empty());
        let mut case = Self { line: lines.next().unwrap_or_default(), ..Self::default() };
        for line in lines {
            match line.split_once(' ') {
                Some(("exit", status)) => case.status = status.parse()?,
                Some(("writes", file)) => case.files.push(file),
                Some(("says", phrase)) => case.phrases.push(phrase),
                _ => {
                    case.objects.push(serde_json::from_str(line).with_context(|| line.to_owned())?)
                }
            }
        }
        Ok(case)
    }

    fn check(&self, program: &Path, folder: &Path) -> Result<()> {
        let (words, input) = match self.line.split_once(" < ") {
            Some((words, file)) => (words, File::open(folder.join(file))?.into()),
            None => (self.line, Stdio::null()),
        };
        for file in &self.files {
            ensure!(!folder.join(file).exists(), "{file} was there before it ran");
        }
        let mut command = shell::command(program);
        let output = command.args(words.split(' ')).current_dir(folder).stdin(input).output()?;
        if output.status.code() != Some(self.status) {
            bail!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim());
        }
        for file in &self.files {
            let is_written = fs::metadata(folder.join(file)).is_ok_and(|file| file.len() > 0);
            ensure!(is_written, "it did not write {file}");
        }
        let text = String::from_utf8(output.stdout)?;
        for phrase in &self.phrases {
            ensure!(text.contains(phrase), "it did not say `{phrase}`");
        }
        let count = text.lines().count();
        ensure!(self.objects.is_empty() || self.objects.len() == count, "it printed {count} lines");
        for (line, expected) in text.lines().zip(&self.objects) {
            ensure!(holds(&serde_json::from_str(line)?, expected), "{line}\n  lacks {expected}");
        }
        Ok(())
    }
}

/// Whether a value has all that is expected of it. An object may have more.
fn holds(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        _ if expected == "*" => true,
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, expected)| actual.get(key).is_some_and(|actual| holds(actual, expected))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| holds(a, b))
        }
        _ => match (actual.as_f64(), expected.as_f64()) {
            (Some(actual), Some(expected)) => (actual - expected).abs() <= TOLERANCE,
            _ => actual == expected,
        },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_new_file_counts_as_written() -> Result<()> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("old"), "text")?;
        let case = Case::parse("old new\nwrites new")?;
        let check = |program| case.check(Path::new(program), folder.path());
        assert!(check("true").is_err());
        check("cp")?;
        assert!(check("cp").is_err());
        Ok(())
    }

    #[test]
    fn a_report_may_gain_fields_but_not_lose_or_change_them() {
        let expected = json!({"hash": "*", "at": [1, 2], "state": "asleep"});
        assert!(holds(
            &json!({"hash": 0, "at": [1.01, 2], "state": "asleep", "new": 1}),
            &expected
        ));
        assert!(!holds(&json!({"at": [1, 2], "state": "asleep"}), &expected));
        assert!(!holds(&json!({"hash": 0, "at": [1.1, 2], "state": "asleep"}), &expected));
        assert!(!holds(&json!({"hash": 0, "at": [1, 2, 3], "state": "asleep"}), &expected));
        assert!(!holds(&json!({"hash": 0, "at": [1, 2], "state": "awake"}), &expected));
    }
}
