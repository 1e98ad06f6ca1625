//! Delta robots and five-bar legs, judged by the lengths of their rods.

use core::array;
use core::f64::consts::{FRAC_PI_2, PI, TAU};

use instep_ik::{Assembly, ClosedChain, Elbow, Error};
use instep_math::{Quat, Real, Rng, Vec3};

use crate::support::{
    assert_close, assert_relative, by_scalar, dot, doubles, in_every_scalar, laws, real,
};

laws!(48: a_delta_robot_obeys_its_rods, a_five_bar_obeys_its_rods);

/// Metres, on a mechanism of about one: a goal's default tolerance in 32 bits, and less in more.
const LENGTH: [f64; 3] = [1e-12, 1e-7, 1e-5];

/// For each mechanism. About two in five are in reach and clear of singularities.
const TIPS: u32 = 12;

/// A leg as it is built, with the effector at its true size.
#[derive(Clone, Copy)]
struct Leg {
    heading: f64,
    base: f64,
    effector: f64,
    arm: f64,
    rod: f64,
}

impl Leg {
    /// The arm, and the rod that would join it to an effector at `tip`, as seen with +X outward.
    fn bars(&self, angle: f64, tip: Vec3<f64>) -> [Vec3<f64>; 2] {
        let arm = Quat::from_rotation_y(angle) * Vec3::X * self.arm;
        let joint = Quat::from_rotation_z(-self.heading) * tip + Vec3::X * self.effector;
        [arm, joint - Vec3::X * self.base - arm]
    }

    fn stretch(&self, angle: f64, tip: Vec3<f64>) -> f64 {
        self.bars(angle, tip)[1].length() - self.rod
    }

    /// The sine of the bend at the elbow, which is positive if that is out.
    fn bend(&self, angle: f64, tip: Vec3<f64>) -> f64 {
        let [arm, rod] = self.bars(angle, tip);
        arm.cross(rod).y / (self.arm * self.rod)
    }

    /// Tries every tenth of a degree.
    fn can_reach(&self, tip: Vec3<f64>) -> bool {
        let is_long = |step| self.stretch(f64::from(step) * TAU / 3600.0, tip) > 0.0;
        (1..3600).any(|step| is_long(step) != is_long(0))
    }
}

fn a_delta_robot_obeys_its_rods<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let [base, effector, arm, rod] =
        [(0.05, 0.3), (0.0, 0.1), (0.1, 0.4), (0.3, 0.9)].map(|(low, high)| rng.range(low, high));
    let legs =
        [0.0, 1.0, 2.0].map(|third| Leg { heading: third * TAU / 3.0, base, effector, arm, rod });
    let [wide, narrow, short, long] = [base, effector, arm, rod].map(real::<R>);
    let exact = ClosedChain::delta(base, effector, arm, rod).unwrap();
    let chain = ClosedChain::delta(wide, narrow, short, long).unwrap();
    (0..TIPS).for_each(|_| check(&mut rng, legs, exact, chain));
}

fn a_five_bar_obeys_its_rods<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let spacing = rng.range(-0.1, 0.3).max(0.0);
    let [arms, rods] =
        [(0.1, 0.3), (0.2, 0.5)].map(|(low, high)| [(); 2].map(|()| rng.range(low, high)));
    let legs = [(PI, 0), (0.0, 1)].map(|(heading, at)| Leg {
        heading,
        base: spacing / 2.0,
        effector: 0.0,
        arm: arms[at],
        rod: rods[at],
    });
    let exact = ClosedChain::five_bar(spacing, arms, rods).unwrap();
    let chain =
        ClosedChain::<R, 2>::five_bar(real(spacing), arms.map(real), rods.map(real)).unwrap();
    (0..TIPS).for_each(|_| check(&mut rng, legs, exact, chain));
}

