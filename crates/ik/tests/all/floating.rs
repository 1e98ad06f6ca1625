//! Postures on either kind of base, judged by finite differences of poses in `f64`.

use instep_ik::{Error, Inertia, Link, Posture, Robot, Tip, Twist, Wrench};
use instep_math::{Mat3, Pose, Quat, Real, Rng, Vec3};

use crate::support::{
    assert_close, assert_relative, by_scalar, dot, doubles, in_every_scalar, laws, random_tree,
    real, real_pose, reals,
};

laws!(24:
    efforts_obey_dalemberts_principle,
    jacobians_are_the_derivatives_of_poses,
    the_mass_matrix_gives_the_kinetic_energy,
    accelerations_undo_efforts,
    only_outside_forces_move_the_centre_of_mass,
);

/// Seconds between the poses that are differenced.
const STEP: f64 = 1e-4;
/// Differences are good to about `STEP²`, and 32-bit floats to a few dozen roundings.
const DIFFERENCES: [f64; 3] = [2e-6, 2e-6, 1e-5];

/// A random robot in a random state. Half have mimic joints, and a quarter a fixed base.
pub(crate) struct Scene {
    seed: u64,
    links: Vec<Link<f64>>,
    base: Option<Pose<f64>>,
    values: Vec<f64>,
    pub(crate) speeds: Vec<f64>,
    pub(crate) accelerations: Vec<f64>,
    forces: Vec<(Tip<f64>, Wrench<f64>)>,
}

