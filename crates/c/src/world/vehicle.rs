//! Vehicles, their wheels and their tyres.

use instep_interface::{self as rust, Number};

use super::character::Ground;
use super::handles::WorldId;
use super::ids::BodyId;
use super::numbers::SCALAR;
use crate::convert::{Flag, FromRust, ToC, ToRust};
use crate::math::{Fixed, Pose, Vec3};
use crate::pointers::{List, input};
use crate::status::{Result, Status, call};

/// A vehicle's controls, and what its wheels share.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VehicleDef {
    /// The part of the engine's torque in use, from -1 in reverse to 1.
    pub throttle: Fixed,
    /// The part of the brakes' torque in use, from 0 to 1.
    pub brake: Fixed,
    /// The part of the brakes' torque in use on the wheels that have a handbrake.
    pub handbrake: Fixed,
    /// The part of `max_steer` in use, from -1 to 1. Positive is to the left.
    pub steer: Fixed,
    /// The way that it faces, in its body's frame.
    pub forward: Vec3,
    /// The way that its wheels travel, in its body's frame.
    pub up: Vec3,
    /// At full lock, in radians.
    pub max_steer: Fixed,
    /// Over all driven wheels, in N·m. `INSTEP_FIXED_NONE` suits the body's mass.
    pub engine_torque: Fixed,
    /// Over all braked wheels, in N·m. `INSTEP_FIXED_NONE` suits the body's mass.
    pub brake_torque: Fixed,
    /// The speed at which the engine cuts out, in m/s.
    pub top_speed: Fixed,
    /// From 0 for an open differential to 1 for one that locks under power.
    pub differential_lock: Fixed,
    pub reserved: [u64; 8],
}

mirror!(VehicleDef of rust::Vehicle, starting from rust::Vehicle::default();
    throttle, brake, handbrake, steer, forward, up, max_steer, engine_torque, brake_torque, top_speed,
    differential_lock);

/// A tyre's grip against its slip, as straight lines from the origin through three points.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SlipCurve {
    pub slip_a: Fixed,
    pub grip_a: Fixed,
    pub slip_b: Fixed,
    pub grip_b: Fixed,
    pub slip_c: Fixed,
    pub grip_c: Fixed,
}

impl ToRust<[[Number; 2]; 3]> for SlipCurve {
    fn to_rust(&self) -> Result<[[Number; 2]; 3]> {
        let points =
            [[self.slip_a, self.grip_a], [self.slip_b, self.grip_b], [self.slip_c, self.grip_c]];
        Ok(points.map(|point| point.map(|value| value.number())))
    }
}

impl FromRust<[[Number; 2]; 3]> for SlipCurve {
    fn from_rust(points: &[[Number; 2]; 3]) -> Self {
        let [[slip_a, grip_a], [slip_b, grip_b], [slip_c, grip_c]] =
            points.map(|point| point.map(|value| value.to_c()));
        Self { slip_a, grip_a, slip_b, grip_b, slip_c, grip_c }
    }
}

/// How a wheel grips.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tyre {
    /// It combines with the ground's as a collider's does.
    pub friction: Fixed,
    /// The force against its rolling for each newton of load.
    pub rolling_resistance: Fixed,
    /// Its slip is the slip ratio.
    pub longitudinal: SlipCurve,
    /// Its slip is the tangent of the slip angle.
    pub lateral: SlipCurve,
    pub reserved: [u64; 4],
}

mirror!(Tyre of rust::Tyre, starting from any_wheel()?.tyre;
    friction, rolling_resistance, longitudinal, lateral);

/// A wheel, with its suspension.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WheelDef {
    /// Its centre when it hangs free, in its body's frame.
    pub position: Vec3,
    /// In metres.
    pub radius: Fixed,
    /// In metres.
    pub width: Fixed,
    /// About its axle, in kg·m². `INSTEP_FIXED_NONE` suits the body's mass.
    pub inertia: Fixed,
    /// How far it rises before it meets its bump stop, in metres.
    pub travel: Fixed,
    /// Of the body's bounce on its spring, in hertz.
    pub frequency: Fixed,
    /// Of that bounce: 1 is critical.
    pub damping_ratio: Fixed,
    /// The stiffness of a bar to the wheel before it, as a multiple of its spring's.
    pub anti_roll: Fixed,
    /// The part of the vehicle's steering that it follows, from -1 to 1.
    pub steering: Fixed,
    /// Its share of the engine's torque.
    pub drive: Fixed,
    /// Its share of the brakes' torque.
    pub brake: Fixed,
    /// Its share of the same torque under the handbrake.
    pub handbrake: Fixed,
    pub tyre: Tyre,
    pub reserved: [u64; 4],
}

fn any_wheel() -> Result<rust::Wheel> {
    Ok(rust::Wheel::new(SCALAR, &[Number::ZERO; 3], Number::ONE)?)
}

mirror!(WheelDef of rust::Wheel, starting from any_wheel()?;
    position, radius, width, inertia, travel, frequency, damping_ratio, anti_roll, steering, drive,
    brake, handbrake, tyre);

