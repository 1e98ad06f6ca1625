//! What lies behind a plane, judged by counting the points of a lattice.

use instep_math::{Pose, Real, Rng, Vec3};
use instep_shapes::{Geometry, Plane, Shape};

/// Points along each side of the cube from -1 to 1.
const SIDE: u32 = 48;

type Test = fn(Vec3<f64>) -> bool;

/// Each within that cube times `scale`, with a test for the points of the unscaled solid.
fn solids<R: Real>(scale: f64) -> Vec<(Geometry<R>, Test)> {
    let real = |value: f64| R::saturating_from_f64(value * scale);
    let point = |x, y, z| Vec3::new(x, y, z).map(real);
    let corners = [
        point(-1.0, -1.0, -1.0),
        point(1.0, -1.0, -1.0),
        point(-1.0, 1.0, -1.0),
        point(-1.0, -1.0, 1.0),
    ];
    let in_corner: Test = |p| p.element_sum() < -1.0;
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let ball = |x| (Pose::from_position(point(x, 0.0, 0.0)), Shape::sphere(real(0.5)).into());
    vec![
        (Shape::sphere(real(0.9)).into(), |p| p.length() < 0.9),
        (Shape::cuboid(point(0.5, 1.0, 0.75)).into(), |p| p.x.abs() < 0.5 && p.z.abs() < 0.75),
        (Shape::cylinder(real(0.5), real(0.9)).into(), |p| p.y.abs() < 0.5 && p.x.hypot(p.z) < 0.9),
        (Shape::cone(real(1.0), real(0.8)).into(), |p| p.x.hypot(p.z) < 0.4 * (1.0 - p.y)),
        (Shape::capsule(real(0.4), real(0.6)).into(), |p| {
            p.distance(Vec3::Y * p.y.clamp(-0.4, 0.4)) < 0.6
        }),
        (Geometry::hull(&corners).unwrap(), in_corner),
        (Geometry::mesh(corners.into(), &faces).unwrap(), in_corner),
        (Geometry::mesh(corners.into(), &faces.map(|[a, b, c]| [a, c, b])).unwrap(), in_corner),
        (Geometry::compound(vec![ball(-0.5), ball(0.5)]).unwrap(), |p| {
            p.abs().distance(Vec3::X * 0.5) < 0.5
        }),
    ]
}

fn agrees_with_the_lattice<R: Real>() {
    let mut rng = Rng::new(5);
    for scale in [0.005, 1.0, 120.0] {
        for (geometry, holds) in solids::<R>(scale) {
            let (shape, solid) = (geometry.shape(), geometry.shape().solid().unwrap());
            let whole = solid.with_density(R::from_int(100)).unwrap().mass;
            for normal in [Vec3::Y, Vec3::NEG_X, rng.direction::<f64>(), rng.direction()] {
                let offset: f64 = rng.range(-0.6, 0.6);
                let cut = |sign: f64| {
                    let normal = (normal * sign).map(R::saturating_from_f64);
                    let part = shape.submerged(&Plane {
                        normal,
                        offset: R::saturating_from_f64(sign * offset * scale),
                    });
                    part.map_or((0.0, Vec3::ZERO), |part| {
                        let share = part.mass_ratio(R::from_int(100), whole).to_f64();
                        (share, part.centroid().map(R::to_f64) * (share / scale))
                    })
                };
                let (mut inside, mut behind, mut sum) = (0.0, 0.0, Vec3::ZERO);
                for index in 0..SIDE.pow(3) {
                    let site = Vec3::new(index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE);
                    let point = site.map(|at| {
                        (f64::from(at) + rng.unit::<f64>()) * 2.0 / f64::from(SIDE) - 1.0
                    });
                    if holds(point) {
                        inside += 1.0;
                        if normal.dot(point) < offset {
                            (behind, sum) = (behind + 1.0, sum + point);
                        }
                    }
                }
                // Only the few thousand cells on a surface are in doubt, each by half a point.
                let ((share, moment), (rest, other)) = (cut(1.0), cut(-1.0));
                assert!((share - behind / inside).abs() < 0.004, "{shape:?} {share}");
                assert!(moment.abs_diff_eq(sum / inside, 0.004), "{shape:?} {moment:?}");
                // The two sides make up the solid, far more closely.
                let centre = solid.centre.map(R::to_f64) / scale;
                assert!(
                    (share + rest - 1.0).abs() < 1e-4 && (moment + other).abs_diff_eq(centre, 1e-4),
                    "{shape:?}"
                );
            }
        }
    }
}

#[test]
fn every_solid_is_cut_as_a_lattice_of_its_points_is() {
    in_each_scalar!(agrees_with_the_lattice());
}

/// A plane through a diameter of a cylinder's base cuts off a hoof of `2 r² h / 3`.
#[test]
fn a_cylinder_loses_the_hoof_of_archimedes() {
    let normal = Vec3::new(-3.0, 2.0, 0.0).normalize_or_zero();
    let hoof =
        Shape::cylinder(2.0, 2.0).submerged(&Plane { normal, offset: -2.0 * normal.y }).unwrap();
    assert!((hoof.volume() - 8.0_f64).abs() < 1e-4, "{hoof:?}");
    assert!((hoof.centroid().x - 3.0 * std::f64::consts::PI / 8.0).abs() < 1e-4, "{hoof:?}");
}
