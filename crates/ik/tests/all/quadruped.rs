//! `robots/quadruped.urdf` in mid-stride, against Pinocchio and the accuracy in `docs/performance.md`.

use instep_ik::{Inertia, Link, Losses, Robot, Tip, Twist, Wrench};
use instep_math::{Mat3, Pose, Quat, Real, Vec3};

use crate::support::{
    assert_close, assert_relative, by_scalar, dot, doubles, in_every_scalar, real, real_pose, reals,
};

/// From Pinocchio 4.1 with a `JointModelFreeFlyer`, for the state in `check`: `rnea` and `aba` with
/// `fext`, `crba`, `jacobianCenterOfMass`, and `computeFrameJacobian` in `LOCAL_WORLD_ALIGNED`.
/// Matrices are multiplied by the speeds.
#[rustfmt::skip]
mod pinocchio {
    pub(super) const FOOT: [f64; 3] = [
        0.71576897338222, -0.18661297697922, 0.17274446053585,
    ];
    pub(super) const FOOT_VELOCITY: [f64; 6] = [
        -1.0666576243428, -1.6179067875561, -0.25123983861877, -0.62241743810963,
        -0.27423915080918, 0.94024851706003,
    ];
    pub(super) const CENTRE: [f64; 3] = [
        0.50128809661005, -0.24975204071956, 0.3498173693626,
    ];
    pub(super) const CENTRE_VELOCITY: [f64; 3] = [
        -0.97990742568633, -1.4566077830729, -0.42573141675646,
    ];
    pub(super) const MOMENTA: [f64; 18] = [
        -10.622837879093, 6.8593519798043, -0.0059638657805415, 0.10743591151685,
        0.48129684732363, 0.011609448316411, 0.032290958037086, 0.05513889499134,
        0.020093900433328, 0.046333376987246, 0.080331347648841, 0.015760050026121,
        0.027805068132778, 0.050336265844931, 0.010542632021612, 0.038124249960113,
        0.069032758915325, 0.0034426368080591,
    ];
    pub(super) const EFFORTS: [f64; 18] = [
        -33.405574694578, -19.861172373312, 28.988425674137, 0.13943244920143,
        8.9961900004, 0.11792721784708, -0.99499632741108, 1.9910978078844,
        3.8559310362375, -0.20009938813492, 0.31191247581628, -0.077033984054512,
        0.073924689140176, 0.41141151788383, -0.10080594762351, 1.6442575147749,
        5.7904616082733, 3.6641263369142,
    ];
    pub(super) const ACCELERATIONS: [f64; 18] = [
        -0.68345966330761, 0.59533132058281, -12.241237869394, 27.795958815984,
        28.071279497898, 24.428413337269, 197.36445611011, 502.5123749447,
        -3888.0946514941, -171.28835045971, 97.425832768878, -18.680568830309,
        -75.01656961145, -273.70758039297, 886.36127228457, -197.16009259474,
        568.82616154013, -4290.4384843736,
    ];
    pub(super) const GEARED_ACCELERATIONS: [f64; 18] = [
        -4.574179439977, 0.26631663109449, -5.4293749146188, 35.529154227606,
        -24.923171545199, -10.721509649035, 121.68548511184, -42.366848089547,
        -805.50324468419, -93.729416040122, 47.147657637099, 41.550099945914,
        -64.349448146965, -83.438122696492, 208.28838615859, -150.48035013259,
        -280.60810177609, -655.39167170467,
    ];
}

fn links<R: Real>() -> Vec<Link<R>> {
    let vector = |x, y, z| Vec3::new(x, y, z).map(real::<R>);
    // In units of 1/1024 kg, as `instep robot bake` would give them.
    let inertia = |mass: f64, depth: f64, moments: [f64; 3]| {
        let tensor = Mat3::from_diagonal((Vec3::from_array(moments) * 1024.0).map(real));
        Inertia::new(real(mass * 1024.0), vector(0.0, 0.0, -depth), tensor).with_exponent(-10)
    };
    let mut links = vec![Link::fixed().with_inertia(inertia(4.0, 0.0, [0.011, 0.055, 0.062]))];
    for (x, y) in [(0.17, 0.1), (0.17, -0.1), (-0.17, 0.1), (-0.17, -0.1)] {
        let (hip, bone) = (links.len(), vector(0.0, 0.0, -0.16).into());
        let [splay, swing] = [Vec3::X, Vec3::Y].map(Link::continuous);
        links.extend([
            (splay.child_of(0).at(vector(x, y, 0.0).into()))
                .with_inertia(inertia(0.3, 0.0, [2e-4; 3])),
            swing.child_of(hip).with_inertia(inertia(0.3, 0.08, [7e-4, 7e-4, 6e-5])),
            swing.child_of(hip + 1).at(bone).with_inertia(inertia(0.15, 0.08, [4e-4, 4e-4, 2e-5])),
            Link::fixed().child_of(hip + 2).at(bone),
        ]);
    }
    links
}

