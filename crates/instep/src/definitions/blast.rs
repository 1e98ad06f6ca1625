//! A radial impulse.

use instep_math::{Real, Vec3};

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::macros::builders;

/// How a [`Blast`] weakens with the distance `d`, out to its radius `r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Falloff {
    /// Not at all.
    Constant,
    /// As `1 - d / r`.
    Linear,
    /// As `(1 - d / r)²`.
    Quadratic,
}

/// An explosion: an impulse away from a point, on every dynamic body within a radius of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("Explosion", "RadialImpulse"))]
pub struct Blast<R> {
    /// In the world.
    pub centre: Vec3<R>,
    /// In metres.
    pub radius: R,
    /// On a body at the centre, in newton seconds. A negative one pulls.
    pub impulse: R,
    /// Default [`Falloff::Linear`].
    pub falloff: Falloff,
    /// It strikes only colliders on one of these layers. Default all.
    pub mask: u32,
}

impl<R: Real> Blast<R> {
    /// One that fades evenly to nothing at its radius.
    pub const fn new(centre: Vec3<R>, radius: R, impulse: R) -> Self {
        Self { centre, radius, impulse, falloff: Falloff::Linear, mask: u32::MAX }
    }

    builders! {
        /// Sets the [`falloff`](Self::falloff).
        fn with_falloff(falloff: Falloff) => falloff;
        /// Sets the [`mask`](Self::mask).
        fn on_layers(mask: u32) => mask;
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Quantity::Position.check_each(self.centre)?;
        Quantity::BlastRadius.check(self.radius)?;
        if self.impulse.is_finite() { Ok(()) } else { Err(Error::PushNotFinite) }
    }

    /// At a distance from zero to the radius.
    pub(crate) fn impulse_at(&self, distance: R) -> R {
        let left = R::ONE - distance / self.radius;
        self.impulse.saturating_mul(match self.falloff {
            Falloff::Constant => R::ONE,
            Falloff::Linear => left,
            Falloff::Quadratic => left * left,
        })
    }
}
