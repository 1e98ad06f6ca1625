//! Tests of the import crate.

mod drives;
mod machines;
mod meshes;
mod riders;
mod rigs;
mod robots;
mod scenes;
mod support;
mod surroundings;
mod urdf;
