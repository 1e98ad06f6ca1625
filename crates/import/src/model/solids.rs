//! A model's shapes, built in a scalar.

use std::path::PathBuf;

use instep_math::{Pose, Real};
use instep_shapes::Geometry;

use super::Model;
use crate::description::{Deferred, Form, Geom, Purpose};
use crate::value::vector;
use crate::{ImportError, MeshData};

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
        let geometries = geom.form.geometries(&self.finder, purpose).map_err(refusal)?;
        Ok((
            geom,
            geometries.into_iter().map(|geometry| LinkShape { link, pose, geometry }).collect(),
        ))
    }
}
