//! Jerk-limited moves of joints, watched in every tick.

use instep_ik::{Error, Link, RateLimits, Robot, Trajectory};
use instep_math::{Real, Rng, Vec3};

use crate::rig::{JOINTS, Rig, log_uniform};
use crate::support::{assert_close, doubles, in_every_scalar, laws, real};

laws!(48:
    a_retargeted_move_keeps_every_limit_and_arrives,
    a_new_target_in_every_tick_keeps_every_limit,
    a_move_that_is_retargeted_as_it_nears_an_end_stop_stays_in_range,
    lowered_limits_are_soon_kept_and_the_range_always,
    a_move_arrives_while_its_limits_waver,
    a_move_from_rest_is_the_quickest_straight_line,
    planning_afresh_does_not_delay_a_move,
    a_stop_is_as_quick_as_the_limits_allow,
    watches_and_cranes_keep_their_limits_too,
    no_size_of_limit_or_move_overflows,
);

fn a_retargeted_move_keeps_every_limit_and_arrives<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    rig.pick_target();
    rig.retarget();
    rig.finish();
}

fn a_new_target_in_every_tick_keeps_every_limit<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    for _ in 0..300 {
        if rig.rng.below(30) == 0 {
            rig.pick_target();
        }
        for (target, Link { limits, .. }) in rig.target.iter_mut().zip(rig.links) {
            *target = limits.clamp(*target + real(rig.rng.range(-1e-3, 1e-3)));
        }
        rig.retarget();
        rig.tick();
    }
    rig.finish();
}

fn a_move_that_is_retargeted_as_it_nears_an_end_stop_stays_in_range<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    rig.target = rig.links.map(|link| link.limits.upper);
    rig.retarget();
    let braking = rig.rng.below(rig.stopping_ticks());
    (braking..rig.ticks_left()).for_each(|_| rig.tick());
    // One joint has far to go, so the others have time in which they could coast too far.
    for (target, Link { limits, .. }) in rig.target.iter_mut().zip(rig.links) {
        *target = limits.clamp(*target - real(log_uniform(&mut rig.rng, 1e-6, 1.0)));
    }
    rig.target[0] = rig.links[0].limits.lower;
    rig.retarget();
    rig.finish();
}

fn lowered_limits_are_soon_kept_and_the_range_always<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    let (grace, replans) = (rig.stopping_ticks(), rig.rng.below(2) == 0);
    for limits in &mut rig.limits {
        for limit in [&mut limits.speed, &mut limits.acceleration, &mut limits.jerk] {
            *limit *= real(rig.rng.range(0.2, 1.8).min(1.0));
        }
    }
    rig.retarget();
    // It stops under the old limits, or else it slows under the new, which are a fifth at least.
    for _ in 0..5 * grace {
        rig.tick();
        if replans && rig.rng.below(8) == 0 {
            rig.pick_target();
            rig.retarget();
        }
    }
    rig.allowed = [0, 1, 2].map(|joint| rig.present_limits(joint));
    rig.run_part_way();
    rig.pick_target();
    rig.retarget();
    rig.finish();
}

fn a_move_arrives_while_its_limits_waver<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    let full = rig.limits;
    // Speeds are at least half of those that the estimate is for.
    for _ in 0..2 * rig.ticks_left() + rig.stopping_ticks() {
        let knob = real::<R>(rig.rng.range(0.5, 1.0));
        for (limits, full) in rig.limits.iter_mut().zip(full) {
            limits.speed = full.speed * knob;
        }
        rig.retarget();
        rig.tick();
    }
    assert!(rig.trajectory.is_finished(), "{} has {} ticks left", R::NAME, rig.ticks_left());
    rig.finish();
}

/// The least time from rest to rest over a unit distance (Biagiotti and Melchiorri's double S).
pub(crate) fn least_time([speed, acceleration, jerk]: [f64; 3]) -> f64 {
    let ramp = |speed: f64| match speed * jerk < acceleration * acceleration {
        true => 2.0 * (speed / jerk).sqrt(),
        false => speed / acceleration + acceleration / jerk,
    };
    let edge = acceleration / jerk;
    if speed * ramp(speed) <= 1.0 {
        1.0 / speed + ramp(speed)
    } else if 2.0 * acceleration * edge * edge <= 1.0 {
        edge + (edge * edge + 4.0 / acceleration).sqrt()
    } else {
        (32.0 / jerk).cbrt()
    }
}

