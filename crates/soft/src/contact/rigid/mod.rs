//! Finds a soft body's contacts with a rigid shape.
//!
//! Particles come first, and are all that a floor or a wall needs. A facet has contacts of its own only where
//! the shape could reach between its corners: at an edge, a corner or a tight curve.

mod facet;
mod feature;
mod particle;

use instep_math::spatial::Spatial;
use instep_math::{Aabb, Mat3, Pose, Ray, Real, Vec3};
use instep_narrowphase::cast_ray;
use instep_shapes::{Capsule, Cylinder, Part, Shape, ShapeKind, ShapeKinds, Sphere};
use instep_solver::Scalar;
use instep_store::{Buffer, Full};

use super::Contact;
use super::round::Core;
use crate::member::{Member, NONE, Node};
use crate::shape::Elements;
use crate::tuning::LEAST_TILT;
use crate::view::View;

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

/// A particle, with its weight.
type Corner<'a, R> = (u32, R, &'a Node<R>);

/// How an obstacle curves away from a contact.
#[derive(Clone, Copy)]
enum Curve<R> {
    Round(Core<R>),
    /// At most this much, in m.
    Radius(R),
    /// The same, where it is a polyhedron.
    Faceted(R),
}

impl<R: Real> Curve<R> {
    /// That of a part where it is not followed as round.
    #[inline]
    fn of(part: &Part<'_, R>, radius: R) -> Self {
        match part.shape.kind() {
            ShapeKind::Cuboid | ShapeKind::Hull | ShapeKind::Triangle => Self::Faceted(radius),
            _ => Self::Radius(radius),
        }
    }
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

/// The three, from the one at a `place` on.
fn rolled<T: Copy>([a, b, c]: [T; 3], place: u32) -> [T; 3] {
    match place {
        0 => [a, b, c],
        1 => [b, c, a],
        _ => [c, a, b],
    }
}

/// Of the contacts from the `first` on, drops each that `is_like` an earlier one.
#[inline]
fn drop_repeats<R: Real>(
    contacts: &mut impl Buffer<Contact<R>>,
    first: usize,
    is_like: impl Fn(&Contact<R>, &Contact<R>) -> bool,
) {
    let (found, mut kept) = (contacts.get_mut(first..).unwrap_or_default(), 0);
    for place in 0..found.len() {
        if let Some((earlier, [contact, ..])) = found.split_at_mut_checked(place)
            && !earlier.iter().take(kept).any(|other| is_like(other, contact))
        {
            earlier.get_mut(kept).into_iter().for_each(|room| *room = *contact);
            kept += 1;
        }
    }
    contacts.truncate(first + kept);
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
            Curve::Radius(radius) | Curve::Faceted(radius) => (None, radius),
        };
        let particles = particles
            .iter()
            .filter(|&&(_, weight, _)| weight != R::ZERO || core.is_some())
            .map(|&(index, weight, node)| (first + index, weight, node.inverse_mass));
        contacts.push(Contact {
            port: part.wrapping_mul(16).wrapping_add(number),
            belt,
            rolling: radius * self.member.step,
            body: if self.obstacle.moves { self.obstacle.body } else { NONE },
            arm: self.axes * point + (self.position - self.centre),
            is_faceted: matches!(curve, Curve::Faceted(_)),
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
}
