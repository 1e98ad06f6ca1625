//! Random robots and poses.

use instep_ik::{Inertia, Link, Robot};
use instep_math::{Mat3, Pose, Real, Rng, Vec3};

/// Calls a generic function once for each scalar.
macro_rules! in_every_scalar {
    ($law:ident($($argument:expr),*)) => {{
        $law::<f64>($($argument),*);
        $law::<instep_math::Fixed>($($argument),*);
        $law::<f32>($($argument),*);
        $law::<instep_math::FastF32>($($argument),*);
    }};
}
pub(crate) use in_every_scalar;

pub(crate) fn real<R: Real>(value: f64) -> R {
    R::saturating_from_f64(value)
}

pub(crate) fn reals<R: Real>(values: &[f64]) -> Vec<R> {
    values.iter().copied().map(real).collect()
}

pub(crate) fn random_values<R: Real, const N: usize>(robot: &Robot<R, N>, rng: &mut Rng) -> Vec<R> {
    let bound = real::<R>(7.0);
    robot
        .limits()
        .map(|limits| rng.range(limits.lower.max(-bound), limits.upper.min(bound)))
        .collect()
}

pub(crate) fn middle<R: Real, const N: usize>(robot: &Robot<R, N>) -> Vec<R> {
    robot.limits().map(|limits| limits.middle()).collect()
}

/// Nine links in a random tree, with every kind of joint. One seed gives one robot in any scalar.
pub(crate) fn random_tree<R: Real>(seed: u64, has_mimic: bool) -> Vec<Link<R>> {
    let mut rng = Rng::new(seed);
    let link = |index: usize| {
        let axis = rng.direction::<f64>().map(real);
        let link = match index {
            2 | 6 => Link::prismatic(axis, -R::HALF, R::HALF),
            3 => Link::fixed(),
            4 => Link::continuous(axis),
            5 if has_mimic => Link::continuous(axis).mimicking(7, -R::HALF, real(0.2)),
            7 if has_mimic => Link::continuous(axis).mimicking(1, real(1.5), real(-0.1)),
            _ => Link::revolute(axis, -R::TWO, R::TWO),
        };
        let origin = Pose::new(rng.in_cube(0.3).map(real), rng.rotation::<f64>().map(real));
        let moments = (rng.in_cube(0.004) + Vec3::splat(0.012)).map(real);
        let frame = Pose::new(rng.in_cube(0.1).map(real), rng.rotation::<f64>().map(real));
        let inertia =
            Inertia::new(real(rng.range(0.5, 3.0)), Vec3::ZERO, Mat3::from_diagonal(moments));
        let mut link = link.at(origin).with_inertia(inertia.transformed(&frame));
        link.parent = index.checked_sub(1 + rng.below(2) as usize);
        link
    };
    (0..9).map(link).collect()
}

#[track_caller]
pub(crate) fn assert_close<R: Real>(found: &[R], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let is_close = found.iter().zip(expected).all(|(a, b)| (a.to_f64() - b).abs() <= tolerance);
    assert!(is_close, "{found:?} is not within {tolerance} of {expected:?}");
}

/// `values + rates * time`.
pub(crate) fn advanced(values: &[f64], rates: &[f64], time: f64) -> Vec<f64> {
    values.iter().zip(rates).map(|(value, rate)| value + rate * time).collect()
}