fn a_move_from_rest_is_the_quickest_straight_line<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::new(seed);
    let start = doubles(&rig.target);
    rig.pick_target();
    rig.retarget();
    let spans = [0, 1, 2].map(|joint| rig.target[joint].to_f64() - start[joint]);
    let least = least_time([0, 1, 2].map(|rate| {
        let limits = (0..JOINTS).map(|joint| rig.allowed[joint][rate] / spans[joint].abs());
        limits.fold(f64::MAX, f64::min)
    }));
    // No sooner than is possible, and within a tick and a thousandth of that.
    let late = rig.trajectory.remaining().to_f64() - least;
    assert!(-1e-5 * least <= late && late <= rig.period + 1e-3 * least, "{late} s after {least} s");

    let lead = (0..JOINTS).max_by(|&a, &b| spans[a].abs().total_cmp(&spans[b].abs())).unwrap();
    while rig.ticks_left() > 1 {
        rig.tick();
        let fraction = (rig.states[lead][0] - start[lead]) / spans[lead];
        let on_line = [0, 1, 2].map(|joint| start[joint] + spans[joint] * fraction);
        assert_close(&rig.states.map(|state| state[0]), &on_line, 32.0 * R::EPSILON.to_f64());
        assert!(
            rig.states.iter().all(|&[_, speed, _]| speed != 0.0),
            "all move until the last tick"
        );
    }
    rig.finish();
}

/// Bellman's principle: the rest of a quickest move is the quickest from there. So a plan that
/// changes its mind, for sooner or for later, was not the quickest.
fn planning_afresh_does_not_delay_a_move<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    // A wider range makes a new request of the same move.
    let replan = |rig: &mut Rig<R>| {
        rig.links[0].limits.upper += real(1e-3);
        rig.retarget();
        f64::from(rig.ticks_left())
    };
    // A joint that rounding carries a few last bits past its target takes `∛(32 d / j)` to return.
    let gentlest = rig.allowed.iter().map(|[.., jerk]| *jerk).fold(f64::MAX, f64::min);
    let returning = (32.0 * 4.0 * R::EPSILON.to_f64() / gentlest).cbrt() / rig.period;
    let (first, mut ticks) = (replan(&mut rig), 0.0);
    while !rig.trajectory.is_finished() {
        rig.tick();
        ticks += 1.0;
        if rig.rng.below(4) == 0 && !rig.trajectory.is_finished() {
            assert_close(&[ticks + replan(&mut rig)], &[first], 3.0 + 0.02 * first + returning);
        }
    }
    rig.finish();
}

fn a_stop_is_as_quick_as_the_limits_allow<R: Real>(seed: u64) {
    let mut rig = Rig::<R>::under_way(seed);
    rig.trajectory.stop();
    assert!(rig.ticks_left() <= rig.stopping_ticks());
    (0..rig.ticks_left()).for_each(|_| rig.tick());
    rig.target = rig.states.map(|[value, ..]| real(value));
    rig.finish();
}

fn watches_and_cranes_keep_their_limits_too<R: Real>(seed: u64) {
    let mut rng = Rng::new(!seed);
    let mut rig =
        Rig::<R>::scaled(seed, log_uniform(&mut rng, 1e-3, 1e3), log_uniform(&mut rng, 0.02, 99.0));
    for _ in 0..4 {
        rig.run_part_way();
        rig.pick_target();
        rig.retarget();
    }
    rig.finish();
}

fn no_size_of_limit_or_move_overflows<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let links = [Link::<R>::continuous(Vec3::Z); JOINTS];
    let robot = Robot::<R, JOINTS>::new(&links).unwrap();
    let [mut values, mut speeds, mut accelerations] = [[R::ZERO; JOINTS]; 3];
    let mut trajectory =
        Trajectory::new(&robot, &values, real(log_uniform(&mut rng, 2e-5, 1.0))).unwrap();
    for _ in 0..40 {
        let mut limit = || real(log_uniform(&mut rng, 2e-4, 1e8));
        let limits = [(); JOINTS].map(|()| RateLimits::new(limit(), limit(), limit()));
        let target = values.map(|_| real(log_uniform(&mut rng, 1e-9, 1e6) * rng.range(-1.0, 1.0)));
        let before = trajectory.remaining();
        if let Err(error) = trajectory.retarget(&robot, &target, &limits) {
            assert!(error.to_string().contains("1e5 s") && trajectory.remaining() == before);
        }
        for _ in 0..rng.below(100) {
            trajectory.step(&mut values, &mut speeds, &mut accelerations).unwrap();
            assert_close(&values, &[0.0; JOINTS], 1e6);
            assert_close(&speeds, &[0.0; JOINTS], 1.001e4);
            assert_close(&accelerations, &[0.0; JOINTS], 1.001e6);
        }
    }
}

