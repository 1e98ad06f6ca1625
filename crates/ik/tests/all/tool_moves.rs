//! Lines and arcs of the tool, judged by plain geometry and finite differences.

use instep_ik::{Goal, RateLimits, ToolMove, ToolPath, Tracker};
use instep_math::{Pose, Quat, Real, Rng, Vec3};

use crate::arms::Arm;
use crate::support::{assert_close, by_scalar, in_every_scalar, laws, real, real_pose, reals};
use crate::trajectory::least_time;

laws!(48:
    a_path_has_its_shape_and_carries_the_rotation,
    a_move_keeps_its_limits_under_any_override_and_arrives,
    a_line_is_as_quick_as_its_limits_allow,
);

/// Metres and radians: the default tolerance of a goal in 32-bit floats, and less in the others.
const GEOMETRY: [f64; 3] = [1e-12, 1e-7, 1e-5];

fn double_pose<R: Real>(pose: Pose<R>) -> Pose<f64> {
    Pose::new(pose.position.map(R::to_f64), pose.rotation.map(R::to_f64))
}

/// The way from one pose to another: a shift and a turn.
fn between(from: Pose<f64>, to: Pose<f64>) -> [Vec3<f64>; 2] {
    [to.position - from.position, (to.rotation * from.rotation.inverse()).to_scaled_axis()]
}

/// A line, an arc through a point or one about an axis, and its true pose at any fraction.
fn random_path<R: Real>(rng: &mut Rng) -> (ToolPath<R>, impl Fn(f64) -> Pose<f64> + use<R>) {
    let (kind, start) = (rng.below(3), Pose::<f64>::new(rng.in_cube(0.5), rng.rotation()));
    let (shift, centre) =
        (rng.in_cube(0.5), start.position + rng.direction() * rng.range(0.01, 0.5));
    let sweep = rng.direction::<f64>() * rng.range(0.3, if kind == 1 { 5.5 } else { 9.0 });
    let turn = if kind == 2 { sweep } else { rng.direction() * rng.range(-1.0, 3.0).max(0.0) };
    let truth = move |fraction: f64| {
        let position = match kind {
            0 => start.position + shift * fraction,
            _ => centre + Quat::from_scaled_axis(sweep * fraction) * (start.position - centre),
        };
        Pose::new(position, Quat::from_scaled_axis(turn * fraction) * start.rotation)
    };
    let [first, via, last] = [0.0, rng.range(0.3, 0.7), 1.0].map(|at| real_pose::<R>(truth(at)));
    let path = match kind {
        0 => ToolPath::line(first, last),
        1 => ToolPath::arc(first, via.position, last),
        _ => ToolPath::around(
            first,
            centre.map(real),
            -sweep.normalize().map(real),
            real(-sweep.length()),
        ),
    };
    (path.unwrap(), truth)
}

fn a_path_has_its_shape_and_carries_the_rotation<R: Real>(seed: u64) {
    let (path, truth) = random_path::<R>(&mut Rng::new(seed));
    for fraction in (0..=16).map(|step| f64::from(step) / 16.0) {
        let errors = between(double_pose(path.pose_at(real(fraction))), truth(fraction));
        assert_close(&errors.map(Vec3::length), &[0.0; 2], by_scalar::<R>(GEOMETRY));
    }
    let speed = truth(1e-5).position.distance(truth(0.0).position) * 1e5;
    assert_close(&[path.length()], &[speed], 1e-4);
}

fn random_limits(rng: &mut Rng, speed: f64) -> [f64; 3] {
    let speed = speed * rng.range(0.3, 3.0);
    let acceleration = speed * rng.range(1.0, 10.0);
    [speed, acceleration, acceleration * rng.range(1.0, 20.0)]
}

fn tool_move<R: Real>(path: ToolPath<R>, limits: [[f64; 3]; 2], period: f64) -> ToolMove<R> {
    let [linear, angular] = limits.map(|[speed, acceleration, jerk]| {
        RateLimits::new(real(speed), real(acceleration), real(jerk))
    });
    ToolMove::new(path, linear, angular, real(period)).unwrap()
}

fn a_move_keeps_its_limits_under_any_override_and_arrives<R: Real>(seed: u64) {
    // Long enough for third differences to show through the rounding of 32 bits.
    const PERIOD: f64 = 1.0 / 32.0;
    let mut rng = Rng::new(seed);
    let (path, _) = random_path::<R>(&mut rng);
    let limits = [0.5, 2.0].map(|speed| random_limits(&mut rng, speed));
    let mut stroke = tool_move(path, limits, PERIOD);
    let mut poses = vec![double_pose(path.pose_at(R::ZERO)); 3];
    while !stroke.is_finished() {
        assert!(poses.len() < 20_000);
        if seed % 2 == 1 && rng.below(10) == 0 {
            stroke.set_override(real(f64::from(rng.below(5)) / 4.0)).unwrap();
        }
        let (before, pose) = (stroke.progress(), stroke.step());
        assert!(stroke.progress().to_f64() >= before.to_f64() - by_scalar::<R>(GEOMETRY));
        assert_eq!(pose, path.pose_at(stroke.progress()));
        poses.push(double_pose(pose));
    }
    poses.extend([stroke.step(); 3].map(double_pose));
    assert_eq!(stroke.step(), path.pose_at(R::ONE));

    // A difference is a mean of the derivative, so it keeps the same bound.
    for (part, limits) in limits.into_iter().enumerate() {
        let mut changes =
            Vec::from_iter(poses.windows(2).map(|pair| between(pair[0], pair[1])[part]));
        for (order, limit) in (1..).zip(limits) {
            let largest = changes.iter().map(|change| change.length()).fold(0.0, f64::max);
            assert_close(&[largest], &[0.0], limit * PERIOD.powi(order) + by_scalar::<R>(GEOMETRY));
            changes = changes.windows(2).map(|pair| pair[1] - pair[0]).collect();
        }
    }
}