/// Tries a random tip on a random branch.
fn check<R: Real, const K: usize>(
    rng: &mut Rng,
    legs: [Leg; K],
    exact: ClosedChain<f64, K>,
    chain: ClosedChain<R, K>,
) {
    let tolerance = by_scalar::<R>(LENGTH);
    let elbows = [(); K].map(|()| if rng.below(3) == 0 { Elbow::In } else { Elbow::Out });
    let tip = rng.in_cube(legs[0].arm).component_mul(Vec3::new(1.0, f64::from(K == 3), 1.0));
    let tip = tip - Vec3::Z * (0.8 * legs[0].rod);
    let attempt = |assembly| {
        chain.with_branch(elbows, assembly).angles(tip.map(real)).map(|angles| (angles, assembly))
    };
    let (angles, assembly) = match [Assembly::Below, Assembly::Above].map(attempt) {
        [Err(Error::OutOfReach(leg)), _] => return assert!(!legs[leg].can_reach(tip)),
        [Ok(found), Err(Error::OtherAssembly)] | [Err(Error::OtherAssembly), Ok(found)] => found,
        // Only at a singularity are the two assemblies one.
        [Ok((angles, _)), Ok(_)] => return assert!(chain.jacobian(angles).is_err()),
        other => panic!("{other:?}"),
    };
    let (chain, exact) = (chain.with_branch(elbows, assembly), exact.with_branch(elbows, assembly));
    let turns = angles.map(R::to_f64);
    let stretches = |tip| array::from_fn::<_, K, _>(|at| legs[at].stretch(turns[at], tip));
    assert_close(&stretches(tip), &[0.0; K], tolerance);
    let bends: [f64; K] = array::from_fn(|at| legs[at].bend(turns[at], tip));
    assert!(
        bends
            .iter()
            .zip(elbows)
            .all(|(&bend, elbow)| bend.abs() < tolerance || (bend > 0.0) == (elbow == Elbow::Out))
    );

    // Errors grow without bound toward a singularity, so the rest is judged away from any.
    let is_tame =
        |columns: [Vec3<f64>; K]| columns.iter().all(|column| column.length() < 3.0 * legs[0].arm);
    if bends.iter().any(|bend| bend.abs() < 0.3) || !exact.jacobian(turns).is_ok_and(is_tame) {
        return;
    }
    let found = chain.position(angles).unwrap().map(R::to_f64);
    assert_close(&stretches(found), &[0.0; K], tolerance);
    assert_close(&found.to_array(), &tip.to_array(), 20.0 * tolerance);

    let speeds = [(); K].map(|()| rng.range(0.5, 1.0) * rng.range(-1.0, 1.0).signum());
    let [before, after] = [-5e-7, 5e-7]
        .map(|time| exact.position(array::from_fn(|at| turns[at] + speeds[at] * time)).unwrap());
    let (velocity, tolerance) = ((after - before) * 1e6, 100.0 * tolerance.max(1e-8));
    assert_close(
        &chain.velocity(angles, speeds.map(real)).unwrap().to_array(),
        &velocity.to_array(),
        tolerance,
    );
    assert_close(&chain.speeds(angles, velocity.map(real)).unwrap(), &speeds, tolerance);

    // The motors deliver the power that the tip does.
    let force = rng.direction::<f64>().component_mul(Vec3::new(1.0, f64::from(K == 3), 1.0));
    let efforts = chain.efforts(angles, force.map(real)).unwrap();
    assert_close(&[dot(&doubles(&efforts), &speeds)], &[force.dot(velocity)], tolerance);
    assert_relative(
        &chain.force(angles, efforts).unwrap().to_array(),
        &force.to_array(),
        tolerance,
    );
}

#[test]
fn with_its_arms_level_the_tip_hangs_below_or_stands_above() {
    fn check<R: Real>() {
        // Each rod spans 0.3 m across and 0.4 m down.
        let [base, effector, arm, rod] = [0.15, 0.05, 0.2, 0.5].map(real::<R>);
        let delta = ClosedChain::delta(base, effector, arm, rod).unwrap();
        let leg = ClosedChain::five_bar(arm, [arm; 2], [rod; 2]).unwrap();
        for (assembly, height) in [(Assembly::Below, -0.4), (Assembly::Above, 0.4)] {
            let tips = [
                delta.with_branch([Elbow::Out; 3], assembly).position([R::ZERO; 3]),
                leg.with_branch([Elbow::Out; 2], assembly).position([R::ZERO; 2]),
            ];
            for tip in tips {
                assert_close(&tip.unwrap().to_array(), &[0.0, 0.0, height], by_scalar::<R>(LENGTH));
            }
        }
    }
    in_every_scalar!(check());
}

#[test]
fn singular_and_impossible_poses_are_named() {
    fn check<R: Real>() {
        let leg = |spacing, rod| {
            ClosedChain::<R, 2>::five_bar(real(spacing), [real(0.25); 2], [real(rod); 2]).unwrap()
        };
        let (level, hanging, down) = ([R::ZERO; 2], [real(FRAC_PI_2); 2], Vec3::NEG_Z);
        assert_eq!(leg(0.5, 0.25).position(level), Err(Error::OpenChain));
        assert_eq!(leg(0.5, 0.25).angles(down), Err(Error::OutOfReach(0)));
        // The rods lie in one line, or on top of each other.
        assert_eq!(leg(0.5, 0.5).efforts(level, down), Err(Error::ParallelSingularity));
        assert_eq!(leg(0.0, 0.5).position(hanging), Err(Error::ParallelSingularity));
        // At full stretch the foot can be placed, but not lowered.
        let stretched = leg(0.75, 0.375).angles(down * R::HALF).unwrap();
        assert_eq!(leg(0.75, 0.375).speeds(stretched, down), Err(Error::SerialSingularity(0)));
        assert_eq!(leg(0.0, 0.25).angles(Vec3::ZERO), Err(Error::SerialSingularity(0)));

        let is_out_of_range = |error| matches!(error, Some(Error::OutOfRange(_)));
        assert!(is_out_of_range(leg(0.5, 0.75).angles(down * R::MAX).err()));
        assert!(is_out_of_range(leg(0.5, 0.75).velocity(level, [R::MAX; 2]).err()));
        assert!(is_out_of_range(ClosedChain::delta(R::ONE, R::ONE, R::ZERO, R::ONE).err()));
    }
    in_every_scalar!(check());
    let delta = ClosedChain::delta(0.2, 0.05, 0.2, 0.5).unwrap();
    assert!(matches!(delta.position([f32::NAN; 3]), Err(Error::OutOfRange(_))));
}
