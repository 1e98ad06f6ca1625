//! Threads change no state, no event and no refusal. One thread is the judge.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use instep::math::{Fixed, Real, Rng, Vec2, Vec3, lit};
use instep::shapes::{Geometry, Shape};
use instep::threads::Pool;
use instep::{
    Body, Capacity, Collider, Error, Heap, Joint, Resource, Scalar, SoftBody, SoftShape, World,
};
use instep_import::Scene;
use proptest::prelude::*;

use crate::support::eager_pool;

/// Steps a world on a pool and a copy of it alone. Returns the first refusal.
fn compare<R: Scalar>(
    world: &mut World<R, Heap>,
    pool: &dyn Pool,
    steps: u32,
) -> Result<(), Error> {
    let mut judge = world.clone();
    for step in 0..steps {
        let outcome = judge.step();
        assert_eq!(world.step_on(pool), outcome, "step {step}");
        assert_eq!((world.hash(), world.events()), (judge.hash(), judge.events()), "step {step}");
        outcome?;
    }
    // The bytes also hold the readings, which the hash leaves out.
    assert!(world.to_bytes() == judge.to_bytes());
    Ok(())
}

fn floored<R: Scalar>() -> World<R, Heap> {
    let mut world = World::new();
    let floor = Shape::cuboid(Vec3::new(lit!(40), R::ONE, lit!(40)));
    world.add(Body::stationary(floor).at(Vec3::NEG_Y)).unwrap();
    world
}

/// One large island of many masses, which a paddle stirs and bullets hit, and small ones around it.
fn yard<R: Scalar>(seed: u64) -> World<R, Heap> {
    let (mut world, mut rng) = (floored::<R>(), Rng::new(seed));
    let shapes = [
        Shape::sphere(R::HALF),
        Shape::cuboid(Vec3::splat(R::HALF)),
        Shape::capsule(lit!(0.2), lit!(0.3)),
    ];
    let mut last = None;
    for place in 0..120 {
        let cell = Vec3::new(place % 5, place / 25, place / 5 % 5).map(R::from_int);
        let mut collider = Collider::new(shapes[rng.below(3) as usize]);
        collider.material.restitution = if rng.below(6) == 0 { R::HALF } else { R::ZERO };
        let mass = R::ONE.scale_pow2(rng.below(8) as i32);
        let position = cell * lit!(0.99) + Vec3::Y * R::HALF + rng.in_cube(lit!(0.02));
        let body = world.add(Body::dynamic(collider).with_mass(mass).at(position)).unwrap();
        if let Some(last) = last.replace(body).filter(|_| place % 5 != 0 && rng.below(12) == 0) {
            world.add_joint(Joint::ball([last, body], position - Vec3::X * R::HALF)).unwrap();
        }
    }
    let paddle = Body::kinematic(Shape::cuboid(Vec3::new(R::HALF, R::ONE, R::TWO)));
    world.add(paddle.at(Vec3::new(-R::ONE, R::ONE, R::TWO)).with_velocity(Vec3::X)).unwrap();
    world.add(Body::stationary(Collider::new(Shape::sphere(lit!(3))).as_sensor())).unwrap();
    for _ in 0..30 {
        let position = rng.in_cube(lit!(R, 30)).with(1, lit!(7));
        let aim =
            if rng.below(3) == 0 { Vec3::splat(R::TWO) - position } else { rng.in_cube(lit!(20)) };
        let bullet = Body::dynamic(Shape::sphere(lit!(0.1))).with_velocity(aim * lit!(4));
        world.add(bullet.at(position)).unwrap();
    }
    world
}

