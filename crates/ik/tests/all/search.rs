use instep_ik::{Error, Goal, Link, Robot, Search, Tip, Weights};
use instep_math::{FastF32, Fixed, Pose, Real, Rng, Vec3};

use crate::arms::Arm;
use crate::support::{assert_close, middle, random_tree, random_values, real};

/// Every answer is put back through `f64`.
fn solves_reachable_poses<R: Real>(arm: fn() -> Arm<R>, exact: fn() -> Arm<f64>) {
    let (arm, exact) = (arm(), exact());
    let (robot, exact) = (arm.robot(), exact.robot());
    let (mut rng, mut iterations) = (Rng::new(1), 0);
    for _ in 0..300 {
        let target = exact.pose(exact.tool(), &random_values(&exact, &mut rng)).unwrap();
        let goal = Goal::pose(Pose::new(target.position.map(real), target.rotation.map(real)));
        let mut search = Search::new(&robot, [goal], &middle(&robot)).unwrap();
        let outcome = search.run(&robot, 2000).unwrap();
        assert!(outcome.solved, "{outcome:?}");
        iterations += outcome.iterations;

        assert!(robot.limits().zip(search.joints()).all(|(limits, &q)| limits.clamp(q) == q));
        let values: Vec<_> = search.joints().iter().map(|value| value.to_f64()).collect();
        let reached = exact.pose(exact.tool(), &values).unwrap();
        assert!(reached.position.distance(target.position) < 1.2e-5);
        assert!(reached.rotation.angle_between(target.rotation) < 1.2e-5);
    }
    assert!(iterations < 300 * 20, "{iterations}");
}

#[test]
fn every_scalar_solves_reachable_poses() {
    solves_reachable_poses::<Fixed>(Arm::ur5, Arm::ur5);
    solves_reachable_poses::<Fixed>(Arm::panda, Arm::panda);
    solves_reachable_poses::<f32>(Arm::iiwa, Arm::iiwa);
    solves_reachable_poses::<f64>(Arm::panda, Arm::panda);
    solves_reachable_poses::<FastF32>(Arm::ur5, Arm::ur5);
}

#[test]
fn size_does_not_matter() {
    for scale in [0.02, 100.0] {
        let mut arm = Arm::<Fixed>::panda();
        arm.links.iter_mut().for_each(|link| link.origin.position *= real(scale));
        let (robot, mut rng) = (arm.robot(), Rng::new(2));
        for _ in 0..50 {
            let goal =
                Goal::pose(robot.pose(robot.tool(), &random_values(&robot, &mut rng)).unwrap());
            let mut search = Search::new(&robot, [goal], &middle(&robot)).unwrap();
            assert!(search.run(&robot, 1000).unwrap().solved);
        }
    }
}

#[test]
fn five_joints_reach_a_position_and_a_direction() {
    let arm = Arm::<f64>::ur5();
    let (robot, mut rng) = (Robot::<_, 8>::new(&arm.links[..5]).unwrap(), Rng::new(3));
    for _ in 0..100 {
        let target = robot.pose(robot.tool(), &random_values(&robot, &mut rng)).unwrap();
        let goal = Goal::pointing(target.position, Vec3::X, target.rotation * Vec3::X);
        let mut search = Search::new(&robot, [goal], &[0.0; 5]).unwrap();
        assert!(search.run(&robot, 1000).unwrap().solved);
        let reached = robot.pose(robot.tool(), search.joints()).unwrap();
        assert!(reached.position.distance(target.position) <= 1e-5);
        assert!((reached.rotation * Vec3::X).angle_between(target.rotation * Vec3::X) <= 1e-5);
    }
}

#[test]
fn an_axis_of_weight_zero_is_free() {
    let arm = Arm::<f64>::ur5();
    let robot = arm.robot();
    let weights = Weights { position: Vec3::new(1.0, 0.5, 0.0), ..Weights::POSITION };
    let goal = Goal::position(Vec3::new(0.3, 0.4, 50.0)).weighted(weights);
    let mut search = Search::new(&robot, [goal], &[0.5; 6]).unwrap();
    assert!(search.run(&robot, 100).unwrap().solved);
    let reached = robot.pose(robot.tool(), search.joints()).unwrap().position;
    assert_close(&[reached.x, reached.y], &[0.3, 0.4], 1e-5);
}

