//! A form, built in a scalar.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::{Geometry, ShapeError};

use super::{Finder, Form, LEAST_THICKNESS};
use crate::value::real;
use crate::{ImportError, MeshData};

/// Vertices in the hull of a link's mesh: within about a hundredth of its size.
pub const HULL_VERTICES: usize = 64;
/// In metres. Files round their numbers, so the hull of a flat face has about this inner radius.
const FLAT: f64 = LEAST_THICKNESS / 100.0;

#[derive(Clone, Copy)]
pub enum Purpose {
    /// What is thinner than `least`, or has no thickness at all, is thickened.
    Collision {
        max_vertices: usize,
        least: f64,
        keeps_concave: bool,
    },
    Visual,
}

impl Form {
    /// One shape, or a hull for each object of a mesh.
    pub fn geometries<R: Real>(
        &self,
        finder: &Finder,
        purpose: Purpose,
    ) -> Result<Vec<Geometry<R>>, ImportError> {
        let (max_vertices, least, wants_triangles) = match (purpose, self) {
            (Purpose::Visual, _) => (instep_shapes::MAX_HULL_VERTICES, 0.0, true),
            (Purpose::Collision { max_vertices, least, keeps_concave }, _) => (
                max_vertices,
                least,
                keeps_concave && matches!(self, Self::Mesh(file) if file.is_concave),
            ),
        };
        let form = self.thickened(least);
        if let Some(shape) = form.primitive(real)? {
            return Ok(vec![Geometry::new(shape)]);
        }
        let mesh = form.mesh(finder)?;
        if wants_triangles && !mesh.triangles.is_empty() {
            return Ok(vec![Geometry::mesh(mesh.points()?, &mesh.triangles)?]);
        }
        hulls(mesh, max_vertices, least)
    }
}

/// A hull for each object. Those that are flat, such as the faces of a box that an exporter keeps
/// apart, share one.
#[inline(never)]
fn hulls<R: Real>(
    mesh: MeshData,
    max_vertices: usize,
    least: f64,
) -> Result<Vec<Geometry<R>>, ImportError> {
    let (mut hulls, mut flat) = (Vec::new(), Vec::new());
    match &mesh.objects()[..] {
        [] | [_] => flat = mesh.points()?,
        objects => {
            for object in objects {
                let points = object.points::<R>()?;
                match solid_hull(&points, max_vertices)? {
                    Some(hull) if hull.shape().inner_radius().to_f64() > FLAT => {
                        hulls.push(thick(Some(hull), &points, max_vertices, least)?)
                    }
                    _ => flat.extend(points),
                }
            }
        }
    }
    if !flat.is_empty() {
        hulls.push(thick(solid_hull(&flat, max_vertices)?, &flat, max_vertices, least)?);
    }
    Ok(hulls)
}

/// `None` if the points enclose no volume.
fn solid_hull<R: Real>(
    points: &[Vec3<R>],
    max_vertices: usize,
) -> Result<Option<Geometry<R>>, ShapeError> {
    match Geometry::hull_within(points, max_vertices) {
        Err(ShapeError::Coincident | ShapeError::Collinear | ShapeError::Coplanar) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The hull, if there is one and it is thick enough. Otherwise the points are swept by a tetrahedron,
/// which adds [`LEAST_THICKNESS`] along each axis.
fn thick<R: Real>(
    hull: Option<Geometry<R>>,
    points: &[Vec3<R>],
    max_vertices: usize,
    least: f64,
) -> Result<Geometry<R>, ShapeError> {
    let bounds = |hull: &Geometry<R>| -> Aabb<R> { hull.shape().bounds(&Pose::IDENTITY) };
    if let Some(hull) = hull.filter(|hull| bounds(hull).size().min_element().to_f64() >= least) {
        return Ok(hull);
    }
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let corners = corners.map(|signs| {
        Vec3::from(signs).map(|sign| R::saturating_from_f64(sign * LEAST_THICKNESS / 2.0))
    });
    let swept = points
        .iter()
        .flat_map(|point| corners.map(|corner| point.zip_map(corner, R::saturating_add)));
    Geometry::hull_within(&swept.collect::<Vec<_>>(), max_vertices)
}
