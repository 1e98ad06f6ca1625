// The robot "desk_arm", from `instep robot bake --scalar fixed`.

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
pub const TOOL: Tip<Fixed> = Tip::new(7);

/// For `Robot::new`.
#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static LINKS: [Link<Fixed>; LINK_COUNT] = [
    // 0: "base"
    Link::fixed()
        .with_inertia(Inertia::new(fixed!(1024), Vec3::new(fixed!(0), fixed!(0), fixed!(0.04)), Mat3::from_cols(
            Vec3::new(fixed!(1.792), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(1.792), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(2.5088)),
        )).with_exponent(-9)),
    // 1: "turret"
    Link::revolute(Vec3::new(fixed!(0), fixed!(0), fixed!(1)), fixed!(-2.9), fixed!(2.9))
        .child_of(0)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.08)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(2.5))
        .with_max_effort(fixed!(20))
        .with_inertia(Inertia::new(fixed!(1843.2), Vec3::new(fixed!(0), fixed!(0), fixed!(0.04)), Mat3::from_cols(
            Vec3::new(fixed!(1.90464), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(1.90464), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(2.2528)),
        )).with_exponent(-11)),
    // 2: "upper_arm"
    Link::revolute(Vec3::new(fixed!(0), fixed!(1), fixed!(0)), fixed!(-2), fixed!(2))
        .child_of(1)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.08)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(2.5))
        .with_max_effort(fixed!(30))
        .with_inertia(Inertia::new(fixed!(1228.8), Vec3::new(fixed!(0), fixed!(0), fixed!(0.15)), Mat3::from_cols(
            Vec3::new(fixed!(8.3968), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(8.3968), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.75776)),
        )).with_exponent(-10)),
    // 3: "forearm"
    Link::revolute(Vec3::new(fixed!(0), fixed!(1), fixed!(0)), fixed!(-2.6), fixed!(2.6))
        .child_of(2)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.3)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(3))
        .with_max_effort(fixed!(15))
        .with_inertia(Inertia::new(fixed!(1228.8), Vec3::new(fixed!(0), fixed!(0), fixed!(0.07)), Mat3::from_cols(
            Vec3::new(fixed!(1.7408), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(1.7408), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.55296)),
        )).with_exponent(-11)),
    // 4: "cuff"
    Link::revolute(Vec3::new(fixed!(0), fixed!(0), fixed!(1)), fixed!(-2.9), fixed!(2.9))
        .child_of(3)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.14)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(4))
        .with_max_effort(fixed!(5))
        .with_inertia(Inertia::new(fixed!(1433.6), Vec3::new(fixed!(0), fixed!(0), fixed!(0.055)), Mat3::from_cols(
            Vec3::new(fixed!(1.4336), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(1.4336), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.45056)),
        )).with_exponent(-12)),
    // 5: "wrist"
    Link::revolute(Vec3::new(fixed!(0), fixed!(1), fixed!(0)), fixed!(-2.1), fixed!(2.1))
        .child_of(4)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.12)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(4))
        .with_max_effort(fixed!(5))
        .with_inertia(Inertia::new(fixed!(1638.4), Vec3::new(fixed!(0), fixed!(0), fixed!(0.025)), Mat3::from_cols(
            Vec3::new(fixed!(0.417792), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0.417792), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.393216)),
        )).with_exponent(-13)),
    // 6: "hand"
    Link::revolute(Vec3::new(fixed!(0), fixed!(0), fixed!(1)), fixed!(-3.1), fixed!(3.1))
        .child_of(5)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.05)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))))
        .with_max_speed(fixed!(6))
        .with_max_effort(fixed!(3))
        .with_inertia(Inertia::new(fixed!(1228.8), Vec3::new(fixed!(0), fixed!(0), fixed!(0.025)), Mat3::from_cols(
            Vec3::new(fixed!(0.442368), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0.442368), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.548864)),
        )).with_exponent(-13)),
    // 7: "tool"
    Link::fixed()
        .child_of(6)
        .at(Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0.06)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1)))),
];
