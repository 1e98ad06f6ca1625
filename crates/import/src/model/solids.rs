//! A model's shapes, built in a scalar.

use std::path::PathBuf;

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::{Geometry, ShapeError};

use super::Model;
use crate::description::{Deferred, Form, Geom, LEAST_THICKNESS};
use crate::value::{real, vector};
use crate::{ImportError, MeshData};

/// In metres. Files round their numbers, so the hull of a flat face has about this inner radius.
const FLAT: f64 = LEAST_THICKNESS / 100.0;

/// A shape on a link.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkShape<R: Real> {
    /// Index of the link.
    pub link: usize,
    /// Where the shape is, in the link's frame.
    pub pose: Pose<R>,
    /// The shape.
    pub geometry: Geometry<R>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// What is thinner than `least`, or has no thickness at all, is thickened.
    Collision {
        max_vertices: usize,
        least: f64,
        keeps_concave: bool,
    },
    Visual,
}

impl Model {
    /// Builds the collision shapes, in the order of the links. Each can fail alone, so a caller
    /// may go on without a mesh that is missing. Each object of a mesh becomes its convex hull, cut
    /// down to `max_vertices`. A shape without thickness is given 1 mm.
    ///
    /// `package://NAME/PATH` is looked for on the [search path](crate::ReadOptions::search_path).
    /// Then it is looked for as `NAME/PATH`, and as `PATH`, under the file's folder and each above it.
    pub fn shapes<R: Real>(
        &self,
        max_vertices: usize,
    ) -> impl Iterator<Item = Result<LinkShape<R>, ImportError>> {
        self.solids(Purpose::Collision { max_vertices, least: 0.0, keeps_concave: false })
    }

    /// The same for the shapes that are drawn. Their meshes keep their triangles.
    pub fn visuals<R: Real>(&self) -> impl Iterator<Item = Result<LinkShape<R>, ImportError>> {
        self.solids(Purpose::Visual)
    }

    /// The model's own files, and those of its meshes that can be located.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let mut meshes = std::collections::BTreeSet::new();
        for details in &self.details {
            for geom in details.collisions.iter().chain(&details.visuals).flatten() {
                if let Form::Mesh(file) = &geom.form {
                    meshes.extend(file.locate(&self.finder));
                }
            }
        }
        self.files
            .iter()
            .cloned()
            .chain(meshes.iter().flat_map(|path| MeshData::files(path)))
            .collect()
    }

    fn solids<R: Real>(
        &self,
        purpose: Purpose,
    ) -> impl Iterator<Item = Result<LinkShape<R>, ImportError>> {
        self.deferred(purpose).into_iter().flat_map(move |(link, deferred)| {
            match self.link_shapes(link, deferred, purpose) {
                Ok((_, shapes)) => shapes.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }

    /// Each shape for a purpose, with its link.
    fn deferred(&self, purpose: Purpose) -> Vec<(usize, &Deferred)> {
        let mut all = Vec::new();
        for (link, details) in self.details.iter().enumerate() {
            let geoms = match purpose {
                Purpose::Collision { .. } => &details.collisions,
                Purpose::Visual => &details.visuals,
            };
            all.extend(geoms.iter().map(|geom| (link, geom)));
        }
        all
    }

    #[inline(never)]
    pub(super) fn link_shapes<'a, R: Real>(
        &self,
        link: usize,
        deferred: &'a Deferred,
        purpose: Purpose,
    ) -> Result<(&'a Geom, Vec<LinkShape<R>>), ImportError> {
        let subject = || {
            let tag = if matches!(purpose, Purpose::Visual) { "visual" } else { "collision" };
            format!("{tag} shape of link {:?}", self.details[link].link)
        };
        let geom = deferred.as_ref().map_err(|error| error.clone().about(subject()))?;
        let refusal = |error| self.refusal(format!("{}: {error}", subject()));
        let Pose { position, rotation } = geom.shape_pose();
        let pose = Pose::new(
            vector(position.to_array()).map_err(refusal)?,
            rotation.map(R::saturating_from_f64),
        );
        let geometries = self.geometries(&geom.form, purpose).map_err(refusal)?;
        Ok((
            geom,
            geometries.into_iter().map(|geometry| LinkShape { link, pose, geometry }).collect(),
        ))
    }

    fn geometries<R: Real>(
        &self,
        form: &Form,
        purpose: Purpose,
    ) -> Result<Vec<Geometry<R>>, ImportError> {
        let (max_vertices, least, wants_triangles) = match (purpose, form) {
            (Purpose::Visual, _) => (instep_shapes::MAX_HULL_VERTICES, 0.0, true),
            (Purpose::Collision { max_vertices, least, keeps_concave }, _) => (
                max_vertices,
                least,
                keeps_concave && matches!(form, Form::Mesh(file) if file.is_concave),
            ),
        };
        let form = form.thickened(least);
        if let Some(shape) = form.primitive(real)? {
            return Ok(vec![Geometry::new(shape)]);
        }
        let mesh = form.mesh(&self.finder)?;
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
