use instep_ik::{Calibration, Error, Link, Robot, Tip, Twist};
use instep_math::{Pose, Quat, Real, Rng, Vec3};

use crate::arms::Arm;
use crate::support::{advanced, assert_close, in_every_scalar, random_tree, random_values};

#[test]
fn both_dh_conventions_give_the_published_zero_poses() {
    let flange = |arm: Arm<f64>| {
        let robot = arm.robot();
        robot.pose(robot.tool(), &vec![0.0; arm.links.len()]).unwrap().position.to_array()
    };
    assert_close(&flange(Arm::ur5()), &[-0.81725, -0.19145, -0.005491], 1e-12);
    assert_close(&flange(Arm::panda()), &[0.088, 0.0, 0.926], 1e-12);
}

#[test]
fn axes_and_offsets_along_x_y_and_z_match_plain_products() {
    let directions = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let base = Pose::from_rotation(Rng::new(1).rotation::<f64>());
    for (axis, offset) in
        directions.into_iter().flat_map(|axis| directions.map(|to| (axis, to * 0.3)))
    {
        let links = [Link::fixed().at(base), Link::continuous(axis).child_of(0).at(offset.into())];
        let found = Robot::<_, 2>::new(&links).unwrap().pose(Tip::new(1), &[0.7]).unwrap();
        let expected = base * Pose::new(offset, Quat::from_axis_angle(axis, 0.7));
        assert_close(&found.position.to_array(), &expected.position.to_array(), 1e-14);
        assert_close(&found.rotation.to_array(), &expected.rotation.to_array(), 1e-14);
    }
}

#[test]
fn the_jacobian_is_the_derivative_of_the_pose() {
    for seed in 0..20 {
        let links = random_tree::<f64>(seed, true);
        let mut robot = Robot::<_, 9>::new(&links).unwrap();
        robot.calibrate(1, Calibration::reversed(0.3)).unwrap();
        let values = random_values(&robot, &mut Rng::new(seed));
        let tip = Tip::new(8).offset_by(Vec3::new(0.1, 0.2, 0.3).into());
        let mut columns = [Twist::ZERO; 6];
        robot.jacobian(tip, &values, &mut columns).unwrap();
        for (joint, column) in columns.iter().enumerate() {
            let unit: [f64; 6] = core::array::from_fn(|index| f64::from(index == joint));
            let [before, after] =
                [-5e-7, 5e-7].map(|step| robot.pose(tip, &advanced(&values, &unit, step)).unwrap());
            let linear = (after.position - before.position) * 1e6;
            let angular = (after.rotation * before.rotation.inverse()).to_scaled_axis() * 1e6;
            assert_close(&column.to_array(), &Twist { linear, angular }.to_array(), 1e-7);
        }
    }
}

#[test]
fn mimic_joints_follow_through_a_chain_and_a_calibration() {
    let links = random_tree::<f64>(0, true);
    let mut robot = Robot::<_, 9>::new(&links).unwrap();
    robot.calibrate(1, Calibration::reversed(0.5)).unwrap();
    let values: Vec<_> = robot.link_values(&[0.0, 0.1, 0.0, 0.0, 0.0, 0.0]).unwrap().collect();
    assert_close(&[values[1], values[7], values[5]], &[0.4, 0.5, -0.05], 1e-15);
    let limits = robot.limits().nth(1).unwrap();
    assert_eq!((limits.lower, limits.upper), (-1.5, 2.5));
}

#[test]
fn a_follower_narrows_its_leader_unless_that_would_lock_it() {
    let limits = |multiplier: f64| {
        let finger = Link::revolute(Vec3::Z, 0.0, 1.0).with_max_speed(1.0).with_max_effort(3.0);
        let links = [finger, finger.mimicking(0, multiplier, 0.0)];
        let robot = Robot::<_, 2>::new(&links).unwrap();
        let mut efforts = [-5.0];
        assert_eq!((robot.limit_efforts(&mut efforts), efforts), (Ok(true), [-3.0]));
        robot.limits().map(|limits| [limits.lower, limits.upper, limits.speed]).next().unwrap()
    };
    assert_eq!(limits(2.0), [0.0, 0.5, 0.5]);
    assert_eq!(limits(-1.0), [0.0, 1.0, 1.0]);
}

