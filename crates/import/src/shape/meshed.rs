//! Shapes that are made from a mesh: a file's, or points and triangles that are written out.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use instep_decompose::{Method, Options, decompose};
use instep_math::Real;
use instep_shapes::{Geometry, MAX_HULL_VERTICES};
use serde::Deserialize;

use crate::file;
use crate::value::{Point, Tuple, Whole, real};
use crate::{ImportError, MeshData};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a path or points")]
pub(super) struct HullSpec {
    path: Option<String>,
    points: Option<Vec<Point>>,
    scale: Option<Scale>,
    max_vertices: Option<Whole>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a path, or points and triangles")]
pub(super) struct MeshSpec {
    path: Option<String>,
    points: Option<Vec<Point>>,
    triangles: Option<Vec<Tuple<Whole, 3>>>,
    scale: Option<Scale>,
}

/// A concave mesh, to be cut into a compound of hulls.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a path, or points and triangles")]
pub(super) struct DecomposedSpec {
    path: Option<String>,
    points: Option<Vec<Point>>,
    triangles: Option<Vec<Tuple<Whole, 3>>>,
    scale: Option<Scale>,
    #[serde(default)]
    shell: bool,
    concavity: Option<f64>,
    max_pieces: Option<Whole>,
    max_vertices: Option<Whole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a scale must be one number, or three")]
pub(super) enum Scale {
    Uniform(f64),
    Axes(Point),
}

#[derive(Clone, Debug)]
pub(super) struct Built<R: Real> {
    pub(super) geometry: Geometry<R>,
    /// See [`ShapeLoader::volume_ratio`](crate::ShapeLoader::volume_ratio).
    pub(super) volume_ratio: R,
}

impl<R: Real> From<Geometry<R>> for Built<R> {
    fn from(geometry: Geometry<R>) -> Self {
        Self { geometry, volume_ratio: R::ONE }
    }
}

/// The keys that say which mesh is meant.
pub(super) struct Source<'a> {
    pub(super) path: Option<&'a str>,
    pub(super) points: Option<&'a [Point]>,
    pub(super) triangles: Option<&'a [Tuple<Whole, 3>]>,
    pub(super) scale: Option<Scale>,
}

impl Source<'_> {
    pub(super) fn file(&self, folder: &Path) -> Option<PathBuf> {
        self.path.map(|path| file::named(folder, path))
    }

    pub(super) fn read(&self, folder: &Path) -> Result<MeshData, ImportError> {
        let mesh = match (self.path, self.points, self.triangles) {
            (Some(path), None, None) => MeshData::load(file::named(folder, path))?,
            (None, Some(points), triangles) => MeshData::from_parts(
                points.iter().map(|point| point.0).collect(),
                triangles.into_iter().flatten().map(|Tuple(ends)| ends.map(|end| end.0)).collect(),
            ),
            _ => {
                return Err(ImportError::new(
                    "the shape needs either a `path` or `points`, and not both",
                ));
            }
        };
        Ok(match self.scale {
            None => mesh,
            Some(Scale::Uniform(factor)) => mesh.scaled([factor; 3]),
            Some(Scale::Axes(factors)) => mesh.scaled(factors.0),
        })
    }
}

pub(super) trait Meshed: Debug {
    fn source(&self) -> Source<'_>;

    fn build<R: Real>(&self, mesh: &MeshData) -> Result<Built<R>, ImportError>;

    /// Whether the shape is worth remembering.
    fn is_costly(&self) -> bool {
        self.source().path.is_some()
    }

    #[inline(never)]
    fn load<R: Real>(&self, folder: &Path) -> Result<Built<R>, ImportError> {
        let source = self.source();
        self.build(&source.read(folder)?).map_err(|error| match source.file(folder) {
            Some(path) => error.in_file(&path),
            None => error,
        })
    }
}

impl Meshed for HullSpec {
    fn source(&self) -> Source<'_> {
        let Self { path, points, scale, .. } = self;
        Source { path: path.as_deref(), points: points.as_deref(), triangles: None, scale: *scale }
    }

    fn build<R: Real>(&self, mesh: &MeshData) -> Result<Built<R>, ImportError> {
        let budget = count(self.max_vertices, MAX_HULL_VERTICES);
        Ok(Geometry::hull_within(&mesh.points()?, budget)?.into())
    }
}

impl Meshed for MeshSpec {
    fn source(&self) -> Source<'_> {
        let Self { path, points, triangles, scale } = self;
        let (path, points, triangles) = (path.as_deref(), points.as_deref(), triangles.as_deref());
        Source { path, points, triangles, scale: *scale }
    }

    fn build<R: Real>(&self, mesh: &MeshData) -> Result<Built<R>, ImportError> {
        Ok(Geometry::mesh(mesh.points()?, &mesh.triangles)?.into())
    }
}

impl Meshed for DecomposedSpec {
    fn source(&self) -> Source<'_> {
        let Self { path, points, triangles, scale, .. } = self;
        let (path, points, triangles) = (path.as_deref(), points.as_deref(), triangles.as_deref());
        Source { path, points, triangles, scale: *scale }
    }

    fn build<R: Real>(&self, mesh: &MeshData) -> Result<Built<R>, ImportError> {
        let mut options = Options::default();
        options.method = if self.shell { Method::Shell } else { Method::Solid };
        options.concavity = self.concavity.map_or(Ok(options.concavity), real)?;
        options.max_pieces = count(self.max_pieces, options.max_pieces);
        options.max_vertices = count(self.max_vertices, options.max_vertices);
        let pieces =
            decompose(&mesh.points()?, &mesh.triangles, &options).map_err(ImportError::new)?;
        let volume_ratio = pieces.volume_ratio().unwrap_or(R::ONE);
        Ok(Built { geometry: pieces.to_geometry()?, volume_ratio })
    }

    fn is_costly(&self) -> bool {
        true
    }
}

fn count(given: Option<Whole>, default: usize) -> usize {
    given.map_or(default, |count| count.0 as usize)
}
