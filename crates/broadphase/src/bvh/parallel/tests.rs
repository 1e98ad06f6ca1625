//! The parallel build against the serial one, bit for bit.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::time::Duration;
use std::{thread, vec, vec::Vec};

use instep_math::{Aabb, Fixed, Real, Rng, Vec3};
use instep_threads::Pool;

use crate::{BuildError, Builder, Bvh, Node};

/// Shares out even the least work, and counts how often it is asked to.
struct Eager {
    threads: usize,
    runs: AtomicUsize,
}

impl Eager {
    fn new(threads: usize) -> Self {
        Self { threads, runs: AtomicUsize::new(0) }
    }
}

impl Pool for Eager {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.runs.fetch_add(1, Relaxed);
        thread::scope(|scope| {
            for number in (0..count).rev() {
                scope.spawn(move || job(number));
            }
        });
    }

    fn shortest_job(&self) -> Duration {
        Duration::ZERO
    }
}

/// The centre of a box, from its id.
type Layout = fn(&mut Rng, usize) -> Vec3<f64>;

const LAYOUTS: [(&str, Layout); 7] = [
    ("scattered", |rng, _| rng.in_cube(50.0)),
    ("on a grid, with equal codes", |rng, _| rng.in_cube(4.0).map(f64::round)),
    ("all in one place", |_, _| Vec3::ONE),
    ("in a row", |_, id| Vec3::new(-(id as f64), 0.0, 0.0)),
    ("with one far away", |rng, id| rng.in_cube(if id == 1 { 2e9 } else { 5.0 })),
    ("as deep as a tree may be", |rng, id| rng.in_cube(0.5f64.powi(id as i32 % 60 - 30))),
    ("on zeros of either sign", |rng, _| rng.in_cube(0.6).map(f64::round)),
];

/// Unlike `==`, this tells -0 from 0.
fn bits<R: Real>(node: &Node<R>) -> ([[u64; 3]; 2], u32, u32) {
    let (Aabb { min, max }, index, count) = node.to_raw();
    ([min, max].map(|corner| corner.to_array().map(R::to_bits64)), index, count)
}

fn check<R: Real>(name: &str, layout: Layout, count: usize) {
    let mut rng = Rng::new(count as u64);
    let mut block = |id| {
        let centre = layout(&mut rng, id).map(R::saturating_from_f64);
        let size = if id % 4 == 0 { rng.in_cube(R::ONE).abs() } else { Vec3::ZERO };
        Aabb::new(centre, centre + size)
    };
    let boxes: Vec<_> = (0..count).map(&mut block).collect();
    for builder in [Builder::Lbvh, Builder::Hlbvh, Builder::Sah] {
        let room = || vec![Node::EMPTY; builder.nodes_needed(count)];
        let mut nodes = room();
        let serial = Bvh::build(builder, boxes.iter().copied(), &mut nodes).unwrap();
        for threads in [1, 2, 3, 8] {
            let (pool, mut nodes) = (Eager::new(threads), room());
            let tree = Bvh::build_on(&pool, builder, boxes.iter().copied(), &mut nodes).unwrap();
            let case = std::format!("{count} boxes {name}, {builder:?}, {} on {threads}", R::NAME);
            assert!(tree.nodes().iter().map(bits).eq(serial.nodes().iter().map(bits)), "{case}");
            let is_shared = threads > 1 && count > 1 && builder != Builder::Sah;
            assert_eq!(pool.runs.into_inner() > 0, is_shared, "{case}");
        }
    }
}

#[test]
fn any_number_of_threads_builds_the_serial_tree() {
    for (name, layout) in LAYOUTS {
        for count in [0, 1, 2, 3, 4, 37, 512, 513, 1026, 6000] {
            check::<Fixed>(name, layout, count);
            check::<f32>(name, layout, count);
        }
    }
}

#[test]
fn a_parallel_build_refuses_what_a_serial_one_does() {
    let (pool, good) = (Eager::new(2), Aabb::new(Vec3::ZERO, Vec3::<f32>::ONE));
    let mut nodes = [Node::EMPTY; 4];
    let short = Bvh::build_on(&pool, Builder::Lbvh, [good; 3], &mut nodes);
    assert_eq!(short, Err(BuildError::NoRoom { needed: 6, lent: 4 }));
    let inside_out = Bvh::build_on(&pool, Builder::Lbvh, [good, Aabb::EMPTY], &mut nodes);
    assert_eq!(inside_out, Err(BuildError::InvalidBox(1)));
}
