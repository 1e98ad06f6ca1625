//! The error bounds that docs/numbers.md states.

use core::f64::consts::PI;

use super::any_size;
use crate::{FastF32, Fixed, Real, Rng, fixed};

const STEP: f64 = 1.0 / 4_294_967_296.0;

/// Values below 2^21, which `f64` holds exactly, and the places where reductions change branch.
fn samples() -> impl Iterator<Item = Fixed> {
    let mut rng = Rng::new(2);
    let seams = (-64..=64)
        .flat_map(|n| [PI / 4.0, 1.0 / 16.0, 0.5 * 2_f64.ln()].map(|unit| unit * f64::from(n)));
    let near = |seam| (-2..=2).map(move |n| Fixed::saturating_from_f64(seam) + Fixed::from_bits(n));
    let random = (0..100_000).map(move |n| any_size(&mut rng, if n % 2 == 0 { 53 } else { 37 }));
    seams.flat_map(near).chain(random)
}

#[track_caller]
fn assert_within(steps: f64, relative: f64, actual: Fixed, expected: f64, input: Fixed) {
    let expected = expected.clamp(Fixed::MIN.to_f64(), Fixed::MAX.to_f64());
    let error = (actual.to_f64() - expected).abs();
    assert!(
        error <= steps * STEP + relative * expected.abs(),
        "at {input}: {actual}, not {expected}"
    );
}

#[test]
fn sine_and_cosine_are_within_0_51_steps() {
    for angle in samples() {
        assert_within(0.51, 0.0, angle.sin(), angle.to_f64().sin(), angle);
        assert_within(0.51, 0.0, angle.cos(), angle.to_f64().cos(), angle);
        assert_eq!((-angle).sin_cos(), (-angle.sin(), angle.cos()));
    }
}

#[test]
fn sine_and_cosine_of_huge_angles_are_within_one_step() {
    let mut rng = Rng::new(3);
    let angles = (0..20_000).map(|_| Fixed::from_bits(rng.next_u64() as i64 & !0x7FF));
    for angle in angles.chain([Fixed::MIN]) {
        assert_within(1.0, 0.0, angle.sin(), angle.to_f64().sin(), angle);
        assert_within(1.0, 0.0, angle.cos(), angle.to_f64().cos(), angle);
    }
}

#[test]
fn the_tangent_is_within_0_51_steps_and_one_part_in_1e9() {
    for angle in samples().filter(|angle| angle.abs() < fixed!(8)) {
        assert_within(0.51, 1e-9, angle.tan(), angle.to_f64().tan(), angle);
    }
}

#[test]
fn inverse_trigonometry_is_within_0_51_steps() {
    let mut rng = Rng::new(4);
    for value in samples() {
        let (y, x) = (any_size(&mut rng, 63), any_size(&mut rng, 63));
        assert_within(0.51, 0.0, y.atan2(x), y.to_f64().atan2(x.to_f64()), y);
        assert_within(0.51, 0.0, value.atan(), value.to_f64().atan(), value);
        for leg in [value, Fixed::ONE - value, value - Fixed::ONE] {
            let held = leg.to_f64().clamp(-1.0, 1.0);
            assert_within(0.51, 0.0, leg.asin(), held.asin(), leg);
            assert_within(0.51, 0.0, leg.acos(), held.acos(), leg);
        }
    }
    assert_within(0.51, 0.0, Fixed::MIN.atan2(Fixed::MIN), -0.75 * PI, Fixed::MIN);
}

#[test]
fn exponential_and_logarithm_are_within_0_51_steps() {
    for value in samples().chain([Fixed::MIN, Fixed::MAX]) {
        assert_within(0.51, 1e-15, value.exp(), value.to_f64().exp(), value);
        let positive = Real::max(value.abs(), Fixed::EPSILON);
        assert_within(0.51, 0.0, positive.ln(), positive.to_f64().ln(), positive);
    }
}

#[test]
fn fast_roots_are_within_one_part_in_eight_million() {
    for value in (1..f32::MAX.to_bits()).step_by(20_011).map(f32::from_bits) {
        let error = f64::from(FastF32(value).sqrt().0) / f64::from(value).sqrt() - 1.0;
        assert!(error.abs() < 1.25e-7, "{value}: {error}");
    }
}

#[test]
fn fast_trigonometry_is_within_4e_7() {
    let close = |actual: FastF32, expected: f64| (actual.to_f64() - expected).abs() < 4e-7;
    let mut rng = Rng::new(5);
    for _ in 0..100_000 {
        let angle =
            rng.range(FastF32(-1000.0), FastF32(1000.0)).scale_pow2(-(rng.below(12) as i32));
        assert!(close(angle.sin(), angle.to_f64().sin()), "{angle}");
        assert!(close(angle.cos(), angle.to_f64().cos()), "{angle}");
        let point = rng.in_cube(FastF32(1.0));
        let far = point.scale_pow2(rng.below(240) as i32 - 120);
        assert!(close(far.y.atan2(far.x), far.y.to_f64().atan2(far.x.to_f64())), "{far}");
        assert!(close(point.z.asin(), point.z.to_f64().asin()), "{point}");
        assert!(close(point.z.acos(), point.z.to_f64().acos()), "{point}");
    }
    let (sine, cosine) = FastF32::MAX.sin_cos();
    assert!(close(sine * sine + cosine * cosine, 1.0));
}
