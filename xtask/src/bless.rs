//! `cargo xtask bless`: rewrites the sample files and the golden hashes.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::report::{Report, golden_path};
use crate::shell;

pub(crate) fn run() -> Result<()> {
    let mut samples = Vec::new();
    for entry in fs::read_dir(shell::root().join("tests/rollback/samples"))? {
        let path = entry?.path();
        let bytes = fs::read(&path)?;
        samples.push((path, bytes));
    }
    let outcome = rewrite(&samples);
    if outcome.is_err() {
        samples.iter().try_for_each(|(path, bytes)| fs::write(path, bytes))?;
    }
    outcome
}

fn rewrite(old_samples: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    // First, because the golden suite reads the sample snapshot.
    let samples =
        ["test", "--quiet", "--package", "instep-rollback-tests", "--", "--ignored", "bless"];
    shell::run(shell::cargo().args(samples))?;
    let text = shell::read(shell::cargo().args([
        "run",
        "--quiet",
        "--profile=cross",
        "--package=instep-runner",
    ]))?;
    let report = Report::parse(&text)?;
    if golden_path().exists() {
        check_succession(&Report::golden()?, &report)?;
        for (path, old) in old_samples {
            ensure!(
                sample_may_follow(old, &fs::read(path)?),
                "{} changed, so raise instep::SIMULATION_VERSION or instep::FORMAT_VERSION first",
                path.display(),
            );
        }
    }
    fs::write(golden_path(), text)?;
    println!("wrote {} hashes of simulation version {}", report.runs.len(), report.version);
    Ok(())
}

/// Within one simulation version, hashes may only be added.
fn check_succession(old: &Report, new: &Report) -> Result<()> {
    let describe = |run| Some(format!("{run} {}", new.fault(run)?));
    let changes: Vec<String> = old.runs.iter().filter_map(describe).collect();
    ensure!(new.version >= old.version, "the simulation version went down from {}", old.version);
    ensure!(
        changes.is_empty() || new.version > old.version,
        "results changed, so raise instep::SIMULATION_VERSION from {} first:\n  {}",
        old.version,
        changes.join("\n  "),
    );
    Ok(())
}

/// A sample may change only if a version in its header rises: the format's, or the simulation's.
fn sample_may_follow(old: &[u8], new: &[u8]) -> bool {
    let version =
        |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    old == new || [8, 12].into_iter().any(|at| version(new, at) > version(old, at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn may_follow(version: u32, lines: &str) -> bool {
        let old = Report::parse("simulation version 2\ntower fixed a1 00a1").unwrap();
        let new = Report::parse(&format!("simulation version {version}\n{lines}")).unwrap();
        check_succession(&old, &new).is_ok()
    }

    #[test]
    fn only_a_higher_version_may_change_a_sample() {
        let sample = |format: u8, simulation: u8, body: u8| {
            [b"INSTEPSN".as_slice(), &[format, 0, 0, 0, simulation, 0, 0, 0, body]].concat()
        };
        let old = sample(2, 2, 0);
        assert!(sample_may_follow(&old, &old));
        assert!(!sample_may_follow(&old, &sample(2, 2, 1)));
        assert!(!sample_may_follow(&old, &sample(2, 1, 1)));
        assert!(sample_may_follow(&old, &sample(3, 2, 1)));
        assert!(sample_may_follow(&old, &sample(2, 3, 1)));
    }

    #[test]
    fn only_a_higher_version_may_change_or_drop_a_hash() {
        assert!(may_follow(2, "slope fixed b2 00b2\ntower fixed a1 00a1"));
        assert!(!may_follow(2, "tower fixed a2 00a2"));
        assert!(!may_follow(2, "slope fixed b2 00b2"));
        assert!(!may_follow(1, "tower fixed a1 00a1"));
        assert!(may_follow(3, "tower fixed a2 00a2"));
    }
}
