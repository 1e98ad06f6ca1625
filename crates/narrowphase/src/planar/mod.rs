//! Convex shapes in the plane: [`sat`] for polygons, [`gjk`] and [`epa`] for any support map.
//!
//! ```
//! use instep_math::Vec2;
//! use instep_narrowphase::planar::{self, Circle, Polygon, Pose};
//!
//! let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from_array);
//! let (square, coin) = (Polygon::new(&corners)?, Circle { radius: 0.5 });
//!
//! let above = |height| Pose::new(Vec2::new(0.25, height), 0.0);
//! assert_eq!(planar::sat(&square, &square, &above(1.75)).depth, 0.25);
//! assert_eq!(planar::gjk(&square, &coin, &above(3.0)).unwrap().distance, 1.5);
//! assert_eq!(planar::epa(&square, &coin, &above(0.75), &mut [Vec2::ZERO; 16]).distance, -0.75);
//! # Ok::<(), instep_narrowphase::QueryError>(())
//! ```

mod search;
mod shapes;

use instep_math::{Real, Vec2};

pub use search::{epa, gjk};
pub use shapes::{Capsule, Circle, Polygon, SupportMap};

/// Where one frame lies in another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pose<R> {
    /// Of the inner frame's origin.
    pub position: Vec2<R>,
    /// The inner frame's X axis, of unit length: the cosine and the sine of its angle.
    pub rotation: Vec2<R>,
}

impl<R: Real> Pose<R> {
    /// At `position`, turned anticlockwise by `angle` radians.
    pub fn new(position: Vec2<R>, angle: R) -> Self {
        Self { position, rotation: Vec2::from_angle(angle) }
    }

    /// A point of the inner frame, in the outer one.
    pub fn transform_point(&self, point: Vec2<R>) -> Vec2<R> {
        self.rotation.rotate(point) + self.position
    }

    /// Where the outer frame lies in the inner one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = Vec2::new(self.rotation.x, -self.rotation.y);
        Self { position: -rotation.rotate(self.position), rotation }
    }
}

/// The axis along which two polygons overlap least.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Axis<R> {
    /// Of unit length, from A toward B, in the frame of A.
    pub normal: Vec2<R>,
    /// The overlap along the normal: the least depth. If negative the polygons are apart, by at
    /// least that much.
    pub depth: R,
}

/// A [`Contact`](crate::Contact) in the plane, in the frame of A.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Contact<R> {
    /// Between the outlines. Negative for an overlap: minus its depth.
    pub distance: R,
    /// The true distance is no less than this, rounding apart.
    pub lower_bound: R,
    /// The true distance is no more than this, rounding apart.
    pub upper_bound: R,
    /// Of unit length, from A toward B.
    pub normal: Vec2<R>,
    /// On the outline of A.
    pub point_a: Vec2<R>,
    /// On the outline of B.
    pub point_b: Vec2<R>,
    /// False if memory, iterations or precision ran out before the bounds met.
    pub converged: bool,
}

/// The separating axis test: the best of both polygons' edge normals.
pub fn sat<R: Real>(a: &Polygon<'_, R>, b: &Polygon<'_, R>, b_in_a: &Pose<R>) -> Axis<R> {
    let (of_a, of_b) = (best_edge(a, b, b_in_a), best_edge(b, a, &b_in_a.inverse()));
    if of_b.depth < of_a.depth {
        Axis { normal: -b_in_a.rotation.rotate(of_b.normal), ..of_b }
    } else {
        of_a
    }
}

/// The edge of `a` that `b` crosses least.
fn best_edge<R: Real>(a: &Polygon<'_, R>, b: &Polygon<'_, R>, b_in_a: &Pose<R>) -> Axis<R> {
    let into_b = b_in_a.inverse().rotation;
    let axes = a.edges().map(|(corner, normal)| {
        let lowest = b_in_a.transform_point(b.support(into_b.rotate(-normal)));
        Axis { normal, depth: normal.dot(corner - lowest) }
    });
    let none = Axis { normal: Vec2::X, depth: R::MAX };
    axes.fold(none, |best, next| if next.depth < best.depth { next } else { best })
}
