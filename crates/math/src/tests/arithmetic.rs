//! `Fixed` arithmetic against exact integers.

use proptest::prelude::*;

use super::{any_size, seeded};
use crate::{Fixed, Real, Rng, Wide, WideFixed, fixed};

fn any_fixed() -> impl Strategy<Value = Fixed> {
    prop_oneof![
        8 => (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift),
        1 => (-3_i64..=3, 0..63).prop_map(|(bits, shift)| bits << shift),
        1 => prop::sample::select(&[i64::MIN, i64::MAX, 0][..]),
    ]
    .prop_map(Fixed::from_bits)
}

fn raw(value: Fixed) -> i128 {
    value.to_bits().into()
}

/// The nearest integer to a quotient, with halves away from zero.
fn nearest(numerator: i128, divisor: i128) -> i128 {
    let away = 2 * (numerator % divisor).abs() >= divisor.abs();
    numerator / divisor + i128::from(away) * numerator.signum() * divisor.signum()
}

fn checked(bits: i128) -> Option<Fixed> {
    bits.try_into().ok().map(Fixed::from_bits)
}

fn saturated(bits: i128) -> Fixed {
    checked(bits).unwrap_or(if bits < 0 { Fixed::MIN } else { Fixed::MAX })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn products_round_to_nearest(a in any_fixed(), b in any_fixed()) {
        let exact = nearest(raw(a) * raw(b), 1 << 32);
        let wrapped = (raw(a) * raw(b)) << 32 >> 32;
        prop_assert_eq!(a.wrapping_mul(b).to_bits(), nearest(wrapped, 1 << 32) as i64);
        prop_assert_eq!(a.checked_mul(b), checked(exact));
        prop_assert_eq!(a.saturating_mul(b), saturated(exact));
        if let Some(product) = checked(exact) {
            prop_assert_eq!(a * b, product);
            prop_assert_eq!(raw(a.mul_toward_zero(b)), raw(a) * raw(b) / (1 << 32));
            prop_assert_eq!(a.widen().times(b), a.wide_mul(b));
        }
    }

    #[test]
    fn quotients_round_to_nearest(a in any_fixed(), b in any_fixed(), c in any_fixed()) {
        prop_assume!(c != Fixed::ZERO);
        let exact = nearest(raw(a) << 32, raw(c));
        prop_assert_eq!(a.checked_div(c), checked(exact));
        prop_assert_eq!(a / c, saturated(exact));
        prop_assert_eq!(raw(a % c), raw(a) % raw(c));
        prop_assert_eq!(a.mul_div(b, c), saturated(nearest(raw(a) * raw(b), raw(c))));
    }

    #[test]
    fn a_common_factor_cancels_in_a_wide_ratio(a in any_fixed(), b in any_fixed(), c in any_fixed()) {
        prop_assume!(c != Fixed::ZERO && b != Fixed::ZERO);
        prop_assert!((raw(a.wide_mul(c).ratio(b.wide_mul(c))) - raw(a / b)).abs() <= 1);
    }

    #[test]
    fn powers_of_two_round_as_products_do(a in any_fixed(), power in -100..64_i32) {
        let exact = if power < 0 { nearest(raw(a), 1 << -power) } else { raw(a) << power };
        if let Some(expected) = checked(exact) {
            prop_assert_eq!(a.scale_pow2(power), expected);
        }
        prop_assert_eq!(WideFixed::from_bits(raw(a)).scale_pow2(power).to_bits(), exact);
    }

    #[test]
    fn text_reads_back_exactly(a in any_fixed()) {
        prop_assert_eq!(a.to_string().parse(), Ok(a));
        let magnitude = raw(a).unsigned_abs();
        let (sign, fraction) = (if raw(a) < 0 { "-" } else { "" }, magnitude % (1 << 32));
        let every_digit = format!("{sign}{}.{:032}", magnitude >> 32, fraction * 5_u128.pow(32));
        prop_assert_eq!(format!("{a:.32}"), every_digit);
    }
}

#[test]
fn square_roots_round_to_nearest() {
    let mut rng = Rng::new(6);
    for _ in 0..200_000 {
        // Either side of a perfect square and of a rounding boundary, and somewhere between.
        let root = raw(any_size(&mut rng, 63).abs());
        let between = i128::from(rng.next_u64()) % (2 * root + 1);
        for offset in [-1, 0, root, root + 1, between] {
            let value = (root * root + offset).max(0);
            let floor = value.isqrt();
            let expected = floor + i128::from(value - floor * floor > floor);
            assert_eq!(WideFixed::from_bits(value).sqrt(), saturated(expected), "{value}");
        }
    }
    assert_eq!(WideFixed::MAX.sqrt(), Fixed::MAX);
}

#[test]
fn inverse_square_roots_round_to_nearest() {
    let mut rng = Rng::new(7);
    for _ in 0..200_000 {
        // The second and third values lie either side of a rounding boundary.
        let odd = u128::from(rng.next_u64() >> (32 + rng.below(16))) | 0x4_0001;
        let boundary = (((1 << 98) / (odd * odd)) as i64).max(1);
        for bits in [any_size(&mut rng, 63).abs().to_bits().max(1), boundary, boundary + 1] {
            let twice = ((1_i128 << 98) / i128::from(bits)).isqrt();
            assert_eq!(raw(Fixed::from_bits(bits).inv_sqrt()), (twice + 1) / 2, "{bits}");
        }
    }
    for bits in (0..126).flat_map(|shift| [5_i128 << shift >> 1, 1 << shift]) {
        let wide = WideFixed::from_bits(bits);
        let expected = wide.to_f64().sqrt().recip().min(Fixed::MAX.to_f64());
        assert!(
            (wide.inv_sqrt().to_f64() - expected).abs() <= 1.17e-10 + 1e-15 * expected,
            "{bits}"
        );
    }
}

#[test]
fn division_by_zero_saturates() {
    assert_eq!(fixed!(3) / Fixed::ZERO, Fixed::MAX);
    assert_eq!(fixed!(-3) / Fixed::ZERO, Fixed::MIN);
    assert_eq!(Fixed::ZERO / Fixed::ZERO, Fixed::ZERO);
    assert_eq!(Fixed::MIN / Fixed::NEG_ONE, Fixed::MAX);
    assert_eq!(fixed!(3) % Fixed::ZERO, Fixed::ZERO);
    assert_eq!(fixed!(3).checked_div(Fixed::ZERO), None);
}

#[test]
fn checked_roots_and_logarithms_refuse_what_has_none() {
    assert_eq!((-Fixed::EPSILON).checked_sqrt(), None);
    assert_eq!(fixed!(6.25).checked_sqrt(), Some(fixed!(2.5)));
    assert_eq!(Fixed::ZERO.checked_ln(), None);
    assert_eq!(Fixed::ONE.checked_ln(), Some(Fixed::ZERO));
}

#[test]
#[cfg_attr(instep_trap_overflow, should_panic = "fixed-point overflow")]
fn a_sum_out_of_range_wraps() {
    assert_eq!(Fixed::MAX + Fixed::EPSILON, Fixed::MIN);
}

#[test]
#[cfg_attr(instep_trap_overflow, should_panic = "fixed-point overflow")]
fn a_product_out_of_range_wraps() {
    assert_eq!(fixed!(65536) * fixed!(65537), fixed!(65536));
}

#[test]
fn damping_comes_to_rest_from_either_side() {
    for start in [Fixed::ONE, Fixed::NEG_ONE] {
        let end = (0..3000).fold(start, |speed, _| speed.mul_toward_zero(fixed!(0.99)));
        assert_eq!(end, Fixed::ZERO);
    }
}
