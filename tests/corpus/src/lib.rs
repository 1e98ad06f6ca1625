//! What the writer of a corpus shares with the tests that open it.
//!
//! `files/` has a folder for each release, which that release wrote and nothing may rewrite.

pub mod files;
pub mod gallery;
pub mod listing;
pub mod script;
