//! The golden suite on this machine.

#[test]
fn the_suite_prints_the_committed_hashes() {
    let mut report = String::new();
    instep_tests::run(&mut report).unwrap();
    let golden = include_str!("../../golden.txt");
    let advice = "`cargo xtask cross x86_64` names the step; `cargo xtask bless` accepts changes";
    for (line, expected) in report.lines().zip(golden.lines()) {
        assert_eq!(line, expected, "{advice}");
    }
    assert_eq!(report.lines().count(), golden.lines().count(), "{advice}");
}
