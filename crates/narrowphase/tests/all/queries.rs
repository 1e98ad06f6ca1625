//! Rays, points, composites and bad input.

use instep_math::{Fixed, Pose, Quat, Ray, Real, Rng, Vec2, Vec3};
use instep_narrowphase::{QueryError, cast_ray, contact, distance, epa, intersects, project_point};
use instep_shapes::{Geometry, Shape};

use crate::cases::{Case, Model, V, at, for_seeds, height, narrow, pose, real, widen};

in_every_scalar!(
    a_ray_stops_where_marching_along_it_does,
    a_projection_is_the_widest_gap_to_a_point,
    composites_answer_as_the_best_of_their_parts,
    no_ray_slips_through_the_seams_of_a_surface,
    rays_along_an_axis_hit_tips_and_caps,
    a_plane_is_a_half_space,
    bad_rays_and_poses_are_refused_by_name,
);

/// Steps along the ray by its distance from the shape. `None` if it only grazes.
fn march(shape: &Geometry<f64>, ray: &Ray<f64>, size: f64) -> Option<Option<f64>> {
    let (mut time, mut nearest) = (0.0, f64::MAX);
    for _ in 0..200 {
        let step = height(shape, &Pose::IDENTITY, ray.at(time));
        if step < 1e-9 * size {
            return Some(Some(time));
        } else if step > nearest {
            return (nearest > 0.01 * size).then_some(None);
        }
        (time, nearest) = (time + step / ray.direction.length(), step);
    }
    None
}

fn a_ray_stops_where_marching_along_it_does<R: Real>() {
    for_seeds(1000, &|rng| {
        let size = 2.0_f64.powi(rng.below(12) as i32 - 6);
        let model = Model::random(rng, size, false);
        let origin = rng.direction() * size * [0.2, 2.0, 200.0][rng.below(3) as usize];
        let direction =
            (rng.in_cube(0.5 * size) - origin).normalize_or_zero() * rng.range(0.5, 4.0);
        let ray = Ray::new(narrow::<R>(origin), narrow(direction));
        let exact = Ray::new(widen(ray.origin), widen(ray.direction));
        let Some(expected) = march(&model.build(), &exact, size) else { return };
        let hit = cast_ray(&model.build::<R>().shape(), &Pose::IDENTITY, &ray, R::MAX).unwrap();
        let tolerance = 200.0 * R::EPSILON.to_f64() * (1.0 + origin.length() + size) + 1e-6 * size;
        match (hit, expected) {
            (Some(hit), Some(time)) => {
                assert!(
                    (hit.time.to_f64() - time).abs() <= tolerance,
                    "{hit:?} {time} {model:?} {ray:?}"
                );
                let (normal, point) = (widen(hit.normal), exact.at(time));
                let is_supporting = model.extent(normal) - normal.dot(point) < 2e-3 * size;
                assert!(
                    normal.dot(direction) < 0.0 && (time == 0.0 || is_supporting),
                    "{hit:?} {model:?} {ray:?}"
                );
            }
            _ => assert_eq!(hit.is_some(), expected.is_some(), "{model:?} {ray:?}"),
        }
    });
}

fn a_projection_is_the_widest_gap_to_a_point<R: Real>() {
    for_seeds(500, &|rng| {
        let (model, point) = (Model::random(rng, 1.0, false), rng.in_cube(1.0));
        let found =
            project_point(&model.build::<R>().shape(), &Pose::IDENTITY, narrow(point)).unwrap();
        let case = Case { a: model, b: Model::Sphere(0.0), b_in_a: Pose::from_position(point) };
        let (distance, normal) = (found.distance.to_f64(), widen(found.normal));
        assert!((case.gap(normal) - distance).abs() < 1e-4, "{found:?} {case:?}");
        assert!(
            (0..200).all(|_| case.gap(rng.direction()) < distance + 1e-5),
            "{found:?} {case:?}"
        );
        assert!((widen(found.point) + normal * distance).abs_diff_eq(point, 1e-5));
    });
}

fn hills<R: Real>(rng: &mut Rng) -> Geometry<R> {
    let heights = (0..16).map(|_| real(rng.range(-0.4, 0.4))).collect();
    Geometry::height_field(heights, 4, Vec2::splat(R::ONE)).unwrap()
}

