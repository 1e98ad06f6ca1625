//! The methods for vehicles.

use instep_solver::Scalar;

use super::World;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Vehicle, Wheel};
use crate::edit::Change;
use crate::query::VehicleRef;

/// # Vehicles
///
/// A vehicle is named by the id of its body, which is its chassis. Push, place, join or remove that as
/// any body. Its wheels rest while it is disabled or not dynamic.
impl<R: Scalar, S: Storage> World<R, S> {
    /// Gives a dynamic body from 1 to 256 wheels.
    pub fn add_vehicle(
        &mut self,
        body: BodyId,
        vehicle: Vehicle<R>,
        wheels: &[Wheel<R>],
    ) -> Result<(), Error> {
        #[allow(clippy::useless_conversion, reason = "it converts only with `alloc`")]
        self.apply(&Change::AddVehicle(body, vehicle, wheels.into()))
    }

    /// Takes a body's wheels away, and leaves the body.
    pub fn remove_vehicle(&mut self, vehicle: BodyId) -> Result<(), Error> {
        self.apply(&Change::RemoveVehicle(vehicle))
    }

    /// Sets [`Vehicle::throttle`], [`Vehicle::brake`] and [`Vehicle::steer`], which hold until they are
    /// set again. Only a change wakes the vehicle.
    pub fn drive(&mut self, vehicle: BodyId, throttle: R, brake: R, steer: R) -> Result<(), Error> {
        self.apply(&Change::Drive(vehicle, [throttle, brake, steer]))
    }

    /// Changes anything about a vehicle but its wheels.
    pub fn update_vehicle(
        &mut self,
        vehicle: BodyId,
        update: impl FnOnce(&mut Vehicle<R>),
    ) -> Result<(), Error> {
        let mut definition = self.vehicle(vehicle)?.definition();
        update(&mut definition);
        self.apply(&Change::SetVehicle(vehicle, definition))
    }

    /// Changes anything about one wheel. They are numbered from 0.
    pub fn update_wheel(
        &mut self,
        vehicle: BodyId,
        number: u32,
        update: impl FnOnce(&mut Wheel<R>),
    ) -> Result<(), Error> {
        let mut definition = self.vehicle(vehicle)?.wheel(number)?.definition();
        update(&mut definition);
        self.apply(&Change::SetWheel(vehicle, number, definition))
    }

    /// The vehicle whose body this is, or [`Error::NotVehicle`].
    pub fn vehicle(&self, body: BodyId) -> Result<VehicleRef<'_, R>, Error> {
        VehicleRef::find(&self.state.objects, body)
    }

    /// Every vehicle, in id order.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_, R>> {
        VehicleRef::all(&self.state.objects)
    }
}