/// A vehicle as it is now. Its body has its pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VehicleState {
    /// The way that it faces, in the world.
    pub forward: Vec3,
    /// How fast it goes that way, in m/s.
    pub speed: Fixed,
    pub reserved: [u64; 8],
}

mirror!(VehicleState of rust::VehicleState; forward, speed);

/// A wheel as the last step left it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WheelState {
    /// What it is.
    pub definition: WheelDef,
    /// For drawing, in the world. Its own X is its axle.
    pub pose: Pose,
    /// How far it has risen from its position, in metres.
    pub compression: Fixed,
    /// How fast it rolls forward, in rad/s.
    pub spin: Fixed,
    /// How far it has rolled forward, from -π to π.
    pub angle: Fixed,
    /// How far it is steered to the left, in radians.
    pub steering: Fixed,
    /// What it bears on.
    pub ground: Ground,
    /// The ground's force on it along the normal, in newtons.
    pub load: Fixed,
    /// The ground's force on it forward, in newtons.
    pub longitudinal_force: Fixed,
    /// The ground's force on it to the left, in newtons.
    pub lateral_force: Fixed,
    /// How much faster its rim goes than it does, as a part of the latter.
    pub slip_ratio: Fixed,
    /// How far to the left of its heading it goes, in radians.
    pub slip_angle: Fixed,
    /// Whether it slips past the peak of its tyre's curves.
    pub is_skidding: Flag,
    pub reserved: [u64; 4],
}

mirror!(WheelState of rust::WheelState;
    definition, pose, compression, spin, angle, steering, ground, load, longitudinal_force,
    lateral_force, slip_ratio, slip_angle, is_skidding);

/// A vehicle whose controls are at rest.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_vehicle() -> VehicleDef {
    rust::Vehicle::default().to_c()
}

/// A wheel whose width and travel suit its radius.
#[unsafe(no_mangle)]
pub extern "C" fn instep_default_wheel(position: Vec3, radius: Fixed) -> WheelDef {
    let wheel = rust::Wheel::new(SCALAR, &position.vector(), radius.number());
    wheel.expect("any number fits its own scalar").to_c()
}

/// Lists the four wheels of an ordinary car, mirrored from its front left one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_default_wheels(
    front_left: Vec3,
    radius: Fixed,
    wheels: *mut WheelDef,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    call(|| {
        let four = rust::Wheel::four(SCALAR, &front_left.vector(), radius.number())?;
        // SAFETY: the caller's list.
        unsafe { List::new(wheels, capacity, count) }?.fill(four.iter().map(ToC::to_c))
    })
}

/// Gives a dynamic body wheels. The body's id then names the vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_vehicle_create(
    world: WorldId,
    body: BodyId,
    def: Option<&VehicleDef>,
    wheels: *const WheelDef,
    count: usize,
) -> Status {
    world.change(|world| {
        // SAFETY: the caller's array.
        let wheels = unsafe { input(wheels, count) }?.to_rust()?;
        Ok(world.add_vehicle(body.to_rust()?, &given!(def)?.to_rust()?, &wheels)?)
    })
}

/// Takes a vehicle's wheels away, and leaves its body.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_destroy(world: WorldId, vehicle: BodyId) -> Status {
    world.change(|world| Ok(world.remove_vehicle(vehicle.to_rust()?)?))
}

/// Sets its throttle, brake and steering, which hold until they are set again.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_drive(
    world: WorldId,
    vehicle: BodyId,
    throttle: Fixed,
    brake: Fixed,
    steer: Fixed,
) -> Status {
    world.change(|world| {
        Ok(world.drive(vehicle.to_rust()?, throttle.number(), brake.number(), steer.number())?)
    })
}

/// Reads how it moves.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_get_state(
    world: WorldId,
    vehicle: BodyId,
    state: Option<&mut VehicleState>,
) -> Status {
    world.get(given!(state), |view| Ok(view.vehicle(vehicle.to_rust()?)?))
}

/// Reads what it is, and how it is driven.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_get_def(
    world: WorldId,
    vehicle: BodyId,
    def: Option<&mut VehicleDef>,
) -> Status {
    world.get(given!(def), |view| Ok(view.vehicle(vehicle.to_rust()?)?.definition))
}

/// Replaces that.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_set_def(
    world: WorldId,
    vehicle: BodyId,
    def: Option<&VehicleDef>,
) -> Status {
    world.change(|world| Ok(world.set_vehicle(vehicle.to_rust()?, &given!(def)?.to_rust()?)?))
}

/// Lists its wheels, in the order that they were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_vehicle_wheels(
    world: WorldId,
    vehicle: BodyId,
    wheels: *mut WheelState,
    capacity: usize,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's list.
    let list = unsafe { List::new(wheels, capacity, count) };
    world.list(list, |view| Ok(view.vehicle(vehicle.to_rust()?)?.wheels))
}

/// Replaces one of them. They are numbered from 0.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vehicle_set_wheel(
    world: WorldId,
    vehicle: BodyId,
    number: u32,
    def: Option<&WheelDef>,
) -> Status {
    world.change(|world| {
        Ok(world.set_wheel(vehicle.to_rust()?, number, &given!(def)?.to_rust()?)?)
    })
}
