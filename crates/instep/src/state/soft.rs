//! The soft bodies, their particles and their pins.
//!
//! Each also has a dynamic body without colliders, its *host*, which gives it its id, its mass, its damping
//! and its place in the islands, and which follows its centre of mass.

use core::ops::Range;

use instep_math::{Aabb, Digest, Folded, Hashed, Real, Vec3, hashed_fields};
use instep_soft::parts::{Particle, View};
use instep_soft::{Properties, SoftShape};
use instep_solver::{self as solver, Scalar};

use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::base::table::table;
use crate::definitions::{Layers, Pin};

#[derive(Clone)]
pub(crate) struct SoftRecord<R: Real> {
    pub(crate) body: BodyId,
    pub(crate) shape: SoftShape<R>,
    pub(crate) properties: Properties<R>,
    pub(crate) layers: Layers,
    /// What its particles' offsets are from, in the world.
    pub(crate) origin: Vec3<R>,
    /// Those of the last step that it took.
    pub(crate) substeps: u32,
    pub(crate) is_softened: bool,
    /// Where its particles start among them all, and its elements. They follow from the records before it.
    pub(crate) first: [usize; 2],
    /// In the world. They follow from its particles.
    pub(crate) bounds: Aabb<R>,
}

impl<R: Real> SoftRecord<R> {
    pub(crate) fn particles(&self) -> Range<usize> {
        self.first[0]..self.first[0] + self.shape.shape().points().len()
    }

    pub(crate) fn elements(&self) -> Range<usize> {
        self.first[1]..self.first[1] + self.shape.shape().elements().count()
    }

    /// Finds its bounds from its own particles.
    pub(crate) fn enclose(&mut self, particles: &[Particle<R>]) {
        let around = Aabb::from_points(particles.iter().map(|particle| particle.offset));
        self.bounds = around.expanded(self.properties.radius).translated(self.origin);
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct PinRecord<R> {
    pub(crate) soft: BodyId,
    pub(crate) pin: Pin<R>,
}

impl<R> PinRecord<R> {
    pub(crate) fn key(&self) -> (BodyId, u32) {
        (self.soft, self.pin.particle)
    }
}

impl<R: Real> Hashed for PinRecord<R> {
    hashed_fields!(soft, pin);
}

table! {
    struct SoftBodies<R: Scalar, S: Storage> {
        /// Sorted by body.
        pub(crate) records: S::SoftBodies<SoftRecord<R>> => SoftBodies,
        /// Those of each record in turn.
        pub(crate) particles: S::Particles<Particle<R>> => Particles,
        /// Likewise, whether each element is torn.
        pub(crate) torn: S::SoftElements<bool> => SoftElements,
        /// Sorted by their keys.
        pub(crate) pins: S::Pins<PinRecord<R>> => Pins,
    }
}

impl<R: Scalar, S: Storage> SoftBodies<R, S> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    #[inline]
    pub(crate) fn get(&self, id: BodyId) -> Result<&SoftRecord<R>, Error> {
        let place = self.records.binary_search_by_key(&id, |record| record.body).ok();
        place.and_then(|place| self.records.get(place)).ok_or(Error::NotSoft(id))
    }

    /// A record, and its particles.
    pub(crate) fn get_mut(
        &mut self,
        id: BodyId,
    ) -> Result<(&mut SoftRecord<R>, &mut [Particle<R>]), Error> {
        let place = self.records.binary_search_by_key(&id, |record| record.body).ok();
        let record =
            place.and_then(|place| self.records.get_mut(place)).ok_or(Error::NotSoft(id))?;
        let particles = self.particles.get_mut(record.particles()).unwrap_or_default();
        Ok((record, particles))
    }

    pub(crate) fn view<'a>(
        &'a self,
        record: &'a SoftRecord<R>,
        solver_bodies: &[solver::Body<R>],
    ) -> View<'a, R> {
        View {
            shape: record.shape.shape(),
            properties: &record.properties,
            mass: solver_bodies
                .get(record.body.index() as usize)
                .map_or(R::ONE, |host| host.mass().mass),
            origin: record.origin,
            particles: self.particles.get(record.particles()).unwrap_or_default(),
            torn: self.torn.get(record.elements()).unwrap_or_default(),
        }
    }

    pub(crate) fn pins_of(&self, id: BodyId) -> &[PinRecord<R>] {
        let own = self.pins.partition_point(|pin| pin.soft < id)
            ..self.pins.partition_point(|pin| pin.soft <= id);
        self.pins.get(own).unwrap_or_default()
    }

    /// Finds where each record's particles and elements start, and returns how many there are in all.
    pub(crate) fn renumber(&mut self) -> [usize; 2] {
        self.records.iter_mut().fold([0; 2], |first, record| {
            record.first = first;
            [record.particles().end, record.elements().end]
        })
    }

    pub(crate) fn hash_into(&self, digest: &mut Digest) {
        let Self { records, particles, torn, pins } = self;
        if records.is_empty() {
            return;
        }
        digest.add("soft").add(&**pins);
        for record in records.iter() {
            let SoftRecord {
                body,
                shape,
                properties,
                layers,
                origin,
                substeps,
                is_softened,
                first: _,
                bounds: _,
            } = record;
            digest
                .add(&(body, shape.fingerprint(), properties))
                .add(&(layers, origin))
                .add(&(substeps, is_softened));
        }
        digest.add(
            &particles.iter().fold(Folded::new(), |mut folded, particle| *folded.add(particle)),
        );
        torn.iter()
            .zip(0_u32..)
            .filter(|(is_torn, _)| **is_torn)
            .for_each(|(_, element)| _ = digest.add(&element));
    }
}
