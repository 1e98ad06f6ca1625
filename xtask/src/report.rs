//! What the golden suite prints, and how two such reports differ.

use std::fmt;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::shell;

/// One case in one scalar.
pub(crate) struct Run {
    case: String,
    pub(crate) scalar: String,
    /// Two hex digits of the running hash for each step.
    trail: String,
    hash: String,
}

pub(crate) struct Report {
    pub(crate) version: u32,
    pub(crate) runs: Vec<Run>,
}

/// How a report departs from one run of another.
#[derive(Debug, PartialEq)]
pub(crate) enum Fault {
    Missing,
    /// Counted from 1. One time in 256 the hashes parted a step earlier.
    Differs {
        step: usize,
    },
}

pub(crate) fn golden_path() -> PathBuf {
    shell::root().join("tests/golden.txt")
}

impl Report {
    pub(crate) fn golden() -> Result<Self> {
        let path = golden_path();
        let read = || Self::parse(&fs::read_to_string(&path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        let version = lines.next().and_then(|line| line.strip_prefix("simulation version "));
        let version = version.context("the first line is not `simulation version N`")?.parse()?;
        let parse_run = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [case, scalar, trail, hash] => Ok(Run {
                case: case.into(),
                scalar: scalar.into(),
                trail: trail.into(),
                hash: hash.into(),
            }),
            _ => bail!("not a case, a scalar and two hashes: {line}"),
        };
        Ok(Self { version, runs: lines.map(parse_run).collect::<Result<_>>()? })
    }

    fn find(&self, case: &str, scalar: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.case == case && run.scalar == scalar)
    }

    pub(crate) fn hash(&self, case: &str, scalar: &str) -> Option<&str> {
        Some(&self.find(case, scalar)?.hash)
    }

    /// How this report fails to repeat a run, if it does.
    pub(crate) fn fault(&self, expected: &Run) -> Option<Fault> {
        let Some(run) = self.find(&expected.case, &expected.scalar) else {
            return Some(Fault::Missing);
        };
        let shared = run.trail.bytes().zip(expected.trail.bytes()).take_while(|(a, b)| a == b);
        let steps = run.trail.len().max(expected.trail.len()) / 2;
        let step = (shared.count() / 2 + 1).min(steps);
        (run.hash != expected.hash || run.trail != expected.trail)
            .then_some(Fault::Differs { step })
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} in {}", self.case, self.scalar)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => write!(formatter, "did not run"),
            Self::Differs { step } => write!(formatter, "first differs at step {step}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(line: &str) -> Option<Fault> {
        let golden = Report::parse("simulation version 1\r\ntower fixed a1b2c3 77c3\r\n").unwrap();
        Report::parse(&format!("simulation version 1\n{line}")).unwrap().fault(&golden.runs[0])
    }

    #[test]
    fn a_fault_names_the_first_step_that_differs() {
        assert_eq!(fault("tower fixed a1b2c3 77c3"), None);
        assert_eq!(fault("tower fixed a1b3d4 12d4"), Some(Fault::Differs { step: 2 }));
        assert_eq!(fault("tower fixed a1b2c3 76c3"), Some(Fault::Differs { step: 3 }));
        assert_eq!(fault("tower fixed a1 00a1"), Some(Fault::Differs { step: 2 }));
        assert_eq!(fault("tower f32 a1b2c3 77c3"), Some(Fault::Missing));
    }
}
