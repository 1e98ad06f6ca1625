//! Builds a world from the objects of a snapshot, trusting nothing.

use instep_math::{Pose, Real, Vec3};
use instep_solver::{self as solver, BodyKind, JointDef, JointKind, Scalar};
use instep_store::Buffer;

use super::Lookup;
use super::container::{Reader, SNAPSHOT};
use super::error::{DecodeError, Flaw, Section, require};
use super::geometry::attach;
use super::records::{SavedBody, SavedCollider, SavedWorld};
use crate::SIMULATION_VERSION;
use crate::capacity::{Capacity, Resource};
use crate::character::{CharacterState, Ground};
use crate::edit::Change;
use crate::envelope::Quantity;
use crate::error::Error;
use crate::event::{ContactInfo, Event, Overlap};
use crate::id::{BodyId, MAX_GENERATION, MAX_INDEX, MAX_ORDINAL, SlotId};
use crate::joint::Joint;
use crate::mass::Physique;
use crate::slots::{Slot, Slots};
use crate::state::BodyRecord;
use crate::storage::Storage;
use crate::tolerance::{NORMAL_SLACK, UNIT_SLACK};
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Fills a new world. After an error it is fit only to be dropped.
    pub(super) fn read(
        &mut self,
        bytes: &[u8],
        geometry: Lookup<'_, R>,
        ceiling: &Capacity,
    ) -> Result<(), DecodeError> {
        let mut reader = Reader::new::<R>(bytes, SNAPSHOT)?;
        let within = |resource, place| admit(ceiling, resource, place);

        let mut step = 0;
        let records = reader.section(Section::Settings, |_, saved: SavedWorld<R>| {
            step = saved.step;
            self.apply(&Change::SetSettings(saved.settings))?;
            Ok(self.apply(&Change::SetBounds(saved.bounds))?)
        })?;
        require(records == 1, "there must be one").map_err(|flaw| flaw.at(Section::Settings, 0))?;
        self.read_bodies(&mut reader, geometry, ceiling)?;
        reader.section(Section::Joints, |index, slot| {
            within(Resource::Joints, index).and_then(|()| self.read_joint(index, slot))
        })?;
        reader.section(Section::Characters, |place, character| {
            within(Resource::Characters, place).and_then(|()| self.read_character(character))
        })?;
        reader.section(Section::Exclusions, |place, pair: [BodyId; 2]| {
            within(Resource::Exclusions, place)?;
            require(pair[0] < pair[1] && self.state.exclusions.last() < Some(&pair), UNSORTED)?;
            Ok(self.apply(&Change::SetExcluded(pair, true))?)
        })?;
        reader.section(Section::Overlaps, |place, overlap: Overlap| {
            within(Resource::Overlaps, place)?;
            require(self.state.overlaps.last() < Some(&overlap), UNSORTED)?;
            Ok(Resource::Overlaps.fits(self.state.overlaps.push(overlap))?)
        })?;
        reader.section(Section::Events, |place, event| {
            within(Resource::Events, place)?;
            require(is_finite(&event), "a number is not finite")?;
            Ok(Resource::Events.fits(self.state.events.push(event))?)
        })?;
        self.state.step = step;

        if reader.simulation == SIMULATION_VERSION {
            self.read_caches(reader, ceiling)?;
        }
        for index in 0..self.state.bodies.slots.len() as u32 {
            self.state.enrol(index, &mut self.index.roster);
        }
        Ok(())
    }

    fn read_bodies(
        &mut self,
        reader: &mut Reader<'_>,
        geometry: Lookup<'_, R>,
        ceiling: &Capacity,
    ) -> Result<(), DecodeError> {
        // A body's mass follows from its colliders, so its motion is made on a second reading.
        let mut again = reader.clone();
        reader.section(Section::Bodies, |index, slot| {
            admit(ceiling, Resource::Bodies, index).and_then(|()| self.read_body(index, slot))
        })?;
        reader.section(Section::Colliders, |place, saved| {
            admit(ceiling, Resource::Colliders, place)?;
            self.read_collider(saved, geometry)
        })?;
        again.section(Section::Bodies, |index, slot| self.read_motion(index, slot)).map(drop)
    }

    fn read_body(&mut self, index: u32, slot: Slot<SavedBody<R>>) -> Result<(), Flaw> {
        let id = open_slot(&mut self.state.bodies, Resource::Bodies, index, slot.generation)?;
        Resource::Bodies.fits(self.index.roster.reserve_bodies(index as usize + 1))?;
        let Some(SavedBody { definition: body, target, reported_asleep, .. }) = slot.item else {
            return Ok(());
        };
        require(body.index.is_none() && body.collider.is_none(), "it has an index or a collider")?;
        [body.pose]
            .iter()
            .chain(&target)
            .try_for_each(|pose| check_pose(Quantity::Position, pose))?;
        if target.is_some() && body.kind != BodyKind::Kinematic {
            return Err(Error::NotKinematic(id).into());
        }
        let record = BodyRecord::new(&body, body.pose, body.mass.checked()?, Pose::IDENTITY);
        let record = BodyRecord { target, reported_asleep, ..record };
        Ok(Resource::Bodies.fits(self.state.bodies.insert(id, record))?)
    }

    /// The pool fills in id order, which [`Self::read_caches`] relies on.
    fn read_collider(&mut self, saved: SavedCollider<R>, find: Lookup<'_, R>) -> Result<(), Flaw> {
        let SavedCollider { id: (id, ordinal), mut definition, fingerprint } = saved;
        attach(&mut definition, fingerprint, find)?;
        Self::check_collider(&definition)?;
        self.reserve_colliders(1)?;
        let last = self.state.colliders.slots.last().and_then(|slot| slot.item.as_ref());
        require(last.is_none_or(|last| last.id < id.collider(ordinal)), UNSORTED)?;
        require(ordinal < MAX_ORDINAL, "its ordinal is too large")?;
        self.state.bodies.get_mut(id).ok_or(Error::NoBody(id))?.next_ordinal = ordinal;
        self.attach(id, &definition);
        Ok(())
    }

    fn read_motion(&mut self, index: u32, slot: Slot<SavedBody<R>>) -> Result<(), Flaw> {
        let state = &mut self.state;
        let mut motion = solver::Body::new(BodyKind::Static, Pose::IDENTITY, solver::Mass::ZERO);
        if let (Some(saved), Some(&(mut body))) = (slot.item, state.bodies.at(index)) {
            let colliders = state.colliders_of(&body).map(|(_, record)| &record.collider);
            let physique =
                Physique::of::<S>(body.kind, &saved.definition.mass.checked()?, colliders)?;
            let ordinals = body.next_ordinal..=MAX_ORDINAL;
            require(ordinals.contains(&saved.next_ordinal), "its next ordinal is not free")?;
            (body.frame, body.next_ordinal) = (physique.frame(), saved.next_ordinal);
            motion = saved.motion(body.centre(), physique.for_solver())?;
            state.bodies.at_mut(index).into_iter().for_each(|place| *place = body);
        }
        Ok(Resource::Bodies.fits(state.motions.push(motion))?)
    }

    fn read_joint(&mut self, index: u32, slot: Slot<Joint<R>>) -> Result<(), Flaw> {
        open_slot(&mut self.state.joints, Resource::Joints, index, slot.generation)?;
        let unused =
            solver::Joint::new(0, 1, JointDef::new(JointKind::Fixed, [Pose::IDENTITY; 2]))?;
        Resource::Joints.fits(self.state.constraints.push(unused))?;
        let Some(joint) = slot.item else { return Ok(()) };
        require(joint.index == Some(index), "it gives another index")?;
        Ok(self.apply(&Change::AddJoint(joint))?)
    }

    fn read_character(&mut self, character: CharacterState<R>) -> Result<(), Flaw> {
        let CharacterState { body, controls, ground, velocity, drift } = character;
        self.body(body)?;
        require(self.state.characters.last().is_none_or(|last| last.body < body), UNSORTED)?;
        controls.validate()?;
        Quantity::Speed.check_length(drift, R::HALF)?;
        require(velocity.is_finite(), "a number is not finite")?;
        if let Some(Ground { point, normal, collider: _, part: _ }) = ground {
            Quantity::Position.check_each(point * R::HALF)?;
            let is_unit =
                normal.is_finite() && (normal.length() - R::ONE).abs() <= R::of(NORMAL_SLACK);
            require(is_unit, "the normal of its ground is not of unit length")?;
        }
        Ok(Resource::Characters.fits(self.state.characters.push(character))?)
    }
}

