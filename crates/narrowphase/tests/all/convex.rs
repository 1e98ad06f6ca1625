//! GJK, EPA, SAT and MPR.

use std::cell::Cell;

use instep_math::{Pose, Quat, Real, Rng, Vec3};
use instep_narrowphase::sat::{self, Polyhedron};
use instep_narrowphase::{Contact, Pair, contact, distance, epa, gjk, intersects, mpr};
use instep_shapes::{Cuboid, Cylinder, Sphere, SupportMap};

use crate::cases::{Case, V, at, for_seeds, height, pose, real, widen};

in_every_scalar!(
    no_direction_parts_shapes_better_than_the_contact_normal,
    separating_axes_agree_with_the_expanding_polytope,
    portal_refinement_agrees_on_overlap_and_never_undercuts_the_least_depth,
    a_full_polytope_is_flagged_and_brackets_the_depth,
);

pub(crate) fn measure<R: Real>(case: &Case) -> Contact<R> {
    let (a, b) = (case.a.build::<R>(), case.b.build::<R>());
    let memory = &mut [epa::Slot::EMPTY; 400];
    contact(&a.shape(), &Pose::IDENTITY, &b.shape(), &pose(&case.b_in_a), R::MAX, memory)
        .unwrap()
        .unwrap()
}

/// The widest gap that random starts and a shrinking random walk can find.
fn widest_gap(case: &Case, hint: V, rng: &mut Rng) -> f64 {
    let starts: Vec<V> = (0..60).map(|_| rng.direction()).collect();
    let sampled = starts.into_iter().max_by(|a, b| case.gap(*a).total_cmp(&case.gap(*b))).unwrap();
    let climb = |mut best: V| {
        let mut widest = case.gap(best);
        for step in 0..120 {
            let next = (best + rng.direction() * 0.9_f64.powi(step)).normalize_or(best);
            if case.gap(next) > widest {
                (best, widest) = (next, case.gap(next));
            }
        }
        widest
    };
    [sampled, hint].map(climb).into_iter().fold(f64::MIN, f64::max)
}

fn no_direction_parts_shapes_better_than_the_contact_normal<R: Real>() {
    for_seeds(1200, &|rng| {
        let case = Case::random(rng);
        let (found, tolerance) = (measure::<R>(&case), case.tolerance::<R>());
        let (found_distance, normal) = (found.distance.to_f64(), widen(found.normal));
        let context = || format!("{found:?}\n{case:?}");
        assert!((normal.length() - 1.0).abs() < 1e-5, "{}", context());
        assert!(
            (case.gap(normal) - found_distance).abs() <= 4.0 * tolerance,
            "normal: {}",
            context()
        );
        let widest = widest_gap(&case, widen(measure::<f64>(&case).normal), rng);
        assert!((widest - found_distance).abs() <= tolerance, "{widest}: {}", context());

        let on_a = height(&case.a.build(), &Pose::IDENTITY, widen(found.point_a));
        let on_b = height(&case.b.build(), &case.b_in_a, widen(found.point_b));
        assert!(
            on_a.abs().max(on_b.abs()) <= 4.0 * tolerance,
            "witnesses {on_a} {on_b}: {}",
            context()
        );

        let (a, b, b_in_a) = (case.a.build::<R>(), case.b.build::<R>(), pose(&case.b_in_a));
        let apart = distance(&a.shape(), &Pose::IDENTITY, &b.shape(), &b_in_a).unwrap();
        assert!((apart.to_f64() - widest.max(0.0)).abs() <= tolerance, "{}", context());
        let is_touching = intersects(&a.shape(), &Pose::IDENTITY, &b.shape(), &b_in_a).unwrap();
        assert!(is_touching == (widest < 0.0) || widest.abs() <= tolerance, "{}", context());
    });
}

fn separating_axes_agree_with_the_expanding_polytope<R: Real>() {
    for_seeds(2000, &|rng| {
        let case = Case::random(rng);
        let (a, b) = (case.a.build::<R>(), case.b.build::<R>());
        let (a, b) = (a.shape(), b.shape());
        let (Some(a), Some(b)) = (Polyhedron::new(&a), Polyhedron::new(&b)) else { return };
        let (axis, expected) =
            (sat::best_axis(&a, &b, &pose(&case.b_in_a)), measure::<f64>(&case).distance);
        let (gap, tolerance) = (-axis.depth.to_f64(), case.tolerance::<R>());
        assert!((case.gap(widen(axis.normal)) - gap).abs() <= tolerance, "{axis:?} {case:?}");
        assert!(
            gap <= expected + tolerance && gap >= expected.min(0.0) - tolerance,
            "{expected} {axis:?} {case:?}"
        );
    });
}

