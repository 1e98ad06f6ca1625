//! Friction and rotor inertia.

use instep_ik::{Error, Inertia, Link, Losses, Robot};
use instep_math::{Mat3, Real, Rng, Vec3};

use crate::floating::{ROUND_TRIP, Scene};
use crate::support::{
    assert_close, assert_relative, by_scalar, dot, doubles, in_every_scalar, laws, real, reals,
};

laws!(48:
    losses_take_the_power_that_each_link_accounts_for,
    accelerations_undo_efforts_through_losses,
    a_joint_at_rest_sticks_until_its_load_passes_its_friction,
    armature_is_a_geared_flywheel,
);

/// Of efforts, relative to the largest: ten times what `docs/performance.md` states, as two are compared.
const EFFORTS: [f64; 3] = [4e-11, 6e-8, 1e-5];

/// Of forward dynamics, as `docs/performance.md` states.
const FORWARD: [f64; 3] = [2e-12, 2e-6, 6e-5];

fn random_losses<R: Real>(seed: u64) -> [Losses<R>; 10] {
    let mut rng = Rng::new(seed);
    [(); 10].map(|()| {
        let [damping, friction, armature] = [2.0, 8.0, 0.1].map(|most| real(rng.range(0.0, most)));
        Losses::new(damping, friction, armature)
    })
}

fn losses_take_the_power_that_each_link_accounts_for<R: Real>(seed: u64) {
    let (scene, losses) = (Scene::new(seed), random_losses::<R>(seed));
    scene.posed::<R>(|robot, posture| {
        let first_joint = posture.freedom_count() - robot.joint_count();
        let by_link = losses.iter().enumerate().filter_map(|(link, losses)| {
            let (joint, ratio) = robot.driver(link)?;
            let [speed, rate] = [&scene.speeds, &scene.accelerations]
                .map(|rates| rates[first_joint + joint] * ratio.to_f64());
            let parts = doubles(&[losses.damping, losses.friction, losses.armature]);
            Some(dot(&parts, &[speed * speed, speed.abs(), speed * rate]))
        });
        let (speeds, accelerations) = (reals(&scene.speeds), reals(&scene.accelerations));
        let (mut ideal, mut lossy) = (speeds.clone(), speeds.clone());
        posture.efforts(&speeds, &accelerations, &mut ideal).unwrap();
        posture.with_losses(&losses).unwrap().efforts(&speeds, &accelerations, &mut lossy).unwrap();
        assert_eq!(ideal[..first_joint], lossy[..first_joint]);
        let lost = dot(&doubles(&lossy), &scene.speeds) - dot(&doubles(&ideal), &scene.speeds);
        assert_close(&[lost], &[by_link.sum()], 100.0 * by_scalar::<R>(EFFORTS));
    });
}

/// The accelerations by each algorithm that suits the scene.
fn respond<R: Real>(scene: &Scene, losses: &[Losses<R>], efforts: &[f64]) -> Vec<Vec<R>> {
    let (speeds, efforts, mut results) = (reals(&scene.speeds), reals(efforts), Vec::new());
    scene.posed::<R>(|_, posture| {
        let geared = posture.with_losses(losses).unwrap();
        let (mut found, mut scratch) = (speeds.clone(), vec![R::ZERO; speeds.len().pow(2)]);
        geared.coupled_accelerations(&speeds, &efforts, &mut scratch, &mut found).unwrap();
        results.push(found.clone());
        if !scene.has_mimic() {
            geared.accelerations(&speeds, &efforts, &mut found).unwrap();
            results.push(found);
        }
    });
    results
}

fn accelerations_undo_efforts_through_losses<R: Real>(seed: u64) {
    let (mut scene, mut rng) = (Scene::new(seed), Rng::new(seed));
    // Some joints are at rest, and some of those stay so.
    for entries in [&mut scene.speeds, &mut scene.accelerations] {
        entries.iter_mut().for_each(|entry| *entry *= f64::from(rng.below(2)));
    }
    let mut efforts = scene.speeds.clone();
    scene.posed::<f64>(|_, exact| {
        let geared = exact.with_losses(&random_losses(seed)).unwrap();
        geared.efforts(&scene.speeds, &scene.accelerations, &mut efforts).unwrap();
    });
    for found in respond::<R>(&scene, &random_losses(seed), &efforts) {
        assert_close(&found, &scene.accelerations, by_scalar::<R>(ROUND_TRIP));
    }
}

fn a_joint_at_rest_sticks_until_its_load_passes_its_friction<R: Real>(seed: u64) {
    let (mut scene, mut rng) = (Scene::new(seed), Rng::new(seed));
    scene.speeds.fill(0.0);
    let (mut efforts, mut frictions) = (scene.speeds.clone(), scene.speeds.clone());
    let losses = random_losses::<f64>(seed);
    scene.posed::<f64>(|robot, exact| {
        exact.gravity_efforts(&mut efforts).unwrap();
        let first_joint = efforts.len() - robot.joint_count();
        for (link, losses) in losses.iter().enumerate() {
            if let Some((joint, ratio)) = robot.driver(link) {
                frictions[first_joint + joint] += losses.friction * ratio.abs();
            }
        }
    });
    // In a third of the scenes every joint is on the very verge of slipping.
    let spread = f64::from(rng.below(3));
    for (effort, friction) in efforts.iter_mut().zip(&frictions) {
        *effort +=
            (friction * (1.0 + spread * rng.range(-1.0, 1.0))).copysign(rng.range(-1.0, 1.0));
    }
    let largest = efforts.iter().fold(0.0, |most: f64, effort| most.max(effort.abs()));
    for found in respond::<R>(&scene, &random_losses(seed), &efforts) {
        let (found, mut needed) = (doubles(&found), efforts.clone());
        scene.posed::<f64>(|_, exact| {
            exact
                .with_losses(&losses)
                .unwrap()
                .efforts(&scene.speeds, &found, &mut needed)
                .unwrap();
        });
        for index in 0..found.len() {
            let held = if found[index] == 0.0 { frictions[index] } else { 0.0 };
            assert_close(
                &[needed[index]],
                &[efforts[index]],
                held + largest * by_scalar::<R>(FORWARD),
            );
        }
    }
}