impl<R: Real> SavedBody<R> {
    fn motion(&self, centre: Pose<R>, mass: solver::Mass<R>) -> Result<solver::Body<R>, Flaw> {
        let body = &self.definition;
        // A step holds each component to the limit, and so the length to under twice that.
        Quantity::Speed.check_length(body.velocity, R::HALF)?;
        Quantity::SurfaceSpeed.check_length(body.angular_velocity, mass.reach * R::HALF)?;
        if !(self.acceleration.is_finite() && self.angular_acceleration.is_finite()) {
            return Err(Error::PushNotFinite.into());
        }
        let mut motion = solver::Body::new(body.kind, centre, mass);
        motion.set_locks(body.locks);
        motion.set_damping(body.linear_damping, body.angular_damping);
        motion.set_gravity_scale(body.gravity_scale);
        motion.set_velocity(body.velocity);
        motion.set_angular_velocity(body.angular_velocity);
        motion.apply_acceleration(self.acceleration);
        motion.apply_angular_acceleration(self.angular_acceleration);
        motion.validate()?;
        Ok(motion)
    }
}

pub(super) const UNSORTED: &str = "it is out of order";

/// Refuses the record at `place` if the ceiling has no room for it.
pub(super) fn admit(ceiling: &Capacity, resource: Resource, place: u32) -> Result<(), Flaw> {
    match (place as usize, ceiling.get(resource)) {
        (place, limit) if place < limit => Ok(()),
        (place, limit) => Err(Error::Full { resource, needed: place + 1, limit }.into()),
    }
}

