//! Shapes as scene files and queries describe them, the same in TOML and JSON.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use instep_decompose::{Method, Options, decompose};
use instep_math::{Pose, Real, Vec2};
use instep_shapes::{Geometry, MAX_HULL_VERTICES, Plane, Shape};
use serde::Deserialize;

use crate::file::{direction, pose, real, vector};
use crate::{ImportError, MeshData};

/// A shape as it is written in a file, in no scalar yet. A [`ShapeLoader`] builds it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ShapeSpec(Kind);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a shape, such as { sphere = { radius = 0.5 } }")]
enum Kind {
    Sphere {
        radius: f64,
    },
    Cuboid {
        half_extents: [f64; 3],
    },
    Capsule {
        half_height: f64,
        radius: f64,
    },
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Cone {
        half_height: f64,
        radius: f64,
    },
    Triangle {
        points: [[f64; 3]; 3],
    },
    Plane {
        normal: [f64; 3],
        #[serde(default)]
        offset: f64,
    },
    Hull {
        path: Option<PathBuf>,
        points: Option<Vec<[f64; 3]>>,
        scale: Option<Scale>,
        max_vertices: Option<usize>,
    },
    Mesh {
        path: Option<PathBuf>,
        points: Option<Vec<[f64; 3]>>,
        triangles: Option<Vec<[u32; 3]>>,
        scale: Option<Scale>,
    },
    Decomposed(Decomposed),
    HeightField {
        heights: Vec<Vec<f64>>,
        spacing: [f64; 2],
    },
    Compound {
        children: Vec<PlacedShape>,
    },
}

/// A concave mesh, to be cut into a compound of hulls.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Decomposed {
    path: Option<PathBuf>,
    points: Option<Vec<[f64; 3]>>,
    triangles: Option<Vec<[u32; 3]>>,
    scale: Option<Scale>,
    #[serde(default)]
    shell: bool,
    concavity: Option<f64>,
    max_pieces: Option<usize>,
    max_vertices: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a scale must be one number, or three")]
enum Scale {
    Uniform(f64),
    Axes([f64; 3]),
}

/// A shape with a position and a rotation, both optional.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a shape")]
pub struct PlacedShape {
    shape: ShapeSpec,
    #[serde(default)]
    position: [f64; 3],
    rotation: Option<[f64; 4]>,
}

/// Builds described shapes in one scalar. A shape that comes from a file is built once, and shared.
#[derive(Debug)]
pub struct ShapeLoader<R: Real> {
    folder: PathBuf,
    built: BTreeMap<String, Geometry<R>>,
    /// Each with its [`volume_ratio`](Self::volume_ratio).
    decomposed: BTreeMap<String, (Geometry<R>, R)>,
}

