//! Tests of rest shapes, and of a soft body alone. The laws of one in a world are in the workspace's `tests`.

#[macro_use]
#[allow(dead_code, reason = "the solver's tests use the rest")]
#[path = "../../../solver/tests/all/dice.rs"]
mod dice;
mod shapes;
mod simulation;

use instep_math::{Real, Vec3};

fn vector<R: Real>(x: f64, y: f64, z: f64) -> Vec3<R> {
    Vec3::new(x, y, z).map(R::saturating_from_f64)
}
