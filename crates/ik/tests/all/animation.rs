use instep_ik::{fabrik, two_bone};
use instep_math::{Fixed, Rng, Vec3};

use crate::support::{assert_close, real};

#[test]
fn two_bones_make_a_three_four_five_triangle_toward_the_pole() {
    let point = |x: f64, y: f64, z: f64| Vec3::new(x, y, z).map(real::<Fixed>);
    let joints = [point(1.0, 0.0, 0.0), point(1.0, 0.0, 3.0), point(1.0, 0.0, 7.0)];
    let limb = two_bone(joints, point(6.0, 0.0, 0.0), point(0.3, -2.0, 0.0)).unwrap();
    assert!(limb.reached);
    assert_close(&limb.middle.to_array(), &[2.8, -2.4, 0.0], 1e-8);
    let end =
        joints[0] + limb.upper_turn * point(0.0, 0.0, 3.0) + limb.lower_turn * point(0.0, 0.0, 4.0);
    assert_close(&end.to_array(), &[6.0, 0.0, 0.0], 1e-7);
}

#[test]
fn two_bones_keep_their_lengths_whatever_the_target_and_pole() {
    let joints = [Vec3::ZERO, Vec3::Y, Vec3::new(0.5, 1.0, 0.0)];
    for (target, distance) in [(Vec3::ZERO, 0.5), (Vec3::Y, 1.0), (Vec3::splat(9.0), 1.5)] {
        let limb = two_bone::<f32>(joints, target, target).unwrap();
        let lengths = [limb.middle.length(), limb.middle.distance(limb.end), limb.end.length()];
        assert_close(&lengths, &[1.0, 0.5, distance], 1e-6);
        assert_eq!(limb.reached, distance == 1.0);
    }
    assert!(two_bone::<f32>([Vec3::ZERO; 3], Vec3::X, Vec3::Y).is_err());
}

#[test]
fn fabrik_reaches_what_it_can_even_from_a_straight_line() {
    let mut rng = Rng::new(7);
    let in_line = [Vec3::X * 2.5, Vec3::X * -1.0, Vec3::ZERO, Vec3::Y * 9.0];
    for target in in_line.into_iter().chain((0..50).map(|_| rng.in_cube(2.0))) {
        let mut points = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| Vec3::X * real::<Fixed>(x));
        let outcome =
            fabrik(&mut points, &[real(1.0); 4], target.map(real), real(1e-4), 100).unwrap();
        let gap = f64::max(target.length() - 4.0, 0.0);
        assert_eq!((outcome.solved, points[0]), (gap == 0.0, Vec3::ZERO), "{target}");
        assert_close(
            &[points[4].distance(target.map(real)), outcome.position_error],
            &[gap; 2],
            1e-4,
        );
        let lengths: Vec<_> = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        assert_close(&lengths, &[1.0; 4], 1e-8);
    }
}