fn portal_refinement_agrees_on_overlap_and_never_undercuts_the_least_depth<R: Real>() {
    for_seeds(1000, &|rng| {
        let case = Case::random(rng);
        let (a, b) = (case.a.build::<R>(), case.b.build::<R>());
        let (a, b) = (a.shape(), b.shape());
        let pair = Pair::new(a.as_convex().unwrap(), b.as_convex().unwrap(), &pose(&case.b_in_a));
        let (expected, tolerance) = (measure::<f64>(&case).distance, case.tolerance::<R>());
        let found = mpr::penetration(&pair);
        if expected.abs() > tolerance {
            let verdicts = [mpr::intersects(&pair), found.is_some(), gjk::intersects(&pair)];
            assert_eq!(verdicts, [expected < 0.0; 3], "{expected} {found:?} {case:?}");
        }
        if let Some(found) = found {
            let gap = case.gap(widen(found.normal));
            assert!((gap - found.distance.to_f64()).abs() <= tolerance, "{found:?} {case:?}");
        }
    });
}

#[test]
fn portal_refinement_finds_the_least_depth_of_two_balls() {
    let ball = Sphere { radius: 1.0_f64 };
    let found = mpr::penetration(&Pair::new(&ball, &ball, &at(0.9, 1.2, 0.0))).unwrap();
    assert!((found.distance + 0.5).abs() < 1e-6, "{found:?}");
    assert!(found.point_a.abs_diff_eq(V::new(0.6, 0.8, 0.0), 1e-4), "{found:?}");
}

fn a_full_polytope_is_flagged_and_brackets_the_depth<R: Real>() {
    let drum = Cylinder::<R> { half_height: R::TWO, radius: R::ONE };
    for slots in [0, 3, 4, 12] {
        let memory = &mut vec![epa::Slot::EMPTY; slots];
        let found = epa::penetration(&Pair::new(&drum, &drum, &Pose::IDENTITY), memory);
        assert!(!found.converged, "{found:?}");
        assert!(found.lower_bound < real(-1.9999) && found.upper_bound > real(-2.0), "{found:?}");
        assert!(found.distance == found.lower_bound && found.normal.is_normalized());
    }
}

/// A shape of the user's own, which counts how often it is asked.
struct Ellipsoid {
    radii: V,
    calls: Cell<u32>,
}

impl SupportMap<f64> for Ellipsoid {
    fn support(&self, direction: V) -> V {
        self.calls.set(self.calls.get() + 1);
        direction.component_mul(self.radii).normalize_or(V::X).component_mul(self.radii)
    }

    fn reach(&self) -> f64 {
        self.radii.max_element()
    }
}

#[test]
fn a_shape_of_the_users_own_works_in_gjk_epa_and_mpr() {
    let egg = Ellipsoid { radii: V::new(3.0, 1.0, 2.0), calls: Cell::new(0) };
    let slab = Cuboid { half_extents: V::new(9.0, 1.0, 9.0) };
    let tilt = Quat::from_rotation_z(0.5);
    let lowest = (3.0 * 0.5_f64.sin()).hypot(0.5_f64.cos());
    let placed =
        |gap: f64| Pair::new(&slab, &egg, &Pose::new(Vec3::Y * (1.0 + lowest + gap), tilt));
    let apart = gjk::closest(&placed(0.3), &mut gjk::WarmStart::default()).unwrap();
    let deep = epa::penetration(&placed(-0.3), &mut [epa::Slot::EMPTY; 64]);
    let portal = mpr::penetration(&placed(-0.3)).unwrap();
    for (found, expected) in [(apart, 0.3), (deep, -0.3), (portal, -0.3)] {
        assert!(found.converged && (found.distance - expected).abs() < 1e-8, "{found:?}");
    }
}

#[test]
fn a_warm_start_gives_the_same_distance_for_less_work() {
    let egg = Ellipsoid { radii: V::new(3.0, 1.0, 2.0), calls: Cell::new(0) };
    let cube = Cuboid { half_extents: V::ONE };
    let (mut warm, mut calls) = (gjk::WarmStart::EMPTY, [0, 0]);
    for step in 0..100 {
        let moved =
            Pose::new(V::new(0.3, 4.0 + f64::from(step) * 1e-3, 0.2), Quat::from_rotation_z(0.3));
        let pair = Pair::new(&cube, &egg, &moved).with_tolerance(1e-6);
        let [from_cold, from_warm] =
            [(0, &mut gjk::WarmStart::default()), (1, &mut warm)].map(|(which, start)| {
                let found = gjk::closest(&pair, start).unwrap();
                calls[which] += egg.calls.take();
                found.distance
            });
        assert!((from_cold - from_warm).abs() < 2e-6);
    }
    assert!(calls[1] * 2 < calls[0], "{calls:?}");
}
