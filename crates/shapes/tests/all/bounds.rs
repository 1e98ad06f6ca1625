//! Support maps, boxes, reach and bounding volumes.

use instep_math::{Aabb, Fixed, Pose, Real, Rng, Vec3};
use instep_shapes::{BoundingSphere, Geometry, OrientedBox, Shape, SupportMap};
use proptest::prelude::*;

use crate::common::{
    assert_near, box_corners, composites, convert, convex_shapes, hull_of, random_pose, seeded,
    vector,
};

/// How far the rounded shape extends along a unit direction, from its centre.
fn extent<R: Real>(convex: &dyn SupportMap<R>, direction: Vec3<R>) -> R {
    (convex.support(direction) - convex.centre()).dot(direction) + convex.rounding()
}

fn convex_measures_follow_the_support_map<R: Real>(seed: u64) {
    let rng = &mut Rng::new(seed);
    for geometry in convex_shapes::<R>(rng) {
        let (shape, pose) = (geometry.shape(), random_pose::<R>(rng, 5.0));
        let (convex, bounds) = (shape.as_convex().unwrap(), shape.bounds(&pose));
        let centre = pose.transform_point(convex.centre());
        for axis in Vec3::AXES {
            let local = pose.inverse_transform_vector(axis);
            assert_near(extent(convex, local), (bounds.max - centre).dot(axis).to_f64(), 1e-5);
            assert_near(extent(convex, -local), (centre - bounds.min).dot(axis).to_f64(), 1e-5);
        }
        let directions = [(); 400].map(|()| rng.direction::<R>());
        let points = directions.map(|direction| convex.support(direction));
        for (direction, own) in directions.iter().zip(points).take(20) {
            assert!(points.iter().all(|other| (*other - own).dot(*direction).to_f64() < 1e-5));
        }
        let furthest = points.iter().map(|point| point.length()).fold(R::ZERO, R::max);
        assert_near(shape.reach(), (furthest + convex.rounding()).to_f64(), 1e-5);
        let thinnest =
            directions.iter().map(|direction| extent(convex, *direction)).fold(R::MAX, R::min);
        assert_near(thinnest - shape.inner_radius(), 0.25, 0.25 + 1e-5);
    }
}

