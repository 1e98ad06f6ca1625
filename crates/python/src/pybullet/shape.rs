//! A shape on a link, and the inertia that PyBullet finds from shapes.

use std::sync::{Arc, OnceLock};

use instep_import::description::{Finder, Form, Geom, HULL_VERTICES, LEAST_THICKNESS, Purpose};
use instep_interface::command::forms::geometries;
use instep_interface::{Geometry, ScalarKind};
use instep_math::{Aabb, Mat3, Pose, Quat, Vec3};

use super::refusal::Outcome;

pub(super) const SPHERE: i32 = 2;
pub(super) const BOX: i32 = 3;
pub(super) const CYLINDER: i32 = 4;
pub(super) const MESH: i32 = 5;
pub(super) const PLANE: i32 = 6;
pub(super) const CAPSULE: i32 = 7;
pub(super) const HEIGHTFIELD: i32 = 9;

/// In metres. Bullet widens bounds by this at each level of a shape. Here that reaches inertias alone.
pub(super) const MARGIN: f64 = 0.001;
pub(super) const WHITE: [f64; 4] = [1.0; 4];

/// Its clones share what is built.
#[derive(Clone)]
pub(super) struct Shape {
    /// In its link's frame. Round forms lie along Z.
    pub(super) geom: Geom,
    /// What it is reported as.
    pub(super) kind: i32,
    pub(super) dimensions: Vec3<f64>,
    pub(super) file: String,
    /// Whether it keeps its triangles on a body that does not move.
    pub(super) is_concave: bool,
    /// In metres: what Bullet adds to its bounds, on each side, when it is one part of several.
    pub(super) margin: f64,
    /// Whether it is a capsule between two points, which to Bullet is never in the inertial frame.
    pub(super) is_span: bool,
    finder: Finder,
    /// As hulls, and as triangles.
    built: Arc<[OnceLock<Outcome<Vec<Geometry>>>; 2]>,
}

impl Shape {
    pub(super) fn new(geom: Geom, finder: &Finder) -> Self {
        let (mut file, mut is_concave) = (String::new(), false);
        let (kind, dimensions) = match geom.form {
            Form::Sphere { radius } => (SPHERE, Vec3::splat(radius)),
            Form::Box { size } => (BOX, size),
            Form::Cylinder { radius, length } => (CYLINDER, Vec3::new(length, radius, 0.0)),
            Form::Capsule { radius, length } => (CAPSULE, Vec3::new(length, radius, 0.0)),
            Form::Plane { normal } => (PLANE, normal),
            Form::Mesh(ref mesh) => {
                let path = mesh.locate(finder).map(|path| path.display().to_string());
                (file, is_concave) = (path.unwrap_or_default(), mesh.is_concave);
                (MESH, mesh.scale.into())
            }
            _ => (MESH, Vec3::ONE),
        };
        let (finder, built) = (finder.clone(), Arc::default());
        let margin = if kind == MESH { 2.0 * MARGIN } else { 0.0 };
        Self { geom, kind, dimensions, file, is_concave, margin, is_span: false, finder, built }
    }

    /// One that no [`Form`] describes.
    pub(super) fn built_as(self, kind: i32, geometry: Geometry) -> Self {
        let built = Arc::new([(); 2].map(|()| OnceLock::from(Ok(vec![geometry.clone()]))));
        Self { kind, built, ..self }
    }

    /// Reads its mesh now, as a shape that collides needs both its hulls and its bounds.
    pub(super) fn loaded(mut self) -> Outcome<Self> {
        if let Form::Mesh(_) = self.geom.form {
            self.geom.form = Form::Points(Arc::new(self.geom.form.mesh(&self.finder)?));
        }
        Ok(self)
    }

    /// Convex pieces or else triangles, which go at [`Geom::shape_pose`].
    pub(super) fn geometries(&self, scalar: ScalarKind, is_convex: bool) -> Outcome<&[Geometry]> {
        let purpose = match is_convex {
            true => Purpose::Collision {
                max_vertices: HULL_VERTICES,
                least: LEAST_THICKNESS,
                keeps_concave: false,
            },
            false => Purpose::Visual,
        };
        let build = || Ok(geometries(&self.geom.form, &self.finder, purpose, scalar)?);
        self.built[usize::from(!is_convex)].get_or_init(build).as_deref().map_err(Clone::clone)
    }

    /// In its own frame.
    fn bounds(&self) -> Aabb<f64> {
        let Form::Points(mesh) = &self.geom.form else {
            let half = self.geom.form.size().unwrap_or(Vec3::ZERO) / 2.0;
            return Aabb::new(-half, half);
        };
        let points = mesh.vertices.iter().map(|&vertex| Vec3::from(vertex));
        points.fold(Aabb::EMPTY, |bounds, point| bounds.union(&Aabb::new(point, point)))
    }
}

/// The moments of inertia of one kilogram in some shapes, about the axes of a link's inertial frame.
///
/// Bullet has the true ones only for a lone box, sphere or cylinder in that very frame. Otherwise it takes those of
/// the box round the shapes, with its margins, as if that were centred there. Programs are tuned to these values.
/// `outer` is the margin round them all.
pub(super) fn unit_moments(shapes: &[Shape], inertial: &Pose<f64>, outer: f64) -> Vec3<f64> {
    // Ixx = (y² + z²) / 12
    let of_box = |size: Vec3<f64>| size.map(|side| (size.length_squared() - side * side) / 12.0);
    if let [shape] = shapes
        && !shape.is_span
        && shape.geom.pose == *inertial
        && inertial.rotation == Quat::IDENTITY
    {
        let Vec3 { x: length, y: radius, .. } = shape.dimensions;
        let across = length * length / 12.0 + radius * radius / 4.0;
        return match shape.kind {
            SPHERE => Vec3::splat(0.4 * radius * radius),
            CYLINDER => Vec3::new(across, across, radius * radius / 2.0),
            MESH => of_box(shape.bounds().size() + Vec3::splat(6.0 * MARGIN)),
            _ => of_box(shape.bounds().size()),
        };
    }
    let boxes = shapes.iter().map(|shape| {
        let (own, place) = (shape.bounds(), inertial.inv_mul(&shape.geom.pose));
        // The bounds of a round shape are its own, and those of any other are of its turned box.
        let is_round = shape.kind == SPHERE || shape.is_span;
        let radius = Vec3::splat(if is_round { shape.dimensions.y } else { 0.0 });
        let core = own.half_extents() - radius;
        let margin = Vec3::splat(shape.margin);
        let turn = Mat3::from_quat(place.rotation).abs();
        let half = if is_round { turn * core + radius + margin } else { turn * (core + margin) };
        let centre = place.transform_point(own.centre());
        Aabb::new(centre - half, centre + half)
    });
    let size = boxes.reduce(|a, b| a.union(&b)).map_or(Vec3::ZERO, |bounds| bounds.size());
    of_box(size + Vec3::splat(2.0 * outer))
}
