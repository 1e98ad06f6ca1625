//! Tests of the import crate.

mod drives;
mod formats;
mod machines;
mod meshes;
mod mjcf;
mod riders;
mod rigs;
mod robots;
mod scenes;
mod sdf;
mod soft;
mod support;
mod surroundings;
mod urdf;
mod worlds;
