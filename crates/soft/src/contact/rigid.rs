//! Finds a soft body's contacts with a rigid shape.
//!
//! Particles come first, and are all that a floor or a wall needs. A facet has contacts of its own only where
//! the shape could reach between its corners: at an edge, a corner or a tight curve.

use instep_math::spatial::Spatial;
use instep_math::{Aabb, Mat3, Pose, Ray, Real, Vec3, lit};
use instep_narrowphase::{Manifold, Proximity, cast_ray, manifold, on_convex};
use instep_shapes::{
    Border, Capsule, Cone, Cylinder, Part, Shape, ShapeKind, ShapeKinds, Sphere, Triangle,
};
use instep_solver::Scalar;
use instep_store::{Buffer, Full, sort_by_key};

use super::Contact;
use super::plane::{Plane, barycentric, weights_on};
use super::round::{Core, Path};
use crate::member::{Member, NONE, Node};
use crate::shape::Elements;
use crate::tuning::{CONTACT_MARGIN, CORNER_WEIGHT, LEAST_TILT, SAME_PLANE, SLOW_SLIDE};
use crate::view::{Facet, View};

/// The kinds of shape that a program has code for.
#[doc(hidden)]
pub trait Kinds {
    const KINDS: ShapeKinds;
}

/// How a part of an obstacle meets a soft body.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Surface<R> {
    /// Of the two together.
    pub friction: R,
    /// How it moves besides what the rigid solver knows of, in world axes and m/s.
    pub belt: Vec3<R>,
}

/// A rigid shape, in the world.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Obstacle<'a, R: Real> {
    pub shape: Shape<'a, R>,
    pub pose: Pose<R>,
    /// The index of its body.
    pub body: u32,
    /// Whether that could move in the step.
    pub moves: bool,
    /// Its body's centre of mass.
    pub centre: Vec3<R>,
    /// That which it is foreseen to have, at the centre.
    pub velocity: Spatial<R>,
    /// That of a part where it has an outward normal, unless it lets things through there.
    pub surface: &'a dyn Fn(u32, Vec3<R>) -> Option<Surface<R>>,
}

/// A search of one obstacle, in its own frame.
struct Search<'a, R: Scalar, K> {
    member: &'a Member<R>,
    obstacle: &'a Obstacle<'a, R>,
    /// The obstacle's, from the soft body's origin.
    position: Vec3<R>,
    axes: Mat3<R>,
    centre: Vec3<R>,
    radius: R,
    /// How far the obstacle may reach into a facet, in m.
    tolerance: R,
    kinds: core::marker::PhantomData<K>,
}

/// Takes each part of an obstacle, with its number.
type Visitor<'a, R> = dyn FnMut(u32, &Part<'_, R>) -> Result<(), Full> + 'a;

/// Which sides of a box a path lies wholly beyond, as bits (Cohen and Sutherland's outcode).
#[inline]
fn outcode<R: Real>(path: &Aabb<R>, bounds: &Aabb<R>) -> u8 {
    let beyond = |low: Vec3<R>, high: Vec3<R>| {
        u8::from(low.x > high.x) | u8::from(low.y > high.y) << 1 | u8::from(low.z > high.z) << 2
    };
    beyond(path.min, bounds.max) | beyond(bounds.min, path.max) << 3
}

/// The kinds that have edges or rims.
const ANGULAR: ShapeKinds = {
    use ShapeKind::{Cone, Cuboid, Cylinder, Hull, Triangle};
    ShapeKinds::of(&[Cuboid, Hull, Cylinder, Cone, Triangle]).union(ShapeKinds::COMPOSITE)
};

/// A particle, with its weight.
type Corner<'a, R> = (u32, R, &'a Node<R>);

/// How an obstacle curves away from a contact.
#[derive(Clone, Copy)]
enum Curve<R> {
    Round(Core<R>),
    /// At most this much, in m.
    Radius(R),
}