fn composites_hold_their_parts<R: Real>(seed: u64) {
    let rng = &mut Rng::new(seed);
    for geometry in composites::<R>(rng) {
        let (shape, pose) = (geometry.shape(), random_pose::<R>(rng, 5.0));
        let bounds = shape.bounds(&pose).expanded(R::ONE.scale_pow2(-14));
        for part in (0..shape.part_count()).map(|index| shape.part(index).unwrap()) {
            assert!(bounds.contains(&part.shape.bounds(&part.placed(&pose))));
            let point = part.shape.as_convex().unwrap().support(rng.direction());
            assert!(
                part.placed(&Pose::IDENTITY).transform_point(point).length() - shape.reach()
                    < R::ONE.scale_pow2(-14)
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn boxes_are_tight_and_radii_hold(seed: u64) {
        in_each_scalar!(convex_measures_follow_the_support_map(seed));
        in_each_scalar!(composites_hold_their_parts(seed));
    }

    #[test]
    fn fixed_point_boxes_move_exactly_with_their_shapes(seed: u64) {
        let rng = &mut Rng::new(seed);
        let (pose, shift) = (random_pose::<Fixed>(rng, 5.0), rng.in_cube(Fixed::from_int(1_000_000)));
        let moved = Pose::new(pose.position + shift, pose.rotation);
        for geometry in convex_shapes(rng).into_iter().chain(composites(rng)).chain([Shape::plane(Vec3::Y).into()]) {
            assert_eq!(geometry.shape().bounds(&moved), geometry.shape().bounds(&pose).translated(shift));
        }
    }

    #[test]
    fn the_fitted_ball_is_the_one_that_its_points_hold(seed: u64, holders in 2_usize..5, power in -7..11) {
        fn check<R: Real>(cloud: &[Vec3<f64>], radius: f64) {
            let points = convert::<R>(cloud);
            let ball = BoundingSphere::fit(&points).unwrap();
            assert!(points.iter().all(|point| ball.contains_point(*point)));
            assert_near(ball.radius, radius, 1e-5 * radius);
        }
        // Unit vectors whose hull holds the centre, and a lopsided crowd within them.
        let (rng, radius) = (&mut Rng::new(seed), 2.0_f64.powi(power));
        let mut cloud: Vec<Vec3<f64>> = (1..holders).map(|_| rng.direction()).collect();
        cloud.push(-cloud.iter().copied().sum::<Vec3<f64>>().normalize_or_zero());
        cloud.extend((0..100).map(|_| rng.direction::<f64>().abs() * rng.unit::<f64>()));
        let cloud: Vec<_> = cloud.iter().map(|point| (*point + Vec3::X) * radius).collect();
        in_each_scalar!(check(&cloud, radius));
    }

    #[test]
    fn a_turned_box_is_fitted_by_itself(seed: u64) {
        fn check<R: Real>(half: [f64; 3], pose: &Pose<f64>, through_hull: bool) {
            let cloud: Vec<_> = box_corners(half).into_iter().map(|p| pose.transform_point(p)).collect();
            let points = convert::<R>(&cloud);
            let fitted = if through_hull {
                OrientedBox::fit_hull(&hull_of(&Geometry::hull(&points).unwrap()))
            } else {
                OrientedBox::fit(&points).unwrap()
            };
            assert!(points.iter().all(|point| fitted.contains_point(*point)));
            assert_near(fitted.half_extents.element_sum(), half.iter().sum(), 1e-4);
        }
        let pose = random_pose(&mut Rng::new(seed), 3.0);
        in_each_scalar!(check([1.0, 2.0, 0.0], &pose, false));
        in_each_scalar!(check([1.0, 2.0, 3.0], &pose, false));
        in_each_scalar!(check([1.0, 1.0, 1.0], &pose, true));
    }
}

/// Two convex shapes meet exactly when the hull of their differences holds the origin.
#[test]
fn boxes_overlap_when_their_difference_holds_the_origin() {
    let (rng, mut hits) = (&mut Rng::new(5), 0);
    for _ in 0..400 {
        let half = [1.5, 0.2, 0.4];
        let [a, b] = [(); 2].map(|()| OrientedBox::<Fixed> {
            pose: random_pose(rng, 1.0),
            half_extents: vector(half),
        });
        let corners = |of: OrientedBox<Fixed>| {
            box_corners(half).into_iter().map(move |p| of.pose.transform_point(p))
        };
        let differences: Vec<_> = corners(a).flat_map(|p| corners(b).map(move |q| p - q)).collect();
        assert_eq!(
            a.overlaps(&b),
            hull_of(&Geometry::hull(&differences).unwrap()).contains(Vec3::ZERO)
        );
        hits += u32::from(a.overlaps(&b));
    }
    assert!((100..300).contains(&hits));
}

#[test]
fn a_ball_meets_a_box_at_its_corner() {
    let cube = OrientedBox::from(Aabb::new(Vec3::ZERO, Vec3::ONE));
    let ball = |radius: f64| BoundingSphere { centre: Vec3::splat(2.0), radius };
    assert!(cube.overlaps_sphere(&ball(1.74)) && !cube.overlaps_sphere(&ball(1.73)));
    assert!(ball(1.73).bounds().overlaps(&cube.bounds()));
}

#[test]
fn a_level_plane_is_bounded_by_its_surface() {
    let bounds = Shape::<f32>::plane(Vec3::Y).bounds(&Pose::from_position(Vec3::Y));
    assert!(bounds.max.y == 1.0 && bounds.min.y < -2e6 && bounds.max.x > 2e6);
}
