//! A facet against the parts of an obstacle: by their [features](super::feature) if they are round or of a mesh, and
//! otherwise by a manifold.

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_narrowphase::{Manifold, Proximity, manifold};
use instep_shapes::{Cone, Cylinder, Part, Shape, ShapeKind, ShapeKinds};
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_key};

use super::feature::Placed;
use super::{Curve, Kinds, Search, core_of, drop_repeats};
use crate::contact::Contact;
use crate::contact::plane::{Plane, weights_on};
use crate::member::{NONE, Node};
use crate::tuning::{CONTACT_MARGIN, CORNER_WEIGHT, LEAST_TILT};
use crate::view::Facet;

/// The kinds that have edges or rims.
const ANGULAR: ShapeKinds = {
    use ShapeKind::{Cone, Cuboid, Cylinder, Hull, Triangle};
    ShapeKinds::of(&[Cuboid, Hull, Cylinder, Cone, Triangle]).union(ShapeKinds::COMPOSITE)
};

/// The greatest that a convex part has where its outward `normal` is this, unless it is flat there. By Meusnier's
/// theorem a rim of radius `r` has `r / sin α`, where `α` is the angle between the normal and the rim's axis.
fn radius_of_curvature<R: Real, K: Kinds>(part: &Part<'_, R>, normal: Vec3<R>) -> R {
    match &part.shape {
        Shape::Cylinder(Cylinder { radius, .. }) | Shape::Cone(Cone { radius, .. }) => {
            let axis = part.pose.map_or(Vec3::Y, |pose| pose.transform_vector(Vec3::Y));
            *radius / normal.cross(axis).length().max(R::of(LEAST_TILT))
        }
        shape => shape
            .among(K::KINDS.with_parts())
            .as_convex()
            .map_or(R::ZERO, |convex| convex.rounding()),
    }
}

