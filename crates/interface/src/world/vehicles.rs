//! Vehicles.

use instep::BodyId;

use super::World;
use crate::mirror::{Erase, ToGeneric};
use crate::{Error, Number, Vehicle, VehicleState, View, Wheel};

/// # Vehicles
impl World {
    /// Gives a dynamic body wheels.
    pub fn add_vehicle(
        &mut self,
        body: BodyId,
        vehicle: &Vehicle,
        wheels: &[Wheel],
    ) -> Result<(), Error> {
        change!(self, |world| {
            let wheels: Vec<_> = wheels.to_generic()?;
            world.add_vehicle(body, vehicle.to_generic()?, &wheels)
        })
    }

    /// Takes a body's wheels away, and leaves the body.
    pub fn remove_vehicle(&mut self, body: BodyId) -> Result<(), Error> {
        change!(self, |world| world.remove_vehicle(body))
    }

    /// Sets a vehicle's throttle, brake and steering, which hold until they are set again.
    pub fn drive(
        &mut self,
        body: BodyId,
        throttle: Number,
        brake: Number,
        steer: Number,
    ) -> Result<(), Error> {
        change!(self, |world| {
            world.drive(body, throttle.to_generic()?, brake.to_generic()?, steer.to_generic()?)
        })
    }

    /// Replaces all of a vehicle but its wheels.
    pub fn set_vehicle(&mut self, body: BodyId, vehicle: &Vehicle) -> Result<(), Error> {
        change!(self, |world| {
            let vehicle = vehicle.to_generic()?;
            world.update_vehicle(body, |old| *old = vehicle)
        })
    }

    /// Replaces one wheel. They are numbered from 0.
    pub fn set_wheel(&mut self, body: BodyId, number: u32, wheel: &Wheel) -> Result<(), Error> {
        change!(self, |world| {
            let wheel = wheel.to_generic()?;
            world.update_wheel(body, number, |old| *old = wheel)
        })
    }
}

impl View<'_> {
    /// The vehicle whose body this is.
    pub fn vehicle(self, body: BodyId) -> Result<VehicleState, Error> {
        Ok(dispatch!(self.0, |world| world.vehicle(body)?.erase()))
    }

    /// Every vehicle.
    pub fn vehicles(self) -> Vec<VehicleState> {
        dispatch!(self.0, |world| world.vehicles().map(|vehicle| vehicle.erase()).collect())
    }
}
