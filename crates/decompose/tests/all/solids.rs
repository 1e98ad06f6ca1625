//! Top-down cutting.

use instep_decompose::{Decomposition, Options};
use instep_math::{Digest, Fixed, Real};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::judge::{assert_fits, assert_sound, covers, volume};
use crate::meshes::{Point, Soup};

#[test]
fn a_convex_mesh_stays_whole() {
    let result = Soup::cubes(&[[0, 0, 0]]).decompose(|_| {});
    assert_eq!(result.pieces().iter().map(|piece| piece.vertices().len()).collect::<Vec<_>>(), [8]);
    assert_eq!(volume(&result), 1.0);
}

#[test]
fn a_channel_makes_three_pieces_however_it_is_turned() {
    for angle in [0.0, 0.4, 2.0] {
        let mesh = Soup::channel().turned(angle);
        let result = mesh.decompose(|_| {});
        assert_fits(&result, &mesh, 5.0);
        assert_eq!(result.pieces().len(), 3);
    }
}

#[test]
fn a_cup_stays_hollow_and_its_wall_stays_solid() {
    let result = Soup::cup(12).decompose(|_| {});
    assert_fits(&result, &Soup::cup(12), Soup::cup_volume(12));
    assert!(result.pieces().len() <= 13);
    assert!(!covers(&result, Point::new(0.0, 0.3, 0.0), 0.0));
    assert!(
        [Point::new(0.9, 1.0, 0.0), Point::new(0.0, 0.1, 0.0)]
            .iter()
            .all(|&point| covers(&result, point, 1e-3))
    );
}

#[test]
fn a_ring_whose_creases_are_too_slight_to_see_is_still_cut_across() {
    let mesh = Soup::lathe(&[[1.0, 0.0], [1.0, 1.0], [0.6, 1.0], [0.6, 0.0], [1.0, 0.0]], 2000);
    assert_fits(&mesh.decompose(|_| {}), &mesh, f64::PI * (1.0 - 0.36));
}

#[test]
fn a_sealed_cavity_stays_empty() {
    let cells: Vec<_> = (0..27)
        .filter(|&index| index != 13)
        .map(|index| [index / 9, index / 3 % 3, index % 3])
        .collect();
    let result = Soup::cubes(&cells).decompose(|_| {});
    assert_fits(&result, &Soup::cubes(&cells), 26.0);
    assert!(!covers(&result, Point::splat(1.5), 0.0));
}

#[test]
fn a_slot_of_little_volume_is_kept_open_for_its_depth() {
    let slot = |point: Point| Point::new([0.0, 1.0, 1.02, 2.0][point.x as usize], point.y, point.z);
    let result = Soup::channel().map(slot).decompose(|_| {});
    assert!(!covers(&result, Point::new(1.01, 1.5, 0.5), 0.0));
}

#[test]
fn untidy_meshes_give_the_solid_that_they_outline() {
    let damages: [fn(&mut Vec<[Point; 3]>); 4] = [
        |triangles| triangles.iter_mut().for_each(|triangle| triangle.reverse()),
        |triangles| triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse()),
        |triangles| triangles.retain(|triangle| triangle.iter().any(|corner| corner.z > 0.0)),
        |triangles| triangles.extend_from_within(..9),
    ];
    for damage in damages {
        let mut mesh = Soup::channel();
        damage(&mut mesh.0);
        assert_fits(&mesh.decompose(|_| {}), &Soup::channel(), 5.0);
    }
}

#[test]
fn parts_that_overlap_are_counted_once() {
    let cube = Soup::cubes(&[[0, 0, 0]]);
    let mesh = Soup([cube.map(|point| point + Point::splat(0.5)).0, cube.0].concat());
    assert_fits(&mesh.decompose(|_| {}), &mesh, 2.0 - 0.125);
}

#[test]
fn a_fin_without_thickness_is_covered() {
    let mut mesh = Soup::channel();
    mesh.0.push([[3.0, 0.0, 0.5], [4.0, 1.0, 0.5], [3.0, 2.0, 0.5]].map(Point::from_array));
    assert_fits(&mesh.decompose(|_| {}), &mesh, 5.0);
}

