//! Volumes, centres and moments, from millimetres to hundreds of metres.

use instep_math::{Fixed, Pose, Real, Rng, Vec2, Vec3, fixed};
use instep_shapes::{Geometry, Shape, ShapeError, ShapeKind, Solid};
use proptest::prelude::*;

use crate::common::{
    assert_near, box_corners, box_triangles, convert, random_pose, real, seeded, vector,
};

fn volume<R: Real>(solid: &Solid<R>) -> f64 {
    let (mantissa, exponent) = solid.scaled_volume();
    mantissa.to_f64() * 2.0_f64.powi(exponent)
}

/// Each principal radius of the box must appear, about an axis along which it holds.
fn assert_is_box<R: Real>(solid: &Solid<R>, [x, y, z]: [f64; 3], pose: &Pose<f64>, share: f64) {
    assert_near(volume(solid), 8.0 * x * y * z, share * 8.0 * x * y * z);
    assert_near(solid.centre.map(R::to_f64).distance(pose.position), 0.0, share * x.max(y).max(z));
    let squares = Vec3::new(y * y + z * z, z * z + x * x, x * x + y * y) / 3.0;
    let mut least = f64::MAX;
    for (axis, radius) in Vec3::AXES.into_iter().zip(solid.radii.to_array()) {
        let local = pose.rotation.inverse() * (solid.axes.map(R::to_f64) * axis);
        let expected = local.component_mul(local).dot(squares).sqrt();
        assert_near(radius, expected, share * expected);
        least = least.min(expected);
    }
    assert_near(least, squares.min_element().sqrt(), share * least);
}

