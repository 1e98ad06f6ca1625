//! Sweeps whose answers are known, in every scalar and by every method that applies.

use instep_ccd::*;
use instep_math::{Fixed, Pose, Quat, Ray, Real, Vec3};
use instep_shapes::{Geometry, Shape, SupportMap};

use crate::{Method, real, spinning_methods, vector};

macro_rules! in_every_scalar {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn check<R: Real>() $body
            check::<Fixed>();
            check::<f32>();
            check::<f64>();
        }
    )*};
}

fn flight<R: Real>([x, y, z]: [f64; 3], [u, v, w]: [f64; 3]) -> Motion<R> {
    Motion::linear(vector(x, y, z).into(), vector(u, v, w))
}

fn at_rest<'a, R: Real>(shape: &'a Shape<'a, R>) -> Moving<'a, R> {
    Moving::new(shape, Motion::still(Pose::IDENTITY))
}

/// The outcomes of a straight sweep for one unit of time, by each method that takes the shapes.
fn outcomes<R: Real>(still: &Shape<R>, shape: &Shape<R>, motion: Motion<R>) -> Vec<Outcome<R>> {
    let methods: [Method<R>; 4] =
        [linear_sweep, conservative_advancement, bilateral_advancement, closed_form];
    let options = Options::until(R::ONE);
    let answers =
        methods.map(|method| method(&at_rest(still), &Moving::new(shape, motion), &options));
    answers
        .into_iter()
        .filter(|answer| *answer != Err(SweepError::Unsupported))
        .map(Result::unwrap)
        .collect()
}

#[track_caller]
fn assert_hit<R: Real>(outcome: Outcome<R>, time: f64, early: f64, normal: Vec3<R>) {
    let Outcome::Hit(impact) = outcome else { panic!("{outcome:?} in {}", R::NAME) };
    let lead = time - impact.time.to_f64();
    assert!((-1e-6..early).contains(&lead), "{impact:?} is {lead} early in {}", R::NAME);
    assert!(impact.normal.abs_diff_eq(normal, real(0.01)), "{impact:?} in {}", R::NAME);
}

/// Shapes that reach 0.5 below their origins.
fn standing<R: Real>() -> [Shape<'static, R>; 5] {
    let (half, quarter) = (R::HALF, real(0.25));
    let block = Shape::cuboid(Vec3::splat(half));
    [
        Shape::sphere(half),
        Shape::capsule(quarter, quarter),
        block,
        Shape::cylinder(half, half),
        Shape::cone(half, half),
    ]
}

/// Shapes whose tops are at a height of zero round the origin.
fn floors<R: Real>() -> [Geometry<R>; 4] {
    let corners =
        [[-9.0, -9.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -9.0]].map(|[x, z]| vector(x, 0.0, z));
    let slab = (vector(0.0, -1.0, 0.0).into(), Shape::cuboid(vector(9.0, 1.0, 9.0)).into());
    [
        Shape::plane(Vec3::Y).into(),
        Shape::triangle(vector(-30.0, 0.0, -9.0), vector(0.0, 0.0, 30.0), vector(30.0, 0.0, -9.0))
            .into(),
        Geometry::mesh(corners.to_vec(), &[[0, 1, 2], [0, 2, 3]]).unwrap(),
        Geometry::compound(vec![slab]).unwrap(),
    ]
}

fn on_floors<R: Real>(check: impl Fn(&Shape<R>, &Shape<R>)) {
    for floor in floors() {
        standing().iter().for_each(|shape| check(&floor.shape(), shape));
    }
}

