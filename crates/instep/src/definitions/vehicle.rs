//! Vehicles: dynamic bodies on [wheels](super::wheel), and how they are driven.

use instep_math::{Hashed, Real, Vec3, hashed_fields, lit};

use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::macros::builders;

/// A vehicle's controls, and what its wheels share. The defaults suit a car of any mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vehicle<R> {
    /// The part of the engine's torque in use, from -1 in reverse to 1.
    pub throttle: R,
    /// The part of the brakes' torque in use, from 0 to 1.
    pub brake: R,
    /// Likewise on the wheels that have a handbrake. The two add up.
    pub handbrake: R,
    /// The part of `max_steer` in use, from -1 to 1. Positive is to the left: anticlockwise from above.
    pub steer: R,
    /// The way that it faces, in its body's frame. Default +Z.
    pub forward: Vec3<R>,
    /// The way that its wheels travel, in its body's frame. Default +Y.
    pub up: Vec3<R>,
    /// The angle of a steered wheel on its centre line at full lock, in radians. Default 0.6.
    pub max_steer: R,
    /// Over all driven wheels, in N·m. By default, enough for 4.5 m/s².
    pub engine_torque: Option<R>,
    /// Over all braked wheels, in N·m. By default, enough for 15 m/s², which locks them.
    pub brake_torque: Option<R>,
    /// The mean speed of the driven wheels' rims at which the engine cuts out, in m/s. Default 40.
    pub top_speed: R,
    /// The part of the engine's torque that a wheel which spins can pass to the others. It is 0 for an
    /// open differential, and 1 for one that locks under power. Default 0.25.
    pub differential_lock: R,
}

impl<R: Real> Default for Vehicle<R> {
    fn default() -> Self {
        Self {
            throttle: R::ZERO,
            brake: R::ZERO,
            handbrake: R::ZERO,
            steer: R::ZERO,
            forward: Vec3::Z,
            up: Vec3::Y,
            max_steer: lit!(0.6),
            engine_torque: None,
            brake_torque: None,
            top_speed: lit!(40),
            differential_lock: lit!(0.25),
        }
    }
}

impl<R: Real> Hashed for Vehicle<R> {
    hashed_fields!(
        throttle,
        brake,
        handbrake,
        steer,
        forward,
        up,
        max_steer,
        engine_torque,
        brake_torque,
        top_speed,
        differential_lock
    );
}

impl<R: Real> Vehicle<R> {
    builders! {
        /// Sets its [`handbrake`](Self::handbrake).
        fn with_handbrake(part: R) => handbrake;
        /// Sets its [`forward`](Self::forward).
        fn facing(direction: Vec3<R>) => forward;
        /// Sets its [`up`](Self::up).
        fn with_up(direction: Vec3<R>) => up;
        /// Sets its [`max_steer`](Self::max_steer).
        fn with_max_steer(angle: R) => max_steer;
        /// Sets its [`engine_torque`](Self::engine_torque).
        fn with_engine_torque(torque: R) => engine_torque;
        /// Sets its [`brake_torque`](Self::brake_torque).
        fn with_brake_torque(torque: R) => brake_torque;
        /// Sets its [`top_speed`](Self::top_speed).
        fn with_top_speed(speed: R) => top_speed;
        /// Sets its [`differential_lock`](Self::differential_lock).
        fn with_differential_lock(part: R) => differential_lock;
    }

    /// Left, up and forward in its body's frame, of unit length and at right angles.
    pub(crate) fn axes(&self) -> Option<[Vec3<R>; 3]> {
        if (self.up, self.forward) == (Vec3::Y, Vec3::Z) {
            return Some([Vec3::X, Vec3::Y, Vec3::Z]);
        }
        let (up, forward) = (self.up.try_normalize()?, self.forward.try_normalize()?);
        let (left, sine) = up.cross(forward).try_normalize_and_length()?;
        (sine > lit!(0.01)).then(|| [left, up, left.cross(up)])
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Quantity::Throttle.check(self.throttle)?;
        Quantity::Brake.check(self.brake)?;
        Quantity::Brake.check(self.handbrake)?;
        Quantity::Steer.check(self.steer)?;
        Quantity::MaxSteer.check(self.max_steer)?;
        let mut torques = self.engine_torque.into_iter().chain(self.brake_torque);
        torques.try_for_each(|torque| Quantity::Torque.check(torque))?;
        Quantity::Speed.check(self.top_speed)?;
        Quantity::DifferentialLock.check(self.differential_lock)?;
        let is_finite = self.up.is_finite() && self.forward.is_finite();
        is_finite.then(|| self.axes()).flatten().map(drop).ok_or(Error::ParallelAxes)
    }
}
