//! What a manifold holds.

use instep_math::{Real, Vec3};

use crate::frame::Frame;

/// Marks the ids of points that were found with the shapes exchanged.
const FLIPPED: u32 = 1 << 31;

/// One point at which two shapes touch, or soon may.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ManifoldPoint<R> {
    /// On the surface of A, in its frame. B's point is `position + normal * separation`.
    pub position: Vec3<R>,
    /// Metres along the normal; negative where the shapes overlap.
    pub separation: R,
    /// Names the features that meet here, so it stays the same while they do.
    pub id: u32,
}

impl<R: Real> ManifoldPoint<R> {
    pub(super) const ZERO: Self = Self { position: Vec3::ZERO, separation: R::ZERO, id: 0 };
}

/// One to four points that share a normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("ContactManifold"))]
pub struct Manifold<R> {
    /// Of unit length, from A toward B, in the frame of A.
    pub normal: Vec3<R>,
    points: [ManifoldPoint<R>; 4],
    count: u8,
}

impl<R: Real> Manifold<R> {
    #[inline]
    pub(super) fn new(normal: Vec3<R>) -> Self {
        Self { normal, points: [ManifoldPoint::ZERO; 4], count: 0 }
    }

    /// The points.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint<R>] {
        self.points.get(..usize::from(self.count)).unwrap_or(&[])
    }

    /// The least separation of any point.
    pub fn separation(&self) -> R {
        self.points().iter().fold(R::MAX, |least, point| least.min(point.separation))
    }

    #[inline]
    pub(super) fn push(&mut self, point: ManifoldPoint<R>) {
        if let Some(free) = self.points.get_mut(usize::from(self.count)) {
            *free = point;
            self.count += 1;
        }
    }

    /// Exchanges the shapes, given where the present A lies in the frame of the present B.
    pub(super) fn flip(&mut self, a_in_b: &Frame<R>) {
        for point in self.points.iter_mut().take(usize::from(self.count)) {
            point.position = a_in_b.point_out(point.position + self.normal * point.separation);
            point.id ^= FLIPPED;
        }
        self.normal = -a_in_b.vector_out(self.normal);
    }
}

/// Whether two shapes are within a margin of each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Proximity<R> {
    /// They are, at these points.
    Touching(Manifold<R>),
    /// There is no contact, and the shapes are at least this many metres apart.
    ///
    /// There will be none until they have moved by this less the margin, rounding included. The
    /// bound may be as low as zero, as it is beside the internal edge of a mesh.
    Apart(R),
}
