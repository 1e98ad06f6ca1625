//! Generators against the volumes and areas of what they make, and the shapes that are refused.

use std::f64::consts::PI;

use instep_math::{Fixed, Real, Vec3};
use instep_soft::{Elements, Error, MAX_PARTICLES, SoftShape};

use crate::dice::Dice;
use crate::vector;

laws! {
    a_generator_fills_its_measure_and_spreads_mass_by_it,
    a_filled_mesh_has_its_volume_and_its_skin_is_the_mesh,
}

fn points<R: Real>(shape: &SoftShape<R>) -> Vec<Vec3<f64>> {
    shape.shape().points().iter().map(|point| point.map(R::to_f64)).collect()
}

/// The length, area or volume of each element, with its corners.
fn measures<R: Real>(shape: &SoftShape<R>) -> Vec<(f64, &[u32])> {
    let points = points(shape);
    let measure = |corners: &[u32]| {
        let edge = |to: usize| points[corners[to] as usize] - points[corners[0] as usize];
        match corners.len() {
            2 => edge(1).length(),
            3 => edge(1).cross(edge(2)).length() / 2.0,
            _ => edge(1).cross(edge(2)).dot(edge(3)).abs() / 6.0,
        }
    };
    shape.shape().elements().iter().map(|corners| (measure(corners), corners)).collect()
}

fn a_generator_fills_its_measure_and_spreads_mass_by_it<R: Real>(dice: &mut Dice) {
    let size = dice.size(0.02, 50.0);
    let ([x, y, z], [i, j, k]) =
        ([(); 3].map(|()| size * dice.range(0.5, 2.0)), [(); 3].map(|()| dice.count(1, 5) as u32));
    let (along, across) = (vector::<R>(x, 0.0, 0.0), vector(y, 0.0, z));
    // A parabola whose sag is a quarter of its span is (√2 + asinh 1) / 2 as long.
    let parabola = SoftShape::slack_rope(Vec3::ZERO, along, vector(0.0, x / 4.0, 0.0), 30);
    for (shape, expected, tolerance) in [
        (SoftShape::rope(along, across, i), (x - y).hypot(z), 1e-4),
        (parabola, x * (2f64.sqrt() + 1f64.asinh()) / 2.0, 1e-3),
        (SoftShape::sheet(across, [along, across], [i, j]), x * z, 1e-4),
        (SoftShape::ball(along.x, 3), 4.0 * PI * x * x, 0.01),
        (SoftShape::block(vector(x, y, z), [i, j, k]), 8.0 * x * y * z, 1e-4),
    ] {
        let shape = shape.unwrap();
        let (measures, mut masses) =
            (measures(&shape), vec![R::ZERO; shape.shape().points().len()]);
        let total: f64 = measures.iter().map(|(measure, _)| measure).sum();
        assert!((total / expected - 1.0).abs() < tolerance, "{total}, expected {expected}");

        shape.shape().masses(R::ONE, &mut masses);
        for (mass, particle) in masses.iter().zip(0..) {
            let around = measures.iter().filter(|(_, corners)| corners.contains(&particle));
            let share: f64 = around.map(|(measure, corners)| measure / corners.len() as f64).sum();
            assert!((mass.to_f64() * total / share - 1.0).abs() < 1e-3);
        }
    }
}

