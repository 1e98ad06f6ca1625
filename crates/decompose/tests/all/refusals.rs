//! Faults in the input, each by name.

use instep_decompose::{DecomposeError, MAX_TRIANGLES, Method, Options, decompose};

use crate::meshes::{Point, Soup};

fn refusal(mesh: &Soup, adjust: impl FnOnce(&mut Options<f64>)) -> DecomposeError {
    let mut options = Options::default();
    adjust(&mut options);
    mesh.decompose_as(&options).unwrap_err()
}

#[test]
fn an_empty_mesh_is_named() {
    assert_eq!(refusal(&Soup::default(), |_| {}), DecomposeError::Empty);
    assert_eq!(refusal(&Soup(vec![[Point::X; 3]]), |_| {}), DecomposeError::Empty);
    assert_eq!(refusal(&Soup(vec![[Point::X, Point::X, Point::Y]]), |_| {}), DecomposeError::Empty);
}

#[test]
fn a_flat_mesh_is_named_however_it_is_turned() {
    for (angle, method) in [(0.0, Method::Solid), (0.9, Method::Solid), (0.9, Method::Shell)] {
        let disc = Soup::lathe(&[[0.0, 1.0], [1.0, 1.0]], 16).turned(angle);
        assert_eq!(refusal(&disc, |options| options.method = method), DecomposeError::Flat);
    }
}

#[test]
fn bad_vertices_and_indices_are_named() {
    let refusal = |last, triangles: &[_]| {
        decompose(&[Point::X, Point::Y, last], triangles, &Options::default()).unwrap_err()
    };
    assert_eq!(refusal(Point::Z, &[[0, 1, 2], [0, 1, 3]]), DecomposeError::MissingVertex(1));
    assert_eq!(refusal(Point::splat(f64::NAN), &[[0, 1, 2]]), DecomposeError::OutOfRange(2));
    assert_eq!(refusal(Point::splat(1e300), &[[0, 1, 2]]), DecomposeError::OutOfRange(2));
    let too_many = vec![[0, 1, 2]; MAX_TRIANGLES + 1];
    assert_eq!(refusal(Point::Z, &too_many), DecomposeError::TooManyTriangles(MAX_TRIANGLES + 1));
}

#[test]
fn bad_options_are_named() {
    let mesh = Soup::channel();
    assert_eq!(refusal(&mesh, |options| options.concavity = f64::NAN), DecomposeError::Concavity);
    assert_eq!(refusal(&mesh, |options| options.concavity = -0.1), DecomposeError::Concavity);
    assert_eq!(refusal(&mesh, |options| options.max_pieces = 0), DecomposeError::MaxPieces(0));
    assert_eq!(refusal(&mesh, |options| options.max_vertices = 3), DecomposeError::MaxVertices(3));
}