#[test]
fn two_tips_are_met_at_once_in_a_tree_with_mimic_and_sliding_joints() {
    for seed in 0..30 {
        let links = random_tree::<f64>(seed, true);
        let robot = Robot::<_, 9>::new(&links).unwrap();
        let values: Vec<_> = random_values(&robot, &mut Rng::new(seed));
        let tips = [Tip::new(7), Tip::new(8)];
        let targets = tips.map(|tip| robot.pose(tip, &values).unwrap());
        let goals = [Goal::position(targets[0].position).for_tip(tips[0]), Goal::pose(targets[1])];
        let mut search = Search::new(&robot, goals, &middle(&robot)).unwrap();
        assert!(search.run(&robot, 2000).unwrap().solved, "seed {seed}");
        for (tip, target) in tips.into_iter().zip(targets) {
            assert!(
                robot.pose(tip, search.joints()).unwrap().position.distance(target.position)
                    <= 1e-5
            );
        }
    }
}

#[test]
fn an_unreachable_goal_gets_the_nearest_pose_and_its_error() {
    let arm = Arm::<Fixed>::iiwa();
    let robot = arm.robot();
    for distance in [1.0, 3.0, 9000.0] {
        let goal = Goal::position(Vec3::new(distance, 0.0, 0.36).map(real));
        let mut search = Search::new(&robot, [goal], &middle(&robot)).unwrap();
        let outcome = search.run(&robot, 1000).unwrap();
        assert!(!outcome.solved && outcome.iterations == 1000);
        let tolerance = 1e-4 * distance;
        assert_close(&[outcome.position_error], &[distance - 0.901], tolerance);
    }
}

#[test]
fn a_rejected_branch_gives_way_to_the_other() {
    let bone = Pose::from_position(Vec3::X);
    let joint = Link::<f64>::continuous(Vec3::Z);
    let links = [joint, joint.child_of(0).at(bone), Link::fixed().child_of(1).at(bone)];
    let robot = Robot::<_, 8>::new(&links).unwrap();
    let start =
        Search::new(&robot, [Goal::position(Vec3::new(1.0, 1.0, 0.0))], &[0.1, 1.4]).unwrap();

    let mut search = start.clone();
    assert!(search.run_with(&robot, 200, &mut |q| q[1].sin() < 0.0).unwrap().solved);
    assert!(search.rejections() > 0);
    assert_close(&[search.joints()[0].sin(), search.joints()[1].sin()], &[1.0, -1.0], 1e-6);
    assert!(!start.clone().run_with(&robot, 200, &mut |_| false).unwrap().solved);
}

#[test]
fn a_search_spread_over_ticks_ends_on_the_same_bits() {
    let arm = Arm::<Fixed>::panda();
    let (robot, mut rng) = (arm.robot(), Rng::new(4));
    for _ in 0..30 {
        let goal = Goal::pose(robot.pose(robot.tool(), &random_values(&robot, &mut rng)).unwrap());
        let seed = middle(&robot);
        let mut whole =
            Search::new(&robot, [goal], &seed).unwrap().resting_at(&robot, &seed).unwrap();
        let mut spread = whole.clone();
        let expected = whole.run(&robot, 300).unwrap();
        let found = (0..300).map(|_| spread.run(&robot, 1).unwrap()).reduce(|_, last| last);
        assert_eq!((found, spread.joints()), (Some(expected), whole.joints()));
    }
}

#[test]
fn a_spare_joint_settles_at_the_rest_pose() {
    let arm = Arm::<f64>::iiwa();
    let robot = arm.robot();
    let rest = [0.4, 0.8, -0.5, -1.2, 0.3, 0.9, 0.1];
    let goal = Goal::pose(robot.pose(robot.tool(), &rest).unwrap());
    let mut plain = Search::new(&robot, [goal], &[-0.3, 0.8, 0.7, -1.2, -0.6, 0.9, 0.6]).unwrap();
    let mut resting = plain.clone().resting_at(&robot, &rest).unwrap();
    assert!(plain.run(&robot, 200).unwrap().solved && resting.run(&robot, 200).unwrap().solved);
    assert!((plain.joints()[2] - rest[2]).abs() > 0.5);
    assert_close(resting.joints(), &rest, 0.02);
}

#[test]
fn invalid_goals_are_refused() {
    let arm = Arm::<f32>::iiwa();
    let near = Goal::position(Vec3::ZERO);
    let goals = [
        Goal::position(Vec3::splat(f32::NAN)),
        Goal::pointing(Vec3::ZERO, Vec3::Z, Vec3::ZERO),
        near.within(-1.0, 0.1),
        near.weighted(Weights { position: Vec3::NEG_X, ..Weights::POSE }),
    ];
    for goal in goals {
        assert!(matches!(Search::new(&arm.robot(), [goal], &[0.0; 7]), Err(Error::OutOfRange(_))));
    }
}
