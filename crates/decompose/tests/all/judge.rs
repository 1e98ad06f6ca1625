//! Measures pieces in `f64`, with none of the crate's own geometry.

use instep_decompose::{Decomposition, Piece};

use crate::meshes::{Point, Soup};

fn faces(piece: &Piece<f64>) -> impl Iterator<Item = [Point; 3]> {
    piece
        .triangles()
        .iter()
        .map(|triangle| triangle.map(|corner| piece.vertices()[corner as usize]))
}

fn holds(piece: &Piece<f64>, point: Point, slack: f64) -> bool {
    faces(piece).all(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().dot(point - a) <= slack)
}

pub(crate) fn volume(result: &Decomposition<f64>) -> f64 {
    result.pieces().iter().flat_map(faces).map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0
}

pub(crate) fn covers(result: &Decomposition<f64>, point: Point, slack: f64) -> bool {
    result.pieces().iter().any(|piece| holds(piece, point, slack))
}

/// Asserts that the pieces are convex, wound outward, and leave none of the surface bare.
pub(crate) fn assert_sound(result: &Decomposition<f64>, mesh: &Soup) {
    for piece in result.pieces() {
        assert_eq!(piece.triangles().len(), 2 * piece.vertices().len() - 4);
        assert!(piece.vertices().iter().all(|&vertex| holds(piece, vertex, 1e-7)));
    }
    for &[a, b, c] in &mesh.0 {
        for point in [a, b.midpoint(c), (a + b + c) / 3.0] {
            assert!(covers(result, point, 0.02), "{point:?} is bare");
        }
    }
}

/// Asserts that, and that the pieces add no more than the default tolerance to a solid of known volume.
pub(crate) fn assert_fits(result: &Decomposition<f64>, mesh: &Soup, solid_volume: f64) {
    assert_sound(result, mesh);
    let ratio = volume(result) / solid_volume;
    assert!(
        (0.99..1.035).contains(&ratio),
        "{} pieces have {ratio} of the volume",
        result.pieces().len()
    );
    assert!(
        (result.volume_ratio().unwrap() - ratio).abs() < 0.005,
        "{:?} is not {ratio}",
        result.volume_ratio()
    );
}
