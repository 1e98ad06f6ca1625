use instep_ik::{Calibration, Error, Inertia, Link, Robot, Tip};
use instep_math::{Fixed, Mat3, Pose, Real, Rng, Vec3};

use crate::support::{
    advanced, assert_close, assert_relative, in_every_scalar, random_tree, random_values, real,
    reals,
};

/// Kinetic and potential energy, from differences of link poses alone.
fn energy(robot: &Robot<f64, 9>, values: &[f64], speeds: &[f64]) -> (f64, f64) {
    let [before, now, after] = [-5e-5, 0.0, 5e-5].map(|time| {
        let mut poses = [Pose::IDENTITY; 9];
        robot.link_poses(&advanced(values, speeds, time), &mut poses).unwrap();
        poses
    });
    let (mut kinetic, mut potential) = (0.0, 0.0);
    for (index, link) in robot.links().iter().enumerate() {
        let Inertia { mass, centre, tensor, .. } = link.inertia;
        let travel = after[index].transform_point(centre) - before[index].transform_point(centre);
        let turn = (after[index].rotation * before[index].rotation.inverse()).to_scaled_axis();
        let turn = now[index].inverse_transform_vector(turn);
        kinetic += 0.5e8 * (mass * travel.length_squared() + turn.dot(tensor * turn));
        potential -= mass * robot.gravity().dot(now[index].transform_point(centre));
    }
    (kinetic, potential)
}

fn slope(function: impl Fn(f64) -> f64) -> f64 {
    (function(5e-4) - function(-5e-4)) * 1e3
}

#[test]
fn efforts_obey_lagranges_equations() {
    for seed in 0..6 {
        let links = random_tree::<f64>(seed, true);
        let mut robot = Robot::<_, 9>::new(&links).unwrap();
        robot.set_gravity(Vec3::new(1.0, -4.0, 2.0)).unwrap();
        robot.calibrate(1, Calibration::reversed(0.3)).unwrap();
        let mut rng = Rng::new(seed);
        let [q, v, a] = [(); 3].map(|()| [(); 6].map(|()| rng.range(-1.0, 1.0)));
        let lagrangian = |q: &[f64], v: &[f64]| {
            let (kinetic, potential) = energy(&robot, q, v);
            kinetic - potential
        };
        let expected: [f64; 6] = core::array::from_fn(|joint| {
            let unit: [f64; 6] = core::array::from_fn(|index| f64::from(index == joint));
            let momentum = |time: f64| {
                let (q, v) = (advanced(&q, &v, time), advanced(&v, &a, time));
                slope(|step| lagrangian(&q, &advanced(&v, &unit, step * 1e3))) * 1e-3
            };
            slope(momentum) - slope(|step| lagrangian(&advanced(&q, &unit, step), &v))
        });
        let mut efforts = [0.0; 6];
        robot.efforts(&q, &v, &a, &mut efforts).unwrap();
        assert_close(&efforts, &expected, 1e-4);

        let mut matrix = [0.0; 36];
        robot.mass_matrix(&q, &mut matrix).unwrap();
        let twice: f64 = (0..36).map(|index| v[index / 6] * matrix[index] * v[index % 6]).sum();
        assert_close(&[twice / 2.0], &[energy(&robot, &q, &v).0], 1e-6);

        let mut holding = [0.0; 6];
        robot.gravity_efforts(&q, &mut holding).unwrap();
        robot.efforts(&q, &[0.0; 6], &[0.0; 6], &mut efforts).unwrap();
        assert_close(&holding, &efforts, 1e-12);
    }
}

/// Efforts come from `f64`, and the masses are scaled by two to a power.
fn accelerations_undo_efforts<R: Real>(exponent: i32, tolerance: f64) {
    for seed in 0..10 {
        let has_mimic = seed % 2 == 1;
        let (mut exact, mut links) =
            (random_tree(seed, has_mimic), random_tree::<R>(seed, has_mimic));
        exact.iter_mut().for_each(|link| link.inertia.exponent = exponent);
        links.iter_mut().for_each(|link| link.inertia.exponent = exponent);
        let (exact, robot) =
            (Robot::<f64, 9>::new(&exact).unwrap(), Robot::<R, 9>::new(&links).unwrap());
        let mut rng = Rng::new(seed);
        let [q, v, a] = [(); 3].map(|()| random_values(&exact, &mut rng));
        let mut efforts = a.clone();
        exact.efforts(&q, &v, &a, &mut efforts).unwrap();

        let (q, v, efforts) = (reals(&q), reals(&v), reals(&efforts));
        let (mut found, mut scratch) = (q.clone(), vec![R::ZERO; q.len() * q.len()]);
        robot.coupled_accelerations(&q, &v, &efforts, &mut scratch, &mut found).unwrap();
        assert_close(&found, &a, tolerance);
        found.fill(R::ZERO);
        let result = robot.accelerations(&q, &v, &efforts, &mut found);
        if has_mimic {
            assert_eq!(result, Err(Error::Coupled));
        } else {
            assert_close(&found, &a, tolerance);
        }
    }
}

#[test]
fn accelerations_undo_efforts_from_grams_to_tonnes() {
    accelerations_undo_efforts::<f64>(0, 1e-10);
    accelerations_undo_efforts::<f32>(0, 3e-3);
    accelerations_undo_efforts::<Fixed>(-10, 2e-4);
    accelerations_undo_efforts::<Fixed>(16, 2e-4);
}

