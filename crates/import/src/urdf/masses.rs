//! The masses of a robot's bodies, raised where a solver of bodies could not work with them.

use instep_math::{Mat3, Pose, Real, Vec3};
use instep_shapes::MassProperties;

use super::Urdf;

/// Kilograms. The weight of a body whose links have no mass, in a robot that has none at all.
const NOMINAL_MASS: f64 = 1.0;
/// No body is lighter than this share of the heaviest that moves. Files hold links of no mass
/// between the axes of a wrist, and a solver of bodies cannot pass force through those.
const LEAST_MASS_SHARE: f64 = 0.01;
/// No moment of inertia is less than this share of that of the links beyond. A slim link between
/// two motors otherwise passes their torque on too slowly, and the arm rings.
const LEAST_MOMENT_SHARE: f64 = 0.2;
/// A limb of a free robot may bear all of its mass. This share of it counts, at the limb's centre.
const BORNE_SHARE: f64 = 0.4;
/// Metres. The least radius of gyration, which a point mass is given.
const LEAST_RADIUS: f64 = 0.005;

impl Urdf {
    /// By the link that owns a body.
    pub(super) fn masses(
        &self,
        frames: &[(usize, Pose<f64>)],
        is_fixed: bool,
    ) -> Vec<MassProperties<f64>> {
        let mut own = vec![Moments::ZERO; frames.len()];
        for (link, (owner, frame)) in self.links.iter().zip(frames) {
            own[*owner].add(&link.inertia.transformed(frame));
        }
        let heaviest = self.body_links().skip(1).map(|link| own[link].mass).fold(0.0, f64::max);
        let least_mass = if heaviest > 0.0 { heaviest * LEAST_MASS_SHARE } else { NOMINAL_MASS };

        // What each body carries, as a mass on a straight lever: a bound for every pose.
        let total: f64 = own.iter().map(|body| body.mass).sum();
        let borne = if is_fixed { 0.0 } else { total * BORNE_SHARE };
        let mut carried: Vec<_> =
            own.iter().map(|body| borne * body.centre().length_squared()).collect();
        for link in self.body_links() {
            let (mut reach, mut at) = (own[link].centre().length(), link);
            while let Some(parent) = self.links[at].parent {
                reach += self.links[at].origin.position.length();
                carried[parent] += own[link].mass.max(least_mass) * reach * reach;
                at = parent;
            }
        }
        carried[0] = 0.0;
        let floored = |(own, carried): (&Moments, f64)| {
            own.properties(least_mass, carried * LEAST_MOMENT_SHARE)
        };
        own.iter().zip(carried).map(floored).collect()
    }
}

/// Sums of mass about a body's origin, in SI units.
#[derive(Clone, Copy)]
struct Moments {
    mass: f64,
    first: Vec3<f64>,
    tensor: Mat3<f64>,
}

impl Moments {
    const ZERO: Self = Self { mass: 0.0, first: Vec3::ZERO, tensor: Mat3::ZERO };

    fn add(&mut self, inertia: &instep_ik::Inertia<f64>) {
        let mass = inertia.mass.scale_pow2(inertia.exponent);
        self.mass += mass;
        self.first += inertia.centre * mass;
        self.tensor +=
            inertia.tensor.scale_pow2(inertia.exponent) + point_tensor(mass, inertia.centre);
    }

    fn centre(&self) -> Vec3<f64> {
        if self.mass > 0.0 { self.first / self.mass } else { Vec3::ZERO }
    }

    fn properties(&self, least_mass: f64, least_moment: f64) -> MassProperties<f64> {
        let (mass, centre) = (self.mass.max(least_mass), self.centre());
        let (moments, axes) = (self.tensor - point_tensor(self.mass, centre)).symmetric_eigen();
        let radii =
            moments.map(|moment| Real::sqrt(moment.max(least_moment) / mass).max(LEAST_RADIUS));
        MassProperties { mass, centre, axes, radii }
    }
}

fn point_tensor(mass: f64, at: Vec3<f64>) -> Mat3<f64> {
    Mat3::from_cross(at).transpose_mul(&Mat3::from_cross(at * mass))
}

pub(super) fn mass_to_scalar<R: Real>(exact: &MassProperties<f64>) -> MassProperties<R> {
    let real = R::saturating_from_f64;
    let MassProperties { mass, centre, axes, radii } = *exact;
    MassProperties {
        mass: real(mass),
        centre: centre.map(real),
        axes: axes.map(real),
        radii: radii.map(real),
    }
}
