//! Normalising, projecting, reflecting and moving toward a target.

use super::for_every_scalar;
use crate::{Real, Rng, Vec2, Vec3, lit};

for_every_scalar!(
    vector_methods_match_their_closed_forms,
    a_walk_ends_exactly_on_its_target,
    vector_methods_have_a_value_at_every_edge,
);

fn vector_methods_match_their_closed_forms<R: Real>() {
    let mut rng = Rng::new(1);
    for _ in 0..5000 {
        let reach = R::ONE.scale_pow2(rng.below(24) as i32 - 10);
        let (a, b, step) = (rng.in_cube(reach), rng.in_cube(reach), rng.range(-reach, reach));
        let normal = rng.direction::<R>();
        let [u, v, n] = [a, b, normal].map(|vector| vector.map(R::to_f64));
        let check = |found: Vec3<R>, exact: Vec3<f64>, size: f64| {
            // At most eight roundings of values up to twice the size, by half a unit each.
            let size = if R::IS_FIXED { size.max(1.0) } else { size };
            let bound = 8.0 * size * R::EPSILON.to_f64();
            assert!(found.map(R::to_f64).abs_diff_eq(exact, bound), "{} {a} {b}", R::NAME);
        };
        let (size, along) = (reach.to_f64(), v * (u.dot(v) / v.dot(v)));
        let share = (step.to_f64() / (v - u).dot(v - u).sqrt()).min(1.0);
        check(a.normalize(), u / u.dot(u).sqrt(), 1.0);
        check(a.project_onto(b), along, size);
        check(a.reject_from(b), u - along, size);
        check(a.reflect(normal), u - 2.0 * u.dot(n) * n, size);
        check(a.move_towards(b, step), u + share * (v - u), size);
    }
}

fn a_walk_ends_exactly_on_its_target<R: Real>() {
    let (start, target) = (Vec2::new(lit!(R, 0.1), lit!(0.2)), Vec2::new(lit!(3.1), lit!(-3.8)));
    let walk = core::iter::successors(Some(start), |at| Some(at.move_towards(target, lit!(0.3))));
    // 5 / 0.3 = 16.7 steps.
    assert_eq!(walk.take(20).filter(|&at| at != target).count(), 17);
    assert_eq!(Vec2::<R>::X.distance_squared(Vec2::Y), R::TWO);
}

fn vector_methods_have_a_value_at_every_edge<R: Real>() {
    let (zero, x) = (Vec3::<R>::ZERO, Vec3::<R>::X);
    assert_eq!((zero.normalize(), x.project_onto(zero)), (zero, zero));
    assert_eq!((x.reject_from(zero), x.reflect(zero)), (x, x));
    assert_eq!((x * R::MAX).reflect(x), x * -R::MAX);
    assert_eq!((x.move_towards(x, R::NEG_ONE), x.move_towards(zero, R::ZERO)), (x, x));

    let (low, high) = (x * R::MIN, x * R::MAX);
    assert_eq!(high.move_towards(low, R::MAX), zero);
    assert_eq!(low.move_towards(high, R::MIN), low);
    let corner = Vec3::splat(R::MAX);
    assert!(zero.move_towards(corner, R::MAX).x < R::MAX * lit!(0.58));
    if !R::IS_FIXED {
        assert_eq!(x.move_towards(x / R::ZERO, R::ONE), x);
    }
}
