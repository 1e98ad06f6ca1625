//! Manifolds along a normal that the shapes alone would not choose.

use instep_math::{Pose, Real, Vec2, Vec3};
use instep_shapes::{Shape, ShapeKind, ShapeKinds, SupportMap};

use super::patch::{ShapePair, single};
use super::{GENERAL, Limits, Manifold, cuboids};
use crate::frame::Frame;
use crate::tolerance::MANIFOLD_POLYTOPE;
use crate::{Contact, planar};

/// The points at which two convex shapes meet along a chosen unit `normal`, in the frame of `a`.
/// There are none unless their facing features overlap when seen that way, and none for a sphere.
///
/// `kinds` is as for [`manifold`](super::manifold).
#[inline(always)]
pub fn manifold_along<R: Real>(
    kinds: ShapeKinds,
    [a, b]: [&Shape<'_, R>; 2],
    b_in_a: &Pose<R>,
    normal: Vec3<R>,
    margin: R,
) -> Manifold<R> {
    let limits =
        &Limits::new(a.among(kinds).reach(), b.among(kinds).reach(), b_in_a.position, margin);
    let frame = Frame::new(b_in_a);
    match (a, b) {
        (Shape::Cuboid(a), Shape::Cuboid(b)) if kinds.contains(ShapeKind::Cuboid) => {
            cuboids::along(a.half_extents, b.half_extents, frame, normal, limits)
        }
        _ if kinds.intersects(GENERAL) => ShapePair { a, b, frame: &frame, limits }.along(normal),
        _ => Manifold::new(normal),
    }
}

/// The manifold of two convex shapes that overlap and cannot move along a unit `axis`, in the frame
/// of `a`. Its normal is the shortest way out for their shadows along that axis.
#[inline(always)]
pub fn manifold_across<R: Real>(
    kinds: ShapeKinds,
    shapes @ [a, b]: [&Shape<'_, R>; 2],
    b_in_a: &Pose<R>,
    axis: Vec3<R>,
    margin: R,
) -> Option<Manifold<R>> {
    let (right, ahead) = axis.any_orthonormal_pair();
    let first = Shadow { shape: a.among(kinds).as_convex()?, axes: [&right, &ahead] };
    let axes = [&b_in_a.inverse_transform_vector(right), &b_in_a.inverse_transform_vector(ahead)];
    let second = Shadow { shape: b.among(kinds).as_convex()?, axes };
    let position = Vec2::new(right.dot(b_in_a.position), ahead.dot(b_in_a.position));
    let memory = &mut [Vec2::ZERO; MANIFOLD_POLYTOPE];
    let found = planar::epa(&first, &second, &planar::Pose { position, rotation: Vec2::X }, memory);
    let lifted = |flat: Vec2<R>| right * flat.x + ahead * flat.y;
    let manifold = manifold_along(kinds, shapes, b_in_a, lifted(found.normal), margin);
    Some(match manifold.points() {
        [] => single(&Contact::exact(lifted(found.point_a), manifold.normal, found.distance)),
        _ => manifold,
    })
}

/// A shape as it is seen on the plane of two unit `axes`.
struct Shadow<'a, R> {
    shape: &'a dyn SupportMap<R>,
    axes: [&'a Vec3<R>; 2],
}

impl<R: Real> planar::SupportMap<R> for Shadow<'_, R> {
    fn support(&self, direction: Vec2<R>) -> Vec2<R> {
        let [&right, &ahead] = self.axes;
        let point = self.shape.support(right * direction.x + ahead * direction.y);
        Vec2::new(right.dot(point), ahead.dot(point))
    }

    fn rounding(&self) -> R {
        self.shape.rounding()
    }
}
