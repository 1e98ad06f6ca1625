//! Finds the contacts between two soft bodies, or of one with itself: a particle against a triangle, and an
//! edge against an edge (Bridson, Fedkiw and Anderson, 2002).
//!
//! Facets are paired through a tree. Each particle and each edge belongs to one facet, so that it is tried
//! once (Curtis, Tamstorf and Manocha, 2008).

use instep_broadphase::{BroadPhase, Builder, Bvh};
use instep_math::bounded::mul;
use instep_math::{Aabb, Real, Vec3};
use instep_narrowphase::{closest_between_segments, closest_on_triangle};
use instep_solver::Scalar;
use instep_store::{Buffer, Full};

use super::Contact;
use super::plane::{Plane, fraction_along, weights_on};
use crate::member::{Member, NONE, Node};
use crate::shape::{Elements, Side};
use crate::tuning::{CONTACT_MARGIN, FOLDED};
use crate::view::{Facet, View};

/// Marks a node that is on the rim of cloth, where an edge has no twin that runs the other way.
const ON_RIM: u8 = 1;
/// Marks a node that a facet has taken.
const TAKEN: u8 = 2;

/// A facet, and what belongs to it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Leaf {
    facet: Facet,
    /// A bit for each corner, and then for the edge that leaves each.
    owned: u8,
}

/// Room in the tree for one [`Leaf`].
pub type TreeNodes<R> = [instep_broadphase::Node<R>; 2];

/// One of the two bodies.
struct Party<'a, R: Scalar> {
    member: &'a Member<R>,
    view: &'a View<'a, R>,
    /// Its origin, from the first's.
    shift: Vec3<R>,
    /// The first's unit of mass over its own.
    lightness: R,
}

/// A particle, from the first body's origin and at its drift.
#[derive(Clone, Copy)]
struct Corner<R> {
    node: u32,
    start: Vec3<R>,
    path: Vec3<R>,
    inverse_mass: R,
}

impl<R: Real> Corner<R> {
    fn at(&self, time: R) -> Vec3<R> {
        self.start + self.path * time
    }
}

impl<R: Scalar> Party<'_, R> {
    #[inline]
    fn corners(&self, facet: &Facet, nodes: &[Node<R>], drift: Vec3<R>) -> [Corner<R>; 3] {
        facet.padded().map(|corner| {
            let index = self.member.spot.nodes.start as u32 + corner;
            let read = |node: &Node<R>| (node.position, node.velocity, node.inverse_mass);
            let (position, velocity, inverse_mass) =
                nodes.get(index as usize).map(read).unwrap_or_default();
            let (start, path) = (position + self.shift, (velocity - drift) * self.member.step);
            Corner { node: index, start, path, inverse_mass: mul(inverse_mass, self.lightness) }
        })
    }

    /// Lists its facets that could reach a `region` in the world.
    fn list(
        &self,
        nodes: &mut [Node<R>],
        region: &Aabb<R>,
        leaves: &mut impl Buffer<Leaf>,
    ) -> Result<(), Full> {
        let (View { shape, properties, .. }, nodes) = (self.view, self.member.own(nodes));
        nodes.iter_mut().for_each(|node| node.marks = 0);
        for group in
            shape.side_groups().filter(|_| matches!(shape.elements(), Elements::Triangles(_)))
        {
            let is_whole = group.iter().all(|&side| !self.view.is_torn(Side(side).element()));
            if !(is_whole && matches!(*group, [a, b] if shape.are_wound_alike([Side(a), Side(b)])))
            {
                let [_, ends @ .., _] =
                    Side(group.first().copied().unwrap_or(0)).corners(shape.elements());
                ends.into_iter().for_each(|end| {
                    nodes.get_mut(end as usize).into_iter().for_each(|node| node.marks = ON_RIM)
                });
            }
        }
        let region =
            region.translated(-self.member.origin).expanded(properties.radius + self.member.margin);
        for facet in self.view.facets() {
            let corners @ [a, b, c] = facet.padded();
            let ends = corners.iter().filter_map(|&corner| nodes.get(corner as usize));
            if !Aabb::from_points(
                ends.flat_map(|node| {
                    [node.position, node.position + node.velocity * self.member.step]
                }),
            )
            .overlaps(&region)
            {
                continue;
            }
            let is_on_rim = |corner: u32| {
                nodes.get(corner as usize).is_some_and(|node| node.marks & ON_RIM != 0)
            };
            let owns = |start, end| u8::from(start < end || is_on_rim(start) && is_on_rim(end));
            let mut owned =
                if b == c { 1 } else { owns(a, b) | owns(b, c) << 1 | owns(c, a) << 2 } << 3;
            for (corner, bit) in corners.into_iter().zip([1, 2, 4]) {
                if let Some(node) =
                    nodes.get_mut(corner as usize).filter(|node| node.marks & TAKEN == 0)
                {
                    (node.marks, owned) = (node.marks | TAKEN, owned | bit);
                }
            }
            leaves.push(Leaf { facet, owned })?;
        }
        Ok(())
    }

    /// The outward normal of a solid's facet, and zero for any other.
    fn outward(&self, [a, b, c]: &[Corner<R>; 3]) -> Vec3<R> {
        let is_solid = matches!(self.view.shape.elements(), Elements::Tetrahedra(_));
        is_solid
            .then(|| (b.start - a.start).try_unit_cross(c.start - a.start))
            .flatten()
            .unwrap_or(Vec3::ZERO)
    }
}

