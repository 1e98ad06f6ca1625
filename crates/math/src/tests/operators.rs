//! Spellings that must compile on a concrete scalar, with every trait in scope.

use crate::*;

#[test]
fn items_of_two_traits_are_not_ambiguous() {
    macro_rules! check {
        ($($scalar:ident),*) => {$({
            let [one, two, four] = [1, 2, 4].map($scalar::from_int);
            assert_eq!([one.max(two), one.min(two), four.clamp(one, two)], [two, one, two]);
            assert_eq!(one.clamp(four, two), two, "crossed bounds give the upper one");
            assert_eq!([one, four].into_iter().fold($scalar::ZERO, $scalar::max), four);
            assert_eq!([four.sqrt(), (-two).abs(), one.scale_pow2(1), four.inv_sqrt() * four], [two; 4]);
            assert_eq!((four.exponent(), four.to_f64(), $scalar::MAX.min(one)), (2, 4.0, one));
            let (small, large) = (one.widen(), two.wide_mul(two));
            assert_eq!((small.max(large), small.min(large)), (large, small));
        })*};
    }
    check!(Fixed, FastF32);
}

/// A second `Mul` or `Div` for any of these types would stop this from compiling.
#[cfg(not(feature = "mixed-operators"))]
#[test]
fn the_right_side_of_an_operator_is_inferred() {
    let mut x = fixed!(3) * 2.into() / lit!(4);
    x *= lit!(4);
    x /= 3.into();
    assert_eq!(x, fixed!(2));
    assert_eq!(FastF32(3.0) * 2.0.into() / lit!(4), FastF32(1.5));
    assert_eq!(Vec3::splat(x) * lit!(3) / 6.into(), Vec3::ONE);
    assert_eq!(Vec2::splat(x) * lit!(3) / 6.into(), Vec2::ONE);
}

#[test]
fn an_integer_on_the_left_is_exact() {
    let mut rng = Rng::new(1);
    for _ in 0..1000 {
        let (n, x) = (rng.below(2001) as i32 - 1000, super::any_size(&mut rng, 50));
        assert_eq!((n * x).to_bits(), i64::from(n) * x.to_bits());
        assert_eq!(n * Vec3::new(x, -x, Fixed::ONE), Vec3::new(n * x, -n * x, n.into()));
    }
    assert_eq!((1 / fixed!(-4), 1 / Fixed::ZERO), (fixed!(-0.25), Fixed::MAX));
    assert_eq!((2 * FastF32(1.5), 3 / FastF32(2.0)), (FastF32(3.0), FastF32(1.5)));
    assert_eq!(0.5 * Vec2::new(2.0_f32, 4.0), Vec2::new(1.0, 2.0));
}

#[cfg(feature = "mixed-operators")]
#[test]
fn an_integer_or_a_vector_may_be_on_the_right() {
    let mut x = fixed!(1.5) * 2 / 4;
    x *= 6;
    x /= 3;
    assert_eq!((x, x * Vec3::X, x * Vec2::Y), (fixed!(1.5), Vec3::X * x, Vec2::Y * x));
    assert_eq!(FastF32(1.5) * 2 / 6 * Vec3::ONE, Vec3::splat(FastF32(0.5)));
}