fn any_pose<R: Real>(rng: &mut Rng, reach: f64) -> Pose<R> {
    pose(&Pose::new(rng.in_cube(reach), rng.rotation()))
}

fn any_shape<R: Real>(rng: &mut Rng) -> Geometry<R> {
    match rng.below(5) {
        0 => hills(rng),
        1 => {
            let vertices = (0..18).map(|_| narrow(rng.in_cube(1.0))).collect();
            Geometry::mesh(
                vertices,
                &[0, 3, 6, 9, 12, 15].map(|first| [first, first + 1, first + 2]),
            )
            .unwrap()
        }
        2 => {
            let child = |_| (any_pose(rng, 1.0), Model::random(rng, 0.4, false).build());
            Geometry::compound((0..4).map(child).collect()).unwrap()
        }
        3 => Geometry::new(Shape::plane(Vec3::Y)),
        _ => Model::random(rng, 0.7, false).build(),
    }
}

fn pieces<'a, R: Real>(shape: &Shape<'a, R>, pose: &Pose<R>) -> Vec<(Shape<'a, R>, Pose<R>)> {
    (0..shape.part_count())
        .map(|index| shape.part(index).unwrap())
        .map(|part| (part.shape, part.placed(pose)))
        .collect()
}

fn composites_answer_as_the_best_of_their_parts<R: Real>() {
    let is_near = |a: R, b: R| (a - b).abs() < real(1e-4);
    for_seeds(120, &|rng| {
        let (a, b) = (any_shape::<R>(rng), any_shape::<R>(rng));
        let (a, b, pose_a, pose_b) = (a.shape(), b.shape(), any_pose(rng, 2.0), any_pose(rng, 2.0));
        let (of_a, of_b, memory) =
            (pieces(&a, &pose_a), pieces(&b, &pose_b), &mut [epa::Slot::EMPTY; 128]);

        let point = narrow(rng.in_cube(2.0));
        let heights =
            of_a.iter().map(|(part, pose)| project_point(part, pose, point).unwrap().distance);
        let projection = project_point(&a, &pose_a, point).unwrap();
        assert!(is_near(projection.distance, heights.fold(R::MAX, R::min)));
        assert!(is_near(
            (projection.point + projection.normal * projection.distance).distance(point),
            R::ZERO
        ));

        let ray = Ray::new(point, pose_a.position + narrow(rng.in_cube(0.5)) - point);
        let time = |shape: &Shape<'_, R>, pose: &Pose<R>| {
            cast_ray(shape, pose, &ray, R::TWO).unwrap().map_or(R::TWO, |hit| hit.time)
        };
        assert!(is_near(
            time(&a, &pose_a),
            of_a.iter().map(|(part, pose)| time(part, pose)).fold(R::TWO, R::min)
        ));

        let Ok(found) = contact(&a, &pose_a, &b, &pose_b, R::MAX, memory) else {
            return assert!(matches!((a, b), (Shape::Plane(_), Shape::Plane(_))));
        };
        let mut between = |(a, pose_a): &(Shape<'_, R>, Pose<R>),
                           (b, pose_b): &(Shape<'_, R>, Pose<R>)| {
            contact(a, pose_a, b, pose_b, R::MAX, memory).unwrap().unwrap()
        };
        let found = found.unwrap();
        let named = between(&of_a[found.part_a as usize], &of_b[found.part_b as usize]);
        let pairs = of_a.iter().flat_map(|a| of_b.iter().map(move |b| (a, b)));
        let least = pairs.map(|(a, b)| between(a, b).distance).fold(R::MAX, R::min);
        assert!(
            is_near(found.distance, least) && is_near(named.distance, least),
            "{found:?} {least}"
        );
        assert!(found.point_a.abs_diff_eq(named.point_a, real(0.01)), "{found:?} {named:?}");
        assert!(is_near(distance(&a, &pose_a, &b, &pose_b).unwrap(), least.max(R::ZERO)));
        assert_eq!(intersects(&a, &pose_a, &b, &pose_b), Ok(least <= R::ZERO));
    });
}

