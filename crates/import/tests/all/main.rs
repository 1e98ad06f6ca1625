//! Tests of the import crate.

mod meshes;
mod scenes;
