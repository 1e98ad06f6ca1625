//! A facet against [cores](Core): a point against the whole of it, and a segment against each of its edges.

use instep_math::{Aabb, Real, Vec3, lit};
use instep_shapes::{Border, Triangle};
use instep_solver::Scalar;
use instep_store::{Buffer, Full};

use super::{Curve, Kinds, Search, rolled};
use crate::contact::Contact;
use crate::contact::plane::{Plane, barycentric};
use crate::contact::round::{Core, Path};
use crate::member::Node;
use crate::view::Facet;

/// A facet in an obstacle's frame.
pub(super) struct Placed<'a, R> {
    pub(super) facet: &'a Facet,
    pub(super) nodes: [&'a Node<R>; 3],
    pub(super) paths: [Path<R>; 3],
    /// Its normal if it is of a solid, and otherwise zero.
    pub(super) outward: Vec3<R>,
}

/// Whether some particles have got past a core, given its nearest point, the way to them, and their distance.
type Crossing<'a, R> = &'a dyn Fn(&[Path<R>], [Vec3<R>; 2], R) -> bool;

/// Whether a segment goes through a triangle.
fn pierces<R: Real>([start, end]: [Vec3<R>; 2], triangle @ [a, b, c]: [Vec3<R>; 3]) -> bool {
    let normal = (b - a).try_unit_cross(c - a).unwrap_or(Vec3::ZERO);
    let [from, to] = [start, end].map(|point| normal.dot(point - a));
    (from < R::ZERO) != (to < R::ZERO)
        && barycentric(triangle, start.lerp(end, from / (from - to)))
            .iter()
            .all(|&weight| weight >= R::ZERO)
}

impl<R: Scalar, K: Kinds> Search<'_, R, K> {
    /// A sphere or a capsule. A small facet needs no contacts, since its corners keep it out.
    pub(super) fn against_round(
        &self,
        placed: &Placed<'_, R>,
        part: u32,
        core: Core<R>,
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        // The middle of a triangle with edges `L` is under its corners' sphere by at most `L² / (6 r)`.
        let ([[a, _], [b, _], [c, _]], most) = (placed.paths, core.radius * lit!(R, 6));
        let is_short = |edge: &Vec3<R>| edge.length_squared_wide() <= most.wide_mul(self.tolerance);
        if [b - a, c - b, a - c].iter().all(is_short) {
            return Ok(());
        }
        self.against(placed, (part, 0), core, &|_, _, _| false, contacts)
    }

    /// The edges of a mesh's triangle that stand out toward the facet. Particles see to its face.
    pub(super) fn against_mesh(
        &self,
        placed: &Placed<'_, R>,
        part: u32,
        (triangle, border): (&Triangle<R>, &Border<R>),
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let Some(front) = triangle.normal() else { return Ok(()) };
        let height = |point: Vec3<R>| front.dot(point - triangle.points[0]);
        let ends = placed.paths.iter().flat_map(|&[start, path]| [start, start + path]);
        let region = Aabb::from_points(ends).expanded(self.radius + self.member.margin);
        for ((fold, wing), edge) in border.edges.into_iter().zip(border.wings).zip(0..) {
            let [start, end, own] = rolled(triangle.points, edge);
            let is_outside = |&[point, _]: &Path<R>| fold.is_exposed(height(point) >= R::ZERO);
            // Of the two triangles at an edge, the one with the lesser far corner takes it.
            if wing.to_array() < own.to_array()
                || !placed.paths.iter().any(is_outside)
                || !Aabb::from_points([start, end]).overlaps(&region)
            {
                continue;
            }
            let is_crossed = |paths: &[Path<R>], [point, normal]: [Vec3<R>; 2], depth: R| {
                // How far the surface goes on past the particles, which is more than they have cut off.
                let is_beyond = |far: Vec3<R>| normal.dot(far - point) > depth + depth;
                match *paths {
                    [[a, _], [b, _]] => {
                        let is_cut = |far| pierces([a, b], [start, end, far]);
                        is_beyond(own) && is_beyond(wing) && (is_cut(own) || is_cut(wing))
                    }
                    [[a, _], [b, _], [c, _]] => {
                        (is_beyond(start) || is_beyond(end)) && pierces([start, end], [a, b, c])
                    }
                    _ => false,
                }
            };
            let core = Core { ends: [start, end], ..Core::NONE };
            self.against(placed, (part, 5 * edge), core, &is_crossed, contacts)?;
        }
        Ok(())
    }

    /// Each end of a core against the facet, and the core against each edge. They take five numbers from the `first`.
    #[inline(never)]
    fn against(
        &self,
        placed: &Placed<'_, R>,
        (part, first): (u32, u32),
        core: Core<R>,
        is_crossed: Crossing<'_, R>,
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let ([start, end], corners) = (core.ends, placed.facet.corners().len());
        let features = [([start; 2], 0, corners), ([end; 2], 0, corners)];
        let features = features.into_iter().chain((0..3).map(|edge| (core.ends, edge, 2)));
        let needed = if start == end { 1 } else { 2 * corners - 1 };
        for ((ends, from, count), number) in features.zip(first..).take(needed) {
            let (core, paths) = (Core { ends, ..core }, rolled(placed.paths, from));
            let paths = paths.get(..count).unwrap_or_default();
            let Some(Plane { mut normal, start: mut gap, found: (point, [u, v, w]), .. }) =
                core.plane(paths, self.tolerance, R::ZERO)
            else {
                continue;
            };
            let is_within = [u, v, w].iter().take(count).all(|&weight| weight > R::ZERO)
                && (ends[0] == ends[1]) == (count == 3)
                && (count == 3 || !ends.contains(&point));
            if is_within && is_crossed(paths, [point, normal], gap + self.tolerance) {
                (normal, gap) = (-normal, -gap - self.tolerance * R::TWO);
            }
            let least = core.clearance(normal, paths.iter().map(|&[start, path]| start + path));
            // What has got inside a solid is let out.
            if gap.min(least - self.tolerance) < self.member.margin
                && normal.dot(placed.outward) <= R::ZERO
            {
                let ([i, j, k], [p, q, r]) =
                    (rolled(placed.facet.padded(), from), rolled(placed.nodes, from));
                let (corners, place) =
                    ([(i, u, p), (j, v, q), (k, w, r)], [point + normal * core.radius, normal]);
                let corners = corners.get(..count).unwrap_or_default();
                self.add(corners, (part, number), place, (gap, Curve::Round(core)), contacts)?;
            }
        }
        Ok(())
    }
}
