//! The generators of soft shapes, as a scene describes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use instep::SoftShape;
use instep_math::Real;
use serde::Deserialize;

use super::meshed::{MeshSpec, Meshed, Scale, Source};
use crate::value::{Point, Tuple, Whole, real, vector};
use crate::{ImportError, MeshData};

#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct SoftShapeSpec(Kind);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a soft shape, such as { ball = { radius = 0.5, splits = 2 } }")]
#[rustfmt::skip]
enum Kind {
    Rope { from: Point, to: Point, segments: Whole, sag: Option<Point> },
    Sheet { corner: Point, sides: Tuple<Point, 2>, cells: Tuple<Whole, 2> },
    Ball { radius: f64, splits: Whole },
    Block { half_extents: Point, cells: Tuple<Whole, 3> },
    Cloth(MeshSpec),
    Filled(FilledSpec),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a spacing, and a path or a mesh")]
struct FilledSpec {
    path: Option<String>,
    points: Option<Vec<Point>>,
    triangles: Option<Vec<Tuple<Whole, 3>>>,
    scale: Option<Scale>,
    spacing: f64,
}

impl FilledSpec {
    fn source(&self) -> Source<'_> {
        let Self { path, points, triangles, scale, .. } = self;
        let (path, points, triangles) = (path.as_deref(), points.as_deref(), triangles.as_deref());
        Source { path, points, triangles, scale: *scale }
    }
}

impl SoftShapeSpec {
    /// The mesh file that it is made from, given the folder that paths start from.
    pub(crate) fn file(&self, folder: &Path) -> Option<PathBuf> {
        match &self.0 {
            Kind::Cloth(spec) => spec.source().file(folder),
            Kind::Filled(spec) => spec.source().file(folder),
            _ => None,
        }
    }

    #[inline(never)]
    pub(crate) fn build<R: Real>(&self, folder: &Path) -> Result<SoftShape<R>, ImportError> {
        let built = match self.0 {
            Kind::Rope { from, to, segments, sag } => {
                let sag = vector(sag.map_or([0.0; 3], |sag| sag.0))?;
                SoftShape::slack_rope(vector(from.0)?, vector(to.0)?, sag, segments.0)
            }
            Kind::Sheet { corner, sides: Tuple([a, b]), cells } => {
                SoftShape::sheet(vector(corner.0)?, [vector(a.0)?, vector(b.0)?], cells.wholes())
            }
            Kind::Ball { radius, splits } => {
                SoftShape::ball(real(positive("radius", radius)?)?, splits.0)
            }
            Kind::Block { half_extents: Tuple([x, y, z]), cells } => {
                let [x, y, z] = [x, y, z].map(|half| positive("half extent", half));
                SoftShape::block(vector([x?, y?, z?])?, cells.wholes())
            }
            Kind::Cloth(ref spec) => {
                let (source, mut mesh) = (spec.source(), spec.source().read(folder)?);
                if source.path.is_some() {
                    close_seams(&mut mesh);
                }
                SoftShape::cloth(&mesh.points()?, &mesh.triangles)
            }
            Kind::Filled(ref spec) => {
                let mesh = spec.source().read(folder)?;
                SoftShape::filled(&mesh.points()?, &mesh.triangles, real(spec.spacing)?)
            }
        };
        built.map_err(ImportError::new).map_err(|error| match self.file(folder) {
            Some(path) => error.in_file(&path),
            None => error,
        })
    }
}

/// A negative size would turn a shape inside out, or number its particles from the other end.
fn positive(what: &str, size: f64) -> Result<f64, ImportError> {
    let refusal = || ImportError::new(format!("a {what} must be above 0, unlike {size}"));
    if size > 0.0 { Ok(size) } else { Err(refusal()) }
}

/// Has every triangle use the first vertex at each place, since a file repeats those along a seam of its
/// texture, and the cloth would fall apart there. Triangles that collapse are left out.
fn close_seams(mesh: &mut MeshData) {
    let mut known = BTreeMap::new();
    // Adding zero turns a negative zero into the other.
    let places = mesh.vertices.iter().map(|vertex| vertex.map(|part| (part + 0.0).to_bits()));
    let first: Vec<u32> =
        places.zip(0..).map(|(place, index)| *known.entry(place).or_insert(index)).collect();
    for corner in mesh.triangles.as_flattened_mut() {
        *corner = first.get(*corner as usize).copied().unwrap_or(*corner);
    }
    mesh.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
}
