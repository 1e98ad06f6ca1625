//! Every structure against brute force, in every scalar.

extern crate std;

use std::{vec, vec::Vec};

use instep_math::{Aabb, Fixed, Ray, Real, Rng, Vec3};
use instep_store::Inline;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

const BUILDERS: [Builder; 3] = [Builder::Sah, Builder::Lbvh, Builder::Hlbvh];

/// A centre and half extents.
pub(crate) type Spec = ([f64; 3], [f64; 3]);

pub(crate) fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn vector<R: Real>([x, y, z]: [f64; 3]) -> Vec3<R> {
    Vec3::new(R::saturating_from_f64(x), R::saturating_from_f64(y), R::saturating_from_f64(z))
}

pub(crate) fn aabb<R: Real>(&(centre, half): &Spec) -> Aabb<R> {
    let corner = |sign: f64| vector([0, 1, 2].map(|i| centre[i] + sign * half[i]));
    Aabb::new(corner(-1.0), corner(1.0))
}

/// Whole and half numbers are common, so that boxes often just touch.
fn number(limit: f64) -> impl Strategy<Value = f64> {
    prop_oneof![-limit..limit, (-limit..limit).prop_map(|x| (2.0 * x).round() / 2.0), Just(0.0)]
}

fn triple(limit: f64) -> impl Strategy<Value = [f64; 3]> {
    [number(limit), number(limit), number(limit)]
}

pub(crate) fn spec() -> impl Strategy<Value = Spec> {
    let half = |limit| triple(limit).prop_map(|half| half.map(f64::abs));
    prop_oneof![
        30 => (triple(8.0), half(1.0)),
        1 => (triple(8.0), half(300.0)),
        1 => (triple(1e6), half(1.0)),
        1 => Just(([0.0, -1e9, 0.0], [2e9, 1e9, 2e9])),
    ]
}

fn scene() -> impl Strategy<Value = Vec<Spec>> {
    let many = || proptest::collection::vec(spec(), 0..200);
    let on_a_line = |(centre, _): Spec| ([centre[0], 1.0, 2.0], [0.25, 0.0, 0.0]);
    prop_oneof![
        4 => many(),
        1 => (spec(), 0..100usize).prop_map(|(one, count)| vec![one; count]),
        1 => many().prop_map(move |all| all.into_iter().map(on_a_line).collect()),
        1 => Just((-30..30).map(|n| ([2f64.powi(n), 0.0, 0.0], [2f64.powi(n - 2); 3])).collect()),
    ]
}

fn probes() -> impl Strategy<Value = Vec<(Spec, [f64; 3])>> {
    let velocity = (triple(2.0), prop_oneof![4 => Just(1.0), 1 => Just(1e-9), 1 => Just(1e6)])
        .prop_map(|(velocity, scale)| velocity.map(|x| x * scale));
    proptest::collection::vec((spec(), velocity), 12)
}

pub(crate) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn ids_where<R>(boxes: &[Aabb<R>], test: impl Fn(&Aabb<R>) -> bool) -> Vec<u32> {
    (0..).zip(boxes).filter(|(_, bounds)| test(bounds)).map(|(id, _)| id).collect()
}

