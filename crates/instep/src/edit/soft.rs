//! Adding, changing, pinning and removing soft bodies.

use core::ops::Range;

use instep_math::{Aabb, Pose, Quat, Real, Vec3};
use instep_shapes::MassProperties;
use instep_soft::parts::{MAX_COORDINATE, MAX_OFFSET, MAX_SPEED, Particle};
use instep_soft::{Properties, SoftShape};
use instep_solver::{BodyKind, Locks, Scalar};
use instep_store::Buffer;

use super::Change;
use super::bodies::{BodyEdit, Push};
use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::envelope::Quantity;
use crate::base::error::{Error, reserved};
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::{Body, Layers, Mass, Pin, SoftBody};
use crate::state::Objects;
use crate::state::soft::{PinRecord, SoftBodies, SoftRecord};

/// The shape in a change. A replay stores only its fingerprint.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(bound = ""))]
pub struct ShapeName<R: Real> {
    pub fingerprint: u64,
    /// `None` until a reader has found it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub shape: Option<SoftShape<R>>,
}

/// A host's pose and velocity before an edit.
pub(super) struct Before<R>(BodyId, Pose<R>, Vec3<R>);

/// Has the items after a `run` trade places with it, by three reversals, since a rotation could panic.
fn send_back<T>(items: &mut [T], run: Range<usize>) {
    for part in [run.clone(), run.end..items.len(), run.start..items.len()] {
        items.get_mut(part).unwrap_or_default().reverse();
    }
}

