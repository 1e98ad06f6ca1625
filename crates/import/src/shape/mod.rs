//! Shapes as scene files and queries describe them, the same in TOML and JSON.

mod meshed;
mod soft;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::time::Instant;

use instep_math::{Pose, Real, Vec2};
use instep_shapes::{Geometry, Plane, Shape};
use serde::Deserialize;

use self::meshed::{Built, DecomposedSpec, HullSpec, MeshSpec, Meshed};
pub(crate) use self::soft::SoftShapeSpec;
use crate::value::{Direction, Point, Rotation, Tuple, real, vector};
use crate::{ImportError, MeshData};

/// A shape as it is written in a file, in no scalar yet. A [`ShapeLoader`] builds it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ShapeSpec(Kind);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a shape, such as { sphere = { radius = 0.5 } }")]
#[rustfmt::skip]
enum Kind {
    Sphere { radius: f64 },
    Cuboid { half_extents: Point },
    Capsule { half_height: f64, radius: f64 },
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Triangle { points: Tuple<Point, 3> },
    Plane { normal: Direction, #[serde(default)] offset: f64 },
    Hull(Box<HullSpec>),
    Mesh(Box<MeshSpec>),
    Decomposed(Box<DecomposedSpec>),
    HeightField { heights: Vec<Vec<f64>>, spacing: Tuple<f64, 2> },
    Compound { children: Vec<PlacedShape> },
}

impl ShapeSpec {
    /// Adds the mesh files that building the shape reads, given the folder that paths start from.
    pub(crate) fn list_files(&self, folder: &Path, files: &mut Vec<PathBuf>) {
        let own = |kind: &Kind| match kind {
            Kind::Hull(spec) => spec.source().file(folder),
            Kind::Mesh(spec) => spec.source().file(folder),
            Kind::Decomposed(spec) => spec.source().file(folder),
            _ => None,
        };
        let read = |kind: &Kind| own(kind).map(|path| MeshData::files(&path)).unwrap_or_default();
        match &self.0 {
            Kind::Compound { children } => {
                files.extend(children.iter().flat_map(|child| read(&child.shape.0)));
            }
            kind => files.extend(read(kind)),
        }
    }
}

/// A shape with a position and a rotation, both optional.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a shape")]
pub struct PlacedShape {
    shape: ShapeSpec,
    position: Option<Point>,
    #[serde(default)]
    rotation: Rotation,
}

impl PlacedShape {
    fn pose<R: Real>(&self) -> Result<Pose<R>, ImportError> {
        Ok(Pose::new(vector(self.position.map_or([0.0; 3], |point| point.0))?, self.rotation.get()))
    }
}

/// Builds described shapes in one scalar. A shape that is costly to build is built once, and shared.
#[derive(Debug)]
pub struct ShapeLoader<R: Real> {
    folder: PathBuf,
    built: Vec<Built<R>>,
    /// Indices into `built`, by the text of the descriptions.
    known: BTreeMap<String, usize>,
    pub(crate) allowance: Allowance,
}

/// What may yet be spent on building shapes. One shape is always finished.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Allowance {
    /// Triangles and convex parts.
    pub parts: i64,
    pub deadline: Option<Instant>,
}

impl Allowance {
    const ANY: Self = Self { parts: i64::MAX, deadline: None };

    pub(crate) fn check(&self) -> Result<(), ImportError> {
        if self.parts < 0 {
            return Err(ImportError::new("the world may have no more triangles and convex parts"));
        }
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        if is_late { Err(ImportError::new("the time is up")) } else { Ok(()) }
    }
}

