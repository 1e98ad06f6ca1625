//! Quickhull and Graham's scan.

use instep_math::{Fixed, Real, Rng, Vec2, Vec3};
use instep_shapes::{Geometry, Hull, MAX_HULL_VERTICES, ShapeError, graham_scan};
use proptest::prelude::*;

use crate::common::{
    assert_near, box_corners, convert, hull_of, random_pose, real, seeded, vector,
};

fn counts<R: Real>(hull: &Hull<'_, R>) -> [usize; 3] {
    [hull.vertices().len(), hull.edges().len(), hull.faces().len()]
}

/// The hull is sound, is made of input points, and holds them all.
fn assert_is_hull_of<R: Real>(cloud: &[Vec3<f64>], slack: f64) {
    let points = convert::<R>(cloud);
    let geometry = Geometry::hull(&points).unwrap();
    let hull = hull_of(&geometry);
    geometry.shape().validate().unwrap();
    assert!(hull.vertices().iter().all(|vertex| points.contains(vertex)));
    for face in hull.faces() {
        let highest = points.iter().map(|point| face.plane.height_of(*point)).fold(R::MIN, R::max);
        assert_near(highest, 0.0, slack);
    }
    for edge in hull.edges() {
        let [start, end] = edge.vertices.map(|index| hull.vertex(index));
        let [left, right] = edge.faces.map(|index| hull.plane(index).normal);
        assert!(left.cross(right).dot((end - start).normalize_or_zero()).to_f64() > -1e-5);
    }
}

fn has_the_counts<R: Real>(cloud: &[Vec3<f64>], expected: [usize; 3], volume: f64) {
    let geometry = Geometry::<R>::hull(&convert(cloud)).unwrap();
    assert_eq!(counts(&hull_of(&geometry)), expected, "in {}", R::NAME);
    assert_near(geometry.shape().solid().unwrap().volume().unwrap(), volume, 1e-4 * volume);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn hulls_of_awkward_clouds_hold_every_point(seed: u64, kind in 0..6, count in 30..150, power in -6..8) {
        let (rng, size) = (&mut Rng::new(seed), 2.0_f64.powi(power));
        let pose = random_pose::<f64>(rng, 2.0);
        let point = |_| match kind {
            0 => rng.in_cube(1.0),
            1 => rng.direction(),
            2 => rng.in_cube(2.0).map(f64::round),
            3 => rng.in_cube(1.0).component_mul(Vec3::new(1.0, 1e-3, 1.0)),
            // Faces that are bent by about the merging tolerance.
            4 => rng.in_cube(2.0).map(f64::round) + rng.in_cube(1e-5),
            _ => Vec2::from_angle(rng.range(0.0, 6.3)).extend(f64::from(rng.below(2))),
        };
        let cloud: Vec<_> = (0..count).map(point).map(|point| pose.transform_point(point) * size).collect();
        in_each_scalar!(assert_is_hull_of(&cloud, 1e-4 * size));
    }

    #[test]
    fn a_turned_lattice_is_a_cube(seed: u64) {
        let pose = random_pose::<f64>(&mut Rng::new(seed), 3.0);
        let site = |index: i32| vector([index % 5, index / 5 % 5, index / 25 % 5].map(f64::from));
        let cloud: Vec<_> = (0..250).map(|index| pose.transform_point(site(index) * 0.25)).collect();
        in_each_scalar!(has_the_counts(&cloud, [8, 12, 6], 1.0));
    }

    #[test]
    fn a_turned_prism_has_one_face_at_each_end(seed: u64, sides in 3_usize..70) {
        let (pose, step) = (random_pose::<f64>(&mut Rng::new(seed), 1.0), f64::TAU / sides as f64);
        let corner = |index| Vec2::from_angle(step * index as f64).extend((index / sides) as f64);
        let cloud: Vec<_> = (0..3 * sides).map(|index| pose.transform_point(corner(index))).collect();
        in_each_scalar!(has_the_counts(&cloud, [2 * sides, 3 * sides, sides + 2], sides as f64 * step.sin()));
    }

    #[test]
    fn graham_scan_finds_the_corners_brute_force_finds(sites in prop::collection::vec([-4..5, -4..5], 0..30)) {
        fn check<R: Real>(sites: &[[i32; 2]]) {
            let mut points: Vec<_> = sites.iter().map(|site| Vec2::from_array(site.map(R::from_int))).collect();
            let hull: Vec<_> = graham_scan(&mut points).unwrap().iter().map(|p| p.to_array().map(R::to_int)).collect();
            // A corner is alone in being furthest along some direction. This many find every one.
            let directions = (-17..=17).flat_map(|x| (-17..=17).map(move |y| [x, y]));
            let mut corners: Vec<_> = directions.filter_map(|[x, y]| {
                let height = |site: &&[i32; 2]| site[0] * x + site[1] * y;
                let top = sites.iter().max_by_key(height)?;
                sites.iter().all(|site| site == top || height(&site) < height(&top)).then_some(*top)
            }).collect();
            corners.sort_unstable();
            corners.dedup();
            assert!(hull.len() == corners.len() && corners.iter().all(|corner| hull.contains(corner)));
            for [a, b, c] in hull.array_windows() {
                assert!((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]));
            }
        }
        in_each_scalar!(check(&sites));
    }
}

