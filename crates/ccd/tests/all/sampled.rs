//! Random sweeps, judged by the distance in `f64` at many times.

use instep_ccd::*;
use instep_math::{Fixed, Pose, Quat, Real, Rng, Vec2, Vec3};
use instep_narrowphase::{contact, epa};
use instep_shapes::{Geometry, Shape};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Method, real, spinning_methods};

const CONVEX: u32 = 7;
const PLANE: u32 = 7;
const KINDS: u32 = 11;
const SAMPLES: u32 = 60;

/// A shape and its motion, in numbers that each scalar can take.
#[derive(Clone, Copy, Debug)]
struct Case {
    kind: u32,
    seed: u64,
    size: f64,
    pose: Pose<f64>,
    velocity: Vec3<f64>,
    spin: Vec3<f64>,
    pivot: Vec3<f64>,
}

impl Case {
    fn geometry<R: Real>(&self) -> Geometry<R> {
        let mut rng = Rng::new(self.seed);
        let half = Vec3::from_array([(); 3].map(|()| real::<R>(self.size * rng.range(0.1, 1.0))));
        let points = [(); 12].map(|()| rng.in_cube(self.size).map(real::<R>));
        let [a, b, c, ..] = points;
        match self.kind {
            0 => Shape::sphere(half.x).into(),
            1 => Shape::capsule(half.x, half.y).into(),
            2 => Shape::triangle(a, b, c).into(),
            3 => Shape::cuboid(half).into(),
            4 => Shape::cylinder(half.x, half.y).into(),
            5 => Shape::cone(half.x, half.y).into(),
            6 => Geometry::hull(&points).unwrap(),
            PLANE => Shape::plane(Vec3::Y).into(),
            8 => Geometry::mesh(points.to_vec(), &[[0, 1, 2], [2, 1, 3], [4, 5, 6], [7, 8, 9]])
                .unwrap(),
            9 => {
                let heights = points.map(|point| point.y * R::HALF).to_vec();
                Geometry::height_field(heights, 4, Vec2::new(half.x, half.z)).unwrap()
            }
            _ => {
                let (ball, block) =
                    (Shape::sphere(half.x * R::HALF), Shape::cuboid(half * R::HALF));
                let turned = Pose::new(b, rng.rotation::<f64>().map(real));
                Geometry::compound(vec![(a.into(), ball.into()), (turned, block.into())]).unwrap()
            }
        }
    }

    fn motion<R: Real>(&self) -> Motion<R> {
        let start = Pose::new(self.pose.position.map(real), self.pose.rotation.map(real));
        Motion::linear(start, self.velocity.map(real))
            .spinning(self.spin.map(real), self.pivot.map(real))
    }

    /// Worked out apart from `Motion`.
    fn pose_at(&self, time: f64) -> Pose<f64> {
        let rotation = Quat::from_scaled_axis(self.spin * time) * self.pose.rotation;
        let pivot = self.pose.transform_point(self.pivot) + self.velocity * time;
        Pose::new(pivot - rotation * self.pivot, rotation)
    }
}

/// Two shapes of 1 cm to 100 m, on paths that often meet or graze within one unit of time.
fn pair(seed: u64, kinds: [u32; 2], most_spin: f64) -> [Case; 2] {
    let mut rng = Rng::new(seed);
    let size = 10f64.powf(rng.range(-1.0, 1.0));
    let mut cases = kinds.map(|kind| {
        let size = size * 10f64.powf(rng.range(-1.0, 1.0));
        Case {
            kind,
            seed: rng.next_u64(),
            size,
            pose: Pose::new(Vec3::ZERO, rng.rotation()),
            velocity: rng.in_cube(size),
            spin: rng.in_cube(most_spin) * f64::from(rng.below(3).min(1)),
            pivot: rng.in_cube(0.3 * size),
        }
    });
    let [a, b] = &mut cases;
    let reach = a.size + b.size;
    b.pose.position = rng.direction() * (reach * rng.range(0.5, 6.0));
    b.velocity = a.velocity + (rng.in_cube(0.5 * reach) - b.pose.position) * rng.range(0.5, 3.0);
    cases
}