#[test]
fn the_limits_outrank_the_tolerance() {
    for max_pieces in [1, 2, 5] {
        let result = Soup::cup(12).decompose(|options| options.max_pieces = max_pieces);
        assert_eq!(result.pieces().len(), max_pieces);
        assert_sound(&result, &Soup::cup(12));
    }
    let result = Soup::cup(12).decompose(|options| options.max_vertices = 6);
    assert_eq!(result.pieces().iter().map(|piece| piece.vertices().len()).max(), Some(6));
}

#[test]
fn a_looser_tolerance_gives_fewer_pieces() {
    let [tight, loose] = [0.001, 0.3]
        .map(|concavity| Soup::cup(12).decompose(|options| options.concavity = concavity));
    assert!(loose.pieces().len() < tight.pieces().len());
    assert!(
        volume(&tight) < 1.002 * Soup::cup_volume(12)
            && volume(&loose) < 1.31 * Soup::cup_volume(12)
    );
}

#[test]
fn size_and_place_make_no_difference_in_fixed_point() {
    for (scale, offset) in [(0.001, 0.0), (700.0, 0.0), (1.0, 1e6)] {
        let mesh = Soup::channel().map(|point| point * scale + Point::splat(offset));
        let result = mesh.decompose_as(&Options::<Fixed>::default()).unwrap();
        assert_eq!(result.pieces().len(), 3);
        assert!((result.volume_ratio().unwrap().to_f64() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_compound_has_the_mass_and_centre_of_the_solid() {
    let result = Soup::cup(12).decompose(|options| options.concavity = 0.1);
    let solid = result.to_geometry().unwrap().shape().solid().unwrap();
    let mass = solid.with_density(1000.0 / result.volume_ratio().unwrap()).unwrap();
    assert!((mass.mass / (1000.0 * Soup::cup_volume(12)) - 1.0).abs() < 1e-3, "{mass:?}");
    let height = (2.0 * 1.0 - 0.64 * 1.8 * 1.1) / (2.0 - 0.64 * 1.8);
    assert!(mass.centre.distance(Point::new(0.0, height, 0.0)) < 0.05, "{mass:?}");
}

#[test]
fn the_bits_depend_on_neither_the_machine_nor_the_order_of_triangles() {
    let digest = |result: Decomposition<Fixed>| {
        let mut digest = Digest::new();
        result
            .pieces()
            .iter()
            .flat_map(|piece| piece.vertices())
            .for_each(|vertex| _ = digest.add(vertex));
        digest.finish()
    };
    let mut mesh = Soup::cup(12);
    let first = digest(mesh.decompose_as(&Options::default()).unwrap());
    mesh.0.reverse();
    mesh.0.iter_mut().for_each(|triangle| triangle.rotate_left(1));
    assert_eq!(digest(mesh.decompose_as(&Options::default()).unwrap()), first);
    assert_eq!(
        first, 6_366_891_764_870_764_823,
        "lockstep peers of different versions would now disagree"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_heap_of_cubes_is_fitted(cells in prop::collection::btree_set([0..3, 0..3, 0..3], 1..12), angle in 0.0..3.0) {
        let cells: Vec<[i32; 3]> = cells.into_iter().collect();
        let mesh = Soup::cubes(&cells).turned(angle);
        assert_fits(&mesh.decompose(|_| {}), &mesh, cells.len() as f64);
    }

    #[test]
    fn any_tangle_of_triangles_is_covered(corners in prop::collection::vec([[-4..4, -4..4, -4..4], [-4..4, -4..4, -4..4], [-4..4, -4..4, -4..4]], 4..20)) {
        let mesh = Soup(corners.iter().map(|triangle| triangle.map(|corner| Point::from_array(corner.map(f64::from)))).collect());
        let result = mesh.decompose(|options| options.max_pieces = 6);
        assert_sound(&result, &mesh);
        prop_assert!(result.pieces().len() <= 6 && result.to_geometry().is_ok());
    }
}
