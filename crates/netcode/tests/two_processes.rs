//! Runs the example as its reader would.

use std::fs;
use std::process::Command;

use instep::fixed::Number;
use instep_replay::{Replay, diff};

#[test]
fn two_players_roll_back_and_record_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep-netcode"));
    let output = command.args(["--frames=150", "--out"]).arg(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report = String::from_utf8(output.stdout).unwrap();
    let words: Vec<Vec<_>> = report.lines().map(|line| line.split(' ').collect()).collect();
    assert!(words[..2].iter().all(|line| line[2].parse::<u32>().unwrap() > 0), "{report}");
    assert_eq!(words[0][8..], words[1][8..], "the hashes differ");
    assert!(report.ends_with("are equal from step 0 to step 150\n"), "{report}");
    for file in fs::read_dir(folder.path()).unwrap() {
        instep_replay::check::<Number>(file.unwrap().path()).unwrap();
    }
}

#[test]
fn after_a_desync_both_players_dump_the_step_at_which_they_parted() {
    // With much jitter, one player's checksum is still on its way when that player notices.
    for weather in
        [["--delay=0", "--jitter=0", "--loss=0"], ["--delay=0", "--jitter=100", "--loss=10"]]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_instep-netcode"));
        command.args(weather).args(["--desync=15", "--out"]).arg(folder.path());
        let output = command.output().unwrap();
        let report = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && report.contains("found a desync"), "{report}");

        let [first, second] = ["player0.dump", "player1.dump"]
            .map(|name| Replay::load(folder.path().join(name)).expect(name));
        let comparison = diff::<Number>(&first, &second).unwrap();
        // The ring moves on by ten frames for each checksum that is lost both ways.
        let expected = comparison.common[0].max(16);
        assert_eq!(comparison.parting.map(|parting| parting.step), Some(expected), "{report}");
        assert!(report.contains(&format!("part at step {expected}.")), "{report}");
    }
}
