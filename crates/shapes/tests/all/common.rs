//! Shapes and comparisons that several tests use.

use instep_math::{Pose, Real, Rng, Vec2, Vec3};
use instep_shapes::{Geometry, Hull, Shape};
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn real<R: Real>(value: f64) -> R {
    R::saturating_from_f64(value)
}

pub(crate) fn vector<R: Real>(components: [f64; 3]) -> Vec3<R> {
    Vec3::from_array(components.map(real))
}

pub(crate) fn convert<R: Real>(points: &[Vec3<f64>]) -> Vec<Vec3<R>> {
    points.iter().map(|point| point.map(real)).collect()
}

pub(crate) fn random_pose<R: Real>(rng: &mut Rng, reach: f64) -> Pose<R> {
    Pose::new(rng.in_cube(real(reach)), rng.rotation())
}

/// Corner `i` is on the positive side of each axis whose bit is set in `i`.
pub(crate) fn box_corners<R: Real>(half: [f64; 3]) -> Vec<Vec3<R>> {
    let side =
        |corner: usize, axis: usize| if corner >> axis & 1 == 1 { half[axis] } else { -half[axis] };
    (0..8).map(|corner| vector([0, 1, 2].map(|axis| side(corner, axis)))).collect()
}

/// The sides of [`box_corners`], wound outward.
pub(crate) fn box_triangles() -> Vec<[u32; 3]> {
    let sides =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

pub(crate) fn hull_of<R: Real>(geometry: &Geometry<R>) -> Hull<'_, R> {
    let Shape::Hull(hull) = geometry.shape() else { panic!("not a hull") };
    hull
}

pub(crate) fn convex_shapes<R: Real>(rng: &mut Rng) -> Vec<Geometry<R>> {
    let [a, b, c] = [(); 3].map(|()| rng.range(real::<R>(0.1), real(2.0)));
    let points = [(); 12].map(|()| rng.in_cube(R::TWO));
    let primitives = [
        Shape::sphere(a),
        Shape::capsule(a, b),
        Shape::cuboid(Vec3::new(a, b, c)),
        Shape::cylinder(b, c),
        Shape::cone(c, a),
        Shape::triangle(points[0], points[1], points[2]),
    ];
    primitives.into_iter().map(Geometry::from).chain(Geometry::hull(&points)).collect()
}

/// A height field, a mesh, a small compound and a large one.
pub(crate) fn composites<R: Real>(rng: &mut Rng) -> [Geometry<R>; 4] {
    let heights = (0..7 * 5).map(|_| rng.unit()).collect();
    let soup = (0..60).map(|_| rng.in_cube(real(4.0))).collect();
    let triangles: Vec<_> =
        (0..20).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
    let [small, large] = [1, 4].map(|sets| {
        let shapes: Vec<_> = (0..sets).flat_map(|_| convex_shapes(rng)).collect();
        Geometry::compound(shapes.into_iter().map(|shape| (random_pose(rng, 4.0), shape)).collect())
    });
    let field = Geometry::height_field(heights, 7, Vec2::new(real(1.1), real(1.7)));
    [field, Geometry::mesh(soup, &triangles), small, large].map(Result::unwrap)
}

#[track_caller]
pub(crate) fn assert_near<R: Real>(value: R, expected: f64, tolerance: f64) {
    let error = (value.to_f64() - expected).abs();
    assert!(error <= tolerance, "{value} in {}, expected {expected} within {tolerance}", R::NAME);
}
