//! Runs the example as its reader would.

use std::fs;
use std::process::Command;

use instep::fixed::Number;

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
