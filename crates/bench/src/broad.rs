//! The broad phase: its builders and rays beside Parry's, and its structures beside each other.

use std::hint::black_box;
use std::time::{Duration, Instant};

use instep::broadphase::{
    BroadPhase, Builder, Bvh, Cast, DynamicTree, HashEntry, Node, SpatialHash, TreeNode,
};
use instep::store::Heap;
use instep_math::{Aabb, Fixed, Ray, Real, Rng, Vec3};
use instep_threads::Rayon;
use parry3d::partitioning::{Bvh as PeerBvh, BvhBuildStrategy};
use parry3d::query::RayCast;
use parry3d::{bounding_volume::Aabb as PeerAabb, math::Vector, query::Ray as PeerRay};

use crate::frame::{Bench, print_row};

const BOXES: usize = 100_000;
const QUERIES: usize = 10_000;
const BUILDERS: [Builder; 3] = [Builder::Sah, Builder::Hlbvh, Builder::Lbvh];

type Tree<R> = DynamicTree<R, Heap<TreeNode<R>>>;

/// Boxes of 0.2 to 1 m, scattered through a cube of 100 m, and rays that start among them.
struct Field<R> {
    boxes: Vec<Aabb<R>>,
    rays: Vec<Ray<R>>,
}

impl<R: Real> Field<R> {
    fn new() -> Self {
        let (mut rng, real) = (Rng::new(1), |vector: Vec3<f64>| vector.map(R::saturating_from_f64));
        let mut block = || {
            Aabb::from_centre(real(rng.in_cube(50.0)), real(rng.in_cube(0.2) + Vec3::splat(0.3)))
        };
        let boxes = (0..BOXES).map(|_| block()).collect();
        let rays = (0..QUERIES).map(|_| Ray::new(real(rng.in_cube(50.0)), real(rng.direction())));
        Self { boxes, rays: rays.collect() }
    }

    fn room(&self) -> Vec<Node<R>> {
        vec![Node::EMPTY; Builder::Hlbvh.nodes_needed(BOXES)]
    }

    fn flat<'a>(&self, builder: Builder, room: &'a mut [Node<R>]) -> Bvh<'a, R> {
        Bvh::build(builder, self.boxes.iter().copied(), room).expect("the boxes are valid")
    }

    fn dynamic(&self) -> Tree<R> {
        let mut tree = Tree::new();
        for (id, bounds) in (0..).zip(&self.boxes) {
            tree.insert(*bounds, id).expect("the tree has no ceiling");
        }
        tree
    }

    fn hash<'a>(&self, room: &'a mut [HashEntry<R>]) -> SpatialHash<'a, R> {
        SpatialHash::build(R::TWO, self.boxes.iter().copied(), room).expect("the boxes are valid")
    }

    /// The sum of the times of the closest hits.
    fn cast_rays(&self, structure: &impl BroadPhase<R>) -> f64 {
        let closest = |ray: &Ray<R>| {
            let (cast, mut first) = (Cast::ray(ray, R::MAX), None::<R>);
            structure.cast(&cast, &mut |id| {
                let time = cast.time_to(&self.boxes[id as usize]).unwrap_or(R::MAX);
                *first.insert(first.map_or(time, |first| first.min(time)))
            });
            first
        };
        self.rays.iter().filter_map(closest).map(R::to_f64).sum()
    }

    fn overlaps(&self, structure: &impl BroadPhase<R>) -> usize {
        let found =
            |ray: &Ray<R>| structure.overlapping(&Aabb::from_centre(ray.origin, Vec3::ONE)).count();
        self.rays.iter().map(found).sum()
    }
}

fn pairs<R: Real>(structure: &impl BroadPhase<R>) -> usize {
    let mut count = 0;
    structure.pairs(&mut |_, _| count += 1);
    count
}

fn keep<T>(result: T) {
    black_box(result);
}

fn peer(vector: Vec3<f32>) -> Vector {
    Vector::from_array(vector.to_array())
}

fn beside_parry(bench: &Bench, single: &Field<f32>, fixed: &Field<Fixed>) {
    let boxes: Vec<_> =
        single.boxes.iter().map(|each| PeerAabb::new(peer(each.min), peer(each.max))).collect();
    let build = || PeerBvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let (mut single_room, mut fixed_room) = (single.room(), fixed.room());
    for (name, builder) in [("broad/build-sah", Builder::Sah), ("broad/build-lbvh", Builder::Lbvh)]
    {
        bench.compare(
            name,
            1,
            &mut [
                ("parry f32 SAH", &mut || keep(build())),
                ("instep f32", &mut || keep(single.flat(builder, &mut single_room))),
                ("instep fixed", &mut || keep(fixed.flat(builder, &mut fixed_room))),
            ],
        );
    }

    let tree = build();
    let closest = |ray: &Ray<f32>| {
        let ray = PeerRay::new(peer(ray.origin), peer(ray.direction));
        tree.cast_ray(&ray, f32::MAX, |id, best| {
            boxes[id as usize].cast_local_ray(&ray, best, true)
        })
    };
    let cast_rays =
        || single.rays.iter().filter_map(closest).map(|hit| f64::from(hit.1)).sum::<f64>();
    let single_tree = single.flat(Builder::Sah, &mut single_room);
    let fixed_tree = fixed.flat(Builder::Sah, &mut fixed_room);
    for sum in [single.cast_rays(&single_tree), fixed.cast_rays(&fixed_tree)] {
        assert!((sum / cast_rays() - 1.0).abs() < 1e-3, "the trees found different hits");
    }
    bench.compare(
        "broad/rays",
        QUERIES,
        &mut [
            ("parry f32", &mut || keep(cast_rays())),
            ("instep f32", &mut || keep(single.cast_rays(&single_tree))),
            ("instep fixed", &mut || keep(fixed.cast_rays(&fixed_tree))),
        ],
    );
}

