//! Giving a body wheels, and driving it.

use instep_math::{Aabb, Vec3};
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::{Error, reserved};
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Vehicle, Wheel};
use crate::state::vehicles::{VehicleRecord, WheelRecord, wheels_of};

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn insert_vehicle(
        &mut self,
        body: BodyId,
        vehicle: &Vehicle<R>,
        wheels: &[Wheel<R>],
    ) -> Result<(), Error> {
        if self.body(body)?.kind != BodyKind::Dynamic {
            return Err(Error::NotDynamic(body));
        }
        if self.objects.vehicle(body).is_ok() {
            return Err(Error::AlreadyVehicle(body));
        }
        vehicle.validate()?;
        Wheel::validate_all(wheels.iter().copied())?;
        let objects = &mut *self.objects;
        Resource::Vehicles.fits(objects.vehicles.reserve(objects.vehicles.len() + 1))?;
        Resource::Wheels.fits(objects.wheels.reserve(objects.wheels.len() + wheels.len()))?;

        let record = VehicleRecord { body, definition: *vehicle };
        reserved(objects.vehicles.merge(&[record], |each| each.body));
        for &wheel in wheels {
            reserved(objects.wheels.merge(&[WheelRecord::new(body, wheel)], |each| each.body));
        }
        self.wake(body.index());
        Ok(())
    }

    pub(super) fn delete_vehicle(&mut self, body: BodyId) -> Result<(), Error> {
        self.objects.vehicle(body)?;
        self.objects.forget_vehicle(body);
        self.wake(body.index());
        Ok(())
    }

    /// A game sets the controls in every step, so only a change wakes the vehicle.
    pub(super) fn replace_vehicle(&mut self, body: BodyId, new: &Vehicle<R>) -> Result<(), Error> {
        let (place, &old) = self.objects.vehicle(body)?;
        new.validate()?;
        if let Some(record) = self.objects.vehicles.get_mut(place).filter(|_| old != *new) {
            record.definition = *new;
            self.wake(body.index());
        }
        if (old.forward, old.up) != (new.forward, new.up) {
            self.unsettle_wheels(body);
        }
        Ok(())
    }

    pub(super) fn drive_vehicle(
        &mut self,
        body: BodyId,
        [throttle, brake, steer]: [R; 3],
    ) -> Result<(), Error> {
        let (_, &old) = self.objects.vehicle(body)?;
        self.replace_vehicle(body, &Vehicle { throttle, brake, steer, ..old })
    }

    pub(super) fn replace_wheel(
        &mut self,
        body: BodyId,
        number: u32,
        new: &Wheel<R>,
    ) -> Result<(), Error> {
        self.objects.vehicle(body)?;
        let places = wheels_of(&self.objects.wheels, body);
        let own = self.objects.wheels.get_mut(places).unwrap_or_default();
        let after = own.iter().zip(0..);
        Wheel::validate_all(
            after.map(|(old, each)| if each == number { *new } else { old.definition }),
        )?;
        let record = own.get_mut(number as usize).ok_or(Error::NoWheel(number))?;
        let old = core::mem::replace(&mut record.definition, *new);
        if old != *new {
            let form = |wheel: &Wheel<R>| (wheel.position, wheel.radius, wheel.width);
            record.is_settled &= form(&old) == form(new);
            record.compression = record.compression.min(new.reach());
            let fastest = Quantity::Speed.range::<R>().1 / new.radius;
            record.spin = record.spin.max(-fastest).min(fastest);
            self.wake(body.index());
        }
        Ok(())
    }

    /// Has a body's wheels find the ground afresh, and not take its change for a bump.
    pub(super) fn unsettle_wheels(&mut self, body: BodyId) {
        let places = wheels_of(&self.objects.wheels, body);
        for wheel in self.objects.wheels.get_mut(places).unwrap_or_default() {
            (wheel.is_settled, wheel.ground) = (false, None);
            (wheel.force, wheel.mean_force) = (Vec3::ZERO, Vec3::ZERO);
        }
    }

    /// Wakes each sleeping vehicle that has a wheel in a region. Wheels are not in the tree.
    pub(super) fn wake_vehicles_in(&mut self, region: &Aabb<R>) {
        for place in 0..self.objects.vehicles.len().min(S::LIMIT.vehicles) {
            let Some(id) = self.objects.vehicles.get(place).map(|each| each.body) else { continue };
            let Some(body) = self.objects.bodies.get(id).filter(|body| body.asleep) else {
                continue;
            };
            let is_near = |WheelRecord { definition: wheel, .. }: &WheelRecord<R>| {
                let centre = body.pose.transform_point(wheel.position);
                region.expanded(wheel.radius + wheel.width + wheel.travel).contains_point(centre)
            };
            if self.objects.wheels_of(id).iter().any(is_near) {
                self.wake(id.index());
            }
        }
    }
}
