//! Mass and inertia with the scale divided out, and the reduced mass and mass ratios of a pair.

use instep_math::{Hashed, Real, Vec3, hashed_fields};

use super::rotation::median;
use super::{Body, BodyKind, Locks, unlocked};
use crate::error::{Error, require, up_to};
use crate::tuning::{
    DEFERRED_RATIO_EXPONENT, MAX_LENGTH, MAX_MASS, MIN_MASS, MIN_RADIUS, MIN_REACH,
};

/// How heavy and how large a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
#[doc(alias("MassProperties", "inertia"))]
pub struct Mass<R: Real> {
    /// In kg, from 0.1 g to 1e9 kg.
    pub mass: R,
    /// Radii of gyration about the principal axes, in m. A moment of inertia is the mass times
    /// the square of one, and would not fit `Fixed`.
    pub radii: Vec3<R>,
    /// From the centre of mass to the farthest point of the body, in m.
    #[doc(alias("bounding_radius"))]
    pub reach: R,
}

impl<R: Real> Hashed for Mass<R> {
    hashed_fields!(mass, radii, reach);
}

impl<R: Real> Mass<R> {
    /// No mass and no size, which does for a static body.
    pub const ZERO: Self = Self { mass: R::ZERO, radii: Vec3::ZERO, reach: R::ZERO };

    /// Checks the values for a body of the given kind. Only a dynamic one needs them above zero.
    ///
    /// # Errors
    /// Names the first value that is out of range.
    pub fn validate(&self, kind: BodyKind) -> Result<(), Error> {
        require(up_to(self.reach, MAX_LENGTH), "reach", "from 0 to 4,096 m")?;
        let (masses, least_radius) = match kind {
            BodyKind::Dynamic => (R::of(MIN_MASS)..=R::of(MAX_MASS), R::of(MIN_RADIUS)),
            _ => (R::ZERO..=R::MAX, R::ZERO),
        };
        require(masses.contains(&self.mass), "mass", "from 0.0001 to 1e9 kg")?;
        let radii = least_radius..=R::of(MAX_LENGTH);
        let radii_fit = self.radii.to_array().iter().all(|radius| radii.contains(radius));
        require(radii_fit, "a radius of gyration", "from 0.00006 to 4,096 m")
    }

    /// The exponent of how thin it is, in m: `sqrt(ρ₁² + ρ₂² - ρ₃²)`, where `ρ₃` is the largest radius
    /// of gyration. That is 0.41 of the shortest side of a box. An inertia that is given as flat
    /// counts as 1/32 of the least radius.
    #[inline]
    pub(crate) fn thinness(&self) -> i32 {
        let (least, most) = (self.radii.min_element(), self.radii.max_element());
        let middle = median(self.radii);
        if most - middle <= least.scale_pow2(-4) {
            return least.exponent();
        }
        let square = least * least - (most - middle) * (most + middle);
        (square.max(R::ZERO).exponent() >> 1).max(least.exponent() - 5)
    }

    /// The length that turns a spin into the greatest speed it stands for, in m.
    #[inline]
    pub(crate) fn extent(&self) -> R {
        self.reach.max(self.radii.max_element()).max(R::of(MIN_REACH))
    }
}

/// How an impulse divides between two bodies.
///
/// An impulse `P` is kept as the speed `λ = P / μ`, where `μ = m₁ m₂ / (m₁ + m₂)` is the reduced
/// mass. A body's velocity changes by `P / m = w λ`, and `w = μ / m` is its mass ratio. That stands
/// in for the inverse mass, which would round to zero for a heavy body in fixed point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassRatios<R> {
    /// From 0 to 1. They add up to 1 unless neither body can move.
    pub(crate) each: [R; 2],
    /// The reduced mass, in kg.
    pub(crate) reduced_mass: R,
}

impl<R: Real> MassRatios<R> {
    pub(crate) fn new(bodies: [&Body<R>; 2], is_movable: [bool; 2]) -> Self {
        let [a, b] = [bodies[0].mass.mass, bodies[1].mass.mass];
        match is_movable {
            [false, false] => Self { each: [R::ZERO; 2], reduced_mass: R::ZERO },
            [true, false] => Self { each: [R::ONE, R::ZERO], reduced_mass: a },
            [false, true] => Self { each: [R::ZERO, R::ONE], reduced_mass: b },
            [true, true] => {
                let small = if a == b { R::HALF } else { a.min(b) / (a + b) };
                let large = R::ONE - small;
                Self {
                    each: if a < b { [large, small] } else { [small, large] },
                    reduced_mass: a.min(b) * large,
                }
            }
        }
    }

    /// The ratios that apply in the step under way.
    pub(crate) fn in_step(bodies: [&Body<R>; 2]) -> Self {
        Self::new(bodies, bodies.map(Body::is_movable_in_step))
    }

    /// Those that the lanes carry, which are zero where the impulse is deferred.
    #[inline]
    pub(crate) fn in_lanes(&self) -> [R; 2] {
        self.each.map(|mass_ratio| if Self::is_deferred(mass_ratio) { R::ZERO } else { mass_ratio })
    }

    /// The same along each world axis, which is zero on a locked one.
    #[inline]
    pub(crate) fn along_axes(&self, [a, b]: [&Body<R>; 2]) -> [Vec3<R>; 2] {
        let [first, second] = self.in_lanes().map(Vec3::splat);
        [unlocked(first, a.locks.linear), unlocked(second, b.locks.linear)]
    }

    /// Whether a ratio is too small for the lanes, so that the body takes its impulse after them.
    pub(crate) fn is_deferred(mass_ratio: R) -> bool {
        mass_ratio > R::ZERO && mass_ratio.exponent() < DEFERRED_RATIO_EXPONENT
    }
}

impl<R: Real> Body<R> {
    /// Whether an impulse can move it.
    pub(crate) fn is_movable(&self) -> bool {
        self.kind == BodyKind::Dynamic && self.locks != Locks::ALL
    }

    pub(crate) fn is_movable_in_step(&self) -> bool {
        self.slot.0 != 0 && self.is_movable()
    }
}