impl Scene {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(!seed);
        let base = Pose::new(rng.in_cube(1.0), rng.rotation());
        let base = Some(base).filter(|_| rng.below(4) > 0);
        let links = Self::links(seed);
        let joints = Robot::<_, 10>::new(&links).unwrap().joint_count();
        let freedoms = joints + if base.is_some() { 6 } else { 0 };
        let mut draw = |count| Vec::from_iter((0..count).map(|_| rng.range(-1.0, 1.0)));
        let [values, speeds, accelerations] = [joints, freedoms, freedoms].map(&mut draw);
        let force = |_| {
            let tip = Tip::new(rng.below(10) as usize).offset_by(rng.in_cube(0.2).into());
            (tip, Wrench { force: rng.in_cube(30.0), torque: rng.in_cube(5.0) })
        };
        let forces = (0..3).map(force).collect();
        Self { seed, links, base, values, speeds, accelerations, forces }
    }

    /// A random tree, and a last link that is fixed to the base.
    fn links<R: Real>(seed: u64) -> Vec<Link<R>> {
        let mut links = random_tree(seed, seed % 2 == 1);
        links.push(Link::fixed().at(links[3].origin).with_inertia(links[3].inertia));
        links
    }

    pub(crate) fn has_mimic(&self) -> bool {
        self.seed % 2 == 1
    }

    /// Calls `check` with the scene in some scalar.
    pub(crate) fn posed<R: Real>(&self, check: impl FnOnce(&Robot<R, 10>, &Posture<R, 10>)) {
        let links = Self::links::<R>(self.seed);
        let robot = Robot::new(&links).unwrap();
        let forces = Vec::from_iter(self.forces.iter().map(|&(tip, Wrench { force, torque })| {
            let tip = Tip::new(tip.link).offset_by(real_pose(tip.offset));
            (tip, Wrench { force: force.map(real), torque: torque.map(real) })
        }));
        let posture = robot.posture(&reals(&self.values)).unwrap().with_forces(&forces).unwrap();
        match self.base {
            Some(base) => check(&robot, &posture.floating(real_pose(base)).unwrap()),
            None => check(&robot, &posture),
        }
    }

    /// A tip's pose after a short time, by the fixed-base kinematics alone.
    fn pose(&self, tip: Tip<f64>, speeds: &[f64], accelerations: &[f64], time: f64) -> Pose<f64> {
        let travel = |index: usize| (speeds[index] + accelerations[index] * time / 2.0) * time;
        let first_joint = speeds.len() - self.values.len();
        let values = self.values.iter().zip(first_joint..).map(|(value, at)| value + travel(at));
        let robot = Robot::<_, 10>::new(&self.links).unwrap();
        let pose = robot.pose(tip, &Vec::from_iter(values)).unwrap();
        let Some(base) = self.base else { return pose };
        let [shift, turn] = [[0, 1, 2], [3, 4, 5]].map(|part| Vec3::from_array(part.map(travel)));
        // The base's velocity is in its own axes, which on average are half-way through the turn.
        let shift = Quat::from_scaled_axis(turn * 0.5) * shift;
        base * Pose::new(shift, Quat::from_scaled_axis(turn)) * pose
    }

    /// A tip's pose, velocity and acceleration.
    fn motion(&self, tip: Tip<f64>, speeds: &[f64], rates: &[f64]) -> (Pose<f64>, [Twist<f64>; 2]) {
        let [before, now, after] =
            [-STEP, 0.0, STEP].map(|time| self.pose(tip, speeds, rates, time));
        let [back, ahead] = [before, after].map(|pose| Twist {
            linear: pose.position - now.position,
            angular: (pose.rotation * now.rotation.inverse()).to_scaled_axis(),
        });
        let mix = |sign: f64, scale: f64| Twist {
            linear: (ahead.linear + back.linear * sign) * scale,
            angular: (ahead.angular + back.angular * sign) * scale,
        };
        (now, [mix(-1.0, 0.5 / STEP), mix(1.0, 1.0 / (STEP * STEP))])
    }

    fn velocity(&self, tip: Tip<f64>, speeds: &[f64]) -> Twist<f64> {
        self.motion(tip, speeds, &vec![0.0; speeds.len()]).1[0]
    }

    /// Speeds with one freedom alone at 1, for each in turn.
    fn unit_speeds(&self) -> impl Iterator<Item = Vec<f64>> {
        let count = self.speeds.len();
        (0..count).map(move |one| (0..count).map(|index| f64::from(index == one)).collect())
    }

    /// The links that can move, each as a tip at its centre of mass.
    fn masses(&self) -> impl Iterator<Item = (Tip<f64>, Inertia<f64>)> {
        let moving = &self.links[..if self.base.is_some() { 10 } else { 9 }];
        moving.iter().enumerate().map(|(index, Link { inertia, .. })| {
            (Tip::new(index).offset_by(inertia.centre.into()), *inertia)
        })
    }

    fn mean(&self, quantity: impl Fn(Tip<f64>) -> Vec3<f64>) -> [f64; 3] {
        let total: f64 = self.masses().map(|(_, inertia)| inertia.mass).sum();
        let parts = self.masses().map(|(tip, inertia)| quantity(tip) * (inertia.mass / total));
        parts.fold(Vec3::ZERO, |sum, part| sum + part).to_array()
    }
}

fn efforts_obey_dalemberts_principle<R: Real>(seed: u64) {
    let scene = Scene::new(seed);
    let expected = |speeds: &[f64], accelerations: &[f64]| {
        let inertial = scene.masses().map(|(tip, inertia)| {
            let (pose, [velocity, rate]) = scene.motion(tip, speeds, accelerations);
            let Inertia { mass, tensor, .. } = inertia.transformed(&pose);
            let torque = tensor * rate.angular + velocity.angular.cross(tensor * velocity.angular);
            (tip, Wrench { force: (rate.linear + Vec3::Z * 9.81) * -mass, torque: -torque })
        });
        let wrenches = Vec::from_iter(inertial.chain(scene.forces.iter().copied()));
        Vec::from_iter(scene.unit_speeds().map(|virtual_speeds| {
            let power = wrenches.iter().map(|&(tip, Wrench { force, torque })| {
                let Twist { linear, angular } = scene.velocity(tip, &virtual_speeds);
                force.dot(linear) + torque.dot(angular)
            });
            -power.sum::<f64>()
        }))
    };
    scene.posed::<R>(|_, posture| {
        let still = vec![0.0; scene.speeds.len()];
        let (mut found, tolerance) = (reals(&still), by_scalar::<R>(DIFFERENCES));
        posture.efforts(&reals(&scene.speeds), &reals(&scene.accelerations), &mut found).unwrap();
        assert_relative(&found, &expected(&scene.speeds, &scene.accelerations), tolerance);
        posture.gravity_efforts(&mut found).unwrap();
        assert_relative(&found, &expected(&still, &still), tolerance);
    });
}