/// Appends a vacant slot to a table, and returns the id that an object there has.
fn open_slot<I: SlotId, T: Clone, B: Buffer<Slot<T>>>(
    table: &mut Slots<I, T, B>,
    resource: Resource,
    index: u32,
    generation: u32,
) -> Result<I, Flaw> {
    if index > MAX_INDEX {
        return Err(Error::IndexTooLarge(index).into());
    }
    require(generation <= MAX_GENERATION, "its generation is too large")?;
    resource.fits(table.slots.push(Slot { generation, item: None }))?;
    Ok(I::new(index, generation))
}

/// Unlike an edit, this must not normalise the rotation: that could change its bits.
pub(super) fn check_pose<R: Real>(quantity: Quantity, pose: &Pose<R>) -> Result<(), Flaw> {
    let unit = quantity.check_pose(*pose)?.rotation.to_array();
    let is_close = |(unit, given): (R, R)| unit.saturating_sub(given).abs() <= R::of(UNIT_SLACK);
    require(
        unit.into_iter().zip(pose.rotation.to_array()).all(is_close),
        "a rotation is not of unit length",
    )
}

fn is_finite<R: Real>(event: &Event<R>) -> bool {
    match *event {
        Event::ContactBegan(ContactInfo { point, normal, impulse, .. })
        | Event::ContactEnded(ContactInfo { point, normal, impulse, .. }) => {
            [point, normal, Vec3::splat(impulse)].iter().all(|vector| vector.is_finite())
        }
        _ => true,
    }
}