fn remove<T>(items: &mut impl Buffer<T>, run: Range<usize>) {
    let left = items.len().saturating_sub(run.len());
    send_back(items, run);
    items.truncate(left);
}

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn insert_soft(
        &mut self,
        name: &ShapeName<R>,
        body: &SoftBody<R>,
    ) -> Result<(), Error> {
        let handle = name.shape.as_ref().ok_or(instep_soft::Error::Empty)?;
        let (shape, pose) = (handle.shape(), Quantity::Position.check_pose(body.pose)?);
        body.properties.validate(&shape)?;
        let SoftBodies { records, particles, torn, .. } = &mut self.objects.soft;
        let before = [records.len(), particles.len(), torn.len()];
        Resource::SoftBodies.fits(records.reserve(before[0] + 1))?;
        Resource::Particles.fits(particles.reserve(before[1] + shape.points().len()))?;
        Resource::SoftElements.fits(torn.reserve(before[2] + shape.elements().count()))?;

        let (id, centre) = (self.objects.bodies.vacancy(body.index)?, shape.centre());
        let (origin, radii) = (pose.transform_point(centre), Vec3::ONE);
        let host = Body {
            index: body.index,
            pose: Pose::new(origin, pose.rotation),
            velocity: body.velocity,
            mass: Mass::Explicit(MassProperties {
                mass: body.mass,
                centre: Vec3::ZERO,
                axes: Quat::IDENTITY,
                radii,
            }),
            linear_damping: body.damping,
            locks: Locks { linear: [false; 3], angular: [true; 3] },
            ..Body::new(BodyKind::Dynamic)
        };
        self.insert_body(&host, &[])?;

        let soft = &mut self.objects.soft;
        let place = soft.records.partition_point(|record| record.body < id);
        let first = soft.records.get(place).map_or([before[1], before[2]], |next| next.first);
        let SoftBody { properties, layers, velocity, .. } = *body;
        let (shape, bounds) = (handle.clone(), Aabb::ZERO);
        for &point in handle.shape().points() {
            reserved(
                soft.particles
                    .push(Particle { offset: pose.transform_vector(point - centre), velocity }),
            );
        }
        reserved(soft.torn.resize(before[2] + shape.shape().elements().count(), false));
        let record = SoftRecord {
            body: id,
            shape,
            properties,
            layers,
            origin,
            substeps: 0,
            is_softened: false,
            first,
            bounds,
        };
        reserved(soft.records.push(record));
        send_back(&mut soft.records, place..before[0]);
        send_back(&mut soft.particles, first[0]..before[1]);
        send_back(&mut soft.torn, first[1]..before[2]);
        soft.renumber();
        self.resettle_soft(id)
    }

    /// Drops a body that is being removed from among the soft ones, and lets go what is pinned to it.
    pub(super) fn forget_soft(&mut self, id: BodyId) {
        let soft = &mut self.objects.soft;
        soft.pins.retain(|each| each.soft != id && each.pin.body != Some(id));
        if let Ok((particles, elements)) =
            soft.get(id).map(|record| (record.particles(), record.elements()))
        {
            let place = soft.records.partition_point(|record| record.body < id);
            remove(&mut soft.records, place..place + 1);
            remove(&mut soft.particles, particles);
            remove(&mut soft.torn, elements);
            soft.renumber();
        }
    }

    /// Finds the bounds of a soft body that has changed, and wakes it.
    fn resettle_soft(&mut self, id: BodyId) -> Result<(), Error> {
        let (record, particles) = self.objects.soft.get_mut(id)?;
        record.enclose(particles);
        self.wake(id.index());
        Ok(())
    }

    pub(super) fn replace_soft(
        &mut self,
        id: BodyId,
        properties: &Properties<R>,
        layers: Layers,
    ) -> Result<(), Error> {
        let (record, _) = self.objects.soft.get_mut(id)?;
        properties.validate(&record.shape.shape())?;
        if (record.properties, record.layers) == (*properties, layers) {
            return Ok(());
        }
        (record.properties, record.layers) = (*properties, layers);
        self.resettle_soft(id)
    }

    pub(super) fn place_particle(
        &mut self,
        id: BodyId,
        index: u32,
        position: Vec3<R>,
        velocity: Vec3<R>,
    ) -> Result<(), Error> {
        let (record, particles) = self.objects.soft.get_mut(id)?;
        let particle =
            particles.get_mut(index as usize).ok_or(instep_soft::Error::NoParticle(index))?;
        Quantity::Position.check_each(position)?;
        Quantity::Scatter.check_each(position - record.origin)?;
        Quantity::Speed.check_length(velocity, R::ONE)?;
        *particle = Particle { offset: position - record.origin, velocity };
        self.resettle_soft(id)
    }

    pub(crate) fn check_pin(&self, &PinRecord { soft, pin }: &PinRecord<R>) -> Result<(), Error> {
        self.check_particle(soft, pin.particle)?;
        let Some(body) = pin.body else { return Quantity::Position.check_each(pin.anchor) };
        self.body(body)?;
        self.check_rigid(body).and(Quantity::Offset.check_each(pin.anchor))
    }

    fn check_particle(&self, id: BodyId, particle: u32) -> Result<(), Error> {
        let exists = (particle as usize) < self.objects.soft.get(id)?.particles().len();
        if exists { Ok(()) } else { Err(instep_soft::Error::NoParticle(particle).into()) }
    }

    pub(super) fn put_pin(&mut self, soft: BodyId, pin: Pin<R>) -> Result<(), Error> {
        let new = PinRecord { soft, pin };
        self.check_pin(&new)?;
        let pins = &mut self.objects.soft.pins;
        match pins
            .binary_search_by_key(&new.key(), PinRecord::key)
            .ok()
            .and_then(|place| pins.get_mut(place))
        {
            Some(old) if old.pin == pin => return Ok(()),
            Some(old) => *old = new,
            None => Resource::Pins.fits(pins.merge(&[new], PinRecord::key))?,
        }
        self.wake(soft.index());
        Ok(())
    }

    pub(super) fn delete_pin(&mut self, soft: BodyId, particle: u32) -> Result<(), Error> {
        self.check_particle(soft, particle)?;
        self.objects.soft.pins.retain(|each| each.key() != (soft, particle));
        self.wake(soft.index());
        Ok(())
    }

    #[inline]
    fn check_rigid(&self, id: BodyId) -> Result<(), Error> {
        self.objects.soft.get(id).map_or(Ok(()), |_| Err(Error::NotRigid(id)))
    }

    /// Refuses what only a rigid body can take. If the change may move a host, this gives how it was before.
    #[inline(always)]
    pub(super) fn screen_for_soft(
        &self,
        change: &Change<'_, R>,
    ) -> Result<Option<Before<R>>, Error> {
        use {BodyEdit as E, Push as P};
        match *change {
            _ if self.objects.soft.is_empty() => Ok(None),
            Change::EditBody(id, E::Pose(_) | E::Velocity(_))
            | Change::Push(id, P::Impulse(_) | P::Velocity(_)) => {
                let Objects { soft, solver_bodies, .. } = &*self.objects;
                let before = |(record, host): (_, &instep_solver::Body<R>)| match change {
                    // Particles may have been set since the host last had their mean.
                    Change::EditBody(_, E::Velocity(_)) => {
                        Before(id, host.pose(), soft.view(record, solver_bodies).velocity())
                    }
                    _ => Before(id, host.pose(), host.velocity()),
                };
                Ok(soft.get(id).ok().zip(self.objects.solver_body(id)).map(before))
            }
            Change::Push(_, P::Force(_) | P::Acceleration(_)) => Ok(None),
            Change::EditBody(id, E::AngularVelocity(_) | E::Kind(_) | E::Mass(_) | E::Locks(_))
            | Change::Push(id, _)
            | Change::AddCollider(id, _)
            | Change::AddVehicle(id, ..) => self.check_rigid(id).map(|()| None),
            Change::AddJoint(ref joint) | Change::SetJoint(_, ref joint) => {
                joint.bodies.into_iter().try_for_each(|id| self.check_rigid(id)).map(|()| None)
            }
            _ => Ok(None),
        }
    }

    /// Does to a soft body's particles, and to its pins on the world, what an edit has done to its host.
    pub(super) fn follow_host(
        &mut self,
        Before(id, pose, velocity): Before<R>,
    ) -> Result<(), Error> {
        let host = self.objects.solver_body(id).ok_or(Error::NoBody(id))?;
        let (now, kick) = (host.pose(), host.velocity() - velocity);
        let (record, particles) = self.objects.soft.get_mut(id)?;
        let (turn, limit) =
            ((now.rotation * pose.rotation.inverse()).normalize(), Vec3::splat(R::of(MAX_OFFSET)));
        let turned = |vector| if now.rotation == pose.rotation { vector } else { turn * vector };
        if now != pose {
            record.origin = now.position + turned(record.origin - pose.position);
        }
        for Particle { offset, velocity: own } in particles {
            *offset = turned(*offset).clamp(-limit, limit);
            *own = (turned(*own - velocity) + velocity + kick).clamp_length_max(R::of(MAX_SPEED));
        }
        let pins = self.objects.soft.pins.iter_mut().filter(|each| each.soft == id && now != pose);
        for pin in pins.map(|each| &mut each.pin).filter(|pin| pin.body.is_none()) {
            let (anchor, limit) = (
                now.position + turned(pin.anchor - pose.position),
                Vec3::splat(R::of(MAX_COORDINATE)),
            );
            pin.anchor = anchor.clamp(-limit, limit);
        }
        self.resettle_soft(id)
    }

    /// Wakes the soft bodies in a region whose ground has changed.
    #[inline]
    pub(super) fn wake_soft_in(&mut self, region: &Aabb<R>) {
        for place in 0..self.objects.soft.records.len() {
            if let Some(record) =
                self.objects.soft.records.get(place).filter(|record| record.bounds.overlaps(region))
            {
                self.wake(record.body.index());
            }
        }
    }

    /// Wakes those that are pinned to a body.
    #[inline]
    pub(super) fn wake_soft_on(&mut self, id: BodyId) {
        for place in 0..self.objects.soft.pins.len() {
            if let Some(each) =
                self.objects.soft.pins.get(place).filter(|each| each.pin.body == Some(id))
            {
                self.wake(each.soft.index());
            }
        }
    }
}