fn jacobians_are_the_derivatives_of_poses<R: Real>(seed: u64) {
    let (scene, tolerance) = (Scene::new(seed), by_scalar::<R>(DIFFERENCES));
    let (tip, count) = (scene.forces[0].0, scene.speeds.len());
    scene.posed::<R>(|_, posture| {
        let centre = scene.mean(|tip| scene.pose(tip, &scene.speeds, &scene.speeds, 0.0).position);
        assert_close(&posture.centre_of_mass().unwrap().to_array(), &centre, tolerance);
        let (mut twists, mut vectors) = (vec![Twist::ZERO; count], vec![Vec3::ZERO; count]);
        posture.jacobian(Tip::new(tip.link).offset_by(real_pose(tip.offset)), &mut twists).unwrap();
        posture.centre_of_mass_jacobian(&mut vectors).unwrap();
        for ((speeds, twist), vector) in scene.unit_speeds().zip(twists).zip(vectors) {
            assert_close(&twist.to_array(), &scene.velocity(tip, &speeds).to_array(), tolerance);
            let drift = scene.mean(|tip| scene.velocity(tip, &speeds).linear);
            assert_close(&vector.to_array(), &drift, tolerance);
        }
    });
}

fn the_mass_matrix_gives_the_kinetic_energy<R: Real>(seed: u64) {
    let scene = Scene::new(seed);
    let (speeds, count) = (&scene.speeds, scene.speeds.len());
    let twice_energy = scene.masses().map(|(tip, inertia)| {
        let (pose, [Twist { linear, angular }, _]) = scene.motion(tip, speeds, speeds);
        inertia.mass * linear.length_squared()
            + angular.dot(inertia.transformed(&pose).tensor * angular)
    });
    let twice_energy: f64 = twice_energy.sum();
    scene.posed::<R>(|_, posture| {
        let mut matrix = vec![R::ZERO; count * count];
        posture.mass_matrix(&mut matrix).unwrap();
        let momenta = Vec::from_iter(matrix.chunks(count).map(|row| dot(&doubles(row), speeds)));
        assert_relative(&[dot(&momenta, speeds)], &[twice_energy], by_scalar::<R>(DIFFERENCES));
    });
}

/// The mass matrix's condition number, up to about 1e4 here, times the error of the efforts.
pub(crate) const ROUND_TRIP: [f64; 3] = [1e-10, 1e-5, 5e-3];

fn accelerations_undo_efforts<R: Real>(seed: u64) {
    let scene = Scene::new(seed);
    let mut efforts = scene.speeds.clone();
    scene.posed(|_, exact| {
        exact.efforts(&scene.speeds, &scene.accelerations, &mut efforts).unwrap()
    });
    scene.posed::<R>(|_, posture| {
        let (speeds, efforts) = (reals(&scene.speeds), reals(&efforts));
        let (mut found, mut scratch) = (speeds.clone(), vec![R::ZERO; speeds.len().pow(2)]);
        posture.coupled_accelerations(&speeds, &efforts, &mut scratch, &mut found).unwrap();
        assert_close(&found, &scene.accelerations, by_scalar::<R>(ROUND_TRIP));
        found.fill(R::ZERO);
        match posture.accelerations(&speeds, &efforts, &mut found) {
            Ok(()) => assert_close(&found, &scene.accelerations, by_scalar::<R>(ROUND_TRIP)),
            Err(error) => assert!(error == Error::Coupled && scene.has_mimic()),
        }
    });
}