/// Islands of soft bodies that lie on each other, on a crate and under a ball, and hang from a pendulum.
fn laundry<R: Scalar>(seed: u64) -> World<R, Heap> {
    let (mut world, mut rng) = (floored::<R>(), Rng::new(seed));
    let sides = [Vec3::X, Vec3::Z].map(|side: Vec3<R>| side * lit!(0.6));
    let sheet = SoftShape::sheet(-(sides[0] + sides[1]) * R::HALF, sides, [3, 3]).unwrap();
    let block = SoftShape::block(Vec3::splat(lit!(0.1)), [1; 3]).unwrap();
    let rope = SoftShape::rope(Vec3::ZERO, Vec3::X, 6).unwrap();
    // Layer by layer, so that the members of an island are not neighbours in any list.
    for layer in 0..5 {
        for island in 0..3 {
            let at = |height: R| Vec3::new(R::from_int(4 * island), height, R::ZERO);
            let soft = SoftBody::new(R::HALF).with_damping(lit!(4));
            let askew = rng.in_cube(lit!(R, 0.005));
            let added = match layer {
                0 => world
                    .add(Body::dynamic(Shape::cuboid(Vec3::splat(lit!(0.2)))).at(at(lit!(0.2)))),
                1 => world.add_soft(
                    &sheet,
                    soft.with_stretch_stiffness(lit!(200)).at(at(lit!(0.42)) + askew),
                ),
                2 => world.add_soft(
                    &block,
                    soft.with_youngs_modulus(lit!(10_000)).at(at(lit!(0.55)) + askew),
                ),
                3 => world.add(Body::dynamic(Shape::sphere(lit!(0.05))).at(at(lit!(0.8)) + askew)),
                _ => {
                    let bob = world
                        .add(Body::dynamic(Shape::sphere(lit!(0.05))).at(at(lit!(4))))
                        .unwrap();
                    let post = world
                        .add(Body::stationary(Shape::sphere(lit!(0.05))).at(at(lit!(5))))
                        .unwrap();
                    world.add_joint(Joint::ball([post, bob], at(lit!(5)))).unwrap();
                    let hung = world
                        .add_soft(&rope, soft.with_stretch_stiffness(lit!(200)).at(at(lit!(4))));
                    hung.inspect(|&rope| world.pin(rope, 0, Some(bob)).unwrap())
                }
            };
            added.unwrap();
        }
    }
    world
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3))]

    #[test]
    fn a_large_island_and_fast_bodies_go_as_on_one_thread(seed: u64, threads in 2..9_usize) {
        let pool = eager_pool(threads);
        compare(&mut yard::<Fixed>(seed), &pool, 30).unwrap();
        compare(&mut yard::<f32>(seed), &pool, 20).unwrap();
        compare(&mut yard::<f64>(seed), &pool, 10).unwrap();
    }

    #[test]
    fn islands_of_soft_bodies_go_as_on_one_thread(seed: u64, threads in 2..9_usize) {
        let pool = eager_pool(threads);
        compare(&mut laundry::<Fixed>(seed), &pool, 30).unwrap();
        compare(&mut laundry::<f32>(seed), &pool, 30).unwrap();
    }

    #[test]
    fn a_step_that_does_not_fit_is_refused_as_on_one_thread(seed: u64, threads in 2..9_usize, limit in 20..100_usize) {
        let pool = eager_pool(threads);
        for resource in [Resource::Pairs, Resource::Contacts] {
            let (mut world, mut ceiling) = (yard::<Fixed>(seed), Capacity::UNLIMITED);
            *if resource == Resource::Pairs { &mut ceiling.pairs } else { &mut ceiling.contacts } = limit;
            world.set_ceiling(ceiling);
            let (hash, refusal) = (world.hash(), compare(&mut world, &pool, 1));
            prop_assert!(refusal.is_err_and(|refusal| refusal.to_string().contains(&resource.to_string())));
            prop_assert_eq!(world.hash(), hash);
            world.set_ceiling(Capacity::UNLIMITED);
            compare(&mut world, &pool, 2).unwrap();
        }
    }
}

/// They have more pairs than a job of the broad phase may keep.
#[test]
fn bodies_in_one_spot_go_as_on_one_thread() {
    let (mut world, mut rng) = (World::<Fixed, Heap>::new(), Rng::new(1));
    for _ in 0..60 {
        world.add(Body::dynamic(Shape::sphere(lit!(1))).at(rng.in_cube(lit!(0.3)))).unwrap();
    }
    compare(&mut world, &eager_pool(3), 2).unwrap();
}

/// Each has more contacts than a job of the planner may keep.
#[test]
fn slabs_on_rough_ground_go_and_are_refused_as_on_one_thread() {
    let (mut world, mut rng) = (World::<Fixed, Heap>::new(), Rng::new(1));
    let heights = Vec::from_iter((0..400).map(|_| rng.in_cube(lit!(Fixed, 0.05)).x));
    world.add(Body::stationary(Geometry::height_field(heights, 20, Vec2::ONE).unwrap())).unwrap();
    for side in [-1, 1] {
        let slab = Body::dynamic(Shape::cuboid(Vec3::new(lit!(2), lit!(0.5), lit!(2))));
        world.add(slab.at(Vec3::new(Fixed::from_int(3 * side), lit!(0.45), Fixed::ZERO))).unwrap();
    }
    let (mut cramped, mut ceiling, pool) = (world.clone(), Capacity::UNLIMITED, eager_pool(2));
    compare(&mut world, &pool, 1).unwrap();
    assert!(world.contacts().count() > 20);
    ceiling.contacts = 12;
    cramped.set_ceiling(ceiling);
    assert!(compare(&mut cramped, &pool, 1).is_err());
}

#[test]
fn every_example_scene_goes_as_on_one_thread() {
    let (folder, pool) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes"), eager_pool(3));
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scenes = paths.filter(|path| path.is_file()).map(|path| Scene::load(&path).unwrap());
    let compared =
        scenes.map(|scene| compare(&mut scene.build::<Fixed>().unwrap().world, &pool, 30).unwrap());
    assert!(compared.count() > 10);
}

/// A job system that has no thread to spare, and makes its calls from the last to the first.
struct Busy {
    calls: AtomicUsize,
    shortest_job: Duration,
}

impl Pool for Busy {
    fn threads(&self) -> usize {
        4
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.calls.fetch_add(1, Relaxed);
        (0..count).rev().for_each(job);
    }

    fn shortest_job(&self) -> Duration {
        self.shortest_job
    }
}

#[test]
fn a_pool_of_ones_own_is_called_only_for_work_that_is_worth_it() {
    let calls = [Duration::ZERO, Duration::from_secs(1)].map(|shortest_job| {
        let pool = Busy { calls: AtomicUsize::new(0), shortest_job };
        compare(&mut yard::<Fixed>(1), &pool, 5).unwrap();
        pool.calls.into_inner()
    });
    assert!(calls[0] > 0 && calls[1] == 0, "{calls:?}");
}
