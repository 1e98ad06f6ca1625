//! The imports and variables that each fragment of the manual takes for granted.
//!
//! The block under "Whole turns" in `world.md` would be the macro `world_whole_turns!`, and a second
//! block under that heading `world_whole_turns_2!`. A fragment that needs no context runs as a test.
//! The rest are in functions that nothing calls, so they are type-checked but generate no code.

#![allow(dead_code, reason = "a context is never called")]
#![allow(unused_variables, reason = "a fragment names its results for the reader")]

include!(concat!(env!("OUT_DIR"), "/fragments.rs"));

mod geometry;
mod interface;
mod numbers;
mod robots;
mod rollback;
mod standalone;
mod world;

type Outcome = Result<(), Box<dyn std::error::Error>>;