impl<R: Real> ShapeLoader<R> {
    /// A loader that takes paths to be relative to `folder`.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            built: Vec::new(),
            known: BTreeMap::new(),
            allowance: Allowance::ANY,
        }
    }

    /// Builds and checks a shape.
    ///
    /// # Errors
    /// If a number is out of range, the shape is degenerate, or its file cannot be read.
    pub fn load(&mut self, ShapeSpec(kind): &ShapeSpec) -> Result<Geometry<R>, ImportError> {
        let Kind::Compound { children } = kind else { return self.single(kind) };
        let child = |placed: &PlacedShape| Ok((placed.pose()?, self.single(&placed.shape.0)?));
        Ok(Geometry::compound(children.iter().map(child).collect::<Result<_, ImportError>>()?)?)
    }

    /// As [`load`](Self::load), with the pose.
    ///
    /// # Errors
    /// Also if the position is out of the scalar's range.
    pub fn load_placed(
        &mut self,
        placed: &PlacedShape,
    ) -> Result<(Pose<R>, Geometry<R>), ImportError> {
        Ok((placed.pose()?, self.load(&placed.shape)?))
    }

    /// The volume of the built shape over that of the solid which it stands for: 1, unless it is
    /// decomposed. Divide a density by this to get the solid's mass.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn volume_ratio(&mut self, ShapeSpec(kind): &ShapeSpec) -> Result<R, ImportError> {
        let Kind::Decomposed(spec) = kind else { return Ok(R::ONE) };
        Ok(self.meshed(spec.as_ref())?.volume_ratio)
    }

    #[inline(never)]
    fn single(&mut self, kind: &Kind) -> Result<Geometry<R>, ImportError> {
        let shape = match *kind {
            Kind::Sphere { radius } => Shape::sphere(real(radius)?),
            Kind::Cuboid { half_extents } => Shape::cuboid(vector(half_extents.0)?),
            Kind::Capsule { half_height, radius } => {
                Shape::capsule(real(half_height)?, real(radius)?)
            }
            Kind::Cylinder { half_height, radius } => {
                Shape::cylinder(real(half_height)?, real(radius)?)
            }
            Kind::Cone { half_height, radius } => Shape::cone(real(half_height)?, real(radius)?),
            Kind::Triangle { points: Tuple([a, b, c]) } => {
                Shape::triangle(vector(a.0)?, vector(b.0)?, vector(c.0)?)
            }
            Kind::Plane { normal, offset } => {
                Plane { normal: normal.get(), offset: real(offset)? }.into()
            }
            Kind::Hull(ref spec) => return Ok(self.meshed(spec.as_ref())?.geometry),
            Kind::Mesh(ref spec) => return Ok(self.meshed(spec.as_ref())?.geometry),
            Kind::Decomposed(ref spec) => return Ok(self.meshed(spec.as_ref())?.geometry),
            Kind::HeightField { ref heights, spacing } => return height_field(heights, spacing.0),
            Kind::Compound { .. } => {
                return Err(ImportError::new("the children of a compound must be convex"));
            }
        };
        let with_values = |error| format!("{error}, in the {}", format!("{kind:?}").to_lowercase());
        shape.validate().map_err(with_values).map_err(ImportError::new)?;
        Ok(shape.into())
    }

    fn meshed(&mut self, spec: &impl Meshed) -> Result<Built<R>, ImportError> {
        if !spec.is_costly() {
            return spec.load(&self.folder);
        }
        let index = match self.known.entry(format!("{spec:?}")) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                self.allowance.check()?;
                let built = spec.load(&self.folder)?;
                self.allowance.parts -= i64::from(built.geometry.shape().part_count());
                self.built.push(built);
                *place.insert(self.built.len() - 1)
            }
        };
        Ok(self.built[index].clone())
    }
}

fn height_field<R: Real>(rows: &[Vec<f64>], [x, z]: [f64; 2]) -> Result<Geometry<R>, ImportError> {
    let columns = rows.first().map_or(0, Vec::len);
    if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != columns) {
        let count = row.len();
        return Err(ImportError::new(format!(
            "row {index} has {count} heights, but row 0 has {columns}"
        )));
    }
    let heights = rows.iter().flatten().copied().map(real).collect::<Result<_, _>>()?;
    Ok(Geometry::height_field(heights, columns, Vec2::new(real(x)?, real(z)?))?)
}
