//! All that is stored of rigid and soft shapes.

use std::fmt::Write;

use instep::SoftShape;
use instep::math::{Real, Vec3};
use instep::shapes::Shape;

use super::{list, maybe, pose, vector, words};

pub(super) fn shape<R: Real>(shape: &Shape<'_, R>) -> String {
    let points = |points: &[Vec3<R>]| list(points.iter().copied().map(vector));
    match shape {
        Shape::Sphere(sphere) => words!("sphere", sphere.radius),
        Shape::Capsule(capsule) => words!("capsule", capsule.half_height, capsule.radius),
        Shape::Cuboid(cuboid) => words!("cuboid", vector(cuboid.half_extents)),
        Shape::Cylinder(cylinder) => words!("cylinder", cylinder.half_height, cylinder.radius),
        Shape::Cone(cone) => words!("cone", cone.half_height, cone.radius),
        Shape::Triangle(triangle) => words!("triangle", points(&triangle.points)),
        Shape::Plane(plane) => words!("plane", vector(plane.normal), plane.offset),
        Shape::Hull(hull) => {
            let faces = hull.faces().iter();
            let faces = faces.map(|face| {
                words!(vector(face.plane.normal), face.plane.offset, list(hull.ring(face)))
            });
            let edges = hull.edges().iter().map(|edge| list([edge.vertices, edge.faces].concat()));
            words!("hull", points(hull.vertices()), list(faces), list(edges), shape.reach())
        }
        Shape::Mesh(mesh) => {
            let triangles = mesh.facets().iter().map(|facet| list(facet.vertices));
            words!("mesh", points(mesh.vertices()), list(triangles))
        }
        Shape::HeightField(field) => {
            words!(
                "field",
                list(field.heights()),
                field.columns(),
                list(field.spacing().to_array())
            )
        }
        Shape::Compound(compound) => {
            compound.children().fold("compound".into(), |mut text, (at, child)| {
                _ = write!(text, " ({} at {})", self::shape(&child), pose(at));
                text
            })
        }
        other => panic!("list a {:?}", other.kind()),
    }
}

pub(super) fn soft_shape<R: Real>(shape: &SoftShape<R>) -> String {
    let shape = shape.shape();
    let skin = shape.skin().map(|skin| {
        let vertices = skin.vertices.iter().map(|each| words!(each.element, vector(each.weights)));
        words!(list(vertices), list(skin.triangles.iter().map(list)))
    });
    let points = list(shape.points().iter().copied().map(vector));
    words!(points, list(shape.elements().iter().map(list)), "skin", maybe(skin))
}
