//! The air around a body, and the gas inside it.

use instep_math::bounded::{add, cross, dot, mul, scaled, share};
use instep_math::{Real, Vec3};
use instep_solver::Scalar;

use crate::element::Batch;
use crate::magnitude::Magnitude;
use crate::member::Node;
use crate::shape::{Elements, RestShape};
use crate::tuning::{DRAG_COEFFICIENT, MAX_COMPRESSION, SKIN_FRICTION};
use crate::view::View;

/// The drag on one particle, which keeps its axis and its coefficient for a step:
///
/// ```text
/// f = -ρ C A |u| u⊥ / 2
/// ```
///
/// `u` is the particle's velocity through the air, and `u⊥` the part that is across its cloth or its rope.
/// That is linear in a small angle of attack, as lift is. The rest of `u` meets skin friction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drag<R> {
    /// The normal of cloth, or the tangent of a rope.
    axis: Vec3<R>,
    /// Along the axis and across it: first the rates, in 1/s, and then what a substep takes of `u`.
    parts: [R; 2],
}

impl<R: Real> Drag<R> {
    pub(crate) const NONE: Self = Self { axis: Vec3::ZERO, parts: [R::ZERO; 2] };

    /// Gives each node its drag in a `wind`. Their masses are in a unit of `mass`.
    #[inline(never)]
    pub(crate) fn find(
        view: &View<'_, R>,
        wind: Vec3<R>,
        mass: Magnitude<R>,
        nodes: &mut [Node<R>],
    ) {
        nodes.iter_mut().for_each(|node| node.drag = Self::NONE);
        for facet in view.facets() {
            let [a, b, c] = facet.padded().map(|corner| view.offset(corner));
            // Its length, or twice its area.
            let extent = if facet.corners().len() == 2 { b - a } else { cross(b - a, c - a) };
            for &corner in facet.corners() {
                if let Some(Self { axis, .. }) =
                    nodes.get_mut(corner as usize).map(|node| &mut node.drag)
                {
                    *axis = axis.zip_map(extent * dot(*axis, extent).signum(), add);
                }
            }
        }
        let (skin, sixth) = (R::of(SKIN_FRICTION), Magnitude::ONE / Magnitude::whole(6));
        // Air meets only one side of what is closed, but both its front and its back.
        let (per_extent, factors) = match view.shape.elements() {
            Elements::Edges(_) => (Magnitude::of(view.properties.radius), [skin, R::ONE]),
            Elements::Triangles(_) if !view.shape.is_closed() => (sixth, [R::ONE, skin]),
            _ => (sixth.doubled(-1), [R::ONE, skin]),
        };
        let air = Magnitude::of(view.properties.air_density * R::of(DRAG_COEFFICIENT)).doubled(-1)
            * per_extent
            / mass;
        for node in nodes {
            let (axis, extent) =
                node.drag.axis.try_normalize_and_length().unwrap_or((Vec3::ZERO, R::ZERO));
            let rate = air
                * Magnitude::of(extent)
                * Magnitude::of(mul((node.velocity - wind).length(), node.inverse_mass));
            node.drag = Self { axis, parts: factors.map(|factor| rate.value() * factor) };
        }
    }

    /// Turns the rates into what implicit Euler takes in a substep, `r h / (1 + r h)`.
    pub(crate) fn start(&mut self, substep: R) {
        self.parts = self.parts.map(|rate| share(rate * substep, R::ONE));
    }

    /// What a substep takes from a velocity through the air.
    #[inline]
    pub(crate) fn loss(&self, velocity: Vec3<R>) -> Vec3<R> {
        let [along, across] = self.parts;
        scaled(velocity, across) + scaled(self.axis, mul(dot(self.axis, velocity), along - across))
    }
}

/// An ideal gas at a steady temperature, in closed cloth: `p = p₀ V₀ / V`, by Boyle's law.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gas<R> {
    /// Lengths are in a unit of two to this power, in m, which is about the body's size.
    scale: i32,
    /// Six times the volume at rest, which is negative if the triangles face inward.
    volume: R,
    /// What `p₀` on a unit of doubled area, shared by three corners, does to the unit of mass, in m/s².
    acceleration: Magnitude<R>,
}

/// Twice the area of a triangle as a vector, and six times the volume of the cone on it from the origin.
#[inline]
fn area_and_volume<R: Real>([a, b, c]: [Vec3<R>; 3]) -> (Vec3<R>, R) {
    let area = cross(b - a, c - a);
    (area, dot(a, area))
}

impl<R: Scalar> Gas<R> {
    /// The gas at a `pressure`, and a bound on the `ω²` that it adds. The cloth has a `density` by area.
    pub(crate) fn new(
        shape: &RestShape<'_, R>,
        pressure: R,
        mass: Magnitude<R>,
        density: Magnitude<R>,
    ) -> Option<(Self, Magnitude<R>)> {
        let Elements::Triangles(triangles) = shape.elements() else { return None };
        (pressure > R::ZERO).then_some(())?;
        let (scale, pressure) = (shape.bounds().size().exponent(), Magnitude::of(pressure));
        let point = |corner| (shape.point(corner) - shape.point(0)).scale_pow2(-scale);
        let volume = triangles
            .iter()
            .map(|corners| area_and_volume(corners.map(point)).1)
            .fold(R::ZERO, add);
        let (mut area, mut curvature) = (Magnitude::ZERO, Magnitude::ZERO);
        for simplex in shape.simplices() {
            area = area + simplex.measure();
            curvature = curvature.max(Magnitude::ONE / simplex.metres(simplex.thickness()));
        }
        // The gas is a spring of p A² / V, and its push turns with each triangle. Both are taken at half the volume.
        let spring = area * Magnitude::whole(6) / Magnitude::of(volume.abs()).doubled(3 * scale);
        let frequency = (pressure / density * (spring + curvature.doubled(1))).doubled(2);
        let acceleration = pressure.doubled(2 * scale) / (mass * Magnitude::whole(6));
        Some((Self { scale, volume, acceleration }, frequency))
    }

    pub(crate) fn weaken(&mut self, factor: Magnitude<R>) {
        self.acceleration = self.acceleration * factor;
    }

    /// Pushes the nodes for a `substep`, from where they have come to. They keep their areas in `spare`.
    #[inline(never)]
    pub(crate) fn push(&self, batches: &[Batch<R::Word>], nodes: &mut [Node<R>], substep: R) {
        let place = |node: &Node<R>| node.position + scaled(node.travel, substep);
        let (origin, per_unit) =
            (nodes.first().map_or(Vec3::ZERO, place), R::ONE.scale_pow2(-self.scale));
        nodes.iter_mut().for_each(|node| node.spare = Vec3::ZERO);
        let mut volume = R::ZERO;
        for corners in batches.iter().flat_map(Batch::triangles) {
            let point = |corner: u32| {
                nodes
                    .get(corner as usize)
                    .map_or(Vec3::ZERO, |node| scaled(place(node) - origin, per_unit))
            };
            let (area, cone) = area_and_volume(corners.map(point));
            volume = add(volume, cone);
            for corner in corners {
                nodes
                    .get_mut(corner as usize)
                    .into_iter()
                    .for_each(|node| node.spare = node.spare.zip_map(area, add));
            }
        }
        let expansion =
            Magnitude::of(volume.saturating_div(self.volume).max(R::of(MAX_COMPRESSION).recip()));
        let kick =
            (self.acceleration * Magnitude::of(substep) / expansion).value().copysign(self.volume);
        for node in nodes {
            node.velocity += scaled(scaled(node.spare, kick), node.inverse_mass);
        }
    }
}
