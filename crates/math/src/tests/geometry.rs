//! Vectors, rotations, matrices, poses and boxes.

use super::for_every_scalar;
use crate::{Aabb, Fixed, Mat3, Pose, Quat, Ray, Real, Rng, Vec2, Vec3, fixed, lit};

for_every_scalar!(
    lengths_and_directions_hold_at_every_scale,
    unit_vectors_complete_to_right_handed_axes,
    quaternions_follow_the_formula_of_rodrigues,
    rotations_survive_every_conversion,
    arcs_reach_even_opposite_vectors,
    slerp_turns_at_constant_speed,
    inverses_hold_at_every_scale,
    eigenvectors_rebuild_their_matrix,
    poses_compose_and_invert,
    a_placed_box_is_tight_round_its_corners,
    rays_are_clipped_to_where_they_are_inside,
    plane_vectors_add_their_angles,
);

#[track_caller]
fn assert_close<R: Real>(actual: Vec3<R>, expected: Vec3<R>, epsilons: i32) {
    let tolerance = R::EPSILON * R::from_int(epsilons);
    assert!(actual.abs_diff_eq(expected, tolerance), "{}: {actual}, not {expected}", R::NAME);
}

#[track_caller]
fn assert_same<R: Real>(actual: Mat3<R>, expected: Mat3<R>, epsilons: i32) {
    (0..3).for_each(|axis| assert_close(actual.col(axis), expected.col(axis), epsilons));
}

fn repeat(mut test: impl FnMut(&mut Rng)) {
    let mut rng = Rng::new(10);
    (0..1000).for_each(|_| test(&mut rng));
}

fn lengths_and_directions_hold_at_every_scale<R: Real>() {
    let vector = Vec3::new(2, -3, 6).map(R::from_int);
    for power in R::from_bits64(1).exponent()..R::MAX.exponent() - 1 {
        let scaled = vector.scale_pow2(power);
        assert_eq!(scaled.length(), lit!(R, 7).scale_pow2(power));
        assert_close(scaled.normalize_or_zero(), vector / lit!(7), 2);
        assert_eq!(Vec3::ZERO.with(1, scaled.y).try_normalize(), Some(Vec3::NEG_Y));
    }
    assert_eq!(Vec3::splat(R::MIN).length(), R::MAX);
    assert_close(Vec3::splat(R::MIN).normalize_or_zero(), -Vec3::splat(lit!(R, 3).inv_sqrt()), 2);
    assert_eq!(Vec3::<R>::ZERO.try_normalize(), None);
    assert_eq!(Vec3::<R>::ZERO.length(), R::ZERO);
}

fn unit_vectors_complete_to_right_handed_axes<R: Real>() {
    repeat(|rng| {
        for normal in [rng.direction::<R>(), Vec3::Z, Vec3::NEG_Z] {
            let (a, b) = normal.any_orthonormal_pair();
            let axes = Mat3::new(a, b, normal);
            assert_same(axes.transpose_mul(&axes), Mat3::IDENTITY, 16);
            assert_close(a.cross(b), normal, 16);
        }
    });
}

fn quaternions_follow_the_formula_of_rodrigues<R: Real>() {
    repeat(|rng| {
        let (axis, angle, vector) = (rng.direction(), rng.range(-R::TAU, R::TAU), rng.direction());
        let along = vector.project_onto_normalized(axis);
        let expected = along + (vector - along) * angle.cos() + axis.cross(vector) * angle.sin();
        let (turn, other) = (Quat::from_axis_angle(axis, angle), rng.rotation());
        assert_close(turn * vector, expected, 16);
        assert_close(Mat3::from_quat(turn) * vector, expected, 16);
        assert_close((other * turn) * vector, other * expected, 24);
    });
}

fn rotations_survive_every_conversion<R: Real>() {
    repeat(|rng| {
        let tiny = Quat::from_scaled_axis(rng.in_cube(lit!(R, 1e-6)));
        for turn in [rng.rotation(), Quat::from_axis_angle(rng.direction(), R::PI), tiny] {
            let (matrix, (axis, angle)) = (Mat3::from_quat(turn), turn.to_axis_angle());
            let drifted = turn.map(|value| value * (R::ONE + R::EPSILON * lit!(500)));
            for again in [
                Quat::from_mat3(&matrix),
                Quat::from_scaled_axis(turn.to_scaled_axis()),
                Quat::from_axis_angle(axis, angle),
                turn.map(|value| value * lit!(1e9)).normalize(),
                drifted.renormalize(),
            ] {
                assert_same(Mat3::from_quat(again), matrix, 24);
            }
        }
    });
}

fn arcs_reach_even_opposite_vectors<R: Real>() {
    repeat(|rng| {
        let from = rng.direction::<R>();
        let nudge = rng.direction().scale_pow2(-(rng.below(60) as i32));
        for to in [rng.direction(), from, -from, (nudge - from).normalize_or(from)] {
            assert_close(Quat::from_rotation_arc(from, to) * from, to, 32);
        }
    });
}

fn slerp_turns_at_constant_speed<R: Real>() {
    repeat(|rng| {
        let (a, b, t) = (rng.rotation::<R>(), rng.rotation(), rng.unit());
        let (whole, between) = (a.angle_between(b), a.slerp(b, t));
        let halfway = a.angle_between(a.nlerp(b, R::HALF));
        let angles = Vec3::new(a.angle_between(between), between.angle_between(b), halfway);
        assert_close(angles, Vec3::new(t, R::ONE - t, R::HALF) * whole, 32);
    });
}