impl<R: Real> ShapeLoader<R> {
    /// A loader that takes paths to be relative to `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), built: BTreeMap::new(), decomposed: BTreeMap::new() }
    }

    /// Builds and checks a shape.
    ///
    /// # Errors
    /// If a number is out of range, the shape is degenerate, or its file cannot be read.
    pub fn load(&mut self, ShapeSpec(kind): &ShapeSpec) -> Result<Geometry<R>, ImportError> {
        let Kind::Compound { children } = kind else { return self.single(kind) };
        let child = |placed: &PlacedShape| {
            Ok((pose(placed.position, placed.rotation)?, self.single(&placed.shape.0)?))
        };
        Ok(Geometry::compound(children.iter().map(child).collect::<Result<_, ImportError>>()?)?)
    }

    /// As [`load`](Self::load), with the pose, whose rotation is normalised.
    ///
    /// # Errors
    /// Also if the rotation is zero.
    pub fn load_placed(
        &mut self,
        placed: &PlacedShape,
    ) -> Result<(Pose<R>, Geometry<R>), ImportError> {
        Ok((pose(placed.position, placed.rotation)?, self.load(&placed.shape)?))
    }

    /// The volume of the built shape over that of the solid which it stands for: 1, unless it is
    /// decomposed. Divide a density by this to get the solid's mass.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn volume_ratio(&mut self, ShapeSpec(kind): &ShapeSpec) -> Result<R, ImportError> {
        let Kind::Decomposed(spec) = kind else { return Ok(R::ONE) };
        Ok(self.decomposed(spec)?.1)
    }

    fn decomposed(&mut self, spec: &Decomposed) -> Result<&(Geometry<R>, R), ImportError> {
        let blame = |error: ImportError| match &spec.path {
            Some(path) => error.in_file(&self.folder.join(path)),
            None => error,
        };
        Ok(match self.decomposed.entry(format!("{spec:?}")) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(spec.build(&self.folder).map_err(blame)?),
        })
    }

    fn single(&mut self, kind: &Kind) -> Result<Geometry<R>, ImportError> {
        let (Kind::Hull { path: Some(path), .. } | Kind::Mesh { path: Some(path), .. }) = kind
        else {
            return self.build(kind);
        };
        let key = format!("{kind:?}");
        if let Some(geometry) = self.built.get(&key) {
            return Ok(geometry.clone());
        }
        let geometry = self.build(kind).map_err(|error| error.in_file(&self.folder.join(path)))?;
        Ok(self.built.entry(key).or_insert(geometry).clone())
    }

    fn build(&mut self, kind: &Kind) -> Result<Geometry<R>, ImportError> {
        let shape = match *kind {
            Kind::Sphere { radius } => Shape::sphere(real(radius)?),
            Kind::Cuboid { half_extents } => Shape::cuboid(vector(half_extents)?),
            Kind::Capsule { half_height, radius } => {
                Shape::capsule(real(half_height)?, real(radius)?)
            }
            Kind::Cylinder { half_height, radius } => {
                Shape::cylinder(real(half_height)?, real(radius)?)
            }
            Kind::Cone { half_height, radius } => Shape::cone(real(half_height)?, real(radius)?),
            Kind::Triangle { points: [a, b, c] } => {
                Shape::triangle(vector(a)?, vector(b)?, vector(c)?)
            }
            Kind::Plane { normal, offset } => {
                Plane { normal: direction(normal)?, offset: real(offset)? }.into()
            }
            Kind::Hull { ref path, ref points, scale, max_vertices } => {
                let cloud = source(&self.folder, path.as_deref(), points.as_deref(), None, scale)?;
                return Ok(Geometry::hull_within(
                    &cloud.points()?,
                    max_vertices.unwrap_or(MAX_HULL_VERTICES),
                )?);
            }
            Kind::Mesh { ref path, ref points, ref triangles, scale } => {
                let mesh = source(
                    &self.folder,
                    path.as_deref(),
                    points.as_deref(),
                    triangles.as_deref(),
                    scale,
                )?;
                return Ok(Geometry::mesh(mesh.points()?, &mesh.triangles)?);
            }
            Kind::Decomposed(ref spec) => return Ok(self.decomposed(spec)?.0.clone()),
            Kind::HeightField { ref heights, spacing } => return height_field(heights, spacing),
            Kind::Compound { .. } => {
                return Err(ImportError::new("the children of a compound must be convex"));
            }
        };
        shape
            .validate()
            .map_err(|error| ImportError::new(format!("{error}, in the {}", describe(kind))))?;
        Ok(shape.into())
    }
}

impl Decomposed {
    fn build<R: Real>(&self, folder: &Path) -> Result<(Geometry<R>, R), ImportError> {
        let Self { path, points, triangles, scale, .. } = self;
        let mesh =
            source(folder, path.as_deref(), points.as_deref(), triangles.as_deref(), *scale)?;
        let mut options = Options::default();
        options.method = if self.shell { Method::Shell } else { Method::Solid };
        options.concavity = self.concavity.map_or(Ok(options.concavity), real)?;
        options.max_pieces = self.max_pieces.unwrap_or(options.max_pieces);
        options.max_vertices = self.max_vertices.unwrap_or(options.max_vertices);
        let pieces =
            decompose(&mesh.points()?, &mesh.triangles, &options).map_err(ImportError::new)?;
        Ok((pieces.to_geometry()?, pieces.volume_ratio().unwrap_or(R::ONE)))
    }
}

/// A primitive with its numbers, for a message.
fn describe(kind: &Kind) -> String {
    format!("{kind:?}").to_lowercase()
}

/// The scaled mesh of a file, or of the points and triangles given in its place.
fn source(
    folder: &Path,
    path: Option<&Path>,
    points: Option<&[[f64; 3]]>,
    triangles: Option<&[[u32; 3]]>,
    scale: Option<Scale>,
) -> Result<MeshData, ImportError> {
    let mesh = match (path, points, triangles) {
        (Some(path), None, None) => MeshData::load(&folder.join(path))?,
        (None, Some(points), _) => {
            MeshData { vertices: points.into(), triangles: triangles.unwrap_or_default().into() }
        }
        _ => {
            return Err(ImportError::new(
                "the shape needs either a `path` or `points`, and not both",
            ));
        }
    };
    Ok(match scale {
        None => mesh,
        Some(Scale::Uniform(factor)) => mesh.scaled([factor; 3]),
        Some(Scale::Axes(factors)) => mesh.scaled(factors),
    })
}

fn height_field<R: Real>(rows: &[Vec<f64>], [x, z]: [f64; 2]) -> Result<Geometry<R>, ImportError> {
    let columns = rows.first().map_or(0, Vec::len);
    if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != columns) {
        return Err(ImportError::new(format!(
            "row {index} has {} heights, but row 0 has {columns}",
            row.len()
        )));
    }
    let heights = rows.iter().flatten().copied().map(real).collect::<Result<_, _>>()?;
    Ok(Geometry::height_field(heights, columns, Vec2::new(real(x)?, real(z)?))?)
}
