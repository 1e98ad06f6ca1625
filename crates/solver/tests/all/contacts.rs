use instep_math::{Pose, Quat, Vec3};
use instep_solver::{BodyKind, LaneWidth, Locks, Scalar};

use crate::rig::{CUBE, Form, G, Rig, assert_near, real, vector};

in_every_scalar!(
    tower_sags_as_a_column_of_springs,
    cube_carries_a_thousand_times_its_mass,
    nudged_stacks_of_any_shape_stop_rocking,
    friction_holds_then_slips_against_the_motion,
    ball_rolls_at_five_sevenths_g,
    rolling_and_spinning_friction_brake_a_ball,
    bounce_keeps_its_share_of_the_speed,
    impact_is_the_same_at_every_scale,
    light_ball_moves_a_heavy_block,
    conveyor_and_platform_carry_a_block,
    locked_block_stays_exactly_in_its_plane,
    lifted_point_does_not_shove_the_others,
    islands_sleep_apart,
    every_width_gives_the_same_bits,
);

/// Tilts gravity toward a heading in place of the ground.
fn on_slope<R: Scalar>(form: Form, degrees: f64, heading: f64) -> Rig<R> {
    let (mut rig, (sine, cosine)) = (Rig::new(), degrees.to_radians().sin_cos());
    rig.settings.gravity = vector(G * sine * heading.cos(), -G * cosine, G * sine * heading.sin());
    rig.add_on(0, form, 100.0, [0.0, 0.5, 0.0]);
    rig
}

fn tower_sags_as_a_column_of_springs<R: Scalar>() {
    let mut rig = Rig::<R>::new();
    let top = rig.stack(1.0, &[1000.0; 20], 0.0);
    rig.run(900);
    // Each contact is a 60 Hz spring on the reduced mass, which the ground's doubles.
    let sag = (2.0 * 190.0 + 20.0) * G / (std::f64::consts::TAU * 60.0).powi(2);
    let [x, y, z] = rig.position(top);
    assert_near(19.5 - y, sag, 0.003);
    assert_near(x.hypot(z), 0.0, 0.005);
    let weight = rig.contacts[0].impulse(&rig.bodies[0], &rig.bodies[1]).to_f64() * 60.0;
    assert_near(weight / (20_000.0 * G), 1.0, 0.01);
    rig.refreshes = 0;
    rig.run(10);
    assert_eq!(rig.refreshes, 0);
}

fn cube_carries_a_thousand_times_its_mass<R: Scalar>() {
    let mut rig = Rig::<R>::new();
    let top = rig.stack(1.0, &[1e3, 1e6], 0.0);
    rig.run(600);
    let [x, y, z] = rig.position(top);
    assert_near(y, 1.5, 0.18);
    assert_near(x.hypot(z), 0.0, 0.02);
}

fn nudged_stacks_of_any_shape_stop_rocking<R: Scalar>() {
    let shapes = [[0.05; 3], [0.5, 0.1, 0.1], [0.5, 0.5, 0.25], [0.5, 0.25, 0.25]];
    for (half, ratio) in
        shapes.into_iter().flat_map(|half| [1.0, 3.0, 7.0, 10.0].map(|ratio| (half, ratio)))
    {
        let mut rig = Rig::<R>::new();
        let lower = rig.add_on(0, Form::Block(half), 1.0, [0.0, half[1], 0.0]);
        rig.add_on(lower, Form::Block(half), ratio, [0.0, 3.0 * half[1], 0.0]);
        rig.bodies[lower].set_angular_velocity(Vec3::splat(real(0.01)));
        rig.run(300);
        assert_near(rig.bodies[lower].angular_velocity().length().to_f64(), 0.0, 0.005);
    }
}

fn friction_holds_then_slips_against_the_motion<R: Scalar>() {
    let plank = Form::Block([3.0, 0.5, 1.0]);
    let mut rig = on_slope::<R>(plank, 24.0, 0.6);
    rig.run(120);
    assert_near(rig.bodies[1].velocity().length().to_f64(), 0.0, 1e-4);

    let mut rig = on_slope::<R>(plank, 35.0, 0.6);
    rig.run(120);
    let ([x, _, z], (sine, cosine)) = (rig.velocity(1), 35_f64.to_radians().sin_cos());
    assert_near(x.hypot(z), 2.0 * G * (sine - 0.5 * cosine), 0.02);
    assert_near(z.atan2(x), 0.6, 0.005);
}

