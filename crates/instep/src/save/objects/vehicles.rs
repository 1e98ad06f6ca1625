//! Vehicles, and then all their wheels.

use instep_math::Vec3;
use instep_solver::Scalar;
use instep_store::Buffer;

use super::characters::check_ground;
use super::{Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::storage::Storage;
use crate::base::tolerance::{MAX_SLIP, MAX_SUPPORT_ACCELERATION};
use crate::definitions::Wheel;
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::State;
use crate::state::vehicles::{VehicleRecord, WheelRecord};

impl<R: Scalar> Object<R> for VehicleRecord<R> {
    const SECTION: Section = Section::Vehicles;
    const RESOURCE: Option<Resource> = Some(Resource::Vehicles);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.vehicles.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        world.editor().body(self.body)?;
        let vehicles = &mut world.state.objects.vehicles;
        require(vehicles.last().is_none_or(|last| last.body < self.body), UNSORTED)?;
        self.definition.validate()?;
        Ok(Resource::Vehicles.fits(vehicles.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let index = self.body.index();
        ([index.into(), 0, 0], alloc::format!("vehicle {index}"))
    }
}

impl<R: Scalar> Object<R> for WheelRecord<R> {
    const SECTION: Section = Section::Wheels;
    const RESOURCE: Option<Resource> = Some(Resource::Wheels);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.wheels.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Self {
            body, definition, compression, spin, angle, heading, ground, force, slips, ..
        } = self;
        let objects = &mut world.state.objects;
        objects.vehicle(body)?;
        require(objects.wheels.last().is_none_or(|last| last.body <= body), UNSORTED)?;
        Wheel::validate_all([definition.with_anti_roll(R::ZERO)].into_iter())?;
        Quantity::SurfaceSpeed.check_length(Vec3::X * spin, definition.radius * R::HALF)?;
        let within =
            |values: &[R], most: R| values.iter().all(|value| (-most..=most).contains(value));
        let is_possible = (R::ZERO..=definition.reach()).contains(&compression)
            && within(&[angle], R::TAU)
            && within(&heading.to_array(), R::TWO)
            && [force, self.mean_force]
                .iter()
                .all(|force| within(&force.to_array(), R::of(MAX_SUPPORT_ACCELERATION)))
            && force.x >= R::ZERO
            && within(&slips, R::of(MAX_SLIP));
        require(is_possible, "no step leaves a wheel like that")?;
        ground.iter().try_for_each(check_ground)?;
        Ok(Resource::Wheels.fits(objects.wheels.push(self))?)
    }

    fn complete<S: Storage>(_: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        let objects = &world.state.objects;
        objects.vehicles.iter().zip(0..).try_for_each(|(vehicle, place)| {
            let wheels = objects.wheels_of(vehicle.body).iter().map(|each| each.definition);
            Wheel::validate_all(wheels)
                .map_err(|error| Flaw::from(error).at(Section::Vehicles, place))
        })
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, place: u32) -> ([u64; 3], alloc::string::String) {
        let index = self.body.index();
        (
            [index.into(), place.into(), 0],
            alloc::format!("wheel record {place}, of vehicle {index}"),
        )
    }
}
