//! The masses of a robot's bodies: as written, and from the shapes where the file gives none.

use instep_math::{Mat3, Real, Vec3};
use instep_shapes::MassProperties;

use super::{Details, Model};
use crate::description::Moments;

/// In kg. The range of [`instep::Quantity::Mass`].
const MASSES: [f64; 2] = [1e-4, 1e9];
/// In m. The range of [`instep::Quantity::Gyration`].
const RADII: [f64; 2] = [1e-4, 250.0];
/// A moment of inertia under this share of those about the body's origin is a rounded zero.
const ROUNDING: f64 = 1e-14;

/// What the file leaves out of a body that has to move.
#[derive(Clone, Copy)]
enum Lack {
    Mass,
    /// About one principal axis or more.
    Inertia,
}

impl Model {
    /// By body. `solids` are by link, each in its link's frame.
    pub(super) fn masses(&self, solids: &[Moments]) -> Vec<MassProperties<f64>> {
        let mut bodies = vec![[Moments::ZERO; 2]; self.bodies.len()];
        for (link, Details { body, frame, .. }) in self.details.iter().enumerate() {
            let mut own = Moments::written(&self.links[link].inertia);
            if self.takes_own_shapes(link) {
                own = own.spread_like(&solids[link]);
            }
            let [written, solid] = &mut bodies[*body];
            written.add(&own.transformed(frame));
            solid.add(&solids[link].transformed(frame));
        }
        bodies.iter().map(|[written, solid]| written.completed(solid)).collect()
    }

    /// The scale of gravity that gives a body the weight of its links, and whether theirs differ.
    pub(super) fn gravity_scale(&self, body: usize) -> (f64, bool) {
        let links =
            self.details.iter().zip(&self.links).filter(|(details, _)| details.body == body);
        let weighed = links
            .map(|(details, link)| (details.gravity_scale, Moments::written(&link.inertia).mass));
        let weighed: Vec<_> = weighed.filter(|(_, mass)| *mass > 0.0).collect();
        match weighed.first() {
            None => (self.details[self.bodies[body].link].gravity_scale, false),
            Some(&(first, _)) if weighed.iter().all(|(scale, _)| *scale == first) => (first, false),
            Some(_) => {
                let weight: f64 = weighed.iter().map(|(scale, mass)| scale * mass).sum();
                (weight / weighed.iter().map(|(_, mass)| mass).sum::<f64>(), true)
            }
        }
    }

    /// Says what [`masses`](Self::masses) makes up, without reading a mesh.
    pub(super) fn mass_warnings(&self, is_fixed: bool) -> Vec<String> {
        let mut warnings = Vec::new();
        for (body, layout) in self.bodies.iter().enumerate() {
            if self.is_static(body, is_fixed) || self.details[layout.link].is_helper {
                continue;
            }
            let mut warn = |link: usize, text: &str| {
                warnings.push(format!("link {:?} {text}", self.details[link].link));
            };
            let (mut written, mut is_solid, mut is_spread) = (Moments::ZERO, false, false);
            for (link, details) in
                self.details.iter().enumerate().filter(|(_, link)| link.body == body)
            {
                written
                    .add(&Moments::written(&self.links[link].inertia).transformed(&details.frame));
                is_solid |= !details.collisions.is_empty();
                if self.takes_own_shapes(link) {
                    warn(link, "has no inertia, so it takes that of its shapes");
                    is_spread = true;
                }
            }
            if self.gravity_scale(body).1 {
                warn(
                    layout.link,
                    "is welded to links that feel gravity differently, so their weight acts at their common centre",
                );
            }
            let text = match (written.lack(), is_solid) {
                (Some(Lack::Mass), true) => "has no mass, so its shapes are filled at 1,000 kg/m³",
                (Some(Lack::Mass), false) => "has no mass and no shape, so it weighs 0.1 g",
                _ if written.mass < MASSES[0] => "weighs under 0.1 g, so it is given that much",
                _ if is_spread => continue,
                (Some(Lack::Inertia), true) => {
                    "has no inertia about an axis, so it takes that of its shapes"
                }
                (Some(Lack::Inertia), false) => {
                    "has no inertia about an axis and no shape, so its radius of gyration is 0.1 mm"
                }
                (None, _) => continue,
            };
            warn(layout.link, text);
        }
        warnings
    }

    /// Whether a link has a mass and shapes, but no inertia.
    fn takes_own_shapes(&self, link: usize) -> bool {
        let inertia = &self.links[link].inertia;
        inertia.mass > 0.0
            && inertia.tensor == Mat3::ZERO
            && !self.details[link].collisions.is_empty()
    }
}

impl Moments {
    /// The same mass and centre, with the radii of gyration of a solid.
    fn spread_like(&self, solid: &Self) -> Self {
        let share = if solid.mass > 0.0 { self.mass / solid.mass } else { 0.0 };
        Self::new(
            self.mass,
            self.centre(),
            solid.central_tensor() * Mat3::from_diagonal(Vec3::splat(share)),
        )
    }

    fn is_zero(&self, moment: f64) -> bool {
        moment <= self.tensor.diagonal().max_element() * ROUNDING
    }

    fn lack(&self) -> Option<Lack> {
        if self.mass <= 0.0 {
            return Some(Lack::Mass);
        }
        let (moments, _) = self.central_tensor().symmetric_eigen();
        self.is_zero(moments.min_element()).then_some(Lack::Inertia)
    }

    /// Takes what is lacking from a solid, and keeps to what a world accepts.
    fn completed(&self, solid: &Self) -> MassProperties<f64> {
        let whole = match self.lack() {
            Some(Lack::Mass) if solid.mass > 0.0 => *solid,
            _ if self.is_zero(self.central_tensor().diagonal().max_element()) => {
                self.spread_like(solid)
            }
            _ => *self,
        };
        let (mut moments, axes) = whole.central_tensor().symmetric_eigen();
        let of_solid = whole.spread_like(solid).central_tensor();
        let directions = Mat3::from_quat(axes).to_cols();
        let about = Vec3::from_array(directions.map(|axis| axis.dot(of_solid * axis)));
        moments = moments.zip_map(about, |own, other| if whole.is_zero(own) { other } else { own });

        // A written mass that is too great is left for the world to refuse.
        let most = if self.mass > 0.0 { f64::MAX } else { MASSES[1] };
        let mass = whole.mass.clamp(MASSES[0], most);
        let radius = |moment: f64| Real::sqrt(moment.max(0.0) / mass).clamp(RADII[0], RADII[1]);
        MassProperties { mass, centre: whole.centre(), axes, radii: moments.map(radius) }
    }
}