fn ball_rolls_at_five_sevenths_g<R: Scalar>() {
    let mut rig = on_slope::<R>(Form::Ball(0.5), 15.0, 0.0);
    for _ in 0..120 {
        rig.run(1);
        assert_near(rig.position(1)[1], 0.5, 2e-4);
    }
    assert_near(rig.velocity(1)[0], 2.0 * 5.0 / 7.0 * G * 15_f64.to_radians().sin(), 0.005);
}

fn rolling_and_spinning_friction_brake_a_ball<R: Scalar>() {
    let mut rig = on_slope::<R>(Form::Ball(0.5), 0.0, 0.0);
    (rig.surface.rolling_friction, rig.surface.spinning_friction) = (real(0.05), real(0.02));
    rig.bodies[1].set_velocity(vector(2.0, 0.0, 0.0));
    rig.bodies[1].set_angular_velocity(vector(0.0, 5.0, -4.0));
    rig.run(60);
    assert_near(rig.velocity(1)[0], 2.0 - 5.0 / 7.0 * G * 0.05 / 0.5, 0.01);
    assert_near(rig.spin(1)[1], 5.0 - 0.02 * G / 0.1, 0.03);
    rig.run(180);
    assert_near(rig.bodies[1].angular_velocity().length().to_f64(), 0.0, 1e-5);
}

fn bounce_keeps_its_share_of_the_speed<R: Scalar>() {
    for (form, speed) in [(Form::Ball(0.5), 5.0), (CUBE, 5.0), (Form::Ball(0.5), 990.0)] {
        let mut rig = Rig::<R>::weightless();
        rig.surface.restitution = real(0.8);
        rig.add_on(0, form, 1.0, [0.0, 0.8, 0.0]);
        rig.bodies[1].set_velocity(vector(0.0, -speed, 0.0));
        rig.run(10);
        assert_near(rig.velocity(1)[1] / speed, 0.8, 0.01);
        assert_near(rig.bodies[1].angular_velocity().length().to_f64(), 0.0, 0.05);
    }
}

fn impact_is_the_same_at_every_scale<R: Scalar>() {
    for (side, mass) in [(0.01, 1e-4), (1.0, 1e3), (250.0, 1e9)] {
        let mut rig = Rig::<R>::weightless();
        rig.surface.friction = R::ZERO;
        let block = rig.add(Form::Block([side / 2.0; 3]), mass, [0.0; 3]);
        let ball = rig.add_on(block, Form::Ball(side / 2.0), mass, [side / 4.0, side, 0.0]);
        rig.bodies[ball].set_velocity(vector(0.0, -side / 10.0, 0.0));
        rig.run(2);
        assert_near((rig.velocity(block)[1] + rig.velocity(ball)[1]) / side, -0.1, 1e-4);
        assert_near(rig.spin(block)[2], -0.1 * 1.5 / 2.375, 1e-3);
    }
}

fn light_ball_moves_a_heavy_block<R: Scalar>() {
    for mass in [1e2, 1e4, 1e6, 1e8] {
        let mut rig = Rig::<R>::weightless();
        let block = rig.add(CUBE, mass, [0.0; 3]);
        let ball = rig.add_on(block, Form::Ball(0.5), 1.0, [0.0, 1.01, 0.0]);
        rig.bodies[ball].set_velocity(vector(0.0, -0.7, 0.0));
        rig.run(5);
        assert_near(rig.velocity(block)[1] * (mass + 1.0), -0.7, 0.02);
    }
}

