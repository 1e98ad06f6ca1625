//! What the last step reported: its events, and what it found inside sensors.

use instep_math::Vec3;
use instep_solver::Scalar;
use instep_store::Buffer;

use super::{NOT_FINITE, Object, Restorer, UNSORTED};
use crate::base::capacity::Resource;
use crate::base::storage::Storage;
use crate::definitions::{ContactInfo, Event, Overlap};
use crate::save::error::{Flaw, Section, require};
use crate::state::State;

impl<R: Scalar> Object<R> for Overlap {
    const SECTION: Section = Section::Overlaps;
    const RESOURCE: Option<Resource> = Some(Resource::Overlaps);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.overlaps.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        require(world.state.overlaps.last() < Some(&self), UNSORTED)?;
        Ok(Resource::Overlaps.fits(world.state.overlaps.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let Self { sensor, other } = self;
        ([sensor.to_bits(), other.to_bits(), 0], alloc::format!("{other} in the sensor {sensor}"))
    }
}

impl<R: Scalar> Object<R> for Event<R> {
    const SECTION: Section = Section::Events;
    const RESOURCE: Option<Resource> = Some(Resource::Events);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.events.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        if let Self::ContactBegan(info) | Self::ContactEnded(info) | Self::CollisionBegan(info) =
            self
        {
            let ContactInfo { point, normal, impulse, .. } = info;
            require(
                [point, normal, Vec3::splat(impulse)].iter().all(|each| each.is_finite()),
                NOT_FINITE,
            )?;
        }
        Ok(Resource::Events.fits(world.state.events.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, place: u32) -> ([u64; 3], alloc::string::String) {
        ([place.into(), 0, 0], alloc::format!("event {place}"))
    }
}