/// Checks that the shapes do not overlap before the outcome's time, and that a hit is a touch.
fn judge<R: Real>(name: &str, method: Method<R>, cases: &[Case; 2]) -> Outcome<R> {
    let [a, b] = cases;
    let (own_a, own_b) = (a.geometry::<R>(), b.geometry::<R>());
    let (shape_a, shape_b) = (own_a.shape(), own_b.shape());
    let (moving_a, moving_b) =
        (Moving::new(&shape_a, a.motion()), Moving::new(&shape_b, b.motion()));
    let outcome = method(&moving_a, &moving_b, &Options::until(R::ONE)).unwrap();

    let (true_a, true_b) = (a.geometry::<f64>(), b.geometry::<f64>());
    let large = a.size.max(b.size);
    let small =
        cases.iter().filter(|case| case.kind != PLANE).map(|case| case.size).fold(large, f64::min);
    let rounding = 1e-6 * small + large * if size_of::<R>() == 4 { 2e-5 } else { 1e-7 };
    let distance = |time: f64| {
        let (pose_a, pose_b, slots) =
            (a.pose_at(time), b.pose_at(time), &mut [epa::Slot::EMPTY; 64]);
        let found = contact(&true_a.shape(), &pose_a, &true_b.shape(), &pose_b, large, slots);
        found.unwrap().map_or(large, |contact| contact.distance)
    };
    let context = format!("{name} in {}: {outcome:?} for {cases:?}", R::NAME);
    let end = outcome.time().map_or(1.0, R::to_f64);
    if end > 0.0 {
        for time in (0..=SAMPLES).map(|sample| end * f64::from(sample) / f64::from(SAMPLES)) {
            assert!(distance(time) >= -rounding, "{} at {time}: {context}", distance(time));
        }
    }
    let near = 4e-3 * small + 4.0 * rounding;
    if let Outcome::Hit(_) | Outcome::Overlap(_) = outcome {
        assert!(distance(end) <= near, "{} apart: {context}", distance(end));
    }
    if let Outcome::Hit(impact) = outcome {
        assert!(impact.normal.is_normalized(), "{context}");
        let dot = (Shape::sphere(1e-9), Pose::from_position(impact.point.map(R::to_f64)));
        for (shape, case) in [(&true_a, a), (&true_b, b)] {
            let away =
                instep_narrowphase::distance(&shape.shape(), &case.pose_at(end), &dot.0, &dot.1);
            assert!(away.unwrap() <= near + 1e-3 * large, "the point is {away:?} off: {context}");
        }
    }
    outcome
}

fn straight<R: Real>(cases: &[Case; 2]) {
    assert!(!matches!(judge::<R>("linear", linear_sweep, cases), Outcome::Unfinished(_)));
}

fn spinning<R: Real>(cases: &[Case; 2]) {
    let [_, bilateral] = spinning_methods::<R>().map(|(name, method)| judge(name, method, cases));
    if cases.iter().all(|case| case.kind <= PLANE) {
        assert!(!matches!(bilateral, Outcome::Unfinished(_)), "{} for {cases:?}", R::NAME);
    }
}

fn any_kinds() -> impl Strategy<Value = [u32; 2]> {
    prop_oneof![2 => [0..CONVEX, 0..CONVEX], 1 => [0..KINDS, 0..KINDS]]
        .prop_filter("two planes", |kinds| *kinds != [PLANE; 2])
}

fn config() -> Config {
    let seeded =
        Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    Config { max_shrink_iters: 0, ..seeded }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn linear_sweeps_are_never_late(seed: u64, kinds in any_kinds()) {
        let cases = pair(seed, kinds, 0.0);
        straight::<Fixed>(&cases);
        straight::<f32>(&cases);
        straight::<f64>(&cases);
    }

    #[test]
    fn closed_forms_are_never_late(
        seed: u64, round in 0..2u32, other in proptest::sample::select(&[0, 1, 2, PLANE, 8, 9][..]), swap: bool,
    ) {
        let cases = pair(seed, if swap { [round, other] } else { [other, round] }, 0.0);
        judge::<Fixed>("closed", closed_form, &cases);
        judge::<f32>("closed", closed_form, &cases);
        judge::<f64>("closed", closed_form, &cases);
    }

    #[test]
    fn advancement_is_never_late(seed: u64, kinds in any_kinds()) {
        let cases = pair(seed, kinds, 4.0);
        spinning::<Fixed>(&cases);
        spinning::<f32>(&cases);
        spinning::<f64>(&cases);
    }

    #[test]
    fn swept_spheres_are_no_later_than_the_shapes(seed: u64, kinds in any_kinds()) {
        let [a, b] = pair(seed, kinds, 4.0);
        let (own_a, own_b) = (a.geometry::<Fixed>(), b.geometry());
        let (shape_a, shape_b) = (own_a.shape(), own_b.shape());
        let (a, b) = (Moving::new(&shape_a, a.motion()), Moving::new(&shape_b, b.motion()));
        let options = Options::until(Fixed::ONE);
        if let Some(time) = time_of_impact(&a, &b, &options).unwrap().time() {
            prop_assert!(swept_spheres(&a, &b, &options).unwrap().time().unwrap() <= time);
        }
    }

    #[test]
    fn fixed_point_gives_the_same_bits_far_from_the_origin(seed: u64, kinds in any_kinds(), spin in 0..2) {
        let [a, b] = pair(seed, kinds, f64::from(spin));
        let (own_a, own_b) = (a.geometry::<Fixed>(), b.geometry());
        let [near, far] = [Vec3::ZERO, Vec3::splat(Fixed::from_int(866_000))].map(|shift| {
            let motion = |case: &Case| {
                let start = case.motion::<Fixed>().at(Fixed::ZERO);
                Motion::linear(Pose::new(start.position + shift, start.rotation), case.velocity.map(real))
                    .spinning(case.spin.map(real), case.pivot.map(real))
            };
            let (shape_a, shape_b) = (own_a.shape(), own_b.shape());
            let (a, b) = (Moving::new(&shape_a, motion(&a)), Moving::new(&shape_b, motion(&b)));
            let outcome = time_of_impact(&a, &b, &Options::until(Fixed::ONE)).unwrap();
            outcome.impact().map(|impact| (impact.time, impact.normal, impact.point - shift))
        });
        prop_assert_eq!(near, far);
    }
}