fn only_outside_forces_move_the_centre_of_mass<R: Real>(seed: u64) {
    let scene = Scene::new(seed & !1);
    if scene.base.is_none() {
        return;
    }
    scene.posed::<R>(|_, posture| {
        let mut efforts = reals::<R>(&scene.accelerations);
        efforts[..6].fill(R::ZERO);
        let mut found = efforts.clone();
        posture.accelerations(&reals(&scene.speeds), &efforts, &mut found).unwrap();
        let found = doubles(&found);
        let acceleration = scene.mean(|tip| scene.motion(tip, &scene.speeds, &found).1[1].linear);
        let push = scene.forces.iter().fold(Vec3::ZERO, |sum, (_, wrench)| sum + wrench.force);
        let expected = push / posture.mass().unwrap().to_f64() - Vec3::Z * 9.81;
        // Light links accelerate a hundred times faster than the whole, and so do their errors.
        assert_relative(&acceleration, &expected.to_array(), 100.0 * by_scalar::<R>(DIFFERENCES));
    });
}

#[test]
fn a_floating_payload_counts_as_mass() {
    let links = [Link::<f64>::fixed().with_inertia(Inertia::new(3.0, Vec3::ZERO, Mat3::IDENTITY))];
    let mut robot = Robot::<_, 1>::new(&links).unwrap();
    robot.set_payload(Inertia::point(1.0, Vec3::X)).unwrap();
    let posture = robot.posture(&[]).unwrap().floating(Vec3::Z.into()).unwrap();
    assert_eq!(posture.mass(), Ok(4.0));
    assert_eq!(posture.centre_of_mass(), Ok(Vec3::new(0.25, 0.0, 1.0)));
    let mut falling = [0.0; 6];
    posture.coupled_accelerations(&[0.0; 6], &[0.0; 6], &mut [0.0; 36], &mut falling).unwrap();
    assert_close(&falling, &[0.0, 0.0, -9.81, 0.0, 0.0, 0.0], 1e-12);
}

#[test]
fn what_cannot_be_answered_is_refused_by_cause() {
    fn check<R: Real>() {
        let links = [Link::<R>::fixed().with_inertia(Inertia::point(R::ONE, Vec3::ONE))];
        let robot = Robot::<R, 1>::new(&links).unwrap();
        let fixed = || robot.posture(&[]).unwrap();
        assert_eq!(fixed().centre_of_mass(), Err(Error::Massless));
        let far = Pose::from_position(Vec3::splat(R::MAX));
        assert!(matches!(fixed().floating(far), Err(Error::OutOfRange(_))));
        let forces = [(Tip::new(0), Wrench::from_force(far.position)), (Tip::new(1), Wrench::ZERO)];
        assert!(matches!(fixed().with_forces(&forces[..1]), Err(Error::OutOfRange(_))));
        assert!(matches!(fixed().with_forces(&forces[1..]), Err(Error::NoSuchLink(1))));

        // Nothing says how fast a point would spin.
        let point = fixed().floating(Pose::IDENTITY).unwrap();
        let (still, mut found) = ([R::ZERO; 6], [R::TWO; 6]);
        assert_eq!(point.accelerations(&still, &still, &mut found), Err(Error::SingularBase));
        let coupled = point.coupled_accelerations(&still, &still, &mut [R::ZERO; 36], &mut found);
        assert_eq!(coupled, Err(Error::SingularBase));
        let short = point.efforts(&[], &still, &mut found);
        assert_eq!(short, Err(Error::WrongLength { expected: 6, given: 0 }));
        let violent = point.efforts(&[real(1e6); 6], &still, &mut found);
        assert!(matches!(violent, Err(Error::OutOfRange(_))));
        assert_eq!(found, [R::TWO; 6]);
    }
    in_every_scalar!(check());
}
