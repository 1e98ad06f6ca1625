//! The algorithms in the plane, against each other and against a sweep over all directions.

use std::f64::consts::{FRAC_PI_2, TAU};

use instep_math::{Real, Rng, Vec2};
use instep_narrowphase::QueryError;
use instep_narrowphase::planar::{self, Capsule, Circle, Polygon, Pose};

use crate::cases::{for_seeds, real};

in_every_scalar!(all_three_methods_find_the_widest_gap, round_shapes_with_one_centre_have_a_depth);

fn outline(rng: &mut Rng, is_square: bool) -> Vec<Vec2<f64>> {
    let sides = if is_square { 4 } else { 3 + rng.below(12) };
    let (stretch, winding) = (rng.range(0.1, 1.0), [1.0, -1.0][rng.below(2) as usize]);
    let corner =
        |index| match Vec2::from_angle((f64::from(index) + 0.5) * winding * TAU / f64::from(sides))
        {
            unit if is_square => unit.map(f64::signum),
            unit => Vec2::new(unit.x, unit.y * stretch),
        };
    (0..sides).map(corner).collect()
}

fn all_three_methods_find_the_widest_gap<R: Real>() {
    for_seeds(400, &|rng| {
        let is_square = rng.below(3) == 0;
        let (a, b) = (outline(rng, is_square), outline(rng, is_square));
        let placed = match is_square {
            true => Pose::new(
                Vec2::ONE.map(|_: f64| f64::from(rng.below(7)) - 3.0),
                f64::from(rng.below(2)) * FRAC_PI_2,
            ),
            false => Pose::new(rng.in_cube(1.5).truncate(), rng.range(0.0, TAU)),
        };
        let gap = |unit: Vec2<f64>| {
            let lowest = b
                .iter()
                .map(|corner| placed.transform_point(*corner).dot(unit))
                .fold(f64::MAX, f64::min);
            lowest - a.iter().map(|corner| corner.dot(unit)).fold(f64::MIN, f64::max)
        };
        let swept = (0..360)
            .map(|step| gap(Vec2::from_angle(f64::from(step).to_radians())))
            .fold(f64::MIN, f64::max);

        let [a, b] = [&a, &b]
            .map(|corners| corners.iter().map(|corner| corner.map(real::<R>)).collect::<Vec<_>>());
        let (a, b) = (Polygon::new(&a).unwrap(), Polygon::new(&b).unwrap());
        let placed =
            Pose { position: placed.position.map(real), rotation: placed.rotation.map(real) };
        let found = planar::epa(&a, &b, &placed, &mut [Vec2::ZERO; 32]);
        let distance = found.distance.to_f64();
        assert!(found.converged && distance >= swept - 1e-5, "{found:?}");
        assert!((gap(found.normal.map(R::to_f64)) - distance).abs() < 1e-4, "{found:?}");

        let apart = -planar::sat(&a, &b, &placed).depth.to_f64();
        assert!(apart <= distance + 1e-5 && apart >= distance.min(0.0) - 1e-5, "{apart} {found:?}");
        let closest = planar::gjk(&a, &b, &placed).map_or(0.0, |closest| closest.distance.to_f64());
        assert!((closest - distance.max(0.0)).abs() < 1e-5);
    });
}

fn round_shapes_with_one_centre_have_a_depth<R: Real>() {
    let (coin, pill) =
        (Circle { radius: R::ONE }, Capsule { half_height: R::TWO, radius: R::HALF });
    let (memory, same) = (&mut [Vec2::ZERO; 8], Pose::new(Vec2::ZERO, R::ZERO));
    assert_eq!(planar::epa(&coin, &coin, &same, memory).distance, real(-2.0));
    assert_eq!(planar::epa(&pill, &coin, &same, memory).distance, real(-1.5));
    for (angle, expected) in [(0.0, -1.0), (FRAC_PI_2, -3.0)] {
        let found = planar::epa(&pill, &pill, &Pose::new(Vec2::ZERO, real(angle)), memory);
        assert!((found.distance.to_f64() - expected).abs() < 1e-5, "{found:?}");
    }
    assert!(!planar::epa(&pill, &pill, &Pose::new(Vec2::ZERO, R::ONE), &mut []).converged);
}

#[test]
fn only_convex_outlines_with_area_are_polygons() {
    let verdict = |corners: &[[f64; 2]]| {
        Polygon::new(&corners.iter().copied().map(Vec2::from).collect::<Vec<_>>()).map(drop)
    };
    assert_eq!(verdict(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 0.0], [0.0, 1.0]]), Ok(()));
    let star =
        [0, 2, 4, 1, 3].map(|index| Vec2::from_angle(f64::from(index) * TAU / 5.0).to_array());
    let dented = [[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]];
    for corners in
        [&[][..], &[[1.0, 1.0]; 3], &[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], &star, &dented]
    {
        assert_eq!(verdict(corners), Err(QueryError::NotConvex), "{corners:?}");
    }
    assert_eq!(verdict(&[[0.0, 0.0], [1.0, f64::NAN], [0.0, 1.0]]), Err(QueryError::NotFinite));
}