fn armature_is_a_geared_flywheel<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let (gearing, moment) = (rng.range(-100.0, 100.0), rng.range(0.01, 1.0));
    let arm = Link::<R>::continuous(Vec3::Y).with_inertia(Inertia::point(R::ONE, Vec3::X));
    let tensor = Mat3::from_diagonal(Vec3::splat(real(moment)));
    let flywheel = Inertia::new(R::ZERO, Vec3::ZERO, tensor).with_exponent(-10);
    let rotor = Link::continuous(Vec3::Y).mimicking(0, real(gearing), R::ZERO);
    let links = [arm, rotor.with_inertia(flywheel)];
    let mut expected = [R::ZERO];
    Robot::<R, 2>::new(&links).unwrap().mass_matrix(&[R::ZERO], &mut expected).unwrap();

    // The same inertia, on the arm's joint or on a massless rotor's.
    let on = |armature: f64| Losses::new(R::ZERO, R::ZERO, real(armature / 1024.0));
    let links = [arm, rotor];
    let robot = Robot::<R, 2>::new(&links).unwrap();
    let (posture, mut found) = (robot.posture(&[R::ZERO]).unwrap(), [R::ZERO]);
    for losses in [[on(moment * gearing * gearing), Losses::NONE], [Losses::NONE, on(moment)]] {
        posture.with_losses(&losses).unwrap().mass_matrix(&mut found).unwrap();
        // A step of `Fixed` in the rotor's inertia, times the square of the gearing, is 2e-6.
        assert_relative(&found, &doubles(&expected), by_scalar::<R>([1e-12, 2e-6, 1e-5]));
    }
}

#[test]
fn a_rotor_that_outweighs_its_link_sets_the_acceleration() {
    fn check<R: Real>() {
        let speck = Inertia::new(R::ONE, Vec3::ZERO, Mat3::IDENTITY).with_exponent(-40);
        for inertia in [Inertia::ZERO, speck] {
            let links = [Link::<R>::continuous(Vec3::Z).with_inertia(inertia)];
            let robot = Robot::<R, 1>::new(&links).unwrap();
            let (posture, mut found) = (robot.posture(&[R::ZERO]).unwrap(), [R::ZERO]);
            let geared = posture.with_losses(&[Losses::new(R::ZERO, R::ZERO, real(4.0))]).unwrap();
            geared.accelerations(&[R::ONE], &[R::ONE], &mut found).unwrap();
            assert_close(&found, &[0.25], 1e-7);
        }
    }
    in_every_scalar!(check());
}

#[test]
fn losses_oppose_the_motion_or_else_its_onset() {
    fn check<R: Real>() {
        let losses = Losses::new(R::HALF, R::TWO, real(0.25));
        let effort = |speed, acceleration| losses.effort(real(speed), real(acceleration)).to_f64();
        assert_eq!([effort(3.0, -4.0), effort(-3.0, 0.0)], [2.5, -3.5]);
        assert_eq!([effort(0.0, -4.0), effort(0.0, 0.0)], [-3.0, 0.0]);
    }
    in_every_scalar!(check());
}

#[test]
fn invalid_losses_are_refused_by_link() {
    let links = [Link::<f32>::continuous(Vec3::Z); 2];
    let robot = Robot::<_, 2>::new(&links).unwrap();
    let posture = robot.posture(&[0.0; 2]).unwrap();
    for bad in [-1.0, f32::NAN, 2e6] {
        let refusal = posture.with_losses(&[Losses::NONE, Losses::new(0.0, bad, 0.0)]);
        assert!(matches!(refusal, Err(Error::InvalidLink { link: 1, .. })));
    }
    let refusal = posture.with_losses(&[Losses::NONE]).unwrap_err();
    assert_eq!(refusal, Error::WrongLength { expected: 2, given: 1 });
}

#[test]
fn losses_past_the_range_of_fixed_are_refused_rather_than_clipped() {
    fn check<R: Real>() {
        let links = [Link::<R>::continuous(Vec3::Z)];
        let robot = Robot::<R, 1>::new(&links).unwrap();
        let (posture, mut found) = (robot.posture(&[R::ZERO]).unwrap(), [R::ZERO]);
        let geared = posture.with_losses(&[Losses::new(real(1e6), R::ZERO, real(1e6))]).unwrap();
        geared.accelerations(&[real(400.0)], &[R::ZERO], &mut found).unwrap();
        assert_relative(&found, &[-400.0], 1e-6);

        let results = [
            geared.accelerations(&[real(5e3)], &[R::ZERO], &mut found),
            // Clipped, the two terms would cancel.
            geared.efforts(&[real(5e3)], &[real(-3e3)], &mut found),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::OutOfRange(_)))));
    }
    in_every_scalar!(check());
}