in_every_scalar! {
    fn a_falling_shape_lands_when_it_should() {
        on_floors::<R>(|floor, shape| {
            for outcome in outcomes(floor, shape, flight([0.3, 4.5, 0.1], [1.0, -10.0, 0.0])) {
                assert_hit(outcome, 0.4, 1e-4, Vec3::Y);
            }
        });
    }

    fn still_and_creeping_shapes_stay_apart() {
        on_floors::<R>(|floor, shape| {
            for speed in [0.0, 1e-30, 3e-10, 1e-6] {
                let outcomes = outcomes(floor, shape, flight([0.0, 0.51, 0.0], [0.0, -speed, 0.0]));
                assert!(outcomes.iter().all(|outcome| *outcome == Outcome::Miss), "{outcomes:?}");
            }
        });
    }

    fn a_creeping_shape_arrives_in_the_end() {
        let (ball, options) = (Shape::<R>::sphere(R::HALF), Options::until(R::MAX));
        let creeping = Moving::new(&ball, flight([2.0, 0.0, 0.0], [-1.0 / 1_048_576.0, 0.0, 0.0]));
        let time = time_of_impact(&at_rest(&ball), &creeping, &options).unwrap().time().unwrap();
        assert!((time.to_f64() / 1_048_576.0 - 1.0).abs() < 1e-4);
    }

    fn sliding_a_millimetre_above_a_floor_is_a_miss() {
        on_floors::<R>(|floor, shape| {
            let outcomes = outcomes(floor, shape, flight([-7.0, 0.501, 0.2], [14.0, 0.0, 1.0]));
            assert!(outcomes.iter().all(|outcome| *outcome == Outcome::Miss), "{outcomes:?}");
        });
    }

    fn touching_shapes_overlap_however_they_move_unless_leaving_is_skipped() {
        on_floors::<R>(|floor, shape| {
            for (rise, is_leaving) in [(1.0, true), (0.0, true), (-0.01, false)] {
                let motion = flight([-4.0, 0.5, 3.0], [1.0, rise, 0.0]);
                for outcome in outcomes(floor, shape, motion) {
                    let Outcome::Overlap(impact) = outcome else { panic!("{outcome:?}") };
                    assert!(impact.time == R::ZERO && impact.normal.y > real(0.999), "{impact:?} {shape:?}");
                }
                let options = Options::until(R::ONE).skipping_leaving();
                let outcome = linear_sweep(&at_rest(floor), &Moving::new(shape, motion), &options);
                assert_eq!(outcome == Ok(Outcome::Miss), is_leaving, "{outcome:?} {shape:?}");
            }
        });
    }

    fn a_gap_stops_a_shape_short() {
        on_floors::<R>(|floor, shape| {
            let falling = Moving::new(shape, flight([0.0, 4.5, 0.0], [0.0, -10.0, 0.0]));
            let options = Options::until(R::ONE).with_gap(R::ONE);
            for method in [linear_sweep, bilateral_advancement] {
                let outcome = method(&at_rest(floor), &falling, &options).unwrap();
                assert_hit(outcome, 0.3, 1e-4, Vec3::Y);
                assert!(outcome.impact().unwrap().point.y.abs() < real(1e-3));
            }
        });
    }

    fn a_centimetre_meets_a_kilometre() {
        let small = [Shape::<R>::sphere(real(0.005)), Shape::cuboid(Vec3::splat(real(0.005)))];
        for large in [Shape::cuboid(Vec3::splat(real(500.0))), Shape::cylinder(real(500.0), real(500.0))] {
            for shape in &small {
                for outcome in outcomes(&large, shape, flight([31.0, 510.005, -77.0], [3.0, -1000.0, 2.0])) {
                    assert_hit(outcome, 0.01, 2e-6, Vec3::Y);
                }
            }
        }
    }

    fn a_rod_that_turns_full_circle_strikes_on_the_way() {
        // The tip of the core reaches 2 from the pivot, and comes within 0.1 of the floor at 30°.
        let (floor, rod) = (Shape::<R>::plane(Vec3::Y), Shape::capsule(R::TWO, real(0.1)));
        let level = Pose::new(vector(0.0, 1.1, 0.0), Quat::from_rotation_z(R::FRAC_PI_2));
        let turning = Moving::new(&rod, Motion::still(level).spinning(Vec3::Z * R::TAU, Vec3::ZERO));
        for (_, method) in spinning_methods() {
            let outcome = method(&at_rest(&floor), &turning, &Options::until(R::ONE)).unwrap();
            assert_hit(outcome, 1.0 / 12.0, 1e-3, Vec3::Y);
        }
    }

    fn a_spinning_wheel_exhausts_only_conservative_advancement() {
        let (floor, wheel) = (Shape::<R>::cuboid(vector(9.0, 1.0, 9.0)), Shape::cylinder(real(0.1), R::HALF));
        let upright = Pose::new(vector(0.0, 1.51, 0.0), Quat::from_rotation_x(R::FRAC_PI_2));
        let motion = Motion::linear(upright, vector(1.0, -0.0125, 0.0)).spinning(vector(0.0, 0.0, 9.0), Vec3::ZERO);
        let [slow, quick] = spinning_methods()
            .map(|(_, method)| method(&at_rest(&floor), &Moving::new(&wheel, motion), &Options::until(R::ONE)).unwrap());
        assert!(matches!(slow, Outcome::Unfinished(impact) if R::ZERO < impact.time && impact.time < real(0.8)));
        assert_hit(quick, 0.8, 0.05, Vec3::Y);
    }

    fn a_particle_meets_a_moving_wall() {
        let (wall, closing) = (Shape::<R>::cuboid(vector(0.5, 9.0, 9.0)), flight([10.5, 0.0, 0.0], [-5.0, 0.0, 0.0]));
        let outcome = particle_cast(&wall, &closing, &Ray::new(Vec3::ZERO, vector(15.0, 2.0, 0.0)), R::ONE).unwrap();
        assert_hit(outcome, 0.5, 1e-6, -Vec3::X);
        assert!(outcome.impact().unwrap().point.abs_diff_eq(vector(7.5, 1.0, 0.0), real(1e-5)));
        let riding = |x| particle_cast(&wall, &closing, &Ray::new(vector(x, 0.0, 0.0), vector(-5.0, 0.0, 0.0)), R::ONE);
        assert!(matches!((riding(10.2), riding(9.0)), (Ok(Outcome::Overlap(_)), Ok(Outcome::Miss))));
    }

    fn a_motion_between_poses_ends_at_the_second() {
        let start = Pose::<R>::new(vector(1.0, 2.0, 3.0), Quat::from_rotation_x(R::ONE));
        let end = Pose::new(vector(-4.0, 0.0, 9.0), Quat::from_rotation_y(-R::TWO));
        let reached = Motion::between(&start, &end, vector(0.5, 1.0, 0.0)).at(R::ONE);
        assert!(reached.transform_point(Vec3::ONE).abs_diff_eq(end.transform_point(Vec3::ONE), real(1e-5)));
    }
}

