//! Soft bodies, which name their shapes by fingerprint, and then their particles, tears and pins.

use instep_math::{Aabb, Real, Vec3};
use instep_soft::Properties;
use instep_soft::parts::Particle;
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;
use serde::Serialize;

use super::{Object, Restorer, UNSORTED, admit};
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::Layers;
use crate::save::error::{DecodeError, Flaw, Section, require};
use crate::state::State;
use crate::state::slots::NONE;
use crate::state::soft::{PinRecord, SoftBodies, SoftRecord};

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct SavedSoft<R: Real> {
    pub(crate) body: BodyId,
    /// Of its shape.
    pub(crate) fingerprint: u64,
    pub(crate) properties: Properties<R>,
    pub(crate) layers: Layers,
    pub(crate) origin: Vec3<R>,
    pub(crate) substeps: u32,
    pub(crate) is_softened: bool,
}

impl<R: Scalar> Object<R> for SavedSoft<R> {
    const SECTION: Section = Section::SoftBodies;
    const RESOURCE: Option<Resource> = Some(Resource::SoftBodies);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.soft.records.iter().map(|record| {
            let SoftRecord {
                body,
                ref shape,
                properties,
                layers,
                origin,
                substeps,
                is_softened,
                first: _,
                bounds: _,
            } = *record;
            Self {
                body,
                fingerprint: shape.fingerprint(),
                properties,
                layers,
                origin,
                substeps,
                is_softened,
            }
        })
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let Self { body, fingerprint, properties, layers, origin, substeps, is_softened } = self;
        let (shape, host) = (world.names.soft_shape(fingerprint)?, *world.editor().body(body)?);
        let objects = &mut world.state.objects;
        let is_bare =
            host.colliders[0] == NONE && host.first_joint == NONE && objects.vehicle(body).is_err();
        require(host.kind == BodyKind::Dynamic && is_bare, "its body is not that of a soft one")?;
        properties.validate(&shape.shape())?;
        // One that has just left the bounds is a little outside them.
        Quantity::Position.check_each(origin * R::HALF)?;
        let records = &mut objects.soft.records;
        require(records.last().is_none_or(|last| last.body < body), UNSORTED)?;
        let first =
            records.last().map_or([0; 2], |last| [last.particles().end, last.elements().end]);
        let record = SoftRecord {
            body,
            shape,
            properties,
            layers,
            origin,
            substeps,
            is_softened,
            first,
            bounds: Aabb::ZERO,
        };
        let last =
            u32::try_from(record.elements().end - 1).ok().filter(|&last| last < u32::MAX / 2);
        admit(
            world.ceiling,
            Some(Resource::SoftElements),
            last.ok_or(Flaw::Impossible("there are too many elements"))?,
        )?;
        Ok(Resource::SoftBodies.fits(records.push(record))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let index = self.body.index();
        ([index.into(), 0, 0], alloc::format!("soft body {index}"))
    }

    #[cfg(feature = "alloc")]
    fn fingerprint_mut(&mut self) -> Option<&mut u64> {
        Some(&mut self.fingerprint)
    }
}

#[derive(Serialize)]
pub(crate) struct SavedParticle<R> {
    /// The index of its body, and its own in that.
    #[serde(skip)]
    pub(crate) id: [u32; 2],
    pub(crate) offset: Vec3<R>,
    pub(crate) velocity: Vec3<R>,
}

impl<R: Scalar> Object<R> for SavedParticle<R> {
    const SECTION: Section = Section::Particles;
    const RESOURCE: Option<Resource> = Some(Resource::Particles);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let soft = &state.objects.soft;
        soft.records.iter().flat_map(|record| {
            let own = soft.particles.get(record.particles()).unwrap_or_default().iter().zip(0..);
            own.map(|(&Particle { offset, velocity }, number)| Self {
                id: [record.body.index(), number],
                offset,
                velocity,
            })
        })
    }

    fn restore<S: Storage>(self, place: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let (Self { id: [body, number], offset, velocity }, objects) =
            (self, &mut world.state.objects);
        let record = objects.bodies.id_at(body).and_then(|id| objects.soft.get(id).ok());
        require(
            record.and_then(|record| record.particles().nth(number as usize))
                == Some(place as usize),
            UNSORTED,
        )?;
        Quantity::Scatter.check_each(offset)?;
        Quantity::Speed.check_length(velocity, R::HALF)?;
        Ok(Resource::Particles.fits(objects.soft.particles.push(Particle { offset, velocity }))?)
    }

    /// Only now does it take memory for the elements, which have no records.
    fn complete<S: Storage>(count: u32, world: &mut Restorer<'_, R, S>) -> Result<(), DecodeError> {
        let ([all, elements], SoftBodies { records, particles, torn, .. }) =
            (world.state.objects.soft.renumber(), &mut world.state.objects.soft);
        require(all == count as usize, "it is missing")
            .and_then(|()| Ok(Resource::SoftElements.fits(torn.resize(elements, false))?))
            .map_err(|flaw| flaw.at(Section::Particles, count))?;
        records.iter_mut().for_each(|record| {
            record.enclose(particles.get(record.particles()).unwrap_or_default())
        });
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let [body, number] = self.id;
        ([body.into(), number.into(), 0], alloc::format!("particle {number} of soft body {body}"))
    }
}

#[derive(Serialize)]
pub(crate) struct SavedTear {
    pub(crate) body: BodyId,
    pub(crate) element: u32,
}

impl<R: Scalar> Object<R> for SavedTear {
    const SECTION: Section = Section::Tears;
    const RESOURCE: Option<Resource> = Some(Resource::SoftElements);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        let soft = &state.objects.soft;
        soft.records.iter().flat_map(|record| {
            let own = soft.torn.get(record.elements()).unwrap_or_default().iter().zip(0..);
            own.filter_map(|(is_torn, element)| {
                is_torn.then_some(Self { body: record.body, element })
            })
        })
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        let soft = &mut world.state.objects.soft;
        let place = soft.get(self.body)?.elements().nth(self.element as usize);
        let is_torn = place
            .and_then(|place| soft.torn.get_mut(place))
            .ok_or(Flaw::Impossible("there is no such element"))?;
        require(!core::mem::replace(is_torn, true), "it is listed twice")
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let (body, element) = (self.body.index(), self.element);
        (
            [body.into(), element.into(), 0],
            alloc::format!("the tear in element {element} of soft body {body}"),
        )
    }
}

impl<R: Scalar> Object<R> for PinRecord<R> {
    const SECTION: Section = Section::Pins;
    const RESOURCE: Option<Resource> = Some(Resource::Pins);

    fn all<S: Storage>(state: &State<R, S>) -> impl Iterator<Item = Self> {
        state.objects.soft.pins.iter().copied()
    }

    fn restore<S: Storage>(self, _: u32, world: &mut Restorer<'_, R, S>) -> Result<(), Flaw> {
        world.editor().check_pin(&self)?;
        let pins = &mut world.state.objects.soft.pins;
        require(pins.last().is_none_or(|last| last.key() < self.key()), UNSORTED)?;
        Ok(Resource::Pins.fits(pins.push(self))?)
    }

    #[cfg(feature = "alloc")]
    fn subject(&self, _: u32) -> ([u64; 3], alloc::string::String) {
        let (body, particle) = (self.soft.index(), self.pin.particle);
        (
            [body.into(), particle.into(), 0],
            alloc::format!("the pin on particle {particle} of soft body {body}"),
        )
    }
}