impl<R: Scalar, K: Kinds> Search<'_, R, K> {
    /// Whether the particles' own contacts keep a part from reaching into a facet.
    ///
    /// Either the facet stays clear of a corner's plane, or all three corners have planes that hardly differ.
    /// A convex shape under them rises over the chord between two by at most `(n₁ - n₂) · (x₁ - x₂) / 4`.
    fn is_covered(
        &self,
        nodes: [&Node<R>; 3],
        paths: &[[Vec3<R>; 2]; 3],
        number: u32,
        part: &Part<'_, R>,
    ) -> bool {
        let is_behind = |node: &Node<R>, [start, _]: [Vec3<R>; 2]| {
            let top = || {
                let (convex, pose) = (
                    part.shape.among(K::KINDS.with_parts()).as_convex()?,
                    part.placed(&Pose::IDENTITY),
                );
                let point =
                    pose.transform_point(convex.support(pose.inverse_transform_vector(node.spare)));
                Some(node.spare.dot(point - start) + convex.rounding() + node.height)
            };
            node.part == number
                || node.part != NONE && top().is_some_and(|top| top <= self.tolerance)
        };
        let is_clear = |node: &Node<R>, [own, _]: [Vec3<R>; 2]| {
            let margin =
                if self.obstacle.moves { self.member.margin } else { R::of(CONTACT_MARGIN) };
            let room = self.radius + margin - node.height;
            paths.iter().all(|&[start, path]| {
                node.spare.dot(start - own) + node.spare.dot(path).min(R::ZERO) > room
            })
        };
        let ([a, b, c], [[p, _], [q, _], [r, _]]) = (nodes, *paths);
        let bulges =
            [(a.spare - b.spare, p - q), (b.spare - c.spare, q - r), (c.spare - a.spare, r - p)];
        let is_even = nodes.iter().all(|node| node.part != NONE)
            && bulges.iter().all(|(turn, chord)| turn.dot(*chord) <= self.tolerance.scale_pow2(2));
        nodes.iter().zip(paths).any(|(node, &path)| {
            node.part != NONE && (is_even || is_clear(node, path)) && is_behind(node, path)
        })
    }

    pub(super) fn facet(
        &self,
        facet: &Facet,
        nodes: [&Node<R>; 3],
        is_solid: bool,
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let (paths, first) = (nodes.map(|node| self.path(node)), contacts.len());
        let corners @ [a, b, c] = paths.map(|[start, _]| start);
        let region =
            Aabb::from_points(paths.into_iter().flat_map(|[start, path]| [start, start + path]));
        let outward =
            if is_solid { (b - a).try_unit_cross(c - a).unwrap_or(Vec3::ZERO) } else { Vec3::ZERO };
        let placed = Placed { facet, nodes, paths, outward };
        self.each_part(&region, &mut |number, part| {
            if let Some(core) = core_of(part, Vec3::ZERO).filter(|core| !core.is_cut) {
                return self.against_round(&placed, number, core, contacts);
            }
            if !const { K::KINDS.intersects(ANGULAR) }
                || self.is_covered(nodes, &paths, number, part)
            {
                return Ok(());
            }
            if let (Shape::Triangle(triangle), Some(border)) = (&part.shape, &part.border) {
                return self.against_mesh(&placed, number, (triangle, border), contacts);
            }
            let Some(Plane { normal, found: (manifold, moved, unrounded), .. }) =
                self.facing(facet, &paths, part)
            else {
                return Ok(());
            };
            // What has got inside a solid is let out.
            for (point, place) in
                manifold.points().iter().zip(0..).filter(|_| normal.dot(outward) <= R::ZERO)
            {
                let on_part =
                    part.pose.map_or(point.position, |pose| pose.transform_point(point.position));
                let height = point.separation + self.radius - unrounded;
                let [u, v, w] = weights_on(moved, on_part + normal * height);
                let weighted = |[p, q, r]: [Vec3<R>; 3]| p + (q - p) * v + (r - p) * w;
                // With the tolerance, a facet that is only just not covered has nothing to bear.
                let gap = normal.dot(weighted(corners) - on_part) - self.radius + self.tolerance;
                let plane =
                    Plane::new(normal, gap, R::ZERO, weighted(paths.map(|[_, path]| path)), ());
                let ([i, j, k], [p, q, r]) = (facet.padded(), nodes);
                let mut all = [(i, u, p), (j, v, q), (k, w, r)];
                sort_by_key(&mut all[..], |&(_, weight, _)| (-weight).order_key());
                // An edge may run over the side of a cylinder.
                let is_edge = all[2].1 == R::ZERO && all[0].0 != all[1].0;
                let (corners, curve) = match core_of(part, normal).filter(|_| is_edge) {
                    Some(core) => (&all[..2], Curve::Round(core)),
                    None if all[0].1 >= R::of(CORNER_WEIGHT) => continue,
                    None => (
                        &all[..],
                        Curve::of(part, self.radius + radius_of_curvature::<R, K>(part, normal)),
                    ),
                };
                if plane.least() < self.member.margin {
                    self.add(corners, (number, place), [on_part, normal], (gap, curve), contacts)?;
                }
            }
            Ok(())
        })?;
        sort_by_key(contacts.get_mut(first..).unwrap_or_default(), |contact| contact.port);
        // The triangles round a corner of a mesh all give it.
        drop_repeats(contacts, first, |a, b| a.is_round && a.nodes == b.nodes && a.core == b.core);
        Ok(())
    }

    /// The plane of a part for a facet. With it come their manifold, the facet's corners at that time, and
    /// the radius that the manifold's separations leave out.
    #[inline(never)]
    #[allow(clippy::type_complexity, reason = "its one caller takes it apart")]
    fn facing(
        &self,
        facet: &Facet,
        paths: &[[Vec3<R>; 2]; 3],
        part: &Part<'_, R>,
    ) -> Option<Plane<R, (Manifold<R>, [Vec3<R>; 3], R)>> {
        let kinds = K::KINDS.with(ShapeKind::Triangle).with(ShapeKind::Capsule);
        let reach = paths.iter().fold(R::ZERO, |most, [_, path]| most.max(path.length()))
            + self.member.margin;
        Plane::along_path(self.tolerance * R::HALF, |time| {
            let moved = paths.map(|[start, path]| start + path * time);
            let (shape, pose, unrounded) = facet.shape(moved, self.radius)?;
            let pose = part.pose.map_or(pose, |own| own.inv_mul(&pose));
            let Proximity::Touching(found) =
                manifold(kinds, part, &Part::whole(shape), &pose, reach + unrounded)
            else {
                return None;
            };
            let normal = part.pose.map_or(found.normal, |own| own.transform_vector(found.normal));
            let deepest = found.points().iter().min_by_key(|point| point.separation.order_key())?;
            let point =
                part.pose.map_or(deepest.position, |own| own.transform_point(deepest.position));
            let ([_, v, w], [[_, p], [_, q], [_, r]]) = (
                weights_on(moved, point + normal * (deepest.separation + self.radius - unrounded)),
                *paths,
            );
            Some(Plane::new(
                normal,
                deepest.separation - unrounded,
                time,
                p + (q - p) * v + (r - p) * w,
                (found, moved, unrounded),
            ))
        })
    }
}
