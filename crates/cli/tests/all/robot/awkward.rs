// The robot "two\nlines \"); */", from `instep robot bake --scalar fixed`.

#[allow(unused_imports)]
use instep_ik::*;
#[allow(unused_imports)]
use instep_math::*;
#[allow(unused_imports)]
use instep_shapes::*;

/// The `N` of a `Robot` that fits.
#[allow(dead_code)]
pub const LINK_COUNT: usize = 3;
/// The length of a slice of joint values.
#[allow(dead_code)]
pub const JOINT_COUNT: usize = 1;
/// By link.
#[allow(dead_code)]
#[rustfmt::skip]
pub static LINK_NAMES: [&str; LINK_COUNT] = ["base\ncompile_error!();", "fn \\ {}", "é\u{202e}"];
/// By joint.
#[allow(dead_code)]
#[rustfmt::skip]
pub static JOINT_NAMES: [&str; JOINT_COUNT] = ["a\"b"];
/// For `Robot::set_tool`.
#[allow(dead_code)]
pub const TOOL: Tip<Fixed> = Tip::new(2);

/// For `Robot::new`.
#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static LINKS: [Link<Fixed>; LINK_COUNT] = [
    // 0: "base\ncompile_error!();"
    Link::fixed(),
    // 1: "fn \\ {}"
    Link::prismatic(Vec3::new(fixed!(0.267261242), fixed!(0.5345224838), fixed!(0.8017837259)), fixed!(-0.1), fixed!(0.3))
        .child_of(0)
        .with_max_speed(fixed!(1))
        .with_max_effort(fixed!(1))
        .with_inertia(Inertia::new(fixed!(1048.576), Vec3::new(fixed!(0), fixed!(0), fixed!(0)), Mat3::from_cols(
            Vec3::new(fixed!(0.000524288), fixed!(0), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0.001048576), fixed!(0)),
            Vec3::new(fixed!(0), fixed!(0), fixed!(0.001048576)),
        )).with_exponent(-19)),
    // 2: "é\u{202e}"
    Link::continuous(Vec3::new(fixed!(1), fixed!(0), fixed!(0)))
        .child_of(1)
        .at(Pose::new(Vec3::new(fixed!(0.1), fixed!(0), fixed!(0)), Quat::new(fixed!(-0.7182870181), fixed!(0.3106224511), fixed!(0.4444351133), fixed!(0.435952844))))
        .mimicking(1, fixed!(-7), fixed!(0.1)),
];

/// Each collision shape, with its link and its pose on that link.
#[allow(dead_code, clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static SHAPES: [(usize, Pose<Fixed>, Shape<'static, Fixed>); 2] = [
    (0, Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0)), Quat::new(fixed!(0), fixed!(0), fixed!(0), fixed!(1))), SHAPE_0),
    (1, Pose::new(Vec3::new(fixed!(0), fixed!(0), fixed!(0)), Quat::new(fixed!(0.0342707986), fixed!(0.1060205111), fixed!(0.143572175), fixed!(0.9833474432))), SHAPE_1),
];

/// A baked cuboid.
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static SHAPE_0: Shape<'static, Fixed> = Shape::cuboid(Vec3::new(Fixed::from_bits(214748365), Fixed::from_bits(429496730), Fixed::from_bits(644245094)));

/// A baked hull.
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static SHAPE_1: Shape<'static, Fixed> = Shape::Hull(Hull::from_tables(
    &[
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(1288490189)),
        Vec3::new(Fixed::from_bits(429496730), Fixed::from_bits(0), Fixed::from_bits(0)),
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(858993459), Fixed::from_bits(0)),
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(0)),
    ],
    &[
        Face::new(Vec3::new(Fixed::from_bits(3681400539), Fixed::from_bits(1840700270), Fixed::from_bits(1227133513)), Fixed::from_bits(368140054), 0, 3),
        Face::new(Vec3::new(Fixed::from_bits(-4294967296), Fixed::from_bits(0), Fixed::from_bits(0)), Fixed::from_bits(0), 3, 3),
        Face::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(-4294967296), Fixed::from_bits(0)), Fixed::from_bits(0), 6, 3),
        Face::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(-4294967296)), Fixed::from_bits(0), 9, 3),
    ],
    &[
        0, 1, 2, 0, 2, 3, 1, 0, 3, 2, 1, 3,
    ],
    &[
        Edge::new([0, 1], [0, 2]), Edge::new([1, 2], [0, 3]), Edge::new([2, 0], [0, 1]),
        Edge::new([3, 1], [2, 3]), Edge::new([2, 3], [1, 3]), Edge::new([3, 0], [1, 2]),
    ],
    Vec3::new(Fixed::from_bits(107374183), Fixed::from_bits(214748365), Fixed::from_bits(322122547)),
    Fixed::from_bits(1288490189),
));
