//! Decompositions of meshes whose volume and inside are known in closed form.

mod judge;
mod meshes;
mod refusals;
mod shells;
mod solids;
