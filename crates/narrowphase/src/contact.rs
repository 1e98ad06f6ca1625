//! The answer to "how far apart, and where?".

use instep_math::{Pose, Real, Vec3};

use crate::frame::Frame;

/// Where two shapes are closest or, if they overlap, the shortest move that parts them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Contact<R> {
    /// Metres between the surfaces. Negative for an overlap: minus its depth.
    pub distance: R,
    /// The true distance is no less than this, rounding apart.
    pub lower_bound: R,
    /// The true distance is no more than this, rounding apart.
    pub upper_bound: R,
    /// Of unit length, from A toward B: moving B this way parts them.
    pub normal: Vec3<R>,
    /// On the surface of A.
    pub point_a: Vec3<R>,
    /// On the surface of B, at `point_a + normal * distance`.
    pub point_b: Vec3<R>,
    /// The triangle or child of A that was touched; 0 for a convex shape.
    pub part_a: u32,
    /// The same for B.
    pub part_b: u32,
    /// False if memory, iterations or precision ran out before the bounds met. The answer is then
    /// the best one found.
    pub converged: bool,
}

impl<R: Real> Contact<R> {
    /// A contact from a closed form.
    pub(crate) fn exact(point_a: Vec3<R>, normal: Vec3<R>, distance: R) -> Self {
        Self {
            distance,
            lower_bound: distance,
            upper_bound: distance,
            normal,
            point_a,
            point_b: point_a + normal * distance,
            part_a: 0,
            part_b: 0,
            converged: true,
        }
    }

    /// The contact of two cores, grown by their rounding radii.
    pub(crate) fn rounded(self, radius_a: R, radius_b: R) -> Self {
        let both = radius_a + radius_b;
        Self {
            distance: self.distance - both,
            lower_bound: self.lower_bound - both,
            upper_bound: self.upper_bound - both,
            point_a: self.point_a + self.normal * radius_a,
            point_b: self.point_b - self.normal * radius_b,
            ..self
        }
    }

    /// The same contact with A and B exchanged.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            point_a: self.point_b,
            point_b: self.point_a,
            part_a: self.part_b,
            part_b: self.part_a,
            ..self
        }
    }

    /// The same contact, carried out of the frame at `pose`.
    #[must_use]
    pub fn transformed(self, pose: &Pose<R>) -> Self {
        self.out_of(&Frame::new(pose))
    }

    pub(crate) fn out_of(self, frame: &Frame<R>) -> Self {
        Self {
            normal: frame.vector_out(self.normal),
            point_a: frame.point_out(self.point_a),
            point_b: frame.point_out(self.point_b),
            ..self
        }
    }
}
