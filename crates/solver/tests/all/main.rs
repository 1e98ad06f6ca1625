//! The solver against mechanics, on contacts found by a few lines of geometry rather than a world.

#[macro_use]
mod rig;

mod bodies;
mod contacts;
mod envelope;
mod joints;