fn check<R: Real>() {
    let links = links::<R>();
    let robot = Robot::<R, 17>::new(&links).unwrap();
    let base = Pose::new(Vec3::new(0.5, -0.25, 0.375), Quat::new(0.1, -0.1, 0.7, 0.7));
    let values = [0.25, 0.75, -1.5, -0.125, 0.5, -1.25, 0.375, 1.0, -2.0, -0.5, -0.25, -0.75];
    let pattern = |entry: fn(i32) -> f64| reals::<R>(&Vec::from_iter((0..18).map(entry)));
    let speeds = pattern(|index| f64::from(5 * index % 7 - 3) / 2.0);
    let accelerations = pattern(|index| f64::from(3 * index % 11 - 5));
    let efforts = pattern(|index| if index < 6 { 0.0 } else { f64::from(7 * index % 9 - 4) / 4.0 });
    let wrench = |force: [f64; 3], torque: [f64; 3]| Wrench {
        force: Vec3::from_array(force.map(real)),
        torque: Vec3::from_array(torque.map(real)),
    };
    let foot = Tip::new(16);
    let ground = [
        (Tip::new(4), wrench([3.0, -2.0, 30.0], [0.0; 3])),
        (foot, wrench([-4.0, 1.0, 25.0], [0.25, 0.0, -0.5])),
    ];
    let posture = robot.posture(&reals(&values)).unwrap();
    let posture = posture.floating(real_pose(base)).unwrap().with_forces(&ground).unwrap();

    let [for_poses, for_efforts, for_accelerations] =
        [[3e-12, 2e-9, 6e-7], [4e-12, 6e-9, 9e-7], [2e-12, 2e-6, 6e-5]].map(by_scalar::<R>);
    let times_speeds = |row: &[R]| dot(&doubles(row), &doubles(&speeds));
    assert_close(&posture.pose(foot).unwrap().position.to_array(), &pinocchio::FOOT, for_poses);
    assert_close(&posture.centre_of_mass().unwrap().to_array(), &pinocchio::CENTRE, for_poses);
    assert_relative(&[posture.mass().unwrap()], &[7.0], for_efforts);

    let (mut twists, mut vectors) = ([Twist::ZERO; 18], [Vec3::ZERO; 18]);
    posture.jacobian(foot, &mut twists).unwrap();
    posture.centre_of_mass_jacobian(&mut vectors).unwrap();
    let velocity = [0, 1, 2, 3, 4, 5].map(|row| times_speeds(&twists.map(|t| t.to_array()[row])));
    assert_relative(&velocity, &pinocchio::FOOT_VELOCITY, for_efforts);
    let velocity = [0, 1, 2].map(|row| times_speeds(&vectors.map(|vector| vector.get(row))));
    assert_relative(&velocity, &pinocchio::CENTRE_VELOCITY, for_efforts);

    let (mut found, mut matrix) = ([R::ZERO; 18], [R::ZERO; 18 * 18]);
    posture.mass_matrix(&mut matrix).unwrap();
    let momenta = Vec::from_iter(matrix.chunks(18).map(times_speeds));
    assert_relative(&momenta, &pinocchio::MOMENTA, for_efforts);
    posture.efforts(&speeds, &accelerations, &mut found).unwrap();
    assert_relative(&found, &pinocchio::EFFORTS, for_efforts);
    posture.accelerations(&speeds, &efforts, &mut found).unwrap();
    assert_relative(&found, &pinocchio::ACCELERATIONS, for_accelerations);
    let rotors = [Losses::new(R::ZERO, R::ZERO, real(1.0 / 256.0)); 17];
    posture.with_losses(&rotors).unwrap().accelerations(&speeds, &efforts, &mut found).unwrap();
    assert_relative(&found, &pinocchio::GEARED_ACCELERATIONS, for_accelerations);
}

#[test]
fn a_quadruped_agrees_with_pinocchio() {
    in_every_scalar!(check());
}
