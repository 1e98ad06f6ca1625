//! Contacts with a sphere, a capsule or the side of a cylinder, which find their point afresh in each substep.
//!
//! Such a shape is all that lies within a radius of its *core*, a point or a segment. So is a corner or an edge of a
//! mesh, with a radius of nothing. Cloth wraps round it and rope runs over it far faster than a plane that was chosen once a step could follow. A facet would dip in and be pushed
//! out again against its whole load, which is a gain of energy, and a particle would leave along its tangent, which
//! is a loss.

use instep_math::bounded::{combine, cross, dot, mul, scaled};
use instep_math::spatial::Spatial;
use instep_math::{Real, Vec3, lit};
use instep_narrowphase::{closest_between_segments, closest_on_segment, closest_on_triangle};
use instep_solver::Scalar;

use super::plane::{Plane, fraction_along, weights_on};
use super::{Contact, across};
use crate::member::{Member, Node};
use crate::port::Port;

/// In world axes, as the step begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Core<R> {
    /// What it turns about, from the soft body's origin.
    pub(super) centre: Vec3<R>,
    /// From there. They are the same if it is a point.
    pub(super) ends: [Vec3<R>; 2],
    /// In metres.
    pub(super) radius: R,
    /// Whether it is a cylinder's, which is not round beyond its ends.
    pub(super) is_cut: bool,
}

/// Where a particle starts, from a core's centre, and how far it then goes.
pub(super) type Path<R> = [Vec3<R>; 2];

/// The point of a core that is nearest to some particles, and the weights of theirs.
pub(super) type Nearest<R> = (Vec3<R>, [R; 3]);

impl<R: Real> Core<R> {
    pub(super) const NONE: Self =
        Self { centre: Vec3::ZERO, ends: [Vec3::ZERO; 2], radius: R::ZERO, is_cut: false };

    /// The least height of some points over the plane with this `normal` that touches it.
    #[inline]
    pub(super) fn clearance(&self, normal: Vec3<R>, points: impl Iterator<Item = Vec3<R>>) -> R {
        let top = dot(normal, self.ends[0]).max(dot(normal, self.ends[1]));
        points.fold(R::MAX, |least, point| least.min(dot(normal, point))) - top - self.radius
    }

    /// Its plane at a `time` for one, two or three particles, which keep a `distance` from it. A triangle is only
    /// ever against a point.
    #[inline(never)]
    pub(super) fn plane(
        &self,
        paths: &[Path<R>],
        distance: R,
        time: R,
    ) -> Option<Plane<R, Nearest<R>>> {
        let (first, last) = (paths.first()?, paths.last()?);
        let all = [first, paths.get(1).unwrap_or(last), last];
        let points @ [a, b, _] = all.map(|&[start, path]| start + scaled(path, time));
        let (own, weights) = match (paths.len(), self.ends) {
            (1, ends) => (closest_on_segment(ends, a), [R::ONE, R::ZERO, R::ZERO]),
            (2, ends) => {
                let [other, own] = closest_between_segments([a, b], ends);
                let fraction = fraction_along([a, b], other);
                (own, [R::ONE - fraction, fraction, R::ZERO])
            }
            (_, [own, _]) => (own, weights_on(points, closest_on_triangle(points, own))),
        };
        let weighted = |vectors| combine(vectors, Vec3::from_array(weights));
        let (normal, length) = (weighted(points) - own).try_normalize_and_length()?;
        let (gap, path) = (length - self.radius - distance, weighted(all.map(|&[_, path]| path)));
        Some(Plane::new(normal, gap, time, path, (own, weights)))
    }

    /// After a turn of up to about a right angle, by the series of Rodrigues's formula.
    #[inline]
    fn turned(mut self, turn: Vec3<R>) -> Self {
        if turn != Vec3::ZERO && self.ends != [Vec3::ZERO; 2] {
            let turn = turn.clamp_length_max(R::FRAC_PI_2);
            let square = dot(turn, turn);
            let sine = R::ONE - square * (lit!(R, 1.0 / 6.0) - square * lit!(R, 1.0 / 120.0));
            let versine = R::HALF - square * (lit!(R, 1.0 / 24.0) - square * lit!(R, 1.0 / 720.0));
            self.ends = self.ends.map(|end| {
                let swing = cross(turn, end);
                end + scaled(swing, sine) + scaled(cross(turn, swing), versine)
            });
        }
        self
    }
}

impl<R: Scalar> Contact<R> {
    /// Moves a round contact to where its particles now are, unless it bears nothing and its plane still parts them.
    /// It keeps its impulse, and how far it has crept.
    #[inline(never)]
    pub(crate) fn follow_core(&mut self, member: &Member<R>, nodes: &[Node<R>], ports: &[Port<R>]) {
        let (port, substep) = (ports.get(self.port as usize), member.clock.substep);
        let [so_far, velocity] =
            port.map_or([Spatial::ZERO; 2], |port| [port.travel - port.velocity, port.velocity]);
        let core = self.core.turned(scaled(so_far.angular, substep));
        let drift = velocity.velocity_at(core.ends[0].midpoint(core.ends[1])).linear;
        let (mut paths, mut inverse_masses) = ([[Vec3::ZERO; 2]; 3], [R::ZERO; 3]);
        let own = self.nodes.iter().map_while(|&node| nodes.get(node as usize));
        for ((node, path), inverse_mass) in own.zip(&mut paths).zip(&mut inverse_masses) {
            let moved = scaled(node.travel - node.velocity - so_far.linear, substep);
            *path = [node.position - core.centre + moved, scaled(node.velocity - drift, substep)];
            *inverse_mass = node.inverse_mass;
        }
        let paths = paths.get(..self.count.into()).unwrap_or_default();
        let distance = if self.count == 1 { member.radius } else { member.radius * R::HALF };
        let ends = paths.iter().map(|&[start, path]| start + path);
        let swing = dot(cross(velocity.angular, core.ends[1] - core.ends[0]), self.normal).abs();
        if self.pressure == R::ZERO
            && core.clearance(self.normal, ends) > distance + mul(swing, substep)
        {
            return;
        }
        let plane_at = |time| core.plane(paths, distance, time);
        let Some(Plane { normal, start: gap, found: (point, weights), .. }) =
            Plane::along_path(member.radius.scale_pow2(-2), plane_at)
        else {
            return;
        };
        // What has got past the core is still on the side that it came from.
        if dot(normal, self.normal) < R::ZERO || core.is_cut && core.ends.contains(&point) {
            return;
        }

        let travel =
            |this: &Self| this.relative(nodes, |it| it.travel - it.velocity, port.map(|_| so_far));
        let creep = across(travel(self) - self.anchor, self.normal);
        for (((weight, share), new), inverse_mass) in
            self.weights.iter_mut().zip(&mut self.shares).zip(weights).zip(inverse_masses)
        {
            (*weight, *share) = (new, mul(new, inverse_mass));
        }
        (self.normal, self.arm) = (normal, point + scaled(normal, core.radius));
        let gap = mul(gap.max(-member.greatest_error(false)), member.clock.rate);
        self.anchor = travel(self) - scaled(normal, gap) - across(creep, normal);
        self.traction = across(self.traction, normal);
        self.weigh(port);
    }
}