/// A facet with its corners, and its outward normal if it has one.
type Placed<'a, R> = (&'a Leaf, &'a [Corner<R>; 3], Vec3<R>);

/// What every contact of two bodies has.
struct Terms<R> {
    /// The sum of their radii.
    distance: R,
    margin: R,
    friction: R,
    other: u32,
}

/// Adds the contacts of two bodies, which may be the same one. They belong to the first.
///
/// # Errors
/// The first if the `leaves` or the `tree` are full, and the second if the `contacts` are.
#[inline(never)]
pub fn find_between<R: Scalar>(
    bodies: [(&Member<R>, &View<'_, R>); 2],
    friction: R,
    nodes: &mut [Node<R>],
    (leaves, tree): (&mut impl Buffer<Leaf>, &mut impl Buffer<TreeNodes<R>>),
    contacts: &mut impl Buffer<Contact<R>>,
) -> Result<Result<(), Full>, Full> {
    let [(own, _), (other, _)] = bodies;
    let is_same = own.spot.nodes == other.spot.nodes;
    let [first, second] = &bodies.map(|(member, view)| Party {
        member,
        view,
        shift: member.origin - own.origin,
        lightness: (own.model.mass / member.model.mass).value(),
    });
    leaves.clear();
    second.list(nodes, &own.bounds, leaves)?;
    let count = leaves.len();
    if !is_same && count > 0 {
        first.list(nodes, &other.bounds, leaves)?;
    }
    tree.resize(count.max(tree.len()), [instep_broadphase::Node::EMPTY; 2])?;

    let terms = Terms {
        distance: first.view.properties.radius + second.view.properties.radius,
        margin: own.margin.max(other.margin).max(R::of(CONTACT_MARGIN)),
        friction,
        other: if is_same { NONE } else { other.host },
    };
    let bounds = |corners: &[Corner<R>; 3]| {
        Aabb::from_points(corners.iter().flat_map(|corner| [corner.start, corner.at(R::ONE)]))
    };
    let boxes = leaves
        .iter()
        .take(count)
        .map(|leaf| bounds(&second.corners(&leaf.facet, nodes, own.drift)));
    let Ok(tree) = Bvh::build(Builder::Lbvh, boxes, tree.as_flattened_mut()) else {
        return Ok(Ok(()));
    };
    for (leaf, place) in leaves.iter().zip(0..).skip(if is_same { 0 } else { count }) {
        let corners = first.corners(&leaf.facet, nodes, own.drift);
        for found in tree.overlapping(&bounds(&corners).expanded(terms.distance + terms.margin)) {
            let Some(near) = leaves.get(found as usize).filter(|_| !is_same || found > place)
            else {
                continue;
            };
            if is_same && !is_folded(first, [&leaf.facet, &near.facet], nodes) {
                continue;
            }
            let others = second.corners(&near.facet, nodes, own.drift);
            let pair = [
                (leaf, &corners, first.outward(&corners)),
                (near, &others, second.outward(&others)),
            ];
            if let Err(full) = terms.of_facets(pair, contacts) {
                return Ok(Err(full));
            }
        }
    }
    Ok(Ok(()))
}

/// Whether two facets of one body are, or are about to be, much nearer than at rest. Neighbours that lie side
/// by side are within any margin of each other, and only their elements are there to keep them apart.
#[inline]
fn is_folded<R: Scalar>(body: &Party<'_, R>, facets: [&Facet; 2], nodes: &[Node<R>]) -> bool {
    let ([a, b], Member { spot, step, .. }) = (facets.map(Facet::padded), body.member);
    let between = |of: &dyn Fn(u32) -> Vec3<R>| {
        a.into_iter().zip(b).fold(Vec3::ZERO, |sum, (a, b)| sum + (of(b) - of(a)))
    };
    let node = |corner: u32| nodes.get(spot.nodes.start + corner as usize);
    if a.iter().any(|corner| b.contains(corner)) {
        return false;
    }
    let (now, rest) = (
        between(&|corner| node(corner).map_or(Vec3::ZERO, |node| node.position)),
        between(&|corner| body.view.shape.point(corner)),
    );
    let later =
        now + between(&|corner| node(corner).map_or(Vec3::ZERO, |node| node.velocity)) * *step;
    let nearest = now.lerp(later, fraction_along([now, later], Vec3::ZERO));
    nearest.length_squared_wide() < (rest * R::of(FOLDED)).length_squared_wide()
}

impl<R: Real> Terms<R> {
    fn of_facets(
        &self,
        pair: [Placed<'_, R>; 2],
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let [a, b] = pair;
        for ((leaf, corners, _), (other, &[p, q, r], outward)) in [(a, b), (b, a)] {
            for (&corner, bit) in corners.iter().zip([1, 2, 4]) {
                if leaf.owned & bit != 0 && other.facet.corners().len() == 3 {
                    self.particle_and_triangle([corner, p, q, r], outward)
                        .map_or(Ok(()), |contact| contacts.push(contact))?;
                }
            }
        }
        let edges = |(leaf, &[p, q, r], _): (&Leaf, &[Corner<R>; 3], _)| {
            let owned = leaf.owned;
            [([p, q], 8), ([q, r], 16), ([r, p], 32)]
                .into_iter()
                .filter(move |(_, bit)| owned & bit != 0)
        };
        let are_ropes = [a, b].map(|(leaf, ..)| leaf.facet.corners().len() == 2);
        for (([p, q], _), ([r, s], _)) in
            edges(a).flat_map(|own| edges(b).map(move |other| (own, other)))
        {
            self.edge_and_edge([p, q, r, s], [a.2, b.2], are_ropes)
                .map_or(Ok(()), |contact| contacts.push(contact))?;
        }
        Ok(())
    }

    /// Whether the first `split` corners and the rest could come near enough, by their boxes.
    #[inline]
    fn may_meet(&self, corners: &[Corner<R>; 4], split: usize) -> bool {
        let [first, ..] = corners;
        let ends = |corner: &Corner<R>| [corner.start, corner.start + (corner.path - first.path)];
        let own = Aabb::from_points(corners.iter().take(split).flat_map(ends));
        own.expanded(self.distance + self.margin)
            .overlaps(&Aabb::from_points(corners.iter().skip(split).flat_map(ends)))
    }

    /// The plane between two features, whose nearest points at a time have the `weights` that a function gives.
    #[inline]
    fn plane(
        &self,
        corners: &[Corner<R>; 4],
        weights: impl Fn([Vec3<R>; 4]) -> [R; 4],
    ) -> Option<Plane<R, [R; 4]>> {
        Plane::along_path(self.distance.scale_pow2(-3), |time| {
            let points = corners.map(|corner| corner.at(time) - corners[0].at(time));
            let weights = weights(points);
            let sum = |vectors: [Vec3<R>; 4]| {
                vectors
                    .into_iter()
                    .zip(weights)
                    .fold(Vec3::ZERO, |sum, (each, weight)| sum + each * weight)
            };
            let (normal, distance) = sum(points).try_normalize_and_length()?;
            Some(Plane::new(
                normal,
                distance - self.distance,
                time,
                sum(corners.map(|corner| corner.path)),
                weights,
            ))
        })
    }

    fn particle_and_triangle(
        &self,
        corners: [Corner<R>; 4],
        outward: Vec3<R>,
    ) -> Option<Contact<R>> {
        self.may_meet(&corners, 1).then_some(())?;
        let mut plane = self.plane(&corners, |[point, triangle @ ..]| {
            let [u, v, w] = weights_on(triangle, closest_on_triangle(triangle, point));
            [R::ONE, -u, -v, -w]
        })?;
        if plane.normal.dot(outward) < R::ZERO {
            // It is inside a solid. If only just, it goes back out through this face.
            let ([_, a, b, c], depth) =
                (corners.map(|corner| corner.start), plane.start + self.distance);
            let is_shallow =
                depth < a.distance(b).min(b.distance(c)).min(c.distance(a)).scale_pow2(-2);
            (is_shallow && !plane.found.contains(&R::ZERO)).then_some(())?;
            (plane.normal, plane.start, plane.end) = (outward, -depth - self.distance, R::ZERO);
        }
        // Over a ridge, a particle is beyond the rims of the triangles on both sides.
        let [_, a, b, c] = corners.map(|corner| corner.start);
        let is_over = |front: Vec3<R>| front.dot(plane.normal).abs() > R::HALF;
        self.contact(&corners, &plane, (b - a).try_unit_cross(c - a).is_some_and(is_over))
    }

    fn edge_and_edge(
        &self,
        corners: [Corner<R>; 4],
        outward: [Vec3<R>; 2],
        are_ropes: [bool; 2],
    ) -> Option<Contact<R>> {
        self.may_meet(&corners, 2).then_some(())?;
        let plane = self.plane(&corners, |[p, q, r, s]| {
            let [own, other] = closest_between_segments([p, q], [r, s]);
            let (u, v) = (fraction_along([p, q], own), fraction_along([r, s], other));
            [R::ONE - u, u, v - R::ONE, -v]
        })?;
        let is_outside =
            plane.normal.dot(outward[0]) < R::HALF && plane.normal.dot(outward[1]) > -R::HALF;
        // The end of one edge has a contact with the other's triangle, if it has one.
        let [p, q, r, s] = plane.found.map(|weight| weight.exponent() >= -10);
        let is_needed = (p && q || are_ropes[1]) && (r && s || are_ropes[0]);
        is_outside.then(|| self.contact(&corners, &plane, is_needed))?
    }

    /// One that another stands in for counts only if it will touch. One that `is_needed` has the whole margin.
    fn contact(
        &self,
        corners: &[Corner<R>; 4],
        plane: &Plane<R, [R; 4]>,
        is_needed: bool,
    ) -> Option<Contact<R>> {
        (plane.least() < if is_needed { self.margin } else { self.distance.scale_pow2(-3) })
            .then_some(())?;
        let particles = corners
            .iter()
            .zip(plane.found)
            .filter(|&(_, weight)| weight != R::ZERO)
            .map(|(corner, weight)| (corner.node, weight, corner.inverse_mass));
        let contact = Contact {
            body: self.other,
            ..Contact::new(particles, plane.normal, plane.start, self.friction)
        };
        (contact.own_mobility() > R::ZERO).then_some(contact)
    }
}