fn conveyor_and_platform_carry_a_block<R: Scalar>() {
    let mut rig = on_slope::<R>(CUBE, 0.0, 0.0);
    rig.surface.velocity = vector(1.0, 7.0, -2.0);
    rig.run(60);
    assert!(rig.bodies[1].velocity().abs_diff_eq(vector(1.0, 0.0, -2.0), real(1e-3)));

    let mut rig = on_slope::<R>(CUBE, 0.0, 0.0);
    rig.bodies[0].set_mass(Form::Ball(5.0).mass(0.0));
    rig.bodies[0].set_kind(BodyKind::Kinematic);
    rig.bodies[0].set_velocity(vector(1.0, 0.5, 0.0));
    rig.bodies[0].set_angular_velocity(vector(0.0, 0.3, 0.0));
    rig.run(120);
    assert_eq!(rig.velocity(0), [1.0, 0.5, 0.0]);
    assert_near(rig.position(1)[1], 1.5, 1e-3);
    assert_near(rig.spin(1)[1], 0.3, 1e-3);
}

fn locked_block_stays_exactly_in_its_plane<R: Scalar>() {
    let mut rig = on_slope::<R>(Form::Block([0.7, 0.3, 0.2]), 10.0, 1.0);
    rig.bodies[0].set_pose(Pose::from_rotation(Quat::from_rotation_x(real(0.1))));
    rig.bodies[1].set_pose(Pose::new(vector(0.0, 2.0, 0.25), Quat::from_rotation_z(real(0.4))));
    rig.bodies[1].set_locks(Locks::PLANE_XY);
    rig.bodies[1].apply_impulse_at(vector(10.0, 0.0, 500.0), vector(0.1, 0.1, 0.1));
    rig.run(240);
    let Pose { position, rotation } = rig.bodies[1].pose();
    assert_eq!([position.z, rotation.x, rotation.y], [real(0.25), R::ZERO, R::ZERO]);
    assert_near(position.y.to_f64(), 0.3 - 0.05 * 0.1_f64.tan(), 0.002);
    assert_near(rotation.z.to_f64(), 0.0, 1e-3);
}

fn lifted_point_does_not_shove_the_others<R: Scalar>() {
    let mut rig = on_slope::<R>(CUBE, 0.0, 0.0);
    rig.run(30);
    let mut points: Vec<_> = rig.contacts[0].points().collect();
    points[0].separation = real(0.018);
    rig.contacts[0].refresh(&rig.bodies[0], &rig.bodies[1], Vec3::Y, &points, &rig.surface);
    for _ in 0..5 {
        rig.run(1);
        assert_near(rig.position(1)[1], 0.5, 2e-4);
    }
}

fn islands_sleep_apart<R: Scalar>() {
    let mut rig = Rig::<R>::new();
    rig.stack(1.0, &[1.0; 2], 0.0);
    let base = rig.stack(1.0, &[1.0], 5.0);
    let top = rig.add_on(base, Form::Ball(0.5), 1.0, [5.0, 1.5, 0.0]);
    rig.bodies[top].set_angular_velocity(Vec3::Y);
    rig.run(29);
    assert!(rig.members.iter().all(|member| !member.may_sleep));
    rig.run(20);
    let found: Vec<_> =
        rig.members.iter().map(|member| (member.island, member.may_sleep)).collect();
    assert_eq!(found, [(0, true), (1, true), (1, true), (3, false), (3, false)]);
}

/// Stacks, balls that bounce and roll, and a tray with more contacts than there are colours.
fn every_width_gives_the_same_bits<R: Scalar>() {
    let mut rig = Rig::<R>::new();
    let tray = rig.add_on(0, Form::Block([9.0, 0.1, 9.0]), 50.0, [0.0, 0.1, 0.0]);
    for index in 0..21 {
        let place = f64::from(index);
        let top = rig.stack(0.5, &[1.0, 2.0 + place, 3.0], 20.0 + place);
        let ball = rig.add_on(tray, Form::Ball(0.2), 1.0, [place / 4.0, 0.4 + place / 20.0, 1.0]);
        rig.bodies[top].set_angular_velocity(vector(0.1, place / 5.0, 0.0));
        rig.bodies[ball].set_velocity(vector(-place / 9.0, 0.0, 0.5));
    }
    let hashes = [LaneWidth::One, LaneWidth::Baseline, LaneWidth::Widest].map(|width| {
        let mut rig = rig.clone();
        rig.settings.lane_width = width;
        rig.run(20);
        (rig.surface.rolling_friction, rig.surface.restitution) = (real(0.01), real(0.5));
        rig.run(40);
        rig.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