#[test]
fn a_follower_that_stands_still_leaves_its_leader_free() {
    fn check<R: Real>() {
        let leader = Link::revolute(Vec3::Z, -R::TWO, R::TWO).with_max_speed(R::TWO);
        // It stands at either end of its range, inside it, and outside it.
        for offset in [R::ZERO, R::ONE, R::HALF, R::TWO] {
            let follower = Link::prismatic(Vec3::X, R::ZERO, R::ONE).with_max_speed(R::HALF);
            let links = [leader, follower.mimicking(0, R::ZERO, offset)];
            let robot = Robot::<R, 2>::new(&links).unwrap();
            assert_eq!(robot.limits().collect::<Vec<_>>(), [leader.limits]);
        }
    }
    in_every_scalar!(check());
}

#[test]
fn manipulability_matches_closed_forms() {
    let arm = Arm::<f64>::ur5();
    let robot = arm.robot();
    let q = [0.3, -1.0, 1.2, 0.4, 0.9, 0.2_f64];
    let (upper, lower, wrist) = (-0.425, -0.39225, 0.09465);
    let radius =
        upper * q[1].cos() + lower * (q[1] + q[2]).cos() + wrist * (q[1] + q[2] + q[3]).sin();
    let determinant = upper * lower * q[2].sin() * q[4].sin() * radius;
    assert_close(&[robot.manipulability(robot.tool(), &q).unwrap()], &[determinant.abs()], 1e-12);
    assert!(robot.manipulability(robot.tool(), &[0.3, -1.0, 0.0, 0.4, 0.9, 0.2]).unwrap() < 1e-8);

    let links = [Link::continuous(Vec3::Z)];
    let tip = Tip::new(0).offset_by(Vec3::new(0.75, 0.0, 0.0).into());
    assert_close(
        &[Robot::<_, 1>::new(&links).unwrap().manipulability(tip, &[1.0]).unwrap()],
        &[1.25],
        1e-12,
    );
}

#[test]
fn invalid_models_are_refused_by_link() {
    let good = Link::<f32>::continuous(Vec3::Z);
    let faults = [
        (good.child_of(1), "parent"),
        (Link::continuous(Vec3::ONE), "axis"),
        (Link::revolute(Vec3::Z, 1.0, -1.0), "limits"),
        (good.at(Pose::from_position(Vec3::splat(f32::NAN))), "origin"),
        (good.with_max_speed(0.0), "speed"),
        (good.mimicking(1, 1.0, 0.0), "loop"),
        (good.mimicking(7, 1.0, 0.0), "mimic"),
    ];
    for (link, word) in faults {
        let message = Robot::<_, 2>::new(&[good, link]).unwrap_err().to_string();
        assert!(message.starts_with("link 1") && message.contains(word), "{message}");
    }
    let error = Robot::<_, 2>::new(&[good; 3]).unwrap_err();
    assert_eq!(error, Error::TooManyLinks { links: 3, capacity: 2 });
}

#[test]
fn invalid_arguments_are_refused() {
    let arm = Arm::<f64>::ur5();
    let robot = arm.robot();
    assert_eq!(robot.pose(Tip::new(6), &[0.0; 6]), Err(Error::NoSuchLink(6)));
    assert_eq!(
        robot.pose(Tip::new(0), &[0.0; 5]),
        Err(Error::WrongLength { expected: 6, given: 5 })
    );
    assert!(matches!(robot.pose(Tip::new(0), &[f64::NAN; 6]), Err(Error::OutOfRange(_))));
}
