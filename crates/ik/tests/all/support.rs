//! Random robots and poses.

use instep_ik::{Inertia, Link, Robot};
use instep_math::{Mat3, Pose, Real, Rng, ScalarKind, Vec3};
use proptest::test_runner::{Config, RngSeed, TestRunner};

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

/// Makes a test of each `fn law<R: Real>(seed: u64)`, over this many seeds in every scalar.
/// `PROPTEST_CASES` asks for more.
macro_rules! laws {
    ($cases:literal: $($law:ident),* $(,)?) => {
        mod laws {$(
            #[test]
            fn $law() {
                use super::$law;
                crate::support::for_seeds($cases, |seed| crate::support::in_every_scalar!($law(seed)));
            }
        )*}
    };
}
pub(crate) use laws;

pub(crate) fn for_seeds(cases: u32, law: impl Fn(u64)) {
    let mut config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    let run = |seed| {
        law(seed);
        Ok(())
    };
    TestRunner::new(config).run(&proptest::num::u64::ANY, run).unwrap();
}

/// One of three bounds: for `f64`, for `Fixed`, and for the 32-bit floats.
pub(crate) fn by_scalar<R: Real>([double, fixed, single]: [f64; 3]) -> f64 {
    match R::KIND {
        ScalarKind::F64 => double,
        ScalarKind::Fixed => fixed,
        _ => single,
    }
}

pub(crate) fn doubles<R: Real>(values: &[R]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64()).collect()
}

pub(crate) fn real_pose<R: Real>(pose: Pose<f64>) -> Pose<R> {
    Pose::new(pose.position.map(real), pose.rotation.map(real))
}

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
    assert!(is_close, "in {}, {found:?} is not within {tolerance} of {expected:?}", R::NAME);
}

/// The tolerance is a fraction of the largest expected entry.
#[track_caller]
pub(crate) fn assert_relative<R: Real>(found: &[R], expected: &[f64], tolerance: f64) {
    let largest = expected.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    assert_close(found, expected, tolerance * largest);
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `values + rates * time`.
pub(crate) fn advanced(values: &[f64], rates: &[f64], time: f64) -> Vec<f64> {
    values.iter().zip(rates).map(|(value, rate)| value + rate * time).collect()
}
