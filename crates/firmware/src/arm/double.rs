// The robot "desk_arm", from `instep robot bake --scalar f64`.

#[allow(unused_imports)]
use instep_ik::*;
#[allow(unused_imports)]
use instep_math::*;

/// The `N` of a `Robot` that fits.
#[allow(dead_code)]
pub const LINK_COUNT: usize = 8;
/// The length of a slice of joint values.
#[allow(dead_code)]
pub const JOINT_COUNT: usize = 6;
/// By link.
#[allow(dead_code)]
#[rustfmt::skip]
pub static LINK_NAMES: [&str; LINK_COUNT] = ["base", "turret", "upper_arm", "forearm", "cuff", "wrist", "hand", "tool"];
/// By joint.
#[allow(dead_code)]
#[rustfmt::skip]
pub static JOINT_NAMES: [&str; JOINT_COUNT] = ["pan", "shoulder", "elbow", "twist", "bend", "spin"];
/// For `Robot::set_tool`.
#[allow(dead_code)]
pub const TOOL: Tip<f64> = Tip::new(7);

/// For `Robot::new`.
#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static LINKS: [Link<f64>; LINK_COUNT] = [
    // 0: "base"
    Link::fixed()
        .with_inertia(Inertia::new(1024.0, Vec3::new(0.0, 0.0, 0.04), Mat3::from_cols(
            Vec3::new(1.792, 0.0, 0.0),
            Vec3::new(0.0, 1.792, 0.0),
            Vec3::new(0.0, 0.0, 2.5088),
        )).with_exponent(-9)),
    // 1: "turret"
    Link::revolute(Vec3::new(0.0, 0.0, 1.0), -2.9, 2.9)
        .child_of(0)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.08), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(2.5)
        .with_max_effort(20.0)
        .with_inertia(Inertia::new(1843.2, Vec3::new(0.0, 0.0, 0.04), Mat3::from_cols(
            Vec3::new(1.90464, 0.0, 0.0),
            Vec3::new(0.0, 1.90464, 0.0),
            Vec3::new(0.0, 0.0, 2.2528),
        )).with_exponent(-11)),
    // 2: "upper_arm"
    Link::revolute(Vec3::new(0.0, 1.0, 0.0), -2.0, 2.0)
        .child_of(1)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.08), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(2.5)
        .with_max_effort(30.0)
        .with_inertia(Inertia::new(1228.8, Vec3::new(0.0, 0.0, 0.15), Mat3::from_cols(
            Vec3::new(8.3968, 0.0, 0.0),
            Vec3::new(0.0, 8.3968, 0.0),
            Vec3::new(0.0, 0.0, 0.75776),
        )).with_exponent(-10)),
    // 3: "forearm"
    Link::revolute(Vec3::new(0.0, 1.0, 0.0), -2.6, 2.6)
        .child_of(2)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.3), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(3.0)
        .with_max_effort(15.0)
        .with_inertia(Inertia::new(1228.8, Vec3::new(0.0, 0.0, 0.07), Mat3::from_cols(
            Vec3::new(1.7408, 0.0, 0.0),
            Vec3::new(0.0, 1.7408, 0.0),
            Vec3::new(0.0, 0.0, 0.55296),
        )).with_exponent(-11)),
    // 4: "cuff"
    Link::revolute(Vec3::new(0.0, 0.0, 1.0), -2.9, 2.9)
        .child_of(3)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.14), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(4.0)
        .with_max_effort(5.0)
        .with_inertia(Inertia::new(1433.6, Vec3::new(0.0, 0.0, 0.055), Mat3::from_cols(
            Vec3::new(1.4336, 0.0, 0.0),
            Vec3::new(0.0, 1.4336, 0.0),
            Vec3::new(0.0, 0.0, 0.45056),
        )).with_exponent(-12)),
    // 5: "wrist"
    Link::revolute(Vec3::new(0.0, 1.0, 0.0), -2.1, 2.1)
        .child_of(4)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.12), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(4.0)
        .with_max_effort(5.0)
        .with_inertia(Inertia::new(1638.4, Vec3::new(0.0, 0.0, 0.025), Mat3::from_cols(
            Vec3::new(0.417792, 0.0, 0.0),
            Vec3::new(0.0, 0.417792, 0.0),
            Vec3::new(0.0, 0.0, 0.393216),
        )).with_exponent(-13)),
    // 6: "hand"
    Link::revolute(Vec3::new(0.0, 0.0, 1.0), -3.1, 3.1)
        .child_of(5)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.05), Quat::new(0.0, 0.0, 0.0, 1.0)))
        .with_max_speed(6.0)
        .with_max_effort(3.0)
        .with_inertia(Inertia::new(1228.8, Vec3::new(0.0, 0.0, 0.025), Mat3::from_cols(
            Vec3::new(0.442368, 0.0, 0.0),
            Vec3::new(0.0, 0.442368, 0.0),
            Vec3::new(0.0, 0.0, 0.548864),
        )).with_exponent(-13)),
    // 7: "tool"
    Link::fixed()
        .child_of(6)
        .at(Pose::new(Vec3::new(0.0, 0.0, 0.06), Quat::new(0.0, 0.0, 0.0, 1.0))),
];
