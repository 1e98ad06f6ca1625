//! What the wheels of one vehicle share: its torques, and the centre that they steer round.

use instep_math::{Real, Vec2, Vec3};

use crate::base::tolerance::{BRAKING, ENGINE_ACCELERATION, MAX_SUPPORT_ACCELERATION};
use crate::definitions::{Vehicle, Wheel};
use crate::state::vehicles::WheelRecord;

/// One of the three torques, and how the wheels share it.
#[derive(Clone, Copy)]
pub(super) struct Split<R> {
    /// The sum of their shares.
    shares: R,
    /// The mean of their radii, by those shares, in metres.
    pub(super) radius: R,
    /// At that radius, over the body's mass, in m/s².
    pub(super) force: R,
}

impl<R: Real> Split<R> {
    /// A `pedal`'s part of a `torque`, or else of a `default` force.
    fn new(
        wheels: &[WheelRecord<R>],
        share: impl Fn(&Wheel<R>) -> R,
        (pedal, torque, default): (R, Option<R>, R),
        mass: R,
    ) -> Self {
        let sum =
            |of: &dyn Fn(&Wheel<R>) -> R| wheels.iter().map(|each| of(&each.definition)).sum();
        let shares: R = if pedal == R::ZERO { R::ZERO } else { sum(&share) };
        if shares == R::ZERO {
            return Self { shares, radius: R::ZERO, force: R::ZERO };
        }
        let radius: R = sum(&|wheel| share(wheel) / shares * wheel.radius);
        let force =
            torque.map_or(default, |torque| torque.saturating_div(mass).saturating_div(radius));
        Self { shares, radius, force: pedal * force.min(R::of(MAX_SUPPORT_ACCELERATION)) }
    }

    /// A wheel's part of the torque, from 0 to 1.
    #[inline]
    pub(super) fn part(&self, share: R) -> R {
        if self.shares == R::ZERO { R::ZERO } else { share / self.shares }
    }

    /// The force on the rim of a wheel with this share and one over this radius, in m/s².
    #[inline]
    fn at_rim(&self, share: R, per_radius: R) -> R {
        let gearing = self.radius * per_radius;
        (self.force * self.part(share)).saturating_mul(gearing).min(R::of(MAX_SUPPORT_ACCELERATION))
    }
}

pub(super) struct Layout<R> {
    /// Left, up and forward, in the body's frame.
    pub(super) axes: [Vec3<R>; 3],
    pub(super) engine: Split<R>,
    brakes: [Split<R>; 2],
    /// That of a fully steered wheel on the centre line, in radians.
    steer: R,
    /// The middle of the wheels that do not steer, or else of all of them.
    pivot: Vec3<R>,
}

impl<R: Real> Layout<R> {
    pub(super) fn new(vehicle: &Vehicle<R>, wheels: &[WheelRecord<R>], mass: R) -> Option<Self> {
        let engine = (vehicle.throttle, vehicle.engine_torque, R::of(ENGINE_ACCELERATION));
        let braking = |pedal| (pedal, vehicle.brake_torque, R::of(BRAKING));
        let middle = |counts: fn(&Wheel<R>) -> bool| {
            let chosen = wheels.iter().map(|each| &each.definition).filter(|wheel| counts(wheel));
            let (sum, count) = chosen
                .fold((Vec3::ZERO, 0), |(sum, count), wheel| (sum + wheel.position, count + 1));
            (count > 0).then(|| sum / R::from_int(count))
        };
        let steer = vehicle.steer * vehicle.max_steer;
        Some(Self {
            axes: vehicle.axes()?,
            engine: Split::new(wheels, |wheel| wheel.drive, engine, mass),
            brakes: [
                Split::new(wheels, |wheel| wheel.brake, braking(vehicle.brake), mass),
                Split::new(wheels, |wheel| wheel.handbrake, braking(vehicle.handbrake), mass),
            ],
            steer,
            pivot: match steer == R::ZERO {
                true => Vec3::ZERO,
                false => middle(|wheel| wheel.steering == R::ZERO).or_else(|| middle(|_| true))?,
            },
        })
    }

    /// The most that a wheel's two brakes give at its rim, in m/s².
    #[inline]
    pub(super) fn braking(&self, wheel: &Wheel<R>, per_radius: R) -> R {
        let [brake, handbrake] = &self.brakes;
        brake.at_rim(wheel.brake, per_radius) + handbrake.at_rim(wheel.handbrake, per_radius)
    }

    /// The way that a wheel points: forward, and to the left. By Ackermann's geometry, one that is `x`
    /// ahead of the pivot and `y` to its left turns about the same centre as one at `δ` on the centre line:
    ///
    /// ```text
    /// cot δ' = cot δ - y / x
    /// ```
    #[inline]
    pub(super) fn heading(&self, wheel: &Wheel<R>) -> Vec2<R> {
        let angle = self.steer * wheel.steering;
        if angle == R::ZERO {
            return Vec2::X;
        }
        let (middle, offset) = (Vec2::from_angle(angle), wheel.position - self.pivot);
        let (ahead, left) = (offset.dot(self.axes[2]), offset.dot(self.axes[0]));
        // Beside the pivot, a wheel has no such centre.
        if ahead.abs() < wheel.radius {
            return middle;
        }
        Vec2::new(middle.x - middle.y * (left / ahead), middle.y).normalize_or(middle)
    }
}