fn boxes_of_every_make_agree<R: Real>(half: [f64; 3], pose: &Pose<f64>, share: f64) {
    let corners: Vec<_> = box_corners(half).into_iter().map(|p| pose.transform_point(p)).collect();
    let own = Pose::<R>::new(pose.position.map(real), pose.rotation.map(real));
    let slice = |centre: f64, width: f64| {
        let shape = Shape::cuboid(vector([half[0] * width, half[1], half[2]]));
        (own * Pose::from_position(vector([half[0] * centre, 0.0, 0.0])), shape.into())
    };
    let inside_out: Vec<_> = box_triangles().into_iter().map(|[a, b, c]| [c, b, a]).collect();
    let makes = [
        Geometry::hull(&convert(&corners)),
        Geometry::mesh(convert(&corners), &box_triangles()),
        Geometry::mesh(convert(&corners), &inside_out),
        Geometry::compound(vec![slice(-0.75, 0.25), slice(0.875, 0.125), slice(0.125, 0.625)]),
        Geometry::compound(vec![slice(0.0, 1.0)]),
    ];
    for geometry in makes {
        assert_is_box(&geometry.unwrap().shape().solid().unwrap(), half, pose, share);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn hulls_meshes_and_compounds_weigh_what_a_box_does(seed: u64, power in -7..7) {
        let (rng, size) = (&mut Rng::new(seed), 2.0_f64.powi(power));
        let half = [(); 3].map(|()| rng.range(0.1, 2.0) * size);
        in_each_scalar!(boxes_of_every_make_agree(half, &random_pose(rng, size), 2e-5));
    }

    #[test]
    fn a_slanted_needle_keeps_its_least_moment_in_fixed_point(seed: u64) {
        let pose = random_pose(&mut Rng::new(seed), 1.0);
        boxes_of_every_make_agree::<Fixed>([125.0, 0.005, 0.005], &pose, 1e-3);
    }
}

#[test]
fn round_shapes_match_the_hulls_of_their_surfaces() {
    fn check<R: Real>(shape: fn(R, R) -> Shape<'static, R>, reference: &Solid<f64>) {
        for size in [0.005, 1.0, 100.0] {
            let solid = shape(real(1.25 * size), real(size)).solid().unwrap();
            assert_near(
                volume(&solid) / size.powi(3),
                volume(reference),
                0.004 * volume(reference),
            );
            assert_near(solid.centre.y, reference.centre.y * size, 0.001 * size);
            for axis in 0..3 {
                assert_near(solid.radii.get(axis), reference.radii.get(axis) * size, 0.002 * size);
            }
        }
    }
    let turned = |outline: &[[f64; 2]]| {
        let ring = |&[radius, y]: &[f64; 2]| {
            (0..64)
                .map(move |step| Vec2::from_angle(f64::from(step) * f64::TAU / 64.0) * radius)
                .map(move |p| Vec3::new(p.x, y, p.y))
        };
        Geometry::hull(&outline.iter().flat_map(ring).collect::<Vec<_>>())
            .unwrap()
            .shape()
            .solid()
            .unwrap()
    };
    let rounded = |gap: f64| {
        let arc = (0..=24).map(|step| Vec2::from_angle(f64::from(step) * f64::PI / 48.0));
        turned(&arc.flat_map(|p| [[p.x, p.y + gap], [p.x, -p.y - gap]]).collect::<Vec<_>>())
    };
    let (ball, capsule) = (rounded(0.0), rounded(1.25));
    let (cylinder, cone) =
        (turned(&[[1.0, 1.25], [1.0, -1.25]]), turned(&[[0.0, 1.25], [1.0, -1.25]]));
    in_each_scalar!(check(|_, radius| Shape::sphere(radius), &ball));
    in_each_scalar!(check(Shape::capsule, &capsule));
    in_each_scalar!(check(Shape::cylinder, &cylinder));
    in_each_scalar!(check(Shape::cone, &cone));
}

#[test]
fn mass_is_right_at_both_ends_of_the_range() {
    let cube = |half| Shape::cuboid(Vec3::splat(half)).solid().unwrap();
    assert_near(cube(fixed!(0.005)).with_density(fixed!(100)).unwrap().mass, 1e-4, 1e-9);
    assert_near(cube(fixed!(0.005)).with_density(fixed!(1000000000)).unwrap().mass, 1e3, 1e-3);
    assert_near(cube(fixed!(125)).with_density(fixed!(64)).unwrap().mass, 1e9, 1.0);
    assert_eq!(cube(fixed!(125)).with_density(fixed!(1000)), Err(ShapeError::MassOutOfRange));
    assert_eq!(cube(fixed!(1000)).volume(), None);
}

#[test]
fn masses_combine_by_the_parallel_axis_theorem() {
    let ball = |mass, x| {
        let own = Shape::sphere(fixed!(0.5)).solid().unwrap().with_mass(mass).unwrap();
        own.transformed(&Pose::from_position(Vec3::X * x))
    };
    let pair =
        ball(fixed!(300000000), fixed!(0)).combined(&ball(fixed!(100000000), fixed!(200))).unwrap();
    assert_near(pair.mass, 4e8, 1.0);
    assert_near(pair.centre.x, 50.0, 1e-6);
    assert_near(pair.radii.x, 0.1_f64.sqrt(), 1e-6);
    assert_near(pair.radii.y, (0.1_f64 + 0.75 * 50.0 * 50.0 + 0.25 * 150.0 * 150.0).sqrt(), 1e-6);
    let heavy = ball(fixed!(1500000000), fixed!(0));
    assert_eq!(heavy.combined(&heavy), Err(ShapeError::MassOutOfRange));
}

#[test]
fn surfaces_have_no_mass() {
    let lidless = Geometry::<f32>::mesh(box_corners([1.0; 3]), &box_triangles()[2..]).unwrap();
    assert_eq!(lidless.shape().solid(), Err(ShapeError::NoVolume(ShapeKind::Mesh)));
    assert_eq!(Shape::<f32>::plane(Vec3::Y).solid(), Err(ShapeError::NoVolume(ShapeKind::Plane)));
}
