//! The inner edges that a triangle knows of.
//!
//! Alone, a triangle pushes sideways at its edges. In a surface that push is real only where the
//! neighbour across the edge falls away behind it. Anywhere else the triangle may push only along
//! its own normal.

use instep_math::{Real, Vec3};
use instep_shapes::{Border, Triangle};

use crate::manifold::patch::{ShapePair, single};
use crate::tolerance::{
    FLAT_CORNER_COSINE, INTERNAL_EDGE_DEPTH_RATIO, PARALLEL_COSINE, PARALLEL_SINE,
};
use crate::{Contact, Manifold};

/// The manifold that takes the place of `contact`, if that is on a hidden edge or corner of the
/// triangle, which is the first of `shapes`. It may have no points.
///
/// `centre` is that of the other shape.
pub(crate) fn correct<R: Real>(
    shapes: &ShapePair<'_, R>,
    (triangle, border): (&Triangle<R>, &Border<R>),
    centre: Vec3<R>,
    contact: &Contact<R>,
) -> Option<Manifold<R>> {
    let front = triangle.normal()?;
    let is_in_front = front.dot(centre - triangle.points[0]) >= R::ZERO;
    let normal = if is_in_front { front } else { -front };
    let cosine = normal.dot(contact.normal);
    if cosine > R::of(PARALLEL_COSINE) {
        return Some(shapes.around(&Contact { normal, ..*contact }));
    }
    let hidden = hidden_feature(triangle, border, contact.normal, is_in_front)?;
    let manifold = shapes.along(normal);
    if manifold.points().is_empty()
        && hidden == Hidden::FlatCorner
        && cosine > R::of(FLAT_CORNER_COSINE)
        && contact.distance <= R::ZERO
    {
        // The top of a gentle dome belongs to no face, and something must hold a ball there.
        // Any earlier, the corner would brake what rolls toward it.
        return Some(single(&Contact { normal, ..*contact }));
    }
    let depth = R::ZERO.max(-contact.distance);
    let deepest = depth * R::of(INTERNAL_EDGE_DEPTH_RATIO) + shapes.limits.slack;
    Some(if manifold.separation() >= -deepest { manifold } else { Manifold::new(normal) })
}

/// Why a feature cannot be touched.
#[derive(PartialEq)]
enum Hidden {
    /// A neighbour stands out further along the contact's normal.
    BehindNeighbour,
    /// Neither edge at the corner is a ridge.
    FlatCorner,
}

/// Whether the triangle's furthest feature along `normal` is hidden.
fn hidden_feature<R: Real>(
    triangle: &Triangle<R>,
    border: &Border<R>,
    normal: Vec3<R>,
    is_in_front: bool,
) -> Option<Hidden> {
    let ([a, b, c], [ab, bc, ca]) = (triangle.points, border.wings);
    let top = Vec3::new(R::ZERO, normal.dot(b - a), normal.dot(c - a)).max_position();
    // The top corner, and the far end and the wing of each edge there.
    let (corner, edges) = match top {
        0 => (a, [(b, ab), (c, ca)]),
        1 => (b, [(c, bc), (a, ab)]),
        _ => (c, [(a, ca), (b, bc)]),
    };
    // Tilts along and across an edge add up, and together must not pass for the face's normal.
    let tolerance = R::of(PARALLEL_SINE) * R::HALF;
    // For each edge: how steeply it falls from the corner, and whether its neighbour stands out.
    let [first, second] = edges.map(|(end, wing)| {
        let along = (end - corner).normalize_or_zero();
        let across = (wing - corner).reject_from_normalized(along).normalize_or_zero();
        (-normal.dot(along), normal.dot(across) > tolerance, normal.dot(wing - corner) > R::ZERO)
    });
    let (fall, is_covered, _) = if second.0 < first.0 { second } else { first };
    if fall <= tolerance {
        return is_covered.then_some(Hidden::BehindNeighbour);
    }
    if !border.corners().get(top)?.is_exposed(is_in_front) {
        return Some(Hidden::FlatCorner);
    }
    let stands_out = |(_, is_covered, is_higher): (R, bool, bool)| is_covered && is_higher;
    (stands_out(first) || stands_out(second)).then_some(Hidden::BehindNeighbour)
}
