//! A handle to a shape that can be kept for as long as it is needed.

use instep_math::Real;

#[cfg(feature = "alloc")]
use crate::owned::{Owned, Shared};
use crate::{Shape, ShapeKind, ShapeKinds};

/// A shape without a lifetime: a primitive, a view of constants, or (with `alloc`) shared tables on
/// the heap. Cloning copies no tables.
///
/// It is `Send` and `Sync`, except with `alloc` on a target that has no atomic pointers.
#[derive(Clone, Debug)]
pub struct Geometry<R: Real>(pub(crate) Source<R>);

#[derive(Debug)]
pub(crate) enum Source<R: Real> {
    Constant(Shape<'static, R>),
    #[cfg(feature = "alloc")]
    Shared(Shared<Owned<R>>),
}

// Derived, it would clone the shape variant by variant, which takes half a kilobyte of flash.
impl<R: Real> Clone for Source<R> {
    fn clone(&self) -> Self {
        match self {
            Self::Constant(shape) => Self::Constant(*shape),
            #[cfg(feature = "alloc")]
            Self::Shared(owned) => Self::Shared(owned.clone()),
        }
    }
}

impl<R: Real> Geometry<R> {
    /// A handle to a primitive or to constant tables, unchecked.
    pub const fn new(shape: Shape<'static, R>) -> Self {
        Self(Source::Constant(shape))
    }

    /// The shape.
    #[inline]
    pub fn shape(&self) -> Shape<'_, R> {
        match &self.0 {
            Source::Constant(shape) => *shape,
            #[cfg(feature = "alloc")]
            Source::Shared(owned) => owned.shape(),
        }
    }

    /// The kind of the shape.
    #[inline]
    pub fn kind(&self) -> ShapeKind {
        self.shape().kind()
    }

    /// As [`Shape::fingerprint`], and so the same for constant and shared tables. Shared tables
    /// remember theirs; constant ones are hashed at each call.
    pub fn fingerprint(&self) -> u64 {
        match &self.0 {
            Source::Constant(shape) => shape.fingerprint(),
            #[cfg(feature = "alloc")]
            Source::Shared(owned) => owned.fingerprint,
        }
    }

    /// What a world's hash takes from it, with code for `kinds` only: see [`Shape::among`].
    #[inline(always)]
    #[doc(hidden)]
    pub fn digest_among(&self, kinds: ShapeKinds) -> u64 {
        match &self.0 {
            Source::Constant(shape) => shape.among(kinds).digest(),
            #[cfg(feature = "alloc")]
            Source::Shared(owned) => owned.digest,
        }
    }

    /// Whether the tables are on the heap. Such geometry was checked when it was built.
    #[inline]
    pub const fn is_shared(&self) -> bool {
        !matches!(self.0, Source::Constant(_))
    }
}

impl<R: Real> From<Shape<'static, R>> for Geometry<R> {
    fn from(shape: Shape<'static, R>) -> Self {
        Self::new(shape)
    }
}

impl<R: Real> PartialEq for Geometry<R> {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

#[cfg(feature = "defmt")]
impl<R: Real> defmt::Format for Geometry<R> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        self.shape().format(formatter);
    }
}