fn a_line_is_as_quick_as_its_limits_allow<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let [start, mut end] = [(); 2].map(|()| Pose::<f64>::new(rng.in_cube(0.5), rng.rotation()));
    match rng.below(4) {
        0 => end.position = start.position,
        1 => end.rotation = start.rotation,
        _ => {}
    }
    let limits @ [linear, angular] = [0.5, 2.0].map(|speed| random_limits(&mut rng, speed));
    let [length, angle] = between(start, end).map(Vec3::length);
    let least =
        least_time([0, 1, 2].map(|rate| (linear[rate] / length).min(angular[rate] / angle)));
    let path = ToolPath::<R>::line(real_pose(start), real_pose(end)).unwrap();
    assert_close(&[tool_move(path, limits, 1e-3).remaining()], &[least], 1e-3 + 1e-3 * least);
}

#[test]
fn an_override_of_zero_holds_the_move_until_it_is_raised() {
    fn check<R: Real>() {
        let path = ToolPath::<R>::line(Pose::IDENTITY, Vec3::X.into()).unwrap();
        let mut stroke = tool_move(path, [[1.0, 4.0, 16.0]; 2], 1.0 / 64.0);
        let mut run = |fraction: f64, ticks| {
            stroke.set_override(real(fraction)).unwrap();
            let pose = (0..ticks).fold(Pose::IDENTITY, |_, _| stroke.step());
            (pose.position.x, stroke.is_finished())
        };
        // A ramp to or from full speed takes half a second and a quarter of the line.
        let steps = [run(1.0, 32), run(0.0, 100), run(0.0, 100), run(1.0, 65)];
        assert_close(&steps.map(|(x, _)| x), &[0.25, 0.5, 0.5, 1.0], by_scalar::<R>(GEOMETRY));
        assert_eq!(steps.map(|(_, is_finished)| is_finished), [false, false, false, true]);
    }
    in_every_scalar!(check());
}

#[test]
fn an_arm_tracks_a_line_and_an_arc_in_every_tick() {
    fn check<R: Real>() {
        let arm = Arm::<R>::ur5();
        let (robot, mut values) = (arm.robot(), reals(&[0.2, -1.2, 1.5, -1.0, -1.3, 0.3]));
        let tracker = Tracker::new(&robot, &values, real(1e-3)).unwrap();
        let home = robot.pose(robot.tool(), &values).unwrap();
        let away =
            home * real_pose(Pose::new(Vec3::new(0.1, 0.1, 0.0), Quat::from_rotation_x(0.4)));
        let via = home.transform_point(Vec3::X * real(0.1));
        for path in [ToolPath::line(home, away), ToolPath::arc(away, via, home)] {
            let mut stroke = tool_move(path.unwrap(), [[0.25, 2.0, 20.0], [1.0, 5.0, 50.0]], 1e-3);
            while !stroke.is_finished() {
                assert!(
                    tracker
                        .track(&robot, &[Goal::pose(stroke.step())], &mut values)
                        .unwrap()
                        .solved
                );
            }
        }
    }
    in_every_scalar!(check());
}

#[test]
fn paths_that_cannot_be_drawn_are_refused_by_cause() {
    fn check<R: Real>() {
        let at = |x: f64, y: f64| Pose::from_position(Vec3::new(x, y, 0.0).map(real::<R>));
        let (start, end) = (at(0.0, 0.0), at(1.0, 0.0));
        for (via, end) in [(at(0.5, 0.0), end), (at(2.0, 1e-7), end), (start, end), (end, start)] {
            let error = ToolPath::arc(start, via.position, end).unwrap_err();
            assert!(error.to_string().contains("circle"));
        }
        assert!(ToolPath::line(start, at(1e9, 0.0)).unwrap_err().to_string().contains("10 km"));
        let error = ToolPath::around(start, end.position, Vec3::ONE, R::ONE).unwrap_err();
        assert!(error.to_string().contains("unit length"));

        let mut nowhere = tool_move(ToolPath::line(end, end).unwrap(), [[1.0; 3]; 2], 1e-3);
        assert!(nowhere.set_override(R::TWO).unwrap_err().to_string().contains("override"));
        assert_eq!((nowhere.step(), nowhere.is_finished()), (end, true));
    }
    in_every_scalar!(check());
}
