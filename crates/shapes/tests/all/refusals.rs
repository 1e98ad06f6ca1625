//! Bad input gets an error that names its cause.

use instep_math::{Pose, Quat, Vec2, Vec3};
use instep_shapes::{
    Edge, Face, Facet, Geometry, Hull, HullScratch, HullTables, MAX_TRIANGLES, Mesh, MeshScratch,
    MeshTables, ScratchFace, ScratchPoint, Shape, ShapeKinds, SupportMap, graham_scan, quickhull,
};

use crate::common::{box_corners, box_triangles, hull_of};

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, instep_shapes::ShapeError>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

#[test]
fn primitives_name_the_number_at_fault() {
    let cases = [
        (Shape::sphere(0.0), "radius must be greater than zero"),
        (Shape::sphere(f32::NAN), "radius must be finite"),
        (Shape::cuboid(Vec3::new(1.0, -1.0, 1.0)), "half extent must be greater"),
        (Shape::capsule(-1.0, 1.0), "half height must not be negative"),
        (Shape::cylinder(0.0, 1.0), "half height must be greater"),
        (Shape::cone(1.0, f32::INFINITY), "radius must be finite"),
        (Shape::triangle(Vec3::ZERO, Vec3::X, Vec3::NEG_X), "triangle has no area"),
        (Shape::plane(Vec3::ZERO), "normal must be of unit length"),
    ];
    for (shape, expected) in cases {
        refused(shape.validate(), expected);
    }
    refused(
        Shape::sphere(1.0_f32).among(ShapeKinds::NONE).validate(),
        "without support for the sphere",
    );
    refused(Shape::sphere(1.0).solid().unwrap().with_density(0.0), "density must be greater");
    refused(
        Shape::sphere(1.0).solid().unwrap().with_mass(f32::NAN),
        "mass is too large or too small",
    );
}

#[test]
fn builders_name_the_element_at_fault() {
    let (corners, nan) = (box_corners::<f32>([1.0; 3]), Vec3::splat(f32::NAN));
    refused(Geometry::hull(&[Vec3::X, nan]), "coordinate must be finite");
    refused(graham_scan(&mut [nan.truncate()]), "coordinate must be finite");
    refused(Geometry::mesh(corners.clone(), &[[0, 1, 2], [0, 1, 8]]), "triangle 1 names vertex 8");
    refused(Geometry::mesh(corners.clone(), &[[0, 1, 1]]), "mesh has no area");
    refused(Geometry::mesh(corners.clone(), &[]), "mesh is empty");
    refused(Geometry::mesh(corners, &vec![[0; 3]; MAX_TRIANGLES + 1]), "the limit is 4194304");
    refused(Geometry::height_field(vec![0.0_f32; 7], 3, Vec2::ONE), "7 heights do not fill");
    refused(Geometry::height_field(vec![0.0_f32; 6], 0, Vec2::ONE), "of 0 columns");
    refused(Geometry::height_field(vec![0.0_f32; 6], 3, Vec2::X), "spacing must be greater");
    refused(Geometry::height_field(vec![f32::NAN; 6], 3, Vec2::ONE), "coordinate must be finite");

    let one = |pose, shape: Shape<'static, f32>| Geometry::compound(vec![(pose, shape.into())]);
    refused(one(Pose::IDENTITY, Shape::plane(Vec3::Y)), "child 0 of the compound is a plane");
    refused(
        one(Pose::from_rotation(Quat::new(0.0, 0.0, 0.0, 2.0)), Shape::sphere(1.0)),
        "rotation must be of unit",
    );
    refused(Geometry::<f32>::compound(Vec::new()), "compound is empty");
}

#[test]
fn short_memory_says_how_much_is_needed() {
    let corners = box_corners::<f32>([1.0; 3]);
    let scratch =
        HullScratch { points: &mut [ScratchPoint::EMPTY; 8], faces: &mut [ScratchFace::EMPTY; 24] };
    let tables = HullTables {
        vertices: &mut [Vec3::ZERO; 8],
        faces: &mut [Face::EMPTY; 6],
        rings: &mut [0; 24],
        edges: &mut [Edge::EMPTY; 11],
    };
    refused(quickhull(&corners, 8, scratch, tables), "edges must hold at least 12");
    let tables = MeshTables { facets: &mut [Facet::EMPTY; 12], nodes: &mut [] };
    refused(
        Mesh::build(&corners, &box_triangles(), &mut [MeshScratch::EMPTY; 36], tables),
        "nodes must hold at least 24",
    );
}

#[test]
fn tables_that_were_tampered_with_are_caught() {
    let geometry = Geometry::hull(&box_corners::<f32>([1.0; 3])).unwrap();
    let hull = hull_of(&geometry);
    let check = |vertices: &[Vec3<f32>], edges: &[Edge]| {
        let (faces, rings) = (hull.faces(), hull.rings());
        Shape::from(Hull::from_tables(vertices, faces, rings, edges, hull.centre(), hull.reach()))
            .validate()
    };
    let (mut vertices, mut edges) = (hull.vertices().to_vec(), hull.edges().to_vec());
    assert_eq!(check(&vertices, &edges), Ok(()));
    vertices[3] *= 0.9;
    edges[5].faces.reverse();
    refused(check(&vertices, hull.edges()), "tables of the hull contradict");
    refused(check(hull.vertices(), &edges), "tables of the hull contradict");
}
