//! The rest shapes of soft bodies, as they are described and as they are built in a scalar.

use std::any::Any;

use instep::SoftShape as Generic;
use instep::math::{Real, ScalarKind};
use instep::soft::{Binding, Elements, Skin};

use crate::mirror::{Erase, FromGeneric, ToGeneric, unmirrored};
use crate::scalar::PerScalar;
use crate::{Error, Number, Vector};

/// Describes a soft body at rest, in metres. [`instep::SoftShape`] says how each numbers its particles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SoftForm<'a> {
    /// Plain tables.
    Tables {
        /// A particle is at each.
        points: &'a [Vector],
        /// What joins them, which decides the kind of body.
        elements: Elements<'a>,
    },
    /// A solid with a finer surface for drawing.
    Skinned {
        /// A particle is at each.
        points: &'a [Vector],
        /// Indices into `points`.
        tetrahedra: &'a [[u32; 4]],
        /// For each vertex of the skin, a tetrahedron and its last three barycentric coordinates there.
        vertices: &'a [(u32, Vector)],
        /// Indices into `vertices`.
        triangles: &'a [[u32; 3]],
    },
    /// A rope along a parabola.
    Rope {
        /// Where its first and its last particle are.
        ends: [Vector; 2],
        /// From the middle of the straight rope to that of this one.
        sag: Vector,
        /// How many edges it has.
        segments: u32,
    },
    /// A parallelogram of cloth.
    Sheet {
        /// Where its first particle is.
        corner: Vector,
        /// The two that leave that corner.
        sides: [Vector; 2],
        /// Along each side.
        cells: [u32; 2],
    },
    /// Cloth in the shape of a mesh.
    Cloth {
        /// Those that no triangle has are left out.
        vertices: &'a [Vector],
        /// Indices into `vertices`.
        triangles: &'a [[u32; 3]],
    },
    /// A closed sphere of cloth about the origin.
    Ball {
        /// Above zero.
        radius: Number,
        /// How many times each triangle of an icosahedron is split into four.
        splits: u32,
    },
    /// A solid box about the origin.
    Block {
        /// Half of its size along each axis.
        half_extents: Vector,
        /// Along each axis. Each is five tetrahedra.
        cells: [u32; 3],
    },
    /// A solid in the shape of a closed mesh, which becomes its skin.
    Filled {
        /// The mesh's corners.
        vertices: &'a [Vector],
        /// Indices into `vertices`.
        triangles: &'a [[u32; 3]],
        /// Roughly how far apart its particles are.
        spacing: Number,
    },
}

/// A rest shape that is built and checked in one scalar. Its clones share their tables.
#[derive(Clone, Debug, PartialEq)]
pub struct SoftShape(pub(crate) per_scalar!(Generic));

impl SoftForm<'_> {
    /// Builds the shape for worlds in a scalar.
    ///
    /// # Errors
    /// If a number does not fit the scalar, or the shape is degenerate or too large.
    pub fn build(&self, scalar: ScalarKind) -> Result<SoftShape, Error> {
        Ok(SoftShape(in_scalar!(scalar, |R| self.build_in::<R>()?)))
    }

    #[inline(never)]
    fn build_in<R: Real>(&self) -> Result<Generic<R>, Error> {
        Ok(match *self {
            Self::Tables { points, elements } => Generic::new(&points.to_generic()?, elements),
            Self::Skinned { points, tetrahedra, vertices, triangles } => {
                let vertices: Vec<Binding<R>> = vertices.to_generic()?;
                let skin = Skin::new(&vertices, triangles);
                Generic::skinned(&points.to_generic()?, Elements::Tetrahedra(tetrahedra), skin)
            }
            Self::Rope { ends, sag, segments } => {
                let [from, to] = ends.to_generic()?;
                Generic::slack_rope(from, to, sag.to_generic()?, segments)
            }
            Self::Sheet { corner, sides, cells } => {
                Generic::sheet(corner.to_generic()?, sides.to_generic()?, cells)
            }
            Self::Cloth { vertices, triangles } => {
                Generic::cloth(&vertices.to_generic()?, triangles)
            }
            Self::Ball { radius, splits } => Generic::ball(radius.to_generic()?, splits),
            Self::Block { half_extents, cells } => {
                Generic::block(half_extents.to_generic()?, cells)
            }
            Self::Filled { vertices, triangles, spacing } => {
                Generic::filled(&vertices.to_generic()?, triangles, spacing.to_generic()?)
            }
        }?)
    }
}

impl SoftShape {
    /// The scalar of the worlds that can use it.
    pub fn scalar(&self) -> ScalarKind {
        self.0.scalar()
    }

    /// A hash that tells it from other shapes in its scalar.
    pub fn fingerprint(&self) -> u64 {
        dispatch!(&self.0, |shape| shape.fingerprint())
    }

    /// How many particles it has.
    pub fn particle_count(&self) -> usize {
        dispatch!(&self.0, |shape| shape.shape().points().len())
    }

    /// Where each is at rest.
    pub fn points(&self) -> Vec<Vector> {
        dispatch!(&self.0, |shape| shape.shape().points().iter().map(Erase::erase).collect())
    }

    /// What joins them.
    pub fn elements(&self) -> Elements<'_> {
        dispatch!(&self.0, |shape| shape.shape().elements())
    }

    /// For each vertex of its skin, a tetrahedron and its last three barycentric coordinates there.
    pub fn skin_vertices(&self) -> Vec<(u32, Vector)> {
        dispatch!(&self.0, |shape| {
            let vertices = shape.shape().skin().map_or(&[][..], |skin| skin.vertices);
            vertices.iter().map(|vertex| (vertex.element, vertex.weights.erase())).collect()
        })
    }

    /// The triangles of its skin, as indices into [`View::skin`](crate::View::skin). Most shapes have none.
    pub fn skin_triangles(&self) -> &[[u32; 3]] {
        dispatch!(&self.0, |shape| shape.shape().skin().map_or(&[], |skin| skin.triangles))
    }
}

impl<R: Real> FromGeneric<Generic<R>> for SoftShape {
    fn from_generic(generic: &Generic<R>) -> Self {
        let any: &dyn Any = generic;
        let held = (any.downcast_ref().cloned().map(PerScalar::Fixed))
            .or_else(|| any.downcast_ref().cloned().map(PerScalar::F32))
            .or_else(|| any.downcast_ref().cloned().map(PerScalar::F64))
            .or_else(|| any.downcast_ref().cloned().map(PerScalar::FastF32));
        Self(held.unwrap_or_else(|| unmirrored()))
    }
}

impl<R: Real> ToGeneric<Generic<R>> for SoftShape {
    fn to_generic(&self) -> Result<Generic<R>, Error> {
        let held = dispatch!(&self.0, |shape| shape as &dyn Any).downcast_ref().cloned();
        held.ok_or_else(|| Error::other_scalar("soft shape", self.scalar(), R::KIND))
    }
}

impl<R: Real> ToGeneric<Binding<R>> for (u32, Vector) {
    fn to_generic(&self) -> Result<Binding<R>, Error> {
        Ok(Binding::new(self.0, self.1.to_generic()?))
    }
}
