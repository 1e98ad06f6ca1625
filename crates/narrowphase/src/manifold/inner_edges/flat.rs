//! The level stretches of a mesh or a height field, which have no inner edges at all.
//!
//! A shape across two triangles would have a contact with each. The solver takes those in turn, and
//! that bias alone steers a rolling barrel off its line.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::{Fold, Part, Plane, Shape, ShapeKind, ShapeKinds, SupportMap, Triangle};

use super::is_same_normal;
use crate::tolerance::FLUSH_HEIGHT;
use crate::{Manifold, Proximity, manifold};

/// The plane of a triangle, in the frame of its mesh.
#[derive(Clone, Copy, Debug)]
pub struct Flat<R: Real>(Plane<R>);

impl<R: Real> Flat<R> {
    /// That of a part, if it is a triangle with a neighbour in the same plane.
    pub fn of(part: &Part<'_, R>) -> Option<Self> {
        let Shape::Triangle(triangle) = &part.shape else { return None };
        let normal = part.border?.edges.contains(&Fold::Flat).then(|| triangle.normal())??;
        Some(Self(Plane { normal, offset: normal.dot(triangle.points[0]) }))
    }

    /// Whether a triangle lies in it.
    pub fn holds(&self, triangle: &Triangle<R>) -> bool {
        let Self(plane) = self;
        let is_parallel = |normal: Vec3<R>| {
            [normal, -normal].into_iter().any(|side| is_same_normal(side, plane.normal))
        };
        plane.height_of(triangle.centre()).abs() <= R::of(FLUSH_HEIGHT)
            && triangle.normal().is_some_and(is_parallel)
    }

    /// Whether a point is over a triangle that lies in it, or within rounding of one.
    fn bears(&self, triangle: &Triangle<R>, point: Vec3<R>) -> bool {
        let [a, b, c] = triangle.points;
        let [x, y, z] = [(a, b), (b, c), (c, a)].map(|(start, end)| {
            let inward = Vec3::from_wide_direction(self.0.normal.cross_wide(end - start));
            inward.dot(point - start)
        });
        let slack =
            crate::tolerance::noise((point - a).abs().max_element() + point.abs().max_element());
        (x.min(y).min(z) >= -slack || x.max(y).max(z) <= slack) && self.holds(triangle)
    }
}

/// [`manifold`], for parts of two `shapes` of which one is a triangle and the other a solid. It is
/// that of the triangle's whole plane, and `None` unless each point of it is on the mesh, and
/// the solid's centre is over it. A solid that only reaches the rim may be deep in the plane.
#[inline(always)]
pub fn flat_manifold<R: Real>(
    kinds: ShapeKinds,
    shapes: [&Shape<'_, R>; 2],
    [a, b]: [&Part<'_, R>; 2],
    b_in_a: &Pose<R>,
    margin: R,
) -> Option<Manifold<R>> {
    let is_first = a.border.is_some();
    let (ground, part, rider) = if is_first { (shapes[0], a, b) } else { (shapes[1], b, a) };
    let (flat, convex) = (Flat::of(part)?, rider.shape.among(kinds.with_parts()).as_convex()?);
    let Shape::Triangle(own) = &part.shape else { return None };
    let rider_in_ground = if is_first { *b_in_a } else { b_in_a.inverse() };
    let Plane { normal, offset } = flat.0;
    let centre = rider_in_ground.transform_point(convex.centre());
    let height = flat.0.height_of(centre);
    let facing = if height < R::ZERO { Plane { normal: -normal, offset: -offset } } else { flat.0 };
    let plane = Part::whole(Shape::Plane(facing));
    let kinds_with_plane = kinds.with(ShapeKind::Plane);
    let Proximity::Touching(mut found) =
        manifold(kinds_with_plane, &plane, rider, &rider_in_ground, margin)
    else {
        return None;
    };
    let is_borne = |point: Vec3<R>| {
        let mut is_borne = flat.bears(own, point);
        if !is_borne {
            let region = Aabb::from_centre(point, Vec3::splat(R::of(FLUSH_HEIGHT)));
            ground.among(kinds).parts_in(&region, &mut |index| {
                let triangle = ground.among(kinds).triangle(index);
                is_borne =
                    is_borne || triangle.is_some_and(|triangle| flat.bears(&triangle, point));
            });
        }
        is_borne
    };
    let mut points =
        found.points().iter().map(|point| point.position).chain([centre - normal * height]);
    let is_flat = rider.border.is_none() && points.all(is_borne);
    if is_flat && !is_first {
        found.flip(&crate::frame::Frame::new(b_in_a));
    }
    is_flat.then_some(found)
}
