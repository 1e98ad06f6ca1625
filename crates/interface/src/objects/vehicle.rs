//! Vehicles, their wheels and their tyres.

use instep::math::{ScalarKind, Vec3};
use instep::{BodyId, Scalar};

use crate::mirror::{Erase, FromGeneric, ToGeneric};
use crate::{Error, Ground, Number, Pose, Vector};

mirror! {
    /// A vehicle's controls, and what its wheels share. See [`instep::Vehicle`].
    #[derive(Copy)]
    struct Vehicle of instep::Vehicle<R>, starting from |_| instep::Vehicle::default();
    /// The part of the engine's torque in use, from -1 in reverse to 1.
    throttle: Number,
    /// The part of the brakes' torque in use, from 0 to 1.
    brake: Number,
    /// Likewise on the wheels that have a handbrake.
    handbrake: Number,
    /// The part of `max_steer` in use, from -1 to 1. Positive is to the left.
    steer: Number,
    /// The way that it faces, in its body's frame.
    forward: Vector,
    /// The way that its wheels travel, in its body's frame.
    up: Vector,
    /// At full lock, in radians.
    max_steer: Number,
    /// Over all driven wheels, in N·m. `None` suits the body's mass.
    engine_torque: Option<Number>,
    /// Over all braked wheels, in N·m. `None` suits the body's mass.
    brake_torque: Option<Number>,
    /// The speed at which the engine cuts out, in m/s.
    top_speed: Number,
    /// From 0 for an open differential to 1 for one that locks under power.
    differential_lock: Number,
}

impl Default for Vehicle {
    fn default() -> Self {
        instep::Vehicle::<f64>::default().erase()
    }
}

mirror! {
    /// See [`instep::Tyre`].
    #[derive(Copy)]
    struct Tyre of instep::Tyre<R>, starting from |_| instep::Tyre::default();
    /// It combines with the ground's as a collider's does.
    friction: Number,
    /// The force against its rolling for each newton of load.
    rolling_resistance: Number,
    /// Three pairs of a slip ratio and a grip.
    longitudinal: [[Number; 2]; 3],
    /// Three pairs of a slip angle's tangent and a grip.
    lateral: [[Number; 2]; 3],
}

mirror! {
    /// A wheel, with its suspension. See [`instep::Wheel`].
    #[derive(Copy)]
    struct Wheel of instep::Wheel<R>, starting from |_| instep::Wheel::new(Vec3::ZERO, R::ONE);
    /// Its centre when it hangs free, in its body's frame.
    position: Vector,
    /// In metres.
    radius: Number,
    /// In metres.
    width: Number,
    /// About its axle, in kg·m². `None` suits the body's mass.
    inertia: Option<Number>,
    /// How far it rises before it meets its bump stop, in metres.
    travel: Number,
    /// Of the body's bounce on its spring, in hertz.
    frequency: Number,
    /// Of that bounce: 1 is critical.
    damping_ratio: Number,
    /// The stiffness of a bar to the wheel before it, as a multiple of its spring's.
    anti_roll: Number,
    /// The part of the vehicle's steering that it follows, from -1 to 1.
    steering: Number,
    /// Its share of the engine's torque.
    drive: Number,
    /// Its share of the brakes' torque.
    brake: Number,
    /// Its share of the same torque under the handbrake.
    handbrake: Number,
    /// How it grips.
    tyre: Tyre,
}

impl Wheel {
    /// As [`instep::Wheel::new`], with its defaults worked out in a scalar.
    pub fn new(scalar: ScalarKind, position: &Vector, radius: Number) -> Result<Self, Error> {
        Ok(with_scalar!(scalar, |R| {
            instep::Wheel::<R>::new(position.to_generic()?, radius.to_generic()?).erase()
        }))
    }

    /// Likewise as [`instep::Wheel::four`].
    pub fn four(
        scalar: ScalarKind,
        front_left: &Vector,
        radius: Number,
    ) -> Result<[Self; 4], Error> {
        Ok(with_scalar!(scalar, |R| {
            instep::Wheel::<R>::four(front_left.to_generic()?, radius.to_generic()?).erase()
        }))
    }
}

/// A vehicle as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleState {
    /// Its chassis.
    pub body: BodyId,
    /// What it is, and how it is driven.
    pub definition: Vehicle,
    /// The way that it faces, in the world.
    pub forward: Vector,
    /// How fast it goes that way, in m/s.
    pub speed: Number,
    /// In the order that they were given.
    pub wheels: Vec<WheelState>,
}

impl<R: Scalar> FromGeneric<instep::VehicleRef<'_, R>> for VehicleState {
    #[inline(never)]
    fn from_generic(vehicle: &instep::VehicleRef<'_, R>) -> Self {
        Self {
            body: vehicle.body().id(),
            definition: vehicle.definition().erase(),
            forward: vehicle.forward().erase(),
            speed: vehicle.speed().erase(),
            wheels: vehicle.wheels().map(|wheel| wheel.erase()).collect(),
        }
    }
}

/// A wheel as the last step left it. See [`instep::WheelRef`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// What it is.
    pub definition: Wheel,
    /// For drawing, in the world. Its own X is its axle.
    pub pose: Pose,
    /// How far it has risen from its position, in metres.
    pub compression: Number,
    /// How fast it rolls forward, in rad/s.
    pub spin: Number,
    /// How far it has rolled forward, from -π to π.
    pub angle: Number,
    /// How far it is steered to the left, in radians.
    pub steering: Number,
    /// What it bears on.
    pub ground: Option<Ground>,
    /// The ground's force on it along the normal, in newtons.
    pub load: Number,
    /// Likewise forward.
    pub longitudinal_force: Number,
    /// Likewise to the left.
    pub lateral_force: Number,
    /// How much faster its rim goes than it does, as a part of the latter.
    pub slip_ratio: Number,
    /// How far to the left of its heading it goes, in radians.
    pub slip_angle: Number,
    /// Whether it slips past the peak of its tyre's curves.
    pub is_skidding: bool,
}

impl<R: Scalar> FromGeneric<instep::WheelRef<'_, R>> for WheelState {
    #[inline(never)]
    fn from_generic(wheel: &instep::WheelRef<'_, R>) -> Self {
        Self {
            definition: wheel.definition().erase(),
            pose: wheel.pose().erase(),
            compression: wheel.compression().erase(),
            spin: wheel.spin().erase(),
            angle: wheel.angle().erase(),
            steering: wheel.steering().erase(),
            ground: wheel.ground().erase(),
            load: wheel.load().erase(),
            longitudinal_force: wheel.longitudinal_force().erase(),
            lateral_force: wheel.lateral_force().erase(),
            slip_ratio: wheel.slip_ratio().erase(),
            slip_angle: wheel.slip_angle().erase(),
            is_skidding: wheel.is_skidding(),
        }
    }
}
