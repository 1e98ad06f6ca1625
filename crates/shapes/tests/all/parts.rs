//! Finding parts, and how triangles meet.

use instep_broadphase::Cast;
use instep_math::{Aabb, Pose, Real, Rng, Vec2, Vec3};
use instep_shapes::{Compound, Fold, Geometry, Shape, ShapeKind, ShapeKinds};
use proptest::prelude::*;

use crate::common::{box_corners, box_triangles, composites, real, seeded, vector};

fn folds<R: Real>(geometry: &Geometry<R>, index: u32) -> [Fold; 3] {
    geometry.shape().part(index).unwrap().border.unwrap().edges
}

fn searches_match_brute_force<R: Real>(shape: Shape<'_, R>, rng: &mut Rng) {
    let region = Aabb::from_centre(rng.in_cube(real(4.0)), rng.in_cube(R::ONE).abs());
    let (velocity, limit) = (rng.direction(), R::TWO);
    let bounds = |index| {
        shape.part(index).map(|part| part.shape.bounds(&part.placed(&Pose::IDENTITY))).unwrap()
    };
    let gap = |other: &Aabb<R>| -> R {
        (other.min - region.max).max(region.min - other.max).max(Vec3::ZERO).length()
    };
    let brute = |test: &dyn Fn(&Aabb<R>) -> bool| {
        (0..shape.part_count()).filter(|index| test(&bounds(*index))).collect::<Vec<_>>()
    };

    let mut found: [Vec<u32>; 3] = Default::default();
    let mut note = |list: usize, index| {
        found[list].push(index);
        R::MAX
    };
    shape.parts_in(&region, &mut |index| _ = note(0, index));
    shape.parts_along(&region, velocity, limit, &mut |index| note(1, index));
    shape.parts_near(&region, limit, &mut |index| note(2, index));
    found.iter_mut().for_each(|list| list.sort_unstable());
    assert_eq!(found[0], brute(&|other| other.overlaps(&region)));
    assert_eq!(found[1], brute(&|other| Cast::aabb(&region, velocity, limit).meets(other)));
    assert_eq!(found[2], brute(&|other| gap(other) <= limit));

    let mut nearest = R::MAX;
    shape.parts_near(&region, nearest, &mut |index| {
        nearest = nearest.min(gap(&bounds(index)));
        nearest
    });
    assert!(brute(&|other| gap(other) < nearest).is_empty());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_search_finds_the_parts_brute_force_finds(seed: u64) {
        fn check<R: Real>(seed: u64) {
            let rng = &mut Rng::new(seed);
            for geometry in composites::<R>(rng) {
                searches_match_brute_force(geometry.shape(), rng);
                if let Shape::Compound(compound) = geometry.shape() {
                    let children: Vec<_> = compound.children().collect();
                    let (treeless, pose) = (Shape::from(Compound::new(&children)), Pose::from_rotation(rng.rotation()));
                    searches_match_brute_force(treeless, rng);
                    assert_eq!(treeless.bounds(&pose), geometry.shape().bounds(&pose));
                    assert_eq!(treeless.fingerprint(), geometry.fingerprint());
                }
            }
        }
        in_each_scalar!(check(seed));
    }

    #[test]
    fn a_height_field_has_the_borders_of_a_mesh_of_its_loose_triangles(seed: u64) {
        fn check<R: Real>(seed: u64) {
            let rng = &mut Rng::new(seed);
            let heights = (0..20).map(|_| R::from_int(rng.below(2) as i32)).collect();
            let geometry = Geometry::height_field(heights, 5, Vec2::new(R::ONE, R::TWO)).unwrap();
            let Shape::HeightField(field) = geometry.shape() else { panic!("not a height field") };
            let loose = (0..24).flat_map(|index| field.triangle(index).unwrap().points).collect();
            let triangles: Vec<_> = (0..24).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
            let mesh = Geometry::mesh(loose, &triangles).unwrap();
            assert!((0..26).all(|index| geometry.shape().part(index) == mesh.shape().part(index)));
            assert!((0..24).all(|index| field.triangle(index).unwrap().normal().unwrap().y > R::ZERO));
        }
        in_each_scalar!(check(seed));
    }
}

#[test]
fn a_box_has_ridges_outside_and_valleys_inside() {
    let inward: Vec<_> = box_triangles().into_iter().map(|[a, b, c]| [c, b, a]).collect();
    let [solid, room] = [box_triangles(), inward]
        .map(|triangles| Geometry::<f32>::mesh(box_corners([1.0; 3]), &triangles).unwrap());
    assert_eq!(folds(&solid, 0), [Fold::Convex, Fold::Convex, Fold::Flat]);
    assert_eq!(folds(&room, 0), [Fold::Concave, Fold::Concave, Fold::Flat]);
}

#[test]
fn a_floor_stays_flat_under_a_wall_and_across_careless_triangles() {
    let points =
        [[0., 0., 0.], [0., 0., 1.], [1., 0., 0.], [-1., 0., 0.], [0., 1., 0.], [-0., 0., 1.]];
    // A floor triangle, a wall on its edge, a sliver, and more floor that is wound the other way.
    let triangles = [[0, 1, 2], [0, 1, 4], [0, 1, 5], [0, 5, 3]];
    let mesh = Geometry::<f32>::mesh(points.map(vector).into(), &triangles).unwrap();
    assert_eq!(folds(&mesh, 0), [Fold::Flat, Fold::Open, Fold::Open]);
    assert_eq!(mesh.shape().part(0).unwrap().border.unwrap().wings[0], Vec3::NEG_X);
    assert_eq!(mesh.shape().part(2), None);
}

#[test]
fn a_two_sided_sheet_keeps_its_rim() {
    let sheet = Geometry::<f32>::mesh(Vec3::AXES.into(), &[[0, 1, 2], [2, 1, 0]]).unwrap();
    assert_eq!(folds(&sheet, 0), [Fold::Open; 3]);
}

#[test]
fn a_kind_outside_the_set_has_no_parts() {
    let (ball, boxes) = (Shape::sphere(1.0_f32), ShapeKinds::of(&[ShapeKind::Cuboid]));
    assert_eq!(ball.part(0).map(|part| part.shape), Some(ball));
    assert_eq!((ball.among(boxes).part_count(), ball.among(boxes).part(0)), (0, None));
}