fn no_ray_slips_through_the_seams_of_a_surface<R: Real>() {
    for_seeds(300, &|rng| {
        let field = hills::<R>(rng);
        // The middle cell, so that every edge and corner has neighbours.
        let Shape::Triangle(triangle) = field.shape().part(8).unwrap().shape else { panic!() };
        let corner = rng.below(3) as usize;
        let share = real([0.0, 0.5, rng.unit()][rng.below(3) as usize]);
        let target = triangle.points[corner].lerp(triangle.points[(corner + 1) % 3], share);
        let offset = narrow::<R>(rng.in_cube(1.0).with(1, 7.0));
        let hit =
            cast_ray(&field.shape(), &Pose::IDENTITY, &Ray::new(target + offset, -offset), R::TWO)
                .unwrap();
        assert!(hit.is_some_and(|hit| (hit.time - R::ONE).abs() < real(1e-5)), "{hit:?}");
    });
}

fn rays_along_an_axis_hit_tips_and_caps<R: Real>() {
    let (half, radius) = (R::ONE, R::HALF);
    for (shape, x, from_above, from_below) in [
        (Shape::cone(half, radius), 0.0, 4.0, 4.0),
        (Shape::cone(half, radius), 0.25, 5.0, 4.0),
        (Shape::cylinder(half, radius), 0.25, 4.0, 4.0),
        (Shape::capsule(half, radius), 0.3, 3.6, 3.6),
    ] {
        for (sign, expected) in [(1.0, from_above), (-1.0, from_below)] {
            let ray = Ray::new(narrow(V::new(x, 5.0 * sign, 0.0)), narrow(V::Y * -sign));
            let hit = cast_ray(&shape, &Pose::IDENTITY, &ray, real(9.0)).unwrap().unwrap();
            assert!((hit.time.to_f64() - expected).abs() < 1e-5, "{hit:?} {shape:?}");
            assert_eq!(cast_ray(&shape, &Pose::IDENTITY, &ray, real(3.5)), Ok(None));
        }
    }
}

fn a_plane_is_a_half_space<R: Real>() {
    let (floor, cube) = (Shape::<R>::plane(Vec3::Y), Shape::cuboid(Vec3::ONE));
    let found = contact(&cube, &at(3.0, -5.0, 0.0), &floor, &at(0.0, 1.0, 0.0), R::ZERO, &mut [])
        .unwrap()
        .unwrap();
    assert_eq!((found.distance, found.normal, found.point_b.y), (real(-7.0), Vec3::NEG_Y, R::ONE));
    assert_eq!(
        distance(&floor, &Pose::IDENTITY, &floor, &Pose::IDENTITY),
        Err(QueryError::Unsupported)
    );
}

fn bad_rays_and_poses_are_refused_by_name<R: Real>() {
    let (ball, home) = (Shape::sphere(R::ONE), Pose::IDENTITY);
    assert_eq!(
        cast_ray(&ball, &home, &Ray::new(Vec3::X, Vec3::ZERO), R::ONE),
        Err(QueryError::ZeroDirection)
    );
    assert_eq!(
        cast_ray(&ball, &home, &Ray::new(Vec3::X, Vec3::X), R::NEG_ONE),
        Err(QueryError::NegativeTime)
    );
    let crushed = Pose::from_rotation(Quat::from_array([R::ZERO; 4]));
    assert_eq!(intersects(&ball, &home, &ball, &crushed), Err(QueryError::NotUnit));
}

#[test]
fn numbers_that_a_scalar_cannot_hold_are_refused() {
    let (cube, home) = (Shape::cuboid(V::ONE), Pose::IDENTITY);
    let lost = Pose::from_position(V::new(f64::NAN, 0.0, 0.0));
    assert_eq!(distance(&cube, &home, &cube, &lost), Err(QueryError::NotFinite));
    assert_eq!(project_point(&cube, &home, lost.position), Err(QueryError::NotFinite));
    let ray = Ray::new(V::X * 3.0, V::NEG_X);
    assert_eq!(cast_ray(&cube, &home, &ray, f64::NAN), Err(QueryError::NotFinite));
    assert_eq!(cast_ray(&cube, &home, &ray, f64::INFINITY).unwrap().unwrap().time, 2.0);

    let cube = Shape::<Fixed>::cuboid(Vec3::ONE);
    assert_eq!(
        distance(&cube, &at(-2e8, 0.0, 0.0), &cube, &at(2e8, 0.0, 0.0)),
        Ok(real(4e8 - 2.0))
    );
    assert_eq!(
        distance(&cube, &at(-2e9, 0.0, 0.0), &cube, &at(2e9, 0.0, 0.0)),
        Err(QueryError::TooFar)
    );
}
