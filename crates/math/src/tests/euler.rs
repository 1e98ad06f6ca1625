//! Euler angles, judged by turning vectors in `f64` about the axes that an order's name spells.

use super::for_every_scalar;
use crate::{EulerRot, Quat, Real, Rng, Vec3, lit};

for_every_scalar!(
    every_order_turns_as_its_name_says,
    angles_give_the_rotation_back_even_near_gimbal_lock,
    angles_come_back_away_from_gimbal_lock,
    gimbal_lock_puts_the_turn_in_one_angle,
    extreme_arguments_give_numbers,
);

fn is_extrinsic(order: EulerRot) -> bool {
    format!("{order:?}").ends_with("Ex")
}

fn axes(order: EulerRot) -> [usize; 3] {
    [0, 1, 2].map(|place| usize::from(format!("{order:?}").as_bytes()[place] - b'X'))
}

/// The ends of the second angle's range.
fn poles<R: Real>(order: EulerRot) -> [R; 2] {
    let [first, _, third] = axes(order);
    if first == third { [R::ZERO, R::PI] } else { [-R::FRAC_PI_2, R::FRAC_PI_2] }
}

/// The largest difference between the matrix of a quaternion and that of three angles, in `EPSILON`s.
fn mismatch<R: Real>(rotation: Quat<R>, order: EulerRot, (a, b, c): (R, R, R)) -> f64 {
    let mut turns: Vec<_> = axes(order).into_iter().zip([a, b, c].map(R::to_f64)).collect();
    if !is_extrinsic(order) {
        turns.reverse();
    }
    let errors = Vec3::<f64>::AXES.map(|axis| {
        let mut point = axis.to_array();
        for &(about, angle) in &turns {
            let (u, v, (sine, cosine)) = ((about + 1) % 3, (about + 2) % 3, angle.sin_cos());
            (point[u], point[v]) =
                (cosine * point[u] - sine * point[v], sine * point[u] + cosine * point[v]);
        }
        (rotation.map(R::to_f64).normalize() * axis - Vec3::from(point)).abs().max_element()
    });
    Vec3::from(errors).max_element() / R::EPSILON.to_f64()
}

/// Three half-angles, each as good as `FastF32`'s trigonometry (3.4 `EPSILON`s), and a few roundings.
const ROUNDING: f64 = 2.0 * 3.0 * 3.4 + 8.0;

fn angle<R: Real>(rng: &mut Rng) -> R {
    rng.range(lit!(-3), lit!(3))
}

fn every_order_turns_as_its_name_says<R: Real>() {
    let rng = &mut Rng::new(1);
    for order in EulerRot::ALL.repeat(100) {
        let [a, b, c] = [(); 3].map(|()| angle::<R>(rng) * lit!(4));
        let rotation = Quat::from_euler(order, a, b, c);
        assert!(rotation.is_normalized());
        assert!(mismatch(rotation, order, (a, b, c)) <= ROUNDING, "{} {order:?}", R::NAME);
    }
}

fn angles_give_the_rotation_back_even_near_gimbal_lock<R: Real>() {
    let rng = &mut Rng::new(2);
    for order in EulerRot::ALL.repeat(100) {
        let [low, high] = poles::<R>(order);
        let near = angle::<R>(rng).scale_pow2(-(rng.below(56) as i32));
        let [first, second] =
            [low, high].map(|pole| Quat::from_euler(order, angle(rng), pole + near, angle(rng)));
        for rotation in [rng.rotation(), first, -second] {
            let (a, b, c) = rotation.to_euler(order);
            let slack = R::EPSILON * lit!(8);
            assert!(a.abs() <= R::PI && c.abs() <= R::PI && low - slack <= b && b <= high + slack);
            // At the lock, a part of the quaternion up to 16 long may be reversed: 4 * 16 in angle.
            let error = mismatch(rotation, order, (a, b, c));
            assert!(error <= ROUNDING + 64.0, "{} {order:?} {rotation}: {error}", R::NAME);
        }
    }
}

fn angles_come_back_away_from_gimbal_lock<R: Real>() {
    let rng = &mut Rng::new(3);
    for order in EulerRot::ALL.repeat(100) {
        let [low, high] = poles::<R>(order);
        let given = Vec3::new(angle(rng), rng.range(low + R::HALF, high - R::HALF), angle(rng));
        let (a, b, c) = Quat::from_euler(order, given.x, given.y, given.z).to_euler(order);
        // There and back, magnified by at most 1 / sin(1/2).
        let bound = R::EPSILON * lit!(2.0 * ROUNDING * 2.1);
        assert!(Vec3::new(a, b, c).abs_diff_eq(given, bound), "{} {order:?} {given}", R::NAME);
    }
}

fn gimbal_lock_puts_the_turn_in_one_angle<R: Real>() {
    let rng = &mut Rng::new(4);
    for order in EulerRot::ALL.repeat(20) {
        for pole in poles::<R>(order) {
            let (a, _, c) = Quat::from_euler(order, angle(rng), pole, angle(rng)).to_euler(order);
            assert_eq!(if is_extrinsic(order) { a } else { c }, R::ZERO, "{} {order:?}", R::NAME);
        }
    }
}

fn extreme_arguments_give_numbers<R: Real>() {
    for order in EulerRot::ALL {
        for w in [R::ONE, R::ZERO, R::MAX, R::ONE / R::ZERO] {
            let angles = Quat::from_parts(Vec3::ZERO, w).to_euler(order);
            assert_eq!(angles, (R::ZERO, R::ZERO, R::ZERO), "{} {order:?} {w}", R::NAME);
        }
        assert!(Quat::from_euler(order, R::MAX, R::MIN, R::MAX).is_finite());
    }
}
