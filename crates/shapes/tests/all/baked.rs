/// A baked compound.
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static TOOL: Shape<'static, Fixed> = Shape::Compound(Compound::new(&[
(Pose::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(0)), Quat::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(4294967296))), Shape::Hull(Hull::from_tables(
    &[
        Vec3::new(Fixed::from_bits(429496730), Fixed::from_bits(0), Fixed::from_bits(0)),
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(1288490189)),
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(-858993459), Fixed::from_bits(0)),
        Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(0)),
    ],
    &[
        Face::new(Vec3::new(Fixed::from_bits(3681400539), Fixed::from_bits(-1840700270), Fixed::from_bits(1227133513)), Fixed::from_bits(368140054), 0, 3),
        Face::new(Vec3::new(Fixed::from_bits(-4294967296), Fixed::from_bits(0), Fixed::from_bits(0)), Fixed::from_bits(0), 3, 3),
        Face::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(4294967296), Fixed::from_bits(0)), Fixed::from_bits(0), 6, 3),
        Face::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(-4294967296)), Fixed::from_bits(0), 9, 3),
    ],
    &[
        0, 1, 2, 2, 1, 3, 1, 0, 3, 0, 2, 3,
    ],
    &[
        Edge::new([0, 1], [0, 2]), Edge::new([1, 2], [0, 1]), Edge::new([2, 0], [0, 3]),
        Edge::new([0, 3], [2, 3]), Edge::new([1, 3], [1, 2]), Edge::new([3, 2], [1, 3]),
    ],
    Vec3::new(Fixed::from_bits(107374182), Fixed::from_bits(-214748365), Fixed::from_bits(322122547)),
    Fixed::from_bits(1288490189),
))),
(Pose::new(Vec3::new(Fixed::from_bits(0), Fixed::from_bits(4294967296), Fixed::from_bits(0)), Quat::new(Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(0), Fixed::from_bits(4294967296))), Shape::cone(Fixed::from_bits(4294967296), Fixed::from_bits(2147483648))),
]));
/// A baked mesh.
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static RAMP: Shape<'static, f32> = Shape::Mesh(Mesh::from_tables(
    &[
        Vec3::new(0.0, 0.0, 0.0),
        Vec3::new(0.1, 0.0, 0.0),
        Vec3::new(0.0, -0.2, 0.0),
        Vec3::new(0.0, 0.0, 0.3),
    ],
    &[
        Facet::new([0, 1, 2], [3, 0, 1], Some([Fold::Convex, Fold::Open, Fold::Open])),
        Facet::new([1, 0, 3], [2, 1, 0], Some([Fold::Convex, Fold::Open, Fold::Open])),
        Facet::new([0, 0, 1], [1, 0, 0], None),
    ],
    &[
        Node::from_raw(Aabb::new(Vec3::new(0.0, -0.2, 0.0), Vec3::new(0.1, 0.0, 0.0)), 0, 0x80000000),
        Node::from_raw(Aabb::new(Vec3::new(0.0, 0.0, 0.0), Vec3::new(0.1, 0.0, 0.0)), 2, 0x80000000),
        Node::from_raw(Aabb::new(Vec3::new(0.0, -0.2, 0.0), Vec3::new(0.1, 0.0, 0.0)), 0, 0x2),
        Node::from_raw(Aabb::new(Vec3::new(0.0, 0.0, 0.0), Vec3::new(0.1, 0.0, 0.3)), 1, 0x80000000),
        Node::from_raw(Aabb::new(Vec3::new(0.0, -0.2, 0.0), Vec3::new(0.1, 0.0, 0.3)), 2, 0x2),
    ],
    false,
));
/// A baked height field.
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[rustfmt::skip]
pub static SHAPE_1___HILL: Shape<'static, f64> = Shape::HeightField(HeightField::from_tables(
    &[
        0.0, 0.1, 1e-9, 3.0,
    ],
    2,
    Vec2::new(1.0, 1.0),
    [0.0, 3.0],
));