#[test]
fn a_payload_weighs_on_the_tool() {
    let links = [Link::<Fixed>::continuous(Vec3::Y)];
    let mut robot = Robot::<_, 1>::new(&links).unwrap();
    robot.set_tool(Tip::new(0).offset_by((Vec3::X * real(0.4)).into())).unwrap();
    robot.set_payload(Inertia::point(real(2.0), Vec3::X * real(0.1))).unwrap();
    let mut effort = [Fixed::ZERO];
    robot.gravity_efforts(&[real(1.0)], &mut effort).unwrap();
    assert_close(&effort, &[-2.0 * 9.81 * 0.5 * 1.0_f64.cos()], 1e-7);
}

fn massless_links_are_singular<R: Real>() {
    let axis = Vec3::new(0.6, 0.0, 0.8).map(real::<R>);
    let mass = Inertia::new(R::ONE, Vec3::Y, Mat3::IDENTITY);
    let joint = Link::continuous(axis);
    // Two joints on one axis, with nothing between them, share one freedom.
    let cases = [
        ([joint, joint.child_of(0).with_inertia(mass)], 0),
        ([joint.with_inertia(mass), joint.child_of(0)], 1),
    ];
    for (links, culprit) in cases {
        let robot = Robot::<R, 2>::new(&links).unwrap();
        let (given, mut found) = ([R::HALF; 2], [R::TWO; 2]);
        assert_eq!(
            robot.accelerations(&given, &given, &given, &mut found),
            Err(Error::Singular(culprit))
        );
        let coupled =
            robot.coupled_accelerations(&given, &given, &given, &mut [R::ZERO; 4], &mut found);
        assert_eq!((coupled, found), (Err(Error::Singular(1)), [R::TWO; 2]));
    }
}

#[test]
fn a_singular_model_is_an_error() {
    massless_links_are_singular::<f32>();
    massless_links_are_singular::<Fixed>();
}

#[test]
fn forces_past_the_range_of_fixed_are_refused_rather_than_wrapped() {
    let links = random_tree::<Fixed>(1, false);
    let robot = Robot::<_, 9>::new(&links).unwrap();
    let (still, mut efforts) = ([Fixed::ZERO; 8], [Fixed::ZERO; 8]);
    let result = robot.efforts(&still, &[real(1e5); 8], &still, &mut efforts);
    assert!(matches!(result, Err(Error::OutOfRange(_))));
}

#[test]
fn a_mimic_adds_its_inertia_times_the_square_of_any_ratio() {
    fn check<R: Real>(ratio: f64, length: f64) {
        let bob = Inertia::point(R::ONE, Vec3::X * real::<R>(length)).with_exponent(-10);
        let leader = Link::continuous(Vec3::Z).with_inertia(bob);
        let follower = leader.mimicking(0, real(ratio), R::ZERO);
        let links = [leader, follower, follower];
        let robot = Robot::<R, 3>::new(&links).unwrap();
        let moment = (1.0 + 2.0 * ratio * ratio) * length * length / 1024.0;
        let (still, mut found) = ([R::ZERO], [R::ZERO]);
        robot.mass_matrix(&still, &mut found).unwrap();
        assert_relative(&found, &[moment], 1e-6);
        robot.efforts(&still, &still, &[real(50.0)], &mut found).unwrap();
        assert_relative(&found, &[50.0 * moment], 1e-6);
        robot
            .coupled_accelerations(&still, &still, &[real(moment)], &mut [R::ZERO], &mut found)
            .unwrap();
        assert_relative(&found, &[1.0], 1e-6);
    }
    for ratio in [1.0, 100.0, -1000.0] {
        for length in [0.5, 3.0, 20.0] {
            in_every_scalar!(check(ratio, length));
        }
    }
}

#[test]
fn a_great_force_on_a_long_lever_is_right_or_refused() {
    fn check<R: Real>(force: f64) {
        let end = Vec3::X * real::<R>(100.0);
        let lever = Link::continuous(Vec3::Z).with_inertia(Inertia::point(R::ONE, end));
        let slider = Link::prismatic(Vec3::Y, R::NEG_ONE, R::ONE)
            .with_inertia(Inertia::point(R::ONE, Vec3::ZERO));
        // The slider pushes off the end of the lever, or pulls its pivot aside.
        let on_the_end = slider.child_of(0).at(Pose::from_position(end));
        for (links, efforts, expected) in [
            ([lever, on_the_end], [0.0, force], [-force / 100.0, 2.0 * force]),
            ([slider, lever.child_of(0)], [force, 0.0], [force, -force / 100.0]),
        ] {
            let robot = Robot::<R, 2>::new(&links).unwrap();
            let (still, efforts) = ([R::ZERO; 2], efforts.map(real));
            let ([mut first, mut second], mut scratch) = ([still; 2], [R::ZERO; 4]);
            let results = [
                robot.accelerations(&still, &still, &efforts, &mut first),
                robot.coupled_accelerations(&still, &still, &efforts, &mut scratch, &mut second),
            ];
            for (result, found) in results.into_iter().zip([first, second]) {
                match result {
                    Ok(()) => assert_relative(&found, &expected, 1e-5),
                    Err(error) => assert!(force > 1e5 && matches!(error, Error::OutOfRange(_))),
                }
            }
        }
    }
    for power in 0..29 {
        in_every_scalar!(check(f64::from(1 << power)));
    }
}
