//! Tests of the whole engine.

mod fast_bodies;
mod golden;