fn beside_each_other<R: Real>(bench: &Bench, field: &Field<R>) {
    let name = |work: &str| format!("broad/{}/{work}", R::NAME);
    let mut rooms = BUILDERS.map(|_| field.room());
    let mut entries = vec![HashEntry::EMPTY; BOXES];
    let [first, second, third] = &mut rooms;
    bench.compare(
        &name("build"),
        1,
        &mut [
            ("SAH", &mut || keep(field.flat(BUILDERS[0], first))),
            ("HLBVH", &mut || keep(field.flat(BUILDERS[1], second))),
            ("LBVH", &mut || keep(field.flat(BUILDERS[2], third))),
            ("dynamic tree", &mut || keep(field.dynamic())),
            ("spatial hash", &mut || keep(field.hash(&mut entries))),
        ],
    );

    let [sah, hlbvh, lbvh] =
        [(0, first), (1, second), (2, third)].map(|(i, room)| field.flat(BUILDERS[i], room));
    let (dynamic, hash) = (field.dynamic(), field.hash(&mut entries));
    macro_rules! compare_all {
        ($work:literal, $items:expr, $structure:ident => $query:expr) => {
            compare_all!($work, $items, $structure => $query; sah "SAH" hlbvh "HLBVH" lbvh "LBVH" dynamic "dynamic tree" hash "spatial hash")
        };
        ($work:literal, $items:expr, $structure:ident => $query:expr; $($each:ident $label:literal)*) => {
            bench.compare(&name($work), $items, &mut [$(($label, &mut || {
                let $structure = &$each;
                keep($query)
            })),*])
        };
    }
    compare_all!("rays", QUERIES, structure => field.cast_rays(structure));
    compare_all!("boxes", QUERIES, structure => field.overlaps(structure));
    compare_all!("pairs", 1, structure => pairs(structure));
}

/// Every box moves by 25 cm, there and back.
fn moves<R: Real>(bench: &Bench, field: &Field<R>) {
    let moved = |id: u32, steps: i32| {
        let way = field.rays[id as usize % QUERIES].direction;
        field.boxes[id as usize].translated(way * R::from_int(steps).scale_pow2(-2))
    };
    let mut room = field.room();
    let len = field.flat(Builder::Sah, &mut room).nodes().len();
    let mut tree = Tree::new();
    let proxies: Vec<_> = (0..BOXES as u32).flat_map(|id| tree.insert(moved(id, 0), id)).collect();
    let mut refit = |steps| keep(Bvh::refit(&mut room[..len], |id| moved(id, steps)));
    let mut update =
        |steps| (0..).zip(&proxies).for_each(|(id, &proxy)| tree.update(proxy, moved(id, steps)));
    bench.compare(
        &format!("broad/{}/move", R::NAME),
        2 * BOXES,
        &mut [
            ("refit", &mut || [1, 0].into_iter().for_each(&mut refit)),
            ("dynamic tree", &mut || [1, 0].into_iter().for_each(&mut update)),
        ],
    );
}

/// The best of many builds by the wall clock, since one thread's time would leave out the other's.
fn on_threads<R: Real>(bench: &Bench, field: &Field<R>) {
    let name = format!("broad/{}/threads", R::NAME);
    if !bench.wants(&name) {
        return;
    }
    let pools = [1, 2].map(|threads| Rayon::new(threads).expect("the threads start"));
    let mut room = field.room();
    for (label, builder) in [("LBVH", Builder::Lbvh), ("HLBVH", Builder::Hlbvh)] {
        let mut best = [Duration::MAX; 2];
        for _ in 0..100 {
            for (best, pool) in best.iter_mut().zip(&pools) {
                let start = Instant::now();
                let tree = Bvh::build_on(pool, builder, field.boxes.iter().copied(), &mut room);
                keep(tree.expect("the boxes are valid"));
                *best = start.elapsed().min(*best);
            }
        }
        for (threads, taken) in ["1 thread", "2 threads"].into_iter().zip(best) {
            let (row, ratio) = (format!("{label}, {threads}"), taken.div_duration_f64(best[0]));
            print_row(&name, &row, taken.as_secs_f64(), Some(ratio), "wall clock");
        }
    }
}

pub fn run(bench: &Bench) {
    let (single, fixed) = (Field::<f32>::new(), Field::<Fixed>::new());
    beside_parry(bench, &single, &fixed);
    beside_each_other(bench, &single);
    moves(bench, &single);
    on_threads(bench, &single);
    beside_each_other(bench, &fixed);
    moves(bench, &fixed);
    on_threads(bench, &fixed);
}
