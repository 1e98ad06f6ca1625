//! Inverse kinematics from a cold start, beside the `k` crate.
//!
//! Both get the same reachable poses, the same mid-range seed and a tolerance of 1e-5. A failed
//! solve counts toward the mean.

#[path = "../../ik/tests/all/arms.rs"]
mod arms;

use instep_ik::{Goal, Search};
use instep_math::{FastF32, Fixed, Pose, Real, Rng};
use k::InverseKinematicsSolver;
use k::nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};

use self::arms::Arm;
use crate::frame::{Bench, print_row, time};

const TARGETS: usize = 2000;
const TOLERANCE: f64 = 1e-5;
/// `k` has no restarts of its own, so it is given these, from random seeds.
const K_ATTEMPTS: usize = 20;

pub fn run(bench: &Bench) {
    macro_rules! arms {
        ($($arm:ident),*) => {$(
            let name = concat!("ik/", stringify!($arm));
            if bench.wants(name) {
                let targets = targets(&Arm::$arm());
                let peer = peer(name, &Arm::$arm(), &targets);
                own::<Fixed>(name, &Arm::$arm(), &targets, peer);
                own::<f32>(name, &Arm::$arm(), &targets, peer);
                own::<f64>(name, &Arm::$arm(), &targets, peer);
                own::<FastF32>(name, &Arm::$arm(), &targets, peer);
            }
        )*};
    }
    arms!(ur5, panda, iiwa);
}

fn random_values(arm: &Arm<f64>, rng: &mut Rng) -> Vec<f64> {
    arm.links.iter().map(|link| rng.range(link.limits.lower, link.limits.upper)).collect()
}

fn targets(arm: &Arm<f64>) -> Vec<Pose<f64>> {
    let (robot, mut rng) = (arm.robot(), Rng::new(1));
    (0..TARGETS).map(|_| robot.pose(robot.tool(), &random_values(arm, &mut rng)).unwrap()).collect()
}

/// The best mean time for a target over some runs, in seconds.
fn mean_time(runs: usize, mut work: impl FnMut()) -> f64 {
    (0..runs).map(|_| time(&mut work)).min().unwrap().as_secs_f64() / TARGETS as f64
}

fn percent(count: usize) -> String {
    format!("{:.2}% solved", 100.0 * count as f64 / TARGETS as f64)
}

fn own<R: Real>(name: &str, arm: &Arm<R>, targets: &[Pose<f64>], peer: f64) {
    let (robot, real) = (arm.robot(), R::saturating_from_f64);
    let seed: Vec<_> = robot.limits().map(|limits| limits.middle()).collect();
    let goal = |pose: &Pose<f64>| {
        let pose = Pose::new(pose.position.map(real), pose.rotation.map(real));
        Goal::pose(pose).within(real(TOLERANCE), real(TOLERANCE))
    };
    let goals: Vec<_> = targets.iter().map(goal).collect();
    let (mut solved, mut iterations) = (0, 0);
    let seconds = mean_time(5, || {
        (solved, iterations) = (0, 0);
        for &goal in &goals {
            let outcome = Search::new(&robot, [goal], &seed).unwrap().run(&robot, 2000).unwrap();
            solved += usize::from(outcome.solved);
            iterations += outcome.iterations;
        }
    });
    let note =
        format!("{}, {:.1} iterations", percent(solved), f64::from(iterations) / TARGETS as f64);
    print_row(name, &format!("instep {}", R::NAME), seconds, Some(seconds / peer), &note);
}

/// Prints `k`'s rows, and returns the time of one attempt, which is its quicker setting.
fn peer(name: &str, arm: &Arm<f64>, targets: &[Pose<f64>]) -> f64 {
    let chain = peer_chain(arm);
    let solver = k::JacobianIkSolver::new(TOLERANCE, TOLERANCE, 0.8, 100);
    let middle: Vec<_> = arm.links.iter().map(|link| link.limits.middle()).collect();
    let mut first = None;
    for (label, attempts) in [("k f64", 1), ("k f64, restarted", K_ATTEMPTS)] {
        let mut solved = 0;
        let seconds = mean_time(1, || {
            let mut rng = Rng::new(2);
            for target in targets {
                solved += usize::from((0..attempts).any(|attempt| {
                    let seed =
                        if attempt == 0 { middle.clone() } else { random_values(arm, &mut rng) };
                    chain.set_joint_positions_clamped(&seed);
                    solver.solve(&chain, &isometry(target)).is_ok()
                }));
            }
        });
        let ratio = seconds / *first.get_or_insert(seconds);
        print_row(name, label, seconds, Some(ratio), &percent(solved));
    }
    first.unwrap()
}

fn peer_chain(arm: &Arm<f64>) -> k::SerialChain<f64> {
    let joints = arm.links.iter().map(|link| {
        k::NodeBuilder::new()
            .joint_type(k::JointType::Rotational { axis: Vector3::z_axis() })
            .limits(Some((link.limits.lower..=link.limits.upper).into()))
            .origin(isometry(&link.origin))
            .into_node()
    });
    let flange = k::NodeBuilder::new().origin(isometry(&arm.flange.offset)).into_node();
    let nodes: Vec<_> = joints.chain([flange]).collect();
    nodes.windows(2).for_each(|pair| pair[1].set_parent(&pair[0]));
    k::SerialChain::new_unchecked(k::Chain::from_root(nodes[0].clone()))
}

fn isometry(pose: &Pose<f64>) -> Isometry3<f64> {
    let [x, y, z, w] = pose.rotation.to_array();
    let rotation = UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z));
    Isometry3::from_parts(pose.position.to_array().into(), rotation)
}
