//! The convex pieces of a shape, and how a triangle meets its neighbours.

use instep_math::{Pose, Real, Vec2, Vec3};

use crate::limits::FLAT_SINE;
use crate::{Shape, Triangle};

/// One convex piece of a shape, or a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Part<'a, R: Real> {
    /// The piece, which is never a composite.
    pub shape: Shape<'a, R>,
    /// Where a compound's child lies in the compound. Other parts share their shape's frame.
    pub pose: Option<Pose<R>>,
    /// What surrounds a triangle of a mesh or a height field.
    pub border: Option<Border<R>>,
}

impl<'a, R: Real> Part<'a, R> {
    /// A shape that is its own only part.
    #[inline]
    pub const fn whole(shape: Shape<'a, R>) -> Self {
        Self { shape, pose: None, border: None }
    }

    /// The pose of the part, given that of the shape it came from.
    #[inline(always)]
    pub fn placed(&self, parent: &Pose<R>) -> Pose<R> {
        match self.pose {
            Some(pose) => *parent * pose,
            None => *parent,
        }
    }

    pub(crate) const fn facet(triangle: Triangle<R>, border: Border<R>) -> Self {
        Self { shape: Shape::Triangle(triangle), pose: None, border: Some(border) }
    }
}

/// How a surface goes on past an edge or a corner of a triangle, seen from the triangle's front.
///
/// A contact may tilt its normal away from the triangle's own only at an
/// [exposed](Self::is_exposed) feature. Anywhere else that is a ghost collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Fold {
    /// In the same plane: hidden from both sides.
    Flat = 0b00,
    /// A ridge: exposed to the front only.
    Convex = 0b01,
    /// A valley: exposed to the back only.
    Concave = 0b10,
    /// A rim, or a corner with both a ridge and a valley: exposed to both sides.
    Open = 0b11,
}

impl Fold {
    /// Whether something on the given side of the triangle can touch the feature itself.
    #[inline]
    pub const fn is_exposed(self, from_front: bool) -> bool {
        self as u8 & if from_front { Self::Convex as u8 } else { Self::Concave as u8 } != 0
    }

    /// How the neighbour that reaches to `wing` meets the edge from `start` to `end` of a triangle
    /// with this unit normal, and the cosine of the angle by which the surface bends there.
    pub(crate) fn between<R: Real>(
        normal: Vec3<R>,
        start: Vec3<R>,
        end: Vec3<R>,
        wing: Vec3<R>,
    ) -> (Self, R) {
        let outward = (end - start).normalize_or_zero().cross(normal);
        let bend =
            Vec2::new(outward.dot(wing - start), normal.dot(wing - start)).normalize_or_zero();
        let fold = if bend.y.abs() > R::of(FLAT_SINE) {
            if bend.y < R::ZERO { Self::Convex } else { Self::Concave }
        } else if bend.x > R::ZERO {
            Self::Flat
        } else {
            // The neighbour doubles back over the triangle, as in a two-sided sheet.
            Self::Open
        };
        (fold, bend.x)
    }

    /// Exposed where both are: either of two neighbours can hide an edge.
    pub(crate) const fn behind(self, other: Self) -> Self {
        Self::from_bits(self as u8 & other as u8)
    }

    const fn from_bits(bits: u8) -> Self {
        match bits & 0b11 {
            0b00 => Self::Flat,
            0b01 => Self::Convex,
            0b10 => Self::Concave,
            _ => Self::Open,
        }
    }
}

/// The surroundings of a triangle. Edge `i` runs from corner `i` to corner `(i + 1) % 3`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Border<R: Real> {
    /// How the surface goes on past each edge.
    pub edges: [Fold; 3],
    /// The far corner of the neighbour across each edge, or the triangle's own far corner where
    /// there is none.
    ///
    /// A contact normal `n` at an edge is a true normal of the surface only if
    /// `n · (wing - corner) <= 0`, whichever way the neighbour is wound.
    pub wings: [Vec3<R>; 3],
}

impl<R: Real> Border<R> {
    /// The exposure of each corner: that of its two edges together.
    ///
    /// A peak whose two edges here are flat is left to the triangles that hold its ridges.
    #[inline]
    pub const fn corners(&self) -> [Fold; 3] {
        let [ab, bc, ca] = self.edges;
        [
            Fold::from_bits(ca as u8 | ab as u8),
            Fold::from_bits(ab as u8 | bc as u8),
            Fold::from_bits(bc as u8 | ca as u8),
        ]
    }
}
