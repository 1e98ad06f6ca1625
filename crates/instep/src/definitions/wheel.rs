//! A vehicle's wheel, with its suspension.

use instep_math::{Hashed, Real, Vec3, hashed_fields, lit};

use super::tyre::Tyre;
use crate::base::envelope::Quantity;
use crate::base::error::Error;
use crate::base::macros::builders;
use crate::base::tolerance::TYRE_GIVE;

/// A cylinder that is cast down from its vehicle. It has no mass but that of its spin, and no collider.
///
/// `drive`, `brake` and `handbrake` are shares: each counts as its part of the sum over all wheels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Wheel<R> {
    /// Its centre when it hangs free, in its body's frame.
    pub position: Vec3<R>,
    /// In metres.
    pub radius: R,
    /// In metres. Default 0.6 of its radius.
    pub width: R,
    /// About its axle, in kg·m². By default, the rims of all wheels weigh 4% as much as the body.
    pub inertia: Option<R>,
    /// How far it rises before it meets its bump stop, in metres. Default 0.75 of its radius.
    pub travel: R,
    /// At which an equal share of the body would bounce on its spring, in hertz. By default, that
    /// share takes up 40% of the default travel under Earth's gravity.
    pub frequency: R,
    /// Of that bounce: 1 is critical. Default 0.5.
    pub damping_ratio: R,
    /// The stiffness of an anti-roll bar to the wheel before it in the list, as a multiple of its
    /// spring's. Default 0, for none.
    pub anti_roll: R,
    /// The part of the vehicle's steering that it follows, from -1 to 1. Default 0.
    pub steering: R,
    /// Its share of the engine's torque. Default 1.
    pub drive: R,
    /// Its share of the brakes' torque. Default 1.
    pub brake: R,
    /// Its share of the same torque under the handbrake. Default 1.
    pub handbrake: R,
    /// How it grips.
    pub tyre: Tyre<R>,
}

impl<R: Real> Hashed for Wheel<R> {
    hashed_fields!(
        position,
        radius,
        width,
        inertia,
        travel,
        frequency,
        damping_ratio,
        anti_roll,
        steering,
        drive,
        brake,
        handbrake,
        tyre
    );
}

impl<R: Real> Wheel<R> {
    /// A wheel that is driven and braked but not steered, with a suspension that suits its size.
    pub fn new(position: Vec3<R>, radius: R) -> Self {
        let (least, most) = Quantity::WheelRadius.range();
        let size = Real::min(Real::max(least, radius), most);
        let travel = size * lit!(0.75);
        // A spring that a weight compresses by `x` bounces it at `ω² = g / x`.
        let angular_frequency = (lit!(R, 9.81 / 0.4) / travel).sqrt();
        Self {
            position,
            radius,
            width: size * lit!(0.6),
            inertia: None,
            travel,
            frequency: angular_frequency / R::TAU,
            damping_ratio: R::HALF,
            anti_roll: R::ZERO,
            steering: R::ZERO,
            drive: R::ONE,
            brake: R::ONE,
            handbrake: R::ONE,
            tyre: Tyre::default(),
        }
    }

    /// The wheels of a car that faces +Z: front left, front right, rear left and rear right. The first
    /// is at `front_left`, and the others mirror it in x and z.
    ///
    /// All four drive. The front ones steer and do 70% of the braking. The rear ones have the
    /// handbrake, and 10% more grip so that the car runs wide before it spins. Each axle has an
    /// anti-roll bar.
    pub fn four(front_left: Vec3<R>, radius: R) -> [Self; 4] {
        let mirrored = |value: R, is_mirrored| match is_mirrored {
            true => R::ZERO.saturating_sub(value),
            false => value,
        };
        [(false, false), (true, false), (false, true), (true, true)].map(|(is_right, is_rear)| {
            let Vec3 { x, y, z } = front_left;
            let position = Vec3::new(mirrored(x, is_right), y, mirrored(z, is_rear));
            let wheel = Self::new(position, radius);
            let wheel = wheel.with_anti_roll(if is_right { R::HALF } else { R::ZERO });
            match is_rear {
                false => wheel.with_steering(R::ONE).with_brake(lit!(0.7)).with_handbrake(R::ZERO),
                // The coefficient is the geometric mean with the ground's.
                true => wheel.with_brake(lit!(0.3)).with_friction(wheel.tyre.friction * lit!(1.21)),
            }
        })
    }

    builders! {
        /// Sets its [`width`](Self::width).
        fn with_width(width: R) => width;
        /// Sets its [`inertia`](Self::inertia).
        fn with_inertia(inertia: R) => inertia;
        /// Sets its [`travel`](Self::travel).
        fn with_travel(travel: R) => travel;
        /// Sets its [`frequency`](Self::frequency).
        fn with_frequency(frequency: R) => frequency;
        /// Sets its [`damping_ratio`](Self::damping_ratio).
        fn with_damping_ratio(ratio: R) => damping_ratio;
        /// Sets its [`anti_roll`](Self::anti_roll).
        fn with_anti_roll(multiple: R) => anti_roll;
        /// Sets its [`steering`](Self::steering).
        fn with_steering(part: R) => steering;
        /// Sets its [`drive`](Self::drive).
        fn with_drive(share: R) => drive;
        /// Sets its [`brake`](Self::brake).
        fn with_brake(share: R) => brake;
        /// Sets its [`handbrake`](Self::handbrake).
        fn with_handbrake(share: R) => handbrake;
        /// Sets its [`tyre`](Self::tyre).
        fn with_tyre(tyre: Tyre<R>) => tyre;
        /// Sets its tyre's [`friction`](Tyre::friction).
        fn with_friction(friction: R) => tyre.friction;
    }

    /// How far the ground can raise it: its travel, and what its tyre then gives.
    pub(crate) fn reach(&self) -> R {
        self.travel + self.radius * R::of(TYRE_GIVE)
    }

    fn validate(&self) -> Result<(), Error> {
        Quantity::WheelPosition.check_each(self.position)?;
        Quantity::WheelRadius.check(self.radius)?;
        Quantity::WheelWidth.check(self.width)?;
        self.inertia.map_or(Ok(()), |inertia| Quantity::WheelInertia.check(inertia))?;
        Quantity::SuspensionTravel.check(self.travel)?;
        Quantity::SuspensionFrequency.check(self.frequency)?;
        Quantity::SuspensionDamping.check(self.damping_ratio)?;
        Quantity::AntiRoll.check(self.anti_roll)?;
        Quantity::Steer.check(self.steering)?;
        let shares = [self.drive, self.brake, self.handbrake];
        shares.into_iter().try_for_each(|share| Quantity::TorqueShare.check(share))?;
        self.tyre.validate()
    }

    /// Checks the wheels of one vehicle.
    pub(crate) fn validate_all(wheels: impl Iterator<Item = Self>) -> Result<(), Error> {
        let (mut count, mut is_free) = (0, false);
        for wheel in wheels {
            count += 1;
            Quantity::WheelCount.check(R::from_int(count))?;
            wheel.validate()?;
            let has_bar = wheel.anti_roll > R::ZERO;
            if has_bar && !is_free {
                return Err(Error::LoneAntiRollBar);
            }
            is_free = !has_bar;
        }
        Quantity::WheelCount.check(R::from_int(count))
    }
}