#[test]
fn graham_scan_sees_a_turn_of_one_last_place() {
    let corners = |offset: f64| {
        let mut points =
            [[1e-300, 1e-300], [12.0, 12.0 + offset], [24.0, 24.0]].map(Vec2::from_array);
        graham_scan(&mut points).unwrap().len()
    };
    assert_eq!([corners(0.0), corners(8.0 * f64::EPSILON)], [2, 3]);
    let mut points =
        [[0.5, 0.5 + f64::EPSILON / 2.0], [12.0, 12.0], [24.0, 24.0]].map(Vec2::from_array);
    assert_eq!(
        graham_scan(&mut points).unwrap().len(),
        3,
        "a plain determinant rounds this to zero"
    );
}

#[test]
fn a_budget_keeps_the_points_that_matter() {
    let rng = &mut Rng::new(1);
    let ball: Vec<Vec3<Fixed>> = (0..3000).map(|_| rng.direction()).collect();
    for (budget, least_share) in [(4, 0.05), (32, 0.7), (256, 0.96)] {
        let geometry = Geometry::hull_within(&ball, budget).unwrap();
        let volume = geometry.shape().solid().unwrap().volume().unwrap().to_f64();
        assert_eq!(hull_of(&geometry).vertices().len(), budget);
        assert!(volume > least_share * 4.18879, "{budget} vertices hold {volume}");
    }
}

#[test]
fn a_cloud_with_too_many_corners_is_cut_down() {
    let rng = &mut Rng::new(2);
    let ball: Vec<Vec3<f32>> = (0..20_000).map(|_| rng.direction()).collect();
    let geometry = Geometry::hull(&ball).unwrap();
    geometry.shape().validate().unwrap();
    assert!((8000..=MAX_HULL_VERTICES).contains(&hull_of(&geometry).vertices().len()));
    assert_near(geometry.shape().solid().unwrap().volume().unwrap(), 4.18879, 0.006);
}

#[test]
fn a_thin_lens_keeps_its_rim() {
    let rim = (0..40).map(|index| Vec2::from_angle(f64::from(index) * f64::TAU / 40.0).extend(0.0));
    let cloud: Vec<_> = rim.chain([Vec3::Z * 1e-6, Vec3::Z * -1e-6]).collect();
    let geometry = Geometry::hull(&cloud).unwrap();
    assert_eq!(hull_of(&geometry).vertices().len(), 42);
}

#[test]
fn a_thin_slab_far_from_the_origin_is_still_a_box() {
    let far = Vec3::new(-744.0, 3300.0, 7552.0);
    let cloud: Vec<_> =
        box_corners::<f64>([100.0, 0.5, 30.0]).iter().map(|corner| *corner + far).collect();
    in_each_scalar!(has_the_counts(&cloud, [8, 12, 6], 12_000.0));
}

#[test]
fn clouds_without_volume_are_refused_by_name() {
    fn check<R: Real>() {
        let pose = random_pose::<f64>(&mut Rng::new(3), 1.0);
        let refusal = |mask: [f64; 3]| {
            let cloud: Vec<_> =
                box_corners(mask).into_iter().map(|p| pose.transform_point(p)).collect();
            Geometry::<R>::hull(&convert(&cloud)).unwrap_err()
        };
        assert_eq!(refusal([0.0, 0.0, 0.0]), ShapeError::Coincident);
        assert_eq!(refusal([1.0, 0.0, 0.0]), ShapeError::Collinear);
        assert_eq!(refusal([1.0, 1.0, 0.0]), ShapeError::Coplanar);
        assert_eq!(Geometry::<R>::hull(&[]), Err(ShapeError::NoPoints));
        assert_eq!(
            Geometry::<R>::hull(&[Vec3::ZERO, Vec3::splat(real(2.0))]),
            Err(ShapeError::Collinear)
        );
        assert_eq!(
            Geometry::<R>::hull_within(&box_corners([1.0; 3]), 3),
            Err(ShapeError::BudgetTooSmall(3))
        );
    }
    in_each_scalar!(check());
}
