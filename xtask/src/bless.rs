//! `cargo xtask bless`: rewrites the sample files and the golden hashes.

use std::fs;

use anyhow::{Result, ensure};

use crate::report::{Report, golden_path};
use crate::shell;

pub(crate) fn run() -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn may_follow(version: u32, lines: &str) -> bool {
        let old = Report::parse("simulation version 2\ntower fixed a1 00a1").unwrap();
        let new = Report::parse(&format!("simulation version {version}\n{lines}")).unwrap();
        check_succession(&old, &new).is_ok()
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
