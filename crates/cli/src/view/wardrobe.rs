//! The meshes and figures of a page, each made once and all within their share of the budget.

use std::collections::HashMap;

use instep_math::{Pose, Real, Vec3};
use instep_shapes::Shape;

use super::model::{Model, Unit, halves};
use super::recording::{Figure, Mesh, Part, size_of};

/// Half the side of the square that stands for a plane, in metres.
const PLANE_REACH: f64 = 1000.0;

#[derive(Default)]
pub(super) struct Wardrobe {
    pub(super) meshes: Vec<Mesh>,
    pub(super) figures: Vec<Figure>,
    /// Whether a mesh lost detail.
    pub(super) simplified: bool,
    units: HashMap<Unit, usize>,
    /// By the shape's fingerprint. None if there was no room.
    models: HashMap<u64, Option<usize>>,
    /// By a digest of all that makes the figure. None if there was no room.
    known: HashMap<u64, Option<usize>>,
    mesh_size: usize,
    figure_size: usize,
    /// The most bytes for meshes, and again for figures.
    room: usize,
}

impl Wardrobe {
    pub(super) fn new(room: usize) -> Self {
        Self { room: room / 2, ..Self::default() }
    }

    /// The bytes that it takes in the page.
    pub(super) fn size(&self) -> usize {
        self.mesh_size + self.figure_size
    }

    /// The index of the figure with this key, which is made if it is new. None if there is no room for it.
    pub(super) fn figure(
        &mut self,
        key: u64,
        make: impl FnOnce(&mut Self) -> Figure,
    ) -> Option<usize> {
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        let figure = make(self);
        let size = self.figure_size + size_of(&figure);
        let index = (size <= self.room).then(|| {
            self.figure_size = size;
            self.figures.push(figure);
            self.figures.len() - 1
        });
        self.known.insert(key, index);
        index
    }

    /// Adds the parts that draw a shape at a pose on its body.
    pub(super) fn dress<R: Real>(
        &mut self,
        shape: &Shape<R>,
        pose: &Pose<R>,
        parts: &mut Vec<Part>,
    ) {
        match shape {
            Shape::Compound(compound) => {
                compound
                    .children()
                    .for_each(|(place, child)| self.dress_single(&child, &(*pose * place), parts));
            }
            _ => self.dress_single(shape, pose, parts),
        }
    }

    fn dress_single<R: Real>(&mut self, shape: &Shape<R>, pose: &Pose<R>, parts: &mut Vec<Part>) {
        let mut add = |mesh, centre: Vec3<R>, scale: Vec3<R>| {
            let (position, scale) = (pose.transform_point(centre), scale.to_array().map(narrow));
            parts.push(Part {
                mesh,
                position: position.to_array().map(narrow),
                rotation: pose.rotation.to_array().map(narrow),
                scale,
                sensor: false,
            });
        };
        let round = |radius, half_height| Vec3::new(radius, half_height, radius);
        match *shape {
            Shape::Sphere(ball) => add(self.unit(Unit::Ball), Vec3::ZERO, Vec3::splat(ball.radius)),
            Shape::Cuboid(cuboid) => add(self.unit(Unit::Cube), Vec3::ZERO, cuboid.half_extents),
            Shape::Cone(cone) => {
                add(self.unit(Unit::Cone), Vec3::ZERO, round(cone.radius, cone.half_height))
            }
            Shape::Cylinder(drum) => {
                add(self.unit(Unit::Cylinder), Vec3::ZERO, round(drum.radius, drum.half_height))
            }
            Shape::Capsule(capsule) => {
                add(
                    self.unit(Unit::Cylinder),
                    Vec3::ZERO,
                    round(capsule.radius, capsule.half_height),
                );
                for end in [capsule.half_height, -capsule.half_height] {
                    add(self.unit(Unit::Ball), Vec3::Y * end, Vec3::splat(capsule.radius));
                }
            }
            _ => match self.model(shape) {
                Some(mesh) => add(mesh, Vec3::ZERO, Vec3::ONE),
                None => {
                    let bounds = shape.bounds(&Pose::IDENTITY);
                    add(self.unit(Unit::Cube), bounds.centre(), bounds.half_extents());
                }
            },
        }
    }

    fn unit(&mut self, unit: Unit) -> usize {
        if let Some(&index) = self.units.get(&unit) {
            return index;
        }
        let index = self.keep(Model::unit(unit).into_mesh());
        *self.units.entry(unit).or_insert(index)
    }

    /// No one mesh takes more than three quarters of the room that is left.
    fn model<R: Real>(&mut self, shape: &Shape<R>) -> Option<usize> {
        let key = shape.fingerprint();
        if let Some(&index) = self.models.get(&key) {
            return index;
        }
        let (mesh, simplified) =
            model_of(shape).within(self.room.saturating_sub(self.mesh_size) / 4 * 3);
        self.simplified |= simplified;
        let index = mesh.map(|mesh| self.keep(mesh));
        *self.models.entry(key).or_insert(index)
    }

    fn keep(&mut self, mesh: Mesh) -> usize {
        self.mesh_size += size_of(&mesh);
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }
}

fn model_of<R: Real>(shape: &Shape<R>) -> Model {
    let wide = |point: Vec3<R>| point.map(R::to_f64);
    match shape {
        Shape::Hull(hull) => Model::new(
            hull.triangles().map(|corners| corners.map(|corner| wide(hull.vertex(corner)))),
        ),
        Shape::Plane(plane) => {
            let normal = wide(plane.normal);
            let (centre, u) =
                (normal * plane.offset.to_f64(), normal.any_orthonormal_vector() * PLANE_REACH);
            let v = normal.cross(u);
            Model::new(halves([centre - u - v, centre + u - v, centre + u + v, centre - u + v]))
        }
        _ => {
            Model::new((0..shape.part_count()).filter_map(|index| match shape.part(index)?.shape {
                Shape::Triangle(triangle) => Some(triangle.points.map(wide)),
                _ => None,
            }))
        }
    }
}

fn narrow<R: Real>(value: R) -> f32 {
    value.to_f64() as f32
}
