//! Reads replays and dumps, and plays whatever is accepted.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    instep_rollback_tests::hostile::replay(bytes);
});
