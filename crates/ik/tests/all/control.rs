use instep_ik::{Goal, Move, Robot, Tracker, Twist, Weights};
use instep_math::{Fixed, Pose, Real, Rng, Vec3};

use crate::arms::Arm;
use crate::support::{advanced, assert_close, random_values, real, reals};

const READY: [f64; 6] = [0.2, -1.2, 1.5, -1.0, -1.3, 0.3];

/// Tracks the starting pose plus an offset at 1 kHz, and checks every tick against the limits.
fn follow<R: Real>(
    robot: &Robot<R, 8>,
    start: &[f64],
    ticks: u32,
    offset: impl Fn(f64) -> Vec3<f64>,
    mut watch: impl FnMut(&[R], bool),
) -> Vec<R> {
    let mut values = reals::<R>(start);
    let home = robot.pose(robot.tool(), &values).unwrap();
    let tracker = Tracker::new(robot, &values, real(1e-3)).unwrap();
    for tick in 1..=ticks {
        let position = home.position + offset(f64::from(tick) * 1e-3).map(real);
        let before = values.clone();
        let outcome =
            tracker.track(robot, &[Goal::pose(Pose { position, ..home })], &mut values).unwrap();
        for ((&now, before), limits) in values.iter().zip(before).zip(robot.limits()) {
            assert!((now - before).abs().to_f64() <= 2.001e-3 && limits.clamp(now) == now);
        }
        watch(&values, outcome.solved);
    }
    values
}

fn circle(time: f64) -> Vec3<f64> {
    let (sine, cosine) = (time * core::f64::consts::PI).sin_cos();
    Vec3::new(cosine - 1.0, sine, 0.0) * 0.08
}

#[test]
fn a_circle_is_met_at_every_tick_and_ends_where_it_began() {
    let end =
        follow(&Arm::<Fixed>::ur5().robot(), &READY, 2000, circle, |_, solved| assert!(solved));
    assert_close(&end, &READY, 1e-4);
    let start = [0.0, -0.3, 0.0, -2.0, 0.0, 1.8, 0.8];
    // A spare joint must not creep from one lap to the next.
    let [fifth, sixth] = [10_000, 12_000].map(|ticks| {
        follow(&Arm::<f64>::panda().robot(), &start, ticks, circle, |_, solved| assert!(solved))
    });
    assert_close(&sixth, &fifth, 1e-5);
}

#[test]
fn the_elbow_keeps_its_side_when_the_goal_leaves_reach_and_returns() {
    let (arm, mut rng) = (Arm::<Fixed>::ur5(), Rng::new(5));
    for _ in 0..8 {
        let away = (Vec3::new(-1.0, 0.0, 0.3) + rng.in_cube(0.5)).normalize_or_zero() * 0.7;
        let offset = |time: f64| away * (time * 0.8).sin().max(0.0);
        let mut misses = 0;
        let end =
            follow(&arm.robot(), &READY, 5000, offset, |_, solved| misses += u32::from(!solved));
        assert!(misses > 500);
        assert_close(&end, &READY, 1e-4);
    }
}

#[test]
fn a_goal_that_jumps_is_reached_within_the_speed_limits() {
    let mut last = false;
    let offset = |_| Vec3::new(0.2, 0.3, -0.2);
    follow(&Arm::<f64>::ur5().robot(), &READY, 1500, offset, |_, solved| last = solved);
    assert!(last);
}

#[test]
fn joint_speeds_give_the_velocity_and_stay_bounded_at_a_singularity() {
    let arm = Arm::<f64>::ur5();
    let robot = arm.robot();
    let velocity = Twist { linear: Vec3::new(0.1, -0.05, 0.02), angular: Vec3::new(0.1, 0.0, 0.2) };
    let mut speeds = [0.0; 6];
    assert_eq!(robot.joint_speeds(&READY, velocity, Weights::POSE, 1e-3, &mut speeds), Ok(1.0));
    let [now, next] =
        [0.0, 1e-6].map(|time| robot.pose(robot.tool(), &advanced(&READY, &speeds, time)).unwrap());
    let linear = (next.position - now.position) * 1e6;
    let angular = (next.rotation * now.rotation.inverse()).to_scaled_axis() * 1e6;
    assert_close(&Twist { linear, angular }.to_array(), &velocity.to_array(), 2e-3);

    let velocity = Twist { linear: velocity.linear * 5.0, ..velocity };
    let mut slowest = 1.0;
    for bend in [0.1, 0.03, 0.01, 1e-4, 0.0] {
        let values = [0.2, -1.2, bend, -1.0, bend, 0.3];
        let share =
            robot.joint_speeds(&values, velocity, Weights::POSE, 1e-3, &mut speeds).unwrap();
        slowest = share.min(slowest);
        assert!(speeds.iter().all(|speed| speed.abs() <= 2.0));
    }
    assert!(slowest < 1.0);
}

#[test]
fn a_move_is_continuous_within_limits_and_as_quick_as_its_slowest_joint() {
    let arm = Arm::<Fixed>::iiwa();
    let (robot, mut rng) = (arm.robot(), Rng::new(6));
    for most in [0.5, 3.0, 40.0] {
        let [from, to] = [(); 2].map(|()| random_values(&robot, &mut rng));
        let plan = Move::new(&robot, &from, &to, &[real(most); 7]).unwrap();
        let longest =
            from.iter().zip(&to).map(|(&a, &b)| (a - b).abs().to_f64()).fold(0.0, f64::max);
        let least = if longest > 4.0 / most {
            longest / 2.0 + 2.0 / most
        } else {
            2.0 * (longest / most).sqrt()
        };
        assert_close(&[plan.duration()], &[least], 1e-7);

        let step = least / 1000.0;
        let [mut q, mut v, mut a] = [[Fixed::ZERO; 7]; 3];
        let mut integral: Vec<_> = from.iter().map(|value| value.to_f64()).collect();
        for tick in 0..=1001 {
            plan.sample(real(f64::from(tick) * step), &mut q, &mut v, &mut a).unwrap();
            assert_close(&q, &integral, 2.0 * step);
            integral = advanced(&integral, &v.map(Real::to_f64), step);
            assert_close(&v, &[0.0; 7], 2.0 + 1e-7);
            assert_close(&a, &[0.0; 7], most + 1e-5);
        }
        assert_eq!((&q[..], v), (&to[..], [Fixed::ZERO; 7]));
        assert_eq!(Move::new(&robot, &to, &to, &[real(most); 7]).unwrap().duration(), Fixed::ZERO);
    }
}
