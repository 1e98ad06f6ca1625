//! The inner edges that a nearer contact shows.
//!
//! A shape's contact with the tile under it shows that the side of the next is buried: nothing of
//! that tile rises above the plane that the shape rests on. The test needs no shared corners, so it
//! serves separate bodies, the children of a compound and the triangles of different meshes alike.

use instep_math::{Pose, Real, Vec3};
use instep_shapes::{Plane, Shape, ShapeKind, ShapeKinds, SupportMap};

use crate::tolerance::{FLUSH_DIP, FLUSH_HEIGHT, NEAR_NORMAL, SAME_NORMAL};

/// Where a shape touches a piece of ground.
#[derive(Clone, Copy, Debug)]
pub struct Floor<R> {
    /// From the ground toward the shape.
    pub up: Vec3<R>,
    /// On the ground.
    pub point: Vec3<R>,
    /// In metres.
    pub separation: R,
    /// Whether the shape lies on a face of its own.
    pub is_flat: bool,
}

/// A convex piece of ground.
#[derive(Debug)]
pub struct Piece<'a, R: Real> {
    /// Never a composite.
    pub shape: Shape<'a, R>,
    /// In the frame of the floors that it is compared with.
    pub pose: Pose<R>,
}

impl<R: Real> Floor<R> {
    /// Whether a point is flush with this floor, or under it.
    #[inline]
    pub fn buries(&self, point: Vec3<R>) -> bool {
        self.up.dot(point - self.point) <= R::of(FLUSH_HEIGHT)
    }

    /// Whether it can hide another contact: what a shape rests on is nearer than all that it hides.
    #[inline]
    pub fn is_before(&self, other: &Self) -> bool {
        let dip = if self.is_flat { R::of(FLUSH_DIP) } else { R::of(FLUSH_HEIGHT).scale_pow2(-4) };
        !is_same_normal(self.up, other.up) && self.separation <= other.separation + dip
    }

    /// The same with the normal of its own `piece`. A flat contact may have that of the shape's face,
    /// which misses a distant piece by millimetres at the slightest tilt.
    #[inline(always)]
    pub fn levelled(&self, kinds: ShapeKinds, piece: &Piece<'_, R>) -> Self {
        let face = self.is_flat.then(|| piece.face_at(kinds, self.point, self.up)).flatten();
        let up = face.filter(|face| face.abs_diff_eq(self.up, R::of(NEAR_NORMAL)));
        Self { up: up.unwrap_or(self.up), ..*self }
    }

    /// The normal that a contact with a `piece` should have instead, given that this buries its points.
    #[inline(always)]
    pub fn better_normal(
        &self,
        kinds: ShapeKinds,
        piece: &Piece<'_, R>,
        own: &Self,
    ) -> Option<Vec3<R>> {
        // A piece that rises from a buried edge is a ramp, and is met on its slope.
        let better = match self.buries(piece.support(kinds, self.up)?) {
            true => self.up,
            false => (piece.face_at(kinds, own.point, self.up))
                .filter(|face| face.dot(self.up) > own.up.dot(self.up))?,
        };
        (!is_same_normal(better, own.up)).then_some(better)
    }
}

impl<R: Real> Piece<'_, R> {
    /// The furthest point along `up`. A plane has none.
    #[inline(always)]
    fn support(&self, kinds: ShapeKinds, up: Vec3<R>) -> Option<Vec3<R>> {
        let convex = self.shape.among(kinds).as_convex()?;
        let core = convex.support(self.pose.inverse_transform_vector(up));
        Some(self.pose.transform_point(core) + up * convex.rounding())
    }

    /// Of the faces that hold `point`, the normal nearest `up`.
    #[inline(always)]
    fn face_at(&self, kinds: ShapeKinds, point: Vec3<R>, up: Vec3<R>) -> Option<Vec3<R>> {
        let (point, up) =
            (self.pose.inverse_transform_point(point), self.pose.inverse_transform_vector(up));
        Some(self.pose.transform_vector(face_at(kinds, &self.shape, point, up)?))
    }
}

/// Whether two unit normals count as one.
#[inline]
pub fn is_same_normal<R: Real>(normal: Vec3<R>, other: Vec3<R>) -> bool {
    normal.abs_diff_eq(other, R::of(SAME_NORMAL))
}

/// Of a polyhedron's faces that are flush with `point`, the normal that is nearest `direction`.
#[inline(always)]
fn face_at<R: Real>(
    kinds: ShapeKinds,
    shape: &Shape<'_, R>,
    point: Vec3<R>,
    direction: Vec3<R>,
) -> Option<Vec3<R>> {
    let mut best: Option<Vec3<R>> = None;
    let mut offer = |plane: Plane<R>| {
        if plane.height_of(point).abs() <= R::of(FLUSH_HEIGHT)
            && best.is_none_or(|best| plane.normal.dot(direction) > best.dot(direction))
        {
            best = Some(plane.normal);
        }
    };
    match shape {
        Shape::Cuboid(cuboid) if kinds.contains(ShapeKind::Cuboid) => {
            for index in 0..6 {
                let normal =
                    Vec3::ZERO.with(index / 2, if index % 2 == 0 { R::ONE } else { R::NEG_ONE });
                offer(Plane { normal, offset: cuboid.half_extents.get(index / 2) });
            }
        }
        Shape::Hull(hull) if kinds.contains(ShapeKind::Hull) => {
            hull.faces().iter().for_each(|face| offer(face.plane));
        }
        Shape::Triangle(triangle) if kinds.contains(ShapeKind::Triangle) => {
            let front = triangle.normal()?;
            let normal = if front.dot(direction) < R::ZERO { -front } else { front };
            offer(Plane { normal, offset: normal.dot(triangle.centre()) });
        }
        _ => {}
    }
    best
}
