//! Tests of snapshots, replays and their files.

mod bad_bytes;
mod diff;
mod recording;
mod samples;
mod simulation;
mod snapshots;
mod support;
