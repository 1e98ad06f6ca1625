//! Powers, and degrees and radians.

use super::{any_size, for_every_scalar};
use crate::{Fixed, Real, Rng, fixed, lit};

for_every_scalar!(powers_match_f64, powers_have_a_value_at_every_edge, angles_convert_as_in_f64);

const STEP: f64 = 1.0 / 4_294_967_296.0;

/// One unit in the last place of a value, or a little more.
fn resolution<R: Real>(value: f64) -> f64 {
    R::EPSILON.to_f64() * if R::IS_FIXED { 1.0 } else { value.abs() }
}

fn powers_match_f64<R: Real>() {
    let mut rng = Rng::new(1);
    for _ in 0..5000 {
        let (base, exponent): (R, R) =
            (rng.range(lit!(0.05), lit!(20)), rng.range(lit!(-4), lit!(4)));
        let whole = rng.below(9) as i32 - 4;
        for (found, exact) in [
            (base.powf(exponent), base.to_f64().powf(exponent.to_f64())),
            ((-base).powi(whole), (-base).to_f64().powf(whole.into())),
        ] {
            // Both sides may be a unit off.
            let error = (found.to_f64() - exact).abs();
            assert!(error <= 2.0 * resolution::<R>(exact), "{} {base} {exponent}", R::NAME);
        }
    }
}

#[test]
fn fixed_powers_keep_their_bound_over_the_whole_range() {
    let mut rng = Rng::new(2);
    for case in 0..200_000 {
        // Near 1, a large exponent magnifies any error of the logarithm.
        let near_one = Fixed::ONE + any_size(&mut rng, 31);
        let base = if case % 2 == 0 { near_one } else { any_size(&mut rng, 63).abs() };
        // Both arguments must be exact in `f64`.
        let base = Fixed::saturating_from_f64(base.to_f64()).max(Fixed::EPSILON);
        let log = rng.range(-25.0, 23.0);
        let exponent = Fixed::saturating_from_f64(log / base.to_f64().ln());
        let exact = base.to_f64().powf(exponent.to_f64()).min(Fixed::MAX.to_f64());
        let bound = 0.51 * STEP + exact * (1e-15 + 1e-18 * exponent.to_f64().abs());
        let found = base.powf(exponent);
        assert!((found.to_f64() - exact).abs() <= bound, "{base}^{exponent}: {found}, not {exact}");
    }
}

#[test]
fn whole_powers_of_whole_numbers_are_exact_in_fixed() {
    for (base, exponent) in (-40..=40).flat_map(|base| (0..40).map(move |power| (base, power))) {
        let beyond = if base < 0 && exponent % 2 == 1 { Fixed::MIN } else { Fixed::MAX };
        let exact = i32::checked_pow(base, exponent).map_or(beyond, Fixed::from_int);
        assert_eq!(Fixed::from_int(base).powi(exponent as i32), exact, "{base}^{exponent}");
    }
    assert_eq!(fixed!(0.5).powi(-30), Fixed::from_int(1 << 30));
    assert_eq!(fixed!(2).powi(-32), Fixed::EPSILON);
}

fn powers_have_a_value_at_every_edge<R: Real>() {
    let edges =
        [R::MIN, -R::TWO, R::NEG_ONE, -R::EPSILON, -R::ZERO, R::EPSILON, R::HALF, R::PI, R::MAX];
    for base in edges {
        assert_eq!((base.powf(R::ZERO), base.powf(R::ONE)), (R::ONE, base));
        assert_eq!(R::ONE.powf(base), R::ONE);
        assert!(edges.iter().all(|&exponent| base.powf(exponent).is_finite()));
    }
    assert_eq!((R::ZERO.powf(R::HALF), (-R::ZERO).powi(-1)), (R::ZERO, R::MAX));
    assert_eq!((-R::TWO).powf(R::HALF), R::ZERO);
    assert_eq!((R::MAX.powi(2), R::MIN.powi(2), R::MIN.powi(3)), (R::MAX, R::MAX, R::MIN));
    assert_eq!(R::HALF.powf(R::MAX), R::ZERO);
    assert_eq!((R::NEG_ONE.powi(i32::MAX), R::NEG_ONE.powi(i32::MIN)), (R::NEG_ONE, R::ONE));
    assert_eq!(lit!(R, 9).powf(R::HALF), lit!(3));
}

fn angles_convert_as_in_f64<R: Real>() {
    let mut rng = Rng::new(3);
    for _ in 0..20_000 {
        let angle = R::saturating_from_f64(any_size(&mut rng, 56).to_f64());
        let exact = [angle.to_f64().to_radians(), angle.to_f64().to_degrees()];
        for (found, exact) in [angle.to_radians(), angle.to_degrees()].into_iter().zip(exact) {
            // The factor and the product each round by half a unit, here and in the reference.
            let bound = resolution::<R>(exact) + exact.abs() * f64::EPSILON;
            assert!((found.to_f64() - exact).abs() <= bound, "{} {angle}", R::NAME);
        }
    }
    assert_eq!((lit!(R, 180).to_radians(), lit!(R, -90).to_radians()), (R::PI, -R::FRAC_PI_2));
    assert_eq!((R::MAX.to_degrees(), R::MIN.to_degrees()), (R::MAX, R::MIN));
}