#[test]
fn a_refused_target_leaves_the_move_as_it_was() {
    fn check<R: Real>() {
        let mut rig = Rig::<R>::under_way(1);
        let links = rig.links;
        let (robot, target, limits) = (Robot::new(&links).unwrap(), rig.target, rig.limits);
        let mut refusal = |target: &[R], limits: &[RateLimits<R>]| {
            rig.trajectory.retarget(&robot, target, limits).unwrap_err().to_string()
        };
        assert!(refusal(&[R::MAX; JOINTS], &limits).contains("within the joints' limits"));
        assert!(refusal(&target[1..], &limits).contains("expected 3 values"));
        assert!(
            refusal(&target, &[RateLimits::new(R::ONE, R::ONE, R::ZERO); JOINTS]).contains("jerk")
        );
        let short = rig.trajectory.step(&mut [], &mut [], &mut []);
        assert_eq!(short, Err(Error::WrongLength { expected: 3, given: 0 }));
        rig.finish();
    }
    in_every_scalar!(check());

    let Rig { links, mut trajectory, target, limits, .. } = Rig::<f32>::new(1);
    let robot = Robot::new(&links).unwrap();
    assert!(trajectory.retarget(&robot, &[f32::NAN; JOINTS], &limits).is_err());
    assert!(
        trajectory
            .retarget(&robot, &target, &[RateLimits::new(f32::NAN, 1.0, 1.0); JOINTS])
            .is_err()
    );
    assert!(Trajectory::new(&robot, &target, f32::NAN).is_err());
}

#[test]
fn a_target_that_trembles_leaves_a_cruise_steady() {
    fn check<R: Real>() {
        let links = [Link::<R>::continuous(Vec3::Z); 2];
        let robot = Robot::<R, 2>::new(&links).unwrap();
        let limits = [RateLimits::new(R::ONE, real(20.0), real(1000.0)); 2];
        let [mut values, mut speeds, mut accelerations] = [[R::ZERO; 2]; 3];
        let (mut trajectory, mut rng) =
            (Trajectory::new(&robot, &values, real(1e-3)).unwrap(), Rng::new(1));
        for tick in 0..1500 {
            let target = [2.0, 0.6].map(|value| real(value + rng.range(-1e-3, 1e-3)));
            trajectory.retarget(&robot, &target, &limits).unwrap();
            trajectory.step(&mut values, &mut speeds, &mut accelerations).unwrap();
            if tick > 200 {
                assert_close(&speeds, &[1.0, 0.3], 0.01);
            }
        }
    }
    in_every_scalar!(check());
}

#[test]
fn a_joint_that_starts_out_of_range_comes_back_smoothly() {
    let links = [Link::revolute(Vec3::Z, 0.0, 1.0)];
    let robot = Robot::<f64, 1>::new(&links).unwrap();
    let [mut value, mut speed, mut acceleration] = [[1.2], [0.0], [0.0]];
    let mut trajectory = Trajectory::new(&robot, &value, 0.01).unwrap();
    for target in [1.0, 0.9] {
        trajectory.retarget(&robot, &[target], &[RateLimits::new(0.5, 2.0, 20.0)]).unwrap();
        for _ in 0..10 {
            let before = value[0];
            trajectory.step(&mut value, &mut speed, &mut acceleration).unwrap();
            assert!(before - 0.005 <= value[0] && value[0] < before);
        }
    }
}

#[test]
fn a_range_that_narrows_under_way_is_kept_or_refused() {
    fn check<R: Real>(upper: f64, can_stop: bool) {
        let [wide, narrow] =
            [3.0, upper].map(|upper| [Link::<R>::revolute(Vec3::Z, R::ZERO, real(upper))]);
        let [wide, narrow] = [&wide, &narrow].map(|links| Robot::<R, 1>::new(links).unwrap());
        let limits = [RateLimits::new(R::ONE, R::TWO, real(20.0))];
        let [mut value, mut speed, mut acceleration] = [[R::ZERO]; 3];
        let mut trajectory = Trajectory::new(&wide, &value, real(0.01)).unwrap();
        trajectory.retarget(&wide, &[real(3.0)], &limits).unwrap();
        for tick in 0..500 {
            // It is cruising at 1.0, and needs 0.3 to stop.
            if tick == 130 {
                assert_eq!(trajectory.retarget(&narrow, &[R::HALF], &limits).is_ok(), can_stop);
            }
            let expected = (value[0] + speed[0] * real(0.01)).to_f64();
            trajectory.step(&mut value, &mut speed, &mut acceleration).unwrap();
            // At most `a t² / 2`, and rounding.
            assert_close(&value, &[expected], 1e-4 + 1e-5);
            assert!(!can_stop || value[0] < real(upper));
        }
        assert_eq!(value, [real(if can_stop { 0.5 } else { 3.0 })]);
    }
    for (upper, can_stop) in [(1.31, true), (1.29, false), (0.8, false)] {
        in_every_scalar!(check(upper, can_stop));
    }
}