fn inverses_hold_at_every_scale<R: Real>() {
    repeat(|rng| {
        let [a, b] = [(); 2].map(|()| Mat3::from_quat(rng.rotation::<R>()));
        let stretch = Vec3::splat(R::ONE).map(|low| rng.range(low, lit!(4)));
        let matrix = a * Mat3::from_diagonal(stretch) * b;
        let inverse = (a * Mat3::from_diagonal(stretch.map(R::recip)) * b).transpose();
        assert_same(matrix.try_inverse().unwrap(), inverse, 32);
        let huge = matrix.scale_pow2(R::MAX.exponent() - 4).try_inverse().unwrap();
        assert_same(huge, inverse.scale_pow2(4 - R::MAX.exponent()), 1);
        let flat = Mat3 { z_axis: matrix.x_axis + matrix.x_axis, ..matrix };
        assert_eq!(flat.try_inverse(), None);
    });
    let lopsided = Vec3::new(-20, 0, 20).map(|power| R::ONE.scale_pow2(power));
    let inverse = Mat3::from_diagonal(lopsided.map(R::recip));
    assert_eq!(Mat3::from_diagonal(lopsided).try_inverse(), Some(inverse));
    assert_eq!(Mat3::from_diagonal(Vec3::splat(R::from_bits64(1))).try_inverse(), None);
}

fn eigenvectors_rebuild_their_matrix<R: Real>() {
    let rebuild = |values, rotation| {
        let axes = Mat3::<R>::from_quat(rotation);
        axes * Mat3::from_diagonal(values) * axes.transpose()
    };
    repeat(|rng| {
        let values = rng.in_cube(R::ONE);
        for values in
            [values, values.with(1, values.x), Vec3::splat(values.x), values.with(0, R::ZERO)]
        {
            let matrix = rebuild(values, rng.rotation());
            let (found, rotation) = matrix.scale_pow2(28).symmetric_eigen();
            assert_same(rebuild(found.scale_pow2(-28), rotation), matrix, 32);
        }
        assert_eq!(Mat3::from_diagonal(values).symmetric_eigen(), (values, Quat::IDENTITY));
    });
}

fn poses_compose_and_invert<R: Real>() {
    repeat(|rng| {
        let [a, b] = [(); 2].map(|()| Pose::new(rng.in_cube(R::ONE), rng.rotation()));
        let point = rng.in_cube(R::ONE);
        let placed = b.transform_point(point);
        assert_close((a * b).transform_point(point), a.transform_point(placed), 48);
        assert_close(b.inverse().transform_point(placed), point, 48);
        assert_close(a.transform_point(a.inv_mul(&b).transform_point(point)), placed, 48);
    });
}

fn a_placed_box_is_tight_round_its_corners<R: Real>() {
    repeat(|rng| {
        let bounds = Aabb::from_points([rng.in_cube(R::ONE), rng.in_cube(R::ONE)]);
        let pose = Pose::new(rng.in_cube(R::ONE), rng.rotation());
        let corner = |index: usize| {
            let side = |axis: usize| [bounds.min, bounds.max][index >> axis & 1].get(axis);
            pose.transform_point(Vec3::new(0, 1, 2).map(side))
        };
        let (placed, corners) = (bounds.transformed(&pose), Aabb::from_points((0..8).map(corner)));
        assert_close(placed.min, corners.min, 16);
        assert_close(placed.max, corners.max, 16);
    });
}

fn rays_are_clipped_to_where_they_are_inside<R: Real>() {
    repeat(|rng| {
        let bounds = Aabb::from_points([rng.in_cube(R::TWO), rng.in_cube(R::TWO)]);
        let ray =
            Ray::new(rng.in_cube(R::ONE), rng.direction().with(rng.below(3) as usize, R::ZERO));
        let clipped = bounds.clip_ray(&ray, R::TWO);
        for time in (0..20).map(|_| rng.range(R::ZERO, R::TWO)) {
            let is_within = clipped.is_some_and(|(enter, leave)| enter <= time && time <= leave);
            assert_eq!(bounds.contains_point(ray.at(time)), is_within);
        }
    });
}

fn plane_vectors_add_their_angles<R: Real>() {
    let (a, b) = (Vec2::from_angle(R::HALF), Vec2::from_angle(R::TWO));
    let found = Vec3::new(a.rotate(b).to_angle(), a.perp_dot(b), a.perp().dot(b));
    assert_close(found, Vec3::new(lit!(2.5), lit!(R, 1.5).sin(), lit!(R, 1.5).sin()), 8);
}

#[test]
fn a_relative_pose_in_fixed_ignores_where_both_are() {
    repeat(|rng| {
        let [a, b] = [(); 2].map(|()| Pose::new(rng.in_cube(fixed!(9)), rng.rotation()));
        let shift = Pose::from_position(rng.in_cube(fixed!(1e6)));
        assert_eq!((shift * a).inv_mul(&(shift * b)), a.inv_mul(&b));
    });
}

#[test]
fn a_cross_product_too_small_or_large_to_round_keeps_its_direction() {
    for size in [Fixed::EPSILON, fixed!(1e9)] {
        assert_eq!((Vec3::X * size).try_unit_cross(Vec3::Y * size), Some(Vec3::Z));
    }
}
