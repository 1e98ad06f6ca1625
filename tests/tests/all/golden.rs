//! The golden suite on this machine.

use crate::support::eager_pool;

#[test]
fn the_suite_prints_the_committed_hashes() {
    let mut report = String::new();
    instep_tests::run(&mut report).unwrap();
    assert_is_golden(&report);
}

#[test]
fn the_suite_prints_them_on_any_number_of_threads() {
    for threads in [1, 2, 3, 8] {
        let mut report = String::new();
        instep_tests::run_on(&mut report, &eager_pool(threads)).unwrap();
        assert_is_golden(&report);
    }
}

#[track_caller]
fn assert_is_golden(report: &str) {
    let golden = include_str!("../../golden.txt");
    let advice = "`cargo xtask cross x86_64` names the step; `cargo xtask bless` accepts changes";
    for (line, expected) in report.lines().zip(golden.lines()) {
        assert_eq!(line, expected, "{advice}");
    }
    assert_eq!(report.lines().count(), golden.lines().count(), "{advice}");
}
