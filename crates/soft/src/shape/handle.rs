//! A handle to a rest shape that can be kept for as long as it is needed.

#[cfg(all(feature = "alloc", not(target_has_atomic = "ptr")))]
use alloc::rc::Rc as Shared;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use alloc::sync::Arc as Shared;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec};

use instep_math::Real;
#[cfg(feature = "alloc")]
use instep_math::Vec3;

use super::RestShape;
#[cfg(feature = "alloc")]
use super::{Binding, Elements, Skin, check_counts};
use crate::error::Error;

/// A [`RestShape`] without a lifetime: a view of constants or, with `alloc`, shared tables on the heap.
/// It has been checked, and cloning it copies no tables.
#[derive(Clone, Debug)]
pub struct SoftShape<R: Real> {
    source: Source<R>,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
enum Source<R: Real> {
    Constant(RestShape<'static, R>),
    #[cfg(feature = "alloc")]
    Shared(Shared<Tables<R>>),
}

#[cfg(feature = "alloc")]
#[derive(Debug)]
struct Tables<R> {
    points: Box<[Vec3<R>]>,
    corners: usize,
    indices: Box<[u32]>,
    sides: Box<[u32]>,
    /// Of the skin, and so empty if there is none.
    vertices: Box<[Binding<R>]>,
    triangles: Box<[[u32; 3]]>,
}

#[cfg(feature = "alloc")]
impl<R: Real> Tables<R> {
    fn shape(&self) -> RestShape<'_, R> {
        let elements = match self.corners {
            2 => Elements::Edges(self.indices.as_chunks().0),
            3 => Elements::Triangles(self.indices.as_chunks().0),
            _ => Elements::Tetrahedra(self.indices.as_chunks().0),
        };
        let skin = Some(Skin::new(&self.vertices, &self.triangles));
        RestShape {
            skin: skin.filter(|_| !self.vertices.is_empty()),
            ..RestShape::new(&self.points, elements, &self.sides)
        }
    }
}

impl<R: Real> SoftShape<R> {
    /// A handle to constant tables.
    ///
    /// # Errors
    /// As for [`RestShape::validate`].
    pub fn constant(shape: RestShape<'static, R>) -> Result<Self, Error> {
        shape.validate()?;
        Ok(Self { source: Source::Constant(shape), fingerprint: shape.fingerprint() })
    }

    /// A particle at each of the `points`, joined by `elements`.
    ///
    /// # Errors
    /// As for [`RestShape::validate`].
    #[cfg(feature = "alloc")]
    pub fn new(points: &[Vec3<R>], elements: Elements<'_>) -> Result<Self, Error> {
        Self::skinned(points, elements, Skin::new(&[], &[]))
    }

    /// The same, with a `skin` for drawing.
    ///
    /// # Errors
    /// As for [`RestShape::validate`].
    #[cfg(feature = "alloc")]
    pub fn skinned(
        points: &[Vec3<R>],
        elements: Elements<'_>,
        skin: Skin<'_, R>,
    ) -> Result<Self, Error> {
        check_counts(points.len(), elements.count())?;
        let mut sides = vec![0; elements.indices().len()];
        elements.list_sides(&mut sides);
        let tables = Tables {
            points: points.into(),
            corners: elements.corners(),
            indices: elements.indices().into(),
            sides: sides.into(),
            vertices: skin.vertices.into(),
            triangles: skin.triangles.into(),
        };
        tables.shape().validate()?;
        Ok(Self {
            fingerprint: tables.shape().fingerprint(),
            source: Source::Shared(Shared::new(tables)),
        })
    }

    /// Its tables.
    #[inline]
    pub fn shape(&self) -> RestShape<'_, R> {
        match &self.source {
            Source::Constant(shape) => *shape,
            #[cfg(feature = "alloc")]
            Source::Shared(tables) => tables.shape(),
        }
    }

    /// As [`RestShape::fingerprint`], which it remembers.
    pub const fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl<R: Real> PartialEq for SoftShape<R> {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for SoftShape<R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        self.shape().format(formatter);
    }
}
