//! What every scalar does alike.

use super::for_every_scalar;
use crate::{Fixed, ParseRealError, Real, Rng, fixed, lit};

for_every_scalar!(
    edge_cases_give_numbers,
    conversions_refuse_or_saturate,
    rounding_to_integers_matches_f64,
    exponents_bracket_their_values,
    keys_sort_as_values_do,
    parsing_names_the_fault,
    random_values_are_uniform,
);

fn edge_cases_give_numbers<R: Real>() {
    assert_eq!(R::NEG_ONE.sqrt(), R::ZERO);
    assert_eq!(R::ZERO.inv_sqrt(), R::MAX);
    assert_eq!(R::ZERO.ln(), R::MIN);
    assert_eq!(R::MAX.exp(), R::MAX);
    assert_eq!(R::MIN.abs(), R::MAX);
    assert_eq!(R::ZERO.sin_cos(), (R::ZERO, R::ONE));
    assert_eq!(R::ZERO.atan2(R::ZERO), R::ZERO);
    assert_eq!((-R::ZERO).atan2(-R::ZERO), R::ZERO);
    assert_eq!((-R::ZERO).atan2(R::NEG_ONE), R::PI);
    assert_eq!(R::TWO.acos(), R::ZERO);
    assert_eq!(R::ZERO.saturating_div(R::ZERO), R::ZERO);
    assert_eq!(R::MIN.saturating_mul(R::TWO), R::MIN);
    assert_eq!(R::MAX.checked_add(R::MAX), None);
    assert_eq!(R::MAX.checked_sub(R::MIN), None);
    assert_eq!(lit!(R, 2.25).sqrt(), lit!(1.5));
}

fn conversions_refuse_or_saturate<R: Real>() {
    assert_eq!(R::from_f64(f64::NAN), None);
    assert_eq!(R::from_f64(f64::INFINITY), None);
    assert_eq!(R::from_f64(-0.1), Some(lit!(-0.1)));
    assert_eq!(R::saturating_from_f64(f64::NAN), R::ZERO);
    assert_eq!(R::saturating_from_f64(f64::NEG_INFINITY), R::MIN);
    assert_eq!((R::MIN.to_int(), R::MAX.to_int()), (i32::MIN, i32::MAX));
    assert_eq!(R::from_bits64(R::NEG_ONE.to_bits64()), R::NEG_ONE);
}

fn rounding_to_integers_matches_f64<R: Real>() {
    for quarters in -20..=20 {
        let (value, exact) = (R::from_int(quarters) * lit!(0.25), f64::from(quarters) / 4.0);
        let rounded = [value.floor(), value.ceil(), value.round()].map(R::to_f64);
        assert_eq!(rounded, [exact.floor(), exact.ceil(), exact.round()]);
        assert_eq!(value.to_int(), exact as i32);
    }
}

fn exponents_bracket_their_values<R: Real>() {
    let smallest = R::from_bits64(1);
    assert_eq!(R::ZERO.exponent(), smallest.exponent() - 1);
    let mut value = smallest;
    for power in smallest.exponent()..R::MAX.exponent() {
        assert_eq!((value.exponent(), (-value - value - value).exponent()), (power, power + 1));
        assert_eq!((R::ONE.scale_pow2(power), value.scale_pow2(-power)), (value, R::ONE));
        value += value;
    }
    assert_eq!(R::MAX.scale_pow2(i32::MIN), R::ZERO);
}

fn keys_sort_as_values_do<R: Real>() {
    let ascending = [R::MIN, R::NEG_ONE, -R::EPSILON, R::ZERO, R::EPSILON, R::PI, R::MAX];
    assert!(ascending.is_sorted_by(|a, b| a.total_cmp(b).is_lt()));
}

fn parsing_names_the_fault<R: Real>() {
    assert_eq!(R::parse("-1.5"), Ok(lit!(-1.5)));
    assert_eq!(R::parse("+125e-3"), Ok(lit!(0.125)));
    assert_eq!(R::parse("1e999"), Err(ParseRealError::OutOfRange));
    for text in ["", "NaN", "inf", "1,5", "1.2.3", "e3"] {
        assert_eq!(R::parse(text), Err(ParseRealError::Malformed), "{text:?}");
    }
}

fn random_values_are_uniform<R: Real>() {
    // On a sphere, and so for any axis under a uniform rotation, height is uniform.
    let mut rng = Rng::new(8);
    let mut counts = [[0; 4]; 4];
    for _ in 0..8000 {
        let turned = rng.rotation::<R>() * crate::Vec3::Z;
        let heights = [rng.range(R::NEG_ONE, R::ONE), rng.direction().x, turned.y, turned.z];
        for (counts, height) in counts.iter_mut().zip(heights) {
            counts[((height + R::ONE) * R::TWO).to_int().min(3) as usize] += 1;
        }
    }
    assert!(counts.as_flattened().iter().all(|count| (1850..2150).contains(count)), "{counts:?}");
}

#[test]
fn the_generator_is_splitmix64() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.next_u64(), rng.next_u64()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
}

#[test]
fn fixed_literals_keep_digits_that_f64_loses() {
    assert_eq!(fixed!(2147483647.9999999998), Fixed::MAX);
    assert_eq!(fixed!(-2_147_483_648), Fixed::MIN);
    assert_eq!(["- 2_147_483_648", "- 0.1"].map(Fixed::from_literal), [Fixed::MIN, fixed!(-0.1)]);
    assert_eq!(Fixed::from_f64(2_147_483_648.0), None);
}
