//! A particle against the parts of an obstacle.

use instep_math::{Aabb, Vec3};
use instep_narrowphase::{closest_on_triangle, on_convex};
use instep_shapes::{Border, Fold, Part, Shape, Triangle};
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_key};

use super::{Curve, Kinds, Search, core_of, drop_repeats, rolled};
use crate::contact::Contact;
use crate::contact::plane::{Plane, barycentric};
use crate::contact::round::Core;
use crate::member::{NONE, Node};
use crate::tuning::{SAME_PLANE, SLOW_SLIDE};

impl<R: Scalar, K: Kinds> Search<'_, R, K> {
    /// Adds a particle's contacts, and has it remember the nearest plane.
    pub(super) fn particle(
        &self,
        node: &mut Node<R>,
        index: u32,
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let ([start, path], first) = (self.path(node), contacts.len());
        self.each_part(&Aabb::new(start, start).swept(path), &mut |number, part| {
            let plane = match (&part.shape, &part.border) {
                (Shape::Triangle(triangle), Some(border)) => {
                    self.over_mesh(part, triangle, border, [start, path])
                }
                _ => self.nearest(part, [start, path]),
            };
            let Some(plane) = plane else { return Ok(()) };
            if node.part == NONE || (plane.start + self.radius, number) < (node.height, node.part) {
                (node.spare, node.height, node.part) =
                    (plane.normal, plane.start + self.radius, number);
            }
            if plane.least() >= self.member.margin {
                return Ok(());
            }
            let is_followed = |core: &Core<R>| {
                let slide = path.reject_from_normalized(plane.normal).abs().max_element();
                self.obstacle.moves || slide > core.radius * R::of(SLOW_SLIDE)
            };
            let core = core_of(part, plane.normal).filter(is_followed);
            let curve = core.map_or(Curve::of(part, R::ZERO), Curve::Round);
            let place = [plane.found, plane.normal];
            self.add(&[(index, R::ONE, node)], (number, 0), place, (plane.start, curve), contacts)
        })?;
        // Triangles in one plane all give the same contact.
        let found = contacts.get_mut(first..).unwrap_or_default();
        sort_by_key(found, |contact| (contact.gap().order_key(), contact.port));
        drop_repeats(contacts, first, |a, b| a.normal.dot(b.normal) >= R::of(SAME_PLANE));
        Ok(())
    }

    /// The plane of a convex part for a particle, and its point on the part.
    fn nearest(
        &self,
        part: &Part<'_, R>,
        [start, path]: [Vec3<R>; 2],
    ) -> Option<Plane<R, Vec3<R>>> {
        Plane::along_path(self.tolerance * R::HALF, |time| {
            let point = start + path * time;
            let own = part.pose.map_or(point, |pose| pose.inverse_transform_point(point));
            let nearest = on_convex(K::KINDS.with_parts(), &part.shape, own)?;
            let normal =
                part.pose.map_or(nearest.normal, |pose| pose.transform_vector(nearest.normal));
            Some(Plane::new(
                normal,
                nearest.distance - self.radius,
                time,
                path,
                point - normal * nearest.distance,
            ))
        })
    }

    /// The same for a triangle of a mesh, whose edges count only where they stand out of the surface.
    fn over_mesh(
        &self,
        part: &Part<'_, R>,
        triangle: &Triangle<R>,
        border: &Border<R>,
        [start, path]: [Vec3<R>; 2],
    ) -> Option<Plane<R, Vec3<R>>> {
        let (corners, front) = (triangle.points, triangle.normal()?);
        let height = front.dot(start - corners[0]);
        let face =
            Plane::new(front * height.signum(), height.abs() - self.radius, R::ZERO, path, ());
        let landing = face.start.saturating_div(face.start - face.end).clamp(R::ZERO, R::ONE);
        let rounding = R::ONE.scale_pow2(-12);
        // Its plane goes on under the far side of a valley, and so can guard the way down from there.
        let is_in_valley = |point: Vec3<R>, edge: u32| {
            let ([from, to, own], [wing, ..]) = (rolled(corners, edge), rolled(border.wings, edge));
            let [fold, ..] = rolled(border.edges, edge);
            let across = (to - from).try_unit_cross(wing - from).unwrap_or(Vec3::ZERO);
            let [own, point] = [own, point].map(|each| across.dot(each - from) >= R::ZERO);
            !fold.is_exposed(height >= R::ZERO) && (fold == Fold::Flat || own == point)
        };
        let is_near = |point: Vec3<R>| {
            closest_on_triangle(corners, point).distance(point) < self.radius + self.member.margin
        };
        for point in [start + path * landing, start] {
            // The weight of each corner is negative past the edge across from it, which is the next but one.
            let [a, b, c] = barycentric(corners, point).map(|weight| weight < -rounding);
            let mut passed = [c, a, b].into_iter().zip(0..).filter(|&(is_past, _)| is_past);
            if !(a || b || c)
                || face.start > -self.tolerance * R::HALF
                    && passed.all(|(_, edge)| is_in_valley(start, edge))
                    && is_near(point)
            {
                let Plane { normal, start, end, .. } = face;
                return Some(Plane {
                    normal,
                    start,
                    end,
                    found: point - normal * normal.dot(point - corners[0]),
                });
            }
        }
        border.edges.iter().any(|fold| fold.is_exposed(height >= R::ZERO)).then_some(())?;
        let plane = self.nearest(part, [start, path])?;
        let [a, b, c] = barycentric(corners, plane.found);
        let is_hidden = |(weight, wing): (R, Vec3<R>)| {
            weight < rounding && plane.normal.dot(wing - plane.found) > self.tolerance * R::HALF
        };
        (![c, a, b].into_iter().zip(border.wings).any(is_hidden)).then_some(plane)
    }
}