/// When a moving box first overlaps another, worked out in `f64` by division.
fn entry_time<R: Real>(moving: &Aabb<R>, velocity: Vec3<R>, other: &Aabb<R>) -> Option<f64> {
    let (mut enter, mut leave) = (0.0, f64::MAX);
    for axis in 0..3 {
        let of = |vector: Vec3<R>| vector.to_array()[axis].to_f64();
        let (low, high) = (of(other.min) - of(moving.max), of(other.max) - of(moving.min));
        if of(velocity) != 0.0 {
            let (a, b) = (low / of(velocity), high / of(velocity));
            (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn check_cast<R: Real>(
    phase: &impl BroadPhase<R>,
    boxes: &[Aabb<R>],
    from: Aabb<R>,
    velocity: Vec3<R>,
) {
    for max_time in [R::from_int(10), R::MAX] {
        let cast = Cast::aabb(&from, velocity, max_time);
        let mut found = Vec::new();
        phase.cast(&cast, &mut |id| {
            found.push(id);
            R::MAX
        });
        assert_eq!(sorted(found), ids_where(boxes, |other| cast.meets(other)));

        let time = |other: &Aabb<R>| {
            entry_time(&from, velocity, other).filter(|&time| time < max_time.to_f64())
        };
        let mut first = f64::INFINITY;
        phase.cast(&cast, &mut |id| {
            first = first.min(time(&boxes[id as usize]).unwrap_or(first));
            R::saturating_from_f64((first * 1.000_001 + 1e-9).min(R::MAX.to_f64()))
        });
        assert_eq!(first, boxes.iter().filter_map(time).fold(f64::INFINITY, f64::min));
    }
}

fn check<R: Real>(phase: &impl BroadPhase<R>, boxes: &[Aabb<R>], probes: &[(Spec, [f64; 3])]) {
    let mut found = Vec::new();
    phase.pairs(&mut |a, b| found.push((a, b)));
    let partners = |a: u32| ids_where(boxes, |other| other.overlaps(&boxes[a as usize]));
    let expected =
        (0..boxes.len() as u32).flat_map(|a| partners(a).into_iter().map(move |b| (a, b)));
    assert_eq!(sorted(found), sorted(expected.filter(|(a, b)| a < b)));

    for (spec, velocity) in probes {
        let region = aabb(spec);
        assert_eq!(
            sorted(phase.overlapping(&region)),
            ids_where(boxes, |other| other.overlaps(&region))
        );
        if spec.1[0] < 1e6 {
            check_cast(phase, boxes, region, vector(*velocity));
        }
        check_cast(phase, boxes, aabb(&(spec.0, [0.0; 3])), vector(*velocity));
    }
}

fn check_nearest<R: Real>(
    boxes: &[Aabb<R>],
    from: &Aabb<R>,
    search: impl Fn(&mut dyn FnMut(u32) -> R),
) {
    let distance = |other: &Aabb<R>| {
        let gap = |axis: usize| {
            let of = |vector: Vec3<R>| vector.to_array()[axis].to_f64();
            (of(other.min) - of(from.max)).max(of(from.min) - of(other.max)).max(0.0)
        };
        gap(0).hypot(gap(1)).hypot(gap(2))
    };
    let mut least = f64::INFINITY;
    search(&mut |id| {
        least = least.min(distance(&boxes[id as usize]));
        R::saturating_from_f64(least)
    });
    assert_eq!(least, boxes.iter().map(distance).fold(f64::INFINITY, f64::min));
}

fn check_all<R: Real>(specs: &[Spec], probes: &[(Spec, [f64; 3])], cell_size: f64) {
    let boxes: Vec<Aabb<R>> = specs.iter().map(aabb).collect();
    let reversed: Vec<_> = boxes.iter().rev().copied().collect();
    let from = aabb(&probes[0].0);
    for builder in BUILDERS {
        let mut nodes = vec![Node::EMPTY; builder.nodes_needed(boxes.len())];
        let tree = Bvh::build(builder, boxes.iter().copied(), &mut nodes).unwrap();
        check(&tree, &boxes, probes);
        check_nearest(&boxes, &from, |visit| tree.nearest(&from, R::MAX, visit));
        let len = tree.nodes().len();
        let tree = Bvh::refit(&mut nodes[..len], |id| reversed[id as usize]).unwrap();
        check(&tree, &reversed, &probes[..2]);
    }

    let mut tree = DynamicTree::<R, Inline<_, 200>>::new();
    for (id, bounds) in (0..).zip(&boxes) {
        tree.insert(*bounds, id).unwrap();
    }
    check(&tree, &boxes, probes);
    check_nearest(&boxes, &from, |visit| tree.nearest(&from, R::MAX, visit));

    let mut entries = vec![HashEntry::EMPTY; boxes.len()];
    let hash =
        SpatialHash::build(R::saturating_from_f64(cell_size), boxes.iter().copied(), &mut entries);
    check(&hash.unwrap(), &boxes, probes);
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn every_structure_finds_what_brute_force_finds(specs in scene(), probes in probes(), cell in 0.5..3.0) {
        check_all::<Fixed>(&specs, &probes, cell);
        check_all::<f32>(&specs, &probes, cell);
        check_all::<f64>(&specs, &probes, cell);
    }
}

#[test]
fn a_gap_out_of_range_saturates_toward_its_sign() {
    let ends = [i64::MIN, i64::MIN + 1, -(1 << 62), -1, 0, 1, 1 << 62, i64::MAX - 1, i64::MAX];
    for (low, high) in ends.into_iter().flat_map(|low| ends.map(|high| (low, high))) {
        let exact = (i128::from(high) - i128::from(low)).clamp(i64::MIN.into(), i64::MAX.into());
        let gap = node::gap(Fixed::from_bits(low), Fixed::from_bits(high));
        assert_eq!(i128::from(gap.to_bits()), exact, "from {low} to {high}");
    }
}

/// Boxes and casts of every magnitude, many further apart than the scalar can say.
fn check_casts_across_the_range<R: Real>(seed: u64) {
    let mut rng = Rng::new(seed);
    let mut number = || {
        let size = match rng.below(8) {
            0 => R::ZERO,
            1 => R::MAX,
            2..5 => R::MAX * rng.range(R::ZERO, R::ONE),
            _ => R::MAX.scale_pow2(-(rng.below(2 * R::MAX.exponent() as u32 + 4) as i32)),
        };
        if rng.below(2) == 0 { size } else { -size }
    };
    let mut point = || Vec3::new(number(), number(), number());
    let boxes: Vec<_> = (0..100).map(|_| Aabb::from_points([point(), point()])).collect();
    let casts: Vec<_> = (0..50).map(|_| Cast::ray(&Ray::new(point(), point()), R::MAX)).collect();

    type Visit<'a, R> = &'a mut dyn FnMut(u32) -> R;
    let check = |search: &dyn Fn(&Cast<R>, Visit<'_, R>)| {
        let mut hits = 0;
        for cast in &casts {
            let mut found = Vec::new();
            search(cast, &mut |id| {
                found.push(id);
                R::MAX
            });
            hits += found.len();
            assert_eq!(sorted(found), ids_where(&boxes, |other| cast.meets(other)), "seed {seed}");
        }
        assert!(hits > 0, "seed {seed}");
    };
    for builder in BUILDERS {
        let mut nodes = vec![Node::EMPTY; builder.nodes_needed(boxes.len())];
        let tree = Bvh::build(builder, boxes.iter().copied(), &mut nodes).unwrap();
        check(&|cast, visit| tree.cast(cast, visit));
    }
    let mut tree = DynamicTree::<R, Inline<_, 100>>::new();
    for (id, bounds) in (0..).zip(&boxes) {
        tree.insert(*bounds, id).unwrap();
    }
    check(&|cast, visit| tree.cast(cast, visit));
}

#[test]
fn trees_find_what_brute_force_finds_across_the_whole_range() {
    for seed in 0..20 {
        check_casts_across_the_range::<Fixed>(seed);
        check_casts_across_the_range::<f32>(seed);
        check_casts_across_the_range::<f64>(seed);
    }
}

#[test]
fn a_cast_rejects_boxes_that_it_passes_by_a_millimetre() {
    let unit = aabb::<Fixed>(&([0.0; 3], [1.0; 3]));
    let meets = |origin, direction, max_time| {
        Cast::ray(
            &Ray::new(vector(origin), vector(direction)),
            Fixed::saturating_from_f64(max_time),
        )
        .meets(&unit)
    };
    assert!(meets([-5.0, 1.0, 1.0], [1.0, 0.0, 0.0], 4.0));
    assert!(!meets([-5.0, 1.001, 0.0], [1.0, 0.0, 0.0], 9.0));
    assert!(!meets([-5.0, 0.0, 0.0], [1.0, 0.0, 0.0], 3.999));
    assert!(meets([-500.0, -498.0, 0.0], [100.0, 100.0, 0.0], 9.0));
    assert!(!meets([-500.0, -497.999, 0.0], [100.0, 100.0, 0.0], 9.0));
}

#[test]
fn a_negative_time_stops_a_cast() {
    let boxes = [aabb::<f32>(&([0.0; 3], [1.0; 3])); 50];
    let mut nodes = [Node::EMPTY; 100];
    let tree = Bvh::build(Builder::Sah, boxes, &mut nodes).unwrap();
    let mut visits = 0;
    tree.cast(&Cast::aabb(&boxes[0], Vec3::ZERO, 1.0), &mut |_| {
        visits += 1;
        -1.0
    });
    assert_eq!(visits, 1);
}

#[test]
fn bad_input_is_refused_by_name() {
    let good = aabb::<f32>(&([0.0; 3], [1.0; 3]));
    let (mut nodes, mut entries) = ([Node::EMPTY; 4], [HashEntry::EMPTY; 2]);
    let short = Bvh::build(Builder::Sah, [good; 3], &mut nodes);
    assert_eq!(short, Err(BuildError::NoRoom { needed: 6, lent: 4 }));
    let endless = core::iter::repeat_n(good, MAX_BOXES + 1);
    assert_eq!(
        Bvh::build(Builder::Sah, endless, &mut nodes),
        Err(BuildError::TooMany(MAX_BOXES + 1))
    );
    assert_eq!(SpatialHash::build(0.0, [good], &mut entries).err(), Some(BuildError::CellSize));
    for bad in [Aabb::new(good.max, good.min), Aabb::new(good.min, Vec3::splat(f32::NAN))] {
        assert_eq!(
            Bvh::build(Builder::Lbvh, [good, bad], &mut nodes),
            Err(BuildError::InvalidBox(1))
        );
        assert_eq!(
            SpatialHash::build(1.0, [good, bad], &mut entries).err(),
            Some(BuildError::InvalidBox(1))
        );

        let len = Bvh::build(Builder::Sah, [good; 2], &mut nodes).unwrap().nodes().len();
        let (before, moved) = (nodes, aabb(&([5.0; 3], [1.0; 3])));
        let refitted = Bvh::refit(&mut nodes[..len], |id| [moved, bad][id as usize]);
        assert_eq!(refitted, Err(BuildError::InvalidBox(1)));
        assert_eq!(nodes, before);
    }
}

#[test]
fn a_branch_that_holds_itself_ends_the_walk() {
    let bounds = aabb::<f32>(&([0.0; 3], [1.0; 3]));
    let nodes = [Node::from_raw(bounds, 0, 2); 2];
    assert_eq!(Bvh::from_nodes(&nodes).overlapping(&bounds).count(), 0);
}

#[test]
fn a_cast_skips_branches_whose_children_do_not_exist() {
    let bounds = aabb::<f32>(&([0.0; 3], [1.0; 3]));
    let branch = |children| Node::from_raw(bounds, children, 2);
    let nodes = [branch(u32::MAX), Node::leaf(bounds, u32::MAX, 0), branch(0)];
    let mut found = Vec::new();
    Bvh::from_nodes(&nodes).cast(&Cast::aabb(&bounds, Vec3::ONE, 1.0), &mut |id| {
        found.push(id);
        1.0
    });
    assert_eq!(found, [u32::MAX]);
}