#[test]
fn a_users_own_shape_can_be_swept() {
    struct Disc;
    impl SupportMap<f64> for Disc {
        fn support(&self, direction: Vec3<f64>) -> Vec3<f64> {
            Vec3::new(direction.x, 0.0, direction.z).normalize_or_zero()
        }
    }
    let ball = Shape::sphere(0.5);
    let disc = Moving::convex(&Disc, flight([3.0, 0.0, 4.0], [-3.0, 0.0, -4.0]));
    let outcome = time_of_impact(&at_rest(&ball), &disc, &Options::until(1.0)).unwrap();
    assert_hit(outcome, 0.7, 1e-5, Vec3::new(0.6, 0.0, 0.8));
}

#[test]
fn bad_input_is_refused_by_name() {
    let (ball, plane, second) = (Shape::sphere(1.0), Shape::plane(Vec3::Y), Options::until(1.0));
    let sweep =
        |motion, options| linear_sweep(&at_rest(&ball), &Moving::new(&ball, motion), &options);
    let good = flight::<f64>([5.0; 3], [1.0; 3]);
    assert_eq!(
        sweep(Motion::linear(Pose::IDENTITY, Vec3::splat(f64::NAN)), second),
        Err(SweepError::NotFinite)
    );
    assert_eq!(
        sweep(good.spinning(Vec3::splat(f64::NAN), Vec3::ZERO), second),
        Err(SweepError::NotFinite)
    );
    assert_eq!(sweep(flight([1e9; 3], [1.0; 3]), second), Err(SweepError::OutOfRange));
    assert_eq!(sweep(good, Options::until(-1.0)), Err(SweepError::MaxTime));
    assert_eq!(sweep(good, Options::until(f64::NAN)), Err(SweepError::MaxTime));
    assert_eq!(sweep(good, second.with_gap(-1.0)), Err(SweepError::Gap));
    assert_eq!(sweep(good.spinning(Vec3::X, Vec3::ZERO), second), Err(SweepError::Spinning));
    assert_eq!(
        time_of_impact(&at_rest(&plane), &at_rest(&plane), &second),
        Err(SweepError::Unsupported)
    );
}