/// That of a part which is round where it has this outward `normal`, in the obstacle's frame.
#[inline]
fn core_of<R: Real>(part: &Part<'_, R>, normal: Vec3<R>) -> Option<Core<R>> {
    let (half_height, radius, is_cut) = match part.shape {
        Shape::Sphere(Sphere { radius }) => (R::ZERO, radius, false),
        Shape::Capsule(Capsule { half_height, radius }) => (half_height, radius, false),
        Shape::Cylinder(Cylinder { half_height, radius }) => (half_height, radius, true),
        _ => return None,
    };
    let pose = part.placed(&Pose::IDENTITY);
    let axis = pose.transform_vector(Vec3::Y);
    let ends = [-half_height, half_height].map(|height| pose.position + axis * height);
    let is_round = !is_cut || normal.dot(axis).abs() < R::of(LEAST_TILT);
    is_round.then_some(Core { centre: Vec3::ZERO, ends, radius, is_cut })
}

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

impl<R: Scalar> Member<R> {
    /// Adds its contacts with an obstacle.
    #[inline(never)]
    pub fn collide<K: Kinds>(
        &self,
        view: &View<'_, R>,
        nodes: &mut [Node<R>],
        obstacle: &Obstacle<'_, R>,
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let (nodes, radius) = (self.own(nodes), view.properties.radius);
        let search = Search::<R, K> {
            member: self,
            obstacle,
            position: obstacle.pose.position - self.origin,
            axes: Mat3::from_quat(obstacle.pose.rotation),
            centre: obstacle.centre - self.origin,
            radius,
            tolerance: radius * R::HALF,
            kinds: core::marker::PhantomData,
        };
        let bounds = obstacle
            .shape
            .among(K::KINDS)
            .bounds(&Pose::new(search.position, obstacle.pose.rotation));
        let bounds = bounds.expanded(radius + self.margin);
        for (node, index) in nodes.iter_mut().zip(0..) {
            let path = Aabb::new(node.position, node.position).swept(search.shift(node));
            (node.marks, node.part) = (outcode(&path, &bounds), NONE);
            if node.marks == 0 && node.pinned_to != obstacle.body {
                search.particle(node, index, contacts)?;
            }
        }
        for facet in view.facets().take(if obstacle.shape.kind() == ShapeKind::Plane {
            0
        } else {
            usize::MAX
        }) {
            if let [Some(a), Some(b), Some(c)] =
                facet.padded().map(|corner| nodes.get(corner as usize))
                && a.marks & b.marks & c.marks == 0
                && [a, b, c].iter().all(|node| node.pinned_to != obstacle.body)
            {
                search.facet(
                    &facet,
                    [a, b, c],
                    matches!(view.shape.elements(), Elements::Tetrahedra(_)),
                    contacts,
                )?;
            }
        }
        Ok(())
    }

    /// Whether any particle ended up further from its foreseen path than its contacts allowed for. If so,
    /// this gives the box around those particles' paths, in the world.
    pub fn strays(&self, view: &View<'_, R>, nodes: &mut [Node<R>]) -> Option<Aabb<R>> {
        let mut bounds = None::<Aabb<R>>;
        for (node, particle) in self.own(nodes).iter_mut().zip(view.particles) {
            let (end, foreseen) =
                (self.end_of(node), node.position + particle.velocity * self.step);
            node.marks = u8::from(
                node.inverse_mass > R::ZERO && (end - foreseen).abs().element_sum() > self.margin,
            );
            if node.marks != 0 {
                let path = Aabb::from_points([node.position, end]);
                bounds = Some(bounds.map_or(path, |bounds| bounds.union(&path)));
            }
        }
        bounds.map(|bounds| bounds.translated(self.origin))
    }

    /// Stops each of the [`strays`](Self::strays) that went into an obstacle that stands still, where it did.
    #[inline(never)]
    pub fn stop_strays(&self, radius: R, nodes: &mut [Node<R>], obstacle: &Obstacle<'_, R>) {
        let pose = Pose::new(obstacle.pose.position - self.origin, obstacle.pose.rotation);
        for node in self
            .own(nodes)
            .iter_mut()
            .filter(|node| node.marks != 0 && node.pinned_to != obstacle.body)
        {
            let way = self.end_of(node) - node.position;
            if let Ok(Some(hit)) =
                cast_ray(&obstacle.shape, &pose, &Ray::new(node.position, way), R::ONE)
                && hit.time > R::ZERO
                && (obstacle.surface)(hit.part, hit.normal).is_some()
            {
                let short = radius.saturating_div(way.dot(hit.normal).abs());
                node.travel *= (hit.time - short).max(R::ZERO);
                node.velocity -= hit.normal * node.velocity.dot(hit.normal).min(R::ZERO);
            }
        }
    }
}