fn a_filled_mesh_has_its_volume_and_its_skin_is_the_mesh<R: Real>(dice: &mut Dice) {
    let (size, ball) = (dice.size(0.1, 10.0), SoftShape::<f64>::ball(1.0, 2).unwrap());
    let (radii, turn) =
        (Vec3::from_array([(); 3].map(|()| size * dice.range(0.8, 1.3))), dice.0.rotation::<f64>());
    let vertices: Vec<_> =
        points(&ball).into_iter().map(|point| turn * point.component_mul(radii) + radii).collect();
    let Elements::Triangles(triangles) = ball.shape().elements() else { unreachable!() };
    let is_reversed = dice.choose([false, true]);
    let triangles: Vec<_> = triangles
        .iter()
        .map(|&[a, b, c]| if is_reversed { [a, c, b] } else { [a, b, c] })
        .collect();
    let cones = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize]));
    let volume = cones.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>().abs();

    let mesh: Vec<_> = vertices.iter().map(|point| point.map(R::saturating_from_f64)).collect();
    let solid = SoftShape::filled(&mesh, &triangles, R::saturating_from_f64(size / 3.0)).unwrap();
    let total: f64 = measures(&solid).iter().map(|(measure, _)| measure).sum();
    // A cell's diagonal, `√2 h`, is a chord that lies `h² / (4 r)` under the surface: `3 h² / (4 r²)` of the volume.
    assert!((total / volume - 1.0).abs() < 0.75 / 9.0, "{total}, expected {volume}");

    let (particles, skin) = (points(&solid), solid.shape().skin().unwrap());
    assert_eq!((skin.vertices.len(), skin.triangles), (vertices.len(), &triangles[..]));
    for (binding, vertex) in skin.vertices.iter().zip(vertices) {
        let corner =
            |place: usize| particles[solid.shape().elements().get(binding.element)[place] as usize];
        let weights = binding.weights.map(R::to_f64).to_array();
        let offset: Vec3<f64> =
            (1..4).map(|place| (corner(place) - corner(0)) * weights[place - 1]).sum();
        assert!(vertex.distance(corner(0) + offset) < 1e-4 * size);
    }
}

#[test]
fn a_bad_shape_is_refused_by_name() {
    let (zero, x, y, z) = (Vec3::<Fixed>::ZERO, Vec3::X, Vec3::Y, Vec3::Z);
    let open = [[0, 2, 1], [0, 1, 3], [0, 3, 2]];
    let closed = [open[0], open[1], open[2], [1, 2, 3]];
    for (outcome, expected) in [
        (SoftShape::new(&[zero, x], Elements::Edges(&[])), Error::Empty),
        (
            SoftShape::new(&[zero, x], Elements::Edges(&[[0, 1], [1, 2]])),
            Error::IndexOutOfRange { element: 1, point: 2 },
        ),
        (
            SoftShape::cloth(&[zero, x, y], &[[0, 1, 7]]),
            Error::IndexOutOfRange { element: 0, point: 7 },
        ),
        (SoftShape::new(&[zero, x, x], Elements::Edges(&[[0, 1], [1, 2]])), Error::ShortEdge(1)),
        (SoftShape::new(&[zero, x, y], Elements::Edges(&[[0, 1]])), Error::LoosePoint(2)),
        (SoftShape::cloth(&[zero, x, x + x], &[[0, 1, 2]]), Error::FlatTriangle(0)),
        (
            SoftShape::new(&[zero, x, y, x + y], Elements::Tetrahedra(&[[0, 1, 2, 3]])),
            Error::FlatTetrahedron(0),
        ),
        (
            SoftShape::new(&[zero, Vec3::splat(Fixed::MAX)], Elements::Edges(&[[0, 1]])),
            Error::BadPoint(1),
        ),
        (SoftShape::rope(zero, vector(300.0, 0.0, 0.0), 10), Error::TooLarge),
        (SoftShape::rope(zero, x, 0), Error::Empty),
        (
            SoftShape::rope(zero, x, MAX_PARTICLES as u32),
            Error::TooManyParticles(MAX_PARTICLES + 1),
        ),
        (SoftShape::filled(&[zero, x, y, z], &open, Fixed::HALF), Error::OpenMesh),
        (
            SoftShape::filled(
                &[zero, x + y, x + z, x + y * Fixed::HALF + z * instep_math::lit!(Fixed, 0.51)],
                &closed,
                Fixed::TWO,
            ),
            Error::TooCoarse,
        ),
    ] {
        assert_eq!(outcome.err(), Some(expected));
    }
    assert!(
        SoftShape::ball(1.0, u32::MAX).unwrap_err().to_string().ends_with("would have billions")
    );
    assert_eq!(
        SoftShape::new(&[Vec3::ZERO, Vec3::splat(f32::NAN)], Elements::Edges(&[[0, 1]])).err(),
        Some(Error::BadPoint(1))
    );
}
