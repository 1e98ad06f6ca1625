//! Bottom-up clustering.

use instep_decompose::Method;

use crate::judge::{assert_sound, covers, volume};
use crate::meshes::{Point, Soup};

#[test]
fn a_box_becomes_its_six_walls() {
    let mesh = Soup::cubes(&[[0, 0, 0]]).turned(0.7);
    let result = mesh.decompose(|options| options.method = Method::Shell);
    assert_sound(&result, &mesh);
    assert_eq!((result.pieces().len(), result.volume_ratio()), (6, None));
    assert!(volume(&result) < 0.02 && result.to_geometry().is_ok());
}

#[test]
fn a_bowl_of_one_sheet_stays_hollow() {
    let profile: Vec<_> = (0..=8)
        .map(|step| f64::from(step) * 0.19)
        .map(|angle| [angle.sin(), -angle.cos()])
        .collect();
    let mesh = Soup::lathe(&profile, 24);
    let result = mesh.decompose(|options| options.method = Method::Shell);
    assert_sound(&result, &mesh);
    assert!(result.pieces().len() <= 32);
    assert!(mesh.0.iter().all(|triangle| !covers(&result, triangle[0] * 0.8, 0.0)));
}

#[test]
fn a_hole_in_a_flat_part_stays_open() {
    let hat = Soup::lathe(&[[2.0, 0.0], [1.0, 0.0], [1.0, 0.01]], 16);
    let result = hat.decompose(|options| options.method = Method::Shell);
    assert_sound(&result, &hat);
    assert!(!covers(&result, Point::ZERO, 0.0));
}

#[test]
fn a_sheet_that_encloses_nothing_is_a_shell_without_being_asked() {
    let mut corner = Soup::cubes(&[[0, 0, 0]]);
    corner.0.truncate(6);
    let result = corner.decompose(|_| {});
    assert_sound(&result, &corner);
    assert_eq!((result.pieces().len(), result.volume_ratio()), (3, None));
}

#[test]
fn scattered_scraps_keep_to_the_most_pieces() {
    let scrap = |index: i32| {
        [[0, 0, 0], [1, 0, 0], [0, 1, index % 2]]
            .map(|[x, y, z]| [x + 3 * index, y, z].map(f64::from))
    };
    let mesh = Soup((0..40).map(|index| scrap(index).map(Point::from_array)).collect());
    let result = mesh.decompose(|options| {
        (options.method, options.max_pieces, options.concavity) = (Method::Shell, 3, 0.0)
    });
    assert_eq!(result.pieces().len(), 3);
    assert!(mesh.0.as_flattened().iter().all(|&corner| covers(&result, corner, 0.1)));
}
