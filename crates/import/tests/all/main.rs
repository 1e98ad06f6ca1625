//! Tests of the import crate.

mod meshes;
mod robots;
mod scenes;
mod urdf;