impl<R: Scalar, K: Kinds> Search<'_, R, K> {
    /// How far a node is foreseen to go against the obstacle, in world axes.
    #[inline]
    fn shift(&self, node: &Node<R>) -> Vec3<R> {
        let own = match self.obstacle.moves {
            true => self.obstacle.velocity.velocity_at(node.position - self.centre).linear,
            false => Vec3::ZERO,
        };
        (node.velocity - own) * self.member.step
    }

    /// Where a node starts, and that shift.
    #[inline]
    fn path(&self, node: &Node<R>) -> [Vec3<R>; 2] {
        [node.position - self.position, self.shift(node)]
            .map(|each| self.axes.transpose_mul_vec3(each))
    }

    fn each_part(&self, region: &Aabb<R>, visit: &mut Visitor<'_, R>) -> Result<(), Full> {
        let (shape, mut outcome) = (self.obstacle.shape.among(K::KINDS), Ok(()));
        shape.parts_in(&region.expanded(self.radius + self.member.margin), &mut |index| {
            if let (Some(part), Ok(())) = (shape.part(index), outcome) {
                outcome = visit(index, &part);
            }
        });
        outcome
    }

    /// Adds a contact with the obstacle's `part`, whose `point` and `normal` are in its frame. It is the `number`th there.
    fn add(
        &self,
        particles: &[Corner<'_, R>],
        (part, number): (u32, u32),
        [point, normal]: [Vec3<R>; 2],
        (gap, curve): (R, Curve<R>),
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        let (normal, first) = (self.axes * normal, self.member.spot.nodes.start as u32);
        let Some(Surface { friction, belt }) = (self.obstacle.surface)(part, normal) else {
            return Ok(());
        };
        if !self.obstacle.moves && particles.iter().all(|(.., node)| node.inverse_mass == R::ZERO) {
            return Ok(());
        }
        // A belt may be a character's walk, which a core would not follow.
        let (core, radius) = match curve {
            Curve::Round(core) if belt == Vec3::ZERO => (Some(self.in_world(core)), R::ZERO),
            Curve::Round(core) => (None, core.radius),
            Curve::Radius(radius) => (None, radius),
        };
        let particles = particles
            .iter()
            .filter(|&&(_, weight, _)| weight != R::ZERO || core.is_some())
            .map(|&(index, weight, node)| (first + index, weight, node.inverse_mass));
        contacts.push(Contact {
            port: part.wrapping_mul(8).wrapping_add(number),
            belt,
            rolling: radius * self.member.step,
            body: if self.obstacle.moves { self.obstacle.body } else { NONE },
            arm: self.axes * point + (self.position - self.centre),
            is_round: core.is_some(),
            core: core.unwrap_or(Core::NONE),
            ..Contact::new(particles, normal, gap, friction)
        })
    }

    /// A core that is in the obstacle's frame, about its centre of mass if that moves.
    fn in_world(&self, core: Core<R>) -> Core<R> {
        let ends = core.ends.map(|end| self.axes * end + self.position);
        let centre = if self.obstacle.moves { self.centre } else { ends[0] };
        Core { centre, ends: ends.map(|end| end - centre), ..core }
    }

    /// Adds a particle's contacts, and has it remember the nearest plane.
    fn particle(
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
            let curve = core.map_or(Curve::Radius(R::ZERO), Curve::Round);
            let place = [plane.found, plane.normal];
            self.add(&[(index, R::ONE, node)], (number, 0), place, (plane.start, curve), contacts)
        })?;
        // Triangles in one plane all give the same contact.
        let found = contacts.get_mut(first..).unwrap_or_default();
        sort_by_key(found, |contact| (contact.gap().order_key(), contact.port));
        let mut kept = 0;
        for place in 0..found.len() {
            if let Some((earlier, &mut [contact, ..])) = found.split_at_mut_checked(place)
                && earlier
                    .iter()
                    .take(kept)
                    .all(|other| other.normal.dot(contact.normal) < R::of(SAME_PLANE))
                && let Some(room) = found.get_mut(kept)
            {
                (*room, kept) = (contact, kept + 1);
            }
        }
        contacts.truncate(first + kept);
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
        for point in [start + path * landing, start] {
            if barycentric(corners, point).iter().all(|&weight| weight >= -rounding) {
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
        // The weight of each corner is nothing on the edge across from it, which is the next but one.
        let [a, b, c] = barycentric(corners, plane.found);
        let is_hidden = |(weight, wing): (R, Vec3<R>)| {
            weight < rounding && plane.normal.dot(wing - plane.found) > self.tolerance * R::HALF
        };
        (![c, a, b].into_iter().zip(border.wings).any(is_hidden)).then_some(plane)
    }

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

    fn facet(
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
        self.each_part(&region, &mut |number, part| {
            let is_sunken = |border: Border<R>| match part.shape {
                Shape::Triangle(triangle) => {
                    let in_front = triangle
                        .normal()
                        .is_none_or(|front| front.dot(a - triangle.points[0]) >= R::ZERO);
                    !border.edges.iter().any(|fold| fold.is_exposed(in_front))
                }
                _ => false,
            };
            if let Some(core) = core_of(part, Vec3::ZERO).filter(|core| !core.is_cut) {
                return self.rounded(facet, (nodes, &paths, outward), (number, core), contacts);
            }
            if !const { K::KINDS.intersects(ANGULAR) }
                || part.border.is_some_and(is_sunken)
                || self.is_covered(nodes, &paths, number, part)
            {
                return Ok(());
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
                        Curve::Radius(self.radius + radius_of_curvature::<R, K>(part, normal)),
                    ),
                };
                if plane.least() < self.member.margin {
                    self.add(corners, (number, place), [on_part, normal], (gap, curve), contacts)?;
                }
            }
            Ok(())
        })?;
        sort_by_key(contacts.get_mut(first..).unwrap_or_default(), |contact| contact.port);
        Ok(())
    }

    /// Adds a facet's contacts with a sphere or a capsule: each end of its core against the facet, and the
    /// core against each edge. There are none if the facet is so small that its corners keep it out.
    #[inline(never)]
    #[allow(clippy::type_complexity, reason = "it takes them apart")]
    fn rounded(
        &self,
        facet: &Facet,
        (nodes, paths, outward): ([&Node<R>; 3], &[Path<R>; 3], Vec3<R>),
        (part, core): (u32, Core<R>),
        contacts: &mut impl Buffer<Contact<R>>,
    ) -> Result<(), Full> {
        // The middle of a triangle with edges `L` is under its corners' sphere by at most `L² / (6 r)`.
        let ([[a, _], [b, _], [c, _]], most) = (*paths, core.radius * lit!(R, 6));
        let is_short = |edge: &Vec3<R>| edge.length_squared_wide() <= most.wide_mul(self.tolerance);
        if [b - a, c - b, a - c].iter().all(is_short) {
            return Ok(());
        }
        let ([first, second], count) = (core.ends, facet.corners().len());
        let features = [
            ([first; 2], 0, count),
            ([second; 2], 0, count),
            (core.ends, 0, 2),
            (core.ends, 1, 2),
            (core.ends, 2, 2),
        ];
        let needed = if first == second { 1 } else { 2 * count - 1 };
        for ((ends, from, count), number) in features.into_iter().zip(0..).take(needed) {
            let (core, mut corners) = (Core { ends, ..core }, facet.padded());
            let (mut nodes, mut paths) = (nodes, *paths);
            for _ in 0..from {
                fn rolled<T: Copy>([a, b, c]: [T; 3]) -> [T; 3] {
                    [b, c, a]
                }
                (corners, nodes, paths) = (rolled(corners), rolled(nodes), rolled(paths));
            }
            let own = paths.get(..count).unwrap_or_default();
            let Some(Plane { normal, start, found: (point, [u, v, w]), .. }) =
                core.plane(own, self.tolerance, R::ZERO)
            else {
                continue;
            };
            let least = core.clearance(normal, own.iter().map(|&[start, path]| start + path));
            if start.min(least - self.tolerance) < self.member.margin
                && normal.dot(outward) <= R::ZERO
            {
                let ([i, j, k], [p, q, r]) = (corners, nodes);
                let corners = [(i, u, p), (j, v, q), (k, w, r)];
                let (corners, place) = (
                    corners.get(..count).unwrap_or_default(),
                    [point + normal * core.radius, normal],
                );
                self.add(corners, (part, number), place, (start, Curve::Round(core)), contacts)?;
            }
        }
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
