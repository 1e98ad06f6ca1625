//! What a joint's motor and gearbox take from its effort.

use instep_math::Real;

/// A joint's friction and rotor inertia, on the link's side of its gears.
///
/// A robot's are a slice with an entry for each link, kept apart from the links so that a program
/// without them pays nothing. Each number is from 0 to 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Losses<R> {
    /// Viscous friction, in N·s/m or N·m·s/rad.
    pub damping: R,
    /// Dry friction: the force in N, or the torque in N·m, that it takes to move the joint.
    #[doc(alias("coulomb_friction"))]
    pub friction: R,
    /// The inertia of a rotor times the square of its gearing, in kg or kg·m².
    #[doc(alias("rotor_inertia"))]
    pub armature: R,
}

impl<R: Real> Losses<R> {
    /// An ideal joint.
    pub const NONE: Self = Self::new(R::ZERO, R::ZERO, R::ZERO);

    /// Losses of these sizes.
    pub const fn new(damping: R, friction: R, armature: R) -> Self {
        Self { damping, friction, armature }
    }

    /// The effort that they take from a motion, saturating:
    /// `armature q̈ + damping q̇ + friction sgn(q̇)`. At rest, dry friction opposes the acceleration.
    pub fn effort(&self, speed: R, acceleration: R) -> R {
        let onset = if speed == R::ZERO { acceleration } else { speed };
        let dry = if onset == R::ZERO { R::ZERO } else { self.friction.copysign(onset) };
        let (inertial, viscous) =
            (self.armature.saturating_mul(acceleration), self.damping.saturating_mul(speed));
        inertial.saturating_add(viscous).saturating_add(dry)
    }
}
