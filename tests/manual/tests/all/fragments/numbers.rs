//! Contexts for `numbers.md`.

use instep::fixed::{Number, Pose, Real, Vec3};

fn conversions(pose: Pose) {
    numbers_glam_and_nalgebra!();
}

fn wide_products(a: Vec3, b: Vec3, reach: Number) {
    numbers_staying_in_range!();
}
